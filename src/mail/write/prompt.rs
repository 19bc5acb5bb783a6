//! What a game's mail asks of its reader, and how to write it.

use super::Page;
use crate::{
    games::{Answer, Choices, Note, Offer, OfferKind, Question, Reason, Scene, all_of, either},
    moderator::is_made_up,
    record::Handle,
    seal::Seat,
    table::{Command, Status, View},
};

pub fn what_to_do(page: &mut Page, view: &View, seat: Seat, scene: &Scene, holds_secrets: bool) {
    let fold = view.fold();
    let late = view.claimable_on_time();
    if !late.is_empty() {
        let late = all_of(late.iter().map(|seat| view.name(seat)));
        page.lead_or_warn(format!("The deadline has passed for {late}."));
        page.text("Until you claim, a late move still counts.");
        page.commands([("To claim on time", "claim")]);
    }
    let offering = all_of(fold.offers().without(seat).iter().map(|seat| view.name(seat)));
    if !offering.is_empty() && !view.status().is_over() && !fold.offers().contains(seat) {
        match fold.rules().customs().draws {
            true => page
                .lead_or_warn(format!("{offering} offers a draw."))
                .commands([("To agree", "draw")]),
            false => page
                .lead_or_warn(format!("{offering} would end the table here."))
                .commands([("To agree", "end")]),
        };
    }

    if let Some(ending) = fold.ending().filter(|_| view.status() == Status::Opening) {
        let words = ending.reason.words;
        page.text(match ending.reason == Reason::ENDED {
            true => format!("{words}."),
            false => format!("Play has ended {words}. The result stands once every slip is open."),
        });
    }
    if view.is_invited() {
        page.text("You play by replying to these mails, with each command on a line of its own.");
    } else if fold.outcome().is_none() || !page.has_warned(&view.headline()) {
        page.lead(view.headline());
    }
    if let Some(warning) = view.clock_warning() {
        page.warning(warning);
    }
    for note in &scene.notes {
        match note {
            Note::Warning(warning) if !view.status().is_over() => _ = page.warning(warning),
            _ => {}
        }
    }
    match view.choices().filter(|choices| view.must_seal() && !choices.is_empty()) {
        Some(_) if holds_secrets => {
            page.text(
                "You hold your own secrets, so seal on the game's page or in the command line.",
            );
            page.commands([("To have the moderator hold them instead", "custody moderator")]);
        }
        Some(choices) => sealing(page, choices, view.is_invited()),
        None if view.is_invited() => _ = page.commands([("To accept", "accept")]),
        None if view.may_act() => acting(page, view, scene),
        None => {}
    }
    if view.is_invited() {
        page.commands([("To say no", "decline"), ("To read the rules first", "rules")]);
    }
    if !view.wanted().is_empty() {
        page.text(
            "Only you can open it: visit the game in the browser where you sealed, or use the \
             command line.",
        );
        page.commands([("With a saved opening, by mail", "open OPENING")]);
    }
}

fn sealing(page: &mut Page, choices: &Choices, also_accepts: bool) {
    match &choices.questions[..] {
        [only] => {
            page.text(&only.prompt);
            let seal = |answer: &Answer| (aim(&answer.label), format!("seal {}", answer.value));
            page.commands(only.answers.iter().map(seal));
            page.commands(choices.free_text().map(|_| ("Reply with", choices.pattern())));
        }
        several => {
            page.commands([("Reply with one line", choices.pattern())]);
            let choice = |answer: &Answer| match answer.value == answer.label {
                true => answer.label.clone(),
                false => format!("{} ({})", answer.value, answer.label),
            };
            for Question { name, prompt, answers } in several {
                let all = either(answers.iter().map(choice));
                page.text(format!("{prompt} The CHOICE for {name} is {all}."));
            }
        }
    }
    let presets = choices.presets.iter().map(|p| (aim(&p.label), format!("seal {}", p.name)));
    let by_lot =
        choices.free_text().is_none().then(|| ("To draw lots".into(), "seal random".into()));
    page.commands(presets.chain(by_lot));
    page.text(match also_accepts {
        true => "Sealing accepts the game, and is final.",
        false => "Sealing is final.",
    });
}

/// What stands before the command that chooses `label`, which is a thing or a purpose.
fn aim(label: &str) -> String {
    match label.strip_prefix("to ") {
        Some(purpose) => format!("To {purpose}"),
        None => format!("For {label}"),
    }
}

fn acting(page: &mut Page, view: &View, scene: &Scene) {
    let rules = view.fold().rules();
    let (unproved, offers): (Vec<Offer>, Vec<Offer>) =
        view.offers().into_iter().partition(|offer| view.is_unproved(offer));
    let labels = |kind| {
        offers.iter().filter(move |offer| offer.kind == kind).map(|offer| offer.label.as_str())
    };
    let hints = scene.notes.iter().filter_map(|note| match note {
        Note::Hint { command, meaning } => Some((format!("To {meaning}"), (*command).to_owned())),
        _ => None,
    });
    let is_free_text = rules.customs().free_text;
    if let Some(example) = labels(OfferKind::Move).next().filter(|_| !is_free_text) {
        page.text(format!("Reply with your move, such as {example}."));
    }
    if let Some(aside) = &scene.aside {
        page.warning(&aside.caption);
    }
    let others: Vec<String> =
        labels(OfferKind::Aside).chain(labels(OfferKind::Special)).map(Into::into).collect();
    if !is_free_text && !others.is_empty() {
        page.replies(others);
    }
    page.commands(hints);
    if !unproved.is_empty() {
        page.text(
            "You hold your own slips, so a move that depends on them cannot be sent by mail. For \
             one of those, use the game's link below.",
        );
    }
}

pub fn other_commands(page: &mut Page, view: &View) {
    if view.is_invited() {
        return;
    }
    let fold = view.fold();
    for plan in view.plans().map(|plans| plans.commands()).unwrap_or_default() {
        page.text(format!("You have saved: {plan}"));
    }
    if view.status() == Status::Finished {
        page.commands([("To play again", "rematch")]);
    }
    let is_prompted = |command: &Command| match command {
        Command::Draw | Command::End => !fold.offers().is_empty(),
        Command::Claim => !view.claimable_on_time().is_empty(),
        _ => false,
    };
    let commands = view.table_commands().into_iter().filter(|command| !is_prompted(command));
    let words = commands.map(|command| command.keyword()).chain(["say TEXT", "games", "help"]);
    page.small(format!("You can also write {}.", either(words)));
}

/// For someone first met by mail, who has no `handle` yet or a made-up one.
pub fn naming(page: &mut Page, handle: Option<&Handle>) {
    if handle.is_none_or(is_made_up) {
        page.text(
            "Your handle goes into each game's record for good, so choose it before you begin.",
        );
        page.commands([("To do so, add a line", "name HANDLE")]);
    }
}
