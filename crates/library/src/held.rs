//! Asking a person before a call changes anything: marking tools, holding calls, and answering them.

use std::fs::File;
use std::time::Duration;

use serde_json::json;
use toolcrib_format::{Ask, AuditAction, ChangeKind, HeldAnswer, HeldCall, SkillName};
use toolcrib_store::{HeldRow, Tx};

use crate::{Authority, Error, ErrorCode, Library, Result, log_failure, next_change};

const LONGEST_REASON: usize = 2000;

/// A call's open question. It is withdrawn when this is dropped, or its process ends.
pub struct Question {
    library: Library,
    pub id: i64,
    expires_at: toolcrib_format::Millis,
    /// Held for as long as the question is open, which shows other processes that it is.
    lock: Option<File>,
}

fn lock_name(id: i64) -> String {
    format!("held-{id}")
}

impl Question {
    /// Waits for a person. None if nobody answers in time.
    pub async fn answer(mut self) -> Result<Option<HeldAnswer>> {
        let mut changes = self.library.changes();
        loop {
            let row = self.library.read(|db| Ok(db.held(Some(self.id))?))?.pop();
            let left = self.expires_at - toolcrib_store::now();
            if left <= 0 || row.is_none_or(|row| row.answer.is_some()) {
                return self.close();
            }
            let longest = Duration::from_millis(left.min(1000) as u64);
            next_change(&mut changes, longest, |change| change.kind == ChangeKind::Held).await;
        }
    }

    fn close(&mut self) -> Result<Option<HeldAnswer>> {
        let Some(_lock) = self.lock.take() else { return Ok(None) };
        self.library.forget_held(self.id)
    }
}

impl Drop for Question {
    fn drop(&mut self) {
        log_failure("withdrawing a held call", self.close());
    }
}

impl Library {
    /// Has a tool's calls wait for a person, or no longer.
    pub fn set_ask(&self, _: &Authority, name: &str, ask: Ask) -> Result<()> {
        let (skill, _) = self.live(name)?;
        self.write(|tx| self.set_ask_in(tx, &skill, ask))
    }

    /// The same within a transaction, such as that of an approval.
    pub fn set_ask_in(&self, tx: &Tx, skill: &SkillName, ask: Ask) -> Result<()> {
        if ask == Ask::Calls(0) {
            return Err(Error::new(ErrorCode::InvalidInput, "the number of calls to ask about is 1 or more"));
        }
        let mut tool =
            tx.live(skill)?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{skill} is no longer live")))?;
        tool.overrides.ask = ask;
        tx.configure_tool(skill, &tool)?;
        self.audit_in(tx, AuditAction::Setting, skill.as_str(), json!({"ask": ask}))
    }

    /// Counts a call that a person allowed, for a tool that asks about so many.
    pub fn count_allowed_call(&self, skill: &SkillName) -> Result<()> {
        self.write(|tx| {
            let Some(mut tool) = tx.live(skill)?.filter(|tool| matches!(tool.overrides.ask, Ask::Calls(_))) else {
                return Ok(());
            };
            tool.overrides.ask = tool.overrides.ask.counted_down();
            Ok(tx.configure_tool(skill, &tool)?)
        })
    }

    /// Puts a call before a person. Its `id` is given here.
    pub fn hold(&self, skill: &SkillName, call: &HeldCall) -> Result<Question> {
        self.write(|tx| {
            let id = tx.add_held(skill, call)?;
            let lock = Some(self.home().lock(&lock_name(id))?);
            Ok((id, lock))
        })
        .map(|(id, lock)| Question { library: self.clone(), id, expires_at: call.expires_at, lock })
    }

    fn forget_held(&self, id: i64) -> Result<Option<HeldAnswer>> {
        let answer = self.write(|tx| Ok(tx.remove_held(id)?))?;
        // Another process may have deleted it first.
        let _ = std::fs::remove_file(self.home().lock_path(&lock_name(id)));
        Ok(answer)
    }

    /// Those that still wait. One whose process has ended is forgotten.
    fn waiting(&self, only: Option<i64>) -> Result<Vec<HeldRow>> {
        let mut waiting = Vec::new();
        for row in self.read(|db| Ok(db.held(only)?))? {
            if self.home().try_lock(&lock_name(row.call.id))?.is_some() {
                self.forget_held(row.call.id)?;
            } else if row.answer.is_none() {
                waiting.push(row);
            }
        }
        Ok(waiting)
    }

    /// The calls that wait for a person, oldest first.
    pub fn held(&self, _: &Authority) -> Result<Vec<HeldCall>> {
        Ok(self.waiting(None)?.into_iter().map(|row| row.call).collect())
    }

    pub fn count_held(&self) -> Result<u32> {
        Ok(self.waiting(None)?.len() as u32)
    }

    /// Answers with the call. `chat` names the client in whose chat the answer was given, if it was.
    pub fn answer_held(&self, _: &Authority, id: i64, mut answer: HeldAnswer, chat: Option<&str>) -> Result<HeldCall> {
        let gone = || {
            Error::new(ErrorCode::WrongState, format!("no call waits under the id {id}"))
                .hint("It was answered, ran out of time or was stopped. `toolcrib held` lists those that wait.")
        };
        if let HeldAnswer::Deny { reason } = &mut answer {
            *reason = self.secret_values()?.masked(toolcrib_format::document::clip(reason.trim(), LONGEST_REASON));
        }
        self.waiting(Some(id))?;
        self.write(|tx| {
            let HeldRow { skill, call, .. } =
                tx.held(Some(id))?.pop().filter(|row| row.answer.is_none()).ok_or_else(gone)?;
            tx.answer_held(id, &answer)?;
            let mut detail = json!({"held": id, "run": call.run, "caller": call.caller});
            if let Some(chat) = chat {
                detail["chat"] = chat.into();
            }
            if let HeldAnswer::Deny { reason } = &answer {
                detail["reason"] = reason.as_str().into();
            }
            let action =
                if matches!(answer, HeldAnswer::Deny { .. }) { AuditAction::DenyCall } else { AuditAction::AllowCall };
            self.audit_in(tx, action, skill.as_str(), detail)?;
            if answer == HeldAnswer::Always && !call.is_trial && tx.live(&skill)?.is_some() {
                self.set_ask_in(tx, &skill, Ask::Off)?;
            }
            Ok(call)
        })
    }
}
