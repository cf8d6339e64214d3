//! Equal parts give equal wholes: congruence, instances of a formula, and what builds on those.

use super::toolkit::{Fact, Question, ScopeId, Toolkit};
use crate::hash::mix;
use crate::term::TermId;

/// Tells the rules for renaming from the other rules about the same syntax.
const RENAMING: u32 = 0x5245_4E41;

impl Toolkit<'_, '_> {
    /// Proves an equation or an equivalence whose sides differ only in parts that are known to be
    /// equal, and in the names of bound variables.
    pub fn by_congruence(&mut self, goal: TermId) -> Option<Fact> {
        let ("=" | "<->", &[a, b]) = self.view(goal).parts() else { return None };
        self.could_be_congruent(a, b).then(|| self.congruence(a, b))?
    }

    fn known_equal(&mut self, a: TermId, b: TermId) -> Option<(Fact, bool)> {
        let (straight, turned) = (self.equation(a, b)?, self.equation(b, a)?);
        self.known(straight).map(|fact| (fact, false)).or_else(|| Some((self.known(turned)?, true)))
    }

    /// A quick look, which writes no step.
    fn could_be_congruent(&mut self, a: TermId, b: TermId) -> bool {
        if a == b || self.is_setvar(a) {
            return a == b;
        }
        let mut pairs = self.operands(a).into_iter().zip(self.operands(b));
        self.known_equal(a, b).is_some()
            || self.node(a).head == self.node(b).head
                && (self.renames(a, b).is_some() && self.node(a).shape == self.node(b).shape
                    || pairs.all(|(a, b)| self.could_be_congruent(a, b)))
    }

    /// The place of the bound variable in which two terms of one syntax differ.
    fn renames(&self, a: TermId, b: TermId) -> Option<usize> {
        let mut pairs = self.operands(a).into_iter().zip(self.operands(b));
        pairs.position(|(a, b)| a != b && self.is_setvar(a)).filter(|_| self.name(a) != "setvar")
    }

    fn congruence(&mut self, a: TermId, b: TermId) -> Option<Fact> {
        if a == b {
            return self.reflexive(a);
        } else if let Some((fact, is_turned)) = self.known_equal(a, b) {
            return if is_turned { self.symmetric(fact) } else { Some(fact) };
        }
        (self.node(a).head == self.node(b).head && !self.is_setvar(a)).then_some(())?;
        if let Some(place) = self.renames(a, b) {
            let renamed = self.rename(a, place, self.operands(b)[place])?;
            return self.then(renamed, |kit, renamed| kit.congruence(renamed, b));
        }
        let pairs = self.operands(a).into_iter().zip(self.operands(b));
        let equations =
            pairs.map(|(a, b)| if a == b { Some(None) } else { self.congruence(a, b).map(Some) });
        let equations: Vec<_> = equations.collect::<Option<_>>()?;
        self.replace_at(a, &equations)
    }

    /// The equation between `term` and the same with `new` for the variable that it binds at `place`.
    fn rename(&mut self, term: TermId, place: usize, new: TermId) -> Option<Fact> {
        let operands = self.operands(term);
        let (old, last) = (operands[place], operands.len() - 1);
        let rule = self.rule_named(self.syntax_key(term, mix(RENAMING, place as u32))?, |kit| {
            let before = kit.operand_variables(term, 0)?;
            let mut after = before.clone();
            after[place] = kit.variable(kit.sort(old)?, last + 1);
            after[last] = kit.variable(kit.sort(operands[last])?, last + 2);
            let classes =
                [kit.make("setvar", &[before[place]])?, kit.make("setvar", &[after[place]])?];
            let parts = [kit.make("=", &classes)?, kit.equation(before[last], after[last])?];
            let sides = [&before, &after].map(|operands| kit.rebuilt(term, operands));
            Some(Self::clause(
                vec![kit.make("->", &parts)?],
                kit.equation(sides[0], sides[1])?,
                last + 3,
            ))
        })?;
        let class = self.make("setvar", &[new])?;
        let instance = self.instance(old, class, operands[last])?;
        let body = self.operands(self.result(instance))[1];
        let values: Vec<_> = operands.iter().copied().chain([new, body]).map(Some).collect();
        self.apply_rule(&rule, &values, &mut |_, _, _| Some(instance))
    }

    /// `term` with `new` wherever `old` occurs, except under notation that binds a variable of `old`.
    pub fn substituted(&mut self, term: TermId, old: TermId, new: TermId) -> TermId {
        let (rigid, operands) = (self.node(old).rigid, self.operands(term));
        let binds =
            |&operand: &TermId| self.is_setvar(operand) && self.node(operand).rigid & rigid != 0;
        if term == old {
            return new;
        } else if self.node(term).rigid & rigid != rigid || operands.iter().any(binds) {
            return term;
        }
        let operands: Vec<_> =
            operands.into_iter().map(|operand| self.substituted(operand, old, new)).collect();
        self.rebuilt(term, &operands)
    }

