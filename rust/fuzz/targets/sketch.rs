//! Any text as a sketch for `arithmetic.mm`. Each theorem that can be stated must give a worksheet
//! without faults, and each of its formulas must be printed and read back as the same term.
#![no_main]

use std::hint::black_box;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use libfuzzer_sys::fuzz_target;
use mmcore::assist::worksheet::{Sheet, Worksheet};
use mmcore::database::{Database, Position};
use mmcore::notation::{Notation, NotationReader, Roles};
use mmcore::sketch::Sketch;
use mmcore::workspace::Workspace;

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let text = include_bytes!("../../../tests/fixtures/arithmetic.mm");
    let database = Database::from_text(Path::new("arithmetic.mm"), text.into()).unwrap();
    Workspace::new(Arc::new(database)).unwrap()
});
static ROLES: LazyLock<Roles> = LazyLock::new(|| Roles::new(&WORKSPACE.theory));
static NOTATION: LazyLock<Notation> =
    LazyLock::new(|| Notation::new(&WORKSPACE.theory, &ROLES, Position::End));

fuzz_target!(|text: &str| {
    let (workspace, roles, notation) = (&*WORKSPACE, &*ROLES, &*NOTATION);
    let theory = &workspace.theory;
    let sketch = Sketch::read(theory, roles, Path::new("fuzz.mms"), text);
    sketch.faults.iter().for_each(|fault| drop(black_box(mmcore::render(fault))));
    let is_new = |label: &str| theory.database.lookup(label).is_none();
    for theorem in sketch.theorems.iter().filter(|it| !it.steps.is_empty() && is_new(&it.label)) {
        let text = theorem.worksheet(None, false);
        let worksheet = Worksheet::parse(&theory.database, Path::new("fuzz.mmp"), text.clone());
        if let Err(error) = worksheet.and_then(|worksheet| Sheet::new(workspace, worksheet)) {
            panic!("{text}\n{error}");
        }
        for step in &theorem.steps {
            let mut terms = theory.terms.branch();
            // Set.mm's spelling may nest more deeply than the sketch, and pass the reader's limit.
            let Ok(term) =
                NotationReader::new(notation, &mut terms, &step.formula).read(notation.formula())
            else {
                assert!(step.formula.len() > 1000, "{}", step.formula);
                continue;
            };
            assert_eq!(theory.spell(&terms, term), step.formula);
            let printed = notation.print(&mut terms, term);
            assert_eq!(
                NotationReader::new(notation, &mut terms, &printed).read(notation.formula()),
                Ok(term)
            );
        }
    }
});
