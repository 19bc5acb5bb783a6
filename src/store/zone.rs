//! The time zone in which a player is shown times.

use std::{fmt, str::FromStr};

use jiff::tz::{self, Offset, TimeZone};

use crate::seal::Malformed;

/// A zone of the IANA database, or a fixed offset such as `UTC+02:00`.
#[derive(Debug, Clone)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn time_zone(&self) -> &TimeZone {
        &self.0
    }

    /// A time as a mail gives it: "Monday 8 March, 12:00 UTC".
    pub fn show(&self, time: jiff::Timestamp) -> String {
        time.to_zoned_datetime(self.0.clone()).strftime("%A %-d %B, %H:%M %Z").to_string()
    }
}

impl FromStr for Zone {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        // An offset comes before a city: the database's Etc/GMT+2 is two hours behind UTC.
        let zone = TimeZone::get(text).ok().or_else(|| by_offset(text)).or_else(|| by_city(text));
        zone.map(Self).ok_or(Malformed("a zone is a region and a city, or an offset from UTC"))
    }
}

/// Reads `UTC+2`, `GMT -05:00` or `+0530`.
fn by_offset(text: &str) -> Option<TimeZone> {
    let text = text.to_ascii_uppercase().replace(['_', ' '], "").replace(['−', '–'], "-");
    let signed = text.strip_prefix("UTC").or(text.strip_prefix("GMT")).unwrap_or(&text);
    let (sign, digits) = signed
        .strip_prefix('+')
        .map(|rest| (1, rest))
        .or(signed.strip_prefix('-').map(|rest| (-1, rest)))?;
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "00"),
    };
    let minutes = ["00", "15", "30", "45"].iter().position(|quarter| *quarter == minutes)? * 15;
    let hours = hours.parse::<u8>().ok().filter(|&hours| hours <= 14)?;
    Some(TimeZone::fixed(
        Offset::from_seconds(sign * 60 * (60 * i32::from(hours) + minutes as i32)).ok()?,
    ))
}

/// A city alone will do, where only one zone is named after it.
fn by_city(city: &str) -> Option<TimeZone> {
    let is_named = |zone: &String| {
        zone.rsplit_once('/').is_some_and(|(_, name)| name.eq_ignore_ascii_case(city))
    };
    match &tz::db().available().map(|zone| zone.to_string()).filter(is_named).collect::<Vec<_>>()[..]
    {
        [only] => TimeZone::get(only).ok(),
        _ => None,
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.0.iana_name() {
            return f.write_str(name);
        }
        let minutes = self.0.to_fixed_offset().map_or(0, |offset| offset.seconds() / 60);
        let sign = if minutes < 0 { '-' } else { '+' };
        write!(f, "UTC{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
    }
}
