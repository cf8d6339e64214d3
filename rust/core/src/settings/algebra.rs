//! The settings of the group `algebra`.

settings! {
    /// Identities of numbers and of algebraic structures.
    AlgebraSettings {
        /// A higher power is an atom of a polynomial.
        max_exponent: u32 = 64,
    }
}
