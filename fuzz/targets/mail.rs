//! Any bytes as a mail: its parts, its HTML, the reply reader and the judging of bounces.

#![no_main]

use std::hint::black_box;

use sealpost::{
    audit::receipts_in_file,
    mail::read::{Received, Typed, is_dead_address},
    table::Command,
};

libfuzzer_sys::fuzz_target!(|raw: &[u8]| {
    black_box(receipts_in_file(raw).is_ok());
    black_box(is_dead_address(&String::from_utf8_lossy(&raw[..raw.len().min(200)])));

    let Some(mail) = Received::parse(raw) else { return };
    let is_command = |line: &str| Command::recognise(line, None).is_some();
    black_box(mail.subject_command(&is_command));
    if let Typed::Commands(lines) = mail.typed(&is_command) {
        assert!(lines.iter().all(|line| is_command(line) && !line.contains(['\n', '\r'])));
    }
});
