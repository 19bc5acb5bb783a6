//! "Did you mean 2. Nf3?", and the `yes` that answers it.

use serde::{Deserialize, Serialize};

use super::errand::Errand;
use crate::{
    mail::{Post, read::Instruction},
    moderator::{About, Result},
    store::{Effect, FollowUp},
    table::{Command, View},
};

/// Commands for one game, or for none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub about: About,
    /// The turn that their writer saw.
    pub turn: Option<u32>,
    /// The game's tag, if they came in a mail about many games.
    pub tag: Option<String>,
    pub instructions: Vec<Instruction>,
    progress: Option<Progress>,
}

/// What a seat has done so far, by any door. Once that changes, a question to it is void.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Progress {
    steps: u32,
    has_sealed: bool,
    has_offered: bool,
}

impl Progress {
    fn of(view: &View) -> Option<Self> {
        let (fold, seat) = (view.fold(), view.seat()?);
        let (steps, has_sealed) = (fold.steps().taken_by(seat), fold.has_sealed(seat));
        Some(Self { steps, has_sealed, has_offered: fold.offers().contains(seat) })
    }
}

impl Job {
    pub fn new(
        about: About,
        turn: Option<u32>,
        view: Option<&View>,
        instructions: Vec<Instruction>,
    ) -> Self {
        Self { about, turn, tag: None, instructions, progress: view.and_then(Progress::of) }
    }

    pub fn lines(&self) -> Vec<String> {
        self.instructions.iter().map(|instruction| instruction.text.clone()).collect()
    }

    /// Each command for people, with any tag.
    pub fn shown(&self) -> impl Iterator<Item = String> {
        let tag = self.tag.as_ref().map(|tag| format!(" in {tag}")).unwrap_or_default();
        self.instructions.iter().map(move |instruction| format!("{}{tag}", instruction.shown))
    }
}

impl Post {
    pub(super) async fn ask_question(
        &self,
        mut errand: Errand<'_>,
        jobs: Vec<Job>,
        why: Option<String>,
    ) -> Result<()> {
        errand.question = jobs;
        self.reply_only(&errand, Effect::Other, why.into_iter().collect()).await
    }

    /// What the mail that is answered asked about, less whatever has been overtaken since.
    pub(super) async fn open_question(&self, errand: &Errand<'_>) -> Result<Vec<Job>> {
        let mut open = Vec::new();
        for job in self.answered::<Vec<Job>>(errand, FollowUp::Question).await?.unwrap_or_default()
        {
            let view = self.view_about(job.about, errand.player).await?;
            if view.as_ref().and_then(Progress::of) == job.progress {
                open.push(job);
            }
        }
        Ok(open)
    }

    /// Answers a `yes` that no question waits for. It may be meant for an invitation or an offer.
    pub(super) async fn answer_stray_yes(
        &self,
        errand: Errand<'_>,
        view: Option<&View>,
    ) -> Result<()> {
        let meant = match view.filter(|_| errand.proof.mark.is_none()) {
            Some(view) if view.is_invited() => Some(("accept", "to accept the game")),
            Some(view) if view.has_offer() && view.table_commands().contains(&Command::Draw) => {
                Some(("draw", "to accept the draw"))
            }
            None if matches!(errand.proof.about, About::Event(_)) => {
                Some(("accept", "to take part"))
            }
            _ => None,
        };
        let Some((text, shown)) = meant else {
            let why = "That mail has no question that is waiting for yes. A later question, or \
                       anything that you did in the game since, cancels one. Write the move or \
                       command itself.";
            return self.refuse(errand, Effect::Other, why.into()).await;
        };
        let instruction = Instruction { text: text.into(), shown: shown.into() };
        let job = Job::new(errand.proof.about, errand.turn, view, vec![instruction]);
        self.ask_question(errand, vec![job], None).await
    }
}
