//! Stops mail to an address that bounces, tries it again later, and turns it on when it works.

use jiff::SignedDuration;

use super::{Answer, Cause, Error, Letter, Moderator, Result, Work};
use crate::{
    seal::GameId,
    store::{Address, Delivery, Email, Shelf, StoppedAddress},
    table::{PlayerId, clock::DAY},
};

/// So many mails that bounce with no clear cause stop an address, if they come within the span and
/// each comes at least the gap after the one before.
const UNEXPLAINED_BOUNCES: usize = 3;
const UNEXPLAINED_SPAN: SignedDuration = DAY.saturating_mul(30);
const UNEXPLAINED_GAP: SignedDuration = SignedDuration::from_hours(20);
/// An address works if a mail to it has not bounced after this long.
const TRIAL: SignedDuration = SignedDuration::from_hours(1);
const MOST_TRIES: u32 = 12;
const LONGEST_WAIT: SignedDuration = DAY.saturating_mul(7);

impl Moderator {
    /// Commits what follows when the relay says that an address does not exist.
    pub async fn note_dead_address(&self, email: &Email) -> Result<()> {
        let Some(main) = self.store.address(email).await?.filter(|address| address.main) else {
            return Ok(());
        };
        self.stop_address(self.work(), &main).await
    }

    /// Commits `work`, with what follows when a mail to a player's `main` address bounces with no
    /// clear cause. `mail` is the same for each bounce of one mail.
    pub async fn note_unexplained_bounce(
        &self,
        mut work: Work,
        main: &Address,
        mail: &[u8],
    ) -> Result<()> {
        if main.delivery == Delivery::On {
            let earlier = self.store.bounce_times(main.player, work.now - UNEXPLAINED_SPAN).await?;
            if earlier.last().is_some_and(|&last| work.now < last + UNEXPLAINED_GAP) {
                return Ok(());
            }
            work.change.count_bounce(main.player, mail, work.now);
            if earlier.len() + 1 < UNEXPLAINED_BOUNCES {
                return self.commit(work).await;
            }
        }
        self.stop_address(work, main).await
    }

    /// Commits `work`, and stops mail to a player's `main` address. If it is stopped already, any
    /// trial of it has failed.
    pub async fn stop_address(&self, mut work: Work, main: &Address) -> Result<()> {
        let player = main.player;
        if main.delivery != Delivery::On {
            if let Some(stopped) =
                self.store.stopped_address(player).await?.filter(|s| s.is_on_trial)
            {
                let due_at = work.now + (DAY * (1 << stopped.tries.min(3))).min(LONGEST_WAIT);
                let failed = StoppedAddress { is_on_trial: false, due_at, ..stopped };
                work.change.save_stopped_address(failed);
            }
            return self.commit(work).await;
        }
        work.change.save_stopped_address(StoppedAddress {
            player,
            tries: 0,
            is_on_trial: false,
            due_at: work.now + if main.confirmed { DAY } else { LONGEST_WAIT },
        });
        self.stage_no_mail(&mut work, player, Delivery::Bounced).await?;
        self.commit(work).await?;
        tracing::warn!("mail to an address bounces, and is stopped; `sealpost status` says whose");
        Ok(())
    }

    /// If bounces have stopped a player's mail, turns it on, ends the vacation that they forced,
    /// and sends each turn that waits. `shown` is a game that another mail is about to show. Says
    /// whether they had.
    pub async fn stage_end_of_bounces(
        &self,
        work: &mut Work,
        player: PlayerId,
        shown: Option<GameId>,
    ) -> Result<bool> {
        if !self.addresses(player).await?.iter().any(|a| a.delivery == Delivery::Bounced) {
            return Ok(false);
        }
        work.change.clear_bounces(player);
        work.change.remove_stopped_address(player);
        self.stage_mail_on(work, player).await?;
        for game in self.store.games_of(player, Shelf::Running, 0, i32::MAX as usize).await? {
            let is_owed = game.awaits(player) && Some(game.id) != shown;
            if let Some(seat) = game.seat_of(player).filter(|_| is_owed) {
                work.post(
                    Some(player),
                    Letter::Notice { game: game.id, seat, cause: Cause::Awaited },
                );
            }
        }
        Ok(true)
    }

    /// Commits [`Moderator::stage_end_of_bounces`], and says in sentences what it did.
    pub async fn end_bounces(
        &self,
        player: PlayerId,
        shown: Option<GameId>,
    ) -> Result<Vec<String>> {
        let mut work = self.work();
        self.stage_end_of_bounces(&mut work, player, shown).await?;
        let said = work.said.clone();
        self.commit(work).await.map(|()| said)
    }

    /// Begins or ends the trials of stopped addresses that are due.
    pub async fn retry_stopped_addresses(&self) -> Result<()> {
        for stopped in self.store.stopped_addresses_due(self.now(), MOST_TRIES).await? {
            match self.retry(stopped).await {
                Ok(()) | Err(Error::MovedOn) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    async fn retry(&self, stopped: StoppedAddress) -> Result<()> {
        let (mut work, player) = (self.work(), stopped.player);
        work.change.expect_stopped_address(&stopped);
        let trial = StoppedAddress { is_on_trial: true, due_at: work.now + TRIAL, ..stopped };
        match self.addresses(player).await?.first() {
            Some(Address { delivery: Delivery::Bounced, confirmed: true, .. }) => {
                if !stopped.is_on_trial {
                    work.post(Some(player), trial_letter());
                    let tries = stopped.tries + 1;
                    work.change.save_stopped_address(StoppedAddress { tries, ..trial });
                } else if self.store.has_letters(player).await? {
                    // A mail that has not left yet has shown nothing.
                    work.change.save_stopped_address(trial);
                } else {
                    self.stage_end_of_bounces(&mut work, player, None).await?;
                }
            }
            // Someone who has never answered gets no mail unasked. The next invitation is the trial.
            Some(Address { delivery: Delivery::Bounced, .. }) => {
                work.change.set_delivery(player, Delivery::On);
                work.change.remove_stopped_address(player);
            }
            _ => work.change.remove_stopped_address(player),
        }
        self.commit(work).await
    }
}

/// It is an answer, since only those go to a stopped address.
fn trial_letter() -> Letter {
    let said = [
        "Mail to this address has bounced, so this is a test.",
        "If it does not bounce too, your mail and your clocks start again in an hour.",
    ];
    Letter::Answer(Box::new(Answer { said: said.map(String::from).into(), ..Answer::default() }))
}
