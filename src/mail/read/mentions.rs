//! The moves and commands that a paragraph of prose names. None of them is ever done unasked.

use std::ops::Range;

use super::{
    phrases::{Found, Text},
    shapes::{Shapes, is_everyday, is_numeric},
};
use crate::language::{Sense, latin};

/// A move that is named, perhaps after its number or a score.
#[derive(Debug, Clone)]
pub struct Mention {
    /// As it was typed.
    pub typed: String,
    /// What to read it as. "Castles" has two.
    pub spellings: Vec<String>,
    pub weight: Weight,
}

/// How likely it is to be the writer's own next move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// "I will not play e4", or "if e5, then Nf3".
    Denied,
    /// "Perhaps e4".
    Hedged,
    Named,
    /// It begins its paragraph, or stands alone on a line or in a sentence.
    Leading,
    /// "My move is e4".
    Stated,
    /// "Sorry, I mean d4".
    Corrected,
}

/// A command in other words, such as "I give up".
#[derive(Debug, Clone)]
pub struct Wish {
    pub typed: String,
    pub sense: Sense,
}

pub fn mentions(text: &Text<'_>, shapes: Shapes) -> Vec<Mention> {
    let (mut all, mut at, mut conditional) = (Vec::new(), 0, None);
    while at < text.words.len() {
        let named = in_words(text, at, shapes).or_else(|| in_notation(text, at, shapes));
        let Some((end, spellings)) = named else {
            at += 1;
            continue;
        };
        let (typed, sentence) = (text.typed(at..end), text.words[at].sentence);
        let is_condition = |found: &Found| {
            found.words.end <= at && text.words[found.words.start].clause == text.words[at].clause
        };
        if text.find(Sense::If).any(is_condition) {
            conditional = Some(sentence);
        }
        let weight =
            if conditional == Some(sentence) { Weight::Denied } else { weigh(text, at..end) };
        if !is_numeric(typed) || weight >= Weight::Leading {
            all.push(Mention { typed: typed.into(), spellings, weight });
        }
        at = end;
    }
    all
}

pub fn wishes(text: &Text<'_>) -> Vec<Wish> {
    let is_wish = |found: &&Found| {
        let is_kind = matches!(
            found.sense,
            Sense::OfferDraw | Sense::AcceptDraw | Sense::Command(_) | Sense::Yes
        );
        // "Yes" and "sure" are common words, which answer something only at the start.
        let is_small =
            found.words.len() == 1 && matches!(found.sense, Sense::Yes | Sense::Command("accept"));
        let in_question = text.find(Sense::If).any(|other| {
            text.words[other.words.start].sentence == text.words[found.words.start].sentence
        });
        is_kind
            && (!is_small || found.words.start == 0)
            && !in_question
            && !shares_clause(text, &found.words, Sense::Negation)
            && (found.sense != Sense::Command("resign")
                || !shares_clause(text, &found.words, Sense::Hedge))
    };
    let wish =
        |found: &Found| Wish { typed: text.typed(found.words.clone()).into(), sense: found.sense };
    text.phrases().iter().filter(is_wish).map(wish).collect()
}

/// The words with which a paragraph takes something back without naming another move: "Scrap that",
/// "No, sorry" or "Make it the bishop".
pub fn second_thought(text: &Text<'_>) -> Option<Range<usize>> {
    let is_in_sentence_with = |found: &Found, is_it: fn(Sense) -> bool| {
        let sentence = |found: &Found| text.words[found.words.start].sentence;
        text.phrases().iter().any(|other| is_it(other.sense) && sentence(other) == sentence(found))
    };
    let is_own_clause = |words: &Range<usize>| {
        let clause = |at: usize| text.words.get(at).map(|word| word.clause);
        words.start == text.skip(0, &[Sense::Postscript, Sense::Correction])
            && clause(words.end) != clause(words.start)
    };
    let takes_back = |found: &&Found| match found.sense {
        Sense::Retraction => true,
        Sense::Correction => is_in_sentence_with(found, |sense| matches!(sense, Sense::Piece(_))),
        Sense::No => is_own_clause(&found.words),
        _ => false,
    };
    text.phrases().iter().find(takes_back).map(|found| found.words.clone())
}

/// Whether a phrase of this sense is in the clause of `words`, and is none of them.
fn shares_clause(text: &Text<'_>, words: &Range<usize>, sense: Sense) -> bool {
    let clause = text.words[words.start].clause;
    text.find(sense).any(|found| {
        text.words[found.words.start].clause == clause && !words.contains(&found.words.start)
    })
}

