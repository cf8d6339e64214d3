//! Reads ordinary notation, from the top down.
//!
//! For each place, sort and level it lists all readings once, and remembers them. Set.mm's own
//! spelling always wins, and after that the reading with the least cost. Two that tie are a fault.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::readings::{Agenda, Doubt, Infix, Join, Reading};
use super::tokens::{Lexer, Meaning, Token, Tokens, UNLIKELY};
use super::{Abbreviation, Abbreviations, Level, Misread, Notation, NotationFault, RANGES, Role};
use crate::database::LabelId;
use crate::term::{Head, Piece, Sort, TermId, Terms};

/// The most calls that may wait for each other. A pair of brackets takes at most four.
const MAX_CALLS: usize = 2000;
/// The most readings that are tried. A usual formula takes a few dozen for each symbol.
const MAX_STEPS: usize = 1 << 22;
/// The cost of `a F b` without its brackets, or of a space in `F (x)`.
const UNUSUAL: u32 = 1;

/// Some pieces of a syntax axiom, and the operands among them.
pub(super) type Match = (Reading, SmallVec<[Reading; 2]>);

/// An operator that has been read, with its precedence as the level of its reading.
struct Operator {
    infix: Infix,
    reading: Reading,
    /// Whether it is a class that is not known as an operation, such as a letter.
    is_plain: bool,
}

/// Reads one text.
pub struct Reader<'a> {
    pub(super) notation: &'a Notation<'a>,
    pub(super) terms: &'a mut Terms,
    pub(super) lexer: Lexer<'a>,
    /// The earlier joins of chains.
    pub(super) joins: Vec<Join>,
    tokens: FxHashMap<usize, Tokens<'a>>,
    known: FxHashMap<(usize, Sort, Level), Rc<[Reading]>>,
    /// The furthest place at which a token was looked for.
    pub(super) furthest: usize,
    /// By its end: the start of each term that follows another with nothing between them.
    pub(super) juxtaposed: FxHashMap<usize, usize>,
    calls: usize,
    steps: usize,
    /// A fault that ends the reading.
    refusal: Option<Misread>,
}

impl<'a> Reader<'a> {
    /// `terms` must be a branch of the terms of the notation's theory.
    pub fn new(notation: &'a Notation<'a>, terms: &'a mut Terms, text: &'a str) -> Self {
        Self {
            notation,
            terms,
            lexer: Lexer { notation, text, abbreviations: None, has_wildcards: false },
            joins: Vec::new(),
            tokens: FxHashMap::default(),
            known: FxHashMap::default(),
            furthest: 0,
            juxtaposed: FxHashMap::default(),
            calls: 0,
            steps: 0,
            refusal: None,
        }
    }

    pub fn with_abbreviations(mut self, abbreviations: &'a Abbreviations) -> Self {
        self.lexer.abbreviations = Some(abbreviations);
        self
    }

    /// Lets `_` stand for any term, formula or variable. Each becomes a work variable of its own,
    /// whose number is at most the length of the text.
    pub fn with_wildcards(mut self) -> Self {
        self.lexer.has_wildcards = true;
        self
    }

    /// Reads the whole text as something of `sort`.
    pub fn read(mut self, sort: Sort) -> Result<TermId, Misread> {
        let whole = self.whole(sort);
        let reading = self.settle(whole)?;
        self.check_size(reading.term)
    }

    /// Reads the whole text as a term if it is one, and otherwise as a formula.
    pub fn read_any(mut self) -> Result<(Sort, TermId), Misread> {
        let class = self.notation.class.filter(|&class| self.whole(class).is_some());
        let sort = class.unwrap_or(self.notation.formula());
        Ok((sort, self.read(sort)?))
    }

    /// The best reading of the whole text.
    pub(super) fn whole(&mut self, sort: Sort) -> Option<Reading> {
        let (start, end) = (self.lexer.skip_spaces(0), self.lexer.text.len());
        let readings = self.expression(sort, Level::Whole, start);
        best(readings.iter().copied().filter(|reading| reading.end == end), start)
    }

