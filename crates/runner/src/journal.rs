//! The call journal: a call is noted in a file before it runs, so that it reaches the audit even if its process dies,
//! or cannot write to the database.
//!
//! Each running call holds the lock on one slot, a file whose first line is its entry. A blank line means that the slot is free.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::PathBuf;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{AuditAction, CallResult, Millis, RunId, SkillName, Status, Version, codes};
use toolcrib_library::{Actor, Error, ErrorCode, Result};
use toolcrib_store::Tx;

use crate::Runner;

const MAX_IDLE_SLOTS: usize = 4;

pub(crate) struct CallJournal {
    folder: PathBuf,
    /// Slots that this process has locked, and no call uses.
    idle: Mutex<Vec<Slot>>,
}

struct Slot {
    number: u32,
    file: File,
}

/// What the audit will say of a call.
#[derive(Serialize, Deserialize)]
struct Entry {
    id: i64,
    actor: String,
    skill: SkillName,
    function: String,
    version: Version,
    started_at: Millis,
    #[serde(default)]
    dry_run: bool,
    status: Status,
    error: Option<String>,
}

/// A call that is not in the audit yet. If this is dropped, any process may audit it.
pub(crate) struct PendingCall {
    slot: Slot,
    entry: Entry,
}

impl Slot {
    fn write(&self, line: &[u8]) -> io::Result<()> {
        let mut file = &self.file;
        file.rewind()?;
        file.write_all(&[line, b"\n"].concat())
    }

    /// None if the slot is free. A line that was cut short belongs to a call that never started.
    fn entry(&self) -> io::Result<Option<Entry>> {
        let (mut file, mut line) = (&self.file, Vec::new());
        file.rewind()?;
        BufReader::new(file).read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line).ok())
    }
}

impl CallJournal {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, idle: Mutex::default() }
    }

    /// None while another call or process holds it.
    fn try_lock(&self, number: u32) -> io::Result<Option<Slot>> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(number.to_string()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Slot { number, file })),
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            Err(std::fs::TryLockError::Error(error)) => Err(error),
        }
    }

    fn free_slot(&self) -> io::Result<Slot> {
        if let Some(slot) = self.idle.lock().pop() {
            return Ok(slot);
        }
        std::fs::create_dir_all(&self.folder)?;
        let mut number = 0;
        loop {
            if let Some(slot) = self.try_lock(number)?
                && slot.entry()?.is_none()
            {
                return Ok(slot);
            }
            number += 1;
        }
    }

    /// The calls that their processes left.
    fn abandoned(&self) -> io::Result<Vec<PendingCall>> {
        let mut calls = Vec::new();
        for number in (0..).take_while(|number: &u32| self.folder.join(number.to_string()).exists()) {
            if let Some(slot) = self.try_lock(number)?
                && let Some(entry) = slot.entry()?
            {
                calls.push(PendingCall { slot, entry });
            }
        }
        calls.sort_by_key(|call| call.entry.started_at);
        Ok(calls)
    }

    /// Frees the slot of a call that is in the audit. If this fails, the database still knows that it is.
    pub fn finish(&self, call: PendingCall) {
        let mut idle = self.idle.lock();
        if call.slot.write(b"").is_ok() && idle.len() < MAX_IDLE_SLOTS {
            idle.push(call.slot);
        }
    }
}

impl PendingCall {
    pub fn set_outcome(&mut self, result: &CallResult) {
        self.entry.status = result.status;
        self.entry.error = result.code().map(str::to_owned);
    }

    /// Writes the entry as it now stands to its slot.
    pub fn save(&self) -> Result<()> {
        Ok(self.slot.write(&serde_json::to_vec(&self.entry)?)?)
    }
}

impl Runner {
    /// Fails if the call could not be audited later, and so must not run.
    pub(crate) fn begin_call(
        &self,
        skill: &SkillName,
        function: &str,
        version: Version,
        dry_run: bool,
    ) -> Result<PendingCall> {
        let entry = Entry {
            id: getrandom::u64().map_err(|error| io::Error::other(error.to_string()))? as i64,
            actor: self.library.actor().to_string(),
            skill: skill.clone(),
            function: function.to_owned(),
            version,
            started_at: toolcrib_store::now(),
            dry_run,
            status: Status::Error,
            error: Some(codes::INTERRUPTED.to_owned()),
        };
        let journal = &self.shared.journal;
        let begun = journal.free_slot().map_err(Error::from).and_then(|slot| {
            let call = PendingCall { slot, entry };
            call.save().map(|()| call)
        });
        begun.map_err(|error| {
            let message = format!("the call was not made, since it could not be audited: {}", error.message);
            Error { code: ErrorCode::Storage, message, ..error }.in_file(&journal.folder)
        })
    }

    /// Adds the call's entry to the audit. With no `run`, the entry is late, and says when the call started.
    pub(crate) fn audit_call(&self, tx: &Tx, call: &PendingCall, run: Option<RunId>) -> Result<()> {
        let entry = &call.entry;
        let mut detail: Value = json!({
            "function": entry.function,
            "version": entry.version,
            "run": run,
            "status": entry.status,
            "error": entry.error,
        });
        if entry.dry_run {
            detail["dry_run"] = true.into();
        }
        if run.is_none() {
            detail["started_at"] = entry.started_at.into();
        }
        self.library.audit_as(tx, &Actor::parse(&entry.actor), AuditAction::Call, entry.skill.as_str(), detail)?;
        Ok(tx.mark_call_audited(call.slot.number, entry.id)?)
    }

    /// Audits the calls whose process ended, or could not write, before it had done so.
    pub fn audit_interrupted_calls(&self) -> Result<()> {
        for call in self.shared.journal.abandoned()? {
            self.library.write(|tx| match tx.is_call_audited(call.slot.number, call.entry.id)? {
                true => Ok(()),
                false => self.audit_call(tx, &call, None),
            })?;
            call.slot.write(b"")?;
        }
        Ok(())
    }
}
