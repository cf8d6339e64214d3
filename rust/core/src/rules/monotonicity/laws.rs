//! How each operation acts on order. The premises that are likeliest to fail come first.

/// For each operation, the statements that compare two of its terms.
pub const MONOTONE: &[(&str, &[&str])] = &[
    (
        "+",
        &[
            "A <_ B & A e. RR & B e. RR & C e. RR => ( A + C ) <_ ( B + C )",
            "A <_ B & A e. RR & B e. RR & C e. RR => ( C + A ) <_ ( C + B )",
            "A < B & A e. RR & B e. RR & C e. RR => ( A + C ) < ( B + C )",
            "A < B & A e. RR & B e. RR & C e. RR => ( C + A ) < ( C + B )",
            "A <_ C & B <_ D & A e. RR & B e. RR & C e. RR & D e. RR => ( A + B ) <_ ( C + D )",
            "A < C & B < D & A e. RR & B e. RR & C e. RR & D e. RR => ( A + B ) < ( C + D )",
            "A < C & B <_ D & A e. RR & B e. RR & C e. RR & D e. RR => ( A + B ) < ( C + D )",
            "A <_ C & B < D & A e. RR & B e. RR & C e. RR & D e. RR => ( A + B ) < ( C + D )",
        ],
    ),
    (
        "-",
        &[
            "A <_ B & A e. RR & B e. RR & C e. RR => ( A - C ) <_ ( B - C )",
            "A <_ B & A e. RR & B e. RR & C e. RR => ( C - B ) <_ ( C - A )",
            "A < B & A e. RR & B e. RR & C e. RR => ( A - C ) < ( B - C )",
            "A < B & A e. RR & B e. RR & C e. RR => ( C - B ) < ( C - A )",
            "A <_ C & B <_ D & A e. RR & B e. RR & C e. RR & D e. RR => ( A - D ) <_ ( C - B )",
            "A < C & B < D & A e. RR & B e. RR & C e. RR & D e. RR => ( A - D ) < ( C - B )",
        ],
    ),
    (
        "-u",
        &["A <_ B & A e. RR & B e. RR => -u B <_ -u A", "A < B & A e. RR & B e. RR => -u B < -u A"],
    ),
    (
        "x.",
        &[
            "A <_ B & 0 <_ C & A e. RR & B e. RR & C e. RR => ( A x. C ) <_ ( B x. C )",
            "A <_ B & 0 <_ C & A e. RR & B e. RR & C e. RR => ( C x. A ) <_ ( C x. B )",
            "A < B & C e. RR+ & A e. RR & B e. RR => ( A x. C ) < ( B x. C )",
            "A < B & C e. RR+ & A e. RR & B e. RR => ( C x. A ) < ( C x. B )",
            "A <_ B & C <_ D & 0 <_ A & 0 <_ C & A e. RR & B e. RR & C e. RR & D e. RR \
                => ( A x. C ) <_ ( B x. D )",
            "A < B & C < D & 0 <_ A & 0 <_ C & A e. RR & B e. RR & C e. RR & D e. RR \
                => ( A x. C ) < ( B x. D )",
        ],
    ),
    (
        "/",
        &[
            "A <_ B & C e. RR+ & A e. RR & B e. RR => ( A / C ) <_ ( B / C )",
            "A < B & C e. RR+ & A e. RR & B e. RR => ( A / C ) < ( B / C )",
            "A <_ B & A e. RR+ & B e. RR+ => ( 1 / B ) <_ ( 1 / A )",
            "A < B & A e. RR+ & B e. RR+ => ( 1 / B ) < ( 1 / A )",
            "A <_ B & 0 <_ C & A e. RR+ & B e. RR+ & C e. RR => ( C / B ) <_ ( C / A )",
            "A < B & A e. RR+ & B e. RR+ & C e. RR+ => ( C / B ) < ( C / A )",
            "A <_ B & C <_ D & 0 <_ A & C e. RR+ & A e. RR & B e. RR & D e. RR \
                => ( A / D ) <_ ( B / C )",
        ],
    ),
    (
        "^",
        &[
            "A <_ B & 0 <_ A & N e. NN0 & A e. RR & B e. RR => ( A ^ N ) <_ ( B ^ N )",
            "A < B & 0 <_ A & 0 <_ B & A e. RR & B e. RR => ( A ^ 2 ) < ( B ^ 2 )",
            "M <_ N & 1 < A & M e. ZZ & N e. ZZ & A e. RR => ( A ^ M ) <_ ( A ^ N )",
            "1 <_ A & N e. ( ZZ>= ` M ) & A e. RR => ( A ^ M ) <_ ( A ^ N )",
            "M < N & 1 < A & M e. ZZ & N e. ZZ & A e. RR => ( A ^ M ) < ( A ^ N )",
            "A <_ 1 & 0 <_ A & M e. NN0 & N e. ( ZZ>= ` M ) & A e. RR => ( A ^ N ) <_ ( A ^ M )",
            "M < N & A < 1 & A e. RR+ & M e. ZZ & N e. ZZ => ( A ^ N ) < ( A ^ M )",
        ],
    ),
    (
        "^c",
        &[
            "A <_ B & 0 <_ A & 0 <_ C & A e. RR & B e. RR & C e. RR => ( A ^c C ) <_ ( B ^c C )",
            "A < B & 0 <_ A & 0 <_ B & A e. RR & B e. RR & C e. RR+ => ( A ^c C ) < ( B ^c C )",
            "B <_ C & 1 <_ A & A e. RR & B e. RR & C e. RR => ( A ^c B ) <_ ( A ^c C )",
            "B < C & 1 < A & A e. RR & B e. RR & C e. RR => ( A ^c B ) < ( A ^c C )",
        ],
    ),
    (
        "sqrt",
        &[
            "A <_ B & 0 <_ A & 0 <_ B & A e. RR & B e. RR => ( sqrt ` A ) <_ ( sqrt ` B )",
            "A < B & 0 <_ A & 0 <_ B & A e. RR & B e. RR => ( sqrt ` A ) < ( sqrt ` B )",
        ],
    ),
    (
        "exp",
        &[
            "A <_ B & A e. RR & B e. RR => ( exp ` A ) <_ ( exp ` B )",
            "A < B & A e. RR & B e. RR => ( exp ` A ) < ( exp ` B )",
        ],
    ),
    (
        "log",
        &[
            "A <_ B & A e. RR+ & B e. RR+ => ( log ` A ) <_ ( log ` B )",
            "A < B & A e. RR+ & B e. RR+ => ( log ` A ) < ( log ` B )",
        ],
    ),
    ("|_", &["A <_ B & A e. RR & B e. RR => ( |_ ` A ) <_ ( |_ ` B )"]),
    ("!", &["M <_ N & M e. NN0 & N e. NN0 => ( ! ` M ) <_ ( ! ` N )"]),
    (
        "sum_",
        &[
            "A e. Fin & ( k e. A -> B <_ C ) & ( k e. A -> B e. RR ) & ( k e. A -> C e. RR ) \
                => sum_ k e. A B <_ sum_ k e. A C",
            "A e. Fin & ( k e. A -> B < C ) & ( k e. A -> B e. RR ) & ( k e. A -> C e. RR ) \
                & A =/= (/) => sum_ k e. A B < sum_ k e. A C",
        ],
    ),
];

