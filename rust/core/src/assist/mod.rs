//! The jobs that a search does for one theorem: prove it, fill its gaps, shorten its proof, or
//! finish a worksheet for it.

mod fill;
mod job;
mod shorten;
pub mod worksheet;

pub use fill::complete;
pub use job::{Job, Task};
pub use shorten::{shorten, size};
