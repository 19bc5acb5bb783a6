//! A game as one seat's mail shows it. All of it comes from that seat's [`View`].

use jiff::Timestamp;

use super::{Draft, Page, Reader, page::Block, prompt, queries::MAX_ATTACHED, secrets};
use crate::{
    games::{Note, OptionKind, Scene, Written, all_of},
    mail::{Post, token::Topic},
    moderator::{Error, Result, game_path},
    seal::{GameId, Seat},
    store::{ChatLine, Zone},
    table::{
        Status, View,
        clock::{self, clock_in_words, span_in_words},
        table_options,
    },
};

/// Of moves that are free text, and so may each be long.
const MAX_QUOTED_MOVES: usize = 16;
const MAX_LISTED_MOVES: usize = 600;

impl Post {
    /// Continues `page`, which says why the mail is sent, with how the game stands.
    pub(super) async fn about_game(
        &self,
        reader: &Reader,
        view: &View,
        mut page: Page,
        chat: &[ChatLine],
    ) -> Result<Draft> {
        let moderator = &self.moderator;
        let seat = view.seat().ok_or_else(|| Error::NotFound("You have no seat there.".into()))?;
        let (id, now, zone, scene) =
            (view.id(), moderator.now(), &reader.player.zone, view.scene());
        let (tag, state) =
            (self.tag(reader.player.id, id).await?, page.state.unwrap_or(state(view)));
        page.subject = format!("[{tag}] {state}: {}", versus(view));
        page.notation = reader.notation_in(view);

        if view.is_invited() {
            invitation(&mut page, view, seat, reader.address.confirmed);
        }
        prompt::what_to_do(&mut page, view, seat, &scene, reader.player.holds_secrets);
        if view.is_invited() {
            prompt::naming(&mut page, Some(&reader.player.handle));
        }
        if view.is_in_event()
            && view.turn() == 0
            && let Some(event) = moderator.series(id).await?.event
        {
            let event = moderator.store().event(event).await?;
            page.quote(
                "This game is part of the event:",
                &event.map(|event| event.title).unwrap_or_default(),
            );
        }
        if let Some(url) = moderator.invite_url(view).filter(|_| !view.is_invited()) {
            page.proof("Whoever you give this link to can take a free seat", url);
        }
        for line in chat {
            page.quote(format!("{} says:", view.name(line.seat)), &line.text);
        }
        boards(&mut page, view, scene);
        moves(&mut page, view);
        secrets::known(&mut page, view, seat);
        clocks(&mut page, view, seat, now, zone);
        if view.status() == Status::Finished {
            secrets::audit(&mut page, &*moderator.audit(id).await?);
            self.attach_record(&mut page, id).await?;
        }
        prompt::other_commands(&mut page, view);
        page.add(Block::Link("Open the game", moderator.url(&game_path(id))));
        secrets::proofs(&mut page, view, moderator.public_key());
        Ok(self.draft_for(reader, Topic::Seat { game: id, seat, turn: view.turn() }, page))
    }

    pub(super) async fn attach_record(&self, page: &mut Page, id: GameId) -> Result<()> {
        let name = if let Some(record) = self.moderator.record_within(id, MAX_ATTACHED).await? {
            page.text("The record is attached, and anyone can check it offline.");
            let name = format!("sealpost-{id}.jsonl");
            page.attach(name.clone(), "application/x-ndjson", record);
            name
        } else {
            page.text("The record is too long to attach. Anyone can save it and check it offline.");
            let url = self.moderator.url(&format!("/api/v1/games/{id}/record"));
            page.add(Block::Link("Save the record", url));
            format!("{id}.jsonl")
        };
        page.commands([("On your own computer", format!("sealpost audit {name}"))]);
        Ok(())
    }
}

/// What the subject says is wanted. Gmail keeps mails together only if their subjects are the same, so
/// it says nothing that changes from turn to turn.
fn state(view: &View) -> &'static str {
    match view.status() {
        Status::Finished => "Game over",
        _ if view.is_invited() => "Invitation",
        _ if view.must_seal() => "Choose your secret",
        _ if view.may_act() => "Your move",
        _ if !view.wanted().is_empty() => "Open your slip",
        _ if !view.claimable_on_time().is_empty() => "You may claim",
        _ => "Waiting",
    }
}

