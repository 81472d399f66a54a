//! A tool as a row of the library, and in full.

use serde::Serialize;
use serde_json::Value;
use toolcrib_format::{
    Bundle, Card, Digest, Function, Limits, Lock, LockedPackage, Millis, Permission, Permissions, ProposalId, RunKind,
    RunState, RunSummary, Runtime, Version,
};
use toolcrib_library::Entry;
use toolcrib_library::{Error, ErrorCode, Result, VersionSummary, effective_permissions, percentile};
use toolcrib_review::{FileDiff, file_diffs, render_docs};
use toolcrib_store::{RunFilter, UsageRow};
use ts_rs::TS;

use crate::Tools;

/// A row of the library.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolSummary {
    pub name: String,
    pub description: String,
    pub version: Version,
    pub enabled: bool,
    /// Null for a skill of instructions only.
    pub runtime: Option<Runtime>,
    pub tags: Vec<String>,
    pub category: Option<String>,
    pub safety_level: toolcrib_format::SafetyLevel,
    /// Such as `net: api.example.com`.
    pub permissions: Vec<String>,
    /// The names that its functions are served under.
    pub functions: Vec<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Usage {
    pub calls: u64,
    /// From 0 to 1.
    pub success_rate: Option<f64>,
    /// Seconds.
    pub mean: Option<f64>,
    pub median: Option<f64>,
    pub p95: Option<f64>,
    pub last_used: Option<Millis>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolDetail {
    /// Its `permissions` are those that this version declares.
    #[serde(flatten)]
    pub card: Card,
    pub version: Version,
    pub live_version: Version,
    pub digest: Digest,
    pub enabled: bool,
    pub recording: bool,
    /// A person allowed it to run where it cannot be confined.
    pub unconfined: bool,
    /// Whether its permissions let it change anything, so that asking first is of use.
    pub can_change: bool,
    pub ask: toolcrib_format::Ask,
    /// For a native tool: why this machine cannot confine it.
    pub cannot_confine: Option<String>,
    /// The declared permissions after this library's grants and revocations.
    pub effective_permissions: Permissions,
    pub granted: Vec<Permission>,
    pub revoked: Vec<Permission>,
    pub limits: Limits,
    pub packages: Vec<LockedPackage>,
    /// The functions with their examples, in the order of `functions`.
    pub manifest_functions: Vec<Function>,
    /// The MCP definition of each, in the same order.
    pub definitions: Vec<Value>,
    pub docs_html: String,
    pub files: Vec<FileDiff>,
    /// Newest first.
    pub versions: Vec<VersionSummary>,
    pub usage: Usage,
    /// Days of the last thirty that had calls, oldest first.
    pub daily: Vec<DayUsage>,
    /// Newest first.
    pub ratings: Vec<toolcrib_format::Rating>,
    pub recent_failures: Vec<RunSummary>,
    pub dependents: Vec<String>,
    pub folder: String,
    pub open_proposal: Option<ProposalId>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DayUsage {
    /// The start of the day, in UTC.
    pub day: Millis,
    pub calls: u64,
    pub failures: u64,
    pub median: f64,
    pub p95: f64,
}

fn usage(row: Option<&UsageRow>) -> Usage {
    let Some(row) = row else { return Usage::default() };
    let mut recent: Vec<f64> = row.recent.iter().copied().map(f64::from).collect();
    recent.sort_by(f64::total_cmp);
    Usage {
        calls: row.calls as u64,
        success_rate: Some(1.0 - row.failures as f64 / row.calls as f64),
        mean: Some(row.seconds / row.calls as f64),
        median: percentile(&recent, 0.5),
        p95: percentile(&recent, 0.95),
        last_used: Some(row.last_used),
    }
}

fn summary(Entry { tool, card, .. }: &Entry, row: Option<&UsageRow>) -> ToolSummary {
    let permissions = effective_permissions(&card.permissions, &tool.overrides);
    ToolSummary {
        name: card.name.clone(),
        description: card.description.clone(),
        version: tool.version,
        enabled: tool.enabled,
        runtime: card.runtime,
        tags: card.tags.clone(),
        category: card.category.clone(),
        safety_level: permissions.safety_level(),
        permissions: permissions.entries().iter().map(ToString::to_string).collect(),
        functions: card.functions.iter().map(|function| function.served_as.clone()).collect(),
        usage: usage(row),
    }
}

impl Tools {
    /// In the order of their names.
    pub fn list(&self) -> Result<Vec<ToolSummary>> {
        let rows = self.library().read(|db| Ok(db.usage_of_all()?))?;
        Ok(self.library().catalog()?.iter().map(|(skill, entry)| summary(entry, rows.get(skill.as_str()))).collect())
    }

    pub fn tool_summary(&self, name: &str) -> Result<ToolSummary> {
        let (skill, _) = self.library().live(name)?;
        let row = self.library().read(|db| Ok(db.usage(&skill)?))?;
        self.library()
            .catalog()?
            .get(&skill)
            .map(|entry| summary(entry, row.as_ref()))
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{skill} is no longer live")))
    }

    /// With no `version`, the live one.
    pub fn tool(&self, name: &str, version: Option<Version>) -> Result<ToolDetail> {
        let (name, live) = self.library().live(name)?;
        let version = version.unwrap_or(live.version);
        let digest = self.library().digest_of(&name, version)?;
        let loaded = self.runner.load(&name, &digest)?;
        let (skill, versions, dependents) =
            (&loaded.program.skill, self.library().history(name.as_str())?, self.library().dependents(&name)?);
        let card = skill.card();
        let effective = effective_permissions(&card.permissions, &live.overrides);
        let day = |row: UsageRow| {
            let Usage { median, p95, .. } = usage(Some(&row));
            DayUsage {
                day: row.day,
                calls: row.calls as u64,
                failures: row.failures as u64,
                median: median.unwrap_or(0.0),
                p95: p95.unwrap_or(0.0),
            }
        };
        let failures = RunFilter {
            tool: Some(name.to_string()),
            kind: Some(RunKind::Call),
            state: Some(RunState::Failed),
            before: None,
            limit: 10,
        };
        self.library().read(|db| {
            Ok(ToolDetail {
                version,
                live_version: live.version,
                digest,
                enabled: live.enabled,
                recording: live.recording,
                unconfined: live.overrides.unconfined,
                can_change: effective.can_change(),
                ask: live.overrides.ask,
                cannot_confine: (skill.runtime() == Some(toolcrib_format::Runtime::NativePython))
                    .then(|| self.runner.sandbox().cannot_confine())
                    .flatten(),
                granted: live.overrides.granted,
                revoked: live.overrides.revoked,
                limits: skill.limits(),
                packages: Lock::of(&skill.bundle)?.packages,
                manifest_functions: skill.functions().to_vec(),
                definitions: card.functions.iter().map(|function| function.definition(&effective)).collect(),
                effective_permissions: effective,
                docs_html: render_docs(&skill.body),
                files: file_diffs(&Bundle::default(), &skill.bundle, Some(skill)),
                versions,
                usage: usage(db.usage(&name)?.as_ref()),
                daily: db.daily_usage(&name, 30)?.into_iter().map(day).collect(),
                ratings: db.ratings(Some(&name))?.into_iter().map(|(_, rating)| rating).collect(),
                recent_failures: db.runs(&failures)?,
                dependents,
                folder: self.library().folder_of(db, &name)?.display().to_string(),
                open_proposal: db.open_proposal(&name)?,
                card,
            })
        })
    }
}
