//! Random games to play.

use rand::{rngs::StdRng, seq::SliceRandom};
use sealpost::{
    games::{self, Next, OfferKind, Options},
    seal::Secrets,
    table::table_options,
};

/// The canonical texts of `length` ordinary chess moves, after none of which the game is over or a
/// draw can be claimed.
pub fn random_chess(length: usize, rng: &mut StdRng) -> Vec<String> {
    let game = games::find("secret-agent").expect("it is in the list");
    let options = Options::default().settle(&table_options(game)).expect("the defaults are good");
    'game: loop {
        let mut rules = (game.start)(&options, game.version).expect("the defaults are good");
        let mut moves = Vec::new();
        while let Next::Act(seats) = rules.next()
            && let Some(seat) = seats.first().filter(|_| moves.len() < length)
        {
            let mut actions = rules.actions(seat, Secrets::NONE);
            actions.shuffle(rng);
            let playable = actions.into_iter().find_map(|action| {
                let (offer, mut after) = (rules.offer(seat, Secrets::NONE, action), rules.clone());
                (offer.kind == OfferKind::Move).then_some(())?;
                after.play(seat, action);
                let goes_on =
                    matches!(after.next(), Next::Act(_)) && after.default_action().is_none();
                (goes_on && after.claimable().is_none()).then_some((offer.text, after))
            });
            let Some((text, after)) = playable else {
                continue 'game;
            };
            moves.push(text.into());
            rules = after;
        }
        return moves;
    }
}
