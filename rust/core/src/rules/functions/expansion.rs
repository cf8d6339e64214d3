//! Expands the functions in a term, from the outside in.

use rustc_hash::FxHashMap;

use super::arguments::{Arguments, Multiplying};
use super::{FIELD_OPERATIONS, arguments_of, has_function, laws, powers, surds, trigonometry};
use crate::rules::normaliser::Calculation;
use crate::rules::{Fact, Reasoner, numerals, ring};
use crate::term::TermId;

#[derive(Default)]
pub(super) struct Expander {
    /// Whether a term that is given to equal another is replaced by that.
    uses_definitions: bool,
    /// It is made after a first round, in which no argument is taken apart.
    arguments: Option<Arguments>,
    done: FxHashMap<TermId, Calculation>,
}

impl Expander {
    pub fn with_definitions() -> Self {
        Self { uses_definitions: true, ..Self::default() }
    }

    /// Expands the terms of one problem, so that they agree in their atoms.
    pub fn expand_all(&mut self, cx: &mut Reasoner, terms: &[TermId]) -> Option<Vec<Calculation>> {
        let mut calculations = Vec::new();
        let mut arguments = Arguments::default();
        for &term in terms {
            let calculation = self.expand(cx, term)?;
            arguments.survey(cx, calculation.term)?;
            calculations.push(calculation);
        }
        self.arguments = Some(arguments);
        self.done.clear();
        for calculation in &mut calculations {
            calculation.append(self.expand(cx, calculation.term)?);
        }
        Some(calculations)
    }

    /// Equations between a number and those of its roots that the expansions hold. They write the
    /// cube root of `A` as ``( exp ` ( ( 1 / 3 ) x. ( log ` A ) ) )``.
    pub fn equations_of_roots(&mut self, cx: &mut Reasoner) -> Vec<Fact> {
        let numbers = self.arguments.as_ref().map(|it| it.radicands(cx)).unwrap_or_default();
        let mut equations = Vec::new();
        for number in numbers {
            equations.extend(self.as_power_of_root(cx, number));
            equations.extend(self.square_root_as_power(cx, number));
        }
        equations
    }

    fn as_power_of_root(&mut self, cx: &mut Reasoner, number: TermId) -> Option<Fact> {
        let statement = "A e. CC & A =/= 0 => A = ( exp ` ( log ` A ) )";
        let start = cx.by_with(statement, &[number], &[])?;
        let arguments = self.arguments.as_mut()?;
        cx.then(start, |cx, term| {
            arguments.split(cx, term, &laws::EXPONENTIAL, Multiplying::CountFirst)
        })
    }

    fn square_root_as_power(&mut self, cx: &mut Reasoner, number: TermId) -> Option<Fact> {
        let root = cx.make("sqrt", &[number]).filter(|root| self.done.contains_key(root))?;
        let mut calculation = Calculation::new(root);
        calculation.rewrite(cx, "A e. CC => ( sqrt ` A ) = ( A ^c ( 1 / 2 ) )")?;
        calculation.rewrite(cx, laws::COMPLEX_POWER)?;
        calculation.append(self.expand(cx, calculation.term)?);
        calculation.equation(cx)
    }

    fn expand(&mut self, cx: &mut Reasoner, term: TermId) -> Option<Calculation> {
        if let Some(done) = self.done.get(&term) {
            return Some(done.clone());
        }
        // A term that its own expansion leads back to is left alone there.
        let mut calculation = Calculation::new(term);
        self.done.insert(term, calculation.clone());
        match self.step(cx, term) {
            Some(equation) => calculation.push(cx, equation),
            None => self.expand_arguments(cx, &mut calculation)?,
        }
        if !calculation.is_empty() {
            calculation.append(cx.nested(|cx| self.expand(cx, calculation.term))?);
        }
        ring::burn_for_walk(cx, calculation.term)?;
        self.done.insert(term, calculation.clone());
        Some(calculation)
    }

    fn expand_arguments(&mut self, cx: &mut Reasoner, calculation: &mut Calculation) -> Option<()> {
        let arguments = arguments_of(cx, calculation.term);
        let mut parts = Vec::new();
        for &argument in &arguments {
            parts.push(cx.nested(|cx| self.expand(cx, argument))?);
        }
        if cx.read(calculation.term).name == "/" {
            ring::still_nonzero(cx, arguments[1], &parts[1]);
        }
        calculation.inside(cx, &parts)
    }

    /// The equation that one law gives for the top of a term.
    fn step(&mut self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let name = cx.read(term).name;
        if cx.number(term).is_some() || name != "^" && FIELD_OPERATIONS.contains(&name) {
            return None;
        }
        if cx.node(term).rigid == 0
            && has_function(cx, term)
            && let Some(value) = numerals::evaluate(cx, term)
        {
            return Some(value);
        }
        let own = laws::BY_FUNCTION.iter().filter(|entry| entry.0 == name);
        let mut statements = own.flat_map(|entry| entry.1);
        if let Some(equation) =
            statements.find_map(|it| cx.with_effort(0, |cx| cx.rewrite(it, term)))
        {
            return Some(equation);
        }
        let before_survey = match name {
            "sqrt" | "log" => surds::factor_argument(cx, term),
            "logb" => powers::change_base(cx, term),
            "_C" => powers::binomial(cx, term),
            "^" => powers::split_base(cx, term),
            "" | "`" | "setvar" if self.uses_definitions => definition(cx, term),
            _ => None,
        };
        before_survey.or_else(|| {
            let arguments = self.arguments.as_mut()?;
            match name {
                "exp" => trigonometry::by_euler(cx, arguments, term).or_else(|| {
                    arguments.split(cx, term, &laws::EXPONENTIAL, Multiplying::CountFirst)
                }),
                "sin" | "cos" => trigonometry::split_angle(cx, arguments, term),
                "^" => powers::split_exponent(cx, arguments, term),
                "!" => powers::factorial(cx, arguments, term),
                "sqrt" | "log" | "abs" | "tan" | "_C" => arguments.respell(cx, term),
                _ => None,
            }
        })
    }
}

/// A given equation that gives a term a value, or expresses it by others.
fn definition(cx: &Reasoner, term: TermId) -> Option<Fact> {
    let mut equations = cx.equations_for(term);
    equations.retain(|&it| cx.is_number(cx.result(it)) || has_function(cx, cx.result(it)));
    equations.into_iter().min_by_key(|&it| cx.node(cx.result(it)).rigid.count_ones())
}
