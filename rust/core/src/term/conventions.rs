//! All that the prover assumes about a database's notation. Anything here may be absent from a
//! database, which costs strength and never soundness.
//!
//! Statements are given by signature (see [`signature`](super::grammar::signature)), not by label.

use super::{Head, RuleId};

/// The typecode of provable statements.
pub const PROVABLE: &str = "|-";
/// What it is parsed as, unless a `$j syntax` command says otherwise.
pub const FORMULA: &str = "wff";
/// The statement after which all material belongs to individual contributors.
pub const MATHBOX: &str = "mathbox";

#[derive(Clone, Copy, Default)]
pub struct Connectives {
    pub implies: Option<Head>,
    pub and: Option<Head>,
    pub and3: Option<Head>,
}

impl Connectives {
    pub(super) fn find(constructor: impl Fn(&str) -> Option<Head>) -> Self {
        Self {
            implies: constructor("wff ( wff0 -> wff1 )"),
            and: constructor(r"wff ( wff0 /\ wff1 )"),
            and3: constructor(r"wff ( wff0 /\ wff1 /\ wff2 )"),
        }
    }

    pub fn is_conjunction(&self, head: Head) -> bool {
        Some(head) == self.and || Some(head) == self.and3
    }
}

/// The rules that take an antecedent apart.
#[derive(Clone, Copy, Default)]
pub struct Glue {
    pub identity: Option<RuleId>,
    pub syllogism: Option<RuleId>,
    /// From an implied two-way conjunction to each conjunct.
    pub conjunct: [Option<RuleId>; 2],
    pub conjunct3: [Option<RuleId>; 3],
}

impl Glue {
    pub(super) fn find(rule: impl Fn(&str) -> Option<RuleId>) -> Self {
        let part =
            |whole: &str, n: u32| rule(&format!("|- ( wff0 -> {whole} ) |- ( wff0 -> wff{n} )"));
        Self {
            identity: rule("|- ( wff0 -> wff0 )"),
            syllogism: rule("|- ( wff0 -> wff1 ) |- ( wff1 -> wff2 ) |- ( wff0 -> wff2 )"),
            conjunct: [1, 2].map(|n| part(r"( wff1 /\ wff2 )", n)),
            conjunct3: [1, 2, 3].map(|n| part(r"( wff1 /\ wff2 /\ wff3 )", n)),
        }
    }
}
