//! Letters built at random from parts, sent in random positions of every game.
//!
//! `SEALPOST_LETTERS` says how many, and `SEALPOST_LETTERS_SEED` which.

mod letter;
mod notation;

use letter::{Intent, Letter};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sealpost::{
    games::{GAMES, Game},
    table::{PlayerId, View},
};
use serde_json::json;

use super::office::{Office, Sent};
use crate::{
    app::{Client, TestGame},
    support::sim::random_options,
};

/// The most letters in one game.
const LONGEST_GAME: usize = 120;

#[derive(Debug, Default)]
struct Tally {
    letters: usize,
    with_a_move: usize,
    played_at_once: usize,
    asked_rightly: usize,
}

struct Club {
    office: Office,
    players: [(Client, PlayerId); 2],
    rng: StdRng,
    tally: Tally,
}

fn number(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// The canonical text of each action that the viewer has taken since their view was `before`.
fn actions_since(before: &View, now: &View) -> Vec<String> {
    let (seat, steps) = (now.seat().unwrap(), now.fold().steps());
    let own =
        steps.range(before.fold().steps().len()..steps.len()).filter(|step| step.seat == seat);
    let texts = own.map(|step| match &step.cover {
        Some(slip) => now.text_of(seat, slip).unwrap().to_string(),
        None => step.text.to_string(),
    });
    texts.map(|text| text.trim_start_matches("move ").into()).collect()
}

impl Club {
    async fn view(&self, game: &TestGame, player: usize) -> View {
        let id = game.id.parse().unwrap();
        self.office.app.moderator().view(id, Some(self.players[player].1)).await.unwrap()
    }

    async fn collect(&self, latest: &mut [Option<Sent>; 2]) -> Vec<Sent> {
        let mails = self.office.rest().await;
        self.office.relay.all.lock().clear();
        for mail in &mails {
            latest[usize::from(mail.to.starts_with("bob"))] = Some(mail.clone());
        }
        mails
    }

    async fn play(&mut self, game: &'static Game, most: usize) {
        let options = random_options(game, &mut self.rng);
        let [alice, bob] = self.players.clone().map(|player| player.0);
        let seat = if game.takes_free_text() { "1" } else { "white" };
        let new =
            json!({"game": game.name, "options": options, "opponents": ["bob"], "seat": seat});
        let table = TestGame::at(&alice.post("/games", new).await.ok()["id"], alice, bob);
        table.black.sends("accept").await;
        for (player, seated) in [&table.white, &table.black].into_iter().enumerate() {
            let view = self.view(&table, player).await;
            if let Some(choices) = view.choices().filter(|_| view.must_seal()) {
                let answers = choices.questions.iter().map(|question| {
                    match question.answers.choose(&mut self.rng) {
                        Some(answer) => format!("{}={}", question.name, answer.value),
                        None => "my hidden plan".into(),
                    }
                });
                seated.sends(&format!("seal {}", answers.collect::<Vec<_>>().join(" "))).await;
            }
        }
        let mut latest = [None, None];
        self.collect(&mut latest).await;
        for _ in 0..most {
            let views = [self.view(&table, 0).await, self.view(&table, 1).await];
            let Some(player) = views.iter().position(View::may_act) else { break };
            self.write(&table, player, &views[player], &mut latest).await;
        }
        table.white.tries("resign").await;
        self.collect(&mut latest).await;
    }

    /// Sends one letter, checks what comes of it, and has the game go on.
    async fn write(
        &mut self,
        table: &TestGame,
        player: usize,
        before: &View,
        latest: &mut [Option<Sent>; 2],
    ) {
        let (mail, seated) =
            (latest[player].clone().unwrap(), [&table.white, &table.black][player]);
        let chosen = self
            .office
            .app
            .moderator()
            .active_player(self.players[player].1)
            .await
            .unwrap()
            .notation;
        let Letter { draft, intent, secrets } = Letter::new(before, &mail, chosen, &mut self.rng);
        let mut send = async |draft: super::office::Draft| {
            self.office.server_receives(draft.raw()).await;
            let (own, others): (Vec<_>, Vec<_>) =
                self.collect(latest).await.into_iter().partition(|it| it.to == mail.to);
            for other in others {
                let leak = secrets
                    .iter()
                    .find(|secret| other.has(secret) || other.html().contains(*secret));
                assert!(leak.is_none(), "{leak:?} leaked from:\n{}", draft.rest);
            }
            let [answer] = &own[..] else { panic!("{} answers to:\n{}", own.len(), draft.rest) };
            let now = self.view(table, player).await;
            let has_ended = now.fold().ending().is_some_and(|it| it.reason.is_conceded());
            assert!(!has_ended && now.fold().offers().is_empty(), "{}", draft.rest);
            (answer.clone(), actions_since(before, &now))
        };

        let (answer, played) = send(draft.clone()).await;
        let report = || {
            format!(
                "{}\n--- gave {played:?}, and:\n{:.500}",
                draft.rest.split("[Sealpost]").next().unwrap(),
                answer.text()
            )
        };
        let Some(Intent { text, shown }) = intent else {
            assert!(played.is_empty(), "no move was meant in:\n{}", report());
            self.tally.letters += 1;
            return;
        };
        let meant = [text.trim_start_matches("move ")];
        let is_asked = answer.has(&format!("Did you mean {shown}?"));
        if !played.is_empty() {
            assert_eq!(played, meant, "{}", report());
            self.tally.played_at_once += 1;
        } else if is_asked {
            assert_eq!(send(answer.reply("yes")).await.1, meant, "{}", report());
            self.tally.asked_rightly += 1;
        } else {
            println!("=== {shown} was missed in:\n{}", report());
            seated.sends(&text).await;
            self.collect(latest).await;
        }
        self.tally.letters += 1;
        self.tally.with_a_move += 1;
    }
}

#[tokio::test]
async fn no_letter_plays_an_unintended_move_goes_unanswered_or_leaks() {
    let (count, seed) = (number("SEALPOST_LETTERS", 175), number("SEALPOST_LETTERS_SEED", 1));
    let office = Office::with(&["--rate-limits=off"]).await;
    let player = async |handle| {
        let client = office.player(handle).await;
        (client, office.app.moderator().player_called(handle).await.unwrap().id)
    };
    let players = [player("alice").await, player("bob").await];
    let mut club =
        Club { office, players, rng: StdRng::seed_from_u64(seed as u64), tally: Tally::default() };
    // Alice never chooses a notation.
    for game in GAMES.iter().cycle() {
        let Some(left) = count.checked_sub(club.tally.letters).filter(|&left| left > 0) else {
            break;
        };
        let notation = notation::LANGUAGES.choose(&mut club.rng).unwrap().0;
        club.players[1].0.commands(&format!("notation {notation}")).await;
        for (client, _) in &club.players {
            client.commands(if club.rng.random() { "letters on" } else { "letters off" }).await;
        }
        club.play(game, left.min(LONGEST_GAME).min(count.div_ceil(GAMES.len()))).await;
    }
    let Tally { with_a_move, played_at_once, asked_rightly, .. } = club.tally;
    println!("{:?}", club.tally);
    assert!(
        100 * (played_at_once + asked_rightly) >= 95 * with_a_move && asked_rightly > 0,
        "{:?}",
        club.tally
    );
}
