//! The moves that replace equals by equals.

use smallvec::SmallVec;

use super::{Choice, Failure, Maker, Move, Rule};
use crate::logic::record::RecordKind;
use crate::logic::{Facts, Place};
use crate::term::{Bound, Context, Formulas, Head, TermId};

// Stored weights depend on these limits, since they decide which moves there are.

/// The most places of one goal that may be rewritten. The shallowest come first.
const MAX_SITES: usize = 28;
/// The most assumed equations that are substituted at once.
const MAX_EQUATIONS: usize = 3;

/// A subterm that may be rewritten.
#[derive(Clone, Copy)]
pub struct Site {
    pub place: Place,
    pub term: TermId,
    pub parent: TermId,
    /// Which operand of its parent it is.
    pub operand: usize,
}

pub struct Rewriting;

impl Rule for Rewriting {
    fn name(&self) -> &'static str {
        "rewriting"
    }

    /// The moves at the [`sites`] are not among these, since a policy reads more of each.
    fn choices(&self, maker: &mut Maker, out: &mut Vec<Choice>) {
        let Some([left, right]) = maker.facts.equation(maker.context, maker.goal()) else { return };
        if maker.context.terms[maker.goal()].open && maker.would_unify(left, right) {
            out.push(Choice::Reflexivity);
        }
        if differing_operands(maker.facts, maker.context, [left, right]).is_some() {
            out.push(Choice::Congruence);
        }
        let abilities = maker.facts.abilities(maker.context);
        let is_open = maker.context.terms[maker.made.instance.term].open;
        if !(is_open && abilities.rewrites_formulas && abilities.rewrites_classes) {
            return;
        }
        for count in 1..=assumed_equations(maker).len() as u8 {
            for (is_backwards, source) in [(false, left), (true, right)] {
                if !maker.is_unknown(source) {
                    out.push(Choice::Substitute { count, is_backwards });
                }
            }
        }
    }

    fn apply(&self, maker: &mut Maker, choice: Move) -> Result<(), Failure> {
        let kind = match choice {
            Move::Clause(Choice::Rewrite(place)) => rewrite(maker, place, 0),
            Move::Clause(Choice::Generalise(place)) => rewrite(maker, place, 1),
            Move::Clause(Choice::Congruence) => congruence(maker),
            Move::Clause(Choice::Reflexivity) => reflexivity(maker),
            Move::Clause(Choice::Substitute { count, is_backwards }) => {
                substitute(maker, count.into(), is_backwards)
            }
            _ => return Err(Failure::NotItsKind),
        };
        maker.finish(kind)
    }
}

/// The operands in which two terms differ, if congruence can reduce their equation to those.
pub fn differing_operands(
    facts: &mut Facts,
    context: &Context,
    [a, b]: [TermId; 2],
) -> Option<Vec<usize>> {
    let terms = &context.terms;
    if terms[a].head != terms[b].head || a == b || terms.operands(a).is_empty() {
        return None;
    }
    let rewritable = rewritable(facts, context, a);
    let mut differing = Vec::new();
    for (place, (left, right)) in terms.operands(a).iter().zip(terms.operands(b)).enumerate() {
        if left != right {
            if rewritable >> place & 1 == 0 {
                return None;
            }
            differing.push(place);
        }
    }
    Some(differing)
}

/// Sets `sites` to the subterms of `formula` that may be rewritten.
pub fn sites(facts: &mut Facts, context: &Context, formula: TermId, sites: &mut Vec<Site>) {
    sites.clear();
    let terms = &context.terms;
    let mut done = 0;
    let mut next = Some((Place::TOP, formula));
    while sites.len() < MAX_SITES
        && let Some((above, parent)) = next
    {
        let rewritable = rewritable(facts, context, parent);
        for (operand, &term) in terms.operands(parent).iter().enumerate() {
            if rewritable >> operand & 1 == 1
                && !matches!(terms[term].head, Head::Work(..))
                && let Some(place) = above.below(operand)
            {
                sites.push(Site { place, term, parent, operand });
            }
        }
        next = sites.get(done).map(|site| (site.place, site.term));
        done += 1;
    }
}

