//! Writes the mail that a letter calls for, from how things stand when it is sent.

mod answer;
mod digest;
mod event;
mod game;
mod list;
mod message;
mod notice;
mod page;
mod prompt;
mod proposal;
mod queries;
mod request;
mod secrets;

use jiff::Timestamp;
pub use list::ListedTurn;
pub use message::automatic;
use page::Page;

use super::{
    Post,
    token::{Token, Topic},
};
use crate::{
    language::Language,
    moderator::{Cause, Letter, Result},
    store::{Address, Awaited, Delivery, Email, Player, Queued},
    table::View,
};

/// What becomes of a letter that is due.
pub enum Drafted {
    Mail(Box<Draft>),
    /// It is no longer wanted, or its address may not be written to.
    Unwanted,
    /// It waits for the digest that is due at this time.
    ForDigest(Timestamp),
}

/// A mail that is written, and has only to be encoded.
pub struct Draft {
    pub to: Email,
    /// For a digest: the turns whose own notices it takes the place of.
    pub tells_of: Vec<Awaited>,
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

impl Reader {
    /// The letters that they have chosen, if a game can be written in them.
    fn notation_in(&self, view: &View) -> Option<&'static Language> {
        let is_other = |language: &&Language| *language != Language::english();
        self.player
            .notation
            .filter(is_other)
            .filter(|_| view.fold().rules().customs().usual_letters)
    }
}

impl Post {
    pub(super) async fn draft(&self, queued: &Queued, letter: &Letter) -> Result<Drafted> {
        let reader = match queued.player {
            Some(id) => {
                let player = self.moderator.active_player(id).await?;
                let main = self.moderator.addresses(id).await?.into_iter().next();
                main.map(|address| Reader { player, address })
            }
            None => None,
        };
        let is_on = |reader: &&Reader| reader.address.delivery == Delivery::On;
        if let Some(reader) = reader.as_ref().filter(is_on).filter(|it| it.player.gets_digest)
            && let &Letter::Notice { game, cause: Cause::Awaited, .. } = letter
            && let Some(drafted) = self.by_digest(reader, game, queued).await?
        {
            return Ok(drafted);
        }
        let draft = match (letter, reader.as_ref()) {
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
        };
        Ok(draft?.map_or(Drafted::Unwanted, |draft| Drafted::Mail(Box::new(draft))))
    }

    fn draft_for(&self, reader: &Reader, topic: Topic, mut page: Page) -> Draft {
        let (to, player) = (reader.address.email.clone(), reader.player.id);
        page.unsubscribe = self.unsubscribe_url(super::Subscriber::Player(player));
        let token = Token::new(self.moderator.keys(), (topic, page.mark), Some(player), &to);
        let thread = match topic {
            Topic::Seat { game, seat, .. } => Some(format!("game.{game}.{seat}")),
            _ => None,
        };
        page.reply_to = self.own.tagged(&token).map(|mailbox| mailbox.email.to_string());
        Draft { to, tells_of: Vec::new(), page, token, thread, in_reply_to: None }
    }
}
