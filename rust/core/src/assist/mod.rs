//! The jobs that a search does for one theorem: prove it, fill its gaps, shorten it, or finish a
//! worksheet for it, under the rules that set.mm sets its contributors.

mod etiquette;
mod fill;
mod shorten;
mod worksheet;

pub use etiquette::{Etiquette, Restrictions};
pub use fill::complete;
pub use shorten::{shorten, size};
pub use worksheet::{Sheet, Worksheet};

use crate::proof::{Certificate, certify};
use crate::search::{Searcher, Stop};
use crate::term::Context;

/// Proves the context's theorem afresh. It reads nothing of the stored proof.
pub fn prove(searcher: &mut Searcher, mut context: Context) -> Result<Certificate, Stop> {
    let budget = searcher.remaining()?;
    let (outline, root) = searcher.prove(&context, budget)?;
    Ok(certify(searcher.theory, &mut context, &outline, root)?)
}
