//! Applies a rule, in the form that takes the fewest steps.

use smallvec::{SmallVec, smallvec};

use super::rule::{Ending, Form, Stated};
use super::{Fact, Rule, ScopeId, Toolkit};
use crate::tactics::glue::SYMMETRY;
use crate::term::{Head, TermId};

/// By number, the value of each variable of a rule.
pub type Values = SmallVec<[Option<TermId>; 8]>;

impl Toolkit<'_, '_> {
    /// Applies a rule whose last premises are `facts`. The others are side conditions.
    pub fn by(&mut self, rule: &str, facts: &[Fact]) -> Option<Fact> {
        self.by_with(rule, &[], facts)
    }

    /// The same, with `values` for the rule's first variables in alphabetical order.
    pub fn by_with(&mut self, rule: &str, values: &[TermId], facts: &[Fact]) -> Option<Fact> {
        let rule = self.rule(rule)?;
        let values = (0..rule.variables.len()).map(|number| values.get(number).copied()).collect();
        self.apply(&rule, values, facts)
    }

    /// The same, where the rule's conclusion must be `goal`.
    pub fn conclude(&mut self, rule: &str, goal: TermId, facts: &[Fact]) -> Option<Fact> {
        let rule = self.rule(rule)?;
        let values = self.matching(&rule, rule.conclusion, goal)?;
        self.apply(&rule, values, facts)
    }

    /// Applies a rule that concludes an equation or an equivalence, with `term` as its left side.
    pub fn rewrite(&mut self, rule: &str, term: TermId) -> Option<Fact> {
        self.rewrite_by(rule, term, &[])
    }

    /// The same, where the rule's last premises are `facts`.
    pub fn rewrite_by(&mut self, rule: &str, term: TermId, facts: &[Fact]) -> Option<Fact> {
        let rule = self.rule(rule)?;
        let values = self.matching(&rule, self.operands(rule.conclusion)[0], term)?;
        self.apply(&rule, values, facts)
    }

    /// What [`Toolkit::rewrite`] would turn `term` into, if its side conditions hold.
    pub fn rewritten(&mut self, rule: &str, term: TermId) -> Option<TermId> {
        let rule = self.rule(rule).filter(|rule| rule.is_available())?;
        let sides = self.operands(rule.conclusion);
        let values = self.matching(&rule, sides[0], term)?;
        self.instantiate(sides[1], &values)
    }

    /// The values that make a pattern of `rule` into `term`.
    pub fn matching(&self, rule: &Rule, pattern: TermId, term: TermId) -> Option<Values> {
        let mut values = smallvec![None; rule.variables.len()];
        self.fit(pattern, term, &mut values).then_some(values)
    }

    fn fit(&self, pattern: TermId, term: TermId, values: &mut Values) -> bool {
        let terms = &self.call.context.terms;
        match terms[pattern].head {
            Head::Work(_, number) => *values[usize::from(number)].get_or_insert(term) == term,
            _ if !terms[pattern].open => pattern == term,
            head => {
                let mut pairs = terms.operands(pattern).iter().zip(terms.operands(term));
                head == terms[term].head
                    && pairs.all(|(&pattern, &term)| self.fit(pattern, term, values))
            }
        }
    }

    fn apply(&mut self, rule: &Rule, mut values: Values, facts: &[Fact]) -> Option<Fact> {
        let first = rule.premises.len() - facts.len();
        let mut pairs = rule.premises[first..].iter().zip(facts);
        pairs.all(|(&premise, fact)| self.fit(premise, fact.formula, &mut values)).then_some(())?;
        self.apply_rule(
            rule,
            &values,
            &mut |kit, number, formula| match number.checked_sub(first) {
                Some(given) => Some(facts[given]),
                None => kit.condition(formula),
            },
        )
    }

