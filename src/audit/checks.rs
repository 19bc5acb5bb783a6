//! The checks of an audit, each of which passes or names a line and whose fault it is.

use std::collections::BTreeMap;

use super::{Evidence, Fault, Party};
use crate::{
    games::shorten,
    record::{Chain, Closing, Entry, Receipt, RecordFile},
    seal::{Digest, GameId},
    table::{BadLine, Fold},
};

/// In characters. The reason why a line is bad may quote the line.
const MAX_REASON: usize = 600;

/// A record folded as far as it goes.
pub(super) struct Replay {
    /// The state after the last good line, unless the first is bad.
    pub fold: Option<Fold>,
    pub bad: Option<BadLine>,
}

pub(super) fn replay(file: &RecordFile<'_>) -> Replay {
    let lines = || file.lines.iter().map(|&(_, line)| line);
    match Fold::replay(lines(), |_, _| {}) {
        Ok(fold) => {
            let cut_short =
                fold.unfinished_step().map(|why| BadLine { line: fold.lines(), why: why.into() });
            Replay { bad: fold.run_umpire(fold.opened()).err().or(cut_short), fold: Some(fold) }
        }
        Err(bad) => Replay {
            fold: Fold::replay(lines().take(bad.line - 1), |_, _| {}).ok(),
            bad: Some(bad),
        },
    }
}

/// Each check that applies, in words, with the fault that it found.
pub(super) fn run(
    file: &RecordFile<'_>,
    replay: &Replay,
    evidence: &Evidence,
) -> Vec<(String, Option<Fault>)> {
    let game = replay.fold.as_ref().map(|fold| fold.header().id);
    let receipts: Vec<&Receipt> =
        evidence.receipts.iter().filter(|receipt| Some(receipt.game) == game).collect();
    let digests = digests(file, receipts.iter().map(|receipt| receipt.lines));

    let signature = check_signature(file, game, digests[&file.lines.len()]);
    let party = if signature.is_none() { Party::Moderator } else { Party::File };
    let rules = replay.bad.as_ref().map(|bad| Fault {
        line: file.lines[bad.line - 1].0,
        party,
        why: shorten(&bad.why, MAX_REASON).into(),
    });
    let mut checks = vec![
        ("The moderator signed every line".to_owned(), signature),
        (rules_checked(replay).to_owned(), rules),
    ];

    if let Some((line, closing)) = &file.closing {
        if let Some(key) = evidence.key {
            let why = format!("The record is signed by the key {}, not by {key}.", closing.key);
            let fault =
                (key != closing.key).then_some(Fault { line: *line, party: Party::File, why });
            checks.push(("The key is the one expected".into(), fault));
        }
        for receipt in receipts {
            let fault = check_receipt(file, closing, receipt, digests.get(&receipt.lines), party);
            checks.push((
                format!("The record agrees with your receipt for {} lines", receipt.lines),
                fault,
            ));
        }
    }
    checks
}

fn rules_checked(replay: &Replay) -> &'static str {
    match &replay.fold {
        Some(fold) if fold.rules().umpire().is_some() && fold.outcome().is_some() => {
            "Each opening matches its commitment, the umpire told the truth, and the result follows"
        }
        Some(fold) if fold.outcome().is_some() => {
            "Each opening matches its commitment, each action was legal or forfeited for, and the result follows"
        }
        _ => "Each line follows by the rules from those before it",
    }
}

/// The hash of the whole record, and of its first lines for each of `counts`.
pub(super) fn digests(
    file: &RecordFile<'_>,
    counts: impl Iterator<Item = usize>,
) -> BTreeMap<usize, Digest> {
    let counts: std::collections::BTreeSet<usize> = counts.chain([file.lines.len()]).collect();
    let mut chain = Chain::default();
    let mut digests = BTreeMap::new();
    for (_, line) in &file.lines {
        chain.push(line);
        if counts.contains(&chain.lines()) {
            digests.insert(chain.lines(), chain.digest());
        }
    }
    digests
}

fn check_signature(file: &RecordFile<'_>, game: Option<GameId>, digest: Digest) -> Option<Fault> {
    let fault = |line, why: String| Some(Fault { line, party: Party::File, why });
    let count = file.lines.len();
    let Some((line, Closing { receipt, key })) = &file.closing else {
        return fault(
            file.lines[count - 1].0,
            "The record does not close with a receipt, so nobody has signed it.".into(),
        );
    };
    if !receipt.is_signed_by(key) {
        fault(*line, "The closing receipt is not signed by the key beside it.".into())
    } else if receipt.lines != count {
        fault(
            *line,
            format!("The moderator signed {} lines, and there are {count}.", receipt.lines),
        )
    } else if receipt.digest != digest || game.is_some_and(|game| game != receipt.game) {
        fault(*line, "The lines above are not those that the moderator signed.".into())
    } else {
        None
    }
}

fn check_receipt(
    file: &RecordFile<'_>,
    closing: &Closing,
    receipt: &Receipt,
    digest: Option<&Digest>,
    party: Party,
) -> Option<Fault> {
    let (count, signed) = (file.lines.len(), receipt.lines);
    let line = file.lines[signed.clamp(1, count) - 1].0;
    let (party, why) = match digest {
        _ if !receipt.is_signed_by(&closing.key) => {
            (Party::File, "Your receipt and this record are not signed by the same key.".to_owned())
        }
        Some(digest) if *digest == receipt.digest => return None,
        Some(_) => (
            party,
            format!(
                "The first {signed} lines are not those of your receipt: history was rewritten."
            ),
        ),
        None if closing.receipt.lines == count && is_finished(file) => (
            party,
            format!(
                "Your receipt is for {signed} lines, and the record ends at {count}: history was shortened."
            ),
        ),
        None => (
            Party::File,
            format!(
                "Your receipt is for {signed} lines, and the record has {count}. It is an old copy, or was shortened."
            ),
        ),
    };
    Some(Fault { line, party, why })
}

fn is_finished(file: &RecordFile<'_>) -> bool {
    file.lines
        .last()
        .is_some_and(|(_, line)| matches!(serde_json::from_str(line), Ok(Entry::Result { .. })))
}
