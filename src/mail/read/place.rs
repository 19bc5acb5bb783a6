//! Which of a mail's lines are commands, going by their place.
//!
//! Commands come together, after at most a greeting or some finished sentences. Whatever looks like
//! one in a sentence, further down or in the signature is passed over.

use super::{
    lines::{Item, Kind},
    phrases::Text,
    quoted,
    shapes::{is_everyday, is_numeric},
    words::Gap,
};
use crate::{language::Sense, table::Command};

/// The part of a letter that a line is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Opening,
    Command,
    Body,
    /// The line that ends the letter, and the name below it.
    SignOff,
    Signature,
}

/// Whether a line ends where a sentence may end.
pub fn is_finished(item: &Item) -> bool {
    let text = item.text.trim_end_matches(['*', '_', '"', '”', ')', ' ']);
    item.kind != Kind::Prose
        || !text.ends_with(|c: char| c.is_alphanumeric() || ",:;-–".contains(c))
}

/// Whether a line that is not finished may go on after a blank one: "Last time you played:".
fn leads_on(item: &Item) -> bool {
    let text = Text::new(&item.text);
    let is_unsure =
        [Sense::Hedge, Sense::Negation, Sense::If].into_iter().any(|sense| text.has(sense));
    text.find(Sense::LeadIn).any(|found| found.words.end == text.words.len())
        || is_unsure && item.text.ends_with([':', ','])
}

pub fn parts(items: &[Item]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::with_capacity(items.len());
    let mut has_commands = false;
    for (at, item) in items.iter().enumerate() {
        let (above, below) = (at.checked_sub(1).map(|at| &items[at]), items.get(at + 1));
        let last = parts.last().copied().unwrap_or(Part::Opening);
        let text_part = if has_commands { Part::Body } else { Part::Opening };
        let is_first =
            items[..at].iter().all(|above| matches!(above.kind, Kind::Greeting | Kind::Pleasantry));
        let is_signed = matches!(last, Part::SignOff | Part::Signature);
        let part = match &item.kind {
            // Someone may answer below the quote, and their program sign above it.
            _ if is_signed && (has_commands || item.gap != Gap::Quote) => match &item.kind {
                Kind::Name
                    if last == Part::SignOff && above.is_some_and(|up| up.kind != Kind::Name) =>
                {
                    Part::SignOff
                }
                _ if Text::new(&item.text).end_of(0, &[Sense::Postscript]).is_some() => Part::Body,
                _ => Part::Signature,
            },
            Kind::Closing => Part::SignOff,
            Kind::SignOff if !is_first && ends_letter(item, below) => Part::SignOff,
            Kind::Name
                if at == 0
                    && (item.text.ends_with(',')
                        || below.is_some_and(|it| {
                            it.gap == Gap::Paragraph && it.kind == Kind::Prose
                        })) =>
            {
                Part::Opening
            }
            // It is the name of whoever the letter is for.
            Kind::Name if item.text.ends_with(',') && below.is_some_and(is_sentence) => text_part,
            Kind::Name if item.gap >= Gap::Paragraph || above.is_some_and(is_finished) => {
                Part::SignOff
            }
            kind if !kind.is_instruction() => match item.gap {
                Gap::Rule | Gap::Quote if has_commands && !item.text.ends_with(['.', '!', '?']) => {
                    Part::Signature
                }
                _ => text_part,
            },
            _ if item.gap == Gap::WrappedQuote => text_part,
            _ if last == Part::Command && belongs_with_commands(item, &items[..at], below) => {
                Part::Command
            }
            _ if last == Part::Body || has_commands => Part::Body,
            _ if item.gap <= Gap::Line && above.is_some_and(|up| !is_finished(up)) => Part::Opening,
            _ => Part::Command,
        };
        has_commands |= part == Part::Command;
        parts.push(part);
    }
    parts
}

/// Whether a line such as "Thanks" is the end of the letter, and not a sentence in it.
fn ends_letter(sign_off: &Item, below: Option<&Item>) -> bool {
    match sign_off.text.ends_with(['.', '!']) {
        true => below.is_none_or(|below| below.kind != Kind::Prose || below.gap >= Gap::Rule),
        false => !below.is_some_and(|below| below.gap <= Gap::Line && is_sentence(below)),
    }
}

