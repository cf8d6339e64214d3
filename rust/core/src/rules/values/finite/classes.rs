//! The value of a class term, and whether a class that may be proper holds a set.

use super::SetSymbol::*;
use super::universe::{Members, SetId};
use super::{Expression, FiniteModel, Object};
use crate::rules::values::evaluator::any;

/// The most members of a set whose subsets or whose functions are listed.
const MAX_BASE: usize = 5;

impl FiniteModel {
    pub(super) fn members(&mut self, class: &Expression) -> Option<Members> {
        let set = self.set(class)?;
        self.spend(self.sets.members(set).len() / 2)?;
        Some(Members::from_slice(self.sets.members(set)))
    }

    fn pairs(&mut self, class: &Expression) -> Option<Vec<[SetId; 2]>> {
        let set = self.set(class)?;
        self.spend(self.sets.members(set).len())?;
        Some(self.sets.pairs(set).collect())
    }

    /// The set that a term stands for. A proper class has none, nor has a function's value outside
    /// its domain. That is empty in set.mm, but a hypothesis is more likely missing than meant so.
    pub fn set(&mut self, class: &Expression) -> Option<SetId> {
        self.spend(1)?;
        match (class.symbol, &class.operands[..]) {
            (Variable(number), _) => match self.values[number]? {
                Object::Set(set) => Some(set),
                _ => None,
            },
            (Pair, [a, b]) => {
                let a = self.set(a)?;
                let b = self.set(b)?;
                Some(self.sets.pair(a, b))
            }
            (If, [condition, a, b]) => {
                let chosen = if self.truth(condition)? { a } else { b };
                self.set(chosen)
            }
            (Apply, [function, argument]) => {
                if let Some(algebra) = self.algebra(argument) {
                    return self.algebras.part(&mut self.sets, algebra, function.symbol);
                }
                let argument = self.set(argument)?;
                self.value(function, argument)
            }
            (Operate, [a, operation, b]) if operation.symbol == Functions => self.functions(b, a),
            (Operate, [a, operation, b]) => {
                let a = self.set(a)?;
                let b = self.set(b)?;
                let argument = self.sets.pair(a, b);
                self.value(operation, argument)
            }
            (Product | Converse | Composition | Restriction | Mapping | PairAbstraction, _) => {
                let pairs = self.listed_pairs(class)?;
                self.spend(2 * pairs.len())?;
                Some(self.sets.relation(pairs))
            }
            _ => {
                let members = self.listed_members(class)?;
                self.spend(2 + members.len())?;
                Some(self.sets.set(members))
            }
        }
    }

    fn value(&mut self, function: &Expression, argument: SetId) -> Option<SetId> {
        let function = self.set(function)?;
        self.spend(self.sets.members(function).len() / 8)?;
        self.sets.apply(function, argument)
    }

    /// The members of a set, perhaps some of them twice.
    fn listed_members(&mut self, class: &Expression) -> Option<Members> {
        match (class.symbol, &class.operands[..]) {
            (Empty, _) => Some(Members::new()),
            (Listed, members) => members.iter().map(|member| self.set(member)).collect(),
            (Union | SymmetricDifference, [a, b]) => {
                let mut members = self.members(a)?;
                members.extend(self.members(b)?);
                if class.symbol == Union { Some(members) } else { self.within(class, &members) }
            }
            (Intersection, [a, b]) => {
                let members = self.members(a).or_else(|| self.members(b))?;
                self.within(class, &members)
            }
            (Difference, [a, _]) => self.members(a).and_then(|it| self.within(class, &it)),
            (Abstraction, [variable, body]) => {
                let candidates = self.candidates(variable, body, true)?;
                self.satisfying(variable, &candidates, body)
            }
            (Separation, [variable, domain, body]) => {
                let candidates = self.range(variable, domain)?;
                self.satisfying(variable, &candidates, body)
            }
            (PowerSet, [a]) => {
                let members = self.members(a).filter(|members| members.len() <= MAX_BASE)?;
                self.spend(4 << members.len())?;
                let subset = |bits: usize| {
                    let chosen = members.iter().enumerate().filter(|it| bits >> it.0 & 1 == 1);
                    self.sets.set(chosen.map(|it| *it.1))
                };
                Some((0..1 << members.len()).map(subset).collect())
            }
            (UnionOf | IntersectionOf, [a]) => {
                let family = self.members(a)?;
                self.gathered(&family, class.symbol == UnionOf)
            }
            (IndexedUnion | IndexedIntersection, [variable, domain, body]) => {
                let graph = self.graph(variable, domain, body)?;
                let family: Members = graph.iter().map(|pair| pair[1]).collect();
                self.gathered(&family, class.symbol == IndexedUnion)
            }
            (Domain, [a]) => Some(self.pairs(a)?.iter().map(|pair| pair[0]).collect()),
            (Range, [a]) => Some(self.pairs(a)?.iter().map(|pair| pair[1]).collect()),
            (Image, [a, b]) => Some(self.restricted(a, b)?.iter().map(|pair| pair[1]).collect()),
            _ => None,
        }
    }

