//! Strangers' mails that are as large, deep or wide as they may be.

use data_encoding::BASE64_MIME;
use futures_util::future::join_all;
use sealpost::mail::{Relay, ServerUrl};

use super::stage::{Limits, Stage};
use crate::Result;

const LARGEST: usize = 35 << 20;

pub async fn from_strangers(mut stage: Stage) -> Result<()> {
    let fill = |unit: &str, bytes: usize| unit.repeat(bytes / unit.len());
    let forwards = "Content-Type: message/rfc822\r\n\r\n".repeat(2000);
    let nested = format!(
        "Content-Type: message/rfc822\r\nContent-Transfer-Encoding: base64\r\n\r\n{}",
        BASE64_MIME.encode(forwards.as_bytes())
    );
    let parts = "Content-Type: multipart/mixed; boundary=b\r\n\r\n";
    let html = |unit| format!("Content-Type: text/html\r\n\r\n{}", fill(unit, 250_000));
    for (name, count, rest) in [
        ("200 mails nested 2,000 deep", 200, nested),
        ("4 mails of 35 MiB of headers", 4, fill("a:\r\n", LARGEST)),
        ("4 mails of 35 MiB of empty parts", 4, parts.to_owned() + &fill("--b\r\n\r\n", LARGEST)),
        ("64 mails of nested HTML", 64, html("<div><b><blockquote>\r\n")),
        ("64 mails of 80,000 lines like moves", 64, format!("\r\n{}", fill("e4\r\n", 320_000))),
        ("250 mails that ask for help", 250, "\r\nhelp\r\n".into()),
    ] {
        let load = async |stage: &Stage| {
            let url = ServerUrl::smtp(&format!("smtp://127.0.0.1:{}", stage.smtp_port))?;
            let (relay, to) = (Relay::new(url), "play@localhost".parse()?);
            let mail = |n| format!("From: stranger{n}@example.org\r\nSubject: Hi\r\n{rest}");
            let mails: Vec<String> = (0..count).map(mail).collect();
            let sent = join_all(mails.iter().map(|mail| relay.send(&to, &to, mail.as_bytes())));
            let taken = sent.await.iter().filter(|outcome| outcome.is_ok()).count();
            Ok(format!("{taken} taken, {} put off", count - taken))
        };
        stage.measure(name, Limits::Default, load).await?;
    }
    Ok(())
}
