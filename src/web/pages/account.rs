//! A player's settings, their data, and leaving.

use askama::Template;
use axum::{
    Extension, Router,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
    routing::{get, post},
};

use super::{
    compression::Uncompressed,
    fields::{Fields, unreadable_form},
    holding::Holding,
    reply::{Frame, Reply, embed},
    sign_in::mail_link,
    visitor::Visitor,
};
use crate::{
    language::Language,
    moderator::{About, Error, Moderator, Result, Vacation},
    store::{Address, Delivery, Player, TokenInfo, TokenKind},
    table::{AccountCommand, Command, clock::span_in_words, normalise},
};

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/account", get(show_settings).post(change_settings))
        .route("/account/tokens", post(make_token))
        .route("/account/export", post(export_data))
        .route("/account/delete", post(delete_account))
}

#[derive(Template)]
#[template(path = "pages/account.html")]
struct AccountPage<'a> {
    frame: Frame,
    visitor: &'a Visitor,
    player: &'a Player,
    addresses: Vec<Address>,
    vacation: Vacation,
    holding: Holding,
    blocked: Vec<Player>,
    /// API tokens and private links. Sessions are not listed.
    tokens: Vec<TokenInfo>,
}

/// Shows a token for the only time.
#[derive(Template)]
#[template(path = "pages/token.html")]
struct TokenPage {
    frame: Frame,
    secret: String,
    is_link: bool,
    is_local: bool,
}

async fn show_settings(visitor: Visitor) -> Reply {
    settings(&visitor, Ok(Vec::new())).await
}

async fn change_settings(mut visitor: Visitor, form: Fields) -> Reply {
    let outcome = change(&visitor, &form).await;
    visitor.reload().await?;
    settings(&visitor, outcome).await
}

async fn change(visitor: &Visitor, form: &Fields) -> Result<Vec<String>> {
    let (moderator, player, email) = (&visitor.moderator, visitor.player()?.id, form.get("email"));
    let (done, said) = match form.get("do") {
        "add-address" => return mail_link(visitor, email, Some(player)).await,
        "add-phrase" => {
            let fingerprint = form.parsed("fingerprint");
            let fingerprint = fingerprint.ok_or_else(unreadable_form)?;
            let added = moderator.add_phrase(player, fingerprint, form.parsed("token-hash"));
            (added.await, "The phrase is noted as yours.")
        }
        "revoke" => {
            let token = form
                .parsed("token")
                .ok_or_else(|| Error::Invalid("Choose a token to revoke.".into()))?;
            (moderator.revoke_tokens(player, Some(token)).await, "It is revoked.")
        }
        _ => return Ok(visitor.run(About::Nothing, commands(form)?).await?.said),
    };
    done.map(|()| vec![said.into()])
}

/// A handle is passed on whole, so that a bad one is refused as a handle and not as a command.
fn commands(form: &Fields) -> Result<Vec<Command>> {
    let account = |command| Ok(vec![Command::Account(command)]);
    match (form.get("do"), form.get("text")) {
        ("mail-off", _) => account(AccountCommand::MailOff),
        ("main-address", _) => account(AccountCommand::Address(form.get("email").into())),
        ("remove-address", _) => account(AccountCommand::RemoveAddress(form.get("email").into())),
        (_, "name") => Ok(vec![Command::Name(normalise(form.get("text-name")).into())]),
        (_, "block") => Ok(vec![Command::Block(normalise(form.get("text-handle")).into())]),
        _ => form.commands(),
    }
}

async fn settings(visitor: &Visitor, outcome: Result<Vec<String>>) -> Reply {
    let (moderator, player) = (&visitor.moderator, visitor.player()?);
    let mut tokens = moderator.tokens(player.id).await?;
    tokens.retain(|token| token.kind != TokenKind::Session);
    let page = AccountPage {
        frame: visitor.frame().after(outcome),
        visitor,
        player,
        addresses: moderator.addresses(player.id).await?,
        vacation: moderator.vacation(player.id).await?,
        holding: Holding::load(visitor).await?,
        blocked: moderator.store().blocked_by(player.id).await?,
        tokens,
    };
    page.frame.show(&page)
}

impl AccountPage<'_> {
    fn vacation_left(&self) -> String {
        span_in_words(self.vacation.left)
    }

    fn holding_json(&self) -> String {
        embed(&self.holding)
    }

    fn bounced(&self) -> Option<&Address> {
        self.addresses.first().filter(|main| main.delivery == Delivery::Bounced)
    }

    /// Each language, with whether it is the player's.
    fn notations(&self) -> impl Iterator<Item = (&'static Language, bool)> {
        let own = self.player.notation.unwrap_or(Language::english());
        Language::all().iter().map(move |language| (language, language == own))
    }

    fn gets_mail(&self) -> bool {
        self.addresses.first().is_some_and(|main| main.delivery == Delivery::On)
    }
}

async fn make_token(visitor: Visitor, form: Fields) -> Reply {
    let (moderator, is_link) = (&visitor.moderator, form.get("kind") == "link");
    let kind = if is_link { TokenKind::Link } else { TokenKind::Api };
    let token = match moderator.issue_token(visitor.player()?.id, kind, form.get("label")).await {
        Ok(token) => token.0,
        Err(refusal) => return settings(&visitor, Err(refusal)).await,
    };
    let secret = if is_link { moderator.url(&format!("/carry-on/{token}")) } else { token };
    let page =
        TokenPage { frame: visitor.frame(), secret, is_link, is_local: moderator.is_local() };
    page.frame.show(&page)
}

async fn export_data(visitor: Visitor) -> Reply {
    let player = visitor.player()?;
    let file = format!("attachment; filename=\"sealpost-{}.json\"", player.handle);
    let headers = [(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, &file)];
    let data = crate::web::body_of(visitor.moderator.export(player.id).await?);
    Ok((headers, Extension(Uncompressed), data).into_response())
}

async fn delete_account(visitor: Visitor, form: Fields) -> Reply {
    let Player { id, handle, .. } = visitor.player()?;
    if !form.get("handle").eq_ignore_ascii_case(handle.as_str()) {
        let why =
            format!("Nothing was deleted. To delete your account, type your handle: {handle}");
        return settings(&visitor, Err(Error::Invalid(why))).await;
    }
    visitor.moderator.delete_account(*id).await?;
    visitor.sign_out().await
}
