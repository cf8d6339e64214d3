//! Which lemmas a new proof may use.

use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;

use super::dependencies::{cited, is_axiom};
use super::promises::{self, Promise};
use super::{Dependencies, Position, Standing, Standings, Workspace};
use crate::database::{Database, LabelId, Span};
use crate::term::conventions::{CHANGE_DISCOURAGED, MATHBOX_HEADER, USAGE_DISCOURAGED};
use crate::term::{Context, LemmaId, Theory};

/// What a user asks of all the proofs of one run.
#[derive(Clone)]
pub struct Restrictions {
    /// No discouraged lemma, none from another mathbox, and none that breaks a `$j usage`.
    pub house_rules: bool,
    /// Assertions of the loaded database to do without, with all that depend on them.
    pub avoid: Vec<LabelId>,
    /// The worst stored proof that a search may rest its own on. Only the benchmark allows wrong
    /// ones, since its protocol takes every earlier assertion as given.
    pub rests_on: Standing,
}

/// [`Restrictions`], worked out for every lemma of a loaded database. It serves overlays too.
#[derive(Clone)]
pub struct Restrictor {
    pub restrictions: Restrictions,
    /// What the proofs cite, with those that the run has found so far.
    dependencies: Arc<Dependencies>,
    /// How far each of those proofs can be relied on. It is absent in the benchmark, which takes
    /// every assertion as given.
    standings: Option<Arc<Standings>>,
    /// The same before the run found any proof.
    stored: Option<Arc<Standings>>,
    /// A bitset of the lemmas that no proof may use.
    forbidden: Vec<u64>,
    /// A bitset of the lemmas that rest on an open proof.
    unfinished: Vec<u64>,
    /// The first statement of each contributor's mathbox.
    mathboxes: Vec<LabelId>,
    promises: Vec<Promise>,
    /// For each definition or theorem that a promise avoids: a bitset of its dependents.
    guarded: Vec<Vec<u64>>,
}

/// Whether the stored proof of `theorem` is to be left alone.
pub fn is_protected(database: &Database, theorem: LabelId) -> bool {
    has_tag(database, theorem, CHANGE_DISCOURAGED)
}

/// Whether the comment of a statement holds `tag`, however its lines are broken.
fn has_tag(database: &Database, label: LabelId, tag: &str) -> bool {
    // Few comments hold the tag's last word, and looking for that is much quicker than joining lines.
    let statement = &database[label];
    let written = Span { start: statement.lead, end: statement.label.start, ..statement.label };
    let last_word = tag.rsplit(' ').next().unwrap_or(tag);
    database.text(written).contains(last_word) && database.comment(label).contains(tag)
}

impl Restrictor {
    /// It verifies every stored proof, unless it is for the benchmark.
    pub fn new(workspace: &Workspace, restrictions: Restrictions) -> Self {
        let is_benchmark = restrictions.rests_on == Standing::Wrong;
        let standings = if is_benchmark { None } else { Some(workspace.standings()) };
        Self::with_standings(workspace, restrictions, standings)
    }

    /// One that presumes every complete stored proof to be sound, which is far quicker. Nothing that
    /// is found under it may be handed out before [`Workspace::verifies_below`] has confirmed that.
    pub fn presuming(workspace: &Workspace, restrictions: Restrictions) -> Self {
        let loaded = &*workspace.loaded;
        let standings = Standings::presumed(&loaded.theory, &loaded.index, &loaded.dependencies);
        Self::with_standings(workspace, restrictions, Some(&Arc::new(standings)))
    }

