//! The lists that follow `commit`, `try` and `if`.

use crate::games::Refusal;

/// More than a seat may have unopened.
const MAX_COMMITMENTS: usize = 128;
/// More than any position has moves.
const MAX_TRIES: usize = 256;
/// More than a seat can save.
const MAX_CONDITIONAL_PAIRS: usize = 500;

/// Refuses conditional moves that have too many actions in all, counting both sides'.
pub fn check_conditional_moves(actions: usize) -> Result<(), Refusal> {
    if actions > 2 * MAX_CONDITIONAL_PAIRS {
        return Err(Refusal(format!(
            "Send at most {MAX_CONDITIONAL_PAIRS} conditional moves at a time."
        )));
    }
    Ok(())
}

pub fn pairs(text: &str) -> Result<Vec<(String, String)>, Refusal> {
    if text.split_whitespace().nth(MAX_COMMITMENTS).is_some() {
        return Err(Refusal(format!("Commit to at most {MAX_COMMITMENTS} slips at a time.")));
    }
    let pair =
        |word: &str| word.split_once('=').map(|(a, b)| (a.to_ascii_lowercase(), b.to_owned()));
    let pairs: Option<Vec<_>> = text.split_whitespace().map(pair).collect();
    pairs
        .filter(|pairs| !pairs.is_empty())
        .ok_or_else(|| Refusal("Give each slip's commitment: commit SLIP=COMMITMENT".into()))
}

pub fn tries(text: &str) -> Result<Vec<String>, Refusal> {
    let words = text.split([',', ';', ' ']).filter(|word| !["", "or"].contains(word));
    let tries: Vec<String> = words.take(MAX_TRIES + 1).map(str::to_owned).collect();
    if tries.len() > MAX_TRIES {
        return Err(Refusal(format!("List at most {MAX_TRIES} moves to try.")));
    }
    if tries.is_empty() {
        return Err(Refusal("List the moves to try, best first: try Qh5, Bc4, e4".into()));
    }
    Ok(tries)
}

/// Reads what follows the first `if` of `if Nf6 then e5, if Nd5 then c4`.
pub fn conditions(text: &str) -> Result<Vec<String>, Refusal> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let usage = || {
        Refusal(
            "Write a conditional move as: if Nf6 then e5. To go deeper, add to the line: \
             if Nf6 then e5, if Nd5 then c4. To clear them all, write: if none"
                .into(),
        )
    };
    let mut actions = vec![Vec::new()];
    for word in text.split([',', ';', ' ']).filter(|word| !["", "and"].contains(word)) {
        match (word.to_ascii_lowercase().as_str(), actions.len() % 2) {
            ("then", 1) | ("if", 0) => actions.push(Vec::new()),
            ("then" | "if", _) => return Err(usage()),
            _ => actions.last_mut().into_iter().for_each(|words| words.push(word)),
        }
        check_conditional_moves(actions.len())?;
    }
    if actions.len() % 2 == 1 || actions.iter().any(Vec::is_empty) {
        return Err(usage());
    }
    Ok(actions.iter().map(|words| words.join(" ")).collect())
}
