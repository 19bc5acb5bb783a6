//! A seeded mutation fuzzer for the record reader and the audit. Most mutants are signed afresh,
//! and their commitments made to match, so that they reach the rules. For a longer run:
//!
//! ```sh
//! SEALPOST_FUZZ_ROUNDS=500000 cargo test --test table fuzz
//! ```

use std::panic::catch_unwind;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sealpost::{
    audit::{Evidence, audit, receipts_in_file},
    games::GAMES,
    record::{Chain, Closing, RecordFile, decode},
    seal::{Digest, GameId},
    table::{Fold, Hand},
};
use serde_json::{Value, json};

use crate::{hands::held_game, support::sim::signer};

const WORDS: &str = "|white|black|1|8|player|moderator|agent|round-1|try-1|spy|decoy|g1|WD|allow|\
    pass|e1g1|e7e8k|a1a1|i9j0|declare e1e8|ask a1a1|d1h5 perp me|d1h5 mate me|move |cheating|\
    unopened|timeout|abandoned|agreement|repetition|declined|aborted|ended|none|0s|2s|99999999d|960|\
    9999-12-30T22:00:00Z|-009999-01-03T00:00:00Z|\u{1b}[2J|\u{202e}|é|\r|\u{feff}|\"|\\|==|<a|&#";

fn mutate_entries(entries: &mut Vec<Value>, corpus: &[Vec<Value>], rng: &mut StdRng) {
    let words: Vec<&str> = WORDS.split('|').collect();
    let word = *words.choose(rng).unwrap();
    let mut other = corpus.choose(rng).unwrap().choose(rng).unwrap().clone();
    let (place, elsewhere) = (rng.random_range(..entries.len()), rng.random_range(..entries.len()));
    let at = entries[place]["at"].clone();
    match rng.random_range(0..10) {
        0 if entries.len() > 1 => drop(entries.remove(place)),
        1 => entries.truncate(place + 1),
        2 => entries.swap(place, elsewhere),
        3 => {
            other["at"] = at;
            entries.insert(place + 1, other);
        }
        4 => {
            let at = if rng.random() { json!("9999-12-30T22:00:00Z") } else { at };
            let seat = entries[elsewhere]["seat"].clone();
            entries
                .insert(place + 1, json!({"type": "end", "at": at, "seat": seat, "reason": word}));
        }
        5 => {
            let opened: Vec<_> = entries.iter().filter_map(|e| e["opening"].as_str()).collect();
            let Some(&old) = opened.choose(rng) else { return };
            let new = format!("{} {word}", old.rsplit_once(' ').map_or(old, |(start, _)| start));
            let swaps = [
                ("commitment", json!(Digest::of(old)), json!(Digest::of(&new))),
                ("opening", json!(old), json!(new)),
            ];
            for (field, old, new) in swaps {
                let found = entries.iter_mut().filter(|entry| entry[field] == old);
                found.for_each(|entry| entry[field] = new.clone());
            }
        }
        kind => {
            let entry = match kind {
                6 if entries[0]["options"].is_object() => &mut entries[0]["options"],
                _ => &mut entries[place],
            };
            let names: Vec<String> = entry.as_object().unwrap().keys().cloned().collect();
            let Some(name) = names.choose(rng) else { return };
            let odd =
                [json!(null), json!(u32::MAX), json!([word]), json!(true), other[name].take()];
            entry[name] = if rng.random() { json!(word) } else { odd.choose(rng).unwrap().clone() };
        }
    }
}

fn signed(entries: &[Value]) -> String {
    let mut chain = Chain::default();
    let lines = entries.iter().map(Value::to_string).inspect(|line| chain.push(line));
    let lines = lines.map(|line| line + "\n").collect();
    let receipt = signer().sign(GameId::from_bits(1), &chain);
    Closing { receipt, key: signer().public_key() }.close(lines)
}

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut StdRng) {
    let start = rng.random_range(..=bytes.len());
    let span = start..(start + rng.random_range(0..40)).min(bytes.len());
    let with = match rng.random_range(0..3) {
        0 => vec![rng.random()],
        1 => WORDS.split('|').collect::<Vec<_>>().choose(rng).unwrap().as_bytes().to_vec(),
        _ => bytes[span.clone()].repeat(rng.random_range(0..50)),
    };
    bytes.splice(span, with);
}

/// Does all that a client does with a record. Gives its lines, if it is sound.
fn read(bytes: &[u8], with_receipts: bool) -> Option<Vec<String>> {
    let receipts = if with_receipts { receipts_in_file(bytes).unwrap() } else { Vec::new() };
    let text = decode(bytes).ok()?;
    let report = audit(&text, &Evidence { receipts, key: Some(signer().public_key()) }).ok()?;
    assert!(!report.to_string().contains(|c: char| c.is_control() && c != '\n'));
    report.is_sound().then_some(())?;

    let lines = RecordFile::read(&text).unwrap().lines.into_iter().map(|(_, line)| line);
    let fold = Fold::replay(lines.clone(), |_, _| {}).unwrap();
    fold.rules().write(fold.steps(), 0..fold.steps().len(), fold.opened());
    for seat in fold.seats().iter() {
        fold.rules().show(Some(seat), fold.opened());
        Hand::new(&fold, seat, &[], &[]).duty();
    }
    Some(lines.map(String::from).collect())
}

#[test]
fn no_record_crashes_the_audit_and_none_passes_unsigned() {
    let rounds = std::env::var("SEALPOST_FUZZ_ROUNDS").map_or(300, |n| n.parse().unwrap());
    let games = GAMES.iter().flat_map(|game| (0..2).map(|seed| held_game(game, seed, 10)));
    let corpus: Vec<Vec<Value>> = games
        .map(|sim| sim.lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
        .collect();
    let rng = &mut StdRng::seed_from_u64(rounds);
    let mut sound = 0;
    for _ in 0..rounds {
        let mut entries = corpus.choose(rng).unwrap().clone();
        let is_damaged = rng.random_bool(0.2);
        for _ in 0..rng.random_range(1..3) * u32::from(!is_damaged) {
            mutate_entries(&mut entries, &corpus, rng);
        }
        let mut bytes = signed(&entries).into_bytes();
        for _ in 0..rng.random_range(1..4) * u32::from(is_damaged) {
            mutate_bytes(&mut bytes, rng);
        }
        let lines = catch_unwind(|| read(&bytes, is_damaged)).unwrap_or_else(|_| {
            panic!("the audit crashed on:\n{}", String::from_utf8_lossy(&bytes))
        });
        if let Some(lines) = lines {
            assert_eq!(lines, entries.iter().map(Value::to_string).collect::<Vec<_>>());
            sound += 1;
        }
    }
    assert!(sound > rounds / 50, "only {sound} mutants got through the whole audit");
}
