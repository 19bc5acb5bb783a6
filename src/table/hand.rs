//! A seat as its own client plays it, from the record and the openings that the player holds.
//!
//! Whatever is sent has been read here first, and is canonical: a text that the server refused, or
//! asked to have spelt out, could have shown it the secret.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use smol_str::SmolStr;

use super::{Command, Door, Fold, MAX_TEXT, Refused, Slip, invalid, plans::rehearse};
use crate::{
    games::{Offer, all_of},
    record::Holder,
    seal::{Opening, Phrase, Place, Seat, Secrets, SlipName},
};

/// So many of the longest openings fit in one request.
const OPENINGS_AT_ONCE: usize = 16;

pub struct Hand<'a> {
    fold: &'a Fold,
    seat: Seat,
    own: BTreeMap<SlipName, Opening>,
    known: Secrets,
}

/// What a client is to do for a command.
pub enum Errand {
    /// Send this text.
    Send(String),
    /// Salt these slips, keep their openings, and send only the commitments.
    Commit(Vec<(SlipName, SmolStr)>),
}

impl<'a> Hand<'a> {
    /// Takes those of `openings` that match the seat's commitments, and finds what it can of the
    /// rest with `phrases`.
    pub fn new(fold: &'a Fold, seat: Seat, openings: &[Opening], phrases: &[Phrase]) -> Self {
        let given: BTreeMap<_, _> =
            openings.iter().map(|opening| (*opening.commitment().as_bytes(), opening)).collect();
        let find = |name: &SlipName, slip: &Slip| {
            let given = given.get(slip.commitment.as_bytes()).map(|&opening| opening.clone());
            let is_own = |opening: &Opening| {
                (opening.game, opening.seat, &opening.slip) == (fold.header().id, seat, name)
            };
            given.filter(is_own).or_else(|| recover(fold, seat, name, slip, phrases))
        };
        let own: BTreeMap<SlipName, Opening> = fold
            .slips()
            .filter(|(owner, _, slip)| *owner == seat && slip.opening.is_none())
            .filter_map(|(_, name, slip)| Some((name.clone(), find(name, slip)?)))
            .collect();
        let mut known = fold.opened().clone();
        known.extend(own.values());
        Self { fold, seat, own, known }
    }

    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The opened slips, and the seat's own as far as they are in hand.
    pub fn known(&self) -> &Secrets {
        &self.known
    }

    /// The seat's shut slips that are in hand.
    pub fn openings(&self) -> impl Iterator<Item = &Opening> {
        self.own.values()
    }

