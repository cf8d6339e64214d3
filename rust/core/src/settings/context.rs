//! The settings of the group `context`.

use super::ByEffort;

settings! {
    /// What a goal's context works out: equality, types, instances and logic. Each list is by effort.
    ContextSettings {
        /// Whether a new goal closes up to the equations among its facts.
        equality: bool = true,
        /// Whether memberships follow from the database's own clauses.
        types: bool = true,
        /// Whether the simplifier also takes the database's equations that make a term smaller.
        simplifies_by_library: bool = true,
        /// The most facts of a scope whose equalities are worked out at every new goal.
        max_facts: usize = 150,
        /// The most clauses that are tried for one membership, or for simplifying one term.
        max_clauses: usize = 24,
        /// The most sets of values with which one clause is tried.
        tries: u32 = 4,
        /// The fuel that saturation gets at a goal, for each unit that the search has spent there.
        share: f32 = 0.3,
        /// The same for all goals below the root together.
        share_below: f32 = 0.1,
        /// The least fuel with which it starts.
        least_fuel: u64 = 40_000,
        /// How many times more fuel an effort must have than its own last attempt.
        fuel_growth: u64 = 3,
        /// The same against the effort before, while that still runs out of fuel.
        effort_growth: u64 = 9,
        /// How many goals a search ranks before it reads the steps of nearby proofs.
        nearby_after: u64 = 300,
        /// The most bytes of those proofs that it reads.
        nearby_bytes: usize = 30_000,
        /// The most of their steps that are tried for one goal.
        nearby_tries: usize = 4,
        /// The cost of a move that does an induction or splits into cases, and leaves the rest to the search.
        plan_cost: f32 = 3.0,
        /// Whether a search tries names for an eigenvariable that may be one of the theorem's own.
        names_eigenvariables: bool = true,
        /// How many of those it tries if none is expected.
        other_namings: usize = 2,
        /// The cost of any naming but the likeliest.
        other_naming_cost: f32 = 1.2,
        /// The cost of leaving such variables to unification.
        unnamed_cost: f32 = 2.0,
        /// How many generations of instances are made.
        generations: ByEffort<u32> = ByEffort([0, 2, 3, 4]),
        /// The most instances of one universal fact in one generation.
        instances: ByEffort<usize> = ByEffort([0, 4, 10, 20]),
        /// The most variables that are instantiated together.
        max_variables: usize = 4,
        /// The most values of each.
        max_values: usize = 8,
        /// The most tuples of those values that are compared.
        max_tuples: usize = 600,
        /// How many clauses of similar and recent proofs join the facts.
        lemmas: ByEffort<usize> = ByEffort([0, 32, 100, 200]),
        /// How many join them because the policy has favoured them in this search.
        favoured_lemmas: ByEffort<usize> = ByEffort([0, 24, 48, 80]),
        /// A clause counts as favoured at a goal if it costs less than this there.
        favoured_cost: f32 = 4.0,
        /// The most instances of those in one generation.
        lemma_instances: ByEffort<usize> = ByEffort([0, 30, 60, 80]),
        /// The most instances of one of them.
        instances_per_lemma: usize = 3,
        /// The most matches of one trigger that are tried.
        matches_per_trigger: usize = 12,
        /// How many case splits and witnesses may lie inside one another.
        depth: ByEffort<u32> = ByEffort([0, 3, 6, 10]),
        /// The most witnesses that are tried for one goal.
        witnesses: ByEffort<usize> = ByEffort([0, 4, 14, 40]),
        /// The most bounds that one witness must respect.
        max_bounds: usize = 4,
        /// How many graphs of equalities are kept. A search seldom comes back to an older scope.
        max_graphs: usize = 64,
    }
}
