//! Where in the database a worksheet's new theorem goes.

use memchr::memmem;

use super::{Checked, Location, Worksheet};
use crate::database::{Database, Fault, LabelId, Position, Span};

/// The lines that open a section's header, from the outermost level to the innermost.
const HEADER_RULES: [&str; 4] = ["####", "#*#*", "=-=-", "-.-."];

impl Worksheet {
    pub(super) fn position(&self, database: &Database) -> Checked<Position> {
        let Some(Location { keyword, value }) = &self.location else { return Ok(Position::End) };
        let name = self.word(value);
        let place = match self.word(keyword) {
            "LOC_AFTER=" | "$locateafter" => {
                let unknown = || self.fault(value, Fault::UnknownLabel(name.into()));
                return database.lookup(name).map(Position::After).ok_or_else(unknown);
            }
            "$locateafterconst" | "$locateaftervar" => {
                let unknown = || self.fault(value, Fault::UndeclaredSymbol(name.into()));
                database.declaration(database.symbol(name).ok_or_else(unknown)?)
            }
            // A comment's path is its header's, `#` and its number. All that precedes the header
            // precedes the comment too, so a proof for the header's place holds at the comment's.
            "$locateafterheader" | "$locateaftercomment" => {
                let path = name.split('#').next().unwrap_or_default();
                header(database, path)
                    .ok_or_else(|| self.error(value, "no header has this path"))?
            }
            "$locateafterstart" => Span::default(),
            _ => return Err(self.unexpected(keyword, "one of mmt1's `$locateafter` keywords")),
        };
        let nothing = || {
            self.error(
                keyword,
                "no statement comes before this place, so nothing can be proved there",
            )
        };
        statement_before(database, place).map(Position::After).ok_or_else(nothing)
    }
}

fn statement_before(database: &Database, place: Span) -> Option<LabelId> {
    let precedes = |label: Span| label.file == place.file && label.start < place.start;
    database
        .statements()
        .filter(|(_, statement)| precedes(statement.label))
        .last()
        .map(|last| last.0)
}

/// The header of the root file with a path such as `1.2.3`, which counts sections level by level.
fn header(database: &Database, path: &str) -> Option<Span> {
    let wanted: Vec<u32> = path.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let text = &database.sources()[0].text;
    let mut numbers = Vec::new();
    let start = memmem::find_iter(text, b"$(").find(|&at| {
        let comment = text[at + 2..].trim_ascii_start();
        let level = HEADER_RULES.iter().position(|rule| comment.starts_with(rule.as_bytes()));
        level.is_some_and(|level| {
            // A header that skips a level counts as the next one down.
            let level = level.min(numbers.len());
            numbers.resize(level + 1, 0);
            numbers[level] += 1;
            numbers == wanted
        })
    })? as u32;
    Some(Span { file: 0, start, end: start })
}
