//! Asks the rules in their list. This is how one procedure comes to use another.

use tracing::Level;

use super::{Fact, Question, Reasoner};
use crate::rules::{Failure, Rule};
use crate::term::TermId;

impl Reasoner<'_, '_> {
    /// Proves the request's goal.
    pub(in crate::rules) fn settle_goal(&mut self) -> Option<Fact> {
        let formula = self.enter_goal();
        self.settle(formula)
    }

    /// Proves the request's goal by one rule, if that is [quick there](Rule::is_quick_at).
    pub(in crate::rules) fn settle_goal_if_quick(&mut self, rule: &dyn Rule) -> Option<Fact> {
        if !rule.is_quick_at(self, self.request.goal) {
            return None;
        }
        let formula = self.enter_goal();
        self.attempt(rule, formula).inspect_err(|failure| self.trace(rule, formula, failure)).ok()
    }

    /// Proves the request's goal by a rule that [searches](Rule::prove_thoroughly).
    pub(in crate::rules) fn settle_goal_thoroughly(&mut self) -> Option<Fact> {
        let formula = self.enter_goal();
        for &rule in self.rules {
            if let Some(fact) = rule.prove_thoroughly(self, formula) {
                return Some(fact);
            }
        }
        None
    }

    /// Proves a formula by the first procedure that can.
    pub fn settle(&mut self, formula: TermId) -> Option<Fact> {
        if let Some(fact) = self.known(formula) {
            return Some(fact);
        }
        self.nested(|cx| {
            for &rule in cx.rules {
                match cx.attempt(rule, formula) {
                    Ok(fact) => return Some(fact),
                    Err(failure) => cx.trace(rule, formula, &failure),
                }
            }
            None
        })
    }

    fn attempt(&mut self, rule: &dyn Rule, formula: TermId) -> Result<Fact, Failure> {
        let least = rule.effort(self, formula).ok_or(Failure::NotItsKind)?;
        if least > self.effort {
            return Err(Failure::NeedsEffort(least));
        }
        self.obstacle = None;
        let found = rule.prove(self, formula);
        debug_assert!(found.is_none_or(|fact| fact.formula == formula), "{}", rule.name());
        let found = found.filter(|fact| fact.formula == formula);
        found.ok_or_else(|| self.obstacle.take().unwrap_or(Failure::NoProof))
    }

    /// Tells a subscriber of `tracing`, if there is one, why a rule gave up.
    fn trace(&self, rule: &dyn Rule, formula: TermId, failure: &Failure) {
        if !tracing::enabled!(Level::DEBUG) {
            return;
        }
        let rule = rule.name();
        let effort = self.effort;
        let goal = self.spell(formula);
        match failure {
            Failure::NotItsKind | Failure::NeedsEffort(_) => {
                tracing::trace!(rule, effort, goal, "{failure}");
            }
            Failure::ConditionOpen(condition) => {
                tracing::debug!(
                    rule,
                    effort,
                    goal,
                    condition = self.spell(*condition),
                    "{failure}"
                );
            }
            _ => tracing::debug!(rule, effort, goal, "{failure}"),
        }
    }

    /// Proves a side condition.
    pub fn condition(&mut self, formula: TermId) -> Option<Fact> {
        if let Some(fact) = self.known(formula) {
            return Some(fact);
        }
        self.remembering(Question::PROOF, formula, |cx| {
            let rules = cx.rules;
            let stated = cx.in_library(formula);
            stated.or_else(|| rules.iter().find_map(|rule| rule.side_condition(cx, formula)))
        })
    }

    /// The same without one rule, which would only come back to the question that it is asking.
    pub fn condition_without(&mut self, left_out: &dyn Rule, formula: TermId) -> Option<Fact> {
        let mut others = self.rules.iter().filter(|rule| rule.name() != left_out.name());
        self.known(formula).or_else(|| others.find_map(|rule| rule.side_condition(self, formula)))
    }

    /// The equation between `term` and what the first rule that can makes of its top.
    pub fn simpler(&mut self, term: TermId) -> Option<Fact> {
        self.remembering(Question::named("simpler"), term, |cx| {
            let rules = cx.rules;
            rules.iter().find_map(|rule| rule.simpler(cx, term))
        })
    }

    /// Proves that a term is in the set with this name.
    pub fn member(&mut self, term: TermId, set: &str) -> Option<Fact> {
        let formula = self.membership(term, set)?;
        self.condition(formula)
    }

    /// Whether the quick procedures show that a term is in the set with this name.
    pub fn is_in(&mut self, term: TermId, set: &str) -> bool {
        self.with_effort(0, |cx| cx.member(term, set)).is_some()
    }
}
