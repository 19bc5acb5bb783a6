//! Moves in another language's piece letters.

use std::borrow::Cow;

use super::Language;

/// Cyrillic and Greek letters, and below them the Latin ones that they look like.
const LOOKALIKES: [&str; 2] = ["аАВсСеЕһКоОрРТхХНΑΒΕΗΚΝΟοΡΤΧ", "aABcCeEhKoOpPTxXHABEHKNOoPTX"];

/// `text` with each letter that looks Latin made Latin.
pub fn latin(text: &str) -> Cow<'_, str> {
    let [foreign, plain] = LOOKALIKES;
    let letter = |c| foreign.chars().zip(plain.chars()).find(|pair| pair.0 == c).map_or(c, |p| p.1);
    if text.is_ascii() { text.into() } else { text.chars().map(letter).collect() }
}

impl Language {
    /// The same moves in English letters, if `text` has any in this language's.
    ///
    /// ```
    /// let german = sealpost::language::Language::named("de").unwrap();
    /// assert_eq!(german.to_english("declare Sxe5+").unwrap(), "declare Nxe5+");
    /// assert_eq!(german.to_english("e8=D").unwrap(), "e8=Q");
    /// assert_eq!(german.to_english("dxe5"), None);
    /// ```
    pub fn to_english(&self, text: &str) -> Option<String> {
        let own: Vec<_> = self.pieces().iter().map(|letter| latin(letter)).collect();
        swap_letters(&latin(text), &own, Self::english().pieces())
    }

    /// An English text with its moves in this language's letters. What stands between curly quotes
    /// is someone's own words, and stays as it is.
    pub fn localise(&self, text: &str) -> String {
        let localise = |piece: &str| match piece.ends_with('”') {
            true => None,
            false => swap_letters(piece, Self::english().pieces(), self.pieces()),
        };
        let pieces = text.split_inclusive(['“', '”']);
        pieces.map(|piece| localise(piece).unwrap_or_else(|| piece.into())).collect()
    }

    /// The letter for a text board, in the same case as the English one, if each piece has just one.
    pub fn board_letter(&self, english: char) -> Option<char> {
        let is_it = |letter: &&str| letter.starts_with(english.to_ascii_uppercase());
        let place = Self::english().letters.iter().position(is_it)?;
        let own = self.letters[place].chars().next()?;
        let fits = self.letters.iter().all(|letter| letter.len() == 1);
        fits.then(|| if english.is_lowercase() { own.to_ascii_lowercase() } else { own })
    }

    /// The letters that moves are written with, which leaves out the pawn's.
    pub fn pieces(&self) -> &[&'static str] {
        &self.letters[..5]
    }
}

/// Changes the piece's letter, or that of a promotion, in each word that is a move.
fn swap_letters(text: &str, from: &[impl AsRef<str>], to: &[&str]) -> Option<String> {
    let swap = |word: &str| {
        let (before, word) = word.split_at(word.find(char::is_alphabetic)?);
        let mut pairs = from.iter().map(AsRef::as_ref).zip(to);
        let moved = pairs.clone().find_map(|(letter, new)| {
            let rest = word.strip_prefix(letter).filter(|rest| is_path(rest))?;
            Some(format!("{before}{new}{rest}"))
        });
        moved.or_else(|| {
            let (path, rest) = word.split_at(word.rfind(['1', '8'])? + 1);
            let (sign, rest) = rest.split_at(usize::from(rest.starts_with(['=', '(', '/'])));
            let (marks, new) = pairs.find_map(|(old, new)| Some((rest.strip_prefix(old)?, new)))?;
            (is_path(path) && is_path(&format!("{path}{marks}")))
                .then(|| format!("{before}{path}{sign}{new}{marks}"))
        })
    };
    let words: Vec<_> = text.split(' ').map(|word| (word, swap(word))).collect();
    let written = words.iter().map(|(word, swapped)| swapped.as_deref().unwrap_or(word));
    words.iter().any(|word| word.1.is_some()).then(|| written.collect::<Vec<_>>().join(" "))
}

/// Whether it is what follows a piece's letter: `f3`, `xe5+`, `bd2` or `g1-f3`.
fn is_path(text: &str) -> bool {
    let path = text.trim_end_matches(|c: char| !c.is_alphanumeric()).to_ascii_lowercase();
    let kept = path.chars().filter(|&c| c.is_alphanumeric() && c != 'x');
    matches!(
        kept.take(5).collect::<Vec<_>>()[..],
        ['a'..='h', '1'..='8']
            | ['a'..='h' | '1'..='8', 'a'..='h', '1'..='8']
            | ['a'..='h', '1'..='8', 'a'..='h', '1'..='8']
    )
}
