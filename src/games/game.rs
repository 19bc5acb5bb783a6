use rand::rngs::StdRng;

use super::{OptionSpec, Options, Refusal, Rules};

type StartFn = fn(options: &Options, version: u32) -> Result<Box<dyn Rules>, Refusal>;

/// A line in the list of games.
pub struct Game {
    /// As in `new secret-agent`.
    pub name: &'static str,
    pub title: &'static str,
    /// One sentence for someone choosing a game.
    pub summary: &'static str,
    /// The rules page, in Markdown: the one text for the site, the `rules` mail and the docs.
    pub rules_page: &'static str,
    /// Written in each record. It rises with any change to how a record replays, and
    /// [`Game::start`] goes on playing every earlier version as it was.
    pub version: u32,
    pub options: &'static [OptionSpec],
    /// Whether a whole line has the shape of one of this game's actions, in any position. It is how
    /// a move in a mail is told from prose, so it says no to ordinary words.
    pub is_action: fn(line: &str) -> bool,
    /// Draws whatever the options leave to chance, and fills in what follows from the number of
    /// players. `options` has every one of [`Game::options`], in canonical form.
    pub draw: fn(options: &mut Options, players: usize, rng: &mut StdRng),
    /// Sets up a game from drawn options, under a version of its rules that it [knows](Game::knows).
    pub start: StartFn,
}

impl Game {
    /// Whether its moves and secrets are any text that a player likes.
    pub fn takes_free_text(&self) -> bool {
        (self.is_action)("move as I please")
    }

    /// Whether it can play this version of its rules.
    pub fn knows(&self, version: u32) -> bool {
        (1..=self.version).contains(&version)
    }
}
