//! Finds lemmas that have no variables by their formula, and tells which statements are proved.

use rustc_hash::FxHashMap;

use crate::hash;
use crate::term::{Context, LemmaId, TermId, Theory};

#[derive(Default)]
pub struct Statements {
    /// The lemmas without variables or hypotheses, by their formula.
    ground: FxHashMap<TermId, Vec<LemmaId>>,
    /// By the key of a lemma: whether an axiom says it, or a theorem whose proof holds no `?`.
    established: FxHashMap<u64, bool>,
}

impl Statements {
    pub(super) fn new(theory: &Theory) -> Self {
        let database = &*theory.database;
        let mut statements = Self::default();
        for (id, lemma) in (0..).map(LemmaId).zip(theory.lemmas().inherited()) {
            let proof = database.bytes(database[lemma.label].proof);
            let is_complete = memchr::memchr(b'?', proof).is_none();
            *statements.established.entry(lemma.key).or_insert(false) |= is_complete;
            if lemma.variables.is_empty() && lemma.hypotheses.is_empty() {
                statements.ground.entry(lemma.conclusion).or_default().push(id);
            }
        }
        statements
    }

    /// A lemma that the context may use, and whose whole statement is `formula`.
    pub fn stating(&self, context: &Context, formula: TermId) -> Option<LemmaId> {
        if context.terms[formula].rigid != 0 {
            return None;
        }
        self.ground.get(&formula)?.iter().copied().find(|&lemma| context.may_use(lemma))
    }

    /// Whether the loaded database has an axiom with this signature, or a theorem that is not open.
    /// Neither its place matters, nor whether a proof may use it. The benchmark takes open theorems
    /// as given, so that blinding a split changes no search.
    pub fn establishes(&self, context: &Context, signature: &str) -> bool {
        let found = self.established.get(&hash::text(signature));
        found.is_some_and(|&is_established| is_established || context.is_benchmark)
    }
}
