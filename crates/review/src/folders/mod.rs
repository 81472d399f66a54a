//! The working copies of skills: writing what was approved to them, and filing what was edited in them.

mod checkout;
mod scan;
pub(crate) mod watch;

use toolcrib_library::Actor;

use crate::Reviews;

/// Files the edits in the watched folders as proposals.
#[derive(Clone)]
pub struct FolderWatcher {
    reviews: Reviews,
}

impl Reviews {
    /// It acts as Toolcrib, since nobody can tell who made an edit.
    pub fn folder_watcher(&self) -> FolderWatcher {
        FolderWatcher { reviews: self.acting_as(Actor::Toolcrib) }
    }
}
