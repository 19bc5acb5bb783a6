//! From the tokens in a mail to the player, game and turn that they stand for.

use super::Pending;
use crate::{
    mail::{
        Post,
        read::Received,
        token::{Token, Topic},
    },
    moderator::{About, AddressRequest, Error, RequestId, Result},
    store::{Address, Email, Mark},
    table::PlayerId,
};

/// Each token that is tried costs a few reads.
const MAX_TOKENS: usize = 6;

/// What a good token shows: that the sender has read a mail that we sent to `mailed`.
pub struct Proof {
    pub mailed: Email,
    /// Those of the player who has that address, if anyone does. The main one is first.
    pub addresses: Vec<Address>,
    pub about: About,
    pub turn: Option<u32>,
    /// That of the mail which it answers, if that asked a question, quoted a letter or listed games.
    pub mark: Option<Mark>,
    pub request: Option<(RequestId, Request)>,
    /// What the mail has changed just by coming, in sentences for its answer.
    pub news: Vec<String>,
}

/// What a mail of ours asked to have confirmed.
pub enum Request {
    Commands(Pending),
    Address(AddressRequest),
    /// It has been confirmed already, or has expired.
    Spent,
}

impl Proof {
    pub fn player(&self) -> Option<PlayerId> {
        self.addresses.first().map(|address| address.player)
    }

    /// The player's main address, if that is the one that we mailed.
    pub fn main(&self) -> Option<&Address> {
        self.addresses.first().filter(|main| main.email == self.mailed)
    }

    /// Whether mail from this address is the player's own.
    pub fn knows(&self, from: &Email) -> bool {
        *from == self.mailed || self.addresses.iter().any(|address| address.email == *from)
    }
}

impl Post {
    /// Those in the recipients' addresses, and then those in `In-Reply-To`.
    pub(super) fn tokens(&self, mail: &Received) -> Vec<Token> {
        let tags = mail.recipients.iter().filter_map(|recipient| self.own.tag_of(recipient));
        let places = tags.chain(mail.in_reply_to.iter().map(String::as_str));
        places.flat_map(Token::find_all).take(MAX_TOKENS).collect()
    }

    /// What the first good token shows.
    pub(super) async fn prove(
        &self,
        tokens: Vec<Token>,
        from: Option<&Email>,
    ) -> Result<Option<Proof>> {
        for token in tokens.iter().take(MAX_TOKENS) {
            let proof = match token.topic {
                Topic::Request(id) => self.prove_request(token, id, from).await,
                _ => self.prove_player(token).await,
            };
            match proof {
                Ok(None) | Err(Error::NotFound(_)) => {}
                other => return other,
            }
        }
        Ok(None)
    }

    async fn prove_player(&self, token: &Token) -> Result<Option<Proof>> {
        let moderator = &self.moderator;
        let (player, about, turn) = match token.topic {
            Topic::Seat { game: id, seat, turn } => {
                (moderator.sitter(id, seat).await?, About::Game(id), Some(turn))
            }
            Topic::Entrant { event: id, number } => {
                let event = moderator.store().event(id).await?;
                let entrant =
                    event.and_then(|event| Some(event.entrants.get(number)?.sitter.player));
                (entrant, About::Event(id), None)
            }
            Topic::Player(player) => {
                (Some(moderator.store().present_id(player).await?), About::Nothing, None)
            }
            Topic::Request(_) => return Ok(None),
        };
        let Some(player) = player else { return Ok(None) };
        let addresses = moderator.addresses(player).await?;
        let mailed = self.mailed_address(token, player, &addresses).await?;
        Ok(mailed.map(|mailed| Proof {
            mailed,
            addresses,
            about,
            turn,
            mark: token.mark,
            request: None,
            news: Vec::new(),
        }))
    }

    /// The address that a token was made for, if it is `player`'s or that of a player who has since
    /// become part of them.
    pub(super) async fn mailed_address(
        &self,
        token: &Token,
        player: PlayerId,
        addresses: &[Address],
    ) -> Result<Option<Email>> {
        let mailed_as = |id| {
            let mut emails = addresses.iter().map(|address| &address.email);
            emails.find(|email| token.is_for(self.moderator.keys(), Some(id), email)).cloned()
        };
        Ok(match mailed_as(player) {
            None => {
                self.moderator.store().former_ids(player).await?.into_iter().find_map(mailed_as)
            }
            mailed => mailed,
        })
    }

    async fn prove_request(
        &self,
        token: &Token,
        id: RequestId,
        from: Option<&Email>,
    ) -> Result<Option<Proof>> {
        let moderator = &self.moderator;
        let (mut about, mut turn) = (About::Nothing, None);
        let (mailed, request) = if let Some(pending) = moderator.request::<Pending>(id).await? {
            (about, turn) = (pending.about, pending.turn);
            (Some(pending.mailed.clone()), Request::Commands(pending))
        } else if let Some(request) = moderator.address_request(id).await? {
            (Some(request.email.clone()), Request::Address(request))
        } else {
            (from.cloned(), Request::Spent)
        };
        let Some(mailed) = mailed.filter(|mailed| token.is_for(moderator.keys(), None, mailed))
        else {
            return Ok(None);
        };
        let addresses = match moderator.store().address(&mailed).await? {
            Some(address) => moderator.addresses(address.player).await?,
            None => Vec::new(),
        };
        Ok(Some(Proof {
            mailed,
            addresses,
            about,
            turn,
            mark: None,
            request: Some((id, request)),
            news: Vec::new(),
        }))
    }
}
