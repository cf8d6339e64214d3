//! The settings of the group `analysis`.

settings! {
    /// Sums and calculus.
    AnalysisSettings {
        /// The most members of a range that a proof by cases goes through.
        max_cases: u32 = 2000,
        /// What the search pays to ask the procedures about a derivative, a limit or an integral.
        calculus_cost: f32 = 2.0,
        /// The most side conditions of one goal that are left to the search.
        max_postponed: usize = 4,
        /// The most terms that are taken off the ends of a sum, to make its range that of another.
        max_terms_cut: usize = 4,
        /// The highest power of the variable by which a guess at an antiderivative is multiplied.
        max_guessed_degree: usize = 3,
    }
}