fn weigh(text: &Text<'_>, words: Range<usize>) -> Weight {
    let (first, sentence) = (words.start, text.words[words.start].sentence);
    let is_just_before = |found: &Found| {
        (first.saturating_sub(2)..=first).contains(&found.words.end)
            && text.words[found.words.start].sentence == sentence
    };
    let is_in_clause_before = |found: &Found| {
        found.words.end <= first && text.words[found.words.start].clause == text.words[first].clause
    };
    let is_other = |at: usize| text.words.get(at).is_none_or(|word| word.sentence != sentence);
    let is_hedged = shares_clause(text, &words, Sense::Hedge);
    if text.find(Sense::Negation).any(is_in_clause_before) {
        Weight::Denied
    } else if text.find(Sense::TheirMove).any(is_just_before) {
        Weight::Hedged
    } else if text
        .find(Sense::Correction)
        .any(|found| is_just_before(found) || found.words.start == words.end)
    {
        Weight::Corrected
    } else if text.find(Sense::Plays).any(is_just_before)
        && !text.find(Sense::Hedge).any(is_in_clause_before)
    {
        Weight::Stated
    } else if is_hedged {
        Weight::Hedged
    } else if text.end_of(words.end, &[Sense::Continuation]).is_some() {
        Weight::Named
    } else if first == 0 || is_other(first - 1) && is_other(words.end) {
        Weight::Leading
    } else {
        Weight::Named
    }
}

/// Where the moves end that begin at a word, such as `1. e4 e5` or `declare Ne5`.
fn in_notation(text: &Text<'_>, at: usize, shapes: Shapes) -> Option<(usize, Vec<String>)> {
    let word = |at: usize| latin(text.typed(at..at + 1));
    let is_number = |at: usize| word(at).len() <= 3 && word(at).bytes().all(|c| c.is_ascii_digit());
    // Words such as "pass" and "allow" are too common to count.
    let is_move = |at: usize| {
        word(at).contains(|c: char| c.is_ascii_digit() || "-xX×".contains(c))
            && shapes.is_score(&word(at))
    };
    let leads_to_move = |at: usize| {
        let is_keyword = || {
            word(at).len() > 2
                && word(at).chars().all(char::is_alphabetic)
                && shapes.is_move(&latin(text.typed(at..at + 2)))
        };
        let has_dot = || text.typed(at..at + 2).contains(['.', '…']);
        at + 1 < text.words.len() && is_move(at + 1) && (is_number(at) && has_dot() || is_keyword())
    };
    let is_part = |&next: &usize| {
        let goes_on = text.words[next].clause == text.words[at].clause;
        (goes_on || is_number(next)) && (is_move(next) || leads_to_move(next))
    };
    let end = at + (at..text.words.len()).take_while(is_part).count();
    // Words such as `mate me` are part of the move before them.
    let with_words = (end + 1..=text.words.len().min(end + 2)).rev().find(|&last| {
        // "I" is a word, unless a pawn has reached the last rank.
        let is_pronoun = || word(end) == "I" && !word(end - 1).ends_with(['1', '8']);
        end > at
            && !is_pronoun()
            && text.words[last - 1].clause == text.words[end - 1].clause
            && shapes.is_score(&latin(text.typed(at..last)))
    });
    let end = with_words.unwrap_or(end);
    (end > at).then(|| (end, vec![latin(text.typed(at..end)).into_owned()]))
}

/// Where a move in words ends that begins at a word: "castles", "knight takes e5", "e2 to e4".
fn in_words(text: &Text<'_>, at: usize, shapes: Shapes) -> Option<(usize, Vec<String>)> {
    let castlings = text.starting_at(at).filter_map(|found| match found.sense {
        Sense::Castles(ways) => Some((found.words.end, ways)),
        _ => None,
    });
    if let Some((end, ways)) = castlings.max_by_key(|&(end, _)| end) {
        let is_building =
            at > 0 && end == at + 1 && text.end_of(at - 1, &[Sense::Article]).is_some();
        return (!is_building && shapes.is_move(ways[0]))
            .then(|| (end, ways.iter().map(|&way| way.into()).collect()));
    }
    let piece_at = |at: usize| {
        text.starting_at(at).find_map(|found| match found.sense {
            Sense::Piece(figurine) => Some(figurine),
            _ => None,
        })
    };
    let piece = piece_at(at);
    if let Some((mover, after)) = piece.zip(text.end_of(at + 1, &[Sense::Takes]))
        && let Some(victim) = piece_at(after)
    {
        // It is descriptive notation, spelt out.
        let letter =
            |figurine: char| ['K', 'Q', 'R', 'B', 'N', 'P'][figurine as usize - '♔' as usize];
        let spelling = format!("{}x{}", letter(mover), letter(victim));
        return shapes.is_move(&spelling).then(|| (after + 1, vec![spelling]));
    }
    let square = |at: usize| {
        text.words.get(at)?;
        let square = latin(text.typed(at..at + 1)).to_ascii_lowercase();
        is_everyday(&square.to_ascii_uppercase()).then_some(square).filter(|it| !is_numeric(it))
    };
    let links = [Sense::To, Sense::Takes];
    let first = if piece.is_some() { text.skip(at + 1, &links) } else { at };
    let from = square(first)?;
    let second = text.skip(first + 1, &links);
    let is_linked = || second > first + 1 || text.typed(first..second + 1).contains(['-', '–']);
    let to = square(second).filter(|_| piece.is_some() || is_linked());
    let (end, spelling) = match (piece, to) {
        (_, Some(to)) => (second + 1, format!("{from}{to}")),
        // A pawn may come from another file.
        (Some(figurine), None) => (first + 1, format!("{figurine}{from}")),
        (None, None) => return None,
    };
    shapes.is_move(&spelling).then(|| (end, vec![spelling]))
}
