//! What the receiving provider has written in a mail's headers about whether to trust it.

use crate::mime::Headers;

/// The headers by which spam filters mark a mail, each with how its value then begins.
const SPAM_MARKS: [(&str, &str); 5] = [
    ("X-Spam-Flag", "yes"),
    ("X-Spam-Status", "yes"),
    ("X-Spam", "yes"),
    ("X-Mailgun-SFlag", "yes"),
    ("X-SES-Spam-Verdict", "fail"),
];

/// Whether a mail is marked as spam, or as not from the domain that it names (RFC 8601). Every such
/// header counts, because a sender who forges one only harms their own mail.
pub fn is_junk(headers: &Headers) -> bool {
    let values = |name| {
        headers.all_raw(name).map(|value| value.to_lowercase().replace(char::is_whitespace, ""))
    };
    SPAM_MARKS.iter().any(|(name, mark)| values(name).any(|value| value.starts_with(mark)))
        || values("Authentication-Results")
            .any(|results| results.split(';').any(|result| result.starts_with("dmarc=fail")))
}
