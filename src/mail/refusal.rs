//! Why a relay did not take a mail, and so who must wait: everyone, or one recipient.

use std::error::Error as _;

use lettre::transport::smtp::Error as SmtpError;

use super::read::is_dead_address;

/// Why a mail did not go. None holds a player's address, so each may be logged.
#[derive(Debug, thiserror::Error)]
pub enum Unsent {
    /// No mail can go until the relay is back or the operator has acted.
    #[error("{0}")]
    Relay(String),
    /// The reply does not show whether other mail would go.
    #[error("the relay did not take the mail: {0}")]
    Unclear(String),
    /// The recipient's mailbox takes no mail just now.
    #[error("the recipient's mailbox did not take the mail: {0}")]
    Mailbox(String),
    #[error("the relay says that the address does not exist: {0}")]
    NoSuchAddress(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Recipient,
    Data,
}

/// Judges a refusal by its reply code (RFC 5321) and enhanced status code (RFC 3463).
pub(super) fn judge(step: Step, error: &SmtpError) -> Unsent {
    let said = without_addresses(error);
    let Some(code) = error.status().map(u16::from) else {
        return Unsent::Unclear(said);
    };
    let text = error.source().map(ToString::to_string).unwrap_or_default();
    let status: Vec<&str> = text.split([' ', '\n']).next().unwrap_or_default().split('.').collect();
    match (code, &status[..]) {
        // It is closing, wants a login or dislikes the sender; or this is Gmail's or Microsoft's cap.
        (421 | 530, _) | (_, [_, "1", "7" | "8" | "90"] | [_, "4", "5"]) => {
            Unsent::Relay(format!("the relay takes no mail from us: {said}"))
        }
        (500.., _) if step == Step::Recipient && is_dead_address(&format!("{code} {text}")) => {
            Unsent::NoSuchAddress(said)
        }
        (_, [_, "1", _] | [_, "2", "1" | "2" | "3"]) | (452 | 552, [_]) => Unsent::Mailbox(said),
        (452, _) if step == Step::Recipient => Unsent::Mailbox(said),
        _ => Unsent::Unclear(said),
    }
}

/// Relays repeat the address, which has no place in a log.
pub(super) fn without_addresses(error: &SmtpError) -> String {
    let said = error.to_string().replace(char::is_control, " ");
    let words = said.split_whitespace().map(|word| if word.contains('@') { "…" } else { word });
    words.take(60).collect::<Vec<_>>().join(" ")
}
