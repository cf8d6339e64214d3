//! How a theorem writes the parts of a structure: spelt out, as ``( +g ` G )``, or by a variable
//! that a hypothesis ``.+ = ( +g ` G )`` defines.
//!
//! In the statements of this folder, each part has a letter of its own. `G` is the structure, and
//! [`PARTS`] has the letters of its parts. `F` is a second structure, the scalars of a module or
//! the source of a homomorphism `H`, and [`SECOND_PARTS`] has its letters. `X`, `Y`, `Z` and `W`
//! are elements.

use smallvec::SmallVec;

use super::classes::{self, StructureKind};
use crate::logic::catalogue::Values;
use crate::rules::{Fact, Reasoner};
use crate::term::{Head, Piece, TermId};

/// The letter of each part, the name of its slot, and the pattern that spells it out.
const PARTS: [(u8, &str, &str); 11] = [
    (b'B', "Base", "( Base ` G )"),
    (b'P', "+g", "( +g ` G )"),
    (b'O', "0g", "( 0g ` G )"),
    (b'N', "invg", "( invg ` G )"),
    (b'D', "-g", "( -g ` G )"),
    (b'T', ".r", "( .r ` G )"),
    (b'U', "1r", "( 1r ` G )"),
    (b'S', ".s", "( .s ` G )"),
    (b'J', "join", "( join ` G )"),
    (b'A', "meet", "( meet ` G )"),
    (b'L', "le", "( le ` G )"),
];

/// The letter of each part of a second structure, and the letter that it has in the first.
const SECOND_PARTS: [(u8, u8); 7] = [
    (b'F', b'G'),
    (b'K', b'B'),
    (b'Q', b'P'),
    (b'E', b'O'),
    (b'M', b'N'),
    (b'R', b'T'),
    (b'I', b'U'),
];

/// A part of a structure, such as ``( +g ` G )``.
#[derive(Clone, Copy)]
pub(super) struct StructureSlot {
    pub name: &'static str,
    pub carrier: TermId,
}

/// The symbol of a term that is one constant.
pub(super) fn symbol<'a>(cx: &Reasoner<'_, 'a>, term: TermId) -> Option<&'a str> {
    let Head::Constructor(label) = cx.node(term).head else { return None };
    match *cx.theory.grammar.constructor(label)?.pieces {
        [Piece::Constant(symbol)] => Some(cx.theory.database.symbol_name(symbol)),
        _ => None,
    }
}

fn spelt_slot(cx: &Reasoner, term: TermId) -> Option<StructureSlot> {
    let ("`", &[function, carrier]) = cx.read(term).parts() else { return None };
    let symbol = symbol(cx, function)?;
    PARTS.iter().find(|part| part.1 == symbol).map(|part| StructureSlot { name: part.1, carrier })
}

/// The sides of the theorem's hypotheses that are equations with a variable on the left.
fn definitions<'c>(cx: &'c Reasoner) -> impl Iterator<Item = [TermId; 2]> + 'c {
    let equals = cx.theory.syntax.equals;
    let terms = &cx.context.terms;
    let equations = cx.context.hypotheses.iter().filter_map(move |it| equals.sides(terms, it.1));
    equations.filter(move |&[name, _]| matches!(terms[name].head, Head::Rigid(_)))
}

/// The part of a structure that a term stands for.
pub(super) fn slot_of(cx: &Reasoner, term: TermId) -> Option<StructureSlot> {
    if !matches!(cx.node(term).head, Head::Rigid(_)) {
        return spelt_slot(cx, term);
    }
    let [_, spelt] = definitions(cx).find(|&[name, _]| name == term)?;
    spelt_slot(cx, spelt)
}

/// Where the operation of a term stands among its operands, if it has one.
fn operator_place(cx: &Reasoner, term: TermId) -> Option<usize> {
    match cx.name(term) {
        "operation" => Some(1),
        "`" => Some(0),
        _ => None,
    }
}

/// The operation that a term applies, or the constant that it is.
pub(super) fn operation_of(cx: &Reasoner, term: TermId) -> Option<StructureSlot> {
    let operator = operator_place(cx, term).map(|place| cx.context.terms.operands(term)[place]);
    let slot = operator.and_then(|operator| slot_of(cx, operator));
    slot.or_else(|| slot_of(cx, term).filter(|slot| matches!(slot.name, "0g" | "1r")))
}

/// Whether a hypothesis names a structure's sum or join, or the goal is the theorem and one is
/// spelt out.
pub(super) fn theorem_has_operation(cx: &Reasoner) -> bool {
    let is_operation = |term| {
        spelt_slot(cx, term).is_some_and(|it| matches!(it.name, "+g" | ".r" | "join" | "le"))
    };
    if !cx.request.is_root {
        return definitions(cx).any(|[_, spelt]| is_operation(spelt));
    }
    let mut pending: Vec<_> = cx.context.hypotheses.iter().map(|it| it.1).collect();
    pending.push(cx.request.goal);
    while let Some(term) = pending.pop() {
        if is_operation(term) {
            return true;
        }
        pending.extend(cx.context.terms.operands(term));
    }
    false
}

/// The variable that stands for a term, or else the term.
pub(super) fn abbreviated(cx: &Reasoner, spelt: TermId) -> TermId {
    definitions(cx).find(|&[_, own]| own == spelt).map_or(spelt, |[name, _]| name)
}

