//! Replies as people and their programs write them.

use sealpost::mail::read::{Context, Outcome, Received};
use serde_json::json;

use super::office::{Draft, Office, Sent};

/// The named samples in one of this folder's text files.
pub fn samples(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("\n=== ").skip(1).map(|sample| sample.split_once('\n').unwrap())
}

/// The commands that a mail about no known game would have done at once.
pub fn read(raw: &str) -> Vec<String> {
    match Received::parse(raw.as_bytes()).unwrap().read(&Context::default()).outcome {
        Outcome::Do(commands) => commands.into_iter().map(|command| command.text).collect(),
        _ => Vec::new(),
    }
}

fn read_text(text: &str) -> Vec<String> {
    read(&Draft::new("ada@example.org", text).raw())
}

fn shaped(shape: &str, mail: &Sent, typed: &str) -> Draft {
    let rest = (shape.replace("{typed}", typed).replace("{marked}", &mail.quoted()))
        .replace("{unmarked}", &mail.text())
        .replace("{html}", &mail.html());
    Draft { rest, ..mail.reply("") }
}

#[tokio::test]
async fn every_shape_of_reply_plays_its_move_and_with_none_plays_nothing() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    let pawns = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5 f4 f5 g4 g5 h4 h5";
    let mut moves = pawns.split(' ');
    for (turn, (name, shape)) in samples(include_str!("replies.txt")).enumerate() {
        let empty = read(&shaped(shape, &game.white, "").raw());
        assert!(empty.is_empty(), "{name}: {empty:?}");

        let typed = moves.next().unwrap();
        office.send(&shaped(shape, &game.white, typed)).await;
        let answer = office.next(&game.white.to).await;
        assert!(answer.has(&format!("You played {typed}.")), "{name}:\n{}", answer.text());
        assert_eq!(game.turn().await, turn as u64 + 1);
        (game.white, game.black) = (office.next(&game.black.to).await, answer);
    }
    office.is_silent().await;
}

#[tokio::test]
async fn moves_are_read_as_phones_and_people_write_them() {
    let office = Office::new().await;
    let mut game = office.game("secret-agent", json!({}), ["G8", "b1"]).await;
    let typed =
        "E4, e7–e5, nf3., *Nc6*, 3. d4!?, 3...e×d4, ♘xd4, \u{200f}Ｎｆ６\u{a0}, Be2, Be7, 0-0, o-o";
    office.play(&mut game, typed).await;
    game.white.says("Moves: 1. e4 e5 2. Nf3 Nc6 3. d4 exd4 4. Nxd4 Nf6 5. Be2 Be7 6. O-O O-O");
}

#[tokio::test]
async fn a_capital_that_a_phone_may_have_added_is_asked_about() {
    let office = Office::new().await;
    let mut game = office.secret_agent().await;
    office.play(&mut game, "b3, d5, e3, c5, a3, c4").await;
    office.reply(&game.white, "Bxc4").await.says("Nothing was done.").says("bxc4").says("f1c4");
    office.reply(&game.white, "bxc4").await.says("You played bxc4.");
}

#[tokio::test]
async fn a_mail_that_cannot_be_played_gets_one_answer_that_says_why() {
    let office = Office::new().await;
    let game = office.secret_agent().await;
    let attached = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\n--b\n\
        Content-Type: text/plain\nContent-Disposition: attachment; filename=move.txt\n\ne4\n--b--";
    let encrypted = "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAGCSqG";
    for (rest, why) in [
        ("\n", "nothing typed"),
        (attached, "has an attachment"),
        (encrypted, "is encrypted"),
        ("\ne4\nd4", "more than one move"),
        (
            "Content-Type: application/pkcs7-mime; smime-type=signed-data\n\nMIAGCSqG",
            "S/MIME signature",
        ),
        ("\nLovely weather here", "“Lovely weather here”, and no move or command"),
        ("\nhelp me", "Write help alone on its line."),
    ] {
        office.send(&Draft { rest: rest.into(), ..game.white.reply("") }).await;
        office.next(&game.white.to).await.says("Nothing was done.").says(why);
    }
    office.is_silent().await;
    assert_eq!(game.turn().await, 0);
}

#[test]
fn a_long_command_takes_in_its_continuation_and_nothing_else() {
    let long = "say I have been looking at this position all evening and I think you should";
    assert_eq!(read_text(&format!("{long}\nworry.\n\ne4")), ["e4", &format!("{long} worry.")]);
    assert!(read_text(&format!("{long}\nresign")).is_empty());
    for furniture in [
        "On Tue, 5 Jan 2027 at 09:14, Sealpost <play+token@club.test> wrote:\n> Your move.",
        "Op di 5 jan. 2027 om 09:14 schreef Sealpost van de schaakclub <\nplay+token@club.test>:\n\n> Your move.",
        "Sent from my phone",
        "-- \nAda, ada@example.org",
        "From: Sealpost <play+token@club.test>\nSent: 5 January 2027\n\nYour move.",
    ] {
        assert_eq!(read_text(&format!("{long}\n{furniture}")), [long], "{furniture}");
    }
    let opening = "sealpost-slip-v1 k3v9x2m7q4d8h black agent 5c1f5c1f5c1f5c1f5c1f5c1f5c1f5c1f g1";
    let wrapped = format!("open {}", opening.replace("agent ", "agent\n"));
    assert_eq!(read_text(&wrapped), [format!("open {opening}")]);
}

#[test]
fn any_labelled_charset_and_encoding_is_read() {
    let utf16: Vec<u8> = "\u{feff}e8=Q\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf16 = data_encoding::BASE64.encode(&utf16);
    for (charset, encoding, body, typed) in [
        ("us-ascii", "quoted-printable", "e8=3DQ", "e8=Q"),
        ("utf-16", "base64", &utf16, "e8=Q"),
        ("windows-1252", "quoted-printable", "e2=96e4", "e2–e4"),
        ("iso-2022-jp", "7bit", "\x1b$B#N#f#3\x1b(B", "Nf3"),
    ] {
        let raw = format!(
            "Content-Type: text/plain; charset={charset}\nContent-Transfer-Encoding: {encoding}\n\n{body}\n"
        );
        assert_eq!(read(&raw), [typed], "{charset}");
    }
}

#[test]
fn deep_nesting_is_read_without_recursion() {
    let forwards = "Content-Type: message/rfc822\n\n".repeat(50_000);
    assert!(read(&format!("{forwards}From: a@example.org\n\ne4")).is_empty());
    let html = format!("Content-Type: text/html\n\ne4{}resign", "<blockquote>".repeat(10_000));
    assert_eq!(read(&html), ["e4"]);
}
