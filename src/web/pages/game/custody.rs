//! What the page's script needs to hold a seat's slips itself. `static/custody-hand.js` has the
//! same types. All of it is the same whatever the seat has sealed.

use std::collections::BTreeMap;

use serde::Serialize;
use smol_str::SmolStr;

use crate::{
    diagram::{Mark, Square},
    games::{Answer, Choices, Note, Scene},
    moderator::Result,
    record::Holder,
    seal::{Commitment, Seat, SlipName},
    table::{Command, MAX_TEXT, Meanings, Status, View},
    web::pages::{holding::Holding, reply::embed, visitor::Visitor},
};

#[derive(Serialize)]
pub struct Custody<'a> {
    choices: &'a Choices,
    /// Whether the player has sealed, and holds the slips. If not, they have yet to choose.
    pub holds: bool,
    pub holder: Holding,
    shut: Vec<Shut<'a>>,
    opened: BTreeMap<&'a SlipName, &'a SmolStr>,
    wanted: Vec<SlipName>,
    default: Option<SmolStr>,
    cover: Option<SlipName>,
    endings: Vec<&'static str>,
    spellings: BTreeMap<String, Meanings>,
    /// The commands that are one word, and the keywords of those that can name no slip.
    words: Vec<&'static str>,
    keywords: &'static [&'static str],
    touches: Vec<Touch<'a>>,
    max_text: usize,
    many_lines: bool,
}

#[derive(Serialize)]
struct Shut<'a> {
    name: &'a SlipName,
    commitment: Commitment,
    nonce: Option<&'a SmolStr>,
    covers: bool,
}

/// How one square would be drawn otherwise, had the seat sealed these slips.
#[derive(Serialize)]
struct Touch<'a> {
    slips: &'a BTreeMap<SlipName, SmolStr>,
    square: Square,
    #[serde(skip_serializing_if = "Option::is_none")]
    man: Option<(&'static str, String)>,
    marked: bool,
}

impl<'a> Custody<'a> {
    /// There is none where the script has no slip to seal or hold, and then it is not loaded.
    pub async fn load(
        visitor: &Visitor,
        view: &'a View,
        scene: &Scene,
        is_planning: bool,
    ) -> Result<Option<Self>> {
        let (fold, Some(seat)) = (view.fold(), view.seat()) else { return Ok(None) };
        let (rules, choices) = (fold.rules(), fold.choices(seat));
        let may_seal_more = rules.customs().free_slips && fold.has_held_own(seat);
        let holds = fold.has_sealed(seat) && (view.holds_own() || may_seal_more);
        if view.status() == Status::Finished || !(holds || view.must_seal()) {
            return Ok(None);
        }
        let holder = Holding::load(visitor).await?;
        let shut = fold
            .slip_index()
            .shut()
            .filter(|(owner, _, slip)| *owner == seat && slip.holder == Holder::Player);
        let ending = |note: &Note| match note {
            Note::Hint { command, .. } => command.strip_prefix("MOVE"),
            _ => None,
        };
        let answers = choices.questions.iter().filter(|_| holds && !is_planning);
        let answers = answers.flat_map(|q| q.candidates(|slip| fold.opened().get(seat, slip)));
        let default = rules.default_action().filter(|_| view.may_act());
        Ok(Some(Self {
            choices,
            holds,
            holder,
            shut: shut
                .map(|(_, name, slip)| Shut {
                    name,
                    commitment: slip.commitment,
                    nonce: slip.nonce.as_ref(),
                    covers: slip.covers,
                })
                .collect(),
            opened: fold.opened().of(seat).take_while(|_| !rules.customs().free_slips).collect(),
            wanted: view.wanted(),
            default: default.map(|action| rules.offer(seat, view.secrets(), action).text),
            cover: rules.cover(seat),
            endings: scene.notes.iter().filter_map(ending).collect(),
            touches: answers.flat_map(|answer| touches(view, seat, scene, answer)).collect(),
            spellings: if holds && !is_planning { view.spellings() } else { BTreeMap::new() },
            words: Command::words().collect(),
            keywords: &Command::OPEN_KEYWORDS,
            max_text: MAX_TEXT,
            many_lines: rules.customs().many_lines,
        }))
    }

    pub fn json(&self) -> String {
        embed(self)
    }
}

/// What `answer` would add to the board in `scene`.
fn touches<'a>(view: &View, seat: Seat, scene: &Scene, answer: &'a Answer) -> Vec<Touch<'a>> {
    let mut known = view.secrets().clone();
    for (slip, value) in &answer.slips {
        known.insert(seat, slip.clone(), value.clone());
    }
    let supposed = view.fold().rules().show(Some(seat), &known).diagram;
    let Some((shown, supposed)) = scene.diagram.as_ref().zip(supposed) else {
        return Vec::new();
    };
    let touch = |square| {
        let mark = (square, Mark::Secret);
        let marked = supposed.marks.contains(&mark) && !shown.marks.contains(&mark);
        let man = supposed.man_at(square).filter(|&man| Some(man) != shown.man_at(square));
        let man = man.map(|man| (man.figure.id(), format!("{} {}", man.side.title(), man.name)));
        (marked || man.is_some()).then_some(Touch { slips: &answer.slips, square, man, marked })
    };
    supposed.squares().filter_map(touch).collect()
}
