//! Style sheets, scripts and drawings, compiled into the binary.

use std::{collections::HashMap, sync::LazyLock};

use axum::{
    Router,
    extract::Path,
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};

use super::reply::{Failure, Reply};
use crate::{diagram::SPRITE, moderator::Moderator, seal::Digest};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[("figures.svg", SPRITE), $(($name, include_str!(concat!("../../../static/", $name)))),*]
    };
}

static FILES: &[(&str, &str)] = files![
    "board.js",
    "cards.css",
    "custody-choice.js",
    "custody-commands.js",
    "custody-hand.js",
    "custody-panel.js",
    "custody-phrase.js",
    "custody-store.js",
    "custody.js",
    "dom.js",
    "game.css",
    "game.js",
    "guesses.js",
    "history.js",
    "home.js",
    "icon.svg",
    "keep.js",
    "live.js",
    "move.js",
    "net.js",
    "offers.js",
    "page.js",
    "receipts.js",
    "seal.js",
    "send.js",
    "settings.js",
    "sign-in.js",
    "site.css",
    "site.js",
];

/// Changes with any of the files. It is a folder in their addresses, so that a browser may keep
/// them for good and a script's relative imports are of its own version.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let all: String = FILES.iter().map(|(_, text)| *text).collect();
    Digest::of(all).to_string()[..10].to_owned()
});

/// The files as they are sent, by name.
static SENT: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let sent = |&(name, text): &(&'static str, &str)| {
        (name, if name.ends_with(".js") { without_comments(text) } else { text.to_owned() })
    };
    FILES.iter().map(sent).collect()
});

/// The address of a static file.
pub fn asset(name: &str) -> String {
    format!("/static/{}/{name}", *VERSION)
}

pub fn sprite() -> String {
    asset("figures.svg")
}

pub fn router() -> Router<Moderator> {
    Router::new().route("/static/{version}/{name}", get(send_file))
}

/// Another version gets this one's file, since during an upgrade nodes serve each other's pages.
async fn send_file(Path((version, name)): Path<(String, String)>) -> Reply {
    let text = SENT.get(name.as_str()).ok_or_else(Failure::no_such_page)?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    let keep = if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, keep)], text.as_str()).into_response())
}

/// Empties the lines that are only a comment, which are a quarter of a script's compressed size.
fn without_comments(script: &str) -> String {
    let is_comment = |line: &str| {
        let has_code_after = line.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty());
        ["//", "/**", "* ", "*/"].iter().any(|start| line.starts_with(start)) && !has_code_after
            || line == "*"
    };
    script
        .lines()
        .flat_map(|line| [if is_comment(line.trim()) { "" } else { line }, "\n"])
        .collect()
}
