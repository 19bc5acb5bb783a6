use super::{SecretChess, secret::Secret};
use crate::games::{
    Game, OptionKind, OptionSpec, Options, Refusal, Rules,
    chess::{Army, BLACK_ARMY, Board, WHITE_ARMY},
};

pub static SECRET_AGENT: Game = Game {
    name: "secret-agent",
    title: "Secret Agent Chess",
    summary: "Chess in which one of your opponent's minor pieces secretly works for you.",
    rules_page: include_str!("../../../docs/rules/secret-agent.md"),
    version: 1,
    options: &[WHITE_ARMY, BLACK_ARMY],
    is_action: super::deed::is_action,
    draw: |_, _, _| {},
    start: |options, _| start(options, &[Secret::Agent]),
};

pub static HIGH_LOW: Game = Game {
    name: "high-low",
    title: "High-Low Chess",
    summary: "Chess in which each player has secretly chosen whether to win, lose or draw.",
    rules_page: include_str!("../../../docs/rules/high-low.md"),
    start: |options, _| start(options, &[Secret::Intention]),
    ..SECRET_AGENT
};

pub static MULTIPLE_SECRETS: Game = Game {
    name: "multiple-secrets",
    title: "Multiple Secrets",
    summary: "Chess with two secret agents, a goal square, a target and an intention, or any of them.",
    rules_page: include_str!("../../../docs/rules/multiple-secrets.md"),
    options: &[SECRETS, PROMOTED_AGENT, WHITE_ARMY, BLACK_ARMY],
    start: |options, _| start(options, &secrets(options)),
    ..SECRET_AGENT
};

const SECRETS: OptionSpec = OptionSpec {
    name: "secrets",
    title: "Secrets",
    default: "agent,pawn,goal,target,intention",
    kind: OptionKind::SomeOf(&[
        ("agent", "Secret agent"),
        ("pawn", "Agent pawn"),
        ("goal", "Goal square"),
        ("target", "Target man"),
        ("intention", "Intention"),
    ]),
};

const PROMOTED_AGENT: OptionSpec = OptionSpec {
    name: "promoted_agent",
    title: "An agent pawn stays an agent when promoted",
    default: "true",
    kind: OptionKind::Flag,
};

fn secrets(options: &Options) -> Vec<Secret> {
    options.list(SECRETS.name).iter().filter_map(|name| Secret::named(name)).collect()
}

fn armies(options: &Options) -> [Army; 2] {
    [WHITE_ARMY, BLACK_ARMY]
        .map(|spec| options.text(spec.name).and_then(Army::named).unwrap_or(Army::FIDE))
}

fn start(options: &Options, secrets: &[Secret]) -> Result<Box<dyn Rules>, Refusal> {
    let armies = armies(options);
    if secrets.contains(&Secret::Agent) && armies.contains(&Army::CLOBBERERS) {
        return Err(Refusal(
            "The Colorbound Clobberers do not have four minor pieces, so Betza leaves them out of \
             games with a secret agent. Choose fide, nutty or rookies."
                .into(),
        ));
    }
    let promoted_agent = options.flag(PROMOTED_AGENT.name);
    Ok(Box::new(SecretChess::new(Board::new(armies), armies, secrets, promoted_agent)))
}

impl SecretChess {
    /// A game of Multiple Secrets from any position, for problems and benchmarks.
    pub fn from_fen(fen: &str, options: &Options) -> Option<Self> {
        let (armies, promoted_agent) = (armies(options), options.flag(PROMOTED_AGENT.name));
        Some(Self::new(Board::from_fen(fen, armies)?, armies, &secrets(options), promoted_agent))
    }
}
