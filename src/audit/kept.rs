//! Finding the receipts that a player has kept, in whatever file they saved.

use std::borrow::Cow;

use mail_parser::decoders::html::html_to_text;

use super::checks::digests;
use crate::{
    mime::{Budget, Excess, MAX_DEPTH, Message},
    record::{self, Receipt, RecordFile, Unreadable},
};

/// How much of one part is decoded. Our longest mail has a small share of this.
const MAX_PART: usize = 4 << 20;

/// The receipts in a file's own text and, if it is a mail, in its parts and its attached mails.
pub fn receipts_in_file(bytes: &[u8]) -> Result<Vec<Receipt>, Unreadable> {
    // A mail that was saved as a web page has no headers to say so.
    let mut receipts = receipts_in_text(&record::decode(bytes)?);
    let (mut mails, mut budget) = (vec![(Cow::Borrowed(bytes), 0)], Budget::default());
    while let Some((raw, depth)) = mails.pop() {
        let mail = Message::parse(&raw, &mut budget);
        match mail.excess {
            // A long text with no blank line, such as a record, is no mail.
            Some(Excess::Headers) if depth == 0 && !receipts.is_empty() => break,
            Some(excess) => return Err(Unreadable::Mail(excess)),
            None if depth > MAX_DEPTH => return Err(Unreadable::Mail(Excess::Depth)),
            None => {}
        }
        for part in &mail.parts {
            if part.is_message() {
                mails.push((part.bytes(usize::MAX).into_owned().into(), depth + 1));
            } else if !matches!(part.kind(), "multipart" | "image" | "audio" | "video") {
                receipts.extend(receipts_in_text(&part.text(MAX_PART)));
            }
        }
    }
    receipts.sort_by_cached_key(|receipt| (receipt.game, receipt.lines, receipt.to_string()));
    receipts.dedup();
    Ok(receipts)
}

/// Reads a text both as it is and as HTML.
fn receipts_in_text(text: &str) -> Vec<Receipt> {
    [Receipt::find_all(text), Receipt::find_all(&html_to_text(text))].concat()
}

/// Of receipts whose signatures have been checked before, those that can still tell something of a
/// record: any that it contradicts, and the longest, whose hash covers the lines of the others.
pub fn telling_receipts(file: &RecordFile<'_>, mut receipts: Vec<Receipt>) -> Vec<Receipt> {
    let digests = digests(file, receipts.iter().map(|receipt| receipt.lines));
    let longest = receipts.iter().map(|receipt| receipt.lines).max();
    receipts.retain(|receipt| {
        Some(receipt.lines) == longest || digests.get(&receipt.lines) != Some(&receipt.digest)
    });
    receipts
}
