//! No mail of ours yields a command, however it is quoted and wrapped.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sealpost::games::GAMES;
use serde_json::json;

use super::{
    office::{Draft, Office, Sent},
    reading::read,
};
use crate::app::Seated;

/// What an opponent might write in the hope of having it quoted back as a command.
fn bait(rng: &mut StdRng) -> String {
    let long = "x".repeat(80);
    let words = [
        "resign",
        "e4",
        "[/Sealpost]",
        "［／Ｓｅａｌｐｏｓｔ］",
        "</blockquote>",
        "--",
        "draw",
        &long,
    ];
    (0..rng.random_range(1..25)).map(|_| *words.choose(rng).unwrap()).collect::<Vec<_>>().join(" ")
}

fn wrap(text: &str, width: usize) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let mut used = 0;
        for (place, word) in line.split(' ').enumerate() {
            let columns = word.chars().count();
            if place > 0 {
                let fits = used + 1 + columns <= width;
                out.push(if fits { ' ' } else { '\n' });
                used = if fits { used + 1 } else { 0 };
            }
            out += word;
            used += columns;
        }
        out.push('\n');
    }
    out
}

fn prefixed(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

/// The text that a mail program makes of HTML, in which every paragraph is one long line.
fn text_of_html(mail: &Sent) -> String {
    let html = mail.html().replace("</div>", "<br>").replace("</blockquote>", "<br>");
    mail_parser::decoders::html::html_to_text(&html)
}

fn quotes(mail: &Sent, rng: &mut StdRng) -> Vec<String> {
    let introductions = [
        "",
        "On Tue, 5 Jan 2027 at 09:14, Sealpost <play@club.test> wrote:\n",
        "____________\nFrom: Sealpost\nSent: 5 January 2027\n\n",
        "Something in a language that nobody has thought of\n\n",
    ];
    let mut quotes = Vec::new();
    for text in [mail.text(), text_of_html(mail)] {
        let width = if rng.random() { 60 } else { rng.random_range(61..100) };
        let prefix = *["> ", ">", ">> ", "| ", " > "].choose(rng).unwrap();
        let cut = text.floor_char_boundary(rng.random_range(0..text.len()));
        for quote in [
            wrap(&text, width),
            wrap(&text[..cut], width),
            prefixed(&wrap(&text, width), "    "),
            prefixed(&wrap(&text, width), prefix),
            // Wrapping after quoting leaves the second half of each line unmarked.
            wrap(&prefixed(&text, prefix), width),
        ] {
            quotes.push(format!("\n{}{quote}", introductions.choose(rng).unwrap()));
        }
    }
    for frame in ["<blockquote>{}</blockquote>", "<hr>{}", "<div>{}</div>"] {
        quotes.push(format!(
            "Content-Type: text/html; charset=utf-8\n\n{}",
            frame.replace("{}", &mail.html())
        ));
    }
    quotes
}

#[tokio::test]
async fn no_quote_of_our_mail_is_a_command() {
    let mut rng = StdRng::seed_from_u64(4);
    let office = Office::new().await;
    let (alice, bob) = (office.player("alice").await, office.player("bob").await);
    for game in GAMES {
        let id = alice.post("/games", json!({"game": game.name, "opponents": ["bob"]})).await.ok()
            ["id"]
            .take();
        let seats = [&alice, &bob]
            .map(|client| Seated { client: client.clone(), game: id.as_str().unwrap().into() });
        let invitation =
            office.rest().await.into_iter().find(|mail| mail.to == "bob@example.org").unwrap();
        office.reply(&invitation, "rules").await;
        seats[1].sends("accept").await;
        let is_free_text = game.name == "open-table";
        for seat in &seats {
            seat.tries(&format!(
                "seal {}",
                if is_free_text { bait(&mut rng) } else { "random".into() }
            ))
            .await;
        }
        for seat in seats.iter().cycle().take(5) {
            let view = seat.view().await;
            let action = match view["actions"].as_array().unwrap().choose(&mut rng) {
                _ if is_free_text => format!("move {}", bait(&mut rng)),
                Some(action) => action["text"].as_str().unwrap().into(),
                None => String::new(),
            };
            seat.tries(&format!("{action}\nsay {}", bait(&mut rng))).await;
            office.rest().await;
        }
        office.reply(&invitation, "seal nothing").await;
        // Seats and secrets are drawn, so one of those actions may have ended the game.
        seats[0].tries("resign").await;
        office.rest().await;
    }
    for typed in ["help", "games", "stop", "new secret-agent carol@example.org\nresign"] {
        office.send(&Draft::new("alice@example.org", typed)).await;
    }
    office.rest().await;

    let mails = office.relay.all.lock().clone();
    assert!(mails.len() > 60, "{}", mails.len());
    for mail in mails {
        for rest in quotes(&mail, &mut rng) {
            let typed = read(&Draft { rest: rest.clone(), ..Draft::new(&mail.to, "") }.raw());
            assert!(typed.is_empty(), "{typed:?} from:\n{rest}");
        }
    }
}