/// A bit for each operand of `term` that may be rewritten. Under a binder, a clause must do it.
fn rewritable(facts: &mut Facts, context: &Context, term: TermId) -> u64 {
    let terms = &context.terms;
    let abilities = facts.abilities(context);
    let is_allowed = abilities.rewrites_formulas
        && !terms.operands(term).is_empty()
        && (abilities.rewrites_classes || facts.theory.grammar.is_connective(terms[term].head))
        && facts.syntax.binders(facts.theory, terms, term).is_empty();
    if is_allowed { facts.changeable(context, terms[term].head) } else { 0 }
}

/// The assumptions `x = A` at the end of the goal's list, the latest first.
fn assumed_equations(maker: &Maker) -> Formulas {
    let syntax = maker.facts.syntax;
    let terms = &maker.context.terms;
    let mut list = maker.made.list;
    let mut equations = Formulas::new();
    while let Some([earlier, formula]) = terms.latest_assumption(list)
        && let Some([variable, _]) = syntax.equals.sides(terms, formula)
        && syntax.as_class.heads(terms, variable)
        && equations.len() < MAX_EQUATIONS
    {
        equations.push(formula);
        list = earlier;
    }
    equations
}

/// Its conditions are the equation and the rewritten goal. `first` says which is solved first.
fn rewrite(maker: &mut Maker, place: Place, first: usize) -> Option<RecordKind> {
    let theory = maker.facts.theory;
    let goal = maker.goal();
    let old = place.get(&maker.context.terms, goal)?;
    let new = maker.unknown(theory.sort_of(&maker.context.terms, old));
    let equation = theory.syntax.equate(theory, &mut maker.context.terms, [old, new]);
    let rewritten = place.replace(&mut maker.context.terms, goal, new)?;
    maker.need(equation);
    maker.need(rewritten);
    maker.made.first = Some(first);
    Some(RecordKind::Rewrite)
}

fn congruence(maker: &mut Maker) -> Option<RecordKind> {
    let theory = maker.facts.theory;
    let sides = theory.syntax.equation(&maker.context.terms, maker.goal())?;
    for place in differing_operands(maker.facts, maker.context, sides)? {
        let operands = sides.map(|side| maker.context.terms.operands(side)[place]);
        let equation = theory.syntax.equate(theory, &mut maker.context.terms, operands);
        maker.need(equation);
    }
    Some(RecordKind::Congruence)
}

fn reflexivity(maker: &mut Maker) -> Option<RecordKind> {
    let [left, right] = maker.facts.syntax.equation(&maker.context.terms, maker.goal())?;
    maker.unify(left, right)?;
    Some(RecordKind::Congruence)
}

fn substitute(maker: &mut Maker, count: usize, is_backwards: bool) -> Option<RecordKind> {
    let syntax = maker.facts.syntax;
    let oriented = |[a, b]: [TermId; 2]| if is_backwards { [b, a] } else { [a, b] };
    let [source, target] = oriented(syntax.equation(&maker.context.terms, maker.goal())?);
    maker.made.equations = assumed_equations(maker).get(..count)?.into();
    let mut pairs = SmallVec::<[_; MAX_EQUATIONS]>::new();
    for &equation in &maker.made.equations {
        let [old, new] = oriented(syntax.equation(&maker.context.terms, equation)?);
        if maker.is_unknown(old) {
            return None;
        }
        pairs.push([old, new]);
    }
    let result = maker.context.terms.replaced(source, &pairs);
    let mut binders = Formulas::new();
    if !maker.facts.follows_by(maker.context, [source, result], &pairs, &mut binders) {
        return None;
    }
    // No equation may speak of a variable that is bound around the place where it is used.
    for binder in binders {
        for &equation in &maker.made.equations {
            let [a, b] = [binder, equation].map(|it| Bound::new(it, maker.made.instance.base));
            maker.unifier.conditions.add_pair(&mut maker.unifier.bindings, a, b);
        }
    }
    maker.unify(target, result)?;
    Some(RecordKind::Substitution)
}
