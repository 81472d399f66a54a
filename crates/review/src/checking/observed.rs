//! Declared permissions against those that the host saw used.

use toolcrib_format::{Access, CheckName, CheckStatus, Observed, Permissions};

use super::Checker;
use super::narrowing::narrowed;

impl Checker {
    pub(super) fn observed(&mut self, declared: &Permissions) {
        let mut accesses: Vec<Access> = Vec::new();
        for access in std::mem::take(&mut self.accesses) {
            let is_first_use = accesses.iter().all(|other| other.manifest_line != access.manifest_line);
            if is_first_use || accesses.len() < 300 && !accesses.contains(&access) {
                accesses.push(access);
            }
        }
        let (mut unused, mut narrowest) = (Vec::new(), Vec::new());
        for entry in declared.entries() {
            let line = entry.manifest_line();
            let uses: Vec<&Access> =
                accesses.iter().filter(|access| access.allowed && access.manifest_line == line).collect();
            unused.extend(uses.is_empty().then(|| entry.to_string()));
            narrowest.extend(narrowed(&entry, &uses, &self.deeds));
        }
        let refused: Vec<&str> =
            accesses.iter().filter(|access| !access.allowed).map(|access| access.target.as_str()).take(5).collect();
        let mut parts = Vec::new();
        parts.extend(
            (!refused.is_empty()).then(|| format!("it reached for what it does not declare: {}", refused.join(", "))),
        );
        parts.extend((!unused.is_empty()).then(|| format!("no example or test used: {}", unused.join(", "))));
        match parts.is_empty() {
            true if declared.is_empty() => self.conclude(
                CheckName::Permissions,
                CheckStatus::Passed,
                "it asks for nothing, and reached for nothing",
            ),
            true => self.conclude(
                CheckName::Permissions,
                CheckStatus::Passed,
                "it used each permission, and reached for no other",
            ),
            false => self.conclude(CheckName::Permissions, CheckStatus::Warned, parts.join("; ")),
        }
        self.evidence.observed = Observed {
            accesses,
            unused,
            narrowest: Permissions::from_entries(narrowest).unwrap_or_else(|_| declared.clone()),
        };
    }
}
