//! The jobs that a search does for one theorem: prove it, fill its gaps, shorten its proof, or
//! finish a worksheet for it.

mod fill;
mod improve;
mod job;
mod shorten;
mod tidy;
pub mod worksheet;

pub use job::{Job, Task};
pub use shorten::{Aim, size};
