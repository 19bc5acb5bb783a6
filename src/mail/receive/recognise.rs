//! Tells a reply to our mail from other mail, without handling it.

use crate::{
    mail::{Post, read::Received},
    moderator::Result,
};

impl Post {
    /// Whether its headers hold a good token of ours.
    pub(in crate::mail) async fn has_token(&self, mail: &Received) -> Result<bool> {
        let from = mail.from.as_deref().and_then(|from| from.parse().ok());
        match self.prove(self.tokens(mail), from.as_ref()).await {
            Err(error) if error.is_passing() => Err(error),
            proof => Ok(matches!(proof, Ok(Some(_)))),
        }
    }
}
