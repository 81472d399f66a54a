//! Counts and durations of calls. They outlive the runs that they came from.

use std::collections::HashMap;

use rusqlite::Row;
use toolcrib_format::{Millis, SkillName};

use crate::columns::{floats, from_floats};
use crate::{Db, Result, Tx, now};

const DAY: Millis = 86_400_000;
const ALL_TIME: Millis = 0;
/// Percentiles are taken over this many of the newest calls.
const RECENT: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct UsageRow {
    pub day: Millis,
    pub calls: i64,
    pub failures: i64,
    pub seconds: f64,
    pub last_used: Millis,
    pub recent: Vec<f32>,
}

fn usage(row: &Row) -> rusqlite::Result<UsageRow> {
    let recent = floats(row, 5)?;
    Ok(UsageRow {
        day: row.get(0)?,
        calls: row.get(1)?,
        failures: row.get(2)?,
        seconds: row.get(3)?,
        last_used: row.get(4)?,
        recent,
    })
}

impl Db<'_> {
    fn usage_on(&self, skill: &SkillName, day: Millis) -> Result<Option<UsageRow>> {
        self.one(
            "SELECT day, calls, failures, seconds, last_used, recent FROM usage WHERE skill = ? AND day = ?",
            (skill.as_str(), day),
            usage,
        )
    }

    pub fn usage(&self, skill: &SkillName) -> Result<Option<UsageRow>> {
        self.usage_on(skill, ALL_TIME)
    }

    /// By the skill's name.
    pub fn usage_of_all(&self) -> Result<HashMap<String, UsageRow>> {
        let sql = "SELECT day, calls, failures, seconds, last_used, recent, skill FROM usage WHERE day = ?";
        Ok(self.all(sql, [ALL_TIME], |row| Ok((row.get(6)?, usage(row)?)))?.into_iter().collect())
    }

    /// Oldest first.
    pub fn daily_usage(&self, skill: &SkillName, days: i64) -> Result<Vec<UsageRow>> {
        let sql = "SELECT day, calls, failures, seconds, last_used, recent FROM usage WHERE skill = ? AND day > ?
            ORDER BY day";
        self.all(sql, (skill.as_str(), now() - days * DAY), usage)
    }
}

impl Tx<'_> {
    /// Answers with the skill's number of calls.
    pub fn count_call(&self, skill: &SkillName, failed: bool, seconds: f64) -> Result<i64> {
        let (at, mut calls) = (now(), 0);
        for day in [at - at % DAY, ALL_TIME] {
            let row = self.usage_on(skill, day)?.unwrap_or_default();
            let kept = &row.recent[row.recent.len().saturating_sub(RECENT - 1)..];
            let recent = from_floats(&[kept, &[seconds as f32]].concat());
            calls = row.calls + 1;
            let sql = "INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                ON CONFLICT DO UPDATE SET calls = ?3, failures = ?4, seconds = ?5, last_used = ?6, recent = ?7";
            self.execute(
                sql,
                (skill.as_str(), day, calls, row.failures + i64::from(failed), row.seconds + seconds, at, recent),
            )?;
        }
        Ok(calls)
    }
}
