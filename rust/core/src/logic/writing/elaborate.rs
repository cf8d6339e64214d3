//! Turns the records of a search into a derivation. Unification recovers the formulas.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::logic::derivation::{DeductionId, Derivation, Premises, Reason};
use crate::logic::record::{self, RecordKind};
use crate::logic::{FormId, Reach};
use crate::proof::{MAX_NODES, Outline, StepId};
use crate::term::Formulas;
use crate::term::{Bindings, Bound, Head, TermId};

/// How deep a proof may be, and how many steps it may have.
const MAX_DEPTH: usize = 2000;
const MAX_STEPS: usize = 50_000;

/// The derivation that the step `bridge` stands for. `written` replaces the bridges below it.
pub fn elaborate(
    out: &mut Derivation,
    outline: &Outline,
    written: &[(StepId, StepId)],
    bridge: StepId,
) -> Option<DeductionId> {
    let (bindings, uses, shared, assumed, names) = Default::default();
    let mut elaborator =
        Elaborator { out, outline, written, bindings, uses, shared, assumed, names };
    let (formulas, base) = elaborator.formulas(bridge)?;
    let root =
        elaborator.visit(outline[bridge].premises[0], Bound::new(formulas[0], base), &[], 0)?;
    elaborator.identify_assumptions()?;
    let mut deductions = Vec::new();
    for used in std::mem::take(&mut elaborator.uses) {
        let premises: Premises = used.premises.iter().map(|&number| deductions[number]).collect();
        deductions.push(elaborator.deduce(&used, &premises)?);
    }
    Some(deductions[root])
}

/// One use of a step. It comes after its premises.
struct StepUse {
    step: StepId,
    rule: RecordKind,
    formula: Bound,
    /// The variables of a clause's lemma, or the further formulas of another rule.
    terms: Vec<Bound>,
    premises: Vec<usize>,
}

struct Elaborator<'a, 'd> {
    out: &'a mut Derivation<'d>,
    outline: &'a Outline,
    written: &'a [(StepId, StepId)],
    bindings: Bindings,
    uses: Vec<StepUse>,
    shared: FxHashMap<StepId, usize>,
    /// Each formula that is cited as an assumption, with all that is assumed there.
    assumed: Vec<(Bound, Vec<Bound>)>,
    /// The number of each work variable that the proof leaves free.
    names: FxHashMap<u32, u16>,
}

impl Elaborator<'_, '_> {
    fn formulas(&mut self, step: StepId) -> Option<(Formulas, u32)> {
        let theory = self.out.theory;
        let terms = &mut self.out.context.terms;
        let formulas = record::formulas(theory, terms, self.outline[step].record()?);
        let is_open = formulas.iter().any(|&formula| terms[formula].open);
        Some((formulas, self.bindings.fresh(if is_open { 64 } else { 0 })))
    }

    fn unify(&mut self, a: Bound, b: Bound) -> Option<()> {
        if self.bindings.unify(self.out.terms(), a, b) { Some(()) } else { None }
    }

    fn visit(
        &mut self,
        step: StepId,
        formula: Bound,
        assumed: &[Bound],
        depth: usize,
    ) -> Option<usize> {
        if let Some(&number) = self.shared.get(&step) {
            return self.unify(formula, self.uses[number].formula).map(|()| number);
        }
        if depth >= MAX_DEPTH || self.uses.len() >= MAX_STEPS {
            return None;
        }
        let inference = &self.outline[step];
        let (recorded, base) = self.formulas(step)?;
        let mut terms: Vec<_> = recorded.iter().map(|&term| Bound::new(term, base)).collect();
        let rule = RecordKind::of(inference.record()?);
        let mut goals = Vec::new();
        if let RecordKind::Clause(form) = rule {
            (terms, goals) = self.apply(form, formula, &terms, assumed)?;
        } else {
            self.unify(formula, terms.remove(0))?;
            match rule {
                RecordKind::Assumption => self.assumed.push((formula, assumed.to_vec())),
                RecordKind::Substitution => {
                    self.assumed.extend(terms.iter().map(|&it| (it, assumed.to_vec())))
                }
                RecordKind::Implied if self.out.terms()[recorded[1]].open => {
                    let antecedent = *self.out.terms().operands(recorded[1]).first()?;
                    self.assumed.push((Bound::new(antecedent, base), assumed.to_vec()));
                }
                RecordKind::Stated | RecordKind::Implied => {}
                RecordKind::Intro => {
                    let antecedent =
                        Bound::new(*self.out.terms().operands(recorded[0]).first()?, base);
                    goals.push((terms[0], [assumed, &[antecedent]].concat()));
                }
                _ => goals.extend(terms.iter().map(|&premise| (premise, assumed.to_vec()))),
            }
        }
        let premises = inference.premises.iter().zip(goals);
        let premises = premises
            .map(|(&premise, (goal, assumed))| self.visit(premise, goal, &assumed, depth + 1));
        let premises = premises.collect::<Option<_>>()?;
        self.uses.push(StepUse { step, rule, formula, terms, premises });
        self.shared.extend(inference.shared.then_some((step, self.uses.len() - 1)));
        Some(self.uses.len() - 1)
    }

