//! Which bounces stop an address, and how it comes back.

use jiff::SignedDuration;
use sealpost::{mail::read::is_dead_address, store::Delivery};

use super::office::{MODERATOR, Office, Sent};

const ALICE: &str = "alice@example.org";
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);

impl Office {
    /// Returns a mail with a report for machines, as Postfix and Exim write it.
    pub async fn bounce(&self, mail: &Sent, status: &str, diagnostic: &str) {
        let raw = format!(
            "From: MAILER-DAEMON@mx.example.org\nMessage-ID: <{}@mx.example.org>\n\
             Content-Type: multipart/report; report-type=delivery-status; boundary=part\n\n\
             --part\n\nYour mail was not delivered.\n\
             --part\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.org\n\n\
             Final-Recipient: rfc822; {}\nAction: failed\nStatus: {status}\n\
             Diagnostic-Code: smtp; {diagnostic}\n\
             --part\nContent-Type: text/rfc822-headers\n\nMessage-ID: <{}>\n--part--\n",
            rand::random::<u64>(),
            mail.to,
            mail.id()
        );
        self.deliver(MODERATOR, &raw.replace('\n', "\r\n")).await.unwrap();
    }

    pub async fn delivery(&self, to: &str) -> Delivery {
        let address = self.app.moderator().store().address(&to.parse().unwrap()).await;
        address.unwrap().unwrap().delivery
    }

    /// When alice's vacation ends, in whole days from now.
    async fn days_away(&self) -> Option<i64> {
        let moderator = self.app.moderator();
        let alice = moderator.store().address(&ALICE.parse().unwrap()).await.unwrap().unwrap();
        let until = moderator.vacation(alice.player).await.unwrap().until?;
        Some((moderator.now().duration_until(until) + HOUR).as_hours() / 24)
    }

    /// Lets time pass, and gives the mails that alice is sent.
    async fn wait(&self, time: SignedDuration) -> Vec<Sent> {
        self.app.advance(time).await;
        self.app.moderator().retry_stopped_addresses().await.unwrap();
        self.rest().await.into_iter().filter(|mail| mail.to == ALICE).collect()
    }
}

#[tokio::test]
async fn a_bounce_that_does_not_blame_the_address_never_stops_it() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    for (status, diagnostic) in [
        ("5.0.0", "550 Your mail looks like spam to us"),
        ("5.0.0", "554 The sending host has a poor\n reputation"),
        ("5.0.0", "552 This mailbox is full"),
        ("5.1.90", "550 5.1.90 Your message cannot be sent today"),
        ("5.0.0", "550 5.4.5 That is all for today"),
        ("5.1.1", "550 5.7.1 Your IP is on a blocklist"),
    ] {
        for _ in 0..4 {
            let mail = office.reply(&game.white, "show").await;
            office.bounce(&mail, status, diagnostic).await;
            assert_eq!(office.delivery(ALICE).await, Delivery::On, "{diagnostic}");
        }
    }
    let mut mails = Vec::new();
    for _ in 0..4 {
        mails.push(office.reply(&game.white, "show").await);
    }
    for mail in mails {
        office.bounce(&mail, "5.0.0", "550 Your mail looks like spam to us").await;
        office.wait(DAY).await;
    }
    assert_eq!(office.delivery(ALICE).await, Delivery::On);
    assert_eq!(office.days_away().await, None);
}

#[tokio::test]
async fn the_reply_of_the_other_server_outweighs_the_status_that_was_made_of_it() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.bounce(&game.white, "5.1.1", "550 No").await;
    assert_eq!(office.delivery(ALICE).await, Delivery::On);
    office.bounce(&game.white, "5.0.0", "550 <alice@example.org>: User\n unknown").await;
    assert_eq!(office.delivery(ALICE).await, Delivery::Bounced);
}

#[test]
fn only_clear_codes_and_words_make_an_address_dead() {
    for dead in [
        "550 5.1.1 no such user",
        "550-5.1.1 That is nobody here. See https://example.org/spam-policy",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound",
        "550 <spam.lover@block.example>... User Unknown",
        "553 sorry, no mailbox here by that name (#5.1.1)",
    ] {
        assert!(is_dead_address(dead), "{dead}");
    }
    for alive in [
        "",
        "550",
        "550 5.0.0 refused",
        "550 5.1.90 too much for today",
        "550 mailbox unavailable",
        "450 user unknown",
        "550 refused by 10.5.1.1",
        "553 5.1.8 sender address does not exist",
        "552 this user is over quota (#5.1.1)",
        "550 unknown user (in reply to end of DATA command)",
    ] {
        assert!(!is_dead_address(alive), "{alive}");
    }
}

