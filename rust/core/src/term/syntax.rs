//! The one table of set.mm's notation that the prover knows.
//!
//! Each entry is found by its [signature](super::grammar::signature), never by its label. Any of
//! them may be absent from a database, which costs strength and never soundness. The table belongs
//! to the [`Theory`], because every layer needs at least its implication.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Grammar, Head, Sort, TermId, Terms, Theory};
use crate::database::{Database, LabelId};
use crate::hash;

pub type Formulas = SmallVec<[TermId; 4]>;

/// Class constants, after the name of the syntax that applies them. The last kind stands alone.
const CONSTANTS: [(&str, &str); 4] = [
    ("relation", "< <_ > >_ ||"),
    ("operation", "+ x. - / ^ ^c mod gcd lcm _C logb ... ..^ (,) [,] [,) (,]"),
    ("`", "abs sqrt |_ |^ ! exp log sin cos tan Re Im * # ZZ>="),
    ("", "0 1 2 3 4 5 6 7 8 9 10 _i _pi _e NN NN0 ZZ QQ RR+ RR RR* CC Prime Fin _V (/) +oo -oo"),
];

/// All other notation, each with a name and its signature.
const COMPOUNDS: &[(&str, &str)] = &[
    // Connectives.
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
    // Quantifiers. The short names are for those with a domain, which are the common ones.
    ("A.", "wff A. setvar0 e. class1 wff2"),
    ("E.", "wff E. setvar0 e. class1 wff2"),
    ("E!", "wff E! setvar0 e. class1 wff2"),
    ("E*", "wff E* setvar0 e. class1 wff2"),
    ("all", "wff A. setvar0 wff1"),
    ("some", "wff E. setvar0 wff1"),
    ("exactly one", "wff E! setvar0 wff1"),
    ("at most one", "wff E* setvar0 wff1"),
    ("F/", "wff F/ setvar0 wff1"),
    ("F/_", "wff F/_ setvar0 class1"),
    ("[.", "wff [. class0 / setvar1 ]. wff2"),
    ("[_", "class [_ class0 / setvar1 ]_ class2"),
    // Atomic formulas.
    ("=", "wff class0 = class1"),
    ("=/=", "wff class0 =/= class1"),
    ("e.", "wff class0 e. class1"),
    ("e/", "wff class0 e/ class1"),
    ("C_", "wff class0 C_ class1"),
    ("relation", "wff class0 class1 class2"),
    ("-->", "wff class0 : class1 --> class2"),
    ("Fn", "wff class0 Fn class1"),
    // Classes that bind a variable.
    ("abstraction", "class { setvar0 | wff1 }"),
    ("rab", "class { setvar0 e. class1 | wff2 }"),
    ("|->", "class ( setvar0 e. class1 |-> class2 )"),
    ("mpo", "class ( setvar0 e. class1 , setvar2 e. class3 |-> class4 )"),
    ("U_", "class U_ setvar0 e. class1 class2"),
    ("|^|_", "class |^|_ setvar0 e. class1 class2"),
    ("sum_", "class sum_ setvar0 e. class1 class2"),
    ("prod_", "class prod_ setvar0 e. class1 class2"),
    ("S.", "class S. class0 class1 _d setvar2"),
    // Other classes.
    ("setvar", "class setvar0"),
    ("operation", "class ( class0 class1 class2 )"),
    ("`", "class ( class0 ` class1 )"),
    (";", "class ; class0 class1"),
    ("-u", "class -u class0"),
    ("if", "class if ( wff0 , class1 , class2 )"),
    ("u.", "class ( class0 u. class1 )"),
    ("i^i", "class ( class0 i^i class1 )"),
    (r"\", r"class ( class0 \ class1 )"),
    ("X.", "class ( class0 X. class1 )"),
    ("singleton", "class { class0 }"),
    ("pair", "class { class0 , class1 }"),
    ("triple", "class { class0 , class1 , class2 }"),
    ("<.", "class <. class0 , class1 >."),
];

/// The most operands of an entry.
const MAX_OPERANDS: usize = 5;

/// A syntax axiom. One that the database lacks has a head that no term has.
#[derive(Clone, Copy)]
pub struct Operator {
    pub head: Head,
    pub key: u32,
}

impl Operator {
    #[inline]
    pub fn of(self, terms: &mut Terms, operands: &[TermId]) -> TermId {
        terms.intern(self.head, self.key, operands)
    }

    #[inline]
    pub fn heads(self, terms: &Terms, term: TermId) -> bool {
        terms[term].head == self.head
    }

    #[inline]
    pub fn sides(self, terms: &Terms, term: TermId) -> Option<[TermId; 2]> {
        terms.pair(term, self.head)
    }

    pub fn exists(self) -> bool {
        self.head != ABSENT
    }
}

const ABSENT: Head = Head::Constructor(LabelId(u32::MAX));

#[derive(Clone, Copy, Default)]
struct Named {
    name: &'static str,
    role: Applying,
}

/// How an entry takes part in applications such as `( A + B )`.
#[derive(Clone, Copy, Default)]
enum Applying {
    #[default]
    Plain,
    /// It is the syntax of such an application, by its place in [`CONSTANTS`].
    Applies(u8),
    /// It is a constant that this syntax applies.
    AppliedBy(u8),
}

/// The entries of the table that one database has. The fields repeat those that a search meets at
/// every step, so that it need not look them up.
pub struct Syntax {
    pub implies: Operator,
    pub and: Operator,
    pub and3: Operator,
    pub iff: Operator,
    pub truth: Operator,
    pub equals: Operator,
    pub member: Operator,
    pub all: Operator,
    pub all_in: Operator,
    /// A set variable as a class.
    pub as_class: Operator,
    pub universe: Operator,
    pub formula: Sort,
    pub setvar: Option<Sort>,
    pub class: Option<Sort>,
    /// The entries, and by label the place of its entry. The first entry has no name.
    names: Vec<Named>,
    places: Vec<u16>,
    labels: FxHashMap<&'static str, LabelId>,
}

/// A term as a name and operands. `( A + B )` is `+` of two, and ``( abs ` A )`` is `abs` of one.
/// A name always comes with its usual number of operands. It is empty for a variable, for unknown
/// notation, and for a function that is not applied.
#[derive(Clone, Copy, Default)]
pub struct Compound {
    pub name: &'static str,
    operands: [TermId; MAX_OPERANDS],
    count: usize,
}

impl Compound {
    #[inline]
    fn new(name: &'static str, parts: &[TermId]) -> Self {
        let operands = std::array::from_fn(|place| parts.get(place).copied().unwrap_or_default());
        Self { name, operands, count: parts.len() }
    }

    #[inline]
    pub fn parts(&self) -> (&'static str, &[TermId]) {
        (self.name, &self.operands[..self.count])
    }
}

impl Syntax {
    /// `constructors` has the syntax axioms by the hashes of their signatures.
    pub(super) fn new(
        database: &Database,
        grammar: &Grammar,
        constructors: &FxHashMap<u32, LabelId>,
    ) -> Self {
        let mut names = vec![Named::default()];
        let mut places = Vec::new();
        let mut labels = FxHashMap::default();
        let mut add = |named: Named, signature: &str| {
            if let Some(&label) = constructors.get(&(hash::text(signature) as u32)) {
                places.resize(places.len().max(label.index() + 1), 0);
                places[label.index()] = names.len() as u16;
                names.push(named);
                labels.insert(named.name, label);
            }
        };
        for (place, (applied_by, constants)) in (0..).zip(CONSTANTS) {
            let role =
                if applied_by.is_empty() { Applying::Plain } else { Applying::AppliedBy(place) };
            for name in constants.split(' ') {
                add(Named { name, role }, &format!("class {name}"));
            }
        }
        for &(name, signature) in COMPOUNDS {
            let place = CONSTANTS.iter().position(|it| it.0 == name);
            let role = place.map_or(Applying::Plain, |place| Applying::Applies(place as u8));
            add(Named { name, role }, signature);
        }
        let operator = |name| {
            let found = labels.get(name).and_then(|&it| Some((it, grammar.constructor(it)?.key)));
            match found {
                Some((label, key)) => Operator { head: Head::Constructor(label), key },
                None => Operator { head: ABSENT, key: 0 },
            }
        };
        let sort = |name| grammar.sort(database.symbol(name)?);
        Self {
            implies: operator("->"),
            and: operator("and"),
            and3: operator("and3"),
            iff: operator("<->"),
            truth: operator("T."),
            equals: operator("="),
            member: operator("e."),
            all: operator("all"),
            all_in: operator("A."),
            as_class: operator("setvar"),
            universe: operator("_V"),
            formula: grammar.formula,
            setvar: sort("setvar"),
            class: sort("class"),
            names,
            places,
            labels,
        }
    }

    /// Whether the database has `->`, `/\` and `<->`, which the clause view needs.
    pub fn has_connectives(&self) -> bool {
        self.implies.exists() && self.and.exists() && self.iff.exists()
    }

    #[inline]
    fn named(&self, terms: &Terms, term: TermId) -> Named {
        let Head::Constructor(label) = terms[term].head else { return Named::default() };
        self.entry(label)
    }

    #[inline]
    fn entry(&self, label: LabelId) -> Named {
        self.names[self.places.get(label.index()).map_or(0, |&place| place.into())]
    }

    /// The name of the term's own syntax axiom. That of `( A + B )` is `operation`.
    #[inline]
    pub fn name(&self, terms: &Terms, term: TermId) -> &'static str {
        self.named(terms, term).name
    }

    #[inline]
    pub fn read(&self, terms: &Terms, term: TermId) -> Compound {
        let own = self.named(terms, term);
        let operands = terms.operands(term);
        let (place, constant, arguments) = match (own.role, operands) {
            (Applying::Applies(place), &[a, middle, b]) => (place, middle, &[a, b][..]),
            (Applying::Applies(place), &[function, a]) => (place, function, &[a][..]),
            (Applying::Plain, _) if !own.name.is_empty() => {
                return Compound::new(own.name, operands);
            }
            _ => return Compound::default(),
        };
        match self.named(terms, constant) {
            Named { name, role: Applying::AppliedBy(by) } if by == place => {
                Compound::new(name, arguments)
            }
            _ => Compound::new(own.name, operands),
        }
    }

    /// The term with this [`Compound`], unless the theory lacks that notation.
    pub fn make(
        &self,
        theory: &Theory,
        terms: &mut Terms,
        name: &str,
        operands: &[TermId],
    ) -> Option<TermId> {
        let label = *self.labels.get(name)?;
        let constructor = theory.grammar.constructor(label)?;
        let head = Head::Constructor(label);
        if constructor.operands.len() == operands.len() {
            return Some(terms.intern(head, constructor.key, operands));
        }
        let constant = terms.intern(head, constructor.key, &[]);
        let Applying::AppliedBy(place) = self.entry(label).role else { return None };
        match (CONSTANTS[usize::from(place)].0, operands) {
            ("`", &[a]) => self.make(theory, terms, "`", &[constant, a]),
            (applied_by, &[a, b]) => self.make(theory, terms, applied_by, &[a, constant, b]),
            _ => None,
        }
    }

    #[inline]
    pub fn is_conjunction(&self, terms: &Terms, term: TermId) -> bool {
        self.and.heads(terms, term) || self.and3.heads(terms, term)
    }

    /// The parts of a conjunction that are no conjunctions themselves.
    pub fn leaves(&self, terms: &Terms, term: TermId) -> Formulas {
        if !self.is_conjunction(terms, term) {
            return Formulas::from_slice(&[term]);
        }
        terms.operands(term).iter().flat_map(|&part| self.leaves(terms, part)).collect()
    }

    /// The formulas joined from the left, unless there are none.
    pub fn conjoin(&self, terms: &mut Terms, formulas: &[TermId]) -> Option<TermId> {
        formulas.iter().copied().reduce(|earlier, next| self.and.of(terms, &[earlier, next]))
    }

    /// A conjunct of `term`, or one direction of it if it is an equivalence.
    pub fn part(&self, terms: &mut Terms, term: TermId, number: u8) -> Option<TermId> {
        match self.iff.sides(terms, term) {
            Some([a, b]) if number == 0 => Some(self.implies.of(terms, &[a, b])),
            Some([a, b]) => Some(self.implies.of(terms, &[b, a])),
            None if self.is_conjunction(terms, term) => {
                terms.operands(term).get(usize::from(number)).copied()
            }
            None => None,
        }
    }

    /// The sides of an equation. Here and in `logic`, an equivalence counts as one.
    #[inline]
    pub fn equation(&self, terms: &Terms, term: TermId) -> Option<[TermId; 2]> {
        self.equals.sides(terms, term).or_else(|| self.iff.sides(terms, term))
    }

    /// An equation with its sides swapped.
    pub fn flipped(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        let [left, right] = self.equation(terms, term)?;
        Some(terms.rebuilt(term, &[right, left]))
    }

    /// The equation between two classes or two formulas.
    pub fn equate(&self, theory: &Theory, terms: &mut Terms, sides: [TermId; 2]) -> TermId {
        let is_formula = theory.sort_of(terms, sides[0]) == self.formula;
        let relation = if is_formula { self.iff } else { self.equals };
        relation.of(terms, &sides)
    }

    /// Whether `term` is a variable of the sort that notation binds.
    pub fn is_setvar(&self, theory: &Theory, terms: &Terms, term: TermId) -> bool {
        !matches!(terms[term].head, Head::Constructor(_))
            && Some(theory.sort_of(terms, term)) == self.setvar
    }

    /// The set variables that the head of `term` binds.
    pub fn binders(&self, theory: &Theory, terms: &Terms, term: TermId) -> Formulas {
        if self.as_class.heads(terms, term) {
            return Formulas::new();
        }
        let operands = terms.operands(term).iter().copied();
        operands.filter(|&operand| self.is_setvar(theory, terms, operand)).collect()
    }
}
