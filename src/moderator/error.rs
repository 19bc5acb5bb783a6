use std::time::Duration;

use crate::{
    games::Refusal,
    seal::Malformed,
    store::{Conflict, StoreError},
    table::{Refused, clock::span_in_words},
};

/// Why the moderator did nothing.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// Unreadable or illegal.
    #[error("{0}")]
    Invalid(String),
    /// Out of turn, for a spent turn, or otherwise at odds with how things stand.
    #[error("{0}")]
    Untimely(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("You are not signed in, or your token is no longer good. Sign in again.")]
    Unauthorized,
    #[error("{why} Try again in {}.", in_words(*retry_after))]
    TooMany { why: &'static str, retry_after: Duration },
    /// The mail or the link has been acted on before.
    #[error("That has been done already.")]
    AlreadyDone,
    /// Something changed between reading and writing, more often than is worth trying again.
    #[error("The game is changing too quickly, so nothing was done. Try again.")]
    MovedOn,
    #[error(transparent)]
    Store(StoreError),
    /// What is stored does not open or replay. It says where, and holds no secret.
    #[error("{0}")]
    Damaged(String),
    #[error("this database was made with another key")]
    WrongKey,
}

impl Error {
    /// Whether the server is at fault, and the same request may succeed later. Only these errors
    /// may be logged: the others speak to one player, perhaps of their secret.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::MovedOn | Self::Store(_) | Self::Damaged(_) | Self::WrongKey)
    }

    /// What a log may say of it.
    pub fn for_log(&self) -> String {
        if self.is_passing() { self.to_string() } else { "it was refused".into() }
    }

    /// What to tell the person who asked.
    pub fn sentence(&self) -> String {
        let cause = match self {
            Self::Store(StoreError::Full) => "The server's disk is full",
            Self::Store(StoreError::Locked) => "The server's database is locked",
            Self::Store(_) => "The server cannot use its database just now",
            Self::Damaged(_) | Self::WrongKey => {
                return "This cannot be read from storage. Tell the server's operator.".into();
            }
            _ => return self.to_string(),
        };
        format!(
            "{cause}. Nothing that was answered is lost, and it is safe to send this again in a minute."
        )
    }

    pub(super) fn malformed(what: &str, text: &str, why: Malformed) -> Self {
        let shown: String = text.chars().take(80).collect();
        Self::Invalid(format!("\"{shown}\" cannot be {what}: {why}."))
    }
}

fn in_words(wait: Duration) -> String {
    span_in_words(jiff::SignedDuration::from_secs(wait.as_secs().clamp(1, u32::MAX.into()) as i64))
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Conflict(Conflict::MovedOn) => Self::MovedOn,
            StoreError::Conflict(Conflict::AlreadyDone) => Self::AlreadyDone,
            StoreError::Conflict(Conflict::HandleTaken) => {
                Self::Untimely("That handle is taken. Choose another.".into())
            }
            StoreError::Conflict(Conflict::HandleAlike) => Self::Untimely(
                "That handle looks too much like another player's. Choose another.".into(),
            ),
            StoreError::Malformed(_) => Self::Damaged(error.to_string()),
            other => Self::Store(other),
        }
    }
}

impl From<Refused> for Error {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::Invalid(sentence) => Self::Invalid(sentence),
            Refused::Untimely(sentence) => Self::Untimely(sentence),
        }
    }
}

impl From<Refusal> for Error {
    fn from(Refusal(sentence): Refusal) -> Self {
        Self::Invalid(sentence)
    }
}
