//! The live tools as a person reads them, and new ones to start from.

pub(crate) mod detail;
pub(crate) mod scaffold;
mod web_pages;

use toolcrib_library::Library;
use toolcrib_runner::Runner;

/// Describes the library's tools.
#[derive(Clone)]
pub struct Tools {
    pub(crate) runner: Runner,
}

impl Tools {
    fn library(&self) -> &Library {
        self.runner.library()
    }
}
