//! The tactic that runs the decision procedures. They share one toolkit, and call one another.

use super::closure::NUMBER_SETS;
use super::toolkit::{Fact, Memory, Toolkit};
use super::{Call, Reply, Tactic, TacticKind};
use crate::index::Goal;
use crate::term::{Head, TermId};

pub const KIND: TacticKind = TacticKind {
    name: "decision procedures",
    needs: &["( ph -> ph )", "ph & ( ps -> ph )"],
    start: |theory| Box::new(Decide(Memory::new(theory))),
};

/// It proves a formula from what is given, if the formula is of its kind.
type Procedure = fn(&mut Toolkit, TermId) -> Option<Fact>;

/// Each procedure, with the least effort at which it runs. Those at zero are quick, and their
/// proofs are about as short as a person's. The others run only when the search tries their move.
const PROCEDURES: &[(u8, Procedure)] = &[
    (0, |kit, goal| kit.by_congruence(goal)),
    (0, |kit, goal| kit.by_syntax(goal)),
    (0, |kit, goal| kit.with_effort(0, |kit| kit.condition(goal))),
    (0, |kit, goal| kit.by_instance(goal)),
    (1, |kit, goal| kit.by_witness(goal)),
    (1, |kit, goal| kit.with_share(2, |kit| kit.by_truth_table(goal))),
    (1, |kit, goal| kit.is_about_classes(goal).then(|| kit.by_members(goal))?),
    (1, |kit, goal| kit.with_share(2, |kit| kit.by_arithmetic(goal))),
    (1, |kit, goal| (kit.name(goal) == "e.").then(|| kit.condition(goal))?),
    (1, |kit, goal| kit.with_share(2, |kit| kit.with_effort(0, |kit| kit.by_finite_cases(goal)))),
    (2, |kit, goal| kit.by_finite_cases(goal)),
    (2, |kit, goal| kit.call.is_root.then(|| kit.by_induction(goal))?),
];

/// Notation whose values are numbers.
const NUMERIC: &str = "+ - x. / ^ ^c -u ; mod gcd lcm _C logb abs sqrt |_ |^ ! log sum_ prod_ # _i";

struct Decide(Memory);

impl Tactic for Decide {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply {
        let mut kit = Toolkit::new(call, &mut self.0);
        kit.begin();
        let mut claim = goal.term;
        while let ("->", &[_, consequent]) = kit.view(claim).parts() {
            claim = consequent;
        }
        let found = match goal.variables {
            0 if kit.effort > 0 || kit.is_quick(claim) => kit.settle(goal.term),
            1 => kit.fill_in(goal.term),
            _ => None,
        };
        kit.charge_evaluation();
        let (settings, is_new) = (kit.call.settings, goal.variables == 0 && kit.effort == 0);
        match found {
            Some(fact) => kit.reply(fact),
            None if is_new && kit.is_arithmetic(claim) => Reply::Later(settings.arithmetic_cost),
            None if is_new && (kit.is_about_classes(claim) || kit.is_propositional(goal.term)) => {
                Reply::Later(settings.logic_cost)
            }
            None => Reply::Nothing,
        }
    }
}

impl Toolkit<'_, '_> {
    /// Takes a goal's logic apart, and offers each part to the procedures.
    pub fn settle(&mut self, goal: TermId) -> Option<Fact> {
        self.known(goal).or_else(|| {
            self.nested(|kit| match kit.view(goal).parts() {
                ("->", &[antecedent, consequent]) => {
                    kit.assuming(antecedent, |kit, _| kit.settle(consequent))
                }
                ("and" | "and3", _) => kit.conjoin(goal, &mut Self::settle),
                (">", &[a, b]) => {
                    kit.settle_by("A e. _V & B e. _V & B < A => A > B", goal, &[("<", [b, a])])
                }
                (">_", &[a, b]) => {
                    kit.settle_by("A e. _V & B e. _V & B <_ A => A >_ B", goal, &[("<_", [b, a])])
                }
                ("A.", &[variable, domain, body]) => {
                    let inside = kit
                        .make("setvar", &[variable])
                        .and_then(|class| kit.make("e.", &[class, domain]))?;
                    kit.settle_by(
                        "( x e. A -> ph ) => A. x e. A ph",
                        goal,
                        &[("->", [inside, body])],
                    )
                }
                (name, parts) => {
                    let effort = kit.effort;
                    let mut procedures = PROCEDURES.iter().filter(|entry| entry.0 <= effort);
                    procedures.find_map(|(_, procedure)| procedure(kit, goal)).or_else(|| {
                        let ("<->", &[a, b], 1..) = (name, parts, effort) else { return None };
                        kit.settle_by(
                            "( ph -> ps ) & ( ps -> ph ) => ( ph <-> ps )",
                            goal,
                            &[("->", [a, b]), ("->", [b, a])],
                        )
                    })
                }
            })
        })
    }

