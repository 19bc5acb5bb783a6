//! From the bytes of a mail to its few facts and its text.

use mail_parser::Address;

use super::{
    Context, Layout, Machine, Reading, Words, flowed, html, junk, machine, meaning::how_to_reply,
    shapes::Shapes,
};
use crate::{
    games::Game,
    mime::{Budget, Excess, Message, Part},
    table::View,
};

/// How much of a mail's text, or of its HTML, is read. A reply that quotes our longest mail has a
/// tenth of this.
const MAX_TEXT: usize = 256 * 1024;
/// How much of a part is decoded. Quoted-printable can take over three bytes for one.
const MAX_ENCODED: usize = 4 * MAX_TEXT;

const PGP_MESSAGE: &str = "-----BEGIN PGP MESSAGE-----";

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
    /// Whether its text is packed inside an S/MIME signature.
    is_signed_opaquely: bool,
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
            is_encrypted: is_encrypted(&message) || text.contains(PGP_MESSAGE),
            is_signed_opaquely: message.parts.iter().any(|part| {
                part.parameter("smime-type")
                    .is_some_and(|is| is.eq_ignore_ascii_case("signed-data"))
            }),
            excess: message.excess,
            text: signed_text(&text).unwrap_or(text),
            html,
        })
    }

    /// How many bytes [`Received::words`] has to read.
    pub fn text_len(&self) -> usize {
        self.text.len() + self.html.len()
    }

    /// All three steps of reading it.
    pub fn read(&self, context: &Context) -> Reading {
        self.read_with_requests(context).0
    }

    /// The same, with its [`Layout::requests`].
    pub fn read_with_requests(&self, context: &Context) -> (Reading, Vec<String>) {
        let game = context.view.as_ref().map(View::game);
        let in_subject = || Some(Words { is_doubtful: true, ..self.subject_words(game)? });
        match Some(self.words(game)).filter(|words| !words.is_empty()).or_else(in_subject) {
            Some(words) => {
                let layout = Layout::of(&words, game);
                (layout.meaning(context), layout.requests())
            }
            None => (self.without_words(context), Vec::new()),
        }
    }

    /// What its writer typed. Where its two parts differ, they saw the HTML.
    pub fn words(&self, game: Option<&'static Game>) -> Words {
        if self.excess.is_some() || self.text.trim_start().starts_with(PGP_MESSAGE) {
            return Words::default();
        }
        let shapes = Shapes(game);
        let (html, has_struck) = html::to_text(&self.html);
        let (mut in_text, in_html) =
            (Words::of(&self.text, false, shapes), Words::of(&html, true, shapes));
        let asks = |words: &Words| !Layout::of(words, game).requests().is_empty();
        if in_html.is_empty() && !has_struck || in_text.has_same_lines(&in_html) {
            in_text
        } else if !has_struck && !asks(&in_html) && asks(&in_text) {
            in_text.is_doubtful = true;
            in_text
        } else {
            in_html
        }
    }

    /// Its subject, behind any tags such as `[EXTERNAL]`, if that is a command or a move.
    pub fn subject_words(&self, game: Option<&'static Game>) -> Option<Words> {
        let mut subject = self.subject.trim();
        while let Some((_, rest)) = subject.strip_prefix('[').and_then(|tag| tag.split_once(']')) {
            subject = rest.trim_start();
        }
        (self.excess.is_none() && Shapes(game).is_instruction(subject))
            .then(|| Words::of_line(subject))
    }

    /// The reading of a mail in whose body nothing is typed.
    fn without_words(&self, context: &Context) -> Reading {
        let how = how_to_reply(context.view.as_ref());
        Reading::of_nothing(match self.excess {
            Some(excess) => format!(
                "Your mail cannot be read, because {excess}. Send a plain reply with nothing attached."
            ),
            None if self.is_signed_opaquely => "Your mail is signed in a way that packs its text \
                inside the S/MIME signature, where it cannot be read. Send it unsigned, or choose \
                \"clear text\" signing in your mail program."
                .into(),
            None if self.is_encrypted => {
                "Your mail is encrypted, so it cannot be read. Send it in \
                the clear; a signature does no harm."
                    .into()
            }
            None if self.has_attachment => {
                format!("Your mail has an attachment, which is not read, and no text. {how}")
            }
            None => format!("Your mail has nothing typed in it. {how}"),
        })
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
