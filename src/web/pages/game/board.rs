//! The board, as a visitor has asked to see it, and who sits at it.

use std::fmt;

use crate::{
    diagram::{Diagram, Figure, Side},
    seal::Seat,
    table::{Status, View, clock::span_in_words},
    web::pages::{assets::sprite, listing::time_left, visitor::Visitor},
};

/// The query of a game's page, which is also how it is written.
#[derive(Debug, Clone, Copy, Default)]
pub struct Look {
    /// How many steps of the history have been played, if not all.
    pub at: Option<usize>,
    pub flip: bool,
    /// The number of a secret that is to be listed, if not the latest.
    pub secret: Option<usize>,
    /// The number of the line of chat that those listed come before, if they are not the latest.
    pub chat: Option<u32>,
}

impl Look {
    pub fn read(query: Option<String>) -> Self {
        let pairs = url::form_urlencoded::parse(query.as_deref().unwrap_or_default().as_bytes());
        pairs.fold(Self::default(), |look, (name, value)| match &*name {
            "at" => look.at(value.parse().ok()),
            "flip" => Self { flip: true, ..look },
            "secret" => look.secret(value.parse().ok()),
            "chat" => look.chat(value.parse().ok()),
            _ => look,
        })
    }

    pub fn at(self, at: Option<usize>) -> Self {
        Self { at, ..self }
    }

    pub fn secret(self, secret: Option<usize>) -> Self {
        Self { secret, ..self }
    }

    pub fn chat(self, chat: Option<u32>) -> Self {
        Self { chat, ..self }
    }

    /// The game as it stands, seen from the same side.
    pub fn present(self) -> Self {
        Self { flip: self.flip, ..Self::default() }
    }

    pub fn flipped(self) -> Self {
        Self { flip: !self.flip, ..self }
    }

    pub fn draw(self, mut diagram: Diagram) -> Board {
        if self.flip {
            diagram.flip();
        }
        let near = if diagram.facing == Side::White { Seat::White } else { Seat::Black };
        Board { svg: diagram.svg(&sprite()), size: diagram.size, near }
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.at.map(|at| format!("at={at}")),
            self.flip.then(|| "flip".into()),
            self.secret.map(|number| format!("secret={number}")),
            self.chat.map(|number| format!("chat={number}")),
        ];
        for (place, part) in parts.iter().flatten().enumerate() {
            write!(f, "{}{part}", if place == 0 { '?' } else { '&' })?;
        }
        Ok(())
    }
}

pub struct Board {
    pub svg: String,
    pub size: u8,
    /// The seat at the bottom.
    pub near: Seat,
}

/// A seat, with its player and its clock.
pub struct Place {
    pub seat: Seat,
    pub name: String,
    pub is_own: bool,
    pub is_awaited: bool,
    pub state: String,
}

impl Place {
    pub fn all(visitor: &Visitor, view: &View) -> Vec<Self> {
        let (fold, now) = (view.fold(), visitor.moderator.now());
        let state = |seat| {
            let left = fold.departures().iter().find(|departure| departure.seat == seat);
            if let Some(outcome) = fold.outcome() {
                let won = (outcome.winner == Some(seat)).then(|| "won".to_owned());
                outcome.scores.get(&seat).map(|score| format!("scores {score}")).or(won)
            } else if let Some(departure) = left {
                Some(format!("left {}", departure.words()))
            } else if let Some(until) = view.away_until(seat) {
                Some(format!("away for {}", span_in_words(now.duration_until(until))))
            } else if !fold.waiting_for().contains(seat) {
                let is_sealing = matches!(view.status(), Status::Inviting | Status::Sealing);
                let bank = || view.bank(seat).map(span_in_words);
                is_sealing.then(|| "ready".into()).or_else(bank)
            } else {
                let note = if view.awaits_mail(seat) { ", once mail leaves" } else { "" };
                let deadline = view.player(seat).and(view.deadline_of(seat));
                deadline.map(|deadline| time_left(deadline, now) + note)
            }
        };
        let place = |seat| Self {
            seat,
            name: view.player(seat).map_or("Not yet seated".into(), ToString::to_string),
            is_own: view.seat() == Some(seat),
            is_awaited: fold.waiting_for().contains(seat) && view.player(seat).is_some(),
            state: state(seat).unwrap_or_default(),
        };
        fold.seats().iter().map(place).collect()
    }
}

/// One of `seat`'s men, on its own.
pub fn drawing(figure: Figure, seat: Seat) -> String {
    figure.svg(if seat == Seat::Black { Side::Black } else { Side::White }, &sprite())
}

/// The markers with which `seat` may guess at hidden men: each one's name and drawing.
pub fn markers(seat: Seat) -> Vec<(&'static str, String)> {
    use Figure::*;
    let marker = |figure: Figure| (figure.id(), drawing(figure, seat.opponent().unwrap_or(seat)));
    [King, Queen, Rook, Bishop, Knight, Pawn].map(marker).into()
}
