//! What a mail says, apart from how it is sent: one list of blocks for its text and its HTML.

use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{
    diagram::Diagram,
    language::Language,
    mail::read::{BEGIN, END, without_markers},
    store::Mark,
    table::Command,
};

/// Narrow enough for a phone, and for a move typed right below a quoted line not to look wrapped.
const COLUMNS: usize = 50;

pub enum Block {
    /// What happened, or what to do: the first thing read.
    Lead(String),
    Text(String),
    Warning(String),
    Heading(String),
    /// A player's own words, and whose they are.
    Quote(String, String),
    /// What the reader may want, and the command for it.
    Commands(Vec<(String, String)>),
    /// Whole replies to choose from.
    Replies(Vec<String>),
    /// Commands, each with its meaning.
    Glossary(&'static [(&'static str, &'static str)]),
    Board(Diagram),
    /// What the figures in a board's picture mean. Plain text has no picture, and leaves it out.
    Legend(&'static str),
    /// A label and its address.
    Link(&'static str, String),
    /// A label, and a line to be copied exactly.
    Proof(String, String),
    /// Lines to be kept exactly.
    Proofs(Vec<String>),
    /// One of a list of games: its heading, its link, and how it stands.
    Game(String, String, String),
    Small(String),
    Markdown(String),
}

#[derive(Default, Template)]
#[template(path = "mail/page.html")]
pub struct Page {
    pub subject: String,
    pub blocks: Vec<Block>,
    /// What a game's subject says, in place of what the game wants.
    pub state: Option<&'static str>,
    /// The letters in which the moves of further blocks are written, if not the English ones.
    pub notation: Option<&'static Language>,
    /// What its question, its letter or its list is kept under.
    pub mark: Option<Mark>,
    /// Our address with its token, if it has one.
    pub reply_to: Option<String>,
    /// The name, type and text of each file.
    pub attachments: Vec<(String, &'static str, String)>,
    /// The address of the page that stops all mail.
    pub unsubscribe: String,
}

impl Page {
    pub fn new(subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..Self::default() }
    }

    fn sentence(&self, text: &str) -> String {
        let text = tame(text);
        self.notation.map(|language| language.localise(&text)).unwrap_or(text)
    }

    pub fn lead(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Block::Lead(self.sentence(text.as_ref())))
    }

    pub fn maybe_lead(&mut self, text: Option<String>) {
        text.into_iter().for_each(|text| _ = self.lead(text));
    }

    /// Something that is the mail's news if it has no other, and must not be missed if it has.
    pub fn lead_or_warn(&mut self, text: String) -> &mut Self {
        if self.blocks.is_empty() { self.lead(text) } else { self.warning(text) }
    }

    pub fn has_warned(&self, words: &str) -> bool {
        self.blocks
            .iter()
            .any(|block| matches!(block, Block::Warning(text) if text.contains(words)))
    }

    pub fn small(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Block::Small(self.sentence(text.as_ref())))
    }

    pub fn text(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Block::Text(self.sentence(text.as_ref())))
    }

