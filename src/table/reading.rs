//! From what a player typed to the one action that they can mean.

use rand::rngs::StdRng;
use smol_str::SmolStr;

use super::{Door, Fold, PastMove, Refused, Score, Table, invalid, normalise, untimely};
use crate::{
    games::{Fit, Offer, Reading, Rules, Step, either, excerpt},
    language::latin,
    seal::{Seat, Secrets, SlipName},
};

/// In bytes, of an action that is not free text.
const MAX_ACTION: usize = 200;

/// Refuses a text that is too long to be an action of a board game.
pub(super) fn check_length(text: &str) -> Result<&str, Refused> {
    match text.len() {
        0..=MAX_ACTION => Ok(text),
        _ => invalid(format!("\"{}\" is too long for a move. Write only the move.", excerpt(text))),
    }
}

/// Reads `text` as an action of `seat`, as far as `known` tells what its slips allow.
pub fn choose(
    rules: &dyn Rules,
    seat: Seat,
    known: &Secrets,
    text: &str,
    door: Door,
) -> Result<Offer, Refused> {
    let text = match rules.customs().free_text {
        true => text.to_owned(),
        false => latin(&normalise(check_length(text)?)).into_owned(),
    };
    let (open, barred): (Vec<Reading>, Vec<Reading>) = rules
        .read(seat, known, &text)?
        .into_iter()
        .partition(|r| r.offer.terms.unmet(seat, known).is_none());
    if open.is_empty() {
        return invalid(why_barred(&barred, seat, known, &text));
    }
    pick(open, &text, door)
}

/// The one reading that fits best, of at least one.
pub(super) fn pick(mut open: Vec<Reading>, text: &str, door: Door) -> Result<Offer, Refused> {
    if open.iter().any(|reading| reading.fit == Fit::Exact) {
        open.retain(|reading| match reading.fit {
            Fit::Exact | Fit::Unsaid => true,
            Fit::Capitalised | Fit::Doubtful => door == Door::Mail,
            Fit::Loose => false,
        });
    }
    // `B4-A3` is one move, whether its first letter is a bishop or a file.
    open.dedup_by(|later, earlier| later.offer == earlier.offer);
    match &open[..] {
        [only] if only.fit == Fit::Doubtful => invalid(format!(
            "{text} names a piece that cannot go there, so nothing was played. If you mean the pawn, write: {}",
            only.offer.text
        )),
        [only] if only.fit == Fit::Unsaid => invalid(format!(
            "{text} is not one of your ordinary moves. If you mean it, write: {}",
            only.offer.label
        )),
        [_] => Ok(open.remove(0).offer),
        several => {
            // A label that is the very text that was refused would be no way out.
            let spell = |Reading { offer, .. }: &Reading| match offer.squares {
                Some(_) if is_same(&offer.label, text) => offer.text.clone(),
                _ => offer.label.clone(),
            };
            let spellings = either(several.iter().map(spell));
            invalid(format!(
                "{text} could mean more than one thing, so nothing was played. Write {spellings}."
            ))
        }
    }
}

fn is_same(label: &str, text: &str) -> bool {
    let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric() || c == 'x', "");
    bare(text).ends_with(&bare(label))
}

fn why_barred(barred: &[Reading], seat: Seat, known: &Secrets, text: &str) -> String {
    let meant = barred.iter().filter(|reading| reading.fit != Fit::Unsaid);
    let mut needs =
        meant.filter_map(|reading| Some((&reading.offer, reading.offer.terms.unmet(seat, known)?)));
    match needs.next() {
        Some((offer, need)) => format!(
            "{} needs your {} to be {}, and you sealed {}. Choose another move.",
            offer.label,
            need.slip,
            either(&need.values),
            known.get(seat, &need.slip).map_or("", |value| value),
        ),
        None => format!("{text} is not a legal move for you here. Choose another."),
    }
}

