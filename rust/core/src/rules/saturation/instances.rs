//! Instantiates universal facts, at the terms that E-matching finds and at a few simple ones.

use smallvec::smallvec;

use super::arguments::{is_ring_operation, spelling};
use crate::logic::{Pattern, free_variables};
use crate::rules::equality::{self, EqualityGraph};
use crate::rules::quantifiers::{self, Quantified};
use crate::rules::reasoner::NUMBER_SETS;
use crate::rules::ring::{self, Polynomial};
use crate::rules::{Fact, Reasoner};
use crate::term::{Formulas, TermId};

/// A value or none for each variable of a formula.
type PartialValues = Vec<Option<TermId>>;

/// A formula under some quantifiers of one kind.
pub struct QuantifiedBody {
    pub quantifiers: Vec<Quantified>,
    /// Their variables as classes.
    classes: Vec<TermId>,
    body: TermId,
}

impl QuantifiedBody {
    /// Takes at most `most` quantifiers off a formula, as long as their names are among `kinds`.
    pub fn of(cx: &mut Reasoner, formula: TermId, kinds: [&str; 2], most: usize) -> Option<Self> {
        let mut matrix = Self { quantifiers: Vec::new(), classes: Vec::new(), body: formula };
        while kinds.contains(&cx.name(matrix.body)) && matrix.classes.len() < most {
            let quantifier = Quantified::of(cx, matrix.body)?;
            matrix.classes.push(quantifier.class(cx)?);
            matrix.quantifiers.push(quantifier);
            matrix.body = quantifier.body;
        }
        Some(matrix).filter(|it| !it.classes.is_empty())
    }

    fn variables(&self, cx: &Reasoner) -> u64 {
        self.classes.iter().fold(0, |all, &it| all | cx.node(it).rigid)
    }

    /// Tuples of values, those that make the most subterms of the body into known terms first.
    /// With `is_bold`, a value need only be in its domain, or be a simple term.
    pub fn tuples(&self, cx: &mut Reasoner, known: &KnownTerms, is_bold: bool) -> Vec<Vec<TermId>> {
        let mut triggers = Vec::new();
        self.find_triggers(cx, self.body, &mut triggers);
        let matches: Vec<Vec<PartialValues>> = equality::with_graph(cx, |cx, graph| {
            triggers.iter().map(|&trigger| self.matches(cx, graph, known, trigger)).collect()
        });
        let settings = &cx.settings.context;
        let mut tuples = vec![Vec::new()];
        for place in 0..self.classes.len() {
            let mut values: Vec<_> = matches.iter().flatten().filter_map(|it| it[place]).collect();
            values.extend(self.members(cx, known, place, is_bold, values.is_empty()));
            let mut distinct = Vec::new();
            for value in values {
                if !distinct.contains(&value) && distinct.len() < settings.max_values {
                    distinct.push(value);
                }
            }
            let longer = |tuple: &Vec<TermId>| {
                distinct.iter().map(|&it| [&tuple[..], &[it]].concat()).collect::<Vec<_>>()
            };
            tuples = tuples.iter().flat_map(longer).take(settings.max_tuples).collect();
        }
        cx.burn(tuples.len() * (1 + matches.iter().map(Vec::len).sum::<usize>() / 4));
        let agrees = |tuple: &[TermId], found: &PartialValues| {
            found.iter().zip(tuple).all(|(own, value)| own.is_none_or(|it| it == *value))
        };
        tuples.sort_by_cached_key(|tuple| {
            let missed =
                matches.iter().filter(|all| !all.iter().any(|it| agrees(tuple, it))).count();
            let has_repeat = (1..tuple.len()).any(|place| tuple[..place].contains(&tuple[place]));
            (
                missed + usize::from(has_repeat),
                tuple.iter().map(|&it| u32::from(cx.node(it).size)).sum::<u32>(),
            )
        });
        tuples
    }

    /// The subterms that hold a variable, and that are neither logic nor arithmetic.
    fn find_triggers(&self, cx: &Reasoner, term: TermId, out: &mut Vec<TermId>) {
        if cx.node(term).rigid & self.variables(cx) == 0 || cx.node(term).size <= 2 {
            return;
        }
        let is_logic = cx.theory.grammar.is_connective(cx.node(term).head)
            || Quantified::of(cx, term).is_some();
        let is_comparison = matches!(cx.read(term).name, "=" | "=/=" | "<" | "<_");
        let is_interpreted = is_logic || is_comparison || is_ring_operation(cx, term);
        if !is_interpreted && !out.contains(&term) {
            out.push(term);
        }
        for operand in cx.operands(term) {
            self.find_triggers(cx, operand, out);
        }
    }

