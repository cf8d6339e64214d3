//! Congruence closure: the classes of terms that some equations make equal.
//!
//! Formulas are terms too, so a class may hold a fact, which makes all its members true. Every
//! merge is kept as an edge between two terms, and a shortest path of edges explains an equality.
//! Notation that binds a variable is treated like any other. A proof through it may then break a
//! `$d` condition, and fail when it is derived.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::logic::Pattern;
use crate::logic::catalogue::Values;
use crate::rules::Fact;
use crate::term::{Head, TermId, Terms};

/// The most ways in which one pattern is matched with one term.
const MAX_MATCHES: usize = 8;

/// Why two terms are equal: by an equation, or else because their operands are.
#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [TermId; 2],
    pub equation: Option<Fact>,
    /// Its place among all edges. Only earlier ones explain why its operands are equal.
    pub age: usize,
}

#[derive(Default)]
struct EqualTerms {
    members: SmallVec<[TermId; 2]>,
    /// The terms that have a member as an operand.
    users: SmallVec<[TermId; 4]>,
    fact: Option<Fact>,
}

#[derive(Default)]
pub struct EqualityGraph {
    /// All terms, each after its operands.
    pub terms: Vec<TermId>,
    class_of: FxHashMap<TermId, u32>,
    classes: Vec<EqualTerms>,
    /// A term for each head and classes of operands, by the hash of those.
    signatures: FxHashMap<u64, TermId>,
    edges: Vec<Edge>,
}

impl EqualityGraph {
    pub fn contains(&self, term: TermId) -> bool {
        self.class_of.contains_key(&term)
    }

    pub fn are_equal(&self, a: TermId, b: TermId) -> bool {
        a == b || self.class_of.get(&a).is_some_and(|class| self.class_of.get(&b) == Some(class))
    }

    /// The terms that are equal to `term`, which is among them if it is in the graph.
    pub fn equals(&self, term: TermId) -> &[TermId] {
        self.class_of.get(&term).map_or(&[], |&class| &self.classes[class as usize].members)
    }

    /// A fact that is equal to `formula`.
    pub fn fact_for(&self, formula: TermId) -> Option<Fact> {
        self.classes[*self.class_of.get(&formula)? as usize].fact
    }

    /// The edges that join terms whose operands are equal.
    pub fn congruences(&self) -> impl Iterator<Item = [TermId; 2]> {
        self.edges.iter().filter(|edge| edge.equation.is_none()).map(|edge| edge.ends)
    }

    pub fn add(&mut self, terms: &Terms, term: TermId) {
        if self.contains(term) {
            return;
        }
        for &operand in terms.operands(term) {
            self.add(terms, operand);
        }
        self.terms.push(term);
        self.class_of.insert(term, self.classes.len() as u32);
        self.classes
            .push(EqualTerms { members: SmallVec::from_slice(&[term]), ..EqualTerms::default() });
        for operand in terms.operands(term) {
            self.classes[self.class_of[operand] as usize].users.push(term);
        }
        if let Some(twin) = self.congruent_term(terms, term) {
            self.merge(terms, [term, twin], None);
        }
    }

    /// Adds a fact. `sides` are those of an equation.
    pub fn assert(&mut self, terms: &Terms, fact: Fact, sides: Option<[TermId; 2]>) {
        self.add(terms, fact.formula);
        self.classes[self.class_of[&fact.formula] as usize].fact.get_or_insert(fact);
        if let Some(sides) = sides {
            self.merge(terms, sides, Some(fact));
        }
    }

    /// Files a term under its signature, and returns the other term that is there already, if any.
    fn congruent_term(&mut self, terms: &Terms, term: TermId) -> Option<TermId> {
        if terms.operands(term).is_empty() {
            return None;
        }
        let mut hasher = FxHasher::default();
        terms[term].head.hash(&mut hasher);
        for operand in terms.operands(term) {
            self.class_of[operand].hash(&mut hasher);
        }
        let other = *self.signatures.entry(hasher.finish()).or_insert(term);
        let mut pairs = terms.operands(term).iter().zip(terms.operands(other));
        let is_congruent =
            terms[term].head == terms[other].head && pairs.all(|(&a, &b)| self.are_equal(a, b));
        (other != term && is_congruent).then_some(other)
    }

