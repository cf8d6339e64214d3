//! Which lemmas set.mm lets a proof use.

use memchr::memmem;
use rayon::prelude::*;

use crate::Ragged;
use crate::database::{Database, LabelId, Span};
use crate::kernel;
use crate::term::conventions::{
    AXIOM_PREFIX, CHANGE_DISCOURAGED, MATHBOX_HEADER, USAGE_DISCOURAGED,
};
use crate::term::{Context, LemmaId, Theory};

/// What one search must keep to.
#[derive(Clone, Default)]
pub struct Restrictions {
    /// No discouraged lemma, none from another mathbox, and none that breaks a `$j usage`.
    pub house_rules: bool,
    /// No lemma that depends on an axiom which the stored proof does not.
    pub same_axioms: bool,
    /// Assertions to do without, with all that depend on them.
    pub avoid: Vec<LabelId>,
}

/// All but `usage` are by label.
pub struct Etiquette {
    /// The labels that its stored proof cites.
    citations: Ragged<LabelId>,
    discouraged: Vec<bool>,
    /// The number of its mathbox, or zero.
    mathbox: Vec<u32>,
    /// Each theorem with something that it must not depend on.
    usage: Vec<(LabelId, LabelId)>,
}

impl Etiquette {
    pub fn new(theory: &Theory) -> Self {
        let database = &*theory.database;
        let read = |label: LabelId| {
            let citations =
                kernel::citations(database, label, database.bytes(database[label].proof));
            (citations, database.comment(label).contains(USAGE_DISCOURAGED))
        };
        let all = (0..database.statement_count()).into_par_iter().map(LabelId::new);
        let (citations, discouraged): (Vec<_>, _) = all.map(read).unzip();

        let (mut mathbox, mut number, mut previous) = (Vec::new(), 0, Span::default());
        for (label, statement) in database.statements() {
            let here = statement.label;
            let start = if previous.file == here.file { previous.end } else { 0 };
            let between = database.bytes(Span { start, end: here.start, ..here });
            let is_past = theory.mathbox().is_some_and(|first| label > first);
            number +=
                u32::from(is_past && memmem::find(between, MATHBOX_HEADER.as_bytes()).is_some());
            mathbox.push(number);
            previous = here;
        }

        let mut usage = Vec::new();
        for command in database.commands() {
            if let ["usage", theorem, "avoids", avoided @ ..] = &command[..] {
                let pair = |avoided| database.lookup(theorem).zip(database.lookup(avoided));
                usage.extend(avoided.iter().filter_map(pair));
            }
        }
        Self { citations: citations.into_iter().collect(), discouraged, mathbox, usage }
    }

    /// Whether the stored proof of `theorem` is to be left alone.
    pub fn is_protected(database: &Database, theorem: LabelId) -> bool {
        database.comment(theorem).contains(CHANGE_DISCOURAGED)
    }

    /// By label: whether it is one of `sources`, or depends on one.
    fn dependents(&self, sources: impl IntoIterator<Item = LabelId>) -> Vec<bool> {
        let mut marked = vec![false; self.discouraged.len()];
        sources.into_iter().for_each(|source| marked[source.index()] = true);
        for label in marked.iter().position(|&mark| mark).unwrap_or(marked.len())..marked.len() {
            marked[label] = marked[label]
                || self.citations.row(label).iter().any(|cited| marked[cited.index()]);
        }
        marked
    }

    /// The axioms that `text`, a proof of `theorem`, depends on.
    pub fn axioms(&self, database: &Database, theorem: LabelId, text: &[u8]) -> Vec<LabelId> {
        let (mut seen, mut pending) =
            (vec![false; theorem.index()], kernel::citations(database, theorem, text));
        while let Some(label) = pending.pop() {
            if !std::mem::replace(&mut seen[label.index()], true) {
                pending.extend(self.citations.row(label.index()));
            }
        }
        axioms_before(database, theorem).filter(|axiom| seen[axiom.index()]).collect()
    }

    /// Forbids to `context` the lemmas that `restrictions` exclude.
    pub fn restrict(&self, theory: &Theory, restrictions: &Restrictions, context: &mut Context) {
        let (database, theorem) = (&*theory.database, theory[context.theorem].label);
        let mut avoid = restrictions.avoid.clone();
        if restrictions.house_rules && !self.usage.is_empty() {
            // A promise about a theorem binds its lemmas too.
            let users = self.dependents([theorem]);
            avoid.extend(self.usage.iter().filter(|pair| users[pair.0.index()]).map(|pair| pair.1));
        }
        if restrictions.same_axioms {
            let used = self.axioms(database, theorem, database.bytes(database[theorem].proof));
            avoid.extend(axioms_before(database, theorem).filter(|axiom| !used.contains(axiom)));
        }
        let (tainted, home) = (self.dependents(avoid), self.mathbox[theorem.index()]);
        for lemma in (0..context.theorem.0).rev().map(LemmaId) {
            let at = theory[lemma].label.index();
            let is_frowned_on = self.discouraged[at] || ![0, home].contains(&self.mathbox[at]);
            if tainted[at] || restrictions.house_rules && is_frowned_on {
                context.forbid(lemma);
            }
        }
    }
}

fn axioms_before(database: &Database, end: LabelId) -> impl Iterator<Item = LabelId> {
    let labels = (0..end.0).map(LabelId).filter(|&label| !database[label].is_hypothesis());
    labels.filter(|&label| database.label(label).starts_with(AXIOM_PREFIX))
}
