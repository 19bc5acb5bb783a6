//! Playing through a server without trusting it: every step starts from the audited record.

use rand::{SeedableRng, rngs::StdRng};
use serde_json::json;
use smol_str::SmolStr;

use super::{
    home::{Account, Home},
    remote::{Remote, Told},
};
use crate::{
    audit::{Audit, Evidence, Fault, Report, telling_receipts},
    cli::{Failure, print_lines},
    record::{Closing, Holder, RecordFile},
    seal::{GameId, Opening, Phrase, SlipName},
    table::{Errand, Fold, Hand, Refused},
};

pub struct Session {
    pub home: Home,
    pub remote: Remote,
    account: Account,
}

/// A game whose record is sound, and extends every receipt that has been kept.
pub struct Checked {
    pub told: Told,
    pub fold: Fold,
    /// Once the game is finished.
    pub report: Option<Report>,
    openings: Vec<Opening>,
    phrases: Vec<Phrase>,
}

impl Checked {
    pub fn hand(&self) -> Option<Hand<'_>> {
        Some(Hand::new(&self.fold, self.told.seat?, &self.openings, &self.phrases))
    }
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        Self(refused.to_string())
    }
}

impl Session {
    pub fn open(home: Home) -> Result<Self, Failure> {
        let account = home.account()?;
        Ok(Self { remote: Remote::new(&account.server, Some(&account.token))?, home, account })
    }

    /// Looks at a game, and does whatever its slips are owed to do.
    pub async fn attend(&self, id: GameId) -> Result<Checked, Failure> {
        self.settle(self.look(id).await?).await
    }

    /// Looks at a game, and sends nothing.
    pub async fn look(&self, id: GameId) -> Result<Checked, Failure> {
        let told = self.remote.get(&format!("/games/{id}")).await?;
        self.check(id, told).await
    }

    /// Gives one command, as the player typed it.
    pub async fn play(&self, game: Checked, line: &str) -> Result<Checked, Failure> {
        let hand = game.hand().ok_or(Failure("you have no seat in this game".into()))?;
        let game = match hand.errand(line, &mut StdRng::from_rng(&mut rand::rng()))? {
            Errand::Send(text) => self.send(&game, &text).await?,
            Errand::Commit(slips) => self.commit(&game, &hand, slips).await?,
        };
        self.settle(game).await
    }

    /// Sends a text as it stands. After `rematch` or `new`, the answer is the new game.
    pub async fn send(&self, game: &Checked, text: &str) -> Result<Checked, Failure> {
        let path = format!("/games/{}/commands", game.fold.header().id);
        let body = json!({"turn": game.fold.turn(), "text": text});
        let told: Told = self.remote.post(&path, body).await?;
        print_lines(told.said.iter().flat_map(|text| text.lines()));
        self.check(told.id, told).await
    }

    async fn settle(&self, mut game: Checked) -> Result<Checked, Failure> {
        while let Some(text) = game.hand().and_then(|hand| hand.duty()) {
            let (id, lines) = (game.told.id, game.fold.lines());
            game = self.send(&game, &text).await?;
            if game.told.id != id || game.fold.lines() == lines {
                return Err(Failure(format!(
                    "the server took what was owed in game {id}, and has not recorded it. Try again before your deadline"
                )));
            }
        }
        Ok(game)
    }

    async fn commit(
        &self,
        game: &Checked,
        hand: &Hand<'_>,
        slips: Vec<(SlipName, SmolStr)>,
    ) -> Result<Checked, Failure> {
        let phrase = game.phrases.first().ok_or(Failure(
            "nothing was sealed, as you have no recovery phrase yet. To make one, run: sealpost phrase. \
             To use the one that you have, run: sealpost recover"
                .into(),
        ))?;
        let (seat, nonce) = (hand.seat(), &Phrase::nonce());
        let (text, openings) = hand.commit(&slips, phrase, nonce);
        openings.iter().try_for_each(|opening| self.home.add_opening(opening))?;

        let after = self.send(game, &text).await?;
        for opening in &openings {
            let sealed = after.fold.slip(seat, &opening.slip).filter(|slip| {
                (slip.commitment, slip.holder, slip.nonce.as_deref())
                    == (opening.commitment(), Holder::Player, Some(nonce))
            });
            if sealed.is_none() {
                return Err(Failure(format!(
                    "WARNING: the server's record does not have your {} slip as you sealed it. Do not play on",
                    opening.slip
                )));
            }
            if after.fold.choices(seat).values_of(&opening.slip).next().is_none() {
                let advice =
                    "A recovery phrase cannot bring back free text. Keep a copy of this line:";
                print_lines([advice, &opening.line()]);
            }
        }
        Ok(after)
    }

    /// Keeps a view's receipt, then fetches the record and holds it to every receipt so far.
    async fn check(&self, id: GameId, told: Told) -> Result<Checked, Failure> {
        let key = self.account.key;
        // They are read first, or one that another process kept meanwhile would be ahead of the record.
        let mut kept = self.home.receipts(id)?;
        let newest = Closing { receipt: told.receipt.clone(), key };
        if !kept.contains(&newest) && told.receipt.game == id && told.receipt.is_signed_by(&key) {
            self.home.add_receipt(&newest)?;
            kept.push(newest);
        }
        let text = self.remote.record(id).await?;
        let unreadable = |why| Failure(format!("cannot read the server's record: {why}"));
        let file = RecordFile::read(&text).map_err(unreadable)?;
        let closing = file.closing.clone().filter(|(_, closing)| !kept.contains(closing));
        let receipts = kept.into_iter().map(|kept| kept.receipt).collect();
        let evidence = Evidence { receipts: telling_receipts(&file, receipts), key: Some(key) };
        let audit = Audit::of(file, &evidence).map_err(unreadable)?;
        if let Some(Fault { line, why, .. }) = audit.fault() {
            return Err(self.warning(id, &text, &format!("At line {line}: {why}"))?);
        }
        let is_finished = audit.fold().is_some_and(|fold| fold.outcome().is_some());
        let report = is_finished.then(|| audit.report());
        let Some(fold) = audit.into_fold().filter(|fold| fold.header().id == id && told.id == id)
        else {
            return Err(self.warning(id, &text, "It is the record of another game.")?);
        };
        closing.iter().try_for_each(|(_, closing)| self.home.add_receipt(closing))?;
        self.home.save_record(id, "record.jsonl", &text)?;

        let mut openings = self.home.openings(id)?;
        // A long game's view has every slip that is shut, except the tries that an umpire has judged.
        let earlier = match told.omitted.is_some() && fold.rules().umpire().is_some() {
            true => self.remote.openings(id, fold.slip_index().count()).await?,
            false => Vec::new(),
        };
        let lent =
            earlier.iter().chain([&told.openings]).flatten().flat_map(|(_, slips)| slips.values());
        openings.extend(lent.filter_map(|line| line.parse().ok()));
        Ok(Checked { told, fold, report, openings, phrases: self.home.phrases()? })
    }

    fn warning(&self, id: GameId, record: &str, why: &str) -> Result<Failure, Failure> {
        let saved = self.home.save_record(id, "disputed.jsonl", record)?;
        let receipts = self.home.game_file(id, "receipts")?;
        Ok(Failure(format!(
            "WARNING: the server's record of game {id} cannot be trusted, so nothing more is sent. {why} \
             Anyone can see it with: sealpost audit {} --receipt {} --key {}",
            saved.display(),
            receipts.display(),
            self.account.key,
        )))
    }
}