    /// The values that make a trigger into a known term.
    fn matches(
        &self,
        cx: &mut Reasoner,
        graph: &EqualityGraph,
        known: &KnownTerms,
        trigger: TermId,
    ) -> Vec<PartialValues> {
        let Some(sort) = cx.theory.syntax.class else { return Vec::new() };
        // The variables of inner quantifiers match anything, and so does an argument such as
        // `( n + 2 )`, whose equation is solved afterwards.
        let mut holes = self.classes.clone();
        let mut shifted = Vec::new();
        for operand in cx.operands(trigger) {
            if let Some(shift) = self.linear_argument(cx, operand) {
                shifted.push((holes.len(), shift));
                holes.push(operand);
            }
        }
        let inner =
            cx.node(trigger).rigid & !free_variables(cx.theory, &cx.context.terms, self.body);
        cx.context.terms.walk(trigger, &mut |part, node| {
            if node.rigid & inner != 0 && cx.name(part) == "setvar" && !holes.contains(&part) {
                holes.push(part);
            }
        });
        let mut pairs = Vec::new();
        for (number, &hole) in (0..).zip(&holes) {
            pairs.push([hole, cx.theory.grammar.work(&mut cx.context.terms, sort, number)]);
        }
        let open = cx.context.terms.replaced(trigger, &pairs);
        let pattern = Pattern::of(&cx.context.terms, open);
        let mut found = Vec::new();
        for &term in &known.all {
            graph.fit_exactly(
                &cx.context.terms,
                &pattern,
                term,
                &smallvec![None; holes.len()],
                &mut found,
            );
        }
        cx.burn(known.all.len() / 2 + 10 * found.len());
        let mut matches = Vec::new();
        for mut values in found {
            for (hole, shift) in &shifted {
                let solved = values[*hole].and_then(|argument| shift.solve(cx, argument));
                values[shift.place] = values[shift.place].or(solved);
            }
            let is_known = |value: &Option<TermId>| {
                value.is_none_or(|it| known.all.contains(&it) || !graph.contains(it))
            };
            if values[..self.classes.len()].iter().all(is_known) {
                matches.push(values[..self.classes.len()].to_vec());
            }
        }
        matches
    }

    fn linear_argument(&self, cx: &mut Reasoner, argument: TermId) -> Option<LinearArgument> {
        let own = cx.node(argument).rigid & self.variables(cx);
        let place = self.classes.iter().position(|&it| cx.node(it).rigid == own)?;
        if !is_ring_operation(cx, argument) {
            return None;
        }
        let polynomial = ring::polynomial(cx, argument)?;
        LinearArgument::of(cx, polynomial, self.classes[place], place)
    }

    /// Terms that are known to be in the domain of a variable. Unless `is_needed`, there are none
    /// before one [is bold](Self::tuples).
    fn members(
        &self,
        cx: &mut Reasoner,
        known: &KnownTerms,
        place: usize,
        is_bold: bool,
        is_needed: bool,
    ) -> Vec<TermId> {
        let mut members = Vec::new();
        if !is_bold && !is_needed {
            return members;
        }
        let domain = self.quantifiers[place].domain;
        for &term in &known.all {
            if let ("e.", &[member, set]) = cx.read(term).parts()
                && domain.map_or(cx.name(member) == "setvar", |domain| domain == set)
            {
                members.push(member);
            }
        }
        // A class may depend on the variable, and then only the variable itself will do.
        members.extend(Some(self.classes[place]).filter(|it| known.all.contains(it)));
        if let Some(domain) = domain.filter(|_| is_bold) {
            members.extend(simple_terms(cx, known, domain, &members));
        }
        members
    }
}

/// A polynomial `factor * x + rest`, where `x` is a variable of a [`QuantifiedBody`].
pub struct LinearArgument {
    place: usize,
    factor: crate::rules::values::Number,
    rest: Polynomial,
}

impl LinearArgument {
    pub fn of(
        cx: &mut Reasoner,
        polynomial: Polynomial,
        class: TermId,
        place: usize,
    ) -> Option<Self> {
        let variable = ring::polynomial(cx, class)?;
        let factor = polynomial.coefficient(variable.leading()?.0);
        let rest = &polynomial - &variable.scaled(&factor);
        let depends =
            rest.atoms().any(|it| cx.node(ring::atom(cx, it)).rigid & cx.node(class).rigid != 0);
        if depends || rest == polynomial { None } else { Some(Self { place, factor, rest }) }
    }

