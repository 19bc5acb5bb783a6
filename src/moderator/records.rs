//! A game's record, and what is made from it.

use std::ops::Range;

use super::{Error, Moderator, Result, game_path};
use crate::{
    audit::{self, Evidence, Report},
    games::Scene,
    record::Closing,
    seal::{GameId, Seat},
    table::PlayerId,
};

impl Moderator {
    /// The record so far, closed by a receipt for all of it.
    pub async fn record(&self, id: GameId) -> Result<String> {
        let (live, lines) = self.table_and_record(id).await?;
        Ok(Closing {
            receipt: live.table.receipt(&self.keys.signer).clone(),
            key: self.public_key(),
        }
        .close(lines))
    }

    /// The record, and the same audit of it that anyone can run offline.
    pub async fn audit(&self, id: GameId) -> Result<(String, Report)> {
        let record = self.record(id).await?;
        let report = audit::audit(&record, &Evidence::default()).map_err(|why| {
            Error::Damaged(format!("the record of game {id} cannot be audited: {why}"))
        })?;
        Ok((record, report))
    }

    /// What `caller` may see of the game after each of these numbers of steps.
    pub async fn replay(
        &self,
        id: GameId,
        caller: Option<PlayerId>,
        steps: Range<usize>,
    ) -> Result<Vec<Scene>> {
        let (live, lines) = self.table_and_record(id).await?;
        let seat = caller.and_then(|player| live.table.seat_of(player));
        self.view_of(&live, seat)
            .frames(&lines, steps)
            .map_err(|bad| Error::Damaged(format!("game {id} does not replay: {bad}")))
    }

    /// The game as PGN, which is the same for everyone.
    pub async fn pgn(&self, id: GameId) -> Result<String> {
        let view = self.view(id, None).await?;
        let fold = view.fold();
        let name = |seat| view.player(seat).map_or("?", |handle| handle.as_str());
        let (site, date) =
            (self.url(&game_path(id)), fold.header().at.strftime("%Y.%m.%d").to_string());
        let tags = [
            ("Event", view.game().title),
            ("Site", &site),
            ("Date", &date),
            ("Round", "-"),
            ("White", name(Seat::White)),
            ("Black", name(Seat::Black)),
        ];
        fold.rules().pgn(&tags, fold.steps(), fold.outcome()).ok_or_else(|| {
            Error::NotFound("PGN is for the chess games, and only once all their moves are public. The record has this game.".into())
        })
    }
}
