//! A chart parser for the syntax axioms.
//!
//! It works from the last token to the first, and records every phrase that starts at each. A
//! phrase then extends along a trie of all axioms, over phrases that are already known. So left
//! recursion, overlapping prefixes and coercions need no hints, and a second parse is always seen.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Grammar, Head, MAX_DEPTH, Piece, Sort, SyntaxFault, TermId, Terms};
use crate::database::{Database, Fault, LabelId, Symbol};

/// The most symbols in a formula. set.mm's longest has about a tenth as many.
const MAX_SYMBOLS: usize = 100_000;
/// The most work on one formula. A usable grammar takes a few steps for each symbol, where one
/// without brackets may take exponentially many.
const MAX_STEPS: usize = 1 << 25;

#[derive(Default)]
struct State {
    operands: SmallVec<[(Sort, u32); 2]>,
    complete: SmallVec<[(LabelId, Sort); 1]>,
}

pub struct Parser {
    states: Vec<State>,
    constants: FxHashMap<(u32, Symbol), u32>,
}

enum Origin {
    Variable(TermId),
    /// A constructor, and where its operands' phrases are listed.
    Axiom(LabelId, Range<usize>),
}

struct Phrase {
    sort: Sort,
    span: Range<usize>,
    origin: Origin,
    ambiguous: bool,
}

/// The phrases of one formula.
struct Chart<'a> {
    parser: &'a Parser,
    symbols: &'a [Symbol],
    before: LabelId,
    phrases: Vec<Phrase>,
    /// By token: the phrases that start there.
    starting: Vec<Range<usize>>,
    operands: Vec<usize>,
    /// The operands of the axiom being matched.
    path: Vec<usize>,
    steps: usize,
}

/// Some symbols, and the sort of term that they are to be read as.
pub struct TypedSymbols<'a> {
    pub sort: Sort,
    pub symbols: &'a [Symbol],
}

impl Parser {
    pub fn new(grammar: &Grammar) -> Self {
        let mut parser = Self { states: vec![State::default()], constants: FxHashMap::default() };
        for (label, constructor) in grammar.constructors() {
            let end = constructor.pieces.iter().fold(0, |state, &piece| parser.grow(state, piece));
            parser.states[end as usize].complete.push((label, constructor.sort));
        }
        parser
    }

    fn grow(&mut self, state: u32, piece: Piece) -> u32 {
        self.next(state, piece).unwrap_or_else(|| {
            let new = self.states.len() as u32;
            self.states.push(State::default());
            match piece {
                Piece::Constant(symbol) => drop(self.constants.insert((state, symbol), new)),
                Piece::Operand(sort) => self.states[state as usize].operands.push((sort, new)),
            }
            new
        })
    }

    #[inline]
    fn next(&self, state: u32, piece: Piece) -> Option<u32> {
        match piece {
            Piece::Constant(symbol) => self.constants.get(&(state, symbol)).copied(),
            Piece::Operand(sort) => {
                let mut edges = self.states[state as usize].operands.iter();
                edges.find(|edge| edge.0 == sort).map(|edge| edge.1)
            }
        }
    }

    /// Parses `formula` with the axioms before `before`. `variable` gives the term at each place
    /// that holds a variable.
    pub fn parse(
        &self,
        database: &Database,
        grammar: &Grammar,
        terms: &mut Terms,
        formula: TypedSymbols,
        before: LabelId,
        variable: impl Fn(usize) -> Option<(Sort, TermId)>,
    ) -> Result<TermId, SyntaxFault> {
        let TypedSymbols { sort, symbols } = formula;
        Fault::cap(symbols.len(), MAX_SYMBOLS, "the symbols of this formula")?;
        let mut chart = Chart {
            parser: self,
            symbols,
            before,
            phrases: Vec::with_capacity(symbols.len() * 2),
            starting: vec![0..0; symbols.len() + 1],
            operands: Vec::with_capacity(symbols.len() * 2),
            path: Vec::new(),
            steps: 0,
        };
        for at in (0..symbols.len()).rev() {
            chart.fill(at, variable(at));
        }
        Fault::cap(chart.steps, MAX_STEPS, "the steps of parsing this formula")?;
        let is_whole = |phrase: &Phrase| phrase.sort == sort && phrase.span.end == symbols.len();
        let whole = chart.starting[0].clone().find(|&i| is_whole(&chart.phrases[i]));
        let Some(whole) = whole else {
            let at = chart.reach(grammar, sort, 0, &mut FxHashMap::default());
            let name = |symbol| database.symbol_name(symbol).to_owned();
            return Err(SyntaxFault::Unparsable {
                sort: name(grammar.typecode(sort)),
                at,
                found: symbols.get(at).copied().map(name),
            });
        };
        chart.build(whole, database, grammar, terms, 0)
    }
}

