//! What a search that failed can say about why.

use crate::search::tree::{ApplicationState, GoalNodeId, Tree};
use crate::search::{Finding, Stop};
use crate::settings::BestFirstSettings;
use crate::solver::Solver;
use crate::term::{TermId, Terms, Theory};

/// All formulas are text, without their typecode.
pub struct Diagnosis {
    pub goal: String,
    /// The side conditions that alone keep a tactic from proving the goal.
    pub conditions: Vec<String>,
    /// The open subgoals of the most promising attempt that made real progress, if any did.
    pub subgoals: Vec<String>,
}

impl Diagnosis {
    pub(super) fn new(
        theory: &Theory,
        tree: &Tree,
        solver: &mut Solver,
        settings: &BestFirstSettings,
    ) -> Self {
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

        let claim = claim(theory, terms, goal);
        let mut reader = AttemptReader { settings, theory, tree, terms, claim, best: None };
        reader.visit(Tree::ROOT, 0.0, 0);
        let open = reader.best.map(|(_, open)| open).unwrap_or_default();
        let mut subgoals = Vec::new();
        for subgoal in open {
            let formula = as_formula(theory, terms, subgoal);
            subgoals.push(theory.spell(terms, formula));
        }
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

/// Looks through a tree for the best attempt that made progress: it has proved a part, and none of
/// the other parts restates the goal.
struct AttemptReader<'a> {
    settings: &'a BestFirstSettings,
    theory: &'a Theory,
    tree: &'a Tree,
    terms: &'a mut Terms,
    /// What the root goal claims.
    claim: TermId,
    /// The least cost so far, less one nat for each proved part, and the parts that are open there.
    best: Option<(f32, Vec<TermId>)>,
}

impl AttemptReader<'_> {
    fn visit(&mut self, node: GoalNodeId, cost_above: f32, depth: u32) {
        let tree = self.tree;
        for (_, application) in tree.children(node) {
            let cost = cost_above + application.cost;
            let Some(goals) = application.goals() else { continue };
            if application.state() != ApplicationState::Open || cost > self.settings.shown_cost {
                continue;
            }
            let open: Vec<_> = goals.iter().copied().filter(|&it| tree[it].is_open()).collect();
            let read = open.iter().map(|&it| self.theory.read_goal(self.terms, &tree[it].goal));
            let Ok(parts) = read.collect::<Result<Vec<_>, _>>() else { continue };
            let proved = goals.len() - open.len();
            let rank = cost - proved as f32;
            if parts.iter().any(|&part| self.restates(part)) {
                if open.len() == 1 && depth < self.settings.shown_restatements {
                    self.visit(open[0], cost, depth + 1);
                }
            } else if proved > 0 && self.best.as_ref().is_none_or(|best| rank < best.0) {
                self.best = Some((rank, parts));
            }
        }
    }

    /// Whether a subgoal still speaks of every operand of the goal's claim that has a variable.
    fn restates(&self, subgoal: TermId) -> bool {
        let own = claim(self.theory, self.terms, subgoal);
        let mentions = |wanted: TermId| {
            let mut is_found = false;
            self.terms.walk(own, &mut |part, _| is_found |= part == wanted);
            is_found
        };
        let mut operands = self.terms.operands(self.claim).to_vec();
        if operands.iter().any(|&it| self.terms[it].rigid != 0) {
            operands.retain(|&it| self.terms[it].rigid != 0);
        }
        mentions(self.claim) || !operands.is_empty() && operands.into_iter().all(mentions)
    }
}

/// What a goal of either view claims, without its assumptions and antecedents.
fn claim(theory: &Theory, terms: &Terms, goal: TermId) -> TermId {
    let mut formula = terms.as_sequent(goal).map_or(goal, |[_, formula]| formula);
    while let Some((_, consequent)) = theory.implication(terms, formula) {
        formula = consequent;
    }
    formula
}

/// A goal of either view as a formula that a user could state.
fn as_formula(theory: &Theory, terms: &mut Terms, goal: TermId) -> TermId {
    let Some([list, formula]) = terms.as_sequent(goal) else { return goal };
    let assumptions = terms.assumptions(list);
    match theory.syntax.conjoin(terms, &assumptions) {
        Some(antecedent) => theory.syntax.implies.of(terms, &[antecedent, formula]),
        None => formula,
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
