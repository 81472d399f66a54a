//! A call's changes to files, from their states before and after it. A temporary file and a rename are thus one change.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use toolcrib_format::credentials::is_credential;
use toolcrib_format::effect::{SHOWN_BYTES, short_digest};
use toolcrib_format::{Effect, FileContent, Places};

use super::Stat;

/// Larger texts are not compared line by line.
const MAX_DIFFED: usize = 1 << 20;

/// A file or a folder at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub stat: Stat,
    /// None if it was not read.
    pub bytes: Option<Bytes>,
}

/// One path before and after a call. None is nothing there.
#[derive(Default)]
pub(crate) struct Transition {
    pub before: Option<Snapshot>,
    pub after: Option<Snapshot>,
    /// Where what is now here was at first, if that is known to be elsewhere.
    pub moved_from: Option<String>,
}

impl Snapshot {
    /// Of a link itself, which counts as a file that was not read.
    pub fn of_link() -> Self {
        Self { stat: Stat::file(0), bytes: None }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.bytes, &other.bytes) {
            _ if self.stat.directory || other.stat.directory => self.stat.directory == other.stat.directory,
            (Some(one), Some(other)) => one == other,
            _ => (self.stat.size, self.stat.modified) == (other.stat.size, other.stat.modified),
        }
    }
}

/// Turns transitions into effects.
pub(crate) struct Describer<'a> {
    pub places: &'a Places,
    /// Takes secrets out of a text. That comes before a diff, which would break up a secret of several lines.
    pub mask: &'a dyn Fn(String) -> String,
}

impl Describer<'_> {
    fn text(&self, path: &str, snapshot: &Snapshot, limit: usize) -> Option<String> {
        let bytes = snapshot.bytes.as_ref().filter(|bytes| bytes.len() <= limit && !is_credential(path))?;
        let text = std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
        Some((self.mask)(text.to_owned()))
    }

    fn content(&self, path: &str, snapshot: &Snapshot) -> FileContent {
        if snapshot.stat.directory {
            return FileContent { folder: true, ..FileContent::default() };
        }
        let digest = snapshot.bytes.as_ref().map(|bytes| short_digest(bytes));
        FileContent { folder: false, size: snapshot.stat.size, digest, text: self.text(path, snapshot, SHOWN_BYTES) }
    }

    fn change(&self, path: &str, before: &Snapshot, after: &Snapshot) -> Effect {
        let diff = self.text(path, before, MAX_DIFFED).zip(self.text(path, after, MAX_DIFFED)).map(|(old, new)| {
            let mut lines = similar::TextDiff::configure();
            lines
                .timeout(std::time::Duration::from_millis(50))
                .diff_lines(&old, &new)
                .unified_diff()
                .context_radius(2)
                .to_string()
        });
        let diff = diff.filter(|diff| diff.len() <= SHOWN_BYTES);
        Effect::Change { path: self.places.contract(path), content: self.content(path, after), diff }
    }

    /// In the order of their paths.
    pub fn effects(&self, paths: &BTreeMap<String, Transition>) -> Vec<Effect> {
        let mut renames = file_renames(paths);
        let implied = add_folder_renames(paths, &mut renames);
        let targets: BTreeSet<&str> = renames.values().copied().collect();
        let mut effects = Vec::new();
        for (path, transition) in paths {
            let shown = || self.places.contract(path);
            match (&transition.before, &transition.after) {
                (Some(before), None) => match renames.get(path.as_str()) {
                    Some(&to) => {
                        if !implied.contains(path.as_str()) {
                            effects.push(Effect::Rename { path: shown(), to: self.places.contract(to) });
                        }
                        let after = paths[to].after.as_ref().filter(|after| !before.is_same(after));
                        effects.extend(after.map(|after| self.change(to, before, after)));
                    }
                    None => effects.push(Effect::Delete { path: shown(), content: self.content(path, before) }),
                },
                (None, Some(_)) if targets.contains(path.as_str()) => {}
                // What was made in a new folder says that the folder was made too.
                (None, Some(after)) if after.stat.directory && holds_anything(paths, path) => {}
                (None, Some(after)) => {
                    effects.push(Effect::Create { path: shown(), content: self.content(path, after) })
                }
                (Some(before), Some(after)) if before.stat.directory != after.stat.directory => {
                    effects.push(Effect::Delete { path: shown(), content: self.content(path, before) });
                    effects.push(Effect::Create { path: shown(), content: self.content(path, after) });
                }
                (Some(before), Some(after)) if !before.is_same(after) => effects.push(self.change(path, before, after)),
                _ => {}
            }
        }
        effects
    }
}