    /// The value of the variable that makes it equal to `argument`.
    pub fn solve(&self, cx: &mut Reasoner, argument: TermId) -> Option<TermId> {
        let value = (&ring::polynomial(cx, argument)? - &self.rest).scaled(&self.factor.recip());
        spelling(cx, value, None)
    }

    /// Whether it grows with the variable.
    pub fn is_increasing(&self) -> bool {
        num_traits::Signed::is_positive(&self.factor)
    }
}

/// Zero, one and the negatives of some members; in a structure, the sums of two; in a power set, the whole.
fn simple_terms(
    cx: &mut Reasoner,
    known: &KnownTerms,
    domain: TermId,
    members: &[TermId],
) -> Vec<TermId> {
    let mut terms = Vec::from_iter(cx.matches("~P A", domain).into_iter().flatten());
    if NUMBER_SETS.contains(&cx.name(domain)) {
        terms.extend([0, 1].into_iter().filter_map(|number| cx.small_numeral(number)));
        terms.extend(members.iter().filter_map(|&member| cx.make("-u", &[member])));
        return terms;
    }
    for &term in &known.all {
        if cx.matches("( +g ` R )", term).is_none() {
            continue;
        }
        // A theorem that has a name for the operation writes its sums with that.
        let name = cx.equations_for(term).first().map(|&equation| cx.result(equation));
        let plus = name.unwrap_or(term);
        for (place, &second) in members.iter().enumerate().take(3) {
            for &first in &members[..place] {
                terms.extend(cx.make("operation", &[first, plus, second]));
            }
        }
    }
    terms
}

/// The subterms of a goal and its facts that do not lie under a binder. Only those may be values.
pub struct KnownTerms {
    pub all: Vec<TermId>,
}

impl KnownTerms {
    pub fn new(cx: &mut Reasoner, goal: TermId) -> Self {
        let mut known = Self { all: Vec::new() };
        let mut seen = rustc_hash::FxHashSet::default();
        let given = cx.given();
        let facts = given.iter().rev().map(|fact| fact.formula);
        // A hypothesis with a free variable speaks of no particular term.
        let facts = facts.zip(given.iter().rev()).filter(|(formula, fact)| {
            cx.name(*formula) != "->" || !cx.facts[fact.id].used.is_empty()
        });
        for formula in [goal].into_iter().chain(facts.map(|(formula, _)| formula)) {
            known.gather(cx, formula, 0, &mut seen);
        }
        equality::with_graph(cx, |cx, graph| {
            known.all.iter().for_each(|&it| graph.add(&cx.context.terms, it))
        });
        known
    }

    /// `bound` has the variables that are bound around `term`.
    fn gather(
        &mut self,
        cx: &Reasoner,
        term: TermId,
        bound: u64,
        seen: &mut rustc_hash::FxHashSet<TermId>,
    ) {
        let is_free = cx.node(term).rigid & bound == 0;
        if cx.is_setvar(term) || is_free && !seen.insert(term) {
            return;
        }
        let binders = cx.theory.syntax.binders(cx.theory, &cx.context.terms, term);
        let bound = binders.iter().fold(bound, |all, &it| all | cx.node(it).rigid);
        for operand in cx.operands(term) {
            self.gather(cx, operand, bound, seen);
        }
        if is_free {
            self.all.push(term);
        }
    }
}

/// A fact as a universal one, if it is or if it has free set variables of which nothing is assumed.
pub fn as_universal(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let is_hypothesis = cx.facts[fact.id].used.is_empty() && cx.name(fact.formula) == "->";
    let mut general = if is_hypothesis { over_its_ranges(cx, fact)? } else { fact };
    let theory = cx.theory;
    let terms = &cx.context.terms;
    let free = free_variables(theory, terms, general.formula);
    let mut setvars = Formulas::new();
    terms.walk(general.formula, &mut |part, node| {
        if node.rigid & free != 0 && cx.is_setvar(part) && !setvars.contains(&part) {
            setvars.push(part);
        }
    });
    // An instance at a variable of the goal says nothing new about all values of that.
    let in_hypotheses =
        cx.context.hypotheses.iter().fold(0, |all, it| all | free_variables(theory, terms, it.1));
    for variable in setvars {
        if cx.node(variable).rigid & in_hypotheses != 0 && cx.name(general.formula) != "and" {
            let all = cx.make("all", &[variable, general.formula])?;
            general = cx.conclude("ph => A. x ph", all, &[general]).unwrap_or(general);
        }
    }
    matches!(cx.name(general.formula), "A." | "all").then_some(general)
}

