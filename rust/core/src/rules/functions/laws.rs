//! The laws that need nothing but a pattern to fit. Each leads towards plainer arguments.

pub const SQUARED_ABSOLUTE_VALUE: &[&str] = &[
    "A e. RR => ( ( abs ` A ) ^ 2 ) = ( A ^ 2 )",
    "A e. CC => ( ( abs ` A ) ^ 2 ) = ( A x. ( * ` A ) )",
];

pub const COMPLEX_POWER: &str =
    "A e. CC & B e. CC & A =/= 0 => ( A ^c B ) = ( exp ` ( B x. ( log ` A ) ) )";

/// For each function, its laws in the order in which they are tried.
pub const BY_FUNCTION: &[(&str, &[&str])] = &[
    ("^", SQUARED_ABSOLUTE_VALUE),
    ("^", &["A e. CC => ( ( sqrt ` A ) ^ 2 ) = A", "A e. ZZ => ( -u 1 ^ ( 2 x. A ) ) = 1"]),
    ("_e", &["=> _e = ( exp ` 1 )"]),
    (
        "exp",
        &["A e. CC & A =/= 0 => ( exp ` ( log ` A ) ) = A", "=> ( exp ` ( _i x. _pi ) ) = -u 1"],
    ),
    (
        "log",
        &[
            "=> ( log ` 1 ) = 0",
            "=> ( log ` _e ) = 1",
            "A e. RR => ( log ` ( exp ` A ) ) = A",
            "A e. RR+ & B e. RR+ => ( log ` ( A x. B ) ) = ( ( log ` A ) + ( log ` B ) )",
            "A e. RR+ & B e. RR+ => ( log ` ( A / B ) ) = ( ( log ` A ) - ( log ` B ) )",
            "A e. RR+ & B e. ZZ => ( log ` ( A ^ B ) ) = ( B x. ( log ` A ) )",
            "A e. RR+ & B e. RR => ( log ` ( A ^c B ) ) = ( B x. ( log ` A ) )",
            "A e. RR+ => ( log ` ( sqrt ` A ) ) = ( ( log ` A ) / 2 )",
        ],
    ),
    ("logb", &["A e. ( ZZ>= ` 2 ) & B e. RR+ => ( A logb B ) = ( ( log ` B ) / ( log ` A ) )"]),
    (
        "^c",
        &[
            "A e. CC & B e. NN0 => ( A ^c B ) = ( A ^ B )",
            "A e. CC => ( A ^c ( 1 / 2 ) ) = ( sqrt ` A )",
            COMPLEX_POWER,
        ],
    ),
    ("tan", &["A e. CC & ( cos ` A ) =/= 0 => ( tan ` A ) = ( ( sin ` A ) / ( cos ` A ) )"]),
    (
        "sqrt",
        &[
            "A e. RR & 0 <_ A => ( sqrt ` ( A ^ 2 ) ) = A",
            "A e. RR & 0 <_ A => ( sqrt ` ( A x. A ) ) = A",
            "A e. RR => ( sqrt ` ( A ^ 2 ) ) = ( abs ` A )",
            "A e. RR & B e. RR & 0 <_ A & 0 <_ B \
                => ( sqrt ` ( A x. B ) ) = ( ( sqrt ` A ) x. ( sqrt ` B ) )",
            "A e. RR & B e. RR+ & 0 <_ A => ( sqrt ` ( A / B ) ) = ( ( sqrt ` A ) / ( sqrt ` B ) )",
            "A e. RR & 0 <_ A => ( sqrt ` -u A ) = ( _i x. ( sqrt ` A ) )",
        ],
    ),
    (
        "abs",
        &[
            "=> ( abs ` _i ) = 1",
            "A e. RR & 0 <_ A => ( abs ` A ) = A",
            "A e. CC => ( abs ` -u A ) = ( abs ` A )",
            "A e. CC => ( abs ` ( * ` A ) ) = ( abs ` A )",
            "A e. CC & B e. CC => ( abs ` ( A x. B ) ) = ( ( abs ` A ) x. ( abs ` B ) )",
            "A e. CC & B e. CC & B =/= 0 \
                    => ( abs ` ( A / B ) ) = ( ( abs ` A ) / ( abs ` B ) )",
            "A e. CC & B e. NN0 => ( abs ` ( A ^ B ) ) = ( ( abs ` A ) ^ B )",
        ],
    ),
    (
        "Re",
        &[
            "A e. RR => ( Re ` A ) = A",
            "A e. RR & B e. RR => ( Re ` ( A + ( _i x. B ) ) ) = A",
            "A e. CC => ( Re ` A ) = ( ( A + ( * ` A ) ) / 2 )",
        ],
    ),
    (
        "Im",
        &[
            "A e. RR => ( Im ` A ) = 0",
            "A e. RR & B e. RR => ( Im ` ( A + ( _i x. B ) ) ) = B",
            "A e. CC => ( Im ` A ) = ( ( A - ( * ` A ) ) / ( 2 x. _i ) )",
        ],
    ),
    (
        "*",
        &[
            "=> ( * ` _i ) = -u _i",
            "A e. RR => ( * ` A ) = A",
            "A e. RR & B e. RR => ( * ` ( A + ( _i x. B ) ) ) = ( A - ( _i x. B ) )",
            "A e. CC => ( * ` ( * ` A ) ) = A",
            "A e. CC => ( * ` -u A ) = -u ( * ` A )",
            "A e. CC & B e. CC => ( * ` ( A + B ) ) = ( ( * ` A ) + ( * ` B ) )",
            "A e. CC & B e. CC => ( * ` ( A - B ) ) = ( ( * ` A ) - ( * ` B ) )",
            "A e. CC & B e. CC => ( * ` ( A x. B ) ) = ( ( * ` A ) x. ( * ` B ) )",
            "A e. CC & B e. CC & B =/= 0 => ( * ` ( A / B ) ) = ( ( * ` A ) / ( * ` B ) )",
            "A e. CC & B e. NN0 => ( * ` ( A ^ B ) ) = ( ( * ` A ) ^ B )",
            "A e. CC => ( * ` ( exp ` A ) ) = ( exp ` ( * ` A ) )",
        ],
    ),
    (
        "_C",
        &[
            "A e. NN0 => ( A _C 0 ) = 1",
            "A e. NN0 => ( A _C 1 ) = A",
            "A e. NN0 => ( A _C A ) = 1",
            "A e. NN0 => ( A _C 2 ) = ( ( A x. ( A - 1 ) ) / 2 )",
        ],
    ),
];

