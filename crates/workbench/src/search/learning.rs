//! What search learns from: requests that led to a successful call, and ratings.

use serde_json::json;
use toolcrib_format::document::clip;
use toolcrib_format::{AuditAction, Rating, SkillName};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_store::Tx;

use crate::Search;

const LONGEST_LESSON: usize = 500;

/// Has search find this skill for this request from now on.
pub(crate) fn teach(tx: &Tx, skill: &SkillName, request: &str) -> Result<()> {
    Ok(tx.add_lesson(skill, &clip(request, LONGEST_LESSON))?)
}

/// Takes back what [`teach`] did.
pub(crate) fn forget(tx: &Tx, skill: &SkillName, request: &str) -> Result<()> {
    Ok(tx.remove_lesson(skill, &clip(request, LONGEST_LESSON))?)
}

impl Search {
    pub(crate) fn remember_search<'a>(&self, request: &str, hits: impl Iterator<Item = &'a str>) -> Result<()> {
        let hits: Vec<SkillName> =
            hits.take(10).filter_map(|name| SkillName::parse(&name.to_lowercase()).ok()).collect();
        let request = clip(self.library.secret_values()?.masked(request.to_owned()).trim(), LONGEST_LESSON);
        self.library.write_unsynced(|tx| {
            Ok(tx.note_search(
                &self.library.actor().to_string(),
                &request,
                if request.is_empty() { &[] } else { &hits },
            )?)
        })
    }

    /// Each rater has one rating of a tool: their newest.
    pub fn rate(&self, name: &str, rating: u8, comment: Option<&str>) -> Result<Rating> {
        if !(1..=5).contains(&rating) {
            return Err(Error::new(ErrorCode::InvalidInput, "a rating is from 1 to 5"));
        }
        let (skill, tool) = self.library.live(name)?;
        let comment = self
            .library
            .secret_values()?
            .masked(comment.map(|comment| comment.trim().to_owned()))
            .filter(|comment| !comment.is_empty());
        let rating = Rating {
            rating,
            comment: comment.map(|comment| clip(&comment, 2000)),
            by: self.library.actor().to_string(),
            version: tool.version,
            at: toolcrib_store::now(),
        };
        self.library.write(|tx| {
            tx.put_rating(&skill, &rating)?;
            self.library.audit_in(tx, AuditAction::Rate, skill.as_str(), json!({"rating": rating.rating}))
        })?;
        Ok(rating)
    }
}
