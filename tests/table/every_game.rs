//! What must hold of every game in the list, over seeded random play with random options.

use std::sync::Arc;

use rand::{SeedableRng, rngs::StdRng};
use sealpost::{
    audit::{Evidence, Verdict, audit},
    games::{GAMES, Game, Options},
    seal::Seat,
    table::{Command, Status, Stored, Table},
};

use crate::support::{
    sim::{Sim, random_options},
    twins::{Mask, Twins},
};

fn each_game(seeds: u64, mut check: impl FnMut(&'static Game, Sim, &mut StdRng)) {
    for game in GAMES {
        for seed in 0..seeds {
            println!("{}, seed {seed}", game.name);
            let rng = &mut StdRng::seed_from_u64(seed);
            check(game, Sim::new(game, &random_options(game, rng)), rng);
        }
    }
}

/// All that a door could show `viewer`, and what it would answer to some commands of theirs.
fn all_seen(sim: &Sim, viewer: Option<Seat>) -> String {
    let view = sim.view(viewer);
    let fold = view.fold();
    let answers = viewer.into_iter().flat_map(|seat| {
        [
            "e4",
            "Ne5",
            "declare Ne5",
            "allow",
            "a2a3",
            "ask c3c4",
            "claim",
            "seal g1",
            "if e5 then Nf3",
            "reveal secret",
        ]
        .map(|text| sim.decide(seat, text).err())
    });
    let openings: Vec<String> = view.openings().map(|opening| opening.line()).collect();
    let shown = (
        view.headline(),
        view.position(),
        view.scene(),
        view.history(0..fold.steps().len()),
        view.offers(),
        view.wanted(),
        openings,
    );
    let pgn = fold.rules().pgn(&[], fold.steps(), fold.outcome());
    let rest = (view.table_commands(), view.deadline(), answers.collect::<Vec<_>>(), pgn);
    let mut mask = Mask::of_record(&sim.lines);
    for own in sim.held.iter().filter(|opening| Some(opening.seat) == viewer) {
        mask.allow_salt_of(&own.line());
    }
    mask.apply(&format!("{shown:?} {rest:?} {}", sim.lines))
}

#[test]
fn random_games_end_replay_to_the_same_state_and_pass_the_audit() {
    each_game(2, |_, mut sim, rng| {
        let ends_by_itself = sim.table.fold().rules().customs().draws;
        sim.play_out(if ends_by_itself { u32::MAX } else { 20 }, rng, |_, _| {});
        assert_eq!(sim.table.fold().status(), Status::Finished);

        let report = audit(&sim.record(), &Evidence::default()).unwrap();
        assert_eq!(report.verdict, Verdict::Sound, "{report}");
        assert!(report.slips.iter().all(|slip| slip.value.is_some()), "{report}");
        assert_loads_the_same(&sim);
    });
}

#[test]
fn a_game_loads_as_it_was_and_is_sound_so_far_at_any_point() {
    each_game(2, |_, mut sim, rng| {
        sim.play_out(30, rng, |sim, _| {
            if sim.table.fold().lines() % 7 == 0 {
                assert_loads_the_same(sim);
                assert_eq!(
                    audit(&sim.record(), &Evidence::default()).unwrap().verdict,
                    Verdict::SoundSoFar
                );
            }
        });
    });
}

fn assert_loads_the_same(sim: &Sim) {
    let stored = Stored {
        record: &sim.lines,
        sitters: sim.table.sitters().clone(),
        held: sim.held.clone(),
        ..Stored::default()
    };
    let loaded = Sim { table: Arc::new(Table::load(stored).unwrap()), ..sim.clone() };
    assert_eq!(loaded.record(), sim.record());
    for viewer in sim.table.fold().seats().iter().map(Some).chain([None]) {
        assert_eq!(all_seen(&loaded, viewer), all_seen(sim, viewer));
    }
}

#[test]
fn every_offer_reads_back_from_its_text_and_its_label() {
    let mut read = 0;
    each_game(2, |game, mut sim, rng| {
        sim.play_out(60, rng, |sim, seat| {
            let offers = sim.view(Some(seat)).offers();
            for offer in
                offers.iter().filter(|_| sim.table.fold().turn() % 3 == 0 || offers.len() < 10)
            {
                let by_text = sim.decide(seat, &offer.text).unwrap();
                let played =
                    by_text.held.first().map(|opening| opening.value()).unwrap_or_else(|| {
                        &by_text.table.fold().steps()[sim.table.fold().steps().len()].text
                    });
                assert_eq!(*played, offer.text);
                match sim.decide(seat, &offer.label) {
                    Ok(by_label) => assert_eq!(by_label.said, by_text.said),
                    Err(refused) => {
                        panic!("{} ({}): {refused}\n{}", offer.label, offer.text, sim.lines)
                    }
                }
                for spelling in [&offer.text, &offer.label] {
                    assert!(
                        Command::recognise(spelling, Some(game)).is_some(),
                        "{spelling} would be prose in a mail"
                    );
                }
                read += 1;
            }
        });
    });
    assert!(read > 500 * (GAMES.len() - 1).max(1), "only {read} offers were read");
}

#[test]
fn nobody_elses_view_depends_on_an_unopened_slip() {
    for game in GAMES {
        let mut compared = 0;
        for seed in 0..4 {
            let Twins { options, keeper, script } = Twins::new(game, seed, 24);
            let mut sims = [Sim::new(game, &options), Sim::new(game, &options)];
            for (seat, texts) in script {
                sims.iter_mut().zip(&texts).for_each(|(sim, text)| sim.send(seat, text));
                for viewer in
                    sims[0].table.fold().seats().without(keeper).iter().map(Some).chain([None])
                {
                    assert_eq!(
                        all_seen(&sims[0], viewer),
                        all_seen(&sims[1], viewer),
                        "{} {seed}",
                        game.name
                    );
                }
                let secrets = |sim: &Sim| sim.view(Some(keeper)).secrets().clone();
                compared += usize::from(secrets(&sims[0]) != secrets(&sims[1]));
            }
        }
        assert!(compared >= 12, "{}: the twins differed in only {compared} positions", game.name);
    }
}

#[test]
fn a_bad_seal_is_refused_with_the_choices() {
    each_game(1, |_, sim, _| {
        let seat = sim.awaited().unwrap();
        let view = sim.view(Some(seat));
        for question in &view.choices().unwrap().questions {
            for answer in &question.answers {
                let refusal = sim
                    .decide(seat, &format!("seal {}=z9", question.name))
                    .err()
                    .unwrap()
                    .to_string();
                assert!(refusal.contains(&*answer.value), "{refusal}");
            }
        }
    });
}

#[test]
fn choice_cards_are_drawn_on_request_or_dealt_to_both() {
    for game in GAMES {
        let mut drawn = Sim::new(game, &Options::default());
        if drawn.table.fold().rules().customs().free_text {
            continue;
        }
        drawn.table.fold().seats().iter().for_each(|seat| drawn.send(seat, "Seal Random"));
        let dealt = Sim::new(game, &[("choices", "random")].into_iter().collect());
        for sim in [&drawn, &dealt] {
            let fold = sim.table.fold();
            assert_eq!(fold.status(), Status::Playing, "{}", game.name);
            for seat in fold.seats().iter() {
                let own = sim.view(Some(seat));
                assert_eq!(own.secrets().of(seat).count(), fold.choices(seat).slips().len());
                assert!(fold.choices(seat).admit(|slip| own.secrets().get(seat, slip)));
            }
        }
    }
}

#[test]
fn a_record_is_replayed_only_under_rules_that_the_game_knows() {
    for game in GAMES {
        let sim = Sim::new(game, &Options::default());
        let load_as = |version: u32| {
            let rules = |version| format!("\"rules\":{version},");
            let record = sim.lines.replacen(&rules(game.version), &rules(version), 1);
            Table::load(Stored { record: &record, ..Stored::default() })
        };
        assert!((1..=game.version).all(|version| load_as(version).is_ok()));
        for version in [0, game.version + 1] {
            assert_eq!(load_as(version).err().map(|bad| bad.line), Some(1), "{}", game.name);
        }
    }
}
