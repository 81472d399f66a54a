//! Findings as SARIF 2.1.0, which code hosts and editors read.

use serde_json::{Value, json};
use toolcrib_format::{Finding, Severity};

use crate::RULES;

/// `folder` is where the skill lies, relative to whoever reads the report.
pub fn sarif(findings: &[Finding], folder: &str) -> Value {
    let rule = |rule: &crate::Rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.finds},
            "fullDescription": {"text": rule.reason},
            "help": {"text": rule.fix},
        })
    };
    let result = |finding: &Finding| {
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
            "message": {"text": format!("{}. {}", finding.message.trim_end_matches('.'), finding.fix)},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": parts.collect::<Vec<_>>().join("/")},
                "region": {"startLine": finding.line.max(1)},
            }}],
            "partialFingerprints": {"toolcrib/v1": finding.fingerprint},
        })
    };
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Toolcrib", "version": env!("CARGO_PKG_VERSION"), "rules": RULES.iter().map(|own| rule(own)).collect::<Vec<_>>()}},
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}