    /// Those of `candidates` that a class holds.
    fn within(&mut self, class: &Expression, candidates: &[SetId]) -> Option<Members> {
        let mut members = Members::new();
        for &candidate in candidates {
            if self.contains(class, candidate)? {
                members.push(candidate);
            }
        }
        Some(members)
    }

    /// The union or the intersection of a family. That of no sets at all is a proper class.
    fn gathered(&self, family: &[SetId], is_union: bool) -> Option<Members> {
        if is_union {
            return Some(family.iter().flat_map(|&set| self.sets.members(set)).copied().collect());
        }
        let candidates = self.sets.members(*family.first()?).iter().copied();
        Some(
            candidates
                .filter(|&it| family.iter().all(|&set| self.sets.contains(set, it)))
                .collect(),
        )
    }

    fn listed_pairs(&mut self, class: &Expression) -> Option<Vec<[SetId; 2]>> {
        match (class.symbol, &class.operands[..]) {
            (Product, [a, b]) => {
                let left = self.members(a)?;
                let right = self.members(b)?;
                self.spend(left.len() * right.len())?;
                Some(left.iter().flat_map(|&a| right.iter().map(move |&b| [a, b])).collect())
            }
            (Converse, [a]) => Some(self.pairs(a)?.into_iter().map(|[a, b]| [b, a]).collect()),
            (Composition, [outer, inner]) => {
                let outer = self.pairs(outer)?;
                let inner = self.pairs(inner)?;
                self.spend(outer.len() * inner.len() / 4)?;
                let mut pairs = Vec::new();
                for [a, b] in inner {
                    pairs.extend(outer.iter().filter(|it| it[0] == b).map(|it| [a, it[1]]));
                }
                Some(pairs)
            }
            (Restriction, [a, b]) => self.restricted(a, b),
            (Mapping, [variable, domain, body]) => self.graph(variable, domain, body),
            (PairAbstraction, [x, y, body]) if x.symbol != y.symbol => {
                let mut pairs = Vec::new();
                for a in self.binding(y, None, |it| it.candidates(x, body, true))? {
                    let related = self.binding(x, Some(a), |it| {
                        let candidates = it.candidates(y, body, true)?;
                        it.satisfying(y, &candidates, body)
                    })?;
                    pairs.extend(related.into_iter().map(|b| [a, b]));
                }
                Some(pairs)
            }
            _ => None,
        }
    }

    fn restricted(&mut self, relation: &Expression, to: &Expression) -> Option<Vec<[SetId; 2]>> {
        if relation.symbol == Identity {
            return Some(self.members(to)?.into_iter().map(|member| [member, member]).collect());
        }
        let mut pairs = Vec::new();
        for pair in self.pairs(relation)? {
            if self.contains(to, pair[0])? {
                pairs.push(pair);
            }
        }
        Some(pairs)
    }

    /// Each member of a domain, with the value that it gives `body`.
    fn graph(
        &mut self,
        variable: &Expression,
        domain: &Expression,
        body: &Expression,
    ) -> Option<Vec<[SetId; 2]>> {
        let members = self.range(variable, domain)?.into_iter();
        members.map(|a| Some([a, self.binding(variable, Some(a), |it| it.set(body))?])).collect()
    }

    /// The set of all functions from one set to another.
    fn functions(&mut self, from: &Expression, to: &Expression) -> Option<SetId> {
        let arguments = self.members(from)?;
        let values = self.members(to)?;
        if arguments.len().max(values.len()) > MAX_BASE {
            return None;
        }
        let count = values.len().pow(arguments.len() as u32);
        self.spend(4 * count * (1 + arguments.len()))?;
        let mut functions = Members::new();
        for mut code in 0..count {
            let mut graph = Vec::new();
            for &argument in &arguments {
                graph.push([argument, values[code % values.len()]]);
                code /= values.len();
            }
            functions.push(self.sets.relation(graph));
        }
        Some(self.sets.set(functions))
    }

    pub(super) fn contains(&mut self, class: &Expression, member: SetId) -> Option<bool> {
        self.spend(1)?;
        let components = self.sets.components(member);
        match (class.symbol, &class.operands[..]) {
            (Everything | Finite, _) => Some(true),
            (Identity, _) => Some(components.is_some_and(|[a, b]| a == b)),
            (Union, parts) => any(parts.iter().map(|part| self.contains(part, member))),
            (Intersection, [a, b]) => Some(self.contains(a, member)? && self.contains(b, member)?),
            (Difference, [a, b]) => Some(self.contains(a, member)? && !self.contains(b, member)?),
            (SymmetricDifference, [a, b]) => {
                Some(self.contains(a, member)? != self.contains(b, member)?)
            }
            (Abstraction, [variable, body]) => {
                self.binding(variable, Some(member), |it| it.truth(body))
            }
            (PowerSet, [a]) => {
                let members = Members::from_slice(self.sets.members(member));
                self.holds_all(a, &members)
            }
            (Product, [a, b]) => match components {
                Some([first, second]) => {
                    Some(self.contains(a, first)? && self.contains(b, second)?)
                }
                None => Some(false),
            },
            _ => {
                let set = self.set(class)?;
                Some(self.sets.contains(set, member))
            }
        }
    }
}
