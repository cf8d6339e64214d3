//! The lemmas that hold a pattern, such as `abs(_ + _) <= _`.
//!
//! Each `_` stands for any term, and each variable for the same term wherever it occurs. A lemma
//! that concludes the pattern comes before one that holds it somewhere inside.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Finder, Scored, log_size, summary};
use crate::database::LabelId;
use crate::index::Matcher;
use crate::logic::{Condition, Form};
use crate::notation::{Misread, Notation, NotationReader};
use crate::term::{Head, Lemma, LemmaId, TermId, Terms};

/// The cost of an equation whose sides are swapped.
const FLIPPED: f32 = 0.7;
/// The cost of one direction of an equivalence, or of one part of a conjunction.
const PART: f32 = 1.0;
/// The costs of a place inside what a lemma concludes, and of any other place in its statement.
const INSIDE: f32 = 2.0;
const ELSEWHERE: f32 = 6.0;
/// A variable that matches a compound term costs this times the logarithm of the term's size.
const PER_SIZE: f32 = 2.0;
/// The cost of a variable that matches a constant, or the same term as another variable.
const SPECIAL_CASE: f32 = 2.5;
/// A `_` pays this share of the two costs above.
const WILDCARD: f32 = 0.25;
/// A lemma costs this times the logarithm of the size of its whole statement.
const LENGTH: f32 = 0.6;
/// The most ways in which the assumptions of a pattern are tried against one clause.
const MAX_TRIES: usize = 1000;

/// A pattern in which every variable and every `_` is a work variable.
struct QueryPattern {
    whole: TermId,
    assumptions: Vec<TermId>,
    claim: TermId,
    /// By work variable: whether it was written as a variable.
    is_named: Vec<bool>,
}

impl Finder {
    /// Reads `text` with the notation at `theorem`, or else at the end.
    pub fn matching(&self, text: &str, theorem: Option<LabelId>) -> Result<Vec<Scored>, Misread> {
        let mut terms = self.theory().terms.branch();
        let (whole, is_named) = self.with_notation(theorem, |notation| {
            let (_, term) =
                NotationReader::new(notation, &mut terms, text).with_wildcards().read_any()?;
            Ok(Opener::open(notation, &mut terms, term))
        })?;
        let (assumptions, claim) = self.split(&terms, whole);
        let needed = summary(&terms, assumptions.iter().copied().chain([claim]));
        // The matcher takes its number of variables from a lemma.
        let variables = vec![Default::default(); is_named.len()].into();
        let mut search = PatternSearch {
            finder: self,
            terms: &terms,
            pattern: QueryPattern { whole, assumptions, claim, is_named },
            as_lemma: Lemma { variables, ..Lemma::default() },
            matcher: Matcher::default(),
            tries: 0,
        };
        let possible = self.lemmas().filter(|(id, _)| needed & !self.summaries[id.index()] == 0);
        Ok(possible.filter_map(|(id, lemma)| Some((lemma.label, -search.cost(id)?))).collect())
    }
}

/// Turns the variables of a query into work variables, numbered from zero.
struct Opener<'a> {
    notation: &'a Notation<'a>,
    /// The set variables that the query binds. Any other stands for a class, as `x` in `x + 0`.
    bound: Vec<TermId>,
    replacements: FxHashMap<TermId, TermId>,
    is_named: Vec<bool>,
}

impl<'a> Opener<'a> {
    fn open(notation: &'a Notation<'a>, terms: &mut Terms, query: TermId) -> (TermId, Vec<bool>) {
        let mut opener =
            Self { notation, bound: vec![], replacements: Default::default(), is_named: vec![] };
        terms.walk(query, &mut |term, _| {
            if !opener.is_set_variable_as_class(terms, term) {
                opener.bound.extend(terms.operands(term));
            }
        });
        (opener.replace(terms, query), opener.is_named)
    }

    fn is_set_variable_as_class(&self, terms: &Terms, term: TermId) -> bool {
        let sort = |term| Some(self.notation.theory.sort_of(terms, term));
        matches!(terms.operands(term), &[only] if sort(only) == self.notation.setvar)
    }

    fn replace(&mut self, terms: &mut Terms, term: TermId) -> TermId {
        if let Some(&known) = self.replacements.get(&term) {
            return known;
        }
        let operands = SmallVec::<[TermId; 4]>::from_slice(terms.operands(term));
        let is_free_variable =
            self.is_set_variable_as_class(terms, term) && !self.bound.contains(&operands[0]);
        let new = if matches!(terms[term].head, Head::Constructor(_)) && !is_free_variable {
            let operands: Vec<_> = operands.iter().map(|&it| self.replace(terms, it)).collect();
            terms.rebuilt(term, &operands)
        } else {
            let theory = &self.notation.theory;
            // A term has fewer than 2^16 nodes, and so fewer variables.
            let sort = theory.sort_of(terms, term);
            let number = self.is_named.len() as u16;
            self.is_named.push(!terms[term].open);
            theory.grammar.work(terms, sort, number)
        };
        self.replacements.insert(term, new);
        new
    }
}

