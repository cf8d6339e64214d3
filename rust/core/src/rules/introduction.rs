//! Takes the logic of a goal apart, and offers each part to the procedures.

use super::{Fact, Reasoner, Rule};
use crate::term::TermId;

/// The statement that introduces each kind of formula. Its premises are settled in turn.
const INTRODUCTIONS: &[(&str, &str)] = &[
    ("A.", "( x e. A -> ph ) => A. x e. A ph"),
    (">", "A e. _V & B e. _V & B < A => A > B"),
    (">_", "A e. _V & B e. _V & B <_ A => A >_ B"),
];

pub struct Introduction;

impl Rule for Introduction {
    fn name(&self) -> &'static str {
        "introduction"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        is_introduced(cx, formula).then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        match cx.read(formula).parts() {
            ("->", &[antecedent, consequent]) => {
                cx.assuming(antecedent, |cx, _| cx.settle(consequent))
            }
            ("and" | "and3", _) => cx.conjoin(formula, &mut Reasoner::settle),
            (name, _) => {
                let (_, statement) = INTRODUCTIONS.iter().find(|entry| entry.0 == name)?;
                cx.conclude_by(statement, formula, &mut Reasoner::settle)
            }
        }
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        match cx.read(formula).parts() {
            ("and" | "and3", _) => cx.conjoin(formula, &mut Reasoner::condition),
            ("or", _) => {
                let by_first = cx.conclude(r"ph => ( ph \/ ps )", formula, &[]);
                by_first.or_else(|| cx.conclude(r"ps => ( ph \/ ps )", formula, &[]))
            }
            ("->", &[assumption, claim]) => {
                // Some lemmas allow such a premise no further assumptions.
                let prove =
                    |cx: &mut Reasoner| cx.assuming(assumption, |cx, _| cx.condition(claim));
                cx.without_assumptions(prove).or_else(|| prove(cx))
            }
            ("=", &[a, b]) if a == b => cx.reflexive(a),
            _ => None,
        }
    }
}

/// Whether [`Introduction`] takes a formula apart, so that no other rule need look at it whole.
pub fn is_introduced(cx: &Reasoner, formula: TermId) -> bool {
    matches!(cx.read(formula).name, "->" | "and" | "and3" | "A." | ">" | ">_")
}

/// Proves each direction of an equivalence by itself. That is long, so it comes last.
pub struct BothDirections;

impl Rule for BothDirections {
    fn name(&self) -> &'static str {
        "both directions"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (cx.name(formula) == "<->").then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let statement = "( ph -> ps ) & ( ps -> ph ) => ( ph <-> ps )";
        cx.conclude_by(statement, formula, &mut Reasoner::settle)
    }
}
