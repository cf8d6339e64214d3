//! An index of conclusions by path.
//!
//! For each position in a conclusion it knows which lemmas have a constructor there, and which
//! one. A goal strikes out those that disagree with it. Work variables in the goal cost nothing
//! here, whereas a discrimination tree would have to skip over every subterm below them.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::bitsets::{Bitsets, BitsetsBuilder};
use super::statements::Statements;
use super::{IdSet, LemmaSet};
use crate::Ragged;
use crate::database::LabelId;
use crate::term::{Context, Head, Lemma, LemmaId, TermId, Terms, Theory};

/// How many levels of a conclusion are indexed.
const DEPTH: usize = 7;
/// The position of a conclusion itself. Position zero stands for none.
const ROOT: usize = 1;

/// One constructor at one position.
#[derive(Clone, Copy)]
struct PathBranch {
    /// Branches are numbered in the order of their first lemmas, which keeps the most used ones
    /// close together in memory.
    number: u32,
    /// The position of its first operand; the others follow.
    operands: u32,
}

/// The part of an index that knows constructors. `Sets` is first a builder, and then its bitsets.
#[derive(Default)]
struct Paths<Sets> {
    /// By position: the lemmas with any constructor there.
    solid: Sets,
    /// By number of a branch: its lemmas.
    by_branch: Sets,
    /// By position and constructor.
    branches: FxHashMap<(u32, LabelId), PathBranch>,
    /// Whether any conclusion holds a rigid variable. No lemma's does.
    has_rigid: bool,
}

impl Paths<BitsetsBuilder> {
    fn new() -> Self {
        let mut paths = Self::default();
        paths.solid.add(ROOT + 1);
        paths
    }

    /// Calls `stop` at each variable, and at each constructor that lies too deep.
    fn insert(
        &mut self,
        terms: &Terms,
        lemma: LemmaId,
        term: TermId,
        position: usize,
        depth: usize,
        stop: &mut impl FnMut(Head, usize),
    ) {
        let head = terms[term].head;
        let operands = terms.operands(term);
        let (Head::Constructor(label) | Head::Rigid(label), 1..) = (head, depth) else {
            return stop(head, position);
        };
        self.has_rigid |= matches!(head, Head::Rigid(_));
        self.solid.insert(position, lemma);
        let branch = *self.branches.entry((position as u32, label)).or_insert_with(|| PathBranch {
            number: self.by_branch.add(1) as u32,
            operands: self.solid.add(operands.len()) as u32,
        });
        self.by_branch.insert(branch.number as usize, lemma);
        for (position, &operand) in (branch.operands as usize..).zip(operands) {
            self.insert(terms, lemma, operand, position, depth - 1, stop);
        }
    }

    fn finish(self, lemmas: usize) -> Paths<Bitsets> {
        let Self { solid, by_branch, branches, has_rigid } = self;
        let length = lemmas / 64 + 1;
        let (solid, by_branch) = (solid.finish(length), by_branch.finish(length));
        Paths { solid, by_branch, branches, has_rigid }
    }
}

#[derive(Default)]
pub struct Index {
    paths: Paths<Bitsets>,
    /// By lemma: the first position of each variable.
    pub(super) variables: Ragged<u32>,
    /// By lemma: pairs of positions that hold the same variable.
    pub(super) repeats: Ragged<[u32; 2]>,
    /// By lemma: the first of those pairs, or twice position zero.
    pub(super) first_repeats: Vec<[u32; 2]>,
    /// By lemma: whether it applies as soon as that first pair agrees.
    pub(super) is_simple: Vec<bool>,
    /// By lemma: whether its conclusion is indexed whole, so that only its `$d` is left to check.
    pub(super) is_whole: Vec<bool>,
    /// A bitset of the lemmas without hypotheses.
    pub without_hypotheses: Vec<u64>,
    /// By lemma. Reading them here is quicker than reading each from its lemma.
    pub labels: Vec<LabelId>,
    pub statements: Statements,
}

impl Index {
    pub fn new(theory: &Theory) -> Self {
        let word = |lemmas: &[Lemma]| {
            lemmas.iter().rfold(0, |word, lemma| word << 1 | u64::from(lemma.hypotheses.is_empty()))
        };
        let without_hypotheses = theory.lemmas().inherited().chunks(64).map(word).collect();
        let mut index =
            Self { without_hypotheses, statements: Statements::new(theory), ..Self::default() };
        let mut paths = Paths::new();
        for lemma in theory.lemmas().iter() {
            index.push(&mut paths, &theory.terms, lemma);
        }
        Self { paths: paths.finish(theory.lemmas().len()), ..index }
    }

    /// An index of any patterns, under their numbers. It serves only for [`Index::candidates_among`].
    pub fn of_conclusions(terms: &Terms, conclusions: &[TermId]) -> Self {
        let mut paths = Paths::new();
        for (number, &conclusion) in (0..).map(LemmaId).zip(conclusions) {
            paths.insert(terms, number, conclusion, ROOT, DEPTH, &mut |_, _| ());
        }
        Self { paths: paths.finish(conclusions.len()), ..Self::default() }
    }

