//! Append-only storage in which equal terms have equal ids.
//!
//! An arena has a frozen layer, shared by all searches, and a private one. Interning takes no lock.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::sequent::SequentPart;
use crate::database::LabelId;
use crate::hash::mix;
use crate::kernel::id_type;

id_type! {
    /// A term. The top bit marks the private layer.
    TermId
}

const PRIVATE: u32 = 1 << 31;
const INLINE: usize = 3;

/// A syntactic typecode, such as `wff`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sort(pub u16);

#[derive(Clone, Copy, Debug, Eq)]
#[repr(u32)]
pub enum Head {
    /// A syntax axiom.
    Constructor(LabelId),
    /// A variable of the theorem being proved, or a dummy, by its `$f` statement.
    Rigid(LabelId),
    /// A variable that unification may bind.
    Work(Sort, u16),
    Sequent(SequentPart),
}

impl Head {
    /// A different number for each head. It is the head as it lies in memory, so comparing two
    /// takes one instruction, where a derived comparison would jump on the variant.
    #[inline]
    fn code(self) -> u64 {
        let (variant, value): (u32, u32) = match self {
            Self::Constructor(label) => (0, label.0),
            Self::Rigid(label) => (1, label.0),
            Self::Work(sort, number) => (2, u32::from(sort.0) | u32::from(number) << 16),
            Self::Sequent(part) => (3, part as u32),
        };
        u64::from(variant) | u64::from(value) << 32
    }
}

impl PartialEq for Head {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl Hash for Head {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.code());
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub head: Head,
    /// The rigid variables in the term, by the bits of [`Terms::rigid`].
    pub rigid: u64,
    /// A hash of the head that survives renaming: a constructor's pattern, or a variable's sort
    /// and kind.
    pub key: u32,
    /// A hash of the keys of the whole term.
    pub shape: u32,
    /// The operands, or where they start in the layer's overflow.
    operands: [TermId; INLINE],
    arity: u8,
    /// Whether the term holds a work variable.
    pub open: bool,
    /// The number of nodes, saturating.
    pub size: u16,
}

#[derive(Clone, Default)]
struct Layer {
    nodes: Vec<Node>,
    overflow: Vec<TermId>,
    /// Each term with its hash, so that the table can grow without reading any node.
    table: HashTable<(TermId, u32)>,
}

impl Layer {
    #[inline]
    fn node(&self, id: TermId) -> &Node {
        &self.nodes[(id.0 & !PRIVATE) as usize]
    }

    #[inline]
    fn find(&self, hash: u32, head: Head, operands: &[TermId]) -> Option<TermId> {
        let is_wanted = |&(id, _): &(TermId, u32)| {
            let node = self.node(id);
            let mut pairs = node.operands(&self.overflow).iter().zip(operands);
            node.head == head && pairs.all(|(a, b)| a == b)
        };
        self.table.find(widened(hash), is_wanted).map(|entry| entry.0)
    }
}

impl Node {
    #[inline]
    fn operands<'a>(&'a self, overflow: &'a [TermId]) -> &'a [TermId] {
        match usize::from(self.arity) {
            arity @ ..=INLINE => &self.operands[..arity],
            arity => &overflow[self.operands[0].index()..][..arity],
        }
    }
}

#[inline]
fn hash_of(head: Head, operands: &[TermId]) -> u32 {
    let mut hasher = FxHasher::default();
    head.hash(&mut hasher);
    for operand in operands.iter() {
        operand.hash(&mut hasher);
    }
    hasher.finish() as u32
}

/// The table reads both ends of a hash of 64 bits.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Clone, Default)]
pub struct Terms {
    frozen: Arc<Layer>,
    private: Layer,
    /// `PRIVATE`, or zero while the layer that will be frozen is being filled.
    tag: u32,
    rigid_count: u32,
}

impl Terms {
    /// Turns the terms of a new arena into its frozen layer. Their ids stay valid.
    pub(super) fn freeze(self) -> Self {
        Self { frozen: Arc::new(self.private), tag: PRIVATE, ..Self::default() }
    }

    /// An arena that starts with the same terms under the same ids. The frozen layer is shared.
    pub fn branch(&self) -> Self {
        self.clone()
    }

    /// Interns all terms of `other`, a new arena without rigid variables, and lists their ids here.
    pub(super) fn absorb(&mut self, other: &Self) -> Vec<TermId> {
        let mut ids = Vec::<TermId>::new();
        let mut operands = Vec::new();
        for node in &other.private.nodes {
            operands.clear();
            operands
                .extend(node.operands(&other.private.overflow).iter().map(|id| ids[id.index()]));
            ids.push(self.intern(node.head, node.key, &operands));
        }
        ids
    }

    /// Roughly how much memory the private layer holds.
    pub fn bytes(&self) -> usize {
        self.private.nodes.len() * (size_of::<Node>() + 12)
    }

