//! The lemmas that may help to prove a goal.
//!
//! A clause may conclude the goal's claim, rewrite a term in the goal, say something about such a
//! term, or draw a conclusion from an assumption. It scores by the syntax that it accounts for, and
//! rare syntax counts most. Conditions that the goal assumes add to the score, and others lower it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finder, Scored, log_size, summary};
use crate::database::LabelId;
use crate::index::Matcher;
use crate::logic::Form;
use crate::notation::{Misread, NotationReader};
use crate::term::{Head, Lemma, TermId, Terms};

/// The weight of the syntax that a clause matches, by where it matches: the claim as a whole, a term
/// of the goal, or an assumption.
const IN_CLAIM: f32 = 0.5;
const IN_TERM: f32 = 0.45;
const IN_ASSUMPTION: f32 = 0.25;
/// The weight of the penalty for syntax that occurs in a clause and not in the goal.
const FOREIGN: f32 = 0.2;
/// A lemma is passed over if it holds more such pieces of syntax than this.
const MAX_FOREIGN: u32 = 7;
/// The cost of a variable whose value the goal does not determine.
const UNDETERMINED: f32 = 0.8;
/// A condition that the goal does not assume costs this times the logarithm of its size.
const UNMET: f32 = 0.25;
/// The score of a lemma that does not help.
const USELESS: f32 = f32::NEG_INFINITY;

struct GoalSearch<'a> {
    finder: &'a Finder,
    terms: &'a Terms,
    assumptions: Vec<TermId>,
    claim: TermId,
    /// The distinct subterms of the goal, by their heads.
    subterms: FxHashMap<Head, Vec<TermId>>,
    matcher: Matcher,
}

impl Finder {
    /// Reads `text` with the notation at `theorem`, or else at the end.
    pub fn helping(&self, text: &str, theorem: Option<LabelId>) -> Result<Vec<Scored>, Misread> {
        let mut terms = self.theory().terms.branch();
        let goal = self.with_notation(theorem, |notation| {
            NotationReader::new(notation, &mut terms, text).read(notation.formula())
        })?;
        let (assumptions, claim) = self.split(&terms, goal);
        let (mut subterms, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        terms.walk(goal, &mut |term, node| {
            if seen.insert(term) {
                subterms.entry(node.head).or_default().push(term);
            }
        });
        let terms = &terms;
        let matcher = Matcher::default();
        let mut search = GoalSearch { finder: self, terms, assumptions, claim, subterms, matcher };
        let mut found = Vec::new();
        let own = summary(terms, [goal]);
        for (id, lemma) in self.lemmas() {
            if (self.summaries[id.index()] & !own).count_ones() > MAX_FOREIGN {
                continue;
            }
            // Glue with hypotheses, such as `adantr`, fits most goals and says nothing of them.
            let may_stand = lemma.hypotheses.is_empty() || self.catalogue.is_none();
            let mut best = if may_stand { search.as_it_stands(lemma, goal) } else { USELESS };
            for form in self.forms(id) {
                best = best.max(search.as_clause(lemma, form));
            }
            if best.is_finite() {
                found.push((lemma.label, best));
            }
        }
        Ok(found)
    }
}

impl GoalSearch<'_> {
    /// The score if the lemma concludes the whole goal. This finds glue, which has no clauses.
    fn as_it_stands(&mut self, lemma: &Lemma, goal: TermId) -> f32 {
        if !self.starts(lemma, lemma.conclusion, goal) {
            return USELESS;
        }
        IN_CLAIM * self.weight(lemma.conclusion)
            + self.conditions(lemma, lemma.hypotheses.iter().copied())
    }

    fn as_clause(&mut self, lemma: &Lemma, form: &Form) -> f32 {
        let terms = self.terms;
        let mut best = USELESS;
        let conditions = || form.conditions.iter().map(|condition| condition.formula);
        // A flipped form holds the same terms as the one before it.
        if form.is_flipped {
            if self.concludes_flipped(lemma, form.conclusion) {
                return IN_CLAIM * self.weight(form.conclusion)
                    + self.conditions(lemma, conditions());
            }
            return USELESS;
        }
        if self.starts(lemma, form.conclusion, self.claim) {
            best = IN_CLAIM * self.weight(form.conclusion) + self.conditions(lemma, conditions());
        }
        for &part in terms.operands(form.conclusion).iter().filter(|&&it| terms[it].size > 1) {
            for place in 0..self.subterms.get(&terms[part].head).map_or(0, Vec::len) {
                if self.starts(lemma, part, self.subterms[&terms[part].head][place]) {
                    let rest = self.conditions(lemma, conditions()) - self.foreign(form.conclusion);
                    best = best.max(IN_TERM * self.weight(part) + rest);
                }
            }
        }
        if best == USELESS {
            for place in 0..self.assumptions.len() {
                if conditions().any(|it| self.starts(lemma, it, self.assumptions[place])) {
                    let rest = self.conditions(lemma, conditions()) - self.foreign(form.conclusion);
                    best = best.max(rest);
                    break;
                }
            }
        }
        best
    }

    /// Starts afresh with `lemma`, and matches its part `pattern`, which must be no bare variable.
    fn starts(&mut self, lemma: &Lemma, pattern: TermId, term: TermId) -> bool {
        if self.terms[pattern].head != self.terms[term].head {
            return false;
        }
        self.matcher.start(lemma);
        self.matcher.fit(self.terms, pattern, term)
    }

    fn concludes_flipped(&mut self, lemma: &Lemma, equation: TermId) -> bool {
        let terms = self.terms;
        let head = self.terms[equation].head;
        let (Some([left, right]), Some([first, second])) =
            (terms.pair(equation, head), terms.pair(self.claim, head))
        else {
            return false;
        };
        self.matcher.start(lemma);
        self.matcher.fit(terms, left, second) && self.matcher.fit(terms, right, first)
    }

    /// What the conditions add to the score of the match that was just made.
    fn conditions(&mut self, lemma: &Lemma, conditions: impl Iterator<Item = TermId>) -> f32 {
        let mut score = 0.0;
        for condition in conditions {
            score += if self.terms[condition].size > 1 && self.is_assumed(condition) {
                IN_ASSUMPTION * self.weight(condition)
            } else {
                -UNMET * (1.0 + log_size(self.terms, condition)) - self.foreign(condition) / 2.0
            };
        }
        let free = self.matcher.values(lemma).iter().filter(|value| value.is_none());
        // The variable that carries a deduction's context is free too, and costs nothing.
        score - UNDETERMINED * free.count().saturating_sub(1) as f32
    }

    fn is_assumed(&mut self, condition: TermId) -> bool {
        for &assumption in &self.assumptions {
            let mark = self.matcher.mark();
            if self.matcher.fit(self.terms, condition, assumption) {
                return true;
            }
            self.matcher.undo(mark);
        }
        false
    }

    /// The rarity of all the syntax in `term`.
    fn weight(&self, term: TermId) -> f32 {
        self.rarities(term, |_| true)
    }

    /// The cost of the syntax in `term` that the goal does not hold.
    fn foreign(&self, term: TermId) -> f32 {
        FOREIGN * self.rarities(term, |head| !self.subterms.contains_key(&head))
    }

    fn rarities(&self, term: TermId, counts: impl Fn(Head) -> bool) -> f32 {
        let mut sum = 0.0;
        self.terms.walk(term, &mut |_, node| {
            if let Head::Constructor(syntax) = node.head
                && counts(node.head)
            {
                sum += self.finder.rarities[syntax.index()];
            }
        });
        sum
    }
}