    /// Sets `set` to members of the bitset `allowed`, among them all that unify with `goal`.
    pub fn candidates_among<Id>(
        &self,
        allowed: &[u64],
        terms: &Terms,
        goal: TermId,
        set: &mut IdSet<Id>,
    ) {
        allowed.clone_into(&mut set.words);
        self.narrow(terms, goal, ROOT, set, &mut |_, _| ());
    }

    fn push(&mut self, paths: &mut Paths<BitsetsBuilder>, terms: &Terms, lemma: &Lemma) {
        let mut first = vec![0; lemma.variables.len()];
        let mut repeats = Vec::new();
        let mut is_whole = true;
        let id = LemmaId::new(self.is_whole.len());
        paths.insert(terms, id, lemma.conclusion, ROOT, DEPTH, &mut |head, position| match head {
            Head::Work(_, number) => match &mut first[usize::from(number)] {
                free @ 0 => *free = position as u32,
                earlier => repeats.push([*earlier, position as u32]),
            },
            _ => is_whole = false,
        });
        self.variables.push(first);
        self.first_repeats.push(repeats.first().copied().unwrap_or_default());
        self.is_simple.push(is_whole && lemma.disjoint.is_empty() && repeats.len() <= 1);
        self.labels.push(lemma.label);
        self.repeats.push(repeats);
        self.is_whole.push(is_whole);
    }

    /// Sets `set` to lemmas that `context` may use, among them all whose conclusion unifies with `goal`.
    pub fn candidates(&self, context: &Context, goal: TermId, set: &mut LemmaSet) {
        self.look_up(context, goal, set, &mut |_, _| ());
    }

    /// By variable of `lemma`: its first position in the conclusion, or zero if none is indexed.
    pub fn first_positions(&self, lemma: LemmaId) -> &[u32] {
        self.variables.row(lemma.index())
    }

    pub(super) fn positions(&self) -> usize {
        self.paths.solid.count()
    }

    /// As [`Index::candidates`], and calls `found` with the subterm at each position of those lemmas.
    pub(super) fn look_up(
        &self,
        context: &Context,
        goal: TermId,
        set: &mut LemmaSet,
        found: &mut impl FnMut(usize, TermId),
    ) {
        set.words.clear();
        set.words.resize(context.theorem.index() / 64, u64::MAX);
        set.words.push((1 << (context.theorem.0 % 64)) - 1);
        for (word, forbidden) in set.words.iter_mut().zip(&context.forbidden) {
            *word &= !forbidden;
        }
        self.narrow(&context.terms, goal, ROOT, set, found);
    }

    fn narrow<Id>(
        &self,
        terms: &Terms,
        term: TermId,
        position: usize,
        set: &mut IdSet<Id>,
        found: &mut impl FnMut(usize, TermId),
    ) {
        found(position, term);
        let head = terms[term].head;
        let paths = &self.paths;
        let solid = paths.solid.get(position);
        let branch = match head {
            _ if solid.is_empty() => return,
            Head::Work(..) => return,
            Head::Sequent(_) => None,
            Head::Rigid(_) if !paths.has_rigid => None,
            Head::Constructor(label) | Head::Rigid(label) => {
                paths.branches.get(&(position as u32, label))
            }
        };
        let IdSet { words, kept, .. } = set;
        let lemmas = branch.map(|branch| paths.by_branch.get(branch.number as usize));
        let mut any = 0;
        if let Some(lemmas) = lemmas.filter(|lemmas| lemmas.dense.len() >= words.len()) {
            any = keep(words, solid.dense, lemmas.dense);
        } else {
            kept.clear();
            if let Some(lemmas) = lemmas {
                kept.extend(lemmas.below(words.len()).map(|(at, word)| (at, words[at] & word)));
            }
            if solid.dense.len() < words.len() {
                for (at, word) in solid.below(words.len()) {
                    words[at] &= !word;
                }
            } else {
                strike(words, solid.dense);
            }
            for &(at, word) in &*kept {
                words[at] |= word;
                any |= word;
            }
        }
        // Only the lemmas just kept have anything below this position.
        if let Some(branch) = branch.filter(|_| any != 0) {
            for (position, &operand) in (branch.operands as usize..).zip(terms.operands(term)) {
                self.narrow(terms, operand, position, set, found);
            }
        }
    }
}

/// Strikes out the lemmas of `solid` that are not in `branch`. Non-zero if any in `branch` is left.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn keep(words: &mut [u64], solid: &[u64], branch: &[u64]) -> u64 {
    words.iter_mut().zip(solid).zip(branch).fold(0, |any, ((word, solid), branch)| {
        *word &= !solid | branch;
        any | *word & branch
    })
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn strike(words: &mut [u64], solid: &[u64]) {
    for (word, solid) in words.iter_mut().zip(solid) {
        *word &= !solid;
    }
}
