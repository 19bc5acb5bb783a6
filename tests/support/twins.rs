//! Two games that differ only in what one seat keeps secret.

use std::collections::HashSet;

use rand::{SeedableRng, rngs::StdRng};
use sealpost::{
    games::{Game, Options},
    record::{Closing, Entry},
    seal::Seat,
};

use super::sim::{Sim, random_options};

pub struct Twins {
    pub options: Options,
    /// The seat whose secrets differ.
    pub keeper: Seat,
    /// Each command, as it is sent to the first game and to the second.
    pub script: Vec<(Seat, [String; 2])>,
}

/// The random words that one viewer may see: commitments, receipts, and the salts of slips that are
/// open or their own. Only these are hidden when twins are compared. Any other salt differs between
/// the twins, and so shows as a leak.
#[derive(Default)]
pub struct Mask(HashSet<String>);

impl Mask {
    /// For someone who sees these lines of a record.
    pub fn of_record(lines: &str) -> Self {
        let mut mask = Self::default();
        mask.allow_record(lines);
        mask
    }

    pub fn allow_record(&mut self, lines: &str) {
        for line in lines.lines() {
            match (serde_json::from_str(line), serde_json::from_str(line)) {
                (Ok(Entry::Commit { commitment, .. }), _) => {
                    self.0.extend([commitment.to_string()])
                }
                (Ok(Entry::Open { opening, .. }), _) => self.allow_salt_of(&opening),
                (_, Ok(Closing { receipt, .. })) => {
                    self.0.extend(receipt.to_string().split(' ').skip(3).map(String::from));
                }
                _ => {}
            }
        }
    }

    pub fn allow_salt_of(&mut self, opening: &str) {
        self.0.insert(opening.split(' ').nth(4).unwrap().into());
    }

    pub fn apply(&self, text: &str) -> String {
        let is_mark = |c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c);
        let mut masked = String::with_capacity(text.len());
        for piece in text.split_inclusive(is_mark) {
            let word = piece.trim_end_matches(is_mark);
            masked += if word.len() >= 32 && self.0.contains(word) { "#" } else { word };
            masked += &piece[word.len()..];
        }
        masked
    }
}

fn mask(lines: &str) -> String {
    Mask::of_record(lines).apply(lines)
}

impl Twins {
    /// Plays both games for up to `length` commands, for as long as their records can be kept alike.
    pub fn new(game: &'static Game, seed: u64, length: usize) -> Self {
        let rng = &mut StdRng::seed_from_u64(seed);
        let options = random_options(game, rng);
        let mut sims = [Sim::new(game, &options), Sim::new(game, &options)];
        let seats: Vec<Seat> = sims[0].table.fold().seats().iter().collect();
        let mut twins =
            Self { options, keeper: seats[seed as usize % seats.len()], script: Vec::new() };
        while let Some(seat) = sims[0].awaited().filter(|_| twins.script.len() < length) {
            let Some(texts) = twins.alike(&sims, seat, rng) else {
                break;
            };
            sims.iter_mut().zip(&texts).for_each(|(sim, text)| sim.send(seat, text));
            twins.script.push((seat, texts));
        }
        twins
    }

    /// A command for each game after which their records still read the same.
    fn alike(
        &self,
        [first, second]: &[Sim; 2],
        seat: Seat,
        rng: &mut StdRng,
    ) -> Option<[String; 2]> {
        let rules = first.table.fold().rules();
        let is_secret = seat == self.keeper
            && (first.view(Some(seat)).must_seal() || rules.cover(seat).is_some());
        for text in first.commands(seat, rng) {
            let lines = mask(&first.decide(seat, &text).unwrap().lines);
            let others = if is_secret { second.commands(seat, rng) } else { vec![text.clone()] };
            for other in others.into_iter().filter(|other| !is_secret || *other != text) {
                let outcome = second.decide(seat, &other).map(|decision| mask(&decision.lines));
                if outcome.as_ref() == Ok(&lines) {
                    return Some([text, other]);
                }
                // Another seat's command may turn out otherwise only by opening a slip, by an
                // umpire's word, or by waiting for `allow`.
                if seat != self.keeper {
                    let both = lines.clone()
                        + &outcome
                            .unwrap_or_else(|why| panic!("{text} is refused in one twin: {why}"));
                    assert!(
                        both.contains(r#""type":"open""#) || rules.umpire().is_some(),
                        "{text} tells the twins apart:\n{both}"
                    );
                }
            }
        }
        None
    }
}
