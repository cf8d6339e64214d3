//! The stack machine: substitution, comparison of hypotheses, and `$d`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Op, Verdict, decode};
use crate::database::lexer::Located;
use crate::database::{Database, Fault, Kind, LabelId, Symbol};

/// The most symbols that one proof may build, 1 GB of them.
const MAX_SYMBOLS: usize = 1 << 28;
/// The most symbols of a formula that a message quotes.
const QUOTED: usize = 200;

/// A formula in the buffer, typecode first; `None` where it depends on a `?`.
type Entry = Option<Range<usize>>;

/// Keeps its buffers from one proof to the next.
pub struct Machine<'a> {
    database: &'a Database,
    buffer: Vec<Symbol>,
    stack: Vec<Entry>,
    saved: Vec<Entry>,
    /// By symbol: what the assertion being applied puts for that variable, without a typecode.
    values: Vec<Entry>,
    allowed: FxHashSet<(Symbol, Symbol)>,
}

impl<'a> Machine<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self {
            database,
            buffer: Vec::new(),
            stack: Vec::new(),
            saved: Vec::new(),
            values: vec![None; database.symbol_count()],
            allowed: FxHashSet::default(),
        }
    }

    /// Runs `text` as a proof of `theorem`, in which the variables of each group are disjoint.
    pub fn run<'g>(
        &mut self,
        theorem: LabelId,
        text: &[u8],
        groups: impl Iterator<Item = &'g [Symbol]>,
    ) -> Result<Verdict, Located> {
        self.buffer.clear();
        self.stack.clear();
        self.saved.clear();
        self.allowed.clear();
        for group in groups {
            for (i, &a) in group.iter().enumerate() {
                self.allowed.extend(group[..i].iter().map(|&b| (a.min(b), a.max(b))));
            }
        }
        let mut verdict = Verdict::Complete;
        decode(self.database, theorem, text, |op| {
            match op {
                Op::Cite(label) => self.cite(label)?,
                Op::Save => self.saved.extend(self.stack.last().cloned()),
                Op::Recall(n) => self.stack.push(self.saved[n].clone()),
                Op::Unknown => {
                    verdict = Verdict::Incomplete;
                    self.stack.push(None);
                }
            }
            Ok(())
        })?;
        let end = text.len()..text.len();
        match &self.stack[..] {
            [Some(last)] if self.buffer[last.clone()] != *self.database[theorem].formula => {
                Err((end, Fault::WrongConclusion(self.quote(last))))
            }
            [_] => Ok(verdict),
            entries => Err((end, Fault::Leftover(entries.len()))),
        }
    }

    fn cite(&mut self, label: LabelId) -> Result<(), Fault> {
        let database = self.database;
        let statement = &database[label];
        if statement.is_hypothesis() {
            let start = self.buffer.len();
            self.reserve(statement.formula.len())?;
            self.buffer.extend_from_slice(&statement.formula);
            self.stack.push(Some(start..self.buffer.len()));
            return Ok(());
        }

        let hypotheses = &statement.frame.hypotheses;
        let (needed, found) = (hypotheses.len(), self.stack.len());
        let Some(base) = found.checked_sub(needed) else {
            return Err(Fault::StackUnderflow { label: self.name(label), needed, found });
        };
        // A `$f` always precedes the `$e` that use its variable, so one pass is enough.
        for (i, &id) in hypotheses.iter().enumerate() {
            let (hypothesis, given) = (&database[id], self.stack[base + i].clone());
            if hypothesis.kind == Kind::Floating {
                let (typecode, variable) = (hypothesis.formula[0], hypothesis.formula[1]);
                if let Some(given) = given.as_ref().filter(|g| self.buffer[g.start] != typecode) {
                    return Err(self.mismatch(
                        label,
                        id,
                        database.spell(&hypothesis.formula),
                        given,
                    ));
                }
                self.values[variable.index()] = given.map(|range| range.start + 1..range.end);
            } else if let Some(given) = given
                && let Some(needed) = self.substitute(&hypothesis.formula)?
            {
                if self.buffer[needed.clone()] != self.buffer[given.clone()] {
                    return Err(self.mismatch(label, id, self.quote(&needed), &given));
                }
                self.buffer.truncate(needed.start);
            }
        }
        for &pair in &statement.frame.disjoint {
            self.check_disjoint(label, pair)?;
        }
        let conclusion = self.substitute(&statement.formula)?;
        self.stack.truncate(base);
        self.stack.push(conclusion);
        Ok(())
    }

    /// Appends `formula` to the buffer with its variables replaced.
    fn substitute(&mut self, formula: &[Symbol]) -> Result<Entry, Fault> {
        let start = self.buffer.len();
        self.reserve(formula.len())?;
        for &symbol in formula {
            if !symbol.is_variable() {
                self.buffer.push(symbol);
            } else if let Some(value) = self.values[symbol.index()].clone() {
                self.reserve(value.len())?;
                self.buffer.extend_from_within(value);
            } else {
                self.buffer.truncate(start);
                return Ok(None);
            }
        }
        Ok(Some(start..self.buffer.len()))
    }

    fn check_disjoint(&self, label: LabelId, (x, y): (Symbol, Symbol)) -> Result<(), Fault> {
        let variables = |of: Symbol| {
            let value = self.values[of.index()].clone().unwrap_or_default();
            self.buffer[value].iter().copied().filter(|symbol| symbol.is_variable())
        };
        let name = |symbol| self.database.symbol_name(symbol).to_owned();
        for a in variables(x) {
            for b in variables(y) {
                if a == b {
                    let (label, pair) = (self.name(label), [x, y].map(name));
                    return Err(Fault::SharedVariable { label, pair, shared: name(a) });
                }
                if !self.allowed.contains(&(a.min(b), a.max(b))) {
                    let (label, pair) = (self.name(label), [a, b].map(name));
                    return Err(Fault::MissingDisjoint { label, pair });
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn reserve(&self, symbols: usize) -> Result<(), Fault> {
        match self.buffer.len() + symbols {
            ..=MAX_SYMBOLS => Ok(()),
            _ => Err(Fault::ProofTooLarge(MAX_SYMBOLS)),
        }
    }

    fn mismatch(&self, label: LabelId, id: LabelId, needed: String, given: &Range<usize>) -> Fault {
        let (label, hypothesis) = (self.name(label), self.name(id));
        Fault::Mismatch { label, hypothesis, needed, found: self.quote(given) }
    }

    fn quote(&self, range: &Range<usize>) -> String {
        match &self.buffer[range.clone()] {
            long if long.len() > QUOTED => self.database.spell(&long[..QUOTED]) + " ...",
            short => self.database.spell(short),
        }
    }

    fn name(&self, label: LabelId) -> String {
        self.database.label(label).to_owned()
    }
}
