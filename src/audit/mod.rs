//! The audit: replays a record, and says whether the moderator and the players kept to the rules.
//!
//! It needs nothing but the record. `docs/record.md` says what it does and does not prove.

mod checks;
mod kept;
mod report;
mod story;

pub use kept::{receipts_in_file, telling_receipts};
pub use report::{Check, Fault, Finding, Moment, Party, Report, SlipReport, Verdict, printable};

use crate::{
    games,
    record::{MAX_RECEIPTS, PublicKey, Receipt, RecordFile, Unreadable},
    table::Fold,
};

/// What the auditor has from elsewhere to hold the record to.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// Receipts kept during play. Those for other games are passed over.
    pub receipts: Vec<Receipt>,
    pub key: Option<PublicKey>,
}

pub fn audit(text: &str, evidence: &Evidence) -> Result<Report, Unreadable> {
    Ok(Audit::of(RecordFile::read(text)?, evidence)?.report())
}

/// A record that has been checked. Telling its story takes a second replay, which not all need.
pub struct Audit<'a> {
    file: RecordFile<'a>,
    replay: checks::Replay,
    checks: Vec<(String, Option<Fault>)>,
}

impl<'a> Audit<'a> {
    pub fn of(file: RecordFile<'a>, evidence: &Evidence) -> Result<Self, Unreadable> {
        if evidence.receipts.len() > MAX_RECEIPTS {
            return Err(Unreadable::TooManyReceipts(MAX_RECEIPTS));
        }
        check_rules_are_known(file.lines[0].1)?;
        let replay = checks::replay(&file);
        Ok(Self { checks: checks::run(&file, &replay, evidence), file, replay })
    }

    /// The fault on the earliest line.
    pub fn fault(&self) -> Option<&Fault> {
        let faults = self.checks.iter().rev().filter_map(|(_, fault)| fault.as_ref());
        faults.min_by_key(|fault| fault.line)
    }

    pub fn report(&self) -> Report {
        let story = story::tell(&self.file, &self.replay);
        let check = |(what, fault): &(String, Option<Fault>)| Check {
            what: what.clone(),
            passed: fault.is_none(),
        };
        Report {
            verdict: self.fault().map_or(story.verdict, |_| Verdict::Unsound),
            checks: self.checks.iter().map(check).collect(),
            fault: self.fault().cloned(),
            ..story
        }
    }

    /// The game as far as its lines are good.
    pub fn fold(&self) -> Option<&Fold> {
        self.replay.fold.as_ref()
    }

    pub fn into_fold(self) -> Option<Fold> {
        self.replay.fold
    }
}

fn check_rules_are_known(header: &str) -> Result<(), Unreadable> {
    #[derive(serde::Deserialize)]
    struct Named {
        game: String,
        rules: u32,
    }

    match serde_json::from_str(header) {
        Ok(Named { game, rules }) if !games::find(&game).is_ok_and(|known| known.knows(rules)) => {
            Err(Unreadable::UnknownRules { game: games::excerpt(&game).into(), rules })
        }
        _ => Ok(()),
    }
}
