//! Writes a draft over the text of its worksheet, in the worksheet's own dialect.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::unify::UnifiedSteps;
use super::{Dialect, Worksheet, WorksheetStep};
use crate::assist::fill::WorkNames;
use crate::database::LabelId;
use crate::logic::find_lemma;
use crate::proof::{Certificate, Justification, LineId, disjoint_groups, layout};
use crate::term::Citation;
use crate::term::{Bound, PROVABLE, Theory};

const WIDTH: usize = 79;
/// Where the formula of a new step starts, if the step that needs it shows no better column.
const COLUMN: usize = 20;

/// Some bytes of the text, and what takes their place.
type TextEdit = (Range<usize>, String);

pub(super) struct WorksheetPrinter<'a> {
    theory: &'a Theory,
    worksheet: Arc<Worksheet>,
    steps: UnifiedSteps,
    newline: &'static str,
    /// The step that stands for each line so far, each formula that is proved, and each hypothesis.
    names: FxHashMap<LineId, String>,
    proved: FxHashMap<String, String>,
    hypotheses: FxHashMap<LabelId, String>,
    work_names: WorkNames<'a>,
    /// By line.
    settled: Vec<bool>,
    /// The names of the written steps.
    taken: FxHashSet<String>,
    /// The number in the latest new name that starts with each letter.
    last_numbers: FxHashMap<&'static str, usize>,
}

impl<'a> WorksheetPrinter<'a> {
    pub fn new(theory: &'a Theory, steps: UnifiedSteps) -> Self {
        let worksheet = Arc::clone(&steps.worksheet);
        let database = &*theory.database;
        let mut work_names = WorkNames::new(theory);
        for (name, term) in &steps.variables {
            let resolve =
                |term| steps.draft.bindings.resolve(&steps.context.terms, Bound::new(term, 0));
            work_names.keep(name, term.and_then(|term| resolve(term).1));
        }
        if worksheet.dialect == Dialect::Mmt1 {
            let variables: Vec<_> =
                database.active_floating(theory[steps.context.theorem].label).collect();
            for &floating in variables.iter().rev() {
                let name = database.symbol_name(database[floating].formula[1]);
                work_names.set_prefix(
                    theory.grammar.variable_sort(database, floating),
                    format!("{name}$"),
                );
            }
        }
        Self {
            theory,
            newline: if worksheet.text.contains("\r\n") { "\r\n" } else { "\n" },
            settled: steps.draft.settled(&steps.lines),
            taken: worksheet.steps.iter().map(|step| step.name.clone()).collect(),
            worksheet,
            steps,
            names: Default::default(),
            proved: Default::default(),
            hypotheses: Default::default(),
            work_names,
            last_numbers: Default::default(),
        }
    }

    /// The whole text. Whatever stands after `$=` stays, unless `proof` takes its place.
    pub fn worksheet(&mut self, proof: Option<&Certificate>) -> String {
        let worksheet = Arc::clone(&self.worksheet);
        let text = &worksheet.text;
        let mut edits = Vec::<TextEdit>::new();
        let mut before = self.missing_hypotheses();
        for (step, line) in worksheet.steps.iter().zip(self.steps.lines.clone()) {
            let lead = if step.prefix.is_empty() { self.newline } else { "" };
            let new = format!("{lead}{}{}", std::mem::take(&mut before), self.step(step, line));
            edits.push((step.prefix.start..step.end(), new));
        }
        // Editors take a proof only for a step that is called `qed`.
        let proof = proof.filter(|_| worksheet.steps[worksheet.goal].name == "qed");
        if let Some(old) = worksheet.proof.as_ref().filter(|_| proof.is_some()) {
            edits.push((old.start..text.len() - text[old.end..].trim_start().len(), String::new()));
        }
        edits.sort_by_key(|edit| edit.0.start);
        let mut out = String::new();
        let mut done = 0;
        for (range, new) in edits {
            out.extend([&text[done..range.start], &new]);
            done = range.end;
        }
        let (body, footer) = text[done..].split_at(worksheet.end.unwrap_or(text.len()) - done);
        out += body;

        let mut ending = proof.map(|proof| self.proof(proof)).unwrap_or_default();
        if worksheet.dialect == Dialect::Mmj2 && footer.is_empty() {
            ending += &format!("$){}", self.newline);
        }
        if !out.ends_with('\n') && !ending.is_empty() {
            out += self.newline;
        }
        out + &ending + footer
    }

