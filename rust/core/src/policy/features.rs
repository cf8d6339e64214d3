//! The hashed features of a goal. They see constructors, and of a variable only its sort and kind.
//!
//! Stored weights depend on every hash here and in `leads`: a change needs a new model format.

use rustc_hash::FxHashMap;

use super::PRECEDENTS;
use super::leads::Lead;
use crate::hash::mix;
use crate::solver::{Ancestry, Situation};
use crate::term::{Context, Head, TermId, Terms, Theory, bits};

/// Keeps features of different families apart.
#[derive(Clone, Copy)]
enum Family {
    Anywhere = 1,
    Pair,
    Path,
    Size,
    Equal,
    Kind,
    Nesting,
    ConsequentPath,
    ConsequentShape,
    Conjunct,
    ConjunctShares,
    Recurs,
    Hypotheses,
    Parent,
    Novelty,
    Ancestors,
    Lead,
    LeadForm,
    LeadStrength,
    Precedents,
    Other,
}

/// A hash of the first `depth` levels of `term`, which are at least two.
pub fn shape_to(terms: &Terms, term: TermId, depth: u32) -> u32 {
    let below = |term| if depth > 2 { shape_to(terms, term, depth - 1) } else { terms[term].key };
    terms.operands(term).iter().fold(terms[term].key, |hash, &operand| mix(hash, below(operand)))
}

/// What is left of `term` without its antecedents, and how many there were.
pub fn last_consequent(theory: &Theory, terms: &Terms, mut term: TermId) -> (TermId, u32) {
    let mut nesting = 0;
    while let Some((_, consequent)) = theory.implication(terms, term) {
        (term, nesting) = (consequent, nesting + 1);
    }
    (term, nesting)
}

/// A goal's last consequent, which both its features and its precedents describe.
#[derive(Clone, Copy)]
pub struct Consequent {
    pub term: TermId,
    /// How many antecedents stand before it.
    pub nesting: u32,
    /// Its [`shape_to`] each depth from one to four.
    pub shapes: [u32; 4],
}

impl Consequent {
    pub fn of(theory: &Theory, terms: &Terms, goal: TermId) -> Self {
        /// Only the first `depth` are right.
        fn shapes(terms: &Terms, term: TermId, depth: u32) -> [u32; 4] {
            terms.operands(term).iter().fold([terms[term].key; 4], |[a, b, c, d], &operand| {
                let below = if depth > 2 {
                    shapes(terms, operand, depth - 1)
                } else {
                    [terms[operand].key; 4]
                };
                [a, mix(b, below[0]), mix(c, below[1]), mix(d, below[2])]
            })
        }
        let (term, nesting) = last_consequent(theory, terms, goal);
        Self { term, nesting, shapes: shapes(terms, term, 4) }
    }
}

/// Where a subterm is.
#[derive(Clone, Copy, Default)]
struct FeaturePath {
    depth: u32,
    /// The operand numbers on the way down.
    route: u32,
    /// The same with the constructors passed.
    path: u32,
    /// The last constructor and operand number.
    edge: u32,
}

impl FeaturePath {
    fn below(self, key: u32, operand: u32) -> Self {
        let edge = mix(key, operand);
        Self {
            depth: self.depth + 1,
            route: mix(self.route, operand),
            path: mix(self.path, edge),
            edge,
        }
    }
}

/// Extracts the features of the goals of one theorem.
pub struct GoalFeatures {
    /// For each subterm of the statement: its shallowest place in a hypothesis, and in the goal.
    places: FxHashMap<TermId, [Option<FeaturePath>; 2]>,
    constant: Vec<u32>,
    rows: Vec<u32>,
    /// A bitset of `rows`.
    present: Vec<u64>,
    shallow: Vec<(TermId, u32)>,
}

impl GoalFeatures {
    /// `rows` is the size of the table of embeddings, a power of two.
    pub fn new(theory: &Theory, context: &Context, rows: usize) -> Self {
        let terms = &context.terms;
        let mut places = FxHashMap::default();
        let mut constant = vec![context.hypotheses.len().min(8) as u32];
        for &(_, hypothesis) in &context.hypotheses {
            locate(terms, hypothesis, FeaturePath::default(), 0, &mut places);
            let (consequent, nesting) = last_consequent(theory, terms, hypothesis);
            constant.push(mix(terms[consequent].key, nesting.min(2)));
        }
        locate(terms, context.goal, FeaturePath::default(), 1, &mut places);
        let present = vec![0; rows.div_ceil(64)];
        Self { places, constant, rows: Vec::new(), present, shallow: Vec::new() }
    }

