//! Writes a proof in compressed form.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Proof;
use crate::database::{Kind, LabelId};
use crate::term::{Bindings, Bound, Context, Head, Lemma, TermId, Terms, Theory};

/// A label applied to earlier entries: a syntax step or a logical one.
struct Entry {
    label: LabelId,
    arguments: Vec<usize>,
    uses: usize,
}

struct Graph<'a> {
    theory: &'a Theory,
    terms: &'a Terms,
    shorthands: Vec<&'a Lemma>,
    entries: Vec<Entry>,
    by_term: FxHashMap<TermId, usize>,
}

impl Proof {
    pub fn compressed(&self, theory: &Theory, context: &Context) -> String {
        let (database, theorem) = (&*theory.database, theory[context.theorem].label);
        let mut graph = Graph {
            theory,
            terms: &context.terms,
            shorthands: theory.shorthands_for(theorem).collect(),
            entries: Vec::new(),
            by_term: FxHashMap::default(),
        };
        let mut steps = Vec::<usize>::new();
        for step in &self.steps {
            let (mut values, mut premises) = (step.substitution.iter(), step.premises.iter());
            let argument = |&hypothesis: &LabelId| match database[hypothesis].kind {
                Kind::Floating => values.next().map(|&term| graph.term(term)),
                _ => premises.next().map(|&premise| steps[premise]),
            };
            let arguments =
                database[step.label].frame.hypotheses.iter().filter_map(argument).collect();
            steps.push(graph.add(step.label, arguments));
        }

        let mandatory = &database[theorem].frame.hypotheses;
        let listed = graph.label_list(mandatory);
        let mut text = String::from("( ");
        listed.iter().for_each(|&label| text.extend([database.label(label), " "]));
        text.push_str(") ");
        let numbers = mandatory.iter().chain(&listed).copied().zip(0..).collect();
        let mut writer =
            Writer { entries: &graph.entries, numbers, saved: FxHashMap::default(), text };
        writer.write(graph.entries.len() - 1);
        writer.text
    }
}

impl Graph<'_> {
    fn add(&mut self, label: LabelId, arguments: Vec<usize>) -> usize {
        arguments.iter().for_each(|&argument| self.entries[argument].uses += 1);
        self.entries.push(Entry { label, arguments, uses: 0 });
        self.entries.len() - 1
    }

    /// The labels that are cited most get the shortest numbers. Among numbers of one length they
    /// go by first use, as the reference program has them.
    fn label_list(&self, mandatory: &[LabelId]) -> Vec<LabelId> {
        let mut citations = FxHashMap::<LabelId, usize>::default();
        for entry in self.entries.iter().filter(|entry| !mandatory.contains(&entry.label)) {
            *citations.entry(entry.label).or_default() +=
                if entry.arguments.is_empty() { entry.uses } else { 1 };
        }
        let (mut first_use, mut seen) = (FxHashMap::default(), vec![false; self.entries.len()]);
        let mut pending = vec![(self.entries.len() - 1, false)];
        while let Some((index, is_done)) = pending.pop() {
            let (entry, place) = (&self.entries[index], first_use.len());
            if is_done {
                first_use.entry(entry.label).or_insert(place);
            } else if !std::mem::replace(&mut seen[index], true) {
                pending.push((index, true));
                pending.extend(entry.arguments.iter().rev().map(|&argument| (argument, false)));
            }
        }
        let mut listed: Vec<_> = citations.keys().copied().collect();
        listed.sort_unstable_by_key(|label| (Reverse(citations[label]), first_use.get(label)));
        let mut numbered: Vec<_> = (mandatory.len()..).zip(listed).collect();
        numbered.sort_by_key(|(number, label)| (letters(*number).count(), first_use.get(label)));
        numbered.into_iter().map(|(_, label)| label).collect()
    }

    fn term(&mut self, term: TermId) -> usize {
        if let Some(&entry) = self.by_term.get(&term) {
            return entry;
        }
        let (label, operands) = self.shorthand(term).unwrap_or_else(|| self.construction(term));
        let arguments = operands.into_iter().map(|operand| self.term(operand)).collect();
        let entry = self.add(label, arguments);
        self.by_term.insert(term, entry);
        entry
    }

    /// The label that makes `term`, and its arguments in the order of its hypotheses.
    fn construction(&self, term: TermId) -> (LabelId, Vec<TermId>) {
        let (Head::Constructor(label) | Head::Rigid(label)) = self.terms[term].head else {
            unreachable!("a proof's terms are ground")
        };
        let order = self.theory.grammar.constructor(label).into_iter().flat_map(|c| &c.proof_order);
        (label, order.map(|&at| self.terms.operands(term)[at]).collect())
    }

    /// The same through a syntax theorem that stands for several constructors.
    fn shorthand(&self, term: TermId) -> Option<(LabelId, Vec<TermId>)> {
        self.shorthands.iter().find_map(|lemma| {
            let pattern = &self.terms[lemma.conclusion];
            let saves =
                usize::from(pattern.size) > lemma.variables.len() + 1 && lemma.disjoint.is_empty();
            if !saves || pattern.head != self.terms[term].head {
                return None;
            }
            let mut bindings = Bindings::default();
            bindings.fresh(lemma.variables.len());
            bindings
                .unify(self.terms, Bound::new(lemma.conclusion, 0), Bound::ground(term))
                .then_some(())?;
            let values =
                (0..lemma.variables.len() as u32).map(|slot| Some(bindings.value(slot)?.term));
            Some((lemma.label, values.collect::<Option<_>>()?))
        })
    }
}

struct Writer<'a> {
    entries: &'a [Entry],
    numbers: FxHashMap<LabelId, usize>,
    saved: FxHashMap<usize, usize>,
    text: String,
}

impl Writer<'_> {
    fn write(&mut self, index: usize) {
        if let Some(&number) = self.saved.get(&index) {
            return self.number(number);
        }
        let entry = &self.entries[index];
        entry.arguments.iter().for_each(|&argument| self.write(argument));
        self.number(self.numbers[&entry.label]);
        if entry.uses > 1 && !entry.arguments.is_empty() {
            self.text.push('Z');
            self.saved.insert(index, self.numbers.len() + self.saved.len());
        }
    }

    fn number(&mut self, number: usize) {
        let at = self.text.len();
        letters(number).for_each(|letter| self.text.insert(at, letter));
    }
}

/// The letters of a number, last first.
fn letters(number: usize) -> impl Iterator<Item = char> {
    let nonzero = |high: usize| (high > 0).then_some(high);
    let highs = std::iter::successors(nonzero(number / 20), move |high| nonzero((high - 1) / 5));
    let last = b'A' + (number % 20) as u8;
    std::iter::once(last).chain(highs.map(|high| b'U' + ((high - 1) % 5) as u8)).map(char::from)
}
