//! Finds lemmas by what they say, for the tactics.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::hash;
use crate::term::{Context, Head, LemmaId, TermId, Theory};

#[derive(Default)]
pub struct Statements {
    /// Each lemma under the [shape](crate::term::Node::shape) of every part that could be taken for
    /// its conclusion, sorted by shape.
    by_shape: Vec<(u32, LemmaId)>,
    /// The lemmas without variables or hypotheses, by their formula.
    ground: FxHashMap<TermId, Vec<LemmaId>>,
    /// By the key of a lemma: whether an axiom says it, or a theorem whose proof holds no `?`.
    established: FxHashMap<u64, bool>,
    /// How many lemmas there are.
    count: usize,
    /// What tactics have found among the lemmas, so that each search need not look again.
    found: RwLock<FxHashMap<u64, Arc<[LemmaId]>>>,
}

impl Statements {
    pub(super) fn new(theory: &Theory) -> Self {
        let (terms, mut by_shape, mut ground) =
            (&theory.terms, Vec::new(), FxHashMap::<_, Vec<_>>::default());
        let (database, mut established) = (&*theory.database, FxHashMap::default());
        let equivalence = theory.find_constructor("wff ( wff0 <-> wff1 )").map(Head::Constructor);
        for (id, lemma) in (0..).map(LemmaId).zip(theory.lemmas().inherited()) {
            let consequent = |&term: &TermId| Some(theory.implication(terms, term)?.1);
            for part in std::iter::successors(Some(lemma.conclusion), consequent).take(4) {
                let sides =
                    if Some(terms[part].head) == equivalence { terms.operands(part) } else { &[] };
                by_shape.extend(sides.iter().chain([&part]).map(|&term| (terms[term].shape, id)));
            }
            let proof = database.bytes(database[lemma.label].proof);
            *established.entry(lemma.key).or_insert(false) |= memchr::memchr(b'?', proof).is_none();
            if lemma.variables.is_empty() && lemma.hypotheses.is_empty() {
                ground.entry(lemma.conclusion).or_default().push(id);
            }
        }
        by_shape.sort_unstable();
        Self {
            by_shape,
            ground,
            established,
            count: theory.lemmas().inherited().len(),
            found: RwLock::default(),
        }
    }

    /// The lemmas of `theory` that end in something of this shape.
    pub fn concluding(&self, theory: &Theory, shape: u32) -> impl Iterator<Item = LemmaId> {
        let (start, end) = (
            self.by_shape.partition_point(|entry| entry.0 < shape),
            theory.lemmas().inherited().len(),
        );
        self.by_shape[start..]
            .iter()
            .take_while(move |entry| entry.0 == shape && entry.1.index() < end)
            .map(|entry| entry.1)
    }

    /// A lemma that the context may use, and whose whole statement is `formula`.
    pub fn stating(&self, context: &Context, formula: TermId) -> Option<LemmaId> {
        let lemmas = (context.terms[formula].rigid == 0).then(|| self.ground.get(&formula))??;
        lemmas.iter().copied().find(|&lemma| context.may_use(lemma))
    }

    /// Whether the loaded database has an axiom with this signature, or a theorem that is not open.
    /// Neither its place matters, nor whether a proof may use it. The benchmark takes open theorems
    /// as given, so that blinding a split changes no search.
    pub fn establishes(&self, context: &Context, signature: &str) -> bool {
        let found = self.established.get(&hash::text(signature));
        found.is_some_and(|&is_established| is_established || context.is_benchmark)
    }

    /// What `find` gave when it was last called with this key. It may hold lemmas that an overlay
    /// hides, which no context of that overlay may use.
    pub fn remembered(
        &self,
        theory: &Theory,
        key: u64,
        find: impl FnOnce() -> Vec<LemmaId>,
    ) -> Arc<[LemmaId]> {
        let known = self.found.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        known.unwrap_or_else(|| {
            let lemmas: Arc<[_]> = find().into();
            if theory.lemmas().inherited().len() == self.count {
                self.found
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(key, Arc::clone(&lemmas));
            }
            lemmas
        })
    }
}
