//! The clause view within one search, on one thread.
//!
//! `scope` keeps the facts that follow from each list of assumptions, with help from `forward` and
//! `local`. `evident` closes goals without search. `choices` lists the moves at the others, `apply`
//! makes one, and `pose` turns its conditions into goals.

mod apply;
mod choices;
mod evident;
mod forward;
mod local;
mod names;
mod pose;
mod scope;

use std::ops::Range;

pub use apply::{Application, unify_conclusion};
pub use choices::{Choice, Site};
use rustc_hash::FxHashMap;
pub use scope::{Origin, Scope};

use super::logic::Formulas;
use super::writing::{INSTANTIATE, STRIP};
use super::{Catalogue, Logic, Reach};
use crate::proof::{Outline, StepId};
use crate::tactics::find_lemma;
use crate::tactics::glue::{COMMUTE, SYMMETRY};
use crate::term::{Context, Head, TermId, Theory};

/// What rewriting needs, for formulas and then for classes.
const EQUATIONAL: [[&str; 3]; 2] = [
    [
        COMMUTE[1],
        "( ph <-> ph )",
        "( ph -> ( ps <-> ch ) ) & ( ph -> ( ch <-> th ) ) & ( ph -> ( ps <-> th ) )",
    ],
    [SYMMETRY[1], "A = A", "( ph -> A = B ) & ( ph -> B = C ) & ( ph -> A = C )"],
];

pub struct View<'a> {
    pub theory: &'a Theory,
    pub catalogue: &'a Catalogue,
    pub logic: &'a Logic,
    outline: &'a Outline,
    abilities: Abilities,
    /// The empty list of assumptions.
    none: TermId,
    /// A list with one more assumption, and a sequent, each made of work variables zero and one.
    templates: [TermId; 2],
    facts: Vec<scope::Fact>,
    scopes: Vec<Scope>,
    /// The scope of each ground list of assumptions that has been met.
    scope_numbers: FxHashMap<TermId, usize>,
    locals: Vec<local::Local>,
    /// By fact: the clauses that it gives.
    locals_by_fact: FxHashMap<TermId, Range<u32>>,
    forward: forward::Triggers,
    /// By ground formula: its proofs so far, in either view.
    proved: FxHashMap<TermId, Vec<evident::Proved>>,
    /// By step: the assumptions that it cites, some of which it may discharge.
    cited: FxHashMap<StepId, Formulas>,
    /// By head: a bit for each operand that may be rewritten.
    changeable: FxHashMap<Head, u64>,
    /// Made at first need.
    setvars: Option<pose::Setvars>,
    /// Roughly how much memory the scopes hold.
    scope_bytes: usize,
}

/// What the lemmas that the theorem may use allow. Each pair is in the order of its constant.
#[derive(Clone, Copy)]
struct Abilities {
    equate: [bool; 2],
    strip: [bool; 2],
    instantiate: [bool; 2],
}

impl<'a> View<'a> {
    /// `None` unless the theorem may use the glue that the view needs.
    pub fn new(
        (theory, catalogue): (&'a Theory, &'a Catalogue),
        context: &mut Context,
        outline: &'a Outline,
    ) -> Option<Self> {
        super::writing::is_available(theory, context).then_some(())?;
        let equate =
            EQUATIONAL.map(|all| all.iter().all(|it| find_lemma(theory, context, it).is_some()));
        let has = |signature| theory.find_with_disjoint(context, signature).is_some();
        let instantiate = INSTANTIATE
            .map(|it| has(it) && equate == [true; 2] && catalogue.logic.universe.exists());
        // A lemma such as `spvw` has the same statement, but a `$d` condition that few facts meet.
        let strip = STRIP.map(|it| theory.find(context, it).is_some());
        let abilities = Abilities { equate, strip, instantiate };
        let terms = &mut context.terms;
        let [first, second] =
            [0, 1].map(|number| theory.grammar.work(terms, theory.grammar.formula, number));
        Some(Self {
            theory,
            catalogue,
            logic: &catalogue.logic,
            outline,
            abilities,
            none: terms.no_assumptions(),
            templates: [terms.assume(first, second), terms.sequent(first, second)],
            facts: Vec::new(),
            scopes: Vec::new(),
            scope_numbers: FxHashMap::default(),
            locals: Vec::new(),
            locals_by_fact: FxHashMap::default(),
            forward: forward::Triggers::default(),
            proved: FxHashMap::default(),
            cited: FxHashMap::default(),
            changeable: FxHashMap::default(),
            setvars: None,
            scope_bytes: 0,
        })
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.scope_bytes
            + 64 * (self.facts.len() + self.locals.len())
            + 96 * (self.proved.len() + self.cited.len())
    }

    /// The sides of `formula`, if it is an equation of a kind that the theorem can rewrite with.
    #[inline]
    pub fn equation(&self, context: &Context, formula: TermId) -> Option<[TermId; 2]> {
        let (terms, [formulas, classes]) = (&context.terms, self.abilities.equate);
        let of_classes = self.logic.equals.sides(terms, formula).filter(|_| classes);
        of_classes.or_else(|| self.logic.iff.sides(terms, formula).filter(|_| formulas))
    }

    /// A bit for each operand of `head` that a usable congruence lets change.
    fn changeable(&mut self, context: &Context, head: Head) -> u64 {
        let catalogue = self.catalogue;
        *self.changeable.entry(head).or_insert_with(|| {
            let is_open = |form: super::FormId| {
                catalogue[form].conditions.iter().all(|it| it.reach != Reach::Closed)
            };
            let usable = catalogue
                .congruences(head)
                .iter()
                .filter(|it| catalogue.leading(context, it.1).is_some_and(is_open));
            usable.fold(0, |all, entry| all | entry.0)
        })
    }
}
