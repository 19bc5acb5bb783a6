//! A game played through the API, in few words.

use sealpost::audit::{Evidence, Report, audit};
use serde_json::{Value, json};

use super::{Answer, Client};

pub struct TestGame {
    pub id: String,
    pub white: Seated,
    pub black: Seated,
}

/// A client, and the game that it sends its commands to.
#[derive(Clone)]
pub struct Seated {
    pub client: Client,
    pub game: String,
}

impl Seated {
    pub async fn view(&self) -> Value {
        self.client.get(&format!("/games/{}", self.game)).await.ok()
    }

    /// Sends commands for a given turn.
    pub async fn tries_at(&self, turn: impl Into<Value>, text: &str) -> Answer {
        self.client
            .post(
                &format!("/games/{}/commands", self.game),
                json!({"turn": turn.into(), "text": text}),
            )
            .await
    }

    /// Sends commands for the present turn.
    pub async fn tries(&self, text: &str) -> Answer {
        self.tries_at(self.view().await["turn"].take(), text).await
    }

    /// Sends commands that must be taken, and gives the new view.
    pub async fn sends(&self, text: &str) -> Value {
        let answer = self.tries(text).await;
        assert_eq!(answer.status, 200, "{text}: {}", answer.text);
        answer.ok()
    }
}

/// A table's first two seats stand for White and Black.
impl From<Vec<Seated>> for TestGame {
    fn from(seats: Vec<Seated>) -> Self {
        Self { id: seats[0].game.clone(), white: seats[0].clone(), black: seats[1].clone() }
    }
}

impl TestGame {
    pub async fn between(white: Client, black: Client, name: &str, options: Value) -> Self {
        let new =
            json!({"game": name, "options": options, "opponents": [black.handle], "seat": "white"});
        Self::at(&white.post("/games", new).await.ok()["id"], white, black)
    }

    /// A game that exists already.
    pub fn at(id: &Value, white: Client, black: Client) -> Self {
        let id = id.as_str().unwrap().to_owned();
        Self {
            white: Seated { client: white, game: id.clone() },
            black: Seated { client: black, game: id.clone() },
            id,
        }
    }

    pub async fn sealed(self, white: &str, black: &str) -> Self {
        self.white.sends(&format!("seal {white}")).await;
        self.black.sends(&format!("seal {black}")).await;
        self
    }

    /// Has whoever is awaited send `text`.
    pub async fn act(&self, text: &str) -> Value {
        let is_whites = self.white.view().await["waiting_for"][0] == "white";
        if is_whites { &self.white } else { &self.black }.sends(text).await
    }

    /// Plays moves that are parted by spaces.
    pub async fn play(&self, moves: &str) {
        for text in moves.split_whitespace() {
            self.act(text).await;
        }
    }

    pub async fn record(&self) -> String {
        self.white.client.get(&format!("/games/{}/record", self.id)).await.text
    }

    /// The audit of the record as it is served, which must be sound.
    pub async fn audit(&self) -> Report {
        let report = audit(&self.record().await, &Evidence::default()).unwrap();
        assert!(report.is_sound(), "{report}");
        report
    }
}
