//! A folder in a permission: absolute, or starting with `~` or `$PROJECT`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Problem, windows_path};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(type = "string")]
pub struct FolderRule(String);

/// What `~` and `$PROJECT` stand for, as absolute paths with `/` between folders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Places {
    pub home: String,
    pub project: String,
}

impl TryFrom<String> for FolderRule {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        let refuse = |why: &str, fix: &str| Err(Problem::new(format!("the folder {text:?} {why}"), fix));
        let slashed =
            if text.as_bytes().get(1) == Some(&b':') { format!("/{}", text.replace('\\', "/")) } else { text.clone() };
        let (anchor, rest) = slashed.split_once('/').unwrap_or((&slashed, ""));
        if text.is_empty() || !["", "~", "$PROJECT"].contains(&anchor) {
            return refuse("is relative", "Start it with /, ~/ or $PROJECT.");
        }
        if rest.split('/').any(|part| part == "..") || rest.contains(['*', '\0']) {
            return refuse("holds `..` or `*`", "Name the folder itself; all that is in it comes with it.");
        }
        let parts: Vec<&str> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.is_empty() && anchor != "$PROJECT" {
            return refuse("is too wide", "Name a folder within it, such as ~/Documents/reports or $PROJECT.");
        }
        Ok(Self([&[anchor], &parts[..]].concat().join("/")))
    }
}

impl std::fmt::Display for FolderRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FolderRule {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this rule covers a path that is written the same way.
    pub fn covers(&self, path: &str) -> bool {
        Places::within(path, &self.0).is_some()
    }
}

impl Places {
    /// The host's form of a path as tools see it, where a Windows drive is the first folder: `/C:/data`.
    pub fn on_host(path: &str) -> std::path::PathBuf {
        if cfg!(windows) { windows_path::for_host(path).into() } else { path.into() }
    }

    /// An absolute path on the host, as tools see it.
    pub fn from_host(path: &std::path::Path) -> String {
        let text = path.to_string_lossy();
        if cfg!(windows) { Self::normalize(&windows_path::for_tools(&text)) } else { Self::normalize(&text) }
    }

    /// Where unapproved code believes that it is.
    pub fn imaginary() -> Self {
        Self { home: "/home/user".to_owned(), project: "/project".to_owned() }
    }

    /// What is left of `path` below `folder`, if it is that folder or lies in it.
    pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
        let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// An absolute path with no `.` or `..`. A relative one starts from the project.
    pub fn expand(&self, path: &str) -> String {
        let translated = if cfg!(windows) { Some(windows_path::for_tools(path)) } else { None };
        let path = translated.as_deref().unwrap_or(path);
        let full = match path.split_once('/').unwrap_or((path, "")) {
            ("~", rest) => format!("{}/{rest}", self.home),
            ("$PROJECT", rest) => format!("{}/{rest}", self.project),
            ("", _) => path.to_owned(),
            _ => format!("{}/{path}", self.project),
        };
        let full = Self::normalize(&full);
        // To a tool, a path that starts with `~/` or `$PROJECT/` is a relative one.
        match Self::within(&full, &self.project).map(|rest| (rest, rest.split('/').next())) {
            Some((rest, Some("~" | "$PROJECT"))) => self.expand(rest),
            _ => full,
        }
    }

    pub fn normalize(absolute: &str) -> String {
        let mut parts = Vec::new();
        for part in absolute.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        format!("/{}", parts.join("/"))
    }

    /// Whether a folder is the root, the user's whole home, or holds that home. No tool is given one.
    pub fn too_wide(&self, folder: &str) -> bool {
        Self::within(&self.home, folder).is_some()
    }

    /// The path as a manifest would write it.
    pub fn contract(&self, path: &str) -> String {
        let project = Self::within(path, &self.project).filter(|_| !self.too_wide(&self.project));
        match (project, Self::within(path, &self.home)) {
            (Some(rest), _) => format!("$PROJECT/{rest}").trim_end_matches('/').to_owned(),
            (_, Some(rest)) => format!("~/{rest}").trim_end_matches('/').to_owned(),
            _ => path.to_owned(),
        }
    }
}
