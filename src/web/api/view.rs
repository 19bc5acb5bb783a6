//! A view as JSON.

use std::collections::BTreeMap;

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use jiff::Timestamp;
use serde::Serialize;
use smol_str::SmolStr;
use utoipa::ToSchema;

use super::history::{Omitted, SlipMaps, Step};
use crate::{
    diagram::Square,
    games::{Choices, Note, Offer, Options},
    moderator::Moderator,
    record::{GameResult, Handle, PublicKey, Receipt},
    seal::{Condition, GameId, Seat, Seats, SlipName},
    table::{Status, View},
};

/// A game as the caller may see it.
#[derive(Serialize, ToSchema)]
pub struct GameView<'a> {
    #[schema(value_type = String)]
    id: GameId,
    game: &'static str,
    #[schema(value_type = Object)]
    options: &'a Options,
    status: Status,
    /// Starts at 0, and rises when a turn is complete. An action must carry it.
    turn: u32,
    /// The caller's seat; null for a spectator.
    #[schema(value_type = Option<String>)]
    seat: Option<Seat>,
    /// Each seat's handle; null while it is free, or offered to an address.
    #[schema(value_type = BTreeMap<String, Option<String>>)]
    players: BTreeMap<Seat, Option<&'a Handle>>,
    #[schema(value_type = Vec<String>)]
    waiting_for: Seats,
    /// For chess, FEN.
    position: Option<String>,
    /// The caller's game actions.
    actions: Vec<Action>,
    /// What the caller seals, while they have yet to or hold their own slips.
    choices: Option<&'a Choices>,
    #[serde(flatten)]
    slips: SlipMaps<'a>,
    /// The caller's slips that are owed now.
    #[schema(value_type = Vec<String>)]
    wanted: Vec<SlipName>,
    /// The slip that the caller's next action is sealed as, in a game that hides actions.
    #[schema(value_type = Option<String>)]
    cover: Option<SlipName>,
    history: Vec<Step<'a>>,
    /// Only in a game that is too long for one view. `/history` and `/slips` have the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<Omitted>,
    /// The seats that have offered a draw, or said `end`.
    #[schema(value_type = Vec<String>)]
    offers: Seats,
    /// The draw that the awaited seat could claim.
    claimable: Option<&'static str>,
    /// The squares of the men that could be declared, on public facts.
    #[schema(value_type = Vec<String>)]
    suspects: Vec<Square>,
    notes: Vec<String>,
    /// The caller's own, each as the command that saves it.
    conditional_moves: Vec<String>,
    /// The seats that have resigned, run out of time or forfeited, with the reason.
    #[schema(value_type = BTreeMap<String, String>)]
    departed: BTreeMap<Seat, &'static str>,
    result: Option<GameResult>,
    /// The caller's if they are awaited, or else the nearest.
    #[schema(value_type = Option<String>, format = DateTime)]
    deadline: Option<Timestamp>,
    #[schema(value_type = String)]
    receipt: &'a Receipt,
    #[schema(value_type = String)]
    key: PublicKey,
    /// For a seated caller, while a seat is free.
    #[serde(skip_serializing_if = "Option::is_none")]
    invite_url: Option<String>,
    /// In the answer to commands: what they did.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(required = false)]
    said: &'a [String],
}

#[derive(Serialize, ToSchema)]
struct Action {
    /// The canonical spelling.
    #[schema(value_type = String)]
    text: SmolStr,
    #[schema(value_type = String)]
    label: SmolStr,
    /// For a caller who holds their own slips: each slip's values that allow the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, Vec<String>>>)]
    needs: Option<BTreeMap<SlipName, Vec<SmolStr>>>,
    /// And the values for which it must be opened with the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, Vec<String>>>)]
    opens: Option<BTreeMap<SlipName, Vec<SmolStr>>>,
    /// For such a caller: the action to send unasked if their slips allow no other.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    default: bool,
}

impl<'a> GameView<'a> {
    pub fn new(moderator: &Moderator, view: &'a View, said: &'a [String]) -> Self {
        let (fold, scene, holds_own) = (view.fold(), view.scene(), view.holds_own());
        let rules = fold.rules();
        let action = |Offer { action, text, label, terms, .. }| {
            let by_slip = |terms: Vec<Condition>| {
                holds_own.then(|| terms.into_iter().map(|t| (t.slip, t.values)).collect())
            };
            let default = holds_own && rules.default_action() == Some(action);
            Action {
                text,
                label,
                needs: by_slip(terms.needs),
                opens: by_slip(terms.opens),
                default,
            }
        };
        let note = |note| match note {
            Note::Fact(text) | Note::Warning(text) => text,
            Note::Hint { command, meaning } => format!("{command}: {meaning}"),
        };
        let omitted = Omitted::from_view(view);
        let first = omitted.unwrap_or_default();
        Self {
            id: view.id(),
            game: view.game().name,
            options: &fold.header().options,
            status: view.status(),
            turn: view.turn(),
            seat: view.seat(),
            players: view.players(),
            waiting_for: fold.waiting_for(),
            position: view.position(),
            actions: view.offers().into_iter().map(action).collect(),
            choices: view.choices().filter(|_| holds_own || view.must_seal()),
            slips: SlipMaps::for_view(view, first.slips),
            wanted: view.wanted(),
            cover: view.seat().filter(|_| view.may_act()).and_then(|seat| rules.cover(seat)),
            history: Step::list(view, first.history..fold.steps().len()),
            omitted,
            offers: fold.offers(),
            claimable: rules
                .claimable()
                .filter(|_| view.status() == Status::Playing)
                .map(|reason| reason.code),
            suspects: scene.suspects,
            notes: scene.notes.into_iter().map(note).collect(),
            conditional_moves: view.plans().map(|plans| plans.commands()).unwrap_or_default(),
            departed: fold.departures().iter().map(|left| (left.seat, left.reason.code)).collect(),
            result: fold.outcome().map(GameResult::from),
            deadline: view.deadline(),
            receipt: view.receipt(),
            key: moderator.public_key(),
            invite_url: moderator.invite_url(view),
            said,
        }
    }
}

impl IntoResponse for GameView<'_> {
    fn into_response(self) -> Response {
        let mut json = Vec::with_capacity(2048 + 48 * (self.history.len() + self.actions.len()));
        serde_json::to_writer(&mut json, &self).expect("a view's maps have text for keys");
        ([(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")], json)
            .into_response()
    }
}
