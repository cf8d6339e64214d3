//! A proof in the making: lines whose formulas may hold work variables, some of them still gaps.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::dummies::{BoundLemma, fix_variables, may_be_disjoint, rigid_variables};
use super::{Outline, Proof, ProofError, Step, StepId, Warrant};
use crate::database::{Fault, LabelId};
use crate::kernel::id_type;
use crate::term::{Bindings, Bound, Citation, Conditions, Context, Mark, TermId, Theory};

/// The most nodes in one formula of a proof.
pub const MAX_NODES: usize = 60_000;
/// The most lines of a draft.
const MAX_LINES: usize = 2_000_000;

id_type! {
    /// A line of a [`Draft`].
    LineId
}

impl LineId {
    /// How a search cites this line, as if it were a hypothesis.
    pub fn offer(self) -> Citation {
        Citation::Offered(self.index())
    }
}

#[derive(Clone, Debug)]
pub enum Justification {
    Gap,
    /// Another line says the same.
    Same(LineId),
    /// A hypothesis, or a lemma whose variables start at slot `base`.
    Cite {
        citation: Citation,
        base: u32,
        premises: Vec<LineId>,
    },
}

#[derive(Clone)]
pub struct DraftLine {
    pub formula: Bound,
    pub reason: Justification,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub bindings: Bindings,
    lines: Vec<DraftLine>,
}

/// A state of a [`Draft`] to return to.
#[derive(Clone, Copy)]
pub struct DraftCheckpoint {
    bindings: Mark,
    lines: usize,
}

impl Draft {
    /// A draft whose only line is the context's goal, as a gap.
    pub fn of_goal(context: &Context) -> (Self, LineId) {
        let mut draft = Self::default();
        let line = draft.add_gap(Bound::ground(context.goal));
        (draft, line)
    }

    pub fn add_gap(&mut self, formula: Bound) -> LineId {
        self.lines.push(DraftLine { formula, reason: Justification::Gap });
        LineId::new(self.lines.len() - 1)
    }

