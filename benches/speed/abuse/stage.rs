//! A server with its data, and the few calls that scenarios are made of.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use futures_util::future::join_all;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::bystander::Bystanders;
use crate::{
    Result,
    http::text,
    process::{Process, folder, free_port},
};

/// Whether a server has its default limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Limits {
    Default,
    /// For storing more than one player may, or for timing more commands than they may send.
    Off,
}

pub struct Stage {
    server: Option<Process>,
    binary: PathBuf,
    data: TempDir,
    http: reqwest::Client,
    pub port: u16,
    pub smtp_port: u16,
    /// The tokens of two players, who have the first and the second seat of each game.
    pub players: [String; 2],
}

impl Stage {
    /// Its server has no limits yet, so that data can be prepared.
    pub async fn new(binary: &Path) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        let (binary, data, players) = (binary.into(), folder()?, Default::default());
        let mut stage = Self { server: None, binary, data, http, port: 0, smtp_port: 0, players };
        stage.restart(Limits::Off).await?;
        for (player, handle) in ["mallory", "trudy"].into_iter().enumerate() {
            let made = stage.call(stage.post("/api/v1/players").json(&json!({"handle": handle})));
            stage.players[player] = text(&made.await?["token"])?.into();
        }
        Ok(stage)
    }

    pub async fn restart(&mut self, limits: Limits) -> Result<()> {
        (self.server, self.smtp_port) = (None, free_port()?);
        let server = Process::start(|port| {
            let mut command = Command::new(&self.binary);
            command.arg(format!("--listen=127.0.0.1:{port}")).arg("--data").arg(self.data.path());
            command.arg(format!("--smtp-listen=127.0.0.1:{}", self.smtp_port));
            command.args((limits == Limits::Off).then_some("--rate-limits=off"));
            command
        })
        .await?;
        self.port = self.server.insert(server).port;
        Ok(())
    }

    /// Starts the server afresh, runs `load` on it, and prints a row. `load` says what came of it.
    pub async fn measure(
        &mut self,
        name: &str,
        limits: Limits,
        load: impl AsyncFnOnce(&Self) -> Result<String>,
    ) -> Result<()> {
        self.restart(limits).await?;
        let (bystanders, began) = (Bystanders::start(self.port).await, Instant::now());
        let outcome = load(self).await?;
        let took = began.elapsed().as_secs_f64();
        let slowest = bystanders.slowest_move()?.as_secs_f64() * 1e3;
        let memory = self.server.as_ref().and_then(Process::peak_megabytes).unwrap_or(f64::NAN);
        let note = if limits == Limits::Off { " (limits off)" } else { "" };
        println!("| {name}{note} | {memory:.0} MB | {slowest:.0} ms | {took:.1} s | {outcome} |");
        Ok(())
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.http.get(format!("http://127.0.0.1:{}{path}", self.port))
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.http.post(format!("http://127.0.0.1:{}{path}", self.port))
    }

    pub fn delete(&self, path: &str) -> RequestBuilder {
        self.http.delete(format!("http://127.0.0.1:{}{path}", self.port))
    }

    /// The answer to a request that must succeed.
    pub async fn call(&self, request: RequestBuilder) -> Result<Value> {
        let response = request.send().await?;
        match response.status().is_success() {
            true => Ok(response.json().await?),
            false => Err(response.text().await?.into()),
        }
    }

    pub fn commands(&self, game: &str, player: usize, turn: usize, text: &str) -> RequestBuilder {
        let request = self.post(&format!("/api/v1/games/{game}/commands"));
        request.bearer_auth(&self.players[player]).json(&json!({"turn": turn, "text": text}))
    }

    /// A game of the two players in which play has begun.
    pub async fn game(&self, name: &str, options: Value) -> Result<String> {
        let seat = if name == "open-table" { "1" } else { "white" };
        let new = json!({"game": name, "options": options, "opponents": ["trudy"], "seat": seat});
        let request = self.post("/api/v1/games").bearer_auth(&self.players[0]).json(&new);
        let id = text(&self.call(request).await?["id"])?.to_owned();
        for player in 0..2 {
            self.call(self.commands(&id, player, 0, "seal random")).await?;
        }
        Ok(id)
    }
}

/// Sends requests all at once, and reads their answers. Says how many had each status, and the size
/// of the largest.
pub async fn at_once(requests: impl IntoIterator<Item = RequestBuilder>) -> Result<String> {
    let read = async |request: RequestBuilder| {
        let (mut response, mut bytes) = (request.send().await?, 0);
        while let Some(chunk) = response.chunk().await? {
            bytes += chunk.len();
        }
        reqwest::Result::Ok((response.status().as_u16(), bytes))
    };
    let (mut counts, mut largest) = (BTreeMap::<String, usize>::new(), 0);
    for answer in join_all(requests.into_iter().map(read)).await {
        let (status, bytes) =
            answer.map_or(("cut off".into(), 0), |(s, bytes)| (s.to_string(), bytes));
        *counts.entry(status).or_default() += 1;
        largest = largest.max(bytes);
    }
    let counts: Vec<_> =
        counts.iter().map(|(status, count)| format!("{count} × {status}")).collect();
    Ok(format!("{}; up to {} kB", counts.join(", "), largest.div_ceil(1000)))
}
