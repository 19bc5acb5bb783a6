//! From the handles and addresses that someone names to the players that they invite.

use super::{Error, Moderator, Result, Work, players::made_up_handle};
use crate::{
    record::Handle,
    store::{Delivery, Email, Player, Standing},
    table::{PlayerId, Sitter, clock::DAY},
};

/// The invitations that an address which has never answered gets in a day, from everyone.
const DAILY_APPROACHES_TO_ONE: i64 = 3;
/// The addresses that have never answered which one player may invite in a day.
const DAILY_APPROACHES_BY_ONE: i64 = 40;

#[derive(Clone)]
pub(super) struct Invitee {
    pub sitter: Sitter,
    /// Whether they have an address, and have not turned mail off.
    pub reachable: bool,
}

impl Moderator {
    pub(super) async fn invitee(&self, player: PlayerId) -> Result<Invitee> {
        let Player { handle, .. } = self.active_player(player).await?;
        let addresses = self.store.addresses_of(player).await?;
        let reachable = addresses.iter().any(|address| address.delivery != Delivery::Stopped);
        Ok(Invitee { sitter: Sitter { player, handle, hidden: false }, reachable })
    }

    /// Finds each of the people that `host` names, making players of addresses that have none.
    pub(super) async fn stage_invitees(
        &self,
        work: &mut Work,
        host: &Invitee,
        names: &[&str],
    ) -> Result<Vec<Invitee>> {
        let mut invitees: Vec<Invitee> = Vec::new();
        let mut addresses: Vec<Email> = Vec::new();
        for &name in names {
            let twice = || Error::Invalid(format!("{name} is named twice. Name each player once."));
            let invitee = match name.strip_prefix('@') {
                None if name.contains('@') => {
                    let email: Email =
                        name.parse().map_err(|why| Error::malformed("an address", name, why))?;
                    if addresses.contains(&email) {
                        return Err(twice());
                    }
                    addresses.push(email.clone());
                    self.stage_by_address(work, host.sitter.player, &email).await?
                }
                handle => {
                    self.invitee(self.player_called(handle.unwrap_or(name)).await?.id).await?
                }
            };
            if invitees.iter().any(|other| other.sitter.player == invitee.sitter.player) {
                return Err(twice());
            }
            self.check_welcome(&invitee.sitter, host.sitter.player).await?;
            self.check_invitations(host.sitter.player, &invitee.sitter).await?;
            invitees.push(invitee);
        }
        Ok(invitees)
    }

    pub async fn player_called(&self, name: &str) -> Result<Player> {
        let handle: Handle = name.parse().map_err(|why| Error::malformed("a handle", name, why))?;
        let player = self
            .store
            .player_called(&handle)
            .await?
            .filter(|player| player.standing == Standing::Active);
        player.ok_or_else(|| {
            Error::Invalid(format!(
                "Nobody here is called {name}. Check the spelling, or give their email address."
            ))
        })
    }

    async fn stage_by_address(
        &self,
        work: &mut Work,
        host: PlayerId,
        email: &Email,
    ) -> Result<Invitee> {
        // One refusal for every cause, so that it tells nothing of who has the address.
        let refused = || {
            Error::Invalid(format!(
                "{email} cannot be invited by mail now. Send them an invite link yourself."
            ))
        };
        let address = self.store.address(email).await?;
        if address.as_ref().is_none_or(|address| !address.confirmed) {
            let (ever, to_them, by_host) =
                self.store.approaches(host, email, work.now - DAY).await?;
            let is_too_many = by_host >= DAILY_APPROACHES_BY_ONE && self.config.rate_limits;
            if ever > 0 || to_them >= DAILY_APPROACHES_TO_ONE || is_too_many {
                return Err(refused());
            }
            work.change.add_approach(email, host, work.now);
        }
        let (player, handle) = match address {
            Some(address) if address.delivery != Delivery::On => return Err(refused()),
            Some(address) => {
                let player = self
                    .store
                    .player(address.player)
                    .await?
                    .filter(|p| p.standing == Standing::Active);
                let is_blocked = self.store.has_blocked(address.player, host).await?;
                player
                    .filter(|_| !is_blocked)
                    .map(|player| (player.id, player.handle))
                    .ok_or_else(refused)?
            }
            None if !self.config.open_sign_up => return Err(refused()),
            None => {
                let (player, handle) = (PlayerId::random(), made_up_handle());
                work.change.add_player(player, &handle, work.now);
                work.change.add_address(email, player, true, false);
                (player, handle)
            }
        };
        Ok(Invitee { sitter: Sitter { player, handle, hidden: true }, reachable: true })
    }
}
