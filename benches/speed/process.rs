//! The servers under test, as processes.

use std::{
    io::Write,
    net::TcpListener,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::{Result, http};

pub const SEALPOST: &str = env!("CARGO_BIN_EXE_sealpost");

pub struct Process {
    child: Child,
    pub port: u16,
    pub start_up: Duration,
}

impl Process {
    pub async fn sealpost(data: &Path, database: Option<&str>) -> Result<Self> {
        let database = database.map(|url| format!("--database-url={url}"));
        Self::sealpost_with(data, database.as_slice()).await
    }

    pub async fn sealpost_with(data: &Path, options: &[String]) -> Result<Self> {
        Self::start(|port| {
            let mut command = Command::new(SEALPOST);
            command
                .args(["--rate-limits=off", &format!("--listen=127.0.0.1:{port}"), "--data"])
                .arg(data)
                .args(options);
            command
        })
        .await
    }

    pub async fn peer(database: Option<&str>) -> Result<Self> {
        Self::start(|port| {
            let mut command = Command::new("node");
            command
                .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peer/server.js"))
                .arg(port.to_string());
            command.args(database).env("NODE_ENV", "production");
            command
        })
        .await
    }

    pub async fn start(command: impl FnOnce(u16) -> Command) -> Result<Self> {
        let port = free_port()?;
        let began = Instant::now();
        let child = command(port).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut process = Self { child, port, start_up: Duration::ZERO };
        // Any answer shows that it is serving, where a connection alone would not.
        loop {
            if let Ok(mut connection) = http::Connection::open(port).await {
                connection.call("GET /healthz", "", "").await.ok();
                process.start_up = began.elapsed();
                return Ok(process);
            }
            if process.child.try_wait()?.is_some() || began.elapsed() > Duration::from_secs(60) {
                return Err("a server did not start".into());
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    /// The most memory that it has had resident, as Linux reports it.
    pub fn peak_megabytes(&self) -> Option<f64> {
        Some(self.figure("status", "VmHWM:")? * 1024.0 / 1e6)
    }

    /// All that it has read from files, cached or not.
    pub fn bytes_read(&self) -> Option<f64> {
        self.figure("io", "rchar:")
    }

    /// What it has read that the system had not cached.
    pub fn bytes_read_from_disk(&self) -> Option<f64> {
        self.figure("io", "read_bytes:")
    }

    fn figure(&self, file: &str, name: &str) -> Option<f64> {
        let text = std::fs::read_to_string(format!("/proc/{}/{file}", self.child.id())).ok()?;
        text.lines()
            .find_map(|line| line.strip_prefix(name))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Runs the command line to its end, with `home` as the client's folder.
pub fn run_command(home: &Path, args: &[&str], input: &str) -> Result<()> {
    let mut command = Command::new(SEALPOST);
    command.args(args).env("SEALPOST_HOME", home).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn()?;
    child.stdin.take().ok_or("no input")?.write_all(input.as_bytes())?;
    if child.wait()?.success() { Ok(()) } else { Err(format!("sealpost {args:?} failed").into()) }
}

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// A folder on the disk that holds the build. The system's temporary folder may be in memory, where
/// durability would cost nothing.
pub fn folder() -> Result<TempDir> {
    Ok(TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?)
}

/// The URL of a new database on a PostgreSQL server.
pub async fn new_database(server: &str) -> Result<String> {
    let name = format!("bench_{}", rand::random::<u64>());
    let mut admin = sqlx::PgConnection::connect(server).await?;
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut admin).await?;
    let mut url: url::Url = server.parse()?;
    url.set_path(&name);
    Ok(url.into())
}
