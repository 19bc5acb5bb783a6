//! Players, and the tokens by which they are known.

use std::time::{Duration, Instant};

use data_encoding::BASE32_DNSSEC;
use quick_cache::sync::Cache;
use rand::seq::IndexedRandom;

use super::{Error, Moderator, Result, Work, live::Signal};
use crate::{
    record::Handle,
    seal::Digest,
    store::{Player, Standing, TokenInfo, TokenKind},
    table::{PlayerId, normalise},
};

/// Words that stand for something else where a handle could be written, or would mislead.
const RESERVED: [&str; 5] = ["anyone", "house", "you", "white", "black"];
/// These would also mislead as one word of a longer handle.
const OFFICIAL: [&str; 4] = ["moderator", "sealpost", "admin", "operator"];
const MAX_API_TOKENS: usize = 50;
/// How long a token is trusted without asking the database. Nodes tell each other of a revocation
/// at once, so this bounds only what another program, such as `sealpost ban`, does to SQLite.
const SESSION_TRUST: Duration = Duration::from_secs(10);

/// A secret that signs its holder in. Only its hash is stored.
pub struct Token(pub String);

pub(super) struct Sessions(Cache<Digest, (PlayerId, Instant)>);

impl Sessions {
    pub fn new() -> Self {
        Self(Cache::new(20_000))
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

/// Reads a handle that someone has chosen for themselves.
pub(super) fn chosen_handle(text: &str) -> Result<Handle> {
    let text = normalise(text.trim());
    let handle: Handle = text.parse().map_err(|why| Error::malformed("a handle", &text, why))?;
    let look = handle.look();
    let looks = |words: &[&str]| -> Vec<String> {
        words.iter().flat_map(|word| word.parse()).map(|word: Handle| word.look()).collect()
    };
    let is_official = |word: &str| looks(&OFFICIAL).iter().any(|official| official == word);
    if looks(&RESERVED).contains(&look) || look.split('-').any(is_official) {
        return Err(Error::Untimely(format!(
            "The handle {handle} is too like a name that is kept for the server's own use. Choose another."
        )));
    }
    Ok(handle)
}

const COLOURS: [&str; 8] = ["amber", "azure", "coral", "ivory", "olive", "russet", "sable", "teal"];
const BIRDS: [&str; 8] = ["crane", "finch", "heron", "lark", "owl", "raven", "swift", "wren"];

/// Whether it is one that [`made_up_handle`] gives.
pub fn is_made_up(handle: &Handle) -> bool {
    matches!(handle.as_str().split('-').collect::<Vec<_>>()[..], [colour, bird, number]
        if COLOURS.contains(&colour) && BIRDS.contains(&bird) && number.parse::<u32>().is_ok())
}

/// A handle for someone first met by mail. It owes nothing to their address.
pub(super) fn made_up_handle() -> Handle {
    let pick = |words: &[&'static str]| *words.choose(&mut rand::rng()).unwrap_or(&"");
    let handle =
        format!("{}-{}-{}", pick(&COLOURS), pick(&BIRDS), rand::random_range(100_000..1_000_000));
    handle.parse().expect("words and digits make a handle")
}

impl Moderator {
    /// Makes a player who is only a handle, and gives the token that is their one way in.
    pub async fn sign_up(
        &self,
        handle: &str,
        kind: TokenKind,
    ) -> Result<(PlayerId, Handle, Token)> {
        self.check_sign_up()?;
        let (id, handle) = (PlayerId::random(), chosen_handle(handle)?);
        let mut work = self.work();
        work.change.add_player(id, &handle, work.now);
        work.change.expect_no_lookalike(id, &handle);
        let token = work.issue_token(id, kind, "");
        self.commit(work).await?;
        Ok((id, handle, token))
    }

    pub(super) fn check_sign_up(&self) -> Result<()> {
        if !self.config.open_sign_up {
            return Err(Error::Forbidden(
                "This server is private. Ask its operator to add you, and then sign in.".into(),
            ));
        }
        Ok(())
    }

    pub async fn authenticate(&self, token: &str) -> Result<PlayerId> {
        let hash = Digest::of(token);
        if let Some((player, _)) =
            self.sessions.0.get(&hash).filter(|(_, since)| since.elapsed() < SESSION_TRUST)
        {
            return Ok(player);
        }
        let player = self.store.token_holder(&hash).await?.ok_or(Error::Unauthorized)?;
        self.sessions.0.insert(hash, (player, Instant::now()));
        Ok(player)
    }

    /// A player who has been neither banned nor deleted.
    pub async fn active_player(&self, id: PlayerId) -> Result<Player> {
        let player =
            self.store.player(id).await?.filter(|player| player.standing == Standing::Active);
        player.ok_or_else(|| Error::Forbidden("That account has been closed.".into()))
    }

    pub async fn issue_token(
        &self,
        player: PlayerId,
        kind: TokenKind,
        label: &str,
    ) -> Result<Token> {
        self.limit(super::Limit::Commands, player)?;
        let mut work = self.work();
        let token = self.stage_token(&mut work, player, kind, label).await?;
        self.commit(work).await.map(|()| token)
    }

    pub(super) async fn stage_token(
        &self,
        work: &mut Work,
        player: PlayerId,
        kind: TokenKind,
        label: &str,
    ) -> Result<Token> {
        if label.chars().count() > 60 || label.contains(char::is_control) {
            return Err(Error::Invalid(
                "A token's label is one line of up to 60 characters.".into(),
            ));
        }
        let same_kind: Vec<TokenInfo> =
            self.tokens(player).await?.into_iter().filter(|t| t.kind == kind).collect();
        match same_kind.first().filter(|_| same_kind.len() >= MAX_API_TOKENS) {
            Some(_) if kind == TokenKind::Api => {
                return Err(Error::Untimely(format!(
                    "You have {MAX_API_TOKENS} tokens, which is the limit. Revoke one first."
                )));
            }
            Some(oldest) => work.change.remove_tokens_of(player, Some(oldest.id)),
            None => {}
        }
        Ok(work.issue_token(player, kind, label.trim()))
    }

    /// Oldest first.
    pub async fn tokens(&self, player: PlayerId) -> Result<Vec<TokenInfo>> {
        Ok(self.store.tokens_of(player).await?)
    }

    /// Revokes one of a player's tokens or, with no `id`, all of them and any link in the mail.
    pub async fn revoke_tokens(&self, player: PlayerId, id: Option<i64>) -> Result<()> {
        self.write(|work| work.revoke_tokens(player, id)).await
    }

    pub async fn sign_out(&self, token: &str) -> Result<()> {
        self.write(|work| {
            work.change.remove_token(&Digest::of(token));
            work.signal(Signal::Revoked(None));
        })
        .await
    }

    /// Bans a player, or lets them back.
    pub async fn set_banned(&self, player: PlayerId, banned: bool) -> Result<()> {
        self.write(|work| {
            work.change
                .set_standing(player, if banned { Standing::Banned } else { Standing::Active });
            work.signal(Signal::Revoked(Some(player)));
        })
        .await
    }
}

impl Work {
    pub(super) fn revoke_tokens(&mut self, player: PlayerId, id: Option<i64>) {
        self.change.remove_tokens_of(player, id);
        if id.is_none() {
            self.change.note_signed_out(player, self.now);
        }
        self.signal(Signal::Revoked(Some(player)));
    }

    pub fn issue_token(&mut self, player: PlayerId, kind: TokenKind, label: &str) -> Token {
        let token = format!("sp_{}", BASE32_DNSSEC.encode(&rand::random::<[u8; 20]>()));
        self.add_token(player, &Digest::of(&token), kind, label);
        Token(token)
    }

    pub(super) fn add_token(
        &mut self,
        player: PlayerId,
        hash: &Digest,
        kind: TokenKind,
        label: &str,
    ) {
        // The id is small enough for JavaScript to hold exactly.
        let id = rand::random_range(1..1 << 53);
        let info = TokenInfo { id, kind, label: label.into(), created_at: self.now };
        self.change.add_token(hash, player, &info);
    }
}
