//! A mail's lines, sorted into its commands, what its prose names, and its letter.

use std::ops::Range;

use super::{
    lines::{Item, Kind, items},
    mentions::{Mention, Weight, Wish, mentions, second_thought, wishes},
    phrases::Text,
    place::{Part, doubt_of_place, is_finished, parts},
    plain, quoted,
    shapes::{Shapes, is_everyday, is_numeric},
    words::{Gap, Words},
};
use crate::{
    games::Game,
    language::{Language, Sense},
    table::Command,
};

/// More moves than this are not looked up. Those that matter are near the top.
const MAX_MENTIONS: usize = 60;

#[derive(Debug, Default)]
pub struct Layout {
    pub(super) commands: Vec<Item>,
    /// Why their place makes them a question.
    pub(super) doubt: Option<String>,
    /// Each with whether it is near enough to the commands to cast doubt on them.
    pub(super) mentions: Vec<(Mention, bool)>,
    pub(super) wishes: Vec<Wish>,
    /// The other lines that look like a move or a command.
    pub(super) passed_over: Vec<String>,
    /// What was written for the other players, if anything was.
    pub(super) letter: String,
    pub(super) first_line: Option<String>,
    /// Whether it has any sentence, besides greetings.
    pub(super) has_prose: bool,
    /// Whether it takes something back, or corrects a move.
    pub(super) has_second_thought: bool,
    /// Whether its prose may be a conditional move, which the opponent must not see.
    pub(super) has_plan: bool,
    /// The languages, other than English, that its greetings and labels are in.
    pub(super) languages: Vec<&'static Language>,
}

impl Layout {
    /// `game` is the one that the mail is about, if that is known.
    pub fn of(words: &Words, game: Option<&'static Game>) -> Self {
        let shapes = Shapes(game);
        let items = items(words, shapes);
        let parts = parts(&items);
        let placed: Vec<(&Item, Part)> = items.iter().zip(parts).collect();
        let within = |part| placed.iter().filter(move |each| each.1 == part).map(|each| each.0);

        let mut layout = Self {
            commands: within(Part::Command).cloned().collect(),
            first_line: items
                .iter()
                .find(|item| item.kind == Kind::Prose)
                .or(items.first())
                .map(|item| item.text.clone()),
            has_prose: within(Part::Opening)
                .chain(within(Part::Body))
                .any(|item| item.kind == Kind::Prose),
            letter: letter(&placed),
            doubt: doubt_of_place(&placed),
            ..Self::default()
        };
        if words.is_doubtful {
            layout.doubt.get_or_insert("It was not where a command is expected.".into());
        }
        layout.read_prose(&placed, shapes);
        layout
    }

    /// The lines that ask for anything, which are the same in every copy of a mail.
    pub fn requests(&self) -> Vec<String> {
        let commands = self.commands.iter().map(|item| item.text.clone());
        let others = self.mentions.iter().map(|(mention, _)| mention.typed.clone());
        match self.commands.is_empty() {
            true => others.chain(self.wishes.iter().map(|wish| wish.typed.clone())).collect(),
            false => commands.collect(),
        }
    }