fn below<'a>(
    paths: &'a BTreeMap<String, Transition>,
    folder: &str,
) -> impl Iterator<Item = (&'a String, &'a Transition)> + use<'a> {
    // '0' is the character after '/'.
    paths.range(format!("{folder}/")..format!("{folder}0"))
}

fn holds_anything(paths: &BTreeMap<String, Transition>, folder: &str) -> bool {
    below(paths, folder).any(|(_, inner)| inner.after.is_some())
}

fn is_folder(snapshot: &Option<Snapshot>) -> bool {
    snapshot.as_ref().is_some_and(|snapshot| snapshot.stat.directory)
}

/// Adds each folder that is gone, and all of whose content is in a new one under the same names.
/// Answers with the paths whose rename that of their folder implies.
fn add_folder_renames<'a>(
    paths: &'a BTreeMap<String, Transition>,
    renames: &mut BTreeMap<&'a str, &'a str>,
) -> BTreeSet<&'a str> {
    let new_folder = |path: &str| {
        let (path, transition) = paths.get_key_value(path)?;
        (transition.before.is_none() && is_folder(&transition.after)).then_some(path.as_str())
    };
    let seen_to_move: BTreeMap<&str, &str> =
        paths.iter().filter_map(|(to, moved)| Some((moved.moved_from.as_deref()?, to.as_str()))).collect();
    let mut implied = BTreeSet::new();
    for (from, _) in paths.iter().filter(|(_, folder)| is_folder(&folder.before) && folder.after.is_none()) {
        if implied.contains(from.as_str()) {
            continue;
        }
        let content = || below(paths, from).filter(|(_, inner)| inner.before.is_some());
        let by_content =
            || content().find_map(|(path, _)| renames.get(path.as_str())?.strip_suffix(&path[from.len()..]));
        let Some(to) = by_content().or(seen_to_move.get(from.as_str()).copied()).and_then(new_folder) else { continue };
        let partner = |(path, inner): (&'a String, &Transition)| {
            let wanted = format!("{to}{}", &path[from.len()..]);
            let found =
                if is_folder(&inner.before) { new_folder(&wanted) } else { renames.get(path.as_str()).copied() };
            Some((path.as_str(), found.filter(|found| *found == wanted)?))
        };
        if let Some(pairs) = content().map(partner).collect::<Option<Vec<_>>>() {
            implied.extend(pairs.iter().map(|(path, _)| *path));
            renames.extend(pairs);
            renames.insert(from, to);
        }
    }
    implied
}

/// Pairs files that are gone with files that are new: those that were seen to move, and then those with the same content.
fn file_renames(paths: &BTreeMap<String, Transition>) -> BTreeMap<&str, &str> {
    fn file(snapshot: &Option<Snapshot>) -> Option<&Snapshot> {
        snapshot.as_ref().filter(|snapshot| !snapshot.stat.directory)
    }
    let is_gone = |transition: &Transition| file(&transition.before).is_some() && transition.after.is_none();
    let mut pairs = BTreeMap::new();
    let mut unexplained = Vec::new();
    for (to, transition) in
        paths.iter().filter(|(_, transition)| transition.before.is_none() && file(&transition.after).is_some())
    {
        match transition.moved_from.as_deref().filter(|from| paths.get(*from).is_some_and(is_gone)) {
            Some(from) if !pairs.contains_key(from) => drop(pairs.insert(from, to.as_str())),
            _ => unexplained.push((to, transition)),
        }
    }
    let mut gone: BTreeMap<&Bytes, Vec<&str>> = BTreeMap::new();
    for (from, transition) in
        paths.iter().filter(|(from, transition)| is_gone(transition) && !pairs.contains_key(from.as_str()))
    {
        if let Some(bytes) = file(&transition.before).and_then(|before| before.bytes.as_ref()) {
            gone.entry(bytes).or_default().push(from);
        }
    }
    let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    for (to, transition) in unexplained {
        let Some(bytes) = file(&transition.after).and_then(|after| after.bytes.as_ref()) else { continue };
        let Some(sources) = gone.get_mut(bytes) else { continue };
        let alike = sources.iter().position(|from| name(to).starts_with(&name(from)));
        // Empty files are all the same, so only a name links them.
        if let Some(at) = alike.or((!bytes.is_empty() && !sources.is_empty()).then_some(0)) {
            pairs.insert(sources.remove(at), to.as_str());
        }
    }
    pairs
}
