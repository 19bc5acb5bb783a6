//! The one writer, which commits whatever changes are waiting in one transaction.

use std::{collections::HashMap, fmt::Write as _, ptr, slice, sync::Arc};

use sqlx::AssertSqlSafe;
use tokio::sync::{mpsc, oneshot};

use super::{Change, Pool, StoreError, Value, Write, connect::patiently, signals, value::bind};

const MAX_CHANGES: usize = 256;
/// Statements take a power of two of rows, up to this, so that few need to be prepared.
const MAX_ROWS: usize = 64;

type Outcome = Result<(), StoreError>;

#[derive(Clone)]
pub(super) struct Queue(mpsc::Sender<(Change, oneshot::Sender<Outcome>)>);

impl Queue {
    /// Starts the writer, which runs until the last queue is dropped.
    pub fn start(pool: Pool, node: u64) -> Self {
        let (sender, mut receiver) =
            mpsc::channel::<(Change, oneshot::Sender<Outcome>)>(4 * MAX_CHANGES);
        tokio::spawn(async move {
            let mut writer = Writer { pool, node, statements: HashMap::new() };
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, MAX_CHANGES).await > 0 {
                let (changes, replies): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
                let outcome = patiently(writer.write(&changes, MAX_ROWS)).await;
                // One change that does not fit must not fail the others. And PostgreSQL rejects a
                // statement that sets one row twice, so each row is then written by itself.
                let try_alone = match outcome {
                    Err(StoreError::Conflict(_)) => changes.len() > 1,
                    Err(StoreError::Rejected(_)) => true,
                    _ => false,
                };
                for (change, reply) in changes.iter().zip(replies) {
                    let outcome = if try_alone {
                        patiently(writer.write(slice::from_ref(change), 1)).await
                    } else {
                        outcome.clone()
                    };
                    reply.send(outcome).ok();
                }
            }
        });
        Self(sender)
    }

    pub async fn commit(&self, change: Change) -> Outcome {
        let (reply, outcome) = oneshot::channel();
        self.0.send((change, reply)).await.map_err(|_| StoreError::stopping())?;
        outcome.await.map_err(|_| StoreError::stopping())?
    }
}

struct Writer {
    pool: Pool,
    node: u64,
    /// The text of each statement, by its address and number of rows.
    statements: HashMap<(usize, usize), Arc<str>>,
}

struct Statement<'a> {
    write: &'static Write,
    sql: Arc<str>,
    rows: Vec<&'a [Value]>,
}

impl Writer {
    async fn write(&mut self, changes: &[Change], max_rows: usize) -> Outcome {
        let notifications = match self.pool {
            Pool::Postgres(_) => signals::notifications(self.node, changes),
            Pool::Sqlite(_) => Change::default(),
        };
        let statements = self.plan(changes.iter().chain([&notifications]), max_rows);
        on_pool!(&self.pool, |pool| {
            let mut transaction = pool.begin().await?;
            for Statement { write, sql, rows } in statements {
                let arguments = bind(pool, rows.iter().copied().flatten())?;
                let done = sqlx::query_with(AssertSqlSafe(sql), arguments)
                    .execute(&mut *transaction)
                    .await?;
                if let Some(conflict) =
                    write.guard.filter(|_| done.rows_affected() < rows.len() as u64)
                {
                    transaction.rollback().await?;
                    return Err(StoreError::Conflict(conflict));
                }
            }
            Ok(transaction.commit().await?)
        })
    }

    fn plan<'a>(
        &mut self,
        changes: impl Iterator<Item = &'a Change>,
        max_rows: usize,
    ) -> Vec<Statement<'a>> {
        let mut groups: Vec<(&'static Write, Vec<&[Value]>)> = Vec::new();
        let mut singles = Vec::new();
        for (write, row) in changes.flat_map(|change| &change.rows) {
            match groups.iter_mut().find(|(kind, _)| ptr::eq(*kind, *write)) {
                Some((_, rows)) => rows.push(row),
                None if write.sql.contains("{rows}") => groups.push((write, vec![row])),
                None => singles.push(self.statement(write, &[row])),
            }
        }
        let mut statements = Vec::new();
        for (write, rows) in groups {
            let mut rest = &rows[..];
            while !rest.is_empty() {
                let (now, later) = rest.split_at(1 << rest.len().min(max_rows).ilog2());
                statements.push(self.statement(write, now));
                rest = later;
            }
        }
        statements.extend(singles);
        statements
    }

    fn statement<'a>(&mut self, write: &'static Write, rows: &[&'a [Value]]) -> Statement<'a> {
        let numbered = matches!(self.pool, Pool::Postgres(_));
        let sql =
            self.statements.entry((ptr::from_ref(write).addr(), rows.len())).or_insert_with(|| {
                write
                    .sql
                    .replace("{rows}", &placeholders(rows.len(), rows[0].len(), numbered))
                    .into()
            });
        Statement { write, sql: sql.clone(), rows: rows.to_vec() }
    }
}

/// `($1,$2),($3,$4)`. SQLite gets `?`, as it finds each numbered parameter by searching them all.
fn placeholders(rows: usize, columns: usize, numbered: bool) -> String {
    let mut text = String::new();
    for index in 0..rows * columns {
        text += match (index, index % columns) {
            (0, _) => "(",
            (_, 0) => "),(",
            _ => ",",
        };
        match numbered {
            true => write!(text, "${}", index + 1).expect("a string takes any text"),
            false => text.push('?'),
        }
    }
    text + ")"
}
