//! Names of skills and functions, and the ways that callers write them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::document::clip;
use crate::{Digest, Problem};

/// The MCP tools of Toolcrib itself, whose names no skill may take.
pub const FIXED_TOOLS: [&str; 9] = [
    "search_tools",
    "describe_tool",
    "call_tool",
    "detect_gap",
    "run_code",
    "propose_tool",
    "get_proposal",
    "get_run",
    "rate_tool",
];
const MAX_LENGTH: usize = 64;

/// A skill's name in the Agent Skills form: lower-case words joined by single hyphens.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(type = "string")]
pub struct SkillName(String);

impl SkillName {
    /// Takes `-` and `_` alike.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let name = text.replace('_', "-");
        let word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        if name.len() <= MAX_LENGTH && name.split('-').all(word) {
            return Ok(Self(name));
        }
        let example = Self::lenient(text).map_or("word_count".to_owned(), |name| name.0.replace('-', "_"));
        let fix = format!(
            "Use up to {MAX_LENGTH} lower-case letters and digits, with single _ or - between words, such as {example}."
        );
        Err(Problem::new(format!("{:?} is not a valid name", clip(text, 80)), fix))
    }

    /// The nearest valid name, for skills that were written for other programs.
    pub fn lenient(text: &str) -> Option<Self> {
        let mut spaced = String::new();
        let mut previous = ' ';
        for c in text.chars().take(4 * MAX_LENGTH) {
            if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
                spaced.push(' ');
            }
            spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
            previous = c;
        }
        let mut name = spaced.split_whitespace().collect::<Vec<_>>().join("-");
        name.truncate(MAX_LENGTH);
        let name = name.trim_end_matches('-');
        (!name.is_empty()).then(|| Self(name.to_owned()))
    }

    /// The same, with letters of other scripts spelt out. A digest keeps names that sound alike apart.
    pub fn in_any_script(text: &str) -> Option<Self> {
        if text.chars().all(|letter| letter.is_ascii() || !letter.is_alphanumeric()) {
            return Self::lenient(text);
        }
        let spelt =
            Self::lenient(&deunicode::deunicode(&clip(text, MAX_LENGTH))).map_or("skill".to_owned(), |name| name.0);
        let digest = Digest::of(text.trim().as_bytes());
        Self::lenient(&format!("{} {}", &spelt[..spelt.len().min(MAX_LENGTH - 5)], &digest.as_str()[..4]))
    }

    pub(crate) fn unreserved(self) -> Result<Self, Problem> {
        if FIXED_TOOLS.iter().any(|fixed| self.is(fixed)) {
            return Err(Problem::new(format!("{self} is one of Toolcrib's own tools"), "Choose another name."));
        }
        Ok(self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name in the library of this skill when it is one profile's own.
    pub fn owned_by(&self, profile: &Self) -> Result<Self, Problem> {
        Self::parse(&format!("profile-{profile}-own-{}", self.bare()))
    }

    fn parts(&self) -> Option<(&str, &str)> {
        self.0.strip_prefix("profile-")?.split_once("-own-")
    }

    /// The profile whose own it is.
    pub fn owner(&self) -> Option<&str> {
        self.parts().map(|(owner, _)| owner)
    }

    /// The name that its profile's agents know it by.
    pub fn bare(&self) -> &str {
        self.parts().map_or(&self.0, |(_, bare)| bare)
    }

    pub fn is(&self, other: &str) -> bool {
        other.replace('_', "-").eq_ignore_ascii_case(self.bare())
    }

    /// The name that agents call one of this skill's functions by.
    pub fn served(&self, function: &str) -> String {
        if self.is(function) {
            return function.to_owned();
        }
        let mut name = format!("{}__{function}", self.bare().replace('-', "_"));
        if name.len() > MAX_LENGTH {
            let digest = Digest::of(name.as_bytes());
            name.truncate(MAX_LENGTH - 9);
            name = format!("{name}_{}", &digest.as_str()[..8]);
        }
        name
    }
}

impl TryFrom<String> for SkillName {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        Self::parse(&text)
    }
}

impl std::fmt::Display for SkillName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn check_function_name(name: &str) -> Result<(), Problem> {
    let legal = name.len() <= MAX_LENGTH
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if legal {
        return Ok(());
    }
    Err(Problem::new(
        format!("{:?} cannot name a function", clip(name, 80)),
        "Start with a letter, and use up to 64 letters, digits and _.",
    ))
}

/// A name as a caller writes it: `slugify`, `pdf_processor__read_pdf`, `pdf-processor::read_pdf` or `scheduler:list_tasks`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallName {
    pub skill: SkillName,
    pub function: Option<String>,
}

impl CallName {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let text = text.trim().to_ascii_lowercase();
        let (skill, function) = match ["::", ":", "__"].iter().find_map(|mark| text.split_once(mark)) {
            Some((skill, function)) => (skill, Some(function.replace('-', "_"))),
            None => (text.as_str(), None),
        };
        Ok(Self { skill: SkillName::parse(skill)?, function })
    }
}

/// Up to three of `known` that `name` may have meant, nearest first.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let plain = |text: &str| clip(text, 2 * MAX_LENGTH).to_lowercase().replace('-', "_");
    let wanted = plain(name);
    let score = |candidate: &str| {
        let candidate = plain(candidate);
        let inside =
            wanted.len().min(candidate.len()) > 2 && (candidate.contains(&wanted) || wanted.contains(&candidate));
        strsim::normalized_damerau_levenshtein(&wanted, &candidate).max(if inside { 0.6 } else { 0.0 })
    };
    let mut scored: Vec<_> =
        known.into_iter().map(|candidate| (score(candidate), candidate)).filter(|(score, _)| *score >= 0.55).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

/// Whether `text` fits a pattern in which `*` is any text.
pub(crate) fn glob_matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
