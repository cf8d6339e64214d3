//! The set variables that a proof may take as new ones.

use super::Facts;
use crate::database::LabelId;
use crate::term::{Context, Head, TermId, Terms, Theory};

pub struct Setvars {
    /// Those that may be in scope as dummies.
    dummies: Vec<LabelId>,
    /// Those of the theorem on which a hypothesis or another variable may depend.
    entangled: Vec<TermId>,
    /// All variables of the search's hypotheses and goal.
    taken: u64,
}

impl Setvars {
    fn new(theory: &Theory, context: &Context) -> Self {
        let database = &*theory.database;
        let terms = &context.terms;
        let is_setvar = |&label: &LabelId| {
            Some(theory.grammar.variable_sort(database, label)) == theory.syntax.setvar
        };
        let hypotheses = context.hypotheses.iter().map(|&(_, formula)| formula);
        let mut entangled = Vec::new();
        let mut others = 0;
        for formula in hypotheses.clone().chain([context.goal]) {
            terms.walk(formula, &mut |term, node| match node.head {
                Head::Rigid(label) if !is_setvar(&label) => others |= node.rigid,
                Head::Rigid(_) if !entangled.contains(&term) => entangled.push(term),
                _ => {}
            });
        }
        let taken = entangled.iter().fold(others, |all, &it| all | terms[it].rigid);
        let free = hypotheses.fold(0, |all, it| all | free_variables(theory, terms, it));
        entangled.retain(|&it| {
            terms[it].rigid & free != 0 || others & !context.disjoint_from(terms[it].rigid) != 0
        });
        let own = &theory[context.theorem].variables;
        let mut dummies = context.variables_in_scope(theory);
        dummies.retain(|label| is_setvar(label) && own.iter().all(|it| it.0 != *label));
        Self { dummies, entangled, taken }
    }
}

impl Facts<'_> {
    fn setvars(&mut self, context: &Context) -> &Setvars {
        self.setvars.get_or_insert_with(|| Setvars::new(self.theory, context))
    }

    /// The set variables of the theorem on which a hypothesis or another variable may depend.
    pub fn entangled(&mut self, context: &Context) -> &[TermId] {
        &self.setvars(context).entangled
    }

    /// The first dummy that is neither among `in_use`, nor in the search's hypotheses and goal.
    pub fn fresh_setvar(&mut self, context: &mut Context, in_use: u64) -> Option<TermId> {
        let theory = self.theory;
        let Setvars { dummies, taken, .. } = self.setvars(context);
        // The last bit may stand for several variables.
        let barred = in_use | taken | 1 << 63;
        dummies.iter().find_map(|&label| {
            let dummy = theory.grammar.rigid(&theory.database, &mut context.terms, label);
            (context.terms[dummy].rigid & barred == 0).then_some(dummy)
        })
    }
}

/// The variables of `term` that no constructor around them binds.
pub fn free_variables(theory: &Theory, terms: &Terms, term: TermId) -> u64 {
    if terms.operands(term).is_empty() {
        return terms[term].rigid;
    }
    let binders = theory.syntax.binders(theory, terms, term);
    let bound = binders.iter().fold(0, |all, &it| all | terms[it].rigid);
    let operands = terms.operands(term).iter();
    operands.fold(0, |all, &it| all | free_variables(theory, terms, it)) & !bound
}
