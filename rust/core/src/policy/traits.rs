//! What is known about each lemma in the search for one theorem, before any goal is seen.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::features::last_consequent;
use super::precedents::{Keys, Nearby};
use super::{Library, Precedent};
use crate::term::{Context, Focus, Head, Lemma, LemmaId, TermId, Terms, Theory};

/// How many traits a lemma has.
pub const TRAITS: usize = 24;
/// How many of the most similar statements, and of the latest proofs, count as near.
const SIMILAR: usize = 40;
const LATEST: usize = 12;
/// How many lemmas count as likely.
const LIKELY: usize = 500;
/// A lemma that the author names counts as much as if the two most similar proofs used it.
pub(super) const HINT_WEIGHT: f32 = 5.0;
/// The distances, in statements, over which a recent use fades.
pub(super) const FADING: [f32; 2] = [15.0, 300.0];

/// A subterm's shape and size.
type Part = (u32, u16);

/// The part of a lemma's traits that no theorem changes.
pub struct Profile {
    constructors: Box<[u32]>,
    /// Its distinct compound subterms, largest first.
    parts: Box<[Part]>,
    hypotheses: Box<[Part]>,
    consequent: Part,
    size: u16,
    unconstrained: usize,
    has_conditions: bool,
}

impl Profile {
    pub fn new(theory: &Theory, terms: &Terms, lemma: &Lemma) -> Self {
        let part = |term: TermId| (terms[term].shape, terms[term].size);
        let mut constructors = Vec::new();
        let mut parts = Vec::new();
        for &term in lemma.hypotheses.iter().chain([&lemma.conclusion]) {
            terms.walk(term, &mut |term, node| {
                if let Head::Constructor(_) = node.head {
                    constructors.push(node.key);
                    parts.extend((node.size > 1).then(|| part(term)));
                }
            });
        }
        constructors.sort_unstable();
        constructors.dedup();
        parts.sort_unstable_by_key(|&(shape, size)| (Reverse(size), shape));
        parts.dedup();
        Self {
            constructors: constructors.as_slice().into(),
            parts: parts.as_slice().into(),
            hypotheses: lemma.hypotheses.iter().map(|&term| part(term)).collect(),
            consequent: part(last_consequent(theory, terms, lemma.conclusion).0),
            size: terms[lemma.conclusion].size,
            unconstrained: lemma.unconstrained.len(),
            has_conditions: !lemma.disjoint.is_empty(),
        }
    }
}

/// How much a lemma was used near the theorem.
#[derive(Clone, Copy, Default)]
struct Usage {
    recent: [f32; 2],
    by_similar: f32,
    by_closest: f32,
    /// Its weight as one of the similar statements.
    as_similar: f32,
}

fn nearness(usage: Usage, similarity: f32, distance: usize) -> f32 {
    0.5 * usage.as_similar + similarity * similarity + 2.0 / (distance + 2) as f32
}

/// A step as a lemma of the database would state it, with work variables for the rigid ones.
fn as_lemma(theory: &Theory, context: &Context, focus: Focus) -> (Terms, Lemma) {
    fn pattern(theory: &Theory, from: &Terms, to: &mut Terms, term: TermId) -> TermId {
        if let Head::Rigid(label) = from[term].head {
            // Statements are compared by their shapes, in which all variables of a sort are alike.
            let sort = theory.grammar.variable_sort(&theory.database, label);
            return theory.grammar.work(to, sort, 0);
        }
        let operands = from.operands(term).iter().map(|&it| pattern(theory, from, to, it));
        let operands: Vec<_> = operands.collect();
        to.intern(from[term].head, from[term].key, &operands)
    }
    let mut terms = theory.terms.branch();
    let mut copy = |term| pattern(theory, &context.terms, &mut terms, term);
    let stated = context.hypotheses.iter().take(focus.hypotheses);
    let hypotheses = stated.map(|&(_, term)| copy(term)).collect();
    let lemma = Lemma { conclusion: copy(focus.conclusion), hypotheses, ..Lemma::default() };
    (terms, lemma)
}

