//! What a seat has to seal, as data, so that every door and client can ask for it and check it.

use rand::{rngs::StdRng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::collections::BTreeMap;

use super::{Refusal, all_of, either, excerpt};
use crate::{diagram::Square, seal::SlipName};

/// A whole seal is one answer to each question.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Choices {
    pub questions: Vec<Question>,
    /// Names that answer every question at once.
    pub presets: Vec<Preset>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Question {
    /// As in `seal agent=g1`.
    #[schema(value_type = String)]
    pub name: SlipName,
    /// "Which of Black's pieces is your secret agent?"
    pub prompt: String,
    /// With none, the answer is any text, sealed as a slip of the question's name.
    pub answers: Vec<Answer>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Answer {
    /// As in `seal g1`.
    #[schema(value_type = String)]
    pub value: SmolStr,
    /// "the knight on g1"
    pub label: String,
    /// Other spellings, such as `KN`.
    #[schema(value_type = Vec<String>)]
    pub aliases: Vec<SmolStr>,
    /// The square to point at to choose it.
    #[schema(value_type = Option<String>)]
    pub square: Option<Square>,
    /// The slips that it seals. Every answer to a question seals the same names.
    #[schema(value_type = BTreeMap<String, String>)]
    pub slips: BTreeMap<SlipName, SmolStr>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Preset {
    /// As in `seal nutty`.
    #[schema(value_type = String)]
    pub name: SmolStr,
    pub label: String,
    /// One for each question, in order.
    #[schema(value_type = Vec<String>)]
    pub answers: Vec<SmolStr>,
}

impl Answer {
    /// An answer that is sealed as it stands, in one slip.
    pub fn plain(slip: &SlipName, value: impl Into<SmolStr>, label: impl Into<String>) -> Self {
        let value = value.into();
        let slips = BTreeMap::from([(slip.clone(), value.clone())]);
        Self { value, label: label.into(), aliases: Vec::new(), square: None, slips }
    }

    fn is_called(&self, word: &str) -> bool {
        self.aliases.iter().chain([&self.value]).any(|name| name.eq_ignore_ascii_case(word))
    }
}

impl Question {
    pub fn slips(&self) -> Vec<SlipName> {
        match self.answers.first() {
            Some(answer) => answer.slips.keys().cloned().collect(),
            None => vec![self.name.clone()],
        }
    }

    /// The answers that agree with every slip whose value `known` gives.
    pub fn candidates<'a>(
        &self,
        known: impl Fn(&SlipName) -> Option<&'a SmolStr>,
    ) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(move |answer| {
            answer.slips.iter().all(|(slip, value)| known(slip).is_none_or(|known| known == value))
        })
    }

    fn values(&self) -> String {
        either(self.answers.iter().map(|answer| &answer.value))
    }
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        self.questions.is_empty()
    }

    /// The names of the slips that make a whole seal.
    pub fn slips(&self) -> Vec<SlipName> {
        self.questions.iter().flat_map(Question::slips).collect()
    }

    /// Each answer's value for one slip. Free text has none.
    pub fn values_of<'a>(&'a self, slip: &'a SlipName) -> impl Iterator<Item = &'a SmolStr> {
        self.questions.iter().flat_map(|q| &q.answers).filter_map(|answer| answer.slips.get(slip))
    }

    /// The slip to seal, if the answer is any text.
    pub fn free_text(&self) -> Option<&SlipName> {
        self.questions.iter().find(|question| question.answers.is_empty()).map(|q| &q.name)
    }

    /// Whether some whole seal agrees with every slip whose value `known` gives.
    pub fn admit<'a>(&self, known: impl Fn(&SlipName) -> Option<&'a SmolStr>) -> bool {
        self.questions.iter().all(|question| {
            question.answers.is_empty() || question.candidates(&known).next().is_some()
        })
    }

    /// How to write a seal, with capitals for what is to be filled in.
    pub fn pattern(&self) -> String {
        match &self.questions[..] {
            [only] if only.answers.is_empty() => "seal TEXT".into(),
            [_] => "seal CHOICE".into(),
            several => {
                several.iter().fold("seal".into(), |text, q| format!("{text} {}=CHOICE", q.name))
            }
        }
    }

    /// Reads what follows `seal` as the slips of a whole seal. `random` draws a choice card, for
    /// one question or for all that are not otherwise answered.
    pub fn read(&self, text: &str, rng: &mut StdRng) -> Result<Vec<(SlipName, SmolStr)>, Refusal> {
        if let Some(slip) = self.free_text() {
            return match text {
                "" => Err(Refusal("Write your secret after the word: seal TEXT.".into())),
                text => Ok(vec![(slip.clone(), text.into())]),
            };
        }
        let text = text.replace([',', ';'], " ").replace(':', "=");
        let text = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let mut words: Vec<&str> = text.trim_end_matches(['.', '!']).split_whitespace().collect();
        let whole = words.join(" ");
        let is_named = |preset: &&Preset| {
            let names =
                [preset.name.as_str(), &*preset.label, preset.label.trim_start_matches("the ")];
            names.iter().any(|name| name.eq_ignore_ascii_case(&whole))
        };
        if let Some(preset) = self.presets.iter().find(is_named) {
            words = preset.answers.iter().map(SmolStr::as_str).collect();
        }

        let is_random = |word: &str| word.eq_ignore_ascii_case("random");
        let mut chosen: Vec<Option<&Answer>> = vec![None; self.questions.len()];
        for word in words.iter().filter(|word| !is_random(word)) {
            let (place, value) = self.question_for(word)?;
            let question = &self.questions[place];
            let answer = match is_random(value) {
                true => question.answers.choose(rng),
                false => question.answers.iter().find(|answer| answer.is_called(value)),
            };
            let name = &question.name;
            let answer = answer.ok_or_else(|| {
                let value = excerpt(value);
                Refusal(format!("Your {name} cannot be \"{value}\". Choose {}.", question.values()))
            })?;
            if chosen[place].replace(answer).is_some() {
                return Err(Refusal(format!("That gives your {name} twice. {}", self.advice())));
            }
        }

        let draw_rest = words.iter().any(|word| is_random(word));
        let mut slips = Vec::new();
        for (question, answer) in self.questions.iter().zip(chosen) {
            let answer = answer.or_else(|| question.answers.choose(rng).filter(|_| draw_rest));
            let answer = answer.ok_or_else(|| {
                Refusal(format!("That does not give your {}. {}", question.name, self.advice()))
            })?;
            slips.extend(answer.slips.clone());
        }
        Ok(slips)
    }

    /// The question that `name=value` names, or the only one that a bare value could answer.
    fn question_for<'a>(&self, word: &'a str) -> Result<(usize, &'a str), Refusal> {
        let (name, value) = word.split_once('=').map_or((None, word), |(n, v)| (Some(n), v));
        let fits = |question: &Question| match name {
            Some(name) => question.name.as_str().eq_ignore_ascii_case(name),
            None => {
                self.questions.len() == 1 || question.answers.iter().any(|a| a.is_called(value))
            }
        };
        let places: Vec<usize> =
            (0..self.questions.len()).filter(|&i| fits(&self.questions[i])).collect();
        let word = excerpt(word);
        let cause = match places[..] {
            [place] => return Ok((place, value)),
            [] => format!("\"{word}\" is not one of your choices."),
            _ => {
                let names = either(places.iter().map(|&i| self.questions[i].name.as_str()));
                format!("\"{word}\" could be your {names}.")
            }
        };
        Err(Refusal(format!("{cause} {}", self.advice())))
    }

    fn advice(&self) -> String {
        let each =
            all_of(self.questions.iter().map(|q| format!("your {} is {}", q.name, q.values())));
        let whole = self.presets.iter().map(|preset| preset.name.as_str()).chain(["random"]);
        format!("Write {}, where {each}; or seal {}.", self.pattern(), either(whole))
    }
}