/// Whether a line goes on with the letter, with a whole sentence.
fn is_sentence(item: &Item) -> bool {
    item.kind == Kind::Prose
        && item.gap < Gap::Rule
        && item.text.ends_with(['.', '!', '?'])
        && item.text.split_whitespace().count() > 2
}

/// Whether a line that follows commands is one more, and not the start of a signature.
fn belongs_with_commands(item: &Item, earlier: &[Item], below: Option<&Item>) -> bool {
    let has_move = || earlier.iter().any(|item| matches!(item.kind, Kind::Moves(_)));
    let heads_text =
        below.is_some_and(|it| it.gap <= Gap::Line && matches!(it.kind, Kind::Prose | Kind::Name));
    match &item.kind {
        _ if item.gap <= Gap::Line => true,
        Kind::Moves(moves) => !(is_numeric(moves) || is_everyday(moves) && has_move()),
        Kind::Command(command) => {
            item.gap == Gap::Paragraph && (!heads_text || command.is_for_table())
        }
        _ => true,
    }
}

/// Why commands that are not at the very start, or that run on into a sentence, are a question.
pub fn doubt_of_place(placed: &[(&Item, Part)]) -> Option<String> {
    let start = placed.iter().position(|each| each.1 == Part::Command)?;
    let end = start + placed[start..].iter().take_while(|each| each.1 == Part::Command).count();
    if let Some(doubt) = placed[start..end].iter().find_map(|each| each.0.doubt.clone()) {
        return Some(doubt);
    }
    let (first, last) = (placed[start].0, placed[end - 1].0);
    let is_prose = |each: &(&Item, Part)| {
        matches!(each.0.kind, Kind::Prose | Kind::SignOff)
            && matches!(each.1, Part::Opening | Part::Body)
    };
    let before = placed[..start].iter().rev().take_while(|each| each.0.kind != Kind::Introduction);
    let above = before.into_iter().find(|each| is_prose(each)).map(|each| each.0);
    let is_light = match &first.kind {
        Kind::Moves(moves) => !(is_numeric(moves) || is_everyday(moves) && first.gap <= Gap::Line),
        Kind::Command(command) => !is_weighty(command),
        _ => true,
    };
    // A name in small letters, at the end of a letter.
    let is_name = |line: &Item| {
        line.text.split_whitespace().count() <= 3
            && placed[..start].iter().filter(|each| is_prose(each)).count() > 1
    };
    let is_amid_prose = above.is_some_and(|above| {
        let goes_on = placed[end..]
            .iter()
            .any(|each| is_prose(each) && each.0.kind == Kind::Prose && each.0.gap < Gap::Rule);
        !is_light
            || !is_finished(above)
                && (leads_on(above) || is_everyday(&first.text) || is_name(above))
            || first.gap == Gap::Wrap
            || goes_on && above.kind == Kind::Prose
    });
    let runs_on = placed.get(end).is_some_and(|(below, _)| {
        let is_continuation = || Text::new(&below.text).end_of(0, &[Sense::Continuation]).is_some();
        below.gap <= Gap::Paragraph
            && below.text.starts_with(char::is_lowercase)
            && is_continuation()
    });
    let wonders = matches!(last.kind, Kind::Moves(_))
        && last.text.ends_with('?')
        && !last.text.ends_with("!?");
    match (is_amid_prose || runs_on, wonders) {
        (true, _) => {
            Some(format!("{} may be part of what you wrote around it.", quoted(&first.text)))
        }
        (false, true) => Some("You put a question mark after it.".into()),
        (false, false) => None,
    }
}

/// Whether a command is also a way to begin an ordinary sentence, and cannot be undone.
fn is_weighty(command: &Command) -> bool {
    use Command::*;
    matches!(
        command,
        Act(_)
            | Say(_)
            | Resign
            | Abort
            | Decline
            | Draw
            | End
            | Claim
            | Reveal(_)
            | Name(_)
            | Block(_)
            | Stop
    )
}