/// The laws of a function at an argument that is zero, a sum, a difference, a negation or a
/// multiple.
pub struct AdditionLaws {
    pub zero: &'static str,
    pub sum: &'static [&'static str],
    pub difference: &'static str,
    pub negation: &'static str,
    pub multiple: &'static [&'static str],
}

pub const EXPONENTIAL: AdditionLaws = AdditionLaws {
    zero: "=> ( exp ` 0 ) = 1",
    sum: &["A e. CC & B e. CC => ( exp ` ( A + B ) ) = ( ( exp ` A ) x. ( exp ` B ) )"],
    difference: "A e. CC & B e. CC => ( exp ` ( A - B ) ) = ( ( exp ` A ) / ( exp ` B ) )",
    negation: "A e. CC => ( exp ` -u A ) = ( 1 / ( exp ` A ) )",
    multiple: &["A e. CC & B e. ZZ => ( exp ` ( B x. A ) ) = ( ( exp ` A ) ^ B )"],
};

pub const SINE: AdditionLaws = AdditionLaws {
    zero: "=> ( sin ` 0 ) = 0",
    sum: &[
        "A e. CC => ( sin ` ( A + _pi ) ) = -u ( sin ` A )",
        "A e. CC & B e. CC \
                => ( sin ` ( A + B ) ) = ( ( ( sin ` A ) x. ( cos ` B ) ) + ( ( cos ` A ) x. ( sin ` B ) ) )",
    ],
    difference: "A e. CC & B e. CC \
            => ( sin ` ( A - B ) ) = ( ( ( sin ` A ) x. ( cos ` B ) ) - ( ( cos ` A ) x. ( sin ` B ) ) )",
    negation: "A e. CC => ( sin ` -u A ) = -u ( sin ` A )",
    multiple: &["A e. CC => ( sin ` ( 2 x. A ) ) = ( 2 x. ( ( sin ` A ) x. ( cos ` A ) ) )"],
};

