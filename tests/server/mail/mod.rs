//! Play by mail, through real SMTP both ways.

mod bounces;
mod delivery;
mod domains;
mod doors;
pub mod hosted;
mod imap;
mod imap_copies;
mod imap_faults;
pub mod imap_server;
pub mod kinds;
mod listener;
mod machines;
mod mx;
pub mod office;
mod playing;
mod quoting;
mod reading;
mod relays;
pub mod scripted_relay;
mod senders;
mod set_aside;
mod status;
mod structure;
mod unopened;
