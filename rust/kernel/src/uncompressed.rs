//! Decodes a proof that spells out its steps: normal, `/packed`, `/explicit`, or both of the last.
//!
//! A step is written `local:target=source`, and only its source is required.
//!
//! - The *source* is a label, a local label or `?`.
//! - A *local label* names the step, so that later steps can have it as their source.
//! - The *target* is the hypothesis that the step is for. Steps with targets may come in any order.
//!
//! Local labels and targets only copy and swap entries of the stack. Those have been proved, and
//! the machine checks each application as always, so no mistake here could prove anything new.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::database::lexer::{Lexer, Located};
use crate::database::{Database, Fault, LabelId};
use crate::decode::{Op, resolve};

struct NormalStep {
    local: Option<Range<usize>>,
    target: Option<Range<usize>>,
    source: Range<usize>,
}

/// Calls `run` on each operation of `text`, a proof of `theorem`.
pub fn decode(
    database: &Database,
    theorem: LabelId,
    text: &[u8],
    mut run: impl FnMut(Op) -> Result<(), Fault>,
) -> Result<(), Located> {
    let mut locals = FxHashMap::<&[u8], usize>::default();
    // The target of each entry of the stack. It stays empty unless the first step has a target.
    let mut targets = Vec::<Range<usize>>::new();
    let mut is_explicit = None;
    let mut words = words(text).peekable();
    while let Some(NormalStep { local, target, source }) = step(text, &mut words)? {
        let here = |fault| (source.clone(), fault);
        if *is_explicit.get_or_insert(target.is_some()) != target.is_some() {
            return Err(here(Fault::BadStep("either every step has a target, or none has")));
        }
        let op = match (&text[source.clone()], locals.get(&text[source.clone()])) {
            (b"?", _) => Op::Unknown,
            (_, Some(&saved)) => Op::Recall(saved),
            (name, None) => Op::Cite(resolve(database, theorem, name).map_err(here)?),
        };
        if let (Op::Cite(label), Some(_)) = (op, &target) {
            pop_in_order(database, label, text, &mut targets, &mut run)?;
        }
        targets.extend(target);
        run(op).map_err(here)?;

        let Some(local) = local else { continue };
        let name = &text[local.clone()];
        let number = locals.len();
        if matches!(op, Op::Recall(_)) || matches!(op, Op::Cite(l) if database[l].is_hypothesis()) {
            return Err((local, Fault::BadStep("only an assertion or `?` may have a local label")));
        }
        let is_visible = |label| label == theorem || database.is_active(label, theorem);
        if database.lookup(name).is_some_and(is_visible) || locals.insert(name, number).is_some() {
            return Err((local, Fault::LabelTaken(String::from_utf8_lossy(name).into_owned())));
        }
        run(Op::Save).map_err(here)?;
    }
    Ok(())
}

/// Swaps the entries that `label` is about to take, until their targets are its hypotheses in
/// order, and then drops those targets. If the stack is too short, the machine will report it.
fn pop_in_order(
    database: &Database,
    label: LabelId,
    text: &[u8],
    targets: &mut Vec<Range<usize>>,
    mut run: impl FnMut(Op) -> Result<(), Fault>,
) -> Result<(), Located> {
    let hypotheses = &database[label].frame.hypotheses;
    let Some(base) = targets.len().checked_sub(hypotheses.len()) else { return Ok(()) };
    let mut at = base;
    // Each turn finds one entry in its place, or puts one there.
    while let Some(target) = targets.get(at).cloned() {
        let name = &text[target.clone()];
        let number = database.lookup(name).and_then(|id| hypotheses.binary_search(&id).ok());
        match number.map(|number| base + number) {
            Some(place) if place == at => at += 1,
            Some(place) if text[targets[place].clone()] != *name => {
                targets.swap(at, place);
                run(Op::Swap(at, place)).map_err(|fault| (target, fault))?;
            }
            _ => {
                let label = database.label(label).into();
                let name = String::from_utf8_lossy(name);
                return Err((target, Fault::WrongTarget { label, target: name.into_owned() }));
            }
        }
    }
    targets.truncate(base);
    Ok(())
}

/// The tokens of `text`, with each `:` and `=` as a word of its own.
pub fn words(text: &[u8]) -> impl Iterator<Item = Result<Range<usize>, Located>> {
    let mut lexer = Lexer::new(text);
    let mut rest = 0..0;
    std::iter::from_fn(move || {
        if Range::is_empty(&rest) {
            match lexer.token().transpose()? {
                Ok(token) => rest = token,
                Err(error) => return Some(Err(error)),
            }
        }
        let mark = text[rest.clone()].iter().position(|byte| matches!(byte, b':' | b'='));
        let start = rest.start;
        rest.start += mark.map_or(rest.len(), |before| before.max(1));
        Some(Ok(start..rest.start))
    })
}

/// The next step, or `None` at the end of the proof.
fn step(
    text: &[u8],
    words: &mut std::iter::Peekable<impl Iterator<Item = Result<Range<usize>, Located>>>,
) -> Result<Option<NormalStep>, Located> {
    let Some(mut word) = words.next().transpose()? else { return Ok(None) };
    let mut name_before = |mark: &[u8]| {
        let is_mark =
            |next: &Result<_, _>| next.clone().is_ok_and(|at: Range<_>| &text[at] == mark);
        let Some(Ok(mark)) = words.next_if(is_mark) else { return Ok(None) };
        if !text[word.clone()].iter().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(c)) {
            let name = String::from_utf8_lossy(&text[word.clone()]).into_owned();
            return Err((word.clone(), Fault::IllegalLabel(name)));
        }
        let next = words.next().ok_or((mark, Fault::BadStep("a label must follow this")))??;
        Ok(Some(std::mem::replace(&mut word, next)))
    };
    let local = name_before(b":")?;
    let target = name_before(b"=")?;
    if matches!(text[word.start], b':' | b'=') {
        return Err((word, Fault::BadStep("the form of a step is `local:target=label`")));
    }
    Ok(Some(NormalStep { local, target, source: word }))
}
