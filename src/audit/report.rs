//! What an audit found, for people and as JSON.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use crate::{
    games::all_of,
    record::{GameResult, Handle, Holder, PublicKey},
    seal::{Commitment, GameId, Seat, SlipName},
};

/// The most unopened slips that a summary names.
const NAMED_SLIPS: usize = 20;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    pub verdict: Verdict,
    /// What makes the record unsound: the fault on its earliest line.
    pub fault: Option<Fault>,
    pub id: Option<GameId>,
    pub game: Option<&'static str>,
    pub title: Option<&'static str>,
    pub players: BTreeMap<Seat, Handle>,
    pub result: Option<GameResult>,
    /// The result in a sentence.
    pub outcome: Option<String>,
    /// In the order in which they were sealed.
    pub slips: Vec<SlipReport>,
    pub forfeits: Vec<Finding>,
    pub moments: Vec<Moment>,
    pub checks: Vec<Check>,
    pub lines: usize,
    pub key: Option<PublicKey>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Sound,
    /// The game is not finished.
    SoundSoFar,
    #[default]
    Unsound,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// Counted from 1, in the file as it was given.
    pub line: usize,
    pub party: Party,
    pub why: String,
}

/// Whose fault an unsound record is. It is never a player's: a sound record shows them forfeit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    /// It signed what is wrong.
    Moderator,
    /// No signature proves who is wrong: the file may be altered, or only an old copy.
    File,
}

#[derive(Debug, Clone, Serialize)]
pub struct SlipReport {
    pub seat: Seat,
    pub slip: SlipName,
    pub holder: Holder,
    /// Whether it holds one turn's action, of which a game may have hundreds.
    pub is_action: bool,
    pub commitment: Commitment,
    /// Absent while it is unopened.
    pub value: Option<String>,
    /// The value in words: "the knight on g1".
    pub meaning: Option<String>,
    pub opening: Option<String>,
}

/// A player's forfeit.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub seat: Seat,
    /// `cheating` or `unopened`.
    pub reason: &'static str,
    pub why: String,
}

/// Something in the play that the secrets explain.
#[derive(Debug, Clone, Serialize)]
pub struct Moment {
    pub line: usize,
    /// How many steps of the game's history come before it.
    pub step: usize,
    pub text: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub what: String,
    pub passed: bool,
}

impl Report {
    pub fn is_sound(&self) -> bool {
        self.verdict != Verdict::Unsound
    }

    /// The verdict in a sentence or two.
    pub fn summary(&self) -> String {
        if let Some(Fault { line, party, why }) = &self.fault {
            let blame = match party {
                Party::Moderator => "This is the moderator's fault: it signed this record.",
                Party::File => {
                    "This alone does not put the moderator at fault: the file may be altered or out \
                     of date, or may not belong with the key or the receipt that it was checked against."
                }
            };
            return format!("The record is unsound at line {line}. {why} {blame}");
        }
        let shut = self.slips.iter().filter(|slip| slip.value.is_none());
        let (actions, secrets): (Vec<_>, Vec<_>) = shut.partition(|slip| slip.is_action);
        let names = secrets.iter().map(|slip| format!("{}'s {}", slip.seat.title(), slip.slip));
        let more = secrets.len().checked_sub(NAMED_SLIPS + 1).map(|n| format!("{} more", n + 1));
        let shut = all_of(
            names
                .take(NAMED_SLIPS)
                .chain(more)
                .chain((!actions.is_empty()).then(|| format!("{} sealed actions", actions.len()))),
        );
        let verdict = if self.verdict == Verdict::Sound { "sound" } else { "sound so far" };
        match shut.is_empty() {
            true => format!("The record is {verdict}."),
            false => format!("The record is {verdict}. Unopened: {shut}."),
        }
    }

    fn write_slips(&self, out: &mut Vec<String>) {
        let (actions, secrets): (Vec<_>, Vec<_>) =
            self.slips.iter().partition(|slip| slip.is_action);
        for slip in secrets {
            let value = slip.meaning.as_deref().or(slip.value.as_deref()).unwrap_or("unopened");
            let holder = match slip.holder {
                Holder::Moderator => "the moderator",
                Holder::Player => "the player",
            };
            out.push(format!(
                "  {}'s {}: {value} (held by {holder})",
                slip.seat.title(),
                slip.slip
            ));
            out.push(format!("    commitment {}", slip.commitment));
            out.extend(slip.opening.iter().map(|opening| format!("    opening    {opening}")));
        }
        if !actions.is_empty() {
            let opened = actions.iter().filter(|slip| slip.value.is_some()).count();
            out.push(format!(
                "  {} actions were sealed as they were made, and {opened} are open.",
                actions.len()
            ));
        }
    }
}

/// The story as plain text. Control characters in players' text are escaped, so that it is safe to
/// print on a terminal.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Vec::new();
        if let (Some(title), Some(id)) = (self.title, self.id) {
            out.push(format!("{title}, game {id}"));
            out.push(all_of(
                self.players.iter().map(|(seat, handle)| format!("{handle} ({})", seat.title())),
            ));
            out.extend(self.outcome.clone());
        }
        let mut slips = Vec::new();
        self.write_slips(&mut slips);
        let check = |check: &Check| {
            format!("  {} {}", if check.passed { "ok    " } else { "FAILED" }, check.what)
        };
        for (title, lines) in [
            ("Secrets", slips),
            (
                "Forfeits",
                self.forfeits
                    .iter()
                    .map(|finding| format!("  {}: {}", finding.reason, finding.why))
                    .collect(),
            ),
            (
                "What the secrets explain",
                self.moments.iter().map(|moment| format!("  {}", moment.text)).collect(),
            ),
            ("Checks", self.checks.iter().map(check).collect()),
        ] {
            if !lines.is_empty() {
                out.extend([String::new(), title.into()].into_iter().chain(lines));
            }
        }
        out.push(String::new());
        out.extend(self.key.map(|key| format!("Key: {key}")));
        out.push(self.summary());
        out.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))
    }
}

/// Escapes whatever a terminal would act on, or would reorder text for.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            // The mark keeps the next line from passing for one of ours.
            true if c == '\n' => safe.push_str("\n    | "),
            true => safe.extend(c.escape_unicode()),
            false => safe.push(c),
        }
    }
    safe
}
