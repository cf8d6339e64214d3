//! Reads what operators make of atoms: operations, signs and applications.

use smallvec::SmallVec;

use super::read::reading_of;
use super::readings::{Agenda, Doubt, Infix, Interpretation, Outermost};
use super::{Level, NotationReader, RANGES, Role};
use crate::term::{Head, Sort, TermId};

/// The cost of `a F b` without its brackets, or of a space in `F (x)`.
const UNUSUAL: u32 = 1;

/// An operator that has been read, with its precedence as the level of its reading.
struct ReadOperator {
    infix: Infix,
    reading: Interpretation,
    /// Whether it is a class that is not known as an operation, such as a letter.
    is_plain: bool,
}

impl NotationReader<'_> {
    /// The atoms, and all that operators make of them. This is precedence climbing.
    pub(super) fn operations(
        &mut self,
        sort: Sort,
        least: Level,
        start: usize,
    ) -> Vec<Interpretation> {
        let mut agenda = Agenda::new(start);
        for &atom in self.expression(sort, Level::Atom, start).iter() {
            agenda.add(atom);
        }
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
        let Some(sign) = self.expect(&Interpretation::empty(start), "-") else { return };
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
                let nothing = (Interpretation::empty(start), SmallVec::new());
                for (reading, operands) in self.pieces(label, inside, nothing) {
                    agenda.add(reading.loosely(self.assemble(label, &operands), Level::Whole));
                }
            }
        }
    }

    /// Adds `F(x)` and `F(x, y)`.
    fn add_applications(&mut self, class: Sort, function: &Interpretation, agenda: &mut Agenda) {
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
    pub(super) fn arguments(
        &mut self,
        class: Sort,
        before: &Interpretation,
        most: usize,
    ) -> Vec<(Interpretation, Vec<TermId>)> {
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
    fn operators(&mut self, sort: Sort, least: Level, at: usize) -> Vec<ReadOperator> {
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
                let reading = Interpretation { level, ..reading_of(&token) };
                operators.push(ReadOperator { infix, reading, is_plain: false });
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
                    let reading = Interpretation { level: Level::Unranked, cost, ..*middle };
                    operators.push(ReadOperator { infix, reading, is_plain: true });
                }
            }
        }
        operators
    }

    /// Whether a class that has no role may be read as an operation or a relation.
    pub(super) fn may_stand_between(&self, middle: &Interpretation) -> bool {
        !middle.is_operator
            && !self.notation.is_number(self.terms, middle.term)
            && !self.is_conjugation(middle)
    }

    /// Between two terms, `*` multiplies.
    pub(super) fn is_conjugation(&self, middle: &Interpretation) -> bool {
        let head = self.notation.special.conjugate.map(Head::Constructor);
        Some(self.terms[middle.term].head) == head
            && self.lexer.text[..middle.end].trim_end().ends_with('*')
    }

    /// Adds the readings of `left`, which begins at `start`, the operator, and a right operand.
    fn add_operations(
        &mut self,
        sort: Sort,
        start: usize,
        left: &Interpretation,
        operator: &ReadOperator,
        agenda: &mut Agenda,
    ) {
        let ReadOperator { infix, reading: Interpretation { level, end, .. }, is_plain } =
            *operator;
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
            let mut join = Outermost {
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
            if left.is_open_ended && reading.doubt.is_none() {
                let rival = self.with_longer_body(left.term, infix, right.term);
                reading.doubt =
                    rival.map(|rival| Doubt { start, end: right.end, terms: [term, rival] });
            }
            agenda.add(reading);
        }
    }

    /// `term` with `right` taken into the body at its end, if `right` holds that body's variable.
    /// Precedence ends the body of `sum_ k e. A F(k) + G(k)` at the `+`, but its author hardly does.
    fn with_longer_body(&mut self, term: TermId, infix: Infix, right: TermId) -> Option<TermId> {
        let mut operands = self.terms.operands(term).to_vec();
        let last = operands.last_mut().filter(|_| self.check_size(right).is_ok())?;
        let bound = self.notation.bound_by(self.terms, term);
        if bound.is_empty() {
            *last = self.with_longer_body(*last, infix, right)?;
        } else {
            let free = self.notation.variables_of(self.terms, right).free;
            *last = if bound.iter().any(|variable| free.contains(variable)) {
                self.joined(infix, *last, right)
            } else {
                self.with_longer_body(*last, infix, right)?
            };
        }
        Some(self.terms.rebuilt(term, &operands))
    }

    /// The other way to group an operator without precedence and one beside it, if there is one.
    fn regrouped(
        &mut self,
        left: &Interpretation,
        infix: Infix,
        right: &Interpretation,
    ) -> Option<TermId> {
        let middle = infix.middle.and_then(|middle| self.notation.symbol_of(self.terms, middle));
        let is_range = middle.is_some_and(|symbol| RANGES.contains(&self.notation.name(symbol)));
        let loosest_certain = if is_range { Level::Sum } else { Level::Sign };
        let rival = |side: &Interpretation| side.join.filter(|_| side.level < loosest_certain);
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
}
