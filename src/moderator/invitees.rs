//! From the handles and addresses that someone names to the players that they invite.

use super::{Error, Moderator, Result, Work, players::made_up_handle};
use crate::{
    record::Handle,
    store::{Delivery, Email, Player, Standing},
    table::{
        PlayerId, Sitter,
        clock::{DAY, span_in_words},
    },
};

/// The invitations that an address which has never answered gets in a day, from everyone.
const DAILY_APPROACHES_TO_ONE: i64 = 3;
/// The addresses that have never answered which one player may invite in a day.
const DAILY_APPROACHES_BY_ONE: i64 = 40;
/// How long a player waits before inviting again an address that has never answered.
const BETWEEN_APPROACHES: jiff::SignedDuration = DAY.saturating_mul(3);

#[derive(Clone)]
pub(super) struct Invitee {
    pub sitter: Sitter,
    /// Whether they have an address, and have not turned mail off.
    pub reachable: bool,
}

/// Someone whom a host has named.
pub(super) enum Named {
    Invited(Invitee),
    /// An address that must not be mailed. It has an `invitee` if it may still be given a place.
    Unmailed {
        email: Email,
        invitee: Option<Invitee>,
        refusal: Error,
    },
}

impl Named {
    /// For a game, which cannot begin without them.
    pub fn invited(self) -> Result<Invitee> {
        match self {
            Self::Invited(invitee) => Ok(invitee),
            Self::Unmailed { refusal, .. } => Err(refusal),
        }
    }

    fn player(&self) -> Option<PlayerId> {
        match self {
            Self::Invited(invitee) | Self::Unmailed { invitee: Some(invitee), .. } => {
                Some(invitee.sitter.player)
            }
            Self::Unmailed { .. } => None,
        }
    }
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
    ) -> Result<Vec<Named>> {
        let mut all: Vec<Named> = Vec::new();
        let mut addresses: Vec<Email> = Vec::new();
        let host = host.sitter.player;
        for &name in names {
            let twice = || Error::Invalid(format!("{name} is named twice. Name each player once."));
            let named = match name.strip_prefix('@') {
                None if name.contains('@') => {
                    let email: Email =
                        name.parse().map_err(|why| Error::malformed("an address", name, why))?;
                    if addresses.contains(&email) {
                        return Err(twice());
                    }
                    addresses.push(email.clone());
                    self.stage_by_address(work, host, email).await?
                }
                handle => {
                    let player = self.player_called(handle.unwrap_or(name)).await?.id;
                    let invitee = self.invitee(player).await?;
                    self.check_welcome(&invitee.sitter, host).await?;
                    self.check_invitations(host, &invitee.sitter).await?;
                    Named::Invited(invitee)
                }
            };
            if named.player().is_some() && all.iter().any(|other| other.player() == named.player())
            {
                return Err(twice());
            }
            all.push(named);
        }
        Ok(all)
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
        email: Email,
    ) -> Result<Named> {
        // One refusal for every cause that lies with the address, so that it tells nothing of its owner.
        let mut refusal = Error::Invalid(format!(
            "{email} cannot be invited by mail now. Send them a link yourself."
        ));
        let address = self.store.address(&email).await?;
        let (player, handle) = match &address {
            Some(address) => match self.store.player(address.player).await? {
                Some(Player { id, handle, standing: Standing::Active, .. })
                    if !self.store.has_blocked(id, host).await? =>
                {
                    (id, handle)
                }
                _ => return Ok(Named::Unmailed { email, invitee: None, refusal }),
            },
            None if !self.config.open_sign_up => {
                return Ok(Named::Unmailed { email, invitee: None, refusal });
            }
            None => {
                let (player, handle) = (PlayerId::random(), made_up_handle());
                work.change.add_player(player, &handle, work.now);
                work.change.add_address(&email, player, true, false);
                (player, handle)
            }
        };
        let invitee = Invitee { sitter: Sitter { player, handle, hidden: true }, reachable: true };
        match self.check_invitations(host, &invitee.sitter).await {
            Err(refusal) if !refusal.is_passing() => {
                return Ok(Named::Unmailed { email, invitee: None, refusal });
            }
            checked => checked?,
        }

        let mut may_mail = address.as_ref().is_none_or(|address| address.delivery == Delivery::On);
        if may_mail && address.is_none_or(|address| !address.confirmed) {
            let approaches = self.store.approaches(host, &email, work.now - DAY).await?;
            let wait =
                approaches.last.map(|last| work.now.duration_until(last + BETWEEN_APPROACHES));
            may_mail = false;
            if let Some(wait) = wait.filter(|wait| wait.is_positive()) {
                refusal = Error::Invalid(format!(
                    "You have invited {email} lately, and they have not answered. You can again in {}. \
                     Until then, send them a link yourself.",
                    span_in_words(wait)
                ));
            } else if approaches.by_player >= DAILY_APPROACHES_BY_ONE && self.config.rate_limits {
                refusal = Error::Invalid(format!(
                    "You have invited {DAILY_APPROACHES_BY_ONE} new addresses within a day, which is the \
                     limit. Send {email} a link yourself, or wait."
                ));
            } else if approaches.to_address < DAILY_APPROACHES_TO_ONE {
                work.change.add_approach(&email, host, work.now);
                may_mail = true;
            }
        }
        Ok(match may_mail {
            true => Named::Invited(invitee),
            false => Named::Unmailed { email, invitee: Some(invitee), refusal },
        })
    }
}
