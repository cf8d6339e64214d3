//! Which lemmas a new proof may use.

use memchr::memmem;
use rayon::prelude::*;

use super::{Position, Standing, Workspace};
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
    /// The worst stored proof that a new one may rest on. Only the benchmark allows wrong ones,
    /// since its protocol takes every earlier assertion as given.
    pub rests_on: Standing,
}

/// [`Restrictions`], worked out for every lemma of a loaded database. It serves overlays too.
pub struct Restrictor {
    pub restrictions: Restrictions,
    /// A bitset of the lemmas that no proof may use.
    forbidden: Vec<u64>,
    /// A bitset of the lemmas that rest on an open proof.
    unfinished: Vec<u64>,
    /// The first statement of each contributor's mathbox.
    mathboxes: Vec<LabelId>,
    /// Each theorem with something that a `$j usage` command says it must not depend on.
    usage: Vec<(LabelId, LabelId)>,
}

/// Whether the stored proof of `theorem` is to be left alone.
pub fn is_protected(database: &Database, theorem: LabelId) -> bool {
    database.comment(theorem).contains(CHANGE_DISCOURAGED)
}

impl Restrictor {
    pub fn new(workspace: &Workspace, restrictions: Restrictions) -> Self {
        let (theory, house_rules) = (&*workspace.loaded.theory, restrictions.house_rules);
        let database = &*theory.database;
        let standings = (restrictions.rests_on < Standing::Wrong).then(|| workspace.standings());
        let worst = |label| standings.map_or(Standing::Sound, |standings| standings.worst(label));
        let avoided = workspace.dependencies().dependents(restrictions.avoid.iter().copied());
        let is_forbidden = |label: LabelId| {
            avoided[label.index()]
                || worst(label) > restrictions.rests_on
                || house_rules && database.comment(label).contains(USAGE_DISCOURAGED)
        };
        Self {
            forbidden: lemma_set(theory, is_forbidden),
            unfinished: lemma_set(theory, |label| worst(label) > Standing::Sound),
            mathboxes: if house_rules { mathboxes(theory) } else { Vec::new() },
            usage: if house_rules { usage(database) } else { Vec::new() },
            restrictions,
        }
    }

    /// Forbids to `context` the lemmas that the restrictions exclude.
    pub fn restrict(&self, workspace: &Workspace, context: &mut Context) {
        forbid_all(context, &self.forbidden);
        let stored = workspace.stored(context.theorem);
        self.forbid_other_mathboxes(workspace, context, stored);
        if let Some(theorem) = stored.filter(|_| !self.usage.is_empty()) {
            // A promise about a theorem binds its lemmas too.
            let users = workspace.dependencies().dependents([theorem]);
            let promises = self.usage.iter().filter(|(user, _)| users[user.index()]);
            forbid_dependents(workspace, context, promises.map(|&(_, avoided)| avoided));
        }
    }

    /// Whether `lemma` rests on an open proof.
    pub fn is_unfinished(&self, lemma: LemmaId) -> bool {
        self.unfinished.get(lemma.index() / 64).is_some_and(|word| word >> (lemma.0 % 64) & 1 == 1)
    }

    /// Forbids the lemmas that rest on an open proof.
    pub fn forbid_unfinished(&self, context: &mut Context) {
        forbid_all(context, &self.unfinished);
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
    context.forbidden.iter_mut().zip(set).for_each(|(word, more)| *word |= more);
}

fn forbid_dependents(
    workspace: &Workspace,
    context: &mut Context,
    sources: impl IntoIterator<Item = LabelId>,
) {
    let marked = workspace.dependencies().dependents(sources);
    context.forbid_where(|lemma| marked[workspace.theory[lemma].label.index()]);
}

/// The first statement after each header of a mathbox.
fn mathboxes(theory: &Theory) -> Vec<LabelId> {
    let (database, mut starts) = (&*theory.database, Vec::new());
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

fn usage(database: &Database) -> Vec<(LabelId, LabelId)> {
    let mut pairs = Vec::new();
    for command in database.commands() {
        if let ["usage", theorem, "avoids", avoided @ ..] = &command[..] {
            let pair = |avoided| database.lookup(theorem).zip(database.lookup(avoided));
            pairs.extend(avoided.iter().filter_map(pair));
        }
    }
    pairs
}
