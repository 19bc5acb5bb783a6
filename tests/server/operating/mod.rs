//! Running a server: the real binary, started, watched, backed up, starved and killed.
//!
//! The tests marked `#[ignore]` take long, or need PostgreSQL or root. `.ci/run slow` runs them.

mod access;
mod backup;
mod commands;
mod connections;
mod crashes;
mod monitoring;
mod nodes;
mod outages;
mod releases;
pub mod rig;
mod start_up;
mod takeovers;
