//! The secrets' values, and how they are kept out of all that is stored or shown.

use std::collections::BTreeMap;

use base64::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use toolcrib_format::{Bundle, Mask};

use crate::{Error, ErrorCode, Result};

/// Anything shorter would be masked where it is only a coincidence.
pub(super) const SHORTEST_MASKED: usize = 6;
const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Begins what stands in a proposal's file where a secret's value was.
pub const REMOVED_SECRET: &str = "[removed secret ";

/// The values of the stored secrets.
#[derive(Default)]
pub struct Secrets {
    values: BTreeMap<String, String>,
    /// Those whose value cannot be had just now, each with the reason.
    pub unreadable: BTreeMap<String, String>,
    /// Each form that a value may take, with its secret's name. Longest first, since one may hold another.
    forms: Vec<(String, String)>,
}

fn forms_of(value: &str) -> [String; 4] {
    let quoted = Value::from(value).to_string();
    let in_json = quoted[1..quoted.len() - 1].to_owned();
    [
        value.to_owned(),
        in_json,
        utf8_percent_encode(value, URL_ESCAPED).to_string(),
        BASE64_STANDARD_NO_PAD.encode(value),
    ]
}

fn replace_bytes(bytes: &[u8], from: &[u8], to: &[u8]) -> Option<Vec<u8>> {
    let (mut replaced, mut done) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(bytes, from) {
        replaced.extend_from_slice(&bytes[done..at]);
        replaced.extend_from_slice(to);
        done = at + from.len();
    }
    (done > 0).then(|| [&replaced, &bytes[done..]].concat())
}

impl Secrets {
    pub fn new(values: BTreeMap<String, String>, unreadable: BTreeMap<String, String>) -> Self {
        let records = values.iter().filter_map(|(name, record)| super::sign_in::masked_in(name, record));
        let own = values.iter().map(|(name, value)| (name.clone(), vec![value.clone()]));
        let mut forms = Vec::new();
        for (name, held) in own.chain(records) {
            let masked = held.iter().filter(|value| value.len() >= SHORTEST_MASKED);
            forms.extend(masked.flat_map(|value| forms_of(value)).map(|form| (form, name.clone())));
        }
        forms.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
        forms.dedup();
        Self { values, unreadable, forms }
    }

    /// Whether it is set, be it readable or not.
    pub fn contains(&self, name: &str) -> bool {
        self.values.contains_key(name) || self.unreadable.contains_key(name)
    }

    /// None if it is not set.
    pub fn value(&self, name: &str) -> Result<Option<&str>> {
        match self.unreadable.get(name) {
            Some(why) => Err(unreadable(name, why)),
            None => Ok(self.values.get(name).map(String::as_str)),
        }
    }

    /// Fails while a value cannot be read, since it could then not be masked in what is about to be stored.
    pub fn require_all(&self) -> Result<&Self> {
        self.unreadable.first_key_value().map_or(Ok(self), |(name, why)| Err(unreadable(name, why)))
    }

    pub fn mask_text(&self, text: &mut String) {
        for (form, name) in &self.forms {
            if text.contains(form) {
                *text = text.replace(form, &format!("[secret {name}]"));
            }
        }
    }

    /// The same record, with each secret's value taken out of its texts.
    pub fn masked<T: Mask>(&self, mut record: T) -> T {
        if !self.forms.is_empty() {
            record.mask(&|text| self.mask_text(text));
        }
        record
    }

    /// For what would mean something else if it were masked. `place` names it in the error.
    pub fn refuse_to_store(&self, value: &Value, place: &str) -> Result<()> {
        if self.require_all()?.forms.is_empty() || self.masked(value.clone()) == *value {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Refused, format!("{place} may not hold the value of a stored secret"))
            .hint("A tool gets a secret through `permissions: {secrets: ...}`."))
    }

    /// The same files, with a mark where a secret's value was.
    pub fn removed_from(&self, mut bundle: Bundle) -> Result<Bundle> {
        for (form, name) in &self.require_all()?.forms {
            let mark = format!("{REMOVED_SECRET}{name}]");
            for (path, bytes) in bundle.files().clone() {
                if path.contains(form) {
                    return Err(Error::new(
                        ErrorCode::Refused,
                        format!("a file's name holds the value of the secret {name}"),
                    ));
                }
                if let Some(replaced) = replace_bytes(&bytes, form.as_bytes(), mark.as_bytes()) {
                    bundle.insert(&path, replaced)?;
                }
            }
        }
        Ok(bundle)
    }
}

fn unreadable(name: &str, why: &str) -> Error {
    Error::new(ErrorCode::Unavailable, format!("the secret {name} cannot be read: {why}"))
        .hint(format!("Unlock the keyring and try again, or run: toolcrib secret remove {name}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use toolcrib_format::{CallResult, Status};

    use super::*;

    fn secrets(values: &[(&str, &str)]) -> Secrets {
        Secrets::new(
            values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
            BTreeMap::new(),
        )
    }

    #[test]
    fn a_value_that_is_one_of_the_records_own_words_is_masked_too() {
        for word in ["success", "status", "result", "execution_time"] {
            let masked = secrets(&[("KEY", word)]).masked(CallResult::new(Ok(json!({word: [word]})), Vec::new()));
            assert_eq!((masked.status, masked.result), (Status::Success, json!({"[secret KEY]": ["[secret KEY]"]})));
        }
    }

    #[test]
    fn numbers_encodings_and_values_within_values_are_masked() {
        let secrets = secrets(&[("A", "12345678"), ("B", "12345678/x y")]);
        let masked = secrets.masked(json!([12345678, "12345678/x y", "12345678%2Fx%20y", "MTIzNDU2Nzg=", 1234]));
        assert_eq!(masked, json!(["[secret A]", "[secret B]", "[secret B]", "[secret A]=", 1234]));
    }

    #[test]
    fn nothing_is_stored_while_a_value_cannot_be_read() {
        let locked = Secrets::new(BTreeMap::new(), [("KEY".to_owned(), "the keyring is locked".to_owned())].into());
        assert!(locked.refuse_to_store(&json!("anything"), "state").unwrap_err().message.contains("locked"));
        assert!(locked.removed_from(Bundle::default()).is_err());
        assert!(locked.value("KEY").is_err() && locked.value("OTHER").unwrap().is_none());
    }
}
