//! Model checks of the tree's state changes: `cargo test --features loom --test loom`.
#![cfg(feature = "loom")]

mod common;

use std::sync::{Arc, LazyLock};

use loom::thread;
use mmcore::database::LabelId;
use mmcore::search::tree::{
    ApplicationId, ApplicationNode, ApplicationState, GoalNodeId, Status, Tally, Tree,
};
use mmcore::solver::{Move, RankedMove};
use mmcore::term::Token;
use mmcore::term::{LemmaId, Theory};

static THEORY: LazyLock<Arc<Theory>> = LazyLock::new(|| common::theory(common::LOGIC));
const MOVE: RankedMove = RankedMove { choice: Move::Lemma(LemmaId(0)), cost: 0.0 };
const ROOT: GoalNodeId = Tree::ROOT;

/// Checks every interleaving of `work(tree, state, 0)` and `work(tree, state, 1)`.
fn race<S: Clone + 'static, T: 'static>(
    setup: fn(&Tree) -> S,
    work: fn(&Tree, S, usize) -> T,
    check: fn(&Tree, S, [T; 2]),
) {
    LazyLock::force(&THEORY);
    loom::model(move || {
        let tree = Arc::new(Tree::new(goal(0)));
        let state = setup(&tree);
        let (shared, copy) = (Arc::clone(&tree), state.clone());
        let other = thread::spawn(move || work(&shared, copy, 1));
        let results = [work(&tree, state.clone(), 0), other.join().unwrap()];
        check(&tree, state, results);
    });
}

fn goal(token: u32) -> Box<[Token]> {
    [Token(token)].into()
}

fn rank(tree: &Tree, node_id: GoalNodeId, moves: usize) {
    assert!(tree[node_id].claim_ranking());
    tree[node_id].publish(vec![MOVE; moves].into());
}

fn child(tree: &Tree, state: ApplicationState) -> ApplicationId {
    tree.add_child(ApplicationNode::new(ROOT, MOVE, Default::default(), state))
}

/// Claims the root's next move, and links its application in. Both rules start this way.
fn claim(tree: &Tree) -> ApplicationId {
    assert!(tree[ROOT].claim_move(tree[ROOT].next_move().unwrap().0));
    child(tree, ApplicationState::Claimed)
}

/// Opens the root's next move with `count` goals, in the order of the best-first rule.
fn open(tree: &Tree, count: u32) -> Vec<GoalNodeId> {
    let application = claim(tree);
    let shared =
        |slot| tree.shared_goal(goal(10 * application.0 + slot + 1), Some((application, slot)));
    let goal_nodes: Vec<_> = (0..count).map(shared).collect();
    tree[application].set_goals(goal_nodes.clone().into());
    tree[application].advance(ApplicationState::Open);
    tree[ROOT].finish_move();
    goal_nodes
}

/// The same for one goal, in the order of the paper's rule, which finishes the move first.
fn open_as_uct(tree: &Tree) -> GoalNodeId {
    let application = claim(tree);
    tree[ROOT].finish_move();
    let node_id = tree.add_goal(goal(99), Some((application, 0)));
    tree[application].set_goals([node_id].into());
    tree[node_id].value(0.0);
    tree.update_application(&THEORY, application);
    tree[application].advance(ApplicationState::Open);
    node_id
}

fn two_children(tree: &Tree) -> Vec<GoalNodeId> {
    rank(tree, ROOT, 2);
    [open(tree, 1), open(tree, 1)].concat()
}

/// Lets a goal die for want of moves.
fn starve(tree: &Tree, node_id: GoalNodeId) {
    rank(tree, node_id, 0);
    tree.settle_goal(node_id);
    tree.settle_application(&THEORY, tree[node_id].parent.unwrap().0);
    tree.settle_goal(ROOT);
}

fn prove(tree: &Tree, node_id: GoalNodeId) {
    tree[node_id].prove(tree.outline.add_ground(LabelId(0), &[]));
    tree.settle_application(&THEORY, tree[node_id].parent.unwrap().0);
    tree.settle_goal(ROOT);
}

