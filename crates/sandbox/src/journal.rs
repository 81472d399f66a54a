//! What the host saw of one job, within fixed caps.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use parking_lot::Mutex;
use toolcrib_format::document::clip;
use toolcrib_format::{Access, CallError, Permission, PermissionKind, RunEvent, codes};

use crate::Services;
use crate::effects::EffectLog;
use crate::recording::Recorder;

const KEPT_OUTPUT: usize = 64 << 10;
/// A tool that prints more than this is stopped.
pub(crate) const MAX_OUTPUT: usize = 16 << 20;
const MAX_ADDITIONAL: usize = 1 << 20;
const KEPT_WARNINGS: usize = 50;
const KEPT_ACCESSES: usize = 200;
const KEPT_DENIALS: usize = 50;
const COUNTED_ACCESSES: usize = 1 << 20;

pub(crate) struct Journal {
    services: Arc<dyn Services>,
    pub notes: Mutex<Notes>,
    pub effects: EffectLog,
    /// For a real call whose reads are kept.
    pub recorder: Option<Recorder>,
}

#[derive(Default)]
pub(crate) struct Notes {
    output: Vec<u8>,
    pub printed: usize,
    streamed: usize,
    pub warnings: Vec<String>,
    pub accesses: Vec<Access>,
    /// A hash of each access that found no room in `accesses`.
    omitted_accesses: HashSet<u64>,
    pub last_denial: Option<CallError>,
    pub missing_fixture: Option<String>,
    /// The `http` fixtures that answer once, and have.
    pub spent_fixtures: Vec<usize>,
    pub memory: u64,
    pub seconds: f64,
    pub metadata: crate::ResultMetadata,
    pub undo: Vec<crate::job::UndoStep>,
}

impl Notes {
    pub fn logs(&self) -> String {
        let mut logs = String::from_utf8_lossy(&self.output).into_owned();
        if self.printed > self.output.len() {
            logs += &format!("\n[{} more bytes of output were dropped]", self.printed - self.output.len());
        }
        logs
    }
}

impl Journal {
    pub fn new(services: Arc<dyn Services>, record: bool) -> Self {
        let recorder = record.then(|| Recorder::new(services.clone()));
        Self { effects: EffectLog::new(services.clone()), recorder, services, notes: Mutex::default() }
    }

    pub fn output(&self, bytes: &[u8]) -> Result<(), CallError> {
        let mut notes = self.notes.lock();
        notes.printed += bytes.len();
        let kept = &bytes[..bytes.len().min(KEPT_OUTPUT - notes.output.len())];
        notes.output.extend(kept);
        drop(notes);
        if !kept.is_empty() {
            self.services.event(RunEvent::Output { text: String::from_utf8_lossy(kept).into_owned() });
        }
        self.flooded().map_or(Ok(()), Err)
    }

    /// Partial output counts towards the limit on printing, and is not kept in the logs.
    pub fn stream(&self, text: String) -> Result<(), CallError> {
        self.notes.lock().streamed += text.len();
        self.services.event(RunEvent::Partial { text: clip(&text, KEPT_OUTPUT) });
        self.flooded().map_or(Ok(()), Err)
    }

    pub fn mark(&self, new: crate::ResultMetadata) -> Result<(), CallError> {
        let metadata = &mut self.notes.lock().metadata;
        (metadata.cache_s, metadata.break_loop) =
            (new.cache_s.or(metadata.cache_s), new.break_loop.or(metadata.break_loop));
        let Some(more) = new.additional else { return Ok(()) };
        let mut all = metadata.additional.take().unwrap_or_default();
        all.extend(more);
        let whole = serde_json::json!(all);
        if whole.to_string().len() > MAX_ADDITIONAL || toolcrib_format::document::check_depth(&whole).is_err() {
            return Err(crate::failed(format!("the additional data is too deep, or over {} MB", MAX_ADDITIONAL >> 20)));
        }
        metadata.additional = Some(all);
        Ok(())
    }

