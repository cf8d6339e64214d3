//! `$d` conditions on terms that may still hold work variables.
//!
//! A condition fails when its sides share a variable of any kind, or hold two of the theorem's
//! variables that it does not declare disjoint. Dummies are disjoint from all but themselves.

use smallvec::SmallVec;

use super::{Bindings, Bound, Context, Lemma};

/// What one work variable of a term must stay disjoint from, whatever it is later bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Disjointness {
    pub rigid: u64,
    /// The term's other work variables, by number.
    pub work: u64,
}

#[derive(Clone, Copy)]
enum Other {
    Slot(u32),
    Rigid(u64),
}

/// A stack of conditions on the slots of some [`Bindings`].
#[derive(Default)]
pub struct Conditions(Vec<(u32, Other)>);

/// The variables in a slot's value.
#[derive(Default)]
struct Variables {
    rigid: u64,
    work: SmallVec<[u32; 8]>,
}

impl Variables {
    #[inline]
    fn of(context: &Context, bindings: &Bindings, side: Other) -> Self {
        let mut work = SmallVec::new();
        let rigid = match side {
            Other::Rigid(rigid) => rigid,
            Other::Slot(slot) => match bindings.value(slot) {
                Some(value) => {
                    bindings.variables(&context.terms, value, &mut |slot, _| work.push(slot))
                }
                None => {
                    work.push(slot);
                    0
                }
            },
        };
        Self { rigid, work }
    }
}

impl Conditions {
    #[inline]
    pub fn height(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn truncate(&mut self, height: usize) {
        self.0.truncate(height);
    }

    /// A copy of the conditions from height `from` up.
    pub fn above(&self, from: usize) -> Self {
        Self(self.0[from..].to_vec())
    }

    pub fn add_all(&mut self, others: &Self) {
        self.0.extend_from_slice(&others.0);
    }

    /// Adds the conditions of `lemma`, whose variables start at slot `base`.
    #[inline]
    pub fn add_lemma(&mut self, lemma: &Lemma, base: u32) {
        let slot = |variable: u16| base + u32::from(variable);
        self.0.extend(lemma.disjoint.iter().map(|&(a, b)| (slot(a), Other::Slot(slot(b)))));
    }

    /// Adds the condition that two terms are disjoint. Each gets a slot of its own.
    pub fn add_pair(&mut self, bindings: &mut Bindings, a: Bound, b: Bound) {
        let slot = bindings.fresh(2);
        bindings.bind(slot, a);
        bindings.bind(slot + 1, b);
        self.0.push((slot, Other::Slot(slot + 1)));
    }

    /// Adds conditions made by [`Conditions::residue`], for a term whose variables start at `base`.
    #[inline]
    pub fn add_residue(&mut self, residue: &[Disjointness], base: u32) {
        for (slot, apart) in (base..).zip(residue) {
            self.0.extend((apart.rigid != 0).then_some((slot, Other::Rigid(apart.rigid))));
            self.0.extend(bits(apart.work).map(|other| (slot, Other::Slot(base + other as u32))));
        }
    }

    /// Whether every condition from height `from` up holds so far.
    #[inline]
    pub fn hold(&self, from: usize, context: &Context, bindings: &Bindings) -> bool {
        self.0[from..].chunk_by(|a, b| a.0 == b.0).all(|run| {
            let left = Variables::of(context, bindings, Other::Slot(run[0].0));
            let allowed = context.disjoint_from(left.rigid);
            run.iter().all(|&(_, other)| {
                let right = Variables::of(context, bindings, other);
                right.rigid & !allowed == 0
                    && !left.work.iter().any(|slot| right.work.contains(slot))
            })
        })
    }

    /// What the conditions from height `from` up still ask of each work variable of the latest
    /// [`Bindings::canonical`] term; empty if nothing. Other work variables can become dummies.
    pub fn residue(
        &self,
        from: usize,
        context: &Context,
        bindings: &Bindings,
    ) -> Box<[Disjointness]> {
        let renaming = bindings.renaming();
        if renaming.is_empty() || from == self.0.len() {
            return Box::default();
        }
        let renamed = |side| {
            let Variables { rigid, work } = Variables::of(context, bindings, side);
            let kept =
                work.iter().filter_map(|slot| renaming.iter().position(|other| other == slot));
            Disjointness { rigid, work: kept.fold(0, |all, number| all | 1 << number) }
        };
        let mut residue = vec![Disjointness::default(); renaming.len()];
        for &(slot, other) in &self.0[from..] {
            let left = renamed(Other::Slot(slot));
            let right = renamed(other);
            for (this, that) in [(left, right), (right, left)] {
                for number in bits(this.work) {
                    residue[number].rigid |= that.rigid;
                    residue[number].work |= that.work & !0 << number;
                }
            }
        }
        if residue.iter().all(|&apart| apart == Disjointness::default()) {
            residue.clear();
        }
        residue.into()
    }
}

/// The places of the ones in `word`, from the lowest.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
