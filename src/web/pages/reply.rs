//! Turning a template, or a refusal, into a response.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Redirect, Response},
};

use crate::{
    games::Refusal,
    moderator::{Error, Result},
    record::Handle,
};

pub type Reply = Result<Response, Failure>;

/// What `pages/frame.html` needs of every page, and what came of the form that was just posted.
#[derive(Default)]
pub struct Frame {
    pub who: Option<Handle>,
    pub said: Vec<String>,
    pub refusal: Option<Error>,
}

impl Frame {
    /// Adds the outcome of a form.
    pub fn after(self, outcome: Result<Vec<String>>) -> Self {
        match outcome {
            Ok(said) => Self { said, ..self },
            Err(refusal) => Self { refusal: Some(refusal), ..self },
        }
    }

    /// Renders the page that holds this frame.
    pub fn show(&self, page: &impl Template) -> Reply {
        let status = self.refusal.as_ref().map_or(StatusCode::OK, crate::web::status_of);
        Ok(match page.render() {
            Ok(html) => (status, Html(html)).into_response(),
            Err(error) => {
                tracing::error!(%error, "a page could not be rendered");
                StatusCode::INTERNAL_SERVER_ERROR.into_response()
            }
        })
    }
}

/// As JSON that cannot close the element that holds it.
pub fn embed(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

pub fn go_to(path: &str) -> Reply {
    Ok(Redirect::to(path).into_response())
}

/// A refusal that has no form to go back to, and so is a page of its own.
pub struct Failure(pub Error);

#[derive(Template)]
#[template(path = "pages/failure.html")]
struct FailurePage {
    frame: Frame,
    title: &'static str,
}

impl Failure {
    pub fn no_such_page() -> Self {
        Self(Error::NotFound(
            "There is no such page here. The link may have been cut short.".into(),
        ))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.into())
    }
}

impl From<crate::store::StoreError> for Failure {
    fn from(error: crate::store::StoreError) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let title = match &self.0 {
            Error::Unauthorized => return Redirect::to("/sign-in").into_response(),
            Error::NotFound(_) => "Not found",
            error if error.is_passing() => "Something went wrong",
            _ => "Nothing was done",
        };
        let page = FailurePage { frame: Frame::default().after(Err(self.0)), title };
        page.frame.show(&page).into_response()
    }
}
