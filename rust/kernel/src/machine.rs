//! The stack machine: substitution, comparison of hypotheses, and `$d`.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::database::lexer::Located;
use crate::database::{Database, Fault, Kind, LabelId, Symbol, limits};
use crate::disjoint::Disjoint;
use crate::{Op, Verdict, decode};

/// The most symbols of a formula that a message quotes.
const QUOTED: usize = 200;

/// Symbols in the buffer, with the [`Disjoint::mask`] of their variables.
#[derive(Clone, Copy, Default)]
struct Text {
    start: u32,
    end: u32,
    variables: u64,
}

impl Text {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A formula, typecode first; `None` where it depends on a `?`.
type StackEntry = Option<Text>;

/// Keeps its buffers from one proof to the next.
pub struct Machine<'a> {
    database: &'a Database,
    buffer: Vec<Symbol>,
    stack: Vec<StackEntry>,
    saved: Vec<StackEntry>,
    /// By symbol: what the assertion being applied puts for that variable, without a typecode.
    values: Vec<StackEntry>,
    disjoint: Disjoint,
    /// How many symbols this proof has built or compared. The buffer holds no more.
    work: usize,
}

impl<'a> Machine<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self {
            database,
            buffer: Vec::new(),
            stack: Vec::new(),
            saved: Vec::new(),
            values: vec![None; database.symbol_count()],
            disjoint: Disjoint::new(database.symbol_count()),
            work: 0,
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
        self.disjoint.declare(groups);
        self.work = 0;
        let mut verdict = Verdict::Complete;
        decode(self.database, theorem, text, |op| {
            match op {
                Op::Cite(label) if self.database[label].is_hypothesis() => self.assume(label)?,
                Op::Cite(label) => self.apply(label)?,
                Op::Save => self.saved.extend(self.stack.last().copied()),
                Op::Recall(n) => self.stack.push(self.saved[n]),
                Op::Swap(a, b) => self.stack.swap(a, b),
                Op::Unknown => {
                    verdict = Verdict::Incomplete;
                    self.stack.push(None);
                }
            }
            Ok(())
        })?;
        let end = text.len()..text.len();
        match self.stack[..] {
            [Some(last)] if self.buffer[last.range()] != *self.database[theorem].formula => {
                Err((end, Fault::WrongConclusion(self.quote(last))))
            }
            [_] => Ok(verdict),
            _ => Err((end, Fault::Leftover(self.stack.len()))),
        }
    }

    #[inline]
    fn assume(&mut self, hypothesis: LabelId) -> Result<(), Fault> {
        let formula = &self.database[hypothesis].formula;
        let start = self.buffer.len() as u32;
        self.spend(formula.len())?;
        self.buffer.extend_from_slice(formula);
        let end = self.buffer.len() as u32;
        let variables = self.disjoint.mask(formula);
        self.stack.push(Some(Text { start, end, variables }));
        Ok(())
    }

    fn apply(&mut self, label: LabelId) -> Result<(), Fault> {
        let database = self.database;
        let statement = &database[label];
        let frame = &database[label].frame;
        let needed = frame.hypotheses.len();
        let found = self.stack.len();
        let Some(base) = found.checked_sub(needed) else {
            return Err(Fault::StackUnderflow { label: self.name(label), needed, found });
        };
        // A `$f` always precedes the `$e` that use its variable, so one pass is enough.
        for (i, &id) in frame.hypotheses.iter().enumerate() {
            let hypothesis = &database[id];
            let given = self.stack[base + i];
            let formula = &*hypothesis.formula;
            if hypothesis.kind == Kind::Floating {
                if let Some(given) = given.filter(|g| self.buffer[g.start as usize] != formula[0]) {
                    return Err(self.mismatch(label, id, database.spell(formula), given));
                }
                self.values[formula[1].index()] = given.map(|g| Text { start: g.start + 1, ..g });
            } else if let Some(given) = given {
                self.spend(formula.len() + given.range().len())?;
                if !self.is_instance(formula, given)
                    && let Some(needed) = self.substitute(formula)?
                {
                    return Err(self.mismatch(label, id, self.quote(needed), given));
                }
            }
        }
        self.spend(frame.disjoint.len())?;
        for &(x, y) in &frame.disjoint {
            let [left, right] = [x, y].map(|of| self.values[of.index()].unwrap_or_default());
            if !self.disjoint.are_clearly_apart(left.variables, right.variables) {
                self.check_disjoint(label, [x, y], [left, right])?;
            }
        }
        let conclusion = self.substitute(&statement.formula)?;
        self.stack.truncate(base);
        self.stack.push(conclusion);
        Ok(())
    }

    /// Whether `formula` with its variables replaced is known, and equals `given`.
    #[inline]
    fn is_instance(&self, formula: &[Symbol], given: Text) -> bool {
        let rest = formula.iter().try_fold(&self.buffer[given.range()], |rest, symbol| {
            if symbol.is_variable() {
                rest.strip_prefix(&self.buffer[self.values[symbol.index()]?.range()])
            } else {
                rest.split_first().filter(|(first, _)| *first == symbol).map(|(_, rest)| rest)
            }
        });
        rest.is_some_and(<[Symbol]>::is_empty)
    }

    /// Appends `formula` to the buffer with its variables replaced.
    #[inline]
    fn substitute(&mut self, formula: &[Symbol]) -> Result<StackEntry, Fault> {
        let start = self.buffer.len() as u32;
        let mut variables = 0;
        self.spend(formula.len())?;
        for &symbol in formula {
            if !symbol.is_variable() {
                self.buffer.push(symbol);
                continue;
            }
            let Some(value) = self.values[symbol.index()] else { return Ok(None) };
            self.spend(value.range().len())?;
            self.buffer.extend_from_within(value.range());
            variables |= value.variables;
        }
        Ok(Some(Text { start, end: self.buffer.len() as u32, variables }))
    }

    #[cold]
    fn check_disjoint(
        &mut self,
        label: LabelId,
        pair: [Symbol; 2],
        values: [Text; 2],
    ) -> Result<(), Fault> {
        self.spend(values[0].range().len() + values[1].range().len())?;
        let [left, right] = values.map(|value| {
            let symbols = self.buffer[value.range()].iter().copied();
            let mut variables = BTreeSet::new();
            variables.extend(symbols.filter(|symbol| symbol.is_variable()));
            variables
        });
        self.spend(self.disjoint.unlisted() + left.len().saturating_mul(right.len()))?;
        let database = self.database;
        let allowed = self.disjoint.pairs();
        let name = |symbol| database.symbol_name(symbol).to_owned();
        for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            let label = || database.label(label).to_owned();
            if a == b {
                let label = label();
                let pair = pair.map(name);
                return Err(Fault::SharedVariable { label, pair, shared: name(a) });
            }
            if !allowed.contains(&(a.min(b), a.max(b))) {
                return Err(Fault::MissingDisjoint { label: label(), pair: [a, b].map(name) });
            }
        }
        Ok(())
    }

    #[inline]
    fn spend(&mut self, symbols: usize) -> Result<(), Fault> {
        self.work = self.work.saturating_add(symbols);
        if self.work > limits::PROOF { Err(Fault::ProofTooLarge) } else { Ok(()) }
    }

    fn mismatch(&self, label: LabelId, id: LabelId, needed: String, given: Text) -> Fault {
        let label = self.name(label);
        let hypothesis = self.name(id);
        Fault::Mismatch { label, hypothesis, needed, found: self.quote(given) }
    }

    fn quote(&self, text: Text) -> String {
        match &self.buffer[text.range()] {
            long if long.len() > QUOTED => self.database.spell(&long[..QUOTED]) + " ...",
            short => self.database.spell(short),
        }
    }

    fn name(&self, label: LabelId) -> String {
        self.database.label(label).to_owned()
    }
}
