//! The server's JSON API, and the little of its answers that the client takes on its word.

use std::collections::BTreeMap;

use jiff::Timestamp;
use reqwest::{RequestBuilder, Response, redirect::Policy};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;
use url::Url;

use crate::{
    cli::{Failure, fetch},
    record::{self, GameResult, Receipt},
    seal::{GameId, Seat},
    store::{EntrantAnswer, EventId},
    table::Status,
    web::api::PREFIX,
};

pub struct Remote {
    http: reqwest::Client,
    /// With no closing slash.
    pub base: String,
    token: Option<String>,
}

type Openings = BTreeMap<Seat, BTreeMap<String, String>>;

/// What a view adds to the record. No slip is ever opened on the strength of it.
#[derive(Deserialize)]
pub struct Told {
    pub id: GameId,
    pub seat: Option<Seat>,
    pub players: BTreeMap<Seat, Option<String>>,
    /// Among them, those that the moderator holds for the seat.
    pub openings: Openings,
    /// It is there if the game is so long that `openings` has only the latest.
    pub omitted: Option<IgnoredAny>,
    pub conditional_moves: Vec<String>,
    pub deadline: Option<Timestamp>,
    pub receipt: Receipt,
    pub invite_url: Option<String>,
    #[serde(default)]
    pub said: Vec<String>,
}

#[derive(Deserialize)]
pub struct Listed {
    pub id: GameId,
    pub game: String,
    pub status: Status,
    pub seat: Seat,
    pub players: BTreeMap<Seat, Option<String>>,
    pub waiting_for: Vec<Seat>,
    pub result: Option<GameResult>,
}

#[derive(Deserialize)]
pub struct ListedEvent {
    pub id: EventId,
    pub title: String,
    pub answer: Option<EntrantAnswer>,
}

#[derive(Default, Deserialize)]
pub struct Page {
    pub games: Vec<Listed>,
    #[serde(default)]
    pub events: Vec<ListedEvent>,
    pub next: Option<String>,
}

impl Remote {
    pub fn new(server: &str, token: Option<&str>) -> Result<Self, Failure> {
        let url: Url = server.parse().map_err(|why| Failure(format!("{server}: {why}")))?;
        // A redirect would carry an opening to wherever the server pointed.
        let http = fetch::client_for(&url).redirect(Policy::none()).read_timeout(fetch::PATIENCE);
        let http = http.build().map_err(|error| Failure(fetch::cause(&error)))?;
        Ok(Self { http, base: server.trim_end_matches('/').into(), token: token.map(Into::into) })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        self.json(self.http.get(self.url(path))).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: Value) -> Result<T, Failure> {
        self.json(self.http.post(self.url(path)).json(&body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Result<(), Failure> {
        self.bytes(self.http.put(self.url(path)).json(&body)).await.map(drop)
    }

    pub async fn record(&self, id: GameId) -> Result<String, Failure> {
        let bytes = self.bytes(self.http.get(self.url(&format!("/games/{id}/record")))).await?;
        let text = record::decode(&bytes);
        Ok(text.map_err(|why| Failure(format!("cannot read the server's record: {why}")))?.into())
    }

    /// The openings that the caller may see, of a game's first `count` slips.
    pub async fn openings(&self, id: GameId, count: usize) -> Result<Vec<Openings>, Failure> {
        #[derive(Deserialize)]
        struct SlipPage {
            commitments: BTreeMap<Seat, BTreeMap<String, IgnoredAny>>,
            openings: Openings,
        }

        let (mut pages, mut from) = (Vec::new(), 0);
        while from < count {
            let page: SlipPage = self.get(&format!("/games/{id}/slips?from={from}")).await?;
            from += match page.commitments.values().map(BTreeMap::len).sum() {
                0 => {
                    return Err(Failure("the server lists fewer slips than its record has".into()));
                }
                listed => listed,
            };
            pages.push(page.openings);
        }
        Ok(pages)
    }

    /// The game's events. Anything that arrives on it is a reason to look again.
    pub async fn events(&self, id: GameId) -> Result<Response, Failure> {
        self.send(self.http.get(self.url(&format!("/games/{id}/events")))).await
    }

    /// The player's events and games, page by page until the finished ones begin.
    pub async fn games(&self) -> Result<Page, Failure> {
        const MOST_PAGES: u32 = 200;
        let mut all = Page::default();
        for number in 1..=MOST_PAGES {
            let page: Page = self.get(&format!("/me/games?page={number}")).await?;
            all.games.extend(page.games);
            all.events.extend(page.events);
            if page.next.is_none() || all.games.last().is_none_or(|game| game.result.is_some()) {
                break;
            }
        }
        Ok(all)
    }

    fn url(&self, path: &str) -> String {
        format!("{}{PREFIX}{path}", self.base)
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        serde_json::from_slice(&self.bytes(request).await?).map_err(|error| {
            Failure(format!("{} does not answer as a Sealpost server does: {error}", self.base))
        })
    }

    async fn bytes(&self, request: RequestBuilder) -> Result<Vec<u8>, Failure> {
        let response = self.send(request.timeout(fetch::PATIENCE)).await?;
        fetch::body(response).await.map_err(|error| self.unreachable(&error))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let request = self.token.iter().fold(request, RequestBuilder::bearer_auth);
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let moved = response.headers().get("location").and_then(|to| to.to_str().ok());
        let hint = moved.map_or(String::new(), |to| format!(", and points to {to}"));
        let body = fetch::body(response).await.unwrap_or_default();
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        Err(Failure(match problem["detail"].as_str() {
            Some(detail) => detail.into(),
            None => format!("{} answers {status}{hint}", self.base),
        }))
    }

    fn unreachable(&self, error: &reqwest::Error) -> Failure {
        Failure(format!("cannot reach {}: {}", self.base, fetch::cause(error)))
    }
}
