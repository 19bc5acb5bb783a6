//! Requests that are as large as they may be, and made to cost the most.

use serde_json::json;

use super::{
    histories::finished_table,
    stage::{Limits, Stage, at_once},
};
use crate::{Result, games::random_chess};

pub async fn long_commands(mut stage: Stage) -> Result<()> {
    let game = stage.game("secret-agent", json!({})).await?;
    let names: Vec<String> = (0..40_000).map(|number| format!("{number:x}")).collect();
    let moves = random_chess(120, &mut rand::SeedableRng::seed_from_u64(0));
    let pairs = moves.chunks(2).map(|pair| format!("if {} then {}", pair[0], pair[1]));
    let plan = pairs.collect::<Vec<_>>().join(", ");
    // Normalising makes 18 characters of this one.
    let swelling = "\u{fdfa}".repeat(1700);
    for (name, count, text) in [
        ("4 × `new` with 40,000 names", 4, format!("new kriegspiel {}", names.join(" "))),
        ("64 × 50 lines of text that swells", 64, vec![swelling; 50].join("\n")),
        ("64 × 50 lines of 60 conditional moves", 64, vec![&*plan; 50].join("\n")),
        ("64 × 8 lines of 60 conditional moves", 64, [&*plan; 8].join("\n")),
    ] {
        let load = async |stage: &Stage| {
            at_once((0..count).map(|_| stage.commands(&game, 1, 0, &text))).await
        };
        stage.measure(name, Limits::Default, load).await?;
    }

    let load = async |stage: &Stage| {
        let form = |_| {
            let kind = "application/x-www-form-urlencoded";
            stage.post("/new/kriegspiel").header("content-type", kind).body("a&".repeat(130_000))
        };
        at_once((0..200).map(form)).await
    };
    stage.measure("200 forms of 130,000 fields", Limits::Default, load).await
}

pub async fn uploads(mut stage: Stage) -> Result<()> {
    let game = finished_table(&stage, 4900, 0, 400).await?;
    let record = stage.get(&format!("/api/v1/games/{game}/record")).send().await?.text().await?;
    let short: String = record.split_inclusive('\n').take(3).chain(record.lines().last()).collect();
    let closing: serde_json::Value = serde_json::from_str(record.lines().last().unwrap_or(""))?;
    let fields: Vec<&str> = crate::http::text(&closing["receipt"])?.split(' ').collect();
    let forged = |lines| format!("{} {lines} {}\n", fields[..2].join(" "), fields[3..].join(" "));
    let receipts: String = (0..20_000).map(forged).collect();

    for (name, record, receipts) in [
        ("30 uploads of a 4 MB record to audit", &*record, ""),
        ("30 uploads of 20,000 receipts", &short, &receipts),
    ] {
        let part = |name, text| {
            format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
        };
        let body = part("record", record) + &part("receipt", receipts) + "--cut--\r\n";
        let load = async |stage: &Stage| {
            let kind = "multipart/form-data; boundary=cut";
            let upload = |_| stage.post("/audit").header("content-type", kind).body(body.clone());
            at_once((0..30).map(upload)).await
        };
        stage.measure(name, Limits::Default, load).await?;
    }
    Ok(())
}
