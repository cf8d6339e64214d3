//! Turns the text of a proof into the operations of a stack machine.
//!
//! Compressed proofs are decoded here, and the other forms in [`uncompressed`].

use std::ops::Range;

use crate::database::lexer::{Lexer, Located};
use crate::database::{Database, Fault, LabelId};
use crate::uncompressed;

#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Push a hypothesis, or apply an assertion. The label is active at the theorem.
    Cite(LabelId),
    /// Remember the top of the stack. It always follows a step.
    Save,
    /// Push what an earlier `Save` remembered; they count from zero.
    Recall(usize),
    /// Push a `?`.
    Unknown,
    /// Exchange two entries of the stack; they count from zero at its bottom.
    Swap(usize, usize),
}

/// Calls `run` on each operation of `text`, a proof of `theorem`.
pub fn decode(
    database: &Database,
    theorem: LabelId,
    text: &[u8],
    run: impl FnMut(Op) -> Result<(), Fault>,
) -> Result<(), Located> {
    let mut lexer = Lexer::new(text);
    match lexer.token()? {
        None => Err((0..text.len(), Fault::EmptyProof)),
        Some(token) if &text[token.clone()] == b"(" => {
            let labels = label_list(database, theorem, &mut lexer, token)?;
            letters(&labels, &mut lexer, run)
        }
        Some(_) => uncompressed::decode(database, theorem, text, run),
    }
}

/// The statement called `name`, if the proof of `theorem` may cite it.
pub(crate) fn resolve(
    database: &Database,
    theorem: LabelId,
    name: &[u8],
) -> Result<LabelId, Fault> {
    let shown = || String::from_utf8_lossy(name).into_owned();
    match database.lookup(name) {
        Some(label) if database.is_active(label, theorem) => Ok(label),
        Some(label) if label < theorem => Err(Fault::InactiveHypothesis(shown())),
        Some(_) => Err(Fault::LaterLabel(shown())),
        None => Err(Fault::UnknownLabel(shown())),
    }
}

/// The mandatory hypotheses, then the labels between the parentheses.
fn label_list(
    database: &Database,
    theorem: LabelId,
    lexer: &mut Lexer,
    opening: Range<usize>,
) -> Result<Vec<LabelId>, Located> {
    let mandatory = &database[theorem].frame.hypotheses;
    let mut labels = Vec::with_capacity(mandatory.len() + 64);
    labels.extend_from_slice(mandatory);
    while let Some(token) = lexer.token()? {
        let name = &lexer.text[token.clone()];
        if name == b")" {
            return Ok(labels);
        }
        let label = resolve(database, theorem, name).map_err(|fault| (token.clone(), fault))?;
        if mandatory.binary_search(&label).is_ok() {
            return Err((token, Fault::ListedMandatory(database.label(label).to_owned())));
        }
        labels.push(label);
    }
    Err((opening, Fault::BadCompression("the list of labels is never closed")))
}

fn letters(
    labels: &[LabelId],
    lexer: &mut Lexer,
    mut run: impl FnMut(Op) -> Result<(), Fault>,
) -> Result<(), Located> {
    let mut high = 0_usize;
    let mut saved = 0;
    let mut can_save = false;
    let mut last = 0;
    while let Some(token) = lexer.token()? {
        for at in token {
            last = at;
            let bad = |cause| Err((at..at + 1, Fault::BadCompression(cause)));
            let op = match lexer.text[at] {
                letter @ b'U'..=b'Y' => {
                    high = high.saturating_mul(5).saturating_add(usize::from(letter - b'T'));
                    continue;
                }
                letter @ b'A'..=b'T' => {
                    let low = usize::from(letter - b'A');
                    match std::mem::take(&mut high).saturating_mul(20).saturating_add(low) {
                        n if n < labels.len() => Op::Cite(labels[n]),
                        n if n - labels.len() < saved => Op::Recall(n - labels.len()),
                        _ => return bad("this number is past the last label and saved step"),
                    }
                }
                b'Z' | b'?' if high > 0 => return bad("the number before this is unfinished"),
                b'Z' if can_save => Op::Save,
                b'Z' => return bad("`Z` must follow a step"),
                b'?' => Op::Unknown,
                _ => return bad("only capital letters and `?` may follow the labels"),
            };
            can_save = !matches!(op, Op::Save);
            saved += usize::from(!can_save);
            run(op).map_err(|fault| (at..at + 1, fault))?;
        }
    }
    match high {
        0 => Ok(()),
        _ => Err((last..last + 1, Fault::BadCompression("the last number is unfinished"))),
    }
}

/// Whether the stored proof of `theorem` holds a `?`.
pub fn is_open(database: &Database, theorem: LabelId) -> bool {
    let text = database.bytes(database[theorem].proof);
    let mut lexer = Lexer::new(text);
    let mut tokens = std::iter::from_fn(|| lexer.token().ok().flatten());
    text.contains(&b'?') && tokens.any(|token| text[token].contains(&b'?'))
}

/// The statements that `text`, a proof of `theorem`, cites.
pub fn citations(database: &Database, theorem: LabelId, text: &[u8]) -> Vec<LabelId> {
    let mut names = Vec::new();
    for word in uncompressed::words(text).map_while(Result::ok) {
        match &text[word] {
            b")" => break,
            // The word before is a local label or a target.
            b":" | b"=" => drop(names.pop()),
            name => names.push(name),
        }
    }
    let labels = names.into_iter().filter_map(|name| database.lookup(name));
    labels.filter(|&label| database.is_active(label, theorem)).collect()
}
