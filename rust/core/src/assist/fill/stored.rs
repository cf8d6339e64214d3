//! Completes a stored proof that holds a `?`.

use rustc_hash::FxHashMap;

use super::{Aids, CitableLines, Filling, WorkNames, Written, fill};
use crate::proof::Draft;
use crate::search::Finding;
use crate::search::best_first::Searcher;
use crate::term::Context;

/// Completes the stored proof of the context's theorem. Its gaps are called `?1`, `?2` and so on.
pub fn complete(searcher: &mut Searcher, mut context: Context, aids: Aids) -> Finding {
    let theory = searcher.theory;
    let database = &*searcher.theory.database;
    let (mut draft, root) = match Draft::stored(theory, &mut context) {
        Ok(read) => read,
        Err(error) => return Err(error.into()).into(),
    };
    let written = draft.below(&[root]);
    let gaps = draft.gaps(&[root]);
    let places: FxHashMap<_, _> = written.iter().copied().zip(0_usize..).collect();
    let reach = searcher.settings.steps.nearby_lines;
    let facts = |gap| {
        let nearby = &written[places[&gap].saturating_sub(reach)..places[&gap]];
        CitableLines { named: &[], nearby, hints: &[] }
    };
    // A proof that is nothing but `?` has no steps to remember or to report on.
    let has_steps = !draft.is_gap(root);
    let mut steps = Vec::new();
    if has_steps {
        let proof = database[theory[context.theorem].label].proof;
        let before = &database.sources()[proof.file as usize].text[..proof.start as usize];
        let line_number = 1 + memchr::memchr_iter(b'\n', before).count();
        for (number, &line) in (1..).zip(&gaps) {
            let name = format!("?{number}");
            steps.push(Written { name, line_number, line, gaps: vec![line], fault: None });
        }
    }
    let task = Filling {
        goal: Some(root),
        roots: &[root],
        wanted: gaps.into_iter().collect(),
        facts: &facts,
        choices: &[],
        written_lines: draft.line_count(),
        aids: Aids { memory: aids.memory.filter(|_| has_steps), ..aids },
    };
    let filled = fill(searcher, &mut context, &mut draft, &task, &steps);
    let proof = filled.proof(searcher, &mut context, &mut draft, root);
    let gaps = WorkNames::new(theory).spell_gaps(&mut context, &mut draft, &[root]);
    Finding { gaps, steps: filled.steps, ..proof.into() }
}
