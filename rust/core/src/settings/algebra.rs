//! The settings of the group `algebra`.

settings! {
    /// Identities of numbers and of algebraic structures.
    AlgebraSettings {
        /// A higher power is an atom of a polynomial.
        max_exponent: u32 = 64,
        /// A chain of identities is sought only between sides with at most this many operations
        /// and atoms together.
        max_chain_size: usize = 32,
        /// How many terms the search for a chain rewrites in every way.
        chain_expansions: usize = 40,
        /// A chain of at most this length is taken without a look at the normal form.
        sure_chain: usize = 2,
        /// With more equations than this, the first certificate is taken.
        max_compared_equations: usize = 8,
        /// What the search pays before it asks for an equation in a group, a ring or a lattice.
        structure_cost: f32 = 3.5,
        /// How many words the search in a monoid or a group rewrites in every way.
        word_expansions: usize = 120,
        /// How many products of a subgroup's given members are tried.
        max_subgroup_products: usize = 300,
        /// How many multiples of the given equations are tried in a ring or a module.
        max_multiples: usize = 200,
        /// What the search pays before it asks for an identity of roots or functions.
        function_cost: f32 = 3.5,
        /// The highest multiple of an angle that is taken apart.
        max_angle_multiple: u32 = 8,
    }
}
