//! The server through its doors: API, pages, mail and command line.
//!
//! Each test has a database of its own: SQLite, or PostgreSQL if `SEALPOST_TEST_POSTGRES` is the URL
//! of a server on which it may create databases.

mod accounts;
mod api;
mod app;
mod bounds;
mod budgets;
mod clocks;
mod combinations;
mod correspondence;
mod custody;
#[cfg(target_os = "linux")]
mod docs;
mod house;
mod invitations;
mod joining;
mod lost_time;
mod mail;
mod open_table;
#[cfg(unix)]
mod operating;
mod pages;
mod repeats;
mod secrecy;
mod secret_agent;
mod shares;
mod simulation;
mod storing;
mod streams;
#[path = "../support/mod.rs"]
pub mod support;
