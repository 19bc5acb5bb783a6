//! What the moderator puts in the outbox. A letter says only why a mail is owed: the mail itself is
//! written when it is sent, from the game as it then stands.

use serde::{Deserialize, Serialize};

use super::{About, Answer, Moderator, RequestId};
use crate::{
    seal::{GameId, Seat},
    store::{Awaited, Email, EventId},
    table::PlayerId,
};

/// Letters are queued for any player who has an address. Whether that address is stopped, or is a
/// stranger's and so gets nothing but invitations, is for the sender to judge.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Letter {
    /// How a game stands, for one seat.
    Notice {
        game: GameId,
        seat: Seat,
        cause: Cause,
    },
    /// An invitation to an event.
    Event {
        event: EventId,
    },
    /// Asks an address to confirm an [`AddressRequest`](super::AddressRequest).
    Address {
        email: Email,
        request: RequestId,
    },
    /// Asks an address to confirm commands that came by mail.
    Confirm {
        email: Email,
        request: RequestId,
    },
    Answer(Box<Answer>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Invited,
    /// The seat is awaited: to seal, to act or to open a slip.
    Awaited,
    /// Play has begun, and it is another seat's turn.
    Started,
    /// Another seat has offered a draw, or said `end`.
    Offer,
    /// The seat's conditional move has been played.
    Replied,
    /// Someone has declined their seat, which is free again.
    SeatFree,
    /// The seat's deadline is near.
    Reminder,
    /// Another seat's deadline has passed, and this one may claim.
    Claimable,
    /// The game is about to be closed as abandoned.
    Closing,
    Finished,
    /// Another seat has said something.
    Chat,
    /// Another seat has gone on vacation.
    Away,
}

impl Letter {
    /// Its id in the outbox, where it replaces any unsent letter of the same id. A seat thus has one
    /// current notice, however long the relay has been down.
    pub(super) fn id(&self) -> String {
        match self {
            Self::Notice { game, seat, cause: Cause::Chat } => format!("{game}/{seat}/chat"),
            Self::Notice { game, seat, cause: Cause::Away } => format!("{game}/{seat}/away"),
            Self::Notice { game, seat, .. } => format!("{game}/{seat}"),
            _ => format!("{:032x}", rand::random::<u128>()),
        }
    }

    /// What it is padded to a multiple of. One that may quote a player gets room to hide in.
    fn block(&self) -> usize {
        if matches!(self, Self::Notice { .. }) { 128 } else { 2048 }
    }
}

impl Moderator {
    pub(super) fn seal_letter(&self, id: &str, letter: &Letter) -> Vec<u8> {
        let json = serde_json::to_vec(letter).expect("a letter's maps have text for keys");
        self.keys.encrypt(&format!("outbox {id}"), &json, letter.block())
    }

    /// Lets an answer that shows a game take the place of its reader's notices about that game. An
    /// answer that its reader's budget cannot pay for is left out.
    pub(super) fn put_answers_for_notices(&self, letters: &mut Vec<Outgoing>) {
        let is_answer = |outgoing: &mut Outgoing| matches!(outgoing.letter, Letter::Answer(_));
        for mut answer in letters.extract_if(.., is_answer).collect::<Vec<_>>() {
            let (Some(reader), Letter::Answer(boxed)) = (answer.to, &answer.letter) else {
                continue;
            };
            let Answer { about, refused, .. } = **boxed;
            if self.pay_for_answer(reader, refused) {
                let is_replaced = |other: &mut Outgoing| {
                    other.to == Some(reader)
                        && matches!(other.letter, Letter::Notice { game, .. } if About::Game(game) == about)
                };
                answer.awaited =
                    letters.extract_if(.., is_replaced).filter_map(|notice| notice.awaited).last();
                letters.push(answer);
            }
        }
    }

    /// Reads a row of the outbox.
    pub fn open_letter(&self, id: &str, sealed: Vec<u8>) -> Option<Letter> {
        serde_json::from_slice(&self.keys.decrypt(&format!("outbox {id}"), sealed)?).ok()
    }

    /// Resolves once this node has queued a letter since it last resolved. It is for one waiter.
    pub async fn letters_queued(&self) {
        self.letters_queued.notified().await;
    }
}

/// A letter that is waiting for its change to commit.
pub(super) struct Outgoing {
    pub to: Option<PlayerId>,
    pub letter: Letter,
    pub awaited: Option<Awaited>,
}
