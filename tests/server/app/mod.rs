//! A real server in this process, with a clock that tests can move.

mod client;
mod game;

use std::path::Path;

use clap::Parser;
pub use client::{Answer, Client};
pub use game::{Seated, TestGame};
use jiff::SignedDuration;
use sealpost::{
    cli::{ServeArgs, Server},
    moderator::{Clock, Moderator},
    store::Fact,
};
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::mail::office::until;

pub struct TestApp {
    pub server: Server,
    pub url: String,
    pub storage: Storage,
    args: Vec<String>,
    clock: Clock,
}

/// A fresh data folder and database.
pub struct Storage {
    folder: TempDir,
    pub database_url: Option<String>,
}

impl Storage {
    pub async fn new() -> Self {
        Self::on(std::env::var("SEALPOST_TEST_POSTGRES").ok().as_deref()).await
    }

    /// On this PostgreSQL server, or else on SQLite.
    pub async fn on(postgres: Option<&str>) -> Self {
        let mut database_url = None;
        if let Some(server) = postgres {
            let name = format!("test_{}", rand::random::<u64>());
            let mut admin = sqlx::PgConnection::connect(server).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
                .execute(&mut admin)
                .await
                .unwrap();
            let mut url: url::Url = server.parse().unwrap();
            url.set_path(&name);
            database_url = Some(url.into());
        }
        Self { folder: TempDir::new().unwrap(), database_url }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn key_file(&self) -> std::path::PathBuf {
        self.folder().join("sealpost.key")
    }

    pub async fn sqlite(&self) -> sqlx::SqliteConnection {
        let path = self.folder().join("sealpost.db");
        sqlx::SqliteConnection::connect(path.to_str().unwrap()).await.unwrap()
    }

    /// Changes the database behind the server's back.
    pub async fn execute(&self, sql: &str) {
        let sql = AssertSqlSafe(sql);
        if let Some(url) = &self.database_url {
            let mut connection = sqlx::PgConnection::connect(url).await.unwrap();
            sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
        } else {
            let mut connection = self.sqlite().await;
            sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        }
    }

    /// Runs a statement behind the server's back, and counts the rows that it gives.
    pub async fn count(&self, sql: &str) -> usize {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        if let Some(url) = &self.database_url {
            let mut connection = sqlx::PgConnection::connect(url).await.unwrap();
            sql.fetch_all(&mut connection).await.unwrap().len()
        } else {
            sql.fetch_all(&mut self.sqlite().await).await.unwrap().len()
        }
    }

    /// Makes every change to a game, a timer, a fact or the outbox fail, or work again.
    pub async fn fail_writes(&self, is_failing: bool) {
        let is_postgres = self.database_url.is_some();
        let mut sql = String::new();
        for table in ["games", "timers", "facts", "outbox", "inbound"] {
            for verb in ["INSERT", "UPDATE"] {
                let name = format!("fail_{verb}_{table}");
                let create = format!("CREATE TRIGGER {name} BEFORE {verb} ON {table}");
                sql += &match (is_failing, is_postgres) {
                    (true, true) => format!("{create} EXECUTE FUNCTION fail();"),
                    (true, false) => format!("{create} BEGIN SELECT json('no JSON'); END;"),
                    (false, true) => format!("DROP TRIGGER {name} ON {table};"),
                    (false, false) => format!("DROP TRIGGER {name};"),
                };
            }
        }
        let function = "CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';";
        self.execute(&[if is_postgres { function } else { "" }, &sql].concat()).await;
    }

    /// The arguments that give a server this storage.
    pub fn args(&self) -> Vec<String> {
        let data = format!("--data={}", self.folder().display());
        [data]
            .into_iter()
            .chain(self.database_url.iter().map(|url| format!("--database-url={url}")))
            .collect()
    }
}

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    serve: ServeArgs,
}

impl TestApp {
    pub async fn new() -> Self {
        Self::with(&[]).await
    }

    /// With more arguments for `sealpost serve`.
    pub async fn with(args: &[&str]) -> Self {
        let args = args.iter().map(|arg| arg.to_string()).collect();
        Self::start(Storage::new().await, args, Clock::default(), "127.0.0.1:0").await
    }

    async fn start(storage: Storage, args: Vec<String>, clock: Clock, listen: &str) -> Self {
        let all =
            [vec!["sealpost".into(), format!("--listen={listen}")], storage.args(), args.clone()]
                .concat();
        let server = Server::start(Args::parse_from(all).serve, clock.clone()).await.unwrap();
        Self { url: format!("http://{}", server.address), server, storage, args, clock }
    }

    /// Stops the server, lets `downtime` pass, and starts it again at the same address.
    pub async fn restart_after(self, downtime: SignedDuration) -> Self {
        let address = self.server.address.to_string();
        self.server.stop().await;
        self.clock.advance(downtime);
        Self::start(self.storage, self.args, self.clock, &address).await
    }

    pub fn moderator(&self) -> &Moderator {
        &self.server.moderator
    }

    /// Lets time pass with the server running, and has it attend to whatever has come due.
    pub async fn advance(&self, by: SignedDuration) {
        let moderator = self.moderator();
        let held = moderator.hold_time().await;
        moderator.write(|work| work.change.set_time(Fact::AliveAt, work.now + by)).await.unwrap();
        self.clock.advance(by);
        drop(held);
        self.catch_up().await;
    }

    /// Moves the time with the server doing nothing, as a freeze or a step of the system clock does.
    pub fn jump(&self, by: SignedDuration) {
        self.clock.advance(by);
    }

    /// Has the server do at once what it does every few seconds, and waits for all of it.
    pub async fn catch_up(&self) {
        let moderator = self.moderator();
        moderator.beat().await.unwrap();
        moderator.ring_timers().await.unwrap();
    }

    /// Waits until all mail has gone out.
    pub async fn wait_for_outbox(&self) {
        let store = self.moderator().store();
        until("the outbox to empty", async || store.backlog().await.unwrap().letters == 0).await;
    }

    /// Someone with no token.
    pub fn stranger(&self) -> Client {
        Client::new(&self.url)
    }

    pub async fn player(&self, handle: &str) -> Client {
        self.stranger().signed_up(handle).await
    }

    /// A new game between alice, as White, and bob, who has not accepted yet.
    pub async fn game(&self, name: &str, options: serde_json::Value) -> TestGame {
        TestGame::between(self.player("alice").await, self.player("bob").await, name, options).await
    }

    /// An open table of new players, to which the first has invited the rest.
    pub async fn open_table(&self, handles: &[&str], options: serde_json::Value) -> Vec<Seated> {
        let mut clients = Vec::new();
        for handle in handles {
            clients.push(self.player(handle).await);
        }
        let new = json!({"game": "open-table", "options": options, "opponents": handles[1..], "seat": "1"});
        let game = clients[0].post("/games", new).await.ok()["id"].as_str().unwrap().to_owned();
        clients.into_iter().map(|client| Seated { client, game: game.clone() }).collect()
    }

    pub async fn secret_agent(&self) -> TestGame {
        self.game("secret-agent", json!({})).await
    }
}
