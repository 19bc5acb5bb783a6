//! Organising a round robin, and its standings.

use askama::Template;
use axum::{Router, routing::get};

use super::{
    fields::{Fields, Named},
    listing::Row,
    new_game::{controls_for, game_named},
    options::{self, Control},
    reply::{Frame, Reply, go_to},
    visitor::Visitor,
};
use crate::{
    games::Game,
    moderator::{About, Done, EventView, Moderator, Result},
    store::{EntrantAnswer, EventId},
    table::{Command, Proposal},
};

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/new/{game}/event", get(show_form).post(organise_event))
        .route("/events/{id}", get(show_event).post(answer_invitation))
}

#[derive(Template)]
#[template(path = "pages/new_event.html")]
struct NewEventPage<'a> {
    frame: Frame,
    game: &'static Game,
    form: &'a Fields,
    controls: Vec<Control>,
}

#[derive(Template)]
#[template(path = "pages/event.html")]
struct EventPage {
    frame: Frame,
    event: EventView,
    terms: String,
    games: Vec<Row>,
    link: String,
}

async fn show_form(visitor: Visitor, Named(name): Named<String>) -> Reply {
    form_page(visitor.frame(), game_named(&name)?, &Fields::default())
}

async fn organise_event(mut visitor: Visitor, Named(name): Named<String>, form: Fields) -> Reply {
    let game = game_named(&name)?;
    let reply = match organise(&mut visitor, game, &form).await {
        // Any sentence after the first is about addresses that could not be mailed.
        Ok(Done { about: About::Event(id), said, .. }) if said.len() > 1 => {
            standings(&visitor, id, Ok(said)).await
        }
        Ok(Done { about: About::Event(id), .. }) => go_to(&format!("/events/{id}")),
        other => form_page(visitor.frame().after(other.map(|_| Vec::new())), game, &form),
    };
    visitor.with_cookie(reply)
}

async fn organise(visitor: &mut Visitor, game: &Game, form: &Fields) -> Result<Done> {
    visitor.enter(form).await?;
    let mut options = options::read(game, form);
    options.set("title", form.get("title"));
    let proposal = Proposal { game: game.name.into(), people: form.people(), options };
    Proposal::check_size(&proposal.people, &proposal.options)?;
    visitor.run(About::Nothing, vec![Command::Event(proposal)]).await
}

fn form_page(frame: Frame, game: &'static Game, form: &Fields) -> Reply {
    let page = NewEventPage { frame, game, form, controls: controls_for(game, form) };
    page.frame.show(&page)
}

async fn show_event(visitor: Visitor, Named(id): Named<EventId>) -> Reply {
    standings(&visitor, id, Ok(Vec::new())).await
}

async fn answer_invitation(visitor: Visitor, Named(id): Named<EventId>, form: Fields) -> Reply {
    let outcome = visitor.run(About::Event(id), form.commands()?).await;
    standings(&visitor, id, outcome.map(|done| done.said)).await
}

async fn standings(visitor: &Visitor, id: EventId, outcome: Result<Vec<String>>) -> Reply {
    let moderator = &visitor.moderator;
    let event = moderator.event(id, visitor.id()).await?;
    let page = EventPage {
        frame: visitor.frame().after(outcome),
        terms: options::terms(event.game, &event.options).join(" · "),
        games: Row::of(&event.games, visitor.id(), moderator.now()),
        link: moderator.url(&format!("/events/{id}")),
        event,
    };
    page.frame.show(&page)
}
