//! Slips that the players hold themselves: at the table, in the command line and in the audit.

mod cheats;
mod client;
mod face_to_face;
mod lies;
mod newcomer;
mod open_table;
mod phrase;
mod relay;
mod rules;
mod terminal;

use aws_lc_rs::hmac;
use jiff::SignedDuration;
use sealpost::{
    record::{Chain, Closing, Signer},
    seal::{Opening, Salt},
};
use serde_json::Value;

use crate::app::{Seated, TestApp};

const PAST_THE_DEADLINE: SignedDuration = SignedDuration::from_hours(7 * 24 + 1);
/// White mates with the knight from b1, which Black may have sealed.
const SMOTHERED_MATE: &str = "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6";

/// A seat whose player has committed to slips, which need not be honest.
struct Held {
    seat: Seated,
    openings: Vec<Opening>,
}

impl Held {
    /// Commits to `name=value` pairs that are parted by spaces.
    async fn commit(seat: &Seated, slips: &str) -> Self {
        let mut held = Self { seat: seat.clone(), openings: Vec::new() };
        held.add(slips).await;
        held
    }

    async fn add(&mut self, slips: &str) -> Value {
        let side = self.seat.view().await["seat"].as_str().unwrap().parse().unwrap();
        let mut text = "commit".to_owned();
        for (name, value) in slips.split(' ').map(|pair| pair.split_once('=').unwrap()) {
            let (game, slip) = (self.seat.game.parse().unwrap(), name.parse().unwrap());
            let opening = Opening::new(game, side, slip, Salt::random(), value);
            text += &format!(" {name}={}", opening.commitment());
            self.openings.push(opening);
        }
        self.seat.sends(&text).await
    }

    /// The command that opens one slip.
    fn open(&self, name: &str) -> String {
        let opening = self.openings.iter().find(|opening| opening.slip.as_str() == name);
        format!("open {}", opening.unwrap().line())
    }

    async fn opens_what_is_wanted(&self) -> Value {
        let wanted = self.seat.view().await["wanted"].take();
        let names = wanted.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        self.seat.sends(&names.map(|name| self.open(name)).collect::<Vec<_>>().join("\n")).await
    }
}

/// The server's own signing key, as an operator who meant to cheat would take it from its file.
fn stolen_signer(app: &TestApp) -> Signer {
    let file = std::fs::read_to_string(app.storage.folder().join("sealpost.key")).unwrap();
    let master = data_encoding::BASE64.decode(file.split_whitespace().last().unwrap().as_bytes());
    let master = hmac::Key::new(hmac::HMAC_SHA256, &master.unwrap());
    let seed = hmac::sign(&master, b"sealpost-key-v1 signing");
    let signer = Signer::from_seed(seed.as_ref().try_into().unwrap());
    assert_eq!(signer.public_key(), app.moderator().public_key());
    signer
}

/// A served record with its lines changed, and signed afresh.
fn forged(record: &str, signer: &Signer, change: impl FnOnce(&mut Vec<String>)) -> String {
    let mut lines: Vec<String> = record.lines().map(String::from).collect();
    let closing: Closing = serde_json::from_str(&lines.pop().unwrap()).unwrap();
    change(&mut lines);
    let mut chain = Chain::default();
    lines.iter().for_each(|line| chain.push(line));
    let receipt = signer.sign(closing.receipt.game, &chain);
    Closing { receipt, key: signer.public_key() }.close(lines.join("\n") + "\n")
}

/// Makes 1. e4 into 1. d4.
fn change_the_first_move(lines: &mut [String]) {
    let line = lines.iter_mut().find(|line| line.contains("\"e2e4\"")).unwrap();
    *line = line.replace("e2e4", "d2d4").replace("\"e4\"", "\"d4\"");
}
