//! A theorem's label, and its place in the database.

use rustc_hash::FxHashSet;

use super::lines::{Keyword, UnreadTheorem, bytes_of};
use super::parse::quoted;
use super::{SketchFault, SketchFaults};
use crate::database::{Kind, Position};
use crate::term::Theory;

/// Where a theorem goes in the database.
pub(super) struct Placement {
    pub position: Position,
    pub after: Option<String>,
    /// Whether neither its label nor its place has a fault.
    pub is_usable: bool,
}

/// Checks a theorem's label, and reads its `after`. Without that, a new theorem follows the one at
/// `previous`. `earlier` has the labels of the sketch so far.
pub(super) fn place(
    theory: &Theory,
    text: &str,
    outline: &UnreadTheorem,
    previous: Position,
    earlier: &FxHashSet<String>,
    faults: &mut SketchFaults,
) -> Placement {
    let database = &*theory.database;
    let label = &text[outline.label.clone()];
    let count = faults.len();
    let position = match previous {
        Position::Instead(label) => Position::After(label),
        other => other,
    };
    let mut place = Placement { position, after: None, is_usable: true };
    for (number, line) in outline.lines.iter().filter(|it| it.keyword == Keyword::After).enumerate()
    {
        let name = text[line.body.clone()].trim();
        let keyword = line.keyword_bytes.clone();
        match database.lookup(name) {
            _ if number > 0 => faults.push((keyword, SketchFault::Repeated("after"))),
            _ if name.is_empty() => faults.push((keyword, SketchFault::Empty("after"))),
            Some(other) => {
                (place.position, place.after) = (Position::After(other), Some(name.into()))
            }
            None => faults.push((bytes_of(text, name), SketchFault::UnknownLabel(quoted(name)))),
        }
    }
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    let mut refuse =
        |owner| faults.push((outline.label.clone(), SketchFault::LabelTaken(label.into(), owner)));
    match database.lookup(label) {
        _ if label.is_empty() || !label.chars().all(is_allowed) => {
            faults.push((outline.label.clone(), SketchFault::BadLabel));
        }
        _ if earlier.contains(label) => refuse("an earlier theorem of this sketch"),
        _ if database.symbol(label).is_some() => refuse("a symbol"),
        Some(known) if database[known].kind != Kind::Theorem => refuse("an axiom or a hypothesis"),
        Some(known) => place.position = Position::Instead(known),
        None => {}
    }
    Placement { is_usable: faults.len() == count, ..place }
}
