//! The steps that introduce and eliminate quantifiers, with a domain or without. Each renames a
//! bound variable that would otherwise break a `$d` condition.

use super::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// Proves a formula in the scope where it is called.
pub type Continuation<'c> = &'c mut dyn FnMut(&mut Reasoner, TermId) -> Option<Fact>;

/// A formula `A. x e. D body` or `E. x e. D body`, or the same without a domain.
#[derive(Clone, Copy)]
pub struct Quantified {
    pub variable: TermId,
    pub domain: Option<TermId>,
    pub body: TermId,
}

impl Quantified {
    pub fn of(cx: &Reasoner, formula: TermId) -> Option<Self> {
        match cx.read(formula).parts() {
            ("A." | "E.", &[variable, domain, body]) => {
                Some(Self { variable, domain: Some(domain), body })
            }
            ("all" | "some", &[variable, body]) => Some(Self { variable, domain: None, body }),
            _ => None,
        }
    }

    /// That `value` is in its domain, or else that it is a set.
    pub fn membership(self, cx: &mut Reasoner, value: TermId) -> Option<TermId> {
        let domain = self.domain.or_else(|| cx.make("_V", &[]))?;
        cx.make("e.", &[value, domain])
    }

    /// Its variable as a class.
    pub fn class(self, cx: &mut Reasoner) -> Option<TermId> {
        cx.make("setvar", &[self.variable])
    }
}

/// The conversion that renames each bound variable which is among `avoided`, by their bits.
pub fn freshen(cx: &mut Reasoner, term: TermId, avoided: u64) -> Option<Fact> {
    let in_use = avoided | cx.node(term).rigid;
    let mut taken = 0;
    cx.bottom_up(term, &mut |cx, part| {
        let is_avoided = |&it: &TermId| cx.is_setvar(it) && cx.node(it).rigid & avoided != 0;
        let place =
            cx.operands(part).iter().position(is_avoided).filter(|_| cx.name(part) != "setvar")?;
        let dummy = cx.fresh_setvar_beside(in_use | taken)?;
        taken |= cx.node(dummy).rigid;
        substitution::rename(cx, part, place, dummy)
    })
}

/// The equivalence between a quantified formula and the same with a dummy, if its own variable is
/// not disjoint from `other` and from the assumptions. That fails if a class may depend on it.
fn made_fresh(cx: &mut Reasoner, formula: TermId, other: Option<TermId>) -> Option<Fact> {
    let variable = Quantified::of(cx, formula)?.variable;
    let list = cx.facts[cx.scope()].list;
    if cx.are_disjoint(variable, list) && other.is_none_or(|it| cx.are_disjoint(variable, it)) {
        return None;
    }
    let in_use = cx.node(formula).rigid | other.map_or(0, |it| cx.node(it).rigid);
    let dummy = cx.fresh_setvar_beside(in_use)?;
    substitution::rename(cx, formula, 0, dummy)
}

/// Proves a universal goal from its body.
pub fn generalise(cx: &mut Reasoner, goal: TermId, prove: Continuation) -> Option<Fact> {
    let renamed = made_fresh(cx, goal, None);
    let formula = renamed.map_or(goal, |equivalence| cx.result(equivalence));
    let all = Quantified::of(cx, formula)?;
    let (premise, plain, with_context) = if all.domain.is_some() {
        let class = all.class(cx)?;
        let inside = all.membership(cx, class)?;
        (
            cx.assuming(inside, |cx, _| prove(cx, all.body))?,
            "( x e. A -> ph ) => A. x e. A ph",
            "F/ x ps & ( ps -> ( x e. A -> ph ) ) & ps => A. x e. A ph",
        )
    } else {
        (prove(cx, all.body)?, "ph => A. x ph", "F/ x ps & ( ps -> ph ) & ps => A. x ph")
    };
    let fact = cx.conclude(plain, formula, &[premise]).or_else(|| {
        let [closed, context] = with_its_assumptions(cx, premise)?;
        cx.conclude(with_context, formula, &[closed, context])
    })?;
    renamed.map_or(Some(fact), |equivalence| cx.across(fact, equivalence))
}

/// `( context -> fact )` without assumptions, and that context, which is all that the fact assumes.
fn with_its_assumptions(cx: &mut Reasoner, fact: Fact) -> Option<[Fact; 2]> {
    let used = cx.facts[fact.id].used.clone();
    let context = cx.theory.syntax.conjoin(&mut cx.context.terms, &used)?;
    let assumed = cx.derivation().assume(context);
    Some([cx.discharge(context, fact), cx.fact(assumed)])
}

