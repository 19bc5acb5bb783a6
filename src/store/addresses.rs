//! Players' mail addresses.

use std::{fmt, str::FromStr};

use jiff::Timestamp;

use super::{Change, Conflict, Millis, Parsed, Store, StoreError, Value, Write, value::words};
use crate::{
    seal::{Malformed, serde_as_text},
    table::{PlayerId, normalise},
};

/// An address in lower case, which is how mail servers treat them in practice. An international
/// domain is in its ASCII form, `xn--…`, which every mail server takes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Email(String);

impl Email {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// With its domain in Unicode. Version 0.1 stored an address so if it was typed so, and made its
    /// tokens from that.
    pub fn to_unicode(&self) -> String {
        let (user, domain) = self.0.rsplit_once('@').expect("an address has a domain");
        match idna::domain_to_unicode(domain) {
            (domain, Ok(())) => format!("{user}@{domain}"),
            (_, Err(_)) => self.0.clone(),
        }
    }
}

impl FromStr for Email {
    type Err = Malformed;

    /// Also reads one as it is pasted from a mail program: `Bob <bob@example.org>`.
    fn from_str(text: &str) -> Result<Self, Malformed> {
        let mailbox = normalise(text.trim()).parse::<lettre::message::Mailbox>().ok();
        let address = mailbox.and_then(|mailbox| {
            let domain = match mailbox.email.domain() {
                ascii if ascii.is_ascii() => ascii.to_lowercase(),
                unicode => idna::domain_to_ascii(unicode).ok()?,
            };
            Some(format!("{}@{domain}", mailbox.email.user().to_lowercase()))
        });
        address
            .filter(|address| {
                address.len() <= 254 && !address.contains(|c: char| c.is_control() || c == '"')
            })
            .map(Self)
            .ok_or(Malformed("an address looks like name@example.org"))
    }
}

impl fmt::Display for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Email(…)")
    }
}

serde_as_text!(Email);

words! {
    /// Whether mail goes to an address.
    Delivery {
        On = "on",
        Stopped = "stopped",
        Bounced = "bounced",
    }
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct Address {
    pub email: Email,
    #[serde(skip)]
    pub player: PlayerId,
    /// Mail goes to a player's main address. Any other is an alias, which may answer it.
    pub main: bool,
    /// Whether its owner has ever answered. Until then it is a stranger's.
    pub confirmed: bool,
    pub delivery: Delivery,
}

impl Store {
    pub async fn address(&self, email: &Email) -> Result<Option<Address>, StoreError> {
        const ONE: &str = "SELECT email, player_id, main, confirmed, delivery FROM addresses
            WHERE email IN ($1, $2) ORDER BY confirmed, main";
        Ok(self.addresses(ONE, args![email.as_str(), email.to_unicode()]).await?.pop())
    }

    /// The main one comes first.
    pub async fn addresses_of(&self, player: PlayerId) -> Result<Vec<Address>, StoreError> {
        const OWN: &str = "SELECT email, player_id, main, confirmed, delivery FROM addresses
            WHERE player_id = $1 ORDER BY main DESC, email";
        self.addresses(OWN, args![player]).await
    }

    async fn addresses(
        &self,
        sql: &'static str,
        args: Vec<Value>,
    ) -> Result<Vec<Address>, StoreError> {
        type Columns = (Parsed<Email>, PlayerId, i64, i64, Parsed<Delivery>);
        let rows: Vec<Columns> = self.all(sql, args).await?;
        let addresses =
            rows.into_iter().map(|(email, player, main, confirmed, delivery)| Address {
                email: email.0,
                player,
                main: main == 1,
                confirmed: confirmed == 1,
                delivery: delivery.0,
            });
        Ok(addresses.collect())
    }

    /// Counts invitations to addresses that have never answered.
    pub async fn approaches(
        &self,
        player: PlayerId,
        email: &Email,
        since: Timestamp,
    ) -> Result<Approaches, StoreError> {
        const COUNTS: &str = "SELECT
            (SELECT made_at FROM approaches WHERE email = $2 AND player_id = $1),
            (SELECT COUNT(*) FROM approaches WHERE email = $2 AND made_at > $3),
            (SELECT COUNT(*) FROM approaches WHERE player_id = $1 AND made_at > $3)";
        let (last, to_address, by_player): (Option<Millis>, i64, i64) =
            self.first(COUNTS, args![player, email.as_str(), since]).await?.unwrap_or_default();
        Ok(Approaches { last: last.map(|at| at.0), to_address, by_player })
    }
}

pub struct Approaches {
    /// When the player last invited the address.
    pub last: Option<Timestamp>,
    /// How many the address has had from anyone, since the time asked about.
    pub to_address: i64,
    /// How many the player has sent to anyone since then.
    pub by_player: i64,
}

impl Change {
    /// Gives an address that has no player to one, whose mail stays on or off as it is.
    pub fn add_address(&mut self, email: &Email, player: PlayerId, main: bool, confirmed: bool) {
        static ADD: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO addresses VALUES ($1, $2, $3, $4,
                COALESCE((SELECT MAX(delivery) FROM addresses WHERE player_id = $2), 'on'))
            ON CONFLICT DO NOTHING",
        );
        self.push(&ADD, args![email.as_str(), player, main, confirmed]);
    }

    /// Notes that an address's owner has answered.
    pub fn confirm_address(&mut self, email: &Email) {
        static CONFIRM: Write =
            Write::plain("UPDATE addresses SET confirmed = 1 WHERE email IN ($1, $2)");
        self.push(&CONFIRM, args![email.as_str(), email.to_unicode()]);
    }

    /// Makes one of a player's addresses the main one, and the others aliases.
    pub fn make_main_address(&mut self, email: &Email, player: PlayerId) {
        static MAIN: Write = Write::plain(
            "UPDATE addresses SET main = CASE WHEN email IN ($1, $3) THEN 1 ELSE 0 END WHERE player_id = $2",
        );
        self.push(&MAIN, args![email.as_str(), player, email.to_unicode()]);
        self.clear_bounces(player);
        self.touch_games_of(player);
    }

    pub fn remove_address(&mut self, email: &Email, player: PlayerId) {
        static REMOVE: Write =
            Write::plain("DELETE FROM addresses WHERE email IN ($1, $3) AND player_id = $2");
        self.push(&REMOVE, args![email.as_str(), player, email.to_unicode()]);
    }

    pub fn set_delivery(&mut self, player: PlayerId, delivery: Delivery) {
        static SET: Write = Write::plain("UPDATE addresses SET delivery = $2 WHERE player_id = $1");
        self.push(&SET, args![player, delivery.as_str()]);
    }

    pub fn add_approach(&mut self, email: &Email, player: PlayerId, now: Timestamp) {
        static ADD: Write = Write::plain(
            "INSERT INTO approaches VALUES {rows} ON CONFLICT (email, player_id) DO UPDATE SET made_at = excluded.made_at",
        );
        self.push(&ADD, args![email.as_str(), player, now]);
    }
}
