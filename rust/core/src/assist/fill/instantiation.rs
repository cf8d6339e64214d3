//! Instantiates universal facts at the terms that a goal mentions.
//!
//! The tactics see only facts without quantifiers, and the policy seldom guesses a value that is not
//! written anywhere. So where a fact says ``A. n e. NN0 ( F ` ( n + 2 ) ) = ...`` and a goal has
//! ``( F ` ( k + 3 ) )``, the goal is offered the instance at `( k + 1 )`, in its own spelling.

use rustc_hash::{FxHashMap, FxHashSet};

use super::auxiliary::{Auxiliary, Subgoal};
use super::general::assumptions_and_claim;
use super::offsets::{Offset, Offsets};
use crate::proof::{Draft, LineId};
use crate::term::Syntax;
use crate::term::{Bound, Context, TermId, Terms, Theory};

/// The most instances that one goal is offered, and the most equations between its own terms.
const MAX_INSTANCES: usize = 4;
const MAX_EQUATIONS: usize = 4;
/// Larger goals and facts are left alone, since matching them takes quadratic time.
const MAX_SIZE: u16 = 600;

/// A formula that a goal may cite.
#[derive(Clone, Copy)]
pub(super) struct GeneralFact {
    pub formula: TermId,
    /// A hypothesis of the theorem has none, and nor has an assumption of the goal.
    pub line: Option<LineId>,
}

/// A universal fact without its quantifiers.
struct Universal {
    /// As classes.
    variables: Vec<TermId>,
    body: TermId,
}

struct FactInstance {
    line: Option<LineId>,
    /// The body, with values for the variables.
    plain: TermId,
    /// Each of its sums that the goal would write differently, and how.
    changes: Vec<[TermId; 2]>,
    /// The share of its compound terms that the goal mentions too.
    relevance: f32,
}

struct FactMatcher<'a> {
    syntax: &'a Syntax,
    offsets: Offsets<'a>,
    /// The distinct subterms of the goal, in order and as a set.
    subterms: Vec<TermId>,
    mentioned: FxHashSet<TermId>,
    /// The first way in which the goal writes each offset.
    spellings: FxHashMap<Offset, TermId>,
}

/// New steps that may help to prove `goal`: instances of `sources`, and equations between terms of
/// the goal that differ only in how they write a sum.
pub(super) fn instantiate(
    theory: &Theory,
    syntax: &Syntax,
    context: &mut Context,
    draft: &mut Draft,
    goal: TermId,
    sources: &[GeneralFact],
) -> Vec<Auxiliary> {
    let theorem = theory[context.theorem].label;
    let terms = &mut context.terms;
    let Some(offsets) = Offsets::new(theory, theorem, terms) else { return Vec::new() };
    if terms[goal].open || terms[goal].size > MAX_SIZE || !syntax.as_class.exists() {
        return Vec::new();
    }
    let matcher = FactMatcher::new(syntax, offsets, terms, goal);
    let assumptions = assumptions_and_claim(syntax, terms, goal).0;
    let assumed = assumptions.iter().map(|&formula| GeneralFact { formula, line: None });
    let mut instances = Vec::new();
    for source in assumed.chain(sources.iter().copied()) {
        if let Some(universal) = matcher.universal(terms, source.formula, &assumptions) {
            instances.extend(matcher.instances(terms, &universal, source.line));
        }
    }
    instances.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    let mut seen = FxHashSet::default();
    instances.retain(|instance| seen.insert(instance.plain));
    instances.truncate(MAX_INSTANCES);

    // Every new step holds under the goal's own assumptions.
    let antecedent = syntax.conjoin(terms, &assumptions);
    let mut writer = Writer { syntax, terms, draft, antecedent };
    let mut steps: Vec<_> = instances.iter().map(|instance| writer.instance(instance)).collect();
    for (sides, changes) in matcher.equal_terms(writer.terms).into_iter().take(MAX_EQUATIONS) {
        steps.push(writer.equation(sides, &changes));
    }
    steps
}

