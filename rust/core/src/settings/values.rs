//! The settings of the group `values`.

settings! {
    /// Calculating without proof, and counterexamples.
    ValueSettings {
        /// The most members of a range that a sum or a quantifier is calculated over.
        max_range: usize = 1000,
        /// How many values of bound variables the evaluator tries for one goal.
        max_bound_values: u32 = 10_000,
        /// Its most work for one goal. A unit is about one operation on small numbers.
        max_calculation: u64 = 5_000_000,
        /// How many assignments are drawn to refute the theorem itself.
        draws: u64 = 600,
        /// How many of those that meet its antecedent are tested, if it is about numbers.
        telling_draws: usize = 80,
        /// How many assignments of finite sets are drawn to refute the theorem itself.
        set_draws: u64 = 400,
        /// The most work on those. A unit is about one member of one set.
        max_set_work: u64 = 40_000,
        /// How many assignments are kept to refute its subgoals.
        kept_models: usize = 6,
    }
}