pub const COSINE: AdditionLaws = AdditionLaws {
    zero: "=> ( cos ` 0 ) = 1",
    sum: &[
        "A e. CC => ( cos ` ( A + _pi ) ) = -u ( cos ` A )",
        "A e. CC & B e. CC \
                => ( cos ` ( A + B ) ) = ( ( ( cos ` A ) x. ( cos ` B ) ) - ( ( sin ` A ) x. ( sin ` B ) ) )",
    ],
    difference: "A e. CC & B e. CC \
            => ( cos ` ( A - B ) ) = ( ( ( cos ` A ) x. ( cos ` B ) ) + ( ( sin ` A ) x. ( sin ` B ) ) )",
    negation: "A e. CC => ( cos ` -u A ) = ( cos ` A )",
    multiple: &["A e. CC => ( cos ` ( 2 x. A ) ) = ( ( 2 x. ( ( cos ` A ) ^ 2 ) ) - 1 )"],
};

/// The argument of these is the exponent.
pub const POWER: AdditionLaws = AdditionLaws {
    zero: "A e. CC => ( A ^ 0 ) = 1",
    sum: &[
        "A e. CC & B e. NN0 => ( A ^ ( B + 1 ) ) = ( ( A ^ B ) x. A )",
        "A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )",
        "A e. CC & A =/= 0 & B e. ZZ & C e. ZZ => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )",
    ],
    difference: "A e. CC & A =/= 0 & B e. ZZ & C e. ZZ \
        => ( A ^ ( B - C ) ) = ( ( A ^ B ) / ( A ^ C ) )",
    negation: "A e. CC & A =/= 0 & B e. ZZ => ( A ^ -u B ) = ( 1 / ( A ^ B ) )",
    multiple: &[
        "A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B x. C ) ) = ( ( A ^ B ) ^ C )",
        "A e. CC & A =/= 0 & B e. ZZ & C e. ZZ => ( A ^ ( B x. C ) ) = ( ( A ^ B ) ^ C )",
    ],
};

/// These take apart the base of a power whose exponent is no numeral.
pub const OF_BASES: &[&str] = &[
    "A e. ZZ => ( 1 ^ A ) = 1",
    "A e. CC & B e. CC & C e. NN0 => ( ( A x. B ) ^ C ) = ( ( A ^ C ) x. ( B ^ C ) )",
    "A e. CC & B e. CC & A =/= 0 & B =/= 0 & C e. ZZ \
        => ( ( A x. B ) ^ C ) = ( ( A ^ C ) x. ( B ^ C ) )",
    "A e. CC & B e. CC & B =/= 0 & C e. NN0 => ( ( A / B ) ^ C ) = ( ( A ^ C ) / ( B ^ C ) )",
    "A e. CC & B e. NN0 & C e. NN0 => ( ( A ^ B ) ^ C ) = ( A ^ ( B x. C ) )",
    "A e. CC & A =/= 0 & B e. ZZ & C e. ZZ => ( ( A ^ B ) ^ C ) = ( A ^ ( B x. C ) )",
    "A e. CC & B e. ZZ => ( ( exp ` A ) ^ B ) = ( exp ` ( B x. A ) )",
];
