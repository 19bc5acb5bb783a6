//! The command line: arguments, start-up, and the commands that need no server.

mod audit;
mod backup;
mod client;
mod face_to_face;
mod fetch;
mod mail;
mod monitoring;
mod operator;
mod serve;
mod status;
mod storage;

use std::{
    fmt,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};
pub use serve::{ServeArgs, Server};
pub use storage::StorageArgs;

use crate::{audit::printable, moderator};

/// A play-by-mail moderator for games with sealed secrets. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: ServeArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Serve games on the web and by mail
    Serve(Box<ServeArgs>),
    /// Check a game's record, offline
    Audit(audit::AuditArgs),
    /// Seal a secret for a game played face to face
    Seal(face_to_face::SealArgs),
    /// Check an opening against its commitment: the hash alone, not the rules
    Verify(face_to_face::VerifyArgs),
    #[command(flatten)]
    Client(client::ClientCommand),
    /// Copy the whole database to a file, while serving or not
    Backup(backup::BackupArgs),
    /// Fill an empty database, of either kind, from a backup
    Restore(backup::BackupArgs),
    /// List the mail that is waiting to be sent
    Outbox(StorageArgs),
    /// Say whether anything about mail needs attention, and exit with 1 if so
    Status(StorageArgs),
    /// Print or delete the mail that could not be handled
    SetAside(status::SetAsideArgs),
    /// Show the latest mail to postmaster
    Postmaster(StorageArgs),
    /// Add a player, even when sign-up is closed
    AddPlayer(operator::AddPlayerArgs),
    /// Print a new link that signs a player in
    SignInLink(operator::SignInLinkArgs),
    /// Shut a player out
    Ban(operator::BanArgs),
    /// Let a banned player back
    Unban(operator::BanArgs),
    /// Send a mail round the configured loop, and say which step fails
    CheckMail(Box<mail::CheckMailArgs>),
}

/// Why a command could not do its job: one line, with the cause and the way out.
#[derive(Debug)]
pub struct Failure(pub String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

impl From<moderator::Error> for Failure {
    fn from(error: moderator::Error) -> Self {
        Self(error.to_string())
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // A command that gives its verdict with status 1 fails with 2.
    let (outcome, on_failure) = match cli.command {
        None => (serve(cli.serve), 1),
        Some(Command::Serve(args)) => (serve(*args), 1),
        Some(Command::CheckMail(args)) => (block_on(mail::check(*args)), 1),
        Some(Command::Audit(args)) => (audit::run(args), 2),
        Some(Command::Seal(args)) => (face_to_face::seal(args), 1),
        Some(Command::Verify(args)) => (face_to_face::verify(args), 2),
        Some(Command::Client(command)) => (block_on(client::run(command)), 1),
        Some(Command::Backup(args)) => (block_on(backup::back_up(args)), 1),
        Some(Command::Restore(args)) => (block_on(backup::restore(args)), 1),
        Some(Command::Outbox(args)) => (block_on(operator::outbox(args)), 1),
        Some(Command::Status(args)) => (block_on(status::status(args)), 2),
        Some(Command::SetAside(args)) => (block_on(status::set_aside(args)), 1),
        Some(Command::Postmaster(args)) => (block_on(mail::show_postmaster(args)), 1),
        Some(Command::AddPlayer(args)) => (block_on(operator::add_player(args)), 1),
        Some(Command::SignInLink(args)) => (block_on(operator::sign_in_link(args)), 1),
        Some(Command::Ban(args)) => (block_on(operator::set_banned(args, true)), 1),
        Some(Command::Unban(args)) => (block_on(operator::set_banned(args, false)), 1),
    };
    outcome.unwrap_or_else(|failure| {
        eprintln!("sealpost: {failure}");
        ExitCode::from(on_failure)
    })
}

fn serve(args: ServeArgs) -> Result<ExitCode, Failure> {
    // A panic's message may quote what was being read, so it is logged only if it is a constant.
    std::panic::set_hook(Box::new(|panic| {
        let (at, why) = (panic.location(), panic.payload().downcast_ref::<&str>());
        tracing::error!(at = at.map(ToString::to_string), why, "a bug caused a panic");
    }));
    block_on(serve::run(args))
}

fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    tokio::runtime::Builder::new_multi_thread()
        // A busy thread looks for new requests after this many tasks, of up to 2 ms each.
        .event_interval(16)
        .enable_all()
        .build()
        .map_err(|error| Failure(format!("cannot start threads: {error}")))?
        .block_on(work)
}

/// Writes to standard output. A reader that has gone, as `head` does, is not an error.
fn print(text: impl fmt::Display) {
    write!(io::stdout().lock(), "{text}").ok();
}

/// Prints lines that may hold a server's or a player's text.
fn print_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    let mut text = String::new();
    for line in lines {
        text.extend([&printable(line.as_ref()), "\n"]);
    }
    print(text);
}

/// Asks at the terminal for one line, or reads all that is piped in.
fn ask(question: &str) -> Result<String, Failure> {
    if !io::stdin().is_terminal() {
        return audit::read_text("-".as_ref());
    }
    eprint!("{question} ");
    let line = io::stdin().lines().next().transpose();
    line.map(Option::unwrap_or_default)
        .map_err(|error| Failure(format!("cannot read standard input: {error}")))
}
