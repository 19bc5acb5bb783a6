//! Sets apart the lines that a person typed from those that they quoted or a gateway added.

use super::{
    furniture::{self, Line, Marker},
    shapes::Shapes,
};

/// The most lines that a gateway's warning has.
const LONGEST_BANNER: usize = 8;

/// Says for each line whether it was typed.
pub fn own_lines(lines: &[Line], shapes: Shapes) -> Vec<bool> {
    let mut is_own = vec![false; lines.len()];
    let our_end = lines.iter().rposition(|line| line.marker() == Some(Marker::End));
    // Nothing tells where an unmarked quote stops but the end of our own mail.
    let past_quote =
        |at: usize| our_end.filter(|&end| end >= at).map_or(lines.len(), |end| end + 1);
    let is_marked = lines.iter().find(|line| line.marker().is_some()).is_some_and(Line::is_quoted);
    let mut at = banner(lines, shapes);
    while let Some(line) = lines.get(at) {
        if line.is_blank() || line.is_quoted() {
            at += 1;
        } else if let Some(marker) = line.marker() {
            if marker == Marker::End && !line.seen.contains("[sealpost") {
                // Our mail ends here but its beginning was cut off, so any of this may be ours.
                is_own.fill(false);
            }
            at = past_quote(at);
        } else if let Some(length) = heading(&lines[at..], is_marked, shapes) {
            at += length;
            if !next_text(&lines[at..]).first().is_some_and(Line::is_quoted) {
                at = past_quote(at);
            }
        } else {
            is_own[at] = true;
            at += 1;
        }
    }
    is_own
}

/// `lines` from the first that is not blank.
fn next_text<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    &lines[lines.iter().take_while(|line| line.is_blank()).count()..]
}

/// The length of what introduces a quote, if `lines` begin with that. People draw rules too, so one
/// counts only with a title, and not above own words where our mail `is_marked` as a quote.
fn heading(lines: &[Line], is_marked: bool, shapes: Shapes) -> Option<usize> {
    let length = if lines[0].is_rule() {
        let below = next_text(&lines[1..]);
        let is_above_quote = below.first().is_some_and(Line::is_quoted);
        let is_title = !lines[0].is_bare_rule() && (!is_marked || is_above_quote);
        is_title.then_some(1)?
    } else {
        furniture::attribution(lines).or_else(|| header_block(lines, shapes))?
    };
    (!shapes.is_instruction(lines[0].title())).then_some(length)
}

/// A labelled move looks like a header too.
fn header_block(lines: &[Line], shapes: Shapes) -> Option<usize> {
    let length = furniture::header_block(lines)?;
    lines[..length].iter().all(|line| !shapes.is_instruction(line.raw.trim())).then_some(length)
}

/// The length of the warning, with any rules around it, that a gateway has put above the text.
fn banner(lines: &[Line], shapes: Shapes) -> usize {
    let is_space = |line: &&Line| line.is_blank() || line.is_bare_rule();
    let is_prose = |line: &&Line| {
        !is_space(line)
            && !line.is_quoted()
            && line.marker().is_none()
            && !shapes.is_instruction(line.raw.trim())
    };
    let (mut length, mut room) = (0, LONGEST_BANNER);
    loop {
        let start = length + lines[length..].iter().take_while(is_space).count();
        let end = start + lines[start..].iter().take(room).take_while(is_prose).count();
        let paragraph = &lines[start..end];
        let warnings: usize = paragraph.iter().map(Line::warnings).sum();
        let is_labelled = paragraph.first().is_some_and(Line::begins_with_label);
        let introduces_quote = (start..end)
            .any(|at| furniture::attribution(&lines[at..]).is_some())
            || header_block(&lines[start..], shapes).is_some();
        let needed = if is_labelled || length > 0 { 1 } else { 2 };
        if warnings < needed || introduces_quote {
            return length;
        }
        // The writer's own words may follow with no blank line between.
        let last_warning = paragraph.iter().rposition(|line| line.warnings() > 0).unwrap_or(0);
        let wrapped = paragraph[last_warning..].windows(2).take_while(|pair| {
            pair[0].may_wrap_to(&pair[1]) && !pair[0].seen.ends_with(['.', '!', ']', '*'])
        });
        length = start + last_warning + 1 + wrapped.count();
        room -= length - start;
    }
}
