//! A game's history and its slips: all of them in an ordinary game's view, and in pages for a game
//! that is too long for that.

use std::{collections::BTreeMap, ops::Range};

use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    PREFIX, Problem,
    extract::{Caller, Named, Params},
};
use crate::{
    moderator::Moderator,
    record::Holder,
    seal::{Commitment, GameId, Seat, SlipName},
    table::{SlipRef, View},
};

/// A view is whole up to this many steps or slips, and this length of record.
const WHOLE_ITEMS: usize = 1000;
const WHOLE_BYTES: usize = 512 << 10;

pub fn router() -> OpenApiRouter<Moderator> {
    OpenApiRouter::new().routes(routes!(get_history)).routes(routes!(get_slips))
}

/// How many steps or slips a page has. One of free text may be thousands of characters.
fn page_size(view: &View) -> usize {
    if view.fold().rules().customs().free_text { 50 } else { 500 }
}

/// How many of the earliest steps and slips a long game's view leaves out.
#[derive(Clone, Copy, Default, Serialize, ToSchema)]
pub struct Omitted {
    pub history: usize,
    pub slips: usize,
}

impl Omitted {
    pub fn from_view(view: &View) -> Option<Self> {
        let (steps, slips) = (view.fold().steps().len(), view.fold().slip_index().count());
        let kept = page_size(view) / 5;
        (steps.max(slips) > WHOLE_ITEMS || view.record_bytes() > WHOLE_BYTES).then(|| Self {
            history: steps.saturating_sub(kept),
            slips: slips.saturating_sub(kept),
        })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Step<'a> {
    #[schema(value_type = String)]
    seat: Seat,
    /// The action's canonical text, or the umpire's announcement.
    text: &'a str,
    label: &'a str,
    /// The slip that holds a hidden action.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    slip: Option<&'a SlipName>,
}

impl<'a> Step<'a> {
    pub fn list(view: &'a View, places: Range<usize>) -> Vec<Self> {
        let steps = view.fold().steps().range(places);
        steps
            .map(|step| Self {
                seat: step.seat,
                text: &step.text,
                label: &step.label,
                slip: step.cover.as_ref(),
            })
            .collect()
    }
}

type BySlip<'a, T> = BTreeMap<Seat, BTreeMap<&'a SlipName, T>>;
type TextBySlip = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Default, Serialize, ToSchema)]
pub struct SlipMaps<'a> {
    /// By seat and slip, as are `holders`, `nonces`, `secrets` and `openings`.
    #[schema(value_type = TextBySlip, inline)]
    commitments: BySlip<'a, Commitment>,
    #[schema(value_type = TextBySlip, inline)]
    holders: BySlip<'a, Holder>,
    #[schema(value_type = TextBySlip, inline)]
    nonces: BySlip<'a, &'a SmolStr>,
    /// The opened slips, and the caller's own if the moderator holds them.
    #[schema(value_type = TextBySlip, inline)]
    secrets: BySlip<'a, SmolStr>,
    #[schema(value_type = TextBySlip, inline)]
    openings: BySlip<'a, String>,
}

impl<'a> SlipMaps<'a> {
    /// The slips after the first `omitted`, and the earlier ones that play may still turn on: each
    /// seat's choices, and whatever is shut but the tries that an umpire has judged.
    pub fn for_view(view: &'a View, omitted: usize) -> Self {
        let (fold, slips) = (view.fold(), view.fold().slip_index());
        let mut maps = Self::default();
        maps.add(view, slips.range(omitted..slips.count()));
        if omitted > 0 && fold.rules().umpire().is_none() {
            maps.add(view, slips.shut());
            for seat in fold.seats().iter() {
                maps.add(
                    view,
                    fold.choices(seat).slips().iter().filter_map(|name| slips.get(seat, name)),
                );
            }
        }
        maps
    }

    fn add(&mut self, view: &'a View, slips: impl Iterator<Item = SlipRef<'a>>) {
        for (seat, name, slip) in slips {
            self.commitments.entry(seat).or_default().insert(name, slip.commitment);
            self.holders.entry(seat).or_default().insert(name, slip.holder);
            if let Some(nonce) = &slip.nonce {
                self.nonces.entry(seat).or_default().insert(name, nonce);
            }
            if let Some(opening) = view.opening(seat, name) {
                let text = view.fold().rules().customs().text_of_slip(opening.value());
                self.secrets.entry(seat).or_default().insert(name, text);
                self.openings.entry(seat).or_default().insert(name, opening.line());
            }
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Start {
    /// How many to pass over, from the earliest.
    from: Option<u32>,
}

impl Start {
    /// The places on this page of a list, and the address of the next page.
    fn page(
        &self,
        moderator: &Moderator,
        view: &View,
        list: &str,
        total: usize,
    ) -> (Range<usize>, Option<String>) {
        let start = total.min(self.from.unwrap_or(0) as usize);
        let end = total.min(start + page_size(view));
        let next = || moderator.url(&format!("{PREFIX}/games/{}/{list}?from={end}", view.id()));
        (start..end, (end < total).then(next))
    }
}

#[derive(Serialize, ToSchema)]
struct HistoryPage<'a> {
    history: Vec<Step<'a>>,
    /// The address of the next page, if there is one.
    next: Option<String>,
}

/// A page of a game's history, oldest first.
#[utoipa::path(get, path = "/games/{id}/history", params(("id" = String, Path), Start), responses((status = 200, description = "One page of steps.", body = HistoryPage), Problem))]
async fn get_history(
    State(moderator): State<Moderator>,
    Named(id): Named<GameId>,
    Params(start): Params<Start>,
) -> Result<Response, Problem> {
    let view = moderator.view(id, None).await?;
    let (places, next) = start.page(&moderator, &view, "history", view.fold().steps().len());
    Ok(Json(HistoryPage { history: Step::list(&view, places), next }).into_response())
}

#[derive(Serialize, ToSchema)]
struct SlipPage<'a> {
    #[serde(flatten)]
    slips: SlipMaps<'a>,
    /// The address of the next page, if there is one.
    next: Option<String>,
}

/// A page of a game's slips as the caller may see them, in the order in which they were sealed.
#[utoipa::path(get, path = "/games/{id}/slips", security((), ("token" = [])), params(("id" = String, Path), Start), responses((status = 200, description = "One page of slips.", body = SlipPage), Problem))]
async fn get_slips(
    State(moderator): State<Moderator>,
    caller: Option<Caller>,
    Named(id): Named<GameId>,
    Params(start): Params<Start>,
) -> Result<Response, Problem> {
    let view = moderator.view(id, caller.map(|caller| caller.0)).await?;
    let (index, mut slips) = (view.fold().slip_index(), SlipMaps::default());
    let (places, next) = start.page(&moderator, &view, "slips", index.count());
    slips.add(&view, index.range(places));
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(SlipPage { slips, next })).into_response())
}
