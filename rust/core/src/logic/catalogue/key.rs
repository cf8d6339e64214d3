//! Gives the forms that say the same one key, and one order of conditions and variables.
//!
//! Stored weights depend on these keys.

use smallvec::SmallVec;

use super::{Condition, Form};
use crate::hash::mix_wide;
use crate::term::Syntax;
use crate::term::{Head, Lemma, TermId, Terms};

/// Orders the conditions of `form`, drops repeated ones, and sets its variables and its key.
pub fn standardise(syntax: &Syntax, terms: &Terms, lemma: &Lemma, form: &mut Form) {
    let mut names = Numbering { terms, numbers: [0; 64], variables: SmallVec::new(), named: 0 };
    let mut key = terms[form.conclusion].key.into();
    let sides = form.sides(syntax, terms);
    for &part in sides.as_ref().map_or(&[form.conclusion][..], |sides| sides) {
        names.name(part);
        key = mix_wide(key, names.hash(part));
    }
    let mut rest: Vec<_> = form.conditions.drain(..).map(|it| names.pending(it)).collect();
    while let Some(next) = (0..rest.len()).min_by_key(|&at| rest[at].hash) {
        let Pending { condition, variables, mut hash } = rest.remove(next);
        let new = variables & !names.named;
        if new != 0 {
            for &term in condition.assumptions.iter().chain([&condition.formula]) {
                names.name(term);
            }
            hash = names.of_condition(&condition);
            for other in rest.iter_mut().filter(|other| other.variables & new != 0) {
                other.hash = names.of_condition(&other.condition);
            }
        }
        let says_the_same = |other: &&mut Condition| {
            (other.formula, &other.assumptions) == (condition.formula, &condition.assumptions)
        };
        match form.conditions.iter_mut().find(says_the_same) {
            Some(earlier) if earlier.reach < condition.reach => *earlier = condition,
            Some(_) => {}
            None => {
                key = mix_wide(key, hash);
                form.conditions.push(condition);
            }
        }
    }
    // The order of the pairs must not matter, so their hashes are added.
    let pairs =
        lemma.disjoint.iter().map(|&(a, b)| [a, b].map(|it| names.numbers[usize::from(it)]));
    let pairs = pairs.filter(|pair| !pair.contains(&0)).map(|[a, b]| mix_wide(a.min(b), a.max(b)));
    form.key = mix_wide(key, pairs.fold(0, u64::wrapping_add));
    form.variables = names.variables;
}

/// A condition that has no place in the order yet.
struct Pending {
    condition: Condition,
    /// A bit for each of its variables.
    variables: u64,
    /// Its hash under the numbers so far.
    hash: u64,
}

struct Numbering<'a> {
    terms: &'a Terms,
    /// By variable of the lemma: its place in `variables`, counted from one, or else zero.
    numbers: [u64; 64],
    variables: SmallVec<[u16; 8]>,
    /// A bit for each of those.
    named: u64,
}

impl Numbering<'_> {
    fn name(&mut self, term: TermId) {
        self.terms.work_variables(term, &mut |variable| {
            if self.numbers[usize::from(variable)] == 0 {
                self.variables.push(variable);
                self.named |= 1 << variable;
                self.numbers[usize::from(variable)] = self.variables.len() as u64;
            }
        });
    }

    fn pending(&self, condition: Condition) -> Pending {
        let mut variables = 0;
        for &term in condition.assumptions.iter().chain([&condition.formula]) {
            self.terms.work_variables(term, &mut |variable| variables |= 1 << variable);
        }
        Pending { hash: self.of_condition(&condition), variables, condition }
    }

    fn hash(&self, term: TermId) -> u64 {
        let node = &self.terms[term];
        if let Head::Work(_, variable) = node.head {
            return mix_wide(node.key.into(), self.numbers[usize::from(variable)]);
        }
        let operands = self.terms.operands(term).iter();
        operands.fold(node.key.into(), |hash, &operand| mix_wide(hash, self.hash(operand)))
    }

    fn of_condition(&self, condition: &Condition) -> u64 {
        let assumptions = condition.assumptions.iter();
        assumptions.fold(self.hash(condition.formula), |hash, &it| mix_wide(hash, self.hash(it)))
    }
}
