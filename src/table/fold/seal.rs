//! The lines that join a table, seal a slip and open one.

use std::sync::Arc;

use super::{Fold, Slip, Status, slips::ClaimKind};
use crate::{
    games::{Next, all_of},
    record::{Handle, Holder},
    seal::{Opening, Seat, SlipName},
    table::{MAX_TEXT, Refused, invalid, untimely},
};

/// The most slips of its own naming that a seat may have shut at one time.
const MAX_FREE_SLIPS: usize = 100;

impl Fold {
    pub(super) fn join(&mut self, seat: Seat, handle: &Handle) -> Result<(), Refused> {
        if !self.seats().contains(seat) {
            return invalid(format!("This game has no seat {seat}."));
        }
        if self.status() != Status::Inviting || self.joined.contains_key(&seat) {
            return untimely("That seat is no longer open.");
        }
        Arc::make_mut(&mut self.joined).insert(seat, handle.clone());
        Ok(())
    }

    /// Refuses a seat that has not joined or has left, and any seat once play is over.
    pub(super) fn check_seated(&self, seat: Seat) -> Result<(), Refused> {
        if !self.status().is_over()
            && self.joined.contains_key(&seat)
            && self.remaining().contains(seat)
        {
            Ok(())
        } else {
            untimely(self.why_not_now(Some(seat)))
        }
    }

    pub(super) fn commit(
        &mut self,
        seat: Seat,
        name: &SlipName,
        slip: Slip,
    ) -> Result<(), Refused> {
        self.check_seated(seat)?;
        let whole_seal = self.choices(seat).slips();
        let is_choice = whole_seal.contains(name);
        if self.slip(seat, name).is_some() {
            return untimely(format!(
                "You have already sealed your {name} slip, and a seal is final."
            ));
        }
        if slip
            .nonce
            .as_ref()
            .is_some_and(|n| n.len() != 32 || !n.bytes().all(|c| c.is_ascii_hexdigit()))
        {
            return invalid("A nonce is 32 hex digits.");
        }
        if slip.covers {
            self.check_cover(seat, name, slip.holder)?;
        } else if !is_choice {
            self.check_free_slip(seat, name, &whole_seal)?;
        } else if self.is_dealt() && slip.holder == Holder::Player {
            return invalid(
                "In this game the moderator deals the choices, and holds them. Write: accept",
            );
        }

        let covers = slip.covers;
        Arc::make_mut(&mut self.slips).add(seat, name.clone(), slip);
        if is_choice && whole_seal.iter().all(|name| self.slip(seat, name).is_some()) {
            self.sealed = self.sealed.with(seat);
        }
        if covers {
            self.cover(seat, name);
        }
        Ok(())
    }

    fn check_free_slip(
        &self,
        seat: Seat,
        name: &SlipName,
        whole_seal: &[SlipName],
    ) -> Result<(), Refused> {
        let shut = self.slips.unopened(seat, Holder::Moderator)
            + self.slips.unopened(seat, Holder::Player);
        if whole_seal.is_empty() {
            invalid("There is nothing to seal in this game.")
        } else if !self.rules.customs().free_slips {
            let names = all_of(whole_seal.iter().map(SlipName::as_str));
            invalid(format!("This game has no slip called {name}. You seal {names}."))
        } else if name.as_str() == "nonce" || self.rules.reserves(name) {
            invalid(format!("The name {name} is kept for the table's own use. Choose another."))
        } else if shut >= MAX_FREE_SLIPS {
            invalid(format!(
                "You have {MAX_FREE_SLIPS} unopened slips, which is the limit. Reveal one first."
            ))
        } else {
            Ok(())
        }
    }

    /// Whether the seat's player has chosen to hold any slip, even one that is open by now.
    pub fn has_held_own(&self, seat: Seat) -> bool {
        self.slips.holders().contains(seat)
    }

    /// The slips that must be opened before anything else happens.
    pub fn owed(&self) -> Vec<(Seat, SlipName)> {
        let mut owed = match (self.status(), self.rules.next()) {
            (Status::Playing, Next::Open(owed)) => owed,
            (Status::Opening, _) => {
                self.slips.shut().map(|(seat, name, _)| (seat, name.clone())).collect()
            }
            _ => Vec::new(),
        };
        owed.retain(|(seat, name)| self.is_owed(*seat, name));
        owed.sort_by_cached_key(|(seat, name)| self.slip(*seat, name).map(|slip| slip.line));
        owed
    }

