//! Propositional logic, and the Boolean algebra of classes.
//!
//! A search over truth values first finds a tree of case splits in which every leaf makes the goal
//! true or a given fact false. Only then are steps written, by evaluating that formula in each leaf.

use super::{Fact, Reasoner, Rule, introduction};
use crate::term::TermId;

/// Notation that is an abbreviation, by its name or by the name of the class after `e.`.
const EXPANSIONS: &[(&str, &str)] = &[
    ("and3", r"=> ( ( ph /\ ps /\ ch ) <-> ( ( ph /\ ps ) /\ ch ) )"),
    ("or3", r"=> ( ( ph \/ ps \/ ch ) <-> ( ( ph \/ ps ) \/ ch ) )"),
    ("xor", r"=> ( ( ph \/_ ps ) <-> -. ( ph <-> ps ) )"),
    ("nand", r"=> ( ( ph -/\ ps ) <-> -. ( ph /\ ps ) )"),
    ("<->", r"=> ( ( ph <-> ps ) <-> ( ( ph -> ps ) /\ ( ps -> ph ) ) )"),
    ("=/=", "=> ( A =/= B <-> -. A = B )"),
    ("e/", "=> ( A e/ B <-> -. A e. B )"),
    ("u.", r"=> ( A e. ( B u. C ) <-> ( A e. B \/ A e. C ) )"),
    ("i^i", r"=> ( A e. ( B i^i C ) <-> ( A e. B /\ A e. C ) )"),
    (r"\", r"=> ( A e. ( B \ C ) <-> ( A e. B /\ -. A e. C ) )"),
];

/// A formula whose atoms are numbered.
enum Proposition {
    Atom(usize),
    Constant(bool),
    Not(Box<Proposition>),
    And(Box<[Proposition; 2]>),
    Or(Box<[Proposition; 2]>),
    Same(Box<[Proposition; 2]>),
}

/// By atom, its truth value if it has one.
type TruthRow = [Option<bool>];

impl Proposition {
    /// Adds to the number of times that each atom occurs.
    fn count_atoms(&self, counts: &mut [usize]) {
        match self {
            Self::Atom(atom) => counts[*atom] += 1,
            Self::Constant(_) => {}
            Self::Not(inner) => inner.count_atoms(counts),
            Self::And(sides) | Self::Or(sides) | Self::Same(sides) => {
                sides[0].count_atoms(counts);
                sides[1].count_atoms(counts);
            }
        }
    }

    /// Whether atoms that occur nowhere else can give it this truth value, whatever the others are.
    fn is_free_to_be(&self, truth: bool, counts: &[usize]) -> bool {
        match self {
            Self::Atom(atom) => counts[*atom] == 1,
            Self::Constant(own) => *own == truth,
            Self::Not(inner) => inner.is_free_to_be(!truth, counts),
            Self::Same(sides) => sides
                .iter()
                .any(|side| side.is_free_to_be(true, counts) && side.is_free_to_be(false, counts)),
            Self::And(sides) | Self::Or(sides) => {
                let [first, second] = sides.each_ref().map(|it| it.is_free_to_be(truth, counts));
                let one_decides = matches!(self, Self::Or(_)) == truth;
                if one_decides { first || second } else { first && second }
            }
        }
    }

    /// Its truth value, or else an atom that it still depends on.
    fn truth(&self, row: &TruthRow) -> Result<bool, usize> {
        match self {
            Self::Atom(atom) => row[*atom].ok_or(*atom),
            Self::Constant(truth) => Ok(*truth),
            Self::Not(inner) => inner.truth(row).map(|truth| !truth),
            Self::Same(sides) => Ok(sides[0].truth(row)? == sides[1].truth(row)?),
            Self::And(sides) | Self::Or(sides) => {
                let deciding = Ok(matches!(self, Self::Or(_)));
                match sides[0].truth(row) {
                    first if first == deciding => first,
                    first => Some(sides[1].truth(row))
                        .filter(|second| *second == deciding || first.is_ok())
                        .unwrap_or(first),
                }
            }
        }
    }
}

enum CaseTree {
    /// The formula with this number is true. The first is the goal, and the others are the
    /// negations of given facts.
    Leaf(usize),
    /// An atom, with the trees for where it is true and where it is false.
    Split(usize, Box<[CaseTree; 2]>),
}

pub struct TruthTable;

impl Rule for TruthTable {
    fn name(&self) -> &'static str {
        "truth table"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        let connectives = ["->", "<->", "-.", "and", "and3", "or", "or3", "xor", "nand"];
        connectives.contains(&cx.name(goal)).then_some(cx.settings.tactics.logic_cost)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (!introduction::is_introduced(cx, formula)).then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.with_share(2, |cx| by_truth_table(cx, formula))
    }
}

