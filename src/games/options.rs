//! The options of a game: as people give them, and in the canonical form that records hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Refusal, either, excerpt};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "an option is text, a whole number, true or false, or a list of text"
)]
pub enum OptionValue {
    Flag(bool),
    Number(u32),
    Text(SmolStr),
    List(Vec<SmolStr>),
}

impl From<&str> for OptionValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// As it would be written in a command.
impl std::fmt::Display for OptionValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => items.join(",").fmt(f),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Options(pub BTreeMap<SmolStr, OptionValue>);

impl Options {
    pub fn set(&mut self, name: &str, value: impl Into<OptionValue>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.0.get(name)? {
            OptionValue::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        match self.0.get(name)? {
            OptionValue::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&OptionValue::Flag(true))
    }

    pub fn list(&self, name: &str) -> &[SmolStr] {
        match self.0.get(name) {
            Some(OptionValue::List(items)) => items,
            _ => &[],
        }
    }

    /// Checks these options against `specs`, and gives one in canonical form for each spec.
    pub fn settle(&self, specs: &[&OptionSpec]) -> Result<Self, Refusal> {
        let mut settled = Self::default();
        for (name, value) in &self.0 {
            let spelt = name.to_ascii_lowercase().replace('-', "_");
            let Some(spec) = specs.iter().find(|spec| spec.name == spelt) else {
                let names = either(specs.iter().map(|spec| spec.name));
                let name = excerpt(name);
                return Err(Refusal(format!("This game has no option \"{name}\". Use {names}.")));
            };
            settled.set(spec.name, spec.read(&value.to_string())?);
        }
        for spec in specs {
            if !settled.0.contains_key(spec.name) {
                settled.set(spec.name, spec.read(spec.default)?);
            }
        }
        Ok(settled)
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Options {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// Describes an option well enough for any door to ask for it and check it.
pub struct OptionSpec {
    pub name: &'static str,
    /// Its label in a form.
    pub title: &'static str,
    /// As it would be written in a command.
    pub default: &'static str,
    pub kind: OptionKind,
}

/// Values come as pairs of the canonical spelling and a label.
pub enum OptionKind {
    OneOf(&'static [(&'static str, &'static str)]),
    /// One or more, kept in this order.
    SomeOf(&'static [(&'static str, &'static str)]),
    Flag,
    /// Anything else. `read` gives the canonical value, or `None` if the text is not `expected`.
    Text {
        expected: &'static str,
        read: fn(&str) -> Option<OptionValue>,
    },
}

impl OptionSpec {
    fn read(&self, text: &str) -> Result<OptionValue, Refusal> {
        let text = text.trim();
        let value = match self.kind {
            OptionKind::OneOf(values) => place(values, text).map(|i| values[i].0.into()),
            OptionKind::SomeOf(values) => some_of(values, text),
            OptionKind::Flag => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" => Some(OptionValue::Flag(true)),
                "false" | "no" | "off" => Some(OptionValue::Flag(false)),
                _ => None,
            },
            OptionKind::Text { read, .. } => read(text),
        };
        value.ok_or_else(|| {
            let names = |values: &[(&str, &str)]| either(values.iter().map(|(value, _)| *value));
            let expected = match self.kind {
                OptionKind::OneOf(values) => names(values),
                OptionKind::SomeOf(values) => format!("one or more of {}", names(values)),
                OptionKind::Flag => "true or false".into(),
                OptionKind::Text { expected, .. } => expected.into(),
            };
            let text = excerpt(text);
            Refusal(format!("The option {} cannot be \"{text}\". Use {expected}.", self.name))
        })
    }
}

fn place(values: &[(&str, &str)], text: &str) -> Option<usize> {
    values.iter().position(|(value, label)| {
        value.eq_ignore_ascii_case(text) || label.eq_ignore_ascii_case(text)
    })
}

fn some_of(values: &[(&str, &str)], text: &str) -> Option<OptionValue> {
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let places: std::collections::BTreeSet<usize> =
        items.map(|item| place(values, item)).collect::<Option<_>>()?;
    (!places.is_empty())
        .then(|| OptionValue::List(places.iter().map(|&i| values[i].0.into()).collect()))
}
