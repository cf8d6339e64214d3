//! Where a part of a likely lemma fits a part of the goal.
//!
//! Most of a proof's cost lies in the propositional steps that lead to a lemma, and which of them
//! is right depends on that lemma's form. A lead shows the policy that form ahead of time.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Neighbourhood;
use super::features::last_consequent;
use crate::hash::mix;
use crate::term::{Bindings, Bound, Context, Head, Lemma, TermId, Terms, Theory};

/// How many leads a subterm keeps, and how many a goal does.
const PER_SUBTERM: usize = 3;
const PER_GOAL: usize = 8;
/// A fit must be this specific, in nats, and counts for at most the other.
const MIN_FIT: f32 = 1.5;
const MAX_FIT: f32 = 14.0;
/// What agreement on a variable of the theorem is worth; and on a repeated one of the lemma.
const RIGID: f32 = 1.5;
const REPEATED: f32 = 0.7;
/// The log weight of the theorem's own hypotheses, beside those of lemmas.
const HYPOTHESIS: f32 = 2.0;
/// Nothing is remembered for more subterms than this.
const MEMORY: usize = 1 << 18;

/// A subterm of a lemma's conclusion.
struct LeadPart {
    term: TermId,
    lead: Lead,
    /// No fit is more specific than this.
    ceiling: f32,
}

/// The parts with one head.
#[derive(Default)]
struct Parts {
    fingerprints: Vec<Fingerprint>,
    parts: Vec<LeadPart>,
}

/// A byte of the head at each of eight places below a term's own, to rule out most fits at once.
#[derive(Clone, Copy, Default)]
struct Fingerprint {
    heads: u64,
    /// The bytes that are known: those not at or below a work variable.
    known: u64,
}

impl Fingerprint {
    fn of(terms: &Terms, term: TermId) -> Self {
        let mut fingerprint = Self::default();
        let mut note = |place: usize, term: TermId| {
            if !matches!(terms[term].head, Head::Work(..)) {
                fingerprint.heads |= u64::from(terms[term].key as u8) << (8 * place);
                fingerprint.known |= 0xFF << (8 * place);
            }
        };
        for (operand, places) in
            terms.operands(term).iter().zip([&[0, 1, 2, 3][..], &[4, 5, 6], &[7]])
        {
            let below = [operand].into_iter().chain(terms.operands(*operand).iter().rev());
            for (&place, &term) in places.iter().zip(below) {
                note(place, term);
            }
        }
        fingerprint
    }

    fn may_fit(self, other: Self) -> bool {
        (self.heads ^ other.heads) & self.known & other.known == 0
    }
}

#[derive(Clone, Copy)]
pub struct Lead {
    /// How specific the fit is, plus the lemma's log weight.
    pub evidence: f32,
    /// Where the part is in the lemma.
    pub site: u32,
    /// How the lemma's antecedent is bracketed, and whether it has hypotheses.
    pub form: u32,
    lemma: u32,
}

pub struct Leads {
    /// The lemmas, with the variables that the theorem's hypotheses fix filled in.
    terms: Terms,
    parts: FxHashMap<Head, Parts>,
    /// By key: what agreement on a head is worth.
    worth: FxHashMap<u32, f32>,
    known: FxHashMap<TermId, SmallVec<[Lead; PER_SUBTERM]>>,
    best: Vec<(u32, Lead)>,
}