impl Chart<'_> {
    fn fill(&mut self, at: usize, variable: Option<(Sort, TermId)>) {
        let first = self.phrases.len();
        self.starting[at] = first..first;
        if let Some((sort, term)) = variable {
            self.add(sort, at..at + 1, Origin::Variable(term));
        } else if let Some(state) = self.parser.next(0, Piece::Constant(self.symbols[at])) {
            self.extend(state, at..at + 1);
        }
        // Each new phrase may be the first operand of a longer one.
        let mut next = first;
        while next < self.phrases.len() {
            self.over_phrase(0, at, next);
            next += 1;
        }
    }

    fn over_phrase(&mut self, state: u32, start: usize, phrase: usize) {
        if let Some(state) = self.parser.next(state, Piece::Operand(self.phrases[phrase].sort)) {
            self.path.push(phrase);
            self.extend(state, start..self.phrases[phrase].span.end);
            self.path.pop();
        }
    }

    /// Goes on matching axioms whose first pieces, up to `state`, cover `span`.
    fn extend(&mut self, state: u32, span: Range<usize>) {
        let parser = self.parser;
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return;
        }
        for &(label, sort) in &parser.states[state as usize].complete {
            if label < self.before {
                let from = self.operands.len();
                self.operands.extend(&self.path);
                self.add(sort, span.clone(), Origin::Axiom(label, from..self.operands.len()));
            }
        }
        let Some(&symbol) = self.symbols.get(span.end) else { return };
        if let Some(state) = parser.next(state, Piece::Constant(symbol)) {
            self.extend(state, span.start..span.end + 1);
        }
        self.steps += self.starting[span.end].len();
        for phrase in self.starting[span.end].clone() {
            self.over_phrase(state, span.start, phrase);
        }
    }

    fn add(&mut self, sort: Sort, span: Range<usize>, origin: Origin) {
        let here = &mut self.starting[span.start];
        self.steps += here.len();
        let mut rivals = self.phrases[here.clone()].iter_mut();
        if let Some(rival) = rivals.find(|phrase| phrase.sort == sort && phrase.span == span) {
            rival.ambiguous = true;
        } else {
            here.end += 1;
            self.phrases.push(Phrase { sort, span, origin, ambiguous: false });
        }
    }

    /// How far the symbols from `start` on can be the beginning of a phrase of `sort`.
    fn reach(
        &self,
        grammar: &Grammar,
        sort: Sort,
        start: usize,
        known: &mut FxHashMap<(Sort, usize), usize>,
    ) -> usize {
        let ends = |sort, start: usize| {
            let phrases = self.phrases[self.starting[start].clone()].iter();
            phrases.filter(move |phrase| phrase.sort == sort).map(|phrase| phrase.span.end)
        };
        if let Some(&furthest) = known.get(&(sort, start)) {
            return furthest;
        }
        // Noting this first ends a left recursion.
        let mut furthest = ends(sort, start).fold(start, usize::max);
        known.insert((sort, start), furthest);
        let axioms = grammar
            .constructors()
            .filter(|(label, axiom)| axiom.sort == sort && *label < self.before);
        for (_, axiom) in axioms {
            let mut places = vec![start];
            for &piece in &axiom.pieces {
                let mut next = Vec::new();
                for at in places {
                    match piece {
                        Piece::Constant(symbol) if self.symbols.get(at) == Some(&symbol) => {
                            next.push(at + 1)
                        }
                        Piece::Constant(_) => {}
                        Piece::Operand(sort) => {
                            furthest = furthest.max(self.reach(grammar, sort, at, known));
                            next.extend(ends(sort, at));
                        }
                    }
                }
                furthest = next.iter().copied().fold(furthest, usize::max);
                places = next;
            }
        }
        known.insert((sort, start), furthest);
        furthest
    }

    fn build(
        &self,
        phrase: usize,
        database: &Database,
        grammar: &Grammar,
        terms: &mut Terms,
        depth: usize,
    ) -> Result<TermId, SyntaxFault> {
        match &self.phrases[phrase] {
            _ if depth > MAX_DEPTH => Err(SyntaxFault::TooDeep(MAX_DEPTH)),
            Phrase { ambiguous: true, span, .. } => {
                Err(SyntaxFault::Ambiguous(database.spell(&self.symbols[span.clone()])))
            }
            Phrase { origin: Origin::Variable(term), .. } => Ok(*term),
            Phrase { origin: Origin::Axiom(label, listed), .. } => {
                let mut operands = SmallVec::<[TermId; 6]>::new();
                for &operand in &self.operands[listed.clone()] {
                    operands.push(self.build(operand, database, grammar, terms, depth + 1)?);
                }
                let key = grammar.constructor(*label).expect("the trie holds constructors").key;
                Ok(terms.intern(Head::Constructor(*label), key, &operands))
            }
        }
    }
}
