use std::{ops::Range, sync::LazyLock};

use cozy_chess::Color;
use rpds::VectorSync;
use smol_str::SmolStr;

use super::{
    announcement::{Announcement, News},
    memo::Memo,
    sight::Sight,
    umpire::Boards,
};
use crate::{
    games::{
        Action, Choices, Counsel, Customs, Next, Offer, Outcome, Reading, Refusal, Rules, Scene,
        Steps, Umpire, Written,
        chess::{CHECKMATE, Law, Move, Spellings},
        grid::{color_of, drawn, seat_of, won},
    },
    seal::{Seat, Seats, Secrets, SlipName, Terms},
};

/// The public game is the announcements alone. Each player's men follow from their own tries.
#[derive(Debug, Clone)]
pub(super) struct Kriegspiel {
    /// One for each try.
    pub heard: VectorSync<Heard>,
    /// How many moves both sides have made.
    plies: u32,
    /// What was said of the last move that was made, and who made it.
    pub last_move: Option<(Color, News)>,
    /// For each colour, how many pawns and how many other men it has lost.
    pub losses: [(u32, u32); Color::NUM],
    /// The tries that were opened after the end.
    pub opened: Secrets,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Heard {
    pub mover: Color,
    pub announcement: Announcement,
    /// How many moves both sides had made before.
    pub plies: u32,
}

/// The slip of the try at this place among all tries.
fn slip(place: usize) -> SlipName {
    SlipName::numbered("try", place + 1)
}

impl Kriegspiel {
    pub fn new() -> Self {
        Self {
            heard: VectorSync::new_sync(),
            plies: 0,
            last_move: None,
            losses: Default::default(),
            opened: Secrets::default(),
        }
    }

    pub fn turn(&self) -> Color {
        self.last_move.map_or(Color::White, |(mover, _)| !mover)
    }

    /// The memo that came with `known`, if it is of this moment.
    pub fn memo<'a>(&self, known: &'a Secrets) -> Option<&'a Memo> {
        known.memo::<Memo>().filter(|memo| memo.tries == self.heard.len())
    }

    pub fn text_of<'a>(&'a self, place: usize, known: &'a Secrets) -> Option<&'a SmolStr> {
        let (seat, slip) = (seat_of(self.heard[place].mover), slip(place));
        known.get(seat, &slip).or_else(|| self.opened.get(seat, &slip))
    }

    /// Follows one side's men through the game, and shows each of its known tries to `visit`.
    pub fn follow(
        &self,
        color: Color,
        known: &Secrets,
        mut visit: impl FnMut(usize, &Sight, Move),
    ) -> Sight {
        let mut sight = Sight::new(color);
        for (place, &Heard { mover, announcement, .. }) in self.heard.iter().enumerate() {
            let text = (mover == color).then(|| self.text_of(place, known)).flatten();
            let own = text.and_then(|text| sight.recorded(text).ok());
            own.inspect(|&mv| visit(place, &sight, mv));
            sight.hear(own, announcement);
        }
        sight
    }

    pub fn sight(&self, seat: Seat, known: &Secrets) -> Sight {
        match self.memo(known).and_then(|memo| memo.sides[color_of(seat) as usize].as_ref()) {
            Some(side) => side.sight.clone(),
            None => self.follow(color_of(seat), known, |_, _, _| {}),
        }
    }
}

fn offer(sight: &Sight, mv: Move) -> Offer {
    sight.board.offer(mv, sight.label(mv))
}

impl Rules for Kriegspiel {
    fn clone_box(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Seats {
        Seats::COLOURS
    }

    fn customs(&self) -> Customs {
        Customs { conditional_moves: false, ..Customs::BOARD_GAME }
    }

    fn choices(&self, _: Seat) -> Choices {
        Choices::default()
    }

    fn next(&self) -> Next {
        match self.last_move {
            Some((mover, News { end: Some(reason), .. })) => {
                Next::Over(if reason == CHECKMATE { won(mover, reason) } else { drawn(reason) })
            }
            _ => Next::Act(seat_of(self.turn()).into()),
        }
    }

    fn actions(&self, seat: Seat, known: &Secrets) -> Vec<Action> {
        self.sight(seat, known).tries().map(Action::from).collect()
    }

    fn terms(&self, _: Seat, _: Action) -> Terms {
        Terms::default()
    }

    fn offer(&self, seat: Seat, known: &Secrets, action: Action) -> Offer {
        offer(&self.sight(seat, known), action.into())
    }

    fn offers(&self, seat: Seat, known: &Secrets) -> Vec<Offer> {
        let sight = self.sight(seat, known);
        sight.tries().map(|mv| offer(&sight, mv)).collect()
    }

    fn read(&self, seat: Seat, known: &Secrets, text: &str) -> Result<Vec<Reading>, Refusal> {
        let sight = self.sight(seat, known);
        let tries = sight.read_try(text)?.into_iter();
        Ok(tries.map(|(mv, fit)| Reading { offer: offer(&sight, mv), fit }).collect())
    }

    fn spells(&self, typed: &str, text: &str, label: &str) -> bool {
        Spellings::is_way_to_write(typed, text, label)
    }

    /// Every try is covered, so the game moves on only by what it hears.
    fn play(&mut self, _: Seat, _: Action) {}

    fn learn(&mut self, seat: Seat, slip: &SlipName, value: &str) {
        self.opened.insert(seat, slip.clone(), value.into());
    }

    fn show(&self, viewer: Option<Seat>, known: &Secrets) -> Scene {
        self.scene(viewer, known)
    }

    fn position(&self, viewer: Option<Seat>, known: &Secrets) -> Option<String> {
        let whole = self.whole_board(viewer, known).map(|(board, _)| board.fen());
        whole.or_else(|| viewer.map(|seat| self.sight(seat, known).fen()))
    }

    fn write(&self, steps: &Steps, places: Range<usize>, known: &Secrets) -> Vec<Written> {
        self.history(steps, places, known)
    }

    fn cover(&self, _: Seat) -> Option<SlipName> {
        Some(slip(self.heard.len()))
    }

    fn umpire(&self) -> Option<Box<dyn Umpire>> {
        static START: LazyLock<Boards> = LazyLock::new(Boards::new);
        Some(START.clone_box())
    }

    fn hear(&mut self, seat: Seat, text: &str) -> Result<bool, Refusal> {
        let announcement = Announcement::parse(text)
            .ok_or_else(|| Refusal("That is not something that the umpire says.".into()))?;
        let mover = color_of(seat);
        self.heard.push_back_mut(Heard { mover, announcement, plies: self.plies });
        if let Announcement::Moved(news) = announcement {
            self.plies += 1;
            self.last_move = Some((mover, news));
            if let Some(capture) = news.capture {
                let (pawns, pieces) = &mut self.losses[!mover as usize];
                *if capture.of_pawn { pawns } else { pieces } += 1;
            }
        }
        Ok(announcement != Announcement::No)
    }

    fn has_pgn(&self, is_finished: bool) -> bool {
        is_finished
    }

    fn pgn(&self, tags: &[(&str, &str)], _: &Steps, outcome: Option<&Outcome>) -> Option<String> {
        self.export(tags, outcome?)
    }

    fn counsel(&self) -> Option<&dyn Counsel> {
        Some(self)
    }
}
