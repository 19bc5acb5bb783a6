//! Signing in, by a mailed link or a private one, and signing out.

use askama::Template;
use axum::{
    Router,
    routing::{get, post},
};

use super::{
    fields::{Fields, Named},
    reply::{Frame, Reply, go_to},
    visitor::Visitor,
};
use crate::{
    moderator::{Error, Joining, Limit, Moderator, Result, Token},
    store::{Email, Player, TokenKind},
    table::PlayerId,
};

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/sign-in", get(show_form).post(ask_for_link))
        .route("/confirm/{token}", get(show_mailed_link).post(follow_mailed_link))
        .route("/carry-on/{token}", get(show_private_link).post(follow_private_link))
        .route("/sign-out", post(sign_out))
}

#[derive(Template)]
#[template(path = "pages/sign_in.html")]
struct SignInPage<'a> {
    frame: Frame,
    email: &'a str,
}

/// The button behind a link. Mail scanners fetch links, so fetching one does nothing.
#[derive(Template)]
#[template(path = "pages/link.html")]
struct LinkPage {
    frame: Frame,
    title: &'static str,
    question: String,
    /// Whether it would leave a guest with no way back to their games.
    strands_guest: bool,
}

/// Asks whether two accounts are to become one.
#[derive(Template)]
#[template(path = "pages/join.html")]
struct JoinPage<'a> {
    frame: Frame,
    email: &'a Email,
    joining: Joining,
    /// If not, someone else may have asked, to get into the address's account.
    is_askers_browser: bool,
    strands_guest: bool,
}

async fn show_form(visitor: Visitor) -> Reply {
    let page = SignInPage { frame: visitor.frame(), email: "" };
    page.frame.show(&page)
}

async fn ask_for_link(visitor: Visitor, form: Fields) -> Reply {
    // A guest who signs in brings their games along.
    let asker = if visitor.is_guest().await? { visitor.id() } else { None };
    let email = form.get("email");
    let page =
        SignInPage { frame: visitor.frame().after(mail_link(&visitor, email, asker).await), email };
    page.frame.show(&page)
}

pub async fn mail_link(
    visitor: &Visitor,
    email: &str,
    asker: Option<PlayerId>,
) -> Result<Vec<String>> {
    visitor.moderator.limit(Limit::SignIns, visitor.client)?;
    visitor.moderator.request_address(email, asker).await?;
    Ok(vec![format!("A link is on its way to {email}. Open it in this browser, within a day.")])
}

async fn show_mailed_link(visitor: Visitor, Named(token): Named<String>) -> Reply {
    let (_, request) = visitor.moderator.linked_request(&token).await?;
    let (email, is_askers_browser) = (&request.email, request.asker == visitor.id());
    let strands_guest = !is_askers_browser && visitor.is_guest().await?;
    if let Some(joining) = visitor.moderator.joining_for(&request).await? {
        let page =
            JoinPage { frame: visitor.frame(), email, joining, is_askers_browser, strands_guest };
        return page.frame.show(&page);
    }
    let (title, question) = match request.asker {
        Some(asker) => {
            let handle = visitor.moderator.active_player(asker).await?.handle;
            let question = format!(
                "Use {email} for the games of {handle}, who also gets any invitation that was sent \
                 to it? If that is not you, close this page."
            );
            ("Confirm your address", question)
        }
        None => ("Sign in", format!("Sign in as {email} in this browser?")),
    };
    let page = LinkPage { frame: visitor.frame(), title, question, strands_guest };
    page.frame.show(&page)
}

async fn follow_mailed_link(
    mut visitor: Visitor,
    Named(token): Named<String>,
    form: Fields,
) -> Reply {
    let (_, request) = visitor.moderator.linked_request(&token).await?;
    let joins = match form.get("do") {
        "join" => true,
        "keep-apart" => false,
        // The address has got a player since the page was shown, or no page was.
        _ if visitor.moderator.joining_for(&request).await?.is_some() => {
            return show_mailed_link(visitor, Named(token)).await;
        }
        _ => false,
    };
    let session = visitor.moderator.follow_link(&token, joins).await?;
    enter_with(&mut visitor, session, &form).await
}

async fn enter_with(visitor: &mut Visitor, session: Token, form: &Fields) -> Reply {
    visitor.begin_session(session).await?;
    visitor.take_zone(form).await;
    visitor.with_cookie(go_to("/"))
}

async fn show_private_link(visitor: Visitor, Named(token): Named<String>) -> Reply {
    let player = holder(&visitor.moderator, &token).await?;
    let page = LinkPage {
        frame: visitor.frame(),
        title: "Carry on",
        question: format!("Carry on as {} in this browser?", player.handle),
        strands_guest: Some(player.id) != visitor.id() && visitor.is_guest().await?,
    };
    page.frame.show(&page)
}

/// Also takes the token that the sign-in page's script derives from a recovery phrase.
async fn follow_private_link(
    mut visitor: Visitor,
    Named(token): Named<String>,
    form: Fields,
) -> Reply {
    let player = match holder(&visitor.moderator, &token).await {
        Err(Error::NotFound(_)) if form.get("by") == "phrase" => {
            let why = "That phrase signs nobody in here. Only one that this site gave out does, until \
                       it is revoked. Use a mailed link or a private one.";
            let page = SignInPage {
                frame: visitor.frame().after(Err(Error::NotFound(why.into()))),
                email: "",
            };
            return page.frame.show(&page);
        }
        player => player?,
    };
    let session = visitor.moderator.issue_token(player.id, TokenKind::Session, "").await?;
    enter_with(&mut visitor, session, &form).await
}

async fn holder(moderator: &Moderator, token: &str) -> Result<Player> {
    match moderator.authenticate(token).await {
        Err(Error::Unauthorized) => Err(Error::NotFound(
            "This link has been revoked, or cut short. Make a new one where you are signed in."
                .into(),
        )),
        player => moderator.active_player(player?).await,
    }
}

async fn sign_out(visitor: Visitor, form: Fields) -> Reply {
    if let Some(player) = visitor.id().filter(|_| form.get("where") == "everywhere") {
        visitor.moderator.revoke_tokens(player, None).await?;
    }
    visitor.sign_out().await
}
