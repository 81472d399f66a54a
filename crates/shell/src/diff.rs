//! `diff` of two files. The interpreter's own takes no notice of line endings.

use std::ops::Range;

use bashkit::{Builtin, BuiltinContext, ExecResult};
use similar::{DiffTag, TextDiff};

use crate::exact::{read, unsupported};
use crate::refusals::Refusals;

pub(crate) struct Diff(pub Refusals);

/// Line numbers as the normal format writes them. An empty range is the line before it.
fn numbers(range: &Range<usize>) -> String {
    if range.len() > 1 { format!("{},{}", range.start + 1, range.end) } else { range.end.to_string() }
}

fn quoted(mark: char, lines: &[&str]) -> String {
    let ending = |line: &str| if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
    lines.iter().map(|line| format!("{mark} {line}{}", ending(line))).collect()
}

fn normal_format(old: &[&str], new: &[&str]) -> String {
    let hunk = |(tag, from, to): (DiffTag, Range<usize>, Range<usize>)| {
        let (letter, rule) = match tag {
            DiffTag::Equal => return String::new(),
            DiffTag::Delete => ('d', ""),
            DiffTag::Insert => ('a', ""),
            DiffTag::Replace => ('c', "---\n"),
        };
        let head = format!("{}{letter}{}\n", numbers(&from), numbers(&to));
        head + &quoted('<', &old[from]) + rule + &quoted('>', &new[to])
    };
    similar::capture_diff_slices(similar::Algorithm::Myers, old, new).iter().map(|op| hunk(op.as_tag_tuple())).collect()
}

#[async_trait::async_trait]
impl Builtin for Diff {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let (options, files): (Vec<&str>, Vec<&str>) =
            context.args.iter().map(String::as_str).partition(|word| word.starts_with('-') && *word != "-");
        let has = |names: &[&str]| options.iter().any(|option| names.contains(option));
        let is_known = |option: &&str| ["--", "-u", "--unified", "-q", "--brief"].contains(option);
        let (true, [from, to]) = (options.iter().all(is_known), &files[..]) else {
            return unsupported(&self.0, "diff takes two files here, and only -u or -q".to_owned());
        };
        let (old, new) = match (read(&context, from).await, read(&context, to).await) {
            (Ok(old), Ok(new)) => (old, new),
            (Err(error), _) => return Ok(ExecResult::err(format!("diff: {from}: {error}\n"), 2)),
            (_, Err(error)) => return Ok(ExecResult::err(format!("diff: {to}: {error}\n"), 2)),
        };
        let printed = match (str::from_utf8(&old), str::from_utf8(&new)) {
            _ if old == new => return Ok(ExecResult::ok("")),
            _ if has(&["-q", "--brief"]) => format!("Files {from} and {to} differ\n"),
            _ if old.contains(&0) || new.contains(&0) => format!("Binary files {from} and {to} differ\n"),
            (Ok(old), Ok(new)) if has(&["-u", "--unified"]) => {
                TextDiff::from_lines(old, new).unified_diff().header(from, to).to_string()
            }
            (Ok(old), Ok(new)) => {
                let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
                normal_format(&old, &new)
            }
            _ => return unsupported(&self.0, "diff shows only UTF-8 text here; use -q".to_owned()),
        };
        Ok(ExecResult { exit_code: 1, ..ExecResult::ok(printed) })
    }
}
