use std::ops::Range;

use cozy_chess::{BitBoard, Color};

use super::{
    agent::Rejectable,
    aims::{self, Aim},
    deed::Deed,
    demand::{Demand, PERPETUAL},
    intention::{self, Intention},
    secret::Secret,
};
use crate::{
    games::{
        Action, Choices, Counsel, Customs, Ending, Next, Offer, Outcome, Reading, Reason, Refusal,
        Rules, Scene, Steps, Written,
        chess::{Army, Board, CHECKMATE, INSUFFICIENT_MATERIAL, Kind, Law, Man, Move},
        grid::{color_of, drawn, seat_of, won},
        progress::Progress,
    },
    seal::{Seat, Seats, Secrets, SlipName, Terms},
};

#[derive(Debug, Clone)]
pub struct SecretChess {
    pub(super) board: Board,
    pub(super) armies: [Army; 2],
    /// Which of [`Secret::ALL`] this game has.
    secrets: [bool; 5],
    promoted_agent: bool,
    pub(super) phase: Phase,
    pub(super) rejectable: Option<Rejectable>,
    /// The two squares of the last move.
    pub(super) trail: BitBoard,
    /// The homes that an unopened `agent` or `pawn` slip might name.
    pub(super) possible_agents: BitBoard,
    pub(super) goals: [Aim; 2],
    pub(super) targets: [Aim; 2],
    intentions: [Option<Intention>; 2],
    progress: Progress,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Playing,
    MateDemanded,
    /// The last move ends the game unless it is rejected.
    AwaitingAllow(Ending),
    Over(Ending),
}

impl SecretChess {
    pub(super) fn new(
        board: Board,
        armies: [Army; 2],
        secrets: &[Secret],
        promoted_agent: bool,
    ) -> Self {
        let squares = |secret: Secret, owner| match secrets.contains(&secret) {
            true => secret.squares(owner),
            false => BitBoard::EMPTY,
        };
        let agents = |owner| squares(Secret::Agent, owner) | squares(Secret::Pawn, owner);
        Self {
            armies,
            secrets: Secret::ALL.map(|secret| secrets.contains(&secret)),
            promoted_agent,
            phase: Phase::Playing,
            rejectable: None,
            trail: BitBoard::EMPTY,
            possible_agents: agents(Color::White) | agents(Color::Black),
            goals: Color::ALL.map(|owner| Aim::among(squares(Secret::Goal, owner))),
            targets: Color::ALL.map(|owner| Aim::among(squares(Secret::Target, owner))),
            intentions: [None; 2],
            progress: Progress::new(board.key()),
            board,
        }
    }

    pub(super) fn has(&self, secret: Secret) -> bool {
        self.secrets[secret as usize]
    }

    /// Whether, on public facts, this man's next move could be rejected.
    pub(super) fn is_suspect(&self, man: Man) -> bool {
        let is_promoted = man.kind != Kind::Pawn && Secret::Pawn.squares(!man.color).has(man.home);
        self.possible_agents.has(man.home)
            && self.board.has_moved(man)
            && (self.promoted_agent || !is_promoted)
    }

    fn play_move(&mut self, mv: Move, demand: Option<Demand>) {
        let suspect = self.board.man_on(mv.from).filter(|&man| self.is_suspect(man));
        self.rejectable = suspect
            .map(|man| Rejectable { before: self.board.clone(), mv, man })
            .filter(|last| last.flipped().can_move());
        self.trail = mv.from.bitboard() | self.board.destination(mv).bitboard();
        self.board.play(mv);
        self.conclude(mv, demand);
    }

    fn declare(&mut self, mv: Move) {
        let Some(last) = self.rejectable.take() else { return };
        self.trail = mv.from.bitboard() | mv.to.bitboard();
        self.board = last.flipped().after(mv);
        self.conclude(mv, None);
    }

    fn conclude(&mut self, mv: Move, demand: Option<Demand>) {
        self.progress.record(self.board.key(), self.board.idle_plies());
        self.phase = match self.ending(mv, demand) {
            Some(ending) if self.rejectable.is_some() => Phase::AwaitingAllow(ending),
            Some(ending) => Phase::Over(ending),
            None if demand == Some(Demand::Mate) => Phase::MateDemanded,
            None => Phase::Playing,
        };
    }

    /// How the move just made ends the game, if it does. Aims that it hit in vain are ruled out.
    fn ending(&mut self, mv: Move, demand: Option<Demand>) -> Option<Ending> {
        let mover = !self.board.turn();
        let (goal, target) = (&mut self.goals[mover as usize], &mut self.targets[mover as usize]);
        let reached = goal.is_hit_by(mv.to.bitboard());
        let mated = target.is_hit_by(aims::mated(&self.board, target.possible));
        match self.board.dead_end() {
            _ if reached => Some(won(mover, aims::GOAL)),
            Some(CHECKMATE) => Some(won(mover, CHECKMATE)),
            _ if mated => Some(won(mover, aims::TARGET)),
            Some(stalemate) => Some(drawn(stalemate)),
            None if demand == Some(Demand::Perpetual) => Some(drawn(PERPETUAL)),
            None if self.lacks_material() => Some(drawn(INSUFFICIENT_MATERIAL)),
            None => self.progress.automatic().map(drawn),
        }
    }