    /// The text for step `number` and the new steps that it needs, where all others stay as written.
    pub fn one_step(&mut self, number: usize) -> String {
        let worksheet = Arc::clone(&self.worksheet);
        let lines = self.steps.lines.clone();
        for (step, &line) in worksheet.steps.iter().zip(&lines).take(number) {
            if let Some(label) = self.cited_hypothesis(line).filter(|_| step.is_hypothesis) {
                self.hypotheses.entry(label).or_insert_with(|| step.name.clone());
            }
            let formula = self.formula(line);
            self.note(line, step.name.clone(), formula);
        }
        let step = &worksheet.steps[number];
        let lead = if step.prefix.is_empty() { self.newline } else { "" };
        format!("{lead}{}", self.step(step, lines[number]))
    }

    /// The formulas of the steps that stay open, with their work variables named as in the text.
    pub fn gaps(&mut self) -> Vec<String> {
        let UnifiedSteps { context, draft, lines, .. } = &mut self.steps;
        self.work_names.spell_gaps(context, draft, lines)
    }

    /// The `$d` lines that the proof needs and the worksheet lacks, and the proof itself.
    fn proof(&self, proof: &Certificate) -> String {
        let worksheet = &self.worksheet;
        let newline = self.newline;
        let mut out = String::new();
        let database = &*self.theory.database;
        let is_declared = |pair: &[&str; 2]| {
            let has = |group: &[Range<usize>], name| {
                group.iter().any(|word| worksheet.word(word) == name)
            };
            worksheet.disjoint.iter().any(|group| has(group, pair[0]) && has(group, pair[1]))
        };
        let pairs = proof.disjoint.iter().map(|pair| pair.map(|it| database.symbol_name(it)));
        let (declared, missing): (Vec<_>, Vec<_>) = pairs.partition(is_declared);
        let in_scope = self.steps.context.variables_in_scope(self.theory).into_iter();
        let mut order: Vec<_> =
            in_scope.map(|floating| database.symbol_name(database[floating].formula[1])).collect();
        order.retain(|name| missing.iter().any(|pair| pair.contains(name)));
        for group in disjoint_groups(&order, &missing, &declared, WIDTH) {
            out += &format!("$d {}{newline}", group.join(" "));
        }
        out + &format!("$={}{newline}", &layout(&proof.text, 3).join(newline)[2..])
    }

    /// Steps for the theorem's hypotheses that the worksheet leaves out. Editors want them all.
    fn missing_hypotheses(&mut self) -> String {
        let steps = self.worksheet.steps.iter().zip(&self.steps.lines);
        let written = steps.filter(|(step, _)| step.is_hypothesis);
        let written: FxHashSet<_> =
            written.filter_map(|(_, &line)| self.cited_hypothesis(line)).collect();
        let mut out = String::new();
        for (label, term) in self.steps.context.stated_hypotheses().collect::<Vec<_>>() {
            if !written.contains(&label) {
                let name = self.new_name("");
                let formula =
                    format!("{PROVABLE} {}", self.theory.spell(&self.steps.context.terms, term));
                let prefix = format!("h{name}::{}", self.theory.database.label(label));
                out += &(self.wrapped(prefix, &formula, COLUMN) + self.newline);
                self.proved.insert(formula, name.clone());
                self.hypotheses.insert(label, name);
            }
        }
        out
    }

    /// The new steps that `step` needs, then the step itself.
    fn step(&mut self, step: &WorksheetStep, line: LineId) -> String {
        let worksheet = Arc::clone(&self.worksheet);
        let column = step.formula.first().map_or(COLUMN, |word| word.start - step.prefix.start);
        let column = if column > WIDTH / 2 { COLUMN } else { column };
        let mut out = String::new();
        for source in self.unnamed_sources(line) {
            out += &self.new_step(source, column);
        }
        let old = worksheet.word(&step.prefix);
        let formula = self.formula(line);
        let prefix = match self.cited_hypothesis(line) {
            Some(label) if step.is_hypothesis => {
                self.hypotheses.entry(label).or_insert_with(|| step.name.clone());
                format!("h{}::{}", step.name, self.theory.database.label(label))
            }
            // An open step and a `#ref` stay as they were written, once they have a name.
            _ if self.steps.draft.is_gap(line)
                || worksheet.word(&step.reference).starts_with('#') =>
            {
                let rest = old.split_once(':').map(|(_, rest)| rest.to_owned());
                let rest = rest.unwrap_or_else(|| format!(":{}", worksheet.word(&step.reference)));
                let is_named = old.trim_start_matches('!').starts_with(&step.name);
                if is_named { old.to_owned() } else { format!("{}:{rest}", step.name) }
            }
            _ => self.prefix(&step.name, line),
        };
        if step.formula.iter().map(|word| worksheet.word(word)).eq(formula.split(' ')) {
            let start = step.formula[0].start;
            out += &match prefix == old {
                true => prefix + worksheet.word(&(step.prefix.end..start)),
                false => format!("{:column$}", prefix + " "),
            };
            out += worksheet.word(&(start..step.end()));
        } else {
            out += &self.wrapped(prefix, &formula, column);
        }
        self.note(line, step.name.clone(), formula);
        out
    }

