use super::{announcement::News, sight::Sight, state::Kriegspiel};
use crate::{
    games::{
        Breadth, Counsel, Prospect,
        chess::{Kind, Move, remoteness},
        grid::color_of,
    },
    seal::{Seat, Secrets},
};

impl Counsel for Kriegspiel {
    /// Only the player's own men can be counted.
    fn estimate(&self, seat: Seat, world: &Secrets) -> i32 {
        self.sight(seat, world).board.balance(color_of(seat), |man| man.kind.worth())
    }

    fn prospects(&self, seat: Seat, world: &Secrets, _: Breadth) -> Vec<Prospect> {
        let sight = self.sight(seat, world);
        let news = self.last_move.map_or(News::default(), |(_, news)| news);
        sight
            .tries()
            .map(|mv| Prospect { action: mv.into(), promise: promise(&sight, news, mv) })
            .collect()
    }
}

/// Takes back first, then tries pawn captures, and otherwise advances onto guarded squares.
fn promise(sight: &Sight, news: News, mv: Move) -> i32 {
    let (board, color) = (&sight.board, sight.board.turn());
    let Some(kind) = board.kind_on(mv.from) else { return 0 };
    let is_guarded = board.after(mv).attacked_by(color).has(mv.to);
    let advance = mv.to.rank().relative_to(color) as i32 - mv.from.rank().relative_to(color) as i32;
    let promotion = mv.promotion.map_or(0, |kind| kind.worth() - Kind::Rook.worth());
    promotion
        + match kind {
            Kind::Pawn if mv.from.file() != mv.to.file() && news.pawn_tries == 0 => -5000,
            _ if news.capture.is_some_and(|capture| capture.square == mv.to) => 3000 - kind.worth(),
            Kind::Pawn if mv.from.file() != mv.to.file() => 1000,
            Kind::Pawn => 10 + 25 * i32::from(is_guarded),
            Kind::King => 3 * (remoteness(mv.from) - remoteness(mv.to)),
            _ if is_guarded => 20 + advance,
            _ => 0,
        }
}
