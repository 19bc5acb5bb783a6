//! Mail with no good token. Anyone may have written it, and it may be meant for a person who shares
//! the moderator's mailbox.

use super::{Pending, confirm::needs_game, run::commands};
use crate::{
    mail::{
        Fate, Post,
        read::{IsCommand, Received, Typed},
    },
    moderator::{About, Result},
    store::{Delivery, Email},
    table::{Command, PlayerId, View},
};

/// Whoever forges a mail chooses the text that is quoted to its supposed sender.
const MAX_BYTES_TO_A_STRANGER: usize = 1000;

impl Post {
    pub(super) async fn handle_unproved(&self, from: Email, received: Received) -> Result<Fate> {
        let address = self.moderator.store().address(&from).await?;
        let player = address.as_ref().map(|address| address.player);
        let is_to_us = received.recipients.iter().any(|to| self.own.tag_of(to).is_some());
        if !is_to_us || player.is_none() && !self.moderator.config().open_sign_up {
            return Ok(Fate::Kept);
        }
        let view = self.game_in_subject(&received.subject, player).await?;
        let (is_player, has_game) = (player.is_some(), view.is_some());
        let may_be_meant = move |command| match command {
            Command::Confirm => false,
            Command::Say(_) => has_game,
            command => is_player || !needs_game(&command),
        };
        let in_body_or_subject = move |mail: &Received, is_command: IsCommand| {
            let is_meant =
                |line: &str| is_command(line) && Command::parse(line).is_ok_and(may_be_meant);
            match mail.typed(&is_meant) {
                Typed::Commands(lines) => Typed::Commands(lines),
                other => mail
                    .subject_command(&is_meant)
                    .map_or(other, |line| Typed::Commands(vec![line])),
            }
        };
        let game = view.as_ref().map(View::game);
        let (mail, Typed::Commands(lines)) =
            self.read((from, received), game, in_body_or_subject).await?
        else {
            return Ok(Fate::Kept);
        };

        let is_stopped = address.is_some_and(|address| address.delivery == Delivery::Stopped);
        let resumes = commands(&lines).is_ok_and(|commands| commands.contains(&Command::Resume));
        let is_short =
            is_player || lines.iter().map(String::len).sum::<usize>() <= MAX_BYTES_TO_A_STRANGER;
        if is_short && (resumes || !is_stopped) {
            let about = view.as_ref().map_or(About::Nothing, |view| About::Game(view.id()));
            let (mailed, turn) = (mail.from.clone(), view.as_ref().map(View::turn));
            self.ask_supposed_sender(&mail, Pending { mailed, alias: None, lines, about, turn })
                .await?;
        }
        Ok(Fate::Kept)
    }

    /// The player's game whose tag, such as `[k3v9]`, is in a subject.
    async fn game_in_subject(
        &self,
        subject: &str,
        player: Option<PlayerId>,
    ) -> Result<Option<View>> {
        let Some(player) = player else { return Ok(None) };
        let subject = subject.to_ascii_lowercase();
        let tags = subject.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
        let is_tag = |tag: &&str| tag.len() >= 4 && tag.bytes().all(|c| c.is_ascii_alphanumeric());
        for tag in tags.filter(is_tag).take(3) {
            if let [game] = self.moderator.store().games_beginning(player, tag).await?[..] {
                return self.moderator.view(game, Some(player)).await.map(Some);
            }
        }
        Ok(None)
    }
}
