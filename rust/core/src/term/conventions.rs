//! The names and connectives of set.mm that the whole prover looks for. Tactics name the further
//! notation and lemmas that they need themselves. Any of it may be absent from a database, which
//! costs strength and never soundness.
//!
//! Syntax is given by signature (see [`signature`](super::grammar::signature)), not by label.

use super::Head;

/// The typecode of provable statements.
pub const PROVABLE: &str = "|-";
/// What it is parsed as, unless a `$j syntax` command says otherwise.
pub const FORMULA: &str = "wff";
/// The statement after which all material belongs to individual contributors.
pub const MATHBOX: &str = "mathbox";
/// The start of the header of each contributor's section.
pub const MATHBOX_HEADER: &str = "Mathbox for ";
/// The start of the label of a definition. Every other `|-` statement without a proof is an axiom.
pub const DEFINITION_PREFIX: &str = "df-";
/// Tags in the comment before an assertion.
pub const USAGE_DISCOURAGED: &str = "(New usage is discouraged.)";
pub const CHANGE_DISCOURAGED: &str = "(Proof modification is discouraged.)";

/// The syntax of an implicit substitution, such as `( x = A -> ( ph <-> ps ) )`.
pub const IMPLIES: &str = "wff ( wff0 -> wff1 )";
pub const EQUIVALENT: &str = "wff ( wff0 <-> wff1 )";
pub const EQUALS: &str = "wff class0 = class1";
pub const SET_VARIABLE: &str = "class setvar0";

#[derive(Clone, Copy, Default)]
pub struct Connectives {
    pub implies: Option<Head>,
    pub and: Option<Head>,
    pub and3: Option<Head>,
}

impl Connectives {
    pub(super) fn find(constructor: impl Fn(&str) -> Option<Head>) -> Self {
        Self {
            implies: constructor(IMPLIES),
            and: constructor(r"wff ( wff0 /\ wff1 )"),
            and3: constructor(r"wff ( wff0 /\ wff1 /\ wff2 )"),
        }
    }

    pub fn is_conjunction(&self, head: Head) -> bool {
        Some(head) == self.and || Some(head) == self.and3
    }
}