    fn with_standings(
        workspace: &Workspace,
        restrictions: Restrictions,
        standings: Option<&Arc<Standings>>,
    ) -> Self {
        let theory = &*workspace.loaded.theory;
        let house_rules = restrictions.house_rules;
        let database = &*theory.database;
        let dependencies = workspace.dependencies();
        let worst = |label| standings.map_or(Standing::Sound, |standings| standings.worst(label));
        let avoided = dependencies.dependents(restrictions.avoid.iter().copied());
        let is_forbidden = |label: LabelId| {
            avoided[label.index()]
                || worst(label) > Standing::Open
                || house_rules && has_tag(database, label, USAGE_DISCOURAGED)
        };
        let promises = if house_rules { promises::promises(database) } else { Vec::new() };
        let mut guarded = Vec::new();
        for label in promises::avoided(&promises) {
            if !is_axiom(database, label) {
                let depends = dependencies.dependents([label]);
                guarded.push(lemma_set(theory, |label| depends[label.index()]));
            }
        }
        Self {
            dependencies: Arc::clone(dependencies),
            standings: standings.cloned(),
            stored: standings.cloned(),
            forbidden: lemma_set(theory, is_forbidden),
            unfinished: lemma_set(theory, |label| worst(label) > Standing::Sound),
            mathboxes: if house_rules { mathboxes(theory) } else { Vec::new() },
            promises,
            guarded,
            restrictions,
        }
    }

    /// A copy that allows or forbids open theorems as lemmas. The benchmark's restrictor allows every
    /// lemma, and is not changed.
    pub fn with_open_lemmas(&self, are_allowed: bool) -> Self {
        let mut other = self.clone();
        if !self.is_benchmark() {
            other.restrictions.rests_on =
                if are_allowed { Standing::Open } else { Standing::Sound };
        }
        other
    }

    /// The same, once the run has found `proof` for the open theorem `label`.
    pub fn after(&self, workspace: &Workspace, label: LabelId, proof: &str) -> Self {
        let theory = &*workspace.loaded.theory;
        let mut other = self.clone();
        if let Some(before) = &self.standings {
            let lemmas = cited(&theory.database, label, proof.as_bytes());
            other.dependencies = Arc::new(self.dependencies.with(label, &lemmas));
            let standings = before.with_proved(label, &other.dependencies);
            other.unfinished = lemma_set(theory, |label| standings.worst(label) > Standing::Sound);
            other.standings = Some(Arc::new(standings));
        }
        other
    }

    /// The standing of a statement's own stored proof. The benchmark takes each as sound.
    pub fn own_standing(&self, label: LabelId) -> Standing {
        self.stored.as_ref().map_or(Standing::Sound, |stored| stored.own(label))
    }

    /// The worst standing among that proof and all that it depends on.
    pub fn worst_standing(&self, label: LabelId) -> Standing {
        self.stored.as_ref().map_or(Standing::Sound, |stored| stored.worst(label))
    }

    pub fn is_benchmark(&self) -> bool {
        self.standings.is_none()
    }

    /// Forbids to `context` the lemmas that the restrictions exclude.
    pub fn restrict(&self, workspace: &Workspace, context: &mut Context) {
        forbid_all(context, &self.forbidden);
        if self.restrictions.rests_on == Standing::Sound {
            self.forbid_unfinished(context);
        }
        let stored = workspace.stored(context.theorem);
        self.forbid_other_mathboxes(workspace, context, stored);
        if let Some(theorem) = stored.filter(|_| !self.promises.is_empty()) {
            // A promise about a theorem binds its lemmas too.
            let users = self.dependencies.dependents([theorem]);
            let binding = self.promises.iter().filter(|promise| users[promise.theorem.index()]);
            let breaks = self.dependencies.dependents(binding.map(|promise| promise.avoided));
            context.forbid_where(|lemma| breaks[workspace.theory[lemma].label.index()]);
        }
    }

