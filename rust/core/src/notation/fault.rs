//! Why a text is not a formula.

use std::ops::Range;

/// A fault, and the bytes of the text that it concerns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misread {
    pub bytes: Range<usize>,
    pub fault: NotationFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationFault {
    #[error("`{0}` is not a symbol of the database")]
    UnknownSymbol(String),
    #[error("`{0}` cannot be used here: it is declared later, or in another contributor's mathbox")]
    HiddenSymbol(String),
    #[error("`{0}` cannot come here")]
    Unexpected(String),
    #[error(
        "`{0}` cannot come here: a product needs `*`, and a function's argument needs brackets"
    )]
    Juxtaposed(String),
    #[error("`{0}` is not a numeral: write a whole number without leading zeros, or a fraction")]
    BadNumeral(String),
    #[error("the formula ends too early")]
    Unfinished,
    #[error("this bracket is never closed")]
    Unclosed,
    #[error("this is a term, where a formula is needed")]
    NotAFormula,
    #[error("this has two readings, `{0}` and `{1}`: add brackets or spaces")]
    Ambiguous(String, String),
    #[error("`{0}` binds the variable `{1}`, so its argument cannot hold that variable")]
    Captured(String, String),
    #[error("this formula is too large: the limit is {0}")]
    TooLarge(&'static str),
}
