//! A record as it is handed out and saved: its lines, closed by a receipt for all of them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{FORMAT, PublicKey, Receipt};
use crate::games::excerpt;

/// A table takes no more commands but those that end it once its record has this many lines.
pub const MAX_LINES: usize = 20_000;
/// The largest file that is read as a record. A table stops growing well short of it.
pub const MAX_BYTES: usize = 32 << 20;

/// Each of a full table's lines may seal a slip that is then opened, and this leaves room beyond.
const MOST_LINES_READ: usize = 3 * MAX_LINES;
/// A record has at most one receipt for each line.
pub const MAX_RECEIPTS: usize = MOST_LINES_READ;

/// The longest real line is a move of 2,000 characters, written twice, with each one escaped.
const MAX_LINE_BYTES: usize = 64 << 10;

/// The line that closes a served record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closing {
    pub receipt: Receipt,
    pub key: PublicKey,
}

impl Closing {
    /// Closes `lines`, each of which ends in a line feed.
    pub fn close(&self, mut lines: String) -> String {
        lines += &serde_json::to_string(self).expect("a closing line is two strings");
        lines + "\n"
    }
}

/// Why a file cannot be judged at all.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is larger than {} MiB, which no record is", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has more than {MOST_LINES_READ} lines, which no record has")]
    TooLong,
    #[error("it is a mail, and {0}. Save the text of the receipt in a file of its own")]
    Mail(crate::mime::Excess),
    #[error("its line {0} is longer than {kib} KiB, which no record's is", kib = MAX_LINE_BYTES >> 10)]
    LineTooLong(usize),
    #[error("it comes with more than {0} receipts. Give fewer: the latest covers all before it")]
    TooManyReceipts(usize),
    #[error("it is empty")]
    Empty,
    #[error(
        "it is not a Sealpost record, whose first line is one JSON object with \"format\":\"{FORMAT}\". \
         Use the file as it was downloaded or attached"
    )]
    NotARecord,
    #[error("it is in the format {0:?}, and this version reads {FORMAT:?}. Use a newer sealpost")]
    UnknownFormat(String),
    #[error(
        "it is a game of {game:?} under rules version {rules}, which this version does not know. Use a newer sealpost"
    )]
    UnknownRules { game: String, rules: u32 },
}

/// The text of a saved file: UTF-8, or whatever its byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Unreadable> {
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

/// A record's lines as the moderator wrote them, whatever an editor has put between them.
pub struct RecordFile<'a> {
    /// Each with its line number in the file. There is at least the first.
    pub lines: Vec<(usize, &'a str)>,
    /// The last line, if it is a closing line, with its number.
    pub closing: Option<(usize, Closing)>,
}

impl<'a> RecordFile<'a> {
    pub fn read(text: &'a str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Format {
            format: String,
        }

        if text.len() > MAX_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let lines = (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty());
        let mut lines: Vec<(usize, &str)> = lines.take(MOST_LINES_READ + 1).collect();

        let (_, first) = lines.first().ok_or(Unreadable::Empty)?;
        if first.len() > MAX_LINE_BYTES {
            return Err(Unreadable::NotARecord);
        }
        match serde_json::from_str::<Format>(first) {
            Ok(Format { format }) if format == FORMAT => {}
            Ok(Format { format }) => {
                return Err(Unreadable::UnknownFormat(excerpt(&format).into()));
            }
            Err(_) => return Err(Unreadable::NotARecord),
        }
        if lines.len() > MOST_LINES_READ {
            return Err(Unreadable::TooLong);
        }
        if let Some(&(number, _)) = lines.iter().find(|(_, line)| line.len() > MAX_LINE_BYTES) {
            return Err(Unreadable::LineTooLong(number));
        }
        let closing =
            lines.last().and_then(|&(n, line)| Some((n, serde_json::from_str(line).ok()?)));
        if closing.is_some() {
            lines.pop();
        }
        Ok(Self { lines, closing })
    }
}