    /// `( x = value -> ( body <-> its instance ) )`, or the same for a class, without an antecedent.
    pub fn instance(&mut self, variable: TermId, value: TermId, body: TermId) -> Option<Fact> {
        let class = self.make("setvar", &[variable])?;
        let (assumption, instance) =
            (self.make("=", &[class, value])?, self.substituted(body, class, value));
        self.within(ScopeId::ROOT, |kit| {
            kit.assuming(assumption, |kit, _| kit.congruence(body, instance))
        })
    }

    /// The instance at `value` of a fact `A. x e. D body`.
    pub fn specialise(&mut self, universal: Fact, value: TermId) -> Option<Fact> {
        let ("A.", &[variable, domain, body]) = self.view(universal.formula).parts() else {
            return None;
        };
        let inside =
            self.make("e.", &[value, domain]).and_then(|formula| self.condition(formula))?;
        if self.make("setvar", &[variable]) == Some(value) {
            return self.by("x e. D & A. x e. D ph => ph", &[inside, universal]);
        }
        let instance = self.instance(variable, value, body)?;
        self.by(
            "( x = A -> ( ph <-> ps ) ) & A e. D & A. x e. D ph => ps",
            &[instance, inside, universal],
        )
    }

    /// The given facts of the form `A. x e. D body`. A hypothesis `( ( ph /\ x e. D ) -> body )`
    /// counts as one where `ph` is assumed.
    pub fn universal_facts(&mut self) -> Vec<Fact> {
        let given = self.given();
        let as_universal = |fact: Fact| match self.view(fact.formula).parts() {
            ("A.", _) => Some(fact),
            ("->", &[condition, body]) => {
                let ("and", &[_, inside]) = self.view(condition).parts() else { return None };
                let ("e.", &[class, _]) = self.view(inside).parts() else { return None };
                (self.name(class) == "setvar").then_some(())?;
                let implication = self.assuming(inside, |kit, _| kit.known(body))?;
                self.by("( x e. A -> ph ) => A. x e. A ph", &[implication])
            }
            _ => None,
        };
        given.into_iter().filter_map(as_universal).collect()
    }

    /// The equation between ``( F ` A )`` and something simpler: the same with a value for `A`, or
    /// the body of a mapping or of a given equation for all `x`.
    pub fn unfold(&mut self, term: TermId) -> Option<Fact> {
        let ("`", &[function, argument]) = self.view(term).parts() else { return None };
        self.remembering(Question::Definition, term, |kit| {
            if let Some(value) =
                kit.evaluate(argument).filter(|&value| kit.result(value) != argument)
            {
                return kit.replace(term, &[value]);
            }
            let definitions = if kit.name(function) == "|->" {
                vec![kit.reflexive(function)?]
            } else {
                kit.equations_for(function)
            };
            let mapped = definitions
                .into_iter()
                .find_map(|definition| kit.apply_mapping(definition, argument));
            mapped.or_else(|| {
                kit.universal_facts()
                    .into_iter()
                    .find_map(|fact| kit.apply_universal(fact, function, argument))
            })
        })
    }

    fn apply_mapping(&mut self, definition: Fact, argument: TermId) -> Option<Fact> {
        let ("|->", &[variable, domain, body]) = self.view(self.result(definition)).parts() else {
            return None;
        };
        let inside =
            self.make("e.", &[argument, domain]).and_then(|formula| self.condition(formula))?;
        let instance = self.instance(variable, argument, body)?;
        let value = self.operands(self.result(instance))[1];
        let exists = self.member(value, "_V")?;
        let rule = "F = ( x e. D |-> B ) & ( x = A -> B = C ) & A e. D & C e. V => ( F ` A ) = C";
        self.by(rule, &[definition, instance, inside, exists])
    }

    fn apply_universal(&mut self, fact: Fact, function: TermId, argument: TermId) -> Option<Fact> {
        let &[variable, _, body] = &self.operands(fact.formula)[..] else { return None };
        let ("=", &[left, right]) = self.view(body).parts() else { return None };
        let class = self.make("setvar", &[variable])?;
        let is_recursive = self.node(right).rigid & self.node(function).rigid != 0;
        (Some(left) == self.make("`", &[function, class]) && !is_recursive)
            .then(|| self.specialise(fact, argument))?
    }

    /// Proves a goal from a given `A. x e. D body` of which it is an instance.
    pub fn by_instance(&mut self, goal: TermId) -> Option<Fact> {
        self.given().into_iter().find_map(|fact| {
            let ("A.", &[variable, _, body]) = self.view(fact.formula).parts() else { return None };
            let class = self.make("setvar", &[variable])?;
            let value = self.counterpart(body, goal, class)?;
            (self.substituted(body, class, value) == goal).then(|| self.specialise(fact, value))?
        })
    }

    /// What stands in `term` where `part` first stands in `pattern`.
    pub fn counterpart(&self, pattern: TermId, term: TermId, part: TermId) -> Option<TermId> {
        if pattern == part {
            return Some(term);
        }
        let pairs = self.operands(pattern).into_iter().zip(self.operands(term));
        let mut pairs = pairs.filter(|_| self.node(pattern).head == self.node(term).head);
        pairs.find_map(|(pattern, term)| self.counterpart(pattern, term, part))
    }
}
