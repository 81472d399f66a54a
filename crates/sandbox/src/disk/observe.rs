//! Watches a job's use of its granted folders: the state of each path before it is changed, and for a recording what is read.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};
use toolcrib_staging::Folder;

use toolcrib_format::credentials::is_credential;
use toolcrib_format::{Effect, FileContent, Places, RecordedFile, Recording};

use super::access::{Intent, Place};
use super::changes::{Snapshot, Transition};
use super::real;
use super::{Disk, Entry, Stat, Tree, parent};
use crate::recording::{Recorder, millis};

const MAX_WATCHED: usize = 20_000;
/// Of a real file that changes. A larger one is known by its size and its date.
pub(crate) const MAX_READ: u64 = 1 << 20;
/// Of all of those together, before the call and again after it.
pub(crate) const READ_BUDGET: u64 = 16 << 20;

/// Where a granted path lies.
#[derive(Clone)]
enum Location {
    Memory,
    Real(Folder, String),
}

/// The paths that a job has set out to change.
#[derive(Default)]
pub(super) struct Watched {
    paths: BTreeMap<String, (Location, Transition)>,
    bytes_read: u64,
    /// Those that a native process said it would write.
    pub announced: std::collections::HashSet<String>,
}

impl Location {
    fn of(place: &Place) -> Self {
        match place {
            Place::Real(real, rest) => Self::Real((*real).clone(), (*rest).to_owned()),
            _ => Self::Memory,
        }
    }

    fn child(&self, name: &str) -> Self {
        match self {
            Self::Real(real, rest) if rest.is_empty() => Self::Real(real.clone(), name.to_owned()),
            Self::Real(real, rest) => Self::Real(real.clone(), format!("{rest}/{name}")),
            Self::Memory => Self::Memory,
        }
    }
}

/// Puts a recorded call's files where it found them.
pub(super) fn add_recorded_files(tree: &mut Tree, recording: &Recording, places: &Places) {
    for (path, file) in &recording.files {
        match file {
            RecordedFile::Absent => {}
            RecordedFile::Folder { .. } => tree.add_folder(&places.expand(path)),
            RecordedFile::File { size, modified, content } => {
                let modified =
                    modified.map(|millis| SystemTime::UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs()));
                let bytes = content.as_ref().and_then(|content| content.bytes(&Default::default()));
                // Masking may have changed its length.
                let size = bytes.as_ref().map_or(*size, |bytes| bytes.len() as u64);
                tree.add_recorded(&places.expand(path), bytes.map(Into::into), Stat { modified, ..Stat::file(size) });
            }
        }
    }
}

impl Disk {
    /// With the bytes of a real file of up to `most`.
    fn snapshot(&self, path: &str, location: &Location, most: u64) -> Option<Snapshot> {
        match location {
            Location::Real(folder, rest) => real::snapshot(folder, rest, most),
            Location::Memory => {
                let memory = self.memory.lock();
                Some(Snapshot { stat: memory.stat(path).ok()?, bytes: memory.file(path) })
            }
        }
    }

    fn snapshot_within_budget(&self, path: &str, location: &Location, bytes_read: &mut u64) -> Option<Snapshot> {
        let snapshot = self.snapshot(path, location, MAX_READ.min(READ_BUDGET.saturating_sub(*bytes_read)))?;
        *bytes_read += snapshot.bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        Some(snapshot)
    }

    /// Hears of each use of a granted path, once it is allowed and before it is made.
    pub(super) fn observe(&self, path: &str, intent: Intent, place: &Place) {
        if let (Some(recorder), Place::Real(real, rest)) = (&self.journal.recorder, place) {
            self.record(recorder, path, real, rest, matches!(intent, Intent::Read | Intent::Write));
        }
        if intent.writes() {
            self.watch(path, Location::of(place));
        }
    }

    fn watch(&self, path: &str, location: Location) {
        let watched = &mut *self.watched.lock();
        if watched.paths.contains_key(path) {
            return;
        }
        if watched.paths.len() >= MAX_WATCHED {
            return self.journal.effects.unseen(&format!("its changes to files after the first {MAX_WATCHED}"));
        }
        let before = self.snapshot_within_budget(path, &location, &mut watched.bytes_read);
        watched.paths.insert(path.to_owned(), (location, Transition { before, ..Transition::default() }));
    }

    /// Watches a path that a native process has changed, before that change is staged.
    #[cfg(target_os = "linux")]
    pub fn watch_real(&self, path: &str, folder: &Folder, rest: &str) {
        self.watch(path, Location::Real(folder.clone(), rest.to_owned()));
    }

    #[cfg(target_os = "linux")]
    pub fn was_announced(&self, path: &str) -> bool {
        self.watched.lock().announced.contains(path)
    }

    /// For a file whose changes are told in another way.
    pub(super) fn unwatch(&self, path: &str) {
        self.watched.lock().paths.remove(path);
    }

    /// None for a path that the call has not set out to change.
    pub fn existed_at_first(&self, path: &str) -> Option<bool> {
        self.watched.lock().paths.get(path).map(|(_, transition)| transition.before.is_some())
    }

