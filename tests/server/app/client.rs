//! One caller of the JSON API.

use reqwest::{Method, header::HeaderMap};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    pub http: reqwest::Client,
    pub url: String,
    pub handle: String,
    pub token: Option<String>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    pub async fn to(request: reqwest::RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: response.text().await.unwrap() }
    }

    /// The body, of an answer that must have succeeded.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// The sentence, of an answer that must be a problem with this status.
    #[track_caller]
    pub fn refused(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        serde_json::from_str::<Value>(&self.text).unwrap()["detail"].as_str().unwrap().to_owned()
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        // Loading the machine's certificates would be most of a short test's time.
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { http, url: url.to_owned(), handle: String::new(), token: None }
    }

    pub async fn signed_up(self, handle: &str) -> Self {
        let player = self.post("/players", json!({"handle": handle})).await.ok();
        Self {
            handle: handle.to_owned(),
            token: player["token"].as_str().map(str::to_owned),
            ..self
        }
    }

    /// A request for a path under `/api/v1`.
    pub fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let request = self.http.request(method, format!("{}/api/v1{path}", self.url));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Answer {
        let request = self.request(method, path);
        Answer::to(if let Some(body) = body { request.json(&body) } else { request }).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.call(Method::GET, path, None).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.call(Method::POST, path, Some(body)).await
    }

    /// Sends commands that are about no one game, and must be taken.
    pub async fn commands(&self, text: &str) -> Value {
        self.post("/commands", json!({"text": text})).await.ok()
    }
}

/// A stream of server-sent events.
pub struct Events {
    response: reqwest::Response,
    unread: String,
}

impl Client {
    pub async fn events(&self, path: &str) -> Events {
        let response = self.request(Method::GET, path).send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events { response, unread: String::new() }
    }
}

impl Events {
    pub async fn next(&mut self) -> Value {
        loop {
            while let Some((event, rest)) = self.unread.clone().split_once("\n\n") {
                self.unread = rest.to_owned();
                if let Some(data) = event.strip_prefix("data: ") {
                    return serde_json::from_str(data).unwrap();
                }
            }
            let chunk =
                tokio::time::timeout(std::time::Duration::from_secs(30), self.response.chunk())
                    .await;
            self.unread +=
                str::from_utf8(&chunk.expect("no event came").unwrap().expect("the stream ended"))
                    .unwrap();
        }
    }
}
