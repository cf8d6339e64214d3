//! Names the set variables that a move brings in, such as the `x` of a proof of `A. x e. A ph`.
//!
//! Mostly any new variable will do. But a hypothesis such as `( ( ph /\ k e. A ) -> B e. CC )` serves
//! only a goal that speaks of `k` itself, so a theorem that has one gives a search a choice.

use smallvec::SmallVec;

use super::pose::MAX_SIZE;
use super::{Application, Calculus, Need};
use crate::index::Unifier;
use crate::logic::Reach;
use crate::term::{Bindings, Bound, Context, Formulas, TermId};

/// Some slots, each with a variable of the theorem, or with `None` for a new one.
type Names = SmallVec<[(u32, Option<TermId>); 2]>;

/// One way to name the eigenvariables of a condition for which there is a choice.
pub struct Naming {
    names: Names,
    pub cost: f32,
}

impl Calculus<'_> {
    /// The slots of the set variables in condition `slot`, if they are all that is unknown in it.
    pub(crate) fn eigenvariables(
        &self,
        context: &Context,
        bindings: &Bindings,
        made: &Application,
        slot: usize,
    ) -> SmallVec<[u32; 4]> {
        let need = &made.needs[slot];
        let terms = &context.terms;
        let mut slots = SmallVec::new();
        if need.assumptions.is_empty() && need.reach != Reach::Guarded {
            return slots;
        }
        for &term in need.assumptions.iter().chain([&need.formula.term]) {
            let term = Bound::new(term, need.formula.base);
            if bindings.solid_size(terms, term, MAX_SIZE).0 > MAX_SIZE {
                return SmallVec::new();
            }
            let mut is_vague = false;
            bindings.variables(terms, term, &mut |slot, sort| {
                is_vague |= Some(sort) != self.facts.syntax.setvar;
                if !slots.contains(&slot) {
                    slots.push(slot);
                }
            });
            if is_vague {
                return SmallVec::new();
            }
        }
        slots
    }

    /// Gives a new name to each eigenvariable that cannot mean one of the theorem's own variables.
    pub(super) fn name_plain_eigenvariables(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        made: &Application,
        slot: usize,
    ) {
        let mut variables = self.eigenvariables(context, &unifier.bindings, made, slot);
        variables.retain(|it| self.meanings(context, unifier, made, *it).is_empty());
        for variable in variables {
            self.name_anew(context, &mut unifier.bindings, made, variable);
        }
    }

    /// The ways to name the other eigenvariables of condition `slot`, the cheapest first. There are
    /// none if it has no such variable. The last way leaves them to unification.
    pub fn namings(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        made: &Application,
        slot: usize,
    ) -> Vec<Naming> {
        let settings = &self.setup.settings.context;
        if !made.poses_sequents
            || !settings.names_eigenvariables
            || self.facts.entangled(context).is_empty()
        {
            return Vec::new();
        }
        let mut choices = Vec::new();
        for variable in self.eigenvariables(context, &unifier.bindings, made, slot) {
            let meanings = self.meanings(context, unifier, made, variable);
            if !meanings.is_empty() {
                choices.push((variable, meanings));
            }
        }
        let Some((_, meanings_of_first)) = choices.first() else { return Vec::new() };

        let all_new: Names = choices.iter().map(|it| (it.0, None)).collect();
        let mut expected = all_new.clone();
        for (place, (variable, meanings)) in choices.iter().enumerate() {
            expected[place].1 = meanings.iter().copied().find(|&own| {
                expected.iter().all(|it| it.1 != Some(own))
                    && self.is_expected(context, unifier, &made.needs[slot], *variable, own)
            });
        }
        let mut namings = Vec::new();
        if expected == all_new {
            namings.push(Naming { names: all_new.clone(), cost: 0.0 });
            for &own in meanings_of_first.iter().take(settings.other_namings) {
                let mut names = all_new.clone();
                names[0].1 = Some(own);
                namings.push(Naming { names, cost: settings.other_naming_cost });
            }
        } else {
            namings.push(Naming { names: expected, cost: 0.0 });
            namings.push(Naming { names: all_new, cost: settings.other_naming_cost });
        }
        namings.push(Naming { names: SmallVec::new(), cost: settings.unnamed_cost });
        namings
    }

    /// Binds the variables of a naming. The caller undoes that.
    pub fn follow_naming(
        &mut self,
        context: &mut Context,
        bindings: &mut Bindings,
        made: &Application,
        naming: &Naming,
    ) {
        for &(variable, name) in &naming.names {
            match name {
                Some(own) => bindings.bind(variable, Bound::ground(own)),
                None => self.name_anew(context, bindings, made, variable),
            }
        }
    }

    /// The theorem's own variables that an eigenvariable might stand for.
    fn meanings(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        made: &Application,
        variable: u32,
    ) -> Formulas {
        let in_use = context.terms[made.list].rigid;
        let mut meanings = Formulas::new();
        for &own in self.facts.entangled(context) {
            if context.terms[own].rigid & in_use == 0 {
                let mark = unifier.bindings.mark();
                unifier.bindings.bind(variable, Bound::ground(own));
                if unifier.conditions.hold(made.conditions, context, &unifier.bindings) {
                    meanings.push(own);
                }
                unifier.bindings.undo(mark);
            }
        }
        meanings
    }

    /// Whether, with `own` for `variable`, a condition assumes of it what some hypothesis assumes.
    fn is_expected(
        &self,
        context: &Context,
        unifier: &mut Unifier,
        need: &Need,
        variable: u32,
        own: TermId,
    ) -> bool {
        let syntax = self.facts.syntax;
        let terms = &context.terms;
        let mut antecedents = Formulas::new();
        for &(_, mut hypothesis) in &context.hypotheses {
            while let Some([antecedent, consequent]) = syntax.implies.sides(terms, hypothesis) {
                antecedents.extend(syntax.leaves(terms, antecedent));
                hypothesis = consequent;
            }
        }
        antecedents.retain(|it| terms[*it].rigid & terms[own].rigid != 0);

        let bindings = &mut unifier.bindings;
        for &assumption in &need.assumptions {
            for &antecedent in &antecedents {
                let mark = bindings.mark();
                let assumption = Bound::new(assumption, need.formula.base);
                let fits = bindings.unify(terms, assumption, Bound::ground(antecedent));
                let value = bindings.value(variable).map(|it| bindings.resolve(terms, it).0.term);
                bindings.undo(mark);
                if fits && value == Some(own) {
                    return true;
                }
            }
        }
        false
    }

    /// Binds an eigenvariable to the first dummy that occurs nowhere in a move, if there is one.
    fn name_anew(
        &mut self,
        context: &mut Context,
        bindings: &mut Bindings,
        made: &Application,
        variable: u32,
    ) {
        let mut in_use = 0;
        let mut note = |term: Bound| {
            if bindings.solid_size(&context.terms, term, MAX_SIZE).0 <= MAX_SIZE {
                in_use |= bindings.variables(&context.terms, term, &mut |_, _| ());
            }
        };
        note(made.instance);
        for need in &made.needs {
            note(need.formula);
            for &assumption in &need.assumptions {
                note(Bound::new(assumption, need.formula.base));
            }
        }
        if let Some(dummy) = self.facts.fresh_setvar(context, in_use) {
            bindings.bind(variable, Bound::ground(dummy));
        }
    }
}