    /// Applies a rule. `prove` is given the number and the formula of each premise that is needed.
    pub fn apply_rule(
        &mut self,
        rule: &Rule,
        values: &[Option<TermId>],
        prove: &mut dyn FnMut(&mut Self, usize, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let conclusion = self.instantiate(rule.conclusion, values)?;
        if let Some(fact) = self.known(conclusion).or_else(|| self.in_library(conclusion)) {
            return Some(fact);
        }
        // A form may do without some premises, so one that fails need not be the end.
        let (mut premises, mut missing) = (SmallVec::<[Option<Fact>; 8]>::new(), 0);
        for (number, &premise) in rule.premises.iter().enumerate() {
            let mut possible = rule.forms.iter().filter(|form| form.needs & missing == 0);
            let is_needed = possible.any(|form| form.needs >> number & 1 == 1);
            let formula = if is_needed { self.instantiate(premise, values) } else { None };
            premises.push(formula.and_then(|formula| prove(self, number, formula)));
            missing |= u32::from(premises[number].is_none()) << number;
        }
        let possible = rule.forms.iter().filter(|form| form.needs & missing == 0);
        let priced = possible.filter_map(|form| Some((self.price(form, values, &premises)?, form)));
        let (_, form) = priced.min_by_key(|(price, _)| *price)?;
        self.write(form, values, &premises, conclusion)
    }

    /// The database's own statement of a formula without variables.
    pub fn in_library(&mut self, formula: TermId) -> Option<Fact> {
        let lemma = self.call.index.statements.stating(self.call.context, formula)?;
        let step = self.call.outline.add_ground(self.call.theory[lemma].label, &[]);
        Some(self.closed(formula, step))
    }

    /// The innermost scope among the premises that are the lemma's hypotheses.
    fn scope_of(form: &Form, premises: &[Option<Fact>]) -> ScopeId {
        let scopes =
            form.hypotheses.iter().filter_map(|&(number, _)| Some(premises[number]?.scope));
        scopes.max().unwrap_or(ScopeId::ROOT)
    }

    /// About how many steps a form takes; `None` if it cannot be used.
    fn price(
        &mut self,
        form: &Form,
        values: &[Option<TermId>],
        premises: &[Option<Fact>],
    ) -> Option<u32> {
        let context = self.antecedent(Self::scope_of(form, premises));
        let rigid = |kit: &mut Self, variable: u16| {
            let value = form.values[usize::from(variable)]
                .map_or(context, |pattern| kit.instantiate(pattern, values));
            value.map_or(0, |value| kit.node(value).rigid)
        };
        for &(a, b) in &self.call.theory[form.lemma].disjoint {
            let (a, b) = (rigid(self, a), rigid(self, b));
            (b & !self.call.context.disjoint_from(a) == 0).then_some(())?;
        }
        let mut steps = 1 + u32::from(form.ending != Ending::Same);
        for &(number, stated) in &form.hypotheses {
            let is_closed = self.is_closed(premises[number]?);
            (is_closed || stated != Stated::Plainly).then_some(())?;
            steps += u32::from(is_closed && stated != Stated::Plainly);
        }
        if form.has_context && context.is_none() {
            steps += 1 + u32::from(form.hypotheses.is_empty());
        }
        if let Some(antecedent) = form.antecedent {
            let is_assumed = self.instantiate(antecedent, values) == self.antecedent(self.scope);
            let parts = form.needs.count_ones().saturating_sub(form.hypotheses.len() as u32);
            let is_mixed = premises.iter().flatten().any(|&fact| !self.is_closed(fact));
            let lifted =
                premises.iter().flatten().filter(|&&fact| is_mixed && self.is_closed(fact)).count();
            steps += if is_assumed { 0 } else { parts.div_ceil(2) + lifted as u32 };
        }
        Some(steps)
    }

    fn write(
        &mut self,
        form: &Form,
        values: &[Option<TermId>],
        premises: &[Option<Fact>],
        conclusion: TermId,
    ) -> Option<Fact> {
        let body = self.instantiate(form.body, values)?;
        let antecedent = form.antecedent.and_then(|pattern| self.instantiate(pattern, values));
        let formula =
            antecedent.map_or(Some(body), |antecedent| self.make("->", &[antecedent, body]))?;
        let mut fact = self.cite(form, premises, formula)?;

        let premise = &mut |_: &mut Self, part| {
            premises.iter().flatten().copied().find(|fact| fact.formula == part)
        };
        let mut conjoin =
            |kit: &mut Self, part| premise(kit, part).or_else(|| kit.conjoin(part, premise));
        if let Some(antecedent) = antecedent {
            let is_split = matches!(self.name(form.antecedent?), "and" | "and3");
            let parts = if is_split { self.operands(antecedent) } else { vec![antecedent] };
            let parts: Vec<_> =
                parts.into_iter().map(|part| conjoin(self, part)).collect::<Option<_>>()?;
            fact = self.detach_parts(&parts, fact)?;
        }
        match form.ending {
            Ending::Same => Some(self.record(fact)),
            Ending::Reversed => self.derive(SYMMETRY, &[fact], conclusion),
            Ending::Equivalent(side) | Ending::Implied(side) => {
                let side = self.instantiate(side, values)?;
                let minor = conjoin(self, side)?;
                if self.name(body) == "->" {
                    self.detach(minor, fact)
                } else {
                    self.across(minor, fact)
                }
            }
        }
    }

    /// The step that applies the lemma itself, and proves `formula`.
    fn cite(&mut self, form: &Form, premises: &[Option<Fact>], formula: TermId) -> Option<Fact> {
        let scope = Self::scope_of(form, premises);
        // A deduction needs some antecedent, and `T.` will do.
        let needs_truth = form.has_context && self.antecedent(scope).is_none();
        let truth = if needs_truth { Some(self.make("T.", &[])?) } else { None };
        let under = truth
            .map_or(Some(scope), |truth| self.within(ScopeId::ROOT, |kit| kit.scope_for(truth)))?;
        let mut steps = SmallVec::<[_; 8]>::new();
        for &(number, stated) in &form.hypotheses {
            let fact = premises[number]?;
            let step =
                if stated == Stated::Plainly { fact.step } else { self.step_under(fact, under)? };
            steps.push(match stated {
                Stated::Imported => {
                    self.glue(r"( ph -> ( ps -> ch ) ) & ( ( ph /\ ps ) -> ch )", &[step])?
                }
                _ => step,
            });
        }
        self.burn(
            30 + 3 * usize::from(self.node(formula).size)
                + self.antecedent(under).map_or(0, |outer| self.node(outer).size.into()),
        )?;
        let step = self.call.outline.add_ground(self.call.theory[form.lemma].label, &steps);
        let step = if needs_truth { self.glue("( T. -> ph ) & ph", &[step])? } else { step };
        Some(Fact { formula, scope, step })
    }
}
