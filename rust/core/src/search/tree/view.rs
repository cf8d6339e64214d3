//! A finished tree as plain data, for people to look at.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::atomic::Ordering::Relaxed;
use super::{ApplicationState, GoalNodeId, Status, Tree};
use crate::logic::Catalogue;
use crate::rules::Choice;
use crate::solver::Move;
use crate::term::Theory;

/// The most nodes of one tree that are shown. Those nearest the root come first.
const MAX_NODES: usize = 50_000;

#[derive(Clone, Debug)]
pub struct NodeView {
    /// How many nodes before this one its parent is; zero for a root.
    pub up: usize,
    /// A goal's formula, or the name of an application's lemma or tactic.
    pub text: String,
    pub state: &'static str,
    pub visits: u32,
    /// The average payoff, under a guide.
    pub payoff: Option<f32>,
    /// An application's prior; a goal has none.
    pub prior: Option<f32>,
}

impl Tree {
    pub(crate) fn view(&self, theory: &Theory, catalogue: Option<&Catalogue>) -> Vec<NodeView> {
        let (mut nodes, mut terms) = (Vec::<NodeView>::new(), theory.terms.branch());
        let mut pending = VecDeque::from([(Self::ROOT, 0)]);
        let mut seen = FxHashSet::default();
        let is_proved = |&node_id: &GoalNodeId| matches!(self[node_id].status(), Status::Proved(_));
        while let Some((node_id, parent)) = pending.pop_front().filter(|_| nodes.len() < MAX_NODES)
        {
            let here = nodes.len();
            let tally = self[node_id].tally();
            let is_new = seen.insert(node_id);
            let mut children: Vec<_> =
                self.children(node_id).map(|(_, application)| application).collect();
            children.retain(|application| application.state() != ApplicationState::Queued);
            children.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let passes: u32 =
                children.iter().map(|application| application.effort.passes.load(Relaxed)).sum();
            let term = theory.read_goal(&mut terms, &self[node_id].goal);
            nodes.push(NodeView {
                up: here - parent,
                text: term
                    .map_or_else(|error| error.to_string(), |term| theory.spell(&terms, term)),
                state: match self[node_id].status() {
                    Status::Proved(_) => "proved",
                    Status::Dead => "dead",
                    Status::Open if is_new => "open",
                    Status::Open => "repeated",
                },
                visits: passes.max(tally.visits),
                payoff: (tally.payoff > 0.0).then(|| tally.average()),
                prior: None,
            });
            for application in children.into_iter().filter(|_| is_new) {
                let tally = application.tally();
                let goals = application.goals();
                pending.extend(goals.into_iter().flatten().map(|&below| (below, nodes.len())));
                nodes.push(NodeView {
                    up: nodes.len() - here,
                    text: match application.choice {
                        Move::Lemma(lemma) => theory.database.label(theory[lemma].label).to_owned(),
                        Move::Clause(choice) => match (choice, catalogue) {
                            (Choice::Clause(clause), Some(catalogue)) => {
                                theory.database.label(theory[catalogue[clause].lemma].label)
                            }
                            _ => choice.name(),
                        }
                        .to_owned(),
                        Move::Decide => "decision procedures".to_owned(),
                        Move::Plan(_) => "induction or cases".to_owned(),
                        Move::Hypothesis(_) => {
                            unreachable!("a hypothesis closes a ground goal at once")
                        }
                    },
                    state: match goals {
                        _ if application.state() >= ApplicationState::Barren => "dead",
                        None => "solver",
                        Some(goals) if goals.iter().all(is_proved) => "proved",
                        Some(_) => "open",
                    },
                    visits: application.effort.passes.load(Relaxed).max(tally.visits),
                    payoff: (tally.payoff > 0.0).then(|| tally.average()),
                    prior: Some(application.prior),
                });
            }
        }
        nodes
    }
}