    /// Keeps what a job did that ran for this one, and whose events were already sent.
    pub fn adopt(&self, child: &crate::Outcome) {
        self.effects.extend(child.effects.iter().cloned());
        let mut notes = self.notes.lock();
        let kept = child.logs.len().min(KEPT_OUTPUT - notes.output.len());
        notes.output.extend(&child.logs.as_bytes()[..kept]);
        notes.printed += child.logs.len();
        for access in &child.accesses {
            if !notes.accesses.contains(access) && notes.accesses.len() < KEPT_ACCESSES + KEPT_DENIALS {
                notes.accesses.push(access.clone());
            }
        }
    }

    pub fn flooded(&self) -> Option<CallError> {
        let error = || {
            crate::failed(format!("the tool printed more than {} MB", MAX_OUTPUT >> 20))
                .suggest("Print less, and return the answer.")
        };
        let notes = self.notes.lock();
        (notes.printed + notes.streamed > MAX_OUTPUT).then(error)
    }

    pub fn warn(&self, message: &str) {
        let message = clip(message, 2000);
        let mut notes = self.notes.lock();
        if notes.warnings.len() < KEPT_WARNINGS && !notes.warnings.contains(&message) {
            notes.warnings.push(message.clone());
            self.services.event(RunEvent::Warning { message });
        }
    }

    /// Notes the peak, and reports it each time that it grows by another 8 MB past the first 32.
    pub fn memory(&self, bytes: u64) {
        let mut notes = self.notes.lock();
        if bytes >> 23 > (notes.memory >> 23).max(3) {
            self.services.event(RunEvent::Memory { bytes });
        }
        notes.memory = notes.memory.max(bytes);
    }

    pub fn missing_fixture(&self, what: &str) {
        self.notes.lock().missing_fixture.get_or_insert_with(|| clip(what, 300));
    }

    /// `kind` is what was done, and `permission` is what allowed it: a `write` grant also allows reading.
    pub fn allow(&self, kind: PermissionKind, target: &str, permission: &Permission) {
        self.note(Access { kind, target: clip(target, 300), allowed: true, manifest_line: permission.manifest_line() });
    }

    /// Records a refusal, and gives the error that names the manifest line that would allow it.
    pub fn deny(&self, target: &str, why: String, needed: &Permission) -> CallError {
        let line = needed.manifest_line();
        let grantable = needed.kind.is_grantable();
        let start = if grantable { "Have a person allow it with `toolcrib grant`, or propose" } else { "Propose" };
        self.refuse(needed.kind, target, why, &line, format!("{start} a version whose manifest has {line}"))
    }

    /// Records a refusal of something that no manifest can allow.
    pub fn forbid(&self, kind: PermissionKind, target: &str, why: String, suggestion: &str) -> CallError {
        self.refuse(kind, target, why, "", suggestion.to_owned())
    }

    fn refuse(&self, kind: PermissionKind, target: &str, why: String, line: &str, suggestion: String) -> CallError {
        self.note(Access { kind, target: clip(target, 300), allowed: false, manifest_line: clip(line, 400) });
        let error = CallError::new(codes::PERMISSION_DENIED, clip(&why, 600)).suggest(clip(&suggestion, 600));
        self.notes.lock().last_denial = Some(error.clone());
        error
    }

    /// Refusals and each permission's first use have room of their own, so that busy work cannot hide them.
    fn note(&self, access: Access) {
        let mut notes = self.notes.lock();
        let alike = || notes.accesses.iter().filter(|other| other.allowed == access.allowed);
        let room = match access.allowed {
            true => {
                alike().count() < KEPT_ACCESSES
                    || alike().all(|other| (&other.manifest_line, other.kind) != (&access.manifest_line, access.kind))
            }
            false => alike().count() < KEPT_DENIALS,
        };
        if notes.accesses.contains(&access) {
            return;
        }
        if room {
            notes.accesses.push(access.clone());
            self.services.event(RunEvent::Access { access });
        } else if notes.omitted_accesses.len() < COUNTED_ACCESSES {
            let hash = notes.omitted_accesses.hasher().hash_one((access.kind as u8, &access.target, access.allowed));
            notes.omitted_accesses.insert(hash);
        }
    }

    /// Ends the job's notes, and tells how many accesses they leave out.
    pub fn take_notes(&self) -> Notes {
        let notes = std::mem::take(&mut *self.notes.lock());
        if !notes.omitted_accesses.is_empty() {
            self.services.event(RunEvent::Omitted { accesses: notes.omitted_accesses.len() as u32, events: 0 });
        }
        notes
    }
}
