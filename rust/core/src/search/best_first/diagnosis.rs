//! What a search that failed can say about why.

use crate::search::tree::{ApplicationState, Tree};
use crate::search::{Finding, Stop};
use crate::solver::{Move, Solver};
use crate::term::Theory;

/// All formulas are text, without their typecode.
pub struct Diagnosis {
    pub goal: String,
    /// The side conditions that alone keep a tactic from proving the goal.
    pub conditions: Vec<String>,
    /// The open subgoals of the most promising application.
    pub subgoals: Vec<String>,
}

impl Diagnosis {
    pub(super) fn new(theory: &Theory, tree: &Tree, solver: &mut Solver) -> Self {
        let goal = solver.context.goal;
        let root = solver.ground_goal(goal);
        let missing = solver.missing_conditions(root);
        let terms = &mut solver.context.terms;
        // A condition is shown without the antecedent that it shares with the goal.
        let antecedent = theory.implication(terms, goal).map(|sides| sides.0);
        let bare = |term| {
            theory
                .implication(terms, term)
                .filter(|sides| Some(sides.0) == antecedent)
                .map_or(term, |sides| sides.1)
        };
        let conditions = missing.into_iter().map(|term| theory.spell(terms, bare(term))).collect();

        // The best attempt has the least cost, less one nat for each of its subgoals that is proved.
        let attempts = tree.children(Tree::ROOT).filter(|(_, application)| {
            application.state() == ApplicationState::Open
                && !matches!(application.choice, Move::Clause(_))
        });
        let ranked = attempts.filter_map(|(_, application)| {
            let goals = application.goals()?;
            let open: Vec<_> = goals.iter().filter(|&&node| tree[node].is_open()).collect();
            Some((application.cost - (goals.len() - open.len()) as f32, open))
        });
        let open = ranked.min_by(|a, b| a.0.total_cmp(&b.0)).into_iter().flat_map(|best| best.1);
        let read: Vec<_> =
            open.filter_map(|&node| theory.read_goal(terms, &tree[node].goal).ok()).collect();
        let subgoals = read.into_iter().map(|term| theory.spell(terms, term)).collect();
        Self { goal: theory.spell(terms, goal), conditions, subgoals }
    }

    /// Whether this diagnosis is the more useful: it names missing conditions, and `other` names
    /// either none or more of them.
    pub(super) fn beats(&self, other: &Self) -> bool {
        self.has_conditions()
            && (!other.has_conditions() || self.conditions.len() < other.conditions.len())
    }

    pub fn has_conditions(&self) -> bool {
        !self.conditions.is_empty()
    }
}

/// Gives a finding that merely ran out of budget or of moves a better reason, if side conditions
/// are all that it lacks. Otherwise returns the subgoals at which its searches were stuck.
pub(super) fn explain(finding: &mut Finding, mut diagnoses: Vec<Diagnosis>) -> Vec<String> {
    if !matches!(finding.proof, Err(Stop::Time | Stop::Passes | Stop::Memory | Stop::Exhausted)) {
        return Vec::new();
    }
    diagnoses.retain(|diagnosis| finding.gaps.is_empty() || finding.gaps.contains(&diagnosis.goal));
    let explains_all = diagnoses.len() == finding.gaps.len().max(1)
        && diagnoses.iter().all(Diagnosis::has_conditions);
    let mut formulas = Vec::new();
    for Diagnosis { conditions, subgoals, .. } in diagnoses {
        for formula in if conditions.is_empty() { subgoals } else { conditions } {
            if !formulas.contains(&formula) {
                formulas.push(formula);
            }
        }
    }
    if explains_all {
        finding.proof = Err(Stop::MissingConditions(std::mem::take(&mut formulas)));
    }
    formulas
}
