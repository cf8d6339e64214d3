//! Induction on a whole number that a sum, a product, a power or a sequence depends on.

use rustc_hash::FxHashSet;

use super::{Fact, Reasoner, Rule, arithmetic, introduction, saturation, substitution};
use crate::term::TermId;

const FROM_ONE: &str = "( x = 1 -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ps & ( y e. NN -> ( ch -> th ) ) & A e. NN => ta";
const FROM_ZERO: &str = "( x = 0 -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ps & ( y e. NN0 -> ( ch -> th ) ) & A e. NN0 => ta";
const FROM_ANY: &str = "( x = M -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ( M e. ZZ -> ps ) & ( y e. ( ZZ>= ` M ) -> ( ch -> th ) ) & A e. ( ZZ>= ` M ) => ta";

pub struct Induction;

impl Rule for Induction {
    fn name(&self) -> &'static str {
        "induction"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (cx.request.is_root && !introduction::is_introduced(cx, formula)).then_some(2)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_induction(cx, formula, |cx, case| cx.settle(case))
    }

    fn prove_thoroughly(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        if !cx.request.is_root || cx.effort < 2 {
            return None;
        }
        match cx.read(formula).parts() {
            ("->", &[antecedent, claim]) => {
                cx.assuming(antecedent, |cx, _| self.prove_thoroughly(cx, claim))
            }
            _ => by_induction(cx, formula, saturation::saturate),
        }
    }

    fn plan_cost(&self, cx: &mut Reasoner, formula: TermId) -> Option<f32> {
        // An induction inside another proof is rare, and costs the search a move at every goal.
        let is_claim = cx.claim(cx.context.goal) == formula;
        if !is_claim || counted_variables(cx, formula) == 0 {
            return None;
        }
        Some(cx.settings.context.plan_cost)
    }

    fn plan(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_induction(cx, formula, postpone_case)
    }
}

/// Proves the base or the step.
type CaseProver = fn(&mut Reasoner, TermId) -> Option<Fact>;

/// The variables of exponents, of the arguments of functions, and of the ranges of sums.
fn counted_variables(cx: &mut Reasoner, goal: TermId) -> u64 {
    let mut seen = FxHashSet::default();
    let mut terms = Vec::new();
    arithmetic::subterms(cx, goal, &mut seen, &mut terms);
    let counts = terms.into_iter().filter_map(|term| match cx.read(term).parts() {
        ("^" | "`" | "!", &[.., count]) | ("sum_" | "prod_", &[_, count, _]) => Some(count),
        _ => None,
    });
    counts.fold(0, |all, count| all | cx.node(count).rigid)
}

fn by_induction(cx: &mut Reasoner, goal: TermId, prove: CaseProver) -> Option<Fact> {
    let counted = counted_variables(cx, goal);
    cx.given().into_iter().rev().find_map(|fact| {
        let ("e.", &[variable, _]) = cx.read(fact.formula).parts() else { return None };
        let node = cx.node(variable);
        (node.size == 1 && node.rigid & counted != 0).then(|| induct(cx, goal, fact, prove))?
    })
}

/// Induction on the class variable of which `membership` speaks.
fn induct(cx: &mut Reasoner, goal: TermId, membership: Fact, prove: CaseProver) -> Option<Fact> {
    let [variable, domain] = cx.sides(membership);
    let (rule, first) = match cx.read(domain).parts() {
        ("NN", _) => (FROM_ONE, cx.small_numeral(1)?),
        ("NN0", _) => (FROM_ZERO, cx.small_numeral(0)?),
        ("ZZ>=", &[first]) => (FROM_ANY, first),
        _ => return None,
    };
    let x = cx.fresh_setvar(goal)?;
    let class = cx.make("setvar", &[x])?;
    let mut claim = cx.substituted(goal, variable, class);
    if let Some(assumed) = cx.assumed() {
        claim = cx.make("->", &[assumed, claim])?;
    }
    let y = cx.fresh_setvar(claim).and_then(|y| cx.make("setvar", &[y]))?;
    let next = cx.small_numeral(1).and_then(|one| cx.make("+", &[y, one]))?;

    let values = [first, y, next, variable];
    let [mut base, before, after, _] = values.map(|value| cx.substituted(claim, class, value));
    if rule == FROM_ANY {
        base = cx.membership(first, "ZZ").and_then(|whole| cx.make("->", &[whole, base]))?;
    }
    let parts = [cx.make("e.", &[y, domain])?, cx.make("->", &[before, after])?];
    let step = cx.make("->", &parts)?;
    let cases = cx.without_assumptions(|cx| Some([prove(cx, base)?, prove(cx, step)?]))?;
    let instances = values.into_iter().map(|value| substitution::instance(cx, x, value, claim));
    let mut facts: Vec<_> = instances.collect::<Option<_>>()?;
    facts.extend(cases.into_iter().chain([membership]));
    let conclusion = cx.by(rule, &facts)?;
    let Some(assumed) = cx.assumed() else { return Some(conclusion) };
    let assumed = cx.conjoin(assumed, &mut |cx, part| cx.known(part))?;
    cx.detach(assumed, conclusion)
}

/// Assumes the antecedents of a case, and leaves its claim to the search.
fn postpone_case(cx: &mut Reasoner, case: TermId) -> Option<Fact> {
    match cx.read(case).parts() {
        ("->", &[antecedent, claim]) => cx.assuming(antecedent, |cx, _| postpone_case(cx, claim)),
        _ => cx.privately(|cx| cx.postpone(case)),
    }
}