impl Leads {
    /// `likely` has lemmas, each with the part of its conclusion that counts, and its weight.
    pub fn new<'a>(
        theory: &Theory,
        context: &Context,
        neighbourhood: &Neighbourhood,
        likely: impl Iterator<Item = (&'a Lemma, TermId, f32)>,
    ) -> Self {
        let mut terms = context.terms.clone();
        let mut lemmas: Vec<_> =
            context.hypotheses.iter().map(|&(_, term)| (term, HYPOTHESIS, 0)).collect();
        for (lemma, conclusion, weight) in likely {
            let fixed = fix_variables(lemma, conclusion, context, &mut terms);
            lemmas.extend(fixed.map(|(term, needs)| (term, weight.ln(), 1 + u32::from(needs))));
        }
        let mut parts = FxHashMap::<_, Parts>::default();
        let mut worth = FxHashMap::default();
        let mut ceilings = FxHashMap::default();
        for (lemma, (term, evidence, kind)) in (0..).zip(lemmas) {
            let mut total = 0.0;
            terms.walk(term, &mut |_, node| {
                total += *worth.entry(node.key).or_insert_with(|| match node.head {
                    Head::Work(..) | Head::Sequent(_) => 0.0,
                    Head::Rigid(_) => RIGID,
                    Head::Constructor(_) if theory.grammar.is_connective(node.head) => 0.0,
                    Head::Constructor(_) => neighbourhood.rarity(node.key),
                });
            });
            let antecedent = theory.implication(&terms, term).map(|sides| sides.0);
            let form = mix(kind, antecedent.map_or(0, |term| bracketing(theory, &terms, term, 3)));
            if total >= MIN_FIT {
                sites(theory, &terms, term, &mut |term, site| {
                    let lead = Lead { evidence, site, form, lemma };
                    let ceiling =
                        *ceilings.entry(term).or_insert_with(|| ceiling(&terms, &worth, term));
                    if ceiling >= MIN_FIT {
                        let Parts { fingerprints, parts } =
                            parts.entry(terms[term].head).or_default();
                        fingerprints.push(Fingerprint::of(&terms, term));
                        parts.push(LeadPart { term, lead, ceiling });
                    }
                });
            }
        }
        Self { terms, parts, worth, known: FxHashMap::default(), best: Vec::new() }
    }

    /// The best leads for `goal`, best first and one for each lemma, with their sites in the goal.
    pub fn find(&mut self, theory: &Theory, terms: &Terms, goal: TermId) -> &[(u32, Lead)] {
        if self.known.len() > MEMORY {
            self.known.clear();
        }
        self.best.clear();
        let mut known = std::mem::take(&mut self.known);
        sites(theory, terms, goal, &mut |term, site| {
            let leads = known.entry(term).or_insert_with(|| self.fitting(terms, term));
            for &lead in &*leads {
                match self.best.iter_mut().find(|other| other.1.lemma == lead.lemma) {
                    Some(other) if other.1.evidence < lead.evidence => *other = (site, lead),
                    Some(_) => {}
                    None => self.best.push((site, lead)),
                }
            }
        });
        self.known = known;
        self.best.sort_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence));
        self.best.truncate(PER_GOAL);
        &self.best
    }

    /// The best lead for one subterm.
    pub fn best(&mut self, terms: &Terms, term: TermId) -> Option<Lead> {
        if !self.known.contains_key(&term) {
            self.known.insert(term, self.fitting(terms, term));
        }
        self.known[&term].first().copied()
    }

    fn fitting(&self, terms: &Terms, term: TermId) -> SmallVec<[Lead; PER_SUBTERM]> {
        let mut best = SmallVec::<[Lead; PER_SUBTERM]>::new();
        let mut bound = SmallVec::new();
        let Some(Parts { fingerprints, parts }) = self.parts.get(&terms[term].head) else {
            return best;
        };
        let fingerprint = Fingerprint::of(terms, term);
        for (_, part) in
            fingerprints.iter().zip(parts).filter(|(other, _)| other.may_fit(fingerprint))
        {
            let most = part.lead.evidence + part.ceiling;
            if best.get(PER_SUBTERM - 1).is_some_and(|last| last.evidence >= most) {
                continue;
            }
            bound.clear();
            let Some(fit) = self.fit(part.term, terms, term, &mut bound) else { continue };
            let evidence = part.lead.evidence + fit.min(MAX_FIT);
            let place = best.partition_point(|other| other.evidence >= evidence);
            if fit >= MIN_FIT && place < PER_SUBTERM {
                best.truncate(PER_SUBTERM - 1);
                best.insert(place, Lead { evidence, ..part.lead });
            }
        }
        best
    }

    /// What `pattern` and `term` agree on, if they may unify.
    fn fit(
        &self,
        pattern: TermId,
        terms: &Terms,
        term: TermId,
        bound: &mut SmallVec<[(TermId, TermId); 16]>,
    ) -> Option<f32> {
        let ours = &self.terms[pattern];
        let theirs = &terms[term];
        match (ours.head, theirs.head) {
            (_, Head::Work(..)) => Some(0.0),
            (Head::Work(..), _) => match bound.iter().find(|pair| pair.0 == pattern) {
                Some(&(_, value)) if value == term => Some(REPEATED),
                Some(&(_, value)) => (terms[value].open || theirs.open).then_some(0.0),
                None => {
                    bound.push((pattern, term));
                    Some(0.0)
                }
            },
            _ if ours.head != theirs.head => None,
            _ => {
                let pairs = self.terms.operands(pattern).iter().zip(terms.operands(term));
                let below = pairs.map(|(&pattern, &term)| self.fit(pattern, terms, term, bound));
                Some(below.sum::<Option<f32>>()? + self.worth[&ours.key])
            }
        }
    }
}

