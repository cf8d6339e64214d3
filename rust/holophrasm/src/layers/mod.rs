//! CPU kernels for the networks that Python trains. Matrices are stored by rows.
//!
//! PyTorch calls Holophrasm's recurrence and attention as differentiable functions. Its own need
//! padding or a call for each time step.

mod attention;
mod decoder;
mod gru;
mod linear;
mod math;
mod stacked;

pub use attention::Attention;
pub use decoder::{Decoder, Memory, Recurrence, gather};
pub use gru::{Gru, GruGradients};
pub use linear::Linear;
pub use math::WIDTH_STEP;
pub use stacked::Stacked;
