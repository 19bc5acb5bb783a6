//! Finds the commands among typed lines, minding where a mail program may have wrapped them.

use super::{IsCommand, Typed, furniture::Line, quote};

/// The commands that can outgrow a line.
const LONG_COMMANDS: [&str; 8] = ["say", "move", "seal", "try", "if", "open", "commit", "new"];

pub fn read(text: &str, is_command: IsCommand) -> Typed {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<Line> = text.split(['\n', '\r', '\u{2028}']).map(Line::new).collect();
    let typed = quote::typed(&lines, is_command);
    let follows_on = |at: usize| at > 0 && lines[at - 1].may_wrap_to(&lines[at]);
    let owned = |line: &Line| line.raw.trim().to_owned();

    let mut commands = Vec::new();
    let mut wrapped = None;
    let mut at = 0;
    while at < lines.len() {
        if !typed[at] {
            at += 1;
            continue;
        }
        let end = (at + 1..lines.len()).find(|&next| !typed[next] || !follows_on(next));
        let run = &lines[at..end.unwrap_or(lines.len())];
        // A quoted line that was wrapped again may have lost the mark of its second half.
        let starts_afresh = !(follows_on(at) && lines[at - 1].is_quoted());
        at += run.len();

        let (first, rest) = run.split_at(usize::from(starts_afresh));
        let inside = rest.iter().map(owned).find(|line| is_command(line));
        let mut whole = match first.first() {
            Some(line) if runs_long(line) => run.iter().map(owned).collect::<Vec<_>>().join(" "),
            Some(line) => owned(line),
            None => String::new(),
        };
        // A text runs on to a blank line or a sign-off.
        if starts_afresh && inside.is_none() {
            let is_more = |&next: &usize| typed[next] && !lines[next].is_sign_off();
            let has_more = at < lines.len() && is_more(&at);
            if has_more
                && runs_long(&run[0])
                && is_command(&format!("{whole}\n{}", owned(&lines[at])))
            {
                let more = at..at + (at..lines.len()).take_while(is_more).count();
                if let Some(line) =
                    lines[more.clone()].iter().map(owned).find(|line| is_command(line))
                {
                    return Typed::Ambiguous(line);
                }
                for next in more.clone() {
                    whole.extend([if follows_on(next) { " " } else { "\n" }, lines[next].raw]);
                }
                at = more.end;
            }
        }
        let is_whole_command = !whole.is_empty() && is_command(&whole);
        match inside {
            Some(line) if is_whole_command => return Typed::Ambiguous(line),
            Some(line) => wrapped = wrapped.or(Some(line)),
            None if is_whole_command => commands.push(whole),
            None => {}
        }
    }

    let first_typed = typed.iter().position(|&typed| typed).map(|at| owned(&lines[at]));
    match (commands.is_empty(), wrapped, first_typed) {
        (false, ..) => Typed::Commands(commands),
        (true, Some(line), _) => Typed::Wrapped(line),
        (true, None, Some(line)) => Typed::Prose(line),
        (true, None, None) => Typed::Nothing,
    }
}

fn runs_long(line: &Line) -> bool {
    let mut words = line.seen.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| LONG_COMMANDS.contains(&word))
}
