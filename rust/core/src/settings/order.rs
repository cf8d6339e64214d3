//! The settings of the group `order`.

settings! {
    /// Inequalities and divisibility.
    OrderSettings {
        /// How many case splits of arithmetic may lie inside one another.
        max_split_depth: usize = 300,
        /// The widest range of an integer whose values it goes through one by one.
        max_width: f64 = 128.0,
        /// The most side conditions that one proof leaves to the search.
        max_postponed: usize = 8,
        /// The most inequalities in one linear program.
        max_inequalities: usize = 1200,
        /// The most squares among them.
        max_squares: usize = 120,
        /// How many times arithmetic looks at its new facts for further ones.
        enriching_rounds: usize = 4,
        /// The most terms that it applies a given `A. x e. D ...` to.
        max_instances: usize = 12,
        /// At how many small numbers it takes a given identity.
        samples: i64 = 3,
    }
}