pub struct ClassAlgebra;

impl Rule for ClassAlgebra {
    fn name(&self) -> &'static str {
        "algebra of classes"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        self.effort(cx, cx.claim(goal)).map(|_| cx.settings.tactics.logic_cost)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        let is_boolean = |&term: &TermId| matches!(cx.name(term), "u." | "i^i" | r"\");
        match cx.read(formula).parts() {
            ("C_", _) => Some(1),
            ("=", sides) if sides.iter().any(is_boolean) => Some(1),
            _ => None,
        }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_members(cx, formula)
    }
}

/// Proves a goal that follows from what is given by propositional logic alone.
pub fn by_truth_table(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut atoms = Vec::new();
    let claim = read_formula(cx, goal, &mut atoms);
    let mut given = cx.given();
    given.retain(|fact| !matches!(cx.name(fact.formula), "and" | "and3"));
    // A simple fact settles its atoms soonest.
    given.sort_by_key(|fact| cx.node(fact.formula).size);
    let read: Vec<_> = given.iter().map(|it| read_formula(cx, it.formula, &mut atoms)).collect();
    let mut counts = vec![0; atoms.len()];
    for formula in read.iter().chain([&claim]) {
        formula.count_atoms(&mut counts);
    }
    let mut formulas = vec![claim];
    let mut facts = Vec::new();
    let mut size = usize::from(cx.node(goal).size);
    for (fact, formula) in given.into_iter().zip(read) {
        // A fact that can always be made true rules out no case.
        if !formula.is_free_to_be(true, &counts) {
            formulas.push(Proposition::Not(formula.into()));
            facts.push(fact);
            size += usize::from(cx.node(fact.formula).size);
        }
    }
    cx.burn(5 * atoms.len())?;
    let tree = grow(cx, &formulas, &mut vec![None; atoms.len()], size)?;
    follow(cx, &tree, goal, &atoms, &facts, &mut vec![None; atoms.len()])
}

/// Proves a formula or its negation, where `decide` settles enough of its atoms.
pub fn decide_by_atoms(
    cx: &mut Reasoner,
    term: TermId,
    decide: impl Fn(&mut Reasoner, TermId) -> Option<(Fact, bool)>,
) -> Option<(Fact, bool)> {
    let mut atoms = Vec::new();
    let formula = read_formula(cx, term, &mut atoms);
    let mut row = vec![None; atoms.len()];
    loop {
        match formula.truth(&row) {
            Ok(truth) => return Some((evaluate_formula(cx, term, &atoms, &row)?, truth)),
            Err(atom) => {
                let (fact, truth) = decide(cx, atoms[atom])?;
                cx.record(fact.id);
                row[atom] = Some(truth);
            }
        }
    }
}

fn expansion(cx: &Reasoner, formula: TermId) -> Option<&'static str> {
    let name = match cx.read(formula).parts() {
        ("e.", &[_, class]) => cx.name(class),
        (name, _) => name,
    };
    EXPANSIONS.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// The rule that settles a formula without atoms, and the formula's truth value.
