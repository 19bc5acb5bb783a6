//! Plays an [`Example`] at a real table, so that its record is one like any other.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use rand::{SeedableRng, rngs::StdRng};

use super::{
    Command, Door, Errand, Hand, PlayerId, Refused, Request, Setup, Sitter, Table, clock::Moment,
};
use crate::{
    diagram::Diagram,
    games::{self, Example, Options},
    record::{Closing, Signer},
    seal::{GameId, Phrase, Seat},
};

/// The same on every server. Its phrase and its key are public, and protect nothing.
pub struct Played {
    pub record: String,
    /// As a spectator sees it after each chapter.
    pub boards: Vec<Option<Diagram>>,
}

const BEGAN: Timestamp = Timestamp::constant(1_767_268_800, 0);
const PHRASE: &str = "0000-0000-0000-0000-0000-0000-00vm-e27z";

struct Sitting {
    table: Table,
    lines: String,
    phrases: Vec<Phrase>,
    rng: StdRng,
}

pub fn play_example(example: &Example) -> Result<Played, Refused> {
    let (id, mut rng) = (GameId::from_bits(0x1_5ea1_9057_e8a3_41e2), StdRng::seed_from_u64(0));
    let setup =
        Setup::new(id, games::find(example.game)?, &Options::default(), 2, BEGAN, &mut rng)?;
    let seats = setup.seats();
    let sitter = |(seat, number): (Seat, i64)| {
        let handle = format!("example-{seat}").parse().ok()?;
        Some((seat, Sitter { player: PlayerId(number), handle, hidden: false }))
    };
    let sitters: BTreeMap<_, _> = seats.iter().zip(2..).filter_map(sitter).collect();
    let begun = setup.begin(sitters, seats, &mut rng)?;
    let phrases = PHRASE.parse().into_iter().collect();
    let mut sitting = Sitting { table: begun.table, lines: begun.lines, phrases, rng };

    for seal in example.seals {
        sitting.play(&format!("seal {seal}"))?;
    }
    let mut boards = Vec::new();
    for (actions, _) in example.chapters {
        actions.iter().try_for_each(|action| sitting.play(action))?;
        let fold = sitting.table.fold();
        boards.push(fold.rules().show(None, fold.opened()).diagram);
    }
    let signer = Signer::from_seed(&[0; 32]);
    let closing =
        Closing { receipt: sitting.table.receipt(&signer).clone(), key: signer.public_key() };
    Ok(Played { record: closing.close(sitting.lines), boards })
}

impl Sitting {
    /// Has the awaited seat give a command, and then has each seat do what it owes.
    fn play(&mut self, line: &str) -> Result<(), Refused> {
        let mut next = match self.awaited() {
            Some(hand) => match hand.errand(line, &mut StdRng::seed_from_u64(0))? {
                Errand::Send(text) => Some(text),
                Errand::Commit(slips) => {
                    let nonce = format!("{:032x}", self.table.fold().lines());
                    self.phrases.first().map(|phrase| hand.commit(&slips, phrase, &nonce).0)
                }
            },
            None => None,
        };
        while let Some((seat, text)) = self.table.fold().waiting_for().first().zip(next) {
            let (fold, commands) = (self.table.fold(), &Command::parse_all(&text)?);
            let (turn, now) = (Some(fold.turn()), fold.last_at() + SignedDuration::from_hours(5));
            let request = Request { seat, turn, commands, door: Door::Client, mail_is_late: false };
            let decision = self.table.decide(&request, &Moment::plain(now), &mut self.rng)?;
            self.lines += &decision.lines;
            self.table = decision.table;
            next = self.awaited().and_then(|hand| hand.duty());
        }
        Ok(())
    }

    fn awaited(&self) -> Option<Hand<'_>> {
        let fold = self.table.fold();
        Some(Hand::new(fold, fold.waiting_for().first()?, &[], &self.phrases))
    }
}
