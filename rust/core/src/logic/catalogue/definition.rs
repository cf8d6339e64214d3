//! Tells glue from other lemmas. A lemma is glue if it follows from the rules for `->`, `/\`, `<->`
//! and `T.` alone. A small search finds that derivation, as a lambda term.

use crate::term::Syntax;
use crate::term::{Head, Lemma, TermId, Terms};

/// How many goals deep the search goes, and how many it may meet in all.
const MAX_DEPTH: usize = 10;
const MAX_GOALS: u32 = 5000;

pub enum Definition {
    /// A hypothesis or an assumption. The first hypothesis has the number zero.
    Variable(usize),
    Lambda(Box<Self>),
    /// The parts of a conjunction, or the two directions of an equivalence.
    Tuple(Vec<Self>),
    Apply(Box<Self>, Box<Self>),
    Part(Box<Self>, u8),
    Truth,
}

/// The definition of `lemma`, if it is glue.
pub fn define(syntax: &Syntax, terms: &Terms, lemma: &Lemma) -> Option<Definition> {
    fn is_plain(syntax: &Syntax, terms: &Terms, term: TermId) -> bool {
        let Syntax { implies, and, and3, iff, truth, .. } = *syntax;
        matches!(terms[term].head, Head::Work(..))
            || [implies, and, and3, iff, truth].iter().any(|it| it.heads(terms, term))
                && terms.operands(term).iter().all(|&part| is_plain(syntax, terms, part))
    }
    let mut formulas = lemma.hypotheses.iter().chain([&lemma.conclusion]);
    let is_candidate = formulas
        .all(|&term| terms[term].size < 200 && is_plain(syntax, terms, term))
        && !syntax.truth.heads(terms, lemma.conclusion);
    let known = lemma.hypotheses.to_vec();
    let mut search = TermSearch { syntax, terms, known, open: Vec::new(), goals: 0 };
    is_candidate.then(|| search.derive(lemma.conclusion))?
}

/// Whether `term` claims an equivalence, as opposed to assuming one.
pub fn claims_equivalence(syntax: &Syntax, terms: &Terms, term: TermId) -> bool {
    let claims = |&part: &TermId| claims_equivalence(syntax, terms, part);
    syntax.iff.heads(terms, term)
        || syntax.implies.sides(terms, term).is_some_and(|sides| claims(&sides[1]))
        || syntax.is_conjunction(terms, term) && terms.operands(term).iter().any(claims)
}

/// A move from a known formula towards the goal.
#[derive(Clone, Copy)]
enum Approach {
    Part(u8),
    /// With the antecedent that it needs.
    Detach(TermId),
}

struct TermSearch<'a> {
    syntax: &'a Syntax,
    terms: &'a Terms,
    known: Vec<TermId>,
    /// The goals above this one, each with the number of distinct formulas that were known.
    open: Vec<(TermId, usize)>,
    goals: u32,
}

impl TermSearch<'_> {
    fn derive(&mut self, goal: TermId) -> Option<Definition> {
        let syntax = self.syntax;
        let terms = self.terms;
        if let Some(number) = self.known.iter().position(|&known| known == goal) {
            Some(Definition::Variable(number))
        } else if syntax.truth.heads(terms, goal) {
            Some(Definition::Truth)
        } else if let Some([antecedent, consequent]) = syntax.implies.sides(terms, goal) {
            self.assuming(antecedent, consequent)
        } else if let Some([a, b]) = syntax.iff.sides(terms, goal) {
            Some(Definition::Tuple(vec![self.assuming(a, b)?, self.assuming(b, a)?]))
        } else if syntax.is_conjunction(terms, goal) {
            let parts = terms.operands(goal).iter().map(|&part| self.derive(part));
            parts.collect::<Option<_>>().map(Definition::Tuple)
        } else {
            self.eliminate(goal)
        }
    }

    fn assuming(&mut self, antecedent: TermId, goal: TermId) -> Option<Definition> {
        self.known.push(antecedent);
        let body = self.derive(goal);
        self.known.pop();
        Some(Definition::Lambda(Box::new(body?)))
    }

    /// Tries each way from a known formula to `goal`, those with the fewest antecedents first.
    fn eliminate(&mut self, goal: TermId) -> Option<Definition> {
        let is_new =
            |&(number, formula): &(usize, &TermId)| !self.known[..number].contains(formula);
        let state = (goal, self.known.iter().enumerate().filter(is_new).count());
        self.goals += 1;
        if self.open.contains(&state) || self.open.len() >= MAX_DEPTH || self.goals > MAX_GOALS {
            return None;
        }
        let mut ways = Vec::new();
        for (number, &known) in self.known.iter().enumerate() {
            self.ways(known, goal, &[], &mut |way| ways.push((number, way.to_vec())));
        }
        ways.sort_by_key(|way| way.1.iter().filter(|it| matches!(it, Approach::Detach(_))).count());
        self.open.push(state);
        let found = ways.into_iter().find_map(|(number, way)| {
            way.into_iter().try_fold(Definition::Variable(number), |whole, next| match next {
                Approach::Part(number) => Some(Definition::Part(Box::new(whole), number)),
                Approach::Detach(antecedent) => {
                    Some(Definition::Apply(Box::new(whole), Box::new(self.derive(antecedent)?)))
                }
            })
        });
        self.open.pop();
        found
    }

    fn ways(
        &self,
        from: TermId,
        goal: TermId,
        way: &[Approach],
        found: &mut dyn FnMut(&[Approach]),
    ) {
        use Approach::{Detach, Part};
        let syntax = self.syntax;
        let terms = self.terms;
        if from == goal {
            return found(way);
        }
        let mut go_on = |to, more: &[Approach]| self.ways(to, goal, &[way, more].concat(), found);
        if let Some([antecedent, consequent]) = syntax.implies.sides(terms, from) {
            go_on(consequent, &[Detach(antecedent)]);
        } else if let Some([a, b]) = syntax.iff.sides(terms, from) {
            go_on(b, &[Part(0), Detach(a)]);
            go_on(a, &[Part(1), Detach(b)]);
        } else if syntax.is_conjunction(terms, from) {
            for (number, &part) in (0..).zip(terms.operands(from)) {
                go_on(part, &[Part(number)]);
            }
        }
    }
}
