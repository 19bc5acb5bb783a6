//! What the RFCs ask of a domain's mail server, and of the mail that it sends.

use super::{
    listener::Talk,
    office::{Draft, Office},
};
use crate::operating::rig::{program, succeeds};

async fn talk(office: &Office) -> Talk {
    let mut talk = Talk::with(&office.app.server.mail_address.unwrap().to_string()).await;
    talk.says("EHLO [IPv6:2001:db8::1]|", "220 250").await;
    talk
}

async fn deliver(talk: &mut Talk, recipients: &[&str], mail: &Draft) {
    talk.says("MAIL FROM:<a@example.org>|", "250").await;
    for to in recipients {
        talk.says(&format!("RCPT TO:<{to}>|"), "250").await;
    }
    talk.says(&format!("DATA|{}.|", mail.raw()), "354 250").await;
}

fn letter(text: &str) -> Draft {
    Draft { to: "postmaster@club.test".into(), ..Draft::new("erin@example.org", text) }
}

fn postmasters_mail(office: &Office) -> String {
    succeeds(program(&office.app.storage, &["postmaster"]))
}

#[tokio::test]
async fn every_form_of_sender_is_taken() {
    let office = Office::new().await;
    let mut talk = talk(&office).await;
    for sender in [
        "<a@[127.0.0.1]>",
        "<a@[IPv6:2001:db8::1]> SIZE=100 BODY=8BITMIME",
        "<@one.test,@two.test:a@[192.0.2.1]>",
        r#"<"a> \"b\"@c"@example.org>"#,
        "<a..b.@example.org>",
        " <a@example.org>",
        "<ä@bücher.test> SMTPUTF8",
    ] {
        talk.says(&format!("mail from:{sender}|RSET|"), "250 250").await;
    }
    talk.says("MAIL FROM:<a@[127.0.0.1]> SIZE=99999999|MAIL FROM:<a@example.org|", "552 500").await;
    talk.says("MAIL FROM:<>|RCPT TO:<a@[127.0.0.1]>|RCPT TO:<>|", "250 550 550").await;
    talk.says(r#"RCPT TO:<@one.test:play@club.test>|RCPT TO:<"play"@club.test>|"#, "250 250").await;
}

#[tokio::test]
async fn mail_to_the_postmaster_reaches_the_operator() {
    let office = Office::new().await;
    let mut talk = talk(&office).await;
    assert_eq!(postmasters_mail(&office), "The postmaster has no mail.\n");
    let addresses = ["Postmaster", "POSTMASTER@club.test", "postmaster@[127.0.0.1]"];
    for to in addresses {
        let mail = letter(&format!("help\n\nYour {to} is \x1b[1mbroken."));
        deliver(&mut talk, &[to], &mail).await;
    }
    talk.says("MAIL FROM:<>|RCPT TO:<postmaster@example.org>|", "250 550").await;
    let shown = postmasters_mail(&office);
    assert!(addresses.iter().all(|to| shown.contains(&format!("Your {to} is"))), "{shown}");
    assert!(shown.contains("erin@example.org") && !shown.contains('\x1b'), "{shown}");
    office.is_silent().await;
}

#[tokio::test]
async fn the_postmaster_is_shown_no_secret_or_token() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let (mut talk, ours) = (talk(&office).await, &game.white);
    let reply = ours.reply("e4\n\nsay My agent is on c8");
    deliver(&mut talk, &["postmaster", &reply.to], &reply).await;
    assert_eq!(game.turn().await, 1);
    let complaint = format!("Stop writing from {}!\n\n{}", reply.to, ours.text());
    deliver(&mut talk, &["postmaster"], &letter(&complaint)).await;

    let (shown, token) = (postmasters_mail(&office), &reply.to["play+".len()..][..37]);
    assert!(ours.has("on c8") && shown.contains("Stop writing from"), "{shown}");
    assert!(!shown.contains("on c8") && !shown.contains(token), "{shown}");
}

#[tokio::test]
async fn only_the_beginning_of_the_postmasters_latest_mails_is_kept() {
    let office = Office::new().await;
    let mut talk = talk(&office).await;
    for number in 0..=100 {
        let text = format!("Number {number}.\n\n{}", "Buy it now.\n\n".repeat(400));
        deliver(&mut talk, &["postmaster"], &letter(&text)).await;
    }
    let shown = postmasters_mail(&office);
    assert_eq!(shown.matches("Number ").count(), 100);
    assert!(shown.contains("Number 100.") && shown.len() < 100 * 4200);
}

#[tokio::test]
async fn one_click_unsubscribing_is_announced_only_with_an_https_link() {
    for (url, header) in
        [("https://club.test", "List-Unsubscribe=One-Click"), ("http://club.test", "")]
    {
        let office = Office::with(&[&format!("--public-url={url}")]).await;
        office.send(&Draft::new("erin@example.org", "help")).await;
        let mail = office.next("erin@example.org").await;
        assert!(mail.header("List-Unsubscribe").starts_with(&format!("<{url}/unsubscribe/")));
        assert_eq!(mail.header("List-Unsubscribe-Post"), header);
    }
}
