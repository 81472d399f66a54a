//! The docs of a skill that was made from a spec. They hold only what the spec says.

use serde_json::Value;

use crate::document::{brief, word};
use crate::{Function, Manifest, Runtime, schema};

pub(crate) fn skill_page(function: &Function, manifest: &Manifest) -> String {
    let name = &function.name;
    let mut page = format!("\n# {name}\n\n## Overview\n\n{}\n\n## Core Capabilities\n\n", function.description);
    let properties: Vec<_> = schema::properties(&function.parameters).collect();
    if properties.is_empty() {
        page += "It takes no arguments.\n";
    } else {
        page += "| Parameter | Type | Default | Description |\n|---|---|---|---|\n";
    }
    for (parameter, rules) in properties {
        let default = match rules.get("default") {
            _ if schema::required(&function.parameters).contains(&parameter.as_str()) => "required".to_owned(),
            Some(default) => brief(default),
            None => "none".to_owned(),
        };
        let cells =
            [parameter, &schema::type_words(rules), &default, rules["description"].as_str().unwrap_or_default()];
        page += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|").replace(['\n', '\r'], " ")).join(" | "));
    }
    if let Some(returns) = &function.returns {
        page += &format!("\nIt returns: {}.\n", schema::type_words(returns));
    }
    let place = match manifest.runtime {
        Runtime::NativePython => "a new confined process",
        _ => "a fresh sandbox",
    };
    page += &format!(
        "\n## Implementation Pattern\n\nThe code is in `{}`, and uses the `{}` runtime. Arguments are checked \
         against the schema in `tool.yaml`, and defaults are filled in, before it runs. Each call gets \
         {place}, with the permissions and limits in that file. A wrong argument gives an error that names \
         the parameter, and nothing is kept from one call to the next unless it is stored with \
         `toolcrib.state`.\n\n## Usage Examples\n\n",
        manifest.entry,
        word(&manifest.runtime),
    );
    // Indented blocks, because no text inside one can end it.
    let call = |args: &Value| format!("    {name} {}\n", brief(args));
    for example in function.examples.iter().take(5) {
        page += &call(&example.args);
        match (&example.result, &example.error) {
            (Some(result), _) => page += &format!("    → {}\n\n", brief(result)),
            (_, Some(code)) => page += &format!("    → error {}\n\n", code.replace(['\n', '\r'], " ")),
            _ => page += "\n",
        }
    }
    if function.examples.is_empty() {
        page += &call(&schema::sample(&function.parameters));
    }
    page.trim_end().to_owned() + "\n"
}

pub(crate) fn readme(function: &Function, manifest: &Manifest) -> String {
    format!(
        "# {}\n\n{}\n\n`SKILL.md` is the manual, `tool.yaml` holds the schema, examples and permissions, and `{}` is \
         the code.\nRun `toolcrib test .` in this folder to check it.\n",
        function.name, function.description, manifest.entry
    )
}
