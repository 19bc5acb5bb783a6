//! Sealpost moderates games with sealed secrets, by mail and on the web, and leaves a record that
//! anyone can audit. `docs/architecture.md` is the map; each module uses only those before it here.

pub mod seal;

pub mod diagram;

pub mod language;

pub mod games;

pub mod mime;

pub mod record;

pub mod table;

pub mod audit;

pub mod bot;

pub mod store;

pub mod moderator;

pub mod mail;

pub mod web;

pub mod cli;
