//! All the known ways to prove each step of a proof, with one chosen for each.
//!
//! Terms are nodes too, because a compressed proof spends most of its bytes on them. A node is
//! *live* if the chosen proof of the goal uses it. Every step has a proof, live or not.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::database::{Kind, LabelId};
use crate::kernel::id_type;
use crate::proof::{Proof, Spelling, Step};
use crate::term::{Citation, Context, TermId, Theory};
use crate::workspace::Axioms;

id_type! {
    /// A step or a term.
    NodeId
}

pub type PremiseNodes = SmallVec<[NodeId; 4]>;

pub struct WayNode {
    pub term: TermId,
    pub is_step: bool,
    /// A term has one way.
    pub ways: SmallVec<[usize; 2]>,
    pub chosen: usize,
    /// How often the chosen ways of live nodes refer to it.
    pub uses: u32,
}

/// A label applied to nodes.
pub struct KnownWay {
    pub node: NodeId,
    /// Its place in [`WayGraph::labels`].
    pub label: usize,
    /// In the order of the label's hypotheses.
    pub arguments: SmallVec<[NodeId; 8]>,
    /// Those of the arguments that are steps.
    pub premises: PremiseNodes,
}

pub struct Label<'a> {
    pub citation: Citation,
    /// Its number in a compressed proof, if it is a mandatory hypothesis and so need not be listed.
    pub number: Option<usize>,
    /// The bytes that listing it takes.
    pub bytes: i32,
    pub axioms: &'a [u64],
    /// How many live nodes it is chosen for.
    pub uses: u32,
    pub is_banned: bool,
}

pub struct WayGraph<'a> {
    pub theory: &'a Theory,
    pub axioms: &'a Axioms,
    pub context: Context,
    pub nodes: Vec<WayNode>,
    pub ways: Vec<KnownWay>,
    pub labels: Vec<Label<'a>>,
    pub root: NodeId,
    spelling: Spelling<'a>,
    /// By term, and whether it is a step.
    node_ids: FxHashMap<(TermId, bool), NodeId>,
    label_places: FxHashMap<Citation, usize>,
    known: FxHashSet<(NodeId, LabelId, PremiseNodes)>,
}

impl<'a> WayGraph<'a> {
    /// The graph of one proof of the context's goal. No node is live yet.
    pub fn new(theory: &'a Theory, axioms: &'a Axioms, context: Context, proof: &Proof) -> Self {
        let spelling = Spelling::new(theory, context.theorem);
        let hypotheses = context.hypotheses.clone();
        let mut graph = Self {
            theory,
            axioms,
            context,
            nodes: Default::default(),
            ways: Default::default(),
            labels: Default::default(),
            root: Default::default(),
            spelling,
            node_ids: Default::default(),
            label_places: Default::default(),
            known: Default::default(),
        };
        for (label, term) in hypotheses {
            graph.add_way(term, true, label, SmallVec::new(), PremiseNodes::new());
        }
        graph.root = graph.add_proof(proof);
        graph
    }

    /// Adds each step of `proof` as a way, and returns the last. Its hypotheses must be steps.
    pub fn add_proof(&mut self, proof: &Proof) -> NodeId {
        let mut ids = Vec::<NodeId>::new();
        for Step { citation, conclusion, substitution, premises } in &proof.steps {
            if let Some(lemma) = citation.lemma(self.theory) {
                let premises = premises.iter().map(|&premise| ids[premise]).collect();
                self.add_step(*conclusion, self.theory[lemma].label, substitution, premises);
            }
            ids.push(self.node_ids[&(*conclusion, true)]);
        }
        ids[ids.len() - 1]
    }

    /// Notes that the lemma `label`, with these values and premises, proves `conclusion`.
    pub fn add_step(
        &mut self,
        conclusion: TermId,
        label: LabelId,
        values: &[TermId],
        premises: PremiseNodes,
    ) {
        if let Some(&node) = self.node_ids.get(&(conclusion, true))
            && (premises.contains(&node) || self.known.contains(&(node, label, premises.clone())))
        {
            return;
        }
        let database = &*self.theory.database;
        let mut values = values.iter();
        let mut steps = premises.iter();
        let argument = |&hypothesis: &LabelId| match database[hypothesis].kind {
            Kind::Floating => values.next().map(|&value| self.add_term(value)),
            _ => steps.next().copied(),
        };
        let arguments = database[label].frame.hypotheses.iter().filter_map(argument).collect();
        let node = self.add_way(conclusion, true, label.into(), arguments, premises.clone());
        self.known.insert((node, label, premises));
    }

    fn add_term(&mut self, term: TermId) -> NodeId {
        if let Some(&node) = self.node_ids.get(&(term, false)) {
            return node;
        }
        let (label, operands) = self.spelling.step(&self.context.terms, term);
        let arguments = operands.into_iter().map(|operand| self.add_term(operand)).collect();
        self.add_way(term, false, label.into(), arguments, PremiseNodes::new())
    }

    fn add_way(
        &mut self,
        term: TermId,
        is_step: bool,
        citation: Citation,
        arguments: SmallVec<[NodeId; 8]>,
        premises: PremiseNodes,
    ) -> NodeId {
        let way = self.ways.len();
        let label = self.label_place(citation);
        let node = *self.node_ids.entry((term, is_step)).or_insert_with(|| {
            self.nodes.push(WayNode { term, is_step, ways: SmallVec::new(), chosen: way, uses: 0 });
            NodeId::new(self.nodes.len() - 1)
        });
        self.nodes[node.index()].ways.push(way);
        self.ways.push(KnownWay { node, label, arguments, premises });
        node
    }

    fn label_place(&mut self, citation: Citation) -> usize {
        *self.label_places.entry(citation).or_insert_with(|| {
            let database = &*self.theory.database;
            let mandatory = &database[self.theory[self.context.theorem].label].frame.hypotheses;
            let (number, bytes) = match citation {
                // A line of a worksheet is written elsewhere, so citing it costs the least.
                Citation::Offered(_) => (Some(0), 0),
                Citation::Statement(label) => match mandatory.binary_search(&label) {
                    Ok(number) => (Some(number), 0),
                    Err(_) => (None, database.label(label).len() as i32 + 1),
                },
            };
            let lemma = citation.lemma(self.theory);
            self.labels.push(Label {
                citation,
                number,
                bytes,
                axioms: lemma.map_or(&[], |lemma| self.axioms.of(self.theory[lemma].label)),
                uses: 0,
                is_banned: false,
            });
            self.labels.len() - 1
        })
    }

    pub fn chosen(&self, node: NodeId) -> &KnownWay {
        &self.ways[self[node].chosen]
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        self[node].uses > 0
    }

    /// The chosen proof, given its steps with each after its premises.
    pub fn proof(&self, order: &[NodeId]) -> Proof {
        let numbers: FxHashMap<_, _> = order.iter().zip(0..).collect();
        let step = |&node: &NodeId| {
            let KnownWay { label, arguments, premises, .. } = self.chosen(node);
            let terms = arguments.iter().map(|&id| &self[id]).filter(|node| !node.is_step);
            Step {
                citation: self.labels[*label].citation,
                conclusion: self[node].term,
                substitution: terms.map(|node| node.term).collect(),
                premises: premises.iter().map(|premise| numbers[premise]).collect(),
            }
        };
        Proof { steps: order.iter().map(step).collect() }
    }
}

impl std::ops::Index<NodeId> for WayGraph<'_> {
    type Output = WayNode;

    fn index(&self, id: NodeId) -> &WayNode {
        &self.nodes[id.index()]
    }
}