fn constant(cx: &Reasoner, formula: TermId) -> Option<(&'static str, bool)> {
    match cx.read(formula).parts() {
        ("T.", _) => Some(("=> T.", true)),
        ("F.", _) => Some(("=> -. F.", false)),
        ("e.", &[_, class]) if cx.name(class) == "(/)" => Some(("=> -. A e. (/)", false)),
        ("e.", &[member, class]) if (cx.name(member), cx.name(class)) == ("setvar", "_V") => {
            Some(("=> x e. _V", true))
        }
        _ => None,
    }
}

fn read_formula(cx: &mut Reasoner, term: TermId, atoms: &mut Vec<TermId>) -> Proposition {
    let mut read = |cx: &mut Reasoner, part| read_formula(cx, part, atoms);
    match cx.read(term).parts() {
        ("-.", &[a]) => Proposition::Not(read(cx, a).into()),
        ("and", &[a, b]) => Proposition::And([read(cx, a), read(cx, b)].into()),
        ("or", &[a, b]) => Proposition::Or([read(cx, a), read(cx, b)].into()),
        ("->", &[a, b]) => {
            Proposition::Or([Proposition::Not(read(cx, a).into()), read(cx, b)].into())
        }
        ("<->", &[a, b]) => Proposition::Same([read(cx, a), read(cx, b)].into()),
        _ => match (
            constant(cx, term),
            expansion(cx, term).and_then(|rule| cx.rewritten(rule, term)),
        ) {
            (Some((_, truth)), _) => Proposition::Constant(truth),
            (_, Some(expanded)) => read(cx, expanded),
            _ => Proposition::Atom(atoms.iter().position(|&atom| atom == term).unwrap_or_else(
                || {
                    atoms.push(term);
                    atoms.len() - 1
                },
            )),
        },
    }
}

/// Splits on an atom that ends one branch at once if there is one, and else on one of the goal.
fn grow(
    cx: &mut Reasoner,
    formulas: &[Proposition],
    row: &mut TruthRow,
    size: usize,
) -> Option<CaseTree> {
    let leaf = |row: &TruthRow| formulas.iter().position(|formula| formula.truth(row) == Ok(true));
    if let Some(number) = leaf(row) {
        return Some(CaseTree::Leaf(number));
    }
    let open: Vec<_> = formulas.iter().filter_map(|formula| formula.truth(row).err()).collect();
    cx.burn(1 + size * open.len() / 8)?;
    let ends_a_branch = |&atom: &usize| {
        let ends = [true, false].into_iter().any(|truth| {
            row[atom] = Some(truth);
            leaf(row).is_some()
        });
        row[atom] = None;
        ends
    };
    let atom = open.iter().copied().find(ends_a_branch).or(open.first().copied())?;
    let mut branch = |truth| {
        row[atom] = Some(truth);
        grow(cx, formulas, row, size)
    };
    let branches = [branch(true)?, branch(false)?];
    row[atom] = None;
    Some(CaseTree::Split(atom, branches.into()))
}

fn follow(
    cx: &mut Reasoner,
    tree: &CaseTree,
    goal: TermId,
    atoms: &[TermId],
    facts: &[Fact],
    row: &mut TruthRow,
) -> Option<Fact> {
    let (atom, branches) = match tree {
        CaseTree::Leaf(0) => return evaluate_formula(cx, goal, atoms, row),
        CaseTree::Leaf(number) => {
            let fact = facts[number - 1];
            let denial = evaluate_formula(cx, fact.formula, atoms, row)?;
            return cx.conclude("ph & -. ph => ps", goal, &[fact, denial]);
        }
        CaseTree::Split(atom, branches) => (*atom, branches),
    };
    let cases = [atoms[atom], cx.make("-.", &[atoms[atom]])?];
    let mut branch = |cx: &mut Reasoner, case: usize| {
        row[atom] = Some(case == 0);
        let fact = follow(cx, &branches[case], goal, atoms, facts, row);
        row[atom] = None;
        fact
    };
    match cases.iter().position(|&case| cx.known(case).is_some()) {
        Some(case) => branch(cx, case),
        None => cx.by_cases(cases, branch, |cx, proofs| {
            cx.by("( ph -> ps ) & ( -. ph -> ps ) => ps", &proofs)
        }),
    }
}

