use toolcrib_format::Severity::Warning;
use toolcrib_format::{FIXED_TOOLS, SKILL_FILE};

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "lookalike-name",
    phase: Phase::Security,
    finds: "Finds a name that poses as another tool's: the same but for look-alike characters, separators or one \
        slip of the keys.",
    reason: "An agent or a reviewer may take it for the tool that they trust.",
    fix: "Choose a name that stands apart, or propose a new version of the other tool.",
    check,
};

fn check(subject: &Subject, notes: &mut Notes) {
    let name = &subject.skill.name;
    let library = &notes.setting.library;
    if library.iter().any(|other| name.is(other)) {
        return;
    }
    let own = shape(name.as_str());
    let others = library.iter().map(String::as_str).chain(FIXED_TOOLS);
    let posed: Vec<String> = others
        .filter(|other| poses(&own, &shape(other)) && !numbered_alike(name.as_str(), other))
        .take(3)
        .map(str::to_owned)
        .collect();
    for other in posed {
        notes.add(Warning, SKILL_FILE, 2, format!("the name {name} can be mistaken for {other}"));
    }
}

/// How a name looks at a glance.
fn shape(name: &str) -> String {
    name.replace(['-', '_'], "")
        .replace("rn", "m")
        .replace("vv", "w")
        .replace('0', "o")
        .replace(['1', 'i'], "l")
        .replace('5', "s")
}

/// Two letters swapped, or one added or dropped within. A changed letter or ending usually makes another word.
fn poses(own: &str, other: &str) -> bool {
    if own.len().abs_diff(other.len()) > 1 || own.len().min(other.len()) < 7 {
        return own == other;
    }
    let ends_differ = own.starts_with(other) || other.starts_with(own) || own.ends_with(other) || other.ends_with(own);
    let changed = own.len() == other.len() && strsim::hamming(own, other) == Ok(1);
    own == other || strsim::osa_distance(own, other) == 1 && !ends_differ && !changed
}

/// Such as `sha1-sum` and `sha256-sum`.
fn numbered_alike(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    letters(one) == letters(other)
}
