//! What is known about each lemma in the search for one theorem, before any goal is seen.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wide::f32x8;

use super::Library;
use super::profiles::{Part, contents, part};
use super::similarity::Listing;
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

/// The earlier statements and proofs as seen from one theorem. Both views share it.
pub struct Neighbourhood<'a> {
    pub(super) library: &'a Library,
    theorem: LemmaId,
    /// By lemma: how many earlier proofs use it.
    uses: Vec<u32>,
    /// By lemma, relative to the best.
    similarity: Vec<f32>,
    usage: Vec<Usage>,
    likely: Vec<(LemmaId, f32)>,
    /// The most similar theorems with proofs, and the latest, each with its weight.
    pub(super) similar: Vec<(LemmaId, f32)>,
    pub(super) latest: Vec<(LemmaId, f32)>,
    /// The theorem's hypotheses, and the shapes of its compound subterms.
    hypotheses: Vec<Part>,
    shapes: FxHashSet<u32>,
    /// For each constructor of the profiles: its rarity. That stands first if the theorem has the
    /// constructor, and otherwise second.
    rarities: Vec<[f32; 2]>,
}

impl<'a> Neighbourhood<'a> {
    /// As seen from the context's step if it has one, and else from its theorem.
    pub fn new(library: &'a Library, context: &Context) -> Arc<Self> {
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
        let uses = |proof: LemmaId| library.tables.uses.of::<LemmaId>(proof);
        let mut ranked: Vec<_> =
            earlier().filter(|lemma| similarity[lemma.index()] > 0.0).collect();
        let order = |lemma: &LemmaId| Reverse((similarity[lemma.index()].to_bits(), *lemma));
        if ranked.len() > 2 * SIMILAR {
            ranked.select_nth_unstable_by_key(2 * SIMILAR, order);
            ranked.truncate(2 * SIMILAR);
        }
        ranked.sort_unstable_by_key(order);
        let weights = |scale: f32| (2..).map(move |rank| scale / rank as f32);
        let has_proof = |&proof: &LemmaId| uses(proof).len() > 0;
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

        let tables = &*library.tables;
        let (constructors, parts) = contents(terms, statement);
        let mut rarities = Vec::new();
        for (key, &listing) in tables.profiles.constructors().iter().zip(&tables.constructors) {
            let rarity = tables.similarity.rarity(listing, theorem);
            let is_present = constructors.binary_search(key).is_ok();
            rarities.push(if is_present { [rarity, 0.0] } else { [0.0, rarity] });
        }
        Arc::new(Self {
            library,
            theorem,
            uses: tables.uses.counts_before(theorem),
            similar: similar().collect(),
            latest,
            likely,
            similarity,
            usage,
            hypotheses: statement.hypotheses.iter().map(|&term| part(terms, term)).collect(),
            shapes: parts.iter().map(|&[shape, _]| shape).collect(),
            rarities,
        })
    }

    /// The traits of an earlier lemma. Stored weights depend on their order and scale.
    #[inline]
    pub fn traits(&self, lemma: LemmaId) -> [f32; TRAITS] {
        let profile = self.library.tables.profiles.get(lemma);
        let usage = self.usage[lemma.index()];
        let uses = self.uses[lemma.index()] as f32;
        let distance = (self.theorem.0 - lemma.0) as f32;

        let mut shared = 0.0;
        let mut missing = 0.0;
        for &constructor in profile.constructors {
            let [if_present, if_absent] = self.rarities[constructor as usize];
            shared += if_present;
            missing += if_absent;
        }
        let count = profile.hypotheses.len() as f32;
        let mut matched = 0.0;
        let mut matched_size = 0.0;
        for &[_, size] in profile.hypotheses.iter().filter(|it| self.hypotheses.contains(it)) {
            matched += 1.0;
            matched_size += size as f32;
        }
        let size_if_known = |&[shape, size]: &Part| self.shapes.contains(&shape).then_some(size);

        let [log_uses, rate, near, far, by_similar, as_similar, log_distance, log_shared] = logs([
            1.0 + uses,
            1.0 + 1000.0 * uses / (distance + 100.0),
            1.0 + usage.recent[0],
            1.0 + usage.recent[1],
            1.0 + usage.by_similar,
            1.0 + usage.as_similar,
            distance,
            1.0 + shared,
        ]);
        let [log_missing, size, log_count, matched_size, part, consequent, unconstrained, _] =
            logs([
                1.0 + missing,
                profile.size as f32,
                1.0 + count,
                1.0 + matched_size,
                profile.parts.iter().find_map(size_if_known).unwrap_or(1) as f32,
                size_if_known(&profile.consequent).unwrap_or(1) as f32,
                1.0 + profile.unconstrained as f32,
                1.0,
            ]);
        [
            1.0,
            log_uses / 3.0,
            f32::from(uses == 0.0),
            rate / 2.0,
            near,
            far / 2.0,
            by_similar,
            usage.by_closest / 2.0,
            as_similar,
            2.0 * self.similarity[lemma.index()],
            log_distance / 5.0,
            if distance < 300.0 { (-distance / 10.0).exp() } else { 0.0 },
            log_shared / 2.0,
            log_missing / 2.0,
            f32::from(missing > 0.0),
            size / 2.0,
            log_count,
            f32::from(count == 0.0),
            matched_size / 2.0,
            matched / count.max(1.0),
            part / 2.0,
            consequent / 2.0,
            unconstrained,
            f32::from(profile.has_conditions),
        ]
    }

    /// The similar proofs and the latest, each with its weight.
    pub(super) fn nearby_proofs(&self) -> impl Iterator<Item = (LemmaId, f32)> {
        self.similar.iter().chain(&self.latest).copied()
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
        let tables = &*self.library.tables;
        match tables.profiles.constructors().binary_search(&key) {
            Ok(place) => self.rarities[place].iter().sum(),
            Err(_) => tables.similarity.rarity(Listing::default(), self.theorem),
        }
    }
}

/// The natural logarithms of eight numbers, in about the time of one.
#[inline]
pub(super) fn logs(numbers: [f32; 8]) -> [f32; 8] {
    f32x8::from(numbers).ln().to_array()
}
