//! The IMAP reader, one round at a time, while the server or the store fails.

use jiff::SignedDuration;
use sealpost::{
    mail::{
        ServerUrl,
        imap::{POLL, Reader, Round},
    },
    store::Fact,
};

use super::{
    imap_server::{Fault, Mailbox},
    office::{Draft, MailGame, Office},
};

/// A game, and a mailbox that is read only when a test says so.
pub struct Club {
    pub office: Office,
    pub game: MailGame,
    pub mailbox: Mailbox,
    reader: Reader,
}

impl Club {
    pub async fn with(mailbox: Mailbox) -> Self {
        let office = Office::new().await;
        let (game, reader) = (office.secret_agent().await, Self::reader(&office, &mailbox));
        Self { office, game, mailbox, reader }
    }

    /// With a mailbox that has been read once.
    async fn new() -> Self {
        let mut club = Self::with(Mailbox::start().await).await;
        assert!(club.catches_up().await);
        club
    }

    fn reader(office: &Office, mailbox: &Mailbox) -> Reader {
        Reader::new(office.app.server.post.clone(), ServerUrl::imap(&mailbox.url).unwrap(), POLL)
    }

    fn restart_reader(&mut self) {
        self.reader = Self::reader(&self.office, &self.mailbox);
    }

    /// Reads once, an hour later, and says whether that counted as reading the mailbox.
    pub async fn catches_up(&mut self) -> bool {
        self.office.app.advance(SignedDuration::from_hours(1)).await;
        let moderator = self.office.app.moderator();
        let began = moderator.now();
        let round = self.reader.round().await;
        let counted = moderator.store().fact(Fact::MailboxReadAt).await.unwrap() >= Some(began);
        assert_eq!(counted, matches!(round, Ok(Round::CaughtUp)), "{round:?}");
        counted
    }

    fn gets_a_move(&self, folder: &'static str) -> u32 {
        self.mailbox.add(folder, self.game.white.reply("e4").raw())
    }
}

#[tokio::test]
async fn a_fault_of_the_server_loses_no_move_and_is_no_reading_however_long_it_lasts() {
    let refusals = ["FETCH", "SEARCH", "SELECT", "LIST"].map(Fault::Refuses);
    for fault in refusals.into_iter().chain([Fault::DropsConnections]) {
        let mut club = Club::new().await;
        club.gets_a_move("Unwanted");
        club.mailbox.set_fault(Some(fault));
        for hour in 0..30 {
            assert!(!club.catches_up().await, "{fault:?}, in hour {hour}");
        }
        club.mailbox.set_fault(None);
        assert!(club.catches_up().await, "{fault:?}");
        assert_eq!((club.game.turn().await, club.mailbox.uids()), (1, vec![]), "{fault:?}");
    }
}

#[tokio::test]
async fn a_fault_of_the_store_loses_no_move_however_long_it_lasts() {
    let mut club = Club::new().await;
    club.gets_a_move("INBOX");
    club.office.app.storage.execute("ALTER TABLE inbound RENAME TO hidden").await;
    for hour in 0..30 {
        assert!(!club.catches_up().await, "in hour {hour}");
    }
    club.office.app.storage.execute("ALTER TABLE hidden RENAME TO inbound").await;
    assert!(club.catches_up().await);
    assert_eq!(club.game.turn().await, 1);
}

#[tokio::test]
async fn one_mail_that_is_never_handed_over_holds_up_the_clocks_for_a_day_and_no_other_mail() {
    for fault in [Fault::RefusesMail, Fault::DropsAtMail] {
        let mut club = Club::new().await;
        let stuck = club.mailbox.add("INBOX", club.game.black.reply("say At last").raw());
        club.mailbox.set_fault(Some(fault(stuck)));
        club.gets_a_move("INBOX");
        assert!(!club.catches_up().await);
        assert_eq!(club.game.turn().await, 1);

        for hour in 1..24 {
            assert!(!club.catches_up().await, "in hour {hour}");
            club.restart_reader();
        }
        assert!(club.catches_up().await);
        assert_eq!(club.mailbox.uids(), [stuck]);

        club.mailbox.set_fault(None);
        assert!(club.catches_up().await);
        assert!(club.mailbox.uids().is_empty());
        let chat =
            club.game.api.white.client.get(&format!("/games/{}/chat", club.game.api.id)).await;
        assert!(chat.text.contains("At last"));
    }
}

#[tokio::test]
async fn a_mail_that_someone_deletes_meanwhile_is_no_fault() {
    let mut club = Club::new().await;
    let letter = club.mailbox.add("INBOX", Draft::new("bob@example.org", "Hello, Ann.").raw());
    club.mailbox.set_fault(Some(Fault::LosesMail(letter)));
    assert!(club.catches_up().await);
}

#[tokio::test]
async fn a_mail_that_could_not_be_deleted_is_deleted_later_and_holds_up_nothing() {
    let mut club = Club::new().await;
    let reply = club.gets_a_move("INBOX");
    club.mailbox.set_fault(Some(Fault::Refuses("STORE")));
    assert!(club.catches_up().await);
    assert_eq!((club.game.turn().await, club.mailbox.uids()), (1, vec![reply]));
    club.mailbox.set_fault(None);
    assert!(club.catches_up().await);
    assert!(club.mailbox.uids().is_empty());
}

#[tokio::test]
async fn the_first_mail_of_a_new_junk_folder_is_read() {
    for was_down in [false, true] {
        let mut club = Club::new().await;
        club.mailbox.state.lock().folders.push(("Spam", ""));
        club.gets_a_move("Spam");
        if was_down {
            club.restart_reader();
        }
        assert!(club.catches_up().await);
        assert_eq!(club.game.turn().await, 1, "down: {was_down}");
    }
}

#[tokio::test]
async fn a_move_that_comes_before_the_mailbox_could_first_be_opened_is_read() {
    let mut club = Club::with(Mailbox::start().await).await;
    club.mailbox.set_fault(Some(Fault::DropsConnections));
    assert!(!club.catches_up().await);
    club.gets_a_move("INBOX");
    club.mailbox.set_fault(None);
    club.restart_reader();
    assert!(club.catches_up().await);
    assert_eq!(club.game.turn().await, 1);
}

#[tokio::test]
async fn a_strangers_letter_is_kept_even_if_it_is_answered() {
    let mut club = Club::new().await;
    let letters = ["Help", "Rules"].map(|subject| {
        let letter = Draft::new("erin@example.org", "Can you drive me on Friday?");
        club.mailbox.add("INBOX", Draft { subject: subject.into(), ..letter }.raw())
    });
    assert!(club.catches_up().await);
    assert_eq!(club.mailbox.uids(), letters);
}

#[tokio::test]
async fn a_move_behind_megabytes_of_picture_is_read() {
    let mut club = Club::new().await;
    let picture = format!("{}\n", "QUJD".repeat(19)).repeat(30_000);
    let rest = format!(
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: image/jpeg\n\
         Content-Transfer-Encoding: base64\n\n{picture}--b\n\ne4\n--b--"
    );
    club.mailbox.add("INBOX", Draft { rest, ..club.game.white.reply("") }.raw());
    assert!(club.catches_up().await);
    assert_eq!(club.game.turn().await, 1);
}