    /// Whether a search under these restrictions could have found `proof`. The steps of an open
    /// stored proof are its author's, and are not held to them.
    pub fn permits(&self, workspace: &Workspace, theorem: LemmaId, proof: &str) -> bool {
        let theory = &*workspace.theory;
        let label = workspace.theory[theorem].label;
        let database = &*theory.database;
        let mut context = Context::new(theory, theorem);
        self.restrict(workspace, &mut context);
        let written = cited(database, label, database.bytes(database[label].proof));
        cited(database, label, proof.as_bytes()).into_iter().all(|lemma| {
            written.contains(&lemma) || theory.lemma_id(lemma).is_none_or(|id| context.may_use(id))
        })
    }

    /// The theorems with an open or wrong proof that `lemmas` are or depend on.
    pub fn rests_on(&self, lemmas: &[LabelId]) -> Vec<LabelId> {
        match &self.standings {
            Some(standings) => standings.flaws_under(&self.dependencies, lemmas),
            None => Vec::new(),
        }
    }

    /// Whether `lemma` rests on an open proof.
    pub fn is_unfinished(&self, lemma: LemmaId) -> bool {
        contains(&self.unfinished, lemma)
    }

    /// Forbids the lemmas that rest on an open proof.
    pub fn forbid_unfinished(&self, context: &mut Context) {
        forbid_all(context, &self.unfinished);
    }

    /// Keeps a proof that replaces a complete one from gaining anything that a promise avoids.
    ///
    /// Another new proof of the same run may cite this theorem, and may be bound by that promise.
    /// Axioms need no guard, since no replacement gains one.
    pub fn forbid_new_guarded(&self, context: &mut Context) {
        for dependents in &self.guarded {
            if !contains(dependents, context.theorem) {
                forbid_all(context, dependents);
            }
        }
    }

    fn forbid_other_mathboxes(
        &self,
        workspace: &Workspace,
        context: &mut Context,
        stored: Option<LabelId>,
    ) {
        let Some(&first) = self.mathboxes.first() else { return };
        let neighbour = match workspace.theory.database.position() {
            Some(Position::After(label)) => stored.or(Some(label)),
            _ => stored,
        };
        // A new theorem at the very end is in nobody's mathbox.
        let home = neighbour.map(|label| {
            self.mathboxes.iter().copied().rfind(|&start| start <= label).unwrap_or(first)
        });
        let lemmas = workspace.theory.lemmas().inherited();
        let number = |start: LabelId| lemmas.partition_point(|lemma| lemma.label < start);
        (number(first)..home.map_or(lemmas.len(), number))
            .for_each(|lemma| context.forbid(LemmaId::new(lemma)));
    }
}

/// A bitset of the lemmas whose label `is_member` admits.
fn lemma_set(theory: &Theory, is_member: impl Fn(LabelId) -> bool + Sync) -> Vec<u64> {
    let words = theory.lemmas().inherited().par_chunks(64);
    words
        .map(|lemmas| {
            lemmas.iter().rfold(0, |word, lemma| word << 1 | u64::from(is_member(lemma.label)))
        })
        .collect()
}

fn forbid_all(context: &mut Context, set: &[u64]) {
    context.forbidden.resize(context.forbidden.len().max(set.len()), 0);
    for (word, more) in context.forbidden.iter_mut().zip(set) {
        *word |= more;
    }
}

fn contains(set: &[u64], lemma: LemmaId) -> bool {
    set.get(lemma.index() / 64).is_some_and(|word| word >> (lemma.0 % 64) & 1 == 1)
}

/// The first statement after each header of a mathbox.
fn mathboxes(theory: &Theory) -> Vec<LabelId> {
    let database = &*theory.database;
    let mut starts = Vec::new();
    let Some(first) = theory.mathbox() else { return starts };
    let mut previous = database[first].label;
    for (label, statement) in database.statements().skip(first.index() + 1) {
        let here = statement.label;
        let start = if previous.file == here.file { previous.end } else { 0 };
        let between = database.bytes(Span { start, end: here.start, ..here });
        if memmem::find(between, MATHBOX_HEADER.as_bytes()).is_some() {
            starts.push(label);
        }
        previous = here;
    }
    starts
}