    /// `reading`, unless there is none or it is in doubt.
    pub(super) fn settle(&mut self, reading: Option<Reading>) -> Result<Reading, Misread> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let Some(reading) = reading else { return Err(self.stopping_place()) };
        let Some(Doubt { start, end, terms }) = reading.doubt else { return Ok(reading) };
        let [first, second] = [self.check_size(terms[0])?, self.check_size(terms[1])?]
            .map(|term| self.notation.theory.spell(self.terms, term));
        let bytes = start..self.lexer.text[..end].trim_end().len();
        Err(Misread { bytes, fault: NotationFault::Ambiguous(first, second) })
    }

    /// Abbreviations can make a short text mean a huge term.
    pub(super) fn check_size(&self, term: TermId) -> Result<TermId, Misread> {
        if self.terms[term].size < u16::MAX {
            return Ok(term);
        }
        Err(self.about_everything(NotationFault::TooLarge("65,534 subterms")))
    }

    pub(super) fn about_everything(&self, fault: NotationFault) -> Misread {
        let end = self.lexer.text.trim_end().len();
        Misread { bytes: self.lexer.skip_spaces(0).min(end)..end, fault }
    }

    pub(super) fn tokens(&mut self, at: usize) -> Tokens<'a> {
        self.furthest = self.furthest.max(at);
        self.tokens.entry(at).or_insert_with(|| self.lexer.tokens(at)).clone()
    }

    /// `before`, with the token `text` after it.
    pub(super) fn expect(&mut self, before: &Reading, text: &str) -> Option<Reading> {
        let token = self.tokens(before.end).into_iter().find(|token| token.text == text)?;
        Some(before.then(&reading_of(&token)))
    }

    /// Counts one step, and says whether the reading must end.
    pub(super) fn is_spent(&mut self) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS && self.refusal.is_none() {
            let fault = NotationFault::TooLarge("4 million steps of reading");
            self.refusal = Some(self.about_everything(fault));
        }
        self.refusal.is_some()
    }

    /// The readings from `start` on that are of `sort`, and at least as tight as `least`.
    pub(super) fn expression(&mut self, sort: Sort, least: Level, start: usize) -> Rc<[Reading]> {
        if let Some(known) = self.known.get(&(start, sort, least)) {
            return Rc::clone(known);
        } else if self.calls == MAX_CALLS {
            let fault = NotationFault::TooLarge("500 levels of nesting");
            self.refusal = Some(self.about_everything(fault));
        }
        if self.is_spent() {
            return Rc::default();
        }
        // Noting this first ends a left recursion in the database's grammar.
        self.known.insert((start, sort, least), Rc::default());
        self.calls += 1;
        let readings: Rc<[Reading]> = match least {
            Level::Atom => self.atoms(sort, start).into_readings().collect(),
            _ => self.operations(sort, least, start).into(),
        };
        self.calls -= 1;
        self.known.insert((start, sort, least), Rc::clone(&readings));
        readings
    }

    /// The atoms, and all that operators make of them. This is precedence climbing.
    fn operations(&mut self, sort: Sort, least: Level, start: usize) -> Vec<Reading> {
        let mut agenda = Agenda::new(start);
        self.expression(sort, Level::Atom, start).iter().for_each(|&atom| agenda.add(atom));
        if Some(sort) == self.notation.class && least <= Level::Sign {
            self.add_signed(sort, start, &mut agenda);
        }
        if least == Level::Whole {
            self.add_mappings(sort, start, &mut agenda);
        }
        let mut readings = Vec::new();
        while let Some(shortest) = agenda.take_shortest() {
            for left in shortest {
                if Some(sort) == self.notation.class {
                    self.add_applications(sort, &left, &mut agenda);
                }
                for operator in self.operators(sort, least, left.end) {
                    self.add_operations(sort, start, &left, &operator, &mut agenda);
                }
                readings.push(left);
            }
        }
        readings
    }

    fn add_signed(&mut self, class: Sort, start: usize, agenda: &mut Agenda) {
        let Some(negative) = self.notation.special.negative else { return };
        let Some(sign) = self.expect(&Reading::empty(start), "-") else { return };
        for operand in self.expression(class, Level::Sign, sign.end).iter() {
            if !operand.is_operator {
                let term = self.notation.build(self.terms, negative, &[operand.term]);
                agenda.add(sign.then(operand).loosely(term, Level::Sign));
            }
        }
    }

    /// Adds the readings of `x e. A |-> B` and the like, without their brackets.
    fn add_mappings(&mut self, sort: Sort, start: usize, agenda: &mut Agenda) {
        let notation = self.notation;
        for &label in &notation.mappings {
            let constructor = notation.constructor(label);
            if constructor.sort == sort {
                let inside = 1..constructor.pieces.len() - 1;
                let nothing = (Reading::empty(start), SmallVec::new());
                for (reading, operands) in self.pieces(label, inside, nothing) {
                    agenda.add(reading.loosely(self.assemble(label, &operands), Level::Whole));
                }
            }
        }
    }

    /// Adds `F(x)` and `F(x, y)`.
    fn add_applications(&mut self, class: Sort, function: &Reading, agenda: &mut Agenda) {
        if function.level < Level::Application || self.notation.is_number(self.terms, function.term)
        {
            return;
        }
        let special = &self.notation.special;
        for (mut reading, arguments) in self.arguments(class, function, 2) {
            let (label, operands) = match arguments[..] {
                [only] => (special.value, vec![function.term, only]),
                _ => (special.operation, vec![arguments[0], function.term, arguments[1]]),
            };
            let Some(label) = label else { continue };
            if !self.lexer.is_attached(function.end) {
                reading.cost += UNUSUAL;
            }
            let term = self.notation.build(self.terms, label, &operands);
            agenda.add(reading.loosely(term, Level::Application));
        }
    }

    /// The lists of at most `most` terms, in round brackets, that follow `before`.
    fn arguments(
        &mut self,
        class: Sort,
        before: &Reading,
        most: usize,
    ) -> Vec<(Reading, Vec<TermId>)> {
        let mut open: Vec<_> =
            self.expect(before, "(").map(|it| (it, Vec::new())).into_iter().collect();
        let mut closed = Vec::new();
        while let Some((before, earlier)) = open.pop() {
            for argument in self.expression(class, Level::Whole, before.end).iter() {
                if self.is_spent() {
                    return Vec::new();
                }
                let longer = before.then(argument);
                let arguments = || earlier.iter().copied().chain([argument.term]).collect();
                closed.extend(self.expect(&longer, ")").map(|reading| (reading, arguments())));
                if earlier.len() + 1 < most {
                    open.extend(self.expect(&longer, ",").map(|reading| (reading, arguments())));
                }
            }
        }
        closed
    }

    /// The operators at `at` that are at least as tight as `least`.
    fn operators(&mut self, sort: Sort, least: Level, at: usize) -> Vec<Operator> {
        let notation = self.notation;
        let operation = notation.special.operation.filter(|_| Some(sort) == notation.class);
        let mut operators = Vec::new();
        for token in self.tokens(at) {
            let Some(symbol) = token.symbol else { continue };
            let infix = match (notation.infixes.get(&(sort, symbol)), operation) {
                (Some(&constructor), _) => Infix { constructor, middle: None },
                (_, Some(constructor)) if notation.role(symbol) == Role::Operation => {
                    let Some(middle) = self.term_of(&token, sort) else { continue };
                    Infix { constructor, middle: Some(middle) }
                }
                _ => continue,
            };
            let level = Level::of_operator(notation.name(symbol));
            if level >= least {
                let reading = Reading { level, ..reading_of(&token) };
                operators.push(Operator { infix, reading, is_plain: false });
            }
        }
        if let Some(constructor) = operation.filter(|_| least == Level::Whole) {
            for middle in self.expression(sort, Level::Prefix, at).iter() {
                if !middle.is_operator && !self.is_conjugation(middle) {
                    self.juxtaposed.insert(middle.end, at);
                }
                if self.may_stand_between(middle) {
                    let infix = Infix { constructor, middle: Some(middle.term) };
                    let cost = middle.cost + UNUSUAL;
                    let reading = Reading { level: Level::Unranked, cost, ..*middle };
                    operators.push(Operator { infix, reading, is_plain: true });
                }
            }
        }
        operators
    }

    /// Whether a class that has no role may be read as an operation or a relation.
    pub(super) fn may_stand_between(&self, middle: &Reading) -> bool {
        !middle.is_operator
            && !self.notation.is_number(self.terms, middle.term)
            && !self.is_conjugation(middle)
    }

    /// Between two terms, `*` multiplies.
    pub(super) fn is_conjugation(&self, middle: &Reading) -> bool {
        let head = self.notation.special.conjugate.map(Head::Constructor);
        Some(self.terms[middle.term].head) == head
            && self.lexer.text[..middle.end].trim_end().ends_with('*')
    }

    /// Adds the readings of `left`, which begins at `start`, the operator, and a right operand.
    fn add_operations(
        &mut self,
        sort: Sort,
        start: usize,
        left: &Reading,
        operator: &Operator,
        agenda: &mut Agenda,
    ) {
        let Operator { infix, reading: Reading { level, end, .. }, is_plain } = *operator;
        let [least_left, least_right] = level.operands();
        // `sup(A, RR, <)` and `+ |` A` are fine, but `a + * b` is a slip.
        let needs_terms = is_plain || level > Level::Unranked && level != Level::Prefix;
        if left.level < least_left
            || (left.is_open_ended && level >= Level::Product)
            || (left.is_operator && needs_terms)
            || (is_plain && self.lexer.text[end..].starts_with('-'))
        {
            return;
        }
        for right in self.expression(sort, least_right, end).iter() {
            if self.is_spent() || right.is_operator && needs_terms {
                continue;
            }
            let term = self.joined(infix, left.term, right.term);
            let mut reading = left.then(&operator.reading).then(right).loosely(term, level);
            let mut join = Join {
                infix,
                at: left.end,
                left: left.term,
                right: right.term,
                is_reversed: false,
                previous: None,
            };
            if let Some(earlier) =
                left.join.filter(|_| [left.level, level] == [Level::Equivalence; 2])
            {
                join.previous = Some(self.joins.len());
                self.joins.push(earlier);
            }
            reading.join = Some(join);
            if level == Level::Unranked && reading.doubt.is_none() {
                let rival = self.regrouped(left, infix, right);
                reading.doubt =
                    rival.map(|rival| Doubt { start, end: right.end, terms: [term, rival] });
            }
            agenda.add(reading);
        }
    }

    /// The other way to group an operator without precedence and one beside it, if there is one.
    fn regrouped(&mut self, left: &Reading, infix: Infix, right: &Reading) -> Option<TermId> {
        let middle = infix.middle.and_then(|middle| self.notation.symbol_of(self.terms, middle));
        let is_range = middle.is_some_and(|symbol| RANGES.contains(&self.notation.name(symbol)));
        let loosest_certain = if is_range { Level::Sum } else { Level::Sign };
        let rival = |side: &Reading| side.join.filter(|_| side.level < loosest_certain);
        if let Some(join) = rival(left).filter(|join| join.infix != infix) {
            let inner = self.joined(infix, join.right, right.term);
            return Some(self.joined(join.infix, join.left, inner));
        }
        let join = rival(right)?;
        let inner = self.joined(infix, left.term, join.left);
        Some(self.joined(join.infix, inner, join.right))
    }

    pub(super) fn joined(&mut self, infix: Infix, left: TermId, right: TermId) -> TermId {
        match infix.middle {
            Some(middle) => {
                self.notation.build(self.terms, infix.constructor, &[left, middle, right])
            }
            None => self.notation.build(self.terms, infix.constructor, &[left, right]),
        }
    }

    /// What has no operator outside its brackets, or has only one before it.
    fn atoms(&mut self, sort: Sort, start: usize) -> Agenda {
        let mut agenda = Agenda::new(start);
        for token in self.tokens(start) {
            if let Some(term) = self.term_of(&token, sort) {
                let role = token.symbol.map(|symbol| self.notation.role(symbol));
                let is_operator = matches!(role, Some(Role::Operation | Role::Relation));
                let cost = token.cost + if is_operator { UNLIKELY } else { 0 };
                agenda.add(Reading { term, cost, is_operator, ..reading_of(&token) });
            }
            match token.meaning {
                Meaning::Abbreviation(named)
                    if named.sort == sort && !named.parameters.is_empty() =>
                {
                    self.add_expansions(start, &token, named, &mut agenda);
                }
                Meaning::Symbol(_) => self.add_compounds(sort, start, &token, &mut agenda),
                _ => {}
            }
        }
        if sort == self.notation.formula() {
            self.add_relations(start, &mut agenda);
        }
        agenda
    }

    /// What one token means by itself, if that is of `sort`.
    pub(super) fn term_of(&mut self, token: &Token, sort: Sort) -> Option<TermId> {
        let notation = self.notation;
        let (database, grammar) = (&*notation.theory.database, &notation.theory.grammar);
        let is_class = Some(sort) == notation.class;
        match token.meaning {
            Meaning::Symbol(symbol) if symbol.is_variable() => {
                let floating = notation.variables[&symbol];
                let own = grammar.variable_sort(database, floating);
                let variable = grammar.rigid(database, self.terms, floating);
                if is_class && Some(own) == notation.setvar {
                    return Some(notation.as_class(self.terms, variable));
                }
                (own == sort).then_some(variable)
            }
            Meaning::Symbol(symbol) => {
                let is_constant = |label: &&LabelId| {
                    let constructor = notation.constructor(**label);
                    constructor.sort == sort && constructor.pieces.len() == 1
                };
                let label = notation.starting.get(&symbol)?.iter().find(is_constant)?;
                Some(notation.build(self.terms, *label, &[]))
            }
            Meaning::Abbreviation(named) if named.sort == sort && named.parameters.is_empty() => {
                Some(named.term)
            }
            Meaning::Numeral if is_class => self.numeral(token.text),
            Meaning::Wildcard => Some(grammar.work(self.terms, sort, token.end.try_into().ok()?)),
            _ => None,
        }
    }

    fn numeral(&mut self, digits: &str) -> Option<TermId> {
        let (notation, mut number) = (self.notation, None);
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
        token: &Token,
        named: &Abbreviation,
        agenda: &mut Agenda,
    ) {
        let (notation, count) = (self.notation, named.parameters.len());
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
    fn add_compounds(&mut self, sort: Sort, start: usize, token: &Token, agenda: &mut Agenda) {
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
            let is_taken = |it: &Reading| it.is_strict || sort == notation.formula();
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
        found.into_iter().for_each(|reading| agenda.add(reading));
    }

    /// The reading of a whole syntax axiom that starts with `first`, unless it is ruled out.
    fn compound(&mut self, label: LabelId, first: &Token, matched: Match) -> Option<Reading> {
        let (notation, (mut reading, operands)) = (self.notation, matched);
        let (constructor, special) = (notation.constructor(label), &notation.special);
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

    pub(super) fn assemble(&mut self, label: LabelId, operands: &[Reading]) -> TermId {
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

/// The reading of a token, without its term.
pub(super) fn reading_of(token: &Token) -> Reading {
    Reading { cost: token.cost, is_strict: token.is_strict, ..Reading::empty(token.end) }
}

/// The best of some readings of the same text, which begins at `start`.
pub(super) fn best(readings: impl Iterator<Item = Reading>, start: usize) -> Option<Reading> {
    readings.reduce(|mut best, other| {
        best.merge(other, start);
        best
    })
}
