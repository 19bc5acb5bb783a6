//! One mail for many games, and the daily digest.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::office::{Draft, Office, Sent};
use crate::app::{Client, TestGame};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const ALICE: &str = "alice@example.org";

async fn players(office: &Office) -> [Client; 2] {
    [office.player("alice").await, office.player("bob").await]
}

/// Games in which it is alice's turn, as White.
async fn games<const N: usize>(players: &[Client; 2], options: Value) -> [TestGame; N] {
    let mut games = Vec::new();
    for _ in 0..N {
        let game = TestGame::between(
            players[0].clone(),
            players[1].clone(),
            "secret-agent",
            options.clone(),
        );
        games.push(game.await.sealed("c8", "c1").await);
    }
    games.try_into().ok().unwrap()
}

async fn list(office: &Office) -> Sent {
    office.rest().await;
    office.send(&Draft::new(ALICE, "games")).await;
    office.next(ALICE).await
}

async fn moves(game: &TestGame) -> usize {
    game.white.view().await["turn"].as_u64().unwrap() as usize
}

fn tag(game: &TestGame) -> &str {
    &game.id[..4]
}

#[tokio::test]
async fn each_line_of_a_reply_stands_or_falls_alone() {
    let office = Office::new().await;
    let all: [TestGame; 6] = games(&players(&office).await, json!({})).await;
    let list = list(&office).await.says("6 games are waiting for you.").says("Deadline:");
    assert_eq!(list.header("Subject"), "Your move: your games");
    let [a, b, c, d, e, f] = all.each_ref().map(tag);
    all[3].play("e4 e5").await;
    office.rest().await;

    let typed = format!(
        "Hello,\n\n{a} e4\n[{}]: 1. Nf3\n{b} say Enjoy\n{c} e5\n{d} d4\n{e} Sf3\n{f} resign\n\nresign\nvacation 2d\n\nOff to the coast.\n\nCheers,\nAlice",
        b.to_uppercase()
    );
    let reply = list.reply(&typed);
    office.send(&reply).await;
    office.send(&reply).await;
    let (own, bobs): (Vec<_>, Vec<_>) =
        office.rest().await.into_iter().partition(|mail| mail.to == ALICE);
    let answers: Vec<_> =
        own.iter().filter(|mail| mail.header("Auto-Submitted") == "auto-replied").collect();
    let [answer] = answers[..] else { panic!("{} answers", answers.len()) };
    for words in [
        format!("{a}: You played e4."),
        format!("{b}: You played Nf3."),
        format!("Not done: {c}: Your pawn on e2 cannot go to e5."),
        format!("Not done: {d}: That answers an earlier position"),
        format!("Did you mean 1. Nf3 in {e}? Reply yes."),
        format!("{f}: You resigned."),
        "“resign” has no tag".into(),
        "Your clocks are stopped for 2 days.".into(),
    ] {
        answer.clone().says(&words);
    }
    assert!(
        bobs.iter().any(|mail| mail.has("| Enjoy")) && !bobs.iter().any(|mail| mail.has("coast"))
    );
    let answer = office.reply(answer, "yes").await.says(&format!("{e}: You played Nf3."));
    office.reply(&answer, &format!("{d} d4")).await.says("You played d4.");
    let mut played = Vec::new();
    for game in &all {
        played.push(moves(game).await);
    }
    assert_eq!(played, [1, 1, 0, 3, 1, 0]);
}

#[tokio::test]
async fn an_unedited_list_plays_nothing_and_a_tag_needs_the_list() {
    let office = Office::new().await;
    let [game, other] = games(&players(&office).await, json!({})).await;
    game.play("e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nxd4").await;
    let turn = office
        .rest()
        .await
        .into_iter()
        .rfind(|mail| mail.to == ALICE && mail.game() == other.id)
        .unwrap();
    let list = list(&office).await.says("bob played Nxd4.");
    let copied = list.text().replace("[Sealpost]", "").replace("[/Sealpost]", "");
    for typed in [
        copied.clone(),
        copied.replace('\n', " "),
        format!("{} Qxd4\nor Be3", tag(&game)),
        "Qxd4".into(),
    ] {
        assert!(!office.reply(&list, &typed).await.has("You played"), "{typed}");
    }
    assert!(!office.reply(&turn, &format!("{} Qxd4", tag(&game))).await.has("You played"));
    assert_eq!([moves(&game).await, moves(&other).await], [8, 0]);

    office.send(&list.reply(&format!("{} show", tag(&game)))).await;
    let board = office.rest().await.into_iter().find(|mail| mail.has("Moves: 1. e4")).unwrap();
    office.reply(&board, "Qxd4").await.says("You played Qxd4.");
}