    /// Before a rename: watches all that will move. Answers with each path and where it goes.
    pub(super) fn watch_move(&self, from: (&str, &Place), to: (&str, &Place)) -> Vec<(String, String)> {
        let mut moves = Vec::new();
        let mut left = vec![(from.0.to_owned(), Location::of(from.1), to.0.to_owned(), Location::of(to.1), true)];
        while let Some((from, source, to, target, may_be_folder)) = left.pop().filter(|_| moves.len() <= MAX_WATCHED) {
            self.watch(&from, source.clone());
            self.watch(&to, target.clone());
            let entries = match &source {
                _ if !may_be_folder => Ok(Vec::new()),
                Location::Real(real, rest) if real.link_target(rest).is_some() => Ok(Vec::new()),
                Location::Real(real, rest) => real.list(rest),
                Location::Memory => self.memory.lock().list(&from),
            };
            for (name, entry) in entries.into_iter().flatten() {
                left.push((
                    format!("{from}/{name}"),
                    source.child(&name),
                    format!("{to}/{name}"),
                    target.child(&name),
                    entry == Entry::Folder,
                ));
            }
            moves.push((from, to));
        }
        moves
    }

    /// After a rename that succeeded.
    pub(super) fn note_moves(&self, moves: Vec<(String, String)>) {
        if let Some((from, to)) = moves.first() {
            self.journal
                .effects
                .announce(Effect::Rename { path: self.places.contract(from), to: self.places.contract(to) });
        }
        let paths = &mut self.watched.lock().paths;
        for (from, to) in moves {
            let first = paths.get_mut(&from).and_then(|(_, source)| source.moved_from.take()).unwrap_or(from);
            if let Some((_, target)) = paths.get_mut(&to) {
                target.moved_from = Some(first);
            }
        }
    }

    /// Tells whoever watches the run that a granted file was opened for writing, or was deleted.
    pub(super) fn announce_change(&self, path: &str, deleted: bool) {
        let Some(existed) = self.existed_at_first(path) else { return };
        let (path, content) = (self.places.contract(path), FileContent::default());
        self.journal.effects.announce(match (deleted, existed) {
            (true, _) => Effect::Delete { path, content },
            (false, true) => Effect::Change { path, content, diff: None },
            (false, false) => Effect::Create { path, content },
        });
    }

    /// Each path that was watched, as it was at first.
    pub fn take_first_states(&self) -> BTreeMap<String, Snapshot> {
        let paths = std::mem::take(&mut self.watched.lock().paths).into_iter();
        paths.filter_map(|(path, (_, transition))| Some((path, transition.before?))).collect()
    }

    /// Each path that was watched, with its state now.
    pub fn take_transitions(&self) -> BTreeMap<String, Transition> {
        let paths = std::mem::take(&mut self.watched.lock().paths);
        let mut bytes_read = 0;
        let finish = |(path, (location, transition)): (String, (Location, Transition))| {
            let after = self.snapshot_within_budget(&path, &location, &mut bytes_read);
            (path, Transition { after, ..transition })
        };
        paths.into_iter().map(finish).collect()
    }

    /// Whether nothing at this path is the truth of the job's world, and not a fixture that it lacks.
    pub(super) fn is_known_absent(&self, path: &str) -> bool {
        let was_changed = self.watched.lock().paths.contains_key(path) && !self.memory.lock().holds(path);
        was_changed
            || self.replayed.as_ref().is_some_and(|recording| recording.shows_absent(&self.places.contract(path)))
    }

    /// Keeps a real path as the call first finds it. False if there is no room.
    fn record(&self, recorder: &Recorder, path: &str, real: &Folder, rest: &str, with_content: bool) -> bool {
        let shown = self.places.contract(path);
        let Some(room) = recorder.room().map(|room| room as u64) else { return false };
        let with_content = with_content && !is_credential(path);
        let is_settled = match recorder.file(&shown) {
            Some(RecordedFile::File { content: None, size, .. }) => !with_content || size > room,
            known => known.is_some(),
        };
        if is_settled || self.watched.lock().paths.contains_key(path) {
            return true;
        }
        let file = match real::snapshot(real, rest, if with_content { room } else { 0 }) {
            Some(found) if found.stat.directory => RecordedFile::Folder { listed: false },
            Some(Snapshot { stat, bytes }) => {
                let content = bytes.and_then(|bytes| recorder.content(&bytes));
                RecordedFile::File { size: stat.size, modified: stat.modified.and_then(millis), content }
            }
            None => {
                if let Some((folder, _)) = rest.rsplit_once('/') {
                    self.record(recorder, parent(path), real, folder, false);
                }
                RecordedFile::Absent
            }
        };
        recorder.set_file(shown, file)
    }

    /// Keeps a real folder's entries for a recording. In a replay, notes if the recording lacks them.
    pub(super) fn observe_listing(&self, path: &str, place: &Place, entries: &[(String, Entry)]) {
        let shown = self.places.contract(path);
        let listed = RecordedFile::Folder { listed: true };
        if let (Some(recorder), Place::Real(real, rest)) = (&self.journal.recorder, place) {
            let record = |(name, _): &(String, Entry)| {
                let inner = if rest.is_empty() { name.clone() } else { format!("{rest}/{name}") };
                self.record(recorder, &format!("{path}/{name}"), real, &inner, false)
            };
            if recorder.file(&shown) == Some(RecordedFile::Folder { listed: false }) && entries.iter().all(record) {
                recorder.set_file(shown, listed);
            }
        } else if let Some(recording) = self.replayed.as_ref().filter(|_| self.grant_for(path, false).is_some())
            && recording.files.get(&shown) != Some(&listed)
            && !recording.shows_absent(&shown)
        {
            self.journal.missing_fixture(&format!("the files in {shown}"));
        }
    }
}
