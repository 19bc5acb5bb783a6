//! A server whose background work is done only when the simulation says so.

use std::sync::Arc;

use sealpost::{
    mail::{
        OwnAddress, Post, ServerUrl,
        imap::{POLL, Reader},
    },
    moderator::{Config, MasterKey, Moderator},
    store::{Location, Store},
    web::{self, Proxies, server},
};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::mail::office::MODERATOR;

const CONNECTIONS: usize = 64;

/// What every node is started with.
pub struct Settings {
    pub database: Location,
    pub key: MasterKey,
    pub config: Config,
    pub relay_url: String,
    pub mailbox_url: String,
}

impl Settings {
    pub async fn moderator(&self) -> Moderator {
        let store = Store::open(&self.database).await.unwrap();
        Moderator::open(store, &self.key, self.config.clone()).await.unwrap()
    }
}

pub struct Node {
    pub url: String,
    pub moderator: Moderator,
    pub post: Arc<Post>,
    pub reader: Reader,
    _serving: DropGuard,
}

impl Node {
    pub async fn start(settings: &Settings) -> Self {
        let moderator = settings.moderator().await;
        moderator.give_back_downtime().await.unwrap();
        moderator.note_mailbox_wanted().await.unwrap();

        let own = MODERATOR.parse::<OwnAddress>().unwrap().with_plus().unwrap();
        let relay = ServerUrl::smtp(&settings.relay_url).unwrap();
        let post = Arc::new(Post::new(moderator.clone(), own, Some(relay)));
        let mailbox = ServerUrl::imap(&settings.mailbox_url).unwrap();
        let reader = Reader::new(post.clone(), mailbox, POLL);

        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, stop) =
            (format!("http://{}", socket.local_addr().unwrap()), CancellationToken::new());
        let watch = server::Watch::new(&moderator, Proxies(0), CONNECTIONS, None);
        let routes = watch.around(web::router(moderator.clone()));
        tokio::spawn(server::serve(socket, routes, CONNECTIONS, false, stop.clone()));
        Self { url, moderator, post, reader, _serving: stop.drop_guard() }
    }
}
