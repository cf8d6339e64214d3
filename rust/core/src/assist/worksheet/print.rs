//! Writes a sheet's draft over the text of its worksheet.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Sheet, Step};
use crate::proof::{Certificate, LineId, Reason, layout};
use crate::term::{Bound, PROVABLE, Sort, Theory};

const WIDTH: usize = 79;
/// Where the formula of a new step starts, if the step that needs it shows no better column.
const COLUMN: usize = 20;

struct Printer<'a> {
    theory: &'a Theory,
    sheet: &'a mut Sheet,
    newline: &'static str,
    /// The step that stands for each line so far, and for each formula that is proved.
    names: FxHashMap<LineId, String>,
    proved: FxHashMap<String, String>,
    /// By slot.
    variables: FxHashMap<u32, String>,
    settled: Vec<bool>,
    new_steps: usize,
}

impl Sheet {
    pub(super) fn print(&mut self, theory: &Theory, proof: Option<&Certificate>) -> String {
        let (worksheet, lines) = (self.worksheet.clone(), self.lines.clone());
        let text = &worksheet.text;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut variables = FxHashMap::default();
        for (name, term) in self.variables.iter().rev() {
            let slot = term.and_then(|term| {
                self.draft.bindings.resolve(&self.context.terms, Bound::new(term, 0)).1
            });
            variables.extend(slot.map(|slot| (slot, name.clone())));
        }
        let (settled, (names, proved, new_steps)) =
            (self.draft.settled(&lines), Default::default());
        let mut printer =
            Printer { theory, sheet: self, newline, names, proved, variables, settled, new_steps };

        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for (step, &line) in worksheet.steps.iter().zip(&lines) {
            edits.push((step.prefix.start..step.end(), printer.step(step, line)));
        }
        if let Some(old) = &worksheet.proof {
            edits.push((old.start..text.len() - text[old.end..].trim_start().len(), String::new()));
        }
        let mut ending = if worksheet.end.is_some() || text.ends_with('\n') {
            String::new()
        } else {
            newline.into()
        };
        if let Some(proof) = proof {
            for pair in &proof.disjoint {
                let [a, b] = pair.map(|symbol| theory.database.symbol_name(symbol));
                let has = |group: &[Range<usize>], name| {
                    group.iter().any(|word| worksheet.word(word) == name)
                };
                if !worksheet.disjoint.iter().any(|group| has(group, a) && has(group, b)) {
                    ending += &format!("$d {a} {b}{newline}");
                }
            }
            ending += &format!("$={}{newline}", &layout(&proof.text, 3).join(newline)[2..]);
        }
        let at = worksheet.end.unwrap_or(text.len());
        edits.push((
            at..at,
            if worksheet.end.is_some() { ending } else { format!("{ending}$){newline}") },
        ));

        edits.sort_by_key(|edit| edit.0.start);
        let (mut out, mut done) = (String::new(), 0);
        for (range, new) in edits {
            out.extend([&text[done..range.start], &new]);
            done = range.end;
        }
        out + &text[done..]
    }
}

impl Printer<'_> {
    /// The new steps that `step` needs, then the step itself.
    fn step(&mut self, step: &Step, line: LineId) -> String {
        let worksheet = self.sheet.worksheet.clone();
        let column = step.formula.first().map_or(COLUMN, |word| word.start - step.prefix.start);
        let column = if column > WIDTH / 2 { COLUMN } else { column };
        let mut out = String::new();
        for below in self.sheet.draft.below(&[line]) {
            if below != line && !self.names.contains_key(&below) {
                out += &self.new_step(below, column);
            }
        }
        let (name, formula) = (worksheet.word(&step.name), self.formula(line));
        let prefix = match self.sheet.draft[line].reason {
            Reason::Gap => worksheet.word(&step.prefix).to_owned(),
            _ => self.prefix(name, line, step.is_hypothesis),
        };
        if step.formula.iter().map(|word| worksheet.word(word)).eq(formula.split(' ')) {
            let (gap, written) =
                (step.prefix.end..step.formula[0].start, step.formula[0].start..step.end());
            out += &match prefix == worksheet.word(&step.prefix) {
                true => prefix + worksheet.word(&gap),
                false => format!("{:column$}", prefix + " "),
            };
            out += worksheet.word(&written);
        } else {
            out += &self.wrapped(prefix, &formula, column);
        }
        self.note(line, name.to_owned(), formula);
        out
    }

    /// The text for a line that the worksheet did not have; none if a step stands for it already.
    fn new_step(&mut self, line: LineId, column: usize) -> String {
        let (worksheet, formula) = (self.sheet.worksheet.clone(), self.formula(line));
        let known = match self.sheet.draft[line].reason {
            Reason::Same(other) => self.names.get(&other),
            _ => self.proved.get(&formula),
        };
        if let Some(name) = known.cloned() {
            self.names.insert(line, name);
            return String::new();
        }
        let name = loop {
            self.new_steps += 1;
            let name = format!("d{}", self.new_steps);
            if worksheet.steps.iter().all(|step| worksheet.word(&step.name) != name) {
                break name;
            }
        };
        let reason = &self.sheet.draft[line].reason;
        let is_hypothesis =
            matches!(*reason, Reason::Cite { label, .. } if self.theory.lemma_id(label).is_none());
        let text =
            self.wrapped(self.prefix(&name, line, is_hypothesis), &formula, column) + self.newline;
        self.note(line, name, formula);
        text
    }

    fn note(&mut self, line: LineId, name: String, formula: String) {
        if self.settled[line.index()] {
            self.proved.entry(formula).or_insert_with(|| name.clone());
        }
        self.names.insert(line, name);
    }

    fn prefix(&self, name: &str, mut line: LineId, is_hypothesis: bool) -> String {
        while let Reason::Same(other) = self.sheet.draft[line].reason {
            line = other;
        }
        let Reason::Cite { label, premises, .. } = &self.sheet.draft[line].reason else {
            return format!("{name}::");
        };
        let premises: Vec<_> =
            premises.iter().map(|premise| self.names[premise].as_str()).collect();
        let mark = if is_hypothesis { "h" } else { "" };
        format!("{mark}{name}:{}:{}", premises.join(","), self.theory.database.label(*label))
    }

    fn formula(&mut self, line: LineId) -> String {
        let Sheet { context, draft, variables: written, .. } = &mut *self.sheet;
        // A formula too large to build cannot be shown, but a step may leave its formula out.
        let Ok(term) = draft.formula(context, line) else { return String::new() };
        let mut name = |sort: Sort, number: u16| {
            let slot = draft.bindings.renaming()[usize::from(number)];
            if !self.variables.contains_key(&slot) {
                let is_taken = |name: &String| {
                    written
                        .iter()
                        .map(|own| &own.0)
                        .chain(self.variables.values())
                        .any(|other| other == name)
                };
                let mut names =
                    (1_u32..).map(|number| format!("{}{number}", self.theory.work_prefix(sort)));
                self.variables.insert(slot, names.find(|name| !is_taken(name)).unwrap_or_default());
            }
            self.variables[&slot].clone()
        };
        format!("{PROVABLE} {}", self.theory.spell_with(&context.terms, term, &mut name))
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
