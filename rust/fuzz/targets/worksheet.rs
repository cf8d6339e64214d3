//! Any text as a worksheet for `logic.mm`. Once filled, it must read again.
#![no_main]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use libfuzzer_sys::fuzz_target;
use mmcore::assist::Aids;
use mmcore::assist::worksheet::{Sheet, Worksheet, WorksheetFault};
use mmcore::database::Diagnostic;
use mmcore::workspace::Workspace;
use mmcore_fuzz::{LOGIC, search, shown};

static WORKSPACE: LazyLock<Workspace> =
    LazyLock::new(|| Workspace::new(Arc::clone(&LOGIC.database)).unwrap());

fuzz_target!(|text: &str| {
    if let Some(mut sheet) = shown(read(text)) {
        let (theory, theorem) = (Arc::clone(&sheet.workspace.theory), sheet.context().theorem);
        let finding = search(&theory, theorem, move |searcher| {
            sheet.clone().fill(searcher, Aids::default(), Ok)
        });
        let filled = finding.worksheet.unwrap();
        if let Err(error) = read(&filled) {
            panic!("{filled}\n{error}");
        }
    }
});

fn read(text: &str) -> Result<Sheet, Diagnostic<WorksheetFault>> {
    let worksheet = Worksheet::parse(&LOGIC.database, Path::new("fuzz.mmp"), text.into())?;
    Sheet::new(&WORKSPACE, worksheet)
}
