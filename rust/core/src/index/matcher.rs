//! Applies lemmas to ground terms, which needs none of unification's machinery.

use crate::term::{Context, Head, Lemma, TermId, Terms};

/// The values of one lemma's variables.
#[derive(Default)]
pub struct Matcher {
    values: Vec<Option<TermId>>,
    /// The variables that have one, in the order in which they got it.
    trail: Vec<u16>,
}

impl Matcher {
    /// Takes up `lemma`, with all its variables free.
    #[inline]
    pub fn start(&mut self, lemma: &Lemma) {
        self.undo(0);
        if self.values.len() < lemma.variables.len() {
            self.values.resize(lemma.variables.len(), None);
        }
    }

    /// If `lemma` applies to `goal`: the value of each variable, or `None` where that leaves it free.
    #[inline]
    pub fn apply(
        &mut self,
        context: &Context,
        lemma: &Lemma,
        goal: TermId,
    ) -> Option<&[Option<TermId>]> {
        self.start(lemma);
        (self.fit(&context.terms, lemma.conclusion, goal) && self.keeps_apart(context, lemma))
            .then(|| &self.values[..lemma.variables.len()])
    }

    /// Gives further variables the values that make `pattern` into `term`, if there are any.
    #[inline]
    pub fn fit(&mut self, terms: &Terms, pattern: TermId, term: TermId) -> bool {
        let node = &terms[pattern];
        match node.head {
            Head::Work(_, number) => match &mut self.values[usize::from(number)] {
                Some(value) => *value == term,
                free => {
                    *free = Some(term);
                    self.trail.push(number);
                    true
                }
            },
            _ if !node.open => pattern == term,
            head => head == terms[term].head && self.fit_operands(terms, pattern, term),
        }
    }

    #[inline(never)]
    fn fit_operands(&mut self, terms: &Terms, pattern: TermId, term: TermId) -> bool {
        let mut pairs = terms.operands(pattern).iter().zip(terms.operands(term));
        pairs.all(|(&pattern, &term)| self.fit(terms, pattern, term))
    }

    /// Whether the values so far meet the `$d` conditions of `lemma`.
    #[inline]
    pub fn keeps_apart(&self, context: &Context, lemma: &Lemma) -> bool {
        keeps_apart(context, lemma, |number| self.values[usize::from(number)])
    }

    /// The value that each variable of `lemma` has so far.
    pub fn values(&self, lemma: &Lemma) -> &[Option<TermId>] {
        &self.values[..lemma.variables.len()]
    }

    /// How many variables have values.
    #[inline]
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Frees the variables that got their values after `mark`.
    #[inline]
    pub fn undo(&mut self, mark: usize) {
        for &number in self.trail[mark..].iter() {
            self.values[usize::from(number)] = None;
        }
        self.trail.truncate(mark);
    }
}

/// Whether the `$d` conditions of `lemma` hold among those of its variables that have a `value`.
#[inline]
pub(super) fn keeps_apart(
    context: &Context,
    lemma: &Lemma,
    value: impl Fn(u16) -> Option<TermId>,
) -> bool {
    let rigid = |number| value(number).map_or(0, |value| context.terms[value].rigid);
    lemma.disjoint.iter().all(|&(a, b)| rigid(b) & !context.disjoint_from(rigid(a)) == 0)
}
