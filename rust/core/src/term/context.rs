//! The theorem being proved, as a search sees it: its statement, and nothing of its proof.

use super::{Bindings, Bound, LemmaId, TermId, Terms, Theory, bits};
use crate::database::{Kind, LabelId};

#[derive(Clone)]
pub struct Context {
    /// The theorem. Every earlier lemma may be used, unless it is forbidden.
    pub theorem: LemmaId,
    /// Its statement and all that the search builds.
    pub terms: Terms,
    pub goal: TermId,
    pub hypotheses: Vec<(LabelId, TermId)>,
    /// A bitset of the forbidden lemmas; it may end early.
    pub forbidden: Vec<u64>,
    /// By bit of [`Node::rigid`](super::Node::rigid): the bits that it is disjoint from.
    disjoint: [u64; 64],
}

impl Context {
    pub fn new(theory: &Theory, theorem: LemmaId) -> Self {
        let (database, lemma) = (&*theory.database, &theory[theorem]);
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
        let hypotheses = labels.zip(lemma.hypotheses.iter().map(|&pattern| fix(pattern))).collect();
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
        Self { theorem, terms, goal, hypotheses, forbidden: Vec::new(), disjoint }
    }

    /// The same theorem and restrictions, with only the terms of its statement.
    ///
    /// Each search copies its context, so one for a single step of a long proof starts from this.
    pub fn without_added_terms(&self, theory: &Theory) -> Self {
        Self { forbidden: self.forbidden.clone(), ..Self::new(theory, self.theorem) }
    }

    /// Lets a search treat any two variables as disjoint. The kernel will not, so this serves only
    /// to find out which `$d` pairs a theorem lacks.
    pub fn assume_disjoint(&mut self) {
        self.disjoint = std::array::from_fn(|bit| !(1 << bit));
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
        earlier.filter(|&lemma| is_forbidden(lemma)).for_each(|lemma| self.forbid(lemma));
    }

    /// The rigid variables that are disjoint from all of `rigid`.
    #[inline]
    pub fn disjoint_from(&self, rigid: u64) -> u64 {
        bits(rigid).fold(u64::MAX, |allowed, bit| allowed & self.disjoint[bit])
    }

    /// The hypothesis that states `goal`.
    #[inline]
    pub fn hypothesis(&self, goal: TermId) -> Option<LabelId> {
        self.hypotheses.iter().find(|&&(_, term)| term == goal).map(|&(label, _)| label)
    }
}
