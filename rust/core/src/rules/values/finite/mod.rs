//! Evaluates formulas about small finite sets, functions, relations, groups and rings.
//!
//! Every value is a hereditarily finite set, a pair is Kuratowski's, and each symbol does to *any*
//! such set what set.mm defines. So no verdict rests on a guess about what kind of thing a value
//! is. Numbers are no such sets, and occur only as sizes. A proper class has no value, and can only
//! be asked whether it holds a given set. What cannot be decided in this way is unknown.

mod algebra_laws;
mod algebras;
mod classes;
mod formulas;
mod notation;
mod set_laws;
mod universe;

pub use algebras::{ALGEBRA_COUNT, Algebras};
pub use formulas::{FiniteModel, Object};
pub use notation::{Expression, FiniteReading, SetSymbol};
pub use universe::SetId;
