//! Play by mail, through real SMTP both ways.

mod bounces;
mod delivery;
mod doors;
mod imap;
pub mod imap_server;
pub mod kinds;
mod listener;
mod machines;
pub mod office;
mod playing;
mod quoting;
mod reading;
mod senders;
mod structure;
mod unopened;