    /// Proves a goal by a rule whose last premises, given as views, are settled in turn.
    fn settle_by(
        &mut self,
        rule: &str,
        goal: TermId,
        premises: &[(&str, [TermId; 2])],
    ) -> Option<Fact> {
        let settled = premises
            .iter()
            .map(|(name, parts)| self.make(name, parts).and_then(|premise| self.settle(premise)));
        let facts: Vec<_> = settled.collect::<Option<_>>()?;
        self.conclude(rule, goal, &facts)
    }

    /// Proves an equation or an equivalence whose right side is a work variable. That becomes the
    /// left side's instance under an antecedent `x = A`, or else its value.
    fn fill_in(&mut self, goal: TermId) -> Option<Fact> {
        let (antecedent, claim) = match self.view(goal).parts() {
            ("->", &[antecedent, claim]) => (Some(antecedent), claim),
            _ => (None, goal),
        };
        let ("=" | "<->", &[left, right]) = self.view(claim).parts() else { return None };
        let is_ground = antecedent.into_iter().chain([left]).all(|term| !self.node(term).open);
        (is_ground && matches!(self.node(right).head, Head::Work(..))).then_some(())?;
        let last = antecedent
            .map(|term| if self.name(term) == "and" { self.operands(term)[1] } else { term });
        let answer = match last.map(|last| self.view(last)).as_ref().map(|view| view.parts()) {
            Some(("=", &[class, value])) if self.name(class) == "setvar" => {
                self.substituted(left, class, value)
            }
            _ if self.node(left).rigid == 0 => self.evaluate(left).map(|fact| self.result(fact))?,
            _ => return None,
        };
        let claim = self.rebuilt(claim, &[left, answer]);
        let instance =
            antecedent.map_or(claim, |antecedent| self.rebuilt(goal, &[antecedent, claim]));
        self.settle(instance)
    }

    /// Whether a quick procedure could have something to say. Most goals of a search fail this.
    fn is_quick(&self, claim: TermId) -> bool {
        match self.view(claim).parts() {
            ("=" | "<->", &[a, b]) if self.node(a).head == self.node(b).head => true,
            (name, _) => {
                matches!(name, "F/" | "F/_") || self.call.is_root || self.is_arithmetic(claim)
            }
        }
    }

    fn is_arithmetic(&self, claim: TermId) -> bool {
        let is_number = |term| {
            let name = self.view(term).name;
            name.starts_with(|first: char| first.is_ascii_digit())
                || NUMERIC.split(' ').any(|own| own == name)
        };
        match self.view(claim).parts() {
            ("=" | "=/=", &[a, b]) => is_number(a) || is_number(b) || self.call.is_root,
            ("e.", &[_, set]) => {
                let name = self.view(set).name;
                NUMBER_SETS.contains(&name)
                    || ["Prime", "...", "..^", "ZZ>=", "(,)", "[,]", "[,)", "(,]"].contains(&name)
                    || name == "pair" && self.call.is_root
            }
            ("A." | "E.", &[.., body]) | ("->", &[_, body]) => self.is_arithmetic(body),
            ("-." | "and" | "and3" | "or" | "or3" | "<->", parts) => {
                parts.iter().all(|&part| self.is_arithmetic(part))
            }
            (name, _) => ["<", "<_", ">", ">_", "||"].contains(&name),
        }
    }

    fn is_about_classes(&self, claim: TermId) -> bool {
        let is_boolean = |&term: &TermId| matches!(self.name(term), "u." | "i^i" | r"\");
        matches!(self.view(claim).parts(), ("C_" | "=", sides) if sides.iter().any(is_boolean) || self.name(claim) == "C_")
    }

    fn is_propositional(&self, goal: TermId) -> bool {
        ["->", "<->", "-.", "and", "and3", "or", "or3", "xor", "nand"].contains(&self.name(goal))
    }
}
