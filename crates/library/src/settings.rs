//! What a person sets for the whole library.

use std::path::PathBuf;

use serde_json::{Value, json};
use toolcrib_format::{AuditAction, ChangeKind, document};
use toolcrib_system::RealPath;

use crate::git::holds_password;
use crate::{Authority, Error, ErrorCode, Library, Result, needs_person};

impl Library {
    /// With no key, all of them.
    pub fn setting(&self, key: Option<&str>) -> Result<Value> {
        let config = self.config()?;
        key.map_or_else(|| Ok(json!(config)), |key| config.get(key))
    }

    pub fn set_setting(&self, authority: &Authority, mut key: &str, mut value: Value) -> Result<()> {
        if let Some(name) = key.strip_prefix("variables.") {
            let mut variables = self.config()?.variables.clone();
            variables.insert(name.to_owned(), document::typed(value)?);
            variables.retain(|_, value| !value.is_empty());
            (key, value) = ("variables", json!(variables));
        }
        if key == "trust_agent_shells" && self.actor.is_agent() {
            return Err(needs_person(&self.actor));
        }
        if !key.ends_with("_secret") {
            self.secret_values()?.refuse_to_store(&value, &format!("the setting {key}"))?;
        }
        if key == "variables" {
            check_variables(&value)?;
        }
        if key == "own_folders" {
            let kept = self.config()?.own_folders.clone();
            let folders: Vec<PathBuf> = document::typed(if value.is_string() { json!([value]) } else { value })?;
            let real = |folder: PathBuf| {
                if kept.contains(&folder) {
                    Ok(folder)
                } else {
                    self.typed_path(&folder).real_path().map_err(Error::at(&folder))
                }
            };
            value = json!(folders.into_iter().map(real).collect::<Result<Vec<_>>>()?);
        }
        if let Some(text) = value.as_str() {
            value = self.checked_text(key, text)?.into();
        }
        self.leave_provider(authority, key, &value)?;
        self.write(|tx| {
            self.audit_in(tx, AuditAction::Setting, key, json!({"value": value}))?;
            tx.changed(ChangeKind::Settings, key)?;
            self.shared.config.set(key, &value)
        })?;
        if key.starts_with("retention") { self.apply_retention() } else { Ok(()) }
    }

    /// Keeps secrets out of the file and the audit, and makes a model's folder absolute.
    fn checked_text(&self, key: &str, text: &str) -> Result<String> {
        if key == "team_remote" && !text.is_empty() {
            return self.typed_remote(text);
        }
        if key == "proxy"
            && !text.is_empty()
            && (holds_password(text) || toolcrib_format::HostRule::of_url(text).is_err())
        {
            return Err(Error::new(ErrorCode::InvalidInput, "the proxy is an http or https address, with no password")
                .hint(
                    "Write it like http://proxy.example.com:3128. One that needs a password goes in HTTPS_PROXY \
                    and HTTP_PROXY.",
                ));
        }
        let has_password = text.contains("password=") || holds_password(text);
        let is_unknown_secret = key.ends_with("_secret") && !text.is_empty() && !self.secret_values()?.contains(text);
        if key.ends_with("_url") && has_password || is_unknown_secret {
            let setting = key.replace("_url", "_secret");
            let hint = format!("Store it with `toolcrib secret set NAME`, and set {setting} to that NAME.");
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{key} may not hold a key or a password, nor name a secret that is not set"),
            )
            .hint(hint));
        }
        match self.typed_path(text).real_path() {
            Ok(folder) if ["search_model", "rerank_model"].contains(&key) && folder.is_dir() => {
                Ok(folder.display().to_string())
            }
            _ => Ok(text.to_owned()),
        }
    }
}

fn check_variables(variables: &Value) -> Result<()> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'))
    };
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.contains('\0'));
    match variables.as_object().into_iter().flatten().find(|(name, value)| !is_name(name) || !is_text(value)) {
        Some((name, _)) => Err(Error::new(
            ErrorCode::InvalidInput,
            format!("the variable {name:?} needs a name like SERVICE_URL, and text as its value"),
        )),
        None => Ok(()),
    }
}
