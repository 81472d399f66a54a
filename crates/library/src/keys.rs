//! This library's signing key, and the keys whose word it takes. Trust is set here, never by the repository.

use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolcrib_format::{AuditAction, ChangeKind, Member};

use crate::{Authority, Error, ErrorCode, Library, Result, replace_file};

/// Signed with each statement, so that a signature made for another purpose means nothing here.
const PURPOSE: &str = "toolcrib team statement 1\n";

#[derive(Serialize, Deserialize)]
pub struct Signed {
    statement: Value,
    pub key: String,
    pub signature: String,
}

fn signed_bytes(statement: &Value) -> Vec<u8> {
    let mut sorted = statement.clone();
    sorted.sort_all_objects();
    format!("{PURPOSE}{sorted}").into_bytes()
}

impl Signed {
    /// None unless the signature is right.
    pub fn statement<T: DeserializeOwned>(&self) -> Option<T> {
        let key = hex::decode(&self.key).ok().filter(|key| hex::encode(key) == self.key)?;
        UnparsedPublicKey::new(&ED25519, key)
            .verify(&signed_bytes(&self.statement), &hex::decode(&self.signature).ok()?)
            .ok()?;
        T::deserialize(&self.statement).ok()
    }
}

pub struct SigningKey(Ed25519KeyPair);

impl SigningKey {
    pub fn public(&self) -> String {
        hex::encode(self.0.public_key())
    }

    pub fn sign(&self, statement: &impl Serialize) -> Signed {
        let statement = json!(statement);
        Signed { signature: hex::encode(self.0.sign(&signed_bytes(&statement))), key: self.public(), statement }
    }
}

impl Library {
    /// Made on first need.
    pub fn signing_key(&self) -> Result<SigningKey> {
        let (path, _lock) = (self.home().path().join("team.key"), self.shared.home.lock("key")?);
        if !path.exists() {
            let mut seed = [0; 32];
            getrandom::fill(&mut seed).map_err(|error| Error::new(ErrorCode::Io, error.to_string()))?;
            replace_file(&path, hex::encode(seed).as_bytes(), true)?;
        }
        let seed = hex::decode(std::fs::read_to_string(&path).map_err(Error::at(&path))?.trim()).unwrap_or_default();
        Ed25519KeyPair::from_seed_unchecked(&seed)
            .map(SigningKey)
            .map_err(|_| Error::new(ErrorCode::InvalidInput, "is not a key").in_file(&path))
    }

    pub fn members(&self) -> Result<Vec<Member>> {
        self.read(|db| Ok(db.trusted_keys()?))
    }

    /// With no `key`, takes the trust away.
    pub fn trust(&self, _: &Authority, name: &str, key: Option<&str>) -> Result<()> {
        let (name, key) = (name.trim(), key.map(|key| key.trim().to_lowercase()));
        if !(1..=80).contains(&name.len())
            || key.as_ref().is_some_and(|key| hex::decode(key).map_or(true, |key| key.len() != 32))
        {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "a member has a name of up to 80 bytes, and a key of 64 hex digits",
            )
            .hint("They see theirs with: toolcrib team key"));
        }
        self.write(|tx| {
            let mut members: Vec<Member> = tx.trusted_keys()?;
            if key.is_none() && members.iter().all(|member| member.name != name) {
                return Err(Error::new(ErrorCode::NotFound, format!("no trusted key is named {name}")));
            }
            members.retain(|member| member.name != name && Some(&member.key) != key.as_ref());
            members.extend(key.clone().map(|key| Member { name: name.to_owned(), key }));
            tx.set_trusted_keys(&members)?;
            self.audit_in(tx, AuditAction::Setting, &format!("trust {name}"), json!({"value": key}))?;
            Ok(tx.changed(ChangeKind::Settings, "team")?)
        })
    }
}
