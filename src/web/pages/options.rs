//! A game's options: as a form's controls, as read back from them, and in words.

use super::fields::Fields;
use crate::{
    games::{Game, OptionKind, OptionSpec, Options},
    table::{
        clock::{self, read_span, span_in_words},
        table_options,
    },
};

/// What the form suggests for each of [`clock::OPTIONS`]. Mail and the API take any time.
const SPANS: [&[&str]; 3] = [
    &["1h", "12h", "1d", "2d", "3d", "5d", "7d", "14d", "30d", "none"],
    &["none", "3d", "10d", "30d", "50d", "100d"],
    &["none", "12h", "1d", "2d", "3d", "5d"],
];

pub struct Control {
    pub name: &'static str,
    pub title: &'static str,
    pub kind: ControlKind,
}

pub enum ControlKind {
    One(Vec<Choice>),
    Several(Vec<Choice>),
    Text { value: String, expected: &'static str },
}

pub struct Choice {
    pub value: &'static str,
    pub label: String,
    pub is_chosen: bool,
}

/// A control for each option, set as in `form` or else to its default.
pub fn controls<'a>(
    specs: impl IntoIterator<Item = &'a OptionSpec>,
    form: &Fields,
) -> Vec<Control> {
    specs.into_iter().map(|spec| control(spec, given(spec, form))).collect()
}

fn control(spec: &OptionSpec, given: Option<String>) -> Control {
    let value = given.unwrap_or_else(|| spec.default.into());
    let choice = |name: &'static str, label: &str| Choice {
        value: name,
        label: label.into(),
        is_chosen: value.split(',').any(|chosen| chosen == name),
    };
    let choices = |pairs: &[(&'static str, &str)]| pairs.iter().map(|p| choice(p.0, p.1)).collect();
    let kind = match (&spec.kind, clock::OPTIONS.iter().position(|clock| clock.name == spec.name)) {
        (_, Some(place)) => {
            let words = |span| span_words(span).unwrap_or_else(|| "None".into());
            ControlKind::One(SPANS[place].iter().map(|span| choice(span, &words(span))).collect())
        }
        (OptionKind::OneOf(pairs), _) => ControlKind::One(choices(pairs)),
        (OptionKind::SomeOf(pairs), _) => ControlKind::Several(choices(pairs)),
        (OptionKind::Flag, _) => ControlKind::One(choices(&[("true", "Yes"), ("false", "No")])),
        (OptionKind::Text { expected, .. }, _) => ControlKind::Text { value, expected },
    };
    Control { name: spec.name, title: spec.title, kind }
}

/// The options that a form gives. One that it leaves out, or leaves blank, keeps its default.
pub fn read(game: &Game, form: &Fields) -> Options {
    let mut options = Options::default();
    for spec in table_options(game) {
        let is_list = matches!(spec.kind, OptionKind::SomeOf(_));
        if let Some(value) = given(spec, form).filter(|value| is_list || !value.is_empty()) {
            options.set(spec.name, &*value);
        }
    }
    options
}

fn given(spec: &OptionSpec, form: &Fields) -> Option<String> {
    let name = format!("option-{}", spec.name);
    let values: Vec<&str> = form.all(&name).collect();
    (!values.is_empty()).then(|| values.join(","))
}

/// The clock, then each option that is not the default: "3 days per move".
pub fn terms(game: &Game, options: &Options) -> Vec<String> {
    let others =
        table_options(game).into_iter().filter(|spec| !clock::is_option(spec)).filter_map(|spec| {
            let value = options
                .0
                .get(spec.name)
                .map(ToString::to_string)
                .filter(|value| value != spec.default)?;
            let shown = match control(spec, Some(value)).kind {
                ControlKind::One(choices) | ControlKind::Several(choices) => {
                    let chosen = choices.into_iter().filter(|choice| choice.is_chosen);
                    chosen.map(|choice| choice.label).collect::<Vec<_>>().join(", ")
                }
                ControlKind::Text { value, .. } => value,
            };
            Some(format!("{}: {shown}", spec.title))
        });
    [clock::clock_in_words(options)].into_iter().chain(others).collect()
}

fn span_words(span: &str) -> Option<String> {
    read_span(span).map(span_in_words)
}
