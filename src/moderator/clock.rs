use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use jiff::{SignedDuration, Timestamp};

/// The time, to the millisecond as the database keeps it. Tests move it rather than wait.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    stopped_at: Option<Timestamp>,
    offset_millis: Arc<AtomicI64>,
}

impl Clock {
    /// One that moves only when it is advanced.
    pub fn stopped_at(time: Timestamp) -> Self {
        Self { stopped_at: Some(time), ..Self::default() }
    }

    pub fn now(&self) -> Timestamp {
        let millis = self.stopped_at.unwrap_or_else(Timestamp::now).as_millisecond()
            + self.offset_millis.load(Ordering::Relaxed);
        Timestamp::from_millisecond(millis).unwrap_or(Timestamp::MAX)
    }

    pub fn advance(&self, by: SignedDuration) {
        self.offset_millis.fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }
}
