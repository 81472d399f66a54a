//! What a tool may touch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CallName, FolderRule, HostRule, NetRule, Problem};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Permissions {
    pub read: Vec<FolderRule>,
    /// Folders that it may write, and so also read.
    pub write: Vec<FolderRule>,
    /// Folders in which it may make new files, and neither read, change nor delete those that are there.
    pub create: Vec<FolderRule>,
    pub net: Vec<NetRule>,
    /// Each `host:port`, for other protocols than HTTP.
    pub tcp: Vec<HostRule>,
    /// A secret's name, and the hosts that it may be sent to.
    pub secrets: BTreeMap<String, Vec<HostRule>>,
    /// Secrets whose real value it gets in its environment.
    pub reveal: Vec<String>,
    pub tools: Vec<String>,
    pub knowledge: Vec<String>,
    pub model: bool,
    pub native: bool,
    /// It may read the conversation that it is called in.
    pub history: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SafetyLevel {
    #[default]
    Safe,
    Cautious,
    Dangerous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PermissionKind {
    Read,
    Write,
    Create,
    Net,
    Tcp,
    Secrets,
    Reveal,
    Tools,
    Knowledge,
    Model,
    Native,
    History,
}

/// One entry of a set of permissions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Permission {
    pub kind: PermissionKind,
    pub value: String,
}

impl std::fmt::Display for Permission {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", crate::document::word(&self.kind), self.value)
    }
}

impl PermissionKind {
    /// Whether a person can grant and revoke it in one library, with no new version.
    pub fn is_grantable(self) -> bool {
        matches!(self, Self::Read | Self::Write | Self::Create | Self::Net | Self::Tcp)
    }
}

impl Permission {
    pub fn new(kind: PermissionKind, value: impl ToString) -> Self {
        Self { kind, value: value.to_string() }
    }

    /// The line of `tool.yaml` that declares this.
    pub fn manifest_line(&self) -> String {
        let kind = crate::document::word(&self.kind);
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match (self.kind, self.value.split_once(" to ")) {
            (PermissionKind::Model | PermissionKind::Native | PermissionKind::History, _) => {
                format!("permissions: {{{kind}: true}}")
            }
            (PermissionKind::Secrets, Some((name, host))) => {
                format!("permissions: {{secrets: {{{name}: [{}]}}}}", quoted(host))
            }
            _ => format!("permissions: {{{kind}: [{}]}}", quoted(&self.value)),
        }
    }
}

