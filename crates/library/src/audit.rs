//! Writing, reading, checking and exporting the audit.

use serde_json::Value;
use toolcrib_format::{AuditAction, AuditEntry, AuditVerdict};
use toolcrib_store::{AuditFilter, Tx};

use crate::{Actor, Library, Result};

impl Library {
    /// Adds an entry in this actor's name.
    pub fn audit_in(&self, tx: &Tx, action: AuditAction, subject: &str, detail: Value) -> Result<()> {
        self.audit_as(tx, &self.actor, action, subject, detail)
    }

    /// Adds an entry, with no secret's value in it.
    pub fn audit_as(
        &self,
        tx: &Tx,
        actor: &Actor,
        action: AuditAction,
        subject: &str,
        mut detail: Value,
    ) -> Result<()> {
        let secrets = self.secret_values()?;
        // Its own keys are Toolcrib's words, and `redacted` holds digests that must stay whole.
        for (_, value) in detail.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "redacted") {
            *value = secrets.masked(value.take());
        }
        Ok(tx.audit(&secrets.masked(actor.to_string()), action, &secrets.masked(subject.to_owned()), detail)?)
    }

    /// Newest first.
    pub fn audit(&self, filter: &AuditFilter) -> Result<Vec<AuditEntry>> {
        self.read(|db| Ok(db.audit_entries(filter)?))
    }

    pub fn verify_audit(&self) -> Result<AuditVerdict> {
        self.read(|db| Ok(db.verify_audit()?))
    }

    /// The whole chain as JSON Lines, oldest first.
    pub fn export_audit(&self) -> Result<String> {
        let entries = self.audit(&AuditFilter { limit: u32::MAX, ..AuditFilter::default() })?;
        entries.iter().rev().map(|entry| Ok(serde_json::to_string(entry)? + "\n")).collect()
    }
}
