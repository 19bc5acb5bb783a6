//! The commands about a player's mail, addresses and sign-ins.

use crate::{
    games::{Refusal, either, excerpt},
    language::Language,
};

#[derive(Clone, PartialEq, Eq)]
pub enum AccountCommand {
    /// Whether the prose of a mail is passed on without `send`.
    Letters(bool),
    /// Whether one list a day takes the place of turn mails.
    Digest(bool),
    Notation(&'static Language),
    /// Ends all mail, and leaves the clocks running.
    MailOff,
    /// Has mail go to this address.
    Address(String),
    RemoveAddress(String),
    /// Mails a link for signing in.
    Login,
    /// Makes a token with this label.
    ApiToken(String),
    /// One token by its id or, with none, every way of being signed in.
    Revoke(Option<i64>),
    /// Deletes the account, whose handle must be this.
    Delete(String),
}

impl AccountCommand {
    /// `None` if `keyword` is not one of these commands.
    pub(super) fn parse(keyword: &str, rest: &str) -> Option<Result<Self, Refusal>> {
        let lower = rest.to_lowercase();
        let words: Vec<&str> = lower.split_whitespace().take(4).collect();
        let usage = |ways: &str| Err(Refusal(format!("Write {ways}.")));
        Some(match (keyword, &words[..]) {
            ("letters", [word @ ("on" | "off")]) => Ok(Self::Letters(*word == "on")),
            ("letters", _) => usage("letters on, or letters off"),
            ("digest", [word @ ("daily" | "on" | "off")]) => Ok(Self::Digest(*word != "off")),
            ("digest", _) => usage("digest daily, or digest off"),
            ("notation", _) => Language::named(rest).map(Self::Notation).ok_or_else(|| {
                let codes = either(Language::all().iter().map(|language| language.code));
                Refusal(format!("There is no notation \"{}\". Choose {codes}.", excerpt(rest)))
            }),
            ("mail", ["off"]) => Ok(Self::MailOff),
            ("address", ["remove", ..]) if let [one] = &addresses_in(rest)[..] => {
                Ok(Self::RemoveAddress(one.clone()))
            }
            ("address", _) if let [one] = &addresses_in(rest)[..] => Ok(Self::Address(one.clone())),
            ("address", _) => {
                usage("address alice@example.org, or address remove alice@example.org")
            }
            ("login", []) => Ok(Self::Login),
            ("api-token", _) => Ok(Self::ApiToken(rest.into())),
            ("revoke", ["all"]) => Ok(Self::Revoke(None)),
            ("revoke", [id]) if let Ok(id) = id.parse() => Ok(Self::Revoke(Some(id))),
            ("revoke", _) => usage("revoke all, or revoke and a number that settings lists"),
            ("delete", ["account", handle]) => Ok(Self::Delete((*handle).into())),
            ("delete", ["account", ..] | ["my", "account", ..]) => {
                usage("delete account and your handle")
            }
            _ => return None,
        })
    }

    pub(super) fn keyword(&self) -> &'static str {
        match self {
            Self::Letters(_) => "letters",
            Self::Digest(_) => "digest",
            Self::Notation(_) => "notation",
            Self::MailOff => "mail",
            Self::Address(_) | Self::RemoveAddress(_) => "address",
            Self::Login => "login",
            Self::ApiToken(_) => "api-token",
            Self::Revoke(_) => "revoke",
            Self::Delete(_) => "delete",
        }
    }
}

/// None, if the text has more words than `remove`, a name and an address.
fn addresses_in(text: &str) -> Vec<String> {
    let mut names = super::names_in(text);
    names.retain(|name| !name.eq_ignore_ascii_case("remove"));
    if names.iter().all(|name| name.contains('@')) { names } else { Vec::new() }
}