fn truth_of(cx: &mut Reasoner, term: TermId, atoms: &[TermId], row: &TruthRow) -> Option<bool> {
    read_formula(cx, term, &mut atoms.to_vec()).truth(row).ok()
}

/// Proves a formula or its negation, whichever the row makes true.
fn evaluate_formula(
    cx: &mut Reasoner,
    term: TermId,
    atoms: &[TermId],
    row: &TruthRow,
) -> Option<Fact> {
    let truth = truth_of(cx, term, atoms, row)?;
    let goal = if truth { term } else { cx.make("-.", &[term])? };
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    let compound = cx.read(term);
    let (name, parts) = compound.parts();
    let is_connective = ["-.", "and", "or", "->", "<->"].contains(&name);
    let first = if is_connective { truth_of(cx, parts[0], atoms, row) } else { None };
    let (rule, needed) = match (name, truth, first) {
        ("-.", true, _) => return evaluate_formula(cx, parts[0], atoms, row),
        ("-.", false, _) => ("ph => -. -. ph", parts),
        ("and", true, _) => (r"ph & ps => ( ph /\ ps )", parts),
        ("and", false, Some(false)) => (r"-. ph => -. ( ph /\ ps )", &parts[..1]),
        ("and", false, _) => (r"-. ps => -. ( ph /\ ps )", &parts[1..]),
        ("or", true, Some(true)) => (r"ph => ( ph \/ ps )", &parts[..1]),
        ("or", true, _) => (r"ps => ( ph \/ ps )", &parts[1..]),
        ("or", false, _) => (r"-. ph & -. ps => -. ( ph \/ ps )", parts),
        ("->", true, Some(false)) => ("-. ph => ( ph -> ps )", &parts[..1]),
        ("->", true, _) => ("ps => ( ph -> ps )", &parts[1..]),
        ("->", false, _) => ("ph & -. ps => -. ( ph -> ps )", parts),
        ("<->", true, Some(true)) => ("ph & ps => ( ph <-> ps )", parts),
        ("<->", true, _) => ("-. ph & -. ps => ( ph <-> ps )", parts),
        _ => match constant(cx, term) {
            Some((rule, _)) => (rule, &[][..]),
            None => {
                let expanded = cx.rewrite(expansion(cx, term)?, term)?;
                let fact = evaluate_formula(cx, cx.result(expanded), atoms, row)?;
                return cx.carry_back(fact, truth, expanded);
            }
        },
    };
    let facts: Vec<_> =
        needed.iter().map(|&part| evaluate_formula(cx, part, atoms, row)).collect::<Option<_>>()?;
    cx.conclude(rule, goal, &facts)
}

/// Proves an inclusion or an equation of classes, by what it says of an arbitrary member.
pub fn by_members(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (name @ ("C_" | "="), &[a, b]) = cx.read(goal).parts() else { return None };
    let variable = cx.fresh_setvar(goal)?;
    let member = cx.make("setvar", &[variable])?;
    let sides = [cx.make("e.", &[member, a])?, cx.make("e.", &[member, b])?];
    let claim = cx.make(if name == "=" { "<->" } else { "->" }, &sides)?;
    let fact = cx.privately(|cx| {
        for fact in cx.given() {
            let rule = match cx.name(fact.formula) {
                "C_" => "B C_ C => ( A e. B -> A e. C )",
                "=" => "B = C => ( A e. B <-> A e. C )",
                _ => continue,
            };
            for fact in cx.by_with(rule, &[member], &[fact]).into_iter() {
                cx.learn(fact);
            }
        }
        by_truth_table(cx, claim)
    })?;
    cx.by(
        if name == "=" {
            "( x e. A <-> x e. B ) => A = B"
        } else {
            "( x e. A -> x e. B ) => A C_ B"
        },
        &[fact],
    )
}
