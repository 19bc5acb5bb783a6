//! Plays a game through the `Rules` trait as a table does, holding every slip itself.

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sealpost::{
    bot,
    games::{
        self, Ending, Fit, Next, Offer, Options, Outcome, Reading, Refusal, Rules, Scene, Step,
        Steps, Umpire, secret_chess::SecretChess,
    },
    seal::{Condition, Seat, Secrets, SlipName},
};

#[derive(Clone)]
pub struct Match {
    pub rules: Box<dyn Rules>,
    pub all: Secrets,
    pub opened: Secrets,
    pub steps: Steps,
    pub claims: Vec<(Seat, Condition)>,
    umpire: Option<Box<dyn Umpire>>,
}

pub fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

/// Reads `game name=value …`, and draws what it leaves to chance.
fn options(command: &str, rng: &mut StdRng) -> Result<(&'static games::Game, Options), Refusal> {
    let mut words = command.split(' ');
    let game = games::find(words.next().unwrap_or(""))?;
    let given: Options = words.filter_map(|word| word.split_once('=')).collect();
    let mut options = given.settle(&game.options.iter().collect::<Vec<_>>())?;
    (game.draw)(&mut options, 2, rng);
    Ok((game, options))
}

pub fn start(command: &str, rng: &mut StdRng) -> Result<Box<dyn Rules>, Refusal> {
    let (game, options) = options(command, rng)?;
    (game.start)(&options, game.version)
}

impl Match {
    pub fn new(command: &str, white: &str, black: &str) -> Self {
        let rng = &mut rng(0);
        Self::sealed(start(command, rng).unwrap(), [white, black], rng)
    }

    pub fn random(command: &str, rng: &mut StdRng) -> Self {
        Self::sealed(start(command, rng).unwrap(), ["random"; 2], rng)
    }

    /// Multiple Secrets from a position, with these options.
    pub fn from_fen(fen: &str, settings: &str, white: &str, black: &str) -> Self {
        let (_, options) = options(&format!("multiple-secrets {settings}"), &mut rng(0)).unwrap();
        let rules = SecretChess::from_fen(fen, &options).unwrap();
        Self::sealed(Box::new(rules), [white, black], &mut rng(0))
    }

    pub fn sealed(rules: Box<dyn Rules>, seals: [&str; 2], rng: &mut StdRng) -> Self {
        let mut all = Secrets::default();
        for (seat, seal) in rules.seats().iter().zip(seals) {
            for (slip, value) in rules.choices(seat).read(seal, rng).unwrap() {
                all.insert(seat, slip, value);
            }
        }
        let (umpire, opened) = (rules.umpire(), Secrets::default());
        Self { rules, all, opened, steps: Steps::default(), claims: Vec::new(), umpire }
    }

    pub fn mover(&self) -> Option<Seat> {
        match self.rules.next() {
            Next::Act(seats) => seats.first(),
            _ => None,
        }
    }

    pub fn known(&self, seat: Seat) -> Secrets {
        let mut known = self.opened.clone();
        for (slip, value) in self.all.of(seat) {
            known.insert(seat, slip.clone(), value.clone());
        }
        known
    }

    /// What the awaited seat's own slips allow.
    pub fn offers(&self) -> Vec<Offer> {
        let Some(seat) = self.mover() else { return Vec::new() };
        let mut offers = self.rules.offers(seat, &self.all);
        offers.retain(|offer| offer.terms.unmet(seat, &self.all).is_none());
        offers
    }

    pub fn texts(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.offers().iter().map(|offer| offer.text.to_string()).collect();
        texts.sort();
        texts
    }

    pub fn can(&self, text: &str) -> bool {
        self.offers().iter().any(|offer| offer.text == text)
    }

    /// Every reading that public facts allow.
    pub fn readings(&self, text: &str) -> Result<Vec<Reading>, Refusal> {
        let seat = self.mover().expect("the game is over");
        self.rules.read(seat, &self.known(seat), text)
    }

    /// The one offer that a text means when it does not come by mail, or why there is none.
    pub fn read(&self, text: &str) -> Result<Offer, String> {
        let mut readings = self.readings(text).map_err(|refusal| refusal.0)?;
        readings.retain(|r| r.offer.terms.unmet(self.mover().unwrap(), &self.all).is_none());
        if readings.iter().any(|reading| reading.fit == Fit::Exact) {
            readings.retain(|reading| matches!(reading.fit, Fit::Exact | Fit::Unsaid));
        }
        match &readings[..] {
            [only] if only.fit != Fit::Unsaid => Ok(only.offer.clone()),
            _ => Err(format!("{:?}", readings.iter().map(|r| &r.offer.label).collect::<Vec<_>>())),
        }
    }

