//! Membership of ranges and of sets `{ x e. D | ph }` of whole numbers, and sums over such sets.

use super::{ranges, relations};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, closure, substitution};
use crate::term::TermId;

/// For each kind of range, what its members satisfy. One of these fails for any other number.
const BOUNDS: &[(&str, &str)] = &[
    ("...", "A e. ( M ... N ) => M <_ A"),
    ("...", "A e. ( M ... N ) => A <_ N"),
    ("...", "A e. ( M ... N ) => A e. ZZ"),
    ("..^", "A e. ( M ..^ N ) => M <_ A"),
    ("..^", "A e. ( M ..^ N ) => A < N"),
    ("..^", "A e. ( M ..^ N ) => A e. ZZ"),
    ("ZZ>=", "A e. ( ZZ>= ` M ) => M <_ A"),
    ("ZZ>=", "A e. ( ZZ>= ` M ) => A e. ZZ"),
];

/// Proves or refutes that a term with a value is in a range or in a set `{ x e. D | ph }`.
pub(super) fn decide_membership(cx: &mut Reasoner, atom: TermId) -> Option<(Fact, bool)> {
    let &[member, set] = &cx.operands(atom)[..] else { return None };
    super::evaluate(cx, member)?;
    if let ("rab", &[variable, _, condition]) = cx.read(set).parts() {
        let instance = substitution::instance(cx, variable, member, condition)?;
        let rule = r"( x = A -> ( ph <-> ps ) ) => ( A e. { x e. B | ph } <-> ( A e. B /\ ps ) )";
        let unfolded = cx.rewrite_by(rule, atom, &[instance])?;
        let (fact, truth) = super::decide(cx, cx.result(unfolded))?;
        return Some((cx.carry_back(fact, truth, unfolded)?, truth));
    }
    if cx.evaluator().truth(atom, &mut Vec::new())? {
        return Some((closure::by_closure(cx, atom)?, true));
    }
    let name = cx.read(set).name;
    let mut rules = BOUNDS.iter().filter(|entry| entry.0 == name);
    Some((rules.find_map(|(_, rule)| relations::refuting(cx, atom, rule))?, false))
}

/// The equation between a sum over `{ x e. D | ph }` and a sum over a range that holds the set.
pub(super) fn over_all(cx: &mut Reasoner, sum: TermId) -> Option<Fact> {
    let ("sum_", &[variable, set, body]) = cx.read(sum).parts() else { return None };
    let inclusion = enclose(cx, set)?;
    let member = cx.make("setvar", &[variable])?;
    let parts = [cx.make("e.", &[member, set])?, cx.membership(body, "CC")?];
    let is_complex = cx.without_assumptions(|cx| {
        let each = cx.assuming(parts[0], |cx, inside| {
            cx.privately(|cx| {
                let in_range = cx.by("A C_ B & C e. A => C e. B", &[inclusion, inside])?;
                cx.learn(in_range);
                cx.condition(parts[1])
            })
        })?;
        cx.by("( x e. A -> ph ) => A. x e. A ph", &[each])
    })?;
    // The lemma has a second way to bound the range, with a variable that plays no part here.
    let range = cx.result(inclusion);
    let zero = cx.small_numeral(0)?;
    let rule = r"( B C_ ( ZZ>= ` M ) \/ B e. Fin ) & A C_ B & A. k e. A C e. CC => sum_ k e. A C = sum_ k e. B if ( k e. A , C , 0 )";
    cx.by_with(rule, &[set, range, body, zero], &[inclusion, is_complex])
}

/// The equation between `size`, which is ``( # ` set )``, and its value.
pub(super) fn count(cx: &mut Reasoner, size: TermId, set: TermId) -> Option<Fact> {
    if let Some(&definition) = cx.equations_for(set).first().filter(|_| cx.name(set).is_empty()) {
        let unfolded = cx.replace(size, &[definition])?;
        return cx.then(unfolded, super::evaluate);
    }
    let is_finite = match enclose(cx, set) {
        Some(inclusion) => cx.by("A e. Fin & B C_ A => B e. Fin", &[inclusion])?,
        None => ranges::plain_range(cx, set).and_then(|_| cx.member(set, "Fin"))?,
    };
    let values = [set, cx.small_numeral(1)?, cx.fresh_setvar(size)?];
    let rule = "B e. CC & A e. Fin => sum_ k e. A B = ( ( # ` A ) x. B )";
    let product = cx.by_with(rule, &values, &[is_finite])?;
    let ones = cx.then(product, |cx, term| cx.rewrite("A e. CC => ( A x. 1 ) = A", term))?;
    let as_sum = cx.symmetric(ones)?;
    cx.then(as_sum, super::evaluate)
}

/// `set C_ ( M ... N )`, for a set `{ x e. D | ph }` without other variables.
fn enclose(cx: &mut Reasoner, set: TermId) -> Option<Fact> {
    let ("rab", &[variable, domain, condition]) = cx.read(set).parts() else { return None };
    let members: Vec<_> = cx.evaluator().witnesses(variable, domain, condition).collect();
    let least = members.iter().min()?;
    let greatest = members.iter().max()?;
    // The numbers that the set mentions are bounds that arithmetic can often prove.
    let mut numbers = vec![whole(0), whole(1)];
    let mut parts = Vec::new();
    cx.context.terms.walk(set, &mut |part, _| parts.push(part));
    numbers
        .extend(parts.into_iter().filter_map(|part| cx.evaluator().amount(part, &mut Vec::new())));
    numbers.extend([least.clone(), greatest.clone()]);
    numbers.retain(Number::is_integer);
    numbers.sort();
    numbers.dedup();

    let member = cx.make("setvar", &[variable])?;
    let inside = cx.make("e.", &[member, domain])?;
    let mut range = None;
    let implication = cx.without_assumptions(|cx| {
        cx.assuming(inside, |cx, _| {
            cx.assuming(condition, |cx, _| {
                let mut bound = |number: &Number, is_upper| {
                    let end = cx.numeral(number)?;
                    let sides = if is_upper { [member, end] } else { [end, member] };
                    let claim = cx.make("<_", &sides)?;
                    let prove = |cx: &mut Reasoner| cx.settle(claim);
                    cx.with_share(5, prove).map(|_| end)
                };
                let first =
                    numbers.iter().rev().filter(|&n| n <= least).find_map(|n| bound(n, false))?;
                let last =
                    numbers.iter().filter(|&n| n >= greatest).find_map(|n| bound(n, true))?;
                range = cx.make("...", &[first, last]);
                cx.make("e.", &[member, range?]).and_then(|claim| cx.condition(claim))
            })
        })
    })?;
    let all = cx.by("( x e. A -> ph ) => A. x e. A ph", &[implication])?;
    cx.by("A. x e. A ( ph -> x e. B ) => { x e. A | ph } C_ B", &[all])
}
