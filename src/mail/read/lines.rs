//! What each of a mail's own lines is, going by the line alone.

use super::{
    phrases::Text,
    plain,
    shapes::Shapes,
    words::{Gap, OwnLine, Words},
};
use crate::{
    language::{Sense, latin},
    table::{Command, MoveNumber},
};

/// The commands that can outgrow a line.
const LONG_COMMANDS: [&str; 9] =
    ["say", "move", "seal", "try", "if", "open", "commit", "new", "event"];
const SMILEYS: [&str; 9] = [":)", ":-)", ";)", ";-)", ":(", ":-(", ":D", ":-D", ":P"];

/// A line, or all the lines of one command.
#[derive(Debug, Clone)]
pub struct Item {
    pub kind: Kind,
    pub text: String,
    pub gap: Gap,
    /// Why its lines may not have been told apart as their writer meant.
    pub doubt: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// Any command that names no move.
    Command(Command),
    /// A move, or a part of a score.
    Moves(String),
    Tries(Vec<String>),
    /// The opponent's moves and the replies, alternately.
    Conditional(Vec<String>),
    OfferDraw,
    Yes,
    No,
    Send,
    /// The opponent's move, under a label that says so.
    Echo(String),
    Greeting,
    /// It leads up to the move: "Here is my move."
    Introduction,
    Pleasantry,
    /// It may end the letter: "Thanks".
    SignOff,
    /// It does end the letter.
    Closing,
    Name,
    Prose,
}

impl Kind {
    /// Whether it asks for something to be done.
    pub fn is_instruction(&self) -> bool {
        use Kind::*;
        !matches!(
            self,
            Echo(_) | Greeting | Introduction | Pleasantry | SignOff | Closing | Name | Prose
        )
    }
}

pub fn items(words: &Words, shapes: Shapes) -> Vec<Item> {
    let kinds: Vec<Kind> = words.lines().map(|line| kind_of(line, shapes)).collect();
    let (mut items, mut at) = (Vec::new(), 0);
    while let Some(line) = words.lines.get(at) {
        let (text, gap) = (line.text.trim().to_owned(), line.gap);
        let long = long_command(&words.lines[at..], &kinds[at..], words.has_true_breaks, shapes);
        let (item, length) =
            long.unwrap_or((Item { kind: kinds[at].clone(), text, gap, doubt: None }, 1));
        match move_and_conditional(&item, shapes) {
            Some(both) => items.extend(both),
            None => items.push(item),
        }
        at += length;
    }
    items
}

/// The two commands of a line such as `2. Nf3, if Nc6 then Bb5`.
fn move_and_conditional(item: &Item, shapes: Shapes) -> Option<[Item; 2]> {
    let text = Text::new(Some(&item.text).filter(|_| item.kind == Kind::Prose)?);
    let at = text.find(Sense::If).next().map(|found| found.words.start).filter(|&at| at > 0)?;
    let part =
        |text: &str, gap| Item { kind: kind_of(text, shapes), text: text.into(), gap, doubt: None };
    let (first, second) =
        (part(text.typed(0..at), item.gap), part(text.typed(at..text.words.len()), Gap::Line));
    matches!((&first.kind, &second.kind), (Kind::Moves(_), Kind::Conditional(_)))
        .then_some([first, second])
}

