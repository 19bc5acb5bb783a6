//! One letter, from its parts.

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use sealpost::{language::Language, table::View};

use super::notation::{LANGUAGES, in_letters, write};
use crate::mail::office::{Draft, Sent};

const BANNERS: &[&str] = &[
    "CAUTION: This email originated from outside the organisation. Do not click links.",
    "[EXTERNAL SENDER]\n________________________________",
    "EXTERNAL EMAIL\n\nDo not open attachments unless you know the sender.",
];
const GREETINGS: &[&str] = &[
    "Hi Sam,",
    "Dear Mr Roe,",
    "Hello",
    "Good morning!",
    "Hallo Sam,",
    "Sam,",
    "Hey there, how are things?",
];
const OPENERS: &[&str] = &[
    "Sorry for the wait, we had guests.",
    "Thanks for your mail.",
    "Here is my move.",
    "Busy week here",
];
const SENTENCES: &[&str] = &[
    "My move is {}",
    "I play {}.",
    "{}, good luck",
    "I think I will go with {} this time.",
    "Let's try {}!",
    "{} - your turn",
];
const LINES: &[&str] =
    &["{}", "{}", "{}", "{}", "{}", "Move: {}", "My move: {}", "{} :-)", "*{}*", "{} 🙂"];
const CHAT: &[&str] = &[
    "How is the family? The garden is a mess after the storm.",
    "I was at the club on Thursday and nobody would believe that we play this by mail. They all wanted to see the board.",
    "Have fun!",
    "We are in room B4 from 2027, and the car is an A3.",
    "I will not resign, whatever you say.",
];
const NEWS: &[&str] = &[
    "In my other game I played {} and lost.",
    "I nearly chose {}.",
    "Yesterday Kim beat me with {}, of all things.",
    "I am not going to play {}.",
    "Do you remember {} in the final?",
    "{} was the move of the day at the club.",
    "The one that I keep dreaming about is\n{}\nbut it is far too early.",
];
const WAITING: &[&str] =
    &["I need more time.", "You will hear from me tomorrow.", "Ouch. Let me think about that."];
const SIGN_OFFS: &[&str] = &[
    "Cheers,\nJo",
    "Best wishes\nJo Doe",
    "Jo",
    "Thanks, Jo",
    "-- \nJo Doe",
    "Viele Grüße\nJo",
    "Regards,\n\nDr J. Doe",
];
const SIGNATURES: &[&str] = &[
    "Accounts, internal line\n5254",
    "Room\nB4",
    "Block C\n12 Mill Road",
    "Tel 7163\nSay no to plastic",
    "Flat E4\nLondon E1 6AN",
    "2133",
];

/// The move that a letter's writer means.
pub struct Intent {
    pub text: String,
    /// As a question about it would put it.
    pub shown: String,
}

pub struct Letter {
    pub draft: Draft,
    pub intent: Option<Intent>,
    /// What must reach no other player.
    pub secrets: Vec<String>,
}

fn any<'a>(texts: &[&'a str], rng: &mut StdRng) -> &'a str {
    texts.choose(rng).unwrap()
}

fn number(turn: u32) -> String {
    format!("{}{}", turn / 2 + 1, if turn.is_multiple_of(2) { "." } else { "..." })
}

/// The last `count` moves with their numbers, if both players can see them.
fn past_moves(view: &View, count: usize, letters: [&str; 5], joint: &str) -> Option<String> {
    let steps = view.fold().steps();
    let first = steps.len().saturating_sub(count);
    let is_public = steps.iter().all(|step| step.cover.is_none()) && !view.game().takes_free_text();
    let write = |(place, written): (usize, sealpost::games::Written)| {
        let text = in_letters(&written.text, letters);
        match place == first || place.is_multiple_of(2) {
            true => format!(
                "{}{} {text}",
                if place == first { "" } else { joint },
                number(place as u32)
            ),
            false => format!(" {text}"),
        }
    };
    (is_public && !steps.is_empty())
        .then(|| (first..).zip(view.history(first..steps.len())).map(write).collect())
}

