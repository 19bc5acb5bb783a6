//! What each released version made still opens. `tests/releases/make` keeps a release's files.
//!
//! If these fail after a migration was edited, put it back and add a new one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sealpost::audit::{Evidence, Verdict, audit};
use serde_json::Value;

use super::rig::{Node, Relay, eventually, program, succeeds};
use crate::app::{Answer, Client, Seated, Storage};

fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir("tests/releases").unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

/// Alice's view of each game as it was, with its record.
fn games(release: &Path) -> Vec<(Value, String)> {
    let views = fs::read_to_string(release.join("views.jsonl")).unwrap();
    let game = |line| {
        let view: Value = serde_json::from_str(line).unwrap();
        let path = release.join(format!("records/{}.jsonl", view["id"].as_str().unwrap()));
        (view, fs::read_to_string(path).unwrap())
    };
    views.lines().map(game).collect()
}

fn verdict(record: &str) -> Verdict {
    audit(record, &Evidence::default()).unwrap().verdict
}

async fn games_go_on(release: &Path, storage: &Storage) {
    fs::copy(release.join("sealpost.key"), storage.key_file()).unwrap();
    let outbox = succeeds(program(storage, &["outbox"]));
    assert!(outbox.contains("mails are waiting") && !outbox.contains("unreadable"), "{outbox}");

    let node = Node::start(storage, &[]);
    let tokens: Value =
        serde_json::from_slice(&fs::read(release.join("tokens.json")).unwrap()).unwrap();
    let token = tokens["alice"].as_str().map(str::to_owned);
    let client = Client { token, ..node.stranger() };
    for (then, record) in games(release) {
        let alice = Seated { client: client.clone(), game: then["id"].as_str().unwrap().into() };
        let served = async || client.get(&format!("/games/{}/record", alice.game)).await.text;
        assert_eq!(served().await, record);
        let now = alice.view().await;
        for (name, value) in then.as_object().unwrap() {
            assert_eq!(&now[name], value, "{name} of {then}");
        }
        if now["status"] == "playing" {
            if then["game"] == "secret-agent" && then["turn"] == 0 {
                assert_eq!(alice.sends("e4").await["turn"], 2, "bob has a conditional move");
            }
            alice.sends("resign").await;
        }
        assert_eq!(verdict(&served().await), Verdict::Sound, "{then}");
    }
}

#[test]
fn released_records_audit_as_they_did() {
    for (view, record) in releases().iter().flat_map(|release| games(release)) {
        let is_over = view["status"] == "finished";
        assert_eq!(verdict(&record), if is_over { Verdict::Sound } else { Verdict::SoundSoFar });
    }
}

#[tokio::test]
async fn a_released_database_opens_and_its_games_go_on() {
    for release in releases() {
        let storage = Storage::on(None).await;
        fs::copy(release.join("sealpost.db"), storage.folder().join("sealpost.db")).unwrap();
        games_go_on(&release, &storage).await;
    }
}

#[tokio::test]
async fn a_released_backup_restores_and_its_games_go_on() {
    for release in releases() {
        let (storage, backup) = (Storage::new().await, release.join("backup.jsonl"));
        succeeds(program(&storage, &["restore", backup.to_str().unwrap()]));
        games_go_on(&release, &storage).await;
    }
}

/// Version 0.1 did not store who had invited whom, which games were an event's, or which turn an
/// unsent mail was about. `waiting/` is a backup with one game of each kind.
#[tokio::test]
async fn what_version_0_1_left_waiting_comes_under_todays_rules() {
    let (release, storage) = (Path::new("tests/releases/0.1.0"), Storage::new().await);
    succeeds(program(
        &storage,
        &["restore", release.join("waiting/backup.jsonl").to_str().unwrap()],
    ));
    fs::copy(release.join("sealpost.key"), storage.key_file()).unwrap();
    let names: Value =
        serde_json::from_slice(&fs::read(release.join("waiting/names.json")).unwrap()).unwrap();
    let node = Node::start(&storage, &Relay::dead().options());
    let seated = |player: &str, game: &str| Seated {
        client: Client { token: names[player].as_str().map(Into::into), ..node.stranger() },
        game: names[game].as_str().unwrap().into(),
    };

    assert!(seated("bob", "event_game").tries("abort").await.refused(422).contains("event"));
    seated("bob", "event_game").sends("block alice").await;
    assert_eq!(seated("alice", "invitation").view().await["result"]["reason"], "declined");

    // Bob has two seconds for his move, from when his mail leaves.
    let deadline = async || seated("alice", "untold").view().await["deadline"].take();
    let first = deadline().await;
    eventually("the deadline moves", async || (deadline().await != first).then_some(())).await;
    seated("alice", "untold").tries("claim").await.refused(422);
}

/// In version 0.1 only a browser knew that its player held their own secrets. `held/` is a backup
/// with two such players. The other backup has players who held one through the API alone.
#[tokio::test]
async fn whoever_held_a_secret_in_a_browser_under_version_0_1_holds_the_next() {
    let release = Path::new("tests/releases/0.1.0");
    let restored = async |backup: &str| {
        let storage = Storage::new().await;
        succeeds(program(&storage, &["restore", release.join(backup).to_str().unwrap()]));
        fs::copy(release.join("sealpost.key"), storage.key_file()).unwrap();
        (Node::start(&storage, &[]), storage)
    };
    let read = |name| serde_json::from_slice::<Value>(&fs::read(release.join(name)).unwrap());

    let (node, _storage) = restored("held/backup.jsonl").await;
    for browser in read("held/browsers.json").unwrap()["browsers"].as_array().unwrap() {
        let cookie = format!("sealpost={}", browser["session"].as_str().unwrap());
        let request = node.stranger().http.get(format!("{}/account", node.url));
        let page = Answer::to(request.header("cookie", cookie)).await.text;
        assert!(page.contains("You hold the secrets that you seal."), "{page}");
    }

    let (node, _storage) = restored("backup.jsonl").await;
    for token in read("tokens.json").unwrap().as_object().unwrap().values() {
        let client = Client { token: token.as_str().map(Into::into), ..node.stranger() };
        assert_eq!(client.get("/me").await.ok()["custody"], "moderator");
    }
}
