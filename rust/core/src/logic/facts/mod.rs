//! The context of facts, within one search and on one thread.
//!
//! `scope` keeps the facts that follow from each list of assumptions, with help from `forward` and
//! `local`. `evident` closes goals that need no search, `recording` hands deductions to the outline,
//! `variables` knows which set variables are free to take, and `nearby` holds the steps of other proofs.

mod evident;
mod forward;
mod local;
mod nearby;
mod recording;
mod scope;
mod variables;

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

pub use local::LocalClause;
pub use nearby::{NearbyProof, NearbySteps};
use rustc_hash::FxHashMap;
pub use scope::{Known, Scope, ScopeId, split_assumptions};
pub use variables::free_variables;

use super::writing::{self, COMMUTE, INSTANTIATE, STRIP, SYMMETRY, WrittenSteps};
use super::{
    Catalogue, ClauseId, Deduction, DeductionId, Derivation, FormId, Reach, find_lemma, signature,
};
use crate::proof::{Outline, StepId};
use crate::term::{Context, Formulas, Head, Syntax, TermId, Theory};

/// The lemmas that make `<->` and `=` equivalence relations.
const LAWS_OF_EQUIVALENCE: [&str; 3] = [
    COMMUTE[1],
    "( ph <-> ph )",
    "( ph -> ( ps <-> ch ) ) & ( ph -> ( ch <-> th ) ) => ( ph -> ( ps <-> th ) )",
];
const LAWS_OF_EQUALITY: [&str; 3] =
    [SYMMETRY[1], "A = A", "( ph -> A = B ) & ( ph -> B = C ) => ( ph -> A = C )"];

pub struct Facts<'a> {
    pub theory: &'a Theory,
    pub catalogue: &'a Catalogue,
    pub syntax: &'a Syntax,
    pub outline: &'a Outline,
    abilities: OnceLock<Abilities>,
    /// What a policy has said of the clauses, once it has been asked.
    pub advice: Option<Advice>,
    /// The steps of similar and recent proofs, once the search has run long enough to read them.
    pub nearby: Option<Arc<NearbySteps>>,
    /// The empty list of assumptions.
    pub none: TermId,
    deductions: Vec<Deduction>,
    /// The record of each deduction that a proof in the clause view has used.
    recorded: FxHashMap<DeductionId, StepId>,
    written: WrittenSteps,
    scopes: Vec<Scope>,
    /// The scope of each ground list of assumptions that a goal of the clause view has had.
    scope_ids: FxHashMap<TermId, ScopeId>,
    locals: Vec<LocalClause>,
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
    setvars: Option<variables::Setvars>,
    /// Roughly how much memory the scopes hold.
    scope_bytes: usize,
}

/// What a policy expects of the clauses in the search for one theorem.
#[derive(Default)]
pub struct Advice {
    /// Those by which every scope of the clause view derives facts, the best first.
    pub forward: Vec<ClauseId>,
    /// Those that a proof is most likely to use, the best first. The author's come before all.
    pub likely: Vec<ClauseId>,
    /// Those to which it has given the most probability at the goals so far, the best first.
    pub favoured: Vec<ClauseId>,
    /// A bitset of those that earlier proofs use often, or nearby. If it is empty, all count.
    pub familiar: Vec<u64>,
}

/// Which basic steps can be written with the lemmas that the theorem may use. Early theorems of a
/// database lack some, and `--avoid` may take others away.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// The glue for `->`, `/\` and `<->` that nearly every proof needs.
    pub glue: bool,
    pub rewrites_formulas: bool,
    pub rewrites_classes: bool,
    /// From `A. x ph`, and from `A. x e. A ph`, to the body.
    strips: [bool; 2],
    /// From the same two to an instance.
    instantiates: [bool; 2],
}

impl Abilities {
    fn new(theory: &Theory, context: &Context) -> Self {
        let has = |statement: &str| find_lemma(theory, context, statement).is_some();
        let rewrites_formulas = LAWS_OF_EQUIVALENCE.into_iter().all(has);
        let rewrites_classes = LAWS_OF_EQUALITY.into_iter().all(has);
        let substitutes = rewrites_formulas && rewrites_classes && theory.syntax.universe.exists();
        let instantiates = INSTANTIATE.map(|statement| {
            substitutes && theory.find_with_disjoint(context, &signature(statement)).is_some()
        });
        Self {
            glue: writing::is_available(theory, context),
            rewrites_formulas,
            rewrites_classes,
            // A lemma such as `spvw` has the same statement, but a `$d` condition that few facts meet.
            strips: STRIP.map(has),
            instantiates,
        }
    }
}

impl<'a> Facts<'a> {
    pub fn new(
        theory: &'a Theory,
        catalogue: &'a Catalogue,
        context: &mut Context,
        outline: &'a Outline,
    ) -> Self {
        Self {
            theory,
            catalogue,
            syntax: &theory.syntax,
            outline,
            abilities: OnceLock::new(),
            advice: None,
            nearby: None,
            none: context.terms.no_assumptions(),
            deductions: Vec::new(),
            recorded: FxHashMap::default(),
            written: WrittenSteps::default(),
            scopes: Vec::new(),
            scope_ids: FxHashMap::default(),
            locals: Vec::new(),
            locals_by_fact: FxHashMap::default(),
            forward: forward::Triggers::default(),
            proved: FxHashMap::default(),
            cited: FxHashMap::default(),
            changeable: FxHashMap::default(),
            setvars: None,
            scope_bytes: 0,
        }
    }

    /// They are looked up at first need, since shortening starts many searches that never ask.
    pub fn abilities(&self, context: &Context) -> Abilities {
        *self.abilities.get_or_init(|| Abilities::new(self.theory, context))
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.scope_bytes
            + self.nearby.as_deref().map_or(0, NearbySteps::bytes)
            + 160 * self.deductions.len()
            + 64 * self.locals.len()
            + 96 * (self.proved.len() + self.cited.len())
    }

    /// The way to add deductions.
    pub fn derivation<'d>(&'d mut self, context: &'d mut Context) -> Derivation<'d> {
        Derivation::new(self.theory, self.catalogue, context, &mut self.deductions)
    }

    /// The sides of `formula`, if it is an equation of a kind that the theorem can rewrite with.
    #[inline]
    pub fn equation(&self, context: &Context, formula: TermId) -> Option<[TermId; 2]> {
        let sides = self.syntax.equation(&context.terms, formula)?;
        let can_rewrite = if self.syntax.equals.heads(&context.terms, formula) {
            self.abilities(context).rewrites_classes
        } else {
            self.abilities(context).rewrites_formulas
        };
        can_rewrite.then_some(sides)
    }

    /// A bit for each operand of `head` that a usable congruence lets change.
    pub fn changeable(&mut self, context: &Context, head: Head) -> u64 {
        let catalogue = self.catalogue;
        let takes_assumptions =
            |form: FormId| catalogue[form].conditions.iter().all(|it| it.reach != Reach::Closed);
        *self.changeable.entry(head).or_insert_with(|| {
            let mut all = 0;
            for &(operands, clause) in catalogue.congruences(head) {
                if catalogue.leading(context, clause).is_some_and(takes_assumptions) {
                    all |= operands;
                }
            }
            all
        })
    }
}

impl Index<DeductionId> for Facts<'_> {
    type Output = Deduction;

    fn index(&self, id: DeductionId) -> &Deduction {
        &self.deductions[id.index()]
    }
}

impl Index<ScopeId> for Facts<'_> {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}
