//! The link in every mail that stops them all.

use super::{Post, receive::Pending};
use crate::{
    moderator::{AddressRequest, Error, RequestId, Result},
    store::Delivery,
    table::PlayerId,
};

const PURPOSE: &str = "unsubscribe";

/// Whom a link is for.
#[derive(Clone, Copy)]
pub enum Subscriber {
    Player(PlayerId),
    /// An address that has no player, by the request that it was asked to confirm.
    Asked(RequestId),
}

impl Post {
    /// Its token is not a reply token, so that whoever sees the link cannot play with it.
    pub(super) fn unsubscribe_url(&self, subscriber: Subscriber) -> String {
        let subject = match subscriber {
            Subscriber::Player(PlayerId(id)) => format!("p{id:016x}"),
            Subscriber::Asked(RequestId(id)) => format!("r{id:016x}"),
        };
        self.moderator
            .url(&format!("/unsubscribe/{}", self.moderator.keys().stamp(PURPOSE, &subject)))
    }

    pub fn subscriber(&self, token: &str) -> Result<Subscriber> {
        let subscriber = self.moderator.keys().unstamp(PURPOSE, token).and_then(|subject| {
            let (kind, id) = subject.split_at_checked(1)?;
            let id = i64::from_str_radix(id, 16).ok()?;
            Some(if kind == "p" {
                Subscriber::Player(PlayerId(id))
            } else {
                Subscriber::Asked(RequestId(id))
            })
        });
        subscriber.ok_or_else(|| {
            Error::NotFound(
                "This link is not whole. Copy all of it, or reply to the mail with: stop".into(),
            )
        })
    }

    pub async fn unsubscribe(&self, subscriber: Subscriber) -> Result<()> {
        let moderator = &self.moderator;
        let mut work = moderator.work();
        let player = match subscriber {
            Subscriber::Player(player) => moderator.store().present_id(player).await?,
            Subscriber::Asked(id) => {
                let email = match moderator.request::<Pending>(id).await? {
                    Some(pending) => Some(pending.mailed),
                    None => {
                        moderator.request::<AddressRequest>(id).await?.map(|request| request.email)
                    }
                };
                let email = email.ok_or_else(|| {
                    Error::NotFound("This link has expired. Reply to the mail with: stop".into())
                })?;
                match moderator.store().address(&email).await? {
                    Some(address) => address.player,
                    None => moderator.stage_stranger(&mut work, &email),
                }
            }
        };
        if moderator.addresses(player).await?.iter().any(|a| a.delivery == Delivery::Stopped) {
            return Ok(());
        }
        moderator.stage_no_mail(&mut work, player, Delivery::Stopped).await?;
        moderator.commit(work).await
    }
}
