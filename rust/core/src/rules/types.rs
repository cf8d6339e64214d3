//! Membership of any set, by the term's structure and the database's own clauses; and the domains
//! of functions. The sets of numbers have their own rule, `closure`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reasoner::NUMBER_SETS;
use super::{Fact, Reasoner, Rule, library};
use crate::hash;
use crate::logic::ScopeId;
use crate::term::TermId;

/// What a given fact says of a function, by the patterns that it may have.
const OF_FUNCTIONS: &[&str] = &[
    "F : A -1-1-> B => F : A --> B",
    "F : A -onto-> B => F : A --> B",
    "F : A -1-1-onto-> B => F : A --> B",
];

/// How `F Fn A`, `Fun F` and `A C_ B` follow from the structure of their terms.
const BY_STRUCTURE: &[&str] = &[
    "F : A --> B => F Fn A",
    "B e. V => ( A X. { B } ) Fn A",
    "F Fn A & B C_ A => ( F |` B ) Fn B",
    "G : B --> A & F Fn A => ( F o. G ) Fn B",
    "F = ( x e. A |-> B ) & B e. _V => F Fn A",
    "G : A --> B & F : B --> C => ( F o. G ) : A --> C",
    "F : A --> B => Fun F",
    "F Fn A => Fun F",
    "=> A C_ A",
    r"=> ( A \ B ) C_ A",
    "=> ( A i^i B ) C_ A",
    "=> ( A i^i B ) C_ B",
    "=> { x e. A | ph } C_ A",
    "A e. RR & B e. RR => ( A [,] B ) C_ RR",
    "=> ( A (,) B ) C_ RR",
    "=> ( A i^i A ) = A",
    "A e. RR => -oo < A",
    "A e. RR => A < +oo",
];

pub struct Types;

impl Rule for Types {
    fn name(&self) -> &'static str {
        "types"
    }

    fn is_quick_at(&self, cx: &mut Reasoner, goal: TermId) -> bool {
        let sequent = cx.context.terms.as_sequent(goal);
        sequent.is_some_and(|[_, formula]| self.effort(cx, formula).is_some())
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (cx.settings.context.types && matches!(cx.name(formula), "e." | "Fn")).then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.with_effort(0, |cx| cx.condition(formula))
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        if !cx.settings.context.types {
            return None;
        }
        match cx.read(formula).parts() {
            ("e.", &[member, set]) => from_other_set(cx, formula, member, set)
                .or_else(|| by_clauses(cx, formula, member, set)),
            ("Fn" | "-->" | "C_" | "", _) => by_structure(cx, formula),
            ("<", &[a, b]) if cx.name(a) == "-oo" || cx.name(b) == "+oo" => {
                by_structure(cx, formula)
            }
            ("=", &[left, _]) if cx.name(left) == "i^i" => by_structure(cx, formula),
            _ => None,
        }
    }

    fn consequences(&self, cx: &mut Reasoner, fact: Fact) -> Vec<Fact> {
        if !cx.settings.context.types {
            return Vec::new();
        } else if cx.name(fact.formula) == "e." {
            return weakenings(cx, fact);
        } else if !cx.name(fact.formula).is_empty() || cx.operands(fact.formula).len() != 3 {
            return Vec::new();
        }
        OF_FUNCTIONS.iter().filter_map(|statement| cx.by(statement, &[fact])).collect()
    }
}

/// That a ring is a group, and the like.
fn weakenings(cx: &mut Reasoner, fact: Fact) -> Vec<Fact> {
    let catalogue = cx.facts.catalogue;
    let [member, kind] = cx.sides(fact);
    if cx.node(kind).rigid != 0 || !cx.name(kind).is_empty() {
        return Vec::new();
    }
    let mut facts = Vec::new();
    for &clause in catalogue.roles().weakenings.get(&kind).into_iter().flatten() {
        let form = &catalogue[catalogue[clause].forms[0]];
        let formula = cx.rebuilt(fact.formula, &[member, cx.operands(form.conclusion)[1]]);
        let found = cx.derivation().by_clause(clause, &[member], &[fact.id], formula);
        facts.extend(found.map(|id| cx.fact(id)));
    }
    facts
}

fn by_structure(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    BY_STRUCTURE.iter().find_map(|statement| cx.conclude_inferring(statement, goal))
}

