//! One game, and all that must hold in it.

use jiff::SignedDuration;
use rand::{RngExt, seq::IndexedRandom};
use sealpost::{
    audit::{Evidence, audit},
    seal::GameId,
    table::{
        Status, View,
        clock::{DAY, Duty},
    },
};
use serde_json::{Value, json};

use super::{
    count,
    player::{Answer, Habit, LONGEST_NOTICE, Player, longest_retry},
    world::World,
};
use crate::mail::office::Sent;

/// The games, each with the habits that its players may have.
const GAMES: [(&str, &[Habit]); 3] = [
    ("secret-agent", &[Habit::Site, Habit::Holder, Habit::Mail, Habit::Mail]),
    ("high-low", &[Habit::Site, Habit::Holder, Habit::Mail]),
    ("inkognito", &[Habit::Site, Habit::Mail, Habit::Mail]),
];

pub struct Game {
    pub id: GameId,
    pub players: [Player; 2],
    turn_time: SignedDuration,
    /// Black's mailbox never takes a mail.
    is_mailbox_full: bool,
    pub is_finished: bool,
}

impl Game {
    pub async fn start(world: &mut World, number: u64) -> Self {
        let &(name, habits) = GAMES.choose(&mut world.rng).unwrap();
        let habits = [(); 2].map(|()| *habits.choose(&mut world.rng).unwrap());
        let mut white = Player::join(world, format!("white-{number}"), habits[0]).await;
        let mut black = Player::join(world, format!("black-{number}"), habits[1]).await;
        let hours = *[2, 24, 72, 168].choose(&mut world.rng).unwrap();
        let turn_time = SignedDuration::from_hours(hours);
        let mut options = json!({"turn_time": format!("{hours}h")});
        if world.rng.random_bool(0.3) {
            options["bank"] = format!("{}h", 2 * hours).into();
            options["increment"] = options["turn_time"].clone();
            (white.bank, black.bank) = (Some(2 * turn_time), Some(2 * turn_time));
        }
        black.falls_silent = world.rng.random_bool(0.25);
        black.answers_left = world.rng.random_range(1..8);
        white.answers_left = if black.falls_silent { 100 } else { world.rng.random_range(3..8) };
        let is_mailbox_full =
            black.falls_silent && black.habit == Habit::Mail && world.rng.random();

        let new =
            json!({"game": name, "options": options, "opponents": [black.handle], "seat": "white"});
        let id =
            world.any_client(&white.token).unwrap().post("/games", new).await.ok()["id"].take();
        let id = id.as_str().unwrap().parse().unwrap();
        world.note(format!("game {number} is {name} {options}, {habits:?}"));
        Self { id, players: [white, black], turn_time, is_mailbox_full, is_finished: false }
    }

    async fn view(&self, world: &World, side: usize) -> View {
        world.observer.view(self.id, Some(self.players[side].id)).await.unwrap()
    }

    /// Sees who is awaited now. A wait may end only by its player's answer.
    pub async fn observe(&mut self, world: &mut World) {
        for side in 0..2 {
            let view = self.view(world, side).await;
            let (key, player) = (
                (view.fold().steps().len(), view.must_seal(), view.may_act()),
                &mut self.players[side],
            );
            if let Some(wait) = player.wait.take_if(|wait| !view.is_awaited() || wait.key != key) {
                let was_due = matches!(wait.answer, Answer::Sent | Answer::Never);
                assert!(was_due, "{} lost their turn: {}", player.handle, view.headline());
                if let Some(bank) = player.bank.as_mut().filter(|_| wait.key.2) {
                    *bank = (*bank - wait.used).max(SignedDuration::ZERO) + self.turn_time;
                }
            }
            if view.is_awaited() && player.wait.is_none() {
                let time = |bank: Option<SignedDuration>| {
                    bank.filter(|_| view.fold().duty() == Duty::Act).unwrap_or(self.turn_time)
                };
                let granted = time(view.bank(view.seat().unwrap()));
                player.begin_wait(world, key, time(player.bank), granted);
            }
            if let Some(wait) = &mut player.wait {
                let since = std::mem::replace(&mut wait.since, view.awaited_since());
                // The system clock was put back, so the wait begins again, with a new mail.
                if since.is_some() && since != wait.since && matches!(wait.answer, Answer::Never) {
                    (wait.is_told, wait.began_at) = (player.habit != Habit::Mail, world.elapsed);
                    wait.calm = SignedDuration::ZERO;
                }
            }
            self.is_finished = view.status() == Status::Finished;
        }
        let black = &self.players[1];
        if black.answers_left == 0 && std::mem::take(&mut self.is_mailbox_full) {
            let address = format!("{}@example.org", black.handle);
            world.relay.refuse("RCPT", Some(&address), "452 4.2.2 Mailbox full");
            count(&mut world.tally, "silent players with a full mailbox");
        }
    }

