//! The paths that a process may use where there are no user namespaces, and so no root folder of its own.
//!
//! Landlock can only allow, and a rule for a folder covers all that is below it. So a folder that holds something closed
//! can only be listed, and each of its other entries gets a rule. No new file can be made directly in such a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::io;
use std::path::{Path, PathBuf};

use super::landlock::Rights;
use super::root::{DEVICES, SYSTEM, c_path};
use crate::native::grants::{Closed, RealGrant};
use crate::native::plain::Layout;

pub(super) fn allowed_paths(layout: &Layout) -> io::Result<Vec<(CString, Rights)>> {
    let mut allowed: Vec<(PathBuf, Rights)> = Vec::new();
    let system = SYSTEM.iter().map(PathBuf::from).filter(|path| path.exists());
    allowed.extend(system.chain(layout.readable.clone()).map(|path| (path, Rights::Read)));
    allowed.extend(DEVICES.iter().map(PathBuf::from).chain([layout.scratch.clone()]).map(|path| (path, Rights::Write)));
    for grant in &layout.grants {
        allow_grant(grant, &mut allowed)?;
    }
    allowed.into_iter().map(|(path, rights)| Ok((c_path(&path)?, rights))).collect()
}

fn allow_grant(grant: &RealGrant, allowed: &mut Vec<(PathBuf, Rights)>) -> io::Result<()> {
    let rights = if grant.writable { Rights::Write } else { Rights::Read };
    if grant.closed.is_empty() {
        allowed.push((grant.canonical.clone(), rights));
        return Ok(());
    }
    allowed.push((grant.canonical.clone(), Rights::List));
    let closed: BTreeMap<&Path, Closed> = grant.closed.iter().map(|(path, how)| (path.as_path(), *how)).collect();
    let holders: BTreeSet<&Path> = closed.keys().flat_map(|path| path.ancestors().skip(1)).collect();
    for holder in &holders {
        for entry in grant.canonical.join(holder).read_dir()? {
            let entry = entry?;
            let relative = holder.join(entry.file_name());
            // A rule for a link would be one for what it leads to.
            if entry.file_type()?.is_symlink() || holders.contains(relative.as_path()) {
                continue;
            }
            match closed.get(relative.as_path()) {
                None => allowed.push((entry.path(), rights)),
                Some(Closed::ReadOnly) => allowed.push((entry.path(), Rights::Read)),
                Some(_) => {}
            }
        }
    }
    Ok(())
}