impl Permissions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn safety_level(&self) -> SafetyLevel {
        match (self.native, self.is_empty()) {
            (true, _) => SafetyLevel::Dangerous,
            (_, true) => SafetyLevel::Safe,
            _ => SafetyLevel::Cautious,
        }
    }

    pub fn entries(&self) -> Vec<Permission> {
        use PermissionKind::*;
        let mut entries = Vec::new();
        entries.extend(self.read.iter().map(|rule| Permission::new(Read, rule)));
        entries.extend(self.write.iter().map(|rule| Permission::new(Write, rule)));
        entries.extend(self.create.iter().map(|rule| Permission::new(Create, rule)));
        entries.extend(self.net.iter().map(|rule| Permission::new(Net, rule)));
        entries.extend(self.tcp.iter().map(|rule| Permission::new(Tcp, rule)));
        for (name, hosts) in &self.secrets {
            entries.extend(hosts.iter().map(|host| Permission::new(Secrets, format!("{name} to {host}"))));
        }
        entries.extend(self.reveal.iter().map(|name| Permission::new(Reveal, name)));
        entries.extend(self.tools.iter().map(|name| Permission::new(Tools, name)));
        entries.extend(self.knowledge.iter().map(|name| Permission::new(Knowledge, name)));
        entries.extend(self.model.then(|| Permission::new(Model, true)));
        entries.extend(self.native.then(|| Permission::new(Native, true)));
        entries.extend(self.history.then(|| Permission::new(History, true)));
        entries
    }

    pub fn from_entries(entries: impl IntoIterator<Item = Permission>) -> Result<Self, Problem> {
        let mut set = Self::default();
        for entry in entries.into_iter().collect::<std::collections::BTreeSet<_>>() {
            let value = entry.value;
            match entry.kind {
                PermissionKind::Read => set.read.push(value.try_into()?),
                PermissionKind::Write => set.write.push(value.try_into()?),
                PermissionKind::Create => set.create.push(value.try_into()?),
                PermissionKind::Net => set.net.push(value.try_into()?),
                PermissionKind::Tcp => set.tcp.push(value.try_into()?),
                PermissionKind::Reveal => set.reveal.push(value),
                PermissionKind::Secrets => {
                    let (name, host) = value.split_once(" to ").unwrap_or((&value, ""));
                    set.secrets.entry(name.to_owned()).or_default().push(host.to_owned().try_into()?);
                }
                PermissionKind::Tools => set.tools.push(value),
                PermissionKind::Knowledge => set.knowledge.push(value),
                PermissionKind::Model => set.model = true,
                PermissionKind::Native => set.native = true,
                PermissionKind::History => set.history = true,
            }
        }
        Ok(set)
    }

    /// The entries of this set that `other` lacks.
    pub fn beyond(&self, other: &Self) -> Vec<Permission> {
        let theirs = other.entries();
        self.entries().into_iter().filter(|entry| !theirs.contains(entry)).collect()
    }

    /// Whether this set allows all that `entry` does, by that entry or a wider one.
    pub fn includes(&self, entry: &Permission) -> bool {
        let within = |rules: &[FolderRule]| rules.iter().any(|rule| rule.covers(&entry.value));
        let is_narrower = match entry.kind {
            PermissionKind::Read => within(&self.read) || within(&self.write),
            PermissionKind::Write => within(&self.write),
            PermissionKind::Create => within(&self.create) || within(&self.write),
            PermissionKind::Net => NetRule::try_from(entry.value.clone())
                .is_ok_and(|wanted| self.net.iter().any(|rule| rule.includes(&wanted))),
            _ => false,
        };
        // A credential file is opened only by an entry that names it.
        is_narrower
            && !crate::credentials::is_credential(&entry.value)
            && !crate::credentials::is_git_hook(&entry.value)
            || self.entries().contains(entry)
    }

    /// Each secret that it needs, to send or to see.
    pub fn secret_names(&self) -> std::collections::BTreeSet<&String> {
        self.secrets.keys().chain(&self.reveal).collect()
    }

    /// The folders and files that it names, for any use.
    pub fn folders(&self) -> impl Iterator<Item = &FolderRule> {
        self.read.iter().chain(&self.write).chain(&self.create)
    }

    /// Whether it can overwrite or delete anything, here or elsewhere. What another tool may do is not known here.
    pub fn can_destroy(&self) -> bool {
        let sends = !self.net.iter().all(NetRule::only_reads) || !self.tcp.is_empty();
        !self.write.is_empty() || sends || !self.tools.is_empty() || self.native
    }

    /// Whether it can change anything beyond the tool's own state.
    pub fn can_change(&self) -> bool {
        self.can_destroy() || !self.create.is_empty() || !self.knowledge.is_empty()
    }

    /// The entry of `tools` that allows a call of `name`: the function itself, or its whole skill.
    pub fn tool_entry(&self, name: &CallName) -> Option<&String> {
        self.tools.iter().find(|entry| {
            CallName::parse(entry)
                .is_ok_and(|allowed| allowed == *name || allowed.function.is_none() && allowed.skill == name.skill)
        })
    }

    /// Checks that a secret's name can be an environment variable.
    pub fn check_secret_name(name: &str) -> Result<(), Problem> {
        let legal = name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if legal {
            return Ok(());
        }
        Err(Problem::new(
            format!("{name:?} cannot name a secret"),
            "Use up to 64 letters, digits and _, such as API_TOKEN.",
        ))
    }

    pub fn validate(&self) -> Result<(), Problem> {
        for (name, hosts) in &self.secrets {
            Self::check_secret_name(name).map_err(|problem| problem.under("secrets"))?;
            if hosts.is_empty() {
                let fix = format!("List them: {name}: [api.example.com].");
                return Err(Problem::new(format!("{name} names no host that it may be sent to"), fix).under("secrets"));
            }
        }
        if let Some(rule) = self.tcp.iter().find(|rule| rule.port().is_none()) {
            return Err(Problem::new(format!("{rule} has no port"), format!("Write it like {rule}:5432.")).under("tcp"));
        }
        self.reveal
            .iter()
            .try_for_each(|name| Self::check_secret_name(name).map_err(|problem| problem.under("reveal")))?;
        self.tools.iter().try_for_each(|name| CallName::parse(name).map(drop).map_err(|problem| problem.under("tools")))
    }
}
