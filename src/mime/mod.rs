//! Splits a mail that anyone may have written into its parts, in bounded time and memory.
//!
//! `mail-parser` has no limits of its own, so it never gets a whole mail: only one short header
//! field, or the body of one part. A mail that is attached to another is one part, and stays closed.
//!
//! ```
//! use sealpost::mime::{Budget, Message};
//!
//! let raw = b"Subject: Hello\r\n\r\ne4\r\n";
//! let message = Message::parse(raw, &mut Budget::default());
//! assert_eq!(message.headers().text("subject").as_deref(), Some("Hello"));
//! assert_eq!(message.parts[0].text(100), "e4\r\n");
//! ```

mod headers;
mod part;

pub use headers::Headers;
use memchr::memmem;
pub use part::Part;

/// How deep parts may be nested. A signed reply with pictures and a file has five levels.
pub const MAX_DEPTH: usize = 12;
pub const MAX_PARTS: usize = 1000;
/// The headers of a mail and of all its parts, together.
pub const MAX_HEADER_BYTES: usize = 256 * 1024;

/// The limit that a mail is past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("its parts are nested more than {MAX_DEPTH} deep")]
    Depth,
    #[error("it has more than {MAX_PARTS} parts")]
    Parts,
    #[error("it has more than {} KiB of headers", MAX_HEADER_BYTES / 1024)]
    Headers,
}

/// What is left of the limits. A mail shares one with any attached mails that are opened.
pub struct Budget {
    parts: usize,
    header_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { parts: MAX_PARTS, header_bytes: MAX_HEADER_BYTES }
    }
}

pub struct Message<'a> {
    /// The mail itself, and then the parts within it, in the order that they are written.
    pub parts: Vec<Part<'a>>,
    /// Why reading stopped early, if it did. The first part's first headers are there even so.
    pub excess: Option<Excess>,
}

impl<'a> Message<'a> {
    pub fn parse(raw: &'a [u8], budget: &mut Budget) -> Self {
        let raw = raw.strip_prefix(b"\xef\xbb\xbf").unwrap_or(raw).trim_ascii_start();
        let mut walk = Walk { parts: Vec::new(), budget };
        let excess = walk.visit(raw, None, 0).err();
        Self { parts: walk.parts, excess }
    }

    pub fn headers(&self) -> &Headers<'a> {
        &self.parts[0].headers
    }

    /// The first part whose type ends in `/subtype`.
    pub fn find(&self, subtype: &str) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.subtype() == subtype)
    }
}

struct Walk<'a, 'b> {
    parts: Vec<Part<'a>>,
    budget: &'b mut Budget,
}

/// Where a part is within a multipart.
#[derive(Clone, Copy)]
struct Parent<'a> {
    subtype: &'a str,
    is_first_child: bool,
}

impl<'a> Walk<'a, '_> {
    /// Adds a part, and then the parts within it.
    fn visit(&mut self, raw: &'a [u8], parent: Option<Parent>, depth: usize) -> Result<(), Excess> {
        let (headers, body) = Headers::split(raw, &mut self.budget.header_bytes);
        let part = Part::new(headers, body.unwrap_or_default(), parent);
        let multipart = part.boundary().map(|b| (format!("--{b}"), part.subtype().to_owned()));
        self.parts.push(part);
        let body = body.ok_or(Excess::Headers)?;
        let Some((delimiter, subtype)) = multipart else { return Ok(()) };
        if depth == MAX_DEPTH {
            return Err(Excess::Depth);
        }
        for (place, child) in self.children(body, &delimiter)?.into_iter().enumerate() {
            let parent = Parent { subtype: &subtype, is_first_child: place == 0 };
            self.visit(child, Some(parent), depth + 1)?;
        }
        Ok(())
    }

    /// What is between the delimiter lines of a multipart's body (RFC 2046, section 5.1.1).
    fn children(&mut self, body: &'a [u8], delimiter: &str) -> Result<Vec<&'a [u8]>, Excess> {
        let on_a_new_line = format!("\n{delimiter}");
        let first = body.starts_with(delimiter.as_bytes()).then_some(0);
        let others = memmem::find_iter(body, &on_a_new_line).map(|at| at + 1);
        let (mut children, mut open) = (Vec::new(), None);
        for at in first.into_iter().chain(others) {
            // A line that only begins like a delimiter counts too, as it takes as long to find.
            self.budget.parts = self.budget.parts.checked_sub(1).ok_or(Excess::Parts)?;
            let after = at + delimiter.len();
            let end = memchr::memchr(b'\n', &body[after..]).map_or(body.len(), |n| after + n + 1);
            let rest = body[after..end].trim_ascii_end();
            if !rest.is_empty() && rest != b"--" {
                continue;
            }
            children.extend(open.map(|start: usize| without_line_end(&body[start.min(at)..at])));
            if rest == b"--" {
                return Ok(children);
            }
            open = Some(end);
        }
        // The closing delimiter is missing, as in a mail that was cut short.
        children.extend(open.map(|start| &body[start..]));
        Ok(children)
    }
}

fn without_line_end(bytes: &[u8]) -> &[u8] {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    bytes.strip_suffix(b"\r").unwrap_or(bytes)
}
