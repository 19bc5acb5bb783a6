//! The operator's commands. They work on the database, whether or not a server is running.

use std::process::ExitCode;

use jiff::SignedDuration;
use url::Url;

use super::{Failure, StorageArgs, print, print_lines, serve::public_url, status::failing_relay};
use crate::{
    moderator::{Clock, Config, Error, Letter, Moderator},
    record::Handle,
    store::{Email, Player, Standing, TokenKind},
    table::{PlayerId, clock::span_in_words},
};

const LETTERS_SHOWN: usize = 100;
const SECOND: SignedDuration = SignedDuration::from_secs(1);

#[derive(clap::Args)]
pub struct AddPlayerArgs {
    handle: String,
    /// Their address, which is taken as confirmed
    #[arg(long, value_name = "ADDRESS")]
    email: Option<Email>,
    #[command(flatten)]
    link: LinkArgs,
}

#[derive(clap::Args)]
pub struct SignInLinkArgs {
    /// A handle or a mail address
    player: String,
    #[command(flatten)]
    link: LinkArgs,
}

#[derive(clap::Args)]
struct LinkArgs {
    /// Base of the link that signs them in
    #[arg(long, env = "SEALPOST_PUBLIC_URL", default_value = LOCAL, value_name = "URL", value_parser = public_url)]
    public_url: Url,
    #[command(flatten)]
    storage: StorageArgs,
}

#[derive(clap::Args)]
pub struct BanArgs {
    /// A handle or a mail address
    player: String,
    #[command(flatten)]
    storage: StorageArgs,
}

const LOCAL: &str = "http://127.0.0.1:8080";

pub async fn open(storage: &StorageArgs, public_url: Option<Url>) -> Result<Moderator, Failure> {
    storage.location_in_use().await?;
    let config = Config {
        public_url: public_url.unwrap_or_else(|| LOCAL.parse().expect("it is a URL")),
        rate_limits: false,
        open_sign_up: false,
        reads_mailbox: false,
        takes_deliveries: false,
        clock: Clock::default(),
    };
    storage.open(config).await
}

pub async fn add_player(args: AddPlayerArgs) -> Result<ExitCode, Failure> {
    let moderator = open(&args.link.storage, Some(args.link.public_url)).await?;
    let player = moderator.add_player(&args.handle, args.email.as_ref()).await?;
    print_link(&moderator, player).await
}

pub async fn sign_in_link(args: SignInLinkArgs) -> Result<ExitCode, Failure> {
    let moderator = open(&args.link.storage, Some(args.link.public_url)).await?;
    print_link(&moderator, find(&moderator, &args.player).await?.id).await
}

async fn print_link(moderator: &Moderator, player: PlayerId) -> Result<ExitCode, Failure> {
    let handle = moderator.active_player(player).await?.handle;
    let token = moderator.issue_token(player, TokenKind::Link, "").await?;
    eprintln!("Give this link to {handle} alone, as it signs in whoever has it:");
    print(format_args!("{}\n", moderator.url(&format!("/carry-on/{}", token.0))));
    Ok(ExitCode::SUCCESS)
}

async fn find(moderator: &Moderator, name: &str) -> Result<Player, Failure> {
    let (store, name) = (moderator.store(), name.trim());
    let found = async {
        match (name.parse::<Handle>(), name.parse::<Email>()) {
            (Ok(handle), _) => store.player_called(&handle).await,
            (_, Ok(email)) => match store.address(&email).await? {
                Some(address) => store.player(address.player).await,
                None => Ok(None),
            },
            _ => Ok(None),
        }
    };
    found
        .await
        .map_err(Error::from)?
        .filter(|player| player.id != PlayerId::HOUSE && player.standing != Standing::Deleted)
        .ok_or_else(|| Failure(format!("no player has the handle or the address {name}")))
}

pub async fn set_banned(args: BanArgs, banned: bool) -> Result<ExitCode, Failure> {
    let moderator = open(&args.storage, None).await?;
    let player = find(&moderator, &args.player).await?;
    moderator.set_banned(player.id, banned).await?;
    let now = if banned { "is banned. Their games run on the clock" } else { "may play again" };
    print(format_args!("{} {now}.\n", player.handle));
    Ok(ExitCode::SUCCESS)
}

pub async fn outbox(storage: StorageArgs) -> Result<ExitCode, Failure> {
    let moderator = open(&storage, None).await?;
    let (store, now) = (moderator.store(), moderator.now());
    let count = store.backlog().await.map_err(Error::from)?.letters;
    let letters = store.waiting_letters(LETTERS_SHOWN).await.map_err(Error::from)?;
    let row = |cells: [&str; 5]| {
        let [to, waited, tries, next, about] = cells;
        print(format_args!("{to:24} {waited:22} {tries:6} {next:22} {about}\n"));
    };
    if !letters.is_empty() {
        row(["TO", "WAITING", "TRIES", "NEXT TRY", "ABOUT"]);
    }
    for letter in letters {
        let next = match now.duration_until(letter.due_at) {
            wait if wait < SECOND => "now".into(),
            wait => format!("in {}", span_in_words(wait)),
        };
        row([
            letter.handle.as_deref().unwrap_or("(an address)"),
            &span_in_words(letter.queued_at.duration_until(now).max(SECOND)),
            &letter.attempts.to_string(),
            &next,
            &moderator.open_letter(&letter.id, letter.sealed).map_or("(unreadable)".into(), about),
        ]);
    }
    print_lines(failing_relay(&moderator.mail_status().await?, now));
    print(match count {
        0 => "No mail is waiting.\n".into(),
        1 => "1 mail is waiting.\n".into(),
        _ => format!("{count} mails are waiting.\n"),
    });
    Ok(ExitCode::SUCCESS)
}

/// A letter's kind, and nothing that it holds: it may quote a player.
fn about(letter: Letter) -> String {
    let json = serde_json::json!(letter);
    match letter {
        Letter::Notice { game, .. } => {
            format!("game {game}: {}", json["notice"]["cause"].as_str().unwrap_or("notice"))
        }
        _ => {
            let kind = json.as_object().and_then(|kinds| kinds.keys().next()).map(String::as_str);
            kind.or(json.as_str()).unwrap_or_default().into()
        }
    }
}
