//! Files whose locks all processes share.

use std::fs::File;
use std::io;
use std::path::Path;

/// Opens or makes a file so that it can be locked, and keeps what it holds. What is written goes to its end.
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    // Windows refuses to lock a file that is open only for appending.
    File::options().read(true).append(true).create(true).open(path)
}

#[cfg(test)]
mod tests {
    use std::fs::TryLockError;
    use std::io::Write;

    use super::*;

    #[test]
    fn a_second_opening_is_locked_out_and_empties_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let mut first = open_lock_file(&path).unwrap();
        first.lock().unwrap();
        first.write_all(b".").unwrap();
        let second = open_lock_file(&path).unwrap();
        assert!(matches!(second.try_lock(), Err(TryLockError::WouldBlock)));
        assert_eq!(second.metadata().unwrap().len(), 1);
    }
}
