//! The ways in which people write a move. None of this uses the server's own tables.

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use sealpost::{
    diagram::Square,
    games::{Offer, OfferKind},
    seal::Seat,
    table::View,
};

/// Each with its letters for king, queen, rook, bishop and knight.
pub const LANGUAGES: [(&str, [&str; 5]); 8] = [
    ("en", ["K", "Q", "R", "B", "N"]),
    ("de", ["K", "D", "T", "L", "S"]),
    ("fr", ["R", "D", "T", "F", "C"]),
    ("es", ["R", "D", "T", "A", "C"]),
    ("it", ["R", "D", "T", "A", "C"]),
    ("nl", ["K", "D", "T", "L", "P"]),
    ("pt", ["R", "D", "T", "B", "C"]),
    ("ru", ["Кр", "Ф", "Л", "С", "К"]),
];
const FIGURINES: [&str; 5] = ["♔", "♕", "♖", "♗", "♘"];
const NAMES: [&str; 5] = ["king to ", "queen to ", "rook to ", "bishop to ", "knight to "];

pub fn in_letters(label: &str, letters: [&str; 5]) -> String {
    let swap = |c: char| "KQRBN".find(c).map_or(c.to_string(), |place| letters[place].into());
    label.chars().map(swap).collect()
}

/// `letters` are those of the writer's language.
pub fn write(offer: &Offer, view: &View, letters: [&str; 5], rng: &mut StdRng) -> String {
    let label = in_letters(&offer.label, letters);
    let is_plain = offer.kind == OfferKind::Move
        && !offer.text.contains(' ')
        && !offer.label.contains(['=', 'O']);
    let Some((from, to)) = offer.squares.filter(|_| is_plain) else {
        return [label, offer.text.to_string()].choose(rng).unwrap().clone();
    };
    let is_chess = view.game().name != "inkognito";
    let has_usual_pieces = view.fold().rules().customs().usual_letters;
    let piece = offer
        .label
        .get(..1)
        .filter(|first| first.starts_with(char::is_uppercase))
        .unwrap_or_default();
    let link = if offer.label.contains('x') { "x" } else { "-" };
    match rng.random_range(0..14) {
        0 => offer.text.to_string(),
        1 => format!("{from}-{to}"),
        9 => format!("{from}-{to}").to_uppercase(),
        2 if is_chess => format!("{}{from}{link}{to}", in_letters(piece, letters)),
        3 if is_chess => {
            [from, to].iter().map(|it| format!("{}{}", it.file + 1, it.rank + 1)).collect()
        }
        4 if has_usual_pieces => in_letters(&offer.label, FIGURINES),
        5 if has_usual_pieces => descriptive(offer, view, (from, to)),
        6 if has_usual_pieces && !piece.is_empty() && offer.label.len() == 3 => {
            in_letters(&offer.label, NAMES)
        }
        7 if piece.is_empty() && link == "-" => label.to_uppercase(),
        8 => label.replace('a', "а").replace('c', "с").replace('e', "е"),
        _ => label,
    }
}

fn descriptive(offer: &Offer, view: &View, (from, to): (Square, Square)) -> String {
    const FILES: [&str; 8] = ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"];
    let diagram = view.scene().diagram.unwrap();
    let name = |square: Square| match diagram
        .man_at(square)
        .map_or('P', |man| man.letter.to_ascii_uppercase())
    {
        'P' => format!("{}P", FILES[usize::from(square.file)]),
        letter => letter.to_string(),
    };
    let rank = if view.seat() == Some(Seat::White) { to.rank + 1 } else { 8 - to.rank };
    match offer.label.contains('x') {
        true => format!("{}x{}", name(from), name(to)),
        false => {
            format!("{}-{}{rank}", name(from).chars().last().unwrap(), FILES[usize::from(to.file)])
        }
    }
}
