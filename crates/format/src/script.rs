//! A skill's script as a tool of its own: the skill's files, a program that runs the script, and permissions.

use serde_json::json;

use crate::document::clip;
use crate::{Permissions, Problem, Skill, SkillName, Spec, nearest};

fn program_for(path: &str) -> Option<&'static str> {
    match path.rsplit('.').next()? {
        "py" => Some("python"),
        "sh" | "bash" => Some("bash"),
        "js" | "mjs" | "cjs" => Some("node"),
        _ => None,
    }
}

impl Skill {
    /// The files that could be run as tools.
    pub fn scripts(&self) -> Vec<&str> {
        let is_script =
            |path: &&str| program_for(path).is_some() && !Self::is_test_file(path) && !path.ends_with("__init__.py");
        self.bundle
            .paths()
            .filter(|path| self.manifest.is_none() || path.starts_with("scripts/"))
            .filter(is_script)
            .collect()
    }

    pub fn script_spec(&self, path: &str, permissions: &Permissions, dependencies: &[String]) -> Result<Spec, Problem> {
        let scripts = self.scripts();
        let found =
            scripts.iter().find(|own| **own == path).or(scripts.iter().find(|own| own.ends_with(&format!("/{path}"))));
        let (path, program) = found.and_then(|path| Some((*path, program_for(path)?))).ok_or_else(|| {
            let near = Some(nearest(path, scripts.clone())).filter(|near| !near.is_empty()).unwrap_or(scripts.clone());
            Problem::new(
                format!("{} has no script {path}", self.name),
                if near.is_empty() { "It has none.".to_owned() } else { format!("Try: {}.", near.join(", ")) },
            )
        })?;
        if program == "node" && !permissions.native {
            return Err(Problem::new(format!("{path} is a script for Node"), "It needs the native permission."));
        }
        let stem = path.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or(path);
        let start = if self.name.as_str().starts_with(char::is_alphabetic) { "" } else { "run-" };
        let name = SkillName::lenient(&format!("{start}{}-{stem}", self.name))
            .map(|name| name.as_str().replace('-', "_"))
            .unwrap_or_default();

        let mut spec = Spec::from_value(json!({
            "name": name,
            "description": clip(&format!("Run {path} of the skill {}, whose instructions say how. {}", self.name, self.description), 1000),
            "parameters": {
                "args": {"type": "array", "items": {"type": "string"}, "default": [], "description": "The script's command-line arguments."},
                "stdin": {"type": "string", "default": "", "description": "Its standard input."},
            },
            "implementation": if permissions.native { "native-python" } else { "hybrid" },
            "code": format!("from script import perform\n\n\ndef {name}(args, stdin):\n    return perform(args, \
                stdin)\n"),
            "files": {
                "script.py": include_str!("../templates/script.py"),
                "script.json": format!("{:#}\n", json!({"path": path, "program": program})),
            },
            "permissions": permissions,
            "dependencies": dependencies,
        }))?;
        // Its tests are the skill's, and would be taken for this tool's.
        for (path, bytes) in self.bundle.files().iter().filter(|(path, _)| !Self::is_test_file(path)) {
            spec.bundle.insert(&format!("skill/{path}"), bytes.clone())?;
        }
        Ok(spec)
    }
}
