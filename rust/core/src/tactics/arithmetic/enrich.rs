//! Adds to what is given: plainer forms of its facts, and what is always true of its terms.

use rustc_hash::FxHashSet;

use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// How many times the new facts are looked at for further ones.
const ROUNDS: usize = 4;
/// The most terms that a given `A. x e. D ...` is applied to.
const MAX_INSTANCES: usize = 12;

/// At how many small numbers a given identity is taken.
const SAMPLES: i64 = 3;

/// By the name of a formula, or of the formula that it negates.
const PLAINER: &[(&str, bool, &str)] = &[
    ("<", false, "A e. RR & B e. RR & -. A < B => B <_ A"),
    ("<_", false, "A e. RR & B e. RR & -. A <_ B => B < A"),
    ("=", false, "-. A = B => A =/= B"),
    ("=/=", false, "-. A =/= B => A = B"),
    ("-.", false, "-. -. ph => ph"),
    ("or", false, r"-. ( ph \/ ps ) => ( -. ph /\ -. ps )"),
    ("and", false, r"-. ( ph /\ ps ) => ( -. ph \/ -. ps )"),
    ("->", false, r"-. ( ph -> ps ) => ( ph /\ -. ps )"),
    ("||", true, "A e. NN & B e. ZZ & A || B => ( B mod A ) = 0"),
    ("||", true, "A e. ZZ & B e. NN & A || B => A <_ B"),
];

/// Atoms whose negations are of more use in other words.
const EQUIVALENTS: &[&str] = &[
    "A e. NN & B e. ZZ => ( A || B <-> ( B mod A ) = 0 )",
    r"A e. _V => ( A e. { B , C } <-> ( A = B \/ A = C ) )",
];

/// By the name of a term, rules whose first variables are its operands.
const ALWAYS: &[(&str, &str)] = &[
    ("|_", "A e. RR => ( |_ ` A ) <_ A"),
    ("|_", "A e. RR => A < ( ( |_ ` A ) + 1 )"),
    ("|^", "A e. RR => ( |^ ` A ) = -u ( |_ ` -u A )"),
    ("mod", "A e. RR & B e. RR+ => ( A mod B ) = ( A - ( B x. ( |_ ` ( A / B ) ) ) )"),
    ("mod", "A e. RR & B e. RR+ => 0 <_ ( A mod B )"),
    ("mod", "A e. RR & B e. RR+ => ( A mod B ) < B"),
    ("abs", "A e. CC => 0 <_ ( abs ` A )"),
    ("abs", r"A e. RR => ( ( abs ` A ) = A \/ ( abs ` A ) = -u A )"),
    ("sqrt", "A e. CC => ( ( sqrt ` A ) ^ 2 ) = A"),
    ("sqrt", "A e. RR & 0 <_ A => 0 <_ ( sqrt ` A )"),
    ("sin", r"A e. RR => ( -u 1 <_ ( sin ` A ) /\ ( sin ` A ) <_ 1 )"),
    ("cos", r"A e. RR => ( -u 1 <_ ( cos ` A ) /\ ( cos ` A ) <_ 1 )"),
    ("_pi", r"=> ( 2 < _pi /\ _pi < 4 )"),
    ("_e", r"=> ( 2 < _e /\ _e < 3 )"),
    ("^", "A e. ( ZZ>= ` 2 ) & B e. NN0 => B < ( A ^ B )"),
];

impl Toolkit<'_, '_> {
    /// The distinct terms in `term`, each after its operands. Those under a binder are left out.
    pub fn subterms(&self, term: TermId, seen: &mut FxHashSet<TermId>, found: &mut Vec<TermId>) {
        if self.number(term).is_none() && seen.insert(term) {
            let view = self.view(term);
            let parts = match view.parts() {
                ("e." | "`", parts) => &parts[usize::from(view.name == "`")..][..1],
                (_, parts) if parts.iter().any(|&part| self.is_setvar(part)) => &[],
                (_, parts) => parts,
            };
            parts.iter().for_each(|&part| self.subterms(part, seen, found));
            found.extend((!self.is_formula(term)).then_some(term));
        }
    }