impl Letter {
    /// A reply to `mail`, by someone who has `chosen` a notation or not.
    pub fn new(view: &View, mail: &Sent, chosen: Option<&Language>, rng: &mut StdRng) -> Self {
        let has_usual_pieces = view.fold().rules().customs().usual_letters;
        let language = match chosen.map(|language| language.code) {
            _ if !has_usual_pieces => "en",
            Some(code) => code,
            None if rng.random_bool(0.7) => "en",
            None => LANGUAGES.choose(rng).unwrap().0,
        };
        let letters = LANGUAGES.iter().find(|it| it.0 == language).unwrap().1;
        let offers = view.offers();
        let mut paragraphs: Vec<String> = Vec::new();
        let mut maybe = |chance: f64, texts: &[&str], rng: &mut StdRng| {
            paragraphs.extend(rng.random_bool(chance).then(|| any(texts, rng).to_owned()));
        };
        maybe(0.15, BANNERS, rng);
        maybe(0.5, GREETINGS, rng);
        maybe(0.15, OPENERS, rng);

        let intent = match offers.choose(rng) {
            _ if rng.random_bool(0.12) => {
                paragraphs.extend(past_moves(view, 1, letters, " ").filter(|_| rng.random()));
                paragraphs.push(any(WAITING, rng).into());
                None
            }
            Some(offer) if !view.game().takes_free_text() => {
                let (spelt, own_number) = (write(offer, view, letters, rng), number(view.turn()));
                let numbered = format!("{own_number}{}{spelt}", any(&["", " ", " "], rng));
                let (count, joint) =
                    (*[1, 1, 2, usize::MAX].choose(rng).unwrap(), any(&[" ", "\n"], rng));
                paragraphs.push(
                    match past_moves(view, count, letters, joint).filter(|_| rng.random_bool(0.3)) {
                        Some(past) if view.turn() % 2 == 1 && rng.random() => {
                            format!("{past} {spelt}")
                        }
                        Some(past) => format!("{past}{joint}{numbered}"),
                        None => {
                            let frames = if rng.random_bool(0.25) { SENTENCES } else { LINES };
                            any(frames, rng)
                                .replace("{}", if rng.random() { &numbered } else { &spelt })
                        }
                    },
                );
                let label = if chosen.is_some() && has_usual_pieces {
                    in_letters(&offer.label, letters)
                } else {
                    offer.label.to_string()
                };
                Some(Intent {
                    text: offer.text.to_string(),
                    shown: format!("{own_number} {label}"),
                })
            }
            _ => {
                let text = format!("move Fleet {} to e4", rng.random::<u16>());
                paragraphs.push(text.clone());
                Some(Intent { shown: text.clone(), text })
            }
        };

        let token = mail.reply_address().split(['+', '@']).nth(1).unwrap().to_owned();
        let secrets: Vec<String> = view
            .openings()
            .filter(|it| view.fold().opened().get(it.seat, &it.slip).is_none())
            .map(|it| it.line().to_string())
            .collect();
        paragraphs.extend(rng.random_bool(0.4).then(|| any(CHAT, rng).to_owned()));
        if let Some(other) =
            offers.choose(rng).filter(|_| rng.random_bool(0.3) && !view.game().takes_free_text())
        {
            paragraphs.push(any(NEWS, rng).replace("{}", &in_letters(&other.label, letters)));
        }
        if rng.random_bool(0.08) {
            let pasted = secrets.choose(rng).cloned().unwrap_or_else(|| mail.reply_address());
            let pasted = any(&[&pasted, &token, &mail.link("/unsubscribe/")], rng).to_owned();
            paragraphs.push(format!(
                "{}What is this? {pasted} It was in the last mail.",
                any(&["", "say "], rng)
            ));
        }
        if rng.random_bool(0.6) {
            let signature = rng.random_bool(0.5).then(|| format!("\n{}", any(SIGNATURES, rng)));
            paragraphs.push(format!("{}{}", any(SIGN_OFFS, rng), signature.unwrap_or_default()));
        }
        let rest = quoted(&paragraphs.join("\n\n"), mail, rng);
        // A slip may open rightly with this very move, but never with these words after it.
        let mut secrets: Vec<String> =
            secrets.iter().map(|line| format!("{line} It was")).collect();
        secrets.extend([token, mail.link("/unsubscribe/"), mail.to.clone()]);
        Self { draft: Draft { rest, ..mail.reply("") }, intent, secrets }
    }
}

fn wrapped(text: &str, width: usize) -> String {
    let wrap = |line: &str| {
        line.split(' ').fold(String::new(), |done, word| {
            match done.rsplit('\n').next().unwrap().chars().count() {
                _ if done.is_empty() => word.into(),
                used if used + 1 + word.chars().count() > width => format!("{done}\n{word}"),
                _ => format!("{done} {word}"),
            }
        })
    };
    text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
}

/// The further headers and the body of a reply, as one of several mail programs writes it.
fn quoted(typed: &str, mail: &Sent, rng: &mut StdRng) -> String {
    const PLAIN: &str = "Content-Type: text/plain; charset=utf-8\n\n";
    let attribution =
        format!("On Tue, 5 Jan 2027 at 09:14, Sealpost <{}> wrote:", mail.reply_address());
    let header =
        format!("From: Sealpost <{}>\nSent: 05 January 2027 09:14\nTo: Jo", mail.reply_address());
    let (narrow, marked) = (wrapped(typed, rng.random_range(68..79)), mail.quoted());
    let html = || {
        let line = |line: &str| {
            format!(
                "<div>{}</div>",
                if line.is_empty() { "<br>".into() } else { line.replace('<', "&lt;") }
            )
        };
        let lines: String = typed.split('\n').chain(["", &attribution]).map(line).collect();
        format!(
            "Content-Type: text/html; charset=utf-8\n\n{lines}<blockquote>{}</blockquote>",
            mail.html()
        )
    };
    let both = |text: String| {
        format!(
            "Content-Type: multipart/alternative; boundary=b\n\n--b\n{PLAIN}{text}\n--b\n{}\n--b--",
            html()
        )
    };
    match rng.random_range(0..8) {
        0 => format!("{PLAIN}{typed}\n\n{attribution}\n{marked}"),
        1 => format!("{PLAIN}{narrow}\n\n{}\n\n{marked}", wrapped(&attribution, 72)),
        2 if !BANNERS.iter().any(|banner| typed.starts_with(banner)) => {
            format!("{PLAIN}{attribution}\n{marked}\n{narrow}")
        }
        3 => format!(
            "{PLAIN}{typed}\n\n________________________________\n{header}\n\n{}",
            mail.text()
        ),
        4 => format!(
            "{PLAIN}{narrow}\n\nSent from my phone\n\n-----Original Message-----\n{header}\n\n{}",
            mail.text()
        ),
        5 => html(),
        6 => both(format!("{narrow}\n\n{attribution}\n{marked}")),
        _ => both(format!(
            "{}{attribution}{}",
            typed.replace('\n', ""),
            mail.text().replace('\n', "")
        )),
    }
}
