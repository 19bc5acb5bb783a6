//! What a browser sends: a form's fields, and ids in paths.

use std::str::FromStr;

use axum::{
    extract::{FromRequest, FromRequestParts, Path, RawForm, Request},
    http::request::Parts,
};

use super::reply::Failure;
use crate::{
    games,
    moderator::{Error, Result},
    table::{Command, names_in},
};

/// The largest real form is a line of conditional moves, with a field for each action.
const MAX_FIELDS: usize = 1100;

/// A posted form, or the query of a `GET`. A name may come more than once.
#[derive(Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |field| field.0 == name).map(|field| field.1.trim())
    }

    /// Empty if it is missing.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn parsed<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name).parse().ok()
    }

    /// Handles and addresses, however someone has listed them.
    pub fn people(&self) -> Vec<String> {
        names_in(self.get("people"))
    }

    /// The commands that the `text…` fields spell. With any field but `text` itself, they are one
    /// command, however many lines were typed.
    pub fn commands(&self) -> Result<Vec<Command>> {
        if let Some(game) = self.all("box").next() {
            return Ok(Command::parse_free_text(self.get("text-move"), games::find(game)?)?);
        }
        let fields = || self.0.iter().filter(|field| field.0.starts_with("text"));
        let text = fields().map(|field| &*field.1).collect::<Vec<_>>().join(" ");
        Ok(match fields().all(|field| field.0 == "text") || text.trim().is_empty() {
            true => Command::parse_all(&text)?,
            false => Command::parse_each([&*text].into_iter())?,
        })
    }
}

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let RawForm(form) =
            RawForm::from_request(request, state).await.map_err(|_| unreadable_form())?;
        let fields: Vec<_> =
            url::form_urlencoded::parse(&form).into_owned().take(MAX_FIELDS + 1).collect();
        if fields.len() > MAX_FIELDS {
            return Err(unreadable_form().into());
        }
        Ok(Self(fields))
    }
}

pub fn unreadable_form() -> Error {
    Error::Invalid("That form is too long, or cannot be read. Go back and try again.".into())
}

/// The one parameter of a path. If it cannot be read, there is no such page.
pub struct Named<T>(pub T);

impl<S: Send + Sync, T: FromStr> FromRequestParts<S> for Named<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(parts, state).await.ok();
        text.and_then(|text| text.parse().ok()).map(Self).ok_or_else(Failure::no_such_page)
    }
}