/// The earlier statements and proofs as seen from one theorem.
pub struct Neighbourhood<'a> {
    library: &'a Library,
    theorem: LemmaId,
    own: Profile,
    /// By lemma, relative to the best.
    similarity: Vec<f32>,
    usage: Vec<Usage>,
    likely: Vec<(LemmaId, f32)>,
    /// The most similar theorems with proofs, and the latest, each with its weight.
    pub(super) similar: Vec<(LemmaId, f32)>,
    pub(super) latest: Vec<(LemmaId, f32)>,
    nearby: Nearby,
    parts: FxHashSet<u32>,
    /// For each constructor met so far: its rarity, and whether the theorem has it.
    constructors: FxHashMap<u32, (f32, bool)>,
}

impl<'a> Neighbourhood<'a> {
    /// As seen from the context's step if it has one, and else from its theorem.
    pub fn new(library: &'a Library, context: &Context) -> Self {
        let theory = &*library.theory;
        let theorem = context.theorem;
        let step = context.focus.map(|focus| as_lemma(theory, context, focus));
        let (terms, statement) = match &step {
            Some((terms, lemma)) => (terms, lemma),
            None => (&theory.terms, &theory[theorem]),
        };
        let mut similarity = library.tables.similarity.scores(terms, theorem, statement);
        let best = similarity.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for score in similarity.iter_mut() {
            *score /= best;
        }

        let earlier = || (0..theorem.0).rev().map(LemmaId);
        let uses = |proof: LemmaId| library.tables.uses.row(proof.index());
        let mut ranked: Vec<_> =
            earlier().filter(|lemma| similarity[lemma.index()] > 0.0).collect();
        let order = |lemma: &LemmaId| Reverse((similarity[lemma.index()].to_bits(), *lemma));
        if ranked.len() > 2 * SIMILAR {
            ranked.select_nth_unstable_by_key(2 * SIMILAR, order);
            ranked.truncate(2 * SIMILAR);
        }
        ranked.sort_unstable_by_key(order);
        let weights = |scale: f32| (2..).map(move |rank| scale / rank as f32);
        let has_proof = |&proof: &LemmaId| !uses(proof).is_empty();
        let similar = || ranked.iter().copied().filter(has_proof).take(SIMILAR).zip(weights(6.0));
        let latest: Vec<_> = earlier().filter(has_proof).take(LATEST).zip(weights(3.0)).collect();

        let mut usage = vec![Usage::default(); theorem.index()];
        for (lemma, weight) in ranked.iter().zip(weights(6.0)) {
            usage[lemma.index()].as_similar = weight;
        }
        for (rank, (proof, weight)) in similar().enumerate() {
            for lemma in uses(proof) {
                usage[lemma.index()].by_similar += weight;
                usage[lemma.index()].by_closest +=
                    if rank < 3 { similarity[proof.index()] } else { 0.0 };
            }
        }
        for (distance, proof) in earlier().take(5 * FADING[1] as usize).enumerate() {
            let [near, far] = FADING.map(|length| (-(distance as f32 / length).min(30.0)).exp());
            for lemma in uses(proof) {
                let recent = &mut usage[lemma.index()].recent;
                *recent = [recent[0] + near, recent[1] + far];
            }
        }

        for hint in context.hints.iter().filter(|&&hint| hint < theorem) {
            usage[hint.index()].by_similar += HINT_WEIGHT;
            usage[hint.index()].as_similar += HINT_WEIGHT;
        }

        let weigh = |(distance, lemma): (usize, LemmaId)| {
            let usage = usage[lemma.index()];
            let similarity = similarity[lemma.index()];
            let used = 0.2 * usage.by_similar + 0.2 * usage.recent[0] + 0.005 * usage.recent[1];
            let near = nearness(usage, similarity, distance);
            Some((lemma, used.min(1.5) + near)).filter(|likely| likely.1 > 0.02)
        };
        let mut likely: Vec<_> = earlier().enumerate().filter_map(weigh).collect();
        if likely.len() > LIKELY {
            likely.select_nth_unstable_by_key(LIKELY, |&(lemma, weight)| {
                Reverse((weight.to_bits(), lemma))
            });
            likely.truncate(LIKELY);
            likely.sort_unstable_by_key(|likely| Reverse(likely.0));
        }

        let own = Profile::new(theory, terms, statement);
        let present = |&key: &u32| (key, (library.tables.similarity.rarity(key, theorem), true));
        Self {
            library,
            theorem,
            nearby: library
                .tables
                .precedents
                .nearby(theorem, similar().chain(latest.iter().copied())),
            similar: similar().collect(),
            latest,
            likely,
            similarity,
            usage,
            parts: own.parts.iter().map(|part| part.0).collect(),
            constructors: own.constructors.iter().map(present).collect(),
            own,
        }
    }

