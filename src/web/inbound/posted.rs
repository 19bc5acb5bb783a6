//! Finds the mail in a post.

use url::Url;

use super::{forms, json};
use crate::mail::Delivery;

/// Only the first of a post's recipients are kept, and only the start of a field that is no mail.
pub const MAX_RECIPIENTS: usize = 100;
pub const MAX_FIELD: usize = 32 * 1024;

pub enum Posted {
    Mail(Delivery),
    /// Amazon SNS asks for this address to be opened before it posts any mail.
    Subscription(Url),
}

/// What kind of post held no mail.
#[derive(Debug, thiserror::Error)]
pub enum NoMail {
    #[error(
        "This form holds no raw mail. Have Mailgun forward to /mail/inbound/mime, or turn on \
         SendGrid's setting to post the raw, full MIME message."
    )]
    Form,
    #[error(
        "This JSON holds no raw mail. Have Postmark include raw email content, or give the SES \
         receipt rule an SNS action."
    )]
    Json,
    #[error("This is no mail. Send the raw message itself as the body, with its headers first.")]
    Other,
}

impl Posted {
    /// It looks at the body before its type, because curl calls any body a form and SNS calls its
    /// JSON plain text.
    pub fn read(body: Vec<u8>, content_type: &str) -> Result<Self, NoMail> {
        let (posted, no_mail) = if is_mail(&body) {
            return Ok(Self::Mail(body.into()));
        } else if body.trim_ascii_start().starts_with(b"{") {
            (json::read(&body), NoMail::Json)
        } else if let Ok(boundary) = multer::parse_boundary(content_type) {
            (forms::read_multipart(body, boundary).map(Self::Mail), NoMail::Form)
        } else if content_type.starts_with("application/x-www-form-urlencoded") {
            (Some(Self::Mail(forms::read_urlencoded(body))), NoMail::Form)
        } else {
            (None, NoMail::Other)
        };
        posted
            .filter(|posted| !matches!(posted, Self::Mail(mail) if !is_mail(&mail.raw)))
            .ok_or(no_mail)
    }
}

/// Whether `bytes` begin with a header field, or with the `From` line of an mbox file.
pub fn is_mail(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let after_name = &bytes[bytes.iter().take_while(is_in_name).count()..];
    let is_field = bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && after_name.trim_ascii_start().starts_with(b":");
    is_field || bytes.starts_with(b"From ")
}

/// Whether a spam filter's header or field, such as `Yes, score=7.3`, calls the mail spam.
pub fn says_yes(value: &[u8]) -> bool {
    value.trim_ascii_start().get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"yes"))
}

pub fn is_null_sender(sender: &str) -> bool {
    matches!(sender, "" | "<>")
}
