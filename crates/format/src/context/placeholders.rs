//! Fills the placeholders that are not arguments, so that a reviewer sees what they stand for. Secrets stay out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::schema;

/// `templates/placeholders.py` reads the same forms when the tool is called.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{([A-Za-z_][\w.-]*)(?::-([^}]*))?\}|\{\{\s*([A-Za-z_][\w.-]*)(?::-([^}]*?))?\s*\}\}")
        .expect("it is valid")
});
const SECRET_WORDS: [&str; 7] = ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH", "COOKIE"];

/// Filled at each call, by `templates/placeholders.py`.
const AT_CALL: [&str; 7] = ["DATE", "TIME", "DATETIME", "TIMESTAMP", "TEMP_DIR", "ROOT_PATH", "PWD"];
/// Variables that name each other can double at each step.
const MAX_VARIABLE_USES: usize = 10_000;
const MAX_VARIABLE_DEPTH: usize = 32;
const MAX_VARIABLE_BYTES: usize = 4 << 20;

/// Where the file is read.
pub struct Surroundings<'a> {
    /// The folder that its commands work in, as a permission writes it.
    pub folder: String,
    /// The value of an environment variable, or of a predefined one.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Whether the library has a secret of this name.
    pub has_secret: &'a dyn Fn(&str) -> bool,
}

pub(super) struct Filler<'a> {
    pub around: &'a Surroundings<'a>,
    parameters: Vec<String>,
    env: &'a Value,
    /// The file's `variables`, and those of them that are being filled.
    variables: &'a Value,
    filling: Vec<String>,
    variable_uses: usize,
    variable_bytes: usize,
    /// For a tool that takes undeclared arguments, the placeholders that are left to them.
    pub open: Option<BTreeSet<String>>,
    pub at_call: BTreeSet<String>,
    pub warnings: &'a mut Vec<String>,
    /// Those met since this was last emptied.
    pub secrets: BTreeSet<String>,
}

/// As a command line or a header would hold it.
pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Whether `text` is a shell script that gives this variable a value itself.
fn sets(text: &str, name: &str) -> bool {
    let own = regex::escape(name);
    let how = if name.ends_with("PWD") {
        "cd ".to_owned()
    } else {
        format!(r"(export +)?{own}=[^;\n]*[;\n]|(export +)?{own}=.*&&|for +{own} |(while +)?read .*\b{own}\b")
    };
    Regex::new(&format!(r"(^|[;(|\n]|&&|\bdo |\bthen )\s*({how})")).is_ok_and(|pattern| {
        // `x=${x}; y=${y}` is as likely a cookie, whose placeholders are ours.
        pattern.find(text).is_some_and(|found| !found.as_str().contains(&format!("={}{name}", "${")))
    })
}

impl<'a> Filler<'a> {
    pub fn new(
        around: &'a Surroundings<'a>,
        parameters: &Value,
        env: &'a Value,
        variables: &'a Value,
        warnings: &'a mut Vec<String>,
    ) -> Self {
        let parameters = schema::properties(parameters).map(|(name, _)| name.clone()).collect();
        Self {
            around,
            parameters,
            env,
            variables,
            filling: Vec::new(),
            variable_uses: 0,
            variable_bytes: 0,
            open: None,
            at_call: BTreeSet::new(),
            warnings,
            secrets: BTreeSet::new(),
        }
    }

    pub fn is_overfilled(&self) -> bool {
        self.variable_uses > MAX_VARIABLE_USES || self.variable_bytes > MAX_VARIABLE_BYTES
    }

