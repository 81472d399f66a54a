//! Files as a unified diff.

use toolcrib_review::{DiffLine, FileDiff, FileStatus};

const CONTEXT: usize = 3;

pub fn unified(files: &[FileDiff]) -> String {
    files.iter().filter(|file| file.status != FileStatus::Same).map(one_file).collect()
}

fn one_file(file: &FileDiff) -> String {
    let (lines, mut text) = (&file.lines, format!("--- a/{0}\n+++ b/{0}\n", file.path));
    let changed = |line: &DiffLine| line.old.is_none() || line.new.is_none();
    if !lines.iter().any(changed) {
        return text
            + if file.binary { "The bytes differ.\n" } else { "Only line endings or a byte order mark differ.\n" };
    }
    let shown: Vec<usize> = (0..lines.len())
        .filter(|at| lines[at.saturating_sub(CONTEXT)..lines.len().min(at + CONTEXT + 1)].iter().any(changed))
        .collect();
    for run in shown.chunk_by(|at, next| at + 1 == *next) {
        let hunk = &lines[run[0]..run[0] + run.len()];
        let range = |side: fn(&DiffLine) -> Option<u32>| {
            format!("{},{}", hunk.iter().find_map(side).unwrap_or(0), hunk.iter().filter_map(side).count())
        };
        text += &format!("@@ -{} +{} @@\n", range(|line| line.old), range(|line| line.new));
        for line in hunk {
            text += &format!(
                "{}{}\n",
                if line.old.is_none() {
                    '+'
                } else if line.new.is_none() {
                    '-'
                } else {
                    ' '
                },
                line.text
            );
        }
    }
    text
}
