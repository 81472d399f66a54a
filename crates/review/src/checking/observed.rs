//! Declared permissions against those that the host saw used.

use toolcrib_format::{Access, CheckName, CheckStatus, Observed, Permission, PermissionKind, Permissions, Places};

use super::Checker;

/// The deepest folder that holds both.
fn common_folder<'a>(one: &'a str, other: &str) -> &'a str {
    let mut folders = std::iter::successors(Some(one), |path| path.rsplit_once('/').map(|(parent, _)| parent));
    folders.find(|folder| Places::within(other, folder).is_some()).unwrap_or_default()
}

/// The least that would allow `uses`, all of which `declared` allowed.
fn narrowed(declared: &Permission, uses: &[&Access]) -> Vec<Permission> {
    match declared.kind {
        PermissionKind::Read | PermissionKind::Write => {
            let folder = |kind| {
                let targets = uses.iter().filter(|access| access.kind == kind).map(|access| access.target.as_str());
                let parents = targets.map(|target| target.rsplit_once('/').map_or(target, |(parent, _)| parent));
                let deepest = parents.reduce(common_folder)?;
                Some(if Places::within(deepest, &declared.value).is_some() { deepest } else { &declared.value })
            };
            let written = folder(PermissionKind::Write);
            let read = folder(PermissionKind::Read)
                .filter(|read| written.is_none_or(|written| Places::within(read, written).is_none()));
            let kinds = [(PermissionKind::Write, written), (PermissionKind::Read, read)];
            kinds.into_iter().filter_map(|(kind, folder)| Some(Permission::new(kind, folder?))).collect()
        }
        PermissionKind::Net if declared.value.starts_with('*') => {
            uses.iter().map(|access| Permission::new(declared.kind, &access.target)).collect()
        }
        _ => uses.iter().take(1).map(|_| declared.clone()).collect(),
    }
}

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
            narrowest.extend(narrowed(&entry, &uses));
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
