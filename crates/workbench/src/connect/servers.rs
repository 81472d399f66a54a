//! The other MCP servers that the clients' settings name, offered as upstream servers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;
use toolcrib_format::document::as_text;
use toolcrib_format::{Digest, Places, Proposal, SkillName};
use toolcrib_library::{Authority, Error, ErrorCode, Result};
use ts_rs::TS;

use super::edit::{parse_settings, read_text};
use super::{CLIENTS, SERVER};
use crate::upstream::credentials::names_a_key;
use crate::{NewUpstream, Upstreams};

/// A reference to a variable, as the clients write them.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(?:env:)?(\w+)\}|\{env:(\w+)\}|^\$(\w+)$").expect("the pattern is valid"));

/// A password in an address, or a key after an option or in a query.
static WRITTEN_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"[\w-]*(?:api[-_]?key|token|secret|password|authorization)|key";
    Regex::new(&format!(r"(?i)(://[^/\s:@]*:)[^/\s@]+(@)|((?:[?&]|(?:^|\s)-+)(?:{key})[= ]|\bbearer )[^\s&]+"))
        .expect("the pattern is valid")
});

fn is_key(variable: &str, value: &str) -> bool {
    VARIABLE.is_match(value) || WRITTEN_KEY.is_match(value) || names_a_key(variable) && !value.trim().is_empty()
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FoundServer {
    pub name: String,
    /// The client's name.
    pub client: String,
    pub path: String,
    /// Its command or its address, less any key.
    pub server: String,
    /// What its program is given, as `NAME=value`; a key by its name alone.
    pub variables: Vec<String>,
    /// Of the entry, since an agent may be able to edit its file.
    pub digest: Digest,
    /// The library has a tool or a proposal of that name.
    pub known: bool,
    /// Why it cannot be added.
    pub problem: Option<String>,
}

struct Entry {
    client: &'static str,
    path: String,
    name: String,
    fields: Value,
}

impl Entry {
    fn url(&self) -> Option<String> {
        ["httpUrl", "url", "serverUrl"].iter().find_map(|key| self.fields[key].as_str()).map(str::to_owned)
    }

    fn command(&self) -> Vec<String> {
        let words = |value: &Value| match value {
            Value::Array(words) => words.iter().map(as_text).collect(),
            Value::String(word) => vec![word.clone()],
            _ => Vec::new(),
        };
        [words(&self.fields["command"]), words(&self.fields["args"])].concat()
    }

    fn table(&self, keys: [&str; 2]) -> BTreeMap<String, String> {
        let pairs = keys.into_iter().filter_map(|key| self.fields[key].as_object()).flatten();
        pairs.map(|(name, value)| (name.clone(), as_text(value))).collect()
    }

    fn digest(&self) -> Digest {
        Digest::of(self.fields.to_string().as_bytes())
    }

    fn variables(&self) -> BTreeMap<String, String> {
        if self.url().is_none() { self.table(["env", "environment"]) } else { BTreeMap::new() }
    }

    fn headers(&self) -> BTreeMap<String, String> {
        self.table(["headers", "http_headers"])
    }

    fn shown(&self) -> String {
        self.url().unwrap_or_else(|| self.command().join(" "))
    }

    fn problem(&self) -> Option<&'static str> {
        let url = self.url();
        let is_own_name = |name: &str, value: &str| VARIABLE.replace(value, "${1}${2}${3}") == name;
        let has_other_variable =
            self.variables().iter().any(|(name, value)| VARIABLE.is_match(value) && !is_own_name(name, value));
        let values = self.variables().into_values().chain(self.headers().into_values());
        Some(if self.fields["type"] == "sse" || url.as_ref().is_some_and(|url| url.ends_with("/sse")) {
            "It uses the older SSE transport."
        } else if url.is_none() && self.command().is_empty() {
            "It has neither a command nor an address."
        } else if self.command().into_iter().chain(url).any(|word| word.contains("${") || VARIABLE.is_match(&word))
            || has_other_variable
            || values.into_iter().any(|value| value.contains("${input:") || value.contains("{file:"))
        {
            "It holds a placeholder that only its client fills in."
        } else if WRITTEN_KEY.is_match(&self.shown()) {
            "Its command or address holds a key, which agents could read here. Add it by hand, with the key as a secret."
        } else {
            return None;
        })
    }
}

