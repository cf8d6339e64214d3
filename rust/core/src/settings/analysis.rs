//! The settings of the group `analysis`.

settings! {
    /// Sums and calculus.
    AnalysisSettings {
        /// The most members of a range that a proof by cases goes through.
        max_cases: u32 = 2000,
    }
}