impl<'a> FactMatcher<'a> {
    fn new(syntax: &'a Syntax, offsets: Offsets<'a>, terms: &Terms, goal: TermId) -> Self {
        let subterms = subterms(terms, goal);
        let mut spellings = FxHashMap::default();
        for &term in &subterms {
            spellings.entry(offsets.read(terms, term)).or_insert(term);
        }
        Self { syntax, offsets, mentioned: subterms.iter().copied().collect(), subterms, spellings }
    }

    /// `formula`, if it is universal once those of its antecedents are detached that are `assumed`.
    fn universal(
        &self,
        terms: &mut Terms,
        formula: TermId,
        assumed: &[TermId],
    ) -> Option<Universal> {
        let syntax = self.syntax;
        let (conditions, mut body) = assumptions_and_claim(syntax, terms, formula);
        let mut variables = Vec::new();
        while syntax.all.heads(terms, body) || syntax.all_in.heads(terms, body) {
            let variable = terms.operands(body)[0];
            let inner = *terms.operands(body).last()?;
            variables.push(syntax.as_class.of(terms, &[variable]));
            body = inner;
        }
        let applies = conditions.iter().all(|condition| assumed.contains(condition));
        if variables.is_empty() || !applies || terms[body].size > MAX_SIZE {
            return None;
        }
        Some(Universal { variables, body })
    }

    /// The instances in which a compound term of the body is one of the goal's.
    fn instances(
        &self,
        terms: &mut Terms,
        universal: &Universal,
        line: Option<LineId>,
    ) -> Vec<FactInstance> {
        let Universal { variables, body } = universal;
        let bound = variables.iter().fold(0, |all, &variable| all | terms[variable].rigid);
        let mut triggers = subterms(terms, *body);
        triggers.retain(|&term| {
            let base = self.offsets.read(terms, term).base;
            let is_variable =
                terms[term].size == 1 || base.is_some_and(|it| variables.contains(&it));
            terms[term].rigid & bound == bound && !is_variable
        });

        let mut assignments = Vec::new();
        for &trigger in &triggers {
            for &term in &self.subterms {
                let mut values = vec![None; variables.len()];
                if self.matches(terms, [trigger, term], variables, &mut values)
                    && !assignments.contains(&values)
                {
                    assignments.push(values);
                }
            }
        }

        let mut instances = Vec::new();
        for values in assignments {
            let value = |(&variable, value): (&TermId, Option<Offset>)| {
                Some([variable, self.spelled(terms, value?)?])
            };
            let Some(pairs) = variables.iter().zip(values).map(value).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let plain = terms.replaced(*body, &pairs);
            let changes = self.changes(terms, plain);
            let mut found = 0.0;
            let mut all = 0.0;
            for &trigger in &triggers {
                let instance = terms.replaced(trigger, &pairs);
                found += f32::from(self.mentioned.contains(&terms.replaced(instance, &changes)));
                all += 1.0;
            }
            instances.push(FactInstance { line, plain, changes, relevance: found / all });
        }
        instances
    }

    /// Whether `values` can be extended so that the pattern is the term, up to the writing of sums.
    fn matches(
        &self,
        terms: &Terms,
        [pattern, term]: [TermId; 2],
        variables: &[TermId],
        values: &mut [Option<Offset>],
    ) -> bool {
        if variables.iter().all(|&it| terms[pattern].rigid & terms[it].rigid == 0) {
            return pattern == term;
        }
        let wanted = self.offsets.read(terms, pattern);
        if let Some(at) = variables.iter().position(|&variable| Some(variable) == wanted.base) {
            let given = self.offsets.read(terms, term);
            let value = Offset { amount: given.amount - wanted.amount, ..given };
            return *values[at].get_or_insert(value) == value;
        }
        let mut operands = terms.operands(pattern).iter().zip(terms.operands(term));
        terms[pattern].head == terms[term].head
            && operands.all(|(&a, &b)| self.matches(terms, [a, b], variables, values))
    }

    fn spelled(&self, terms: &mut Terms, offset: Offset) -> Option<TermId> {
        self.spellings.get(&offset).copied().or_else(|| self.offsets.write(terms, offset))
    }