/// Proves `goal` with an object whose existence is given. `prove` is also told of its variable.
pub fn obtain(
    cx: &mut Reasoner,
    mut existence: Fact,
    goal: TermId,
    prove: &mut dyn FnMut(&mut Reasoner, Quantified) -> Option<Fact>,
) -> Option<Fact> {
    if let Some(renamed) = made_fresh(cx, existence.formula, Some(goal)) {
        existence = cx.across(existence, renamed)?;
    }
    let some = Quantified::of(cx, existence.formula)?;
    let mut assumption = some.body;
    if some.domain.is_some() {
        let class = some.class(cx)?;
        let inside = some.membership(cx, class)?;
        assumption = cx.make("and", &[inside, some.body])?;
    }
    let inner = cx.scope_for(assumption)?;
    let fact = cx.within(inner, |cx| prove(cx, some))?;
    if cx.holds(fact) {
        return Some(fact);
    }
    let (plain, with_context) = if some.domain.is_some() {
        (
            r"( ( x e. A /\ ph ) -> ps ) & E. x e. A ph => ps",
            r"F/ x ch & F/ x ps & ( ch -> ( ( x e. A /\ ph ) -> ps ) ) & ch & E. x e. A ph => ps",
        )
    } else {
        (
            "( ph -> ps ) & E. x ph => ps",
            "F/ x ch & F/ x ps & ( ch -> ( ph -> ps ) ) & ch & E. x ph => ps",
        )
    };
    let implication = cx.discharge(assumption, fact);
    cx.conclude(plain, goal, &[implication, existence]).or_else(|| {
        let [closed, context] = with_its_assumptions(cx, implication)?;
        cx.conclude(with_context, goal, &[closed, context, existence])
    })
}

/// The instance of a universal fact at the term of `inside`, which says that it is in the domain.
pub fn instantiate(cx: &mut Reasoner, mut universal: Fact, inside: Fact) -> Option<Fact> {
    let value = cx.sides(inside)[0];
    let all = Quantified::of(cx, universal.formula)?;
    if all.class(cx) == Some(value) {
        return match all.domain {
            Some(_) => cx.by("x e. D & A. x e. D ph => ph", &[inside, universal]),
            None => cx.by("A. x ph => ph", &[universal]),
        };
    }
    if let Some(renamed) = without_clash(cx, universal.formula, value) {
        universal = cx.across(universal, renamed)?;
    }
    let all = Quantified::of(cx, universal.formula)?;
    let instance = substitution::instance(cx, all.variable, value, all.body)?;
    let statement = match all.domain {
        Some(_) => "( x = A -> ( ph <-> ps ) ) & A e. D & A. x e. D ph => ps",
        None => "( x = A -> ( ph <-> ps ) ) & A e. V & A. x ph => ps",
    };
    cx.by(statement, &[instance, inside, universal])
}

/// Proves an existential goal by a witness. `prove` is asked that it is in the domain, and for the body.
pub fn by_witness(
    cx: &mut Reasoner,
    goal: TermId,
    witness: TermId,
    prove: Continuation,
) -> Option<Fact> {
    let some = Quantified::of(cx, goal)?;
    let inside = some.membership(cx, witness)?;
    let inside = cx.condition(inside).or_else(|| prove(cx, inside))?;
    if some.class(cx) == Some(witness) {
        let body = prove(cx, some.body)?;
        return match some.domain {
            Some(_) => cx.conclude("x e. D & ph => E. x e. D ph", goal, &[inside, body]),
            None => cx.conclude("ph => E. x ph", goal, &[body]),
        };
    }
    let renamed = without_clash(cx, goal, witness);
    let formula = renamed.map_or(goal, |equivalence| cx.result(equivalence));
    let some = Quantified::of(cx, formula)?;
    let instance = substitution::instance(cx, some.variable, witness, some.body)?;
    let body = prove(cx, cx.operands(cx.result(instance))[1])?;
    let statement = match some.domain {
        Some(_) => "( x = A -> ( ph <-> ps ) ) & A e. D & ps => E. x e. D ph",
        None => "( x = A -> ( ph <-> ps ) ) & A e. V & ps => E. x ph",
    };
    let fact = cx.conclude(statement, formula, &[instance, inside, body])?;
    renamed.map_or(Some(fact), |equivalence| cx.across(fact, equivalence))
}

/// The conversion that renames the variables which `term` binds and `value` may hold, if there are
/// any. It may hold those that no `$d` condition keeps from it.
pub fn without_clash(cx: &mut Reasoner, term: TermId, value: TermId) -> Option<Fact> {
    let mut clashing = 0;
    let theory = cx.theory;
    let terms = &cx.context.terms;
    terms.walk(term, &mut |part, _| {
        for binder in theory.syntax.binders(theory, terms, part) {
            if !cx.are_disjoint(binder, value) {
                clashing |= terms[binder].rigid;
            }
        }
    });
    if clashing == 0 { None } else { freshen(cx, term, clashing | cx.node(value).rigid) }
}
