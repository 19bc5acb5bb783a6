//! What the rules cost: to replay an action, and for a view and a move in the worst positions.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use rand::{RngExt, rngs::StdRng, seq::SliceRandom};
use sealpost::{
    games::{
        GAMES, Next,
        chess::{Army, Board, Law},
        identity_crisis::IdentityCrisis,
    },
    seal::{Seat, Secrets},
};

use crate::driver::{Match, rng};

/// The men of White and of Black that are scattered to make hard positions.
const CROWDS: [(&str, &str); 5] = [
    ("KQQQQQQQQQRRBBNN", "kqqqqqqqqqrrbbnn"),
    ("KQQQQQQQQQRRBBNN", "k"),
    ("KQ", "kqqqqqqqqq"),
    ("KNNBB", "kqqqqq"),
    ("K", "kqqq"),
];
const POSITIONS: usize = 100;
/// The position with the most legal moves that is known: 218.
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";

pub fn report() {
    println!("| Game | Replaying one action | Slowest view | Slowest move |\n|---|---|---|---|");
    for listed in GAMES.iter().filter(|game| game.name != "open-table") {
        let games: Vec<_> = (0..10).map(|seed| played_out(listed.name, seed)).collect();
        let replays = games.iter().map(|(start, end, _)| least(|| replay(start, end)));
        let steps: usize = games.iter().map(|(_, end, _)| end.steps.len()).sum();
        let each = replays.sum::<Duration>() / steps as u32;

        let mut hard: Vec<Match> = games.into_iter().flat_map(|(.., samples)| samples).collect();
        hard.extend(crowded().iter().filter_map(|fen| set_up(listed.name, fen)));
        let view = hard.iter().map(|game| least(|| view(game))).max().unwrap_or_default();
        let moved = hard.iter().map(slowest_move).max().unwrap_or_default();
        println!("| {} | {each:.1?} | {view:.1?} | {moved:.1?} |", listed.title);
    }

    let (mut asked, mut given_up) = (0, 0);
    for game in (0..100).flat_map(|seed| played_out("high-low", seed).2) {
        for offer in game.offers() {
            asked += 1;
            let refusal = game.read(&format!("{} perp me", offer.text)).err();
            given_up += u32::from(refusal.is_some_and(|why| why.contains("too many lines")));
        }
    }
    println!("\nOf {asked} moves in random games, \"perp me\" reached its limit after {given_up}.");
}

/// The least of a few timings, since anything more is the machine's other work.
fn least(mut work: impl FnMut()) -> Duration {
    let time = |_| {
        let began = Instant::now();
        work();
        began.elapsed()
    };
    (0..3).map(time).min().unwrap_or_default()
}

/// A random game's start, its end, and positions on the way.
fn played_out(name: &str, seed: u64) -> (Match, Match, Vec<Match>) {
    let rng = &mut rng(seed);
    let start = Match::random(name, rng);
    let (mut game, mut samples) = (start.clone(), Vec::new());
    while game.play_at_random(rng) {
        samples
            .extend((game.steps.len() % 40 == 5 && game.mover().is_some()).then(|| game.clone()));
    }
    (start, game, samples)
}

fn replay(start: &Match, end: &Match) {
    let (mut rules, mut umpire) = (start.rules.clone(), start.rules.umpire());
    for step in end.steps.iter() {
        if let (Some(umpire), Some(slip)) = (&mut umpire, &step.cover) {
            let said = umpire.judge(step.seat, end.all.get(step.seat, slip).unwrap()).unwrap();
            rules.hear(step.seat, &said).unwrap();
            continue;
        }
        let offer = rules.read(step.seat, Secrets::NONE, &step.text).unwrap().remove(0).offer;
        for slip in offer.terms.to_open(step.seat, &end.all) {
            rules.learn(step.seat, slip, end.all.get(step.seat, slip).unwrap());
        }
        rules.play(step.seat, offer.action);
        while let Next::Open(owed) = rules.next() {
            let (seat, slip) = &owed[0];
            rules.learn(*seat, slip, end.all.get(*seat, slip).unwrap());
        }
    }
}

fn view(game: &Match) {
    let seat = game.mover().unwrap_or(Seat::White);
    let (rules, known) = (&game.rules, game.known(seat));
    black_box((game.offers(), rules.show(Some(seat), &known), rules.position(Some(seat), &known)));
    black_box(rules.write(&game.steps, 0..game.steps.len(), &known));
}

/// Reads and plays some of the offers, and asks for a perpetual with each.
fn slowest_move(game: &Match) -> Duration {
    let offers = game.offers();
    let some = offers.iter().step_by(offers.len() / 3 + 1);
    let texts = some.flat_map(|offer| [offer.label.to_string(), format!("{} perp me", offer.text)]);
    let time = |text: String| {
        least(|| game.read(&text).into_iter().for_each(|offer| game.clone().apply(offer)))
    };
    texts.map(time).max().unwrap_or_default()
}

fn set_up(name: &str, fen: &str) -> Option<Match> {
    let secrets = match name {
        "secret-agent" => "secrets=agent",
        "high-low" => "secrets=intention",
        "multiple-secrets" => "",
        "identity-crisis" => {
            let rules = IdentityCrisis::new(Board::from_fen(fen, [Army::FIDE; 2])?);
            return Some(Match::sealed(Box::new(rules), ["random"; 2], &mut rng(0)));
        }
        _ => return None,
    };
    Some(Match::from_fen(fen, secrets, "random", "random"))
}

fn crowded() -> Vec<String> {
    let rng = &mut rng(0);
    let mut fens = vec![MOST_MOVES.to_owned()];
    for (white, black) in CROWDS {
        let scattered = std::iter::repeat_with(|| scatter(white, black, rng));
        fens.extend(scattered.filter(|fen| is_playable(fen)).take(POSITIONS));
    }
    fens
}

/// Half the time Black's men are on their own two ranks, where each could be White's target.
fn scatter(white: &str, black: &str, rng: &mut StdRng) -> String {
    let mut squares: Vec<char> = black.chars().collect();
    squares.resize(16, '1');
    squares.shuffle(rng);
    squares.extend(white.chars());
    squares.resize(64, '1');
    let first_mixed = if rng.random() { 16 } else { 0 };
    squares[first_mixed..].shuffle(rng);
    let ranks: Vec<String> = squares.chunks(8).map(String::from_iter).collect();
    format!("{} w - - 5 60", ranks.join("/"))
}

fn is_playable(fen: &str) -> bool {
    Board::from_fen(fen, [Army::FIDE; 2]).is_some_and(|mut board| {
        let can_move = board.can_move();
        board.pass();
        can_move && board.checkers().is_empty()
    })
}