    /// The outermost sums in `term` that the goal would write differently, and how.
    fn changes(&self, terms: &mut Terms, term: TermId) -> Vec<[TermId; 2]> {
        let mut changes = Vec::new();
        let mut pending = vec![term];
        while let Some(next) = pending.pop() {
            let offset = self.offsets.read(terms, next);
            let is_sum = offset.base != Some(next);
            let spelled = if is_sum { self.spelled(terms, offset) } else { None };
            match spelled.filter(|&spelled| spelled != next) {
                Some(spelled) if !changes.contains(&[next, spelled]) => {
                    changes.push([next, spelled])
                }
                Some(_) => {}
                None => pending.extend_from_slice(terms.operands(next)),
            }
        }
        changes
    }

    /// The pairs of the goal's terms that apply one function to two spellings of one sum.
    fn equal_terms(&self, terms: &mut Terms) -> Vec<([TermId; 2], Vec<[TermId; 2]>)> {
        let mut pairs = Vec::new();
        for &term in &self.subterms {
            let changes = self.changes(terms, term);
            let is_direct = changes.iter().all(|change| terms.operands(term).contains(&change[0]));
            if !changes.is_empty() && is_direct && self.offsets.is_class(terms, term) {
                let other = terms.replaced(term, &changes);
                if self.mentioned.contains(&other) {
                    pairs.push(([term, other], changes));
                }
            }
        }
        pairs
    }
}

/// Adds the gaps of auxiliary steps to a draft.
struct Writer<'a> {
    syntax: &'a Syntax,
    terms: &'a mut Terms,
    draft: &'a mut Draft,
    antecedent: Option<TermId>,
}

impl Writer<'_> {
    /// The plain instance comes first. Its sums are then shown equal to the goal's, and replaced.
    fn instance(&mut self, instance: &FactInstance) -> Auxiliary {
        let plain = self.gap(instance.plain);
        let facts = instance.line.into_iter().collect();
        let mut plan = vec![Subgoal { gap: plain, facts, has_conditions: true }];
        if instance.changes.is_empty() {
            return Auxiliary { line: plain, plan };
        }
        let changed = self.terms.replaced(instance.plain, &instance.changes);
        let equivalence = self.syntax.iff.of(self.terms, &[instance.plain, changed]);
        let equivalence = self.by_congruence(equivalence, &instance.changes, &mut plan);
        let line = self.gap(changed);
        plan.push(Subgoal { gap: line, facts: vec![plain, equivalence], has_conditions: false });
        Auxiliary { line, plan }
    }

    fn equation(&mut self, sides: [TermId; 2], changes: &[[TermId; 2]]) -> Auxiliary {
        let equation = self.syntax.equals.of(self.terms, &sides);
        let mut plan = Vec::new();
        Auxiliary { line: self.by_congruence(equation, changes, &mut plan), plan }
    }

    /// Plans to prove each change, and from those `claim`, whose line it returns.
    fn by_congruence(
        &mut self,
        claim: TermId,
        changes: &[[TermId; 2]],
        plan: &mut Vec<Subgoal>,
    ) -> LineId {
        let mut facts = Vec::new();
        for sides in changes {
            let equation = self.syntax.equals.of(self.terms, sides);
            let gap = self.gap(equation);
            plan.push(Subgoal { gap, facts: Vec::new(), has_conditions: true });
            facts.push(gap);
        }
        let gap = self.gap(claim);
        plan.push(Subgoal { gap, facts, has_conditions: false });
        gap
    }

    fn gap(&mut self, claim: TermId) -> LineId {
        let formula = match self.antecedent {
            Some(antecedent) => self.syntax.implies.of(self.terms, &[antecedent, claim]),
            None => claim,
        };
        self.draft.add_gap(Bound::ground(formula))
    }
}

/// The distinct subterms of `term`, each before those below it.
fn subterms(terms: &Terms, term: TermId) -> Vec<TermId> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    terms.walk(term, &mut |subterm, _| {
        if seen.insert(subterm) {
            found.push(subterm);
        }
    });
    found
}
