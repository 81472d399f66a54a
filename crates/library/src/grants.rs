//! Folders and hosts that a person adds to or takes from one tool, in this library only.

use serde_json::json;
use toolcrib_format::{AuditAction, Permission, PermissionKind, Permissions};
use toolcrib_store::Overrides;
use toolcrib_system::RealPath;

use crate::{Authority, Error, ErrorCode, Library, Result};

pub fn effective_permissions(declared: &Permissions, overrides: &Overrides) -> Permissions {
    if overrides.granted.is_empty() && overrides.revoked.is_empty() {
        return declared.clone();
    }
    let entries = declared
        .entries()
        .into_iter()
        .filter(|entry| !overrides.revoked.contains(entry))
        .chain(overrides.granted.iter().cloned());
    // Each entry was checked when it was stored. If one no longer reads, the tool gets nothing rather than too much.
    Permissions::from_entries(entries).unwrap_or_default()
}

impl Library {
    /// The entry as a manifest would hold it. A relative folder starts from the project.
    fn normal(&self, permission: &Permission) -> Result<Permission> {
        let (places, mut permission) = (&self.shared.places, permission.clone());
        match permission.kind {
            PermissionKind::Read | PermissionKind::Write | PermissionKind::Create => {
                let full = places.expand(&permission.value);
                if places.too_wide(&full) && !permission.value.starts_with("$PROJECT") {
                    return Err(Error::new(
                        ErrorCode::Refused,
                        format!("{full} is or holds the whole home folder, which no tool is given"),
                    )
                    .hint("Name a folder within it."));
                }
                if toolcrib_format::Places::on_host(&full).starts_with(self.home().path()) {
                    return Err(Error::new(
                        ErrorCode::Refused,
                        format!("{full} belongs to Toolcrib itself, so no tool is given it"),
                    ));
                }
                if !permission.value.starts_with(['~', '$']) && !std::path::Path::new(&permission.value).is_absolute() {
                    permission.value = full;
                }
            }
            PermissionKind::Net | PermissionKind::Tcp => {}
            _ => {
                return Err(Error::new(ErrorCode::InvalidInput, "only folders and hosts are granted and revoked")
                    .hint("Anything else takes a new version."));
            }
        }
        let alone = Permissions::from_entries([permission])?;
        alone.validate()?;
        Ok(alone.entries().remove(0))
    }

    /// The sandbox would refuse each use of such a grant.
    fn refuse_link_to_library(&self, permission: &Permission) -> Result<()> {
        let is_path = matches!(permission.kind, PermissionKind::Read | PermissionKind::Write | PermissionKind::Create);
        let path = toolcrib_format::Places::on_host(&self.shared.places.expand(&permission.value));
        if is_path && path.real_path().is_ok_and(|real| real.starts_with(self.home().path())) {
            let message = format!("{} leads to a folder of Toolcrib itself, so no tool is given it", permission.value);
            return Err(Error::new(ErrorCode::Refused, message));
        }
        Ok(())
    }

    fn change_grants(
        &self,
        name: &str,
        permissions: &[Permission],
        action: AuditAction,
        change: fn(&mut Overrides, &[Permission], Permission) -> Result<()>,
    ) -> Result<Permissions> {
        let (skill, live) = self.live(name)?;
        let declared = self.skill(&skill, &live.digest)?.permissions();
        let (places, entries) = (&self.shared.places, declared.entries());
        let mut effective = Permissions::default();
        self.configure(name, |tx, skill, tool| {
            for permission in permissions {
                let permission = self.normal(permission)?;
                if action == AuditAction::Grant {
                    self.refuse_link_to_library(&permission)?;
                }
                // A shell expands `~` before the command sees it, and `$PROJECT` is awkward to type.
                let same = |known: &&Permission| {
                    known.kind == permission.kind
                        && (known.value.starts_with('~')
                            || known.value.starts_with('$') && action == AuditAction::Revoke)
                        && places.expand(&known.value) == permission.value
                };
                let permission =
                    entries.iter().chain(&tool.overrides.granted).find(same).cloned().unwrap_or(permission.clone());
                self.audit_in(tx, action, skill.as_str(), json!({"permission": permission.to_string()}))?;
                change(&mut tool.overrides, &entries, permission)?;
            }
            effective = effective_permissions(&declared, &tool.overrides);
            Ok(())
        })?;
        Ok(effective)
    }

    /// Answers with what the tool may now touch.
    pub fn grant(&self, _: &Authority, name: &str, permissions: &[Permission]) -> Result<Permissions> {
        self.change_grants(name, permissions, AuditAction::Grant, |overrides, declared, permission| {
            overrides.revoked.retain(|revoked| *revoked != permission);
            if !declared.contains(&permission) && !overrides.granted.contains(&permission) {
                overrides.granted.push(permission);
            }
            Ok(())
        })
    }

    pub fn revoke(&self, _: &Authority, name: &str, permissions: &[Permission]) -> Result<Permissions> {
        self.change_grants(name, permissions, AuditAction::Revoke, |overrides, declared, permission| {
            if !declared.contains(&permission) && !overrides.granted.contains(&permission) {
                let held: Vec<String> = declared
                    .iter()
                    .chain(&overrides.granted)
                    .filter(|held| !overrides.revoked.contains(held))
                    .map(ToString::to_string)
                    .collect();
                let hint = if held.is_empty() {
                    "It has no permissions.".to_owned()
                } else {
                    format!("It has: {}.", held.join(", "))
                };
                return Err(Error::new(ErrorCode::NotFound, format!("the tool does not have {permission}")).hint(hint));
            }
            overrides.granted.retain(|granted| *granted != permission);
            if declared.contains(&permission) && !overrides.revoked.contains(&permission) {
                overrides.revoked.push(permission);
            }
            Ok(())
        })
    }
}
