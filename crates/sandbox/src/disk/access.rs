//! Decides whether a job may use a path, and finds where that path lies.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toolcrib_staging::{Folder, led_outside};

use toolcrib_format::credentials::{fold_name, is_credential, is_git_hook, is_guarded_folder};
use toolcrib_format::{CallError, Permission, PermissionKind, Places};
use toolcrib_system::without_verbatim_prefix;

use super::{Disk, Grant, MAX_PATH, READ_ONLY, SCRATCH, Tree, parent};

/// The host's refusal, inside an `io::Error`.
#[derive(Debug)]
pub(crate) struct Refusal(pub CallError);

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Permission denied")
    }
}

impl std::error::Error for Refusal {}

fn refusal(error: CallError) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, Refusal(error))
}

/// What is about to be done with a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intent {
    Stat,
    /// Listing it or entering it.
    ReadFolder,
    Read,
    Write,
    MakeFolder,
    /// Renaming a folder from it or to it.
    MoveFolder,
}

pub(super) enum Place<'a> {
    Mounted(Arc<Tree>),
    Memory,
    /// A real folder, and the rest of the path.
    Real(&'a Folder, &'a str),
}

impl Intent {
    pub(super) fn writes(self) -> bool {
        matches!(self, Self::Write | Self::MakeFolder | Self::MoveFolder)
    }

    fn needs_folder(self) -> bool {
        matches!(self, Self::ReadFolder | Self::MakeFolder)
    }

    fn kind(self) -> PermissionKind {
        if self.writes() { PermissionKind::Write } else { PermissionKind::Read }
    }

    /// Why a folder's grant does not allow this at `path`, if it does not.
    fn objection(self, path: &str) -> Option<&'static str> {
        match self {
            Self::Read | Self::Write if is_credential(path) => Some("may hold credentials"),
            Self::Write if is_git_hook(path) => Some("decides what git runs"),
            Self::MoveFolder if is_guarded_folder(path) => Some("is a folder whose name protects what is in it"),
            _ => None,
        }
    }
}

/// Like `Path::starts_with`, as a disk that ignores case would judge it.
fn lies_in(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (without_verbatim_prefix(path), without_verbatim_prefix(folder));
    let mut names = path.iter();
    folder.iter().all(|wanted| {
        names.next().is_some_and(|name| {
            name == wanted || fold_name(&name.to_string_lossy()) == fold_name(&wanted.to_string_lossy())
        })
    })
}

