//! Conditional moves: a seat's replies, saved before the opponent has moved.

use std::fmt;

use smol_str::SmolStr;

use super::{
    Door, MoveNumber, Refused, invalid, normalise,
    reading::{check_length, choose},
};
use crate::{
    games::{Next, OfferKind, Rules},
    language::latin,
    seal::{Seat, Secrets},
};

/// One action in a line of conditional moves.
#[derive(Clone, PartialEq, Eq)]
pub struct Planned {
    pub text: SmolStr,
    pub label: SmolStr,
}

/// Lines that alternate the opponent's actions and the replies. They are as secret as a slip.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Plans(Vec<Vec<Planned>>);

impl Plans {
    /// The most that [`Plans::encode`] writes: some 250 pairs of moves.
    pub const MAX_BYTES: usize = 6000;

    pub fn lines(&self) -> &[Vec<Planned>] {
        &self.0
    }

    /// Each line as the command that saves it.
    pub fn commands(&self) -> Vec<String> {
        let pair = |pair: &[Planned]| format!("if {} then {}", pair[0].label, pair[1].label);
        self.0
            .iter()
            .map(|line| line.chunks_exact(2).map(pair).collect::<Vec<_>>().join(", "))
            .collect()
    }

    pub fn encode(&self) -> String {
        let write = |line: &Vec<Planned>| {
            line.iter().flat_map(|step| [&*step.text, &*step.label]).collect::<Vec<_>>().join("\t")
        };
        self.0.iter().map(write).collect::<Vec<_>>().join("\n")
    }

    pub fn decode(text: &str) -> Self {
        let read = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            fields
                .chunks_exact(2)
                .map(|step| Planned { text: step[0].into(), label: step[1].into() })
                .collect()
        };
        Self(text.lines().map(read).collect())
    }

    /// Saves a line in place of any that answers the same position otherwise.
    pub(super) fn add(&mut self, line: Vec<Planned>) -> Result<(), Refused> {
        let parts_at =
            |saved: &[Planned]| saved.iter().zip(&line).position(|(a, b)| a.text != b.text);
        if self.0.iter().any(|saved| parts_at(saved).is_none() && saved.len() >= line.len()) {
            return Ok(());
        }
        self.0.retain(|saved| parts_at(saved).is_some_and(|place| place % 2 == 0));
        self.0.push(line);
        if self.encode().len() > Self::MAX_BYTES {
            return invalid(
                "That is more conditional moves than can be saved. To start afresh, write: if none",
            );
        }
        Ok(())
    }

    /// Follows an action by either side, and drops the lines that it departs from.
    pub(super) fn follow(&mut self, text: &str) {
        self.0.retain_mut(|line| line.remove(0).text == text && !line.is_empty());
    }

    /// The reply to the action just followed.
    pub(super) fn reply(&self) -> Option<&Planned> {
        self.0.first().filter(|line| line.len() % 2 == 1)?.first()
    }
}

impl fmt::Debug for Plans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Plans(…)")
    }
}

/// Plays out a line from `turn` on, on public facts and `seat`'s own slips. Gives it in canonical form, with a
/// warning for each reply that passes over an aside, such as a declaration.
pub(super) fn rehearse(
    rules: &mut dyn Rules,
    (seat, turn): (Seat, u32),
    known: &Secrets,
    texts: &[String],
    door: Door,
) -> Result<(Vec<Planned>, Vec<String>), Refused> {
    let (mut line, mut warnings) = (Vec::<Planned>::new(), Vec::new());
    for (place, text) in texts.iter().enumerate() {
        let (text, is_reply) = (check_length(text)?, place % 2 == 1);
        let actor = match rules.next() {
            Next::Act(seats) => seats.iter().find(|&actor| (actor == seat) == is_reply),
            _ => None,
        };
        let Some(actor) = actor else {
            return invalid(format!(
                "There is no turn in which {text} could be played. Shorten the line."
            ));
        };
        let own_turn = turn + place as u32;
        if MoveNumber::split(&normalise(text)).is_some_and(|(number, _)| !number.fits(own_turn)) {
            let number = MoveNumber::of_turn(own_turn);
            return invalid(format!("The line stops at {text}, which would be number {number}"));
        }
        let offer = if is_reply {
            choose(&*rules, actor, known, text, door)
        } else {
            read_condition(&*rules, actor, text, door)
        };
        let offer =
            offer.or_else(|refused| invalid(format!("The line stops at {text}. {refused}")))?;

        if is_reply {
            let terms = &offer.terms;
            if !terms.is_decided(seat, known) {
                return invalid(format!(
                    "{} depends on a slip that you hold yourself, so it cannot be saved. Play it when the time comes.",
                    offer.label
                ));
            }
            let offers = rules
                .actions(seat, known)
                .into_iter()
                .map(|action| rules.offer(seat, known, action));
            let mut asides = offers
                .filter(|o| o.kind == OfferKind::Aside && o.terms.unmet(seat, known).is_none());
            if let Some(aside) = asides.next().filter(|_| offer.kind != OfferKind::Aside) {
                let verb =
                    if aside.terms.is_decided(seat, known) { "could" } else { "might be able to" };
                warnings.push(format!(
                    "Mind: after {} you {verb} {}, and {} lets that chance pass.",
                    line[place - 1].label,
                    aside.label,
                    offer.label
                ));
            }
            for slip in terms.to_open(seat, known) {
                rules.learn(seat, slip, known.get(seat, slip).map_or("", |value| value));
            }
        }
        rules.play(actor, offer.action);
        line.push(Planned { text: offer.text, label: offer.label });
    }
    Ok((line, warnings))
}

/// Reads the opponent's action, which is never an aside.
pub fn read_condition(
    rules: &dyn Rules,
    opponent: Seat,
    text: &str,
    door: Door,
) -> Result<crate::games::Offer, Refused> {
    let mut readings = rules.read(opponent, Secrets::NONE, &latin(&normalise(text)))?;
    readings.retain(|reading| reading.offer.kind != OfferKind::Aside);
    if readings.is_empty() {
        return invalid("A condition must be an ordinary move of your opponent's.");
    }
    super::reading::pick(readings, text, door)
}
