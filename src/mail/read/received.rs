//! From the bytes of a mail to its few facts and its text.

use mail_parser::Address;

use super::{IsCommand, Machine, Typed, flowed, html, junk, lines, machine};
use crate::mime::{Budget, Excess, Message, Part};

/// How much of a mail's text, or of its HTML, is read. A reply that quotes our longest mail has a
/// tenth of this.
const MAX_TEXT: usize = 256 * 1024;
/// How much of a part is decoded. Quoted-printable can take over three bytes for one.
const MAX_ENCODED: usize = 4 * MAX_TEXT;

/// A mail, less all that we have no use for.
pub struct Received {
    /// The address in `From`, in lower case. It proves nothing.
    pub from: Option<String>,
    /// The addresses that its headers say it was sent or delivered to.
    pub recipients: Vec<String>,
    pub in_reply_to: Vec<String>,
    pub message_id: Option<String>,
    pub subject: String,
    /// Its `Date`, which only tells it from another mail.
    pub date: String,
    /// What kind of program wrote it, if no person did.
    pub machine: Option<Machine>,
    /// Whether the provider has marked it as spam or as forged.
    pub is_junk: bool,
    text: String,
    html: String,
    has_attachment: bool,
    is_encrypted: bool,
    excess: Option<Excess>,
}

impl Received {
    /// `None` if it is not a mail at all.
    pub fn parse(raw: &[u8]) -> Option<Self> {
        let message = Message::parse(raw, &mut Budget::default());
        let headers = Some(message.headers()).filter(|headers| !headers.is_empty())?;
        let addresses = |name| -> Vec<String> {
            let field = headers.addresses(name);
            let all = field.iter().flat_map(Address::iter);
            all.filter_map(|one| one.address()).map(str::to_lowercase).collect()
        };
        let delivered_to = ["Delivered-To", "X-Original-To", "Envelope-To"]
            .into_iter()
            .filter_map(|name| headers.raw(name))
            .map(|address| address.trim().trim_matches(['<', '>']).to_lowercase());
        let mut recipients = [addresses("To"), addresses("Cc")].concat();
        recipients.extend(delivered_to);

        let bodies = |subtype| {
            message.parts.iter().filter(move |part| part.is_body && part.subtype() == subtype)
        };
        let text = joined(bodies("plain").map(plain_text));
        let html = joined(bodies("html").map(whole_lines));
        Some(Self {
            from: addresses("From").into_iter().next(),
            recipients,
            in_reply_to: headers.ids("In-Reply-To"),
            message_id: headers.ids("Message-ID").pop(),
            subject: headers.text("Subject").unwrap_or_default(),
            date: headers.raw("Date").unwrap_or_default(),
            machine: machine::detect(&message, &text),
            is_junk: junk::is_junk(headers),
            has_attachment: message.parts.iter().any(is_a_file),
            is_encrypted: is_encrypted(&message) || text.contains("-----BEGIN PGP MESSAGE-----"),
            excess: message.excess,
            text: signed_text(&text).unwrap_or(text),
            html,
        })
    }

    /// How many bytes [`Received::typed`] has to read.
    pub fn text_len(&self) -> usize {
        self.text.len() + self.html.len()
    }

    /// The commands in its body.
    pub fn typed(&self, is_command: IsCommand) -> Typed {
        if let Some(excess) = self.excess {
            return Typed::Refused(excess);
        }
        let in_text = lines::read(&self.text, is_command);
        if matches!(in_text, Typed::Commands(_)) {
            return in_text;
        }
        // The HTML keeps the author's own line breaks, which the text may have lost or added to.
        match (in_text, lines::read(&html::to_text(&self.html), is_command)) {
            (_, in_html @ Typed::Commands(_)) => in_html,
            _ if self.is_encrypted => Typed::Encrypted,
            (Typed::Nothing, Typed::Nothing) if self.has_attachment => Typed::Attachment,
            (Typed::Nothing, in_html) => in_html,
            (in_text, _) => in_text,
        }
    }

    /// The command in its subject, behind any tags such as `[EXTERNAL]`.
    pub fn subject_command(&self, is_command: IsCommand) -> Option<String> {
        let mut subject = self.subject.trim();
        while let Some((_, rest)) = subject.strip_prefix('[').and_then(|tag| tag.split_once(']')) {
            subject = rest.trim_start();
        }
        (self.excess.is_none() && is_command(subject)).then(|| subject.into())
    }
}

fn plain_text(part: &Part) -> String {
    let says = |name, value| part.parameter(name).is_some_and(|is| is.eq_ignore_ascii_case(value));
    match says("format", "flowed") {
        true => flowed::unfold(&whole_lines(part), says("delsp", "yes")),
        false => whole_lines(part),
    }
}

/// A part's text, as far as it is decoded.
fn whole_lines(part: &Part) -> String {
    let mut text = part.text(MAX_ENCODED);
    if part.encoded_len() > MAX_ENCODED {
        cut(&mut text);
    }
    text
}

/// The parts as one text.
fn joined(parts: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for part in parts {
        text += &part;
        if text.len() > MAX_TEXT {
            cut(&mut text);
            break;
        }
        text += "\n\n";
    }
    text
}

/// Cuts a long text at the end of a line or before a tag, because half a line could be another move.
fn cut(text: &mut String) {
    let kept = &text[..text.floor_char_boundary(MAX_TEXT)];
    text.truncate(kept.rfind(['\n', '<']).unwrap_or(0));
}

/// The text of an inline PGP signature (RFC 9580, section 7), without its armour.
fn signed_text(text: &str) -> Option<String> {
    let signed = text.trim_start().strip_prefix("-----BEGIN PGP SIGNED MESSAGE-----")?;
    let lines = signed.lines().skip(1).skip_while(|line| !line.trim().is_empty());
    let lines = lines.take_while(|line| !line.starts_with("-----BEGIN PGP SIGNATURE"));
    Some(lines.flat_map(|line| [line.strip_prefix("- ").unwrap_or(line), "\n"]).collect())
}

fn is_encrypted(message: &Message) -> bool {
    message.parts.iter().any(|part| {
        matches!(part.subtype(), "encrypted" | "pgp-encrypted" | "pkcs7-mime" | "x-pkcs7-mime")
    })
}

/// Whether a part is something that the sender attached, and not a signature or a quoted picture.
fn is_a_file(part: &Part) -> bool {
    let is_text = part.is_body || part.kind() == "text" && part.file_name().is_none();
    let is_quoted_picture = part.headers.has("Content-ID") && part.file_name() == Some("board.png");
    let is_signature = part.subtype().ends_with("signature");
    part.kind() != "multipart" && !is_text && !is_quoted_picture && !is_signature
}
