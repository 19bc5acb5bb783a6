//! What a record tells, now that its secrets are open.

use super::{Finding, Moment, Report, SlipReport, Verdict, checks::Replay};
use crate::{
    record::{Entry, GameResult, RecordFile},
    seal::{Seat, SlipName},
    table::{Fold, SlipRef, outcome_in_words},
};

pub(super) fn tell(file: &RecordFile<'_>, replay: &Replay) -> Report {
    let report = Report {
        lines: file.lines.len(),
        key: file.closing.as_ref().map(|(_, c)| c.key),
        ..Report::default()
    };
    let Some(fold) = &replay.fold else {
        return report;
    };
    let slips = fold.slip_index();
    let slips = slips.range(0..slips.count()).map(|slip| SlipReport::new(fold, slip));
    let forfeits: Vec<Finding> = fold
        .departures()
        .iter()
        .filter_map(|left| {
            Some(Finding { seat: left.seat, reason: left.reason.code, why: left.cause.clone()? })
        })
        .collect();
    let is_honest = replay.bad.is_none() && forfeits.is_empty();
    Report {
        verdict: if fold.outcome().is_some() { Verdict::Sound } else { Verdict::SoundSoFar },
        id: Some(fold.header().id),
        game: Some(fold.game().name),
        title: Some(fold.game().title),
        players: fold.joined().clone(),
        result: fold.outcome().map(GameResult::from),
        outcome: fold.outcome().map(outcome_in_words),
        slips: slips.collect(),
        moments: if is_honest { moments(file, fold) } else { Vec::new() },
        forfeits,
        ..report
    }
}

impl SlipReport {
    pub fn new(fold: &Fold, (seat, name, slip): SlipRef<'_>) -> Self {
        Self {
            seat,
            slip: name.clone(),
            holder: slip.holder,
            is_action: slip.covers,
            commitment: slip.commitment,
            value: slip
                .opening
                .as_ref()
                .map(|opening| fold.rules().customs().text_of_slip(opening.value()).into()),
            meaning: meaning(fold, seat, name),
            opening: slip.opening.as_ref().map(|opening| opening.line()),
        }
    }
}

/// The label of the choice that an opened slip makes, if the slip is a whole answer.
fn meaning(fold: &Fold, seat: Seat, name: &SlipName) -> Option<String> {
    let value = fold.opened().get(seat, name)?;
    let question = fold.choices(seat).questions.iter().find(|question| question.name == *name)?;
    question.answers.iter().find(|answer| answer.value == *value).map(|answer| answer.label.clone())
}

/// Replays the game again with every opened slip known from the start.
fn moments(file: &RecordFile<'_>, end: &Fold) -> Vec<Moment> {
    let mut moments = Vec::new();
    let replayed = Fold::replay(file.lines.iter().map(|&(_, line)| line), |fold, entry| {
        if let Entry::Act { seat, text, .. } = entry
            && let Ok(offer) = fold.recorded_offer(*seat, text)
            && let Some(text) = fold.rules().remark(*seat, offer.action, end.opened())
        {
            moments.push(Moment {
                line: file.lines[fold.lines()].0,
                step: fold.steps().len(),
                text,
            });
        }
    });
    replayed.map_or(Vec::new(), |_| moments)
}
