//! `F/ x ph` and `F/_ x A`, by induction on the syntax.

use super::toolkit::{Fact, Toolkit};
use crate::hash::mix;
use crate::term::TermId;

/// Tells these rules from the others about the same syntax.
const NOT_FREE: u32 = 0x4E46_5245;

impl Toolkit<'_, '_> {
    pub fn by_syntax(&mut self, goal: TermId) -> Option<Fact> {
        let (name @ ("F/" | "F/_"), &[variable, term]) = self.view(goal).parts() else {
            return None;
        };
        if let Some(fact) = self.known(goal) {
            return Some(fact);
        } else if self.are_disjoint(variable, term) {
            return self.conclude(
                if name == "F/" { "=> F/ x ph" } else { "=> F/_ x A" },
                goal,
                &[],
            );
        }
        let operands = self.operands(term);
        let bound = operands.iter().position(|&operand| operand == variable);
        let key =
            self.syntax_key(term, mix(NOT_FREE, bound.map_or(u32::MAX, |place| place as u32)))?;
        let rule = self.rule_named(key, |kit| {
            let (own, mut parts) =
                (kit.variable(kit.sort(variable)?, 0), kit.operand_variables(term, 1)?);
            bound.into_iter().for_each(|place| parts[place] = own);
            let inner: Vec<_> =
                (0..parts.len()).filter(|&place| !kit.is_setvar(operands[place])).collect();
            let premises = inner
                .into_iter()
                .map(|place| kit.not_free(own, parts[place]))
                .collect::<Option<_>>()?;
            let whole = kit.rebuilt(term, &parts);
            Some(Self::clause(premises, kit.not_free(own, whole)?, parts.len() + 1))
        })?;
        let values: Vec<_> = [variable].into_iter().chain(operands).map(Some).collect();
        self.apply_rule(&rule, &values, &mut |kit, _, premise| kit.by_syntax(premise))
    }

    fn not_free(&mut self, variable: TermId, term: TermId) -> Option<TermId> {
        self.make(if self.is_formula(term) { "F/" } else { "F/_" }, &[variable, term])
    }
}
