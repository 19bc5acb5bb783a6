//! What one move, in any notation, means in one position.

use super::{
    descriptive::{Described, Descriptive},
    quoted,
};
use crate::{
    games::{Fit, Offer, OfferKind, Reading, Rules, either},
    language::Language,
    seal::{Seat, Secrets},
    table::{Door, PastMove, Refused, choose, read_condition},
};

pub enum Found {
    Sure(Offer),
    /// It is most likely this. The sentence says what else it could be.
    Guess(Offer, Option<String>),
    /// It could be several moves, as the sentence says.
    Several(String),
    /// Why it is no legal move.
    Illegal(String),
}

/// How a player writes moves.
#[derive(Clone, Copy)]
pub struct Notation<'a> {
    /// The letters that they have chosen.
    pub chosen: Option<&'static Language>,
    /// The languages that their mail shows signs of.
    pub hinted: &'a [&'static Language],
}

pub struct Position<'a> {
    pub rules: &'a dyn Rules,
    /// Whose move it is.
    pub seat: Seat,
    pub known: &'a Secrets,
    /// Whether it is the opponent's move in a conditional.
    pub is_condition: bool,
    pub notation: Notation<'a>,
}

impl Position<'_> {
    pub fn find(&self, text: &str) -> Found {
        let Notation { chosen, hinted } = self.notation;
        let is_english = |language: &&Language| *language == Language::english();
        let applies = self.rules.customs().usual_letters && !is_two_squares(text);
        let settled = chosen.filter(|it| is_english(it) || applies);
        // A small letter that is no file can only be a piece's.
        let is_file = text.starts_with(|c| ('a'..='h').contains(&c));
        let own_spelling = if is_file { text.into() } else { capitalised(text) };
        let in_own =
            settled.filter(|it| !is_english(it)).and_then(|own| own.to_english(&own_spelling));
        let english = in_own.as_deref().unwrap_or(text);

        let (picked, readings) = (self.choose(english), self.readings(english));
        let is_exact = picked.as_ref().is_ok_and(|offer| {
            readings.iter().any(|reading| reading.fit == Fit::Exact && reading.offer == *offer)
        });
        let is_descriptive = !is_exact && Descriptive::parse(text).is_some();
        let mut all = match &picked {
            Ok(offer) if settled.is_some() && !is_descriptive => return Found::Sure(offer.clone()),
            Ok(offer) => vec![offer.clone()],
            Err(_) => readings.into_iter().map(|reading| reading.offer).collect(),
        };
        let count_in_english = all.len();
        let mut others = if is_descriptive { self.described(text) } else { Vec::new() };
        // The writer's own languages are tried first, and those with other alphabets last.
        let own = hinted.iter().copied().chain(chosen).filter(|it| !is_english(it));
        let in_own_letters = self.translated(text, picked.is_ok(), own);
        let has_own_reading = !in_own_letters.is_empty();
        let common = Language::all().iter().filter(|it| !it.is_rare && !is_english(it));
        let is_latin = |it: &&Language| it.pieces().iter().all(|letter| letter.is_ascii());
        others.extend(in_own_letters);
        if !has_own_reading && (picked.is_err() || !is_two_squares(text)) {
            others.extend(self.translated(text, picked.is_ok(), common.clone().filter(is_latin)));
        }
        if others.is_empty() && all.is_empty() {
            others = self.translated(text, false, common);
        }
        for offer in others {
            if !all.contains(&offer) {
                all.push(offer);
            }
        }

        match (picked, &all[..]) {
            (Ok(offer), [_]) if !is_descriptive => Found::Sure(offer),
            (Err(refused), [only])
                if text.starts_with(['K', 'Q', 'R', 'B', 'N']) && !is_descriptive =>
            {
                Found::Guess(only.clone(), Some(refused.to_string()))
            }
            (_, [only]) => Found::Guess(only.clone(), None),
            // Our own mails write it so. We never write a pawn's letter, and `Pf3` is a Dutch knight.
            (Ok(offer), [_, others @ ..])
                if is_exact && !has_own_reading && !text.starts_with('P') =>
            {
                let why = format!(
                    "In another language's letters, {} is {}. To settle that for good, write \
                     notation en, or the code of your own language.",
                    quoted(text),
                    either(others.iter().map(|other| &other.text))
                );
                Found::Guess(offer, Some(why))
            }
            (Err(_), []) if is_descriptive => Found::Illegal(format!(
                "{} is descriptive notation, and fits no move that you can make.",
                quoted(text)
            )),
            (Err(refused), []) => Found::Illegal(refused.to_string()),
            (Err(refused), _) if all.len() == count_in_english => {
                Found::Several(refused.to_string())
            }
            (_, several) => Found::Several(could_mean(text, several)),
        }
    }

    /// The moves that `text` fits in other languages' letters. If it `is_move` in English, only
    /// those count that a writer of that language would spell just so.
    fn translated(
        &self,
        text: &str,
        is_move: bool,
        languages: impl Iterator<Item = &'static Language>,
    ) -> Vec<Offer> {
        let spelling = if is_move { text.into() } else { capitalised(text) };
        let mut texts: Vec<String> = languages.filter_map(|it| it.to_english(&spelling)).collect();
        texts.sort();
        texts.dedup();
        let readings = texts.iter().flat_map(|text| self.readings(text));
        readings
            .filter(|it| !matches!(it.fit, Fit::Doubtful | Fit::Capitalised))
            .map(|it| it.offer)
            .collect()
    }

    fn choose(&self, text: &str) -> Result<Offer, Refused> {
        match self.is_condition {
            true => read_condition(self.rules, self.seat, text, Door::Mail),
            false => choose(self.rules, self.seat, self.known, text, Door::Mail),
        }
    }

    fn is_open(&self, offer: &Offer) -> bool {
        offer.terms.unmet(self.seat, self.known).is_none()
            && !(self.is_condition && offer.kind == OfferKind::Aside)
    }

    fn readings(&self, text: &str) -> Vec<Reading> {
        let mut readings = self.rules.read(self.seat, self.known, text).unwrap_or_default();
        readings.retain(|reading| self.is_open(&reading.offer));
        readings
    }

    /// The ordinary moves that `text` fits as descriptive notation.
    fn described(&self, text: &str) -> Vec<Offer> {
        let Some(descriptive) = Descriptive::parse(text) else { return Vec::new() };
        let diagram = self.rules.show(Some(self.seat), self.known).diagram;
        let mut offers = self.rules.offers(self.seat, self.known);
        offers.retain(|offer| {
            // A demand, such as "mate me", is a move's second offer.
            let is_plain = offer.kind == OfferKind::Move && !offer.text.contains(' ');
            offer.squares.filter(|_| is_plain && self.is_open(offer)).is_some_and(|squares| {
                let victim = diagram.as_ref().and_then(|diagram| diagram.man_at(squares.1));
                // An empty square is taken on only by a pawn, in passing or blindly.
                let victim = victim.map_or('P', |man| man.letter.to_ascii_uppercase());
                descriptive.fits(&Described {
                    seat: self.seat,
                    label: &offer.label,
                    squares,
                    victim: Some(victim),
                })
            })
        });
        offers
    }
}

