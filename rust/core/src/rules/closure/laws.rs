//! What follows about a term from its operands, and what follows from what.

/// For each operation, its rules in the order in which they are tried.
pub const BY_OPERATION: &[(&str, &[&str])] = &[
    (
        "+",
        &[
            "A e. CC & B e. CC => ( A + B ) e. CC",
            "A e. RR & B e. RR => ( A + B ) e. RR",
            "A e. QQ & B e. QQ => ( A + B ) e. QQ",
            "A e. ZZ & B e. ZZ => ( A + B ) e. ZZ",
            "A e. NN0 & B e. NN0 => ( A + B ) e. NN0",
            "A e. NN & B e. NN => ( A + B ) e. NN",
            "A e. RR+ & B e. RR+ => ( A + B ) e. RR+",
            "A e. NN & B e. NN0 => ( A + B ) e. NN",
            "A e. NN0 & B e. NN => ( A + B ) e. NN",
            "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A + B )",
            "A e. RR & B e. RR & 0 <_ A & 0 < B => 0 < ( A + B )",
            "A e. RR & B e. RR & 0 < A & 0 <_ B => 0 < ( A + B )",
        ],
    ),
    (
        "-",
        &[
            "A e. CC & B e. CC => ( A - B ) e. CC",
            "A e. RR & B e. RR => ( A - B ) e. RR",
            "A e. QQ & B e. QQ => ( A - B ) e. QQ",
            "A e. ZZ & B e. ZZ => ( A - B ) e. ZZ",
            "A e. NN => ( A - 1 ) e. NN0",
            "A e. CC & B e. CC & A =/= B => ( A - B ) =/= 0",
        ],
    ),
    (
        "x.",
        &[
            "A e. CC & B e. CC => ( A x. B ) e. CC",
            "A e. RR & B e. RR => ( A x. B ) e. RR",
            "A e. QQ & B e. QQ => ( A x. B ) e. QQ",
            "A e. ZZ & B e. ZZ => ( A x. B ) e. ZZ",
            "A e. NN0 & B e. NN0 => ( A x. B ) e. NN0",
            "A e. NN & B e. NN => ( A x. B ) e. NN",
            "A e. RR+ & B e. RR+ => ( A x. B ) e. RR+",
            "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( A x. B ) =/= 0",
            "A e. RR => 0 <_ ( A x. A )",
            "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A x. B )",
            "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A x. B )",
        ],
    ),
    (
        "/",
        &[
            "A e. CC & B e. CC & B =/= 0 => ( A / B ) e. CC",
            "A e. RR & B e. RR & B =/= 0 => ( A / B ) e. RR",
            "A e. QQ & B e. QQ & B =/= 0 => ( A / B ) e. QQ",
            "A e. RR+ & B e. RR+ => ( A / B ) e. RR+",
            "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( A / B ) =/= 0",
            "A e. RR & B e. RR & 0 <_ A & 0 < B => 0 <_ ( A / B )",
            "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A / B )",
        ],
    ),
    (
        "-u",
        &[
            "A e. CC => -u A e. CC",
            "A e. RR => -u A e. RR",
            "A e. QQ => -u A e. QQ",
            "A e. ZZ => -u A e. ZZ",
            "A e. CC & A =/= 0 => -u A =/= 0",
        ],
    ),
    (
        "^",
        &[
            "A e. CC => ( A ^ 2 ) e. CC",
            "A e. RR => ( A ^ 2 ) e. RR",
            "A e. CC & B e. NN0 => ( A ^ B ) e. CC",
            "A e. RR & B e. NN0 => ( A ^ B ) e. RR",
            "A e. QQ & B e. NN0 => ( A ^ B ) e. QQ",
            "A e. ZZ & B e. NN0 => ( A ^ B ) e. ZZ",
            "A e. NN0 & B e. NN0 => ( A ^ B ) e. NN0",
            "A e. NN & B e. NN0 => ( A ^ B ) e. NN",
            "A e. CC & A =/= 0 & B e. ZZ => ( A ^ B ) e. CC",
            "A e. RR & A =/= 0 & B e. ZZ => ( A ^ B ) e. RR",
            "A e. QQ & A =/= 0 & B e. ZZ => ( A ^ B ) e. QQ",
            "A e. RR+ & B e. ZZ => ( A ^ B ) e. RR+",
            "A e. CC & A =/= 0 & B e. ZZ => ( A ^ B ) =/= 0",
            "A e. RR => 0 <_ ( A ^ 2 )",
            "A e. RR & B e. NN0 & 0 <_ A => 0 <_ ( A ^ B )",
            "A e. RR & A =/= 0 => 0 < ( A ^ 2 )",
            "A e. RR & B e. ZZ & 0 < A => 0 < ( A ^ B )",
        ],
    ),
    (
        "^c",
        &[
            "A e. CC & B e. CC => ( A ^c B ) e. CC",
            "A e. RR+ & B e. RR => ( A ^c B ) e. RR+",
            "A e. RR & B e. RR & 0 <_ A => ( A ^c B ) e. RR",
        ],
    ),
    (
        "abs",
        &[
            "A e. CC => ( abs ` A ) e. RR",
            "A e. ZZ => ( abs ` A ) e. NN0",
            "A e. CC & A =/= 0 => ( abs ` A ) e. RR+",
            "A e. ZZ & A =/= 0 => ( abs ` A ) e. NN",
            "A e. CC => 0 <_ ( abs ` A )",
        ],
    ),
    (
        "sqrt",
        &[
            "A e. CC => ( sqrt ` A ) e. CC",
            "A e. RR+ => ( sqrt ` A ) e. RR+",
            "A e. RR & 0 <_ A => ( sqrt ` A ) e. RR",
            "A e. RR & 0 <_ A => 0 <_ ( sqrt ` A )",
        ],
    ),
    ("|_", &["A e. RR => ( |_ ` A ) e. ZZ", "A e. RR & 0 <_ A => ( |_ ` A ) e. NN0"]),
    ("|^", &["A e. RR => ( |^ ` A ) e. ZZ"]),
    ("!", &["A e. NN0 => ( ! ` A ) e. NN"]),
    (
        "exp",
        &[
            "A e. CC => ( exp ` A ) e. CC",
            "A e. RR => ( exp ` A ) e. RR",
            "A e. RR => ( exp ` A ) e. RR+",
            "A e. CC => ( exp ` A ) =/= 0",
        ],
    ),
    (
        "log",
        &[
            "A e. RR+ => ( log ` A ) e. RR",
            "A e. RR & 1 <_ A => 0 <_ ( log ` A )",
            "A e. RR & 1 < A => ( log ` A ) e. RR+",
            "A e. CC & A =/= 0 => ( log ` A ) e. CC",
        ],
    ),
    ("logb", &["A e. RR+ & B e. RR+ & A =/= 1 => ( A logb B ) e. RR"]),
    (
        "sin",
        &[
            "A e. CC => ( sin ` A ) e. CC",
            "A e. RR => ( sin ` A ) e. RR",
            "A e. ( 0 (,) _pi ) => 0 < ( sin ` A )",
        ],
    ),
    ("cos", &["A e. CC => ( cos ` A ) e. CC", "A e. RR => ( cos ` A ) e. RR"]),
    (
        "tan",
        &[
            "A e. CC & ( cos ` A ) =/= 0 => ( tan ` A ) e. CC",
            "A e. RR & ( cos ` A ) =/= 0 => ( tan ` A ) e. RR",
        ],
    ),
    ("Re", &["A e. CC => ( Re ` A ) e. RR"]),
    ("Im", &["A e. CC => ( Im ` A ) e. RR"]),
    ("*", &["A e. CC => ( * ` A ) e. CC"]),
    ("#", &["A e. Fin => ( # ` A ) e. NN0"]),
    (
        "mod",
        &[
            "A e. ZZ & B e. NN => ( A mod B ) e. NN0",
            "A e. RR & B e. RR+ => ( A mod B ) e. RR",
            "A e. RR & B e. RR+ => 0 <_ ( A mod B )",
        ],
    ),
    ("gcd", &["A e. ZZ & B e. ZZ => ( A gcd B ) e. NN0", "A e. NN & B e. NN => ( A gcd B ) e. NN"]),
    ("lcm", &["A e. ZZ & B e. ZZ => ( A lcm B ) e. NN0"]),
    ("_C", &["A e. NN0 & B e. ZZ => ( A _C B ) e. NN0", "B e. ( 0 ... A ) => ( A _C B ) e. NN"]),
    (";", &["A e. NN0 & B e. NN0 => ; A B e. NN0"]),
    ("...", &["=> ( A ... B ) e. Fin"]),
    ("..^", &["=> ( A ..^ B ) e. Fin"]),
    (
        "sum_",
        &[
            "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A B e. CC",
            "A e. Fin & ( k e. A -> B e. RR ) => sum_ k e. A B e. RR",
            "A e. Fin & ( k e. A -> B e. ZZ ) => sum_ k e. A B e. ZZ",
            "A e. Fin & ( k e. A -> B e. NN0 ) => sum_ k e. A B e. NN0",
            "A e. Fin & ( k e. A -> B e. RR ) & ( k e. A -> 0 <_ B ) => 0 <_ sum_ k e. A B",
        ],
    ),
    (
        "prod_",
        &[
            "A e. Fin & ( k e. A -> B e. CC ) => prod_ k e. A B e. CC",
            "A e. Fin & ( k e. A -> B e. RR ) => prod_ k e. A B e. RR",
            "A e. Fin & ( k e. A -> B e. ZZ ) => prod_ k e. A B e. ZZ",
            "A e. Fin & ( k e. A -> B e. NN0 ) => prod_ k e. A B e. NN0",
            "A e. Fin & ( k e. A -> B e. NN ) => prod_ k e. A B e. NN",
            "A e. Fin & ( k e. A -> B e. RR+ ) => prod_ k e. A B e. RR+",
        ],
    ),
];