impl Fold {
    /// Reads `text` as the action of an awaited seat. Its number must be the present one, and any
    /// moves before it must be those that were played.
    pub(super) fn read_action(
        &self,
        seat: Seat,
        known: &Secrets,
        text: &str,
        door: Door,
    ) -> Result<Offer, Refused> {
        let rules = self.rules();
        if rules.customs().free_text {
            return choose(rules, seat, known, text, door);
        }
        let spells = |typed: &str, past: &PastMove| rules.spells(typed, &past.text, &past.label);
        let score = Score { fold: self, seat, known, spells: &spells };
        choose(rules, seat, known, &score.new_move(&latin(&normalise(text)))?, door)
    }

    /// Reads what follows `seal` as the slips to seal. There are none where it only accepts.
    pub(super) fn read_seal(
        &self,
        seat: Seat,
        text: &str,
        rng: &mut StdRng,
    ) -> Result<Vec<(SlipName, SmolStr)>, Refused> {
        let (customs, choices) = (self.rules().customs(), self.choices(seat));
        // A first secret is all of its text, unless that begins with the secret's own name.
        let is_name = |name: &SlipName| self.has_sealed(seat) || choices.free_text() == Some(name);
        let named = text
            .split_once('=')
            .and_then(|(name, text)| Some((name.parse().ok().filter(is_name)?, text.trim_start())));
        match named.filter(|_| customs.free_slips) {
            Some((name, "")) => {
                invalid(format!("Write your secret after the sign: seal {name}=TEXT"))
            }
            Some((name, text)) => Ok(vec![(name, customs.to_slip(text)?)]),
            None if choices.is_empty() || self.is_dealt() => {
                match (normalise(text).eq_ignore_ascii_case("random"), self.is_dealt()) {
                    (true, _) => Ok(Vec::new()),
                    (false, true) => {
                        invalid("In this game the moderator deals the choices. Write: accept")
                    }
                    (false, false) => {
                        invalid("There is nothing to seal in this game. Write: accept")
                    }
                }
            }
            None if self.has_sealed(seat) && customs.free_slips => untimely(
                "You have sealed your secret already. To seal another, name it: seal NAME=TEXT",
            ),
            None if self.has_sealed(seat) => {
                untimely("You have sealed already, and a seal is final.")
            }
            None if customs.free_text => Ok(choices.read(&customs.to_slip(text)?, rng)?),
            None => Ok(choices.read(&latin(&normalise(text)), rng)?),
        }
    }

    /// A seat's actions, less those that `known` rules out.
    pub(super) fn offers_to(&self, seat: Seat, known: &Secrets) -> Vec<Offer> {
        if self.check_turn(seat).is_err() {
            return Vec::new();
        }
        let rules = self.rules();
        let offers = rules.offers(seat, known).into_iter();
        offers.filter(|offer| offer.terms.unmet(seat, known).is_none()).collect()
    }
}

impl Table {
    /// Whether `texts` are what `seat` already played in `turn`, sent again. A list of tries is, as
    /// far as the try that completed the turn.
    pub fn repeats(&self, record: &str, seat: Seat, turn: u32, texts: &[String]) -> bool {
        let known = self.known_to(Some(seat));
        let mut meant: Option<Vec<Option<Offer>>> = None;
        let replayed = Fold::replay(record.lines(), |fold, _| {
            if meant.is_none() && fold.turn() == turn && fold.check_turn(seat).is_ok() {
                let read = |text: &String| fold.read_action(seat, &known, text, Door::Client).ok();
                meant = Some(texts.iter().map(read).collect());
            }
        });
        let is_step = |offer: &Offer, step: &Step| match &step.cover {
            Some(slip) => known.get(seat, slip).is_some_and(|value| {
                self.fold.rules().customs().text_of_slip(value) == offer.payload()
            }),
            None => step.text == offer.text,
        };
        let steps: Vec<&Step> = self.fold.steps_in(seat, turn).collect();
        let Some(meant) = meant.filter(|_| replayed.is_ok()) else {
            return false;
        };
        for offer in &meant {
            match steps
                .iter()
                .position(|step| offer.as_ref().is_some_and(|offer| is_step(offer, step)))
            {
                None => return false,
                Some(place) if place + 1 == steps.len() && turn < self.fold.turn() => return true,
                Some(_) => {}
            }
        }
        true
    }
}
