//! Calls that wait for a person, and that person's answers.

use toolcrib_format::{ChangeKind, HeldAnswer, HeldCall, SkillName};

use crate::columns::{Columns, Json};
use crate::{Db, Result, Tx};

pub struct HeldRow {
    pub skill: SkillName,
    pub call: HeldCall,
    /// Until the call's process has taken it.
    pub answer: Option<HeldAnswer>,
}

impl Db<'_> {
    /// Every held call, or `only` that one. Oldest first.
    pub fn held(&self, only: Option<i64>) -> Result<Vec<HeldRow>> {
        let sql = "SELECT id, skill, entry, answer FROM held WHERE ?1 IS NULL OR id = ?1 ORDER BY id";
        self.all(sql, [only], |row| {
            Ok(HeldRow {
                skill: row.word(1)?,
                call: HeldCall { id: row.get(0)?, ..row.json(2)? },
                answer: row.json(3)?,
            })
        })
    }
}

impl Tx<'_> {
    /// Answers with its id.
    pub fn add_held(&self, skill: &SkillName, call: &HeldCall) -> Result<i64> {
        self.execute("INSERT INTO held (skill, entry) VALUES (?, ?)", (skill.as_str(), Json(call)))?;
        let id = self.last_id();
        self.changed(ChangeKind::Held, id).map(|()| id)
    }

    pub fn answer_held(&self, id: i64, answer: &HeldAnswer) -> Result<()> {
        self.execute("UPDATE held SET answer = ? WHERE id = ?", (Json(answer), id))?;
        self.changed(ChangeKind::Held, id)
    }

    /// Answers with the answer that it had, if it had one.
    pub fn remove_held(&self, id: i64) -> Result<Option<HeldAnswer>> {
        let answer = self.held(Some(id))?.pop().and_then(|row| row.answer);
        self.execute("DELETE FROM held WHERE id = ?", [id])?;
        self.changed(ChangeKind::Held, id).map(|()| answer)
    }
}