    /// Gives a mail to its player. It must have the deadline that the game has.
    pub async fn receive(&mut self, world: &mut World, mail: &Sent) {
        let is_theirs = |player: &Player| mail.to == format!("{}@example.org", player.handle);
        let Some(side) = self.players.iter().position(is_theirs) else { return };
        let view = self.view(world, side).await;
        assert!(!mail.has("Nothing was done"), "{}", mail.text());
        if let Some(deadline) = view.deadline().filter(|_| view.is_awaited())
            && mail.has("Your deadline:")
        {
            mail.clone().says(&deadline.strftime("Your deadline: %A %-d %B, %H:%M").to_string());
            count(&mut world.tally, "deadlines compared: mail");
            self.players[side].tell(world, Some(mail.clone()));
        }
    }

    pub async fn let_players_act(&mut self, world: &mut World) {
        for side in 0..2 {
            if self.players[side].next_step(world).is_some_and(|step| !step.is_positive()) {
                let view = self.view(world, side).await;
                self.players[side].act(world, &view).await;
                self.observe(world).await;
            }
        }
    }

    /// Has whoever waits for the other claim on time, and gives the status of the answer.
    pub async fn claim(&mut self, world: &mut World) -> Option<u16> {
        let side = (0..2).find(|&side| {
            self.players[side].wait.is_none() && self.players[1 - side].wait.is_some()
        })?;
        let client = world.any_client(&self.players[side].token)?;
        let path = format!("/games/{}/commands", self.id);
        let status = client.post(&path, json!({"text": "claim"})).await.status;
        count(&mut world.tally, &format!("claims that got {status}"));
        let late = &self.players[1 - side];
        let is_silent = matches!(late.wait.as_ref().unwrap().answer, Answer::Never);
        assert!(status != 200 || is_silent, "{} was claimed against", late.handle);
        self.observe(world).await;
        Some(status)
    }

    /// How long it is, if all goes on working, until a player must have been told of their turn, or
    /// a silent one must be open to a claim.
    pub fn time_to_bound(&self, world: &World, side: usize) -> Option<SignedDuration> {
        let (wait, calm) = (self.players[side].wait.as_ref()?, world.calm()?);
        let allowed = wait.granted;
        let calm_in_wait = calm.min(world.elapsed - wait.began_at);
        let is_refused = world.relay.refuses(&format!("{}@example.org", self.players[side].handle));
        match wait.answer {
            Answer::Never if wait.is_told => {
                Some((allowed - wait.calm).max(longest_retry(allowed) - calm))
            }
            Answer::Never if is_refused && calm_in_wait >= LONGEST_NOTICE => {
                Some(LONGEST_NOTICE + allowed.min(DAY) + allowed - calm_in_wait)
            }
            _ => (!wait.is_told).then(|| LONGEST_NOTICE - calm_in_wait),
        }
    }

    pub async fn check_bounds(&mut self, world: &mut World) {
        for side in 0..2 {
            if self.time_to_bound(world, side).is_some_and(|left| !left.is_positive()) {
                let (player, other) = (&self.players[side], &self.players[1 - side]);
                let (handle, wait) = (player.handle.clone(), player.wait.as_ref().unwrap());
                assert!(matches!(wait.answer, Answer::Never), "{handle} was never told");
                if other.wait.is_none() {
                    assert_eq!(self.claim(world).await, Some(200), "{handle} is past the bound");
                }
            }
        }
    }

    /// The API's view, the list of games and the page must agree, on every node.
    pub async fn compare_deadlines(&self, world: &mut World) {
        let Some(side) = self.players.iter().position(|player| player.wait.is_some()) else {
            return;
        };
        let deadline = self.view(world, side).await.deadline().unwrap().to_string();
        for client in world.clients(&self.players[side].token) {
            let path = format!("/games/{}", self.id);
            assert_eq!(client.get(&path).await.ok()["deadline"], deadline);
            assert_eq!(client.get("/me/games").await.ok()["games"][0]["deadline"], deadline);
            let cookie = format!("sealpost={}", self.players[side].token);
            let page = client.http.get(client.url + &path).header("cookie", cookie).send().await;
            let page = page.unwrap().text().await.unwrap();
            assert!(page.contains(&format!("<time datetime=\"{deadline}\">")), "{deadline} {page}");
            count(&mut world.tally, "deadlines compared: view, list and page");
        }
    }

    /// The record must be sound, and have every action that was sent.
    pub async fn check_record(&self, world: &mut World) {
        let client = world.any_client(&self.players[0].token).unwrap();
        let record = client.get(&format!("/games/{}/record", self.id)).await.text;
        let report = audit(&record, &Evidence::default()).unwrap();
        assert!(report.is_sound(), "{report}");
        let lines: Vec<Value> =
            record.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        for (seat, player) in ["white", "black"].into_iter().zip(&self.players) {
            let own = || lines.iter().filter(move |line| line["seat"] == seat);
            let acts = own().filter(|line| line["type"] == "act" && line["by"].is_null());
            let played: Vec<&str> = acts.map(|line| line["text"].as_str().unwrap()).collect();
            assert_eq!(played, player.actions, "{record}");
            for end in own().filter(|line| line["type"] == "end") {
                assert!(end["reason"] == "resignation" || player.falls_silent, "{record}");
            }
        }
        let result = client.get(&format!("/games/{}", self.id)).await.ok()["result"].take();
        assert_ne!(result["reason"], "abandoned");
        count(&mut world.tally, &format!("results: {}", result["reason"].as_str().unwrap()));
        count(&mut world.tally, "games");
    }
}
