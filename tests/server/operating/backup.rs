//! `sealpost backup` and `sealpost restore`.

use std::{collections::BTreeSet, fs, process::Command};

use sealpost::audit::Verdict;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::rig::{Load, Node, Postgres, fails, program, start_games, succeeds};
use crate::app::{Storage, TestGame};

fn back_up(storage: &Storage) -> String {
    succeeds(program(storage, &["backup", "-"]))
}

fn restoring(storage: &Storage, backup: &str) -> Command {
    let path = storage.folder().join("backup.jsonl");
    fs::write(&path, backup).unwrap();
    program(storage, &["restore", path.to_str().unwrap()])
}

/// Each row with its table, in an order that is the same on both kinds of database.
fn rows(backup: &str) -> BTreeSet<(&str, &str)> {
    let (mut table, mut rows) = ("", BTreeSet::new());
    for line in backup.lines() {
        match line.starts_with('[') {
            true => assert!(rows.insert((table, line))),
            false => table = line,
        }
    }
    rows
}

/// Restores a backup, sees that no row is different, and serves it.
fn revive(backup: &str, from: &Storage, into: &Storage) -> Node {
    succeeds(restoring(into, backup));
    assert_eq!(rows(&back_up(into)), rows(backup));
    fs::copy(from.key_file(), into.key_file()).unwrap();
    Node::start(into, &[])
}

async fn finish(game: &TestGame) {
    if game.white.view().await["status"] != "finished" {
        game.white.sends("resign").await;
    }
    assert_eq!(game.audit().await.verdict, Verdict::Sound);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_can_plan_its_reads_straight_after_a_restore() {
    let (postgres, from) = (Postgres::new(), Storage::on(None).await);
    let into = postgres.storage().await;
    Node::start(&from, &[]).game().await;
    succeeds(restoring(&into, &back_up(&from)));
    let mut database = PgConnection::connect(into.database_url.as_ref().unwrap()).await.unwrap();
    let known = "SELECT tablename::text FROM pg_stats
        WHERE attname = 'game_id' AND tablename IN ('held', 'seats', 'timers') ORDER BY 1";
    let known: Vec<String> = sqlx::query_scalar(known).fetch_all(&mut database).await.unwrap();
    assert_eq!(known, ["held", "seats", "timers"]);
}

#[tokio::test]
async fn a_game_goes_on_from_a_backup_taken_while_serving() {
    let (from, into) = (Storage::on(None).await, Storage::new().await);
    let node = Node::start(&from, &[]);
    let game = node.game().await;
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").await;
    game.white.sends("say \"it's\" \\ ♞ '); DROP TABLE games; --").await;
    game.white
        .client
        .call(reqwest::Method::PUT, "/me/email", Some(json!({"email": "alice@example.org"})))
        .await
        .ok();

    let backup = back_up(&from);
    for secret in ["sealpost-slip-v1", game.black.client.token.as_ref().unwrap()] {
        assert!(!backup.contains(secret));
    }
    let revived = revive(&backup, &from, &into);
    let same = revived.reach(&game);
    assert_eq!(same.record().await, game.record().await);
    same.black.sends("declare Ne5").await;
    finish(&same).await;
}

#[tokio::test]
async fn a_backup_that_is_cut_short_or_changed_restores_nothing() {
    let (from, into) = (Storage::on(None).await, Storage::new().await);
    Node::start(&from, &[]).game().await;
    let backup = back_up(&from);
    let all_but_the_last_line = backup.trim_end().rsplit_once('\n').unwrap().0;
    let without_bob = backup.lines().filter(|line| !line.starts_with("[\"bob\""));
    let damaged = [
        backup[..40].to_owned(),
        backup[..backup.len() / 2].to_owned(),
        format!("{all_but_the_last_line}\n"),
        without_bob.collect::<Vec<_>>().join("\n"),
        backup.replace("alice", "carol"),
        backup.replace("\"table\":\"seats\"", "\"table\":\"seats\\\"; --\""),
        backup.repeat(2),
    ];
    for copy in damaged {
        let why = fails(restoring(&into, &copy));
        assert!(
            why.contains("nothing was restored") && why.contains("cut short or damaged"),
            "{why}"
        );
    }
    for other in ["", "SQLite format 3\0"] {
        assert!(fails(restoring(&into, other)).contains("it is not a backup"));
    }
    for newer in
        [backup.replacen("\"schema\":", "\"schema\":999", 1), backup.replacen("-v1", "-v2", 1)]
    {
        assert!(fails(restoring(&into, &newer)).contains("made by a newer version"));
    }

    assert!(fails(program(&into, &["backup", "-"])).contains("no server has run there"));
    revive(&backup.replace('\n', "\r\n"), &from, &into);
}

#[tokio::test]
async fn a_restore_never_overwrites_a_database_nor_a_backup_anything_but_a_backup() {
    let storage = Storage::new().await;
    Node::start(&storage, &[]).game().await;
    let before = back_up(&storage);
    assert!(fails(restoring(&storage, &before)).contains("the database is not empty"));
    assert_eq!(rows(&back_up(&storage)), rows(&before));

    let (key, path) = (fs::read(storage.key_file()).unwrap(), storage.folder().join("nightly"));
    let why = fails(program(&storage, &["backup", storage.key_file().to_str().unwrap()]));
    assert!(why.contains("is not a backup") && fs::read(storage.key_file()).unwrap() == key);
    for _night in 0..2 {
        succeeds(program(&storage, &["backup", path.to_str().unwrap()]));
        assert_eq!(rows(&fs::read_to_string(&path).unwrap()), rows(&before));
    }
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o777, 0o600);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_backup_under_load_restores_to_the_same_records_on_both_stores() {
    let postgres = Postgres::new();
    for from in [Storage::on(None).await, postgres.storage().await] {
        let node = Node::start(&from, &["--rate-limits=off"]);
        let first = node.game().await;
        let games = start_games(&first.white.client, &first.black.client, 8).await;
        let mut load = Load::on(&games, &[&node]);
        load.plays(160).await;
        let answered = load.played();
        let backup = back_up(&from);
        load.plays(20).await;
        load.stop().await;

        let mut copies = Vec::new();
        for into in [Storage::on(None).await, postgres.storage().await] {
            let revived = revive(&backup, &from, &into);
            load.check(&answered, &revived).await;
            let mut records = Vec::new();
            for game in games.iter() {
                let (record, later) = (revived.reach(game).record().await, game.record().await);
                let (lines, _receipt) = record.trim_end().rsplit_once('\n').unwrap();
                assert!(later.starts_with(lines));
                records.push(record);
            }
            copies.push(records);

            let mut more = Load::on(&games, &[&revived]);
            more.plays(20).await;
            more.stop().await;
            for game in games.iter() {
                finish(&revived.reach(game)).await;
            }
        }
        assert_eq!(copies[0], copies[1]);
    }
}
