//! What only a file can get wrong, because the apiserver refuses or drops it before any webhook is called.

pub mod answers;
pub mod booleans;
pub mod envelope;
mod metadata;
pub mod neighbour;
pub mod repeats;
