//! What both test programs use.

pub mod long_games;
pub mod sim;
pub mod twins;
