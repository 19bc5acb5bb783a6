//! Players' mail addresses.

use std::{fmt, str::FromStr};

use jiff::Timestamp;

use super::{Change, Conflict, Parsed, Store, StoreError, Value, Write, value::words};
use crate::{
    seal::{Malformed, serde_as_text},
    table::{PlayerId, normalise},
};

/// An address in lower case, which is how mail servers treat them in practice.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Email(String);

impl Email {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Email {
    type Err = Malformed;

    /// Also reads one as it is pasted from a mail program: `Bob <bob@example.org>`.
    fn from_str(text: &str) -> Result<Self, Malformed> {
        let mailbox = normalise(text.trim()).parse::<lettre::message::Mailbox>().ok();
        let address = mailbox.map(|mailbox| mailbox.email.to_string().to_lowercase());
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
        const ONE: &str =
            "SELECT email, player_id, main, confirmed, delivery FROM addresses WHERE email = $1";
        Ok(self.addresses(ONE, args![email.as_str()]).await?.pop())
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

    /// Of invitations to strangers: how many `player` has ever sent to `email`, how many `email` has
    /// had from anyone since a time, and how many `player` has sent to anyone since then.
    pub async fn approaches(
        &self,
        player: PlayerId,
        email: &Email,
        since: Timestamp,
    ) -> Result<(i64, i64, i64), StoreError> {
        const COUNTS: &str = "SELECT
            (SELECT COUNT(*) FROM approaches WHERE email = $2 AND player_id = $1),
            (SELECT COUNT(*) FROM approaches WHERE email = $2 AND made_at > $3),
            (SELECT COUNT(*) FROM approaches WHERE player_id = $1 AND made_at > $3)";
        Ok(self.first(COUNTS, args![player, email.as_str(), since]).await?.unwrap_or_default())
    }
}

impl Change {
    /// Gives an address that has no player to one.
    pub fn add_address(&mut self, email: &Email, player: PlayerId, main: bool, confirmed: bool) {
        static ADD: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO addresses VALUES ($1, $2, $3, $4, 'on') ON CONFLICT DO NOTHING",
        );
        self.push(&ADD, args![email.as_str(), player, main, confirmed]);
    }

    /// Notes that an address's owner has answered.
    pub fn confirm_address(&mut self, email: &Email) {
        static CONFIRM: Write = Write::plain("UPDATE addresses SET confirmed = 1 WHERE email = $1");
        self.push(&CONFIRM, args![email.as_str()]);
    }

    /// Makes one of a player's addresses the main one, and the others aliases.
    pub fn make_main_address(&mut self, email: &Email, player: PlayerId) {
        static MAIN: Write = Write::plain(
            "UPDATE addresses SET main = CASE email WHEN $1 THEN 1 ELSE 0 END WHERE player_id = $2",
        );
        self.push(&MAIN, args![email.as_str(), player]);
        self.clear_bounces(player);
        self.touch_games_of(player);
    }

    pub fn remove_address(&mut self, email: &Email, player: PlayerId) {
        static REMOVE: Write =
            Write::plain("DELETE FROM addresses WHERE email = $1 AND player_id = $2");
        self.push(&REMOVE, args![email.as_str(), player]);
    }

    pub fn set_delivery(&mut self, player: PlayerId, delivery: Delivery) {
        static SET: Write = Write::plain("UPDATE addresses SET delivery = $2 WHERE player_id = $1");
        self.push(&SET, args![player, delivery.as_str()]);
    }

    pub fn add_approach(&mut self, email: &Email, player: PlayerId, now: Timestamp) {
        static ADD: Write = Write::guarded(
            Conflict::MovedOn,
            "INSERT INTO approaches VALUES {rows} ON CONFLICT DO NOTHING",
        );
        self.push(&ADD, args![email.as_str(), player, now]);
    }
}
