use toolcrib_format::SKILL_FILE;
use toolcrib_format::Severity::Warning;

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "thin-docs",
    phase: Phase::Docs,
    finds: "Finds a `SKILL.md` of 500 characters or fewer, or one without Overview, Core Capabilities, \
        Implementation Pattern and Usage Examples.",
    reason: "Reviewers and agents read this page before they read the code.",
    fix: "Add the missing sections. For a spec, Toolcrib writes them.",
    check,
};

const SECTIONS: [&str; 4] = ["Overview", "Core Capabilities", "Implementation Pattern", "Usage Examples"];

fn check(subject: &Subject, notes: &mut Notes) {
    let body = &subject.skill.body;
    let headings: Vec<String> = body.lines().filter(|line| line.starts_with('#')).map(str::to_lowercase).collect();
    let absent = |section: &&str| !headings.iter().any(|heading| heading.contains(&section.to_lowercase()));
    let missing: Vec<&str> = SECTIONS.into_iter().filter(absent).collect();
    if !missing.is_empty() {
        notes.add(Warning, SKILL_FILE, 1, format!("the docs lack these sections: {}", missing.join(", ")));
    }
    if body.trim().chars().count() <= 500 {
        notes.add(Warning, SKILL_FILE, 1, "the docs are no longer than 500 characters");
    }
}
