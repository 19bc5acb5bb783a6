//! The commands about a player's mail, addresses and sign-ins, and `settings`, which shows them.

use super::{Error, Moderator, Result, Work};
use crate::{
    games::all_of,
    language::Language,
    store::{Delivery, Email, TokenKind},
    table::{AccountCommand, PlayerId, clock::span_in_words},
};

impl Moderator {
    pub(super) async fn stage_account_command(
        &self,
        work: &mut Work,
        player: PlayerId,
        command: &AccountCommand,
    ) -> Result<()> {
        match command {
            &AccountCommand::Letters(are_on) => {
                work.change.set_passes_letters(player, are_on);
                work.say(match are_on {
                    true => "From now on, what you write beside a move is passed on, unless it may give away a secret.",
                    false => "From now on, what you write is passed on only after say or send.",
                });
            }
            &AccountCommand::Digest(is_on) => {
                work.change.set_gets_digest(player, is_on, work.now);
                work.say(match is_on {
                    true => "From now on, your turns come in one list each morning. Your clock in a game starts when that list is sent.",
                    false => "From now on, each turn comes in a mail of its own.",
                });
            }
            AccountCommand::Notation(language) => {
                work.change.set_notation(player, language);
                work.say(format!("By mail, {}", letters_of(language)));
            }
            AccountCommand::MailOff => {
                work.change.set_delivery(player, Delivery::Stopped);
                work.change.touch_running_games_of(player);
                work.say("Mail is off. Your clocks still run.");
            }
            AccountCommand::Address(text) => {
                let email: Email =
                    text.parse().map_err(|why| Error::malformed("an address", text, why))?;
                if self.addresses(player).await?.iter().any(|own| own.email == email) {
                    return self.stage_main_address(work, player, text).await;
                }
                self.stage_address_request(work, email, Some(player)).await?;
                work.say(
                    "That address is sent a mail. Once you confirm it there, your mail goes to it.",
                );
            }
            AccountCommand::RemoveAddress(email) => self.stage_removal(work, player, email).await?,
            AccountCommand::Login => {
                let main = self.addresses(player).await?.into_iter().next();
                let main = main.ok_or_else(|| {
                    Error::Invalid("You have no address to send a link to. Add one first.".into())
                })?;
                self.stage_address_request(work, main.email, None).await?;
                work.say("A link for signing in comes in a mail of its own.");
            }
            AccountCommand::ApiToken(label) => {
                let token = self.stage_token(work, player, TokenKind::Api, label).await?;
                work.say(format!("Here is your token, which is shown only once: {}", token.0));
            }
            &AccountCommand::Revoke(id) => {
                if let Some(id) = id
                    && !self.tokens(player).await?.iter().any(|token| token.id == id)
                {
                    return Err(Error::Invalid(
                        "You have no such token. To see yours, write: settings".into(),
                    ));
                }
                work.revoke_tokens(player, id);
                work.say(if id.is_some() {
                    "It is revoked."
                } else {
                    "You are signed out everywhere."
                });
            }
            AccountCommand::Delete(handle) => {
                let own = self.active_player(player).await?.handle;
                if own.folded() != *handle {
                    return Err(Error::Invalid(format!(
                        "To delete your account, write: delete account {own}"
                    )));
                }
                work.erase_player(player);
                work.wakes_timers = true;
                work.say("Your account is deleted.");
            }
        }
        Ok(())
    }

    /// A player's settings, one to a line.
    pub async fn settings_in_words(&self, id: PlayerId) -> Result<Vec<String>> {
        let (player, vacation) = (self.active_player(id).await?, self.vacation(id).await?);
        let time = |at: jiff::Timestamp| player.zone.show(at);
        let either = |is_on, [on, off]: [&'static str; 2]| if is_on { on } else { off };
        let mut lines = vec![
            format!("Your handle is {}, and your zone {}.", player.handle, player.zone),
            format!(
                "You have {} of vacation left.{}",
                span_in_words(vacation.left),
                vacation
                    .until
                    .map(|until| format!(" You are away until {}.", time(until)))
                    .unwrap_or_default()
            ),
            either(
                player.holds_secrets,
                ["You hold your own secrets.", "The moderator holds your secrets."],
            )
            .into(),
            format!("Letters are {}.", either(player.passes_letters, ["on", "off"])),
            format!("The daily digest is {}.", either(player.gets_digest, ["on", "off"])),
            format!("By mail, {}", letters_of(player.notation.unwrap_or(Language::english()))),
        ];
        for address in self.addresses(id).await? {
            lines.push(match (address.main, address.delivery) {
                (true, Delivery::On) => format!("Mail goes to {}.", address.email),
                (true, _) => format!("Mail to {} is off.", address.email),
                (false, _) => format!("You may answer from {}.", address.email),
            });
        }
        let blocked =
            all_of(self.store.blocked_by(id).await?.iter().map(|other| other.handle.as_str()));
        lines.extend((!blocked.is_empty()).then(|| format!("You have blocked {blocked}.")));
        for token in self.tokens(id).await?.iter().filter(|token| token.kind != TokenKind::Session)
        {
            let (kind, made) = (token.kind.as_str(), time(token.created_at));
            lines.push(format!("Token {}: {kind} \"{}\", made on {made}.", token.id, token.label));
        }
        Ok(lines)
    }
}

fn letters_of(language: &Language) -> String {
    format!("king, queen, rook, bishop and knight are {}.", all_of(language.pieces()))
}
