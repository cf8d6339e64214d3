//! One search for some gaps of a draft, which may cite its other lines.

use rustc_hash::FxHashMap;

use crate::assist::tidy::{ProvedGoals, Tidier};
use crate::proof::{Draft, LineId, MAX_NODES, Outline, ProofError, StepId};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, Focus, Head, Lemma, LemmaId, TermId, Terms, Theory};

/// What one search is asked.
pub(super) struct GapQuery<'a> {
    /// They are solved together, since they may share work variables.
    pub gaps: &'a [LineId],
    /// The lines that it may cite, if they hold no work variable. The first ones are preferred.
    pub facts: &'a [LineId],
    /// The round that the search belongs to. With one, the policy sees the gap and its first facts
    /// as a theorem of their own. Without, it sees the statement of the whole theorem.
    pub round: Option<usize>,
    /// The lemmas that the author names for these gaps.
    pub hints: &'a [LemmaId],
    /// The lines whose `$d` conditions may bind the work variables of the gaps.
    pub conditioned: &'a [LineId],
    pub assumes_disjoint: bool,
    pub tidier: Option<Tidier<'a>>,
}

/// The proofs that a search found for its gaps.
pub(super) struct Found {
    pub outline: Outline,
    pub gaps: Vec<LineId>,
    /// By gap.
    pub steps: Vec<StepId>,
}

impl<'a> GapQuery<'a> {
    /// A search for `gaps` that is told nothing but these facts.
    pub fn plain(gaps: &'a [LineId], facts: &'a [LineId]) -> Self {
        Self {
            gaps,
            facts,
            round: Default::default(),
            hints: Default::default(),
            conditioned: Default::default(),
            assumes_disjoint: Default::default(),
            tidier: Default::default(),
        }
    }

    /// Leaves the gaps open: [`Found::graft`] closes them.
    pub fn search(
        &self,
        searcher: &mut Searcher,
        context: &mut Context,
        draft: &mut Draft,
        budget: Budget,
    ) -> Result<Found, Stop> {
        let theory = searcher.theory;
        let mut local = context.without_added_terms(theory);
        if self.assumes_disjoint {
            local.assume_disjoint(theory);
        }
        let mut copies = Copies::default();
        local.hints.extend(self.hints);
        let stated = local.hypotheses.len();
        for &line in self.facts {
            let ground = draft.formula(context, line).ok().filter(|&it| !context.terms[it].open);
            let fact = ground.map(|term| copies.copy(&context.terms, &mut local.terms, term));
            if let Some(fact) = fact.filter(|&fact| local.hypothesis(fact).is_none()) {
                local.hypotheses.push((line.offer(), fact));
            }
        }

        let formulas: Vec<_> = self.gaps.iter().map(|&gap| draft[gap].formula).collect();
        let goals = draft.bindings.canonical_all(&mut context.terms, &formulas, MAX_NODES);
        let copy = |goal| copies.copy(&context.terms, &mut local.terms, goal);
        let goals: Vec<_> = goals.ok_or(ProofError::TooLarge)?.into_iter().map(copy).collect();
        let variables = draft.bindings.renaming().len();
        let settings = searcher.settings.steps;
        local.focus = self.round.map(|round| Focus {
            conclusion: goals[goals.len() - 1],
            hypotheses: stated + settings.facts_in_statement.0[round],
            follows_twins: settings.follows_twins.0[round],
        });

        let (outline, mut steps) = if let (&[goal], 0) = (&goals[..], variables) {
            local.goal = goal;
            let (outline, step) = searcher.prove(&local, budget)?;
            (outline, vec![step])
        } else {
            let conditions = draft.conditions(theory, self.conditioned);
            let mut residue = conditions.residue(0, context, &draft.bindings);
            let own = theory[context.theorem].variables.len();
            for condition in &mut residue {
                condition.rigid = copies.rigid_bits(condition.rigid, own);
            }
            let together = Lemma::grouping(theory, &local, &goals, variables);
            let (outline, step) = searcher.satisfy(&local, &together, &residue, budget)?;
            let steps = outline[step].premises.to_vec();
            (outline, steps)
        };
        if let Some(tidier) = self.tidier {
            // If it fails, the steps that it has not reached stay as they were found.
            let found =
                ProvedGoals { goals: &goals, variables, outline: &outline, steps: &mut steps };
            let _ = tidier.replace(searcher, &local, found, budget);
        }
        Ok(Found { outline, gaps: self.gaps.to_vec(), steps })
    }
}

/// A counterexample to `line` under the theorem's hypotheses. The steps before it play no part,
/// since they may be false too.
pub(super) fn counterexample(
    searcher: &Searcher,
    context: &mut Context,
    draft: &mut Draft,
    line: LineId,
) -> Option<String> {
    let formula = draft.formula(context, line).ok().filter(|&term| !context.terms[term].open)?;
    let mut local = context.without_added_terms(searcher.theory);
    local.goal = Copies::default().copy(&context.terms, &mut local.terms, formula);
    searcher.counterexample(local)
}

impl Found {
    /// The lines of the draft that it cites.
    pub fn facts(&self) -> Vec<LineId> {
        let steps = self.steps.iter().flat_map(|&root| self.outline.below(root));
        let lines = steps.filter_map(|step| self.outline[step].citation()?.offered());
        lines.map(LineId::new).collect()
    }

    /// Closes all its gaps, or none.
    pub fn graft(
        &self,
        theory: &Theory,
        context: &mut Context,
        draft: &mut Draft,
    ) -> Result<(), ProofError> {
        let checkpoint = draft.checkpoint();
        let mut proofs = self.gaps.iter().zip(&self.steps);
        proofs
            .try_for_each(|(&gap, &step)| draft.graft(theory, context, gap, &self.outline, step))
            .inspect_err(|_| draft.roll_back(checkpoint, &self.gaps))
    }
}

/// Copies terms from the draft's arena to that of one search.
#[derive(Default)]
struct Copies {
    terms: FxHashMap<TermId, TermId>,
    /// The bit of each rigid variable that was copied, in the one arena and in the other.
    bits: Vec<(u64, u64)>,
}

impl Copies {
    fn copy(&mut self, from: &Terms, to: &mut Terms, term: TermId) -> TermId {
        if let Some(&copy) = self.terms.get(&term) {
            return copy;
        }
        let operands: Vec<_> =
            from.operands(term).iter().map(|&operand| self.copy(from, to, operand)).collect();
        let copy = to.intern(from[term].head, from[term].key, &operands);
        if let Head::Rigid(_) = from[term].head {
            self.bits.push((from[term].rigid, to[copy].rigid));
        }
        self.terms.insert(term, copy);
        copy
    }

    /// A set of rigid variables as the search's arena has it. The theorem's `own` variables have
    /// the same bits in both. A dummy that was not copied cannot occur in the search.
    fn rigid_bits(&self, set: u64, own: usize) -> u64 {
        let dummies = u64::MAX.checked_shl(own as u32).unwrap_or(0);
        let copied = self.bits.iter().filter(|&&(old, _)| set & old != 0);
        copied.fold(set & !dummies, |all, &(_, new)| all | new)
    }
}