    /// The lines below `line` that no step stands for yet, each after its own sources.
    fn unnamed_sources(&self, line: LineId) -> Vec<LineId> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(line, false)];
        while let Some((next, is_ready)) = pending.pop() {
            if is_ready {
                order.push(next);
            } else if !self.names.contains_key(&next) && seen.insert(next) {
                pending.push((next, true));
                pending.extend(
                    self.steps.draft.sources(next).iter().rev().map(|&source| (source, false)),
                );
            }
        }
        order.pop();
        order
    }

    /// The text for a line that the worksheet did not have; none if a step stands for it already.
    fn new_step(&mut self, line: LineId, column: usize) -> String {
        if let Justification::Same(other) = self.steps.draft[line].reason {
            self.names.insert(line, self.names[&other].clone());
            return String::new();
        }
        let formula = self.formula(line);
        if let Some(name) = self.proved.get(&formula) {
            self.names.insert(line, name.clone());
            return String::new();
        }
        let name = self.new_name("d");
        let prefix = match self.cited_hypothesis(line) {
            Some(label) => format!("h{name}::{}", self.theory.database.label(label)),
            None => self.prefix(&name, line),
        };
        let text = self.wrapped(prefix, &formula, column) + self.newline;
        self.note(line, name, formula);
        text
    }

    /// The first name of `letter` and a number that no step has.
    fn new_name(&mut self, letter: &'static str) -> String {
        let number = self.last_numbers.entry(letter).or_default();
        loop {
            *number += 1;
            let name = format!("{letter}{number}");
            if !self.taken.contains(&name) {
                return name;
            }
        }
    }

    fn note(&mut self, line: LineId, name: String, formula: String) {
        if self.settled[line.index()] && !formula.is_empty() {
            self.proved.entry(formula).or_insert_with(|| name.clone());
        }
        self.names.insert(line, name);
    }

    fn cited_hypothesis(&self, line: LineId) -> Option<LabelId> {
        let Justification::Cite { citation, .. } = self.steps.draft[line].reason else {
            return None;
        };
        citation.label().filter(|&label| self.theory.lemma_id(label).is_none())
    }

    /// `name:hyps:ref` for a step that is no hypothesis.
    fn prefix(&self, name: &str, mut line: LineId) -> String {
        let database = &*self.theory.database;
        let draft = &self.steps.draft;
        while let Justification::Same(other) = draft[line].reason {
            line = other;
        }
        let Justification::Cite { citation: Citation::Statement(label), premises, .. } =
            &draft[line].reason
        else {
            return format!("{name}::");
        };
        // Editors let no step cite a hypothesis by label. One that repeats it needs a lemma or `#`.
        if let Some(repeated) = self.hypotheses.get(label) {
            if self.worksheet.dialect == Dialect::Mmj2 {
                return format!("{name}::#{repeated}");
            } else if let Some(identity) = find_lemma(self.theory, &self.steps.context, "ph & ph") {
                return format!(
                    "{name}:{repeated}:{}",
                    database.label(self.theory[identity].label)
                );
            }
        }
        let premises: Vec<_> =
            premises.iter().map(|premise| self.names[premise].as_str()).collect();
        format!("{name}:{}:{}", premises.join(","), database.label(*label))
    }

    /// The text is empty if the formula is too large to build, since a step may leave it out.
    fn formula(&mut self, line: LineId) -> String {
        let spelled = self.work_names.spell(&mut self.steps.context, &mut self.steps.draft, line);
        spelled.map(|formula| format!("{PROVABLE} {formula}")).unwrap_or_default()
    }

    fn wrapped(&self, prefix: String, formula: &str, column: usize) -> String {
        let mut lines = vec![format!("{prefix:width$}", width = column.saturating_sub(1))];
        for word in formula.split(' ') {
            match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= WIDTH) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(format!("{:width$}{word}", "", width = column + 3)),
            }
        }
        lines.join(self.newline)
    }
}