    /// Whether a formula compares numbers, as far as its notation tells.
    pub fn is_numeric(&self, formula: TermId) -> bool {
        match self.view(formula).parts() {
            ("-." | "or", parts) => parts.iter().any(|&part| self.is_numeric(part)),
            ("e.", &[_, set]) => matches!(self.name(set), "pair" | "triple" | "Prime"),
            (name, _) => ["=", "=/=", "<", "<_", "||"].contains(&name),
        }
    }

    /// The terms of `goal` and of the given comparisons.
    pub(super) fn numeric_terms(&self, goal: Option<TermId>) -> Vec<TermId> {
        let (mut seen, mut terms) = Default::default();
        let given = self
            .given()
            .into_iter()
            .rev()
            .map(|fact| fact.formula)
            .filter(|&formula| self.is_numeric(formula));
        goal.into_iter()
            .chain(given)
            .for_each(|formula| self.subterms(formula, &mut seen, &mut terms));
        terms
    }

    pub(super) fn enrich(&mut self, goal: Option<TermId>) -> Option<()> {
        let (mut done, mut instances) = (FxHashSet::default(), 0);
        for _ in 0..ROUNDS {
            let before = self.given().len();
            for fact in self.given() {
                if done.insert(fact.formula) {
                    self.add_plainer(fact);
                }
            }
            for term in self.numeric_terms(goal) {
                self.burn(10)?;
                if done.insert(term) {
                    self.add_truths(term, &mut instances);
                }
            }
            if self.given().len() == before {
                break;
            }
        }
        Some(())
    }

    fn add_plainer(&mut self, fact: Fact) {
        let key = match self.view(fact.formula).parts() {
            ("-.", &[inner]) => (self.view(inner).name, false),
            (name, _) => (name, true),
        };
        // What this needs may have been given after the fact itself.
        self.plain_consequences(fact).into_iter().for_each(|plainer| self.learn(plainer));
        if let ("A.", &[.., body]) = self.view(fact.formula).parts()
            && self.name(body) == "="
            && self.operands(body).iter().all(|&side| self.name(side) != "`")
        {
            // An identity in `x` says much through a few of its instances.
            for number in 0..SAMPLES {
                let value = self.small_numeral(number);
                value
                    .and_then(|value| self.specialise(fact, value))
                    .into_iter()
                    .for_each(|fact| self.learn(fact));
            }
        }
        if !key.1
            && let Some(plainer) = self.with_effort(0, |kit| kit.plainer_denial(fact))
        {
            self.learn(plainer);
        }
        for (.., rule) in PLAINER.iter().filter(|entry| (entry.0, entry.1) == key) {
            self.with_effort(0, |kit| kit.by(rule, &[fact]))
                .into_iter()
                .for_each(|fact| self.learn(fact));
        }
    }

    /// The negation of what the atom of a negated fact is equivalent to.
    fn plainer_denial(&mut self, fact: Fact) -> Option<Fact> {
        let atom = self.operands(fact.formula)[0];
        let equivalence = EQUIVALENTS.iter().find_map(|rule| self.rewrite(rule, atom))?;
        self.by("-. ph & ( ph <-> ps ) => -. ps", &[fact, equivalence])
    }