/// Whether `typed` is a way to write a past move, in any notation.
pub fn spells(rules: &dyn Rules, typed: &str, past: &PastMove) -> bool {
    let fits = |text: &str| rules.spells(text, &past.text, &past.label);
    let is_described = || {
        let path = past.text.strip_prefix("declare ").unwrap_or(&past.text);
        let squares = (path.get(..2)?.parse().ok()?, path.get(2..4)?.parse().ok()?);
        let described = Described { seat: past.seat, label: &past.label, squares, victim: None };
        Some(Descriptive::parse(typed)?.fits(&described))
    };
    fits(typed)
        || Language::all().iter().filter_map(|each| each.to_english(typed)).any(|text| fits(&text))
        || is_described() == Some(true)
}

/// Lists moves with both their squares, which no notation can take for anything else.
pub fn could_mean(typed: &str, several: &[Offer]) -> String {
    let ways = several.iter().take(8).map(|offer| format!("{} (for {})", offer.text, offer.label));
    format!("{} could mean more than one move. Write {}.", quoted(typed), either(ways))
}

/// Whether it begins like `D2-D4`, which is more often two squares than a German queen's move.
fn is_two_squares(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'H', b'1'..=b'8', _, _, ..])
}

/// With a capital at the start of its last word, which is the move's.
fn capitalised(text: &str) -> String {
    let (before, word) = text.split_at(text.rfind(' ').map_or(0, |space| space + 1));
    let mut letters = word.chars();
    before
        .chars()
        .chain(letters.next().into_iter().flat_map(char::to_uppercase))
        .chain(letters)
        .collect()
}