    pub fn warning(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Block::Warning(self.sentence(text.as_ref())))
    }

    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Heading(text.into()))
    }

    pub fn quote(&mut self, whose: impl Into<String>, words: &str) -> &mut Self {
        self.add(Block::Quote(whose.into(), words.lines().map(tame).collect::<Vec<_>>().join("\n")))
    }

    pub fn commands<A: Into<String>, B: Into<String>>(
        &mut self,
        list: impl IntoIterator<Item = (A, B)>,
    ) -> &mut Self {
        let list: Vec<_> = list.into_iter().map(|(aim, how)| (aim.into(), how.into())).collect();
        if list.is_empty() { self } else { self.add(Block::Commands(list)) }
    }

    pub fn replies(&mut self, replies: Vec<String>) -> &mut Self {
        self.add(Block::Replies(replies.iter().map(|reply| self.sentence(reply)).collect()))
    }

    pub fn board(&mut self, mut diagram: Diagram) -> &mut Self {
        for (_, man) in &mut diagram.men {
            man.letter =
                self.notation.and_then(|it| it.board_letter(man.letter)).unwrap_or(man.letter);
        }
        self.add(Block::Board(diagram))
    }

    pub fn game(&mut self, heading: String, url: String, facts: &str) -> &mut Self {
        self.add(Block::Game(heading, url, tame(facts)))
    }

    pub fn attach(&mut self, name: String, kind: &'static str, text: String) {
        self.attachments.push((name, kind, text));
    }

    /// A link that writes `command` as a reply, unless it has a part to fill in (RFC 6068).
    fn mailto(&self, command: &str) -> Option<String> {
        let is_blank = |word: &str| word.len() > 3 && word.bytes().all(|c| c.is_ascii_uppercase());
        let is_whole =
            !command.split([' ', '=', ',']).any(is_blank) && !command.contains(['@', '|', '.']);
        let to = self.reply_to.as_ref().filter(|_| is_whole)?;
        let [subject, body] =
            [&*self.subject, command].map(|text| utf8_percent_encode(text, NON_ALPHANUMERIC));
        Some(format!("mailto:{to}?subject=Re%3A%20{subject}&body={body}"))
    }

    pub fn proof(&mut self, label: impl Into<String>, line: impl ToString) -> &mut Self {
        self.add(Block::Proof(label.into(), tame(&line.to_string())))
    }

    pub fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Each board, with the place by which the HTML refers to its picture.
    pub fn boards(&self) -> impl Iterator<Item = (usize, &Diagram)> {
        self.blocks.iter().enumerate().filter_map(|(place, block)| match block {
            Block::Board(diagram) => Some((place, diagram)),
            _ => None,
        })
    }

    pub fn plain_text(&self) -> String {
        let mut out = format!("{BEGIN}\n");
        for block in &self.blocks {
            match block {
                Block::Lead(text)
                | Block::Text(text)
                | Block::Warning(text)
                | Block::Small(text) => {
                    wrap(&mut out, text.split(' '), "");
                }
                Block::Legend(_) => continue,
                Block::Heading(text) => out += &format!("# {text}\n"),
                Block::Quote(whose, words) => {
                    wrap(&mut out, whose.split(' '), "");
                    words.lines().for_each(|line| wrap(&mut out, line.split(' '), "| "));
                }
                Block::Commands(list) => list.iter().for_each(|(aim, how)| {
                    // A command is never split, so that it can be copied.
                    let fits = aim.len() + how.len() + 2 <= COLUMNS;
                    out += &match fits {
                        true => format!("{aim}: {how}\n"),
                        false => format!("{aim},\n  write: {how}\n"),
                    };
                }),
                Block::Replies(replies) => {
                    let list = format!("You may reply:\n{}.", replies.join(",\n"));
                    wrap(&mut out, list.lines(), "");
                }
                Block::Glossary(list) => list.iter().for_each(|(command, meaning)| {
                    out += &format!("- {command}\n");
                    wrap(&mut out, meaning.split(' '), "    ");
                }),
                Block::Board(diagram) => out += &format!("{}\n", diagram.text().trim_end()),
                Block::Link(label, url) => out += &format!("{label}:\n{url}\n"),
                Block::Proof(label, line) => out += &format!("{label}:\n{line}\n"),
                Block::Proofs(lines) => out += &(lines.join("\n") + "\n"),
                Block::Game(heading, url, facts) => {
                    out += &format!("{heading}\n");
                    wrap(&mut out, facts.split(' '), "");
                    out += &format!("{url}\n");
                }
                Block::Markdown(text) => out += &format!("{}\n", text.trim_end().replace("**", "")),
            }
            out.push('\n');
        }
        out + &format!("To get no more mail from this moderator:\n{}\n\n{END}\n", self.unsubscribe)
    }
}

/// Any sentence may repeat what a player wrote, which must not act on a terminal or on our reader.
pub fn tame(text: &str) -> String {
    without_markers(&text.replace(|c: char| c.is_control() || c == '\u{2028}', " "))
}

/// Wraps a paragraph, but never so that a line of it would read as a command.
fn wrap<'a>(out: &mut String, words: impl Iterator<Item = &'a str>, prefix: &str) {
    let mut lines: Vec<(String, usize)> = Vec::new();
    for word in words {
        let columns = word.chars().count();
        match lines.last_mut() {
            Some((line, width)) if *width + 1 + columns <= COLUMNS => {
                line.extend([" ", word]);
                *width += 1 + columns;
            }
            _ => lines.push((word.into(), prefix.len() + columns)),
        }
    }
    for (place, (line, _)) in lines.iter().enumerate() {
        if place > 0 && prefix.is_empty() && Command::recognise(line, None).is_some() {
            out.pop();
            out.push(' ');
        }
        out.extend([prefix, line, "\n"]);
    }
}

fn markdown(text: &str) -> String {
    let mut html = String::new();
    // The rules' links lead to other files of the docs, which a mail does not have.
    let is_link =
        |e: &Event| matches!(e, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).filter(|event| !is_link(event));
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
