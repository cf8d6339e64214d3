//! Membership of the number sets, signs, and `=/= 0`. These are most side conditions.

mod rules;

use super::toolkit::{Fact, Question, ScopeId, Toolkit};
use crate::term::TermId;

pub const NUMBER_SETS: &[&str] = &["NN", "NN0", "ZZ", "QQ", "RR+", "RR", "RR*", "CC"];

/// What is asked of a term, as the rules' conclusions spell it.
#[derive(Clone, Copy)]
enum Property {
    In(&'static str),
    /// `0 <` or `0 <_`, by the name of the relation.
    Sign(&'static str),
    Nonzero,
}

impl Property {
    /// Whether a rule concludes this. It saves parsing the others.
    fn follows_from(self, rule: &str) -> bool {
        match self {
            Self::In(set) => rule.strip_suffix(set).is_some_and(|rest| rest.ends_with(" e. ")),
            Self::Sign(relation) => {
                let conclusion = rule.rsplit('>').next().unwrap_or_default();
                let rest = conclusion.strip_prefix(" 0 ").or(conclusion.strip_prefix(" A "));
                rest.and_then(|rest| rest.strip_prefix(relation))
                    .is_some_and(|rest| rest.starts_with(' '))
            }
            Self::Nonzero => rule.ends_with("=/= 0") || rule.ends_with("=/= B"),
        }
    }
}

impl Toolkit<'_, '_> {
    /// Proves a side condition.
    pub fn condition(&mut self, formula: TermId) -> Option<Fact> {
        self.known(formula).or_else(|| {
            self.remembering(Question::Condition, formula, |kit| kit.find_condition(formula))
        })
    }

    pub fn member(&mut self, term: TermId, set: &str) -> Option<Fact> {
        let formula = self.membership(term, set)?;
        self.condition(formula)
    }

    fn find_condition(&mut self, formula: TermId) -> Option<Fact> {
        if let Some(fact) = self.in_library(formula) {
            return Some(fact);
        }
        match self.view(formula).parts() {
            ("and" | "and3", _) => self.conjoin(formula, &mut Self::condition),
            ("or", _) => self
                .conclude(r"ph => ( ph \/ ps )", formula, &[])
                .or_else(|| self.conclude(r"ps => ( ph \/ ps )", formula, &[])),
            ("->", &[assumption, claim]) => {
                let prove =
                    |kit: &mut Self| kit.assuming(assumption, |kit, _| kit.condition(claim));
                self.within(ScopeId::ROOT, prove).or_else(|| prove(self))
            }
            ("=", &[a, b]) if a == b => self.reflexive(a),
            ("e.", &[term, _]) if self.natural(term).is_none() => {
                self.by_closure(formula).or_else(|| self.by_calculation(formula))
            }
            _ if self.node(formula).rigid == 0 => {
                self.by_calculation(formula).or_else(|| self.by_closure(formula))
            }
            (name, _) => {
                self.by_closure(formula).or_else(|| self.by_calculation(formula)).or_else(|| {
                    ["<", "<_", "=/="].contains(&name).then(|| self.by_side_arithmetic(formula))?
                })
            }
        }
    }

    /// Proves a property of a term from its operands, from a stronger one, or from what is given.
    pub fn by_closure(&mut self, goal: TermId) -> Option<Fact> {
        let (term, property) = match self.view(goal).parts() {
            ("e.", &[term, set]) => match self.view(set).name {
                _ if self.name(term) == "if" => {
                    return self.conclude("A e. C & B e. C => if ( ph , A , B ) e. C", goal, &[]);
                }
                "_V" => return self.exists(goal, term),
                name if self.node(set).size == 1
                    && (NUMBER_SETS.contains(&name) || name == "Fin") =>
                {
                    (term, Property::In(name))
                }
                name => {
                    let rule = rules::INTO_SETS.iter().find(|entry| entry.0 == name);
                    return self
                        .by_range_of_function(goal, term)
                        .or_else(|| self.conclude(rule?.1, goal, &[]));
                }
            },
            (relation @ ("<" | "<_"), &[zero, term]) if self.name(zero) == "0" => {
                (term, Property::Sign(relation))
            }
            ("=/=", &[term, zero]) if self.name(zero) == "0" => (term, Property::Nonzero),
            _ => return None,
        };
        let name = self.view(term).name;
        let own = rules::BY_OPERATION
            .iter()
            .find(|entry| entry.0 == name)
            .map_or(&[][..], |entry| entry.1);
        let suited = |rules: &'static [&'static str]| {
            rules.iter().filter(move |rule| property.follows_from(rule))
        };
        suited(rules::SHORT_CUTS)
            .find_map(|rule| self.conclude_from_known(rule, goal))
            .or_else(|| suited(own).find_map(|rule| self.conclude(rule, goal, &[])))
            .or_else(|| self.by_range_of_function(goal, term))
            .or_else(|| suited(rules::WEAKENINGS).find_map(|rule| self.conclude(rule, goal, &[])))
            .or_else(|| self.by_sign(goal, term, property))
            .or_else(|| self.by_equal_term(goal, term, property))
    }

    /// `term e. _V`
    fn exists(&mut self, goal: TermId, term: TermId) -> Option<Fact> {
        let mut rules = ["=> ( A F B ) e. _V", "=> ( F ` A ) e. _V", "=> x e. _V"].into_iter();
        rules.find_map(|rule| self.conclude(rule, goal, &[])).or_else(|| {
            let member = NUMBER_SETS.iter().rev().find_map(|set| self.member(term, set))?;
            self.by("A e. B => A e. _V", &[member])
        })
    }

    /// Applies a rule with one premise, if that is known already.
    fn conclude_from_known(&mut self, text: &str, goal: TermId) -> Option<Fact> {
        let rule = self.rule(text)?;
        let values = self.matching(&rule, rule.conclusion, goal)?;
        let premise = self.instantiate(rule.premises[0], &values)?;
        let premise = self.known(premise)?;
        self.conclude(text, goal, &[premise])
    }

    /// `( F ` A ) e. S`, where `F : D --> S` is given.
    fn by_range_of_function(&mut self, goal: TermId, term: TermId) -> Option<Fact> {
        let (("`", &[function, argument]), "e.") = (self.view(term).parts(), self.name(goal))
        else {
            return None;
        };
        self.given().into_iter().find_map(|fact| match self.view(fact.formula).parts() {
            ("-->", &[own, domain, range])
                if own == function && range == self.operands(goal)[1] =>
            {
                let inside = self
                    .make("e.", &[argument, domain])
                    .and_then(|formula| self.condition(formula))?;
                self.by("F : B --> C & A e. B => ( F ` A ) e. C", &[fact, inside])
            }
            _ => None,
        })
    }

    /// Membership of a set of positive numbers, where the sign does not itself come from closure.
    fn by_sign(&mut self, goal: TermId, term: TermId, property: Property) -> Option<Fact> {
        let Property::In(set) = property else { return None };
        let (_, rule) = rules::SIGNED.iter().find(|entry| entry.0 == set)?;
        let zero = self.small_numeral(0)?;
        let sign = self.make(if set == "NN0" { "<_" } else { "<" }, &[zero, term])?;
        let sign = self.known(sign).or_else(|| {
            self.member(term, if set == "RR+" { "RR" } else { "ZZ" })?;
            self.by_calculation(sign).or_else(|| self.by_side_arithmetic(sign))
        })?;
        self.conclude(rule, goal, &[sign])
    }

    /// Takes a property over from a term that is given to be equal, or from a definition.
    fn by_equal_term(&mut self, goal: TermId, term: TermId, property: Property) -> Option<Fact> {
        matches!(self.view(term).name, "" | "`" | "setvar" | "operation").then_some(())?;
        let mut equations = self.equations_for(term);
        equations.extend(self.unfold(term));
        equations.into_iter().find_map(|equation| {
            let mut by_place = vec![None; self.operands(goal).len()];
            let place = if let Property::Sign(_) = property { by_place.len() - 1 } else { 0 };
            by_place[place] = Some(equation);
            let mut operands = self.operands(goal);
            operands[place] = self.result(equation);
            let other = self.rebuilt(goal, &operands);
            let fact = self.condition(other)?;
            if let Property::In(_) = property {
                return self.by("A = B & B e. C => A e. C", &[equation, fact]);
            }
            let equivalence = self.replace_at(goal, &by_place)?;
            self.across(fact, equivalence)
        })
    }

    /// What a fact that has just been given says in plainer words.
    pub fn plain_consequences(&mut self, fact: Fact) -> Vec<Fact> {
        let rules: &[&str] = match self.view(fact.formula).parts() {
            ("e.", &[_, set]) => {
                let name = self.view(set).name;
                rules::OF_MEMBERS.iter().find(|entry| entry.0 == name).map_or(&[], |entry| entry.1)
            }
            (">", _) => &["A e. _V & B e. _V & A > B => B < A"],
            (">_", _) => &["A e. _V & B e. _V & A >_ B => B <_ A"],
            _ => &[],
        };
        self.with_effort(0, |kit| rules.iter().filter_map(|rule| kit.by(rule, &[fact])).collect())
    }
}
