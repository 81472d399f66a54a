//! The check of a tree of skills, as text and as findings.

use std::path::Path;

use toolcrib_checks::SkillNote;
use toolcrib_format::document::word;
use toolcrib_format::{CheckStatus, Finding, MANIFEST, SKILL_FILE};
use toolcrib_library::count;
use toolcrib_workbench::{CheckedSkill, Concern, SkillChange, TreeReport};

use super::{Section, evidence, one_line, permissions, sections};

/// A path as git hosts write it.
pub fn folder(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Says which of the kinds that `--fail-on` named were found. Empty if none was.
pub fn failing_on(found: &[Concern]) -> String {
    let kinds: Vec<String> = found.iter().map(word).collect();
    if kinds.is_empty() { String::new() } else { format!("The check fails on: {}.", kinds.join(", ")) }
}

pub fn summary(tree: &TreeReport) -> String {
    let Some(base) = &tree.base else { return format!("{} checked.", count(tree.skills.len(), "skill")) };
    format!("Against {base:.12}: {} to review, {} unchanged.", count(tree.skills.len(), "skill"), tree.unchanged.len())
}

pub fn change(skill: &CheckedSkill) -> &'static str {
    match skill.change {
        SkillChange::New => "new",
        SkillChange::Changed => "changed",
        SkillChange::Affected => "uses a skill that changed",
        SkillChange::Removed => "removed",
    }
}

pub fn verdict(skill: &CheckedSkill) -> &'static str {
    match skill.change {
        SkillChange::Removed => "not checked",
        _ if skill.failed => "failed",
        _ => "passed",
    }
}

/// What the queue would flag.
pub fn flags(skill: &CheckedSkill) -> String {
    let uncompared = skill.not_compared.iter().map(|_| "not compared with its earlier version");
    skill.flags.iter().map(|flag| flag.text.as_str()).chain(uncompared).collect::<Vec<_>>().join(", ")
}

pub fn skill_sections(skill: &CheckedSkill) -> Vec<Section> {
    let is_read = skill.evidence.checks.len() > 1;
    let mut all = vec![
        Section::new("May touch", is_read.then(|| permissions(&skill.permissions))),
        Section::new("Take care", skill.cautions.clone()),
        Section::new("Not compared", skill.not_compared.clone()),
    ];
    all.extend(evidence::all_sections(&skill.evidence));
    all
}

pub fn text(tree: &TreeReport) -> String {
    let skills = tree.skills.iter().map(|skill| {
        format!(
            "== {} ({}): {}\n{}\n",
            one_line(&skill.name),
            change(skill),
            verdict(skill),
            sections(skill_sections(skill))
        )
    });
    skills.collect::<String>() + &summary(tree)
}

fn notes(skill: &CheckedSkill, file: &str) -> Vec<Finding> {
    let changes = &skill.evidence.changes;
    let failed = skill.evidence.checks.iter().filter(|check| check.status == CheckStatus::Failed);
    let mut notes: Vec<_> =
        failed.map(|check| (SkillNote::FailedCheck, format!("{}: {}", word(&check.name), check.detail))).collect();
    notes.extend(
        changes.permissions_added.iter().map(|added| (SkillNote::NewPermission, format!("It asks for {added}"))),
    );
    for (concern, note) in
        [(Concern::Behaviour, SkillNote::ChangedBehaviour), (Concern::Effects, SkillNote::ChangedEffects)]
    {
        if skill.concerns.contains(&concern) {
            let what = if skill.change == SkillChange::Removed { "it is removed".to_owned() } else { flags(skill) };
            notes.push((note, format!("{}: {what}", skill.name)));
        }
    }
    notes.into_iter().map(|(note, message)| note.finding(file, message)).collect()
}

/// For SARIF: each finding, failed check and change, with its skill's folder. `source` is the path that was checked.
pub fn findings(tree: &TreeReport, source: &Path) -> Vec<(String, Finding)> {
    let mut all = Vec::new();
    for skill in &tree.skills {
        let path = source.join(&skill.path);
        let (place, file) = match source.is_dir() {
            true => (folder(&path), if path.join(MANIFEST).exists() { MANIFEST } else { SKILL_FILE }.to_owned()),
            false => (String::new(), folder(source)),
        };
        let found = skill.evidence.findings.iter().cloned().chain(notes(skill, &file));
        all.extend(found.map(|finding| (place.clone(), finding)));
    }
    all
}