#[tokio::test]
async fn unexplained_bounces_stop_an_address_when_three_mails_bounce_over_days() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let mut mails = Vec::new();
    for _ in 0..6 {
        mails.push(office.reply(&game.white, "show").await);
    }
    let bounce = async |mail: usize| {
        office.bounce(&mails[mail], "5.0.0", "550 No").await;
        office.delivery(ALICE).await
    };
    for mail in 0..4 {
        assert_eq!(bounce(mail).await, Delivery::On, "many on one day");
    }
    for _ in 0..3 {
        office.wait(DAY).await;
        assert_eq!(bounce(0).await, Delivery::On, "one mail, again and again");
    }
    assert_eq!(bounce(4).await, Delivery::On);
    office.wait(DAY).await;
    assert_eq!(bounce(5).await, Delivery::Bounced);
}

#[tokio::test]
async fn a_reply_clears_the_count_of_unexplained_bounces() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    for _ in 0..4 {
        office.bounce(&office.reply(&game.white, "show").await, "5.0.0", "550 No").await;
        assert_eq!(office.delivery(ALICE).await, Delivery::On);
        office.wait(DAY).await;
    }
}

#[tokio::test]
async fn a_reply_ends_the_vacation_that_a_bounce_forced_and_not_a_chosen_one() {
    let office = Office::with(&["--rate-limits=off"]).await;
    let game = office.secret_agent().await;
    for (before, after, days) in
        [("", "", None), ("vacation 10d", "", Some(10)), ("", "vacation 5d", Some(5))]
    {
        if !before.is_empty() {
            game.api.white.sends(before).await;
        }
        office.bounce(&game.white, "5.1.1", "550 5.1.1 No such user").await;
        assert_eq!(office.delivery(ALICE).await, Delivery::Bounced);
        assert!(office.days_away().await > Some(40));
        if !after.is_empty() {
            game.api.white.sends(after).await;
        }
        office.reply(&game.white, "show").await.says("Mail will be sent to you again.");
        assert_eq!((office.delivery(ALICE).await, office.days_away().await), (Delivery::On, days));
        game.api.white.sends("vacation end").await;
        office.rest().await;
    }
}

#[tokio::test]
async fn a_stopped_address_is_tried_again_until_mail_gets_through() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    office.bounce(&game.white, "5.1.1", "550 5.1.1 No such user").await;
    assert!(office.wait(HOUR * 23).await.is_empty());

    let trial = office.wait(HOUR).await.pop().expect("a try after a day").says("bounced");
    office.bounce(&trial, "5.0.0", "550 No").await;
    assert!(office.wait(DAY).await.is_empty());
    assert_eq!(office.delivery(ALICE).await, Delivery::Bounced);

    assert_eq!(office.wait(DAY).await.len(), 1);
    assert_eq!(office.delivery(ALICE).await, Delivery::Bounced);
    let turn = office.wait(HOUR * 2).await.pop().expect("the turn that waits");
    assert_eq!((office.delivery(ALICE).await, office.days_away().await), (Delivery::On, None));
    office.reply(&turn, "e4").await.says("You played e4.");
}

#[tokio::test]
async fn the_site_says_that_mail_has_bounced_and_can_turn_it_on() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let (moderator, url) = (office.app.moderator(), &office.app.url);
    let alice = moderator.store().address(&ALICE.parse().unwrap()).await.unwrap().unwrap().player;
    let session = moderator.issue_token(alice, sealpost::store::TokenKind::Session, "").await;
    let cookie = format!("sealpost={}", session.unwrap().0);
    let http = office.app.stranger().http;
    let says_so = async |path: &str| {
        let page = http.get(format!("{url}{path}")).header("cookie", &cookie).send().await;
        page.unwrap().text().await.unwrap().contains("Mail to alice@example.org has bounced")
    };
    assert!(!says_so("/").await && !says_so("/account").await);
    office.bounce(&game.white, "5.1.1", "550 5.1.1 No such user").await;
    assert!(says_so("/").await && says_so("/account").await);

    let turn_on = http.post(format!("{url}/account")).header("cookie", &cookie);
    turn_on.header("origin", url).form(&[("text", "resume")]).send().await.unwrap();
    assert_eq!((office.delivery(ALICE).await, office.days_away().await), (Delivery::On, None));
    assert!(!says_so("/").await);
}