/// The equation that writes the operation of a term, or the term itself, by the theorem's variable
/// for it.
pub(super) fn abbreviate(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let mut operands = cx.operands(term);
    let place = operator_place(cx, term).filter(|_| spelt_slot(cx, term).is_none());
    let spelt = place.map_or(term, |place| operands[place]);
    let name = abbreviated(cx, spelt);
    if name == spelt || spelt_slot(cx, spelt).is_none() {
        return None;
    }
    let definition = cx.equation(name, spelt)?;
    let definition = cx.known(definition)?;
    let mut new = name;
    if let Some(place) = place {
        operands[place] = name;
        new = cx.rebuilt(term, &operands);
    }
    cx.congruent(term, new, &[definition])
}

#[derive(Clone)]
pub(super) struct Structure {
    pub kind: StructureKind,
    /// What each capital letter stands for.
    letters: [Option<TermId>; 26],
    /// The scalars of a module, or the source of a homomorphism.
    pub second: Option<Box<Structure>>,
}

impl Structure {
    /// The structure of a class, if that is known to be a monoid or a lattice.
    pub fn new(cx: &mut Reasoner, carrier: TermId) -> Option<Self> {
        let kind = classes::kind_of(cx, carrier)?;
        let mut structure = Self { kind, letters: [None; 26], second: None };
        structure.set(b'G', Some(carrier));
        for (letter, _, pattern) in PARTS {
            let spelt = cx.build(pattern, &[carrier]);
            structure.set(letter, spelt.map(|spelt| abbreviated(cx, spelt)));
        }
        if kind.is_module {
            let scalars = classes::scalars(cx, carrier)?;
            let scalars = cx.nested(|cx| Self::new(cx, scalars))?;
            return Some(structure.with_second(scalars));
        }
        Some(structure)
    }

    pub fn with_second(mut self, second: Self) -> Self {
        for (letter, own) in SECOND_PARTS {
            self.set(letter, second.part(own));
        }
        self.second = Some(Box::new(second));
        self
    }

    pub fn set(&mut self, letter: u8, term: Option<TermId>) {
        self.letters[usize::from(letter - b'A')] = term;
    }

    pub fn part(&self, letter: u8) -> Option<TermId> {
        self.letters[usize::from(letter - b'A')]
    }

    /// The operands of `term`, if it applies the operation with this letter.
    pub fn operands(&self, cx: &Reasoner, letter: u8, term: TermId) -> Option<[TermId; 2]> {
        match cx.read(term).parts() {
            ("operation", &[a, operator, b]) if Some(operator) == self.part(letter) => Some([a, b]),
            _ => None,
        }
    }

    /// The operation with this letter, applied to two terms.
    pub fn join(&self, cx: &mut Reasoner, letter: u8, a: TermId, b: TermId) -> Option<TermId> {
        cx.make("operation", &[a, self.part(letter)?, b])
    }

    /// The values of a statement's variables, as far as they are parts of the structure.
    pub fn values(&self, statement: &str) -> Values {
        let words = statement.split(' ').map(str::as_bytes);
        let capitals = words.filter(|word| word.len() == 1 && word[0].is_ascii_uppercase());
        let mut letters: SmallVec<[u8; 64]> = capitals.map(|word| word[0]).collect();
        letters.sort_unstable();
        letters.dedup();
        letters.into_iter().map(|letter| self.part(letter)).collect()
    }

    /// The values that make the left side of a statement's conclusion into `term`.
    pub fn fit_left(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<Values> {
        let schema = cx.schema(statement)?;
        let mut values = self.values(statement);
        let fits = schema.conclusion.operands().first()?.fit(&cx.context.terms, term, &mut values);
        if fits { Some(values) } else { None }
    }

    /// Applies a statement whose conclusion has `term` on its left, and whose last premises are
    /// `facts`.
    pub fn by_left(
        &self,
        cx: &mut Reasoner,
        statement: &str,
        term: TermId,
        facts: &[Fact],
    ) -> Option<Fact> {
        let values = self.fit_left(cx, statement, term)?;
        self.apply(cx, statement, values, facts)
    }

    /// Applies a statement whose conclusion is `goal`, and whose last premises are `facts`.
    pub fn conclude(
        &self,
        cx: &mut Reasoner,
        statement: &str,
        goal: TermId,
        facts: &[Fact],
    ) -> Option<Fact> {
        let mut values = self.values(statement);
        if !cx.schema(statement)?.conclusion.fit(&cx.context.terms, goal, &mut values) {
            return None;
        }
        self.apply(cx, statement, values, facts)
    }

    fn apply(
        &self,
        cx: &mut Reasoner,
        statement: &str,
        mut values: Values,
        facts: &[Fact],
    ) -> Option<Fact> {
        let schema = cx.schema(statement)?;
        let first = schema.premises.len().checked_sub(facts.len())?;
        for (premise, fact) in schema.premises[first..].iter().zip(facts) {
            if !premise.fit(&cx.context.terms, fact.formula, &mut values) {
                return None;
            }
        }
        cx.apply_schema(&schema, &values, &mut |cx, number, formula| {
            if number < first { self.condition(cx, formula) } else { Some(facts[number - first]) }
        })
    }

    /// Proves a definition of a part, the class of the structure, or that a term is an element.
    fn condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        match cx.read(formula).parts() {
            ("=", &[a, b]) if a == b => cx.reflexive(a),
            ("e.", &[term, set]) if Some(set) == self.part(b'B') => self.member(cx, term),
            ("e.", &[term, set]) if Some(set) == self.part(b'K') => {
                self.second.as_ref()?.member(cx, term)
            }
            _ => cx.known(formula),
        }
    }
}
