//! Any bytes as a mail: its parts, its HTML, the reply reader and the judging of bounces. The last
//! byte chooses the table that it answers, and the writer's notation.

#![no_main]

mod tables;

use std::hint::black_box;

use sealpost::{
    audit::receipts_in_file,
    language::Language,
    mail::read::{Context, Outcome, Received, is_dead_address},
    table::Command,
};

libfuzzer_sys::fuzz_target!(|raw: &[u8]| {
    black_box(receipts_in_file(raw).is_ok());
    black_box(is_dead_address(&String::from_utf8_lossy(&raw[..raw.len().min(200)])));

    let (Some(mail), Some(&choice)) = (Received::parse(raw), raw.last()) else { return };
    let sim = tables::table(choice);
    let view = sim.view(sim.awaited());
    black_box(mail.words(None).take_tagged(&[view.id()]));
    let notation = Language::all().get(usize::from(choice / 8));
    let at_table = Context { turn: Some(view.turn()), view: Some(view), notation };
    for context in [Context::default(), at_table] {
        if let Outcome::Do(commands) | Outcome::Ask(commands, _) = mail.read(&context).outcome {
            commands.iter().for_each(|command| _ = black_box(Command::parse(&command.text)));
        }
    }
});
