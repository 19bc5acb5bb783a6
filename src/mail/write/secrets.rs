//! The secrets that a mail's reader may know, and the proofs that go with them.

use super::{Page, page::Block};
use crate::{
    audit::Report,
    record::PublicKey,
    seal::Seat,
    table::{SlipRef, View},
};

/// Of the audit's remarks; the game's page has them all.
const MAX_MOMENTS: usize = 12;

/// With more slips than this, a board game's mails list them only at its start and its end.
const FEW_SLIPS: usize = 4;

/// Of the secrets that an open table's players name themselves.
const MAX_SECRETS: usize = 25;

/// The latest secrets, and the reader's own that are still shut.
fn listed(view: &View) -> Vec<SlipRef<'_>> {
    let count = view.fold().slip_index().secret_count();
    view.listed_slips(count.saturating_sub(MAX_SECRETS)..count)
}

/// The reader's own secrets, and the others' that have been opened.
pub fn known(page: &mut Page, view: &View, own: Seat) {
    let (fold, secrets) = (view.fold(), view.secrets());
    let listed = listed(view);
    for seat in std::iter::once(own).chain(fold.seats().without(own).iter()) {
        let whose = if seat == own { "Your".into() } else { format!("{}'s", view.name(seat)) };
        let questions = || fold.choices(seat).questions.iter().filter(|q| !q.answers.is_empty());
        let told = questions().filter_map(|question| {
            let mut candidates = question.candidates(|slip| secrets.get(seat, slip));
            let only = candidates.next().filter(|_| candidates.next().is_none())?;
            Some(format!("{whose} {}: {}.", question.name, only.label))
        });
        let told: Vec<String> = told.collect();
        if !told.is_empty() {
            page.text(told.join(" "));
        }
        for &(_, slip, _) in listed.iter().filter(|(owner, ..)| *owner == seat) {
            if let Some(text) = view.text_of(seat, slip)
                && !questions().any(|question| question.slips().contains(slip))
            {
                page.quote(format!("{whose} {slip}:"), &text);
            }
        }
    }
    if listed.len() < fold.slip_index().secret_count() {
        page.text("Earlier secrets are on the game's page.");
    }
    if view.holds_own() {
        page.text("You hold your own slips, and the moderator has only their commitments.");
    }
}

pub fn audit(page: &mut Page, report: &Report) {
    page.heading("The audit");
    page.text(report.summary());
    for forfeit in &report.forfeits {
        page.warning(&forfeit.why);
    }
    for moment in report.moments.iter().take(MAX_MOMENTS) {
        page.text(&moment.text);
    }
    for check in &report.checks {
        page.small(format!("{}: {}", if check.passed { "Passed" } else { "FAILED" }, check.what));
    }
}

/// Each commitment, with the line that it is the hash of where the reader may have that. A game may seal
/// hundreds of actions, so those are left to the record, but for the shut ones of a round in progress.
pub fn proofs(page: &mut Page, view: &View, key: PublicKey) {
    let fold = view.fold();
    let mut slips = listed(view);
    if fold.rules().umpire().is_none() {
        slips.extend(fold.slip_index().shut().filter(|(_, _, slip)| slip.covers));
    }
    let is_under_way =
        view.turn() > 1 && !view.status().is_over() && !fold.rules().customs().free_slips;
    if is_under_way && slips.len() > FEW_SLIPS {
        slips.clear();
    }
    slips.sort_by_key(|&(seat, name, _)| (seat, name));
    let mut lines = Vec::new();
    for (seat, name, slip) in slips {
        lines.push(format!("{}'s {name}: {}", seat.title(), slip.commitment));
        lines.extend(view.opening(seat, name).map(|opening| opening.line().to_string()));
    }
    lines.extend([view.receipt().to_string(), format!("Our key: {key}")]);
    page.small("You need do nothing with the lines below. If you keep this mail, they prove later that nothing in the game was changed.");
    page.add(Block::Proofs(lines.iter().map(|line| super::page::tame(line)).collect()));
}
