//! Who pays for each mail.
//!
//! A player pays for the mail about their own games. Whoever invites, chats or goes on vacation pays
//! for telling others, so nobody can spend the budget that another player's turns depend on.

use jiff::Timestamp;

use super::{
    Cause, Error, Letter, Moderator, Result,
    budgets::{Budget, Need},
};
use crate::{
    store::{Email, Queued},
    table::PlayerId,
};

/// The budgets that one mail comes out of.
pub struct Postage(Vec<Budget>, Need);

impl Moderator {
    /// For a letter that is about to be sent. Until it can be paid for it waits in the outbox, where
    /// a newer one takes its place. Answers and links are paid for when they are queued.
    pub async fn postage(&self, queued: &Queued, letter: &Letter) -> Result<Postage> {
        let Some(to) = queued.player.filter(|_| self.config.rate_limits) else {
            return Ok(Postage(Vec::new(), Need::Essential));
        };
        let pace = match *letter {
            Letter::Notice { game, seat, cause: Cause::Chat } => Budget::ChatTo(game, seat),
            Letter::Notice { game, seat, cause: Cause::Away } => {
                Budget::NewsOfVacationTo(game, seat)
            }
            Letter::Notice { cause: Cause::Invited, .. } | Letter::Event { .. } => {
                Budget::InvitationsTo(to)
            }
            Letter::Notice { .. } => return Ok(Postage(vec![Budget::Mails(to)], Need::Essential)),
            _ => return Ok(Postage(Vec::new(), Need::Essential)),
        };
        let mut budgets = vec![pace];
        if let Some(sender) = queued.caused_by {
            budgets.extend(self.budgets_of_sender(sender).await?);
        }
        Ok(Postage(budgets, Need::Optional))
    }

    /// When it can be paid, or `None` if it can now.
    pub fn affordable_at(&self, Postage(budgets, need): &Postage) -> Option<Timestamp> {
        budgets.iter().filter_map(|&budget| self.refilled_at(budget, *need)).max()
    }

    pub fn pay(&self, Postage(budgets, _): &Postage) {
        budgets.iter().for_each(|&budget| self.spend(budget, 1));
    }

    fn try_to_pay(&self, postage: &Postage) -> Result<(), Timestamp> {
        self.affordable_at(postage).map_or(Ok(()), Err).inspect(|()| self.pay(postage))
    }

    /// Pays for the answer to a player's mail, if they can. Word that nothing was done comes before
    /// word that all is well.
    pub(super) fn pay_for_answer(&self, player: PlayerId, is_refusal: bool) -> bool {
        let need = if is_refusal { Need::Essential } else { Need::Optional };
        self.try_to_pay(&Postage(vec![Budget::Mails(player)], need)).is_ok()
    }

    /// Pays for the mail that asks an address to be `player`'s, or refuses.
    pub(super) async fn pay_for_link(&self, player: PlayerId) -> Result<()> {
        let postage = Postage(self.budgets_of_sender(player).await?, Need::Optional);
        self.try_to_pay(&postage).map_err(|at| Error::TooMany {
            why: "Too many mails have been asked for.",
            retry_after: self.wait_until(at),
        })
    }

    /// Pays, if it can, for a mail that someone who has proved nothing has asked for. They are not
    /// told if it cannot, which would show whether the address has a player.
    pub async fn pay_for_unasked_mail(&self, to: &Email) -> Result<bool> {
        let budgets = match self.store.address(to).await?.filter(|address| address.confirmed) {
            Some(address) => vec![Budget::UnaskedMails, Budget::UnaskedMailsTo(address.player)],
            None => vec![Budget::MailsOfStrangers],
        };
        let is_paid = self.try_to_pay(&Postage(budgets, Need::Optional)).is_ok();
        if !is_paid {
            tracing::warn!("strangers have spent their budget of mails, so one is not sent");
        }
        Ok(is_paid)
    }

    async fn budgets_of_sender(&self, sender: PlayerId) -> Result<Vec<Budget>> {
        let shared = self.is_guest(sender).await?.then_some(Budget::MailsOfStrangers);
        Ok([Budget::Mails(sender)].into_iter().chain(shared).collect())
    }
}
