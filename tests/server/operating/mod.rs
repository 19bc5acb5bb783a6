//! Running a server: the real binary, started, watched, backed up, starved and killed.
//!
//! The tests marked `#[ignore]` take long, or need root or other programs. `.ci/run slow` runs them.

mod access;
mod backup;
mod commands;
mod connections;
mod crashes;
mod floods;
mod lost_time;
mod monitoring;
mod nodes;
mod outages;
mod pooler;
mod releases;
pub mod rig;
mod start_up;
mod syncing;
mod takeovers;
