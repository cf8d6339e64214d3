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
        /// Inside more case splits than this, the first certificate that is found serves.
        max_shortening_depth: usize = 2,
        /// How many inequalities a shorter certificate is sought among, beside those of the first.
        max_shortening_rows: usize = 40,
        /// The most monomials in the roots of one unknown sum of squares.
        max_gram_size: usize = 36,
        /// How far the degree of a sum of squares may exceed that of the problem.
        extra_degree: usize = 2,
        /// The most absolute values that the triangle inequality relates.
        max_absolute_values: usize = 10,
        /// The most terms that are tried as bounds on one term, and the most pairs that are compared.
        max_bounds: usize = 8,
        /// The greatest denominator in a bound on the square root of a number.
        max_root_denominator: u32 = 4096,
        /// Each attempt at such a bound allows denominators this many times as large as the one before.
        root_refinement: u32 = 4,
        /// The most multiples of known multiples that a witness of divisibility is sought among.
        max_multiples: usize = 200,
        /// The most combinations of residues that a congruence goes through.
        max_residues: usize = 150,
        /// How many times arithmetic looks at its new facts for further ones.
        enriching_rounds: usize = 4,
        /// The most terms that it applies a given `A. x e. D ...` to.
        max_instances: usize = 12,
        /// At how many small numbers it takes a given identity.
        samples: i64 = 3,
        /// The greatest coefficient that is tried in a factor with two atoms.
        max_coefficient: u32 = 3,
        /// Divisors of a coefficient are sought up to this.
        max_divisor: u32 = 200,
        /// How many multiplications in a semidefinite program cost one unit of fuel.
        products_per_fuel: usize = 30,
    }
}
