//! A tool as a row of the library, and in full.

use toolcrib_format::{Bundle, Lock, RunKind, RunState, Version};
use toolcrib_store::UsageRow;

use super::catalog::Entry;
use super::effective_permissions;
use crate::review::{file_diffs, render_docs};
use crate::views::{DayUsage, ToolDetail, ToolSummary, Usage};
use crate::{Error, ErrorCode, Result, RunFilter, Workbench};

/// By the nearest rank.
pub(crate) fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    sorted.get(((share * sorted.len() as f64).ceil() as usize).saturating_sub(1)).copied()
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

impl Workbench {
    /// In the order of their names.
    pub fn tools(&self) -> Result<Vec<ToolSummary>> {
        let rows = self.read(|db| Ok(db.usage_of_all()?))?;
        Ok(self.catalog()?.iter().map(|(skill, entry)| summary(entry, rows.get(skill.as_str()))).collect())
    }

    pub fn tool_summary(&self, name: &str) -> Result<ToolSummary> {
        let (skill, _) = self.live(name)?;
        let row = self.read(|db| Ok(db.usage(&skill)?))?;
        self.catalog()?
            .get(&skill)
            .map(|entry| summary(entry, row.as_ref()))
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{skill} is no longer live")))
    }

    /// With no `version`, the live one.
    pub fn tool(&self, name: &str, version: Option<Version>) -> Result<ToolDetail> {
        let (name, live) = self.live(name)?;
        let version = version.unwrap_or(live.version);
        let digest = self.digest_of(&name, version)?;
        let loaded = self.load(&name, &digest)?;
        let (skill, versions, dependents) =
            (&loaded.program.skill, self.history(name.as_str())?, self.dependents(&name)?);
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
        self.read(|db| {
            Ok(ToolDetail {
                version,
                live_version: live.version,
                digest,
                enabled: live.enabled,
                recording: live.recording,
                unconfined: live.overrides.unconfined,
                cannot_confine: (skill.runtime() == Some(toolcrib_format::Runtime::NativePython))
                    .then(|| self.shared.sandbox.cannot_confine())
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
                folder: self.folder_of(db, &name)?.display().to_string(),
                open_proposal: db.open_proposal(&name)?,
                card,
            })
        })
    }
}
