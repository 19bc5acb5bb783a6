//! The copies that a provider keeps of what we send and delete. They hold the players' secrets.

use super::{
    imap_faults::Club,
    imap_server::{ALL_MAIL, Fault, Mailbox, Provider},
    office::{Draft, MODERATOR},
};

/// Mail of the mailbox's owner, which looks as much like ours as it can.
fn owners_mail(club: &Club) -> Vec<String> {
    let ours = &club.game.black;
    let letter = Draft { to: ours.to.clone(), ..Draft::new(MODERATOR, "See you on Friday.") };
    let follow_up = Draft { in_reply_to: Some(ours.id()), ..letter.clone() };
    let forward =
        Draft { rest: format!("Content-Type: message/rfc822\n\n{}", ours.raw), ..letter.clone() };
    let own_move = ours.reply("e5").from(MODERATOR);
    let headers = "Auto-Submitted: auto-generated\n\
                   List-Unsubscribe: <https://news.test/unsubscribe/p0000000000000001.0123>";
    let newsletter = Draft { rest: format!("{headers}\n\nNews"), ..letter.clone() };
    let made_up = format!("play+{}@club.test", "0".repeat(37));
    let stranger = Draft { to: made_up, ..Draft::new("erin@example.org", "Hello") };
    [letter, follow_up, forward, own_move, newsletter, stranger].iter().map(Draft::raw).collect()
}

#[tokio::test]
async fn every_copy_of_ours_is_removed_and_nothing_of_the_owners() {
    for provider in [Provider::Plain, Provider::MovesToTrash, Provider::Gmail] {
        let mut club = Club::with(Mailbox::of(provider).await).await;
        let (mailbox, white) = (club.mailbox.clone(), club.game.white.clone());
        let archive = if provider == Provider::Gmail { ALL_MAIL } else { "Bin" };
        let mut kept = Vec::new();
        for folder in ["Sent", "Bin", archive] {
            kept.extend(owners_mail(&club).into_iter().map(|raw| mailbox.add(folder, raw)));
        }
        // From before this server first ran.
        mailbox.add("Sent", club.game.black.raw.clone());
        mailbox.add(archive, white.reply("seal c8").raw());
        assert!(club.catches_up().await);
        assert_eq!(mailbox.uids(), kept);

        mailbox.add("Sent", white.raw.replace(&white.id(), "replaced@relay.test"));
        mailbox.add("INBOX", white.reply("e4").raw());
        // Its token is in its text alone.
        let text = format!("550 5.1.1 No such user\n\n{}", white.raw.replace("\r\n", "\n"));
        mailbox.add("INBOX", Draft::new("mailer-daemon@example.org", &text).raw());
        assert!(club.catches_up().await);
        assert_eq!((club.game.turn().await, mailbox.uids()), (1, kept));
    }
}

#[tokio::test]
async fn what_is_still_in_gmails_inbox_is_not_taken_for_a_copy() {
    let mut club = Club::with(Mailbox::of(Provider::Gmail).await).await;
    assert!(club.catches_up().await);
    // The owner plays too, and has not read this yet.
    let turn = club.mailbox.add("INBOX", club.game.black.raw.clone());
    let reply = club.mailbox.add("INBOX", club.game.white.reply("e4").raw());
    club.mailbox.set_fault(Some(Fault::RefusesMail(reply)));
    assert!(!club.catches_up().await);
    assert_eq!(club.mailbox.uids(), [turn, reply]);
    club.mailbox.set_fault(None);
    assert!(club.catches_up().await);
    assert_eq!((club.game.turn().await, club.mailbox.uids()), (1, vec![turn]));
}

#[tokio::test]
async fn a_copy_that_cannot_be_removed_holds_up_no_clock_and_is_removed_later() {
    let mut club = Club::with(Mailbox::of(Provider::Plain).await).await;
    let copy = club.mailbox.add("Sent", club.game.white.raw.clone());
    club.mailbox.set_fault(Some(Fault::Refuses("EXPUNGE")));
    assert!(club.catches_up().await);
    assert_eq!(club.mailbox.uids(), [copy]);
    club.mailbox.set_fault(None);
    assert!(club.catches_up().await);
    assert!(club.mailbox.uids().is_empty());
}
