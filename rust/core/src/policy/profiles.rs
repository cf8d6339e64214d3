//! The part of each lemma's traits that no theorem changes.
//!
//! A search reads thousands of these, so they lie one after another in one table.

use std::cmp::Reverse;

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::cache::{Shelf, Words, words_of};
use super::features::last_consequent;
use crate::term::{Head, Lemma, LemmaId, TermId, Terms, Theory};

/// A subterm's shape and size.
pub type Part = [u32; 2];

/// How many numbers of a profile come before its lists.
const HEADING: usize = 7;

pub struct Profile<'a> {
    /// The size of its conclusion.
    pub size: u32,
    /// How many of its variables the conclusion does not hold.
    pub unconstrained: u32,
    pub has_conditions: bool,
    pub consequent: Part,
    /// The places of its constructors in [`Profiles::constructors`].
    pub constructors: &'a [u32],
    pub hypotheses: &'a [Part],
    pub parts: &'a [Part],
}

/// Its first word is the number of distinct constructors. In half words follow: their keys, in
/// order; where each lemma's profile starts among the half words, and where the last ends; and the
/// profiles.
pub struct Profiles(Words);

impl Profiles {
    pub fn new(theory: &Theory, lemmas: &[Lemma], shelf: Shelf) -> Self {
        Self(shelf.load().unwrap_or_else(|| shelf.keep(build(theory, lemmas))))
    }

    /// The key of each constructor that some lemma holds, in order.
    pub fn constructors(&self) -> &[u32] {
        &cast_slice(&self.0[1..])[..self.0[0] as usize]
    }

    #[inline]
    pub fn get(&self, lemma: LemmaId) -> Profile<'_> {
        let words = &*self.0;
        let halves: &[u32] = cast_slice(&words[1..]);
        let place = words[0] as usize + lemma.index();
        let (heading, lists) =
            halves[halves[place] as usize..halves[place + 1] as usize].split_at(HEADING);
        let (constructors, parts) = lists.split_at(heading[5] as usize);
        let (hypotheses, parts) = parts.as_chunks().0.split_at(heading[6] as usize);
        Profile {
            size: heading[0],
            unconstrained: heading[1],
            has_conditions: heading[2] != 0,
            consequent: [heading[3], heading[4]],
            constructors,
            hypotheses,
            parts,
        }
    }
}

pub fn part(terms: &Terms, term: TermId) -> Part {
    [terms[term].shape, terms[term].size.into()]
}

/// The keys of a statement's distinct constructors, in order; and its distinct compound subterms,
/// largest first.
pub fn contents(terms: &Terms, lemma: &Lemma) -> (Vec<u32>, Vec<Part>) {
    let mut constructors = Vec::new();
    let mut parts = Vec::new();
    for &term in lemma.hypotheses.iter().chain([&lemma.conclusion]) {
        terms.walk(term, &mut |term, node| {
            if let Head::Constructor(_) = node.head {
                constructors.push(node.key);
                parts.extend((node.size > 1).then(|| part(terms, term)));
            }
        });
    }
    constructors.sort_unstable();
    constructors.dedup();
    parts.sort_unstable_by_key(|&[shape, size]| (Reverse(size), shape));
    parts.dedup();
    (constructors, parts)
}

/// The words of [`Profiles`].
fn build(theory: &Theory, lemmas: &[Lemma]) -> Vec<u64> {
    let terms = &theory.terms;
    let all: Vec<_> = lemmas.par_iter().map(|lemma| contents(terms, lemma)).collect();
    let mut keys: Vec<u32> =
        all.iter().flat_map(|(constructors, _)| constructors).copied().collect();
    keys.sort_unstable();
    keys.dedup();

    let mut halves = keys.clone();
    halves.resize(keys.len() + lemmas.len() + 1, 0);
    for (number, (lemma, (constructors, parts))) in lemmas.iter().zip(&all).enumerate() {
        halves[keys.len() + number] = halves.len() as u32;
        let [shape, size] = part(terms, last_consequent(theory, terms, lemma.conclusion).0);
        let heading: [u32; HEADING] = [
            terms[lemma.conclusion].size.into(),
            lemma.unconstrained.len() as u32,
            u32::from(!lemma.disjoint.is_empty()),
            shape,
            size,
            constructors.len() as u32,
            lemma.hypotheses.len() as u32,
        ];
        halves.extend(heading);
        halves.extend(constructors.iter().map(|key| keys.partition_point(|it| it < key) as u32));
        halves.extend(lemma.hypotheses.iter().flat_map(|&term| part(terms, term)));
        halves.extend(parts.as_flattened());
    }
    halves[keys.len() + lemmas.len()] = halves.len() as u32;
    words_of(keys.len(), &halves)
}
