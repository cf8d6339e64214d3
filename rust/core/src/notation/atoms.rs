//! Reads symbols, numerals and abbreviations, and the syntax axioms that start with a symbol.

use smallvec::SmallVec;

use super::read::{best, reading_of};
use super::readings::{Agenda, Interpretation};
use super::tokens::{NotationToken, TokenMeaning, UNLIKELY};
use super::{Abbreviation, Level, Misread, NotationFault, NotationReader, Role};
use crate::database::LabelId;
use crate::term::{Piece, Sort, TermId};

/// Some pieces of a syntax axiom, and the operands among them.
pub(super) type Match = (Interpretation, SmallVec<[Interpretation; 2]>);

impl NotationReader<'_> {
    /// What has no operator outside its brackets, or has only one before it.
    pub(super) fn atoms(&mut self, sort: Sort, start: usize) -> Agenda {
        let mut agenda = Agenda::new(start);
        for token in self.tokens(start) {
            if let Some(term) = self.term_of(&token, sort) {
                let role = token.symbol.map(|symbol| self.notation.role(symbol));
                let is_operator = matches!(role, Some(Role::Operation | Role::Relation));
                let cost = token.cost + if is_operator { UNLIKELY } else { 0 };
                agenda.add(Interpretation { term, cost, is_operator, ..reading_of(&token) });
            }
            match token.meaning {
                TokenMeaning::Abbreviation(named)
                    if named.sort == sort && !named.parameters.is_empty() =>
                {
                    self.add_expansions(start, &token, named, &mut agenda);
                }
                TokenMeaning::Symbol(_) => self.add_compounds(sort, start, &token, &mut agenda),
                _ => {}
            }
        }
        if sort == self.notation.formula() {
            self.add_relations(start, &mut agenda);
        }
        agenda
    }

    /// What one token means by itself, if that is of `sort`.
    pub(super) fn term_of(&mut self, token: &NotationToken, sort: Sort) -> Option<TermId> {
        let notation = self.notation;
        let database = &*notation.theory.database;
        let grammar = &notation.theory.grammar;
        let is_class = Some(sort) == notation.class;
        match token.meaning {
            TokenMeaning::Symbol(symbol) if symbol.is_variable() => {
                let floating = notation.variables[&symbol];
                let own = grammar.variable_sort(database, floating);
                let variable = grammar.rigid(database, self.terms, floating);
                if is_class && Some(own) == notation.setvar {
                    return Some(notation.as_class(self.terms, variable));
                }
                (own == sort).then_some(variable)
            }
            TokenMeaning::Symbol(symbol) => {
                let is_constant = |label: &&LabelId| {
                    let constructor = notation.constructor(**label);
                    constructor.sort == sort && constructor.pieces.len() == 1
                };
                let label = notation.starting.get(&symbol)?.iter().find(is_constant)?;
                Some(notation.build(self.terms, *label, &[]))
            }
            TokenMeaning::Abbreviation(named)
                if named.sort == sort && named.parameters.is_empty() =>
            {
                Some(named.term)
            }
            TokenMeaning::Numeral if is_class => self.numeral(token.text),
            TokenMeaning::Wildcard => {
                Some(grammar.work(self.terms, sort, token.end.try_into().ok()?))
            }
            _ => None,
        }
    }

    fn numeral(&mut self, digits: &str) -> Option<TermId> {
        let notation = self.notation;
        let mut number = None;
        for digit in digits.bytes() {
            let label = notation.special.digits[usize::from(digit - b'0')]?;
            let digit = notation.build(self.terms, label, &[]);
            number = Some(match number {
                Some(tens) => notation.build(self.terms, notation.special.decimal?, &[tens, digit]),
                None => digit,
            });
        }
        number
    }

    /// Adds the readings of an abbreviation with its arguments.
    fn add_expansions(
        &mut self,
        start: usize,
        token: &NotationToken,
        named: &Abbreviation,
        agenda: &mut Agenda,
    ) {
        let notation = self.notation;
        let count = named.parameters.len();
        let Some(class) = notation.class else { return };
        let bound = notation.variables_of(self.terms, named.term).bound;
        for (reading, arguments) in self.arguments(class, &reading_of(token), count) {
            if arguments.len() < count {
                continue;
            }
            for &argument in &arguments {
                if let Err(refusal) = self.check_size(argument) {
                    self.refusal = Some(refusal);
                    return;
                }
                let free = notation.variables_of(self.terms, argument).free;
                if let Some(&captured) = free.intersection(&bound).next() {
                    let variable = notation.theory.spell(self.terms, captured);
                    let fault = NotationFault::Captured(token.text.to_owned(), variable);
                    self.refusal = Some(Misread { bytes: start..start + token.text.len(), fault });
                }
            }
            let pairs: Vec<_> =
                named.parameters.iter().zip(arguments).map(|(&a, b)| [a, b]).collect();
            let term = notation.replace_free(self.terms, named.term, &pairs);
            agenda.add(reading.loosely(term, Level::Atom));
        }
    }

    /// Adds the readings of the syntax axioms that start with `token`, and of round brackets.
    fn add_compounds(
        &mut self,
        sort: Sort,
        start: usize,
        token: &NotationToken,
        agenda: &mut Agenda,
    ) {
        let notation = self.notation;
        let labels = token.symbol.and_then(|symbol| notation.starting.get(&symbol));
        let mut found = Vec::new();
        for &label in labels.into_iter().flatten() {
            let constructor = notation.constructor(label);
            if constructor.sort == sort && constructor.pieces.len() > 1 {
                let first = (reading_of(token), SmallVec::new());
                for matched in self.pieces(label, 1..constructor.pieces.len(), first) {
                    found.extend(self.compound(label, token, matched));
                }
            }
        }
        if token.text == "(" && Some(sort) != notation.setvar {
            // `( ph /\ ps /\ ch )` is one conjunction of three, whatever its parts look like.
            let is_taken = |it: &Interpretation| it.is_strict || sort == notation.formula();
            let taken: Vec<_> = found.iter().filter(|it| is_taken(it)).map(|it| it.end).collect();
            for inner in self.expression(sort, Level::Whole, token.end).iter() {
                if let Some(closed) = self.expect(&reading_of(token).then(inner), ")")
                    && !taken.contains(&closed.end)
                {
                    found.push(closed.loosely(inner.term, Level::Atom));
                }
            }
            // Brackets close a part, so its readings compete now, whatever their kind.
            found.sort_by_key(|reading| reading.end);
            let rivals = found.chunk_by(|a, b| a.end == b.end);
            found = rivals.filter_map(|rivals| best(rivals.iter().copied(), start)).collect();
        }
        for reading in found {
            agenda.add(reading);
        }
    }

    /// The reading of a whole syntax axiom that starts with `first`, unless it is ruled out.
    fn compound(
        &mut self,
        label: LabelId,
        first: &NotationToken,
        matched: Match,
    ) -> Option<Interpretation> {
        let notation = self.notation;
        let (mut reading, operands) = matched;
        let constructor = notation.constructor(label);
        let special = &notation.special;
        if Some(label) == special.operation {
            // `( sum_ k e. A F(k) / N )` looks like set.mm's spelling of a quotient. That reading
            // must tie with the sum of quotients, which `add_compounds` finds.
            let is_spaced = first.is_strict && operands[1].is_strict;
            if self.is_conjugation(&operands[1]) {
                return None;
            } else if operands[0].is_open_ended && is_spaced {
                reading.cost -= operands[1].cost;
            } else if !reading.is_strict {
                return None;
            }
        } else if notation.infix_symbol(constructor).is_some() && !reading.is_strict {
            return None;
        }
        reading.term = self.assemble(label, &operands);
        match (constructor.pieces.last(), operands.last()) {
            (Some(&Piece::Operand(last)), Some(operand))
                if Some(last) == notation.class && Some(constructor.sort) == notation.class =>
            {
                reading.level = Level::Prefix;
                reading.is_open_ended |= notation.binds(constructor);
                // `` `'F(x) `` is a value of the inverse function.
                if Some(label) == special.converse {
                    reading.level = Some(operand.level).filter(|&it| it != Level::Application)?;
                }
            }
            _ if reading.is_strict => reading.cost = 0,
            _ => {}
        }
        Some(reading)
    }

    pub(super) fn assemble(&mut self, label: LabelId, operands: &[Interpretation]) -> TermId {
        let operands: SmallVec<[TermId; 6]> = operands.iter().map(|operand| operand.term).collect();
        self.notation.build(self.terms, label, &operands)
    }

    /// The ways to go on from `first` with some pieces of the syntax axiom `label`.
    pub(super) fn pieces(
        &mut self,
        label: LabelId,
        indices: std::ops::Range<usize>,
        first: Match,
    ) -> Vec<Match> {
        let constructor = self.notation.constructor(label);
        let mut matches = vec![first];
        for index in indices {
            for (before, operands) in std::mem::take(&mut matches) {
                match constructor.pieces[index] {
                    Piece::Constant(symbol) => {
                        let token = self.tokens(before.end).into_iter().find(|it| it.is(symbol));
                        matches.extend(token.map(|it| (before.then(&reading_of(&it)), operands)));
                    }
                    Piece::Operand(sort) => {
                        let level = self.notation.operand_level(constructor, index);
                        for operand in self.expression(sort, level, before.end).iter() {
                            if self.is_spent() {
                                return Vec::new();
                            }
                            let longer = operands.iter().chain([operand]).copied().collect();
                            matches.push((before.then(operand), longer));
                        }
                    }
                }
            }
        }
        matches
    }
}