/// For each operation, the statements that undo it on one side of a goal.
pub const INVERSES: &[(&str, &[&str])] = &[
    (
        "/",
        &[
            "C e. RR+ & A e. RR & B e. RR & A <_ ( C x. B ) => ( A / C ) <_ B",
            "C e. RR+ & A e. RR & B e. RR & A < ( C x. B ) => ( A / C ) < B",
            "C e. RR+ & A e. RR & B e. RR & ( A x. C ) <_ B => A <_ ( B / C )",
            "C e. RR+ & A e. RR & B e. RR & ( A x. C ) < B => A < ( B / C )",
        ],
    ),
    (
        "sqrt",
        &[
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( A ^ 2 ) <_ ( B ^ 2 ) => A <_ B",
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( A ^ 2 ) < ( B ^ 2 ) => A < B",
        ],
    ),
    (
        "abs",
        &[
            "A e. RR & B e. RR & -u B <_ A & A <_ B => ( abs ` A ) <_ B",
            "A e. RR & B e. RR & -u B < A & A < B => ( abs ` A ) < B",
        ],
    ),
    (
        "|_",
        &[
            "B e. ZZ & A e. RR & B <_ A & A < ( B + 1 ) => ( |_ ` A ) = B",
            "B e. ZZ & A e. RR & B <_ A => B <_ ( |_ ` A )",
            "B e. ZZ & A e. RR & A < B => ( |_ ` A ) < B",
        ],
    ),
];