    /// The traits of an earlier lemma. Stored weights depend on their order and scale.
    pub fn traits(&mut self, lemma: LemmaId) -> [f32; TRAITS] {
        let library = self.library;
        let theorem = self.theorem;
        let profile = library.profile(lemma);
        let own = &self.own;
        let usage = self.usage[lemma.index()];
        let uses =
            library.tables.users[lemma.index()].partition_point(|&proof| proof < theorem) as f32;
        let distance = (theorem.0 - lemma.0) as f32;

        let mut shared = 0.0_f32;
        let mut missing = 0.0_f32;
        for &key in &profile.constructors {
            let absent = || (library.tables.similarity.rarity(key, theorem), false);
            let (rarity, present) = *self.constructors.entry(key).or_insert_with(absent);
            *if present { &mut shared } else { &mut missing } += rarity;
        }
        let matched = || profile.hypotheses.iter().filter(|part| own.hypotheses.contains(part));
        let count = profile.hypotheses.len() as f32;
        let known = |part: &&Part| self.parts.contains(&part.0);
        let log_size = |part: Option<&Part>| part.map_or(0.0, |part| f32::from(part.1).ln());
        [
            1.0,
            uses.ln_1p() / 3.0,
            f32::from(uses == 0.0),
            (1000.0 * uses / (distance + 100.0)).ln_1p() / 2.0,
            usage.recent[0].ln_1p(),
            usage.recent[1].ln_1p() / 2.0,
            usage.by_similar.ln_1p(),
            usage.by_closest / 2.0,
            usage.as_similar.ln_1p(),
            2.0 * self.similarity[lemma.index()],
            distance.ln() / 5.0,
            (-(distance / 10.0).min(30.0)).exp(),
            shared.ln_1p() / 2.0,
            missing.ln_1p() / 2.0,
            f32::from(missing > 0.0),
            f32::from(profile.size).ln() / 2.0,
            count.ln_1p(),
            f32::from(count == 0.0),
            matched().map(|part| f32::from(part.1)).sum::<f32>().ln_1p() / 2.0,
            matched().count() as f32 / count.max(1.0),
            log_size(profile.parts.iter().find(known)) / 2.0,
            log_size(Some(&profile.consequent).filter(known)) / 2.0,
            (profile.unconstrained as f32).ln_1p(),
            f32::from(profile.has_conditions),
        ]
    }

    /// The likely lemmas above some weight, as [`Leads`](super::leads::Leads) takes them.
    pub(super) fn leading(&self, least_weight: f32) -> impl Iterator<Item = (&Lemma, TermId, f32)> {
        let theory = &*self.library.theory;
        let likely = self.likely.iter();
        likely
            .filter(move |it| it.1 > least_weight)
            .map(|&(lemma, weight)| (&theory[lemma], theory[lemma].conclusion, weight))
    }

    /// The lemmas that a proof is most likely to use, with their weights.
    pub fn likely(&self) -> &[(LemmaId, f32)] {
        &self.likely
    }

    /// How much an earlier statement resembles the theorem's, relative to the best.
    pub(super) fn similarity(&self, lemma: LemmaId) -> f32 {
        self.similarity[lemma.index()]
    }

    /// The part of a lemma's weight that does not come from its uses.
    pub(super) fn nearness(&self, lemma: LemmaId) -> f32 {
        nearness(
            self.usage[lemma.index()],
            self.similarity(lemma),
            (self.theorem.0 - lemma.0 - 1) as usize,
        )
    }

    /// How rare a constructor is in the statements before the theorem, in nats.
    pub fn rarity(&self, key: u32) -> f32 {
        self.library.tables.similarity.rarity(key, self.theorem)
    }

    /// Appends the precedents for `keys`, and returns a bit for each kind that has any.
    #[inline]
    pub fn precedents(&mut self, keys: Keys, out: &mut Vec<Precedent>) -> u64 {
        self.library.tables.precedents.find(keys, &mut self.nearby, out)
    }
}
