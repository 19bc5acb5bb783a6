//! Lists of people, as they are typed or pasted from a mail program.

/// The handles and addresses in a list. In `Bob Smith <bob@example.org>`, the words before the
/// address are only its owner's name.
///
/// ```
/// let names = sealpost::table::names_in("ann, \"Smith, Bob\" <bob@example.org> cy@example.org");
/// assert_eq!(names, ["ann", "bob@example.org", "cy@example.org"]);
/// ```
pub fn names_in(list: &str) -> Vec<String> {
    let (mut names, mut is_quoted) = (Vec::<String>::new(), false);
    let entries = list.split(|c| {
        is_quoted ^= matches!(c, '"' | '“' | '”');
        matches!(c, ',' | ';' | '\n') && !is_quoted
    });
    for entry in entries {
        // Where the handles that may yet prove to be someone's name begin.
        let mut unsure = names.len();
        for word in entry.replace('<', " <").replace('[', " [").split_whitespace() {
            let is_bracketed = word.starts_with(['<', '[']) && word.contains('@');
            let name = word.trim_matches(['<', '>', '[', ']', '"', '“', '”']);
            let name = name.trim_start_matches("mailto:");
            if is_bracketed {
                names.truncate(unsure);
            }
            // Mail programs turn a typed address into `bob@example.org<mailto:bob@example.org>`.
            let is_echo = is_bracketed && names.last().is_some_and(|last| last == name);
            if !name.is_empty() && !is_echo {
                names.push(name.into());
            }
            if name.contains('@') {
                unsure = names.len();
            }
        }
    }
    names
}