    fn merge(&mut self, terms: &Terms, ends: [TermId; 2], equation: Option<Fact>) {
        let mut pending = vec![(ends, equation)];
        while let Some((ends, equation)) = pending.pop() {
            let [mut kept, mut gone] = ends.map(|end| self.class_of[&end] as usize);
            // An equation between equal terms is kept too, since it may be a shorter way.
            if kept != gone || equation.is_some() {
                self.edges.push(Edge { ends, equation, age: self.edges.len() });
            }
            if kept == gone {
                continue;
            }
            if self.classes[kept].users.len() < self.classes[gone].users.len() {
                std::mem::swap(&mut kept, &mut gone);
            }
            let EqualTerms { members, users, fact } = std::mem::take(&mut self.classes[gone]);
            for &member in &members {
                self.class_of.insert(member, kept as u32);
            }
            for &user in &users {
                pending.extend(self.congruent_term(terms, user).map(|twin| ([user, twin], None)));
            }
            let class = &mut self.classes[kept];
            class.members.extend(members);
            class.users.extend(users);
            class.fact = class.fact.or(fact);
        }
    }

    /// The fewest edges that lead from `from` to `to`, among those older than `age`. Each is
    /// turned so that it starts where the one before it ends.
    pub fn path(&self, from: TermId, to: TermId, age: usize) -> Option<Vec<Edge>> {
        let older = self.edges.iter().take(age);
        let edges: Vec<_> = older.filter(|edge| self.are_equal(edge.ends[0], from)).collect();
        let mut reached_by = FxHashMap::<TermId, Edge>::default();
        let mut queue = VecDeque::from([to]);
        while let Some(term) = queue.pop_front() {
            for edge in edges.iter().filter(|edge| edge.ends.contains(&term)) {
                let other = if edge.ends[0] == term { edge.ends[1] } else { edge.ends[0] };
                if other != to && !reached_by.contains_key(&other) {
                    reached_by.insert(other, Edge { ends: [other, term], ..**edge });
                    queue.push_back(other);
                }
            }
        }
        let mut path = Vec::new();
        let mut term = from;
        while term != to {
            let edge = *reached_by.get(&term)?;
            path.push(edge);
            term = edge.ends[1];
        }
        Some(path)
    }

    /// E-matching: appends the ways to go on from `values` so that `pattern` is equal to `term`.
    pub fn fit(
        &self,
        terms: &Terms,
        pattern: &Pattern,
        term: TermId,
        values: &Values,
        out: &mut Vec<Values>,
    ) {
        match *pattern {
            Pattern::Variable(number) => match values[number] {
                Some(value) if self.are_equal(value, term) => out.push(values.clone()),
                Some(_) => {}
                None => {
                    let mut extended = values.clone();
                    extended[number] = Some(term);
                    out.push(extended);
                }
            },
            Pattern::Compound { .. } => {
                self.fit_exactly(terms, pattern, term, values, out);
                for &other in self.equals(term) {
                    if other != term && out.len() < MAX_MATCHES {
                        self.fit_exactly(terms, pattern, other, values, out);
                    }
                }
            }
        }
    }

    /// The same, where `term` itself has the pattern's head.
    pub fn fit_exactly(
        &self,
        terms: &Terms,
        pattern: &Pattern,
        term: TermId,
        values: &Values,
        out: &mut Vec<Values>,
    ) {
        if pattern.head() != Some(terms[term].head) {
            return;
        }
        // Most matches fail at a constant such as the `+` of `( A + B )`, so those come first.
        let pairs = || pattern.operands().iter().zip(terms.operands(term));
        let has_head = |head: Head, term: TermId| {
            terms[term].head == head || self.equals(term).iter().any(|&it| terms[it].head == head)
        };
        if !pairs().all(|(own, &operand)| own.head().is_none_or(|head| has_head(head, operand))) {
            return;
        }
        let mut ways = vec![values.clone()];
        for (own, &operand) in pairs() {
            for way in std::mem::take(&mut ways) {
                self.fit(terms, own, operand, &way, &mut ways);
            }
            ways.truncate(MAX_MATCHES);
        }
        out.extend(ways);
    }
}
