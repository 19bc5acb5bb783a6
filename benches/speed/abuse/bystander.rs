//! Two people who play chess on a thread of their own, so that the load's client never delays them.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use rand::{SeedableRng, rngs::StdRng};
use serde_json::json;
use tokio::sync::oneshot;

use crate::{
    Result,
    games::random_chess,
    http::{Connection, bearer, text},
    moves::sign_up,
};

/// Within the limit on a player's commands for half a minute, and after that at its pace.
const PAUSE: Duration = Duration::from_millis(20);
const LATER_PAUSE: Duration = Duration::from_millis(60);

pub struct Bystanders {
    stop: mpsc::Sender<()>,
    thread: JoinHandle<std::result::Result<Duration, String>>,
}

impl Bystanders {
    /// Returns once their first move is made.
    pub async fn start(port: u16) -> Self {
        let ((stop, stopped), (ready, is_ready)) = (mpsc::channel(), oneshot::channel());
        let thread = thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let played =
                runtime.map_err(|error| error.to_string())?.block_on(play(port, ready, stopped));
            played.map_err(|error| error.to_string())
        });
        is_ready.await.ok();
        Self { stop, thread }
    }

    pub fn slowest_move(self) -> Result<Duration> {
        drop(self.stop);
        Ok(self.thread.join().map_err(|_| "the bystanders panicked")??)
    }
}

async fn play(
    port: u16,
    ready: oneshot::Sender<()>,
    stopped: mpsc::Receiver<()>,
) -> Result<Duration> {
    let moves = random_chess(80, &mut StdRng::seed_from_u64(0));
    let mut lobby = Connection::open(port).await?;
    let ((_, white), (opponent, black)) = (sign_up(&mut lobby).await?, sign_up(&mut lobby).await?);
    let (players, start) = ([bearer(&white), bearer(&black)], Instant::now());
    let call = async |request: &str, player: usize, body| {
        Connection::open(port).await?.json(request, &players[player], body).await
    };
    let (mut ready, mut slowest) = (Some(ready), Duration::ZERO);
    loop {
        let new = json!({"game": "secret-agent", "opponents": [opponent], "seat": "white"});
        let game = call("POST /api/v1/games", 0, new).await?;
        let send = format!("POST /api/v1/games/{}/commands", text(&game["id"])?);
        for player in 0..2 {
            call(&send, player, json!({"text": "seal random"})).await?;
        }
        for (turn, action) in moves.iter().enumerate() {
            let began = Instant::now();
            call(&send, turn % 2, json!({"turn": turn, "text": action})).await?;
            slowest = slowest.max(began.elapsed());
            ready.take().map(|ready| ready.send(()));
            let pause = if start.elapsed().as_secs() < 30 { PAUSE } else { LATER_PAUSE };
            if stopped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                return Ok(slowest);
            }
        }
    }
}
