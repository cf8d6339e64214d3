//! Takes the like terms out of a tree of sums and differences, and adds them up.
//!
//! To take a monomial out costs one step for each node above its leaves. A tree is flatter than the
//! list of its leaves, so that is cheaper than to flatten it first and then sort the list.

use rustc_hash::FxHashMap;

use super::TopOperation::{Difference, Sum};
use super::{AlgebraNormaliser, Calculation, Law, Stage};
use crate::rules::Reasoner;
use crate::term::TermId;

/// What like terms share: their monomial, or none if they are constants.
type Likeness = Option<TermId>;

/// How many leaves of a tree are being taken out, and how many stay.
#[derive(Clone, Copy, PartialEq)]
struct LeafCount {
    taken: usize,
    others: usize,
}

impl LeafCount {
    fn is_mixed(self) -> bool {
        self.taken > 0 && self.others > 0
    }
}

/// The taking out of one monomial, with the counts of the trees that it has met.
struct Extraction {
    wanted: Likeness,
    counts: FxHashMap<TermId, LeafCount>,
}

impl AlgebraNormaliser<'_> {
    fn branches(&self, cx: &Reasoner, tree: TermId) -> Option<[TermId; 2]> {
        match self.read(cx, tree) {
            Sum(a, b) | Difference(a, b) => Some([a, b]),
            _ => None,
        }
    }

    /// The monomial of each leaf, from left to right.
    fn monomials(&self, cx: &Reasoner, tree: TermId) -> Vec<Likeness> {
        let mut monomials = Vec::new();
        let mut pending = vec![tree];
        while let Some(next) = pending.pop() {
            match self.branches(cx, next) {
                Some([a, b]) => pending.extend([b, a]),
                None => monomials.push(self.monomial(cx, next)),
            }
        }
        monomials
    }

    /// The monomials of two trees, first those of the tree that is nearer to a finished sum.
    pub(super) fn order_monomials(&self, cx: &Reasoner, a: TermId, b: TermId) -> Vec<Likeness> {
        let mut lists = [self.monomials(cx, b), self.monomials(cx, a)];
        lists.sort_by_key(Vec::len);
        let mut order = Vec::new();
        for monomial in lists.concat() {
            if !order.contains(&monomial) {
                order.push(monomial);
            }
        }
        order
    }

    /// Makes a tree into a sum that is nested to the left, and has its monomials in this order.
    pub(super) fn arrange(
        &mut self,
        cx: &mut Reasoner,
        tree: TermId,
        order: &[Likeness],
    ) -> Option<Calculation> {
        let own = self.monomials(cx, tree);
        match order.iter().rposition(|it| own.contains(it)) {
            Some(last) if own.len() > 1 && !self.laws.regroupings().is_empty() => {
                self.take_out(cx, tree, order[last], &mut |this, cx, rest| {
                    this.arrange(cx, rest, &order[..last])
                })
            }
            _ => Some(Calculation::new(tree)),
        }
    }

    /// Adds up the like terms of a tree, and leaves its other leaves where they are.
    pub(super) fn collect(&mut self, cx: &mut Reasoner, tree: TermId) -> Option<Calculation> {
        let own = self.monomials(cx, tree);
        let repeated = (1..own.len()).rfind(|&place| own[..place].contains(&own[place]));
        match repeated {
            // Without numerals, like terms stay apart, and there would be no end to collecting
            // them.
            Some(place) if self.has(Law::PlusNegation) => {
                self.take_out(cx, tree, own[place], &mut |this, cx, rest| this.collect(cx, rest))
            }
            _ => Some(Calculation::new(tree)),
        }
    }

    /// Brings the leaves with one monomial to the right, adds them up, and passes the others to
    /// `rest`.
    fn take_out(
        &mut self,
        cx: &mut Reasoner,
        tree: TermId,
        wanted: Likeness,
        rest: &mut dyn FnMut(&mut Self, &mut Reasoner, TermId) -> Option<Calculation>,
    ) -> Option<Calculation> {
        let extraction = &mut Extraction { wanted, counts: FxHashMap::default() };
        let count = self.count(cx, extraction, tree);
        cx.burn(4 * (count.taken + count.others))?;
        if !count.is_mixed() {
            return self.innermost(cx, Stage::AddUp, tree);
        }
        let mut calculation = self.separate(cx, extraction, tree)?;
        let [first, _] = self.branches(cx, calculation.term)?;
        if self.count(cx, extraction, first).taken > 0 {
            if let Difference(..) = self.read(cx, calculation.term) {
                let sum = self.apply(cx, Law::Subtract, calculation.term)?;
                calculation.push(cx, sum);
            }
            let turned = self.apply(cx, Law::CommuteSum, calculation.term)?;
            calculation.push(cx, turned);
        }
        let [others, taken] = self.branches(cx, calculation.term)?;
        // The others have a sign in front of them if they were subtracted.
        let mut front = self.innermost(cx, Stage::MultiplyOut, others)?;
        front.append(cx.nested(|cx| rest(self, cx, front.term))?);
        let back = self.innermost(cx, Stage::AddUp, taken)?;
        calculation.inside(cx, &[front, back])?;
        while let Some(law) = self.law_of_signs(cx, calculation.term) {
            let plainer = self.apply(cx, law, calculation.term)?;
            calculation.push(cx, plainer);
        }
        Some(calculation)
    }

    fn count(&self, cx: &Reasoner, extraction: &mut Extraction, tree: TermId) -> LeafCount {
        if let Some(&count) = extraction.counts.get(&tree) {
            return count;
        }
        let count = if let Some(branches) = self.branches(cx, tree) {
            let [a, b] = branches.map(|branch| self.count(cx, extraction, branch));
            LeafCount { taken: a.taken + b.taken, others: a.others + b.others }
        } else {
            let is_taken = self.monomial(cx, tree) == extraction.wanted;
            LeafCount { taken: usize::from(is_taken), others: usize::from(!is_taken) }
        };
        extraction.counts.insert(tree, count);
        count
    }

    /// Regroups a tree until one of its branches has all the wanted leaves, and no others.
    fn separate(
        &self,
        cx: &mut Reasoner,
        extraction: &mut Extraction,
        tree: TermId,
    ) -> Option<Calculation> {
        let mut calculation = Calculation::new(tree);
        while self.has_mixed_branch(cx, extraction, calculation.term) {
            let mut parts = Vec::new();
            for branch in self.branches(cx, calculation.term)? {
                parts.push(cx.nested(|cx| self.separate(cx, extraction, branch))?);
            }
            calculation.inside(cx, &parts)?;
            let statement = self.best_regrouping(cx, extraction, calculation.term)?;
            let regrouped = self.laws.rewrite(cx, statement, calculation.term)?;
            calculation.push(cx, regrouped);
        }
        Some(calculation)
    }

    fn has_mixed_branch(&self, cx: &Reasoner, extraction: &mut Extraction, tree: TermId) -> bool {
        let mut branches = self.branches(cx, tree).into_iter().flatten();
        branches.any(|branch| self.count(cx, extraction, branch).is_mixed())
    }

    /// The statement that leaves the fewest mixed branches, and if it can the wanted leaves last.
    fn best_regrouping(
        &self,
        cx: &mut Reasoner,
        extraction: &mut Extraction,
        tree: TermId,
    ) -> Option<&'static str> {
        let whole = self.count(cx, extraction, tree);
        let mut best = None;
        for &statement in self.laws.regroupings() {
            let Some(result) = self.laws.rewritten(cx, statement, tree) else { continue };
            let Some(branches) = self.branches(cx, result) else { continue };
            // A statement may reach into a sum that counts as an atom. That shows in the count.
            if self.count(cx, extraction, result) != whole {
                continue;
            }
            let [a, b] = branches.map(|branch| self.count(cx, extraction, branch));
            let faults = match (a.is_mixed(), b.is_mixed()) {
                (false, false) if b.taken > 0 => return Some(statement),
                (false, false) => 1,
                (true, true) => continue,
                _ => 2,
            };
            if best.is_none_or(|(least, _)| faults < least) {
                best = Some((faults, statement));
            }
        }
        best.map(|(_, statement)| statement)
    }
}
