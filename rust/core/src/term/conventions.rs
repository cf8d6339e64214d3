//! All that the prover assumes about a database's notation. Anything here may be absent from a
//! database, which costs strength and never soundness.
//!
//! Statements are given by signature (see [`signature`](super::grammar::signature)), not by label.

use super::{Head, LemmaId};

/// The typecode of provable statements.
pub const PROVABLE: &str = "|-";
/// What it is parsed as, unless a `$j syntax` command says otherwise.
pub const FORMULA: &str = "wff";
/// The statement after which all material belongs to individual contributors.
pub const MATHBOX: &str = "mathbox";
/// The start of the header of each contributor's section.
pub const MATHBOX_HEADER: &str = "Mathbox for ";
/// The start of the label of an axiom, as opposed to a definition.
pub const AXIOM_PREFIX: &str = "ax-";
/// Tags in the comment before an assertion.
pub const USAGE_DISCOURAGED: &str = "(New usage is discouraged.)";
pub const CHANGE_DISCOURAGED: &str = "(Proof modification is discouraged.)";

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

/// The notation of decimal arithmetic, each piece with its spelling.
#[derive(Clone, Default)]
pub struct Numerals(Vec<(Head, &'static str)>);

impl Numerals {
    pub(super) fn find(constructor: impl Fn(&str) -> Option<Head>) -> Self {
        let constants = "0 1 2 3 4 5 6 7 8 9 10 + x. - < <_ NN NN0 ZZ RR CC".split(' ');
        let compounds = [
            (";", "class ; class0 class1"),
            ("operation", "class ( class0 class1 class2 )"),
            ("relation", "wff class0 class1 class2"),
            ("=", "wff class0 = class1"),
            ("=/=", "wff class0 =/= class1"),
            ("e.", "wff class0 e. class1"),
        ];
        let all = constants.map(|name| (name, format!("class {name}")));
        let all = all.chain(compounds.map(|(name, signature)| (name, signature.to_owned())));
        Self(all.filter_map(|(name, signature)| Some((constructor(&signature)?, name))).collect())
    }

    pub fn name(&self, head: Head) -> Option<&'static str> {
        self.0.iter().find(|piece| piece.0 == head).map(|piece| piece.1)
    }

    pub fn head(&self, name: &str) -> Option<Head> {
        self.0.iter().find(|piece| piece.1 == name).map(|piece| piece.0)
    }
}

/// The lemmas that take an antecedent apart.
#[derive(Clone, Copy, Default)]
pub struct Glue {
    pub identity: Option<LemmaId>,
    pub syllogism: Option<LemmaId>,
    pub conjunct: [Projection; 2],
    pub conjunct3: [Projection; 3],
}

/// The lemmas that take one conjunct out of a conjunction.
#[derive(Clone, Copy, Default)]
pub struct Projection {
    /// Where the conjunction is the antecedent.
    pub direct: Option<LemmaId>,
    /// Where the antecedent implies it.
    pub implied: Option<LemmaId>,
}

impl Glue {
    pub(super) fn find(lemma: impl Fn(&str) -> Option<LemmaId>) -> Self {
        let part = |count: u32, n: u32| {
            let whole = |first: u32| {
                let conjuncts: Vec<_> = (first..first + count).map(|n| format!("wff{n}")).collect();
                conjuncts.join(r" /\ ")
            };
            Projection {
                direct: lemma(&format!("|- ( ( {} ) -> wff{n} )", whole(0))),
                implied: lemma(&format!(
                    "|- ( wff0 -> ( {} ) ) |- ( wff0 -> wff{} )",
                    whole(1),
                    n + 1
                )),
            }
        };
        Self {
            identity: lemma("|- ( wff0 -> wff0 )"),
            syllogism: lemma("|- ( wff0 -> wff1 ) |- ( wff1 -> wff2 ) |- ( wff0 -> wff2 )"),
            conjunct: [0, 1].map(|n| part(2, n)),
            conjunct3: [0, 1, 2].map(|n| part(3, n)),
        }
    }
}
