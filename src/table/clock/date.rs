//! Days, as players name the end of a vacation.

use jiff::{ToSpan, civil::Date};

/// Reads `2027-01-20`, `20 January`, `Jan 20th, 2027` or `Monday`. With no year it is the next such day.
/// Numbers alone are read only with the year first, since `1/2` is a different day in America.
pub fn read_date(text: &str, today: Date) -> Option<Date> {
    if let Ok(date) = text.trim().parse() {
        return Some(date);
    }
    let text = text.to_lowercase();
    let (mut day, mut month, mut year, mut weekday) = (None, None, None, None);
    for word in
        text.split([' ', ',', '.', '-']).filter(|word| !["", "the", "of", "next"].contains(word))
    {
        let digits = word.trim_end_matches(char::is_alphabetic);
        let is_named = |format: &str, date: &Date| {
            word.len() >= 3 && date.strftime(format).to_string().to_lowercase().starts_with(word)
        };
        let months = (1..=12).map(|month| Date::constant(2000, month, 1));
        let was_given = match digits.parse::<i16>() {
            Ok(number @ 1..=31) => day.replace(number as i8).is_some(),
            Ok(number @ 2000..) => year.replace(number).is_some(),
            _ if let Some(first) = months.into_iter().find(|date| is_named("%B", date)) => {
                month.replace(first.month()).is_some()
            }
            _ => {
                let mut week = today.series(1.day()).skip(1).take(7);
                weekday.replace(week.find(|date| is_named("%A", date))?).is_some()
            }
        };
        if was_given {
            return None;
        }
    }
    match (day, month, year) {
        (None, None, None) => weekday,
        (Some(day), Some(month), Some(year)) => Date::new(year, month, day).ok(),
        (Some(day), _, None) => today
            .series(1.day())
            .take(366)
            .find(|date| date.day() == day && month.is_none_or(|month| date.month() == month)),
        _ => None,
    }
}