    #[track_caller]
    pub fn send(&mut self, text: &str) -> &mut Self {
        match self.read(text) {
            Ok(offer) => self.apply(offer),
            Err(why) => panic!("{text}: {why}"),
        }
        self
    }

    /// Sends each word.
    #[track_caller]
    pub fn play(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            self.send(text);
        }
        self
    }

    #[track_caller]
    pub fn refuses(&self, text: &str, because: &str) {
        let why = self.read(text).expect_err(text);
        assert!(why.contains(because), "{text} is refused with: {why}");
    }

    pub fn apply(&mut self, offer: Offer) {
        let seat = self.mover().expect("the game is over");
        if let (Some(slip), Some(umpire)) = (self.rules.cover(seat), &mut self.umpire) {
            let text = umpire.judge(seat, offer.payload()).unwrap();
            self.all.insert(seat, slip.clone(), offer.payload().into());
            self.rules.hear(seat, &text).unwrap();
            return self.steps.push(Step { seat, label: text.clone(), text, cover: Some(slip) });
        }
        for slip in offer.terms.to_open(seat, &self.all).cloned().collect::<Vec<_>>() {
            self.open(seat, slip);
        }
        self.claims.extend(offer.terms.needs.into_iter().map(|need| (seat, need)));
        self.rules.play(seat, offer.action);
        self.steps.push(Step { seat, text: offer.text, label: offer.label, cover: None });
        while let Next::Open(owed) = self.rules.next() {
            owed.into_iter().for_each(|(seat, slip)| self.open(seat, slip));
        }
    }

    fn open(&mut self, seat: Seat, slip: SlipName) {
        let value = self.all.get(seat, &slip).unwrap().clone();
        self.rules.learn(seat, &slip, &value);
        self.opened.insert(seat, slip, value);
    }

    /// Returns false once the game is over.
    pub fn play_at_random(&mut self, rng: &mut StdRng) -> bool {
        let Some(seat) = self.mover() else { return false };
        let mut actions = self.rules.actions(seat, &self.all);
        actions.retain(|&action| self.rules.terms(seat, action).unmet(seat, &self.all).is_none());
        let action = *actions.choose(rng).expect("an awaited seat has an action");
        self.apply(self.rules.offer(seat, &self.all, action));
        true
    }

    pub fn house(&self, positions: u32, rng: &mut StdRng) -> Offer {
        let seat = self.mover().expect("the game is over");
        let known = self.known(seat);
        bot::choose_within(positions, self.rules.as_ref(), seat, &known, &self.claims, rng).unwrap()
    }

    pub fn position(&self) -> String {
        self.rules.position(None, &self.opened).unwrap()
    }

    pub fn scene(&self, seat: Seat) -> Scene {
        self.rules.show(Some(seat), &self.known(seat))
    }

    pub fn history(&self, known: &Secrets) -> String {
        let written = self.rules.write(&self.steps, 0..self.steps.len(), known).into_iter();
        written
            .flat_map(|step| step.number.into_iter().chain([step.text]))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// How play stopped, if it has: the winner and the reason's code.
    pub fn ending(&self) -> Option<(Option<Seat>, &'static str)> {
        match self.rules.next() {
            Next::Over(ending) => Some((ending.winner, ending.reason.code)),
            _ => None,
        }
    }

    /// Opens every slip, and scores the game as if it ended so.
    pub fn score(&mut self, ending: Ending) -> Outcome {
        for seat in self.rules.seats().iter() {
            let shut = self.all.of(seat).filter(|(slip, _)| self.opened.get(seat, slip).is_none());
            for slip in shut.map(|(slip, _)| slip.clone()).collect::<Vec<_>>() {
                self.open(seat, slip);
            }
        }
        self.rules.score(ending)
    }

    pub fn outcome(&mut self) -> Option<Outcome> {
        match self.rules.next() {
            Next::Over(ending) => Some(self.score(ending)),
            _ => None,
        }
    }

    pub fn pgn(&mut self) -> Option<String> {
        let outcome = self.outcome();
        self.rules.pgn(&[], &self.steps, outcome.as_ref())
    }
}
