//! Copying a whole database to a file and back, in one format for both kinds.

mod file;
mod schema;

use std::io::{self, BufRead, Write};

use futures_util::TryStreamExt;
use jiff::Timestamp;
use sqlx::{AssertSqlSafe, QueryBuilder, Row as _, migrate::Migrate};

pub use self::file::{Summary, is_backup};
use self::{
    file::{Reader, Writer},
    schema::{Kind, tables_at},
};
use super::{
    Location, Pool, StoreError, Value,
    connect::{Access, MIGRATIONS},
};

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a backup. A backup is the file that `sealpost backup` writes, uncompressed")]
    NotABackup,
    #[error("it is cut short or damaged at line {0}. Use another copy")]
    Damaged(u64),
    #[error("it was made by a newer version of sealpost. Restore it with that version")]
    TooNew,
    #[error(
        "the database is not empty. Restore into a new --data folder, or a new PostgreSQL database"
    )]
    NotEmpty,
}

impl From<sqlx::Error> for BackupError {
    fn from(error: sqlx::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<sqlx::migrate::MigrateError> for BackupError {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        Self::Store(error.into())
    }
}

/// Writes every row as it was at one moment. It changes nothing, not even to bring the database up
/// to date, so an older version may be serving meanwhile.
pub async fn back_up(location: &Location, out: impl Write) -> Result<Summary, BackupError> {
    let pool = location.connect(Access::Read).await?;
    let snapshot = match pool {
        Pool::Sqlite(_) => "BEGIN",
        Pool::Postgres(_) => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    };
    on_pool!(&pool, |pool| {
        let mut moment = pool.begin_with(snapshot).await?;
        let applied = moment.list_applied_migrations(&MIGRATIONS.table_name).await?;
        let version =
            applied.last().ok_or_else(|| StoreError::Failed("it has no tables".into()))?.version;
        let tables = tables_at(version).await?.ok_or(StoreError::TooNew)?;
        let mut file = Writer::begin(out, version, Timestamp::now())?;
        for table in &tables {
            file.table(table)?;
            let select = format!("SELECT {} FROM \"{}\"", table.column_list(), table.name);
            let mut rows = sqlx::query(AssertSqlSafe(select)).fetch(&mut *moment);
            while let Some(row) = rows.try_next().await? {
                let values = table.kinds().enumerate().map(|(index, kind)| match kind {
                    Kind::Bigint => row.try_get(index).map(Value::Int),
                    Kind::Text => row.try_get(index).map(Value::Text),
                    Kind::Bytea => row.try_get(index).map(Value::Bytes),
                });
                file.row(values.collect::<Result<_, _>>()?)?;
            }
        }
        moment.rollback().await?;
        pool.close().await;
        Ok(file.finish()?)
    })
}

/// Fills an empty database from a backup, in one transaction that ends only after the file has. The
/// tables are made as the backup's version had them, and brought up to date once they are full.
pub async fn restore(location: &Location, source: impl BufRead) -> Result<Summary, BackupError> {
    let (mut file, version) = Reader::begin(source)?;
    let tables = tables_at(version).await?.ok_or(BackupError::TooNew)?;
    on_pool!(&location.connect(Access::Write).await?, |pool| {
        let mut all = pool.begin().await?;
        all.ensure_migrations_table(&MIGRATIONS.table_name).await?;
        if !all.list_applied_migrations(&MIGRATIONS.table_name).await?.is_empty() {
            return Err(BackupError::NotEmpty);
        }
        MIGRATIONS.run_to(version, &mut *all).await?;
        for table in &tables {
            file.table(table)?;
            // The backup has the rows that the migrations have just put in, too.
            let clear = format!("DELETE FROM \"{}\"", table.name);
            sqlx::query(AssertSqlSafe(clear)).execute(&mut *all).await?;
            let insert = format!("INSERT INTO \"{}\" ({}) ", table.name, table.column_list());
            while let Some(rows) = file.rows(table)? {
                let mut statement = QueryBuilder::new(&insert);
                statement.push_values(rows, |mut tuple, row| {
                    for value in row {
                        match value {
                            Value::Int(int) => tuple.push_bind(int),
                            Value::Text(text) => tuple.push_bind(text),
                            Value::Bytes(bytes) => tuple.push_bind(bytes),
                        };
                    }
                });
                statement.build().execute(&mut *all).await?;
            }
            // Until it has looked at a table, PostgreSQL may read all of it to load one game.
            if matches!(location, Location::Postgres(_)) {
                let analyse = format!("ANALYZE \"{}\"", table.name);
                sqlx::query(AssertSqlSafe(analyse)).execute(&mut *all).await?;
            }
        }
        let summary = file.finish()?;
        MIGRATIONS.run(&mut *all).await?;
        all.commit().await?;
        pool.close().await;
        Ok(summary)
    })
}
