//! What an agent is told of one tool, if its profile allows that tool.

use std::sync::Arc;

use serde_json::{Value, json};
use toolcrib_format::{CallName, SkillName};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_runner::{Loaded, Runner};
use toolcrib_store::LiveTool;

const SHOWN_BYTES: usize = 256 << 10;

/// Refuses a tool that the caller's profile does not allow.
pub(super) fn check_profile_allows(runner: &Runner, name: &str, skill: &SkillName) -> Result<()> {
    match runner.library().rules()?.forbidding(&[name, skill.bare()], false) {
        Some(profile) => Err(Error::new(ErrorCode::Refused, format!("the profile {profile} does not allow {name}"))),
        None => Ok(()),
    }
}

pub(super) fn allowed_skill(runner: &Runner, name: &str) -> Result<(LiveTool, Arc<Loaded>)> {
    let (tool, loaded) = runner.find_skill(name, &runner.library().rules()?)?;
    check_profile_allows(runner, name, &loaded.program.skill.name)?;
    Ok((tool, loaded))
}

/// What an agent needs to call a tool, or to propose its next version.
pub(crate) fn describe_tool(runner: &Runner, name: &str) -> Result<Value> {
    let (entry, loaded) = allowed_skill(runner, name)?;
    let skill = &loaded.program.skill;
    let function = CallName::parse(name).ok().and_then(|name| skill.function(name.function.as_deref()));
    let mut room = SHOWN_BYTES;
    let texts = skill
        .bundle
        .paths()
        // An upstream server's files are this machine's settings.
        .filter(|path| !path.ends_with(".md") && skill.runtime() != Some(toolcrib_format::Runtime::Upstream))
        .filter_map(|path| Some((path, skill.bundle.text(path)?)));
    let fitting = texts.filter(|(_, text)| room.checked_sub(text.len()).inspect(|left| room = *left).is_some());
    let mut described = json!(skill.card());
    described["version"] = json!(entry.version);
    described["docs"] = json!(skill.body);
    described["files"] = fitting.map(|(path, text)| (path.to_owned(), json!(text))).collect();
    if let Some(function) = function {
        described["parameters"] = function.parameters.clone();
        described["returns"] = json!(function.returns);
        described["examples"] = json!(function.examples);
        // A function's own description may have been cut.
        if let Ok(upstream) = toolcrib_format::Upstream::of(&skill.bundle)
            && let Some(written) =
                upstream.tools.get(&function.name).and_then(|definition| definition.get("description"))
        {
            described["description"] = written.clone();
        }
    }
    Ok(described)
}
