//! HTML as the lines that a reader would see, with `> ` before each quoted one.
//!
//! It works on tokens and builds no tree, since building one takes quadratic time on deep nesting.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
};

/// Elements that begin and end a line.
const BLOCKS: &str = "address article aside blockquote body center dd div dl dt footer h1 h2 h3 h4 \
                      h5 h6 header hr li main ol p pre section table td th tr ul";
/// Classes and ids that mail programs give to a signature.
const SIGNATURES: [&str; 4] = ["gmail_signature", "moz-signature", "signature", "x_signature"];
/// The tokenizer compares each attribute of a tag with all before it, so reading ends at a tag that
/// may have more than this many. It cannot be told from a comment, and Word's come to half of this.
const MAX_ATTRIBUTES: usize = 8192;

pub fn to_text(mut html: &str) -> String {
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
            let mut text = page.take().text;
            // Half a line could be another move.
            text.truncate(text.rfind('\n').unwrap_or(0));
            return text;
        }
    }
    tokenizer.end();
    page.take().text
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
        } else if opens && is_hidden(tag) {
            self.hidden = Some((name.into(), 1));
        }
        match name {
            "br" => self.end_line(),
            "blockquote" => self.quotes = count(self.quotes),
            "pre" => self.preformatted = count(self.preformatted),
            _ => {}
        }
        if BLOCKS.split(' ').any(|block| block == name) {
            self.end_block();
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

    /// Leaves a blank line, since a block's end is the author's own break and no wrapping.
    fn end_block(&mut self) {
        while !self.text.ends_with("\n\n") {
            self.end_line();
        }
    }
}

/// Whether an element's text is struck out, invisible or a signature.
fn is_hidden(tag: &Tag) -> bool {
    let hides = |attribute: &html5ever::Attribute| {
        let value = attribute.value.to_ascii_lowercase().replace(": ", ":");
        match &*attribute.name.local {
            "class" | "id" => value.split(' ').any(|name| SIGNATURES.contains(&name)),
            "style" => value.contains("display:none") || value.contains("line-through"),
            _ => false,
        }
    };
    match &*tag.name {
        "s" | "strike" | "del" => true,
        "div" | "span" | "pre" | "table" => tag.attrs.iter().any(hides),
        _ => false,
    }
}
