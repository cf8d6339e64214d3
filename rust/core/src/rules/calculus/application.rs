//! Makes a move: unifies its conclusion with the goal, and lists its conditions.

use smallvec::SmallVec;

use super::{Calculus, Choice, Move};
use crate::index::{Ancestry, Goal, Unifier};
use crate::logic::record::RecordKind;
use crate::logic::{Facts, Reach};
use crate::proof::{Inference, Record, StepId};
use crate::rules::Failure;
use crate::term::Citation;
use crate::term::{Bindings, Bound, Context, Formulas, Head, Lemma, Operator, Sort, TermId, Terms};

/// The most work variables that a move adds to those of its goal.
const NEW_VARIABLES: usize = 3;

/// A condition of a move. Its assumptions share the variables of its formula.
#[derive(Clone)]
pub struct Need {
    pub formula: Bound,
    pub assumptions: Formulas,
    pub reach: Reach,
}

impl Need {
    pub fn new(formula: Bound) -> Self {
        Self { formula, assumptions: Formulas::new(), reach: Reach::All }
    }
}

/// The step that a move becomes once its conditions are proved.
pub enum Conclusion {
    /// It cites a lemma or a hypothesis.
    Cite(Citation),
    /// It is a step of the clause view.
    Record(RecordKind),
    /// It is the proof at this step, with a hole for each condition.
    Fill(StepId, Vec<StepId>),
}

/// A move that has been made, with its bindings in force.
pub struct Application {
    /// The goal, with the slots of its work variables.
    pub instance: Bound,
    /// The goal's formula, and its assumptions.
    pub formula: Bound,
    pub(in crate::rules) list: TermId,
    /// Where the variables of its lemma start.
    pub base: u32,
    /// Where its `$d` conditions start.
    pub conditions: usize,
    /// See [`Move::key`].
    key: Option<u32>,
    pub(in crate::rules) conclusion: Conclusion,
    pub(in crate::rules) needs: SmallVec<[Need; 4]>,
    /// Whether its conditions become goals of the clause view.
    pub(in crate::rules) poses_sequents: bool,
    /// The condition that must be solved first.
    pub(in crate::rules) first: Option<usize>,
    pub(in crate::rules) guards: SmallVec<[Bound; 2]>,
    /// The equations of a substitution.
    pub(in crate::rules) equations: Formulas,
}

impl Application {
    /// How many conditions it has.
    pub fn count(&self) -> usize {
        self.needs.len()
    }

    /// The ancestry of condition `slot`, from that of the goal.
    pub fn ancestry(&self, above: Ancestry, slot: usize) -> Ancestry {
        match self.key {
            Some(key) => above.after(key, slot),
            None => above.afresh(),
        }
    }

    /// The lemma or the hypothesis that it cites, if it is a move of the lemma view.
    pub fn cited(&self) -> Option<Citation> {
        match self.conclusion {
            Conclusion::Cite(citation) => Some(citation),
            _ => None,
        }
    }

    /// Whether its conditions are the holes of a proof that a rule has made.
    pub fn fills_holes(&self) -> bool {
        matches!(self.conclusion, Conclusion::Fill(..))
    }

    /// Whether its step is a record.
    pub fn is_recorded(&self) -> bool {
        matches!(self.conclusion, Conclusion::Record(_))
    }
}

impl<'a> Calculus<'a> {
    /// Starts a move at `goal`, which as yet has no conditions.
    fn begin(&self, terms: &Terms, unifier: &mut Unifier, goal: Goal) -> Application {
        let [list, formula] = terms.as_sequent(goal.term).unwrap_or([self.facts.none, goal.term]);
        let base = unifier.bindings.fresh(goal.variables + NEW_VARIABLES);
        Application {
            instance: Bound::new(goal.term, base),
            formula: Bound::new(formula, base),
            list,
            base,
            conditions: unifier.conditions.height(),
            key: None,
            conclusion: Conclusion::Record(RecordKind::Congruence),
            needs: SmallVec::new(),
            poses_sequents: formula != goal.term,
            first: None,
            guards: SmallVec::new(),
            equations: Formulas::new(),
        }
    }

    /// Appends the moves that the rules list at a goal of the clause view.
    pub fn choices(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        out: &mut Vec<Choice>,
    ) {
        let checkpoint = unifier.checkpoint();
        let mut made = self.begin(&context.terms, unifier, goal);
        let variables = goal.variables as u16;
        let mut maker =
            Maker { facts: &mut self.facts, context, unifier, made: &mut made, variables };
        for rule in self.setup.rules {
            rule.choices(&mut maker, out);
        }
        unifier.undo(checkpoint);
    }

    /// `None` if the move does not apply. The caller undoes it either way.
    pub fn apply(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        choice: Move,
    ) -> Option<Application> {
        let mut made = self.begin(&context.terms, unifier, goal);
        made.key = choice.key(self.facts.theory, self.facts.catalogue);
        if let Move::Decide | Move::Plan(_) = choice {
            let reduction = match choice {
                Move::Plan(place) => self.planned(context, unifier, goal.term, place)?,
                _ => self.reduction(goal.term)?,
            };
            made.conclusion = Conclusion::Fill(reduction.root, reduction.holes.clone());
            made.needs = reduction.needs.iter().cloned().collect();
            return Some(made);
        }
        let variables = goal.variables as u16;
        let mut maker =
            Maker { facts: &mut self.facts, context, unifier, made: &mut made, variables };
        let mut outcomes = self.setup.rules.iter().map(|rule| rule.apply(&mut maker, choice));
        outcomes.find(|outcome| !matches!(outcome, Err(Failure::NotItsKind)))?.ok()?;
        unifier.conditions.hold(made.conditions, context, &unifier.bindings).then_some(made)
    }

