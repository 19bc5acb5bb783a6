//! One part of a mail. Its body is decoded only when it is asked for, and only as far as is asked.

use std::borrow::Cow;

use mail_parser::{ContentType, decoders::charsets::map::charset_decoder, parsers::MessageStream};

use super::{Headers, Parent};

pub struct Part<'a> {
    pub headers: Headers<'a>,
    /// Whether it is text or HTML that a mail program shows as the message itself.
    pub is_body: bool,
    content_type: ContentType<'static>,
    disposition: Option<ContentType<'static>>,
    encoded: &'a [u8],
}

impl<'a> Part<'a> {
    pub(super) fn new(headers: Headers<'a>, encoded: &'a [u8], parent: Option<Parent>) -> Self {
        let content_type = headers.with_parameters("Content-Type").unwrap_or_else(|| {
            let is_in_digest = parent.is_some_and(|parent| parent.subtype == "digest");
            let (kind, subtype) =
                if is_in_digest { ("message", "rfc822") } else { ("text", "plain") };
            ContentType { c_type: kind.into(), c_subtype: Some(subtype.into()), attributes: None }
        });
        let disposition = headers.with_parameters("Content-Disposition");
        let is_attached = disposition.as_ref().is_some_and(ContentType::is_attachment);
        let is_shown = match parent {
            Some(Parent { subtype: "alternative", .. }) => true,
            None | Some(Parent { is_first_child: true, .. }) => !is_attached,
            Some(Parent { subtype: "related", .. }) => false,
            Some(_) => !is_attached && !content_type.has_attribute("name"),
        };
        let is_text = content_type.ctype() == "text"
            && matches!(content_type.subtype(), Some("plain" | "html"));
        Self { headers, is_body: is_text && is_shown, content_type, disposition, encoded }
    }

    /// What is before the slash of its type, such as `text`.
    pub fn kind(&self) -> &str {
        self.content_type.ctype()
    }

    pub fn subtype(&self) -> &str {
        self.content_type.subtype().unwrap_or_default()
    }

    /// A parameter of its type, such as `charset`.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.content_type.attribute(name)
    }

    pub fn disposition(&self) -> Option<&str> {
        self.disposition.as_ref().map(ContentType::ctype)
    }

    pub fn file_name(&self) -> Option<&str> {
        self.disposition.as_ref().and_then(|d| d.attribute("filename")).or(self.parameter("name"))
    }

    /// Whether it is a whole mail, as one that is forwarded or returned.
    pub fn is_message(&self) -> bool {
        self.kind() == "message" && matches!(self.subtype(), "rfc822" | "global")
    }

    pub(super) fn boundary(&self) -> Option<&str> {
        self.parameter("boundary").filter(|b| self.kind() == "multipart" && !b.is_empty())
    }

    /// The length of its body as it was sent.
    pub fn encoded_len(&self) -> usize {
        self.encoded.len()
    }

    /// What the first `limit` bytes of its body decode to. A body that does not decode is given as
    /// it was sent.
    pub fn bytes(&self, limit: usize) -> Cow<'a, [u8]> {
        let encoded = &self.encoded[..self.encoded.len().min(limit)];
        let encoding = self.headers.raw("Content-Transfer-Encoding").unwrap_or_default();
        let mut stream = MessageStream::new(encoded);
        let (end, decoded) = match &*encoding.trim().to_ascii_lowercase() {
            "base64" => stream.decode_base64_mime(b""),
            "quoted-printable" => stream.decode_quoted_printable_mime(b""),
            _ => return encoded.into(),
        };
        if end == usize::MAX { encoded.into() } else { decoded }
    }

    /// Those bytes, read in its charset.
    pub fn text(&self, limit: usize) -> String {
        let bytes = self.bytes(limit);
        match self.parameter("charset").and_then(|name| charset_decoder(name.as_bytes())) {
            Some(decode) => decode(&bytes),
            None => String::from_utf8_lossy(&bytes).into_owned(),
        }
    }
}
