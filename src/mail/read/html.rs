//! HTML as the lines that a reader would see, with `> ` before each quoted one.
//!
//! It works on tokens and builds no tree, since building one takes quadratic time on deep nesting.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
};

/// Elements that begin and end a line.
const LINES: &str = "address article aside center dd div dt footer header li main section td th tr";
/// Elements that also have a blank line above and below.
const PARAGRAPHS: &str = "blockquote body dl h1 h2 h3 h4 h5 h6 hr ol p pre table ul";
/// Classes and ids that mail programs give to a signature.
const SIGNATURES: [&str; 4] = ["gmail_signature", "moz-signature", "signature", "x_signature"];
/// The tokenizer compares each attribute of a tag with all before it, so reading ends at a tag that
/// may have more than this many. It cannot be told from a comment, and Word's come to half of this.
const MAX_ATTRIBUTES: usize = 8192;

/// Also says whether any text is struck out.
pub fn to_text(mut html: &str) -> (String, bool) {
    let input = BufferQueue::default();
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    let Sink { page, attributes } = &tokenizer.sink;
    while !html.is_empty() {
        let piece;
        (piece, html) = html.split_at(html.floor_char_boundary(1024));
        input.push_back(piece.into());
        let _ = tokenizer.feed(&input);
        attributes.set(attributes.get() + possible_attributes(piece));
        if attributes.get() > MAX_ATTRIBUTES {
            let Page { mut text, has_struck, .. } = page.take();
            // Half a line could be another move.
            text.truncate(text.rfind('\n').unwrap_or(0));
            return (text, has_struck);
        }
    }
    tokenizer.end();
    let Page { text, has_struck, .. } = page.take();
    (text, has_struck)
}

/// Every attribute begins after a space, a slash or a quotation mark.
fn possible_attributes(html: &str) -> usize {
    let ends_one = |byte: u8| byte.is_ascii_whitespace() || b"/\"'".contains(&byte);
    html.as_bytes().windows(2).filter(|pair| ends_one(pair[0]) && !ends_one(pair[1])).count()
}

#[derive(Default)]
struct Sink {
    page: RefCell<Page>,
    /// How many there may have been since the last token ended.
    attributes: Cell<usize>,
}

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        if !matches!(token, Token::ParseError(_)) {
            self.attributes.set(0);
        }
        let mut page = self.page.borrow_mut();
        match token {
            Token::CharacterTokens(text) => page.write(&text),
            Token::TagToken(tag) => {
                page.tag(&tag);
                let is_code = matches!(&*tag.name, "style" | "script" | "title");
                if is_code && tag.kind == TagKind::StartTag && !tag.self_closing {
                    page.hidden = Some((tag.name.to_string(), 1));
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
struct Page {
    text: String,
    quotes: usize,
    preformatted: usize,
    /// The element whose text is left out, and how many of its name are open.
    hidden: Option<(String, usize)>,
    has_struck: bool,
    /// Whether the open paragraph is one of Word's, which has no space around it.
    in_tight_paragraph: bool,
    in_line: bool,
    owes_space: bool,
}

impl Page {
    fn tag(&mut self, tag: &Tag) {
        let (name, opens) = (&*tag.name, tag.kind == TagKind::StartTag);
        let count = |open: usize| if opens { open + 1 } else { open.saturating_sub(1) };
        if let Some((hidden, open)) = &mut self.hidden {
            if hidden == name {
                *open = count(*open);
            }
            if *open > 0 {
                return;
            }
            self.hidden = None;
        } else if opens && (is_struck(tag) || is_hidden(tag)) {
            self.has_struck |= is_struck(tag);
            self.hidden = Some((name.into(), 1));
        }
        match name {
            "br" => self.end_line(),
            "blockquote" => self.quotes = count(self.quotes),
            "pre" => self.preformatted = count(self.preformatted),
            _ => {}
        }
        if name == "p" && opens {
            self.in_tight_paragraph = has(tag, "class", "mso") || has(tag, "style", "margin:0");
        }
        let is_among = |names: &str| names.split(' ').any(|each| each == name);
        if is_among(PARAGRAPHS) && !(name == "p" && self.in_tight_paragraph) {
            self.end_block();
        } else if self.in_line && (is_among(LINES) || name == "p") {
            self.end_line();
        }
        if name == "hr" {
            self.write("________");
            self.end_block();
        }
    }

    fn write(&mut self, text: &str) {
        if self.hidden.is_some() {
            return;
        }
        for c in text.chars() {
            if c == '\n' && self.preformatted > 0 {
                self.end_line();
            } else if c.is_ascii_whitespace() {
                self.owes_space = true;
            } else {
                match self.in_line {
                    false if self.quotes > 0 => self.text += "> ",
                    true if self.owes_space => self.text.push(' '),
                    _ => {}
                }
                self.text.push(c);
                (self.in_line, self.owes_space) = (true, false);
            }
        }
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.in_line = false;
    }

    /// Leaves a blank line.
    fn end_block(&mut self) {
        while !self.text.ends_with("\n\n") {
            self.end_line();
        }
    }
}

fn has(tag: &Tag, attribute: &str, words: &str) -> bool {
    let mut values = tag.attrs.iter().filter(|each| &*each.name.local == attribute);
    values.any(|each| each.value.to_ascii_lowercase().replace(": ", ":").contains(words))
}

/// These have no end tag, so they hide nothing.
fn is_empty(tag: &Tag) -> bool {
    matches!(&*tag.name, "br" | "hr" | "img" | "input" | "meta" | "link" | "wbr" | "col")
}

fn is_struck(tag: &Tag) -> bool {
    matches!(&*tag.name, "s" | "strike" | "del")
        || has(tag, "style", "line-through") && !is_empty(tag)
}

/// Whether an element's text is invisible or a signature.
fn is_hidden(tag: &Tag) -> bool {
    let is_signature = |attribute: &html5ever::Attribute| {
        let mut names = attribute.value.split(' ').map(str::to_ascii_lowercase);
        matches!(&*attribute.name.local, "class" | "id")
            && names.any(|name| SIGNATURES.contains(&&*name))
    };
    matches!(&*tag.name, "div" | "span" | "pre" | "table")
        && (tag.attrs.iter().any(is_signature) || has(tag, "style", "display:none"))
}