/// Rules for an operation with a particular operand. They have fewer premises than the general ones,
/// or premises with shorter proofs, so they come first.
pub const SPECIAL_CASES: &[(&str, &[&str])] = &[
    (
        "+",
        &[
            "A e. RR => ( A + 1 ) e. RR",
            "A e. ZZ => ( A + 1 ) e. ZZ",
            "A e. NN0 => ( A + 1 ) e. NN0",
            "A e. NN => ( A + 1 ) e. NN",
            "A e. NN0 => ( A + 1 ) e. NN",
        ],
    ),
    (
        "-",
        &[
            "A e. RR => ( A - 1 ) e. RR",
            "A e. ZZ => ( A - 1 ) e. ZZ",
            "B <_ A & A e. RR & B e. RR => 0 <_ ( A - B )",
            "B < A & A e. RR & B e. RR => 0 < ( A - B )",
        ],
    ),
    (
        "/",
        &[
            "A e. CC => ( A / 2 ) e. CC",
            "A e. RR => ( A / 2 ) e. RR",
            "A e. RR+ => ( A / 2 ) e. RR+",
            "A e. NN => ( 1 / A ) e. RR",
            "A e. RR+ => ( 1 / A ) e. RR+",
            "A e. CC & A =/= 0 => ( 1 / A ) e. CC",
            "B e. NN & A e. RR => ( A / B ) e. RR",
            "B e. RR+ & A e. RR => ( A / B ) e. RR",
        ],
    ),
    ("^", &["A e. ZZ => ( A ^ 2 ) e. ZZ", "A e. NN => ( A ^ 2 ) e. NN"]),
];

