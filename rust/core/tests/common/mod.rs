//! Fixtures that the tests share.
#![allow(dead_code)]

use std::path::Path;
use std::sync::Arc;

use mmcore::database::{Database, Diagnostic};
use mmcore::term::{LemmaId, Theory};

pub const LOGIC: &str = include_str!("../../../../tests/fixtures/logic.mm");

pub fn read(text: &str) -> Result<Database, Diagnostic> {
    Database::from_text(Path::new("test.mm"), text.into())
}

pub fn theory(text: &str) -> Arc<Theory> {
    Arc::new(Theory::new(Arc::new(read(text).unwrap())).unwrap())
}

pub fn lemma(theory: &Theory, label: &str) -> LemmaId {
    theory.lemma_id(theory.database.lookup(label).unwrap()).unwrap()
}

pub mod strategies {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    pub fn seeded() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    /// The text of a formula in the notation of `logic.mm`.
    pub fn formula() -> impl Strategy<Value = String> + Clone {
        let setvar = || select(&["x", "y", "z"][..]);
        let class = || select(&["x", "y", "A", "B", "{ x | ph }"][..]);
        let atom = prop_oneof![
            3 => select(&["ph", "ps", "ch", "F."][..]).prop_map(String::from),
            1 => (class(), select(&["=", "e."][..]), class()).prop_map(|(a, r, b)| format!("{a} {r} {b}")),
        ];
        atom.prop_recursive(8, 12, 2, move |inner| {
            prop_oneof![
                1 => inner.clone().prop_map(|a| format!("-. {a}")),
                1 => (setvar(), inner.clone()).prop_map(|(x, a)| format!("A. {x} {a}")),
                3 => (inner.clone(), select(&["->", r"/\"][..]), inner).prop_map(|(a, op, b)| format!("( {a} {op} {b} )")),
            ]
        })
    }
}
