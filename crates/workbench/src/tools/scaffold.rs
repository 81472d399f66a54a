//! A small working tool for an author to start from.

use std::path::{Path, PathBuf};

use toolcrib_checks::{Phase, Setting, Subject};
use toolcrib_format::{Runtime, Skill, SkillName, Spec, document};
use toolcrib_library::{Error, ErrorCode, Result, write_new_folder};

use crate::Tools;

fn template(runtime: Runtime) -> Result<&'static str> {
    Ok(match runtime {
        Runtime::Upstream => {
            return Err(Error::new(ErrorCode::InvalidInput, "another server's tools are not written here")
                .hint("Run: toolcrib upstream add"));
        }
        Runtime::Python => include_str!("../../templates/python.yaml"),
        Runtime::Javascript => include_str!("../../templates/javascript.yaml"),
        Runtime::Typescript => include_str!("../../templates/typescript.yaml"),
        Runtime::Bash => include_str!("../../templates/bash.yaml"),
        Runtime::Hybrid => include_str!("../../templates/hybrid.yaml"),
        Runtime::NativePython => include_str!("../../templates/native-python.yaml"),
        Runtime::Workflow => include_str!("../../templates/workflow.yaml"),
    })
}

pub(crate) fn template_spec(name: &str, runtime: Runtime) -> Result<Spec> {
    let name = name.replace('-', "_");
    let mut spec = document::parse(template(runtime)?.replace("TOOL_NAME", &name).as_bytes())?;
    spec["name"] = name.into();
    Ok(Spec::from_value(spec)?)
}

impl Tools {
    /// Writes `folder/<skill>/`, by default in the library's own watched folder, and answers with that path.
    pub fn new_tool(&self, name: &str, runtime: Runtime, folder: Option<&Path>) -> Result<PathBuf> {
        let skill = SkillName::parse(name)?;
        if folder.is_none() && self.library().read(|db| Ok(db.live(&skill)?))?.is_some() {
            return Err(Error::new(ErrorCode::Refused, format!("the library has a tool named {skill}"))
                .hint("Choose another name, or edit that tool's folder."));
        }
        let target = std::path::absolute(
            folder
                .map_or(self.library().home().skills(), |folder| self.library().typed_path(folder))
                .join(skill.as_str()),
        )?;
        let written = Skill::read(skill, template_spec(name, runtime)?.bundle)?;
        // A template parses, so only the name can be at fault.
        if Subject::new(&written).check(Phase::Syntax, &Setting::default()).fatal.is_some() {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{name} is a keyword of that language, and cannot name a function"),
            )
            .hint("Choose another name."));
        }
        write_new_folder(&target, &written.bundle).map(|()| target)
    }
}