    /// Within its own value, a variable's name means the environment's.
    fn variable(&mut self, name: &str) -> Option<String> {
        let value = self.variables.get(name).filter(|_| !self.filling.iter().any(|outer| outer == name))?;
        if value.is_object() || value.is_array() || value.is_null() {
            self.warn(format!("the variable {name} is not used, since it is not text or a number"));
            return None;
        }
        let text = as_text(value);
        self.variable_uses += if self.filling.len() < MAX_VARIABLE_DEPTH { 1 } else { MAX_VARIABLE_USES };
        self.variable_bytes += text.len();
        if self.is_overfilled() {
            return Some(String::new());
        }
        self.filling.push(name.to_owned());
        let filled = self.filled(&text, false);
        self.filling.pop();
        Some(filled)
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn has_argument(&self, text: &str) -> bool {
        let name = |found: Captures| found.get(1).or(found.get(3)).map_or("", |name| name.as_str()).to_owned();
        PLACEHOLDER.captures_iter(text).map(name).any(|name| self.parameters.contains(&name))
    }

    /// The text with each placeholder that is left replaced by `with`.
    pub fn blanked(text: &str, with: &str) -> String {
        PLACEHOLDER.replace_all(text, with).into_owned()
    }

    pub fn text(&mut self, text: &str) -> String {
        self.filled(text, true)
    }

    fn filled(&mut self, text: &str, with_env: bool) -> String {
        let fill = |found: &Captures| {
            let name = found.get(1).or(found.get(3)).map_or("", |name| name.as_str());
            let default = found.get(2).or(found.get(4)).map(|default| default.as_str().to_owned());
            if self.parameters.iter().any(|parameter| parameter == name) || found.get(1).is_some() && sets(text, name) {
                return found[0].to_owned();
            }
            if let Some(own) = self.env.get(name).filter(|_| with_env) {
                return self.filled(&as_text(own), false);
            }
            if let Some(value) = self.variable(name) {
                return value;
            }
            let value = (self.around.variable)(name).filter(|value| !value.is_empty());
            let is_secret_word = |part: &str| part != "AUTHOR" && SECRET_WORDS.iter().any(|word| part.contains(word));
            let sounds_secret = name.to_uppercase().split('_').any(is_secret_word);
            if (self.around.has_secret)(name) || sounds_secret && value.is_some() {
                self.secrets.insert(name.to_owned());
                return format!("${{{name}}}");
            }
            if value.is_none() && AT_CALL.contains(&name) {
                self.at_call.insert(name.to_owned());
                return found[0].to_owned();
            }
            if let Some(open) =
                self.open.as_mut().filter(|_| value.is_none() && self.filling.is_empty() && !sounds_secret)
            {
                open.insert(name.to_owned());
                self.parameters.push(name.to_owned());
                return found[0].to_owned();
            }
            value.or(default).unwrap_or_else(|| {
                let advice = if sounds_secret {
                    format!(". To give it a value, run `toolcrib secret set {name}` and read the file again")
                } else {
                    String::new()
                };
                let warning = format!("{} is neither an argument nor set, and stays as written{advice}", &found[0]);
                self.warn(warning);
                found[0].to_owned()
            })
        };
        PLACEHOLDER.replace_all(text, fill).into_owned()
    }

    pub fn value(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), self.value(item))).collect(),
            other => other.clone(),
        }
    }

    /// In JSON that is written as text, a value between quotes is escaped.
    pub fn body(&mut self, body: &Value) -> Value {
        let is_json = |text: &&str| Self::blanked(text, "").trim_start().starts_with(['{', '[']);
        let Some(text) = body.as_str().filter(is_json) else { return self.value(body) };
        let (mut read, mut in_string, mut escaped) = (0, false, false);
        let fill = |found: &Captures| {
            let place = found.get_match();
            for byte in text[std::mem::replace(&mut read, place.end())..place.start()].bytes() {
                in_string ^= byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
            }
            match self.text(place.as_str()) {
                value if in_string && value != place.as_str() => {
                    let quoted = Value::from(value).to_string();
                    quoted[1..quoted.len() - 1].to_owned()
                }
                value => value,
            }
        };
        PLACEHOLDER.replace_all(text, fill).into_owned().into()
    }

    /// A map whose values are text.
    pub fn texts(&mut self, map: &Value) -> Value {
        let entries = map.as_object().into_iter().flatten();
        Value::Object(
            entries
                .map(|(key, value)| (key.clone(), self.filled(&as_text(value), !std::ptr::eq(map, self.env)).into()))
                .collect(),
        )
    }
}
