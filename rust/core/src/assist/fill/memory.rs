//! Keeps the proofs of steps, so that nothing proved is searched for twice.
//!
//! A proof is kept as text, with labels by name and the facts that it cites by formula, so it
//! outlasts edits to the worksheet and to the database. Nothing here is trusted: a proof that comes
//! back is unified and has its `$d` conditions checked, and the kernel sees the finished whole.
//!
//! The text's first line numbers the steps that prove the gaps. Each further line is one step, as
//! `label;shared;premises;formula`, where the formula is a list of tokens. A fact has no label.

use std::fmt::Write;
use std::sync::{Mutex, Once, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::search::Found;
use crate::policy::Cache;
use crate::proof::{Draft, Inference, LineId, MAX_NODES, Outline, StepId, Warrant};
use crate::term::{Citation, Context, TermId, Theory, Token};

/// The version of the text. It is part of every key, so files of other versions are never read.
const FORMAT: u32 = 1;
/// One formula keeps this many proofs, since each may cite other facts.
const PROOFS: usize = 4;
/// The most bytes that stay in memory.
const MAX_BYTES: usize = 256 << 20;

pub struct StepMemory {
    /// It names the model and the options, and goes into every key. So no run recalls a proof that
    /// another model has found.
    salt: String,
    kept: Mutex<Kept>,
    disk: Option<Cache>,
    pruning: Once,
}

#[derive(Default)]
struct Kept {
    /// By key: the texts, the latest first, with an empty line between two.
    texts: FxHashMap<u128, String>,
    bytes: usize,
}

/// The gaps that a proof is wanted for, in their draft.
pub(super) struct Wanted<'a> {
    pub theory: &'a Theory,
    pub context: &'a mut Context,
    pub draft: &'a mut Draft,
    pub gaps: &'a [LineId],
    /// A run without a time limit must repeat exactly, so it leaves the disk alone.
    pub uses_disk: bool,
}

impl StepMemory {
    pub fn new(salt: String, disk: Option<Cache>) -> Self {
        Self { salt, kept: Mutex::default(), disk, pruning: Once::new() }
    }

    /// The key for the proofs of some gaps. It must be computed while they are still open, since a
    /// proof binds their work variables.
    pub(super) fn key(&self, wanted: &mut Wanted) -> Option<u128> {
        let Wanted { theory, context, draft, gaps, .. } = wanted;
        let formulas: Vec<_> = gaps.iter().map(|&gap| draft[gap].formula).collect();
        let mut text = format!("{FORMAT} {}", self.salt);
        for goal in draft.bindings.canonical_all(&mut context.terms, &formulas, MAX_NODES)? {
            text.extend(["\n", &theory.spell(&context.terms, goal)]);
        }
        Some(xxh3_128(text.as_bytes()))
    }

    /// The texts of the proofs under `key`, the latest first.
    pub(super) fn texts(&self, key: u128, uses_disk: bool) -> Vec<String> {
        let kept =
            self.kept.lock().unwrap_or_else(PoisonError::into_inner).texts.get(&key).cloned();
        let from_disk = || {
            let words = self.disk.as_ref().filter(|_| uses_disk)?.load(key)?;
            String::from_utf8(bytemuck::cast_slice(&words).to_vec()).ok()
        };
        let all = kept.or_else(from_disk).unwrap_or_default();
        all.trim_end().split("\n\n").filter(|text| !text.is_empty()).map(str::to_owned).collect()
    }

