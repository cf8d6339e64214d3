//! Takes terms apart and builds them, by the names in the table of [`Syntax`](crate::term::Syntax).

use super::Reasoner;
use crate::term::{Compound, Formulas, Head, Node, Piece, TermId};

/// The names of the variables that [`Reasoner::variable_names`] gives, for each sort.
const CLASS_NAMES: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];
const FORMULA_NAMES: [&str; 8] = ["ph1", "ph2", "ph3", "ph4", "ph5", "ph6", "ph7", "ph8"];
const SETVAR_NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

impl Reasoner<'_, '_> {
    pub fn node(&self, term: TermId) -> Node {
        self.context.terms[term]
    }

    /// The name of the term's own syntax axiom. That of `( A + B )` is `operation`.
    pub fn name(&self, term: TermId) -> &'static str {
        self.theory.syntax.name(&self.context.terms, term)
    }

    /// The term as a name and operands. That of `( A + B )` is `+`.
    pub fn read(&self, term: TermId) -> Compound {
        self.theory.syntax.read(&self.context.terms, term)
    }

    /// The term that reads so.
    pub fn make(&mut self, name: &str, operands: &[TermId]) -> Option<TermId> {
        self.theory.syntax.make(self.theory, &mut self.context.terms, name, operands)
    }

    pub fn spell(&self, term: TermId) -> String {
        self.theory.spell(&self.context.terms, term)
    }

    /// `term e. set`
    pub fn membership(&mut self, term: TermId, set: &str) -> Option<TermId> {
        let set = self.make(set, &[])?;
        self.make("e.", &[term, set])
    }

    /// `a = b`, or `( a <-> b )` for formulas.
    pub fn equation(&mut self, a: TermId, b: TermId) -> Option<TermId> {
        self.make(if self.is_formula(a) { "<->" } else { "=" }, &[a, b])
    }

    /// The last consequent of a formula, or the formula itself if it is no implication.
    pub fn claim(&self, mut formula: TermId) -> TermId {
        while let Some((_, consequent)) = self.theory.implication(&self.context.terms, formula) {
            formula = consequent;
        }
        formula
    }

    /// The operands as they are written, whatever the notation.
    pub fn operands(&self, term: TermId) -> Formulas {
        self.context.terms.operands(term).into()
    }

    /// `term` with other operands.
    pub fn rebuilt(&mut self, term: TermId, operands: &[TermId]) -> TermId {
        self.context.terms.rebuilt(term, operands)
    }

    pub fn is_formula(&self, term: TermId) -> bool {
        self.theory.sort_of(&self.context.terms, term) == self.theory.syntax.formula
    }

    /// Whether `term` is a variable of the sort that notation binds.
    pub fn is_setvar(&self, term: TermId) -> bool {
        self.theory.syntax.is_setvar(self.theory, &self.context.terms, term)
    }

    /// Whether the theorem lets a lemma treat the variables of two terms as disjoint.
    pub fn are_disjoint(&self, a: TermId, b: TermId) -> bool {
        self.node(b).rigid & !self.context.disjoint_from(self.node(a).rigid) == 0
    }

    /// A set variable that is disjoint from `term` and from all that is assumed.
    pub fn fresh_setvar(&mut self, term: TermId) -> Option<TermId> {
        self.fresh_setvar_beside(self.node(term).rigid)
    }

    /// The same for some variables, by their bits.
    pub fn fresh_setvar_beside(&mut self, variables: u64) -> Option<TermId> {
        let in_use = variables | self.node(self.facts[self.scope].list).rigid;
        self.facts.fresh_setvar(self.context, in_use)
    }

    /// `term` with `new` wherever `old` occurs, except under notation that binds a variable of `old`.
    pub fn substituted(&mut self, term: TermId, old: TermId, new: TermId) -> TermId {
        if term == old {
            return new;
        }
        let variables = self.node(old).rigid;
        let mut operands = self.operands(term);
        let binds = |&it: &TermId| self.is_setvar(it) && self.node(it).rigid & variables != 0;
        if self.node(term).rigid & variables != variables || operands.iter().any(binds) {
            return term;
        }
        for operand in &mut operands {
            *operand = self.substituted(*operand, old, new);
        }
        self.rebuilt(term, &operands)
    }

    /// For each operand of `term`, the name of a variable of its sort. With
    /// [`Reasoner::spell_syntax`], these make statements about notation of any kind.
    pub fn variable_names(&self, term: TermId) -> Option<Vec<&'static str>> {
        let mut names = Vec::new();
        for (place, operand) in self.operands(term).into_iter().enumerate() {
            let of_its_sort = if self.is_setvar(operand) {
                &SETVAR_NAMES
            } else if self.is_formula(operand) {
                &FORMULA_NAMES
            } else {
                &CLASS_NAMES
            };
            names.push(*of_its_sort.get(place)?);
        }
        Some(names)
    }

    /// The syntax axiom of `term`, with these texts for its operands. A variable has none.
    pub fn spell_syntax(&self, term: TermId, operands: &[&str]) -> Option<String> {
        let Head::Constructor(label) = self.node(term).head else { return None };
        let mut operands = operands.iter();
        let mut words = Vec::new();
        for piece in &self.theory.grammar.constructor(label)?.pieces {
            words.push(match piece {
                Piece::Constant(symbol) => self.theory.database.symbol_name(*symbol),
                Piece::Operand(_) => operands.next()?,
            });
        }
        Some(words.join(" "))
    }

    /// The text of the equation between two texts, which stand for terms of the sort of `term`.
    pub fn spell_equation(&self, term: TermId, left: &str, right: &str) -> String {
        if self.is_formula(term) {
            format!("( {left} <-> {right} )")
        } else {
            format!("{left} = {right}")
        }
    }
}
