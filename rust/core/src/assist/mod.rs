//! The jobs that a search does for one theorem: prove it, fill its gaps, shorten its proof, or
//! finish a worksheet for it. `improve` serves both shortening and the tidying of found proofs.

mod fill;
mod improve;
mod job;
mod length;
mod replacement;
mod shorten;
mod tidy;
pub mod worksheet;

pub use fill::{Aids, OpenLemmas, StepMemory, complete};
pub use job::{Job, Task};
pub use length::size;
pub use replacement::{Drawback, drawback};
pub use shorten::Aim;
pub use tidy::Tidier;