    #[inline]
    fn layer(&self, id: TermId) -> &Layer {
        if id.0 & PRIVATE == self.tag { &self.private } else { &self.frozen }
    }

    /// A term's operands, in the order in which they are written.
    #[inline]
    pub fn operands(&self, id: TermId) -> &[TermId] {
        let layer = self.layer(id);
        layer.node(id).operands(&layer.overflow)
    }

    /// Calls `visit` on each occurrence of a subterm, in pre-order.
    pub fn walk(&self, id: TermId, visit: &mut impl FnMut(TermId, &Node)) {
        visit(id, &self[id]);
        for &operand in self.operands(id) {
            self.walk(operand, visit);
        }
    }

    /// Calls `visit` with the number of each occurrence of a work variable.
    pub fn work_variables(&self, id: TermId, visit: &mut impl FnMut(u16)) {
        match self[id].head {
            Head::Work(_, number) => visit(number),
            _ if self[id].open => {
                self.operands(id).iter().for_each(|&operand| self.work_variables(operand, visit))
            }
            _ => {}
        }
    }

    /// The term with this head and these operands. `key` is the head's [`Node::key`].
    #[inline]
    pub fn intern(&mut self, head: Head, key: u32, operands: &[TermId]) -> TermId {
        let hash = hash_of(head, operands);
        if operands.iter().all(|operand| operand.0 & PRIVATE == 0)
            && let Some(id) = self.frozen.find(hash, head, operands)
        {
            return id;
        }
        let found = self.private.find(hash, head, operands);
        found.unwrap_or_else(|| self.push(hash, head, key, operands))
    }

    /// The term with the head of `term`, and other operands.
    #[inline]
    pub fn rebuilt(&mut self, term: TermId, operands: &[TermId]) -> TermId {
        self.intern(self[term].head, self[term].key, operands)
    }

    /// `pattern` with `values[i]` for its work variable `i`.
    pub fn instantiate(&mut self, pattern: TermId, values: &[TermId]) -> TermId {
        match self[pattern].head {
            Head::Work(_, number) => values[usize::from(number)],
            _ if !self[pattern].open => pattern,
            _ => self.map_operands(pattern, |terms, operand| terms.instantiate(operand, values)),
        }
    }

    /// `term` with the second term of each pair wherever the first occurs.
    pub fn replaced(&mut self, term: TermId, pairs: &[[TermId; 2]]) -> TermId {
        match pairs.iter().find(|pair| pair[0] == term) {
            Some(pair) => pair[1],
            None if pairs.iter().all(|pair| self[pair[0]].rigid & !self[term].rigid != 0) => term,
            None => self.map_operands(term, |terms, operand| terms.replaced(operand, pairs)),
        }
    }

    #[inline]
    fn map_operands(&mut self, term: TermId, map: impl Fn(&mut Self, TermId) -> TermId) -> TermId {
        let mut operands = SmallVec::<[TermId; 6]>::from_slice(self.operands(term));
        for operand in operands.iter_mut() {
            *operand = map(self, *operand);
        }
        self.rebuilt(term, &operands)
    }

    /// A rigid variable. Each takes the next bit of [`Node::rigid`]; those after the 63rd share
    /// the last one, which makes `$d` checks on them stricter than they need be.
    pub fn rigid(&mut self, label: LabelId, key: u32) -> TermId {
        self.intern(Head::Rigid(label), key, &[])
    }

    /// How many rigid variables have been made.
    pub fn rigid_count(&self) -> u32 {
        self.rigid_count
    }

    fn push(&mut self, hash: u32, head: Head, key: u32, operands: &[TermId]) -> TermId {
        let mut node = Node {
            head,
            rigid: 0,
            key,
            shape: key,
            operands: Default::default(),
            arity: operands.len() as u8,
            open: matches!(head, Head::Work(..)),
            size: 1,
        };
        if let Head::Rigid(_) = head {
            node.rigid = 1 << self.rigid_count.min(63);
            self.rigid_count += 1;
        }
        for &operand in operands {
            let operand = &self[operand];
            node.rigid |= operand.rigid;
            node.shape = mix(node.shape, operand.shape);
            node.open |= operand.open;
            node.size = node.size.saturating_add(operand.size);
        }
        let Layer { nodes, overflow, table } = &mut self.private;
        if operands.len() <= INLINE {
            for (slot, &id) in node.operands.iter_mut().zip(operands) {
                *slot = id;
            }
        } else {
            node.operands[0] = TermId::new(overflow.len());
            overflow.extend_from_slice(operands);
        }
        let id = TermId(TermId::new(nodes.len()).0 | self.tag);
        nodes.push(node);
        table.insert_unique(widened(hash), (id, hash), |entry| widened(entry.1));
        id
    }
}

impl Index<TermId> for Terms {
    type Output = Node;

    #[inline]
    fn index(&self, id: TermId) -> &Node {
        self.layer(id).node(id)
    }
}
