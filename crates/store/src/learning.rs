//! What search keeps and learns: vectors, requests that led to a call, and ratings.

use std::collections::HashMap;

use toolcrib_format::{ChangeKind, Digest, Millis, Rating, SkillName};

use crate::columns::{Columns, Json, floats, from_floats};
use crate::{Db, Result, Tx, now};

const LESSONS_PER_SKILL: u32 = 24;

impl Db<'_> {
    /// Changes whenever a vector, a lesson or a rating is added.
    pub fn learning_stamp(&self) -> Result<[Option<i64>; 3]> {
        let sql =
            "SELECT (SELECT max(rowid) FROM embeddings), (SELECT max(id) FROM lessons), (SELECT max(id) FROM ratings)";
        Ok(self.one(sql, [], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?]))?.unwrap_or_default())
    }

    pub fn embedding(&self, model: &str, text: &Digest) -> Result<Option<Vec<f32>>> {
        self.one("SELECT vector FROM embeddings WHERE model = ? AND text = ?", (model, text.as_str()), |row| {
            floats(row, 0)
        })
    }

    /// By the skill's name.
    pub fn lessons(&self) -> Result<HashMap<SkillName, Vec<String>>> {
        let mut lessons: HashMap<SkillName, Vec<String>> = HashMap::new();
        for (skill, request) in
            self.all("SELECT skill, request FROM lessons", [], |row| Ok((row.word(0)?, row.get(1)?)))?
        {
            lessons.entry(skill).or_default().push(request);
        }
        Ok(lessons)
    }

    /// Newest first; of every skill, or `only` one.
    pub fn ratings(&self, only: Option<&SkillName>) -> Result<Vec<(SkillName, Rating)>> {
        let sql = "SELECT skill, entry FROM ratings WHERE skill BETWEEN ? AND ? ORDER BY id DESC";
        self.all(sql, only.map_or(["", "~"], |name| [name.as_str(); 2]), |row| Ok((row.word(0)?, row.json(1)?)))
    }
}

impl Tx<'_> {
    pub fn put_embedding(&self, model: &str, text: &Digest, vector: &[f32]) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", (model, text.as_str(), from_floats(vector)))
            .map(drop)
    }

    pub fn note_search(&self, caller: &str, request: &str, hits: &[SkillName]) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)", (caller, request, Json(hits), now()))
            .map(drop)
    }

    /// The caller's last search, if it was after `since` and found this skill. It is given once.
    pub fn take_search(&self, caller: &str, skill: &SkillName, since: Millis) -> Result<Option<String>> {
        let sql = "DELETE FROM searches WHERE caller = ? AND at > ? AND instr(hits, json_quote(?)) RETURNING request";
        self.one(sql, (caller, since, skill.as_str()), |row| row.get(0))
    }

    pub fn add_lesson(&self, skill: &SkillName, request: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO lessons (skill, request) VALUES (?, ?)", (skill.as_str(), request))?;
        let sql = "DELETE FROM lessons WHERE skill = ?1 AND id NOT IN (SELECT id FROM lessons WHERE skill = ?1
            ORDER BY id DESC LIMIT ?2)";
        self.execute(sql, (skill.as_str(), LESSONS_PER_SKILL)).map(drop)
    }

    pub fn remove_lesson(&self, skill: &SkillName, request: &str) -> Result<()> {
        self.execute("DELETE FROM lessons WHERE skill = ? AND request = ?", (skill.as_str(), request)).map(drop)
    }

    /// Replaces the same rater's earlier one.
    pub fn put_rating(&self, skill: &SkillName, rating: &Rating) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO ratings (skill, rater, entry) VALUES (?, ?, ?)",
            (skill.as_str(), &rating.by, Json(rating)),
        )?;
        self.changed(ChangeKind::Rating, skill)
    }
}