    /// Notes what the lines outside the commands name.
    fn read_prose(&mut self, placed: &[(&Item, Part)], shapes: Shapes) {
        let is_same_paragraph = |above: &(&Item, Part), below: &(&Item, Part)| {
            above.1 == below.1 && below.0.gap <= Gap::Line
        };
        let mut is_near = true;
        for paragraph in placed.chunk_by(is_same_paragraph) {
            let (first, part) = paragraph[0];
            if part == Part::Command {
                paragraph.iter().for_each(|(item, _)| self.read_command(item));
                continue;
            }
            let is_signature = matches!(part, Part::SignOff | Part::Signature);
            let is_ours = first.gap == Gap::WrappedQuote;
            let mut prose = String::new();
            for (at, (item, _)) in paragraph.iter().enumerate() {
                let is_in_sentence = at > 0 && !is_finished(paragraph[at - 1].0) && !is_signature;
                match &item.kind {
                    Kind::Echo(moves) => {
                        let (typed, spellings) = (moves.clone(), vec![moves.clone()]);
                        self.mentions
                            .push((Mention { typed, spellings, weight: Weight::Hedged }, is_near));
                    }
                    Kind::Moves(moves) if !is_in_sentence => {
                        let casts_doubt = !is_ours && !is_everyday(moves);
                        let weight =
                            if is_signature || is_ours { Weight::Hedged } else { Weight::Leading };
                        let mention = Mention {
                            typed: moves.clone(),
                            spellings: vec![moves.clone()],
                            weight,
                        };
                        if casts_doubt || !is_signature && !is_numeric(moves) {
                            self.mentions.push((mention, casts_doubt && !is_signature));
                        }
                    }
                    // A label begins a new sentence, as in "You: e4" and below it "Me: e6".
                    Kind::Prose if at > 0 && item.gap == Gap::Line && has_label(&item.text) => {
                        prose.pop();
                        prose.extend([". ", &plain(&item.text), " "])
                    }
                    Kind::Prose | Kind::Moves(_) | Kind::OfferDraw | Kind::Yes | Kind::Name => {
                        prose.extend([&plain(&item.text), " "])
                    }
                    Kind::Command(command) if command.is_for_table() && !is_signature => {
                        prose.extend([&plain(&item.text), " "])
                    }
                    Kind::Greeting | Kind::SignOff | Kind::Closing | Kind::Introduction => {
                        self.note_languages(&item.text)
                    }
                    _ => {}
                }
                if item.kind.is_instruction() && !matches!(item.kind, Kind::Yes | Kind::No) {
                    self.passed_over.push(item.text.clone());
                }
            }
            if is_ours || prose.is_empty() || self.mentions.len() >= MAX_MENTIONS {
                continue;
            }
            let text = Text::new(&prose);
            self.note_alphabet(&prose);
            for mention in mentions(&text, shapes).into_iter().take(MAX_MENTIONS) {
                let is_firm = mention.weight >= Weight::Stated;
                self.has_second_thought |= mention.weight == Weight::Corrected;
                self.has_plan |= mention.weight == Weight::Denied || text.has(Sense::If);
                if is_firm || !is_signature {
                    self.mentions.push((mention, is_near || is_firm));
                }
            }
            if !is_signature {
                self.wishes.extend(wishes(&text));
            }
            // A legal notice may have any words, but does not begin with these.
            let counts = |words: &Range<usize>| !is_signature || words.start == 0;
            if let Some(words) = second_thought(&text).filter(counts) {
                let words = quoted(text.typed(words));
                self.doubt.get_or_insert(format!("You also wrote {words}."));
                self.has_second_thought = true;
            }
            is_near &= part == Part::Opening;
        }
    }

    fn read_command(&mut self, item: &Item) {
        self.note_languages(&item.text);
        // That is how a score sheet shows the offer of a draw.
        if matches!(item.kind, Kind::Moves(_)) && item.text.ends_with("(=)") {
            self.wishes.push(Wish { typed: "(=)".into(), sense: Sense::OfferDraw });
        }
    }

    fn note_languages(&mut self, line: &str) {
        use Sense::*;
        let line = plain(line);
        let text = Text::new(&line);
        let telling = text.starting_at(0).filter(|found| {
            matches!(found.sense, Greeting | SignOff | Closing | MoveLabel | Plays)
        });
        let languages: Vec<_> = telling.map(|found| found.language).collect();
        if !languages.contains(&Language::english()) {
            self.languages.extend(languages);
        }
        self.note_alphabet(&line);
    }

    /// A letter that looks Latin is read as Latin, but may be its own language's piece letter too.
    fn note_alphabet(&mut self, text: &str) {
        self.languages.extend(Language::all().iter().filter(|language| {
            language.pieces().iter().any(|letter| !letter.is_ascii() && text.contains(letter))
        }));
        self.languages.sort_by_key(|language| language.code);
        self.languages.dedup();
    }
}

fn has_label(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.ends_with(':'))
}

/// The prose with its greeting and sign-off, and without commands, signature or footer.
fn letter(placed: &[(&Item, Part)]) -> String {
    let (mut letter, mut has_news, mut gap) = (String::new(), false, Gap::Wrap);
    for &(item, part) in placed {
        gap = gap.max(item.gap);
        let is_private = matches!(
            item.kind,
            Kind::Echo(_)
                | Kind::Conditional(_)
                | Kind::Tries(_)
                | Kind::Command(Command::Act(_) | Command::Seal(_) | Command::Open(_))
        );
        let is_left_out = matches!(part, Part::Signature | Part::Command)
            || is_private
            || item.gap == Gap::WrappedQuote
            || item.text == "--"
            || item.text.starts_with('[') && item.kind == Kind::Introduction;
        if is_left_out {
            continue;
        }
        if !letter.is_empty() {
            letter += match gap {
                Gap::Wrap => " ",
                Gap::Line => "\n",
                _ => "\n\n",
            };
        }
        letter += &item.text;
        has_news |= matches!(item.kind, Kind::Prose | Kind::Pleasantry);
        gap = Gap::Wrap;
    }
    if has_news { letter } else { String::new() }
}
