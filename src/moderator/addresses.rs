//! Signing in and adding an address: both are a request that the address must confirm.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Error, Letter, Limit, Moderator, Result, Token, Work,
    players::{chosen_handle, made_up_handle},
};
use crate::{
    store::{Address, Delivery, Email, TokenKind},
    table::{PlayerId, clock::DAY},
};

const MAX_ADDRESSES: usize = 10;
const LINK_LIFETIME: SignedDuration = DAY;

/// Names something that waits to be confirmed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId(pub i64);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddressRequest {
    pub email: Email,
    /// The player who asked to add the address, if it was not just someone signing in.
    pub asker: Option<PlayerId>,
}

impl Moderator {
    /// Mails a link to an address. The answer is the same whoever has it.
    pub async fn request_address(&self, email: &str, asker: Option<PlayerId>) -> Result<()> {
        let email: Email =
            email.parse().map_err(|why| Error::malformed("an address", email, why))?;
        let mut work = self.work();
        self.stage_address_request(&mut work, email, asker).await?;
        self.commit(work).await
    }

    pub(super) async fn stage_address_request(
        &self,
        work: &mut Work,
        email: Email,
        asker: Option<PlayerId>,
    ) -> Result<()> {
        self.limit(Limit::Links, &email)?;
        match asker {
            Some(asker) if self.store.addresses_of(asker).await?.len() >= MAX_ADDRESSES => {
                return Err(Error::Untimely(format!(
                    "You have {MAX_ADDRESSES} addresses, which is the limit. Remove one first."
                )));
            }
            Some(asker) => {
                self.limit(Limit::SignIns, asker)?;
                self.pay_for_link(asker).await?;
            }
            None if !self.config.open_sign_up && self.store.address(&email).await?.is_none() => {
                return Ok(());
            }
            None if !self.pay_for_unasked_mail(&email).await? => return Ok(()),
            None => {}
        }
        let request = AddressRequest { email: email.clone(), asker };
        let request = self.stage_request(work, &request, LINK_LIFETIME);
        work.post(None, Letter::Address { email, request });
        Ok(())
    }

    /// Keeps `what`, encrypted, until it is used or `lifetime` has passed.
    pub fn stage_request(
        &self,
        work: &mut Work,
        what: &impl Serialize,
        lifetime: SignedDuration,
    ) -> RequestId {
        let id = rand::random_range(1..i64::MAX);
        let json = serde_json::to_vec(what).expect("a request's maps have text for keys");
        work.change.add_request(
            id,
            self.keys.encrypt(&format!("request {id}"), &json, 2048),
            work.now + lifetime,
        );
        RequestId(id)
    }

    /// A request that is still good, if it is a `T`.
    pub async fn request<T: DeserializeOwned>(&self, id: RequestId) -> Result<Option<T>> {
        Ok(self.request_and_expiry(id).await?.map(|(request, _)| request))
    }

    async fn request_and_expiry<T: DeserializeOwned>(
        &self,
        RequestId(id): RequestId,
    ) -> Result<Option<(T, Timestamp)>> {
        Ok(self.store.request(id, self.now()).await?.and_then(|(sealed, expires_at)| {
            let json = self.keys.decrypt(&format!("request {id}"), sealed)?;
            Some((serde_json::from_slice(&json).ok()?, expires_at))
        }))
    }

    /// One that is still good: neither its asker nor its address's player has signed out everywhere.
    pub async fn address_request(&self, id: RequestId) -> Result<Option<AddressRequest>> {
        let Some((mut request, expires_at)) = self.request_and_expiry::<AddressRequest>(id).await?
        else {
            return Ok(None);
        };
        if let Some(asker) = &mut request.asker {
            *asker = self.store.present_id(*asker).await?;
        }
        let owner = self.store.address(&request.email).await?.map(|address| address.player);
        for player in request.asker.into_iter().chain(owner) {
            let signed_out_at = self.store.player(player).await?.map(|player| player.signed_out_at);
            if signed_out_at >= Some(expires_at - LINK_LIFETIME) {
                return Ok(None);
            }
        }
        Ok(Some(request))
    }

    /// The link that confirms an address request.
    pub fn confirm_url(&self, request: RequestId) -> String {
        self.url(&format!(
            "/confirm/{}",
            self.keys.stamp("confirm", &format!("{:016x}", request.0))
        ))
    }

    /// What a link's token asks for. Looking does not use it up.
    pub async fn linked_request(&self, token: &str) -> Result<(RequestId, AddressRequest)> {
        let id = self
            .keys
            .unstamp("confirm", token)
            .and_then(|id| i64::from_str_radix(id, 16).ok())
            .map(RequestId);
        let request = if let Some(id) = id { self.address_request(id).await? } else { None };
        id.zip(request).ok_or_else(|| {
            Error::NotFound(
                "This link has been used or revoked, or has expired. Ask for a new one.".into(),
            )
        })
    }

