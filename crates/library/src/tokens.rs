//! Bearer tokens for MCP over HTTP. Each stands for a profile, and only its digest is kept.

use serde::Serialize;
use serde_json::json;
use toolcrib_format::{AuditAction, ChangeKind, Digest, SkillName, Token};
use toolcrib_store::notes;
use ts_rs::TS;

use crate::{Authority, Error, ErrorCode, Library, Result, needs_person};

/// Requests per minute.
pub const DEFAULT_RATE: u32 = 600;

#[derive(Clone, Debug, Serialize, TS)]
pub struct NewToken {
    pub name: String,
    /// It is shown this once.
    pub token: String,
}

impl Library {
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.read(|db| Ok(db.tokens()?))
    }

    /// The token that has this value, if one has.
    pub fn token(&self, value: &str) -> Result<Option<Token>> {
        let digest = Digest::of(value.as_bytes());
        Ok(self.tokens()?.into_iter().find(|token| token.digest == digest))
    }

    fn change_tokens(
        &self,
        name: &str,
        detail: serde_json::Value,
        change: impl FnOnce(&mut Vec<Token>) -> Result<()>,
    ) -> Result<()> {
        self.write(|tx| {
            let mut tokens = tx.tokens()?;
            change(&mut tokens)?;
            tx.set_tokens(&tokens)?;
            self.audit_in(tx, AuditAction::Setting, &format!("token {name}"), json!({"value": detail}))?;
            Ok(tx.changed(ChangeKind::Settings, "tokens")?)
        })
    }

    /// `value` gives replicas the same token. Without it, one is made.
    pub fn add_token(
        &self,
        _: &Authority,
        name: &str,
        profile: Option<String>,
        per_minute: u32,
        value: Option<&str>,
    ) -> Result<NewToken> {
        let name = SkillName::parse(name)?.to_string();
        self.in_profile(profile.as_deref())?;
        let token = match value.map(str::trim) {
            Some(value) => value.to_owned(),
            None => {
                let mut random = [0; 24];
                getrandom::fill(&mut random).map_err(|error| Error::new(ErrorCode::Io, error.to_string()))?;
                format!("tc_{}", hex::encode(random))
            }
        };
        if per_minute == 0 || !(24..=500).contains(&token.len()) || !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "a token is 24 to 500 visible ASCII characters, and its rate is at least 1",
            ));
        }
        let new = Token {
            name: name.clone(),
            profile,
            per_minute,
            digest: Digest::of(token.as_bytes()),
            created_at: toolcrib_store::now(),
        };
        self.change_tokens(&name, json!({"profile": new.profile, "per_minute": per_minute}), |tokens| {
            if let Some(same) = tokens.iter().find(|other| other.name == name || other.digest == new.digest) {
                return Err(Error::new(ErrorCode::Refused, format!("the token {} has that name or value", same.name))
                    .hint("Remove it first."));
            }
            tokens.push(new);
            Ok(())
        })?;
        Ok(NewToken { name, token })
    }

    /// Makes the token `default` in a library that has never had one. One that had its last removed stays closed.
    pub fn add_first_token(&self, authority: Option<&Authority>) -> Result<Option<NewToken>> {
        let _lock = self.shared.home.lock("first-token")?;
        if self.read(|db| Ok(db.note(notes::HAD_TOKENS)?))?.is_some() {
            return Ok(None);
        }
        let authority = authority.ok_or_else(|| needs_person(&self.actor))?;
        self.add_token(authority, "default", None, DEFAULT_RATE, None).map(Some)
    }

    pub fn remove_token(&self, _: &Authority, name: &str) -> Result<()> {
        let name = SkillName::parse(name)?.to_string();
        self.change_tokens(&name, json!(null), |tokens| match tokens.iter().position(|token| token.name == name) {
            Some(index) => {
                tokens.remove(index);
                Ok(())
            }
            None => Err(Error::new(ErrorCode::NotFound, format!("there is no token {name}"))),
        })
    }
}
