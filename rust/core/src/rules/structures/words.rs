//! Consequences of equations in a monoid or a group, by a search among words from both ends.
//!
//! One step writes a word as `p l q`, where `l = r` is given, and goes on with `p r q`. In a group,
//! `p` and `q` may supply the inverse of whatever part of `l` the word lacks. The word problem is
//! undecidable, so the search is bounded, and it takes the shortest words first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::notation::Structure;
use crate::rules::normaliser::{Calculation, Laws, TopOperation};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// An atom by the number of its term, and whether it is inverted.
pub(super) type WordLetter = (u32, bool);
pub(super) type GroupWord = Vec<WordLetter>;

/// A given equation, in one of its directions.
struct WordEquation {
    equation: Fact,
    left: GroupWord,
    right: GroupWord,
}

/// The step from `before left after` to `before right after`, by the relation with this number.
#[derive(Clone)]
struct WordStep {
    before: GroupWord,
    relation: usize,
    after: GroupWord,
}

/// For each word that the search has reached, the word and the step that it came from.
type Reached = FxHashMap<GroupWord, Option<(GroupWord, WordStep)>>;

pub(super) fn prove(cx: &mut Reasoner, group: &Structure, a: TermId, b: TermId) -> Option<Fact> {
    let ends = [word_of(cx, group, a)?, word_of(cx, group, b)?];
    if ends[0] == ends[1] {
        return group.normaliser().prove(cx, a, b);
    }
    let mut relations = Vec::new();
    for equation in super::given_equations(cx, group) {
        for equation in [equation, cx.symmetric(equation)?] {
            let [left, right] = cx.sides(equation);
            let left = word_of(cx, group, left)?;
            let right = word_of(cx, group, right)?;
            relations.push(WordEquation { equation, left, right });
        }
    }
    let (middle, reached) = search(cx, group, &relations, ends)?;
    cx.writing(|cx| {
        let left = retrace(cx, group, &relations, &reached[0], &middle, a)?;
        let right = retrace(cx, group, &relations, &reached[1], &middle, b)?;
        let same = group.normaliser().prove(cx, left.term, right.term)?;
        left.bridge(cx, same, &right)
    })
}

pub(super) fn word_of(cx: &mut Reasoner, group: &Structure, term: TermId) -> Option<GroupWord> {
    let mut pending = vec![group.normaliser().expand(cx, term)?.term];
    let mut word = GroupWord::new();
    while let Some(next) = pending.pop() {
        match group.read(cx, next) {
            TopOperation::Sum(a, b) => pending.extend([b, a]),
            TopOperation::Negation(atom) => word.push((atom.0, true)),
            TopOperation::Zero => {}
            _ => word.push((next.0, false)),
        }
    }
    Some(joined(group, &[&word]))
}

/// The product of some words, reduced, and sorted if the monoid is commutative.
pub(super) fn joined(group: &Structure, words: &[&[WordLetter]]) -> GroupWord {
    let mut letters = words.concat();
    if group.kind.sums_commute {
        letters.sort_unstable();
    }
    let mut product = GroupWord::new();
    for (atom, is_inverted) in letters {
        if product.last() == Some(&(atom, !is_inverted)) {
            product.pop();
        } else {
            product.push((atom, is_inverted));
        }
    }
    product
}

pub(super) fn inverse(word: &[WordLetter]) -> GroupWord {
    word.iter().rev().map(|&(atom, is_inverted)| (atom, !is_inverted)).collect()
}

/// The ways to write `word` as `before left after`, where `left` is that of the relation.
fn occurrences(
    group: &Structure,
    word: &GroupWord,
    relation: &WordEquation,
) -> Vec<[GroupWord; 2]> {
    let left = &relation.left;
    if group.kind.sums_commute {
        let mut rest = word.clone();
        for letter in left {
            let Some(place) = rest.iter().position(|own| own == letter) else { return Vec::new() };
            rest.remove(place);
        }
        return vec![[rest, GroupWord::new()]];
    }
    let mut found = Vec::new();
    for place in 0..=word.len() {
        let (front, back) = word.split_at(place);
        if let Some(after) = back.strip_prefix(&left[..]) {
            found.push([front.to_vec(), after.to_vec()]);
        }
    }
    if group.kind.has_inverses {
        for place in 0..=word.len() {
            for side in [left, &relation.right] {
                for length in 0..=side.len() {
                    let before = joined(group, &[&word[..place], &inverse(&side[..length])]);
                    let after = joined(group, &[&inverse(left), &inverse(&before), word]);
                    found.push([before, after]);
                }
            }
        }
        // Of two steps to the same word, the search keeps the first.
        found.sort_by_key(|[before, after]| before.len() + after.len());
    }
    found
}

/// A word that both ends lead to, and how the search from each came to its words.
fn search(
    cx: &mut Reasoner,
    group: &Structure,
    relations: &[WordEquation],
    ends: [GroupWord; 2],
) -> Option<(GroupWord, [Reached; 2])> {
    let mut reached = ends.clone().map(|end| Reached::from_iter([(end, None)]));
    let mut queues = ends.map(|end| BinaryHeap::from([Reverse((0, 0, end))]));
    for turn in 0..cx.settings.algebra.word_expansions {
        let side = turn % 2;
        let Some(Reverse((_, steps, word))) = queues[side].pop() else { continue };
        for (number, relation) in relations.iter().enumerate() {
            for [before, after] in occurrences(group, &word, relation) {
                let next = joined(group, &[&before, &relation.right, &after]);
                cx.burn(4 + next.len())?;
                if reached[side].contains_key(&next) {
                    continue;
                }
                let step = WordStep { before, relation: number, after };
                reached[side].insert(next.clone(), Some((word.clone(), step)));
                if reached[1 - side].contains_key(&next) {
                    return Some((next, reached));
                }
                queues[side].push(Reverse((next.len() + steps, steps + 1, next)));
            }
        }
    }
    None
}

/// The calculation from the term at an end of the search to a term for `word`.
fn retrace(
    cx: &mut Reasoner,
    group: &Structure,
    relations: &[WordEquation],
    reached: &Reached,
    word: &GroupWord,
    end: TermId,
) -> Option<Calculation> {
    let Some((earlier, step)) = &reached[word] else { return Some(Calculation::new(end)) };
    let mut calculation = retrace(cx, group, relations, reached, earlier, end)?;
    let mut equation = relations[step.relation].equation;
    if let Some(before) = term_for(cx, group, &step.before) {
        let whole = group.join(cx, b'P', before, cx.sides(equation)[0])?;
        equation = cx.replace_at(whole, &[None, None, Some(equation)])?;
    }
    if let Some(after) = term_for(cx, group, &step.after) {
        let whole = group.join(cx, b'P', cx.sides(equation)[0], after)?;
        equation = cx.replace_at(whole, &[Some(equation), None, None])?;
    }
    let regrouped = group.normaliser().prove(cx, calculation.term, cx.sides(equation)[0])?;
    calculation.push(cx, regrouped);
    calculation.push(cx, equation);
    Some(calculation)
}

/// The term for a word that is not empty.
fn term_for(cx: &mut Reasoner, group: &Structure, word: &GroupWord) -> Option<TermId> {
    let mut product = None;
    for &(atom, is_inverted) in word {
        let mut letter = TermId(atom);
        if is_inverted {
            letter = cx.make("`", &[group.part(b'N')?, letter])?;
        }
        product = Some(match product {
            Some(front) => group.join(cx, b'P', front, letter)?,
            None => letter,
        });
    }
    product
}
