//! `accept`, `seal`, `commit`, `open` and `reveal`.

use rand::rngs::StdRng;
use smol_str::SmolStr;

use super::Decision;
use crate::{
    games::{all_of, shorten},
    record::{By, Entry, Holder},
    seal::{Commitment, Opening, Salt, Seat, SlipName},
    table::{MAX_TEXT, Refused, invalid, untimely},
};

impl Decision {
    /// Joins a seat that has not joined yet.
    pub(super) fn join(&mut self, seat: Seat) -> Result<(), Refused> {
        let fold = &self.table.fold;
        match self.table.sitters.get(&seat) {
            Some(_) if fold.status().is_over() => untimely(fold.why_not_now(None)),
            Some(sitter) if !fold.joined().contains_key(&seat) => {
                self.append(Entry::Join { at: self.now, seat, handle: sitter.handle.clone() })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn accept(&mut self, seat: Seat) -> Result<(), Refused> {
        if !self.table.fold.offers().without(seat).is_empty()
            && self.table.fold.rules().customs().draws
        {
            return invalid("accept answers an invitation. To agree to the draw, write: draw");
        }
        self.say("You have accepted the game.");
        self.join(seat)
    }

    pub(super) fn seal(&mut self, seat: Seat, text: &str, rng: &mut StdRng) -> Result<(), Refused> {
        self.join(seat)?;
        // Sent twice, a first secret such as `value=55` would otherwise name a second slip.
        let (fold, known) = (&self.table.fold, self.table.known_to(Some(seat)));
        let first = fold.choices(seat).free_text().and_then(|name| known.get(seat, name));
        if first.is_some_and(|first| fold.rules().customs().text_of_slip(first) == text) {
            self.say("Your secret is sealed.");
            return Ok(());
        }
        let slips = self.table.fold.read_seal(seat, text, rng)?;
        if slips.is_empty() {
            return self.accept(seat);
        }
        let said = match &slips[..] {
            [(name, _)] if !self.table.fold.choices(seat).slips().contains(name) => {
                format!("Your extra slip, {name}, is sealed.")
            }
            _ => "Your secret is sealed.".into(),
        };
        for (name, value) in slips {
            self.hold(seat, name, &value, false, By::Player)?;
        }
        self.say(said);
        Ok(())
    }

    /// Salts a slip, keeps its opening and records its commitment.
    pub(super) fn hold(
        &mut self,
        seat: Seat,
        slip: SlipName,
        value: &str,
        covers: bool,
        by: By,
    ) -> Result<(), Refused> {
        if value.chars().count() > MAX_TEXT {
            return invalid(format!(
                "A slip holds at most {MAX_TEXT} characters. Shorten the text."
            ));
        }
        let opening = Opening::new(self.table.id(), seat, slip.clone(), Salt::random(), value);
        let (at, commitment, holder) = (self.now, opening.commitment(), Holder::Moderator);
        self.append(Entry::Commit {
            at,
            seat,
            slip: slip.clone(),
            commitment,
            holder,
            nonce: None,
            covers,
            by,
        })?;
        self.table.held.add(opening.clone());
        self.held.push(opening);
        Ok(())
    }

    pub(super) fn commit(&mut self, seat: Seat, pairs: &[(String, String)]) -> Result<(), Refused> {
        self.join(seat)?;
        let (nonces, pairs): (Vec<_>, Vec<_>) = pairs.iter().partition(|(name, _)| name == "nonce");
        if pairs.is_empty() || nonces.len() > 1 {
            return invalid(
                "Give each slip's commitment, and at most one nonce: commit SLIP=COMMITMENT",
            );
        }
        let nonce = nonces.first().map(|(_, nonce)| SmolStr::from(nonce));
        let mut slips = Vec::new();
        for (name, commitment) in pairs {
            let malformed = |why| Refused::Invalid(format!("That is not a commitment: {why}."));
            let name: SlipName = name.parse().map_err(malformed)?;
            slips.push((name, commitment.parse::<Commitment>().map_err(malformed)?));
        }

        let whole_seal = self.table.fold.choices(seat).slips();
        let begins_seal = slips.iter().any(|(name, _)| whole_seal.contains(name));
        for (slip, commitment) in slips {
            let fold = &self.table.fold;
            if fold.slip(seat, &slip).is_some_and(|sealed| sealed.commitment == commitment) {
                continue;
            }
            let covers = fold.rules().cover(seat).as_ref() == Some(&slip);
            let (at, holder, nonce) = (self.now, Holder::Player, nonce.clone());
            self.append(Entry::Commit {
                at,
                seat,
                slip,
                commitment,
                holder,
                nonce,
                covers,
                by: By::Player,
            })?;
        }
        if begins_seal && !self.table.fold.has_sealed(seat) {
            let names = all_of(whole_seal.iter().map(SlipName::as_str));
            return invalid(format!(
                "A whole seal is one commitment each for {names}, in one command."
            ));
        }
        self.say("Your commitment is recorded. Only you can open it.");
        Ok(())
    }

    /// Records a player's opening, which has been checked against its commitment.
    pub(super) fn open(&mut self, opening: &Opening) -> Result<(), Refused> {
        let (fold, seat, name) = (&self.table.fold, opening.seat, &opening.slip);
        if fold.opened().get(seat, name).is_some() {
            return Ok(());
        }
        // Once a cheat has been caught, the slips sent with the one that showed it are not needed.
        if fold.departures().iter().any(|left| left.seat == seat && left.reason.is_forfeit()) {
            return Ok(());
        }
        if !fold.is_owed(seat, name) && !fold.rules().customs().free_slips {
            return untimely(format!("Your {name} slip is not owed now, so it stays shut."));
        }
        self.say(format!("Your {name} slip is open."));
        self.publish(opening, By::Player)
    }

    pub(super) fn publish(&mut self, opening: &Opening, by: By) -> Result<(), Refused> {
        self.append(Entry::Open { at: self.now, seat: opening.seat, opening: opening.line(), by })?;
        // A held text is padded to 8 kB, and each load of a long table would read thousands.
        if self.table.held.open(opening) && self.table.fold.rules().customs().free_text {
            match self.held.iter().position(|new| new == opening) {
                Some(place) => drop(self.held.remove(place)),
                None => self.released.push(opening.clone()),
            }
        }
        Ok(())
    }

    pub(super) fn reveal(&mut self, seat: Seat, name: &str) -> Result<(), Refused> {
        let fold = &self.table.fold;
        if !fold.rules().customs().free_slips {
            return invalid("In this game a slip opens only when the rules call for it.");
        }
        let slips = fold.slip_index();
        let named = name.parse().ok().and_then(|name| slips.get(seat, &name));
        let Some((_, name, slip)) = named.filter(|(_, _, slip)| !slip.covers) else {
            let shut = slips.shut().filter(|(owner, _, slip)| *owner == seat && !slip.covers);
            let names = all_of(shut.map(|(_, name, _)| name.as_str()));
            return invalid(match shorten(&names, 400) {
                names if names.is_empty() => "You have no sealed slip to reveal.".into(),
                names => format!("You have sealed no slip called {name}. You have sealed {names}."),
            });
        };
        if slip.opening.is_some() {
            return Ok(());
        }
        match self.table.held.get(&(seat, name.clone())) {
            Some(opening) => self.open(&opening.clone()),
            None => {
                invalid(format!("You hold your {name} slip yourself. Send its line: open OPENING"))
            }
        }
    }
}
