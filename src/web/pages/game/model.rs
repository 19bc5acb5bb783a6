//! What the page's script is told. `static/page.js` has the same types.

use std::collections::BTreeMap;

use serde::Serialize;
use smol_str::SmolStr;

use super::board::drawing;
use crate::{
    diagram::Square,
    games::{Offer, OfferKind, chess::Kind},
    seal::{Condition, GameId, Seat, SlipName},
    table::{Status, View},
    web::pages::reply::embed,
};

#[derive(Serialize)]
pub struct Model {
    id: GameId,
    seat: Option<Seat>,
    status: Status,
    turn: u32,
    steps: usize,
    pub offers: Vec<Offered>,
}

#[derive(Serialize)]
pub struct Offered {
    pub text: SmolStr,
    pub label: SmolStr,
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    squares: Option<(Square, Square)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    figure: Option<String>,
    /// These two are given only where the server cannot judge them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    needs: BTreeMap<SlipName, Vec<SmolStr>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    opens: BTreeMap<SlipName, Vec<SmolStr>>,
}

impl Model {
    /// `offers` are `actor`'s, who while a line is being planned may be the opponent.
    pub fn new(view: &View, actor: Option<Seat>, offers: Vec<Offer>) -> Self {
        let offered = |offer: Offer| {
            let is_unproved = actor == view.seat() && view.is_unproved(&offer);
            let terms = |conditions: Vec<Condition>| {
                let unproved = conditions.into_iter().filter(|_| is_unproved);
                unproved.map(|condition| (condition.slip, condition.values)).collect()
            };
            let promotion = offer.label.split_once('=').and_then(|(_, rest)| rest.chars().next());
            let figure = promotion.and_then(Kind::from_letter).zip(actor);
            Offered {
                figure: figure.map(|(kind, actor)| drawing(kind.figure(), actor)),
                kind: match offer.kind {
                    OfferKind::Move => "move",
                    OfferKind::Aside => "aside",
                    OfferKind::Special => "special",
                },
                squares: offer.squares,
                needs: terms(offer.terms.needs),
                opens: terms(offer.terms.opens),
                text: offer.text,
                label: offer.label,
            }
        };
        Self {
            id: view.id(),
            seat: view.seat(),
            status: view.status(),
            turn: view.turn(),
            steps: view.fold().steps().len(),
            offers: offers.into_iter().map(offered).collect(),
        }
    }

    pub fn json(&self) -> String {
        embed(self)
    }

    pub fn of_kind(&self, kind: &str) -> Vec<&Offered> {
        self.offers.iter().filter(|offer| offer.kind == kind).collect()
    }

    /// Whether a plain form could play an offer of this kind.
    pub fn has_plain(&self, kind: &str) -> bool {
        self.of_kind(kind).iter().any(|offer| offer.is_plain())
    }
}

impl Offered {
    pub fn is_plain(&self) -> bool {
        self.needs.is_empty() && self.opens.is_empty()
    }
}
