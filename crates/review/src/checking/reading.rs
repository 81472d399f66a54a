//! The phases that only read: structure, docs, syntax and security.

use std::collections::HashMap;

use toolcrib_checks::{Phase, RULES, Setting, Subject};
use toolcrib_format::{CheckName, CheckStatus, Evidence, Finding, Origin, Severity, Skill, WaivedFinding};
use toolcrib_library::{REMOVED_SECRET, Result, count};

use super::Checker;

fn located(finding: &Finding) -> String {
    format!("{}:{}: {}. {}", finding.file, finding.line, finding.message.trim_end_matches('.'), finding.fix)
}

/// Says where a stored secret's value was taken out of the files when they were filed, if one was.
fn removed_secret(skill: &Skill) -> Option<String> {
    skill.bundle.files().iter().find_map(|(path, bytes)| {
        let at = memchr::memmem::find(bytes, REMOVED_SECRET.as_bytes())?;
        let line = memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1;
        Some(format!(
            "{path}:{line}: it held the value of a stored secret, which was taken out. Declare the secret under \
             `permissions: {{secrets: ...}}`, and read it from the environment."
        ))
    })
}

fn verdict(phase: Phase, evidence: &Evidence) -> (CheckStatus, String) {
    let in_phase = |finding: &&Finding| RULES.iter().any(|rule| rule.id == finding.rule && rule.phase == phase);
    let standing: Vec<&Finding> =
        evidence.findings.iter().filter(in_phase).filter(|finding| finding.severity > Severity::Info).collect();
    let waived = evidence.waived.iter().map(|waived| &waived.finding).filter(in_phase).count();
    match (standing.iter().min_by_key(|finding| std::cmp::Reverse(finding.severity)), standing.len()) {
        (Some(only), 1) => (CheckStatus::Warned, format!("{}:{}: {}", only.file, only.line, only.message)),
        (Some(worst), all) => (
            CheckStatus::Warned,
            format!("{}:{}: {}; and {}", worst.file, worst.line, worst.message, count(all - 1, "more finding")),
        ),
        _ if waived > 0 => (CheckStatus::Passed, format!("{} waived", count(waived, "finding"))),
        _ => (CheckStatus::Passed, "nothing found".to_owned()),
    }
}

/// Sets aside the findings that a person waived. `waivers` holds the reason and the person, by fingerprint. A failure stands.
pub(crate) fn apply_waivers(evidence: &mut Evidence, waivers: &HashMap<String, (String, String)>) {
    for finding in std::mem::take(&mut evidence.findings) {
        match waivers.get(&finding.fingerprint).cloned() {
            Some((reason, by)) => evidence.waived.push(WaivedFinding { finding, reason, by }),
            None => evidence.findings.push(finding),
        }
    }
    for phase in Phase::ALL {
        let (status, detail) = verdict(phase, evidence);
        if let Some(check) =
            evidence.checks.iter_mut().find(|check| check.name == phase.check() && check.status != CheckStatus::Failed)
        {
            (check.status, check.detail) = (status, detail);
        }
    }
}

impl Checker {
    pub(super) fn novelty(&mut self, skill: &Skill, is_new_version: bool) -> Result<()> {
        const REPEATS_FROM: f64 = 0.75;
        if is_new_version {
            self.conclude(CheckName::Novelty, CheckStatus::Skipped, "it is a version of a live tool");
            return Ok(());
        }
        match self
            .reviews
            .discovery
            .similar(&self.reviews.runner, skill)?
            .into_iter()
            .find(|other| other.score >= REPEATS_FROM)
        {
            Some(other) => {
                let detail = format!(
                    "it nearly duplicates the live tool {} ({:.0}% similar): use that, or propose its next version",
                    other.name,
                    other.score * 100.0
                );
                self.conclude(CheckName::Novelty, CheckStatus::Warned, detail);
            }
            None => self.conclude(CheckName::Novelty, CheckStatus::Passed, "no live tool is much like it"),
        }
        Ok(())
    }

    pub fn read(&mut self, skill: &Skill, origin: &Origin) -> Result<()> {
        let (library, waivers) = self.reviews.library().read(|db| Ok((db.live_names()?, db.waivers(&skill.name)?)))?;
        let (subject, setting) = (Subject::new(skill), Setting { library, claimed_safety: origin.claimed_safety });
        for phase in Phase::ALL {
            self.begin(phase.name());
            let report = subject.check(phase, &setting);
            self.evidence.findings.extend(report.findings);
            apply_waivers(&mut self.evidence, &waivers);
            let removed_secret = (phase == Phase::Security).then(|| removed_secret(skill)).flatten();
            let (status, detail) = match removed_secret.or(report.fatal.as_ref().map(located)) {
                Some(fatal) => (CheckStatus::Failed, fatal),
                None => verdict(phase, &self.evidence),
            };
            self.conclude(phase.check(), status, detail);
        }
        Ok(())
    }
}
