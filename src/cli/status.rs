//! Tells the operator what needs attention.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use jiff::{SignedDuration, Timestamp};

use super::{Failure, StorageArgs, operator::open, print, print_lines};
use crate::{
    moderator::{Error, MailStatus},
    table::clock::span_in_words,
};

const ADDRESSES_SHOWN: usize = 100;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").args(["show", "clear"]).required(true))]
pub struct SetAsideArgs {
    /// Print the mail with this id, which `sealpost status` gives, as it came. It holds its sender's token, and may hold a secret
    #[arg(long, value_name = "ID")]
    show: Option<String>,
    /// Delete all the mails that are set aside
    #[arg(long)]
    clear: bool,
    #[command(flatten)]
    storage: StorageArgs,
}

/// Exits with 1 if something needs attention.
pub async fn status(storage: StorageArgs) -> Result<ExitCode, Failure> {
    let moderator = open(&storage, None).await?;
    let (store, now) = (moderator.store(), moderator.now());
    let status = moderator.mail_status().await?;
    let stopped = store.stopped_players(ADDRESSES_SHOWN).await.map_err(Error::from)?;
    let set_aside = store.set_aside_mails().await.map_err(Error::from)?;
    let letters = store.backlog().await.map_err(Error::from)?.letters;

    let mut lines = vec![
        failing_relay(&status, now).unwrap_or("The relay has no known fault.".into()),
        format!("Mails waiting to be sent: {letters}"),
    ];
    if let Some(since) = status.mailbox_unread_since {
        lines.push(match status.is_mailbox_unread(now) {
            true => {
                format!("The mailbox has not been read for {}. The log says why.", age(since, now))
            }
            false => "The mailbox is being read.".into(),
        });
    }
    lines.push(format!("Addresses stopped by bounces: {}", status.stopped_addresses));
    for player in &stopped {
        lines.push(format!("  {}, running games: {}", player.handle, player.running_games));
    }
    lines.push(format!("Mails set aside: {}", set_aside.len()));
    for mail in &set_aside {
        let (id, age, reason) = (&mail.id, age(mail.set_aside_at, now), &mail.reason);
        let sender = mail.handle.as_deref().unwrap_or("an unproved sender");
        lines.push(format!("  {id}, from {sender}, {age} ago: {reason}"));
    }
    if !set_aside.is_empty() {
        lines.push(
            "Read one with `sealpost set-aside --show ID`, and delete all with `--clear`.".into(),
        );
    }

    let needs_attention = status.relay_failing_since.is_some()
        || status.is_mailbox_unread(now)
        || stopped.iter().any(|player| player.running_games > 0)
        || !set_aside.is_empty();
    let verdict = if needs_attention { "Something" } else { "Nothing" };
    lines.push(format!("{verdict} needs attention."));
    print_lines(lines);
    Ok(ExitCode::from(u8::from(needs_attention)))
}

/// A sentence about the relay, if it is failing.
pub fn failing_relay(status: &MailStatus, now: Timestamp) -> Option<String> {
    let age = age(status.relay_failing_since?, now);
    let fault = status.relay_fault.as_deref().unwrap_or("the log says why");
    Some(format!("The relay has been failing for {age}: {fault}"))
}

fn age(since: Timestamp, now: Timestamp) -> String {
    span_in_words(since.duration_until(now).max(SignedDuration::from_secs(1)))
}

pub async fn set_aside(args: SetAsideArgs) -> Result<ExitCode, Failure> {
    let moderator = open(&args.storage, None).await?;
    if let Some(id) = args.show {
        let missing =
            || Failure(format!("no mail {id} is set aside. `sealpost status` lists them"));
        let raw = moderator.set_aside_mail(&id).await?.ok_or_else(missing)?;
        if io::IsTerminal::is_terminal(&io::stdout()) {
            print_lines(String::from_utf8_lossy(&raw).lines());
        } else {
            let cannot_write = |error| Failure(format!("cannot write the mail: {error}"));
            io::stdout().write_all(&raw).map_err(cannot_write)?;
        }
    } else {
        moderator.write(|work| work.change.forget_set_aside_before(Timestamp::MAX)).await?;
        print("No mail is set aside any more.\n");
    }
    Ok(ExitCode::SUCCESS)
}
