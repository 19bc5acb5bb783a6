//! The header fields of a mail or of a part. A field is decoded only when it is asked for.

use mail_parser::{Address, ContentType, HeaderValue, parsers::MessageStream};

/// How much of one field is read. Decoding a field can take quadratic time.
const MAX_FIELD: usize = 8 * 1024;

/// Each field's name and its raw value. Names are compared in any letter case.
pub struct Headers<'a>(Vec<(&'a [u8], &'a [u8])>);

impl<'a> Headers<'a> {
    /// The fields that begin `raw`, and the body that follows them. Their length is taken from
    /// `bytes_left`. If that is too little, these are the fields that fit, and there is no body.
    pub(super) fn split(raw: &'a [u8], bytes_left: &mut usize) -> (Self, Option<&'a [u8]>) {
        let allowed = &raw[..raw.len().min(*bytes_left)];
        let (mut fields, mut field_start, mut at) = (Vec::new(), 0, 0);
        let mut add_field = |field: &'a [u8]| {
            let colon = memchr::memchr(b':', field);
            fields.extend(colon.map(|colon| (field[..colon].trim_ascii(), &field[colon + 1..])));
        };
        let mut body = (allowed.len() == raw.len()).then_some(&raw[raw.len()..]);
        for line in allowed.split_inclusive(|&byte| byte == b'\n') {
            if !matches!(line[0], b' ' | b'\t') {
                add_field(&raw[field_start..at]);
                field_start = at;
            }
            at += line.len();
            if matches!(line, b"\n" | b"\r\n") {
                body = Some(&raw[at..]);
                break;
            }
        }
        if body.is_some() {
            add_field(&raw[field_start..at]);
        }
        *bytes_left -= at;
        (Self(fields), body)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }

    /// The value of each field of this name, as it is written.
    pub fn all_raw(&self, name: &str) -> impl Iterator<Item = String> {
        self.values(name).map(|value| String::from_utf8_lossy(value).into_owned())
    }

    /// The value of a field, as it is written. Like the methods below, it reads the last of its name.
    pub fn raw(&self, name: &str) -> Option<String> {
        self.values(name).next_back().map(|value| String::from_utf8_lossy(value).into_owned())
    }

    /// A field of plain words, such as `Subject`.
    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.decode(name, |field| field.parse_unstructured()).into_text()?.into())
    }

    pub fn addresses(&self, name: &str) -> Option<Address<'static>> {
        self.decode(name, |field| field.parse_address()).into_address()
    }

    /// The ids in a field such as `In-Reply-To`, without their angle brackets.
    pub fn ids(&self, name: &str) -> Vec<String> {
        let ids = self.decode(name, |field| field.parse_id()).into_text_list();
        ids.into_iter().flatten().map(Into::into).collect()
    }

    /// A field with parameters: `Content-Type` or `Content-Disposition`.
    pub(super) fn with_parameters(&self, name: &str) -> Option<ContentType<'static>> {
        self.decode(name, |field| field.parse_content_type()).into_content_type()
    }

    fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let named = self.0.iter().filter(|(field, _)| field.eq_ignore_ascii_case(name.as_bytes()));
        named.map(|(_, value)| &value[..value.len().min(MAX_FIELD)])
    }

    fn decode(
        &self,
        name: &str,
        parse: impl for<'x> FnOnce(&mut MessageStream<'x>) -> HeaderValue<'x>,
    ) -> HeaderValue<'static> {
        let Some(value) = self.values(name).next_back() else { return HeaderValue::Empty };
        // The parsers drop a value that has no line end.
        let line = [value.trim_ascii_end(), b"\n"].concat();
        parse(&mut MessageStream::new(&line)).into_owned()
    }
}
