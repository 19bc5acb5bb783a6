//! Finding the receipts that a player has kept, in whatever file they saved.

use mail_parser::{MessageParser, PartType, decoders::html::html_to_text};

use super::checks::digests;
use crate::record::{self, Receipt, RecordFile, Unreadable};

/// The receipts in a file's own text and, if it is a mail, in its decoded parts.
pub fn receipts_in_file(bytes: &[u8]) -> Result<Vec<Receipt>, Unreadable> {
    let mut text = record::decode(bytes)?.into_owned();
    // A mail that was saved as a web page has no headers to say so.
    text += &html_to_text(&text);
    let mut mails: Vec<_> = MessageParser::new().parse(bytes).into_iter().collect();
    while let Some(mail) = mails.pop() {
        for part in mail.parts {
            match part.body {
                PartType::Message(forwarded) => mails.push(forwarded),
                PartType::Html(html) => text += &html_to_text(&html),
                _ => text += part.text_contents().unwrap_or_default(),
            }
        }
    }
    Ok(Receipt::find_all(&text))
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
