//! Commands that make a game far longer than real ones. The benchmarks use them too.

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use sealpost::{
    games::{self, Next, Options},
    seal::Secrets,
};

/// One `try` command for each turn of a Kriegspiel game that has at least `tries` tries and is not
/// over. Each turn makes every illegal try before a legal one.
pub fn kriegspiel_turns(tries: usize) -> Vec<String> {
    let game = games::find("kriegspiel").unwrap();
    let mut rules = (game.start)(&Options::default(), game.version).unwrap();
    let (mut umpire, mut secrets) = (rules.umpire().unwrap(), Secrets::default());
    let (mut turns, mut made, rng) = (Vec::new(), 0, &mut StdRng::seed_from_u64(1));
    while made < tries {
        let Next::Act(seats) = rules.next() else { panic!("the game ended after {made} tries") };
        let seat = seats.first().unwrap();
        let mut offers = rules.offers(seat, &secrets);
        offers.shuffle(rng);
        // A pawn moves just often enough to prevent a draw by fifty moves.
        let wants_pawn = turns.len() % 61 == 60;
        offers.sort_by_cached_key(|offer| {
            let said = umpire.clone().judge(seat, &offer.text).unwrap();
            let ends = said.contains("draw") || said.contains("mate");
            let is_pawn = offer.label.starts_with(char::is_lowercase);
            (said != "No", ends, said.contains("taken"), is_pawn != wants_pawn)
        });
        let mut texts = Vec::new();
        for offer in offers {
            secrets.insert(seat, rules.cover(seat).unwrap(), offer.text.clone());
            let said = umpire.judge(seat, &offer.text).unwrap();
            texts.push(offer.text);
            if rules.hear(seat, &said).unwrap() {
                break;
            }
        }
        made += texts.len();
        turns.push(format!("try {}", texts.join(", ")));
    }
    turns
}

/// For an open table: a text that seals and reveals the 25 slips from `slip-FIRST` on, which adds 50
/// lines to the record. Each holds its number, padded to `length` characters.
pub fn revealed_slips(first: usize, length: usize) -> String {
    let pair = |number| format!("seal slip-{number}={number:x<length$}\nreveal slip-{number}\n");
    (first..first + 25).map(pair).collect()
}
