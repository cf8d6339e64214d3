//! Which lines of a draft depend on no gap, while its gaps are being closed.

use rustc_hash::FxHashMap;

use crate::proof::{Draft, LineId};

#[derive(Clone, Copy, PartialEq)]
enum Settlement {
    Settled,
    /// The line depends on this gap. That says nothing once the gap is closed.
    WaitsFor(LineId),
}

/// Remembers its answers, so that asking about every line of a long proof walks it only once. No
/// line that it has seen closed may be opened again.
#[derive(Clone, Default)]
pub(super) struct Settled(FxHashMap<LineId, Settlement>);

impl Settled {
    pub fn contains(&mut self, draft: &Draft, line: LineId) -> bool {
        let mut pending = vec![line];
        while let Some(&next) = pending.last() {
            let state = match self.known(draft, next) {
                Some(state) => state,
                None => {
                    let mut sources = draft.sources(next).iter();
                    let doubtful = sources
                        .find(|&&source| self.known(draft, source) != Some(Settlement::Settled));
                    match doubtful.map(|&source| (source, self.known(draft, source))) {
                        None => Settlement::Settled,
                        Some((_, Some(waiting))) => waiting,
                        Some((source, None)) => {
                            pending.push(source);
                            continue;
                        }
                    }
                }
            };
            self.0.insert(next, state);
            pending.pop();
        }
        self.0[&line] == Settlement::Settled
    }

    fn known(&self, draft: &Draft, line: LineId) -> Option<Settlement> {
        match self.0.get(&line) {
            _ if draft.is_gap(line) => Some(Settlement::WaitsFor(line)),
            Some(&Settlement::WaitsFor(gap)) if !draft.is_gap(gap) => None,
            state => state.copied(),
        }
    }
}
