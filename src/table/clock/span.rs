//! Lengths of time, as players write and read them.

use jiff::SignedDuration;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Reads `7d`, `36h`, `2 weeks` or `1d 12h`, with days of 24 hours.
pub fn read_span(text: &str) -> Option<SignedDuration> {
    let span: jiff::Span = text.trim().to_ascii_lowercase().parse().ok()?;
    let span = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    Some(SignedDuration::from_secs(span.as_secs())).filter(SignedDuration::is_positive)
}

/// Writes a span in the largest unit that measures it exactly.
pub fn write_span(span: SignedDuration) -> String {
    let seconds = span.as_secs();
    let units = [(86_400, 'd'), (3600, 'h'), (60, 'm')];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds % size == 0).unwrap_or((1, 's'));
    format!("{}{unit}", seconds / size)
}

/// A span for a sentence, rounded to its two largest units: "6 days 23 hours".
pub fn span_in_words(span: SignedDuration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    let seconds = span.abs().as_secs_f64().round() as i64;
    let first = units.iter().position(|&(size, _)| seconds >= size).unwrap_or(3);
    let grain = units[(first + 1).min(3)].0;
    let mut left = (seconds + grain / 2) / grain * grain;
    let mut words = Vec::new();
    for (size, name) in units {
        match left / size {
            0 => {}
            1 => words.push(format!("1 {name}")),
            count => words.push(format!("{count} {name}s")),
        }
        left %= size;
    }
    if words.is_empty() { "no time".into() } else { words.join(" ") }
}