    /// Follows a mailed link, and gives the session of the player who then has its address. If that
    /// is not the player who asked, `joins` says whether the two become one.
    pub async fn follow_link(&self, token: &str, joins: bool) -> Result<Token> {
        let (id, request) = self.linked_request(token).await?;
        let mut work = self.work();
        work.change.use_request(id.0);
        let player = match self.joining_for(&request).await? {
            Some(joining) if joins => {
                self.stage_joining(&mut work, &joining).map(|()| joining.into.id)?
            }
            Some(joining) => joining.into.id,
            None => self.stage_address(&mut work, &request).await?,
        };
        let session = work.issue_token(player, TokenKind::Session, "");
        self.commit(work).await.map(|()| session)
    }

    /// Acts on a request that its address has confirmed and that calls for no [`Joining`], and gives
    /// the player who then has the address.
    ///
    /// [`Joining`]: super::Joining
    pub async fn stage_address(
        &self,
        work: &mut Work,
        request: &AddressRequest,
    ) -> Result<PlayerId> {
        let AddressRequest { email, asker } = request;
        let address = self.store.address(email).await?;
        for player in asker.iter().chain(address.as_ref().map(|address| &address.player)) {
            self.active_player(*player).await?;
        }
        let player = match (address, *asker) {
            (Some(Address { player, confirmed: true, .. }), None) => {
                // The link arrived, so the address works again.
                self.stage_end_of_bounces(work, player, None).await?;
                return Ok(player);
            }
            (Some(Address { player, confirmed: true, .. }), Some(asker)) if asker != player => {
                return Err(Error::MovedOn);
            }
            (Some(address), asker) => {
                let player = asker.unwrap_or(address.player);
                // An address that was only invited has a player of its own, for its invitations.
                if player != address.player {
                    work.change.join_players(address.player, player, work.now);
                }
                work.change.confirm_address(email);
                player
            }
            (None, Some(asker)) => {
                work.change.add_address(email, asker, false, true);
                asker
            }
            (None, None) => self.stage_player_for(work, email)?,
        };
        work.say("Your address is confirmed.");
        let main = self.addresses(player).await?.into_iter().next();
        if main.is_some_and(|main| main.confirmed && main.delivery == Delivery::Stopped) {
            work.say("Your mail stays off.");
            return Ok(player);
        }
        work.change.make_main_address(email, player);
        work.change.set_delivery(player, Delivery::On);
        self.stage_end_of_bounces(work, player, None).await?;
        Ok(player)
    }

    /// Makes a player, with a made-up handle, for a confirmed address that has none.
    pub fn stage_player_for(&self, work: &mut Work, email: &Email) -> Result<PlayerId> {
        self.check_sign_up()?;
        let player = PlayerId::random();
        work.change.add_player(player, &made_up_handle(), work.now);
        work.change.add_address(email, player, true, true);
        Ok(player)
    }

    /// Adds a player at the operator's word, whether or not sign-up is open.
    pub async fn add_player(&self, handle: &str, email: Option<&Email>) -> Result<PlayerId> {
        let (player, handle) = (PlayerId::random(), chosen_handle(handle)?);
        let mut work = self.work();
        work.change.add_player(player, &handle, work.now);
        work.change.expect_no_lookalike(player, &handle);
        if let Some(email) = email {
            if self.store.address(email).await?.is_some() {
                return Err(Error::Untimely(format!("{email} belongs to a player already.")));
            }
            work.change.add_address(email, player, true, true);
        }
        self.commit(work).await.map(|()| player)
    }

    /// The main one comes first.
    pub async fn addresses(&self, player: PlayerId) -> Result<Vec<Address>> {
        Ok(self.store.addresses_of(player).await?)
    }

    /// Has mail go to another of a player's addresses.
    pub(super) async fn stage_main_address(
        &self,
        work: &mut Work,
        player: PlayerId,
        email: &str,
    ) -> Result<()> {
        let (email, _) = self.own_address(player, email).await?;
        work.change.make_main_address(&email, player);
        work.say("Mail now goes to that address.");
        self.stage_end_of_bounces(work, player, None).await.map(drop)
    }

    pub(super) async fn stage_removal(
        &self,
        work: &mut Work,
        player: PlayerId,
        email: &str,
    ) -> Result<()> {
        let (email, others) = self.own_address(player, email).await?;
        work.change.remove_address(&email, player);
        work.say("The address is removed.");
        if let Some(next) = others.first().filter(|next| !next.main) {
            work.change.make_main_address(&next.email, player);
            self.stage_end_of_bounces(work, player, None).await?;
        }
        Ok(())
    }

    /// One of a player's addresses, and the rest.
    async fn own_address(&self, player: PlayerId, email: &str) -> Result<(Email, Vec<Address>)> {
        let email = email.parse::<Email>().ok();
        let (mut named, others): (Vec<_>, _) = self
            .addresses(player)
            .await?
            .into_iter()
            .partition(|address| Some(&address.email) == email.as_ref());
        let named = named
            .pop()
            .ok_or_else(|| Error::NotFound("That is not one of your addresses.".into()))?;
        Ok((named.email, others))
    }
}
