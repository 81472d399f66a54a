//! The live tools: finding them, reading them, and what a person sets for each.

use serde_json::json;
use toolcrib_format::document::clip;
use toolcrib_format::{AuditAction, CallName, Digest, Skill, SkillName, nearest};
use toolcrib_store::{LiveTool, Tx};

use crate::{Authority, Error, ErrorCode, Library, Result};

impl Library {
    /// The live skill that `name` names, itself or by one of its functions.
    pub fn live(&self, name: &str) -> Result<(SkillName, LiveTool)> {
        let skill = CallName::parse(name).ok().map(|name| name.skill);
        if let Some(skill) = &skill
            && let Some(tool) = self.read(|db| Ok(db.live(skill)?))?
        {
            return Ok((skill.clone(), tool));
        }
        let catalog = self.catalog()?;
        // A very long name is served shortened, so it cannot be taken apart.
        if let Some(entry) = catalog.values().find(|entry| {
            entry.card.skill.owner().is_none() && entry.card.functions.iter().any(|function| function.served_as == name)
        }) {
            return Ok((entry.card.skill.clone(), entry.tool.clone()));
        }
        let shown = self.shown()?;
        let known = catalog.values().filter(|entry| shown(entry)).flat_map(|entry| entry.callable_names());
        let waiting = skill.map(|skill| self.read(|db| Ok(db.open_proposal(&skill)?))).transpose()?.flatten();
        let hint = match (waiting, nearest(name, known).as_slice()) {
            (Some(id), _) => format!("Its proposal, {id}, is not approved yet."),
            (None, []) => "Search the library, or propose it.".to_owned(),
            (None, near) => format!("Did you mean {}?", near.join(" or ")),
        };
        Err(Error::new(ErrorCode::NotFound, format!("no tool is named {}", clip(name, 100))).hint(hint))
    }

    /// Reads an approved or proposed skill from the store, never from a folder.
    pub fn skill(&self, name: &SkillName, digest: &Digest) -> Result<Skill> {
        Ok(Skill::read(name.clone(), self.read(|db| Ok(db.bundle(digest)?))?)?)
    }

    pub fn is_disabled(&self, name: &str) -> bool {
        self.live(name).is_ok_and(|(_, tool)| !tool.enabled)
    }

    /// Changes what is set for a tool in this library, with an audit entry.
    pub(crate) fn configure(
        &self,
        name: &str,
        change: impl FnOnce(&Tx, &SkillName, &mut LiveTool) -> Result<()>,
    ) -> Result<()> {
        let (skill, _) = self.live(name)?;
        self.write(|tx| {
            let mut tool = tx
                .live(&skill)?
                .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{skill} is no longer live")))?;
            change(tx, &skill, &mut tool)?;
            tx.forget_results(&skill)?;
            Ok(tx.configure_tool(&skill, &tool)?)
        })?;
        self.mirror_or_log(&skill);
        Ok(())
    }

    pub fn set_enabled(&self, _: &Authority, name: &str, enabled: bool) -> Result<()> {
        self.configure(name, |tx, skill, tool| {
            tool.enabled = enabled;
            self.audit_in(
                tx,
                if enabled { AuditAction::Enable } else { AuditAction::Disable },
                skill.as_str(),
                json!({"version": tool.version}),
            )
        })
    }

    /// Lets a native tool run with all of the user's rights where this machine cannot confine it, or takes that back.
    pub fn set_unconfined(&self, _: &Authority, name: &str, allowed: bool) -> Result<()> {
        let (skill, live) = self.live(name)?;
        if allowed && self.skill(&skill, &live.digest)?.runtime() != Some(toolcrib_format::Runtime::NativePython) {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{name} is not a native tool, so it always runs in the sandbox"),
            ));
        }
        self.configure(name, |tx, skill, tool| {
            tool.overrides.unconfined = allowed;
            let action = if allowed { AuditAction::Grant } else { AuditAction::Revoke };
            self.audit_in(tx, action, skill.as_str(), json!({"permission": "unconfined"}))
        })
    }

    /// Turning it off also erases the arguments and results that were kept.
    pub fn set_recording(&self, _: &Authority, name: &str, recording: bool) -> Result<()> {
        self.configure(name, |tx, skill, tool| {
            tool.recording = recording;
            if !recording {
                tx.forget_calls(skill)?;
                crate::retention::forget_compared_calls(tx, skill)?;
            }
            self.audit_in(tx, AuditAction::Setting, skill.as_str(), json!({"recording": recording}))
        })?;
        self.sweep_kept_changes()?;
        if recording || self.shared.store.scrub()? {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::Unavailable,
            "recording is off, but the erased calls stay in the database's log while another program reads it",
        )
        .hint("Turn it off again when that has ended."))
    }
}
