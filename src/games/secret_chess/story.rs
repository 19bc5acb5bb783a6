//! A game told afterwards: as a list of moves, as PGN, and in remarks on what the secrets show.

use smol_str::format_smolstr;

use super::{
    SecretChess,
    agent::Rejectable,
    deed::{Deed, Said},
    secret::Secret,
};
use crate::{
    games::{
        Outcome, Steps, Written,
        chess::{Army, Board, Law, Pgn},
        numbering::number,
    },
    seal::{Seat, Secrets},
};

/// As Betza writes it: the rejected move in parentheses, then the agent's move.
pub(super) fn write(steps: &Steps, place: usize) -> Written {
    let agents_move = |place| steps.get(place)?.label.strip_prefix("declare ");
    let mut written = crate::games::numbering::numbered(steps, place);
    if steps[place].text == "allow" {
        // It is no move, and the moderator may have said it for the player.
        written = Written { number: None, text: "[allowed]".into() };
    } else if let Some(agent) = agents_move(place) {
        written.text = agent.into();
    }
    if agents_move(place + 1).is_some() {
        written.text = format_smolstr!("({})", written.text);
    }
    written
}

/// One PGN game up to each declaration, and the next from the position that it leaves.
pub(super) fn pgn(
    armies: [Army; 2],
    tags: &[(&str, &str)],
    steps: &Steps,
    outcome: Option<&Outcome>,
) -> Option<String> {
    let mut tags = tags.to_vec();
    if armies != [Army::FIDE; 2] {
        let [white, black] = armies.map(|army| army.title);
        tags.extend([("Variant", "Different Armies"), ("WhiteArmy", white), ("BlackArmy", black)]);
    }
    let mut board = Board::new(armies);
    let (mut text, mut game) = (String::new(), Pgn::starting_from(&board));
    let mut steps = steps.iter().map(|step| (step.seat, Said::parse(&step.text))).peekable();
    while let Some((_, Said::Move(spelt, demand))) = steps.next() {
        let (mv, _) = *board.read(spelt).ok()?.first()?;
        let declaration = steps.next_if(|(_, said)| matches!(said, Said::Declare { .. }));
        if let Some((seat, Said::Declare { agent, .. })) = declaration {
            let last = Rejectable { man: board.man_on(mv.from)?, before: board, mv };
            let flipped = last.flipped();
            let (mv, _) = *flipped.read(agent).ok()?.first()?;
            board = flipped.after(mv);
            let (seat, rejected, label) = (seat.title(), last.numbered(), flipped.label(mv));
            let event = format!("{seat} rejects {rejected}, and the agent plays {label}");
            game.comment(&format!("{event}. Play goes on in the next game."));
            text += &std::mem::replace(&mut game, Pgn::starting_from(&board)).finish(&tags, None);
            game.comment(&format!("{event}."));
        } else {
            game.push(&board, &board.san(mv));
            board.play(mv);
            if let Some(demand) = demand {
                game.comment(demand.words().trim());
            }
        }
    }
    Some(text + &game.finish(&tags, outcome))
}

impl SecretChess {
    pub(super) fn remark_on(&self, seat: Seat, deed: Deed, all: &Secrets) -> Option<String> {
        let who = seat.title();
        let named = |secret: Secret| secret.known_square(seat, all);
        let chance =
            self.rejectable.as_ref().filter(|last| named(last.secret()) == Some(last.man.home));
        let mut remarks = Vec::new();
        if let Some(last) = chance {
            let (name, home, rejected) = (last.man.kind.name(), last.man.home, last.numbered());
            remarks.push(match deed {
                Deed::Declare(_) => {
                    format!("{who} declared the {name} from {home}, rejecting {rejected}.")
                }
                _ => format!("{who} could have rejected {rejected}, and let it stand."),
            });
        }
        if let Deed::Move(mv, _) = deed
            && let Some(taken) = self.board.victim(mv).and_then(|at| self.board.man_on(at))
        {
            let roles =
                [(Secret::Agent, "agent"), (Secret::Pawn, "agent"), (Secret::Target, "target")];
            let (number, san) = (number(self.board.move_number(), seat), self.board.san(mv));
            let lost = roles.iter().filter(|(secret, _)| named(*secret) == Some(taken.home));
            remarks.extend(lost.map(|(_, role)| {
                let (name, home) = (taken.kind.name(), taken.home);
                format!("With {number} {san}, {who} took their own {role}, the {name} from {home}.")
            }));
        }
        (!remarks.is_empty()).then(|| remarks.join(" "))
    }
}
