//! One whole game, played and audited, for a visitor who has yet to play.

use std::sync::LazyLock;

use askama::Template;
use axum::{Router, http::header::CONTENT_TYPE, routing::get};

use super::{
    assets::sprite,
    reply::{Frame, Reply},
    rules::Figure,
    story::Excerpt,
    visitor::Visitor,
};
use crate::{
    audit::{Evidence, Report, audit},
    games::EXAMPLE,
    moderator::Moderator,
    table::{Played, play_example},
};

static PLAYED: LazyLock<(Played, Report)> = LazyLock::new(|| {
    let played = play_example(&EXAMPLE).expect("the example's actions are legal");
    let report = audit(&played.record, &Evidence::default()).expect("a table writes a record");
    (played, report)
});

pub fn router() -> Router<Moderator> {
    let record = async || ([(CONTENT_TYPE, "application/x-ndjson")], PLAYED.0.record.as_str());
    Router::new().route("/example", get(show_example)).route("/example.jsonl", get(record))
}

#[derive(Template)]
#[template(path = "pages/example.html")]
struct ExamplePage {
    frame: Frame,
    report: &'static Report,
    /// Each with the actions that led to it.
    figures: Vec<(String, Figure)>,
}

async fn show_example(visitor: Visitor) -> Reply {
    let (played, report) = &*PLAYED;
    let chapters = EXAMPLE.chapters.iter().zip(&played.boards);
    let figures = chapters.filter_map(|((actions, caption), board)| {
        let figure = Figure { svg: board.as_ref()?.svg(&sprite()), caption: caption.to_string() };
        Some((actions.join(" "), figure))
    });
    let page = ExamplePage { frame: visitor.frame(), report, figures: figures.collect() };
    page.frame.show(&page)
}