    pub(super) fn keep(&self, key: u128, wanted: &mut Wanted, found: &Found) {
        let Some(text) = write(wanted, found) else { return };
        let mut texts = self.texts(key, wanted.uses_disk);
        texts.retain(|other| *other != text);
        texts.insert(0, text);
        texts.truncate(PROOFS);
        let all = texts.join("\n\n");
        if let Some(disk) = self.disk.as_ref().filter(|_| wanted.uses_disk) {
            let mut words = vec![u64::from_ne_bytes([b' '; 8]); all.len().div_ceil(8)];
            bytemuck::cast_slice_mut(&mut words)[..all.len()].copy_from_slice(all.as_bytes());
            // A cache that cannot be written costs only time.
            let _ = disk.store(key, &words);
            self.pruning.call_once(|| disk.prune());
        }
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.bytes > MAX_BYTES {
            *kept = Kept::default();
        }
        kept.bytes += all.len();
        kept.texts.insert(key, all);
    }
}

fn write(wanted: &mut Wanted, found: &Found) -> Option<String> {
    let Wanted { theory, context, draft, .. } = wanted;
    let database = &*theory.database;
    let outline = &found.outline;
    let mut steps: Vec<_> = found.steps.iter().flat_map(|&root| outline.below(root)).collect();
    // A step comes after its premises.
    steps.sort_unstable();
    steps.dedup();
    let numbers = |ids: &[StepId]| {
        let number = |id| steps.partition_point(|other| other < id).to_string();
        ids.iter().map(number).collect::<Vec<_>>().join(" ")
    };
    let mut text = numbers(&found.steps);
    for &id in &steps {
        let Inference { warrant, premises, shared } = &outline[id];
        let &Warrant::Cites { citation, formula: ref goal } = warrant else { return None };
        let stated = context.hypotheses.iter().find(|stated| stated.0 == citation);
        let fact = match citation.offered() {
            Some(line) => Some(draft.formula(context, LineId::new(line)).ok()?),
            None => stated.map(|stated| stated.1),
        };
        let name = if fact.is_some() { "" } else { database.label(citation.label()?) };
        write!(text, "\n{name};{shared};{};", numbers(premises)).ok()?;
        let formula = fact.map(|fact| context.terms.tokens(fact));
        for &token in formula.as_ref().or(goal.as_ref()).into_iter().flatten() {
            text.extend([database.label(token.label()?), " "]);
        }
        text.truncate(text.trim_end().len());
    }
    Some(text)
}

/// The proof in `text`, if the context may use all its lemmas. `facts` says how each formula
/// may be cited.
pub(super) fn read(
    wanted: &mut Wanted,
    text: &str,
    facts: &FxHashMap<TermId, Citation>,
) -> Option<Found> {
    let theory = wanted.theory;
    let outline = Outline::default();
    let database = &*theory.database;
    let theorem = theory[wanted.context.theorem].label;
    let label = |name| database.lookup(name).filter(|&label| database.is_active(label, theorem));
    let known_steps = |numbers: &str| {
        let known = |number: &str| number.parse().ok().filter(|&it| it < outline.count());
        numbers.split_whitespace().map(|it| known(it).map(StepId::new)).collect::<Option<Vec<_>>>()
    };
    let (roots, lines) = text.split_once('\n')?;
    for line in lines.lines() {
        let [name, shared, premises, formula] = line.split(';').collect::<Vec<_>>()[..] else {
            return None;
        };
        let tokens: Box<[_]> =
            formula.split_whitespace().map(|it| label(it).map(Token::of)).collect::<Option<_>>()?;
        let premises = known_steps(premises)?;
        let shared = shared.parse().ok()?;
        if name.is_empty() {
            let formula = theory.read_goal(&mut wanted.context.terms, &tokens).ok()?;
            outline.add_ground(*facts.get(&formula)?, &[]);
            continue;
        }
        let lemma = theory.lemma_id(label(name)?).filter(|&id| wanted.context.may_use(id))?;
        if theory[lemma].hypotheses.len() != premises.len() {
            return None;
        }
        let goal = Some(tokens).filter(|tokens| !tokens.is_empty());
        outline.add(Inference::citing(theory[lemma].label, goal, premises.into(), shared));
    }
    let steps = known_steps(roots).filter(|steps| steps.len() == wanted.gaps.len())?;
    Some(Found { outline, gaps: wanted.gaps.to_vec(), steps })
}
