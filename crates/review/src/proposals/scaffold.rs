//! What an author is given for a spec with no code. Its body does nothing, so it cannot pass for a tool.

use serde_json::Value;
use toolcrib_format::{Function, Runtime, Scaffold, Skill, schema};

fn python_type(rules: &Value) -> &'static str {
    match schema::types(rules)[..] {
        ["string"] => "str",
        ["integer"] => "int",
        ["number"] => "float",
        ["boolean"] => "bool",
        ["array"] => "list",
        ["object"] => "dict",
        _ => "object",
    }
}

/// `def name(...):`. Defaults are filled in before the code runs, so an optional parameter needs none of its own but `None`.
pub fn python_signature(name: &str, parameters: &Value) -> String {
    const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
        finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";
    let is_name = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !KEYWORDS.split(' ').any(|word| word == name)
    };
    let (mut given, mut optional, mut open) = (Vec::new(), Vec::new(), false);
    for (name, rules) in schema::properties(parameters) {
        match schema::required(parameters).contains(&name.as_str()) || rules.get("default").is_some() {
            _ if !is_name(name) => open = true,
            true => given.push(format!("{name}: {}", python_type(rules))),
            false => optional.push(format!("{name}: {} | None = None", python_type(rules))),
        }
    }
    optional.extend(open.then(|| "**others: object".to_owned()));
    format!("def {}({}):\n", name.replace('-', "_"), [given, optional].concat().join(", "))
}

fn code(runtime: Runtime, function: &Function, tools: &[String]) -> String {
    let names: Vec<&str> = schema::properties(&function.parameters).map(|(name, _)| name.as_str()).collect();
    match runtime {
        Runtime::Javascript | Runtime::Typescript => format!(
            "export function {}({{ {} }}) {{\n  throw new Error(\"not implemented\");\n}}\n",
            function.identifier(),
            names.join(", ")
        ),
        Runtime::Bash => format!(
            "set -euo pipefail\n# TODO: print the result. The arguments are: {}\n",
            names.iter().map(|name| format!("\"${name}\" ")).collect::<String>()
        ),
        Runtime::Workflow => "# Each step is {id: NAME, tool: TOOL, args: {x: \"${args.x}\"}}.\nsteps: []\n".to_owned(),
        _ => {
            let calls: String = tools
                .iter()
                .map(|tool| format!("    # toolcrib.call({tool:?}, {{...}}) gives that tool's result.\n"))
                .collect();
            format!(
                "import toolcrib\n\n\n{}{calls}    raise NotImplementedError\n",
                python_signature(&function.name, &function.parameters)
            )
        }
    }
}

pub(crate) fn scaffold(skill: &Skill) -> Option<Scaffold> {
    let manifest = skill.manifest.as_ref().filter(|_| skill.needs_code())?;
    let mut missing = Vec::new();
    for function in &manifest.functions {
        missing.push(format!("`code`: the body of {}", function.identifier()));
        let parameters: Vec<_> = schema::properties(&function.parameters).collect();
        missing.extend(parameters.is_empty().then(|| "`parameters`, unless it takes none".to_owned()));
        missing.extend(
            parameters
                .iter()
                .filter(|(_, rules)| !rules["description"].is_string())
                .map(|(name, _)| format!("a description of the parameter {name}")),
        );
        missing.extend(function.returns.is_none().then(|| "`returns`: the schema of its result".to_owned()));
        missing.extend(
            function
                .examples
                .iter()
                .all(|example| example.result.is_none())
                .then(|| "`examples`: at least one with its `result`".to_owned()),
        );
    }
    let parts: Vec<String> = manifest
        .functions
        .iter()
        .map(|function| code(manifest.runtime, function, &manifest.permissions.tools))
        .collect();
    Some(Scaffold { code: parts.join("\n\n"), missing })
}
