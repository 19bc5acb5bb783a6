//! Whether a player holds their own secrets, and which recovery phrases are theirs.

use super::{Error, Moderator, Result, Work, orders::Sitting};
use crate::{seal::Digest, store::TokenKind, table::PlayerId};

const MAX_PHRASES: usize = 20;

impl Moderator {
    pub(super) fn stage_custody(&self, work: &mut Work, player: PlayerId, holds: bool) {
        work.change.set_holds_secrets(player, holds);
        work.say(match holds {
            true => "From now on you hold your own secrets. Seal in a browser or the command line.",
            false => "From now on the moderator holds the secrets that you seal.",
        });
    }

    /// Refuses to take a seat's secret from a player who holds their own.
    pub(super) async fn check_custody(&self, sitting: &Sitting) -> Result<()> {
        let (fold, seat) = (sitting.live.table.fold(), sitting.seat);
        if !fold.has_sealed(seat)
            && !fold.is_dealt()
            && self.active_player(sitting.player).await?.holds_secrets
        {
            return Err(Error::Invalid(
                "You hold your own secrets, so this was not sealed. The server has seen it: choose \
                 again on the game's page. To have the moderator hold them, write: custody moderator"
                    .into(),
            ));
        }
        Ok(())
    }

    /// Notes that a recovery phrase is a player's and, with a `token_hash`, lets it sign them in.
    /// A browser derives both values from the phrase, and neither tells anything of it.
    pub async fn add_phrase(
        &self,
        player: PlayerId,
        fingerprint: Digest,
        token_hash: Option<Digest>,
    ) -> Result<()> {
        self.limit(super::Limit::Commands, player)?;
        let known = self.store.phrase_fingerprints(player).await?;
        let tokens = self.tokens(player).await?;
        let signing_in = tokens.iter().filter(|token| token.kind == TokenKind::Phrase).count();
        let is_known = known.contains(&fingerprint.to_string());
        if !is_known && known.len() >= MAX_PHRASES {
            return Err(Error::Untimely(format!(
                "You have had {MAX_PHRASES} recovery phrases, which is the limit. Use one of those."
            )));
        }
        self.write(|work| {
            work.change.add_phrase(player, fingerprint, work.now);
            if let Some(token_hash) = token_hash.filter(|_| signing_in < MAX_PHRASES) {
                work.add_token(player, &token_hash, TokenKind::Phrase, "");
            }
        })
        .await
    }
}
