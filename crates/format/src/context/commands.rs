//! `run` tools: programs on the host, in the native runtime.

use serde_json::{Value, json};

use super::placeholders::as_text;
use super::{Filler, Parts, entries};
use crate::{FolderRule, Places, Problem};

pub(super) fn parts(tool: &Value, filler: &mut Filler) -> Result<Parts, Problem> {
    let (root, mut commands) = (filler.around.folder.clone(), Vec::new());
    let mut folders = vec![root.clone()];
    for (index, command) in entries(tool, "commands", "cmd")?.iter().enumerate() {
        let within = |problem: Problem| problem.under(index).under("commands");
        let program = filler.text(&as_text(&command["cmd"]));
        if filler.has_argument(&program) {
            return Err(within(
                Problem::new("lets the caller choose the program", "Name the program, and put placeholders in `args`.")
                    .under("cmd"),
            ));
        }
        let written = command["args"].as_array().cloned().or_else(|| command["args"].is_null().then(Vec::new));
        let written = written
            .ok_or_else(|| within(Problem::new("is not a list", "Write each argument as an item.").under("args")))?;
        let argument = |written: &Value| match written {
            Value::Object(_) if written["name"].is_null() => Err(within(
                Problem::new(
                    "has an item with no `name`",
                    "Quote a placeholder, as in \"{{path}}\", or write {name, when}.",
                )
                .under("args"),
            )),
            Value::Object(_) => Ok(json!({
                "name": filler.text(&as_text(&written["name"])),
                "when": written.get("when").map(|when| filler.text(&as_text(when))),
            })),
            other => Ok(filler.text(&as_text(other)).into()),
        };
        let args = written.iter().map(argument).collect::<Result<Vec<Value>, _>>()?;
        let folder = filler.text(command["workingDir"].as_str().or(tool["workingDir"].as_str()).unwrap_or("."));
        // A folder elsewhere is one more permission for the reviewer to see.
        if !filler.has_argument(&folder)
            && (folder.starts_with(['/', '~']) || folder.contains("..") && root.starts_with('/'))
        {
            let full = if folder.starts_with('~') {
                folder.clone()
            } else {
                Places { home: String::new(), project: root.clone() }.expand(&folder)
            };
            folders.extend(Places::within(&full, &root).is_none().then_some(full));
        }
        let mut env = filler.texts(&tool["env"]);
        filler
            .texts(&command["env"])
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| env[name] = value.clone());
        let when = command.get("when").map(|when| filler.text(&as_text(when)));
        commands.push(json!({"cmd": program, "args": args, "workingDir": folder, "env": env, "when": when}));
    }
    for secret in std::mem::take(&mut filler.secrets) {
        filler.warnings.push(format!("{secret} is a secret, which no command is given: it stays as written"));
    }
    folders.dedup();
    let folders = folders
        .into_iter()
        .map(FolderRule::try_from)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|problem| problem.under("workingDir"))?;
    Ok(Parts {
        module: ("commands", include_str!("../../templates/commands.py")),
        definition: json!({"folder": root, "commands": commands}),
        fields: json!({
            "implementation": "native-python",
            "permissions": {"native": true, "write": folders},
            "limits": {"timeout_s": 300, "memory_mb": 2048},
        }),
        ..Parts::default()
    })
}
