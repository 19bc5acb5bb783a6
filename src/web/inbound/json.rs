//! The JSON that Postmark posts, and that Amazon SES posts through SNS.

use data_encoding::BASE64_MIME;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::posted::{MAX_FIELD, MAX_RECIPIENTS, Posted, is_mail, is_null_sender, says_yes};
use crate::mail::Delivery;

/// Four times the most that SNS sends.
const MAX_SNS_POST: usize = 1024 * 1024;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Postmark<'a> {
    #[serde(borrow)]
    raw_email: &'a RawValue,
    original_recipient: Option<String>,
    headers: Option<Vec<IsSpamMark>>,
}

/// All that is kept of one of Postmark's headers.
#[derive(Deserialize)]
#[serde(from = "Header")]
struct IsSpamMark(bool);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Header {
    name: String,
    value: Option<String>,
}

impl From<Header> for IsSpamMark {
    fn from(Header { name, value }: Header) -> Self {
        let is_yes = says_yes(value.unwrap_or_default().as_bytes());
        Self(name.eq_ignore_ascii_case("X-Spam-Status") && is_yes)
    }
}

/// What SNS wraps a message in, unless the subscription has raw message delivery.
#[derive(Deserialize)]
struct Sns {
    #[serde(rename = "Type")]
    kind: Option<String>,
    #[serde(rename = "Message")]
    message: Option<String>,
    #[serde(rename = "SubscribeURL")]
    subscribe_url: Option<String>,
}

#[derive(Deserialize)]
struct Ses {
    /// The mail, as it is or in base64.
    content: String,
    #[serde(default)]
    receipt: Receipt,
    mail: Option<SesMail>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Receipt {
    recipients: Vec<String>,
    spam_verdict: Option<Verdict>,
    virus_verdict: Option<Verdict>,
    dmarc_verdict: Option<Verdict>,
}

#[derive(Deserialize)]
struct Verdict {
    status: String,
}

#[derive(Deserialize)]
struct SesMail {
    /// The envelope's sender.
    source: Option<String>,
}

pub fn read(body: &[u8]) -> Option<Posted> {
    if let Ok(Postmark { raw_email, original_recipient, headers }) = serde_json::from_slice(body) {
        return Some(Posted::Mail(Delivery {
            recipients: Vec::from_iter(original_recipient),
            is_junk: headers.iter().flatten().any(|mark| mark.0),
            ..unescape(raw_email)?.into()
        }));
    }
    if body.len() > MAX_SNS_POST {
        return None;
    }
    let Sns { kind, message, subscribe_url } = serde_json::from_slice(body).ok()?;
    if kind.as_deref() == Some("SubscriptionConfirmation") {
        let url = subscribe_url.filter(|url| url.len() <= MAX_FIELD)?;
        return url.parse().ok().map(Posted::Subscription);
    }
    read_ses(message.as_ref().map_or(body, String::as_bytes)).map(Posted::Mail)
}

fn read_ses(message: &[u8]) -> Option<Delivery> {
    let Ses { content, receipt, mail } = serde_json::from_slice(message).ok()?;
    let content = content.into_bytes();
    let verdicts = [receipt.spam_verdict, receipt.virus_verdict, receipt.dmarc_verdict];
    Some(Delivery {
        raw: if is_mail(&content) { content } else { BASE64_MIME.decode(&content).ok()? },
        recipients: receipt.recipients.into_iter().take(MAX_RECIPIENTS).collect(),
        null_sender: mail.and_then(|mail| mail.source).as_deref().is_some_and(is_null_sender),
        is_junk: verdicts.iter().flatten().any(|verdict| verdict.status == "FAIL"),
    })
}

/// The bytes of a JSON string. To read a large one, `serde_json` takes three times its size.
fn unescape(string: &RawValue) -> Option<Vec<u8>> {
    let mut rest = string.get().strip_prefix('"')?.strip_suffix('"')?;
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        let (letter, mut after) = escaped.split_at_checked(1)?;
        match letter {
            "n" => bytes.push(b'\n'),
            "r" => bytes.push(b'\r'),
            "t" => bytes.push(b'\t'),
            "b" => bytes.push(0x08),
            "f" => bytes.push(0x0c),
            "u" => {
                // A character is one unit of UTF-16, or else this one and the next.
                let unit = |at: usize| u16::from_str_radix(after.get(at..at + 4)?, 16).ok();
                let next = after.get(4..6).filter(|start| *start == "\\u").and_then(|_| unit(6));
                let character = char::decode_utf16([unit(0)?].into_iter().chain(next)).next()?;
                let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
                bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
                after = &after[6 * character.len_utf16() - 2..];
            }
            itself => bytes.extend(itself.as_bytes()),
        }
        rest = after;
    }
    bytes.extend(rest.as_bytes());
    Some(bytes)
}
