//! Closes goals up to the equations among their facts.

mod graph;

pub use graph::EqualityGraph;
use rustc_hash::FxHashMap;

use super::{Fact, Reasoner, Rule};
use crate::logic::{Reason, ScopeId};
use crate::term::TermId;

pub struct Equality;

impl Rule for Equality {
    fn name(&self) -> &'static str {
        "equality"
    }

    fn is_quick_at(&self, cx: &mut Reasoner, goal: TermId) -> bool {
        // In the lemma view the facts have not been gathered yet, which would take longer than this saves.
        let Some([list, _]) = cx.context.terms.as_sequent(goal) else { return false };
        let scope = cx.facts.scope_of(cx.context, list);
        let scope = &cx.facts[scope];
        cx.settings.context.equality
            && !scope.equations.is_empty()
            && scope.facts.len() <= cx.settings.context.max_facts
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        let has_equations = !cx.facts[cx.scope()].equations.is_empty();
        (cx.settings.context.equality && has_equations && is_atomic(cx, formula)).then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_equalities(cx, formula)
    }
}

/// Whether a formula is worth a place in the graph. The others are taken apart instead.
fn is_atomic(cx: &Reasoner, formula: TermId) -> bool {
    !matches!(cx.name(formula), "->" | "and" | "and3")
}

/// By scope: its graph, and how many of its facts that holds.
#[derive(Default)]
struct Graphs(FxHashMap<ScopeId, (EqualityGraph, usize)>);

/// Runs `work` with the graph of all that is given here.
pub fn with_graph<T>(
    cx: &mut Reasoner,
    work: impl FnOnce(&mut Reasoner, &mut EqualityGraph) -> T,
) -> T {
    let scope = cx.scope();
    let (mut graph, absorbed) = cx.memo.state_mut::<Graphs>().0.remove(&scope).unwrap_or_default();
    let size = graph.terms.len();
    let count = cx.facts[scope].facts.len();
    for known in &cx.facts[scope].facts[absorbed..] {
        if is_atomic(cx, known.formula) {
            let fact = Fact { formula: known.formula, id: known.deduction };
            let is_flipped = matches!(cx.facts[fact.id].reason, Reason::Flip);
            let sides = cx.facts.equation(cx.context, fact.formula);
            let is_repeated = is_flipped && sides.is_some_and(|[a, b]| graph.are_equal(a, b));
            if !is_repeated {
                graph.assert(&cx.context.terms, fact, sides);
            }
        }
    }
    let result = work(cx, &mut graph);
    cx.burn(5 + 3 * (graph.terms.len() - size));
    let most = cx.settings.context.max_graphs;
    let Graphs(graphs) = cx.memo.state_mut();
    if graphs.len() == most {
        graphs.clear();
    }
    graphs.insert(scope, (graph, count));
    result
}

/// Proves a formula that is equal to a fact, or an equation between equal terms.
pub fn by_equalities(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    with_graph(cx, |cx, graph| prove_in(cx, graph, formula))
}

/// The same in a graph that is at hand.
pub fn prove_in(cx: &mut Reasoner, graph: &mut EqualityGraph, formula: TermId) -> Option<Fact> {
    graph.add(&cx.context.terms, formula);
    if let Some([a, b]) = cx.facts.equation(cx.context, formula)
        && graph.are_equal(a, b)
    {
        return explain(cx, graph, a, b, usize::MAX);
    }
    let fact = graph.fact_for(formula)?;
    replace_operands(cx, graph, fact, formula).or_else(|| {
        let equivalence = explain(cx, graph, fact.formula, formula, usize::MAX)?;
        cx.across(fact, equivalence)
    })
}

/// Takes a fact to a formula with the same head, one operand at a time. The database has one lemma
/// for each such step, as `eqbrtrd` is.
fn replace_operands(
    cx: &mut Reasoner,
    graph: &EqualityGraph,
    mut fact: Fact,
    goal: TermId,
) -> Option<Fact> {
    let mut operands = cx.operands(fact.formula);
    let targets = cx.operands(goal);
    let are_equal = operands.iter().zip(&targets).all(|(&a, &b)| graph.are_equal(a, b));
    if cx.node(fact.formula).head != cx.node(goal).head || !are_equal {
        return None;
    }
    for (place, &target) in targets.iter().enumerate() {
        if operands[place] != target {
            let equation = explain(cx, graph, target, operands[place], usize::MAX)?;
            operands[place] = target;
            let next = cx.rebuilt(goal, &operands);
            fact = cx.transfer(next, fact, equation)?;
        }
    }
    Some(fact).filter(|fact| fact.formula == goal)
}

/// The equation between two equal terms, from the edges that are older than `age`.
pub fn explain(
    cx: &mut Reasoner,
    graph: &EqualityGraph,
    a: TermId,
    b: TermId,
    age: usize,
) -> Option<Fact> {
    let goal = cx.equation(a, b)?;
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    } else if a == b {
        return cx.reflexive(a);
    }
    cx.burn(50)?;
    let mut so_far = None;
    for edge in graph.path(a, b, age)? {
        let [from, to] = edge.ends;
        let step = match edge.equation {
            Some(equation) if cx.sides(equation)[0] == from => equation,
            Some(equation) => cx.symmetric(equation)?,
            None => {
                let mut equations = Vec::new();
                for (old, new) in cx.operands(from).into_iter().zip(cx.operands(to)) {
                    if old != new {
                        equations.push(cx.nested(|cx| explain(cx, graph, old, new, edge.age))?);
                    }
                }
                cx.congruent(from, to, &equations)?
            }
        };
        so_far = Some(match so_far {
            None => step,
            Some(earlier) => cx.chain(earlier, step)?,
        });
    }
    so_far
}

/// Proves `goal` from a given negation of something that the equalities make true.
pub fn by_contradiction(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    with_graph(cx, |cx, graph| {
        for fact in cx.given() {
            let found = match cx.read(fact.formula).parts() {
                ("F.", _) => cx.conclude("F. => ph", goal, &[fact]),
                ("-.", &[atom]) => {
                    let truth = cx.known(atom).or_else(|| prove_in(cx, graph, atom));
                    truth.and_then(|truth| cx.conclude("ph & -. ph => ps", goal, &[truth, fact]))
                }
                ("=/=", &[a, b]) if graph.are_equal(a, b) => {
                    let equation = explain(cx, graph, a, b, usize::MAX);
                    equation.and_then(|it| cx.conclude("A = B & A =/= B => ph", goal, &[it, fact]))
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    })
}
