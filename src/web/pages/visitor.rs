//! Who is asking for a page, by their cookie.

use axum::{extract::FromRequestParts, http::request::Parts, response::IntoResponse};
use jiff::{Timestamp, tz::TimeZone};

use super::{
    cookies::SiteCookie,
    fields::Fields,
    reply::{Failure, Frame, Reply, go_to},
};
use crate::{
    moderator::{About, Done, Error, Limit, Moderator, Order, Result, Token},
    store::{Player, TokenKind},
    table::{Command, Door, PlayerId},
    web::ClientAddress,
};

pub struct Visitor {
    pub moderator: Moderator,
    pub client: ClientAddress,
    session: Option<(Player, Token)>,
}

impl FromRequestParts<Moderator> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, moderator: &Moderator) -> Result<Self, Failure> {
        let Ok(client) = ClientAddress::from_request_parts(parts, moderator).await;
        let mut visitor = Self { moderator: moderator.clone(), client, session: None };
        if let Some(token) = SiteCookie::Session.read(moderator, &parts.headers).map(Token) {
            // With a cookie that is no longer good, they are a stranger again.
            let refusal = visitor.begin_session(token).await.err();
            if let Some(error) = refusal.filter(Error::is_passing) {
                return Err(error.into());
            }
        }
        Ok(visitor)
    }
}

impl Visitor {
    pub fn id(&self) -> Option<PlayerId> {
        self.player().ok().map(|player| player.id)
    }

    pub fn player(&self) -> Result<&Player> {
        self.session.as_ref().map(|(player, _)| player).ok_or(Error::Unauthorized)
    }

    pub fn frame(&self) -> Frame {
        Frame { who: self.player().ok().map(|player| player.handle.clone()), ..Frame::default() }
    }

    /// Whether they are a player who has no address to sign in by.
    pub async fn is_guest(&self) -> Result<bool> {
        match self.id() {
            Some(player) => Ok(self.moderator.addresses(player).await?.is_empty()),
            None => Ok(false),
        }
    }

    /// A time as they would read it: "Sat 9 Jan 2027, 10:00 GMT".
    pub fn time(&self, time: &Timestamp) -> String {
        let zone = self.player().map_or(TimeZone::UTC, |player| player.zone.time_zone().clone());
        time.to_zoned_datetime(zone).strftime("%a %-d %b %Y, %H:%M %Z").to_string()
    }

    /// The player who is signed in, or else a new guest by the form's `handle`.
    pub async fn enter(&mut self, form: &Fields) -> Result<PlayerId> {
        if let Some(player) = self.id() {
            return Ok(player);
        }
        self.moderator.limit(Limit::NewPlayers, self.client)?;
        let (player, _, token) =
            self.moderator.sign_up(form.get("handle"), TokenKind::Session).await?;
        self.begin_session(token).await?;
        self.take_zone(form).await;
        Ok(player)
    }

    /// Gives a player who has no zone yet their browser's. One that we do not know leaves them on UTC.
    pub async fn take_zone(&self, form: &Fields) {
        if self.player().is_ok_and(|player| !player.has_zone) && !form.get("zone").is_empty() {
            let _ = self.run(About::Nothing, vec![Command::Zone(form.get("zone").into())]).await;
        }
    }

    /// Runs commands that need no turn.
    pub async fn run(&self, about: About, commands: Vec<Command>) -> Result<Done> {
        let player = self.player()?.id;
        self.moderator.run(&Order { player, about, turn: None, commands, door: Door::Form }).await
    }

    pub async fn begin_session(&mut self, token: Token) -> Result<()> {
        let player = self.moderator.authenticate(&token.0).await?;
        self.session = Some((self.moderator.active_player(player).await?, token));
        Ok(())
    }

    /// Reads the player again, after a change to their settings.
    pub async fn reload(&mut self) -> Result<()> {
        if let Some((player, _)) = &mut self.session {
            *player = self.moderator.active_player(player.id).await?;
        }
        Ok(())
    }

    /// Ends the session, and leads to the front page.
    pub async fn sign_out(self) -> Reply {
        if let Some((_, token)) = &self.session {
            self.moderator.sign_out(&token.0).await?;
        }
        let mut response = go_to("/")?;
        SiteCookie::Session.set(&self.moderator, response.headers_mut(), None);
        Ok(response)
    }

    /// Adds the session's cookie. With no session it removes none, since another tab may just have
    /// signed in.
    pub fn with_cookie(&self, reply: Reply) -> Reply {
        let mut response = reply.into_response();
        if let Some((_, token)) = &self.session {
            SiteCookie::Session.set(&self.moderator, response.headers_mut(), Some(&token.0));
        }
        Ok(response)
    }
}