    fn add_truths(&mut self, term: TermId, instances: &mut usize) {
        let view = self.view(term);
        let (name, parts) = view.parts();
        if self.node(term).rigid == 0 && self.evaluate(term).is_some() {
            return;
        }
        let rules = ALWAYS
            .iter()
            .filter(|entry| entry.0 == name && (name != "^" || self.number(parts[1]).is_none()));
        let rules: Vec<_> = rules.collect();
        let mut facts: Vec<_> =
            rules.into_iter().filter_map(|(_, rule)| self.by_with(rule, parts, &[])).collect();
        match (name, parts) {
            ("^", &[base, exponent]) if self.name(exponent) == "2" => facts.extend(
                self.with_effort(0, |kit| kit.by_with("A e. RR => 0 <_ ( A ^ 2 )", &[base], &[])),
            ),
            ("/", &[_, below]) if self.number(below).is_none() => {
                facts.extend(self.signs_of_factors(below))
            }
            ("mod", &[a, modulus]) if self.natural(modulus).is_some() => {
                facts.extend(self.residues_of_variables(a, modulus))
            }
            ("`", &[function, argument]) => {
                facts.extend(self.with_effort(0, |kit| kit.unfold(term)));
                if *instances < MAX_INSTANCES {
                    *instances += 1;
                    facts.extend(self.with_effort(0, |kit| kit.instances_at(function, argument)));
                }
            }
            _ => {}
        }
        facts.into_iter().for_each(|fact| self.learn(fact));
    }

    /// The factors of a denominator, which the ring reads one by one.
    pub(super) fn factors(&self, term: TermId) -> Vec<TermId> {
        match self.view(term).parts() {
            ("x." | "/", &[a, b]) => [self.factors(a), self.factors(b)].concat(),
            ("^", &[base, exponent]) if self.integer(exponent).is_some() => self.factors(base),
            _ => vec![term],
        }
    }

    /// For each factor that it is positive, or else that it is not zero.
    fn signs_of_factors(&mut self, term: TermId) -> Vec<Fact> {
        let factors = self.factors(term);
        let sign = |factor| {
            let zero = self.small_numeral(0)?;
            let (positive, nonzero) =
                (self.make("<", &[zero, factor])?, self.make("=/=", &[factor, zero])?);
            self.number(factor)
                .is_none()
                .then(|| self.condition(positive).or_else(|| self.condition(nonzero)))?
        };
        factors.into_iter().filter_map(sign).collect()
    }

    /// Brings in the residue of each variable of a nonlinear term, so that cases can go through them.
    fn residues_of_variables(&mut self, term: TermId, modulus: TermId) -> Vec<Fact> {
        let polynomial =
            self.polynomial(term).filter(|polynomial| polynomial.degree() > 1).unwrap_or_default();
        let bound = |atom| {
            self.by_with("A e. RR & B e. RR+ => ( A mod B ) < B", &[self.atom(atom), modulus], &[])
        };
        polynomial.atoms().filter_map(bound).collect()
    }

    /// The instances of given facts about all `x` that speak of ``( function ` argument )``.
    fn instances_at(&mut self, function: TermId, argument: TermId) -> Vec<Fact> {
        let mut found = Vec::new();
        for universal in self.universal_facts() {
            let (operands, (mut seen, mut terms)) =
                (self.operands(universal.formula), Default::default());
            self.subterms(operands[2], &mut seen, &mut terms);
            let values: Vec<_> = terms
                .into_iter()
                .filter_map(|term| self.value_that_gives(term, operands[0], (function, argument)))
                .collect();
            found.extend(values.into_iter().filter_map(|value| self.specialise(universal, value)));
        }
        found
    }

    /// The value of `variable` for which `term` is the application of `function` to `argument`.
    fn value_that_gives(
        &mut self,
        term: TermId,
        variable: TermId,
        (function, argument): (TermId, TermId),
    ) -> Option<TermId> {
        let ("`", &[own, pattern]) = self.view(term).parts() else { return None };
        let class = self.make("setvar", &[variable]).filter(|_| own == function)?;
        if let Some(value) = self.counterpart(pattern, argument, class) {
            return (self.substituted(pattern, class, value) == argument).then_some(value);
        }
        let shift = self.difference(pattern, class).filter(|shift| shift.degree() == 0)?;
        let value = &self.polynomial(argument).filter(|value| value.degree() == 0)? - &shift;
        self.spelled(&value)
    }
}