    /// The shut slips that the player is to hold, and that are not in hand.
    pub fn missing(&self) -> Vec<&'a SlipName> {
        let names = self.fold.slips().filter(|slip| slip.0 == self.seat).map(|slip| slip.1);
        names.filter(|name| self.is_kept(name) && !self.own.contains_key(name)).collect()
    }

    /// The seat's actions, less those that the slips in hand rule out.
    pub fn offers(&self) -> Vec<Offer> {
        self.fold.offers_to(self.seat, &self.known)
    }

    /// What to send unasked, as the moderator would for slips that it held: the openings that are
    /// owed, or the default action where the slips leave no other.
    pub fn duty(&self) -> Option<String> {
        let owed = self.fold.owed();
        let owed = owed.iter().filter(|owed| owed.0 == self.seat).map(|owed| &owed.1);
        let lines: Vec<String> =
            owed.filter_map(|name| self.open_line(name)).take(OPENINGS_AT_ONCE).collect();
        if !lines.is_empty() {
            return Some(lines.join("\n"));
        }
        let default = self.fold.rules().default_action()?;
        match &self.offers()[..] {
            [only] if only.action == default => Some(only.text.to_string()),
            _ => None,
        }
    }

    /// Reads a command that the player typed as `line`.
    pub fn errand(&self, line: &str, rng: &mut StdRng) -> Result<Errand, Refused> {
        let (fold, seat) = (self.fold, self.seat);
        Ok(Errand::Send(match Command::parse(line)? {
            Command::Seal(text) => match fold.read_seal(seat, &text, rng)? {
                slips if slips.is_empty() => "accept".into(),
                slips => return to_commit(slips),
            },
            Command::Act(text) => return self.act(&text),
            Command::Try(_) if fold.rules().umpire().is_none() => {
                return invalid("This game has no umpire to try moves with. Play one move.");
            }
            Command::If(texts) if !texts.is_empty() && fold.holds_own(seat) => {
                // The server keeps a conditional move, so it is read on what the server knows.
                let (line, _) = rehearse(
                    &mut *fold.rules().clone_box(),
                    (seat, fold.turn()),
                    fold.opened(),
                    &texts,
                    Door::Client,
                )?;
                let pairs =
                    line.chunks_exact(2).map(|p| format!("if {} then {}", p[0].text, p[1].text));
                pairs.collect::<Vec<_>>().join(", ")
            }
            Command::Reveal(name) if fold.rules().customs().free_slips => {
                match name.parse().ok().filter(|name| self.is_kept(name)) {
                    Some(name) if fold.slip(seat, &name).is_some_and(|slip| slip.covers) => {
                        return invalid("A sealed move opens by itself, once all are in.");
                    }
                    Some(name) => self.open_line(&name).ok_or_else(|| self.not_in_hand())?,
                    None => line.into(),
                }
            }
            Command::Commit(_) | Command::Open(_) => {
                return invalid(
                    "This client commits when you write seal, and opens a slip when it is owed.",
                );
            }
            Command::Say(text) if text.contains('\n') => format!("say\n{text}"),
            _ => line.into(),
        }))
    }

    /// Salts slips. Gives the command that publishes their commitments, and their openings.
    pub fn commit(
        &self,
        slips: &[(SlipName, SmolStr)],
        phrase: &Phrase,
        nonce: &str,
    ) -> (String, Vec<Opening>) {
        let (game, seat) = (self.fold.header().id, self.seat);
        let seal =
            |(slip, value): &(_, SmolStr)| phrase.seal(Place { game, seat, slip, nonce }, value);
        let openings: Vec<Opening> = slips.iter().map(seal).collect();
        let text = openings.iter().fold(format!("commit nonce={nonce}"), |text, opening| {
            format!("{text} {}={}", opening.slip, opening.commitment())
        });
        (text, openings)
    }

    fn act(&self, text: &str) -> Result<Errand, Refused> {
        let (rules, seat) = (self.fold.rules(), self.seat);
        self.fold.check_turn(seat)?;
        let offer = self.fold.read_action(seat, &self.known, text, Door::Client)?;
        if !offer.terms.is_decided(seat, &self.known) {
            return Err(self.not_in_hand());
        }
        if let Some(slip) = rules.cover(seat).filter(|_| self.fold.has_held_own(seat)) {
            return to_commit(vec![(slip, rules.customs().to_slip(offer.payload())?)]);
        }
        if offer.text.contains('\n') {
            return Ok(Errand::Send(format!("move\n{}", offer.payload())));
        }
        let opens = offer.terms.to_open(seat, &self.known).filter_map(|name| self.open_line(name));
        let lines: Vec<String> = [offer.text.to_string()].into_iter().chain(opens).collect();
        Ok(Errand::Send(lines.join("\n")))
    }

    /// Whether it is a shut slip that the player holds.
    fn is_kept(&self, name: &SlipName) -> bool {
        let slip = self.fold.slip(self.seat, name);
        slip.is_some_and(|slip| slip.holder == Holder::Player && slip.opening.is_none())
    }

    fn open_line(&self, name: &SlipName) -> Option<String> {
        let opening = self.own.get(name).filter(|_| self.is_kept(name))?;
        Some(format!("open {}", opening.line()))
    }

    fn not_in_hand(&self) -> Refused {
        let names = all_of(self.missing().into_iter().map(SlipName::as_str));
        Refused::Invalid(format!(
            "That needs a slip that is not on this device ({names}). Recover it first."
        ))
    }
}

/// A slip that is too long could be committed to, but never opened.
fn to_commit(slips: Vec<(SlipName, SmolStr)>) -> Result<Errand, Refused> {
    if slips.iter().any(|(_, value)| value.chars().count() > MAX_TEXT) {
        return invalid(format!("A slip holds at most {MAX_TEXT} characters. Shorten the text."));
    }
    Ok(Errand::Commit(slips))
}

/// Tries every choice with every phrase, which is quick since choices are few.
fn recover(
    fold: &Fold,
    seat: Seat,
    name: &SlipName,
    slip: &Slip,
    phrases: &[Phrase],
) -> Option<Opening> {
    let place = Place { game: fold.header().id, seat, slip: name, nonce: slip.nonce.as_ref()? };
    let values = || fold.choices(seat).values_of(name).map(SmolStr::as_str);
    phrases.iter().find_map(|phrase| phrase.recover(place, slip.commitment, values()))
}
