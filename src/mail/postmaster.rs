//! Mail to `postmaster`, which every mail server must take (RFC 5321, section 4.5.1).
//!
//! The operator reads it with `sealpost postmaster`. It may quote our mail to a player, so only
//! what its sender wrote above any quote is kept, without anything that could be a token.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::{Delivery, Fate, Inbox, OwnAddress, Post, TryLater, read::BEGIN};
use crate::{
    mime::{Budget, Message},
    moderator::{Moderator, Result},
};

const MAILS_KEPT: usize = 100;
const BYTES_KEPT: usize = 4000;
const BYTES_READ: usize = 64 * 1024;
/// Every token of ours is at least this long.
const TOKEN_LENGTH: usize = 20;
const PURPOSE: &str = "postmaster";

/// What the listener hands its mail to: the moderator, and the postmaster beside it.
pub struct WithPostmaster(pub Arc<Post>);

/// Whether this is `postmaster` alone, at our domain, or at an IP address.
pub(super) fn is_postmaster(own: &OwnAddress, recipient: &str) -> bool {
    let ours = own.address().domain();
    let (user, domain) = recipient.rsplit_once('@').unwrap_or((recipient, ours));
    user.eq_ignore_ascii_case("postmaster")
        && (domain.eq_ignore_ascii_case(ours) || domain.starts_with('['))
}

impl Inbox for WithPostmaster {
    fn accepts(&self, recipient: &str) -> bool {
        self.0.accepts(recipient) || is_postmaster(&self.0.own, recipient)
    }

    async fn receive(&self, delivery: Delivery) -> Result<Fate, TryLater> {
        let post = &self.0;
        let for_moderator = delivery.recipients.iter().filter(|to| post.accepts(to)).count();
        if for_moderator < delivery.recipients.len() {
            let start = delivery.raw[..delivery.raw.len().min(BYTES_READ)].to_vec();
            let own = post.own.clone();
            let text = spawn_blocking(move || excerpt(&start, &own, for_moderator > 0)).await;
            let text = text.unwrap_or_else(|_| "(It could not be read.)".into());
            keep(&post.moderator, &text).await.map_err(|error| TryLater(error.to_string()))?;
        }
        if for_moderator > 0 { post.receive(delivery).await } else { Ok(Fate::Kept) }
    }
}

/// The mail's sender and subject, and the start of its own text.
fn excerpt(raw: &[u8], own: &OwnAddress, is_for_moderator: bool) -> String {
    let message = Message::parse(raw, &mut Budget::default());
    let headers = message.headers();
    let mut named = ["To", "Cc"].into_iter().filter_map(|name| headers.addresses(name));
    let is_for_moderator = is_for_moderator
        || named.any(|all| all.iter().filter_map(|to| own.tag_of(to.address()?)).next().is_some());
    let body = match message.parts.iter().find(|part| part.is_body && part.subtype() == "plain") {
        _ if is_for_moderator => "(It went to the moderator too, so its text is left out.)".into(),
        Some(part) => part.text(BYTES_READ),
        None => "(It has no plain text.)".into(),
    };
    let is_own = |line: &&str| !line.trim_start().starts_with('>') && !line.contains(BEGIN);
    let lines: Vec<&str> = body.lines().take_while(is_own).collect();
    let [from, subject] = ["From", "Subject"].map(|name| headers.text(name).unwrap_or_default());
    let mut text =
        without_tokens(&format!("From: {from}\nSubject: {subject}\n\n{}", lines.join("\n")));
    text.truncate(text.floor_char_boundary(BYTES_KEPT));
    text
}

/// `text` with `…` in place of each long run of letters and digits.
fn without_tokens(text: &str) -> String {
    let is_token_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let pieces = text.split_inclusive(|c| !is_token_char(c)).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.find(|c| !is_token_char(c)).unwrap_or(piece.len()));
        [if word.len() < TOKEN_LENGTH { word } else { "…" }, rest]
    });
    pieces.collect()
}

async fn keep(moderator: &Moderator, text: &str) -> Result<()> {
    let (keys, mut work) = (moderator.keys(), moderator.work());
    let id = keys.mac(PURPOSE, &[text.as_bytes()]);
    let sealed = keys.encrypt(PURPOSE, text.as_bytes(), BYTES_KEPT + 1);
    work.change.add_postmaster_mail(&id, work.now, sealed, MAILS_KEPT);
    moderator.commit(work).await?;
    tracing::warn!("the postmaster has a mail; `sealpost postmaster` shows it");
    Ok(())
}

/// What is kept of the postmaster's mails, oldest first.
pub async fn mails(moderator: &Moderator) -> Result<Vec<(Timestamp, String)>> {
    let mails = moderator.store().postmaster_mail().await?.into_iter().map(|(at, sealed)| {
        let text = moderator.keys().decrypt(PURPOSE, sealed).unwrap_or("(unreadable)".into());
        (at, String::from_utf8_lossy(&text).into_owned())
    });
    Ok(mails.collect())
}
