//! The games of one seed, from their start to their end.

use jiff::SignedDuration;
use rand::{RngExt, seq::IndexedMutRandom};

use super::{Tally, faults::Fault, game::Game, player::Answer, world::World};

/// No game of careful players takes this long, so one that does has lost a move.
const LONGEST_RUN: SignedDuration = SignedDuration::from_hours(5 * 365 * 24);

pub async fn play(seed: u64, count: u64) -> Tally {
    let world = &mut World::new(seed).await;
    world.work().await;
    let (mut games, mut finished) = (Vec::new(), Vec::new());
    for number in 0..count {
        games.push(Game::start(world, number).await);
    }
    while !games.is_empty() || world.is_down() {
        assert!(world.elapsed < LONGEST_RUN, "the games do not end");
        do_server_work(world, &mut games).await;
        finished.extend(games.extract_if(.., |game| game.is_finished));
        let step = next_step(world, &games);
        for player in games.iter_mut().flat_map(|game| &mut game.players) {
            player.count_time(world, step);
        }
        world.pass(step).await;
        let faults = world.change_faults().await;
        do_players_work(world, &mut games, &faults).await;
    }
    for game in finished {
        game.check_record(world).await;
    }
    world.close().await;
    std::mem::take(&mut world.tally)
}

async fn do_server_work(world: &mut World, games: &mut [Game]) {
    world.work().await;
    for game in games.iter_mut() {
        game.observe(world).await;
    }
    for mail in world.send().await {
        for game in games.iter_mut() {
            game.receive(world, &mail).await;
        }
    }
    for game in games {
        game.check_bounds(world).await;
    }
}

/// The time to the next thing that anyone does or that must be checked.
fn next_step(world: &World, games: &[Game]) -> SignedDuration {
    let of_side = |game: &Game, side: usize| {
        let bound = game.time_to_bound(world, side).filter(|left| left.is_positive());
        game.players[side].next_step(world).into_iter().chain(bound)
    };
    let steps = games.iter().flat_map(|game| of_side(game, 0).chain(of_side(game, 1)));
    steps.fold(world.longest_step(), Ord::min).max(SignedDuration::ZERO)
}

/// Players come before any node has done its work, so a claim is the first thing after a fault.
async fn do_players_work(world: &mut World, games: &mut [Game], faults: &[Fault]) {
    if let Some(game) = games.choose_mut(&mut world.rng)
        && (!faults.is_empty() || world.rng.random_bool(0.2))
    {
        game.observe(world).await;
        game.compare_deadlines(world).await;
    }
    for game in games {
        let mut is_last_chance = false;
        for player in &mut game.players {
            is_last_chance |= player.next_step(world).is_some_and(|step| !step.is_positive());
            let Some(wait) = &mut player.wait else { continue };
            is_last_chance |= matches!(wait.answer, Answer::Sent | Answer::Queued { .. });
            // After a jump of the system clock, a seat may have its whole time again.
            if faults.iter().any(|fault| matches!(fault, Fault::ClockJump(_))) {
                wait.calm = SignedDuration::ZERO;
            }
        }
        if is_last_chance || !faults.is_empty() {
            game.claim(world).await;
        }
        game.let_players_act(world).await;
    }
}
