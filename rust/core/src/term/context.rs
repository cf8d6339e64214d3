//! The theorem being proved, as a search sees it: its statement, and nothing of its proof.

use std::sync::Arc;

use super::{Bindings, Bound, LemmaId, Syntax, TermId, Terms, Theory, bits};
use crate::database::{Kind, LabelId};

/// What a step of a proof cites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Citation {
    /// An assertion, or a hypothesis of the theorem.
    Statement(LabelId),
    /// A step outside the search, which is offered to it as a hypothesis. Whoever offers it numbers it.
    Offered(usize),
}

impl From<LabelId> for Citation {
    #[inline]
    fn from(label: LabelId) -> Self {
        Self::Statement(label)
    }
}

impl Citation {
    #[inline]
    pub fn label(self) -> Option<LabelId> {
        match self {
            Self::Statement(label) => Some(label),
            Self::Offered(_) => None,
        }
    }

    #[inline]
    pub fn lemma(self, theory: &Theory) -> Option<LemmaId> {
        theory.lemma_id(self.label()?)
    }

    /// The number of the step that it cites, if that was offered.
    pub fn offered(self) -> Option<usize> {
        match self {
            Self::Statement(_) => None,
            Self::Offered(number) => Some(number),
        }
    }
}

#[derive(Clone)]
pub struct Context {
    /// The theorem. Every earlier lemma may be used, unless it is forbidden.
    pub theorem: LemmaId,
    /// Its statement and all that the search builds.
    pub terms: Terms,
    /// The same table as the theory's.
    pub syntax: Arc<Syntax>,
    pub goal: TermId,
    pub hypotheses: Vec<(Citation, TermId)>,
    /// A bitset of the forbidden lemmas; it may end early.
    pub forbidden: Vec<u64>,
    /// Whether every assertion counts as true, whatever its stored proof.
    pub is_benchmark: bool,
    /// What the search is about, if that is one step of the proof and not the theorem itself.
    pub focus: Option<Focus>,
    /// The lemmas that the author expects the proof to use.
    pub hints: Vec<LemmaId>,
    /// The dummies that its `$d` statements name already, with the most useful first.
    declared_dummies: Vec<LabelId>,
    /// By bit of [`Node::rigid`](super::Node::rigid): the bits that it is disjoint from.
    disjoint: [u64; 64],
}

/// A step, stated as if it were a theorem. The policy looks for proofs of similar statements.
#[derive(Clone, Copy)]
pub struct Focus {
    pub conclusion: TermId,
    /// How many of the context's hypotheses, from the first, belong to that statement.
    pub hypotheses: usize,
    /// Whether it follows the two most similar proofs closely, as it does for a theorem.
    pub follows_twins: bool,
}

impl Context {
    pub fn new(theory: &Theory, theorem: LemmaId) -> Self {
        let database = &*theory.database;
        let lemma = &theory[theorem];
        let mut terms = theory.terms.branch();
        let mut bindings = Bindings::default();
        bindings.fresh(lemma.variables.len());
        for (slot, &(floating, _)) in (0..).zip(&lemma.variables) {
            bindings
                .bind(slot, Bound::ground(theory.grammar.rigid(database, &mut terms, floating)));
        }
        let mut fix = |pattern| {
            let fixed = bindings.canonical(&mut terms, Bound::new(pattern, 0), usize::MAX);
            fixed.expect("there is no limit, and no work variable is left")
        };
        let labels = database[lemma.label].frame.hypotheses.iter().copied();
        let labels = labels.filter(|&label| database[label].kind == Kind::Essential);
        let hypotheses = labels
            .map(Citation::Statement)
            .zip(lemma.hypotheses.iter().map(|&pattern| fix(pattern)))
            .collect();
        let goal = fix(lemma.conclusion);

        let count = lemma.variables.len();
        let dummies = u64::MAX.checked_shl(count as u32).unwrap_or(0);
        let mut disjoint =
            std::array::from_fn(|bit| if bit < count { dummies } else { !(1 << bit) });
        // The last bit may stand for several variables, so it is declared disjoint from none.
        for &(a, b) in lemma.disjoint.iter().filter(|&&(a, b)| a.max(b) < 63) {
            disjoint[usize::from(a)] |= 1 << b;
            disjoint[usize::from(b)] |= 1 << a;
        }
        let (forbidden, is_benchmark, focus, hints, declared_dummies) = Default::default();
        Self {
            theorem,
            terms,
            syntax: Arc::clone(&theory.syntax),
            goal,
            hypotheses,
            forbidden,
            is_benchmark,
            focus,
            hints,
            declared_dummies,
            disjoint,
        }
    }

