//! The site's two cookies.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, SameSite, time::Duration};

use crate::moderator::Moderator;

/// The longest that browsers keep a cookie. The home page renews the session's.
const LIFETIME: Duration = Duration::days(400);

#[derive(Clone, Copy)]
pub enum SiteCookie {
    /// The token of whoever is signed in.
    Session,
    /// A random name for the browser, to which the answers to its forms are bound.
    Browser,
}

impl SiteCookie {
    /// Its value in a request.
    pub fn read(self, moderator: &Moderator, headers: &HeaderMap) -> Option<String> {
        let lists = headers.get_all(header::COOKIE).iter().filter_map(|value| value.to_str().ok());
        self.find(moderator, lists.flat_map(Cookie::split_parse).flatten())
    }

    /// The value that an answer gives it, which is empty if the answer removes it.
    pub fn read_new(self, moderator: &Moderator, headers: &HeaderMap) -> Option<String> {
        let lines =
            headers.get_all(header::SET_COOKIE).iter().filter_map(|line| line.to_str().ok());
        self.find(moderator, lines.flat_map(Cookie::parse))
    }

    /// Has an answer set it or, with no value, remove it.
    pub fn set(self, moderator: &Moderator, headers: &mut HeaderMap, value: Option<&str>) {
        let cookie = Cookie::build((self.name(moderator), value.unwrap_or_default()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(is_https(moderator))
            .max_age(value.map_or(Duration::ZERO, |_| LIFETIME));
        let line = HeaderValue::try_from(cookie.to_string()).expect("our tokens are plain ASCII");
        headers.append(header::SET_COOKIE, line);
    }

    fn find<'a>(
        self,
        moderator: &Moderator,
        mut cookies: impl Iterator<Item = Cookie<'a>>,
    ) -> Option<String> {
        let name = self.name(moderator);
        cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().into())
    }

    /// The prefix keeps a neighbouring subdomain from planting a cookie of its own.
    fn name(self, moderator: &Moderator) -> &'static str {
        match (self, is_https(moderator)) {
            (Self::Session, true) => "__Host-sealpost",
            (Self::Session, false) => "sealpost",
            (Self::Browser, true) => "__Host-sealpost-browser",
            (Self::Browser, false) => "sealpost-browser",
        }
    }
}

fn is_https(moderator: &Moderator) -> bool {
    moderator.config().public_url.scheme() == "https"
}
