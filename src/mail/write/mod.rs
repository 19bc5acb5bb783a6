//! Writes the mail that a letter calls for, from how things stand when it is sent.

mod answer;
mod game;
mod message;
mod notice;
mod page;
mod prompt;
mod proposal;
mod request;
mod secrets;

pub use message::automatic;
use page::Page;

use super::{
    Post,
    token::{Token, Topic},
};
use crate::{
    moderator::{Letter, Result},
    store::{Address, Delivery, Email, Player, Queued},
};

/// A mail that is written, and has only to be encoded.
pub struct Draft {
    pub to: Email,
    page: Page,
    token: Token,
    /// The root of the thread that it belongs to, which holds no token.
    thread: Option<String>,
    in_reply_to: Option<String>,
}

/// The player that a mail is for.
struct Reader {
    player: Player,
    address: Address,
}

impl Post {
    /// `None` if the mail is no longer wanted, or its address may not be written to.
    pub(super) async fn draft(&self, queued: &Queued, letter: &Letter) -> Result<Option<Draft>> {
        let reader = match queued.player {
            Some(id) => {
                let player = self.moderator.active_player(id).await?;
                let main = self.moderator.addresses(id).await?.into_iter().next();
                main.map(|address| Reader { player, address })
            }
            None => None,
        };
        let is_on = |reader: &&Reader| reader.address.delivery == Delivery::On;
        match (letter, reader.as_ref()) {
            (Letter::Address { email, request }, _) => self.address_request(email, *request).await,
            (Letter::Confirm { email, request }, _) => self.command_request(email, *request).await,
            // Whoever writes to us with a token has asked for the answer, even after `stop`.
            (Letter::Answer(answer), Some(reader)) => {
                self.answer(reader, answer, queued.queued_at).await.map(Some)
            }
            (&Letter::Notice { game, cause, .. }, Some(reader)) if is_on(&reader) => {
                self.notice(reader, game, cause, queued.queued_at).await
            }
            (&Letter::Event { event }, Some(reader)) if is_on(&reader) => {
                match self.moderator.event(event, Some(reader.player.id)).await?.is_invited {
                    true => self.about_event(reader, event, Page::default()).await.map(Some),
                    false => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }

    fn draft_for(&self, reader: &Reader, topic: Topic, mut page: Page) -> Draft {
        let (to, player) = (reader.address.email.clone(), reader.player.id);
        page.unsubscribe = self.unsubscribe_url(super::Subscriber::Player(player));
        let token = Token::new(self.moderator.keys(), topic, Some(player), &to);
        let thread = match topic {
            Topic::Seat { game, seat, .. } => Some(format!("game.{game}.{seat}")),
            _ => None,
        };
        Draft { to, page, token, thread, in_reply_to: None }
    }
}
