//! The `sealpost` binary.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::eventually;
use crate::app::{Client, Storage, TestGame};

/// `sealpost ARGS`, on this storage.
pub fn program(storage: &Storage, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sealpost"));
    command.args(args).args(storage.args()).stdin(Stdio::null());
    command
}

/// What a command that must succeed prints.
#[track_caller]
pub fn succeeds(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one line in which a command that must fail says why.
#[track_caller]
pub fn fails(mut command: Command) -> String {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let printed = BufReader::new(child.stdout.take().unwrap()).lines().next();
    if let Some(printed) = printed {
        child.kill().unwrap();
        child.wait().unwrap();
        panic!("it did not fail, but printed {printed:?}");
    }
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), said.lines().count()), (Some(1), 1), "{said}");
    said
}

/// A server in a process of its own, which is killed when this is dropped.
pub struct Node {
    pub url: String,
    child: Child,
    log: NamedTempFile,
}

impl Node {
    pub fn start(storage: &Storage, args: &[&str]) -> Self {
        Self::run(Self::command(storage, args))
    }

    /// All at once, as an orchestrator would start them, even on a new database.
    pub fn several<const N: usize>(storage: &Storage, args: &[&str]) -> [Self; N] {
        std::thread::scope(|threads| {
            [(); N]
                .map(|()| threads.spawn(|| Self::start(storage, args)))
                .map(|node| node.join().unwrap())
        })
    }

    pub fn command(storage: &Storage, args: &[&str]) -> Command {
        program(storage, &[&["serve", "--listen=127.0.0.1:0", "--log-format=json"], args].concat())
    }

    /// Returns once it is ready.
    pub fn run(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut node = Self { url: String::new(), child, log };
        assert!(printed.any(|line| line.starts_with("Sealpost is ready")), "{}", node.log());
        node.url = node.address_of("serving");
        node
    }

    fn address_of(&self, message: &str) -> String {
        format!("http://{}", self.events(message)[0]["address"].as_str().unwrap())
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// The lines of the log that have this message.
    pub fn events(&self, message: &str) -> Vec<Value> {
        let log = self.log();
        let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["message"] == message).collect()
    }

    pub fn stranger(&self) -> Client {
        Client::new(&self.url)
    }

    /// Has the operator add a player, with an address at example.org.
    pub fn add_player(&self, storage: &Storage, handle: &str) -> Client {
        let email = format!("{handle}@example.org");
        let link = succeeds(program(storage, &["add-player", handle, "--email", &email]));
        let token = link.trim().rsplit('/').next().map(str::to_owned);
        Client { handle: handle.to_owned(), token, ..self.stranger() }
    }

    /// A game between alice and bob, who have sealed c8 and g1.
    pub async fn game(&self) -> TestGame {
        self.unsealed_game(json!({})).await.sealed("c8", "g1").await
    }

    pub async fn unsealed_game(&self, options: Value) -> TestGame {
        let (alice, bob) = (self.stranger().signed_up("alice"), self.stranger().signed_up("bob"));
        TestGame::between(alice.await, bob.await, "secret-agent", options).await
    }

    /// The same game, as its players reach it through this node.
    pub fn reach(&self, game: &TestGame) -> TestGame {
        let (mut white, mut black) = (game.white.clone(), game.black.clone());
        (white.client.url, black.client.url) = (self.url.clone(), self.url.clone());
        TestGame { id: game.id.clone(), white, black }
    }

    pub async fn health(&self) -> (u16, String) {
        let answer = self.stranger().http.get(format!("{}/healthz", self.url)).send().await;
        let answer = answer.unwrap();
        (answer.status().as_u16(), answer.text().await.unwrap())
    }

    pub async fn until_healthy(&self) {
        eventually("it is healthy", async || (self.health().await.0 == 200).then_some(())).await;
    }

    pub async fn metrics(&self) -> String {
        let url = self.address_of("serving metrics") + "/metrics";
        self.stranger().http.get(url).send().await.unwrap().text().await.unwrap()
    }

    /// The value of one series.
    pub async fn metric(&self, series: &str) -> f64 {
        let metrics = self.metrics().await;
        let value = metrics.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in {metrics}")).parse().unwrap()
    }

    /// The most memory that it has held, in bytes.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        1024 * peak.trim_end_matches("kB").trim().parse::<usize>().unwrap()
    }

    pub fn signal(&self, name: &str) {
        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill -s {name} {}", self.child.id())]);
        succeeds(kill);
    }

    pub async fn exit(&mut self) -> ExitStatus {
        eventually("it exits", async || self.child.try_wait().unwrap()).await
    }

    pub async fn stop(mut self) {
        self.signal("TERM");
        assert!(self.exit().await.success(), "{}", self.log());
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("The log of {}:\n{}", self.url, self.log());
        }
    }
}
