//! A reply to a list of games, in which each line begins with a game's tag.

use super::{
    Layout,
    lines::{Kind, kind_of},
    plain,
    shapes::Shapes,
    words::{Gap, OwnLine, Words},
};
use crate::{seal::GameId, table::Command};

/// A tag is at least this much of a game's id.
pub const TAG_LENGTH: usize = 4;

/// Whether a word could be taken for a move or a command, and so must not be a tag.
pub fn could_be_misread(word: &str) -> bool {
    Shapes(None).is_instruction(word)
        || !matches!(Command::parse(&format!("{word} x")), Ok(Command::Act(_)))
}

impl Words {
    /// Takes out the lines for each of `games`, with their tags removed. The prose right below such a
    /// line goes with it.
    pub fn take_tagged(&mut self, games: &[GameId]) -> Vec<(GameId, Self)> {
        let mut tagged: Vec<(GameId, Self)> = Vec::new();
        let (mut current, mut is_text) = (None, false);
        let mut is_in_sentence = false;
        for line in std::mem::take(&mut self.lines) {
            let found = split_tag(&line.text, games).filter(|_| line.gap != Gap::WrappedQuote);
            let kind = kind_of(found.as_ref().map_or(&line.text, |found| &found.1), Shapes(None));
            let was_in_sentence = std::mem::replace(
                &mut is_in_sentence,
                found.is_none()
                    && kind == Kind::Prose
                    && line.text.ends_with(char::is_alphanumeric),
            );
            if let Some((game, text)) = found {
                let place = tagged.iter().position(|(id, _)| *id == game).unwrap_or_else(|| {
                    tagged.push((game, Self { lines: Vec::new(), ..self.clone() }));
                    tagged.len() - 1
                });
                let keyword = text.split([' ', ':']).next().unwrap_or_default().to_lowercase();
                is_text = ["say", "move", "seal"].contains(&&*keyword);
                tagged[place].1.is_doubtful |= was_in_sentence && line.gap == Gap::Wrap;
                tagged[place].1.lines.push(OwnLine { text, gap: Gap::Paragraph });
                current = Some(place);
                continue;
            }
            let is_apart = matches!(&kind, Kind::Command(command) if !command.needs_game());
            current = current.filter(|_| line.gap <= Gap::Line && (is_text || !is_apart));
            match current {
                Some(place) => {
                    // It has no tag, so it may be meant for another game.
                    tagged[place].1.is_doubtful |= kind.is_instruction() && !is_text;
                    tagged[place].1.lines.push(line);
                }
                None => self.lines.push(line),
            }
        }
        // Nothing says which game it is about.
        if Layout::of(self, None).has_second_thought {
            tagged.iter_mut().for_each(|(_, words)| words.is_doubtful = true);
        }
        tagged
    }
}

/// The game whose tag begins a line, as in `k3v9 Nf3` or `[K3V9]: Nf3`, and the rest of the line.
fn split_tag(line: &str, games: &[GameId]) -> Option<(GameId, String)> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (tag, rest) = line.split_once(|c: char| !c.is_alphanumeric())?;
    // An id has no O, I or L, which people type for 0 and 1.
    let tag = plain(tag).to_lowercase().replace('o', "0").replace(['i', 'l'], "1");
    let mut fitting =
        games.iter().filter(|game| tag.len() >= TAG_LENGTH && game.as_str().starts_with(&tag));
    let game = *fitting.next().filter(|_| fitting.next().is_none() && !could_be_misread(&tag))?;
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "])*_:,=-–—".contains(c));
    (!rest.is_empty()).then(|| (game, rest.into()))
}