impl Upstreams {
    /// A file that cannot be read offers nothing. The list of clients says what is wrong with it.
    fn entries(&self) -> Vec<Entry> {
        let project = Places::on_host(&self.reviews.library().places().project);
        let mut entries = Vec::new();
        for client in &CLIENTS {
            let mut files: Vec<_> =
                client.user_file().into_iter().chain(client.project_file.map(|file| project.join(file))).collect();
            files.dedup();
            for path in files {
                let Some(settings) = read_text(&path).ok().and_then(|text| parse_settings(&path, &text)) else {
                    continue;
                };
                let for_project = &settings["projects"][project.to_string_lossy().as_ref()][client.key];
                let servers = [&settings[client.key], for_project].into_iter().filter_map(Value::as_object).flatten();
                entries.extend(servers.map(|(name, fields)| Entry {
                    client: client.name,
                    path: path.display().to_string(),
                    name: name.clone(),
                    fields: fields.clone(),
                }));
            }
        }
        let is_own = |program: &String| Path::new(program).file_stem().is_some_and(|name| name == SERVER);
        entries.retain(|entry| entry.name != SERVER && !entry.command().first().is_some_and(is_own));
        entries
    }

    pub fn found_servers(&self) -> Result<Vec<FoundServer>> {
        let library = self.reviews.library();
        let found = |entry: Entry| {
            let known = match SkillName::lenient(&entry.name) {
                Some(name) => library.read(|db| Ok(db.live(&name)?.is_some() || db.open_proposal(&name)?.is_some()))?,
                None => false,
            };
            let secrets = library.secret_values()?;
            let server = secrets.masked(WRITTEN_KEY.replace_all(&entry.shown(), "${1}${3}…${2}").into_owned());
            let shown =
                |(name, value): (String, String)| if is_key(&name, &value) { name } else { format!("{name}={value}") };
            let (variables, digest) =
                (secrets.masked(entry.variables().into_iter().map(shown).collect()), entry.digest());
            let problem = entry.problem().map(str::to_owned);
            Ok(FoundServer {
                name: entry.name,
                client: entry.client.to_owned(),
                path: entry.path,
                server,
                variables,
                digest,
                known,
                problem,
            })
        };
        self.entries().into_iter().map(found).collect()
    }

    /// One of the found servers, ready to be added. Its keys become secrets, so that no face sees them.
    pub(crate) fn adopt_found_server(
        &self,
        person: &Authority,
        path: &str,
        name: &str,
        digest: &Digest,
    ) -> Result<NewUpstream> {
        let library = self.reviews.library();
        let entry = self
            .entries()
            .into_iter()
            .find(|entry| entry.path == path && entry.name == name && entry.digest() == *digest);
        let entry = entry.ok_or_else(|| {
            Error::new(ErrorCode::DigestMismatch, format!("{name} has changed in {path} since it was shown"))
        })?;
        if let Some(problem) = entry.problem() {
            return Err(Error::new(ErrorCode::Refused, format!("{name} cannot be added")).hint(problem));
        }
        let (mut env, mut secrets) = (BTreeMap::new(), Vec::new());
        for (variable, value) in entry.variables() {
            if VARIABLE.is_match(&value) {
                secrets.push(variable);
            } else if is_key(&variable, &value) {
                match library.secret_values()?.value(&variable)? {
                    None => drop(library.set_secret(person, &variable, &value)?),
                    Some(stored) if stored == value.trim() => {}
                    Some(_) => {
                        let why = format!("{name} needs the secret {variable}, which holds another value here");
                        return Err(Error::new(ErrorCode::Refused, why));
                    }
                }
                secrets.push(variable);
            } else {
                env.insert(variable, value);
            }
        }
        secrets.extend(entry.fields["bearer_token_env_var"].as_str().map(str::to_owned));
        let as_secret =
            |(header, value): (String, String)| (header, VARIABLE.replace_all(&value, "$${${1}${2}${3}}").into_owned());
        let url = entry.url();
        Ok(NewUpstream {
            name: SkillName::lenient(name).map_or_else(|| name.to_owned(), |name| name.to_string()),
            command: url.is_none().then(|| entry.command()),
            headers: url.is_some().then(|| entry.headers().into_iter().map(as_secret).collect()),
            url,
            env: Some(env),
            secrets: Some(secrets),
            timeout_s: None,
        })
    }

    pub async fn add_found_server(
        &self,
        person: &Authority,
        path: &str,
        name: &str,
        digest: &Digest,
    ) -> Result<Proposal> {
        let library = self.reviews.library();
        let before = library.secret_values()?;
        let new = self.adopt_found_server(person, path, name, digest)?;
        let made: Vec<String> =
            new.secrets.iter().flatten().filter(|secret| !before.contains(secret)).cloned().collect();
        let added = self.add_upstream(person, new).await;
        for secret in made.iter().filter(|_| added.is_err()) {
            if library.secret_values()?.contains(secret) {
                library.remove_secret(person, secret)?;
            }
        }
        added
    }
}
