//! Whether a tool's packages resolve, it loads, and its functions are what its schemas say.

use std::sync::Arc;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use toolcrib_checks::Subject;
use toolcrib_format::{CallError, CheckName, CheckStatus, Function, Lock, RunEvent, Skill, schema};
use toolcrib_library::{Result, count};
use toolcrib_runner::{Loaded, RunOptions};
use toolcrib_sandbox::Task;

use super::{Checker, all_fixtures};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Signature {
    parameters: Vec<Parameter>,
    /// It takes any keyword.
    open: bool,
}

#[derive(Deserialize)]
struct Parameter {
    name: String,
    required: bool,
}

/// An error with its place in the tool's code.
pub(super) fn describe(error: &CallError) -> String {
    match (&error.file, error.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: {error}"),
        _ => error.to_string(),
    }
}

fn mismatches(function: &Function, entry: &str, signature: Option<&Value>) -> Vec<String> {
    let name = function.identifier();
    let Some(signature) = signature.and_then(|signature| Signature::deserialize(signature).ok()) else {
        return vec![format!(
            "{entry} has no function named {name}. Define it at the top level; in JavaScript, export it."
        )];
    };
    let schema = schema::portable(&function.parameters);
    let unknown = schema::properties(&schema)
        .filter(|(declared, _)| !signature.open && signature.parameters.iter().all(|own| own.name != **declared));
    let unknown = unknown.map(|(declared, _)| {
        format!(
            "`parameters` has {declared}, which {name}() does not take. Add it to the function, or take it out. \
            A name that Python reserves needs **kwargs."
        )
    });
    let unmet = signature.parameters.iter().filter(|own| own.required).filter_map(|own| {
        match schema["properties"].get(&own.name) {
            None => Some(format!(
                "{name}() needs {}, which `parameters` lacks. Declare it, or give it a default.",
                own.name
            )),
            Some(rules)
                if rules.get("default").is_none() && !schema::required(&schema).contains(&own.name.as_str()) =>
            {
                Some(format!(
                    "{name}() needs {}, which `parameters` makes optional. Mark it `required: true`, or give it \
                a default.",
                    own.name
                ))
            }
            Some(_) => None,
        }
    });
    unknown.chain(unmet).collect()
}

impl Checker {
    /// True if it changed the skill's lock.
    pub(super) async fn lock_packages(&mut self, skill: &mut Skill) -> Result<bool> {
        let Some(manifest) = skill.manifest.as_ref().filter(|manifest| !manifest.dependencies.is_empty()) else {
            self.conclude(CheckName::Dependencies, CheckStatus::Skipped, "it needs no packages");
            return Ok(false);
        };
        self.begin("dependencies");
        let (sandbox, mut lock) = (self.reviews.runner.sandbox().clone(), Lock::of(&skill.bundle)?);
        let was_locked = lock.covers(manifest);
        let installed = async {
            if !was_locked {
                lock.set_packages(manifest, sandbox.lock_packages(manifest.runtime, &manifest.dependencies).await?);
            }
            sandbox.install_packages(manifest.runtime, &lock.packages).await
        };
        if let Err(error) = self.control.unless_stopped(installed).await.flatten() {
            self.conclude(
                CheckName::Dependencies,
                CheckStatus::Failed,
                format!("{}. {}", error.message.trim_end_matches('.'), error.suggestion.unwrap_or_default()),
            );
            return Ok(false);
        }
        let names: Vec<String> =
            lock.packages.iter().map(|package| format!("{} {}", package.name, package.version)).collect();
        self.conclude(
            CheckName::Dependencies,
            CheckStatus::Passed,
            format!("locked with hashes: {}", names.join(", ")),
        );
        lock.write_to(&mut skill.bundle)?;
        Ok(!was_locked)
    }

    /// What to do about the modules that its code imports anywhere, and its runtime lacks.
    async fn missing_imports(&self, loaded: &Loaded) -> Option<String> {
        let skill = &loaded.program.skill;
        let manifest = skill.manifest.as_ref().filter(|manifest| manifest.runtime.is_python())?;
        let names = Some(Subject::new(skill).required_modules()).filter(|names| names.iter().any(|name| name != "toolcrib"))?;
        let mut bundle = skill.bundle.clone();
        bundle.insert(&manifest.entry, &b"from toolcrib_runner.unavailable import missing_imports\n"[..]).ok()?;
        let task = Task::Call { function: "missing_imports".to_owned(), args: Map::from_iter([("names".to_owned(), json!(names))]) };
        let outcome = self.reviews.runner.perform(&loaded.with_bundle(bundle), task, self.options(loaded, Arc::default())).await;
        // If even this does not run, loading the tool says why.
        let advice = Vec::<String>::deserialize(outcome.answer.ok()?).ok()?;
        (!advice.is_empty()).then(|| advice.join(" "))
    }

    pub(super) async fn integration(&mut self, loaded: &Loaded) {
        self.begin("integration");
        let skill = &loaded.program.skill;
        let options = RunOptions { listener: self.listener.clone(), ..self.options(loaded, all_fixtures(skill)) };
        if let Some(advice) = self.missing_imports(loaded).await {
            return self.conclude(CheckName::Integration, CheckStatus::Failed, advice);
        }
        let outcome = self.reviews.runner.perform(loaded, Task::Load, options).await;
        self.tell(RunEvent::Memory { bytes: outcome.memory });
        let signatures = match outcome.answer {
            Ok(signatures) => signatures,
            Err(error) => {
                return self.conclude(
                    CheckName::Integration,
                    CheckStatus::Failed,
                    format!("it does not load: {}", describe(&error)),
                );
            }
        };
        let entry = skill.manifest.as_ref().map_or("", |manifest| &manifest.entry);
        let functions = skill.functions().iter();
        let wrong: Vec<String> = functions
            .clone()
            .flat_map(|function| mismatches(function, entry, signatures.get(function.identifier())))
            .collect();
        let objections: Vec<String> =
            functions.flat_map(|function| schema::client_objections(&function.parameters)).collect();
        match (wrong.is_empty(), objections.is_empty()) {
            (false, _) => self.conclude(CheckName::Integration, CheckStatus::Failed, wrong.join(" ")),
            (_, false) => self.conclude(CheckName::Integration, CheckStatus::Warned, objections.join("; ")),
            _ => self.conclude(
                CheckName::Integration,
                CheckStatus::Passed,
                format!("it loads, with {} as declared", count(skill.functions().len(), "function")),
            ),
        }
    }
}
