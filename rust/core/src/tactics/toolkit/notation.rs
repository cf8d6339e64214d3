//! Takes terms apart and builds them, by the names that set.mm gives its notation.

use rustc_hash::FxHashMap;

use super::Toolkit;
use crate::database::LabelId;
use crate::term::{Head, TermId, Theory};

/// Constants, after the name of the syntax that applies them. The last kind stands alone.
const CONSTANTS: [(&str, &str); 4] = [
    ("relation", "< <_ > >_ ||"),
    ("operation", "+ x. - / ^ ^c mod gcd lcm _C logb ... ..^ (,) [,] [,) (,]"),
    ("`", "abs sqrt |_ |^ ! exp log sin cos tan Re Im * # ZZ>="),
    ("", "0 1 2 3 4 5 6 7 8 9 10 _i _pi _e NN NN0 ZZ QQ RR+ RR RR* CC Prime Fin _V (/)"),
];
/// Further syntax, each with a name and its signature.
const COMPOUNDS: &[(&str, &str)] = &[
    ("operation", "class ( class0 class1 class2 )"),
    ("relation", "wff class0 class1 class2"),
    ("`", "class ( class0 ` class1 )"),
    ("setvar", "class setvar0"),
    (";", "class ; class0 class1"),
    ("-u", "class -u class0"),
    ("=", "wff class0 = class1"),
    ("=/=", "wff class0 =/= class1"),
    ("e.", "wff class0 e. class1"),
    ("e/", "wff class0 e/ class1"),
    ("C_", "wff class0 C_ class1"),
    ("u.", "class ( class0 u. class1 )"),
    ("i^i", "class ( class0 i^i class1 )"),
    (r"\", r"class ( class0 \ class1 )"),
    ("singleton", "class { class0 }"),
    ("pair", "class { class0 , class1 }"),
    ("triple", "class { class0 , class1 , class2 }"),
    ("-->", "wff class0 : class1 --> class2"),
    ("|->", "class ( setvar0 e. class1 |-> class2 )"),
    ("rab", "class { setvar0 e. class1 | wff2 }"),
    ("if", "class if ( wff0 , class1 , class2 )"),
    ("sum_", "class sum_ setvar0 e. class1 class2"),
    ("prod_", "class prod_ setvar0 e. class1 class2"),
    ("T.", "wff T."),
    ("F.", "wff F."),
    ("-.", "wff -. wff0"),
    ("->", "wff ( wff0 -> wff1 )"),
    ("<->", "wff ( wff0 <-> wff1 )"),
    ("and", r"wff ( wff0 /\ wff1 )"),
    ("or", r"wff ( wff0 \/ wff1 )"),
    ("xor", r"wff ( wff0 \/_ wff1 )"),
    ("nand", r"wff ( wff0 -/\ wff1 )"),
    ("and3", r"wff ( wff0 /\ wff1 /\ wff2 )"),
    ("or3", r"wff ( wff0 \/ wff1 \/ wff2 )"),
    ("A.", "wff A. setvar0 e. class1 wff2"),
    ("E.", "wff E. setvar0 e. class1 wff2"),
    ("F/", "wff F/ setvar0 wff1"),
    ("F/_", "wff F/_ setvar0 class1"),
];

/// The syntax axioms that the database has of these.
pub struct Notation {
    entries: FxHashMap<LabelId, Entry>,
    labels: FxHashMap<&'static str, LabelId>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    name: &'static str,
    /// The name of the syntax that applies this constant, if any does.
    applied_by: &'static str,
}

impl Notation {
    pub fn new(theory: &Theory) -> Self {
        let constants = CONSTANTS.iter().flat_map(|&(applied_by, names)| {
            names.split(' ').map(move |name| (Entry { name, applied_by }, format!("class {name}")))
        });
        let compounds =
            COMPOUNDS.iter().map(|&(name, text)| (Entry { name, applied_by: "" }, text.into()));
        let found = |(entry, text): (_, String)| Some((theory.find_constructor(&text)?, entry));
        let entries: FxHashMap<_, Entry> = constants.chain(compounds).filter_map(found).collect();
        Self {
            labels: entries.iter().map(|(&label, entry)| (entry.name, label)).collect(),
            entries,
        }
    }
}

/// A term as a name and operands. `( A + B )` is `+` of two, and ``( abs ` A )`` is `abs` of one.
/// A name always comes with its usual number of operands. It is empty for a variable, for unknown
/// notation, and for a function that is not applied.
#[derive(Clone, Copy)]
pub struct View {
    pub name: &'static str,
    operands: [TermId; 3],
    count: usize,
}

impl View {
    pub fn parts(&self) -> (&'static str, &[TermId]) {
        (self.name, &self.operands[..self.count])
    }
}

impl Toolkit<'_, '_> {
    fn entry(&self, term: TermId) -> Entry {
        let Head::Constructor(label) = self.node(term).head else { return Entry::default() };
        self.memory.notation.entries.get(&label).copied().unwrap_or_default()
    }

    /// The name of the term's own syntax axiom.
    pub fn name(&self, term: TermId) -> &'static str {
        self.entry(term).name
    }

    pub fn view(&self, term: TermId) -> View {
        let (own, operands) = (self.entry(term), self.call.context.terms.operands(term));
        let applies = |constant| self.entry(constant).applied_by == own.name;
        let view = |name, parts: &[TermId]| {
            let mut operands = [TermId::default(); 3];
            operands[..parts.len()].copy_from_slice(parts);
            View { name, operands, count: parts.len() }
        };
        match (own.name, operands) {
            _ if own.name.is_empty() || !own.applied_by.is_empty() => view("", &[]),
            ("operation" | "relation", &[a, middle, b]) if applies(middle) => {
                view(self.name(middle), &[a, b])
            }
            ("`", &[function, a]) if applies(function) => view(self.name(function), &[a]),
            _ => view(own.name, operands),
        }
    }

    /// The term with this view.
    pub fn make(&mut self, name: &str, operands: &[TermId]) -> Option<TermId> {
        let label = *self.memory.notation.labels.get(name)?;
        let constructor = self.call.theory.grammar.constructor(label)?;
        let (head, terms) = (Head::Constructor(label), &mut self.call.context.terms);
        if constructor.operands.len() == operands.len() {
            return Some(terms.intern(head, constructor.key, operands));
        }
        let constant = terms.intern(head, constructor.key, &[]);
        match (self.entry(constant).applied_by, operands) {
            (syntax @ "`", &[a]) => self.make(syntax, &[constant, a]),
            (syntax, &[a, b]) => self.make(syntax, &[a, constant, b]),
            _ => None,
        }
    }

    /// `term e. set`
    pub fn membership(&mut self, term: TermId, set: &str) -> Option<TermId> {
        let set = self.make(set, &[])?;
        self.make("e.", &[term, set])
    }

    /// The operands as they are written, whatever the notation.
    pub fn operands(&self, term: TermId) -> Vec<TermId> {
        self.call.context.terms.operands(term).to_vec()
    }

    /// `term` with other operands.
    pub fn rebuilt(&mut self, term: TermId, operands: &[TermId]) -> TermId {
        let node = self.node(term);
        self.call.context.terms.intern(node.head, node.key, operands)
    }

    /// Whether `term` is a variable of the sort that notation binds.
    pub fn is_setvar(&self, term: TermId) -> bool {
        let (theory, Head::Rigid(floating)) = (self.call.theory, self.node(term).head) else {
            return false;
        };
        let class_of = self
            .memory
            .notation
            .labels
            .get("setvar")
            .and_then(|&label| theory.grammar.constructor(label));
        class_of.is_some_and(|cv| {
            cv.operands[0] == theory.grammar.variable_sort(&theory.database, floating)
        })
    }

    /// Whether the theorem lets a lemma treat the variables of two terms as disjoint.
    pub fn are_disjoint(&self, a: TermId, b: TermId) -> bool {
        self.node(b).rigid & !self.call.context.disjoint_from(self.node(a).rigid) == 0
    }

    /// A set variable that is disjoint from `term` and from all that is assumed.
    pub fn fresh_setvar(&mut self, term: TermId) -> Option<TermId> {
        let theory = self.call.theory;
        let (database, theorem) = (&*theory.database, &theory[self.call.context.theorem]);
        let sort =
            theory.grammar.constructor(*self.memory.notation.labels.get("setvar")?)?.operands[0];
        let is_dummy = |label: &LabelId| {
            theory.grammar.variable_sort(database, *label) == sort
                && theorem.variables.iter().all(|own| own.0 != *label)
        };
        self.call.context.variables_in_scope(theory).into_iter().filter(is_dummy).find_map(
            |label| {
                let variable = theory.grammar.rigid(database, &mut self.call.context.terms, label);
                let mut others = self.antecedent(self.scope).into_iter().chain([term]);
                others.all(|other| self.are_disjoint(variable, other)).then_some(variable)
            },
        )
    }
}
