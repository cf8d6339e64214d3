//! The notation of decimal arithmetic.

use num_bigint::BigUint;

use crate::database::LabelId;
use crate::term::{Head, TermId, Terms, Theory};

/// The syntax axioms that the database has of it, each with a name.
pub struct Notation(Vec<(LabelId, &'static str)>);

impl Notation {
    pub fn new(theory: &Theory) -> Self {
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
        Self(all.filter_map(|(name, text)| Some((theory.find_constructor(&text)?, name))).collect())
    }

    pub fn name(&self, head: Head) -> Option<&'static str> {
        self.0.iter().find(|piece| Head::Constructor(piece.0) == head).map(|piece| piece.1)
    }

    /// The numeral for `number`.
    pub fn numeral(&self, theory: &Theory, terms: &mut Terms, number: &BigUint) -> Option<TermId> {
        let mut make = |name: &str, operands: &[TermId]| {
            let label = self.0.iter().find(|piece| piece.1 == name)?.0;
            let key = theory.grammar.constructor(label)?.key;
            Some(terms.intern(Head::Constructor(label), key, operands))
        };
        let (text, mut whole) = (number.to_string(), None);
        for at in 0..text.len() {
            let digit = make(&text[at..=at], &[])?;
            whole = Some(whole.map_or(Some(digit), |front| make(";", &[front, digit]))?);
        }
        whole
    }
}
