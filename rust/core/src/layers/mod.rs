//! CPU kernels for the networks that Python trains. Matrices are stored by rows.
//!
//! PyTorch calls Holophrasm's recurrence and attention as differentiable functions. Its own need
//! padding or a call for each time step.

mod attention;
mod gru;
mod math;
mod stacked;

pub use attention::Attention;
pub use gru::{Gru, GruGradients};
pub use math::WIDTH_STEP;
pub use stacked::Stacked;
