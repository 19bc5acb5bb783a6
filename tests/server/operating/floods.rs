//! The server's memory while large mails come in by every way at once.
#![cfg(target_os = "linux")]

use futures_util::future::{join, join_all};
use sealpost::mail::{MAX_MAIL_BYTES, Relay, ServerUrl};
use tokio::net::TcpListener;

use super::rig::Node;
use crate::{
    app::Storage,
    mail::{
        hosted::{SECRET, by_each_service, post},
        office::Draft,
    },
};

const ADDRESS: &str = "play@localhost";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow"]
async fn the_largest_mails_by_smtp_and_http_together_stay_within_the_memory() {
    let smtp = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
    let storage = Storage::on(None).await;
    let options = [format!("--inbound-secret={SECRET}"), format!("--smtp-listen={smtp}")];
    let node = Node::start(&storage, &[&options[0], &options[1]]);
    let url = format!("{}/mail/inbound", node.url);
    let text = format!("{}\n", "QUJD".repeat(19)).repeat(MAX_MAIL_BYTES / 78 - 10);
    let raw = Draft::new("erin@example.org", &text).raw();
    let posts = &by_each_service(&raw, ADDRESS, false)[..4];
    let by_smtp = async || {
        let relay = Relay::new(ServerUrl::smtp(&format!("smtp://{smtp}")).unwrap());
        let address = ADDRESS.parse().unwrap();
        relay.send(&address, &address, raw.as_bytes()).await.is_ok()
    };

    let by_http = join_all(posts.iter().map(|posted| post(&url, posted.clone())));
    let (answers, _) = join(by_http, join_all([(); 6].map(|()| by_smtp()))).await;
    assert!(answers.iter().all(|(status, _)| [200, 503].contains(status)), "{answers:?}");
    // Those that were put off come again.
    for posted in posts {
        assert_eq!(post(&url, posted.clone()).await.0, 200);
    }
    assert!(by_smtp().await);
    let peak = node.peak_memory() / 1_000_000;
    assert!(peak < 230, "{peak} MB");
    println!("the server's memory peaked at {peak} MB");
}
