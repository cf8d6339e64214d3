//! Prints a term in ordinary notation, with few brackets.

use super::{Level, Notation, NotationReader, RANGES, Role};
use crate::database::LabelId;
use crate::term::{Head, Piece, TermId, Terms};

/// A term as text, and what its neighbours need to know of it.
struct Printed {
    text: String,
    level: Level,
    /// Whether it is a bare operation or relation.
    is_operator: bool,
    /// Whether it ends in the body of a `sum_` or the like.
    is_open_ended: bool,
}

impl Printed {
    fn new(text: String, level: Level) -> Self {
        Self { text, level, is_operator: false, is_open_ended: false }
    }

    fn bracketed_if(self, needs_brackets: bool) -> Self {
        if needs_brackets { Self::new(format!("({})", self.text), Level::Atom) } else { self }
    }

    fn at_least(self, level: Level) -> Self {
        let is_looser = self.level < level;
        self.bracketed_if(is_looser)
    }

    /// As an operand of arithmetic, where a bare `+` would be a slip.
    fn operand_at(self, level: Level) -> Self {
        let needs_brackets = self.level < level || self.is_operator;
        self.bracketed_if(needs_brackets)
    }
}

impl Notation<'_> {
    /// A text that reads as `term`. In the rare case that its ordinary notation has a second
    /// reading, it is set.mm's spelling.
    pub fn print(&self, terms: &mut Terms, term: TermId) -> String {
        let strict = self.theory.spell(terms, term);
        let text = NotationPrinter { notation: self, terms }.print(term).text;
        let sort = self.theory.sort_of(terms, term);
        // A stored statement may have variables of its own block, so the spellings are compared.
        let read = NotationReader::new(self, terms, &text).read(sort);
        if read.is_ok_and(|read| self.theory.spell(terms, read) == strict) { text } else { strict }
    }
}

struct NotationPrinter<'a> {
    notation: &'a Notation<'a>,
    terms: &'a Terms,
}

