//! Runs trained layers forwards on a CPU, for the search. Matrices are stored by rows.
//!
//! PyTorch defines and trains the networks. A search feeds them a few short rows at a time, and
//! there PyTorch spends more on its calls than on the arithmetic.

mod attention;
mod decoder;
mod gru;
mod linear;
mod math;

pub use attention::EncodedPrompts;
pub use decoder::Decoder;
pub use gru::{Gru, GruInput};
pub use linear::Linear;
pub use math::{WIDTH_STEP, gather};