/// For each function, the statements that take it off both sides of a given inequality.
pub const CANCELLATIONS: &[(&str, &[&str])] = &[
    (
        "exp",
        &[
            "A e. RR & B e. RR & ( exp ` A ) <_ ( exp ` B ) => A <_ B",
            "A e. RR & B e. RR & ( exp ` A ) < ( exp ` B ) => A < B",
        ],
    ),
    (
        "log",
        &[
            "A e. RR+ & B e. RR+ & ( log ` A ) <_ ( log ` B ) => A <_ B",
            "A e. RR+ & B e. RR+ & ( log ` A ) < ( log ` B ) => A < B",
        ],
    ),
    (
        "sqrt",
        &[
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( sqrt ` A ) <_ ( sqrt ` B ) => A <_ B",
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( sqrt ` A ) < ( sqrt ` B ) => A < B",
        ],
    ),
    (
        "^",
        &[
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( A ^ 2 ) <_ ( B ^ 2 ) => A <_ B",
            "0 <_ A & 0 <_ B & A e. RR & B e. RR & ( A ^ 2 ) < ( B ^ 2 ) => A < B",
            "1 < A & M e. ZZ & N e. ZZ & A e. RR & ( A ^ M ) <_ ( A ^ N ) => M <_ N",
            "1 < A & M e. ZZ & N e. ZZ & A e. RR & ( A ^ M ) < ( A ^ N ) => M < N",
        ],
    ),
];

/// For each function, a known value with which its other values are compared.
pub const KNOWN_VALUES: &[(&str, &[&str])] =
    &[("exp", &["=> ( exp ` 0 ) = 1"]), ("log", &["=> ( log ` 1 ) = 0"])];

/// Standard estimates, each after the pattern of the term that it is about.
pub const ESTIMATES: &[(&str, &str)] = &[
    ("( A ^ N )", "N e. NN0 & A e. RR & 1 <_ A => 1 <_ ( A ^ N )"),
    ("( A ^ N )", "N e. NN & A e. RR & 1 < A => 1 < ( A ^ N )"),
    ("( A ^ N )", "N e. NN0 & A e. RR & A <_ 1 & 0 <_ A => ( A ^ N ) <_ 1"),
    ("( A ^ N )", "N e. NN0 & A e. RR & 0 <_ A => ( ( ( A - 1 ) x. N ) + 1 ) <_ ( A ^ N )"),
    ("( N ^ N )", "N e. NN0 => ( ! ` N ) <_ ( N ^ N )"),
    ("( ! ` N )", "N e. NN0 => ( ( 2 ^ N ) / 2 ) <_ ( ! ` N )"),
    ("( exp ` A )", "A e. RR+ => ( 1 + A ) < ( exp ` A )"),
];

/// The statements that a table has for an operation.
pub fn under(table: &[(&str, &'static [&'static str])], name: &str) -> &'static [&'static str] {
    table.iter().find(|entry| entry.0 == name).map_or(&[], |entry| entry.1)
}