    /// The same theorem and restrictions, with only the terms of its statement.
    ///
    /// Each search copies its context, so one for a single step of a long proof starts from this.
    pub fn without_added_terms(&self, theory: &Theory) -> Self {
        Self {
            forbidden: self.forbidden.clone(),
            is_benchmark: self.is_benchmark,
            hints: self.hints.clone(),
            declared_dummies: self.declared_dummies.clone(),
            ..Self::new(theory, self.theorem)
        }
    }

    /// Has a proof take the dummies that the theorem's `$d` statements name, before any others.
    ///
    /// The benchmark must not ask for this, since those statements tell of the stored proof.
    pub fn prefer_declared_dummies(&mut self, theory: &Theory) {
        let database = &*theory.database;
        let theorem = &theory[self.theorem];
        let groups: Vec<_> = database.disjoint_groups(theorem.label).collect();
        let own: Vec<_> = theorem.variables.iter().map(|it| database[it.0].formula[1]).collect();
        let mut dummies = Vec::new();
        for floating in database.active_floating(theorem.label) {
            let variable = database[floating].formula[1];
            let partners: Vec<_> = groups.iter().filter(|it| it.contains(&variable)).collect();
            if !partners.is_empty() && !own.contains(&variable) {
                let lacking = own.iter().filter(|own| !partners.iter().any(|it| it.contains(own)));
                dummies.push((lacking.count(), floating));
            }
        }
        dummies.sort_unstable();
        self.declared_dummies = dummies.into_iter().map(|(_, floating)| floating).collect();
    }

    /// The `$f` statements in force at the theorem, in the order in which a proof should take them.
    pub fn variables_in_scope(&self, theory: &Theory) -> Vec<LabelId> {
        let active = theory.database.active_floating(theory[self.theorem].label);
        let others = active.filter(|floating| !self.declared_dummies.contains(floating));
        self.declared_dummies.iter().copied().chain(others).collect()
    }

    /// Lets a search treat any two variables as disjoint, unless the theorem is about how one
    /// depends on the other. The kernel will not, so this serves only to find out which `$d` pairs
    /// a theorem lacks.
    pub fn assume_disjoint(&mut self, theory: &Theory) {
        let mut assumed: [u64; 64] = std::array::from_fn(|bit| !(1 << bit));
        for pair in self.dependent_pairs(theory) {
            let [a, b] = pair.map(|variable| self.terms[variable].rigid);
            for bit in bits(a) {
                assumed[bit] &= !b;
            }
            for bit in bits(b) {
                assumed[bit] &= !a;
            }
        }
        for (known, more) in self.disjoint.iter_mut().zip(assumed) {
            *known |= more;
        }
    }

    #[inline]
    pub fn may_use(&self, lemma: LemmaId) -> bool {
        let word = self.forbidden.get(lemma.index() / 64).unwrap_or(&0);
        lemma < self.theorem && word >> (lemma.0 % 64) & 1 == 0
    }

    pub fn forbid(&mut self, lemma: LemmaId) {
        self.forbidden.resize(self.forbidden.len().max(lemma.index() / 64 + 1), 0);
        self.forbidden[lemma.index() / 64] |= 1 << (lemma.0 % 64);
    }

    /// Forbids each earlier lemma that `is_forbidden` picks.
    pub fn forbid_where(&mut self, is_forbidden: impl Fn(LemmaId) -> bool) {
        let earlier = (0..self.theorem.0).rev().map(LemmaId);
        for lemma in earlier.filter(|&lemma| is_forbidden(lemma)) {
            self.forbid(lemma);
        }
    }

    /// The rigid variables that are disjoint from all of `rigid`.
    #[inline]
    pub fn disjoint_from(&self, rigid: u64) -> u64 {
        bits(rigid).fold(u64::MAX, |allowed, bit| allowed & self.disjoint[bit])
    }

    /// The theorem's own hypotheses, without the steps that are offered beside them.
    pub fn stated_hypotheses(&self) -> impl Iterator<Item = (LabelId, TermId)> {
        self.hypotheses.iter().filter_map(|&(citation, term)| Some((citation.label()?, term)))
    }

    /// The hypothesis that states `goal`.
    #[inline]
    pub fn hypothesis(&self, goal: TermId) -> Option<Citation> {
        self.hypotheses.iter().find(|&&(_, term)| term == goal).map(|&(citation, _)| citation)
    }
}
