//! Latencies, and the rows of a table.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timings {
    pub each: Vec<Duration>,
    /// The time in which they all happened.
    pub wall: Duration,
}

impl Timings {
    pub fn of(times: usize, mut work: impl FnMut()) -> Self {
        let time = |_| {
            let began = Instant::now();
            work();
            began.elapsed()
        };
        let each: Vec<Duration> = (0..times).map(time).collect();
        Self { wall: each.iter().sum(), each }
    }

    pub fn per_second(&self) -> f64 {
        self.each.len() as f64 / self.wall.as_secs_f64()
    }

    /// The latency, in milliseconds, that this share of them is within.
    pub fn percentile(&self, share: f64) -> f64 {
        let mut sorted = self.each.clone();
        sorted.sort_unstable();
        sorted[((sorted.len() - 1) as f64 * share).round() as usize].as_secs_f64() * 1e3
    }
}

pub struct Row {
    pub name: String,
    pub timings: Timings,
    pub megabytes: Option<f64>,
}

impl Row {
    pub fn heading() {
        println!("\n| | Moves/s | Median | p99 | Memory |\n|---|--:|--:|--:|--:|");
    }

    pub fn print(self) -> Self {
        let Self { name, timings, megabytes } = &self;
        let memory = megabytes.map_or("unknown".into(), |megabytes| format!("{megabytes:.0} MB"));
        let (rate, median, p99) =
            (timings.per_second(), timings.percentile(0.5), timings.percentile(0.99));
        println!("| {name} | {rate:.0} | {median:.1} ms | {p99:.1} ms | {memory} |");
        self
    }

    pub fn against(&self, other: &Self) -> String {
        let rate = self.timings.per_second() / other.timings.per_second();
        let p99 = self.timings.percentile(0.99) / other.timings.percentile(0.99);
        let memory =
            self.megabytes.zip(other.megabytes).map_or(f64::NAN, |(own, others)| own / others);
        format!(
            "{} against {}: {rate:.2} times the rate, {p99:.2} of the p99, {memory:.2} of the memory",
            self.name, other.name
        )
    }
}
