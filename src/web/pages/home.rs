//! The front page for a stranger, and a player's games.

use askama::Template;
use axum::{Router, routing::get};

use super::{
    fields::Fields,
    listing::Row,
    options::terms,
    reply::{Frame, Reply},
    rules::{Figure, first_figure},
    visitor::Visitor,
};
use crate::{
    games::{self, GAMES, Game},
    moderator::{Moderator, Page, Result, Vacation},
    store::{Address, Delivery, EntrantAnswer, EventId, Shelf},
    table::PlayerId,
};

/// How many finished games the home page shows.
const LATEST: usize = 5;

pub fn router() -> Router<Moderator> {
    Router::new()
        .route("/", get(show_home))
        .route("/games", get(list_games))
        .route("/updates", get(stream_updates))
}

#[derive(Template)]
#[template(path = "pages/front.html")]
struct FrontPage {
    frame: Frame,
    game: &'static Game,
    figure: Option<Figure>,
    challenges: Vec<Challenge>,
    form: Fields,
    is_open: bool,
}

#[derive(Template)]
#[template(path = "pages/home.html")]
struct HomePage {
    frame: Frame,
    running: Vec<Row>,
    has_more: bool,
    finished: Vec<Row>,
    events: Vec<(EventId, String, Option<EntrantAnswer>)>,
    challenges: Vec<Challenge>,
    vacation: Vacation,
    away_until: Option<String>,
    /// The address that bounces have stopped.
    bounced: Option<Address>,
    is_guest: bool,
}

#[derive(Template)]
#[template(path = "pages/games.html")]
struct GamesPage {
    frame: Frame,
    games: Vec<Row>,
    shelf: &'static str,
    page: u32,
    has_more: bool,
}

struct Challenge {
    token: String,
    challenger: String,
    detail: String,
}

async fn show_home(visitor: Visitor) -> Reply {
    match visitor.id() {
        Some(player) => visitor.with_cookie(show_games(&visitor, player).await),
        None => {
            let page = FrontPage {
                frame: visitor.frame(),
                game: GAMES[0],
                figure: first_figure(GAMES[0]),
                challenges: challenges(&visitor).await?,
                form: Fields::default(),
                is_open: visitor.moderator.config().open_sign_up,
            };
            page.frame.show(&page)
        }
    }
}

async fn show_games(visitor: &Visitor, player: PlayerId) -> Reply {
    let moderator = &visitor.moderator;
    let Page { games, has_more } = moderator.games_of(player, Shelf::Running, 1).await?;
    let finished = moderator.store().games_of(player, Shelf::Finished, 0, LATEST).await?;
    let main = moderator.addresses(player).await?.into_iter().next();
    let vacation = moderator.vacation(player).await?;
    let page = HomePage {
        frame: visitor.frame(),
        running: Row::of(&games, Some(player), moderator.now()),
        has_more,
        finished: Row::of(&finished, Some(player), moderator.now()),
        events: moderator.store().events_of(player).await?,
        challenges: challenges(visitor).await?,
        vacation,
        away_until: vacation.until.map(|until| visitor.time(&until)),
        bounced: main.filter(|main| main.delivery == Delivery::Bounced),
        is_guest: !games.is_empty() && visitor.is_guest().await?,
    };
    page.frame.show(&page)
}

impl HomePage {
    fn due(&self) -> usize {
        self.running.iter().filter(|row| row.is_due).count()
    }
}

async fn list_games(visitor: Visitor, query: Fields) -> Reply {
    let (player, moderator) = (visitor.player()?.id, &visitor.moderator);
    let (shelf, name) = match query.get("shelf") {
        "finished" => (Shelf::Finished, "finished"),
        _ => (Shelf::Running, "running"),
    };
    let page = query.parsed("page").unwrap_or(1).clamp(1, 1_000_000);
    let Page { games, has_more } = moderator.games_of(player, shelf, page).await?;
    let games = Row::of(&games, Some(player), moderator.now());
    let page = GamesPage { frame: visitor.frame(), games, shelf: name, page, has_more };
    page.frame.show(&page)
}

/// The events of the API's `/me/events`, for a page, which has a cookie and no token.
async fn stream_updates(visitor: Visitor) -> Reply {
    let updates = visitor.moderator.watch_player(visitor.player()?.id)?;
    Ok(crate::web::stream::events(updates))
}

/// Other people's open challenges.
async fn challenges(visitor: &Visitor) -> Result<Vec<Challenge>> {
    let own = visitor.frame().who;
    let listed = visitor.moderator.challenges(visitor.id()).await?.into_iter();
    let shown = listed.filter(|open| Some(&open.challenger) != own.as_ref()).filter_map(|open| {
        let game = games::find(&open.game).ok()?;
        Some(Challenge {
            token: visitor.moderator.invite_token(open.id),
            challenger: open.challenger.to_string(),
            detail: format!("{} · {}", game.title, terms(game, &open.options).join(" · ")),
        })
    });
    Ok(shown.collect())
}
