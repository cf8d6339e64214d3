//! Every constant that steers a search, in one value. `docs/search.md` gives their reasons.
//!
//! Costs and budgets are in nats: a move with probability `p` costs `-ln p`. Work is counted in
//! goals ranked. Two kinds of constant are not settings, and stand beside their code: those that
//! stored weights depend on, and the numerical tolerances and the bounds on size, depth and memory
//! that keep one algorithm safe.

use std::str::FromStr;

use crate::hash;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    pub ranking: RankingSettings,
    pub tactics: TacticSettings,
    pub algebra: AlgebraSettings,
    pub order: OrderSettings,
    pub analysis: AnalysisSettings,
    pub values: ValueSettings,
    pub context: ContextSettings,
    pub solver: SolverSettings,
    pub views: ViewSettings,
    pub best_first: BestFirstSettings,
    pub uct: UctSettings,
    pub improve: ImproveSettings,
    pub steps: StepSettings,
    pub practice: PracticeSettings,
}

impl Settings {
    /// A short text that changes whenever a setting does. Each result records it.
    pub fn digest(&self) -> String {
        format!("{:016x}", hash::text(&format!("{self:?}")))
    }

    /// The defaults with some changes, each written `group.name=value`. The error is a bad change.
    pub fn changed(changes: &str) -> Result<Self, &str> {
        let mut settings = Self::default();
        let mut change = |change: &str| {
            let ((group, name), value) =
                change.split_once('=').and_then(|it| Some((it.0.split_once('.')?, it.1)))?;
            match group {
                "ranking" => settings.ranking.set(name, value),
                "tactics" => settings.tactics.set(name, value),
                "algebra" => settings.algebra.set(name, value),
                "order" => settings.order.set(name, value),
                "analysis" => settings.analysis.set(name, value),
                "values" => settings.values.set(name, value),
                "context" => settings.context.set(name, value),
                "solver" => settings.solver.set(name, value),
                "views" => settings.views.set(name, value),
                "best_first" => settings.best_first.set(name, value),
                "uct" => settings.uct.set(name, value),
                "improve" => settings.improve.set(name, value),
                "steps" => settings.steps.set(name, value),
                "practice" => settings.practice.set(name, value),
                _ => None,
            }
        };
        changes.split_whitespace().try_for_each(|text| change(text).ok_or(text)).map(|()| settings)
    }
}

/// One value for each effort of a tactic or each round of searches, written with commas between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ByEffort<T>(pub [T; 4]);

impl<T: FromStr> FromStr for ByEffort<T> {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let values: Vec<T> =
            text.split(',').map(str::parse).collect::<Result<_, _>>().or(Err(()))?;
        values.try_into().map(Self).or(Err(()))
    }
}

/// Declares a group of settings, each with its default value beside it.
macro_rules! settings {
    ($(#[$about:meta])* $group:ident { $($(#[$doc:meta])+ $name:ident: $type:ty = $value:expr,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {
            $($(#[$doc])+ pub $name: $type,)+
        }

        impl $group {
            pub(in crate::settings) fn set(&mut self, name: &str, value: &str) -> Option<()> {
                match name {
                    $(stringify!($name) => self.$name = value.parse().ok()?,)+
                    _ => return None,
                }
                Some(())
            }
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: $value,)+ }
            }
        }
    };
}

mod algebra;
mod analysis;
mod context;
mod order;
mod values;

pub use algebra::AlgebraSettings;
pub use analysis::AnalysisSettings;
pub use context::ContextSettings;
pub use order::OrderSettings;
pub use values::ValueSettings;

settings! {
    /// Which moves the policy keeps at a goal.
    RankingSettings {
        /// The most moves that a goal keeps.
        max_moves: usize = 400,
        /// A move that costs this much more than the best is dropped.
        max_extra_cost: f32 = 14.0,
        /// In a brief search, only lemmas with more than this weight give leads.
        brief_lead_weight: f32 = 0.5,
        /// In the clause view, a move gets a second look if its first score is this near the best.
        look_margin: f32 = 5.0,
        /// A move that is no clause may lie this much further behind.
        further_look_margin: f32 = 2.0,
        /// The most clauses of one goal that get a second look.
        max_looks: usize = 20,
        /// Added to the cost of a clause that got none.
        unlooked_cost: f32 = 0.5,
        /// Whether the clause view rewrites.
        rewrites: bool = true,
        /// Whether it uses facts as clauses.
        local_clauses: bool = true,
        /// Whether it follows the proofs of the theorem's twins.
        twins: bool = true,
        /// A lemma that the author names scores at most this much less than the best move.
        hint_cost: f32 = 1.0,
    }
}

