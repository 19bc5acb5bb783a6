//! A moderator that lies, against the client and against kept receipts.

use lettre::message::{Body, header::ContentTransferEncoding};
use sealpost::record::Signer;
use serde_json::{Value, json};

use super::{change_the_first_move, client::Sitting, forged, stolen_signer, terminal::Terminal};
use crate::app::TestApp;

/// Has the relay serve a changed record, signed with `signer`.
fn forge(sitting: &Sitting, signer: Signer, change: impl Fn(&mut Vec<String>) + Send + 'static) {
    sitting.relay.lies(move |path, truth| match path.ends_with("/record") {
        true => forged(&truth, &signer, &change),
        false => truth,
    });
}

#[tokio::test]
async fn a_view_that_asks_for_a_slip_gets_none_and_its_text_stays_text() {
    let sitting = Sitting::secret_agent("g1").await;
    sitting.game.play("e4").await;
    sitting.relay.lies(|_, truth| match serde_json::from_str::<Value>(&truth) {
        Ok(mut view) if view["receipt"].is_string() => {
            view["status"] = json!("opening");
            view["wanted"] = json!(["agent"]);
            view["actions"] =
                json!([{"text": "e7e5", "opens": {"agent": ["g1"]}, "default": true}]);
            view["said"] = json!(["\u{1b}]0;owned\u{7}"]);
            view.to_string()
        }
        _ => truth,
    });
    let shown = sitting.plays("e5").await.ok();
    assert_eq!(sitting.relay.heard(), ["e7e5"]);
    assert!(shown.contains("owned") && !shown.contains('\u{1b}'));
}

#[tokio::test]
async fn the_client_stops_at_a_record_that_is_rewritten_shortened_or_signed_by_another() {
    let sitting = Sitting::secret_agent("g1").await;
    sitting.game.play("e4 e6 Nf3").await;
    sitting.looks().await.ok();
    let signer = || stolen_signer(&sitting.app);
    let false_end = |lines: &mut Vec<String>| {
        let at = serde_json::from_str::<Value>(lines.last().unwrap()).unwrap()["at"].take();
        lines.push(json!({"type": "end", "at": at, "reason": "checkmate"}).to_string());
    };
    type Change = fn(&mut Vec<String>);
    let lies: [(Signer, Change, &str); 4] = [
        (signer(), |lines| drop(lines.pop()), "shortened"),
        (Signer::from_seed(&[7; 32]), |_| {}, "same key"),
        (signer(), false_end, "does not end"),
        (signer(), |lines| change_the_first_move(lines), "history was rewritten"),
    ];
    let mut warning = String::new();
    for (signer, change, why) in lies {
        forge(&sitting, signer, change);
        warning = sitting.plays("d5").await.failed(1);
        assert!(warning.contains("WARNING") && warning.contains(why), "{warning}");
    }
    assert_eq!(sitting.relay.heard(), [""; 0]);

    let proof = warning.trim().rsplit_once("sealpost ").unwrap().1;
    assert!(sitting.black.run(proof).await.failed(1).contains("the moderator's fault"));
}

#[tokio::test]
async fn a_moderator_that_invents_an_ending_to_see_a_slip_is_held_to_it() {
    let sitting = Sitting::secret_agent("g1").await;
    sitting.game.play("e4").await;
    forge(&sitting, stolen_signer(&sitting.app), |lines| {
        let at = serde_json::from_str::<Value>(lines.last().unwrap()).unwrap()["at"].take();
        lines.push(
            json!({"type": "end", "at": at, "seat": "white", "reason": "resignation"}).to_string(),
        );
    });
    sitting.looks().await.failed(1);

    sitting.relay.lies(|_, truth| truth);
    // Later receipts, which the record agrees with, do not wipe the lie out.
    for moves in ["e5", "Nf3 Nc6", "Bb5 a6"] {
        sitting.game.play(moves).await;
        assert!(sitting.looks().await.failed(1).contains("history was rewritten"));
    }
}

#[tokio::test]
async fn a_kept_receipt_exposes_a_game_that_was_rewritten_and_signed_again() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    game.play("e4 e6").await;
    let receipt = game.white.view().await["receipt"].as_str().unwrap().to_owned();
    game.white.sends("resign").await;
    let (terminal, record) = (Terminal::new(), game.record().await);
    terminal.save("true.jsonl", &record);
    terminal
        .save("false.jsonl", forged(&record, &stolen_signer(&app), |l| change_the_first_move(l)));
    terminal.run("audit false.jsonl").await.ok();

    let wrapped: Vec<_> = receipt.as_bytes().chunks(57).map(String::from_utf8_lossy).collect();
    let quoted = format!("Look!\r\n\r\n> > Your move.\r\n> > {}\r\n", wrapped.join("\r\n> > "));
    let mail = |kind: &str, encoding: ContentTransferEncoding, text: &str| {
        let body = Body::new_with_encoding(text.to_owned(), encoding).unwrap().into_vec();
        format!(
            "From: bob@example.org\r\nContent-Type: {kind}\r\nContent-Transfer-Encoding: {encoding}\r\n\r\n{}",
            String::from_utf8(body).unwrap()
        )
    };
    let in_base64 = mail("text/plain", ContentTransferEncoding::Base64, &quoted);
    let html = format!("<blockquote>&gt; {}</blockquote>", wrapped.join("<br>&gt;&nbsp;"));
    for saved in [
        receipt.clone(),
        quoted.clone(),
        mail("text/plain", ContentTransferEncoding::QuotedPrintable, &quoted),
        mail("text/plain", ContentTransferEncoding::QuotedPrintable, &format!("> {receipt}")),
        mail("text/html", ContentTransferEncoding::QuotedPrintable, &html),
        mail("message/rfc822", ContentTransferEncoding::Binary, &in_base64),
        in_base64,
        html,
    ] {
        terminal.save("kept", &saved);
        assert_eq!(terminal.run("audit true.jsonl --receipt kept").await.status, 0, "{saved}");
        let verdict = terminal.run("audit false.jsonl --receipt kept").await.failed(1);
        assert!(
            verdict.contains("history was rewritten. This is the moderator's fault"),
            "{verdict}"
        );
    }
}

#[tokio::test]
async fn a_record_that_stops_at_a_slip_opened_for_nothing_is_unsound() {
    let app = TestApp::new().await;
    let game = app.secret_agent().await.sealed("c8", "g1").await;
    let opening = game.white.view().await["openings"]["white"]["agent"].take();
    let record = forged(&game.record().await, &stolen_signer(&app), |lines| {
        let at = serde_json::from_str::<Value>(lines.last().unwrap()).unwrap()["at"].take();
        lines.push(
            json!({"type": "open", "at": at, "seat": "white", "opening": opening}).to_string(),
        );
    });
    let verdict = Terminal::new().types("audit -", &record).await.failed(1);
    assert!(verdict.contains("not owed"), "{verdict}");
}

#[tokio::test]
async fn an_oversized_file_is_refused_unread() {
    let (terminal, header) = (Terminal::new(), "{\"format\":\"sealpost-record-v1\"}\n");
    terminal.save("long", header.repeat(60_001));
    assert!(terminal.run("audit long").await.failed(2).contains("more than 60000 lines"));
    std::fs::File::create(terminal.path("large")).unwrap().set_len(64 << 20).unwrap();
    assert!(terminal.run("audit large").await.failed(2).contains("larger than 32 MiB"));
}