    /// The variables of a form's lemma, and each of its conditions with what that may assume.
    #[expect(clippy::type_complexity)]
    fn apply(
        &mut self,
        form: FormId,
        formula: Bound,
        recorded: &[Bound],
        assumed: &[Bound],
    ) -> Option<(Vec<Bound>, Vec<(Bound, Vec<Bound>)>)> {
        let form = &self.out.catalogue[form];
        let lemma = &self.out.theory[form.lemma];
        let base = self.bindings.fresh(lemma.variables.len());
        let variables: Vec<_> = lemma.variables.iter().map(|it| Bound::new(it.1, base)).collect();
        if !form.unify_conclusion(self.out.terms(), &mut self.bindings, base, formula) {
            return None;
        }
        for (&number, &value) in form.variables.iter().zip(recorded) {
            self.unify(variables[usize::from(number)], value)?;
        }
        let goals = form.conditions.iter().map(|condition| {
            let outer = if condition.reach == Reach::Closed { &[] } else { assumed };
            let own = condition.assumptions.iter().map(|&term| Bound::new(term, base));
            (Bound::new(condition.formula, base), outer.iter().copied().chain(own).collect())
        });
        Some((variables, goals.collect()))
    }

    /// Makes each cited assumption one of those in force. A record does not say which it was, but
    /// that is open only where the rest of the proof leaves a variable of it free.
    fn identify_assumptions(&mut self) -> Option<()> {
        for (cited, assumed) in std::mem::take(&mut self.assumed) {
            let mut wanted = Vec::new();
            let mut leaves = Vec::new();
            self.leaves(cited, &mut wanted);
            for formula in assumed.into_iter() {
                self.leaves(formula, &mut leaves);
            }
            for wanted in wanted {
                let terms = &self.out.context.terms;
                // The latest of those that take the fewest bindings. One that differs only in its
                // variables comes first: `A. x ( ph \/ ps )` is not taken for `A. x ch` beside it.
                let bindings_for = |&leaf: &Bound| {
                    let size = |bindings: &Bindings| {
                        [wanted, leaf].map(|it| bindings.solid_size(terms, it, MAX_NODES).0)
                    };
                    let mark = self.bindings.mark();
                    let before = size(&self.bindings);
                    let unifies = self.bindings.unify(terms, wanted, leaf);
                    let change = (size(&self.bindings) != before, self.bindings.bound_since(mark));
                    self.bindings.undo(mark);
                    unifies.then_some((change, leaf))
                };
                let (_, leaf) =
                    leaves.iter().rev().filter_map(bindings_for).min_by_key(|it| it.0)?;
                self.unify(wanted, leaf)?;
            }
        }
        Some(())
    }

    fn leaves(&self, formula: Bound, out: &mut Vec<Bound>) {
        let terms = self.out.terms();
        let (Bound { term, base }, _) = self.bindings.resolve(self.out.terms(), formula);
        if self.out.syntax.is_conjunction(terms, term) {
            for &part in terms.operands(term).iter() {
                self.leaves(Bound::new(part, base), out);
            }
        } else {
            out.push(formula);
        }
    }

    /// A term under the bindings. The variables left free keep one number throughout the proof.
    fn resolved(&mut self, term: Bound) -> Option<TermId> {
        let (Bound { term, base }, slot) = self.bindings.resolve(self.out.terms(), term);
        let node = self.out.terms()[term];
        if let (Some(slot), Head::Work(sort, _)) = (slot, node.head) {
            // The lower numbers belong to the variables of lemmas.
            let next = u16::try_from(64 + self.names.len()).ok()?;
            let number = *self.names.entry(slot).or_insert(next);
            return Some(self.out.theory.grammar.work(&mut self.out.context.terms, sort, number));
        } else if !node.open {
            return Some(term);
        }
        let operands =
            SmallVec::<[TermId; 6]>::from_slice(self.out.terms().operands(term)).into_iter();
        let operands: Formulas =
            operands.map(|it| self.resolved(Bound::new(it, base))).collect::<Option<_>>()?;
        let whole = self.out.context.terms.rebuilt(term, &operands);
        (self.out.terms()[whole].size < 10_000).then_some(whole)
    }

    fn deduce(&mut self, used: &StepUse, premises: &[DeductionId]) -> Option<DeductionId> {
        let formula = self.resolved(used.formula)?;
        let terms: Box<[_]> =
            used.terms.iter().map(|&term| self.resolved(term)).collect::<Option<_>>()?;
        let out = &mut *self.out;
        let found = match used.rule {
            RecordKind::Clause(form) if out.catalogue[form].is_flipped => {
                out.by_flipped(form, terms, premises, formula)?
            }
            RecordKind::Clause(form) => out.add(formula, Reason::Clause(form, terms), premises),
            RecordKind::Eliminate(path) => out.take_apart(premises[0], path, &premises[1..])?,
            RecordKind::Assumption => out.assume(formula),
            RecordKind::Intro => out.add(formula, Reason::Intro, premises),
            RecordKind::Join => out.add(formula, Reason::Join, premises),
            RecordKind::Congruence => {
                out.congruent(out.syntax.equation(out.terms(), formula)?, premises)?
            }
            RecordKind::Substitution => {
                let equations: Premises =
                    terms.iter().map(|&equation| out.assume(equation)).collect();
                out.congruent(out.syntax.equation(out.terms(), formula)?, &equations)?
            }
            RecordKind::Rewrite => out.rewrite(formula, premises[0], premises[1])?,
            RecordKind::Stated | RecordKind::Implied => {
                let step =
                    self.outline.fill_holes(self.outline[used.step].premises[0], self.written);
                let stated = out.add(*terms.first().unwrap_or(&formula), Reason::Stated(step), &[]);
                match used.rule {
                    RecordKind::Stated => stated,
                    _ => out.eliminate(
                        stated,
                        crate::logic::path::Elimination::Detach,
                        |out, it| Some(out.assume(it)),
                    )?,
                }
            }
            RecordKind::Glue => return None,
        };
        (out[found].formula == formula).then_some(found)
    }
}