    fn lacks_material(&self) -> bool {
        !self.has(Secret::Goal) && !self.has(Secret::Target) && self.board.lacks_material()
    }
}

impl Rules for SecretChess {
    fn clone_box(&self) -> Box<dyn Rules> {
        Box::new(self.clone())
    }

    fn seats(&self) -> Seats {
        Seats::COLOURS
    }

    fn customs(&self) -> Customs {
        Customs { usual_letters: self.armies == [Army::FIDE; 2], ..Customs::BOARD_GAME }
    }

    fn choices(&self, seat: Seat) -> Choices {
        let secrets = Secret::ALL.into_iter().filter(|&secret| self.has(secret));
        let questions = secrets.map(|secret| secret.question(seat, self.armies)).collect();
        Choices { questions, presets: Vec::new() }
    }

    fn next(&self) -> Next {
        match self.phase {
            Phase::Over(ending) => Next::Over(ending),
            _ => Next::Act(seat_of(self.board.turn()).into()),
        }
    }

    fn actions(&self, _: Seat, _: &Secrets) -> Vec<Action> {
        self.deeds(self.has(Secret::Intention))
    }

    fn terms(&self, _: Seat, action: Action) -> Terms {
        self.terms_of(action.into())
    }

    fn offer(&self, _: Seat, _: &Secrets, action: Action) -> Offer {
        self.offer_of(action.into())
    }

    fn read(&self, _: Seat, _: &Secrets, text: &str) -> Result<Vec<Reading>, Refusal> {
        self.readings(text)
    }

    fn spells(&self, typed: &str, text: &str, label: &str) -> bool {
        super::deed::spells(typed, text, label)
    }

    fn play(&mut self, _: Seat, action: Action) {
        match (action.into(), self.phase) {
            (Deed::Move(mv, demand), _) => self.play_move(mv, demand),
            (Deed::Declare(mv), _) => self.declare(mv),
            (Deed::Allow, Phase::AwaitingAllow(ending)) => {
                (self.phase, self.rejectable) = (Phase::Over(ending), None);
            }
            (Deed::Allow, _) => {}
        }
    }

    fn learn(&mut self, seat: Seat, slip: &SlipName, value: &str) {
        let owner = color_of(seat);
        match (Secret::named(slip.as_str()), value.parse()) {
            (Some(Secret::Intention), _) => {
                self.intentions[owner as usize] = Intention::named(value)
            }
            (Some(Secret::Goal), Ok(square)) => self.goals[owner as usize] = Aim::opened(square),
            (Some(Secret::Target), Ok(home)) => self.targets[owner as usize] = Aim::opened(home),
            (Some(agent), _) => self.possible_agents -= agent.squares(owner),
            (None, _) => {}
        }
    }

    fn score(&self, ending: Ending) -> Outcome {
        if self.has(Secret::Intention) && !ending.reason.is_called_off() {
            intention::score(self.intentions, ending)
        } else {
            ending.into()
        }
    }

    fn show(&self, viewer: Option<Seat>, known: &Secrets) -> Scene {
        self.scene(viewer, known)
    }

    fn position(&self, _: Option<Seat>, _: &Secrets) -> Option<String> {
        Some(self.board.fen())
    }

    fn write(&self, steps: &Steps, places: Range<usize>, _: &Secrets) -> Vec<Written> {
        places.map(|place| super::story::write(steps, place)).collect()
    }

    fn default_action(&self) -> Option<Action> {
        matches!(self.phase, Phase::AwaitingAllow(_)).then(|| Deed::Allow.into())
    }

    fn is_forcing(&self) -> bool {
        matches!(self.phase, Phase::AwaitingAllow(_) | Phase::MateDemanded)
    }

    fn claimable(&self) -> Option<Reason> {
        self.progress.claimable().filter(|_| self.phase == Phase::Playing)
    }

    fn remark(&self, seat: Seat, action: Action, all: &Secrets) -> Option<String> {
        self.remark_on(seat, action.into(), all)
    }

    fn counsel(&self) -> Option<&dyn Counsel> {
        Some(self)
    }

    fn has_pgn(&self, _: bool) -> bool {
        true
    }

    fn pgn(&self, tags: &[(&str, &str)], steps: &Steps, end: Option<&Outcome>) -> Option<String> {
        super::story::pgn(self.armies, tags, steps, end)
    }
}
