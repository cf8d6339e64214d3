//! The core of mmcore. Each module uses only those listed before it in `docs/architecture.md`.

mod id;

pub mod database;
pub mod kernel;
