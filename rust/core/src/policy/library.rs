//! What the policy knows about a database, whatever the weights.

use std::sync::Arc;

use rayon::prelude::*;

use super::features::Consequent;
use super::occurrences::Pair;
use super::precedents::{Precedents, keys};
use super::similarity::Similarity;
use super::traits::Profile;
use super::{Decision, Move, replay};
use crate::Ragged;
use crate::index::Index;
use crate::term::{Context, Rule, RuleId, Theory};

/// This is the only place where a search meets stored proofs, and every lookup in it is bounded
/// by the theorem being proved.
pub struct Library {
    pub theory: Arc<Theory>,
    pub index: Arc<Index>,
    pub(super) profiles: Vec<Profile>,
    /// A bitset of the rules without hypotheses.
    pub(super) facts: Vec<u64>,
    pub(super) similarity: Similarity,
    pub(super) precedents: Precedents,
    /// By proof: the distinct rules that it applies.
    pub(super) uses: Ragged<RuleId>,
    /// By rule: the proofs that apply it, in order.
    pub(super) users: Vec<Vec<RuleId>>,
}

impl Library {
    /// A library for the theorems before `end`. It reads only the proofs that `readable` admits.
    pub fn new(
        theory: Arc<Theory>,
        index: Arc<Index>,
        end: RuleId,
        readable: impl Fn(RuleId) -> bool + Sync,
    ) -> Self {
        let rules = &theory.rules()[..end.index()];
        let read = |proof: RuleId| {
            let (mut pairs, mut used) = (Vec::new(), Vec::new());
            if readable(proof) {
                let mut context = Context::new(&theory, proof);
                for Decision { situation, choice, .. } in replay(&theory, &mut context) {
                    let rule = if let Move::Rule(rule) = choice { rule } else { end };
                    let last = Consequent::of(&theory, &context.terms, situation.goal.term);
                    pairs.extend(
                        keys(&context.terms, situation, last).map(|key| Pair::new(key, rule)),
                    );
                    used.extend((rule != end).then_some(rule));
                }
            }
            (distinct(pairs), distinct(used))
        };
        let (pairs, uses): (Vec<_>, Vec<_>) =
            (0..end.0).into_par_iter().map(RuleId).map(read).unzip();
        let mut users = vec![Vec::new(); rules.len()];
        for (proof, used) in (0..).map(RuleId).zip(&uses) {
            used.iter().for_each(|rule| users[rule.index()].push(proof));
        }
        let word = |rules: &[Rule]| {
            rules.iter().rfold(0, |word, rule| word << 1 | u64::from(rule.hypotheses.is_empty()))
        };
        let (similarity, precedents) =
            rayon::join(|| Similarity::new(&theory.terms, rules), || Precedents::new(pairs));
        Self {
            profiles: rules.par_iter().map(|rule| Profile::new(&theory, rule)).collect(),
            facts: rules.chunks(64).map(word).collect(),
            similarity,
            precedents,
            uses: uses.into_iter().collect(),
            users,
            theory,
            index,
        }
    }

    /// The first theorem that this library does not cover. In scores and precedents, this id
    /// stands for using a hypothesis.
    #[inline]
    pub fn end(&self) -> RuleId {
        RuleId::new(self.profiles.len())
    }
}

/// The distinct items, sorted, and without the spare room of the vector.
fn distinct<T: Copy + Ord>(mut items: Vec<T>) -> Box<[T]> {
    items.sort_unstable();
    items.dedup();
    items.as_slice().into()
}