settings! {
    /// The decision procedures. Each list is by effort.
    TacticSettings {
        /// The work that one goal may take. A step of a proof burns about its number of symbols.
        fuel: ByEffort<u64> = ByEffort([100_000, 400_000, 4_000_000, 50_000_000]),
        /// How much fuel counts as one tick of the solver.
        fuel_per_tick: u64 = 15,
        /// The most case splits in a proof by arithmetic.
        splits: ByEffort<u32> = ByEffort([0, 4, 60, 1500]),
        /// The cost of the move that tries arithmetic. The likeliest lemmas come before it, because
        /// their proofs are far shorter.
        arithmetic_cost: f32 = 3.5,
        /// The same for the move that tries a truth table.
        logic_cost: f32 = 4.0,
        /// Added to the cost of such a move below the root, where few goals are mere calculations.
        cost_below: f32 = 1.5,
        /// The budget from which a goal below the root gets an effort of two.
        budget_for_more: f32 = 5.0,
        /// The most effort that such a goal gets.
        max_effort_below: u8 = 2,
    }
}

settings! {
    /// The tabled search below the tree.
    SolverSettings {
        /// Added to the cost of every step, so that certain steps do not chain without end.
        step_cost: f32 = 0.1,
        /// The cost of a tactic's only answer to a goal, and of its reduction to subgoals.
        tactic_cost: f32 = 0.3,
        /// How much a goal's budget must have grown before the goal is searched again.
        min_budget_growth: f32 = 0.5,
        /// The share of a proved ground hypothesis's cost that is given back to its siblings.
        refund: f32 = 0.6,
        /// A goal keeps the moves that cost up to this much more than its budget. It is ranked
        /// again when its budget passes that.
        ranking_margin: f32 = 4.5,
        /// How many goals deep the solver goes.
        max_depth: u32 = 40,
        /// The most answers that a goal keeps.
        max_answers: usize = 2000,
        /// Trying a move or an answer counts as one tick, and ranking a goal as this many.
        ticks_per_goal: u64 = 50,
        /// How many ticks pass between two looks at the clock.
        ticks_per_poll: u64 = 500,
    }
}

settings! {
    /// How the lemma view and the clause view share a search. An infinite cost leaves a move out.
    ViewSettings {
        /// The cost of taking the search's own goal to the clause view. At zero, that view gets
        /// about as much work as all the lemmas together.
        to_clauses_at_root: f32 = -0.7,
        /// The same for any other ground goal of the lemma view.
        to_clauses: f32 = 3.0,
        /// The cost of taking a ground goal of the clause view to the lemmas and the tactics.
        to_lemmas: f32 = 4.0,
        /// Whether a proved formula closes other goals that have the assumptions which it used.
        shares_facts: bool = true,
        /// Whether the procedures are asked about the goals of the clause view.
        asks_at_sequents: bool = true,
        /// The most clauses by which facts are derived forwards.
        forward_clauses: usize = 300,
    }
}

settings! {
    /// The default model's rule for descending the tree.
    BestFirstSettings {
        /// How many goals deep a pass goes.
        max_depth: usize = 30,
        /// The budget of the solver's first slice at a leaf.
        first_budget: f32 = 1.0,
        /// How much each finished slice adds to the budget of the next.
        budget_step: f32 = 0.7,
        /// A slice may do this much work, and as much again for each earlier slice at its leaf
        /// that was cut short. So a slice that resumes gets past the part that it repeats.
        slice_work: f64 = 1000.0,
        /// How many passes that much work counts as.
        passes_per_slice: u64 = 4,
        /// The work that a pass counts as, beside what the solver does in it.
        pass_work: f32 = 0.05,
        /// Added to the cost of a leaf that another thread has worked on, because this thread
        /// would have to start afresh.
        other_thread_cost: f32 = 1.0,
        /// A thread drops its tables when they hold this share of the search's memory.
        table_share: f64 = 0.5,
        /// How many times the budget is raised for goals that share work variables.
        max_rounds: u32 = 40,
        /// A failed attempt whose moves cost more than this together is a guess, and is not shown.
        shown_cost: f32 = 4.0,
        /// How many moves that only restate the goal may lie above an attempt that is shown.
        shown_restatements: u32 = 6,
    }
}

settings! {
    /// Holophrasm's rule for descending the tree.
    UctSettings {
        /// The weight of exploration; the paper's alpha.
        exploration: f32 = 1.0,
        /// The weight of the prior; the paper's beta.
        prior: f32 = 0.5,
        /// How many visits each pass in progress counts as; the paper's gamma.
        virtual_loss: f32 = 3.0,
        /// A goal gets one more child for this many visits.
        visits_per_child: u32 = 3,
        /// How many hypotheses the last-step rule tries for one lemma. A lemma with many
        /// hypotheses can match in too many ways.
        last_step_tries: u32 = 2000,
    }
}

