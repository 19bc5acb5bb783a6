//! Seeded random games, played on a table with no server.

use std::{collections::BTreeMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use sealpost::{
    games::{Game, OfferKind, OptionKind, Options},
    record::{Closing, Signer},
    seal::{GameId, Opening, Seat},
    table::{
        Command, Decision, Door, PlayerId, Refused, Request, Setup, Sitter, Table, View,
        clock::Moment,
    },
};

pub fn signer() -> Signer {
    Signer::from_seed(&[7; 32])
}

#[derive(Clone)]
pub struct Sim {
    pub table: Arc<Table>,
    pub lines: String,
    pub held: Vec<Opening>,
    pub now: Timestamp,
}

/// Any of the game's own options that it accepts together.
pub fn random_options(game: &'static Game, rng: &mut StdRng) -> Options {
    loop {
        let mut options = Options::default();
        for spec in game.options {
            match spec.kind {
                OptionKind::OneOf(values) => {
                    options.set(spec.name, values[rng.random_range(..values.len())].0)
                }
                OptionKind::SomeOf(values) => {
                    let some: Vec<&str> =
                        values.iter().filter(|_| rng.random_bool(0.7)).map(|v| v.0).collect();
                    options.set(spec.name, &*some.join(","));
                }
                OptionKind::Flag => {
                    options.set(spec.name, if rng.random() { "true" } else { "false" })
                }
                OptionKind::Text { read, .. } if read("518").is_some() && rng.random() => {
                    options.set(spec.name, &*rng.random_range(0..960).to_string());
                }
                OptionKind::Text { .. } => {}
            }
        }
        if Setup::new(GameId::from_bits(1), game, &options, 2, Timestamp::UNIX_EPOCH, rng).is_ok() {
            return options;
        }
    }
}

impl Sim {
    /// A table that everyone has joined.
    pub fn new(game: &'static Game, options: &Options) -> Self {
        let (now, rng) = ("2027-01-01T00:00:00Z".parse().unwrap(), &mut StdRng::seed_from_u64(0));
        let setup = Setup::new(GameId::from_bits(1), game, options, 2, now, rng).unwrap();
        let sitter = |seat: Seat| Sitter {
            player: PlayerId(100 + seat as i64),
            handle: format!("player-{seat}").parse().unwrap(),
            hidden: false,
        };
        let seats = setup.seats();
        let sitters: BTreeMap<_, _> = seats.iter().map(|seat| (seat, sitter(seat))).collect();
        let Decision { table, lines, held, .. } = setup.begin(sitters, seats, rng).unwrap();
        Self { table: Arc::new(table), lines, held, now }
    }

    pub fn view(&self, seat: Option<Seat>) -> View {
        static SIGNER: std::sync::LazyLock<Signer> = std::sync::LazyLock::new(signer);
        View::new(self.table.clone(), seat, Moment::plain(self.now), &SIGNER)
    }

    pub fn decide(&self, seat: Seat, text: &str) -> Result<Decision, Refused> {
        let commands = &Command::parse_all(text)?;
        let request = Request {
            seat,
            turn: Some(self.table.fold().turn()),
            commands,
            door: Door::Client,
            mail_is_late: false,
        };
        self.table.decide(&request, &Moment::plain(self.now), &mut StdRng::seed_from_u64(0))
    }

    pub fn take(&mut self, decision: Decision) {
        self.table = Arc::new(decision.table);
        self.lines += &decision.lines;
        self.held.extend(decision.held);
        self.now += SignedDuration::from_mins(1);
    }

    pub fn send(&mut self, seat: Seat, text: &str) {
        self.take(
            self.decide(seat, text)
                .unwrap_or_else(|refused| panic!("{text}: {refused}\n{}", self.lines)),
        );
    }

    pub fn awaited(&self) -> Option<Seat> {
        self.table.fold().waiting_for().first()
    }

    /// What an awaited seat could send, in a random order that favours the unusual.
    pub fn commands(&self, seat: Seat, rng: &mut StdRng) -> Vec<String> {
        let view = self.view(Some(seat));
        if view.must_seal() {
            let choices = view.choices().unwrap();
            let seal = |_| match choices.free_text() {
                Some(_) => format!("seal secret number {}", rng.random::<u16>()),
                None => choices.questions.iter().fold("seal".into(), |text, question| {
                    let answer = &question.answers[rng.random_range(..question.answers.len())];
                    format!("{text} {}={}", question.name, answer.value)
                }),
            };
            return (0..8).map(seal).collect();
        }
        if view.fold().rules().customs().free_text {
            return (0..3).map(|_| format!("move to \"{}\"", rng.random::<u16>())).collect();
        }
        let mut offers = view.offers();
        offers.shuffle(rng);
        if rng.random_bool(0.3) {
            offers.sort_by_key(|offer| offer.kind == OfferKind::Move);
        }
        offers.into_iter().map(|offer| offer.text.into()).collect()
    }

    /// Plays at random until the rules end the game or, after `turns`, has every seat give up.
    /// `visit` sees each state in which a seat is awaited.
    pub fn play_out(&mut self, turns: u32, rng: &mut StdRng, mut visit: impl FnMut(&Self, Seat)) {
        while let Some(seat) = self.awaited() {
            visit(self, seat);
            match self.table.fold().turn() < turns {
                true => self.send(seat, &self.commands(seat, rng)[0]),
                false => self.send(seat, "resign"),
            }
        }
    }

    /// The record as it would be served.
    pub fn record(&self) -> String {
        Closing { receipt: self.view(None).receipt().clone(), key: signer().public_key() }
            .close(self.lines.clone())
    }
}
