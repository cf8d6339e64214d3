//! What can be wrong with a sketch.

use crate::notation::NotationFault;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SketchFault {
    #[error(transparent)]
    Notation(#[from] NotationFault),
    #[error("a sketch may have at most 16 MB")]
    TooLong,
    #[error("a sketch starts with `theorem` and a label")]
    NoTheorem,
    #[error(
        "a line starts with `theorem`, `after`, `let`, `given`, `show`, `have`, `assume` or \
         `obtain`; indent one that goes on from the line before"
    )]
    NoKeyword,
    #[error("`theorem` needs a label, made of letters, digits, `-`, `_` and `.`")]
    BadLabel,
    #[error("`{0}` is already the name of {1}")]
    LabelTaken(String, &'static str),
    #[error("this description has no closing `\"` at the end of a line")]
    UnclosedDescription,
    #[error("a description stands just after the theorem's label, in double quotes")]
    MisplacedDescription,
    #[error("this theorem has no `show`")]
    NoShow,
    #[error("a theorem has only one `{0}`")]
    Repeated(&'static str),
    #[error("`show` takes one formula; join several with `/\\`")]
    SeveralGoals,
    #[error("`{0}` belongs before `show`")]
    AfterShow(&'static str),
    #[error("`{0}` belongs after `show`")]
    BeforeShow(&'static str),
    #[error("`{0}` needs something after it")]
    Empty(&'static str),
    #[error("`using` goes with `show`, `have` and `obtain`")]
    MisplacedUsing,
    #[error("the database has no statement labelled `{0}`")]
    UnknownLabel(String),
    #[error("no assertion `{0}` that starts with `|-` comes before this theorem")]
    UnknownLemma(String),
    #[error("`let` is followed by a name, `=` and a term, as in `let B = Base(G)`")]
    BadLet,
    #[error(
        "before `show`, `let` states a hypothesis, so it defines a variable such as `B` or `.+`"
    )]
    NotAVariable,
    #[error("`{0}` has a meaning here already, so an abbreviation needs another name")]
    NameTaken(String),
    #[error("`{0}` is not a variable")]
    NoVariable(String),
    #[error("`{0}` is not a set variable, such as `x`")]
    NoSetVariable(String),
    #[error("`obtain` is followed by variables and their sets, as in `obtain x e. A with F`")]
    BadObtain,
    #[error("`assume` needs an indented block of steps below it")]
    NoBlock,
    #[error("nothing follows for the ends of a chain that has `{0}` and then `{1}`")]
    BrokenChain(String, String),
    #[error("more than {0} assumptions are in force here")]
    TooDeep(usize),
    #[error("with its assumptions and without abbreviations, this has more than 65,534 subterms")]
    TooLarge,
    #[error("this needs a set variable that the sketch does not use, and there is none")]
    OutOfVariables,
    #[error("this needs `{0}`, which the database does not have here")]
    Lacks(&'static str),
}