/// A hypothesis `( ( ph /\ x e. D ) -> body )` holds for every `x`, so where `ph` is assumed it gives
/// `A. x e. D body`.
fn over_its_ranges(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let (antecedent, consequent) = cx.theory.implication(&cx.context.terms, fact.formula)?;
    // The context is what is known here and holds no set variable. The rest becomes the quantifiers.
    let mut ranges = Formulas::new();
    let mut conditions = Formulas::new();
    for leaf in cx.theory.syntax.leaves(&cx.context.terms, antecedent) {
        match cx.read(leaf).parts() {
            ("e.", &[member, _]) if cx.name(member) == "setvar" => ranges.push(leaf),
            _ if has_setvar(cx, leaf) => conditions.push(leaf),
            _ => _ = cx.known(leaf)?,
        }
    }
    if ranges.is_empty() {
        return None;
    }
    let mut assume = |cx: &mut Reasoner, leaf| {
        let is_own = ranges.contains(&leaf) || conditions.contains(&leaf);
        if is_own {
            Some(cx.derivation().assume(leaf)).map(|it| cx.fact(it))
        } else {
            cx.known(leaf)
        }
    };
    let minor = conjoin_afresh(cx, antecedent, &mut assume)?;
    let mut general = cx.detach(minor, fact).filter(|it| it.formula == consequent)?;
    if let Some(condition) = cx.theory.syntax.conjoin(&mut cx.context.terms, &conditions) {
        general = cx.discharge(condition, general);
    }
    for &range in ranges.iter().rev() {
        let implication = cx.discharge(range, general);
        general = cx.by("( x e. A -> ph ) => A. x e. A ph", &[implication])?;
    }
    Some(general)
}

fn has_setvar(cx: &Reasoner, term: TermId) -> bool {
    let mut found = false;
    cx.context.terms.walk(term, &mut |part, _| found |= cx.is_setvar(part));
    found
}

/// Like [`Reasoner::conjoin`], but it takes no conjunction as known, since that may rest on other assumptions.
fn conjoin_afresh(
    cx: &mut Reasoner,
    formula: TermId,
    prove: quantifiers::Continuation,
) -> Option<Fact> {
    if !cx.theory.syntax.is_conjunction(&cx.context.terms, formula) {
        return prove(cx, formula);
    }
    let mut parts = Vec::new();
    for part in cx.operands(formula) {
        parts.push(conjoin_afresh(cx, part, prove)?.id);
    }
    let whole = cx.derivation().add(formula, crate::logic::Reason::Join, &parts);
    Some(cx.fact(whole))
}

/// The new instances of a universal fact, at most `most` of them. `is_new` is asked of each tuple.
pub fn instances(
    cx: &mut Reasoner,
    universal: Fact,
    known: &KnownTerms,
    is_bold: bool,
    is_new: &mut dyn FnMut(&[TermId]) -> bool,
) -> Vec<Fact> {
    let mut found = Vec::new();
    let Some(matrix) =
        QuantifiedBody::of(cx, universal.formula, ["A.", "all"], cx.settings.context.max_variables)
    else {
        return found;
    };
    let most = cx.settings.context.instances.0[usize::from(cx.effort)];
    for tuple in
        matrix.tuples(cx, known, is_bold).into_iter().filter(|it| is_new(it)).take(4 * most)
    {
        found.extend(instance_at(cx, universal, &tuple, known));
        if found.len() == most {
            break;
        }
    }
    found
}

fn instance_at(
    cx: &mut Reasoner,
    universal: Fact,
    values: &[TermId],
    known: &KnownTerms,
) -> Option<Fact> {
    let Some((&value, rest)) = values.split_first() else { return Some(universal) };
    let inside = Quantified::of(cx, universal.formula)?.membership(cx, value)?;
    let go_on = |cx: &mut Reasoner, inside| {
        let instance = quantifiers::instantiate(cx, universal, inside)?;
        instance_at(cx, instance, rest, known)
    };
    let proved = cx.with_share(8, |cx| cx.with_effort(1, |cx| super::side_goal(cx, inside)));
    match proved {
        Some(inside) => go_on(cx, inside),
        // The membership is in question here, so the instance is worth having under that condition.
        None if known.all.contains(&inside) => cx.assuming(inside, go_on),
        None => None,
    }
}
