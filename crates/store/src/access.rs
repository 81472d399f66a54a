//! Bearer tokens, teammates' trusted keys, and where each secret is kept. No secret's value is in the database.

use std::collections::BTreeMap;

use toolcrib_format::{Member, Millis, SecretPlace, Token};

use crate::columns::{Columns, Word};
use crate::{Db, Result, Tx, notes};

/// Where each secret is kept, and when it was set.
pub type SecretIndex = BTreeMap<String, (SecretPlace, Millis)>;

impl Db<'_> {
    /// Oldest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.all("SELECT name, profile, per_minute, digest, created_at FROM tokens ORDER BY rowid", (), |row| {
            Ok(Token {
                name: row.get(0)?,
                profile: row.get(1)?,
                per_minute: row.get(2)?,
                digest: row.word(3)?,
                created_at: row.get(4)?,
            })
        })
    }

    /// Oldest first.
    pub fn trusted_keys(&self) -> Result<Vec<Member>> {
        self.all("SELECT name, key FROM trusted_keys ORDER BY rowid", (), |row| {
            Ok(Member { name: row.get(0)?, key: row.get(1)? })
        })
    }

    pub fn secret_index(&self) -> Result<SecretIndex> {
        let rows = self
            .all("SELECT name, place, set_at FROM secrets", (), |row| Ok((row.get(0)?, (row.word(1)?, row.get(2)?))))?;
        Ok(rows.into_iter().collect())
    }
}

impl Tx<'_> {
    pub fn set_tokens(&self, tokens: &[Token]) -> Result<()> {
        self.execute("DELETE FROM tokens", ())?;
        for Token { name, profile, per_minute, digest, created_at } in tokens {
            self.execute(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
                (name, profile, per_minute, Word(digest), created_at),
            )?;
        }
        self.set_note(notes::HAD_TOKENS, &true)
    }

    pub fn set_trusted_keys(&self, members: &[Member]) -> Result<()> {
        self.execute("DELETE FROM trusted_keys", ())?;
        for member in members {
            self.execute("INSERT INTO trusted_keys VALUES (?, ?)", (&member.name, &member.key))?;
        }
        self.set_note(notes::HAD_TRUSTED_KEYS, &true)
    }

    pub fn set_secret_index(&self, index: &SecretIndex) -> Result<()> {
        self.execute("DELETE FROM secrets", ())?;
        for (name, (place, set_at)) in index {
            self.execute("INSERT INTO secrets VALUES (?, ?, ?)", (name, Word(place), set_at))?;
        }
        Ok(())
    }
}