#[test]
fn no_tag_of_a_new_game_can_be_misread() {
    use sealpost::{mail::read::could_be_misread, seal::GameId};
    for _ in 0..3000 {
        let id = GameId::random();
        assert!(!could_be_misread(&id.as_str()[..4]), "{id}");
    }
    for tag in ["e2e4", "5254", "nbd2", "bxc3", "draw", "send", "name"] {
        assert!(could_be_misread(tag), "{tag}");
    }
}

/// An office at noon, in which alice gets a digest.
async fn office_with_digest() -> (Office, [Client; 2]) {
    let office = Office::new().await;
    let now = office.app.moderator().now();
    let noon = (now + HOUR * 24).to_zoned_datetime(jiff::tz::TimeZone::UTC).date().at(12, 0, 0, 0);
    let noon = noon.to_zoned_datetime(jiff::tz::TimeZone::UTC).unwrap().timestamp();
    office.app.advance(now.duration_until(noon)).await;
    let players = players(&office).await;
    players[0].commands("digest daily").await;
    (office, players)
}

async fn turn_mails(office: &Office) -> Vec<Sent> {
    let is_turn = |mail: &Sent| mail.to == ALICE && mail.header("Subject").contains("Your move");
    office.rest().await.into_iter().filter(is_turn).collect()
}

#[tokio::test]
async fn a_digest_takes_the_place_of_turn_mails_and_costs_no_time() {
    let (office, players) = office_with_digest().await;
    let all: [TestGame; 3] = games(&players, json!({"turn_time": "3d"})).await;
    all[0].white.sends("e4").await;
    all[0].black.sends("e5\nsay Symmetry!\ndraw").await;
    assert!(turn_mails(&office).await.is_empty());
    office.app.advance(HOUR * 18).await;
    assert!(turn_mails(&office).await.is_empty());

    office.app.advance(HOUR + SignedDuration::from_mins(1)).await;
    let digest = office
        .next(ALICE)
        .await
        .says("3 games are waiting")
        .says("| Symmetry!")
        .says("offered a draw");
    let is_noted = async || office.app.storage.count("SELECT 1 FROM outbox").await == 0;
    super::office::until("the notices to be removed", is_noted).await;
    office.is_silent().await;
    let now = office.app.moderator().now();
    office.app.advance(HOUR * 24).await;
    office.is_silent().await;
    for game in &all {
        let deadline: jiff::Timestamp =
            game.white.view().await["deadline"].as_str().unwrap().parse().unwrap();
        assert!(
            now.duration_until(deadline).as_mins() / 10 == (HOUR * 72).as_mins() / 10 - 1,
            "{deadline}"
        );
    }
    office.reply(&digest, &format!("{} Nf3", tag(&all[0]))).await.says("You played Nf3.");
}

#[tokio::test]
async fn a_quick_game_does_not_wait_for_a_digest_and_neither_does_any_once_it_is_off() {
    let (office, players) = office_with_digest().await;
    let [quick] = games(&players, json!({"turn_time": "1d"})).await;
    let [slow] = games(&players, json!({})).await;
    assert_eq!(turn_mails(&office).await.iter().map(Sent::game).collect::<Vec<_>>(), [quick.id]);
    players[0].commands("digest off").await;
    assert_eq!(turn_mails(&office).await.iter().map(Sent::game).collect::<Vec<_>>(), [slow.id]);
}

#[tokio::test]
async fn a_digest_that_cannot_be_sent_starts_no_clock() {
    let (office, players) = office_with_digest().await;
    let [game] = games(&players, json!({"turn_time": "2d 1h"})).await;
    office.rest().await;
    office.relay.is_down.store(true, std::sync::atomic::Ordering::SeqCst);
    office.app.advance(HOUR * 20).await;
    super::office::until("a try", async || !office.relay.put_off.lock().is_empty()).await;
    office.app.advance(HOUR * 40).await;
    game.black.tries("claim").await.refused(422);
    office.relay.is_down.store(false, std::sync::atomic::Ordering::SeqCst);
    office.app.advance(HOUR * 2).await;
    office.next(ALICE).await.says("One game is waiting for you.");
}

#[tokio::test]
async fn a_second_thought_with_no_tag_makes_every_line_a_question() {
    let office = Office::new().await;
    let all: [TestGame; 2] = games(&players(&office).await, json!({})).await;
    let (list, [a, b]) = (list(&office).await, all.each_ref().map(tag));
    for thought in ["Sorry, I mean Nc3", "Only joking!"] {
        let answer = office.reply(&list, &format!("{a} d4\n{b} resign\n\n{thought}")).await;
        assert!(!answer.says("Did you mean").has("You resigned"));
        assert_eq!(moves(&all[0]).await, 0);
    }
}
