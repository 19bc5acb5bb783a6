//! What a browser sends: a form's fields, and ids in paths.

use std::str::FromStr;

use axum::{
    extract::{FromRequest, FromRequestParts, Path, RawForm, Request},
    http::request::Parts,
};

use super::reply::Failure;
use crate::{
    moderator::{Error, Result},
    table::Command,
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

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name).parse().ok()
    }

    /// Handles and addresses, however someone has listed them.
    pub fn people(&self) -> Vec<String> {
        let names = self.get("people").split(|c: char| c.is_whitespace() || ",;".contains(c));
        names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// The commands that the `text…` fields spell.
    pub fn commands(&self) -> Result<Vec<Command>> {
        let words = self.0.iter().filter(|field| field.0.starts_with("text"));
        Ok(Command::parse_all(&words.map(|field| &*field.1).collect::<Vec<_>>().join(" "))?)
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
