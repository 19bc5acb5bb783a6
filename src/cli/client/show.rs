//! A game in text, drawn from the audited record.

use jiff::{Timestamp, tz::TimeZone};

use super::{
    remote::{Listed, ListedEvent, Remote},
    session::Checked,
};
use crate::{
    games::{Choices, Note, OfferKind, all_of, either},
    record::Holder,
    seal::{Seat, Secrets},
    store::EntrantAnswer,
    table::{Fold, Hand, Status, clock::span_in_words},
};

/// The lines are not yet safe to print.
pub fn game(game: &Checked, remote: &Remote) -> Vec<String> {
    let (Checked { told, fold, .. }, hand) = (game, game.hand());
    let known = hand.as_ref().map_or(fold.opened(), Hand::known);
    let scene = fold.rules().show(told.seat, known);
    let player = |seat: Seat| {
        let joined = fold.joined().get(&seat).map(|handle| handle.as_str());
        let name = joined.or_else(|| told.players.get(&seat)?.as_deref()).unwrap_or("(free)");
        format!("{}: {name}{}", seat.title(), if told.seat == Some(seat) { " (you)" } else { "" })
    };

    let mut out = vec![
        format!("{}, {}/games/{}", fold.game().title, remote.base, told.id),
        fold.seats().iter().map(player).collect::<Vec<_>>().join("   "),
        String::new(),
    ];
    if let Some(diagram) = &scene.diagram {
        out.extend(diagram.text().lines().chain([""]).map(String::from));
    }
    out.extend(history(fold, known));
    if fold.status() == Status::Finished {
        return out;
    }
    out.extend(scene.notes.into_iter().map(|note| match note {
        Note::Fact(text) | Note::Warning(text) => text,
        Note::Hint { command, meaning } => format!("{command}: {meaning}"),
    }));
    for (seat, name, slip) in fold.slips().filter(|(_, _, slip)| !slip.covers) {
        let state = match (&slip.opening, slip.holder) {
            (Some(_), _) => "open",
            (None, Holder::Player) => "you hold it",
            (None, Holder::Moderator) => "the moderator holds it",
        };
        let value = known.get(seat, name).map(|value| fold.rules().customs().text_of_slip(value));
        out.extend(value.map(|value| format!("{}'s {name}: {value} ({state})", seat.title())));
    }
    out.extend(told.conditional_moves.iter().map(|line| format!("Saved: {line}")));
    let wish = if fold.rules().customs().draws { "offers a draw" } else { "has said end" };
    out.extend(fold.offers().iter().map(|seat| format!("{} {wish}.", seat.title())));
    out.extend(told.invite_url.iter().map(|url| format!("Invite someone with: {url}")));
    match &hand {
        Some(hand) => out.extend(next_step(fold, hand)),
        None => {
            out.push(format!("Waiting for {}.", all_of(fold.waiting_for().iter().map(Seat::title))))
        }
    }
    out.extend(told.deadline.map(deadline));
    out
}

/// Ten moves of each side to a line or, where moves are free text, one.
fn history(fold: &Fold, known: &Secrets) -> Vec<String> {
    let steps = fold.rules().write(fold.steps(), 0..fold.steps().len(), known).into_iter();
    let steps: Vec<String> = steps
        .map(|step| step.number.map_or(step.text.to_string(), |n| format!("{n} {}", step.text)))
        .collect();
    let per_line = if fold.rules().customs().free_text { 1 } else { 10 };
    let gap = (!steps.is_empty()).then(String::new);
    steps.chunks(per_line).map(|line| line.join(" ")).chain(gap).collect()
}

fn next_step(fold: &Fold, hand: &Hand<'_>) -> Vec<String> {
    let (seat, id) = (hand.seat(), fold.header().id);
    let mut out: Vec<String> = missing(hand).into_iter().collect();
    if !fold.status().is_over() && !fold.has_sealed(seat) && !fold.is_dealt() {
        let choices = fold.choices(seat);
        out.extend(questions(choices));
        out.push(format!("Choose your secret: sealpost play {id} {}", choices.pattern()));
        return out;
    }
    if let Err(why_not) = fold.check_turn(seat) {
        out.push(why_not.to_string());
        return out;
    }
    let unusual = hand.offers().into_iter().filter(|offer| {
        offer.kind != OfferKind::Move && offer.terms.is_decided(seat, hand.known())
    });
    let labels = either(unusual.map(|offer| offer.label));
    out.push(format!("It is your turn: sealpost play {id} MOVE"));
    out.extend((!labels.is_empty()).then(|| format!("You may: {labels}")));
    out
}

fn questions(choices: &Choices) -> impl Iterator<Item = String> {
    choices.questions.iter().flat_map(|question| {
        let answers = question.answers.iter().map(|a| format!("  {:<14} {}", a.value, a.label));
        [format!("{} ({})", question.prompt, question.name)].into_iter().chain(answers)
    })
}

/// Says which of the player's slips this device lacks, if any.
pub fn missing(hand: &Hand<'_>) -> Option<String> {
    let names = all_of(hand.missing().into_iter().map(|name| name.as_str()));
    (!names.is_empty()).then(|| {
        format!(
            "No phrase or opening on this device fits your slip ({names}). Run: sealpost recover"
        )
    })
}

fn deadline(at: Timestamp) -> String {
    let (left, local) =
        (Timestamp::now().duration_until(at), at.to_zoned_datetime(TimeZone::system()));
    let left =
        if left.is_positive() { format!("in {}", span_in_words(left)) } else { "past".into() };
    format!("Deadline: {} ({left})", local.strftime("%Y-%m-%d %H:%M %Z"))
}

/// A row of the list of games.
pub fn listed(game: &Listed) -> String {
    let others = game.players.iter().filter(|(seat, _)| **seat != game.seat);
    let others = all_of(others.map(|(_, handle)| handle.as_deref().unwrap_or("(free)")));
    let state = match game.result.as_ref().map(|result| (result.winner, result.reason_in_words())) {
        Some((Some(winner), reason)) if winner == game.seat => format!("won: {reason}"),
        Some((Some(_), reason)) => format!("lost: {reason}"),
        Some((None, reason)) => reason,
        None if game.waiting_for.contains(&game.seat) => "waiting for you".into(),
        None => game.status.as_str().into(),
    };
    format!("{}  {:<16}  {:<5}  {others:<16}  {state}", game.id, game.game, game.seat.as_str())
}

/// An event's row in the list of games.
pub fn event(ListedEvent { id, title, answer }: &ListedEvent, remote: &Remote) -> String {
    let row = format!("Event: {title}, {}/events/{id}", remote.base);
    match answer {
        Some(EntrantAnswer::Invited) => {
            format!("{row}  You are invited: sealpost event {id} accept (or decline)")
        }
        _ => row,
    }
}
