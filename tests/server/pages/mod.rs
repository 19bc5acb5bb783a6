//! The site as a browser without scripts meets it. `tests/browser` has the rest.

pub mod browser;
mod every_form;
pub mod form;
mod guards;
mod playing;
mod secrecy;
mod signing_in;
