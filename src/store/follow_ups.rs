//! What a reply to one mail of ours can refer to: its question, the letter that it quoted, or its list.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Change, Conflict, Store, StoreError, Write, value::words};
use crate::{seal::GameId, table::PlayerId};

words! {
    FollowUp {
        /// What `yes` does.
        Question = "question",
        /// What `send` passes on.
        Letter = "letter",
        /// The games of a list, each with the turn that it showed.
        List = "list",
    }
}

impl FollowUp {
    /// How many a player keeps, for each game. A newer one pushes out the oldest.
    fn most(self) -> usize {
        match self {
            Self::Question | Self::Letter => 1,
            Self::List => 40,
        }
    }
}

/// Tells one mail to a player from their others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark(pub u32);

impl Mark {
    pub const BITS: u32 = 25;

    pub fn random() -> Self {
        Self(rand::random_range(..1 << Self::BITS))
    }
}

/// Names one follow-up.
#[derive(Clone, Copy)]
pub struct FollowUpKey {
    pub player: PlayerId,
    pub kind: FollowUp,
    pub mark: Mark,
}

impl Store {
    pub async fn follow_up(&self, key: FollowUpKey) -> Result<Option<Vec<u8>>, StoreError> {
        const ONE: &str =
            "SELECT sealed FROM follow_ups WHERE player_id = $1 AND kind = $2 AND mark = $3";
        let row = self.first(ONE, args![key.player, key.kind.as_str(), key.mark.0]).await?;
        Ok(row.map(|(sealed,)| sealed))
    }
}

impl Change {
    /// One that is there already stays as it is.
    pub fn add_follow_up(
        &mut self,
        key: FollowUpKey,
        game: Option<GameId>,
        sealed: Vec<u8>,
        now: Timestamp,
    ) {
        static MAKE_ROOM: Write = Write::plain(
            "DELETE FROM follow_ups WHERE player_id = $1 AND kind = $2 AND game_id = $3 AND mark NOT IN (
                SELECT mark FROM follow_ups WHERE player_id = $1 AND kind = $2 AND game_id = $3
                ORDER BY made_at DESC LIMIT $4)",
        );
        static ADD: Write = Write::plain(
            "INSERT INTO follow_ups VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        );
        let FollowUpKey { player, kind, mark } = key;
        self.push(&MAKE_ROOM, args![player, kind.as_str(), id_of(game), kind.most() - 1]);
        self.push(&ADD, args![player, kind.as_str(), mark.0, id_of(game), sealed, now]);
    }

    /// Makes the change fail if the follow-up has been used meanwhile.
    pub fn use_follow_up(&mut self, key: FollowUpKey) {
        static USE: Write = Write::guarded(
            Conflict::MovedOn,
            "DELETE FROM follow_ups WHERE player_id = $1 AND kind = $2 AND mark = $3",
        );
        self.push(&USE, args![key.player, key.kind.as_str(), key.mark.0]);
    }

    pub fn cancel_question(&mut self, player: PlayerId, game: Option<GameId>) {
        static CANCEL: Write = Write::plain(
            "DELETE FROM follow_ups WHERE player_id = $1 AND kind = 'question' AND game_id = $2",
        );
        self.push(&CANCEL, args![player, id_of(game)]);
    }

    pub(super) fn forget_follow_ups_before(&mut self, time: Timestamp) {
        static FORGET: Write = Write::plain("DELETE FROM follow_ups WHERE made_at < $1");
        self.push(&FORGET, args![time]);
    }
}

fn id_of(game: Option<GameId>) -> String {
    game.map(|game| game.to_string()).unwrap_or_default()
}
