//! Opening a database: the only place, with signals, where the two kinds differ.

use std::{path::PathBuf, time::Duration};

use sqlx::{
    ConnectOptions, Connection,
    migrate::Migrator,
    pool::PoolOptions,
    postgres::PgConnectOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};

use super::{
    Pool, Store, StoreError, fetch,
    loader::{self, Loader},
    writer::Queue,
};

pub(super) static MIGRATIONS: Migrator = sqlx::migrate!();

/// How long a request waits for a lock before it is told to try again.
const PATIENCE: Duration = Duration::from_secs(5);

/// A server that is set to answer before its log is on disk must not, for us. And a node that has
/// frozen or been cut off in the middle of a transaction must not keep its games from the others.
const WRITING_SESSION: &str = "SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
    SET lock_timeout = '5s';
    SET idle_in_transaction_session_timeout = '10s'";

/// It has no `Debug`, as a URL may hold a password.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// Of a database that is there already.
    Read,
    Write,
    /// Writing beside other nodes, in short transactions.
    Serve,
}

impl Location {
    /// Whether a server has ever run here. Asking makes and changes nothing.
    pub async fn is_in_use(&self) -> Result<bool, StoreError> {
        let count = match self {
            Self::Sqlite(path) if matches!(path.try_exists(), Ok(false)) => return Ok(false),
            Self::Sqlite(_) => "SELECT COUNT(*) FROM sqlite_schema WHERE name = $1",
            Self::Postgres(_) => "SELECT COUNT(to_regclass($1))",
        };
        let pool = self.connect(Access::Read).await?;
        let found = fetch::<(i64,)>(&pool, count, args![&*MIGRATIONS.table_name]).await;
        on_pool!(pool, |pool| pool.close().await);
        Ok(found? == [(1,)])
    }

    pub(super) async fn connect(&self, access: Access) -> Result<Pool, StoreError> {
        let reads = access == Access::Read;
        match self {
            Self::Sqlite(path) => {
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .create_if_missing(!reads)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Full)
                    // On macOS a plain fsync leaves the data in the drive's own cache.
                    .pragma("fullfsync", "on")
                    .pragma("checkpoint_fullfsync", "on")
                    // The log grows while a backup runs, and would otherwise stay that large.
                    .pragma("journal_size_limit", (64 << 20).to_string())
                    // Each commit empties a reader's cache, so a large one is only slower to fill.
                    .pragma("cache_size", if reads { "100" } else { "500" })
                    .busy_timeout(PATIENCE)
                    .disable_statement_logging();
                Ok(Pool::Sqlite(
                    pool(if reads { loader::AT_ONCE as u32 + 1 } else { 1 })
                        .connect_with(options)
                        .await?,
                ))
            }
            Self::Postgres(url) => {
                let options = (url.parse::<PgConnectOptions>()?.disable_statement_logging())
                    // PgBouncer refuses a client that sets this, and we store no floats.
                    .extra_float_digits(None);
                // A pool would retry in silence and then report only that it timed out.
                patiently(async { Ok(options.connect().await?.close().await?) }).await?;
                let pool = match access {
                    Access::Serve => pool(3).after_connect(|connection, _| {
                        Box::pin(async move {
                            sqlx::raw_sql(WRITING_SESSION).execute(connection).await.map(drop)
                        })
                    }),
                    Access::Read | Access::Write => pool(8),
                };
                Ok(Pool::Postgres(pool.connect_lazy_with(options)))
            }
        }
    }
}

impl Store {
    /// Opens the database, making it or bringing it up to date if need be.
    pub async fn open(location: &Location) -> Result<Self, StoreError> {
        // Not on a serving connection, which would give up waiting for another node's migration.
        on_pool!(location.connect(Access::Write).await?, |pool| {
            let migrated = MIGRATIONS.run(&pool).await;
            pool.close().await;
            migrated
        })?;
        let writes = location.connect(Access::Serve).await?;
        let reads = location.connect(Access::Read).await?;
        let node = rand::random();
        Ok(Self {
            writer: Queue::start(writes.clone(), node),
            loader: Loader::start(reads.clone()),
            reads,
            writes,
            node,
            failures: Default::default(),
        })
    }
}

/// Gives up on a database that has gone silent, as one does when its machine or network is lost.
pub(super) async fn patiently<T>(
    work: impl Future<Output = Result<T, StoreError>>,
) -> Result<T, StoreError> {
    let outcome = tokio::time::timeout(4 * PATIENCE, work).await;
    outcome.map_err(|_| StoreError::Unreachable("it does not answer".into()))?
}

fn pool<DB: sqlx::Database>(connections: u32) -> PoolOptions<DB> {
    // Only a connection that has lain idle is worth a round trip to see that it still works.
    PoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(2 * PATIENCE)
        .test_before_acquire(false)
        .before_acquire(|connection: &mut DB::Connection, since| {
            Box::pin(async move {
                if since.idle_for > Duration::from_millis(500) {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only macOS acts on these, so elsewhere no system call shows them.
    #[tokio::test]
    async fn sqlite_syncs_through_the_drives_cache() {
        let folder = tempfile::tempdir().unwrap();
        let pool = Location::Sqlite(folder.path().join("db")).connect(Access::Serve).await.unwrap();
        for pragma in ["PRAGMA fullfsync", "PRAGMA checkpoint_fullfsync"] {
            assert_eq!(fetch::<(i64,)>(&pool, pragma, args![]).await.unwrap(), [(1,)], "{pragma}");
        }
    }
}
