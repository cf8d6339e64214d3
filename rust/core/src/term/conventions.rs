//! The names of set.mm that the whole prover looks for; its notation is in `syntax`. Any of them may
//! be absent from a database, which costs strength and never soundness.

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
