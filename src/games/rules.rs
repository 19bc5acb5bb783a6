use std::{any::Any, ops::Range};

use smol_str::SmolStr;

use super::{
    Action, Choices, Counsel, Ending, Offer, Outcome, Reading, Reason, Refusal, Scene, Steps,
    Written,
};
use crate::seal::{Memo, Seat, Seats, Secrets, SlipName, Terms};

/// One game in progress, as a fold over public facts.
///
/// The state holds no secret: [`Rules::learn`] is the only way for one to enter it. Methods that
/// take `known` are given the slips that their caller may see, so their answers cannot depend on
/// anyone else's.
pub trait Rules: Any + Send + Sync {
    fn clone_box(&self) -> Box<dyn Rules>;

    fn seats(&self) -> Seats;

    fn customs(&self) -> Customs {
        Customs::BOARD_GAME
    }

    /// What `seat` seals before play. It stays the same throughout the game.
    fn choices(&self, seat: Seat) -> Choices;

    fn next(&self) -> Next;

    /// Every action that public facts allow an awaited seat, each once, in a fixed order. The
    /// caller filters them by their [`Rules::terms`]. `known` matters only in a game with an
    /// umpire, where even the seat's own men are secret.
    fn actions(&self, seat: Seat, known: &Secrets) -> Vec<Action>;

    /// What one of [`Rules::actions`] asks of the seat's unopened slips.
    fn terms(&self, seat: Seat, action: Action) -> Terms;

    /// One of [`Rules::actions`], as it is shown and recorded.
    fn offer(&self, seat: Seat, known: &Secrets, action: Action) -> Offer;

    /// The offers of all [`Rules::actions`], for a game that finds them faster together.
    fn offers(&self, seat: Seat, known: &Secrets) -> Vec<Offer> {
        let actions = self.actions(seat, known).into_iter();
        actions.map(|action| self.offer(seat, known, action)).collect()
    }

    /// Everything that an awaited seat's `text` could mean, before the filter; never empty. An
    /// offer's canonical text has that offer as its one [`Fit::Exact`](super::Fit::Exact) reading.
    /// Every replay goes through here, so canonical text is read without listing all actions.
    fn read(&self, seat: Seat, known: &Secrets, text: &str) -> Result<Vec<Reading>, Refusal>;

    /// Whether `typed` is a way to write an action of any earlier turn, which had this canonical
    /// `text` and this `label`.
    fn spells(&self, typed: &str, text: &str, label: &str) -> bool {
        typed == text || typed == label
    }

    /// Plays an action. Any slips that open with it have been learnt just before, and after it was
    /// read.
    fn play(&mut self, seat: Seat, action: Action);

    /// Takes in an opened slip, whose value is a legal choice.
    fn learn(&mut self, seat: Seat, slip: &SlipName, value: &str);

    /// The result, once all slips that will ever open have been learnt. It is also asked for a
    /// resignation, a timeout, a forfeit and an agreed or claimed draw.
    fn score(&self, ending: Ending) -> Outcome {
        ending.into()
    }

    /// The present position as `viewer` may see it. After the end, a replay passes every secret.
    fn show(&self, viewer: Option<Seat>, known: &Secrets) -> Scene;

    /// The position in one line, such as FEN, as `viewer` may see it.
    fn position(&self, viewer: Option<Seat>, known: &Secrets) -> Option<String>;

    /// Writes those of the `steps` that led here which are at these `places`, as this game's players
    /// would: one item for each.
    fn write(&self, steps: &Steps, places: Range<usize>, known: &Secrets) -> Vec<Written>;

    /// The action that an awaited seat takes by saying nothing, such as `allow`. It is taken for
    /// the seat when its slips leave it no other, or when its time is up.
    fn default_action(&self) -> Option<Action> {
        None
    }

    /// Whether the awaited seat must answer the last action before anyone may agree or claim a
    /// draw.
    fn is_forcing(&self) -> bool {
        false
    }

    /// The draw that the awaited seat could claim now.
    fn claimable(&self) -> Option<Reason> {
        None
    }

    /// A seat resigns, runs out of time or forfeits. Returns whether the others play on.
    fn leave(&mut self, _seat: Seat) -> bool {
        false
    }

    /// If `seat`'s next action is itself a secret: the slip that it is sealed as, with the offer's
    /// [`Offer::payload`] for its value. The record then has the commitment in place of the action,
    /// and the game gets [`Rules::covered`] in place of [`Rules::play`].
    fn cover(&self, _seat: Seat) -> Option<SlipName> {
        None
    }