/// From a set that is given to be a subset or equal, or from any set if the goal's is `_V`.
fn from_other_set(cx: &mut Reasoner, goal: TermId, member: TermId, set: TermId) -> Option<Fact> {
    let is_universe = cx.name(set) == "_V";
    for place in (0..cx.facts[cx.scope()].facts.len()).rev() {
        let known = cx.facts[cx.scope()].facts[place];
        // Most facts speak of neither term, and reading them would take longer than this.
        if !matches!(cx.context.terms.operands(known.formula), &[a, b] if a == member || b == set) {
            continue;
        }
        let fact = Fact { formula: known.formula, id: known.deduction };
        let (statement, subset) = match cx.read(fact.formula).parts() {
            ("e.", &[own, _]) if is_universe && own == member => {
                return cx.conclude("A e. B => A e. _V", goal, &[fact]);
            }
            ("C_", &[subset, own]) if own == set => ("B C_ C & A e. B => A e. C", subset),
            ("=", &[subset, own]) if own == set => ("B = C & A e. B => A e. C", subset),
            _ => continue,
        };
        let inside = cx.make("e.", &[member, subset])?;
        if let Some(inside) = cx.condition(inside) {
            return cx.conclude(statement, goal, &[fact, inside]);
        }
    }
    None
}

fn by_clauses(cx: &mut Reasoner, goal: TermId, member: TermId, set: TermId) -> Option<Fact> {
    // Closure has gone through the operations on numbers, and the ways into their sets.
    let is_opaque =
        matches!(cx.read(member).name, "`" | "operation" | "") && cx.node(member).size > 1;
    let set_name = cx.read(set).name;
    let is_numeric = NUMBER_SETS.contains(&set_name) || cx.is_arithmetic(goal);
    let is_simple =
        cx.node(member).size <= 2 && cx.node(set).size == 1 && cx.node(member).rigid != 0;
    if is_simple || is_numeric && !is_opaque {
        return None;
    }
    // Arithmetic learns many comparisons, and asks for the same memberships after each.
    let question = (goal, cx.effort, digest_of_facts(cx));
    if cx.memo.state_mut::<TypeMemory>().failures.contains(&question) {
        return None;
    }
    let found = by_any_clause(cx, goal, member, set);
    if found.is_none() && is_numeric && !cx.is_spent() {
        cx.memo.state_mut::<TypeMemory>().failures.insert(question);
    }
    found
}

#[derive(Default)]
struct TypeMemory {
    /// By scope: the digest of its facts, and how many of them have been read.
    digests: FxHashMap<ScopeId, (u64, usize)>,
    /// The memberships of sets of numbers that no clause has shown, each with the effort and the digest.
    failures: FxHashSet<(TermId, u8, u64)>,
}

/// A hash of the facts at hand, apart from the comparisons. Their order plays no part.
fn digest_of_facts(cx: &mut Reasoner) -> u64 {
    let scope = cx.scope();
    let known = cx.memo.state_mut::<TypeMemory>().digests.get(&scope);
    let (mut digest, read) = known.copied().unwrap_or_default();
    let formulas = &cx.facts[scope].formulas;
    for &formula in formulas.get(read..).unwrap_or_default() {
        if !matches!(cx.read(formula).name, "<" | "<_" | "=/=" | "-.") {
            digest = digest.wrapping_add(hash::mix_wide(formula.index() as u64, 0));
        }
    }
    let state = (digest, formulas.len());
    cx.memo.state_mut::<TypeMemory>().digests.insert(scope, state);
    digest
}

fn by_any_clause(cx: &mut Reasoner, goal: TermId, member: TermId, set: TermId) -> Option<Fact> {
    // Only a smaller membership is worked out in turn, so that this ends.
    let size = (cx.node(member).size, cx.node(set).size);
    let mut prove = |cx: &mut Reasoner, premise: TermId| match cx.read(cx.claim(premise)).parts() {
        ("e.", &[own, inner]) if (cx.node(own).size, cx.node(inner).size) >= size => {
            cx.known(premise)
        }
        _ => cx.condition(premise),
    };
    for schema in library::clauses_for(cx, &cx.facts.catalogue.roles().typing, goal) {
        if let Some(values) = cx.matching(&schema, &schema.conclusion, goal)
            && let Some(fact) = cx.apply_inferring(&schema, values, &mut prove)
        {
            return Some(fact);
        }
    }
    None
}