/// Rules that compare a numeral `C` with `B` by a given lower bound on it, which is their last premise.
pub const FROM_LOWER_BOUNDS: &[&str] = &[
    "C < A & C e. RR & A e. RR & B e. RR & A <_ B => C < B",
    "C <_ A & C e. RR & A e. RR & B e. RR & A < B => C < B",
    "C <_ A & C e. RR & A e. RR & B e. RR & A <_ B => C <_ B",
];

/// Rules that weaken `A < B`, where `A` is a numeral.
pub const FROM_STRICT_BOUNDS: &[&str] =
    &["A < B & A e. RR & B e. RR => A <_ B", "A < B & A e. RR => B =/= A"];

/// Rules from a stronger property of the same term. They hold no cycle.
pub const WEAKENINGS: &[&str] = &[
    "A e. RR => A e. CC",
    "A e. RR => A e. RR*",
    "A e. ZZ => A e. RR",
    "A e. RR+ => A e. RR",
    "A e. QQ => A e. RR",
    "A e. ZZ => A e. QQ",
    "A e. NN0 => A e. ZZ",
    "A e. NN => A e. NN0",
    "A e. NN => A e. RR+",
    "A e. RR+ => 0 < A",
    "A e. NN0 => 0 <_ A",
    "A e. RR & B e. RR & A < B => A <_ B",
    "A e. RR & 0 < A => A =/= 0",
];

