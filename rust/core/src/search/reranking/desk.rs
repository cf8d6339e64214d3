//! Where searches leave their questions, and sleep until one thread has answered them in a batch.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::database::LabelId;

/// A goal, with its moves by name and the log of the probability of each.
pub struct RankingQuestion {
    pub theorem: LabelId,
    pub depth: u32,
    pub goal: String,
    pub moves: Vec<String>,
    pub scores: Vec<f32>,
}

pub(super) struct RankingAnswer {
    pub scores: Vec<f32>,
    /// This question's share of the time that its batch took.
    pub time: Duration,
}

/// If it is dropped without an answer, its searches keep their scores.
#[derive(Default)]
pub struct RankingBatch {
    pub questions: Vec<RankingQuestion>,
    askers: Vec<SyncSender<RankingAnswer>>,
}

impl RankingBatch {
    /// `scores` has one for each move of each question, in order.
    pub fn answer(self, mut scores: &[f32], time: Duration) {
        let time = time / self.questions.len().max(1) as u32;
        for (question, asker) in self.questions.iter().zip(self.askers) {
            let own = scores.split_off(..question.moves.len()).expect("each move has a score");
            drop(asker.send(RankingAnswer { scores: own.to_vec(), time }));
        }
    }
}

#[derive(Default)]
struct DeskState {
    batch: RankingBatch,
    /// How many threads are in a search.
    seated: usize,
    /// How many more of those threads may compute at this moment.
    turns: usize,
    is_closed: bool,
}

impl DeskState {
    /// Half of the searches make a batch, so that the others can fill the next one meanwhile.
    fn is_ready(&self) -> bool {
        self.batch.questions.len() >= self.seated.div_ceil(2).max(1)
    }
}

pub struct Desk {
    state: Mutex<DeskState>,
    ready: Condvar,
    turn: Condvar,
}

impl Desk {
    /// At most `threads` searches compute at a time.
    pub fn new(threads: usize) -> Self {
        let state = Mutex::new(DeskState { turns: threads, ..DeskState::default() });
        Self { state, ready: Condvar::new(), turn: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, DeskState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next batch, or after `patience` the questions that there are.
    pub fn collect(&self, patience: Duration) -> RankingBatch {
        let waited = self.ready.wait_timeout_while(self.lock(), patience, |it| !it.is_ready());
        std::mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0.batch)
    }

    /// Wakes every search that waits for an answer. None will wait for one again.
    pub fn close(&self) {
        let mut state = self.lock();
        state.is_closed = true;
        state.batch = RankingBatch::default();
    }

    pub(super) fn seat(&self) -> Seat<'_> {
        self.lock().seated += 1;
        self.take_turn();
        Seat(self)
    }

    fn take_turn(&self) {
        let waited = self.turn.wait_while(self.lock(), |state| state.turns == 0);
        waited.unwrap_or_else(PoisonError::into_inner).turns -= 1;
    }

    fn end_turn(&self, mut state: MutexGuard<DeskState>) {
        state.turns += 1;
        let is_ready = state.is_ready();
        drop(state);
        self.turn.notify_one();
        if is_ready {
            self.ready.notify_one();
        }
    }
}

/// One thread's place at the desk. It has a turn to compute, except while it asks.
pub(super) struct Seat<'a>(&'a Desk);

impl Seat<'_> {
    pub fn ask(&self, question: RankingQuestion) -> Option<RankingAnswer> {
        let (asker, answer) = mpsc::sync_channel(1);
        let mut state = self.0.lock();
        if state.is_closed {
            return None;
        }
        state.batch.questions.push(question);
        state.batch.askers.push(asker);
        self.0.end_turn(state);
        let answer = answer.recv().ok();
        self.0.take_turn();
        answer
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.seated -= 1;
        self.0.end_turn(state);
    }
}
