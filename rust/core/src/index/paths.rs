//! An index of conclusions by path.
//!
//! For each position in a conclusion it knows which lemmas have a constructor there, and which
//! one. A goal strikes out those that disagree with it. Work variables in the goal cost nothing
//! here, whereas a discrimination tree would have to skip over every subterm below them.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::statements::Statements;
use super::{IdSet, LemmaSet};
use crate::Ragged;
use crate::database::LabelId;
use crate::term::{Context, Head, Lemma, LemmaId, TermId, Terms, Theory};

/// How many levels of a conclusion are indexed.
const DEPTH: usize = 7;
/// The position of a conclusion itself. Position zero stands for none.
const ROOT: usize = 1;

/// A bitset counts as dense if at least one word in this many is non-zero.
const DENSITY: usize = 8;

/// The non-zero words of a bitset of lemmas, in order.
#[derive(Default)]
struct Sparse {
    places: Vec<u32>,
    words: Vec<u64>,
    /// Its first words, as far as so many are non-zero that vector instructions are quicker. That
    /// is at least as far as for any subset.
    dense: Box<[u64]>,
}

impl Sparse {
    fn finish(&mut self, length: usize) {
        let is_dense = |&count: &usize| (self.places[count - 1] as usize) < count * DENSITY;
        let count = (1..=self.places.len()).rfind(is_dense).unwrap_or(0);
        let mut dense = vec![0; length.min(count * DENSITY)];
        for (at, word) in self.below(dense.len()) {
            dense[at] = word;
        }
        self.dense = dense.into();
    }

    fn push(&mut self, lemma: LemmaId) {
        let place = lemma.0 / 64;
        let bit = 1 << (lemma.0 % 64);
        match self.words.last_mut() {
            Some(word) if self.places.last() == Some(&place) => *word |= bit,
            _ => {
                self.places.push(place);
                self.words.push(bit);
            }
        }
    }

    #[inline]
    fn below(&self, end: usize) -> impl Iterator<Item = (usize, u64)> {
        let all = self.places.iter().zip(&self.words).map(|(&place, &word)| (place as usize, word));
        all.take_while(move |&(place, _)| place < end)
    }
}

/// The lemmas with one constructor at one position.
struct PathBranch {
    lemmas: Sparse,
    /// The position of its first operand; the others follow.
    operands: usize,
}

#[derive(Default)]
pub struct Index {
    /// By position: the lemmas with any constructor there.
    solid: Vec<Sparse>,
    /// In the order of their first lemmas, which keeps the most used ones close together in memory.
    branches: Vec<PathBranch>,
    /// By position and constructor: the place of its branch.
    branch_places: FxHashMap<(u32, LabelId), u32>,
    /// Whether any conclusion holds a rigid variable. No lemma's does.
    has_rigid: bool,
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
        index.solid.resize_with(ROOT + 1, Sparse::default);
        for lemma in theory.lemmas().iter() {
            index.push(&theory.terms, lemma);
        }
        index.finish(theory.lemmas().len())
    }

    /// An index of any patterns, under their numbers. It serves only for [`Index::candidates_among`].
    pub fn of_conclusions(terms: &Terms, conclusions: &[TermId]) -> Self {
        let mut index = Self::default();
        index.solid.resize_with(ROOT + 1, Sparse::default);
        for (number, &conclusion) in (0..).map(LemmaId).zip(conclusions) {
            index.insert(terms, number, conclusion, ROOT, DEPTH, &mut |_, _| ());
        }
        index.finish(conclusions.len())
    }

    fn finish(mut self, count: usize) -> Self {
        let sets = self.branches.iter_mut().map(|branch| &mut branch.lemmas).chain(&mut self.solid);
        for set in sets {
            set.finish(count / 64 + 1);
        }
        self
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

    fn push(&mut self, terms: &Terms, lemma: &Lemma) {
        let mut first = vec![0; lemma.variables.len()];
        let mut repeats = Vec::new();
        let mut is_whole = true;
        let id = LemmaId::new(self.is_whole.len());
        self.insert(terms, id, lemma.conclusion, ROOT, DEPTH, &mut |head, position| match head {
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
        self.solid[position].push(lemma);
        let place = self.branch_places.entry((position as u32, label)).or_insert_with(|| {
            let first = self.solid.len();
            self.solid.resize_with(first + operands.len(), Sparse::default);
            self.branches.push(PathBranch { lemmas: Sparse::default(), operands: first });
            self.branches.len() as u32 - 1
        });
        let branch = &mut self.branches[*place as usize];
        branch.lemmas.push(lemma);
        for (position, &operand) in (branch.operands..).zip(operands) {
            self.insert(terms, lemma, operand, position, depth - 1, stop);
        }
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
        self.solid.len()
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
        let solid = &self.solid[position];
        let place = match head {
            _ if solid.words.is_empty() => return,
            Head::Work(..) => return,
            Head::Sequent(_) => None,
            Head::Rigid(_) if !self.has_rigid => None,
            Head::Constructor(label) | Head::Rigid(label) => {
                self.branch_places.get(&(position as u32, label))
            }
        };
        let IdSet { words, kept, .. } = set;
        let branch = place.map(|&place| &self.branches[place as usize]);
        let mut any = 0;
        if let Some(branch) = branch.filter(|branch| branch.lemmas.dense.len() >= words.len()) {
            any = keep(words, &solid.dense, &branch.lemmas.dense);
        } else {
            kept.clear();
            if let Some(branch) = branch {
                kept.extend(
                    branch.lemmas.below(words.len()).map(|(at, word)| (at, words[at] & word)),
                );
            }
            if solid.dense.len() < words.len() {
                for (at, word) in solid.below(words.len()) {
                    words[at] &= !word;
                }
            } else {
                strike(words, &solid.dense);
            }
            for &(at, word) in &*kept {
                words[at] |= word;
                any |= word;
            }
        }
        // Only the lemmas just kept have anything below this position.
        if let Some(branch) = branch.filter(|_| any != 0) {
            for (position, &operand) in (branch.operands..).zip(terms.operands(term)) {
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
