use std::sync::LazyLock;

use regex::Regex;
use toolcrib_format::Severity::{Error, Warning};
use toolcrib_format::python::Lines;

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "hardcoded-secret",
    phase: Phase::Security,
    finds: "Finds keys, tokens and passwords that are written into a file.",
    reason: "Every version is kept, and any agent can read a tool's source, so the secret is already out.",
    fix: "Revoke it. Declare it under `permissions.secrets`, store it with `toolcrib secret set NAME`, and read it \
        from the environment.",
    check,
};

static KNOWN_FORM: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        "(?:AKIA|ASIA)[0-9A-Z]{16}",
        "gh[pousr]_[A-Za-z0-9]{30,}",
        "github_pat_[A-Za-z0-9_]{30,}",
        "glpat-[A-Za-z0-9_-]{20,}",
        "sk-(?:ant-|proj-)[A-Za-z0-9_-]{20,}",
        "sk-[A-Za-z0-9]{20,}",
        "[sr]k_live_[A-Za-z0-9]{16,}",
        "xox[abprs]-[A-Za-z0-9-]{15,}",
        "AIza[A-Za-z0-9_-]{35}",
        "hf_[A-Za-z0-9]{30,}",
    ];
    Regex::new(&format!(
        r"(?-u:\b)(?:{})|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\\n|[ \r\n])+[A-Za-z0-9+/]{{16}}",
        forms.join("|")
    ))
    .expect("the pattern is valid")
});

fn check(subject: &Subject, notes: &mut Notes) {
    let mut reported = Vec::new();
    for (path, text) in subject.texts() {
        for found in
            KNOWN_FORM.find_iter(text).take(50).filter(|found| !found.as_str().to_lowercase().contains("xxxxxx"))
        {
            let line = Lines::new(text).at(found.start());
            notes.add(Error, path, line, "this has the form of a real key or token");
            reported.push((path, line));
        }
    }
    for source in subject.code() {
        for literal in source.literals.iter().filter(|literal| !reported.contains(&(source.path, literal.line))) {
            if let Some(name) = literal.name.as_ref().filter(|name| names_a_secret(name) && looks_random(&literal.text))
            {
                notes.add(Warning, source.path, literal.line, format!("`{name}` is given what looks like a secret"));
            }
        }
    }
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace(['_', '-'], "");
    ["password", "passwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "authorization"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Letters and digits in one word, that is neither a pattern nor a stand-in.
fn looks_random(text: &str) -> bool {
    let text = text.trim_start_matches("Bearer ");
    let stand_in =
        ["example", "your", "xxx", "placeholder", "://"].iter().any(|word| text.to_lowercase().contains(word));
    let mixed = text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic());
    text.len() >= 8 && mixed && !stand_in && !text.contains([' ', '[', '\\', '{', '<', '('])
}
