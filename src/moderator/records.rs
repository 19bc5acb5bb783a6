//! A game's record, and what is made from it by replaying it. Anyone can ask for these, so each is
//! made off the async threads, once for all who ask together, and then kept for a while.

use std::{ops::Range, sync::Arc};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use quick_cache::{Weighter, sync::Cache};
use tokio::sync::Semaphore;

use super::{
    Error, Moderator, Result, game_path,
    lanes::{LARGE, Lanes},
    tables::Live,
};
use crate::{
    audit::{self, Evidence, Report},
    games::Scene,
    record::Closing,
    seal::{GameId, Seat},
    store::RecordCursor,
    table::PlayerId,
};

const REPORT_CACHE_BYTES: u64 = 16 << 20;
/// Each batch of frames takes up to some 100 kB, and so does the PGN of the longest game.
const CACHED_BATCHES: usize = 64;
const CACHED_PGNS: usize = 64;

/// A game, and the number of lines that its record had.
type Version = (GameId, usize);
/// A seat's frames show its secrets, so each seat has its own.
type FramesKey = (Version, Option<Seat>, Range<usize>);

pub(super) struct Records {
    lanes: Lanes,
    /// Long downloads read one piece at a time, and leave the other connections to moves.
    long_reads: Semaphore,
    reports: Cache<Version, Arc<Report>, ByReportSize>,
    frames: Cache<FramesKey, Arc<[Scene]>>,
    /// By the players' handles too, which can change.
    pgns: Cache<(Version, [String; 2]), Option<Arc<str>>>,
}

#[derive(Clone)]
struct ByReportSize;

impl Weighter<Version, Arc<Report>> for ByReportSize {
    fn weight(&self, _: &Version, report: &Arc<Report>) -> u64 {
        (2000 + 250 * (report.slips.len() + report.moments.len())) as u64
    }
}

impl Records {
    pub fn new() -> Self {
        Self {
            lanes: Lanes::new(),
            long_reads: Semaphore::new(1),
            reports: Cache::with_weighter(100, REPORT_CACHE_BYTES, ByReportSize),
            frames: Cache::new(CACHED_BATCHES),
            pgns: Cache::new(CACHED_PGNS),
        }
    }
}

impl Moderator {
    /// Runs `work` off the async threads, in turn with other work of its size: that of a record, in
    /// bytes, which would take as long to replay.
    pub async fn compute<T: Send + 'static>(
        &self,
        size: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        self.records.lanes.turn(size).await.run(work).await
    }

    /// The same for `work` on a table's record, which is not read until its turn has come.
    pub(super) async fn compute_from_record<T: Send + 'static>(
        &self,
        live: &Live,
        work: impl FnOnce(String) -> T + Send + 'static,
    ) -> Result<T> {
        let bytes = live.table.record_bytes();
        let turn = self.records.lanes.turn(bytes).await;
        let mut cursor = RecordCursor::new(live.table.id(), &live.row, bytes);
        let mut lines = String::with_capacity(bytes + 1000);
        while let Some(piece) = self.store.read_record(&mut cursor).await? {
            lines += &piece;
        }
        Ok(turn.run(move || work(lines)).await)
    }

    /// The record so far, closed by a receipt for all of it: its length in bytes, and its pieces.
    /// Each piece is read when it is asked for.
    pub async fn record_in_pieces(
        &self,
        id: GameId,
    ) -> Result<(usize, impl Stream<Item = Result<String>> + Send + use<>)> {
        let live = self.table(id).await?;
        let (bytes, closing) =
            (live.table.record_bytes(), self.closing(&live).close(String::new()));
        let start = (self.clone(), RecordCursor::new(id, &live.row, bytes));
        let lines = stream::try_unfold(start, move |(moderator, mut cursor)| async move {
            let long_reads = &moderator.records.long_reads;
            let turn = if bytes > LARGE { long_reads.acquire().await.ok() } else { None };
            let piece = moderator.store.read_record(&mut cursor).await?;
            drop(turn);
            Ok(piece.map(|piece| (piece, (moderator, cursor))))
        });
        Ok((bytes + closing.len(), lines.chain(stream::iter([Ok(closing)]))))
    }

    /// The same in one piece, unless it is longer than `most_bytes`.
    pub async fn record_within(&self, id: GameId, most_bytes: usize) -> Result<Option<String>> {
        match self.record_in_pieces(id).await? {
            (bytes, _) if bytes > most_bytes => Ok(None),
            (_, pieces) => pieces.try_collect().await.map(Some),
        }
    }

    fn closing(&self, live: &Live) -> Closing {
        Closing { receipt: live.table.receipt(&self.keys.signer).clone(), key: self.public_key() }
    }

    /// The same audit of the record that anyone can run offline. The report leaves out the opened
    /// slips, which may be megabytes, and which the table has.
    pub async fn audit(&self, id: GameId) -> Result<Arc<Report>> {
        let live = self.table(id).await?;
        let (version, closing) = ((id, live.table.fold().lines()), self.closing(&live));
        let work = move |lines| {
            let mut report =
                audit::audit(&closing.close(lines), &Evidence::default()).map_err(|why| {
                    Error::Damaged(format!("the record of game {id} cannot be audited: {why}"))
                })?;
            report.slips.retain(|slip| slip.value.is_none());
            report.slips.shrink_to_fit();
            Ok(Arc::new(report))
        };
        let audited = async { self.compute_from_record(&live, work).await? };
        self.records.reports.get_or_insert_async(&version, audited).await
    }

    /// What `caller` may see of the game after each of these numbers of steps.
    pub async fn replay(
        &self,
        id: GameId,
        caller: Option<PlayerId>,
        steps: Range<usize>,
    ) -> Result<Arc<[Scene]>> {
        let live = self.table(id).await?;
        let seat = caller.and_then(|player| live.table.seat_of(player));
        let key = ((id, live.table.fold().lines()), seat, steps.clone());
        let view = self.view_of(&live, seat);
        let work = move |lines: String| {
            let frames = view.frames(&lines, steps);
            frames.map_err(|bad| Error::Damaged(format!("game {id} does not replay: {bad}")))
        };
        let replayed = async { self.compute_from_record(&live, work).await?.map(Arc::from) };
        self.records.frames.get_or_insert_async(&key, replayed).await
    }

    /// The game as PGN, which is the same for everyone.
    pub async fn pgn(&self, id: GameId) -> Result<Arc<str>> {
        let live = self.table(id).await?;
        let view = self.view_of(&live, None);
        let name = |seat| view.player(seat).map_or("?".into(), ToString::to_string);
        let names = [Seat::White, Seat::Black].map(name);
        let (key, site) = (((id, view.fold().lines()), names.clone()), self.url(&game_path(id)));
        let work = move || {
            let fold = view.fold();
            let date = fold.header().at.strftime("%Y.%m.%d").to_string();
            let tags = [
                ("Event", view.game().title),
                ("Site", &site),
                ("Date", &date),
                ("Round", "-"),
                ("White", &names[0]),
                ("Black", &names[1]),
            ];
            fold.rules().pgn(&tags, fold.steps(), fold.outcome()).map(Arc::from)
        };
        let written = async { Ok::<_, Error>(self.compute(live.table.record_bytes(), work).await) };
        self.records.pgns.get_or_insert_async(&key, written).await?.ok_or_else(|| {
            Error::NotFound("PGN is for the chess games, and only once all their moves are public. The record has this game.".into())
        })
    }
}
