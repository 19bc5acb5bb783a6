//! What is waiting to be done, for the operator.

use jiff::Timestamp;

use super::{Millis, Store, StoreError};

#[derive(Debug, Clone, Copy, Default)]
pub struct Backlog {
    /// Less the notices that wait for a daily digest.
    pub letters: i64,
    /// Less those that are put off untried, because they wait for a budget.
    pub oldest_letter: Option<Timestamp>,
    /// Each has one timer.
    pub running_games: i64,
    pub next_timer: Option<Timestamp>,
}

/// A row of the outbox, with whom it is for.
pub struct WaitingLetter {
    pub id: String,
    pub sealed: Vec<u8>,
    /// None if the letter names its own address.
    pub handle: Option<String>,
    pub queued_at: Timestamp,
    pub due_at: Timestamp,
    pub attempts: i64,
}

/// A player whose mail is stopped by bounces.
pub struct StoppedPlayer {
    pub handle: String,
    pub running_games: i64,
}

impl Store {
    /// How many players' mail is stopped by bounces, and how many mails are set aside.
    pub async fn count_mail_trouble(&self) -> Result<(usize, usize), StoreError> {
        const COUNTS: &str = "SELECT
            (SELECT COUNT(*) FROM addresses WHERE main = 1 AND delivery = 'bounced'),
            (SELECT COUNT(*) FROM set_aside)";
        let (stopped, set_aside): (i64, i64) =
            self.first(COUNTS, args![]).await?.unwrap_or_default();
        Ok((stopped as usize, set_aside as usize))
    }

    /// Those with the most running games come first.
    pub async fn stopped_players(&self, limit: usize) -> Result<Vec<StoppedPlayer>, StoreError> {
        const STOPPED: &str = "SELECT p.handle,
                (SELECT COUNT(*) FROM seats WHERE player_id = p.id AND finished_at = 0) AS games
            FROM addresses a JOIN players p ON p.id = a.player_id
            WHERE a.main = 1 AND a.delivery = 'bounced' ORDER BY games DESC, p.handle LIMIT $1";
        let player = |(handle, running_games)| StoppedPlayer { handle, running_games };
        Ok(self.all(STOPPED, args![limit]).await?.into_iter().map(player).collect())
    }

    pub async fn backlog(&self) -> Result<Backlog, StoreError> {
        const COUNTS: &str = "SELECT * FROM (SELECT COUNT(*),
                MIN(CASE WHEN attempts > 0 OR due_at < queued_at + 120000 THEN queued_at END)
                FROM outbox WHERE for_digest = 0) letters,
            (SELECT COUNT(*), MIN(due_at) FROM timers) timers";
        type Columns = (i64, Option<Millis>, i64, Option<Millis>);
        let (letters, oldest, running_games, next): Columns =
            self.first(COUNTS, args![]).await?.unwrap_or_default();
        let time = |at: Option<Millis>| at.map(|at| at.0);
        Ok(Backlog { letters, oldest_letter: time(oldest), running_games, next_timer: time(next) })
    }

    /// Oldest first.
    pub async fn waiting_letters(&self, limit: usize) -> Result<Vec<WaitingLetter>, StoreError> {
        const OLDEST: &str = "SELECT o.id, o.sealed, p.handle, o.queued_at, o.due_at, o.attempts
            FROM outbox o LEFT JOIN players p ON p.id = o.player_id
            WHERE o.for_digest = 0 ORDER BY o.queued_at, o.id LIMIT $1";
        type Columns = (String, Vec<u8>, Option<String>, Millis, Millis, i64);
        let letter =
            |(id, sealed, handle, Millis(queued_at), Millis(due_at), attempts): Columns| {
                WaitingLetter { id, sealed, handle, queued_at, due_at, attempts }
            };
        Ok(self.all(OLDEST, args![limit]).await?.into_iter().map(letter).collect())
    }
}
