//! The forms that Mailgun and SendGrid post. A mail is in any charset, so fields are read as bytes.

use std::convert::Infallible;

use futures_util::{FutureExt, stream};
use percent_encoding::percent_decode;

use super::posted::{MAX_FIELD, MAX_RECIPIENTS, is_null_sender, says_yes};
use crate::mail::Delivery;

/// Mailgun adds a field for each header of the mail.
const MAX_FIELDS: usize = 10_000;
/// SendGrid gives SpamAssassin's score, and this is where SpamAssassin calls a mail spam.
const SPAM_SCORE: f32 = 5.0;

#[derive(serde::Deserialize)]
struct SendGridEnvelope {
    to: Vec<String>,
    from: Option<String>,
}

pub fn read_urlencoded(mut body: Vec<u8>) -> Delivery {
    body.iter_mut().filter(|byte| **byte == b'+').for_each(|byte| *byte = b' ');
    let mut delivery = Vec::new().into();
    for pair in body.split(|&byte| byte == b'&').take(MAX_FIELDS) {
        let Some(equals) = memchr::memchr(b'=', &pair[..pair.len().min(MAX_FIELD)]) else {
            continue;
        };
        let mut value = Vec::with_capacity(pair.len());
        value.extend(percent_decode(&pair[equals + 1..]));
        take_field(&mut delivery, &percent_decode(&pair[..equals]).decode_utf8_lossy(), value);
    }
    delivery
}

/// `None` if the form is damaged.
pub fn read_multipart(body: Vec<u8>, boundary: String) -> Option<Delivery> {
    let mut form = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let reading = async {
        let mut delivery = Vec::new().into();
        for _ in 0..MAX_FIELDS {
            let Some(field) = form.next_field().await.ok()? else { break };
            let name = field.name().unwrap_or_default().to_owned();
            take_field(&mut delivery, &name, field.bytes().await.ok()?.into());
        }
        Some(delivery)
    };
    // The whole body is here, so there is never anything to wait for.
    reading.now_or_never()?
}

fn take_field(delivery: &mut Delivery, name: &str, value: Vec<u8>) {
    let text = String::from_utf8_lossy(&value[..value.len().min(MAX_FIELD)]);
    match name {
        "body-mime" | "email" => delivery.raw = value,
        // These three are Mailgun's.
        "recipient" => {
            let all = text.split(',').take(MAX_RECIPIENTS);
            delivery.recipients = all.map(|to| to.trim().into()).collect();
        }
        "sender" => delivery.null_sender = is_null_sender(&text),
        "X-Mailgun-Sflag" => delivery.is_junk |= says_yes(&value),
        // These two are SendGrid's.
        "envelope" => {
            let Ok(SendGridEnvelope { to, from }) = serde_json::from_str(&text) else { return };
            delivery.recipients = to.into_iter().take(MAX_RECIPIENTS).collect();
            delivery.null_sender = from.as_deref().is_some_and(is_null_sender);
        }
        "spam_score" => {
            delivery.is_junk |= text.trim().parse().is_ok_and(|score: f32| score >= SPAM_SCORE);
        }
        _ => {}
    }
}
