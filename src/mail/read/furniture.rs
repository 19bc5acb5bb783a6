//! The lines that mail programs put around what a person types. They are told by their shape and
//! not by their words wherever that is possible, so that any language will do.

use super::phrases::Text;
use crate::language::Sense;

/// One line of a mail's text.
pub struct Line<'a> {
    pub raw: &'a str,
    /// Trimmed, made plain and in lower case.
    pub seen: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Begin,
    End,
}

/// The last of our markers in lower-case `text`. Some programs escape the closing bracket.
pub fn marker(text: &str) -> Option<Marker> {
    let (begin, end) = (text.rfind("[sealpost"), text.rfind("[/sealpost"));
    begin.or(end).map(|_| if end > begin { Marker::End } else { Marker::Begin })
}

/// The narrowest that any mail program wraps its lines.
const NARROWEST: usize = 60;

impl<'a> Line<'a> {
    pub fn new(raw: &'a str) -> Self {
        Self { raw: raw.trim_end(), seen: super::plain(raw).trim().to_lowercase() }
    }

    pub fn is_blank(&self) -> bool {
        self.seen.is_empty()
    }

    pub fn is_quoted(&self) -> bool {
        self.seen.starts_with(['>', '|', '»', '│'])
    }

    pub fn marker(&self) -> Option<Marker> {
        marker(&self.seen)
    }

    /// Whether `next` may begin a line only because its first word did not fit on this one.
    pub fn may_wrap_to(&self, next: &Line) -> bool {
        let columns = |text: &str| -> usize {
            text.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum()
        };
        let word = next.raw.split_whitespace().next().unwrap_or_default();
        let filled = columns(self.raw) + 1 + columns(word) > NARROWEST;
        // A link below a short line would not have fitted either, but nobody wrapped it there.
        let is_link = word.contains("://") && columns(self.raw) < NARROWEST / 2;
        filled && !is_link && !self.is_blank() && !next.is_blank()
    }

    /// A rule, or a title between dashes such as `--- Original Message ---`.
    pub fn is_rule(&self) -> bool {
        let before = self.seen.chars().take_while(|&c| is_dash(c)).count();
        let after = self.seen.chars().rev().take_while(|&c| is_dash(c)).count();
        before >= 3 && after >= 3
    }

    /// A rule with no title, which a person may have drawn.
    pub fn is_bare_rule(&self) -> bool {
        self.seen.chars().count() >= 3
            && !self.seen.contains(|c| !is_dash(c) && !"*~#+ ".contains(c))
    }

    /// The line without any dashes around it.
    pub fn title(&self) -> &str {
        self.raw.trim_matches(|c: char| is_dash(c) || c.is_whitespace())
    }

    /// "Sent from my phone", which people type below as well as above.
    pub fn names_a_device(&self) -> bool {
        self.seen.len() < NARROWEST * 2
            && Text::new(&self.seen).end_of(0, &[Sense::Device]).is_some()
    }

    /// How many phrases it has of a gateway's warning about outside senders.
    pub fn warnings(&self) -> usize {
        Text::new(&self.seen).find(Sense::Banner).count()
    }

    /// Whether it begins as warnings do: `CAUTION`, `Note:` or `[External]`.
    pub fn begins_with_label(&self) -> bool {
        let line = super::plain(self.raw);
        let word = line.split_whitespace().next().unwrap_or_default();
        let shouts = word.len() > 3 && !word.contains(char::is_lowercase);
        shouts
            || word.ends_with(':')
            || self.seen.starts_with(['[', '*', '⚠'])
            || ["external", "this e", "this m", "you don"].iter().any(|w| self.seen.starts_with(w))
    }

    /// `From: …` or `*Gesendet:* …`: a short label and a colon.
    fn is_field(&self) -> bool {
        self.seen.split_once(':').is_some_and(|(label, value)| {
            let label = label.trim_matches(['*', ' ']);
            let is_label = |c: char| !c.is_ascii() || c.is_alphabetic() || c == ' ' || c == '-';
            (1..=16).contains(&label.chars().count())
                && label.chars().all(is_label)
                && !value.starts_with("//")
        })
    }
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '_' | '=' | '—' | '─')
}

/// How many of a year, a time of day and an address `lines` hold between them.
fn particulars(lines: &[Line]) -> usize {
    let year = |text: &str| {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit());
        numbers.any(|number| number.len() == 4 && number.starts_with("20"))
            || text.split(' ').any(|word| {
                word.starts_with(|c: char| c.is_ascii_digit())
                    && word.matches(['/', '.', '-']).count() == 2
            })
    };
    let time = |text: &str| {
        text.as_bytes().windows(4).any(|time| {
            b":.h".contains(&time[1]) && [time[0], time[2], time[3]].iter().all(u8::is_ascii_digit)
        })
    };
    let address = |text: &str| text.contains('@');
    let tests: [&dyn Fn(&str) -> bool; 3] = [&year, &time, &address];
    tests.iter().filter(|test| lines.iter().any(|line| test(&line.seen))).count()
}

/// The length of the attribution ("On …, … wrote:") that begins `lines`, if one does.
pub fn attribution(lines: &[Line]) -> Option<usize> {
    let paragraph = lines.iter().take(3).take_while(|line| !line.is_blank());
    let length = 1 + paragraph.into_iter().position(|line| line.seen.ends_with(':'))?;
    let whole = &lines[..length];
    let wrapped = whole.windows(2).all(|pair| {
        // Programs also break the line at the address, wherever that falls.
        pair[0].may_wrap_to(&pair[1]) || pair[1].seen.contains(['@', '>'])
    });
    let above_quote = (lines[length..].iter().find(|line| !line.is_blank()))
        .is_some_and(|next| next.is_quoted() || next.marker().is_some());
    let is_one = match length {
        1 => above_quote || particulars(whole) >= 2,
        _ => wrapped && particulars(&whole[..1]) >= 1 && (above_quote || particulars(whole) >= 2),
    };
    is_one.then_some(length)
}

/// The length of the block of `From:`, `Sent:` and `To:` lines that begins `lines`, if one does.
pub fn header_block(lines: &[Line]) -> Option<usize> {
    lines.first().filter(|line| line.is_field())?;
    let (mut fields, mut length) = (0, 0);
    for (place, line) in lines.iter().enumerate().take(16) {
        let continues = place == length && line.seen.contains('@') && !line.is_quoted();
        if line.is_field() || continues {
            fields += usize::from(line.is_field());
            length = place + 1;
        } else if !line.is_blank() {
            break;
        }
    }
    (fields >= 2 && particulars(&lines[..length]) >= 1).then_some(length)
}
