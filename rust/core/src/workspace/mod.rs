//! A loaded database with all that searches share, and new theorems laid over it.
//!
//! Loading set.mm takes seconds, so nothing here is ever changed or built twice. A statement or a
//! worksheet gets an overlay from [`Workspace::with`], which shares everything but its own theorem.

pub mod axioms;
mod dependencies;
mod promises;
mod restrictions;
mod standing;

use std::sync::{Arc, OnceLock};

pub use axioms::Axioms;
pub use dependencies::{Dependencies, cited};
pub use promises::{Promise, broken_promises};
pub use restrictions::{Restrictions, Restrictor, is_protected};
pub use standing::{Standing, Standings};

pub use crate::database::Position;
use crate::database::{Database, Diagnostic, LabelId, Source};
use crate::index::Index;
use crate::kernel;
use crate::logic::Catalogue;
use crate::policy::{Library, Reader};
use crate::term::{LemmaId, SyntaxFault, Theory};

#[derive(Clone)]
pub struct Workspace {
    /// The theory of the loaded database, or of an overlay on it.
    pub theory: Arc<Theory>,
    loaded: Arc<Loaded>,
}

/// What belongs to the database as it was read from its files.
struct Loaded {
    theory: Arc<Theory>,
    index: Arc<Index>,
    dependencies: Arc<Dependencies>,
    axioms: OnceLock<Axioms>,
    catalogue: OnceLock<Arc<Catalogue>>,
    /// Made at first need, since it takes a check of every proof.
    standings: OnceLock<Arc<Standings>>,
}

impl Workspace {
    /// Parses and indexes `database`, on the current rayon pool.
    pub fn new(database: Arc<Database>) -> Result<Self, Diagnostic<SyntaxFault>> {
        let parse = || -> Result<_, Diagnostic<SyntaxFault>> {
            let theory = Theory::new(Arc::clone(&database))?;
            let index = Index::new(&theory);
            Ok((Arc::new(theory), Arc::new(index)))
        };
        let (parsed, dependencies) = rayon::join(parse, || Dependencies::new(&database));
        let (theory, index) = parsed?;
        let loaded = Loaded {
            theory: Arc::clone(&theory),
            index,
            dependencies: Arc::new(dependencies),
            axioms: Default::default(),
            catalogue: Default::default(),
            standings: Default::default(),
        };
        Ok(Self { theory, loaded: Arc::new(loaded) })
    }

    /// The loaded database with one new theorem at `position`. `source` states it, after its
    /// `$d`, `$e`, `$v` and `$f` statements. An overlay that this workspace has is not kept.
    pub fn with(
        &self,
        position: Position,
        source: Source,
    ) -> Result<Self, Diagnostic<SyntaxFault>> {
        let theory = Arc::new(self.loaded.theory.overlay(position, source)?);
        Ok(Self { theory, loaded: Arc::clone(&self.loaded) })
    }

    /// The theorem that [`Workspace::with`] added, if this is an overlay.
    pub fn new_theorem(&self) -> Option<LemmaId> {
        self.theory.database.position().map(|_| LemmaId::new(self.theory.lemmas().len() - 1))
    }

    /// The theory of the database as it was read from its files.
    pub fn loaded_theory(&self) -> &Arc<Theory> {
        &self.loaded.theory
    }

    pub fn index(&self) -> &Arc<Index> {
        &self.loaded.index
    }

    /// What the stored proofs cite. The labels are those of the loaded database.
    pub fn dependencies(&self) -> &Arc<Dependencies> {
        &self.loaded.dependencies
    }

    pub fn axioms(&self) -> &Axioms {
        let Loaded { theory, dependencies, axioms, .. } = &*self.loaded;
        axioms.get_or_init(|| Axioms::new(&theory.database, dependencies))
    }

    /// The clauses of the loaded database. The first call makes
    /// them, on the current rayon pool.
    pub fn catalogue(&self) -> Arc<Catalogue> {
        let Loaded { theory, catalogue, .. } = &*self.loaded;
        let made = catalogue.get().cloned().unwrap_or_else(|| Arc::new(Catalogue::new(theory)));
        catalogue.get_or_init(|| made).clone()
    }

    /// Which stored proofs can be relied on. The first call verifies them all, on the current
    /// rayon pool.
    pub fn standings(&self) -> &Arc<Standings> {
        // Rayon may hand a waiting thread other work, so no lock is held while it verifies.
        let Loaded { theory, index, dependencies, standings, .. } = &*self.loaded;
        standings.get().unwrap_or_else(|| {
            let made = Arc::new(Standings::verified(theory, index, dependencies));
            standings.get_or_init(|| made)
        })
    }

    /// Whether the kernel accepts the stored proofs of `labels`, and of all that they depend on.
    /// It runs on the current rayon pool.
    pub fn verifies_below(&self, labels: &[LabelId]) -> bool {
        let below = self.dependencies().closure(labels, |_| true);
        kernel::verify_some(&self.loaded.theory.database, &below).wrong.is_empty()
    }

    /// A library for `last` and the theorems before it, which learns from what `reader` gives.
    /// It serves every overlay that it covers.
    pub fn library(&self, last: LemmaId, reader: Reader, has_clauses: bool) -> Library {
        let Loaded { theory, index, .. } = &*self.loaded;
        let end = LemmaId::new(theory.lemmas().len().min(last.index() + 1));
        Library::new(
            Arc::clone(theory),
            Arc::clone(index),
            self.catalogue(),
            end,
            reader,
            has_clauses,
        )
    }

    /// The statement of the loaded database that `theorem` is, or stands in for.
    fn stored(&self, theorem: LemmaId) -> Option<LabelId> {
        match self.theory.database.position().filter(|_| Some(theorem) == self.new_theorem()) {
            None => Some(self.theory[theorem].label),
            Some(Position::Instead(label)) => Some(label),
            Some(Position::End | Position::After(_)) => None,
        }
    }
}