    /// Adds a gap whose formula is a new work variable.
    pub fn add_unknown(&mut self, theory: &Theory, context: &mut Context) -> LineId {
        let variable = theory.grammar.work(&mut context.terms, theory.grammar.formula, 0);
        let base = self.bindings.fresh(1);
        self.add_gap(Bound::new(variable, base))
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn reopen(&mut self, line: LineId) {
        self.lines[line.index()].reason = Justification::Gap;
    }

    /// Gives a line back the reason that it had before it was reopened.
    pub fn restore(&mut self, line: LineId, reason: Justification) {
        self.lines[line.index()].reason = reason;
    }

    pub fn is_gap(&self, line: LineId) -> bool {
        matches!(self[line].reason, Justification::Gap)
    }

    pub fn checkpoint(&self) -> DraftCheckpoint {
        DraftCheckpoint { bindings: self.bindings.mark(), lines: self.lines.len() }
    }

    /// Returns to `checkpoint`. `gaps` must list every gap of that time that was closed since.
    pub fn roll_back(&mut self, checkpoint: DraftCheckpoint, gaps: &[LineId]) {
        self.bindings.undo(checkpoint.bindings);
        self.lines.truncate(checkpoint.lines);
        for &gap in gaps.iter() {
            self.reopen(gap);
        }
    }

    pub fn unify(&mut self, context: &Context, a: Bound, b: Bound) -> Result<(), ProofError> {
        if self.bindings.unify(&context.terms, a, b) {
            Ok(())
        } else {
            Err(ProofError::Inconsistent)
        }
    }

    /// Closes `gap` by a lemma or a hypothesis, and returns a new gap for each premise.
    pub fn cite(
        &mut self,
        theory: &Theory,
        context: &Context,
        gap: LineId,
        citation: impl Into<Citation>,
    ) -> Result<Vec<LineId>, ProofError> {
        let citation = citation.into();
        let (conclusion, hypotheses, base) = match citation.lemma(theory).map(|id| &theory[id]) {
            _ if self.lines.len() > MAX_LINES => return Err(ProofError::TooLarge),
            Some(lemma) => {
                (lemma.conclusion, &*lemma.hypotheses, self.bindings.fresh(lemma.variables.len()))
            }
            None => {
                let stated = context.hypotheses.iter().find(|stated| stated.0 == citation);
                (stated.ok_or(ProofError::Inconsistent)?.1, &[][..], 0)
            }
        };
        self.unify(context, self[gap].formula, Bound::new(conclusion, base))?;
        let premises: Vec<_> =
            hypotheses.iter().map(|&term| self.add_gap(Bound::new(term, base))).collect();
        self.lines[gap.index()].reason =
            Justification::Cite { citation, base, premises: premises.clone() };
        Ok(premises)
    }

    /// Closes `gap` by a line that does not depend on it.
    pub fn link(&mut self, context: &Context, gap: LineId, line: LineId) -> Result<(), ProofError> {
        self.unify(context, self[gap].formula, self[line].formula)?;
        self.lines[gap.index()].reason = Justification::Same(line);
        Ok(())
    }

    /// Closes `gap` by the outline below `root`, in the most general way.
    pub fn graft(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        gap: LineId,
        outline: &Outline,
        root: StepId,
    ) -> Result<(), ProofError> {
        let mut pending = vec![(gap, root)];
        let mut shared = FxHashMap::default();
        while let Some((gap, id)) = pending.pop() {
            let inference = &outline[id];
            let &Warrant::Cites { citation, ref formula } = &inference.warrant else {
                unreachable!("the holes are filled and the glue is written before a graft");
            };
            let known_line = citation.offered();
            // Within the search that was offered a line, the line is a hypothesis.
            let known_line =
                known_line.filter(|_| context.hypotheses.iter().all(|h| h.0 != citation));
            if let Some(line) = known_line.map(LineId::new).or(shared.get(&id).copied()) {
                self.link(context, gap, line)?;
                continue;
            }
            if let Some(tokens) = formula {
                let chosen =
                    theory.read_goal(&mut context.terms, tokens).or(Err(ProofError::TooLarge))?;
                self.unify(context, self[gap].formula, Bound::ground(chosen))?;
            }
            let premises = self.cite(theory, context, gap, citation)?;
            pending.extend(premises.into_iter().zip(inference.premises.iter().copied()).rev());
            if inference.shared {
                shared.insert(id, gap);
            }
        }
        Ok(())
    }

    /// The lines that `line` is derived from.
    pub fn sources(&self, line: LineId) -> &[LineId] {
        match &self[line].reason {
            Justification::Gap => &[],
            Justification::Same(other) => std::slice::from_ref(other),
            Justification::Cite { premises, .. } => premises,
        }
    }

    /// `roots` and the lines that they depend on, each after its sources.
    pub fn below(&self, roots: &[LineId]) -> Vec<LineId> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.lines.len()]);
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((line, is_ready)) = pending.pop() {
            if is_ready {
                order.push(line);
            } else if !std::mem::replace(&mut seen[line.index()], true) {
                pending.push((line, true));
                pending.extend(self.sources(line).iter().rev().map(|&source| (source, false)));
            }
        }
        order
    }

    /// The gaps that `roots` depend on, in the order of the proof.
    pub fn gaps(&self, roots: &[LineId]) -> Vec<LineId> {
        self.below(roots).into_iter().filter(|&line| self.is_gap(line)).collect()
    }

    /// By line: whether it is below `roots`, and depends on no gap.
    pub fn settled(&self, roots: &[LineId]) -> Vec<bool> {
        let mut settled = vec![false; self.lines.len()];
        for line in self.below(roots) {
            settled[line.index()] = !self.is_gap(line)
                && self.sources(line).iter().all(|source| settled[source.index()]);
        }
        settled
    }

    /// A line's formula as far as it is known, with its work variables numbered afresh.
    pub fn formula(&mut self, context: &mut Context, line: LineId) -> Result<TermId, ProofError> {
        let formula = self[line].formula;
        self.bindings.canonical(&mut context.terms, formula, MAX_NODES).ok_or(ProofError::TooLarge)
    }

    fn application<'a>(&self, theory: &'a Theory, line: LineId) -> Option<BoundLemma<'a>> {
        let Justification::Cite { citation, base, .. } = self[line].reason else { return None };
        Some(BoundLemma { lemma: &theory[citation.lemma(theory)?], base })
    }

    /// The `$d` conditions of the lemmas that `lines` cite.
    pub fn conditions(&self, theory: &Theory, lines: &[LineId]) -> Conditions {
        let mut conditions = Conditions::default();
        for BoundLemma { lemma, base } in
            lines.iter().filter_map(|&line| self.application(theory, line))
        {
            conditions.add_lemma(lemma, base);
        }
        conditions
    }

    /// The work variables on which the `$d` conditions of the lemma cited at `line` still depend.
    pub fn conditioned_slots(&self, theory: &Theory, context: &Context, line: LineId) -> Vec<u32> {
        let application = self.application(theory, line);
        let conditioned = application.filter(|cited| !cited.lemma.disjoint.is_empty());
        let values = conditioned.into_iter().flat_map(BoundLemma::variables);
        values.flat_map(|value| self.free_slots(context, value)).collect()
    }

    /// The slot of each work variable in `term`; none if the term is too large to walk.
    pub fn free_slots(&self, context: &Context, term: Bound) -> Vec<u32> {
        let mut slots = Vec::new();
        if self.bindings.solid_size(&context.terms, term, MAX_NODES).0 <= MAX_NODES {
            self.bindings.variables(&context.terms, term, &mut |slot, _| slots.push(slot));
        }
        slots
    }

    /// A `$d` condition of the lemma cited at `line` that the variables known so far break.
    pub fn broken_condition(
        &self,
        theory: &Theory,
        context: &Context,
        line: LineId,
    ) -> Option<Fault> {
        let application = self.application(theory, line)?;
        let database = &*theory.database;
        let lemma = application.lemma;
        if lemma.disjoint.is_empty() {
            return None;
        }
        let values: Vec<_> = application
            .variables()
            .map(|value| rigid_variables(&context.terms, &self.bindings, value))
            .collect();
        let name =
            |floating: LabelId| database.symbol_name(database[floating].formula[1]).to_owned();
        lemma.disjoint.iter().find_map(|&(x, y)| {
            let sides = [x, y].map(usize::from);
            let [left, right] = sides.map(|side| &values[side]);
            let mut pairs = left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b)));
            let (a, b) = pairs.find(|&(a, b)| !may_be_disjoint(theory, context.theorem, a, b))?;
            let label = database.label(lemma.label).to_owned();
            Some(if a == b {
                let pair = sides.map(|side| name(lemma.variables[side].0));
                Fault::SharedVariable { label, pair, shared: name(a) }
            } else {
                Fault::MissingDisjoint { label, pair: [a, b].map(name) }
            })
        })
    }

    /// Every step below `root` that applies a lemma, even where several prove one formula. The
    /// steps have no premises.
    pub fn applications(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        root: LineId,
    ) -> Result<Vec<Step>, ProofError> {
        let lines = self.below(&[root]).into_iter();
        let cited: Vec<_> =
            lines.filter(|&line| self.application(theory, line).is_some()).collect();
        cited.into_iter().map(|line| self.step(theory, context, line, Vec::new())).collect()
    }

    fn step(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        line: LineId,
        premises: Vec<usize>,
    ) -> Result<Step, ProofError> {
        let Justification::Cite { citation, .. } = self[line].reason else {
            return Err(ProofError::Incomplete);
        };
        let variables = self.application(theory, line).into_iter().flat_map(BoundLemma::variables);
        let values =
            variables.map(|value| self.bindings.canonical(&mut context.terms, value, MAX_NODES));
        let substitution = values.collect::<Option<_>>().ok_or(ProofError::TooLarge)?;
        Ok(Step { citation, substitution, conclusion: self.formula(context, line)?, premises })
    }

    /// The proof of `root`. It gives a name to each work variable that is still free.
    pub fn finish(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        root: LineId,
    ) -> Result<Proof, ProofError> {
        if !self.gaps(&[root]).is_empty() {
            return Err(ProofError::Incomplete);
        }
        self.bindings.flatten(&mut context.terms);
        let order = self.below(&[root]);
        let applications: Vec<_> =
            order.iter().filter_map(|&line| self.application(theory, line)).collect();
        fix_variables(theory, context, &mut self.bindings, &applications)?;

        // Merges the lines that have the same formula into the first of them. Their premises may then
        // be unused.
        let mut first = FxHashMap::default();
        let mut merged = Self { lines: self.lines.clone(), ..Self::default() };
        for &line in &order {
            if let Justification::Cite { .. } = self[line].reason {
                let earlier = *first.entry(self.formula(context, line)?).or_insert(line);
                if earlier != line {
                    merged.lines[line.index()].reason = Justification::Same(earlier);
                }
            }
        }
        let (mut steps, mut numbers) = (Vec::new(), vec![0; self.lines.len()]);
        for line in merged.below(&[root]) {
            let Justification::Cite { ref premises, .. } = merged[line].reason else {
                numbers[line.index()] = numbers[merged.sources(line)[0].index()];
                continue;
            };
            let premises = premises.iter().map(|premise| numbers[premise.index()]).collect();
            numbers[line.index()] = steps.len();
            steps.push(self.step(theory, context, line, premises)?);
        }
        Ok(Proof { steps })
    }
}

impl Index<LineId> for Draft {
    type Output = DraftLine;

    fn index(&self, line: LineId) -> &DraftLine {
        &self.lines[line.index()]
    }
}
