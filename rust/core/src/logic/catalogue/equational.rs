//! Recognises the clauses that only replace equals by equals, such as transitivity and congruence.
//!
//! A search never cites them: it rewrites. They serve to read stored proofs, and to write new ones.

use super::{Condition, Form};
use crate::logic::Place;
use crate::term::Syntax;
use crate::term::{Head, Lemma, TermId, Terms};

/// One replacement, by the equation that is condition `slot`.
#[derive(Clone, Copy)]
pub struct Replacement {
    pub place: Place,
    pub slot: usize,
    pub is_flipped: bool,
}

/// The replacements that lead from the conclusion to the condition `main`. Without such a
/// condition, the conclusion is an equation, and they lead from its left side to its right.
#[derive(Clone)]
pub struct Replacements {
    pub links: Vec<Replacement>,
    pub main: Option<usize>,
}

impl Replacements {
    pub(crate) fn of(syntax: &Syntax, terms: &Terms, lemma: &Lemma, form: &Form) -> Option<Self> {
        let edges = edges(syntax, terms, form).filter(|_| lemma.disjoint.is_empty())?;
        let mut others = (0..edges.len()).filter(|&slot| edges[slot].is_none());
        let main = others.next();
        if others.next().is_some() {
            return None;
        }
        let ends = match main {
            Some(_) if form.is_flipped => return None,
            Some(slot) => [form.conclusion, form.conditions[slot].formula],
            None => form.sides(syntax, terms)?,
        };
        let mut finder = LinkFinder { syntax, terms, edges, links: Vec::new() };
        finder.link(ends, Place::TOP)?;
        (main.is_none() || !finder.links.is_empty()).then_some(Self { links: finder.links, main })
    }
}

/// If `form` says that one constructor respects equations: its head, and a bit for each operand
/// that may differ. The constructor may bind variables.
pub fn congruence(syntax: &Syntax, terms: &Terms, form: &Form) -> Option<(Head, u64)> {
    let [left, right] = form.sides(syntax, terms).filter(|_| !form.is_flipped)?;
    if terms[left].head != terms[right].head || left == right {
        return None;
    }
    let edges: Vec<_> = edges(syntax, terms, form)?.into_iter().collect::<Option<_>>()?;
    let mut changed = 0_u64;
    let operands = terms.operands(left);
    for (number, (&a, &b)) in operands.iter().zip(terms.operands(right)).enumerate() {
        let is_general = is_variable(terms, a) && !operands[..number].contains(&a);
        if !is_general || a != b && !edges.contains(&[a, b]) {
            return None;
        }
        changed |= u64::from(a != b) << number;
    }
    (changed.count_ones() as usize == edges.len() && changed != 0)
        .then_some((terms[left].head, changed))
}

fn is_variable(terms: &Terms, term: TermId) -> bool {
    matches!(terms[term].head, Head::Work(..))
}

/// By condition: its sides, if it equates two variables. `None` if any condition has assumptions.
fn edges(syntax: &Syntax, terms: &Terms, form: &Form) -> Option<Vec<Option<[TermId; 2]>>> {
    let edge = |condition: &Condition| {
        let sides = syntax.equation(terms, condition.formula);
        let edge = sides.filter(|sides| sides.iter().all(|&side| is_variable(terms, side)));
        condition.assumptions.is_empty().then_some(edge)
    };
    form.conditions.iter().map(edge).collect()
}

struct LinkFinder<'a> {
    syntax: &'a Syntax,
    terms: &'a Terms,
    edges: Vec<Option<[TermId; 2]>>,
    links: Vec<Replacement>,
}

impl LinkFinder<'_> {
    fn link(&mut self, [from, to]: [TermId; 2], place: Place) -> Option<()> {
        let terms = self.terms;
        if from == to || is_variable(terms, from) {
            return if self.walk(from, to, place, 0) { Some(()) } else { None };
        }
        let binds = |&it: &TermId| matches!(terms[it].head, Head::Work(sort, _) if Some(sort) == self.syntax.setvar);
        if terms[from].head != terms[to].head || terms.operands(from).iter().any(binds) {
            return None;
        }
        let mut pairs = terms.operands(from).iter().zip(terms.operands(to)).enumerate();
        pairs.try_for_each(|(number, (&a, &b))| self.link([a, b], place.below(number)?))
    }

    /// Looks for a way from one variable to another, over the edges that are not `used`.
    fn walk(&mut self, from: TermId, to: TermId, place: Place, used: u8) -> bool {
        from == to
            || (0..self.edges.len().min(8)).any(|slot| {
                let edge =
                    self.edges[slot].filter(|it| used >> slot & 1 == 0 && it.contains(&from));
                let Some([left, right]) = edge else { return false };
                let is_flipped = left != from;
                let before = self.links.len();
                self.links.push(Replacement { place, slot, is_flipped });
                let next = if is_flipped { left } else { right };
                let arrives = self.walk(next, to, place, used | 1 << slot);
                if !arrives {
                    self.links.truncate(before);
                }
                arrives
            })
    }
}
