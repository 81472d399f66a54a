//! Two bundles, line by line, with the changed words marked.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::TextDiff;
use toolcrib_format::{Bundle, MANIFEST, Skill};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub status: FileStatus,
    /// The newer text; null for a removed or a binary file.
    pub text: Option<String>,
    pub binary: bool,
    /// Every line of both sides, in order.
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Removed,
    Modified,
    Same,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DiffLine {
    /// Null on an added line.
    pub old: Option<u32>,
    /// Null on a removed line.
    pub new: Option<u32>,
    pub text: String,
    /// The changed words, as start and end in UTF-16 units.
    pub marks: Vec<(u32, u32)>,
}

/// Past this, a diff is still right but may not be the shortest.
const BUDGET: Duration = Duration::from_millis(500);

/// Every file of either side: the entry, other code, the manifest, tests, and then the rest.
pub fn file_diffs(old: &Bundle, new: &Bundle, skill: Option<&Skill>) -> Vec<FileDiff> {
    let entry = skill.and_then(|skill| skill.manifest.as_ref()).map(|manifest| manifest.entry.as_str());
    let mut paths: Vec<&str> = old.paths().chain(new.paths()).collect::<BTreeSet<_>>().into_iter().collect();
    paths.sort_by_key(|path| match path {
        _ if entry == Some(path) => 0,
        _ if Skill::is_test_file(path) => 3,
        _ if [".py", ".js", ".mjs", ".sh"].iter().any(|ending| path.ends_with(ending)) => 1,
        &MANIFEST => 2,
        _ => 4,
    });
    let deadline = Instant::now() + BUDGET;
    paths.into_iter().map(|path| file_diff(path, old.get(path), new.get(path), deadline)).collect()
}

fn file_diff(path: &str, old: Option<&[u8]>, new: Option<&[u8]>, deadline: Instant) -> FileDiff {
    let status = match (old, new) {
        (None, _) => FileStatus::Added,
        (_, None) => FileStatus::Removed,
        _ if old == new => FileStatus::Same,
        _ => FileStatus::Modified,
    };
    let (before, after) = (as_text(old), as_text(new));
    let binary = after.is_none() || new.is_none() && before.is_none();
    let lines =
        if binary { Vec::new() } else { diff_lines(before.unwrap_or_default(), after.unwrap_or_default(), deadline) };
    FileDiff { path: path.to_owned(), status, text: new.and(after).map(str::to_owned), binary, lines }
}

fn as_text(bytes: Option<&[u8]>) -> Option<&str> {
    str::from_utf8(bytes.unwrap_or_default()).ok().map(|text| text.strip_prefix('\u{feff}').unwrap_or(text))
}

fn diff_lines(before: &str, after: &str, deadline: Instant) -> Vec<DiffLine> {
    // Split here and not by the library, which would also end a line at a lone carriage return and so hide it.
    let (before, after): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
    let diff = TextDiff::configure().deadline(deadline).diff_slices(&before, &after);
    let mut lines = Vec::new();
    for change in diff.ops().iter().flat_map(|op| diff.iter_inline_changes_deadline(op, Some(deadline))) {
        let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
        let (mut text, mut marks, mut at) = (String::new(), Vec::new(), 0);
        for (changed, part) in change.values() {
            let end = at + part.encode_utf16().count() as u32;
            marks.extend(changed.then_some((at, end)));
            text += part;
            at = end;
        }
        lines.push(DiffLine { old: number(change.old_index()), new: number(change.new_index()), text, marks });
    }
    lines
}