settings! {
    /// Tidying and shortening. In a round, each step is searched for once more.
    ImproveSettings {
        /// The share of a search's budget that tidying its proof may take.
        tidy_share: f64 = 0.1,
        /// The most rounds of tidying.
        tidy_rounds: u32 = 5,
        /// A found proof with more steps than this may be a tactic's. Tidying then starts with a
        /// search for the whole of it, without tactics.
        long_proof: usize = 30,
        /// The passes of that search.
        whole_passes: u64 = 300,
        /// While tidying, an axiom counts as this many bytes.
        axiom_bytes: i32 = 3,
        /// The most rounds of shortening.
        rounds: u32 = 400,
        /// The passes of a search in the first round.
        first_passes: u64 = 12,
        /// Each later round adds this many.
        more_passes: u64 = 3,
        /// The most steps that one search is asked to replace, but for that of the whole proof.
        window: usize = 8,
        /// How many other steps it may cite, beside the premises of those.
        other_facts: usize = 16,
        /// How often a search may not use one of the lemmas that it is to replace.
        forbid_chance: f64 = 0.75,
        /// The share of the budget in which shortening may look for fewer axioms.
        axioms_share: f64 = 0.8,
        /// The most steps that are tried against one lemma's hypotheses, which may fit in too many ways.
        shortcut_tries: u32 = 600,
        /// The most ways that one lemma gives to one step.
        shortcut_ways: usize = 8,
        /// The share of the time that is kept for the variables, and for writing and checking the proof.
        reserve: f64 = 0.05,
        /// Under a budget in passes, the work besides searching is bounded by a count, so that a run repeats
        /// exactly. Looking at one step costs one unit for each node of the graph, but at least this many.
        work_per_step: usize = 300,
        /// How many of those units each pass of the budget grants.
        work_per_pass: usize = 30_000,
        /// Even the smallest budget gets the work of this many passes.
        free_passes: usize = 20,
        /// How many steps deep a change may go into steps that are not live.
        change_depth: u32 = 24,
        /// A change is measured exactly if it seems to cost at most this much, as the estimate may be off.
        slack: i32 = 2,
        /// Measuring takes time, so a proof with more steps than this gets no slack.
        small_proof: usize = 200,
        /// The most changes to one step that are measured.
        measured_changes: usize = 3,
        /// The most steps that one search may cite.
        max_facts: usize = 32,
    }
}

settings! {
    /// The searches for the open steps of a proof. Each list is by round, and the last one repeats.
    StepSettings {
        /// The share of what is left of the budget that a round spends.
        share: ByEffort<f64> = ByEffort([0.1, 0.25, 0.45, 1.0]),
        /// The most earlier steps that a search is offered.
        facts: ByEffort<usize> = ByEffort([64, 8, 3, 64]),
        /// How many of those count as hypotheses when the policy looks for similar statements.
        facts_in_statement: ByEffort<usize> = ByEffort([6, 0, 3, 12]),
        /// Whether the policy follows the proofs of the two statements that are most like the step.
        follows_twins: ByEffort<bool> = ByEffort([true, true, true, false]),
        /// Whether it is also offered their general forms, and instances of what is universal.
        adds_steps: ByEffort<bool> = ByEffort([false, true, false, true]),
        /// The most passes of each search that proves such a step.
        auxiliary_passes: u64 = 80,
        /// The share of the last round that goes into doing without the open steps that others rest on.
        conditional_share: f64 = 0.15,
        /// The share of the budget in which a step may try to do without an open theorem.
        unconditional_share: f64 = 0.2,
        /// The share of the budget in which a failure asks whether more `$d` pairs would prevent it.
        pairs_share: f64 = 0.1,
        /// The same for open theorems.
        open_lemmas_share: f64 = 0.1,
        /// The least time that a search gets. With less, its start would be all that it did.
        least_seconds: f64 = 0.02,
        /// The time that it gets even in an early round, if the budget allows.
        worthwhile_seconds: f64 = 0.2,
        /// Work that must leave some time in reserve stops once it has less than this share of the reserve
        /// left for itself. A search so short would not get past its start.
        least_useful_share: f64 = 0.1,
        /// With more open steps than this, no search asks for more `$d` pairs, since it could not close them all.
        gaps_for_pairs: usize = 6,
        /// How many lines before a gap are considered as facts for its search. The bound keeps the cost of
        /// a long proof linear.
        nearby_lines: usize = 256,
        /// The bonus for the step just before the goal. A step that is exactly like the goal scores 1.
        recent_bonus: f32 = 0.4,
        /// The bonus for a step that no later step has used yet, since its author wrote it to be used.
        unused_bonus: f32 = 0.4,
    }
}

settings! {
    /// The searches by which a model finds proofs to learn from.
    PracticeSettings {
        /// A proof is cut into parts of at least this many steps. A search has a fair chance at that.
        part: usize = 20,
        /// The most earlier parts that one search may cite.
        max_facts: usize = 64,
        /// A search gets at most the budget divided by this, unless the proof has only one part.
        shares: usize = 3,
    }
}

#[test]
fn the_digest_follows_the_settings() {
    let mut changed = Settings::default();
    assert_eq!(changed.digest(), Settings::default().digest());
    changed.solver.refund = 0.5;
    assert_ne!(changed.digest(), Settings::default().digest());
    assert_eq!(Settings::changed("solver.refund=0.5"), Ok(changed));
    assert_eq!(Settings::changed("solver.refund=0.5 solver.rebate=1"), Err("solver.rebate=1"));
}
