//! Any text as a worksheet for `logic.mm`. Once filled, it must read again.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use libfuzzer_sys::fuzz_target;
use mmcore::assist::worksheet::{Sheet, Worksheet, WorksheetFault};
use mmcore::database::Diagnostic;
use mmcore::term::Theory;
use mmcore_fuzz::{LOGIC, search, shown};

fuzz_target!(|text: &str| {
    if let Some((theory, sheet)) = shown(read(text)) {
        let theorem = sheet.context.theorem;
        let finding = search(&theory, theorem, move |searcher| sheet.clone().fill(searcher));
        let filled = finding.worksheet.unwrap();
        if let Err(error) = read(&filled) {
            panic!("{filled}\n{error}");
        }
    }
});

fn read(text: &str) -> Result<(Arc<Theory>, Sheet), Diagnostic<WorksheetFault>> {
    let worksheet = Worksheet::parse(Path::new("fuzz.mmp"), text.into())?;
    let theory = match worksheet.extend(&LOGIC.database)? {
        Some(database) => Arc::new(Theory::new(Arc::new(database)).map_err(Diagnostic::widen)?),
        None => Arc::clone(&LOGIC),
    };
    let sheet = Sheet::new(&theory, Arc::new(worksheet))?;
    Ok((theory, sheet))
}
