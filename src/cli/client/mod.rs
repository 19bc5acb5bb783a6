//! The command-line client: plays through any server, and keeps its secrets from it.

mod account;
mod home;
mod recovery;
mod remote;
mod session;
mod show;

use std::{process::ExitCode, time::Duration};

use home::Home;
use remote::{Page, Told};
use serde::Deserialize;
use serde_json::json;
use session::{Checked, Session};

use super::{Failure, ask, print, print_lines};
use crate::{
    seal::{GameId, Seat},
    store::EventId,
    table::{Command, Status},
};

#[derive(clap::Subcommand)]
pub enum ClientCommand {
    /// Sign in to a server, or sign up
    Login(WithHome<account::LoginArgs>),
    /// Add a mail address, by which you can sign in again
    Email(WithHome<account::EmailArgs>),
    /// Show your recovery phrase, making it if you have none
    Phrase(Home),
    /// Bring your secrets to this device, from a recovery phrase or saved openings
    Recover(WithHome<recovery::RecoverArgs>),
    /// Start a game
    New(WithHome<NewArgs>),
    /// Take a seat by an invite link
    Join(WithHome<JoinArgs>),
    /// Answer an invitation to an event
    Event(WithHome<EventArgs>),
    /// List your games and events, and open whatever slips they are owed
    Games(Home),
    /// Show a game's board
    Show(WithHome<ShowArgs>),
    /// Seal, move or give any other command in a game
    Play(WithHome<PlayArgs>),
}

#[derive(clap::Args)]
pub struct WithHome<A: clap::Args> {
    #[command(flatten)]
    args: A,
    #[command(flatten)]
    home: Home,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The game, then any opponents and options: secret-agent bob seat=white turn_time=3d
    #[arg(required = true, value_name = "GAME")]
    words: Vec<String>,
}

#[derive(clap::Args)]
pub struct JoinArgs {
    link: String,
}

#[derive(clap::Args)]
pub struct EventArgs {
    /// Its id or its link
    #[arg(value_parser = |named: &str| last_part(named).to_ascii_lowercase().parse::<EventId>())]
    event: EventId,
    #[arg(value_parser = ["accept", "decline"], ignore_case = true)]
    answer: String,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// Its id, the start of its id, or its link
    game: String,
    /// First wait until the game needs you or is finished, opening slips as they are owed
    #[arg(long)]
    wait: bool,
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// Its id, the start of its id, or its link
    game: String,
    /// Such as: seal g1, Nf3, declare Ne5, draw, resign. Leave it out to be asked
    command: Vec<String>,
    /// With seal: let the moderator hold the secret, so that the game can go on by mail
    #[arg(long)]
    moderator_holds: bool,
}

pub async fn run(command: ClientCommand) -> Result<ExitCode, Failure> {
    match command {
        ClientCommand::Login(WithHome { args, home }) => account::login(home, args).await,
        ClientCommand::Email(WithHome { args, home }) => {
            account::email(Session::open(home)?, args).await
        }
        ClientCommand::Phrase(home) => recovery::phrase(&home),
        ClientCommand::Recover(WithHome { args, home }) => recovery::recover(home, args).await,
        ClientCommand::New(WithHome { args, home }) => Session::open(home)?.start(args).await,
        ClientCommand::Join(WithHome { args, home }) => Session::open(home)?.join(args).await,
        ClientCommand::Event(WithHome { args, home }) => Session::open(home)?.answer(args).await,
        ClientCommand::Games(home) => Session::open(home)?.list().await,
        ClientCommand::Show(WithHome { args, home }) => Session::open(home)?.show(args).await,
        ClientCommand::Play(WithHome { args, home }) => Session::open(home)?.command(args).await,
    }?;
    Ok(ExitCode::SUCCESS)
}

impl Session {
    async fn start(&self, NewArgs { words }: NewArgs) -> Result<(), Failure> {
        #[derive(Deserialize)]
        struct Begun {
            game: GameId,
        }

        // The shell has taken the quotes off a value with spaces in it.
        let quoted = words.iter().map(|word| match word.split_once('=') {
            Some((name, value)) if value.contains(' ') => format!("{name}=\"{value}\""),
            _ => word.clone(),
        });
        let text = quoted.fold("new".to_owned(), |text, word| text + " " + &word);
        let Begun { game } = self.remote.post("/commands", json!({"text": text})).await?;
        self.print(&self.attend(game).await?).await
    }

