//! The part of an audit's story that fits on a page.

use crate::audit::{Moment, Report, SlipReport};

/// How many secrets a page lists.
pub const SECRETS: usize = 25;
const MOMENTS: usize = 100;

/// What `pages/story.html` lists of a report.
#[derive(Default)]
pub struct Excerpt {
    pub moments: Vec<Moment>,
    pub secrets: Vec<SlipReport>,
    /// Whether something is left out that no link on the page leads to.
    pub is_cut: bool,
}

impl Excerpt {
    pub fn from_start(report: &Report) -> Self {
        let mut secrets = report.slips.iter().filter(|slip| !slip.is_action);
        Self {
            moments: report.moments.iter().take(MOMENTS).cloned().collect(),
            secrets: secrets.by_ref().take(SECRETS).cloned().collect(),
            is_cut: secrets.next().is_some() || report.moments.len() > MOMENTS,
        }
    }
}
