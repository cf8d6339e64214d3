//! Propositional logic, and the Boolean algebra of classes.
//!
//! A search over truth values first finds a tree of case splits in which every leaf makes the goal
//! true or a given fact false. Only then are steps written, by evaluating that formula in each leaf.

use super::toolkit::{Fact, Toolkit};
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
enum Formula {
    Atom(usize),
    Constant(bool),
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
    Or(Box<[Formula; 2]>),
    Same(Box<[Formula; 2]>),
}

/// By atom, its truth value if it has one.
type Row = [Option<bool>];

impl Formula {
    /// Its truth value, or else an atom that it still depends on.
    fn truth(&self, row: &Row) -> Result<bool, usize> {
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

enum Tree {
    /// The formula with this number is true. The first is the goal, and the others are the
    /// negations of given facts.
    Leaf(usize),
    /// An atom, with the trees for where it is true and where it is false.
    Split(usize, Box<[Tree; 2]>),
}

impl Toolkit<'_, '_> {
    /// Proves a goal that follows from what is given by propositional logic alone.
    pub fn by_truth_table(&mut self, goal: TermId) -> Option<Fact> {
        let mut atoms = Vec::new();
        let mut formulas = vec![self.read_formula(goal, &mut atoms)];
        let mut facts = self.given();
        facts.retain(|fact| !matches!(self.name(fact.formula), "and" | "and3"));
        // A simple fact settles its atoms soonest.
        facts.sort_by_key(|fact| self.node(fact.formula).size);
        formulas.extend(
            facts
                .iter()
                .map(|fact| Formula::Not(self.read_formula(fact.formula, &mut atoms).into())),
        );
        let size = facts
            .iter()
            .map(|fact| fact.formula)
            .chain([goal])
            .map(|term| usize::from(self.node(term).size))
            .sum();
        let tree = self.grow(&formulas, &mut vec![None; atoms.len()], size)?;
        self.follow(&tree, goal, (&atoms, &facts), &mut vec![None; atoms.len()])
    }

    /// Proves a formula or its negation, where a calculation settles enough of its atoms.
    pub fn decide_by_atoms(&mut self, term: TermId) -> Option<(Fact, bool)> {
        let mut atoms = Vec::new();
        let (formula, mut row) = (self.read_formula(term, &mut atoms), vec![None; atoms.len()]);
        loop {
            match formula.truth(&row) {
                Ok(truth) => return Some((self.evaluate_formula(term, &atoms, &row)?, truth)),
                Err(atom) => {
                    let (fact, truth) = self.decide_by_calculation(atoms[atom], None)?;
                    self.record(fact);
                    row[atom] = Some(truth);
                }
            }
        }
    }

    fn expansion(&self, formula: TermId) -> Option<&'static str> {
        let name = match self.view(formula).parts() {
            ("e.", &[_, class]) => self.name(class),
            (name, _) => name,
        };
        EXPANSIONS.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The rule that settles a formula without atoms, and the formula's truth value.
    fn constant(&self, formula: TermId) -> Option<(&'static str, bool)> {
        match self.view(formula).parts() {
            ("T.", _) => Some(("=> T.", true)),
            ("F.", _) => Some(("=> -. F.", false)),
            ("e.", &[_, class]) if self.name(class) == "(/)" => Some(("=> -. A e. (/)", false)),
            ("e.", &[member, class])
                if (self.name(member), self.name(class)) == ("setvar", "_V") =>
            {
                Some(("=> x e. _V", true))
            }
            _ => None,
        }
    }

    fn read_formula(&mut self, term: TermId, atoms: &mut Vec<TermId>) -> Formula {
        let mut read = |kit: &mut Self, part| kit.read_formula(part, atoms);
        match self.view(term).parts() {
            ("-.", &[a]) => Formula::Not(read(self, a).into()),
            ("and", &[a, b]) => Formula::And([read(self, a), read(self, b)].into()),
            ("or", &[a, b]) => Formula::Or([read(self, a), read(self, b)].into()),
            ("->", &[a, b]) => {
                Formula::Or([Formula::Not(read(self, a).into()), read(self, b)].into())
            }
            ("<->", &[a, b]) => Formula::Same([read(self, a), read(self, b)].into()),
            _ => match (
                self.constant(term),
                self.expansion(term).and_then(|rule| self.rewritten(rule, term)),
            ) {
                (Some((_, truth)), _) => Formula::Constant(truth),
                (_, Some(expanded)) => read(self, expanded),
                _ => Formula::Atom(atoms.iter().position(|&atom| atom == term).unwrap_or_else(
                    || {
                        atoms.push(term);
                        atoms.len() - 1
                    },
                )),
            },
        }
    }

    /// Splits on an atom that ends one branch at once if there is one, and else on one of the goal.
    fn grow(&mut self, formulas: &[Formula], row: &mut Row, size: usize) -> Option<Tree> {
        let leaf = |row: &Row| formulas.iter().position(|formula| formula.truth(row) == Ok(true));
        if let Some(number) = leaf(row) {
            return Some(Tree::Leaf(number));
        }
        let open: Vec<_> = formulas.iter().filter_map(|formula| formula.truth(row).err()).collect();
        self.burn(1 + size * open.len() / 8)?;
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
            self.grow(formulas, row, size)
        };
        let branches = [branch(true)?, branch(false)?];
        row[atom] = None;
        Some(Tree::Split(atom, branches.into()))
    }

    fn follow(
        &mut self,
        tree: &Tree,
        goal: TermId,
        (atoms, facts): (&[TermId], &[Fact]),
        row: &mut Row,
    ) -> Option<Fact> {
        let (atom, branches) = match tree {
            Tree::Leaf(0) => return self.evaluate_formula(goal, atoms, row),
            Tree::Leaf(number) => {
                let fact = facts[number - 1];
                let denial = self.evaluate_formula(fact.formula, atoms, row)?;
                return self.conclude("ph & -. ph => ps", goal, &[fact, denial]);
            }
            Tree::Split(atom, branches) => (*atom, branches),
        };
        let cases = [atoms[atom], self.make("-.", &[atoms[atom]])?];
        let mut branch = |kit: &mut Self, case: usize| {
            row[atom] = Some(case == 0);
            let fact = kit.follow(&branches[case], goal, (atoms, facts), row);
            row[atom] = None;
            fact
        };
        match cases.iter().position(|&case| self.known(case).is_some()) {
            Some(case) => branch(self, case),
            None => self.by_cases(cases, branch, |kit, proofs| {
                kit.by("( ph -> ps ) & ( -. ph -> ps ) => ps", &proofs)
            }),
        }
    }

    fn truth_of(&mut self, term: TermId, atoms: &[TermId], row: &Row) -> Option<bool> {
        self.read_formula(term, &mut atoms.to_vec()).truth(row).ok()
    }

    /// Proves a formula or its negation, whichever the row makes true.
    fn evaluate_formula(&mut self, term: TermId, atoms: &[TermId], row: &Row) -> Option<Fact> {
        let truth = self.truth_of(term, atoms, row)?;
        let goal = if truth { term } else { self.make("-.", &[term])? };
        if let Some(fact) = self.known(goal) {
            return Some(fact);
        }
        let view = self.view(term);
        let (name, parts) = view.parts();
        let is_connective = ["-.", "and", "or", "->", "<->"].contains(&name);
        let first = if is_connective { self.truth_of(parts[0], atoms, row) } else { None };
        let (rule, needed) = match (name, truth, first) {
            ("-.", true, _) => return self.evaluate_formula(parts[0], atoms, row),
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
            _ => match self.constant(term) {
                Some((rule, _)) => (rule, &[][..]),
                None => {
                    let expanded = self.rewrite(self.expansion(term)?, term)?;
                    let fact = self.evaluate_formula(self.result(expanded), atoms, row)?;
                    return self.carry_back(fact, truth, expanded);
                }
            },
        };
        let facts: Vec<_> = needed
            .iter()
            .map(|&part| self.evaluate_formula(part, atoms, row))
            .collect::<Option<_>>()?;
        self.conclude(rule, goal, &facts)
    }

    /// Proves an inclusion or an equation of classes, by what it says of an arbitrary member.
    pub fn by_members(&mut self, goal: TermId) -> Option<Fact> {
        let (name @ ("C_" | "="), &[a, b]) = self.view(goal).parts() else { return None };
        let variable = self.fresh_setvar(goal)?;
        let member = self.make("setvar", &[variable])?;
        let sides = [self.make("e.", &[member, a])?, self.make("e.", &[member, b])?];
        let claim = self.make(if name == "=" { "<->" } else { "->" }, &sides)?;
        let fact = self.privately(|kit| {
            for fact in kit.given() {
                let rule = match kit.name(fact.formula) {
                    "C_" => "B C_ C => ( A e. B -> A e. C )",
                    "=" => "B = C => ( A e. B <-> A e. C )",
                    _ => continue,
                };
                kit.by_with(rule, &[member], &[fact]).into_iter().for_each(|fact| kit.learn(fact));
            }
            kit.by_truth_table(claim)
        })?;
        self.by(
            if name == "=" {
                "( x e. A <-> x e. B ) => A = B"
            } else {
                "( x e. A -> x e. B ) => A C_ B"
            },
            &[fact],
        )
    }
}
