//! `profile.yaml`: which tools an agent may use, how they are described to it, and the hooks around its calls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CallName, Problem, SkillName, document};

pub const PROFILE_FILE: &str = "profile.yaml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub description: String,
    /// Names of tools or skills, where `*` is any text. Null allows all.
    pub allow: Option<Vec<String>>,
    /// Wins over `allow`.
    pub deny: Vec<String>,
    /// A tool's name, and what agents read in place of its description.
    pub prompts: BTreeMap<String, String>,
    pub hooks: Hooks,
    /// Built-in tools of the agent loop that are also served over MCP.
    pub serve: Vec<String>,
    /// Lets `code_execution_tool` open a terminal on the host.
    pub native: bool,
}

/// Live tools, which run in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Hooks {
    pub tool_execute_before: Vec<String>,
    pub tool_execute_after: Vec<String>,
    pub hist_add_tool_result: Vec<String>,
}

impl Hooks {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.tool_execute_before.iter().chain(&self.tool_execute_after).chain(&self.hist_add_tool_result)
    }

    /// The skills of all of them.
    pub fn skills(&self) -> impl Iterator<Item = SkillName> {
        self.all().filter_map(|hook| Some(CallName::parse(hook).ok()?.skill))
    }
}

fn plain(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace("::", "__").replace(':', "__").replace('-', "_")
}

fn matches(pattern: &str, name: &str) -> bool {
    crate::name::glob_matches(&plain(pattern), &plain(name))
}

impl Profile {
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let read = document::parse(bytes).and_then(document::typed::<Option<Self>>);
        read.map(Option::unwrap_or_default)
            .map_err(|problem| problem.in_file(PROFILE_FILE, &String::from_utf8_lossy(bytes)))
    }

    /// `names` are those that one tool goes by: its own, and its skill's.
    pub fn allows(&self, names: &[&str]) -> bool {
        !self.denies(names) && self.allow.as_ref().is_none_or(|allowed| any_match(allowed, names))
    }

    pub fn denies(&self, names: &[&str]) -> bool {
        any_match(&self.deny, names)
    }

    /// The entries of its lists, and the hooks, that match none of `names`.
    pub fn unmatched(&self, names: &[&str]) -> Vec<&String> {
        let all = self.allow.iter().flatten().chain(&self.deny).chain(&self.serve).chain(self.hooks.all());
        all.filter(|pattern| !names.iter().any(|name| matches(pattern, name))).collect()
    }

    pub fn serves(&self, name: &str) -> bool {
        any_match(&self.serve, &[name]) && !self.denies(&[name])
    }

    pub fn prompt(&self, name: &str) -> Option<&str> {
        self.prompts.iter().find(|(key, _)| plain(key) == plain(name)).map(|(_, text)| text.as_str())
    }
}

fn any_match(patterns: &[String], names: &[&str]) -> bool {
    patterns.iter().any(|pattern| names.iter().any(|name| matches(pattern, name)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn patterns_take_every_way_of_writing_a_name() {
        for (pattern, name, fits) in [
            ("csv-*", "csv_profile", true),
            ("*", "x", true),
            ("pdf:read*", "pdf__read_text", true),
            ("*_a_*_b", "x_a_y_b", true),
            ("a*a", "a", false),
            ("csv", "csv_profile", false),
        ] {
            assert_eq!(super::matches(pattern, name), fits, "{pattern} {name}");
        }
    }
}
