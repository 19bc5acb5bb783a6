//! Any bytes as a record: read, audited and shown. It is also signed afresh, so that a changed record
//! gets past its receipt to the rules.

#![no_main]

use std::{hint::black_box, sync::LazyLock};

use sealpost::{
    audit::{Evidence, audit},
    record::{Chain, Closing, Receipt, RecordFile, Signer, decode},
    table::Fold,
};

static SIGNER: LazyLock<Signer> = LazyLock::new(|| Signer::from_seed(&[7; 32]));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    let Ok(report) = audit(&text, &Evidence { receipts: Receipt::find_all(&text), key: None })
    else {
        return;
    };
    assert!(!report.to_string().contains(|c: char| c.is_control() && c != '\n'));

    let file = RecordFile::read(&text).expect("the audit has read it");
    let lines = || file.lines.iter().map(|(_, line)| *line);
    let (Some(id), Ok(fold)) = (report.id, Fold::replay(lines(), |_, _| {})) else { return };
    black_box(fold.rules().write(fold.steps(), 0..fold.steps().len(), fold.opened()));
    for seat in fold.seats().iter() {
        black_box(fold.rules().show(Some(seat), fold.opened()));
    }

    let mut chain = Chain::default();
    lines().for_each(|line| chain.push(line));
    let closing = Closing { receipt: SIGNER.sign(id, &chain), key: SIGNER.public_key() };
    let signed = closing.close(lines().flat_map(|line| [line, "\n"]).collect());
    black_box(audit(&signed, &Evidence::default()).map(|report| report.to_string()).is_ok());
});
