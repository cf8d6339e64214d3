//! Why a formula has no parse tree.

use crate::database::{Diagnostic, Fault, LabelId};

/// An assertion that the grammar cannot use. The prover goes on as if it were not there.
pub struct LeftOut {
    pub label: LabelId,
    pub cause: Diagnostic<SyntaxFault>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxFault {
    /// A fault that needs no grammar to be seen, such as an undeclared symbol.
    #[error(transparent)]
    Database(#[from] Fault),
    #[error("the prover cannot use this grammar: {0}")]
    UnusableGrammar(&'static str),
    /// `at` counts the symbols that do parse.
    #[error("no earlier syntax axioms parse this formula as `{sort}`: {}", stop(found))]
    Unparsable { sort: String, at: usize, found: Option<String> },
    #[error("the grammar is ambiguous: `{0}` has more than one parse tree")]
    Ambiguous(String),
    #[error("this formula is nested more than {0} deep")]
    TooDeep(usize),
    #[error(
        "the new statements must end in one theorem that starts with `|-`, and hold no other assertion"
    )]
    NotOneTheorem,
}

fn stop(found: &Option<String>) -> String {
    found
        .as_ref()
        .map_or("it ends too early".into(), |symbol| format!("`{symbol}` cannot come here"))
}
