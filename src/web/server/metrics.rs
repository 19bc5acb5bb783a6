//! Figures for Prometheus. None is about one game or one player.

use std::{sync::Arc, time::Duration};

use axum::{extract::State, http::header, response::IntoResponse};
use jiff::Timestamp;
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{counter::ConstCounter, family::Family, gauge::ConstGauge, histogram::Histogram},
    registry::Registry,
};

use crate::moderator::Moderator;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 10] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.0, 10.0];
/// Prometheus waits ten seconds for a scrape, and a database that is down takes as long to fail.
const DATABASE_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Answered {
    method: &'static str,
    route: String,
    status: u16,
}

pub struct Metrics {
    moderator: Moderator,
    requests: Family<Answered, Histogram>,
}

impl Metrics {
    pub fn new(moderator: Moderator) -> Self {
        Self { moderator, requests: Family::new_with_constructor(|| Histogram::new(SECONDS)) }
    }

    pub(super) fn count_request(
        &self,
        method: &'static str,
        route: &str,
        status: u16,
        took: Duration,
    ) {
        let labels = Answered { method, route: route.into(), status };
        self.requests.get_or_create(&labels).observe(took.as_secs_f64());
    }
}

pub(super) async fn scrape(State(metrics): State<Arc<Metrics>>) -> impl IntoResponse {
    let Metrics { moderator, requests } = &*metrics;
    let (health, backlog, mail) = tokio::join!(
        tokio::time::timeout(DATABASE_TIME, moderator.check_health()),
        tokio::time::timeout(DATABASE_TIME, moderator.store().backlog()),
        tokio::time::timeout(DATABASE_TIME, moderator.mail_status()),
    );

    let mut registry = Registry::with_prefix("sealpost");
    let moves = ConstCounter::new(moderator.turns_played());
    registry.register("moves", "Turns that this node has committed", moves);
    registry.register("request_seconds", "Time until an HTTP answer begins", requests.clone());
    let mut gauge = |name, help, value: f64| registry.register(name, help, ConstGauge::new(value));
    gauge("healthy", "1 if this node can take a move", matches!(health, Ok(Ok(()))).into());
    gauge("streams", "Event streams open on this node", moderator.open_streams() as f64);
    let age = |at: Option<Timestamp>| {
        at.map_or(0.0, |at| at.duration_until(moderator.now()).as_secs_f64().max(0.0))
    };
    if let Ok(Ok(mail)) = mail {
        let (failing, unread) = (age(mail.relay_failing_since), age(mail.mailbox_unread_since));
        gauge("relay_failing_seconds", "How long the relay has been failing", failing);
        gauge("mailbox_unread_seconds", "Time since the IMAP mailbox was read", unread);
        gauge("stopped_addresses", "Addresses stopped by bounces", mail.stopped_addresses as f64);
        gauge("set_aside_mails", "Mails that could not be handled", mail.set_aside as f64);
    }
    if let Ok(Ok(backlog)) = backlog {
        gauge("outbox_letters", "Mails waiting to be sent", backlog.letters as f64);
        gauge("outbox_oldest_seconds", "Age of the oldest of them", age(backlog.oldest_letter));
        gauge("running_games", "Games that have not finished", backlog.running_games as f64);
        gauge("timer_lag_seconds", "How overdue the next timer is", age(backlog.next_timer));
    }
    let mut text = String::new();
    encode(&mut text, &registry).expect("a string takes any text");
    ([(header::CONTENT_TYPE, CONTENT_TYPE)], text)
}
