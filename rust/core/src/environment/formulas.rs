//! Goals as text, and the moves that take a formula as text.
//!
//! A state's work variables are numbered together, in the order in which its goals show them.

use super::history::{Addition, OpenGoal, StatedFormula};
use super::{Environment, Refusal, StateId, Target};
use crate::proof::MAX_NODES;
use crate::rules::Choice;
use crate::solver::Move;
use crate::term::{Bound, Sort, Terms};

impl Environment<'_> {
    /// The slot and the sort of each work variable of `state`, which must be the present one.
    fn variables(&self, state: StateId) -> Vec<(u32, Sort)> {
        let mut found = Vec::new();
        for open in &self.history[state].goals {
            self.unifier.bindings.variables(
                &self.context.terms,
                open.formula,
                &mut |slot, sort| {
                    found.extend(Some((slot, sort)).filter(|it| !found.contains(it)));
                },
            );
        }
        found
    }

    fn variable_name(&self, number: usize, sort: Sort) -> String {
        format!("{}{}", self.theory.work_prefix(sort), number + 1)
    }

    pub fn goals(&mut self, state: StateId) -> Vec<String> {
        self.history.go_to(&mut self.unifier, state);
        let variables = self.variables(state);
        let goals = self.history[state].goals.clone();
        let spell = |open| {
            let goal = self.canonical(open).expect("a state is made only if its goals fit");
            self.theory.spell_with(&self.context.terms, goal.term, &mut |sort, own| {
                let slot = self.unifier.bindings.renaming()[usize::from(own)];
                self.variable_name(variables.iter().take_while(|it| it.0 != slot).count(), sort)
            })
        };
        goals.into_iter().map(spell).collect()
    }

    /// Reads a formula. A work variable that the state does not have is a new one.
    fn read(&mut self, edit: &mut Addition, state: StateId, text: &str) -> Result<Bound, Refusal> {
        let theory = self.theory;
        let mut named = Vec::<(String, Sort)>::new();
        let words: Vec<_> = text.split_whitespace().skip_while(|&word| word == "|-").collect();
        let work = |terms: &mut Terms, word: &str| {
            let is_prefix = |&sort: &Sort| {
                let digits = word.strip_prefix(&theory.work_prefix(sort));
                digits.is_some_and(|digits| digits.parse::<u16>().is_ok())
            };
            let sort = theory.grammar.sorts().find(is_prefix)?;
            let number = named.iter().take_while(|it| it.0 != word).count();
            named.extend((number == named.len()).then(|| (word.to_owned(), sort)));
            (number < 64).then(|| (sort, theory.grammar.work(terms, sort, number as u16)))
        };
        let theorem = theory[self.context.theorem].label;
        let term = theory.parse_words(&mut self.context.terms, theorem, &words, work);
        let term = term.map_err(|(_, fault)| fault.to_string())?;
        if usize::from(self.context.terms[term].size) >= MAX_NODES {
            return Err("the formula is too large".into());
        }

        let base = self.unifier.bindings.fresh(named.len());
        for (number, (slot, sort)) in self.variables(state).into_iter().enumerate() {
            let known = (self.variable_name(number, sort), sort);
            if let Some(own) = named.iter().position(|it| *it == known) {
                let variable = theory.grammar.work(&mut self.context.terms, sort, 0);
                self.unifier.bindings.bind(base + own as u32, Bound::new(variable, slot));
                edit.names_variables = true;
            }
        }
        Ok(Bound::new(term, base))
    }

    /// What a goal claims, without the assumptions that it may have.
    fn claim(&self, open: OpenGoal) -> Bound {
        let (whole, _) = self.unifier.bindings.resolve(&self.context.terms, open.formula);
        let sequent = self.context.terms.as_sequent(whole.term);
        sequent.map_or(whole, |[_, formula]| Bound::new(formula, whole.base))
    }

    /// Gives work variables the values that make a goal say `text`.
    pub fn refine(&mut self, target: Target, text: &str) -> Result<StateId, Refusal> {
        self.change(target, |this, edit, open| {
            let formula = this.read(edit, target.0, text)?;
            this.unify(this.claim(open), formula)?;
            Ok(vec![open])
        })
    }

    /// Puts the goal `text` before another, which may then cite it.
    pub fn have(&mut self, target: Target, text: &str) -> Result<StateId, Refusal> {
        self.change(target, |this, edit, open| {
            let formula = this.read(edit, target.0, text)?;
            let goal = this.canonical(open)?;
            if this.is_sequent(goal) {
                let premises = this.make(edit, open, Move::Clause(Choice::Detach))?;
                this.unify(this.claim(premises[1]), formula)?;
                let rest = this.make(edit, premises[0], Move::Clause(Choice::Intro))?;
                return Ok(vec![premises[1], rest[0]]);
            }
            let new = edit.goal(open, formula, open.ancestry.afresh());
            let stated = Some(this.history.stated.len());
            this.history.stated.push(StatedFormula {
                formula,
                line: new.line,
                earlier: open.stated,
            });
            Ok(vec![new, OpenGoal { stated, ..open }])
        })
    }
}
