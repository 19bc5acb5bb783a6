//! The usual ways to write each action, for a client that has no reader of moves.

use std::collections::BTreeMap;

use serde::Serialize;
use smol_str::SmolStr;

use super::View;
use crate::games::{Fit, Offer};

/// The canonical texts of the actions that a spelling fits. The client keeps those that the
/// player's slips allow, and plays one only if it is left alone.
#[derive(Debug, Default, Serialize)]
pub struct Meanings {
    pub means: Vec<SmolStr>,
    /// Those that it would mean with a word before it, such as `declare`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resembles: Vec<SmolStr>,
}

impl View {
    /// What the game's own reader makes of each usual spelling of the viewer's actions.
    pub fn spellings(&self) -> BTreeMap<String, Meanings> {
        let (rules, mut spellings) = (self.fold().rules(), BTreeMap::new());
        let Some(seat) = self.seat() else { return spellings };
        for typed in self.offers().iter().flat_map(ways_to_write) {
            spellings.entry(typed).or_insert_with_key(|typed| {
                let readings = rules.read(seat, self.secrets(), typed).unwrap_or_default();
                let of = |fit: Fit| -> Vec<SmolStr> {
                    let fitting = readings.iter().filter(|reading| reading.fit == fit);
                    fitting.map(|reading| reading.offer.text.clone()).collect()
                };
                let exact = Some(of(Fit::Exact)).filter(|exact| !exact.is_empty());
                Meanings {
                    means: exact.unwrap_or_else(|| of(Fit::Loose)),
                    resembles: of(Fit::Unsaid),
                }
            });
        }
        spellings
            .retain(|_, meanings| !meanings.means.is_empty() || !meanings.resembles.is_empty());
        spellings
    }
}

/// Guesses, which the reader then judges.
fn ways_to_write(offer: &Offer) -> Vec<String> {
    let plain = offer.label.replace(['+', '#'], "");
    let last_word = plain.rsplit(' ').next().unwrap_or_default();
    let mut ways = vec![
        offer.text.to_string(),
        offer.label.to_string(),
        plain.replace('x', ""),
        plain.replace('O', "0"),
        plain.to_lowercase(),
        last_word.to_owned(),
    ];
    if let Some((from, to)) = offer.squares {
        let piece = last_word.get(..1).filter(|first| first.starts_with(char::is_uppercase));
        let piece = piece.unwrap_or_default();
        ways.extend([format!("{from}-{to}"), format!("{piece}{to}"), format!("{piece}x{to}")]);
    }
    ways.push(plain);
    ways
}
