//! Moves as people write them.

use rand::{RngExt, seq::IndexedRandom};
use sealpost::games::{self, Fit, GAMES};

use crate::driver::{Match, rng};

fn after(moves: &str) -> Match {
    Match::new("secret-agent", "c8", "g1").play(moves).clone()
}

#[track_caller]
fn reads(game: &Match, spellings: &[&str], canonical: &str) {
    for text in spellings {
        assert_eq!(
            game.read(text).map(|offer| offer.text.to_string()),
            Ok(canonical.into()),
            "{text}"
        );
        assert!((games::find("secret-agent").unwrap().is_action)(text), "{text}");
    }
}

#[test]
fn every_way_of_writing_a_move_is_read() {
    reads(
        &after(""),
        &[
            "e4", "E4", "e2e4", "E2E4", "e2-e4", "e2–e4", "e2 e4", "e2 - e4", "Pe4", "♙e4", "5254",
            "1.e4", "1. e4!", "1 e4", "\"e4\"",
        ],
        "e2e4",
    );
    reads(
        &after(""),
        &[
            "Nf3",
            "nf3",
            "NF3",
            "Nf3.",
            "*Nf3*",
            "_Nf3_",
            "♘f3",
            "♞f3",
            "Ng1-f3",
            "Ngf3",
            "N1f3",
            "7163",
            "1. 7163",
            "N f3",
            "**1. Nf3**",
        ],
        "g1f3",
    );
    reads(
        &after("e4 e5 Nf3 Nc6 d4"),
        &["exd4", "ed4", "Exd4", "e5xd4", "e5:d4", "3...exd4", "3. ... exd4", "…exd4"],
        "e5d4",
    );
    reads(
        &after("e4 e5 Nf3 Nc6 d4 ed4"),
        &["Nxd4", "Nd4", "N×d4", "NXD4", "Nf3xd4", "4. Nxd4!?", "Nxd4+", "Nxd4 +-", "Nxd4 check"],
        "f3d4",
    );
    reads(
        &after("e4 e5 Nf3 Nc6 Bc4 Bc5"),
        &["O-O", "0-0", "o-o", "O–O", "0 - 0", "4. 0-0", "O-O+", "e1g1", "e1h1", "Ke1-g1", "5171"],
        "e1g1",
    );
    reads(&after("d4 d5 Nc3 a6 Bf4 a5 Qd2 a4"), &["O-O-O", "0-0-0", "e1c1"], "e1c1");
    reads(
        &after("e4 a6 e5 d5"),
        &["exd6", "exd6 e.p.", "exd6ep", "ed6 e.p.+", "exd6+ e.p."],
        "e5d6",
    );
    let promoting = after("h4 g5 hxg5 Nf6 g6 a6 g7 a5");
    reads(
        &promoting,
        &["g8=Q", "g8Q", "g8q", "g8(Q)", "g8/Q", "g7g8q", "g7-g8=Q+", "g8=♕", "77781"],
        "g7g8q",
    );
    reads(&promoting, &["gxh8=B", "gh8b", "g7h8b", "77883"], "g7h8b");
}

#[test]
fn a_declaration_is_read_in_our_words_and_in_betzas() {
    let spellings = [
        "declare Ne5",
        "DECLARE ne5",
        "declare: Nf3-e5",
        "declare f3e5",
        "(Nxd4) Ne5",
        "4. (Nf3xd4), Nf3-e5",
        "(4. Nd4) 4... Ne5!",
        "declare (Nxd4) Ne5",
        "*declare Ne5*",
    ];
    reads(&after("e4 e5 Nf3 Nc6 d4 ed4 Nxd4"), &spellings, "declare f3e5");
    after("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").refuses("(Qxd4) Ne5", "The last move was Nxd4");
}

#[test]
fn letter_case_tells_a_bishop_from_a_pawn() {
    let game = after("b3 d5 e3 c5 a3 c4");
    let fits = |text| -> Vec<_> {
        game.readings(text)
            .unwrap()
            .into_iter()
            .map(|r| (r.offer.text.to_string(), r.fit))
            .collect()
    };
    assert_eq!(fits("bxc4"), [("f1c4".into(), Fit::Loose), ("b3c4".into(), Fit::Exact)]);
    assert_eq!(fits("Bxc4"), [("f1c4".into(), Fit::Exact), ("b3c4".into(), Fit::Doubtful)]);
    assert_eq!(fits("Bf1xc4"), [("f1c4".into(), Fit::Exact)]);
    // The bishop on the first rank could go to d3, but this names a square.
    game.refuses("b1d3", "knight on b1 cannot go to d3");
}