    pub fn is_owed(&self, seat: Seat, name: &SlipName) -> bool {
        let Some(slip) = self.slip(seat, name).filter(|slip| slip.opening.is_none()) else {
            return false;
        };
        match (self.status(), self.rules.next()) {
            (Status::Playing, Next::Open(owed)) => {
                owed.iter().any(|owed| (owed.0, &owed.1) == (seat, name))
            }
            (Status::Opening, _) => match slip.holder {
                Holder::Moderator => !self.stays_shut(),
                Holder::Player => self.is_asked_at_end(seat),
            },
            _ => false,
        }
    }

    /// Whether a player is asked for the slips that they hold. One who has forfeited is not, and
    /// nobody is in a game that was called off.
    fn is_asked_at_end(&self, seat: Seat) -> bool {
        let forfeited =
            self.departures.iter().any(|left| left.seat == seat && left.reason.is_forfeit());
        !forfeited && self.ending.is_some_and(|ending| !ending.reason.is_called_off())
    }

    /// Whether the game has ended in a way that opens not even the slips that the moderator holds.
    fn stays_shut(&self) -> bool {
        self.rules.customs().quiet_exits
            && self.ending.is_some_and(|ending| ending.reason.is_called_off())
    }

    pub(super) fn owes_at_end(&self, seat: Seat) -> bool {
        (self.slips.unopened(seat, Holder::Moderator) > 0 && !self.stays_shut())
            || (self.holds_own(seat) && self.is_asked_at_end(seat))
    }

    /// Reads an opening that `seat` gives, and checks it against its commitment.
    pub fn check_opening(&self, seat: Seat, line: &str) -> Result<(Opening, &Slip), Refused> {
        let opening: Opening =
            line.parse().or_else(|why| invalid(format!("That is not an opening: {why}.")))?;
        let name = &opening.slip;
        if (opening.game, opening.seat) != (self.header.id, seat) {
            return invalid(format!(
                "That opening is not for seat {seat} of game {}.",
                self.header.id
            ));
        }
        let Some(slip) = self.slip(seat, name) else {
            return invalid(format!("You have sealed no slip called {name}."));
        };
        if slip.commitment != opening.commitment() {
            return invalid(format!(
                "That opening does not match the commitment to your {name} slip. Send the line exactly as it was sealed."
            ));
        }
        Ok((opening, slip))
    }

    pub(super) fn open(&mut self, seat: Seat, line: &str) -> Result<(), Refused> {
        let (opening, slip) = self.check_opening(seat, line)?;
        let (name, value, holder) = (&opening.slip, opening.value(), slip.holder);
        if slip.opening.is_some() {
            return untimely(format!("Your {name} slip is already open."));
        }
        if value.chars().count() > MAX_TEXT {
            return invalid(format!("A slip holds at most {MAX_TEXT} characters."));
        }
        let is_free = self.rules.customs().free_slips;
        let stands_alone =
            self.is_owed(seat, name) || (is_free && !slip.covers && !self.status().is_over());
        if !stands_alone && (is_free || self.check_turn(seat).is_err()) {
            return untimely(format!("Your {name} slip is not owed now, so it stays shut."));
        }

        let false_claim = Arc::make_mut(&mut self.slips).open(&opening);
        let moderators_claim =
            false_claim.as_ref().is_some_and(|c| matches!(c.kind, ClaimKind::NoChoice(_)));
        let breach = if self.choices(seat).admit(|name| self.opened().get(seat, name)) {
            false_claim.map(|claim| format!("{} It was sealed as {value}.", claim.breach()))
        } else {
            Some(format!(
                "{} sealed {value:?} as the {name} slip, which makes no legal choice.",
                seat.title()
            ))
        };
        match breach {
            Some(breach) if holder == Holder::Moderator || moderators_claim => {
                return invalid(breach);
            }
            Some(breach) => self.caught = Some((seat, breach)),
            None if stands_alone => self.rules.learn(seat, name, value),
            None => self.shown.push(opening),
        }
        Ok(())
    }
}
