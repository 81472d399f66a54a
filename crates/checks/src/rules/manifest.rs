use toolcrib_format::Severity::{Error, Warning};
use toolcrib_format::workflow::Workflow;
use toolcrib_format::{CallName, Lock, Manifest, Runtime, schema};

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "manifest",
    phase: Phase::Structure,
    finds: "Finds a manifest or front matter that does not fit the files, the runtime or the format.",
    reason: "A tool whose parts disagree cannot run, or runs differently from how it reads.",
    fix: "Change the field that the finding names.",
    check,
};

fn check(subject: &Subject, notes: &mut Notes) {
    subject.skill.warnings.iter().for_each(|warning| notes.problem(Warning, warning));
    let Some(manifest) = subject.manifest() else { return };
    if let Err(problem) = Lock::of(&subject.skill.bundle) {
        notes.problem(Error, &problem);
    }
    match (manifest.runtime == Runtime::NativePython, manifest.permissions.native) {
        (true, false) => {
            notes.field(Error, &["runtime"], "the `native-python` runtime needs `permissions: {native: true}`")
        }
        (false, true) if manifest.runtime != Runtime::Upstream => {
            notes.field(Warning, &["permissions", "native"], "only the `native-python` runtime uses `native: true`")
        }
        _ => {}
    }
    for (uri, path) in manifest.resources.iter().filter(|(_, path)| subject.skill.bundle.get(path).is_none()) {
        notes.field(Error, &["resources", uri], format!("the resource {uri} names {path}, which the skill lacks"));
    }
    if !manifest.dependencies.is_empty() && !manifest.runtime.is_python() {
        let why = match manifest.runtime.is_javascript() {
            true => {
                "there are no npm packages: write it with the built-in modules, or in Python, whose packages \
                 `dependencies` lists"
            }
            false => "`dependencies` are Python packages, and this runtime is not Python",
        };
        notes.field(Error, &["dependencies"], why);
    }
    for example in manifest.functions.iter().flat_map(|function| &function.examples) {
        for (path, _) in
            example.fixtures.files.iter().filter(|(_, fixture)| fixture.bytes(&subject.skill.bundle).is_none())
        {
            notes.field(
                Error,
                &["examples", "files", path],
                format!("the fixture for {path} is not valid base64, or names a file that the skill lacks"),
            );
        }
    }
    if manifest.runtime == Runtime::Bash {
        let names = manifest
            .functions
            .iter()
            .flat_map(|function| schema::properties(&function.parameters))
            .map(|(name, _)| name);
        for name in names.filter(|name| is_shell_variable(name) || manifest.permissions.secret_names().contains(name)) {
            notes.field(
                Error,
                &["parameters", name],
                format!("the parameter {name} would replace a variable that the shell needs; rename it"),
            );
        }
    }
    if let (Runtime::Workflow, Some(bytes)) = (manifest.runtime, subject.skill.bundle.get(&manifest.entry))
        && let Ok(workflow) = Workflow::parse(bytes, &manifest.entry)
    {
        check_workflow(manifest, &workflow, notes);
    }
}

fn is_shell_variable(name: &str) -> bool {
    name.starts_with("BASH")
        || name.starts_with("TOOL_")
        || ["PATH", "IFS", "HOME", "PWD", "ENV", "PS4", "SHELLOPTS", "TMPDIR", "PROJECT"].contains(&name)
}

fn check_workflow(manifest: &Manifest, workflow: &Workflow, notes: &mut Notes) {
    for tool in workflow
        .tools()
        .filter(|tool| CallName::parse(tool).is_ok_and(|name| manifest.permissions.tool_entry(&name).is_none()))
    {
        notes.field(
            Error,
            &["permissions"],
            format!("a step calls {tool}, so the manifest needs permissions: {{tools: [\"{tool}\"]}}"),
        );
    }
    let declared =
        |name: &&str| manifest.functions.iter().any(|function| function.parameters["properties"].get(*name).is_some());
    for name in workflow.parameters().into_iter().filter(|name| !declared(name)) {
        notes.field(Error, &["parameters"], format!("the workflow refers to args.{name}, which is not a parameter"));
    }
}
