//! What Toolcrib adds to a granted folder on the real disk: snapshots, and its rules for modes.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use toolcrib_format::{Effect, Places};
use toolcrib_staging::{Folder, Touched, Transaction};

use super::{Describer, Entry, MAX_READ, Opening, READ_BUDGET, Snapshot, Transition, with_slashes};

/// What is at a path now, with the bytes of a file of up to `most`. A link that leads nowhere counts as a file.
pub(crate) fn snapshot(folder: &Folder, rest: &str, most: u64) -> Option<Snapshot> {
    let Ok(stat) = folder.stat(rest) else {
        return folder.link_target(rest).map(|_| Snapshot::of_link());
    };
    let is_wanted = !stat.directory && !stat.special && stat.size <= most;
    let bytes = is_wanted.then(|| folder.peek(rest, stat.size as usize));
    Some(Snapshot { stat, bytes: bytes.and_then(Result::ok).map(Into::into) })
}

/// Takes away the rights that `wanted` lacks. It gives none but the owner's reading and writing.
pub(super) fn restrict(folder: &Folder, rest: &str, wanted: u32) -> io::Result<()> {
    let stat = folder.stat(rest)?;
    let owners = if stat.directory { 0o700 } else { 0o600 };
    match stat.mode.map(|now| (now, wanted & (now | owners))) {
        Some((now, new)) if new != now => folder.set_mode(rest, new),
        _ => Ok(()),
    }
}

/// Editors save by renaming a new file over the old. So a private file stays private, and a script can still be run.
pub(super) fn rename(source: &Folder, from: &str, target: &Folder, to: &str) -> io::Result<()> {
    let mode_of_file = |folder: &Folder, rest| {
        folder.stat(rest).ok().filter(|stat| !stat.directory && folder.link_target(rest).is_none())?.mode
    };
    let modes = mode_of_file(source, from).zip(mode_of_file(target, to));
    source.rename(from, target, to)?;
    let Some((moved, replaced)) = modes else { return Ok(()) };
    let shared = moved & replaced & 0o666;
    let merged = shared | (moved | replaced) & (shared & 0o444) >> 2;
    if merged == moved { Ok(()) } else { target.set_mode(to, merged) }
}

/// What applying a call's staged changes would do to the disk. `mask` takes secrets out of a text.
pub fn staged_effects(
    transaction: &Transaction,
    places: &Places,
    mask: &dyn Fn(String) -> String,
) -> io::Result<Vec<Effect>> {
    let touched = transaction.touched()?;
    let moved: Vec<&Path> = touched.iter().filter_map(|change| change.moved_from.as_deref()).collect();
    let mut transitions = BTreeMap::new();
    let mut budget = 2 * READ_BUDGET;
    let mut look = |folder: &Folder, rest: &str| {
        let found = snapshot(folder, rest, MAX_READ.min(budget))?;
        budget -= found.bytes.as_ref().map_or(0, |bytes| budget.min(bytes.len() as u64));
        Some(found)
    };
    for Touched { path, after, before, moved_from } in &touched {
        let Ok(rest) = path.strip_prefix(&after.canonical).map(with_slashes) else { continue };
        let mut left = vec![(Places::from_host(path), rest, moved_from.as_deref().map(Places::from_host))];
        while let Some((shown, rest, moved_from)) = left.pop() {
            let transition = Transition { before: look(before, &rest), after: look(after, &rest), moved_from };
            // All that a deleted folder held goes with it.
            if transition.after.is_none() && !moved.contains(&path.as_path()) && before.link_target(&rest).is_none() {
                let entries = before.list(&rest).into_iter().flatten();
                left.extend(
                    entries
                        .map(|(name, _): (String, Entry)| (format!("{shown}/{name}"), format!("{rest}/{name}"), None)),
                );
            }
            transitions.insert(shown, transition);
        }
    }
    Ok(Describer { places, mask }.effects(&transitions))
}

/// Opens a real file to read it, unless something is staged in its place.
pub(super) fn open_unstaged(folder: &Folder, rest: &str) -> Option<(toolcrib_staging::OpenFile, std::path::PathBuf)> {
    folder.open_unstaged(rest, Opening::default()).ok().flatten()
}
