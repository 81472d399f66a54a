//! Findings as SARIF 2.1.0, which code hosts and editors read.

use serde_json::{Value, json};
use toolcrib_format::{Digest, Finding, Severity};

use crate::RULES;

/// What the checks can report of a skill as a whole, beside the static rules' findings.
#[derive(Clone, Copy)]
pub enum SkillNote {
    FailedCheck,
    ChangedBehaviour,
    ChangedEffects,
    NewPermission,
}

impl SkillNote {
    const ALL: [Self; 4] = [Self::FailedCheck, Self::ChangedBehaviour, Self::ChangedEffects, Self::NewPermission];

    /// Its rule's id and description.
    fn rule(self) -> (&'static str, &'static str) {
        match self {
            Self::FailedCheck => ("failed-check", "The skill fails a check"),
            Self::ChangedBehaviour => ("changed-behaviour", "A caller may get another answer than before"),
            Self::ChangedEffects => ("changed-effects", "A call may send or write something else than before"),
            Self::NewPermission => ("new-permission", "The skill asks for a permission that it did not have"),
        }
    }

    /// As a finding at the top of `file`.
    pub fn finding(self, file: &str, message: String) -> Finding {
        let (rule, _) = self.rule();
        Finding {
            rule: rule.to_owned(),
            severity: if matches!(self, Self::FailedCheck) { Severity::Error } else { Severity::Warning },
            fingerprint: Digest::of(format!("{rule} {message}").as_bytes()).short().to_owned(),
            message,
            file: file.to_owned(),
            line: 1,
            fix: String::new(),
        }
    }
}

/// In a SARIF message, `[text](address)` is a link unless its brackets are escaped.
fn plain_text(text: &str) -> String {
    if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text.to_owned()
    }
}

/// Each finding comes with the folder that its skill lies in, relative to whoever reads the report.
pub fn sarif(findings: &[(String, Finding)]) -> Value {
    let rule = |rule: &crate::Rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.finds},
            "fullDescription": {"text": rule.reason},
            "help": {"text": rule.fix},
        })
    };
    let result = |(folder, finding): &(String, Finding)| {
        let path = [folder.trim_end_matches('/'), &finding.file]
            .into_iter()
            .filter(|part| !matches!(*part, "" | "."))
            .collect::<Vec<_>>()
            .join("/");
        let parts = path
            .split('/')
            .map(|part| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20"));
        json!({
            "ruleId": finding.rule,
            "level": match finding.severity { Severity::Info => "note", Severity::Warning => "warning", Severity::Error => "error" },
            "message": {"text": plain_text(format!("{}. {}", finding.message.trim_end_matches('.'), finding.fix).trim_end())},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": parts.collect::<Vec<_>>().join("/")},
                "region": {"startLine": finding.line.max(1)},
            }}],
            "partialFingerprints": {"toolcrib/v1": finding.fingerprint},
        })
    };
    let notes =
        SkillNote::ALL.map(SkillNote::rule).map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}}));
    let rules: Vec<Value> = RULES.iter().map(|own| rule(own)).chain(notes).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Toolcrib", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}
