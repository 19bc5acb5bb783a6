use crate::driver::Match;

#[test]
fn a_declaration_ends_one_pgn_game_and_starts_the_next() {
    let mut game = Match::new("secret-agent", "c8", "g1");
    game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4").send("declare Ne5").play("a3");
    let tags = r#"[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "-"]
[White "?"]
[Black "?"]
[Result "*"]"#;
    let expected = format!(
        r#"{tags}

1. e4 e5 2. Nf3 Nc6 3. d4 exd4 {{Black rejects 4. Nxd4, and the agent plays Ne5.
Play goes on in the next game.}} *

{tags}
[SetUp "1"]
[FEN "r1bqkbnr/pppp1ppp/2n5/4n3/3pP3/8/PPP2PPP/RNBQKB1R w KQkq - 0 5"]

{{Black rejects 4. Nxd4, and the agent plays Ne5.}} 5. a3 *

"#
    );
    assert_eq!(game.pgn().unwrap(), expected);
}

#[test]
fn moves_are_plain_san_whatever_their_labels() {
    let mut game = Match::new("secret-agent", "c8", "g1");
    assert!(game.play("e4 e5 Nf3 Nc6 d4 ed4 Nxd4 Nce5").pgn().unwrap().contains("4. Nxd4 Ne5 *"));
    let mut game = Match::new("high-low", "L", "WD");
    let pgn = game.play("f3 e5").send("g4 mate me").send("Qh4").pgn().unwrap().replace('\n', " ");
    assert!(
        pgn.contains("2. g4 {mate me} 2... Qh4# {checkmate; White scores 1; Black scores 0.5} 1-0"),
        "{pgn}"
    );
}

#[test]
fn other_armies_and_starts_are_named_and_set_up() {
    let pgn = Match::new("high-low black_army=nutty", "W", "W").play("e4 If6").pgn().unwrap();
    assert!(
        pgn.contains("[BlackArmy \"Nutty Knights\"]") && pgn.contains("[FEN \"gitlktig/"),
        "{pgn}"
    );
    let pgn = Match::new("identity-crisis start=3", "fide", "fide").play("O-O").pgn().unwrap();
    assert!(pgn.contains("[FEN \"bqnnrkrb/") && pgn.contains("1. O-O *"), "{pgn}");
}

#[test]
fn a_tag_stays_one_string() {
    let rules = Match::new("secret-agent", "c8", "g1").rules;
    let pgn = rules.pgn(&[("Event", "a\"]\\\r\n\x1b}")], &Default::default(), None).unwrap();
    assert_eq!(pgn.lines().next(), Some(r#"[Event "a\"]\\   }"]"#));
}