/// Rules that pass over several weakenings. They are tried only if their premise is at hand, or
/// follows from the term's operands.
pub const SHORT_CUTS: &[&str] = &[
    "A e. RR => A e. CC",
    "A e. RR+ => A e. CC",
    "A e. ZZ => A e. CC",
    "A e. NN0 => A e. CC",
    "A e. NN => A e. CC",
    "A e. RR+ => A e. RR",
    "A e. ZZ => A e. RR",
    "A e. NN0 => A e. RR",
    "A e. NN => A e. RR",
    "A e. NN => A e. ZZ",
    "A e. NN0 => A e. ZZ",
    "A e. NN => A e. RR+",
    "A e. NN => 0 < A",
    "A e. RR+ => 0 < A",
    "A e. NN0 => 0 <_ A",
    "A e. RR+ => 0 <_ A",
    "A e. NN => A =/= 0",
    "A e. RR+ => A =/= 0",
    "B =/= A => A =/= B",
    "-. A = B => A =/= B",
];

/// A set, with the larger set and the sign that together make it up.
pub const SIGNED: &[(&str, &str)] = &[
    ("RR+", "A e. RR & 0 < A => A e. RR+"),
    ("NN", "A e. ZZ & 0 < A => A e. NN"),
    ("NN0", "A e. ZZ & 0 <_ A => A e. NN0"),
];

/// What a given membership of each kind of set says about the member.
pub const OF_MEMBERS: &[(&str, &[&str])] = &[
    ("Prime", &["A e. Prime => A e. NN", "A e. Prime => 1 < A"]),
    (
        "...",
        &[
            "A e. ( M ... N ) => A e. ZZ",
            "A e. ( M ... N ) => M <_ A",
            "A e. ( M ... N ) => A <_ N",
            "A e. ( M ... N ) => A e. ( ZZ>= ` M )",
        ],
    ),
    (
        "..^",
        &[
            "A e. ( M ..^ N ) => A e. ZZ",
            "A e. ( M ..^ N ) => M <_ A",
            "A e. ( M ..^ N ) => A < N",
            "A e. ( M ..^ N ) => A e. ( ZZ>= ` M )",
        ],
    ),
    (
        "ZZ>=",
        &[
            "A e. ( ZZ>= ` M ) => A e. ZZ",
            "A e. ( ZZ>= ` M ) => M <_ A",
            "M e. NN & A e. ( ZZ>= ` M ) => A e. NN",
            "M e. NN0 & A e. ( ZZ>= ` M ) => A e. NN0",
        ],
    ),
    ("(,)", &["A e. ( M (,) N ) => A e. RR", r"A e. ( M (,) N ) => ( M < A /\ A < N )"]),
    ("[,]", &[r"M e. RR & N e. RR & A e. ( M [,] N ) => ( A e. RR /\ M <_ A /\ A <_ N )"]),
    ("[,)", &[r"M e. RR & N e. RR* & A e. ( M [,) N ) => ( A e. RR /\ M <_ A /\ A < N )"]),
    ("(,]", &[r"M e. RR* & N e. RR & A e. ( M (,] N ) => ( A e. RR /\ M < A /\ A <_ N )"]),
];

/// How to be a member of each kind of set.
pub const INTO_SETS: &[(&str, &str)] = &[
    ("ZZ>=", "M e. ZZ & A e. ZZ & M <_ A => A e. ( ZZ>= ` M )"),
    ("...", "N e. ZZ & A e. ( ZZ>= ` M ) & A <_ N => A e. ( M ... N )"),
    ("..^", "N e. ZZ & A e. ( ZZ>= ` M ) & A < N => A e. ( M ..^ N )"),
    ("(,)", "M e. RR* & N e. RR* & A e. RR & M < A & A < N => A e. ( M (,) N )"),
    ("[,]", "M e. RR & N e. RR & A e. RR & M <_ A & A <_ N => A e. ( M [,] N )"),
    ("[,)", "M e. RR & N e. RR* & A e. RR & M <_ A & A < N => A e. ( M [,) N )"),
    ("(,]", "M e. RR* & N e. RR & A e. RR & M < A & A <_ N => A e. ( M (,] N )"),
];