    async fn join(&self, JoinArgs { link }: JoinArgs) -> Result<(), Failure> {
        let path = format!("/invites/{}", last_part(&link));
        let told: Told = self.remote.post(&path, json!({})).await?;
        self.print(&self.attend(told.id).await?).await
    }

    async fn answer(&self, EventArgs { event, answer }: EventArgs) -> Result<(), Failure> {
        #[derive(Deserialize)]
        struct Answered {
            said: Vec<String>,
        }

        let path = format!("/events/{event}/commands");
        let Answered { said } = self.remote.post(&path, json!({"text": answer})).await?;
        print_lines(said);
        Ok(())
    }

    async fn list(&self) -> Result<(), Failure> {
        let Page { mut games, events, .. } = self.remote.games().await?;
        let mut failures = Vec::new();
        let before = games.iter().filter(|game| game.waiting_for.contains(&game.seat));
        let awaited: Vec<GameId> = before.map(|game| game.id).collect();
        for &id in &awaited {
            failures.extend(self.attend(id).await.err());
        }
        if !awaited.is_empty() {
            games = self.remote.games().await?.games;
        }
        print_lines(games.iter().map(show::listed));
        if games.is_empty() {
            print_lines(["You have no games. To start one, run: sealpost new GAME OPPONENT"]);
        }
        print_lines(events.iter().map(|event| show::event(event, &self.remote)));
        let last = failures.pop();
        failures.iter().for_each(|failure| eprintln!("sealpost: {failure}"));
        last.map_or(Ok(()), Err)
    }

    async fn show(&self, args: ShowArgs) -> Result<(), Failure> {
        let id = self.find(&args.game).await?;
        let is_due = |game: &Checked| {
            let is_awaited = |seat| game.fold.waiting_for().contains(seat);
            game.fold.status() == Status::Finished || game.told.seat.is_some_and(is_awaited)
        };
        let mut game = self.attend(id).await?;
        while args.wait && !is_due(&game) {
            let mut events = self.remote.events(id).await?;
            while !is_due(&game) && events.chunk().await.is_ok_and(|chunk| chunk.is_some()) {
                game = self.attend(id).await?;
            }
            if !is_due(&game) {
                tokio::time::sleep(Duration::from_secs(2)).await;
            }
        }
        self.print(&game).await
    }

    async fn command(&self, args: PlayArgs) -> Result<(), Failure> {
        let id = self.find(&args.game).await?;
        let line =
            if args.command.is_empty() { ask("Your command:")? } else { args.command.join(" ") };
        let is_seal = match &Command::parse_all(&line).map_err(|why| Failure(why.0))?[..] {
            [only] => matches!(only, Command::Seal(_)),
            _ => return Err(Failure("give one command at a time. Nothing was sent".into())),
        };
        let game = self.attend(id).await?;
        let game = match is_seal && args.moderator_holds {
            true => self.send(&game, &line).await?,
            false => self.play(game, line.trim()).await?,
        };
        self.print(&game).await
    }

    async fn find(&self, named: &str) -> Result<GameId, Failure> {
        let start = last_part(named).to_ascii_lowercase();
        if let Ok(id) = start.parse() {
            return Ok(id);
        }
        let mut games = self.remote.games().await?.games;
        games.retain(|game| game.id.as_str().starts_with(&start));
        match &games[..] {
            [only] if !start.is_empty() => Ok(only.id),
            _ => Err(Failure(format!(
                "{named} does not begin the id of exactly one of your games. To list them, run: sealpost games"
            ))),
        }
    }

    async fn print(&self, game: &Checked) -> Result<(), Failure> {
        #[derive(Deserialize)]
        struct Said {
            seat: Seat,
            text: String,
        }
        const CHAT_LINES: usize = 5;

        print_lines(show::game(game, &self.remote));
        if let Some(report) = &game.report {
            print(report);
        }
        if game.told.seat.is_some() {
            let chat: Vec<Said> = self.remote.get(&format!("/games/{}/chat", game.told.id)).await?;
            let last = &chat[chat.len().saturating_sub(CHAT_LINES)..];
            print_lines(
                last.iter().map(|line| format!("{} says: {}", line.seat.title(), line.text)),
            );
        }
        Ok(())
    }
}

/// The last part of a link's path, or the whole of a text that is no link.
fn last_part(link: &str) -> &str {
    let path = link.trim().split(['?', '#']).next().unwrap_or_default();
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}
