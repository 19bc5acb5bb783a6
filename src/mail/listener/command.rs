//! Reads one SMTP command.

use smtp_proto::Request;

/// `smtp-proto` refuses some addresses that RFC 5321 allows, such as `<a@[192.0.2.1]>`, and reads
/// `<postmaster>` as `<>`. So the address of `MAIL` or `RCPT` is read here, and the rest by it.
pub fn parse(line: &[u8]) -> Option<Request<String>> {
    let by_library = |line: &[u8]| Request::parse(&mut line.iter()).map(Request::into_owned).ok();
    let text = String::from_utf8_lossy(line);
    let Some((before, address, after)) = split_at_path(&text) else { return by_library(line) };
    Some(match by_library(format!("{before}<a@b>{after}").as_bytes())? {
        Request::Mail { from } => Request::Mail { from: smtp_proto::MailFrom { address, ..from } },
        Request::Rcpt { to } => Request::Rcpt { to: smtp_proto::RcptTo { address, ..to } },
        other => other,
    })
}

/// What is before the angle brackets, the address within them, and what is after them. The address
/// comes without its quotes and its source route.
fn split_at_path(line: &str) -> Option<(&str, String, &str)> {
    let (before, path) =
        line.split_once('<').filter(|(before, _)| before.trim_end().ends_with(':'))?;
    let path = if path.starts_with('@') { path.split_once(':')?.1 } else { path };
    let (mut address, mut is_quoted, mut chars) = (String::new(), false, path.chars());
    loop {
        match chars.next()? {
            '>' if !is_quoted => return Some((before, address, chars.as_str())),
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => address.push(chars.next()?),
            other => address.push(other),
        }
    }
}
