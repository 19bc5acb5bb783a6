//! Every SQL statement, each written once for SQLite and PostgreSQL.
//!
//! Reads are methods of [`Store`]. Writes are methods of [`Change`], which only collect rows:
//! [`Store::commit`] makes a change durable, whole or not at all, together with whichever other
//! changes are waiting.

/// Runs the same code on whichever kind of pool it is given.
macro_rules! on_pool {
    ($pool:expr, |$name:ident| $body:expr) => {
        match $pool {
            $crate::store::Pool::Sqlite($name) => $body,
            $crate::store::Pool::Postgres($name) => $body,
        }
    };
}

/// The arguments of a statement.
macro_rules! args {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::Value::from($value)),*] };
}

mod addresses;
mod answers;
mod backlog;
pub mod backup;
mod bounces;
mod change;
mod chat;
mod clocks;
mod connect;
mod error;
mod events;
mod facts;
mod follow_ups;
mod games;
mod inbound;
mod invitations;
mod joining;
mod letters;
mod lists;
mod loader;
mod outbox;
mod pauses;
mod phrases;
mod players;
mod postmaster;
mod postponed;
mod record_cursor;
mod set_aside;
mod signals;
mod tokens;
mod value;
mod writer;
mod zone;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

pub use addresses::{Address, Delivery, Email};
pub use backlog::{Backlog, StoppedPlayer, WaitingLetter};
pub use bounces::StoppedAddress;
pub use change::Change;
use change::Write;
pub use chat::{ChatLine, ChatPage};
pub use connect::Location;
pub use error::{Conflict, StoreError};
pub use events::{Entrant, EntrantAnswer, Event, EventId};
pub use facts::Fact;
pub use follow_ups::{FollowUp, FollowUpKey, Mark};
pub use games::{GameRow, Timer};
pub use inbound::{Bookmark, Effect};
pub use lists::{Challenge, Listed, Shelf};
pub use loader::{LoadedClocks, LoadedGame};
pub use outbox::{Awaited, Queued};
pub use pauses::ForcedVacation;
pub use players::{Player, Standing};
pub use postponed::Postponed;
pub use record_cursor::RecordCursor;
pub use set_aside::SetAsideMail;
use sqlx::{FromRow, PgPool, SqlitePool, postgres::PgRow, sqlite::SqliteRow};
pub use tokens::{TokenInfo, TokenKind};
use value::{Millis, Parsed, Value};
pub use zone::Zone;

#[derive(Clone)]
enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

#[derive(Clone)]
pub struct Store {
    reads: Pool,
    /// SQLite has one writing connection, since more would only wait for each other.
    writes: Pool,
    writer: writer::Queue,
    loader: loader::Loader,
    /// Tells this process's signals from other nodes'.
    node: u64,
    failures: Arc<AtomicU64>,
}

/// A row that reads the same from either database.
trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

impl Store {
    /// Whether other nodes may be serving the same games.
    pub fn is_shared(&self) -> bool {
        matches!(self.reads, Pool::Postgres(_))
    }

    /// Returns once the change is on disk.
    pub async fn commit(&self, change: Change) -> Result<(), StoreError> {
        self.watch(self.writer.commit(change).await)
    }

    /// How often the database has failed this node, in a way that would also fail a move.
    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::SeqCst)
    }

    fn watch<T>(&self, outcome: Result<T, StoreError>) -> Result<T, StoreError> {
        if outcome.as_ref().is_err_and(StoreError::is_outage) {
            self.failures.fetch_add(1, Ordering::SeqCst);
        }
        outcome
    }

    pub async fn close(&self) {
        on_pool!(&self.reads, |pool| pool.close().await);
        on_pool!(&self.writes, |pool| pool.close().await);
    }

    async fn all<T: Row>(&self, sql: &'static str, args: Vec<Value>) -> Result<Vec<T>, StoreError> {
        self.watch(fetch(&self.reads, sql, args).await)
    }

    async fn first<T: Row>(
        &self,
        sql: &'static str,
        args: Vec<Value>,
    ) -> Result<Option<T>, StoreError> {
        Ok(self.all(sql, args).await?.into_iter().next())
    }

    async fn count(&self, sql: &'static str, args: Vec<Value>) -> Result<usize, StoreError> {
        Ok(self.first::<(i64,)>(sql, args).await?.map_or(0, |(count,)| count as usize))
    }

    /// Runs one `UPDATE … RETURNING`, by which a node takes rows that are due.
    async fn lease<T: Row>(
        &self,
        sql: &'static str,
        args: Vec<Value>,
    ) -> Result<Vec<T>, StoreError> {
        self.watch(fetch(&self.writes, sql, args).await)
    }
}

async fn fetch<T: Row>(
    pool: &Pool,
    sql: impl sqlx::SqlSafeStr,
    args: Vec<Value>,
) -> Result<Vec<T>, StoreError> {
    connect::patiently(async {
        on_pool!(pool, |pool| {
            Ok(sqlx::query_as_with(sql, value::bind(pool, &args)?).fetch_all(pool).await?)
        })
    })
    .await
}
