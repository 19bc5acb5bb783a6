//! A mail's own words: the lines that its writer typed.

use super::{furniture::Line, quote, shapes::Shapes};

/// More than a whole score with each move on a line of its own.
const MAX_LINES: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words {
    pub(super) lines: Vec<OwnLine>,
    /// Whether they come from HTML, where every line break is the writer's own.
    pub(super) has_true_breaks: bool,
    /// Whether the writer may not have seen them as they are here.
    pub(super) is_doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct OwnLine {
    pub text: String,
    pub gap: Gap,
}

/// What parts a line from the one above it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// The line above is full, so a mail program may have broken it here.
    Wrap,
    Line,
    Paragraph,
    Rule,
    Quote,
    /// The line above is quoted and full, so this may be its end, which has lost its mark.
    WrappedQuote,
}

impl Words {
    pub(super) fn of(text: &str, has_true_breaks: bool, shapes: Shapes) -> Self {
        let text = text.replace("\r\n", "\n");
        let all: Vec<Line> = text.split(['\n', '\r', '\u{2028}']).map(Line::new).collect();
        let is_own = quote::own_lines(&all, shapes);
        let (mut lines, mut gap) = (Vec::new(), Gap::Paragraph);
        for (at, line) in all.iter().enumerate() {
            let above = at.checked_sub(1).map(|above| &all[above]);
            let may_be_wrapped = !has_true_breaks && above.is_some_and(|up| up.may_wrap_to(line));
            if line.is_blank() || is_own[at] && line.names_a_device() {
                gap = gap.max(Gap::Paragraph);
            } else if !is_own[at] {
                gap = if lines.is_empty() { Gap::Paragraph } else { Gap::Quote };
            } else if line.is_bare_rule() {
                gap = gap.max(Gap::Rule);
            } else if lines.len() < MAX_LINES {
                gap = match above.filter(|_| may_be_wrapped) {
                    Some(above) if above.is_quoted() => Gap::WrappedQuote,
                    Some(_) if gap == Gap::Line => Gap::Wrap,
                    _ => gap,
                };
                lines.push(OwnLine { text: line.raw.into(), gap });
                gap = Gap::Line;
            }
        }
        Self { lines, has_true_breaks, is_doubtful: false }
    }

    /// One line that came from somewhere other than the body.
    pub(super) fn of_line(text: &str) -> Self {
        Self { lines: vec![OwnLine { text: text.into(), gap: Gap::Paragraph }], ..Self::default() }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| line.text.trim())
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the two have the same lines, but for spaces and the marks of bold and italics.
    pub(super) fn has_same_lines(&self, other: &Self) -> bool {
        let letters =
            |line: &str| line.replace(|c: char| c.is_whitespace() || "*_/".contains(c), "");
        self.lines().map(letters).eq(other.lines().map(letters))
    }
}