#[test]
fn one_thread_wins_each_claim() {
    race(|_| (), |tree, (), _| tree[ROOT].claim_ranking(), |_, (), [a, b]| assert_ne!(a, b));
    race(
        |tree| rank(tree, ROOT, 1),
        |tree, (), _| tree[ROOT].claim_move(0),
        |_, (), [a, b]| assert_ne!(a, b),
    );
    race(
        |tree| child(tree, ApplicationState::Queued),
        |tree, id, _| tree.dequeue(id),
        |tree, _, [a, b]| assert!(a != b && tree[ROOT].queued() == 0),
    );
    race(
        |tree| child(tree, ApplicationState::Open),
        |tree, id, _| tree[id].enter_alone(),
        |_, _, [a, b]| assert_ne!(a, b),
    );
}

#[test]
fn no_child_is_lost() {
    race(
        |_| (),
        |tree, (), _| child(tree, ApplicationState::Open),
        |tree, (), _| assert_eq!(tree.children(ROOT).count(), 2),
    );
}

#[test]
fn equal_goals_share_one_node() {
    race(|_| (), |tree, (), _| tree.shared_goal(goal(1), None), |_, (), [a, b]| assert_eq!(a, b));
    race(
        |_| (),
        |tree, (), me| tree.shared_goal(goal(1 + me as u32), None),
        |tree, (), ids| assert_eq!(ids, [1, 2].map(|token| tree.shared_goal(goal(token), None))),
    );
}

#[test]
fn a_dead_application_stays_dead() {
    race(
        |tree| child(tree, ApplicationState::Claimed),
        |tree, id, me| tree[id].advance([ApplicationState::Open, ApplicationState::Dead][me]),
        |tree, id, _| assert_eq!(tree[id].state(), ApplicationState::Dead),
    );
}

#[test]
fn sibling_proofs_prove_the_parent() {
    race(
        |tree| {
            rank(tree, ROOT, 1);
            open(tree, 2)
        },
        |tree, goal_nodes, me| prove(tree, goal_nodes[me]),
        |tree, _, _| assert!(matches!(tree[ROOT].status(), Status::Proved(_))),
    );
}

#[test]
fn sibling_deaths_kill_the_parent() {
    race(
        two_children,
        |tree, goal_nodes, me| starve(tree, goal_nodes[me]),
        |tree, _, _| assert_eq!(tree[ROOT].status(), Status::Dead),
    );
}

#[test]
fn a_death_never_hides_a_proof() {
    race(
        two_children,
        |tree, goal_nodes, me| [starve, prove][me](tree, goal_nodes[me]),
        |tree, _, _| assert!(matches!(tree[ROOT].status(), Status::Proved(_))),
    );
}

#[test]
fn a_goal_lives_while_a_move_is_in_flight() {
    race(
        |tree| {
            rank(tree, ROOT, 2);
            open(tree, 1)[0]
        },
        |tree, node_id, me| if me == 0 { starve(tree, node_id) } else { drop(open(tree, 1)) },
        |tree, _, _| assert!(tree[ROOT].is_open()),
    );
    race(
        |tree| {
            rank(tree, ROOT, 2);
            open_as_uct(tree)
        },
        |tree, node_id, me| {
            if me == 0 {
                starve(tree, node_id)
            } else {
                open_as_uct(tree);
            }
        },
        |tree, _, _| assert!(tree[ROOT].is_open()),
    );
}

#[test]
fn racing_updates_leave_the_right_tally() {
    race(
        |tree| {
            rank(tree, ROOT, 2);
            let goal_nodes = [open_as_uct(tree), open_as_uct(tree)];
            tree.children(ROOT).for_each(|(_, child)| child.enter());
            goal_nodes
        },
        |tree, goal_nodes, me| {
            tree[goal_nodes[me]].value([0.25, 0.5][me]);
            tree.end_passes(&THEORY, [goal_nodes[me]]);
        },
        |tree, _, _| {
            assert_eq!(tree[ROOT].tally(), Tally { payoff: 0.75, visits: 3 });
            assert!(tree.children(ROOT).all(|(_, child)| child.visitors() == 0));
        },
    );
}
