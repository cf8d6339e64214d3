//! The order in which a goal's lemmas are tried: cheapest first, and then in file order.
//!
//! A goal has hundreds, and most goals only ever try one or two. So the tree holds them with just
//! the first few in order, and a thread that needs more sorts a copy of its own.

use rustc_hash::FxHashMap;

use crate::search::tree::{GoalNodeId, Tree};
use crate::solver::{Move, RankedMove};
use crate::term::LemmaId;

const IN_ORDER: usize = 3;

/// The lemmas whose logit is not minus infinity, as moves for the tree.
pub(super) fn from_logits(lemmas: &[LemmaId], logits: &[f32]) -> Box<[RankedMove]> {
    let best = logits.iter().copied().fold(f32::MIN, |a, b| if b > a { b } else { a });
    let ranked = |(&lemma, logit): (&LemmaId, &f32)| RankedMove {
        choice: Move::Lemma(lemma),
        cost: (best - logit).abs(),
    };
    let mut moves: Vec<_> = lemmas.iter().zip(logits).map(ranked).collect();
    if logits.iter().fold(false, |any, logit| any | (best - logit).is_infinite()) {
        moves.retain(|ranked| ranked.cost.is_finite());
    }
    let front = IN_ORDER.min(moves.len());
    moves[..front].sort_unstable_by_key(key);
    for place in front..moves.len() {
        if moves[place].cost < moves[front - 1].cost {
            moves.swap(front - 1, place);
            for at in (1..front).rev() {
                if moves[at].cost < moves[at - 1].cost {
                    moves.swap(at, at - 1);
                }
            }
        }
    }
    moves.into()
}

/// Costs are not negative, so their bits sort as they do.
fn key(ranked: &RankedMove) -> u64 {
    let Move::Lemma(lemma) = ranked.choice else { unreachable!("a guide ranks only lemmas") };
    u64::from(ranked.cost.to_bits()) << 32 | u64::from(lemma.0)
}

/// One thread's sorted copies.
#[derive(Default)]
pub(super) struct Sorted(FxHashMap<GoalNodeId, Box<[u64]>>);

impl Sorted {
    /// The cheapest move of a goal that no thread has claimed, and its number.
    pub fn next_move(&mut self, tree: &Tree, node_id: GoalNodeId) -> Option<(u32, RankedMove)> {
        let (number, stored) = tree[node_id].next_move()?;
        if (number as usize) < IN_ORDER {
            return Some((number, stored));
        }
        let keys = self.0.entry(node_id).or_insert_with(|| {
            let moves = tree[node_id].moves().unwrap_or_default();
            let mut keys: Box<[_]> = moves.iter().map(key).collect();
            keys.sort_unstable();
            keys
        });
        let key = keys[number as usize];
        let lemma = LemmaId(key as u32);
        let cost = f32::from_bits((key >> 32) as u32);
        Some((number, RankedMove { choice: Move::Lemma(lemma), cost }))
    }
}

#[cfg(all(test, not(feature = "loom")))]
#[test]
fn moves_come_by_logit_and_then_in_file_order() {
    let mut random = fastrand::Rng::with_seed(0);
    for count in 0..40 {
        let values = [f32::NEG_INFINITY, -2.0, 0.0, 0.5, 3.0];
        let logits: Vec<_> = (0..count).map(|_| values[random.usize(..5)]).collect();
        let mut lemmas: Vec<_> = (0..count).map(LemmaId).collect();
        let tree = Tree::new([].into());
        let mut sorted = Sorted::default();
        let mut found = Vec::new();
        tree[Tree::ROOT].publish(from_logits(&lemmas, &logits));
        while let Some((number, ranked)) = sorted.next_move(&tree, Tree::ROOT) {
            assert!(tree[Tree::ROOT].claim_move(number));
            found.push(ranked.choice);
        }
        lemmas.retain(|lemma| logits[lemma.index()].is_finite());
        lemmas.sort_by(|a, b| logits[b.index()].total_cmp(&logits[a.index()]));
        assert_eq!(found, lemmas.into_iter().map(Move::Lemma).collect::<Vec<_>>());
    }
}