struct PatternSearch<'a> {
    finder: &'a Finder,
    terms: &'a Terms,
    pattern: QueryPattern,
    as_lemma: Lemma,
    matcher: Matcher,
    tries: usize,
}

impl PatternSearch<'_> {
    /// The cost of the best place at which a lemma holds the pattern, if it holds it at all.
    fn cost(&mut self, id: LemmaId) -> Option<f32> {
        let finder = self.finder;
        let lemma = &self.finder.theory()[id];
        let formulas = lemma.hypotheses.iter().chain([&lemma.conclusion]);
        let conclusion = finder.forms(id).next().map_or(lemma.conclusion, |form| form.conclusion);
        let mut costs = SmallVec::<[f32; 4]>::new();
        for form in finder.forms(id) {
            let part = if form.conclusion == conclusion { 0.0 } else { PART };
            costs.extend(self.as_clause(form).map(|cost| cost + part));
        }
        if costs.is_empty() {
            costs.extend(self.inside(conclusion).map(|cost| cost + INSIDE));
        }
        if costs.is_empty() {
            let anywhere = formulas.clone().filter_map(|&formula| self.inside(formula));
            costs.extend(anywhere.map(|cost| cost + ELSEWHERE));
        }
        let size: f32 = formulas.map(|&formula| f32::from(self.terms[formula].size)).sum();
        Some(costs.into_iter().reduce(f32::min)? + LENGTH * size.ln())
    }

    /// The cost if `form` concludes the pattern's claim, and has its assumptions as conditions.
    fn as_clause(&mut self, form: &Form) -> Option<f32> {
        let terms = self.terms;
        let claim = self.pattern.claim;
        let sorts = [claim, form.conclusion].map(|it| self.finder.theory().sort_of(terms, it));
        self.matcher.start(&self.as_lemma);
        let fits = match (form.is_flipped, terms.operands(claim), terms.operands(form.conclusion)) {
            (false, ..) => sorts[0] == sorts[1] && self.matcher.fit(terms, claim, form.conclusion),
            (true, &[left, right], &[first, second]) => {
                terms[claim].head == terms[form.conclusion].head
                    && self.matcher.fit(terms, left, second)
                    && self.matcher.fit(terms, right, first)
            }
            (true, ..) => false,
        };
        self.tries = 0;
        if !fits || !self.assume(0, &form.conditions, 0) {
            return None;
        }
        Some(self.looseness() + if form.is_flipped { FLIPPED } else { 0.0 })
    }

    /// Matches the assumptions from `number` on, each to a condition whose bit is not in `taken`.
    fn assume(&mut self, number: usize, conditions: &[Condition], taken: u64) -> bool {
        let Some(&assumption) = self.pattern.assumptions.get(number) else { return true };
        for (place, condition) in conditions.iter().enumerate().take(64) {
            self.tries += 1;
            let mark = self.matcher.mark();
            if self.tries <= MAX_TRIES
                && taken >> place & 1 == 0
                && self.matcher.fit(self.terms, assumption, condition.formula)
                && self.assume(number + 1, conditions, taken | 1 << place)
            {
                return true;
            }
            self.matcher.undo(mark);
        }
        false
    }

    /// The cost of the best subterm of `formula` that fits the whole pattern.
    fn inside(&mut self, formula: TermId) -> Option<f32> {
        let terms = self.terms;
        let whole = self.pattern.whole;
        let mut best = None::<f32>;
        terms.walk(formula, &mut |term, node| {
            if node.head != terms[whole].head {
                return;
            }
            self.matcher.start(&self.as_lemma);
            if self.matcher.fit(terms, whole, term) {
                let cost = self.looseness() + log_size(terms, formula) - log_size(terms, term);
                best = Some(best.map_or(cost, |best| best.min(cost)));
            }
        });
        best
    }

    /// How much more special the match that was just made is than the pattern.
    fn looseness(&self) -> f32 {
        let values = self.matcher.values(&self.as_lemma);
        let is_named = &self.pattern.is_named;
        let mut cost = 0.0;
        for (number, &value) in values.iter().enumerate() {
            let Some(term) = value else { continue };
            let mut earlier = values[..number].iter().zip(is_named);
            let is_repeated = earlier.any(|(&it, &named)| it == value && named == is_named[number]);
            let is_special = is_repeated || !self.terms[term].open;
            let special = if is_special { SPECIAL_CASE } else { 0.0 };
            let cost_of_variable = PER_SIZE * log_size(self.terms, term) + special;
            cost += if is_named[number] { cost_of_variable } else { WILDCARD * cost_of_variable };
        }
        cost
    }
}
