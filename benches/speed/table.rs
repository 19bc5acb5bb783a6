//! Two players who have every door open to them, and a game that they play at random.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{RngExt, rngs::StdRng};
use sealpost::games::Game;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    Result,
    http::{Connection, signed_in, text},
    moves::sign_up,
    post::{Correspondent, MailServer, Mailboxes},
    process::{folder, run_command},
};

/// With no mail for this long, the server has nothing more to send.
const QUIET: Duration = Duration::from_millis(40);

pub struct Player {
    handle: String,
    pub headers: String,
    /// For the command-line client.
    pub home: TempDir,
    pub mail: Correspondent,
}

pub struct Club {
    pub server: MailServer,
    pub players: Vec<Player>,
    _data: TempDir,
}

impl Club {
    pub async fn open() -> Result<Self> {
        let (data, mailboxes) = (folder()?, Arc::new(Mailboxes::default()));
        let server = mailboxes.serve(data.path()).await?;
        let (port, mut players) = (server.process.port, Vec::new());
        for _ in 0..2 {
            let mut api = Connection::open(port).await?;
            let ((handle, token), home) = (sign_up(&mut api).await?, folder()?);
            run_command(home.path(), &["login", &format!("http://127.0.0.1:{port}")], &token)?;
            let (headers, mut mail) = (signed_in(&token), mailboxes.open_new());
            let address = json!({"email": mail.address}).to_string();
            api.call("PUT /api/v1/me/email", &headers, &address).await?;
            mail.receive().await?;
            mail.exchange(&server, "confirm").await?;
            players.push(Player { handle, headers, home, mail });
        }
        Ok(Self { server, players, _data: data })
    }

    /// Waits until no more mail is coming, and gives the time of the last.
    pub async fn settle(&mut self) -> Option<Instant> {
        let mut last = None;
        loop {
            tokio::time::sleep(QUIET).await;
            match self.players.iter_mut().filter_map(|player| player.mail.collect()).max() {
                None => return last,
                later => last = later,
            }
        }
    }
}

pub struct Table<'a> {
    pub api: Connection,
    pub club: &'a mut Club,
    pub id: String,
    /// The view of whoever is awaited.
    pub view: Value,
    pub mover: usize,
    /// One for each position so far, as the client keeps them.
    pub receipts: String,
}

impl<'a> Table<'a> {
    /// A game that has reached `turn`, however many that takes.
    pub async fn at(club: &'a mut Club, game: &Game, turn: u64, rng: &mut StdRng) -> Result<Self> {
        let api = Connection::open(club.server.process.port).await?;
        let (id, receipts) = Default::default();
        let mut table = Self { api, club, id, view: Value::Null, mover: 0, receipts };
        while !table.is_playing() || table.view["turn"].as_u64() < Some(turn) {
            match table.is_playing() {
                true => table.send(&table.action(rng)?).await?,
                false => table.begin(game).await?,
            }
            table.look().await?;
        }
        Ok(table)
    }

    async fn begin(&mut self, game: &Game) -> Result<()> {
        let players = &self.club.players;
        let new = json!({"game": game.name, "opponents": [players[1].handle]});
        let view = self.api.json("POST /api/v1/games", &players[0].headers, new).await?;
        (self.id, self.receipts) = (text(&view["id"])?.into(), String::new());
        for player in players {
            let request = format!("POST /api/v1/games/{}/commands", self.id);
            self.api.json(&request, &player.headers, json!({"text": "seal random"})).await?;
        }
        Ok(())
    }

    pub fn is_playing(&self) -> bool {
        self.view["status"] == "playing"
    }

    pub async fn look(&mut self) -> Result<()> {
        for (mover, player) in self.club.players.iter().enumerate() {
            let request = format!("GET /api/v1/games/{}", self.id);
            let view = self.api.call(&request, &player.headers, "").await?;
            (self.view, self.mover) = (serde_json::from_slice(view)?, mover);
            if self.view["waiting_for"][0] == self.view["seat"] {
                break;
            }
        }
        let kept = json!({"receipt": self.view["receipt"], "key": self.view["key"]});
        self.receipts += &format!("{kept}\n");
        Ok(())
    }

    /// A random plain move. It keeps off the castles of a small board, or no game there would last.
    pub fn action(&self, rng: &mut StdRng) -> Result<String> {
        let all = self.view["actions"].as_array().ok_or("no actions")?;
        let mut actions: Vec<&str> = all.iter().filter_map(|a| a["text"].as_str()).collect();
        let risk = |text: &str| (text.ends_with("a1") || text.ends_with("e5"), text.len());
        actions.sort_by_key(|text| risk(text));
        let plain = actions.partition_point(|text| risk(text) == risk(actions[0]));
        Ok(if plain == 0 { "move onwards, as before" } else { actions[rng.random_range(..plain)] }
            .into())
    }

    pub async fn send(&mut self, action: &str) -> Result<()> {
        let request = format!("POST /api/v1/games/{}/commands", self.id);
        let body = json!({"turn": self.view["turn"], "text": action}).to_string();
        self.api.call(&request, &self.club.players[self.mover].headers, &body).await.map(drop)
    }

    /// A new handle outdates the server's copy of the game, which it must then load and replay.
    pub async fn outdate(&mut self) -> Result<()> {
        let player = &mut self.club.players[0];
        player.handle = format!("p{}", rand::random::<u64>());
        let rename = json!({"text": format!("name {}", player.handle)});
        self.api.json("POST /api/v1/commands", &player.headers, rename).await.map(drop)
    }

    /// Saves the record so far in the mover's folder, and gives its path.
    pub async fn save_record(&mut self) -> Result<String> {
        let path = self.club.players[self.mover].home.path().join("record.jsonl");
        let request = format!("GET /api/v1/games/{}/record", self.id);
        std::fs::write(&path, self.api.call(&request, "", "").await?)?;
        Ok(path.display().to_string())
    }
}