/// A real path with `/` between its folders.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Disk {
    /// The absolute form of a path as a tool wrote it. It is resolved as text, which after a link would lead to another
    /// folder than the system's way does, so `..` there is refused.
    pub fn resolve(&self, written: &str) -> io::Result<String> {
        let is_step_back = |at: &usize| matches!(written.as_bytes().get(at + 3), None | Some(b'/'));
        let mut steps_back = written.match_indices("/..").map(|(at, _)| at).filter(is_step_back);
        if steps_back.any(|at| self.link_target(&self.places.expand(&written[..at])).is_some()) {
            return Err(io::Error::new(
                ErrorKind::Unsupported,
                "`..` after a link is not supported; use the real path",
            ));
        }
        Ok(self.places.expand(written))
    }

    /// The innermost grant that allows this. One that only lets it create files comes last.
    pub fn grant_for(&self, path: &str, write: bool) -> Option<&Grant> {
        let fits = |grant: &&Grant| (grant.writable || !write) && Places::within(path, &grant.path).is_some();
        self.grants.iter().filter(fits).max_by_key(|grant| (!grant.only_creates, grant.path.len(), !grant.writable))
    }

    /// Whether something was at this path when the call first came to it.
    fn was_there(&self, path: &str, place: &Place) -> bool {
        self.existed_at_first(path).unwrap_or_else(|| match place {
            Place::Real(real, rest) => real.stat(rest).is_ok() || real.link_target(rest).is_some(),
            _ => self.memory.lock().holds(path),
        })
    }

    /// A `create` grant shows the names of what is there, and opens only what the call itself makes.
    fn check_only_new(&self, grant: &Grant, path: &str, intent: Intent, place: &Place) -> io::Result<()> {
        let opens = matches!(intent, Intent::Read | Intent::Write | Intent::MoveFolder);
        if !grant.only_creates || !opens || !self.was_there(path, place) {
            return Ok(());
        }
        let is_folder = match place {
            Place::Real(real, rest) => real.stat(rest),
            _ => self.memory.lock().stat(path),
        };
        if intent == Intent::Read && is_folder.is_ok_and(|found| found.directory) {
            return Ok(());
        }
        Err(refusal(self.deny_existing(grant, path, intent.writes())))
    }

    fn deny_existing(&self, grant: &Grant, path: &str, write: bool) -> CallError {
        let (kind, verb) =
            if write { (PermissionKind::Write, "change or delete") } else { (PermissionKind::Read, "read") };
        let shown = self.places.contract(path);
        let why = format!("the tool may only make new files in {}, and not {verb} {shown}", grant.permission.value);
        self.journal.deny(&shown, why, &Permission::new(kind, &grant.permission.value))
    }

    /// Holds a change that a native process has made to its grants, which the kernel knows only as reading or writing.
    pub fn check_change(&self, path: &str, existed: bool) -> Result<(), CallError> {
        match self.grant_for(path, true) {
            Some(grant) if grant.only_creates && existed => Err(self.deny_existing(grant, path, true)),
            Some(_) => Ok(()),
            // The folders on the way to one that is yet to be made.
            None if !existed && self.grants.iter().any(|grant| Places::within(&grant.path, path).is_some()) => Ok(()),
            None => Err(self.deny(path, true, false)),
        }
    }

    /// Records a refusal of `path`, with the folder that would have to be granted.
    pub fn deny(&self, path: &str, write: bool, folder: bool) -> CallError {
        let (kind, verb) = if write { (PermissionKind::Write, "write") } else { (PermissionKind::Read, "read") };
        let (needed, shown) =
            (if folder || parent(path) == "/" { path } else { parent(path) }, self.places.contract(path));
        let why = format!("the tool may not {verb} {shown}");
        if self.lacks_project {
            let why = format!("{why}, since Toolcrib was started in {} and so has no $PROJECT", self.places.project);
            let suggestion = "A person can give it one, with --project DIR or `toolcrib connect CLIENT --project \
                DIR`. No tool is given / or the whole home folder.";
            return self.journal.forbid(kind, &shown, why, suggestion);
        }
        if self.places.too_wide(needed) {
            let suggestion = "No tool is given / or the whole home folder, nor $PROJECT when it is one of those. \
                              Move the file into a folder of its own, or start Toolcrib with --project DIR.";
            return self.journal.forbid(kind, &shown, why, suggestion);
        }
        self.journal.deny(&shown, why, &Permission::new(kind, self.places.contract(needed)))
    }

    pub fn holds_home(&self, canonical: &Path) -> bool {
        Places::on_host(&self.places.home).canonicalize().is_ok_and(|home| lies_in(&home, canonical))
    }

    /// A folder on the way to the project or to a grant. It can be passed through, but not listed.
    pub fn is_passage(&self, path: &str) -> bool {
        let mut ends = self.grants.iter().map(|grant| &grant.path).chain([&self.places.project]);
        self.grant_for(path, false).is_none() && ends.any(|end| Places::within(end, path).is_some())
    }

    /// Whether this place on the real disk is Toolcrib's own, which no grant opens. With `moves`, also if it holds such a place.
    pub fn is_off_limits(&self, canonical: &Path, moves: bool) -> bool {
        let guarded = |folder: &PathBuf| lies_in(canonical, folder) || moves && lies_in(folder, canonical);
        self.protected.iter().flatten().any(guarded)
    }

    fn forbid(&self, path: &str, intent: Intent, why: &str, suggestion: &str) -> io::Error {
        refusal(self.journal.forbid(intent.kind(), &self.places.contract(path), format!("{path} {why}"), suggestion))
    }

    /// Refuses credentials and git's hooks, unless the grant names them. `destination` is where links lead `path`.
    fn check_closed(&self, grant: &Grant, path: &str, destination: &str, intent: Intent) -> io::Result<()> {
        let own_objection = intent.objection(path);
        let Some(why) = own_objection.or_else(|| intent.objection(destination)) else { return Ok(()) };
        if intent == Intent::MoveFolder {
            return Err(self.forbid(path, intent, why, "Leave that folder where it is."));
        }
        let is_in_named_hooks = is_git_hook(&grant.path) && is_guarded_folder(parent(&grant.path));
        if own_objection.is_some() && (grant.path == path || is_in_named_hooks && !is_credential(path)) {
            return Ok(());
        }
        let shown = self.places.contract(path);
        let needed = if own_objection.is_some() { shown.clone() } else { self.places.contract(destination) };
        let why = format!("{shown} {why}, so it is closed unless a permission names that file");
        Err(refusal(self.journal.deny(&shown, why, &Permission::new(intent.kind(), needed))))
    }

    /// Finds where a path lies, checks the permission, and does `work` there.
    pub(super) fn at<'a, T>(
        &'a self,
        path: &'a str,
        intent: Intent,
        work: impl FnOnce(Place<'a>) -> io::Result<T>,
    ) -> io::Result<T> {
        let inside = |folder: &str| Places::within(path, folder).is_some();
        let write = intent.writes();
        if path.len() > MAX_PATH {
            return Err(ErrorKind::InvalidFilename.into());
        }
        // Python looks for the source of code that has none, under names such as `<string>`.
        if !write && path.ends_with('>') && path[parent(path).len()..].trim_start_matches('/').starts_with('<') {
            return Err(ErrorKind::NotFound.into());
        }
        if inside(SCRATCH) || self.unlocked.lock().iter().any(|folder| inside(folder)) {
            return work(Place::Memory);
        }
        if READ_ONLY.into_iter().any(inside) {
            if write {
                let suggestion = "Write under $TMPDIR, or keep values with toolcrib.state.";
                return Err(self.forbid(path, intent, "is part of the tool's code, which is read-only", suggestion));
            }
            let tree = self.mounted.lock().iter().find(|tree| tree.holds(path)).cloned();
            return work(Place::Mounted(tree.ok_or(ErrorKind::NotFound)?));
        }
        let Some(grant) = self.grant_for(path, write) else {
            // What is only looked at may well be a folder. The disk is not asked, since that would tell what is there.
            let may_be_folder = intent == Intent::Stat && Path::new(path).extension().is_none();
            return Err(refusal(self.deny(path, write, intent.needs_folder() || may_be_folder || is_credential(path))));
        };
        let done = if self.protected.is_none() {
            self.admit_to_fixtures(grant, path, intent)?;
            self.check_only_new(grant, path, intent, &Place::Memory)?;
            self.observe(path, intent, &Place::Memory);
            work(Place::Memory).inspect_err(|error| {
                if error.kind() == ErrorKind::NotFound && !write && !self.is_known_absent(path) {
                    self.journal.missing_fixture(&self.places.contract(path));
                }
            })
        } else {
            let (real, rest) = self.admit_to_real_disk(grant, path, intent)?;
            self.check_only_new(grant, path, intent, &Place::Real(real, rest))?;
            self.observe(path, intent, &Place::Real(real, rest));
            match work(Place::Real(real, rest)) {
                Err(error) if led_outside(&error) && error.get_ref().is_none_or(|inner| !inner.is::<Refusal>()) => {
                    let suggestion = "Use the path that it leads to, and have that folder granted.";
                    return Err(self.forbid(
                        path,
                        intent,
                        "is a link that leads out of the granted folder",
                        suggestion,
                    ));
                }
                done => done,
            }
        };
        self.journal.allow(intent.kind(), &self.places.contract(path), &grant.permission);
        done
    }

    /// The same files are closed as on the real disk, so that a test fails where the real call would.
    fn admit_to_fixtures(&self, grant: &Grant, path: &str, intent: Intent) -> io::Result<()> {
        let mut memory = self.memory.lock();
        if (path != grant.path || intent.needs_folder()) && !memory.holds(&grant.path) {
            memory.add_folder(&grant.path);
        }
        let is_folder = memory.stat(path).is_ok_and(|found| found.directory);
        drop(memory);
        if is_folder && intent != Intent::MoveFolder { Ok(()) } else { self.check_closed(grant, path, path, intent) }
    }

    fn admit_to_real_disk<'a>(
        &self,
        grant: &'a Grant,
        path: &'a str,
        intent: Intent,
    ) -> io::Result<(&'a Folder, &'a str)> {
        let forbid = |why| Err(self.forbid(path, intent, why, "Use another folder."));
        if self.is_off_limits(&Places::on_host(&grant.path), false) {
            return forbid("belongs to Toolcrib itself");
        }
        let rest = Places::within(path, &grant.path).unwrap_or_default();
        let (real, rest) = if rest.is_empty() && !intent.needs_folder() && grant.is_real_file() {
            grant.open_file()?
        } else {
            let real = grant.open_folder(grant.writable)?;
            if self.holds_home(&real.canonical) {
                return forbid("is in a folder that leads to the whole home folder");
            }
            (real, rest)
        };
        let destination = real.destination(rest);
        if self.is_off_limits(&destination, intent.writes()) {
            return forbid("belongs to Toolcrib itself");
        }
        // A folder may have a credential's name, as a virtual environment in `.env` does.
        let shown = Places::from_host(&destination);
        let is_suspect = intent.objection(path).or_else(|| intent.objection(&shown)).is_some();
        if is_suspect && (intent == Intent::MoveFolder || is_git_hook(&shown) || !destination.is_dir()) {
            self.check_closed(grant, path, &shown, intent)?;
        }
        Ok((real, rest))
    }

    /// Notes what a native process says that it is about to open. The kernel holds it to its grants either way.
    pub fn announce(&self, path: &str, write: bool, folder: bool) -> Result<(), CallError> {
        let intent = match (write, folder) {
            (false, false) => Intent::Read,
            (false, true) => Intent::ReadFolder,
            (true, false) => Intent::Write,
            (true, true) => Intent::MakeFolder,
        };
        if write && self.existed_at_first(path).is_none_or(|existed| existed) {
            self.watched.lock().announced.insert(path.to_owned());
        }
        let looked = self.at(path, intent, |place| match place {
            Place::Real(real, rest) if intent == Intent::ReadFolder && self.journal.recorder.is_some() => {
                real.list(rest).map(|entries| self.observe_listing(path, &place, &entries))
            }
            // Having read it, the call is in conflict with whoever deletes it meanwhile.
            Place::Real(real, rest) if intent == Intent::Write => real.open_file(rest, Default::default()).map(drop),
            Place::Real(real, rest) => real.stat(rest).map(drop),
            _ if intent == Intent::Read && self.memory.lock().is_unread(path) => Err(ErrorKind::NotFound.into()),
            _ if self.grant_for(path, true).is_some() => Ok(()),
            _ => self.memory.lock().stat(path).map(drop),
        });
        let refusal = looked.err().and_then(|error| Some(error.into_inner()?.downcast::<Refusal>().ok()?.0));
        refusal.map_or(Ok(()), Err)
    }

    /// The real folder that a path lies in, and the rest of the path. This counts as a look at the folder that holds it.
    pub(super) fn in_real_folder<'a>(&self, path: &'a str) -> Option<(&Folder, &'a str)> {
        let grant = self.grant_for(path, false).filter(|_| self.protected.is_some())?;
        let rest = Places::within(path, &grant.path).filter(|rest| !rest.is_empty())?;
        self.at(parent(path), Intent::ReadFolder, |_| Ok(())).ok()?;
        Some((grant.open_folder(false).ok()?, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_protected_folder_is_found_in_any_letter_case() {
        let library = Path::new("/work/Bücher/library");
        assert!(lies_in(Path::new("/work/BÜCHER/LIBRARY/library.db"), library));
        assert!(!lies_in(Path::new("/work/Bücher/library-notes"), library));
        assert!(!lies_in(Path::new("/work/Bücher"), library));
    }
}