    /// Whether a slip's name is kept for [`Rules::cover`], in a game where seats name their own.
    fn reserves(&self, _slip: &SlipName) -> bool {
        false
    }

    /// `seat` has sealed its action under [`Rules::cover`]. Returns whether that completes a turn.
    fn covered(&mut self, _seat: Seat) -> bool {
        false
    }

    /// The umpire as it stands before the first action, if this game has one.
    fn umpire(&self) -> Option<Box<dyn Umpire>> {
        None
    }

    /// Takes in what the umpire said of `seat`'s covered action. Returns whether that completes a
    /// turn.
    fn hear(&mut self, _seat: Seat, _announcement: &str) -> Result<bool, Refusal> {
        Err(Refusal("This game has no umpire.".into()))
    }

    /// What the secrets tell of an action about to be played, as a sentence for the audit's story:
    /// "White could have rejected 4... Nxd4, and let it stand."
    fn remark(&self, _seat: Seat, _action: Action, _all: &Secrets) -> Option<String> {
        None
    }

    /// What the house player needs to know of this game, if it can play it.
    fn counsel(&self) -> Option<&dyn Counsel> {
        None
    }

    /// Whether [`Rules::pgn`] has anything to give.
    fn has_pgn(&self, _is_finished: bool) -> bool {
        false
    }

    /// The game so far as PGN, if it is one that PGN can hold and that the public may see. `tags`
    /// are the table's own tag pairs, unescaped; `outcome` is there once the game is over.
    fn pgn(
        &self,
        _tags: &[(&str, &str)],
        _steps: &Steps,
        _outcome: Option<&Outcome>,
    ) -> Option<String> {
        None
    }
}

impl Clone for Box<dyn Rules> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

/// What a game is waiting for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Next {
    Act(Seats),
    /// These slips are owed, in any order.
    Open(Vec<(Seat, SlipName)>),
    Over(Ending),
}

/// Which of the table's own commands a game takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Customs {
    /// With `draw`, an offer lapses when its receiver acts. Without, the game ends when all who
    /// remain have said `end`.
    pub draws: bool,
    pub conditional_moves: bool,
    /// Whether a seat may seal and reveal slips of its own naming at any time.
    pub free_slips: bool,
    /// Whether actions are free text, to be taken verbatim.
    pub free_text: bool,
    /// Whether free text may have several lines, which a slip holds [escaped](Customs::to_slip).
    pub many_lines: bool,
    /// Whether `abort` only takes its seat out, and a game that is called off opens no slip.
    pub quiet_exits: bool,
    /// Whether its pieces are written K, Q, R, B and N, which each language has its own letters for.
    pub usual_letters: bool,
}

impl Customs {
    pub const BOARD_GAME: Self = Self {
        draws: true,
        conditional_moves: true,
        free_slips: false,
        free_text: false,
        many_lines: false,
        quiet_exits: false,
        usual_letters: true,
    };

    /// A player's text as a slip's value, which is one line.
    pub fn to_slip(self, text: &str) -> Result<SmolStr, Refusal> {
        match self.many_lines {
            true => Ok(text.replace('\\', r"\\").replace('\n', r"\n").into()),
            false if text.contains('\n') => {
                Err(Refusal("At this table, a text is one line.".into()))
            }
            false => Ok(text.into()),
        }
    }

    /// The text that a slip's value stands for.
    pub fn text_of_slip(self, value: &SmolStr) -> SmolStr {
        if !self.many_lines || !value.contains('\\') {
            return value.clone();
        }
        let pieces: Vec<String> =
            value.split(r"\\").map(|piece| piece.replace(r"\n", "\n")).collect();
        pieces.join("\\").into()
    }
}

/// The one party that sees every covered action as it is made, and says what all may hear of it.
pub trait Umpire: Send + Sync {
    fn clone_box(&self) -> Box<dyn Umpire>;

    /// Judges an action by its canonical text. One that [`Rules::read`] would not have offered is
    /// refused, which is how the audit finds it.
    fn judge(&mut self, seat: Seat, text: &str) -> Result<SmolStr, Refusal>;

    /// What someone who knows the covered actions of `seats` could work out from them, and nothing
    /// more. Given with their secrets, it spares the game from following every action again.
    fn memo(&self, seats: Seats) -> Memo;
}

impl Clone for Box<dyn Umpire> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}