/// What `pattern` agrees on with itself, and a little more to allow for rounding.
fn ceiling(terms: &Terms, worth: &FxHashMap<u32, f32>, pattern: TermId) -> f32 {
    let mut total = 1e-3;
    let mut seen = SmallVec::<[TermId; 16]>::new();
    terms.walk(pattern, &mut |term, node| match node.head {
        Head::Work(..) if seen.contains(&term) => total += REPEATED,
        Head::Work(..) => seen.push(term),
        _ => total += worth[&node.key],
    });
    total.min(MAX_FIT)
}

/// A conclusion of `lemma`, once its hypotheses have been matched with the theorem's where they
/// can be; and whether any is left. This is what ties `B` to ``( Base ` R )``.
fn fix_variables(
    lemma: &Lemma,
    conclusion: TermId,
    context: &Context,
    terms: &mut Terms,
) -> Option<(TermId, bool)> {
    let mut bindings = Bindings::default();
    let mut needs = false;
    if lemma.hypotheses.is_empty() || context.hypotheses.is_empty() {
        return Some((conclusion, !lemma.hypotheses.is_empty()));
    }
    bindings.fresh(lemma.variables.len());
    for &hypothesis in &lemma.hypotheses {
        let mut has_constant = false;
        terms.walk(hypothesis, &mut |_, node| has_constant |= node.size == 1 && !node.open);
        let is_stated = |&(_, stated): &(_, TermId)| {
            let mark = bindings.mark();
            let fits = bindings.unify(terms, Bound::new(hypothesis, 0), Bound::ground(stated));
            if !fits {
                bindings.undo(mark);
            }
            fits
        };
        needs |= !(has_constant && context.hypotheses.iter().any(is_stated));
    }
    Some((bindings.canonical(terms, Bound::new(conclusion, 0), 1000)?, needs))
}

fn bracketing(theory: &Theory, terms: &Terms, term: TermId, depth: u32) -> u32 {
    if depth == 0 || !theory.syntax.is_conjunction(terms, term) {
        return 1 + u32::from(terms[term].size == 1);
    }
    let operands = terms.operands(term).iter();
    operands.fold(3, |hash, &operand| mix(hash, bracketing(theory, terms, operand, depth - 1)))
}

/// Calls `found` on the shallow subterms of a formula, each with a coarse name for its place.
fn sites(theory: &Theory, terms: &Terms, formula: TermId, found: &mut impl FnMut(TermId, u32)) {
    fn descend(
        terms: &Terms,
        term: TermId,
        site: u32,
        depth: u32,
        levels: u32,
        found: &mut impl FnMut(TermId, u32),
    ) {
        let node = &terms[term];
        if !matches!(node.head, Head::Work(..)) {
            found(term, site);
        }
        for (number, &operand) in (0..).zip(terms.operands(term)).filter(|_| depth < levels) {
            let below = if depth < 2 { mix(site, mix(node.key, number)) } else { mix(site, 0) };
            descend(terms, operand, below, depth + 1, levels, found);
        }
    }
    fn conjuncts(theory: &Theory, terms: &Terms, term: TermId, found: &mut impl FnMut(TermId)) {
        if theory.syntax.is_conjunction(terms, term) {
            for &part in terms.operands(term).iter() {
                conjuncts(theory, terms, part, found);
            }
        } else {
            found(term);
        }
    }
    let (consequent, nesting) = last_consequent(theory, terms, formula);
    let mut rest = formula;
    for level in 0..nesting.min(3) {
        let Some((antecedent, next)) = theory.implication(terms, rest) else { break };
        found(rest, mix(10, level));
        let zone =
            mix(11 + level.min(1), u32::from(theory.syntax.is_conjunction(terms, antecedent)));
        conjuncts(theory, terms, antecedent, &mut |term| descend(terms, term, zone, 0, 1, found));
        rest = next;
    }
    descend(terms, consequent, mix(13, nesting.min(2)), 0, 3, found);
}