impl NotationPrinter<'_> {
    fn print(&self, term: TermId) -> Printed {
        let notation = self.notation;
        let special = &self.notation.special;
        let operands = self.terms.operands(term);
        let (Head::Constructor(label), false) = (self.terms[term].head, operands.is_empty()) else {
            let is_operator = matches!(self.role(term), Role::Operation | Role::Relation);
            let text = notation.theory.spell(self.terms, term);
            return Printed { is_operator, ..Printed::new(text, Level::Atom) };
        };
        let is = |other: Option<LabelId>| other == Some(label);
        if is(special.class_of_set) {
            self.print(operands[0])
        } else if let Some(digits) = self.digits(term).filter(|it| !notation.is_constant(it)) {
            Printed::new(digits, Level::Atom)
        } else if is(special.negative) {
            let operand = self.print(operands[0]).operand_at(Level::Power);
            Printed { text: self.attach("-", &operand.text), level: Level::Sign, ..operand }
        } else if is(special.value) && self.may_be_applied(operands[0]) {
            self.application(operands[0], &operands[1..])
        } else if is(special.operation) {
            self.operation(term)
        } else if is(special.relation) {
            self.relation(term)
        } else if let Some(symbol) = notation.infix_symbol(notation.constructor(label)) {
            self.infix(term, notation.name(symbol))
        } else {
            self.pieces(label, operands)
        }
    }

    fn role(&self, term: TermId) -> Role {
        let symbol = self.notation.symbol_of(self.terms, term);
        symbol.map_or(Role::Plain, |symbol| self.notation.role(symbol))
    }

    /// The digits of a numeral.
    fn digits(&self, mut term: TermId) -> Option<String> {
        let special = &self.notation.special;
        let head = |term: TermId| Some(self.terms[term].head);
        let digit =
            |term| special.digits.iter().position(|it| it.map(Head::Constructor) == head(term));
        let mut digits = Vec::new();
        while head(term) == special.decimal.map(Head::Constructor) {
            digits.push(digit(self.terms.operands(term)[1])?);
            term = self.terms.operands(term)[0];
        }
        digits.push(digit(term).filter(|&first| first != 0)?);
        Some(digits.iter().rev().map(usize::to_string).collect())
    }

    /// Two texts side by side, with a space only if a symbol would otherwise span them.
    fn attach(&self, left: &str, right: &str) -> String {
        let both = format!("{left}{right}");
        let longest = self.notation.longest_symbol;
        let spans = (left.len().saturating_sub(longest)..left.len()).any(|start| {
            let mut ends = left.len() + 1..=both.len().min(start + longest);
            ends.any(|end| self.notation.symbols.contains_key(&both[start..end]))
        });
        if spans { format!("{left} {right}") } else { both }
    }

    fn may_be_applied(&self, function: TermId) -> bool {
        let name = self.notation.symbol_of(self.terms, function).map(|it| self.notation.name(it));
        // `-(A)` is a sign, and `t+(R)` is a sum.
        let looks_like_arithmetic = name.is_some_and(|name| {
            name == "-"
                || name.len() == 2
                    && name.starts_with(char::is_alphabetic)
                    && name.ends_with(['+', '*'])
        });
        !looks_like_arithmetic && !self.notation.is_number(self.terms, function)
    }

    fn application(&self, function: TermId, arguments: &[TermId]) -> Printed {
        let function = self.print(function).at_least(Level::Application).text;
        let arguments: Vec<_> =
            arguments.iter().map(|&argument| self.print(argument).text).collect();
        Printed::new(format!("{function}({})", arguments.join(", ")), Level::Application)
    }

    /// `( A F B )`
    fn operation(&self, term: TermId) -> Printed {
        let &[left, middle, right] = self.terms.operands(term) else {
            unreachable!("it has three")
        };
        match self.notation.symbol_of(self.terms, middle) {
            Some(symbol) if self.role(middle) == Role::Operation => {
                self.infix(term, self.notation.name(symbol))
            }
            _ if self.may_be_applied(middle) => self.application(middle, &[left, right]),
            _ => Printed::new(self.notation.theory.spell(self.terms, term), Level::Atom),
        }
    }

    /// A term whose first and last operands have the operator `name` between them.
    fn infix(&self, term: TermId, name: &str) -> Printed {
        let operands = self.terms.operands(term);
        let level = Level::of_operator(name);
        let [mut least_left, mut least_right] = level.operands();
        if level == Level::Unranked {
            least_left = if RANGES.contains(&name) { Level::Sum } else { Level::Sign };
            least_right = least_left;
        } else if level <= Level::Conjunction {
            // Without its inner brackets, `((ph /\ ps) /\ ch)` would be a conjunction of three.
            least_left = least_left.max(least_right);
        }
        let mut left = self.print(operands[0]).operand_at(least_left);
        let takes_operator = left.is_open_ended && level >= Level::Product;
        left = left.bracketed_if(takes_operator);
        let right = self.print(operands[operands.len() - 1]).operand_at(least_right);
        let text = match name {
            "^" if self.attach("^", &right.text).len() == 1 + right.text.len() => {
                let power = format!("^{}", right.text);
                let is_one_word =
                    self.attach(&left.text, &power).len() == left.text.len() + power.len();
                if is_one_word {
                    left.text + &power
                } else {
                    format!("{} ^ {}", left.text, right.text)
                }
            }
            "x." => format!("{} * {}", left.text, right.text),
            _ => format!("{} {name} {}", left.text, right.text),
        };
        let whole = Printed { is_open_ended: right.is_open_ended, ..Printed::new(text, level) };
        // An interval is easier to see in brackets.
        whole.bracketed_if(RANGES.contains(&name))
    }

    /// `A R B`
    fn relation(&self, term: TermId) -> Printed {
        let &[left, middle, right] = self.terms.operands(term) else {
            unreachable!("it has three")
        };
        let is_known = self.role(middle) == Role::Relation;
        let mut middle = self.print(middle);
        if middle.text == "<_" {
            middle.text = "<=".into();
        } else if !is_known {
            let needs_brackets = middle.text == "*";
            middle = middle.operand_at(Level::Prefix).bracketed_if(needs_brackets);
        }
        // After a letter, a sign would be read as a difference.
        let right = self.print(right);
        let starts_with_sign = !is_known && right.text.starts_with('-');
        let right = right.bracketed_if(starts_with_sign);
        let text = format!("{} {} {}", self.print(left).text, middle.text, right.text);
        Printed::new(text, Level::Atom)
    }

    /// Any other syntax axiom, piece by piece.
    fn pieces(&self, label: LabelId, operands: &[TermId]) -> Printed {
        let notation = self.notation;
        let constructor = self.notation.constructor(label);
        let mut whole = Printed::new(String::new(), Level::Atom);
        let mut operands = operands.iter();
        let mut previous = "(";
        let mut follows_operand = false;
        for (index, &piece) in constructor.pieces.iter().enumerate() {
            let (name, part) = match piece {
                Piece::Constant(symbol) => {
                    let name = notation.name(symbol);
                    let text = if name == "=/=" { "!=" } else { name };
                    (name, Printed::new(text.to_owned(), Level::Atom))
                }
                Piece::Operand(_) => {
                    let operand = *operands.next().expect("there is an operand for each piece");
                    let mut level = notation.operand_level(constructor, index);
                    if level == Level::Unranked {
                        // A reader of the text needs to see where a domain ends.
                        level = Level::Prefix;
                    } else if Some(label) == notation.special.converse {
                        level = Level::Atom;
                    }
                    let part = self.print(operand).at_least(level);
                    let looks_like_difference = follows_operand
                        && part.text.starts_with('-')
                        && !part.text.starts_with("-. ");
                    ("", part.bracketed_if(looks_like_difference))
                }
            };
            let is_call = name == "(" && index == 1 && !follows_operand;
            whole.text = if ["(", "{", "`'"].contains(&previous)
                || [")", "}", ","].contains(&name)
                || is_call
            {
                self.attach(&whole.text, &part.text)
            } else {
                format!("{} {}", whole.text, part.text)
            };
            whole.is_open_ended = part.is_open_ended;
            (previous, follows_operand) = (name, name.is_empty());
        }
        let ends_with_class =
            constructor.pieces.last().copied() == notation.class.map(Piece::Operand);
        if ends_with_class && Some(constructor.sort) == notation.class {
            if Some(label) != notation.special.converse {
                whole.level = Level::Prefix;
            }
            whole.is_open_ended |= notation.binds(constructor);
        } else {
            whole.is_open_ended = false;
        }
        whole
    }
}