#[test]
fn an_armys_letters_are_told_from_files() {
    let mut game = Match::new("high-low white_army=clobberers black_army=nutty", "W", "W");
    game.play("Fa3 if6 d4 e5 dxe5 Te7 fd3");
    assert_eq!(game.history(&game.all), "1. Fa3 If6 2. d4 e5 3. dxe5 Te7 4. Fd3");
}

#[test]
fn a_refusal_says_why_and_what_to_write() {
    for (moves, text, why) in [
        ("", "Nf4", "No knight of yours can go to f4. Write Na3, Nc3, Nf3 or Nh3"),
        ("", "e5", "Your pawn on e2 cannot go to e5. Write e3 or e4"),
        ("", "Nd2", "Your own pawn stands on d2"),
        ("", "e3e4", "You have no man on e3"),
        ("", "Bg1-f3", "Your man on g1 is a knight"),
        ("", "Mf3", "No piece in this game is written M"),
        ("", "Nxf3", "There is nothing to take on f3. Write Nf3"),
        ("", "e4=Q", "Only a pawn that reaches the last rank"),
        ("", "O-O", "while a man is in the way"),
        ("", "hello", "does not read as a move"),
        ("", "allow", "No move is waiting"),
        ("", "e4 mate me", "only in a game with intentions"),
        ("e4 e5 Ke2 a6 Ke1 a5", "O-O", "can no longer castle"),
        ("d4 e6 a4 Bb4", "Nf3", "in check from the bishop on b4"),
        ("d4 e6 Nc3 Bb4", "Ne4", "in check from the bishop on b4"),
        ("h4 g5 hxg5 Nf6 g6 a6 g7 a5", "g8", "Write g8=Q, g8=R, g8=B or g8=N"),
        ("d4 d5 Nf3 a6", "Nd2", r#"["Nbd2", "Nfd2"]"#),
        ("e4 e5 Nf3", "declare Nh3", "not for the first time"),
        ("e4 e5 Nf3 Nc6 d4 ed4 Nxd4", "declare Nxe1", "Ng1, Nd2, Nxh2, Nh4, Ne5 or Ng5"),
    ] {
        after(moves).refuses(text, why);
    }
}

#[test]
fn prose_is_not_an_action() {
    let prose = [
        "",
        "Hi",
        "Ooo!",
        "oo",
        "a 4",
        "be",
        "Bob",
        "2027",
        "10",
        "check",
        "me",
        "allow me",
        "pass it on",
        "ask him",
        "declare war",
        "(sigh)",
        "e4 is strong",
        "I would play Nf3",
        "moved",
        "-- ",
        "a b c d e f g h",
        "8 | r n b q k b n r |",
    ];
    for game in GAMES {
        for line in prose {
            assert!(!(game.is_action)(line), "{line:?} in {}", game.name);
        }
    }
}

#[test]
fn no_text_panics_and_every_reading_is_on_offer() {
    let bits = [
        "a", "b", "e", "h", "B", "N", "K", "Q", "D", "O", "o", "0", "1", "2", "3", "4", "8", "9",
        "x", "-", "–", " ", " ", "(", ")", "=", "+", ".", "é", "♘", "♟", "\u{fe0f}", "😀", "e2",
        "e4", "c3", "b2", "ep", "declare ", "ask ", " mate me", "me", "move ", "\0",
    ];
    let rng = &mut rng(1);
    for listed in GAMES {
        let mut game = Match::random(listed.name, rng);
        for _ in 0..12 {
            let Some(seat) = game.mover() else { break };
            let (known, public) = (game.known(seat), game.rules.offers(seat, &game.all));
            for _ in 0..400 {
                let text: String =
                    (0..rng.random_range(0..6)).map(|_| *bits.choose(rng).unwrap()).collect();
                let has_shape = (listed.is_action)(&text);
                for reading in game.rules.read(seat, &known, &text).into_iter().flatten() {
                    assert!(has_shape, "{text:?} in {}", listed.name);
                    assert!(
                        game.rules.customs().free_text || public.contains(&reading.offer),
                        "{text:?}"
                    );
                }
            }
            if !public.is_empty() {
                game.play_at_random(rng);
            }
        }
    }
}
