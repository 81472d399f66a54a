//! What each watched folder held when it was last read or written.

use std::collections::HashMap;

use toolcrib_format::Digest;

use crate::columns::Columns;
use crate::{Db, Result, Tx};

#[derive(Clone, Debug)]
pub struct FolderState {
    pub digest: Digest,
    /// A summary of the files' metadata. While it is the same, the folder need not be read.
    pub stamp: String,
}

impl Db<'_> {
    pub fn folder(&self, path: &str) -> Result<Option<FolderState>> {
        self.one("SELECT digest, stamp FROM folders WHERE path = ?", [path], |row| {
            Ok(FolderState { digest: row.word(0)?, stamp: row.get(1)? })
        })
    }

    pub fn folder_stamps(&self) -> Result<HashMap<String, String>> {
        Ok(self.all("SELECT path, stamp FROM folders", [], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }
}

impl Tx<'_> {
    pub fn set_folder(&self, path: &str, bundle: &toolcrib_format::Bundle, stamp: &str) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO folders VALUES (?, ?, ?)",
            (path, self.put_bundle(bundle)?.as_str(), stamp),
        )
        .map(drop)
    }

    pub fn forget_folder(&self, path: &str) -> Result<()> {
        self.execute("DELETE FROM folders WHERE path = ?", [path]).map(drop)
    }
}