    /// A move whose conditions are the hypotheses of `lemma`, which only groups some goals.
    pub fn group(&self, terms: &Terms, unifier: &mut Unifier, lemma: &Lemma) -> Application {
        let mut made = self.begin(terms, unifier, Goal::ground(lemma.conclusion));
        made.base = unifier.bindings.fresh(lemma.variables.len());
        made.conclusion = Conclusion::Cite(lemma.label.into());
        made.needs =
            lemma.hypotheses.iter().map(|&it| Need::new(Bound::new(it, made.base))).collect();
        made
    }

    /// The step of a move whose conditions are all proved. `None` if its record is too large.
    pub fn conclude(
        &self,
        terms: &mut Terms,
        bindings: &mut Bindings,
        made: &Application,
        premises: SmallVec<[StepId; 4]>,
        shared: bool,
        limit: usize,
    ) -> Option<StepId> {
        let outline = self.facts.outline;
        Some(match &made.conclusion {
            &Conclusion::Cite(citation) => {
                outline.add(Inference::citing(citation, None, premises, shared))
            }
            Conclusion::Record(_) => {
                let record = self.record(terms, bindings, made, limit)?;
                outline.add(Inference::recorded(record, premises, shared))
            }
            Conclusion::Fill(root, holes) => {
                let proofs: Vec<_> = holes.iter().copied().zip(premises).collect();
                outline.fill_holes(*root, &proofs)
            }
        })
    }

    /// The record of a move of the clause view. `None` if it is too large.
    pub fn record(
        &self,
        terms: &mut Terms,
        bindings: &mut Bindings,
        made: &Application,
        limit: usize,
    ) -> Option<Record> {
        let Conclusion::Record(kind) = made.conclusion else { return Some(Record::default()) };
        let mut recorded = SmallVec::<[Bound; 12]>::new();
        match kind {
            RecordKind::Clause(form) if made.needs.iter().any(|it| !it.assumptions.is_empty()) => {
                let form = &self.facts.catalogue[form];
                let lemma = &self.facts.theory[form.lemma];
                for &number in &form.variables {
                    recorded.push(Bound::new(lemma.variables[usize::from(number)].1, made.base));
                }
            }
            RecordKind::Clause(_) => {}
            RecordKind::Stated | RecordKind::Glue => recorded.push(made.formula),
            _ => {
                recorded.push(made.formula);
                recorded.extend(made.needs.iter().map(|need| need.formula));
                recorded
                    .extend(made.equations.iter().map(|&it| Bound::new(it, made.instance.base)));
            }
        }
        let formulas = bindings.canonical_all(terms, &recorded, limit)?;
        Some(kind.write(terms, &formulas))
    }
}

/// What a rule fills in an [`Application`] with.
pub struct Maker<'m, 'a> {
    pub facts: &'m mut Facts<'a>,
    pub context: &'m mut Context,
    pub unifier: &'m mut Unifier,
    pub made: &'m mut Application,
    /// How many work variables the goal has, with those that the move has added.
    variables: u16,
}

impl Maker<'_, '_> {
    /// The goal's formula.
    pub fn goal(&self) -> TermId {
        self.made.formula.term
    }

    pub fn is_unknown(&self, term: TermId) -> bool {
        matches!(self.context.terms[term].head, Head::Work(..))
    }

    /// A new work variable.
    pub fn unknown(&mut self, sort: Sort) -> TermId {
        self.variables += 1;
        self.facts.theory.grammar.work(&mut self.context.terms, sort, self.variables - 1)
    }

    /// Unifies two terms that share the goal's variables.
    pub fn unify(&mut self, a: TermId, b: TermId) -> Option<()> {
        let [a, b] = [a, b].map(|term| Bound::new(term, self.made.instance.base));
        if self.unifier.bindings.unify(&self.context.terms, a, b) { Some(()) } else { None }
    }

    /// Whether the same two terms could be unified.
    pub fn would_unify(&mut self, a: TermId, b: TermId) -> bool {
        let mark = self.unifier.bindings.mark();
        let unifies = self.unify(a, b).is_some();
        self.unifier.bindings.undo(mark);
        unifies
    }

    /// Adds a condition that shares the goal's variables.
    pub fn need(&mut self, formula: TermId) {
        self.made.needs.push(Need::new(Bound::new(formula, self.made.instance.base)));
    }

    /// The operands of the goal, which must have this head, or be given it.
    pub fn parts(&mut self, operator: Operator, count: u8) -> Option<Formulas> {
        let goal = self.goal();
        if operator.heads(&self.context.terms, goal) {
            return Some(self.context.terms.operands(goal).into());
        } else if !self.is_unknown(goal) {
            return None;
        }
        let parts: Formulas = (0..count).map(|_| self.unknown(self.facts.syntax.formula)).collect();
        let whole = operator.of(&mut self.context.terms, &parts);
        self.unify(goal, whole)?;
        Some(parts)
    }

    /// Ends a move of the clause view, which has a kind of record if it applies.
    pub(in crate::rules) fn finish(&mut self, kind: Option<RecordKind>) -> Result<(), Failure> {
        self.made.conclusion = Conclusion::Record(kind.ok_or(Failure::DoesNotApply)?);
        Ok(())
    }
}
