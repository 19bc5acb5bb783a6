//! Gathers what `templates/game/` shows, all of it from one [`View`].

use std::sync::Arc;

use askama::Template;

use super::{
    board::{Board, Look, Place, drawing, markers},
    company::Company,
    custody::Custody,
    model::Model,
    paging::{History, Window},
    secrets::{self, Secret},
};
use crate::{
    audit::{Report, SlipReport},
    games::{Answer, Customs, Note, Scene, all_of, chess::Kind},
    moderator::{Rematch, game_path},
    seal::{Opening, Seat},
    table::{Command, Foresight, Plans, SlipRef, Status, View},
    web::pages::{
        compression::Uncompressed,
        fields::Fields,
        options::terms,
        reply::{Frame, Reply},
        story::{self, Excerpt},
        visitor::Visitor,
    },
};

/// What the request asks of the page.
pub struct Asked<'a> {
    pub frame: Frame,
    pub look: Look,
    /// A form that was refused, whose typing is given back.
    pub typed: Option<&'a Fields>,
    /// A line of conditional moves that is being put together.
    pub plan: Option<Foresight>,
}

impl Asked<'_> {
    pub fn new(frame: Frame, look: Look) -> Self {
        Self { frame, look, typed: None, plan: None }
    }
}

#[derive(Template)]
#[template(path = "game/page.html")]
struct GamePage<'a> {
    frame: Frame,
    visitor: &'a Visitor,
    view: &'a View,
    look: Look,
    typed: Option<&'a Fields>,
    plan: Option<Foresight>,
    scene: Scene,
    board: Option<Board>,
    aside: Option<Board>,
    past: Option<Board>,
    places: Vec<Place>,
    model: Model,
    custody: Option<Custody<'a>>,
    history: History,
    /// Of the slips that hold no action.
    secret_window: Window,
    slips: Vec<SlipRef<'a>>,
    secrets: Vec<Secret>,
    commands: Vec<Command>,
    company: Company,
    report: Option<Arc<Report>>,
}

pub async fn show(visitor: &Visitor, view: View, asked: Asked<'_>) -> Reply {
    let Asked { frame, look, typed, plan } = asked;
    let (moderator, id) = (&visitor.moderator, view.id());
    let (mut scene, actor, offers) = match &plan {
        Some(plan) => (plan.scene.clone(), plan.actor, plan.offers.clone()),
        None => (view.scene(), view.seat(), view.offers()),
    };
    let look = look.at(look.at.filter(|&at| at < view.fold().steps().len()));
    let secret_count = view.fold().slip_index().secret_count();
    let secret_window = Window::showing(look.secret, story::SECRETS, secret_count);
    let slips = view.listed_slips(secret_window.places.clone());
    let past = match look.at.filter(|_| scene.diagram.is_some()) {
        Some(at) => moderator.replay(id, visitor.id(), at..at + 1).await?.first().cloned(),
        None => None,
    };
    let model = Model::new(&view, actor, offers);
    scene.aside = scene.aside.filter(|_| !model.of_kind("aside").is_empty());
    let page = GamePage {
        frame,
        visitor,
        view: &view,
        look,
        typed,
        custody: Custody::load(visitor, &view, &scene, plan.is_some()).await?,
        plan,
        board: scene.diagram.take().map(|diagram| look.draw(diagram)),
        aside: scene.aside.as_ref().map(|aside| look.draw(aside.diagram.clone())),
        past: past.and_then(|scene| scene.diagram).map(|diagram| look.draw(diagram)),
        scene,
        places: Place::all(visitor, &view),
        model,
        history: History::new(&view, look.at),
        secrets: secrets::known_to(&view, &slips),
        secret_window,
        slips,
        commands: view.table_commands(),
        company: Company::load(visitor, &view, look.chat).await?,
        report: match view.status() {
            Status::Finished => Some(moderator.audit(id).await?),
            _ => None,
        },
    };
    let mut response = page.frame.show(&page)?;
    if page.mixes_secret_and_others_text() {
        response.extensions_mut().insert(Uncompressed);
    }
    Ok(response)
}

