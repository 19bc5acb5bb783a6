//! Someone with cookies, who follows no redirect until told to.

use jiff::SignedDuration;
use reqwest::{Method, RequestBuilder, redirect::Policy};
use sealpost::moderator::AddressRequest;

use crate::app::{Answer, Client, TestApp};

#[derive(Clone)]
pub struct Browser {
    http: reqwest::Client,
    url: String,
    /// The session's, as `name=value`.
    pub cookie: String,
    /// The one that tells this browser from others.
    pub browser_cookie: String,
}

impl Browser {
    pub fn new(app: &TestApp) -> Self {
        let http =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(Policy::none());
        let (cookie, browser_cookie) = Default::default();
        Self { http: http.build().unwrap(), url: app.url.clone(), cookie, browser_cookie }
    }

    /// Signed in as a player of the API.
    pub async fn of(app: &TestApp, player: &Client) -> Self {
        let mut browser = Self::new(app);
        browser.submit(&format!("/carry-on/{}", player.token.as_ref().unwrap()), &[]).await;
        browser
    }

    /// `address` is a path, or a link of this server.
    pub fn request(&self, method: Method, address: &str) -> RequestBuilder {
        let path = address.trim_start_matches(&self.url);
        let cookies = format!("{}; {}", self.cookie, self.browser_cookie);
        self.http.request(method, format!("{}{path}", self.url)).header("cookie", cookies)
    }

    pub async fn send(&mut self, request: RequestBuilder) -> Answer {
        let answer = Answer::to(request).await;
        for line in answer.headers.get_all("set-cookie") {
            let cookie = line.to_str().unwrap().split(';').next().unwrap().to_owned();
            if cookie.contains("sealpost-browser=") {
                self.browser_cookie = cookie;
            } else {
                self.cookie = cookie;
            }
        }
        answer
    }

    pub async fn get(&mut self, address: &str) -> Answer {
        self.send(self.request(Method::GET, address)).await
    }

    /// A page that must be there.
    pub async fn page(&mut self, address: &str) -> String {
        let answer = self.get(address).await;
        assert_eq!(answer.status, 200, "{address}: {}", answer.text);
        answer.text
    }

    pub async fn post(&mut self, address: &str, form: &[(&str, &str)]) -> Answer {
        self.send(self.request(Method::POST, address).form(form)).await
    }

    /// Posts a form that must be taken, and gives the path that it leads to.
    pub async fn submit(&mut self, address: &str, form: &[(&str, &str)]) -> String {
        let answer = self.post(address, form).await;
        assert_eq!(answer.status, 303, "{address}: {}", answer.text);
        answer.headers["location"].to_str().unwrap().to_owned()
    }
}

/// What stands between `start` and the next `end`.
#[track_caller]
pub fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = page.split_once(start).unwrap_or_else(|| panic!("no {start} in {page}"));
    rest.split(end).next().unwrap()
}

/// The value of the field with this id.
#[track_caller]
pub fn field<'a>(page: &'a str, id: &str) -> &'a str {
    between(between(page, &format!("<input id=\"{id}\""), ">"), "value=\"", "\"")
}

/// The sentence of a page that must be a refusal with this status.
#[track_caller]
pub fn refusal(answer: &Answer, status: u16) -> &str {
    assert_eq!(answer.status, status, "{}", answer.text);
    between(&answer.text, "role=\"alert\">", "</p>")
}

/// A page less the key that is drawn at random for each of its forms.
pub fn without_form_keys(page: &str) -> String {
    let mut pieces = page.split("name=\"once\" value=\"");
    let first = pieces.next().unwrap();
    [first].into_iter().chain(pieces.map(|piece| &piece[32..])).collect()
}

/// The link that a mail to this address would hold, if the player called `asker` had asked for it.
pub async fn mailed_link(app: &TestApp, email: &str, asker: Option<&str>) -> String {
    let moderator = app.moderator();
    let asker = match asker {
        Some(handle) => Some(moderator.player_called(handle).await.unwrap().id),
        None => None,
    };
    let (mut work, request) =
        (moderator.work(), AddressRequest { email: email.parse().unwrap(), asker });
    let id = moderator.stage_request(&mut work, &request, SignedDuration::from_hours(24));
    moderator.commit(work).await.unwrap();
    moderator.confirm_url(id)
}
