use sealpost::{
    games::{self, Action, Next, OptionValue, Options, Rules},
    seal::{
        Seat::{self, One, Three, Two},
        Secrets,
    },
};

use crate::driver::{rng, start};

fn table(options: &str) -> Box<dyn Rules> {
    start(&format!("open-table {options}"), &mut rng(0)).unwrap()
}

fn awaits(seats: &[Seat]) -> Next {
    Next::Act(seats.iter().copied().collect())
}

#[test]
fn a_move_is_the_rest_of_the_line_verbatim() {
    let read =
        |text: &str| table("").read(One, Secrets::NONE, text).map(|mut all| all.remove(0).offer);
    let offer = read("MOVE  *Bid*  40, \"<b>\" move!").unwrap();
    assert_eq!(offer.payload(), "*Bid*  40, \"<b>\" move!");
    assert_eq!(read(&offer.text).unwrap(), offer);
    assert_eq!(read("move a\nb").unwrap().payload(), "a\nb");
    assert!(read(&format!("move {}", "é".repeat(2000))).is_ok());
    for text in ["move", "bid 40", "move a\rb", &format!("move {}", "é".repeat(2001))] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn turns_go_round_those_who_remain() {
    let mut rules = table("seats=3");
    rules.play(One, Action(0));
    assert_eq!((rules.next(), rules.cover(Two)), (awaits(&[Two]), None));
    assert!(rules.leave(Two));
    assert_eq!(rules.next(), awaits(&[Three]));
    rules.play(Three, Action(0));
    assert_eq!(rules.next(), awaits(&[One]));
    assert!(!rules.leave(One));
}

#[test]
fn no_simultaneous_move_opens_until_the_last_is_in() {
    let mut rules = table("seats=3 mode=simultaneous");
    let slip = rules.cover(Two).unwrap();
    assert_eq!(slip.as_str(), "round-1");
    assert!(!rules.covered(Two) && !rules.covered(Three));
    assert_eq!(rules.next(), awaits(&[One]));
    assert!(rules.covered(One));
    assert_eq!(rules.next(), Next::Open([One, Two, Three].map(|seat| (seat, slip.clone())).into()));

    rules.learn(One, &"secret".parse().unwrap(), "something else");
    rules.learn(Two, &slip, "bid 2");
    assert!(rules.leave(Three), "one who withholds an opening leaves");
    assert_eq!(rules.next(), Next::Open(vec![(One, slip.clone())]));
    rules.learn(One, &slip, "bid 1");
    assert_eq!(
        (rules.next(), rules.cover(One).unwrap().as_str()),
        (awaits(&[One, Two]), "round-2")
    );
}

#[test]
fn the_seats_grow_to_the_players_and_a_title_is_one_short_line() {
    let game = games::find("open-table").unwrap();
    let settle = |name, value| {
        Options::from_iter([(name, value)]).settle(&game.options.iter().collect::<Vec<_>>())
    };
    for (seats, players, expected) in [("2", 5, 5), ("6", 1, 6), ("2", 9, 8)] {
        let mut options = settle("seats", seats).unwrap();
        (game.draw)(&mut options, players, &mut rng(0));
        assert_eq!(options.0["seats"], OptionValue::Number(expected));
    }
    assert!(settle("title", "Diplomacy, \"1901\"").is_ok());
    for (name, value) in [
        ("seats", "1"),
        ("seats", "9"),
        ("title", "a\r\nb"),
        ("title", "\x1b[2J"),
        ("title", "x".repeat(81).leak()),
    ] {
        assert!(settle(name, value).is_err(), "{value:?}");
    }
}
