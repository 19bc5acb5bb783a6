//! Choosing a game, and starting it.

use askama::Template;
use axum::{Router, routing::get};
use rand::{SeedableRng, rngs::StdRng};

use super::{
    fields::{Fields, Named},
    options::{self, Control},
    reply::{Failure, Frame, Reply, go_to},
    visitor::Visitor,
};
use crate::{
    games::{self, Game, Options},
    moderator::{Moderator, NewGame, Result, game_path},
    seal::{GameId, Seats},
    table::{Proposal, Setup, table_options},
};

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/new", get(choose_game))
        .route("/new/{game}", get(show_form).post(start_game))
}

#[derive(Template)]
#[template(path = "pages/choose.html")]
struct ChoosePage {
    frame: Frame,
}

#[derive(Template)]
#[template(path = "pages/new.html")]
struct NewPage<'a> {
    frame: Frame,
    game: &'static Game,
    form: &'a Fields,
    controls: Vec<Control>,
    /// Whether it is White against Black, which the house and events need.
    is_duel: bool,
}

pub fn game_named(name: &str) -> Result<&'static Game, Failure> {
    games::find(name).map_err(|_| Failure::no_such_page())
}

/// A game as it would be set up for two, with no options given.
fn plain_setup(game: &'static Game) -> Option<Setup> {
    let (id, mut rng) = (GameId::from_bits(0), StdRng::seed_from_u64(0));
    Setup::new(id, game, &Options::default(), 2, jiff::Timestamp::UNIX_EPOCH, &mut rng).ok()
}

/// The controls for a game's options, less the one for dealing cards if it has none to deal.
pub fn controls_for(game: &'static Game, form: &Fields) -> Vec<Control> {
    let has_cards = plain_setup(game).is_some_and(|setup| {
        let choices = setup.seats().first().map(|seat| setup.fold().choices(seat));
        choices.is_some_and(|choices| !choices.is_empty() && choices.free_text().is_none())
    });
    let specs = table_options(game).into_iter();
    options::controls(specs.filter(|spec| has_cards || spec.name != "choices"), form)
}

async fn choose_game(visitor: Visitor) -> Reply {
    let page = ChoosePage { frame: visitor.frame() };
    page.frame.show(&page)
}

async fn show_form(visitor: Visitor, Named(name): Named<String>, query: Fields) -> Reply {
    form_page(visitor.frame(), game_named(&name)?, &query)
}

async fn start_game(mut visitor: Visitor, Named(name): Named<String>, form: Fields) -> Reply {
    let game = game_named(&name)?;
    let reply = match start(&mut visitor, game, &form).await {
        Ok(id) => go_to(&game_path(id)),
        Err(refusal) => form_page(visitor.frame().after(Err(refusal)), game, &form),
    };
    visitor.with_cookie(reply)
}

async fn start(visitor: &mut Visitor, game: &Game, form: &Fields) -> Result<GameId> {
    let player = visitor.enter(form).await?;
    let new = NewGame {
        game: game.name.into(),
        options: options::read(game, form),
        opponents: match form.get("against") {
            "" => form.people(),
            word => vec![word.into()],
        },
        seat: Some(form.get("seat").into()),
    };
    Proposal::check_size(&new.opponents, &new.options)?;
    Ok(visitor.moderator.create_game(player, &new).await?.id())
}

fn form_page(frame: Frame, game: &'static Game, form: &Fields) -> Reply {
    let is_duel = plain_setup(game).is_some_and(|setup| setup.seats() == Seats::COLOURS);
    let page = NewPage { frame, game, form, controls: controls_for(game, form), is_duel };
    page.frame.show(&page)
}