/// A command that takes in the lines below it, and how many lines it has. A text runs on to a blank
/// line or a sign-off, and any other long command only where it was wrapped.
fn long_command(
    lines: &[OwnLine],
    kinds: &[Kind],
    has_true_breaks: bool,
    shapes: Shapes,
) -> Option<(Item, usize)> {
    let first = plain(&lines[0].text).to_lowercase();
    let keyword = first.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
    if !LONG_COMMANDS.contains(&keyword) {
        return None;
    }
    let is_text =
        keyword == "say" || shapes.takes_free_text() && ["move", "seal"].contains(&keyword);
    let goes_on = |&at: &usize| match lines[at].gap {
        Gap::Wrap => kinds[at] != Kind::Closing,
        Gap::Line => is_text && !matches!(kinds[at], Kind::SignOff | Kind::Closing),
        _ => false,
    };
    let end = 1 + (1..lines.len()).take_while(goes_on).count();
    let is_command =
        |&at: &usize| kinds[at].is_instruction() && !matches!(kinds[at], Kind::Yes | Kind::No);
    // Commands at the very end, each on a line that its writer began, are not part of a text.
    let own =
        end - (1..end).rev().take_while(|at| is_command(at) && lines[*at].gap == Gap::Line).count();

    let mut text = lines[0].text.trim().to_owned();
    for line in &lines[1..own] {
        let (joint, more) =
            if line.gap == Gap::Wrap { (" ", line.text.trim()) } else { ("\n", &*line.text) };
        text.extend([joint, more]);
    }
    let kind = Some(kind_of(&text, shapes)).filter(Kind::is_instruction)?;
    let is_plain = |at: &usize| {
        let is_light = matches!(kinds[*at], Kind::Moves(_) | Kind::Command(Command::Seal(_)));
        *at >= own && has_true_breaks && keyword == "say" && is_light
    };
    let doubt = (1..end).find(|at| is_command(at) && !is_plain(at)).map(|at| {
        format!(
            "{} could be a command, or part of the text above it. A blank line between them makes \
             it a command, and a dash before it keeps it in the text.",
            super::quoted(lines[at].text.trim())
        )
    });
    Some((Item { kind, text, gap: lines[0].gap, doubt }, own))
}

pub fn kind_of(line: &str, shapes: Shapes) -> Kind {
    let seen = plain(line);
    let bare = without_decoration(&seen);
    let is_score = |text: &str| Some(latin(text).into_owned()).filter(|text| shapes.is_score(text));
    match shapes.command(line).or_else(|| shapes.command(bare)) {
        Some(Command::Act(_))
            if !shapes.takes_free_text()
                && let Some(moves) = is_score(bare) =>
        {
            return Kind::Moves(moves);
        }
        // Where no game is known, `move e4` is no open table's text.
        Some(Command::Act(_)) if !shapes.takes_free_text() => {}
        Some(Command::Try(tries)) => return Kind::Tries(tries),
        Some(Command::If(line)) if !line.is_empty() => return Kind::Conditional(line),
        Some(command) => return Kind::Command(command),
        None if let Some(moves) = is_score(bare) => return Kind::Moves(moves),
        None => {}
    }
    let text = Text::new(bare);
    if let Some(rest) = after_label(&text, Sense::MoveLabel) {
        match shapes.command(rest) {
            Some(Command::Try(tries)) => return Kind::Tries(tries),
            _ if let Some(moves) = is_score(without_decoration(rest)) => return Kind::Moves(moves),
            _ => {}
        }
    }
    if let Some(moves) = after_label(&text, Sense::TheirMove).and_then(is_score) {
        return Kind::Echo(moves);
    }
    match Command::parse(bare) {
        Ok(Command::Try(tries)) if tries.iter().all(|text| shapes.is_move(&latin(text))) => {
            Kind::Tries(tries)
        }
        _ => {
            conditional(&text, shapes).map_or_else(|| kind_of_words(bare, &text), Kind::Conditional)
        }
    }
}

/// Without the emoji, smileys, bullets and dashes around it.
pub fn without_decoration(mut line: &str) -> &str {
    let is_emoji = |c: char| {
        matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}' | '\u{fe0f}' | '•')
            && !('♔'..='♟').contains(&c)
    };
    loop {
        let mut bare = line.trim_matches(|c: char| c.is_whitespace() || is_emoji(c));
        bare = SMILEYS.iter().find_map(|smiley| bare.strip_suffix(smiley)).unwrap_or(bare);
        if bare.starts_with(['-', '=']) && bare.ends_with(['-', '=']) && bare != "--" {
            bare = bare.trim_matches(['-', '=']);
        }
        if std::mem::replace(&mut line, bare) == bare {
            return bare;
        }
    }
}

