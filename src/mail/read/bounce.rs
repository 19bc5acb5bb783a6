//! Finds in a bounce the words that say why a mail failed.

use super::failure::{Failure, judge};
use crate::mime::Message;

/// How much of a bounce's report, or of its text, is read.
const MAX_BYTES: usize = 32 * 1024;
const DELAYS: [&str; 5] =
    ["delayed", "will retry", "keep trying", "continue trying", "not yet been"];
/// How the returned mail begins, in a bounce that is all one text.
const RETURNED: [&str; 6] = [
    "\nreceived:",
    "\nreturn-path:",
    "\nmessage-id:",
    "\ndkim-signature:",
    "\nauto-submitted:",
    "\n[sealpost]",
];
/// Words that only a notice of a failed delivery has. A postmaster also writes other mail.
const FAILURES: [&str; 9] = [
    "permanent",
    "fail",
    "undeliver",
    "not be delivered",
    "not delivered",
    "unable to deliver",
    "wasn't delivered",
    "wasn't able to deliver",
    "550",
];

/// Why the mail that `bounce` is about failed. `None` if it has not failed, or not yet.
pub fn failure(bounce: &Message, text: &str) -> Option<Failure> {
    let text = text[..text.floor_char_boundary(MAX_BYTES)].to_lowercase();
    // The words of the returned mail say nothing of the failure.
    let end = RETURNED.iter().filter_map(|start| text.find(start)).min();
    let lines = text[..end.unwrap_or(text.len())].split_inclusive('\n');
    // Nor does its subject, which may hold a title that another player chose.
    let notice =
        &lines.filter(|line| !line.trim_start().starts_with("subject:")).collect::<String>();

    let Some(report) = bounce.find("delivery-status").or(bounce.find("global-delivery-status"))
    else {
        let is_delay = DELAYS.iter().any(|delay| notice.contains(delay));
        let has_failed = FAILURES.iter().any(|words| notice.contains(words));
        let failure = judge(notice, "");
        return (!is_delay && (has_failed || failure != Failure::Unexplained)).then_some(failure);
    };
    // RFC 3464. A line that begins with a space continues the one above it.
    let report = report.text(MAX_BYTES).to_lowercase().replace("\n ", " ").replace("\n\t", " ");
    field(&report, "action:").find(|action| action.starts_with("failed"))?;
    let joined = |name| field(&report, name).collect::<Vec<_>>().join(" ");
    let (diagnostic, status) = (joined("diagnostic-code:"), joined("status:"));
    let failure = match judge(&format!("{diagnostic} {status}"), notice) {
        // Some servers report only 5.0.0, and give the cause in the notice.
        Failure::Unexplained => judge(notice, ""),
        explained => explained,
    };
    // Sendmail reports any 550 as 5.1.1, so where the other server's own reply is given, it decides.
    Some(match failure {
        Failure::DeadAddress if diagnostic.starts_with("smtp") => judge(&diagnostic, notice),
        failure => failure,
    })
}

/// The values of the lines of a report that begin with `name`.
pub fn field<'a>(report: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    report.lines().filter_map(move |line| line.strip_prefix(name)).map(str::trim)
}