/// "Secret Agent Chess, Black v alice".
pub fn versus(view: &View) -> String {
    let (title, seat) = (view.game().title, view.seat());
    let other =
        seat.and_then(|seat| view.player(seat.opponent()?)).map(|handle| format!(" v {handle}"));
    format!("{title}, {}{}", seat.map_or("watching", Seat::title), other.unwrap_or_default())
}

fn invitation(page: &mut Page, view: &View, seat: Seat, has_answered_before: bool) {
    let (game, fold) = (view.game(), view.fold());
    let hosts = all_of(fold.joined().keys().map(|&host| view.name(host)));
    let verb = if fold.joined().len() == 1 { "invites" } else { "invite" };
    page.lead(format!("{hosts} {verb} you to play {}, as {}.", game.title, seat.title()));
    page.text(game.summary);
    let mut settings = vec![format!("The clock: {}.", clock_in_words(&fold.header().options))];
    for spec in table_options(game).into_iter().filter(|spec| !clock::is_option(spec)) {
        let Some(value) = fold.header().options.0.get(spec.name).map(ToString::to_string) else {
            continue;
        };
        match spec.kind {
            _ if value == spec.default || value.is_empty() => {}
            // An option that takes a whole sentence is free text, which a stranger is not sent.
            OptionKind::Text { read, .. } if read("any words at all").is_some() => {
                if has_answered_before {
                    page.quote(format!("{}:", spec.title), &value);
                }
            }
            _ => settings.push(format!("{}: {value}.", spec.title)),
        }
    }
    page.text(settings.join(" "));
}

fn boards(page: &mut Page, view: &View, scene: Scene) {
    if let Some(diagram) = scene.diagram {
        page.board(diagram).blocks.extend(scene.legend.map(Block::Legend));
    }
    if let Some(aside) = scene.aside.filter(|_| view.may_act()) {
        let (verb, object) = aside.title.split_once(' ').unwrap_or((&aside.title, "it"));
        page.text(format!("The board if you {} {object}:", verb.to_lowercase()));
        page.board(aside.diagram);
    }
    // A note may repeat a table's title, which an invitation shows only where it should.
    for note in scene.notes.iter().filter(|_| !view.is_invited()) {
        if let Note::Fact(fact) = note {
            page.text(fact);
        }
    }
}

fn moves(page: &mut Page, view: &View) {
    let (steps, is_free_text) = (view.fold().steps(), view.fold().rules().customs().free_text);
    let most = if is_free_text { MAX_QUOTED_MOVES } else { MAX_LISTED_MOVES };
    let skipped = steps.len().saturating_sub(most);
    let history = view.history(skipped..steps.len());
    if skipped > 0 {
        page.text(format!("The first {skipped} moves are on the game's page."));
    }
    if is_free_text {
        for (written, step) in history.iter().zip(steps.range(skipped..steps.len())) {
            let number = written.number.as_deref().unwrap_or_default().trim_end_matches(':');
            page.quote(format!("{number} ({}):", view.name(step.seat)).trim_start(), &written.text);
        }
    } else if !history.is_empty() {
        // An umpire's announcements have spaces and commas of their own.
        let joint = if view.fold().rules().umpire().is_some() { "; " } else { " " };
        let write = |step: &Written| match &step.number {
            Some(number) => format!("{number} {}", step.text),
            None => step.text.to_string(),
        };
        page.text(format!("Moves: {}", history.iter().map(write).collect::<Vec<_>>().join(joint)));
    }
}

fn clocks(page: &mut Page, view: &View, seat: Seat, now: Timestamp, zone: &Zone) {
    let (fold, date) = (view.fold(), |time| zone.show(time));
    if let Some(deadline) = view.deadline() {
        let whose = if view.is_awaited() { "Your" } else { "Their" };
        let left = match deadline > now {
            true => format!("That is in {}.", span_in_words(now.duration_until(deadline))),
            false => "It has passed.".into(),
        };
        page.text(format!("{whose} deadline: {}. {left}", date(deadline)));
    }
    if view.status().is_over() {
        return;
    }
    for other in fold.seats().without(seat).iter() {
        if let Some(until) = view.away_until(other) {
            page.text(format!(
                "{} is on vacation, at most until {}.",
                view.name(other),
                date(until)
            ));
        }
    }
    for gone in fold.departures() {
        page.text(format!("{} has left the table {}.", view.name(gone.seat), gone.words()));
    }
}
