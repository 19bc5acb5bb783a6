//! A page as a MIME message.

use askama::Template;
use lettre::message::{
    Attachment, Body, Mailbox, MessageBuilder, MultiPart, SinglePart,
    header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue},
};

use super::Draft;
use crate::mail::OwnAddress;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The headers of every mail of ours, which tell other machines not to answer it.
pub fn automatic(own: &OwnAddress, to: Mailbox, is_answer: bool) -> MessageBuilder {
    let submitted = if is_answer { "auto-replied" } else { "auto-generated" };
    (MessageBuilder::new().from(own.mailbox().clone()).to(to))
        .raw_header(header("Auto-Submitted", submitted))
        .raw_header(header("X-Auto-Response-Suppress", "All"))
}

fn header(name: &'static str, value: impl Into<String>) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into())
}

impl Draft {
    /// `serial` is the letter's, so that a retry has the same `Message-ID`.
    pub fn message(&self, own: &OwnAddress, serial: i64) -> Result<Vec<u8>, Failure> {
        let Self { to, page, token, thread, in_reply_to, .. } = self;
        let domain = own.address().domain();
        let mut message = automatic(own, to.as_str().parse()?, in_reply_to.is_some())
            .subject(&page.subject)
            .message_id(Some(format!("<{token}.{serial:x}@{domain}>")))
            .raw_header(header("List-Unsubscribe", format!("<{}>", page.unsubscribe)));
        // RFC 8058 allows it only with an https link.
        if page.unsubscribe.starts_with("https:") {
            message =
                message.raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        }
        if let Some(reply_to) = own.tagged(token) {
            message = message.reply_to(reply_to);
        }
        let root = thread.iter().map(|thread| format!("<{thread}@{domain}>"));
        let references: Vec<String> =
            root.chain(in_reply_to.iter().map(|id| format!("<{id}>"))).collect();
        if let Some(parent) = references.last() {
            message = message.in_reply_to(parent.clone()).references(references.join(" "));
        }

        let html = text_part(page.render()?, ContentType::TEXT_HTML);
        let alternatives = MultiPart::alternative()
            .singlepart(text_part(page.plain_text(), ContentType::TEXT_PLAIN));
        let mut body = if page.boards().next().is_none() {
            alternatives.singlepart(html)
        } else {
            let mut related = MultiPart::related().singlepart(html);
            for (place, diagram) in page.boards() {
                let picture = Attachment::new_inline_with_name(
                    format!("board{place}@sealpost"),
                    "board.png".into(),
                );
                related = related.singlepart(picture.body(diagram.png(), "image/png".parse()?));
            }
            alternatives.multipart(related)
        };
        if !page.attachments.is_empty() {
            body = MultiPart::mixed().multipart(body);
        }
        for (name, kind, text) in &page.attachments {
            // As bytes in base64, so that no server on the way changes its line ends.
            let bytes =
                Body::new_with_encoding(text.clone().into_bytes(), ContentTransferEncoding::Base64);
            let file =
                Attachment::new(name.clone()).body(bytes.unwrap_or_else(Body::new), kind.parse()?);
            body = body.singlepart(file);
        }
        Ok(message.multipart(body)?.formatted())
    }
}

/// In quoted-printable, so that a saved mail can be read, and searched for its receipt, as it is.
fn text_part(text: String, kind: ContentType) -> SinglePart {
    let body = Body::new_with_encoding(text, ContentTransferEncoding::QuotedPrintable);
    SinglePart::builder().header(kind).body(body.unwrap_or_else(Body::new))
}
