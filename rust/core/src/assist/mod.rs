//! The jobs that a search does for one theorem: prove it, fill its gaps, shorten it, or finish a
//! worksheet for it, under the rules that set.mm sets its contributors.

mod fill;
mod restrictions;
mod shorten;
pub mod worksheet;

pub use fill::complete;
pub use restrictions::{Etiquette, Restrictions};
pub use shorten::{shorten, size};

use crate::proof::{Certificate, certify};
use crate::search::Stop;
use crate::search::best_first::Searcher;
use crate::term::Context;

/// Proves the context's theorem afresh. It reads nothing of the stored proof.
pub fn prove(searcher: &mut Searcher, mut context: Context) -> Result<Certificate, Stop> {
    let budget = searcher.remaining()?;
    let (outline, root) = searcher.prove(&context, budget)?;
    Ok(certify(searcher.theory, &mut context, &outline, root)?)
}