    /// The distinct rows of the table that `situation` uses. `kinds` has a bit for each kind of
    /// precedent that was found.
    pub fn extract(
        &mut self,
        theory: &Theory,
        terms: &Terms,
        situation: Situation,
        last: Consequent,
        leads: &[(u32, Lead)],
        kinds: u64,
    ) -> &[u32] {
        for row in self.rows.drain(..) {
            self.present[row as usize / 64] = 0;
        }
        self.shallow.clear();
        let goal = situation.goal.term;
        let Consequent { term: consequent, nesting, shapes } = last;

        self.subterm(terms, goal, FeaturePath::default());
        self.add(
            Family::Kind,
            situation.goal.variables.min(4) as u32,
            (situation.ancestry.steps == Ancestry::ROOT.steps).into(),
        );
        self.add(Family::Nesting, nesting.min(5), 0);
        self.consequent(terms, consequent, FeaturePath::default());
        for depth in 2..=4 {
            self.add(Family::ConsequentShape, shapes[depth as usize - 1], depth);
        }
        let mut rest = goal;
        let mut level = 0;
        while let Some((antecedent, next)) = theory.implication(terms, rest).filter(|_| level < 3) {
            let position = FeaturePath { route: level, path: level, ..FeaturePath::default() };
            self.conjunct(theory, terms, antecedent, position, consequent);
            (rest, level) = (next, level + 1);
        }

        for index in 0..self.constant.len() {
            self.add(Family::Hypotheses, self.constant[index], 0);
        }
        let parent = situation.ancestry.key(1);
        for detail in [0, terms[goal].key, mix(terms[consequent].key, nesting.min(2))] {
            self.add(Family::Parent, parent, detail);
        }
        self.add(Family::Ancestors, situation.ancestry.steps[1], 0);
        self.add(Family::Ancestors, situation.ancestry.key(2), 1);
        for (rank, &(site, lead)) in leads.iter().enumerate() {
            self.lead(rank, mix(site, lead.site), lead);
        }
        for kind in bits(!kinds & ((1 << PRECEDENTS) - 1)) {
            self.add(Family::Precedents, kind as u32, 0);
        }
        &self.rows
    }

    /// Adds a feature of the clause view to those of the latest goal.
    #[inline]
    pub fn add_other(&mut self, family: u32, a: u32, b: u32) {
        self.add(Family::Other, a, b.wrapping_add(family.wrapping_mul(0x85EB_CA6B)));
    }

    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    fn lead(&mut self, rank: usize, sites: u32, lead: Lead) {
        let strength = (lead.evidence / 3.0).clamp(0.0, 4.0) as u32;
        self.add(Family::Lead, sites, 0);
        self.add(Family::LeadForm, mix(sites, lead.form), 0);
        if rank < 3 {
            self.add(Family::LeadStrength, sites, strength);
            self.add(Family::LeadForm, mix(sites, lead.form), 1 + u32::from(strength > 1));
        }
        if rank == 0 {
            self.add(Family::Lead, sites, 1);
            self.add(Family::LeadForm, lead.form, 3 + strength);
        }
    }

    #[inline]
    fn add(&mut self, family: Family, a: u32, b: u32) {
        let row = mix(a.wrapping_add((family as u32).wrapping_mul(0x9E37_79B9)), b) as usize
            & (self.present.len() * 64 - 1);
        let word = &mut self.present[row / 64];
        let bit = 1 << (row % 64);
        if *word & bit == 0 {
            *word |= bit;
            self.rows.push(row as u32);
        }
    }

    fn subterm(&mut self, terms: &Terms, term: TermId, at: FeaturePath) {
        let node = &terms[term];
        self.add(Family::Anywhere, node.key, 0);
        self.add(Family::Pair, at.edge, node.key);
        if at.depth <= 3 {
            self.add(Family::Path, at.path, node.key);
        }
        if at.depth <= 2 {
            self.add(Family::Size, at.route, node.size.ilog2());
            match self.places.get(&term).copied() {
                Some(places) => {
                    for (side, place) in (0..).zip(places) {
                        let route =
                            place.map(|place| if place.depth <= 3 { place.route } else { 1 });
                        route
                            .inspect(|&route| self.add(Family::Recurs, mix(at.route, side), route));
                    }
                }
                None => self.add(Family::Novelty, at.route, node.open.into()),
            }
        }
        let is_constant = node.size == 1 && matches!(node.head, Head::Constructor(_));
        if at.depth <= 4 && !is_constant {
            match self.shallow.iter().find(|seen| seen.0 == term) {
                Some(&(_, route)) => self.add(Family::Equal, route, at.route),
                None => self.shallow.push((term, at.route)),
            }
        }
        for (number, &operand) in (0..).zip(terms.operands(term)) {
            self.subterm(terms, operand, at.below(node.key, number));
        }
    }

    fn consequent(&mut self, terms: &Terms, term: TermId, at: FeaturePath) {
        let key = terms[term].key;
        self.add(Family::ConsequentPath, at.path, key);
        for (number, &operand) in (0..).zip(terms.operands(term)).filter(|_| at.depth < 3) {
            self.consequent(terms, operand, at.below(key, number));
        }
    }

    fn conjunct(
        &mut self,
        theory: &Theory,
        terms: &Terms,
        term: TermId,
        at: FeaturePath,
        consequent: TermId,
    ) {
        let node = &terms[term];
        let wanted = terms[consequent].rigid;
        let shares = match node.rigid & wanted {
            _ if term == consequent => 0,
            0 => 1 + u32::from(node.open),
            shared => 3 + u32::from(shared == wanted) + 2 * u32::from(shared == node.rigid),
        };
        self.add(Family::ConjunctShares, at.path, shares);
        if theory.syntax.is_conjunction(terms, term) && at.depth < 4 {
            for (number, &operand) in (0..).zip(terms.operands(term)) {
                self.conjunct(theory, terms, operand, at.below(node.key, number), consequent);
            }
        } else {
            self.add(Family::Conjunct, at.path, node.key);
            self.add(Family::Conjunct, shape_to(terms, term, 2), shares);
        }
    }
}

fn locate(
    terms: &Terms,
    term: TermId,
    at: FeaturePath,
    side: usize,
    places: &mut FxHashMap<TermId, [Option<FeaturePath>; 2]>,
) {
    let place = &mut places.entry(term).or_default()[side];
    if place.is_none_or(|known| at.depth < known.depth) {
        *place = Some(at);
        for (number, &operand) in (0..).zip(terms.operands(term)) {
            locate(terms, operand, at.below(terms[term].key, number), side, places);
        }
    }
}
