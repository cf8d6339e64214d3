//! What only Holophrasm's networks need.

mod corpus;
mod layers;
mod tokens;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<corpus::Corpus>()?;
    module.add_class::<layers::Decoder>()?;
    module.add_class::<layers::Gru>()?;
    module.add_class::<tokens::Beams>()?;
    module.add_class::<tokens::Vocabulary>()?;
    module.add("SPECIAL_TOKENS", mmcore_holophrasm::SPECIAL)?;
    module.add("WIDTH_STEP", mmcore_holophrasm::layers::WIDTH_STEP)
}
