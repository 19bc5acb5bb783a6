//! Reply tokens: proof that a mail answers one that we sent, and of what that one was about.
//!
//! A token is 37 digits and lower-case letters: one for its kind, 13 for an id, 3 for a number and
//! 20 for 100 bits of MAC. The MAC also covers the player and the address, which the token leaves
//! out so as to fit in an address. Five more, before the MAC, are the [`Mark`] of a mail that asks a
//! question, quotes a letter or lists games.

use std::fmt;

use data_encoding::BASE32_DNSSEC;

use crate::{
    moderator::{Keys, RequestId},
    record::MAX_LINES,
    seal::{GameId, Seat},
    store::{Email, EventId, Mark},
    table::PlayerId,
};

pub const LENGTH: usize = CLAIM + MAC;
const MAC: usize = 20;
const MARK: usize = Mark::BITS as usize / 5;
const CLAIM: usize = 1 + 13 + 3;
const _: () = assert!(MAX_LINES < 32 * 32 * 32, "every turn's number must fit in three digits");

/// What a mail of ours was about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Seat { game: GameId, seat: Seat, turn: u32 },
    Entrant { event: EventId, number: usize },
    Player(PlayerId),
    Request(RequestId),
}

/// It has no `Debug`, since whoever has it can play.
pub struct Token {
    pub topic: Topic,
    pub mark: Option<Mark>,
    text: String,
}

impl Token {
    /// The token for a mail to `player` at `address`. A request's is bound to no player.
    pub fn new(
        keys: &Keys,
        (topic, mark): (Topic, Option<Mark>),
        player: Option<PlayerId>,
        address: &Email,
    ) -> Self {
        Self::for_spelling(keys, (topic, mark), player, address.as_str())
    }

    fn for_spelling(
        keys: &Keys,
        (topic, mark): (Topic, Option<Mark>),
        player: Option<PlayerId>,
        address: &str,
    ) -> Self {
        let claim = match topic {
            Topic::Seat { game, seat, turn } => {
                format!("{}{game}{}", seat as usize, digits(turn.into(), 3))
            }
            Topic::Entrant { event, number } => format!("e{event}{}", digits(number as u64, 3)),
            Topic::Player(PlayerId(id)) => format!("p{}000", digits(id as u64, 13)),
            Topic::Request(RequestId(id)) => format!("r{}000", digits(id as u64, 13)),
        };
        let claim =
            claim + &mark.map(|mark| digits(mark.0.into(), MARK as u32)).unwrap_or_default();
        let player = player.map_or(0, |player| player.0).to_be_bytes();
        let mac = keys.mac("reply", &[claim.as_bytes(), &player, address.as_bytes()]);
        Self { topic, mark, text: claim + &BASE32_DNSSEC.encode(&mac)[..MAC] }
    }

    /// Whether we made it, for this player at this address.
    pub fn is_for(&self, keys: &Keys, player: Option<PlayerId>, address: &Email) -> bool {
        // Comparing MACs of the two, rather than the two, tells nothing by its timing.
        let blind = |token: &Self| keys.mac("compare", &[token.text.as_bytes()]);
        let is_for = |address| {
            blind(self)
                == blind(&Self::for_spelling(keys, (self.topic, self.mark), player, address))
        };
        is_for(address.as_str()) || is_for(&address.to_unicode())
    }

    /// Every word of `text` that has the shape of a token, in any letter case.
    pub fn find_all(text: &str) -> impl Iterator<Item = Self> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        words.filter(|word| [LENGTH, LENGTH + MARK].contains(&word.len())).filter_map(Self::read)
    }

    fn read(word: &str) -> Option<Self> {
        let text = word.to_ascii_lowercase();
        let (id, number) = (&text[1..14], u32::from_str_radix(&text[14..CLAIM], 32).ok()?);
        let topic = match text.as_bytes()[0] {
            b'e' => Topic::Entrant { event: id.parse().ok()?, number: number as usize },
            b'p' => Topic::Player(PlayerId(i64::from_str_radix(id, 32).ok()?)),
            b'r' => Topic::Request(RequestId(i64::from_str_radix(id, 32).ok()?)),
            digit => {
                let seat = *Seat::ALL.get(usize::from(digit.checked_sub(b'0')?))?;
                Topic::Seat { game: id.parse().ok()?, seat, turn: number }
            }
        };
        let mark = u32::from_str_radix(&text[CLAIM..text.len() - MAC], 32).ok().map(Mark);
        Some(Self { topic, mark, text })
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The last `count` digits of `number` in base 32.
fn digits(number: u64, count: u32) -> String {
    let digit = |place: u32| char::from_digit((number >> (5 * place)) as u32 % 32, 32);
    (0..count).rev().filter_map(digit).collect()
}
