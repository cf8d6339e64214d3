//! Why a theorem or a step has no proof, as data. Its `Display` is the text that reports show.

use crate::proof::ProofError;

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("out of time")]
    Time,
    #[error("out of passes")]
    Passes,
    #[error("out of memory")]
    Memory,
    #[error("no move is left to try")]
    Exhausted,
    /// A tactic found a counterexample. The text reads like `for A = 2`.
    #[error("false {0}")]
    False(String),
    #[error("its step `{step}` is false {when}")]
    FalseStep { step: String, when: String },
    /// A tactic would prove the goal if these formulas were known.
    #[error("it follows from {}", .0.join(" and "))]
    MissingConditions(Vec<String>),
    #[error("its worksheet has faults")]
    Faulty,
    /// A step cannot be read, or does not follow as its author says. The text is the fault's.
    #[error("{0}")]
    FaultyStep(String),
    #[error("no shorter proof was found")]
    NoShorter,
    #[error("no proof with fewer axioms was found")]
    NoFewerAxioms,
    #[error("its comment discourages changing the proof")]
    Protected,
    #[error("the proof would rest on `{0}`, whose own proof is open")]
    RestsOnOpen(String),
    /// A search found a proof that cites these open theorems, or lemmas that rest on them.
    #[error("it would follow if open lemmas were allowed: `{}`", .0.join("`, `"))]
    NeedsOpen(Vec<String>),
    #[error("the proof would rest on `{0}`, which has a counterexample")]
    RestsOnFalse(String),
    #[error("the proof would rest on `{0}`, whose own proof is wrong")]
    RestsOnWrong(String),
    #[error("its proof cites `{0}`, which the grammar cannot use")]
    CitesLeftOut(String),
    #[error("the search ended in a fault of mmcore itself")]
    Fault,
    #[error("interrupted")]
    Interrupted,
    /// A proof was found under more `$d` conditions than the theorem has.
    #[error("it follows once you add {}", disjoint_statements(.0))]
    MissingDisjoint(Vec<[String; 2]>),
    #[error(transparent)]
    Unwritable(#[from] ProofError),
}

impl Stop {
    /// The name by which programs and results files know this kind of reason.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Passes => "passes",
            Self::Memory => "memory",
            Self::Exhausted => "exhausted",
            Self::False(_) | Self::FalseStep { .. } => "false",
            Self::MissingConditions(_) => "needs-conditions",
            Self::MissingDisjoint(_) => "needs-disjoint",
            Self::NeedsOpen(_) | Self::RestsOnOpen(_) => "needs-open",
            Self::RestsOnFalse(_) | Self::RestsOnWrong(_) => "rests-on-wrong",
            Self::Faulty | Self::FaultyStep(_) => "faulty",
            Self::NoShorter | Self::NoFewerAxioms => "no-better",
            Self::Protected => "protected",
            Self::CitesLeftOut(_) => "unparsed",
            Self::Interrupted => "interrupted",
            Self::Fault | Self::Unwritable(_) => "failed",
        }
    }
}

fn disjoint_statements(pairs: &[[String; 2]]) -> String {
    let statements: Vec<_> = pairs.iter().map(|[a, b]| format!("$d {a} {b} $.")).collect();
    statements.join(" ")
}