/// What follows a label such as `My move:`. A label of one word needs no colon.
fn after_label<'a>(text: &Text<'a>, label: Sense) -> Option<&'a str> {
    let length = text.end_of(0, &[label])?;
    let rest = text.after(length).trim_start_matches(['*', '_', ' ']);
    let after_sign = rest.strip_prefix([':', '=', '-', '–', '—']);
    after_sign
        .or(Some(rest).filter(|_| length == 1 || MoveNumber::split(rest).is_some()))
        .map(str::trim)
}

/// The moves of a line such as `If 1...e5, then 2. Nf3`, each with any number that it has.
fn conditional(text: &Text<'_>, shapes: Shapes) -> Option<Vec<String>> {
    let (mut at, mut start, mut moves) = (text.end_of(0, &[Sense::If])?, None, Vec::new());
    while at < text.words.len() {
        if let Some(end) = text.end_of(at, &[Sense::If, Sense::Then]) {
            at = end;
            continue;
        }
        let (first, word) = (*start.get_or_insert(at), text.typed(at..at + 1));
        if word.len() > 3 || !word.bytes().all(|c| c.is_ascii_digit()) {
            let spelt = latin(text.typed(first..at + 1));
            shapes.is_score(&spelt).then(|| moves.push(spelt.into_owned()))?;
            start = None;
        }
        at += 1;
    }
    (!moves.is_empty() && moves.len().is_multiple_of(2)).then_some(moves)
}

fn kind_of_words(line: &str, text: &Text<'_>) -> Kind {
    use Sense::*;
    let count = text.words.len();
    let then_name = |sense| {
        let end = text.end_of(0, &[sense]);
        end.is_some_and(|end| text.is_name(text.skip(end, &[sense, Then, Closing])))
    };
    let has_no_digit = !line.contains(|c: char| c.is_ascii_digit());
    let leads_up = |found: &super::phrases::Found| {
        let clause = |found: &super::phrases::Found| text.words[found.words.start].clause;
        matches!(found.sense, Plays | MoveLabel)
            && found.words.end == count
            && text.find(Hedge).all(|hedge| clause(hedge) != clause(found))
    };
    match line {
        "--" => Kind::Closing,
        _ if count == 0 => Kind::Pleasantry,
        _ if text.is(Yes) && count == 1 && !line.contains('?') => Kind::Yes,
        _ if text.is(No) => Kind::No,
        _ if count == 1 && text.typed(0..1).eq_ignore_ascii_case("send") => Kind::Send,
        _ if text.is(OfferDraw) => Kind::OfferDraw,
        _ if text.is(Greeting) => Kind::Greeting,
        _ if then_name(Closing) => Kind::Closing,
        _ if then_name(SignOff) => Kind::SignOff,
        _ if text.skip(0, &[Pleasantry, SignOff, Greeting, Then]) == count => Kind::Pleasantry,
        _ if has_no_digit && !text.has(Negation) && text.phrases().iter().any(leads_up) => {
            Kind::Introduction
        }
        // A tag of PGN, which stands above a score.
        _ if line.starts_with('[') && line.ends_with("\"]") => Kind::Introduction,
        _ if has_no_digit
            && text
                .end_of(0, &[Greeting])
                .is_some_and(|end| count <= end + 1 || text.is_name(end)) =>
        {
            Kind::Greeting
        }
        _ if then_name(Pleasantry) => Kind::Pleasantry,
        _ if text.is_name(0)
            && !line.ends_with(['!', '?', ':'])
            && text.phrases().iter().all(|found| matches!(found.sense, To | Then | Hedge))
            && (count > 1 || !line.ends_with('.')) =>
        {
            Kind::Name
        }
        _ => Kind::Prose,
    }
}