impl GamePage<'_> {
    /// It goes by public facts alone, so that being compressed tells nothing either.
    fn mixes_secret_and_others_text(&self) -> bool {
        let has_chat = self.company.chat.lines.iter().any(|line| !self.is_own(&line.seat));
        let is_playing = self.view.seat().is_some() && self.view.status() != Status::Finished;
        is_playing && (has_chat || self.customs().free_text)
    }

    fn path(&self) -> String {
        game_path(self.view.id())
    }

    /// The address of the position after `at` steps.
    fn path_at(&self, at: usize) -> String {
        format!("{}{}", self.path(), self.look.at(Some(at)))
    }

    fn path_to_secret(&self, number: usize) -> String {
        format!("{}{}", self.path(), self.look.secret(Some(number)))
    }

    fn path_to_earlier_chat(&self) -> String {
        let first = u32::try_from(self.company.chat.first_number).ok();
        format!("{}{}", self.path(), self.look.chat(first))
    }

    /// Where the audit's story may link to a position: nowhere, without a board.
    fn replay_path(&self) -> String {
        self.board.as_ref().map(|_| self.path()).unwrap_or_default()
    }

    /// How many steps the position on show has had.
    fn at(&self) -> usize {
        self.look.at.unwrap_or(self.history.len())
    }

    fn terms(&self) -> String {
        terms(self.view.game(), &self.view.fold().header().options).join(" · ")
    }

    fn customs(&self) -> Customs {
        self.view.fold().rules().customs()
    }

    fn typed(&self, name: &str) -> &str {
        self.typed.map_or("", |form| form.get(name))
    }

    fn may(&self, keyword: &str) -> bool {
        self.commands.iter().any(|command| command.keyword() == keyword)
    }

    /// The other seats that have offered a draw, or said `end`.
    fn offerers(&self) -> String {
        let others =
            self.view.fold().offers().iter().filter(|&seat| Some(seat) != self.view.seat());
        all_of(others.map(|seat| self.view.name(seat)))
    }

    fn has_offered(&self) -> bool {
        self.view.seat().is_some_and(|seat| self.view.fold().offers().contains(seat))
    }

    fn is_own(&self, seat: &Seat) -> bool {
        self.view.seat() == Some(*seat)
    }

    /// Whether the viewer's browser is to hold their slips.
    fn holds_own(&self) -> bool {
        self.custody.as_ref().is_some_and(|custody| custody.holds)
    }

    /// For a button whose form only the script may send, since it could give away a secret that the
    /// player holds or is about to. The script enables it.
    fn guard(&self) -> &'static str {
        let is_held = |custody: &Custody| custody.holds || custody.holder.holds_secrets;
        if self.custody.as_ref().is_some_and(is_held) { " disabled data-held" } else { "" }
    }

    fn has_own_secret(&self) -> bool {
        self.secrets.iter().any(|secret| !secret.is_open && self.is_own(&secret.seat))
    }

    /// The viewer's own among the listed slips, as far as the moderator has them.
    fn own_openings(&self) -> Vec<&Opening> {
        let own = self.slips.iter().filter(|(seat, ..)| self.is_own(seat));
        own.filter_map(|&(seat, name, _)| self.view.opening(seat, name)).collect()
    }

    /// What the audit tells of the moves and the secrets that are listed.
    fn excerpt(&self, report: &Report) -> Excerpt {
        let (fold, steps) = (self.view.fold(), &self.history.window.places);
        let moments = report.moments.iter().filter(|moment| steps.contains(&moment.step));
        let secrets = fold.slip_index().secrets(self.secret_window.places.clone());
        Excerpt {
            moments: moments.cloned().collect(),
            secrets: secrets.map(|slip| SlipReport::new(fold, slip)).collect(),
            is_cut: false,
        }
    }

    fn planned(&self) -> Vec<String> {
        self.view.plans().map(Plans::commands).unwrap_or_default()
    }

    fn has_pgn(&self) -> bool {
        self.view.fold().rules().has_pgn(self.view.status() == Status::Finished)
    }

    /// Whether steps are sentences, and want a line each.
    fn is_wordy(&self) -> bool {
        self.board.is_none()
            || self.scene.fog
            || self.history.steps.iter().any(|(_, step)| step.text.contains(':'))
    }

    /// The drawing for an answer that is a kind of man, or else nothing.
    fn figure_of(&self, answer: &Answer) -> String {
        let kind = Kind::ALL.iter().find(|kind| kind.name() == answer.label).zip(self.view.seat());
        kind.map(|(kind, seat)| drawing(kind.figure(), seat)).unwrap_or_default()
    }

    fn markers(&self) -> Vec<(&'static str, String)> {
        let seat = self.view.seat().filter(|_| self.scene.fog && !self.view.status().is_over());
        seat.map(markers).unwrap_or_default()
    }

    /// Changes whenever the script should show the page again.
    fn stamp(&self) -> String {
        let Company { chat, rematch, next_game, .. } = &self.company;
        let (lines, said) = (self.view.fold().lines(), chat.last_number);
        let clocks: String = self.places.iter().map(|place| &*place.state).collect();
        let is_free = self.view.has_free_seat();
        format!("{lines} {said} {rematch:?} {next_game:?} {is_free} {clocks}")
    }

    /// In how many seconds the clocks on show will be stale, or a deadline pass; 0 for never.
    fn lapse(&self) -> i64 {
        let now = self.visitor.moderator.now();
        let deadline = self.view.deadline().filter(|&deadline| deadline > now);
        deadline.map_or(0, |deadline| (now.duration_until(deadline).as_secs() + 1).min(1800))
    }

    /// What a screen reader is told when the page changes.
    fn news(&self) -> String {
        let steps = self.history.len();
        let last = self
            .view
            .history(steps.saturating_sub(1)..steps)
            .pop()
            .map(|step| format!("Last: {}. ", step.text));
        last.unwrap_or_default() + &self.view.headline()
    }
}
