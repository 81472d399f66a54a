//! Sets or removes one server in a JSON or TOML file, and keeps its comments and layout.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::{Value, json};
use toolcrib_library::{Error, ErrorCode, Result, read_whole};

use super::SERVER;

/// Options that a person added after ours stay, such as `--fixed-only`.
fn serves_already(written: &[Option<&str>], args: &[String]) -> bool {
    written.len() >= args.len() && written.iter().zip(args).all(|(own, arg)| *own == Some(arg.as_str()))
}

/// A client refuses an entry with both an address and a command.
const ADDRESS_KEYS: [&str; 2] = ["url", "httpUrl"];
const HAS_ADDRESS: &str = "already reaches toolcrib by its URL; `toolcrib disconnect` takes that entry out";

pub(super) fn read_text(path: &Path) -> Result<String> {
    match read_whole(path).and_then(|bytes| String::from_utf8(bytes).map_err(std::io::Error::other)) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(Error::at(path)),
    }
}

/// The text with Toolcrib's command set, or with none its entry removed. Other fields of the entry stay.
pub(super) fn edited(path: &Path, text: &str, key: &str, command: Option<&(String, Vec<String>)>) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let edit = if path.extension().is_some_and(|kind| kind == "toml") { edit_toml } else { edit_json };
    let broken = |why| {
        Error::new(ErrorCode::InvalidInput, why).in_file(path).hint("It was left untouched. Mend it, and try again.")
    };
    Ok(text[..text.len() - body.len()].to_owned() + &edit(body, key, command).map_err(broken)?)
}

fn edit_json(text: &str, key: &str, command: Option<&(String, Vec<String>)>) -> std::result::Result<String, String> {
    let options = jsonc_parser::ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        ..Default::default()
    };
    let root = CstRootNode::parse(text, &options).map_err(|error| format!("is not valid JSON: {error}"))?;
    let Some((program, args)) = command else {
        root.object_value()
            .and_then(|top| top.object_value(key)?.get(SERVER))
            .into_iter()
            .for_each(|entry| entry.remove());
        return Ok(root.to_string());
    };
    let entry =
        root.object_value_or_create().and_then(|top| top.object_value_or_create(key)?.object_value_or_create(SERVER));
    let entry = entry.ok_or_else(|| format!("does not hold an object under `{key}`"))?;
    if ADDRESS_KEYS.iter().any(|name| entry.get(name).is_some()) {
        return Err(HAS_ADDRESS.to_owned());
    }
    let own = |name: &str| {
        let written = entry.get(name).and_then(|field| field.value());
        written.and_then(|own| jsonc_parser::parse_to_serde_value::<Value>(&own.to_string(), &options).ok())
    };
    let own_args = own("args").unwrap_or_default();
    let own_args: Vec<_> = own_args.as_array().into_iter().flatten().map(Value::as_str).collect();
    let fields = [
        ("command", own("command") == Some(json!(program)), CstInputValue::String(program.clone())),
        (
            "args",
            serves_already(&own_args, args),
            CstInputValue::Array(args.iter().cloned().map(CstInputValue::String).collect()),
        ),
    ];
    for (name, is_set, value) in fields {
        match entry.get(name) {
            Some(_) if is_set => {}
            Some(field) => field.set_value(value),
            None => drop(entry.append(name, value)),
        }
    }
    Ok(root.to_string())
}

fn edit_toml(text: &str, key: &str, command: Option<&(String, Vec<String>)>) -> std::result::Result<String, String> {
    let mut file: toml_edit::DocumentMut = text.parse().map_err(|error| format!("is not valid TOML: {error}"))?;
    let mut hidden = toml_edit::Table::new();
    hidden.set_implicit(true);
    let before = file.to_string();
    // An inline table leaves out an entry that is not inline too.
    let empty = match file.get(key).is_some_and(toml_edit::Item::is_inline_table) {
        true => toml_edit::value(toml_edit::InlineTable::new()),
        false => toml_edit::table(),
    };
    let servers = file
        .entry(key)
        .or_insert(hidden.into())
        .as_table_like_mut()
        .ok_or_else(|| format!("does not hold a table under `{key}`"))?;
    match command {
        Some((program, args)) => {
            let entry = servers
                .entry(SERVER)
                .or_insert(empty)
                .as_table_like_mut()
                .ok_or_else(|| format!("does not hold a table under `{key}.{SERVER}`"))?;
            if ADDRESS_KEYS.iter().any(|name| entry.contains_key(name)) {
                return Err(HAS_ADDRESS.to_owned());
            }
            if entry.get("command").and_then(toml_edit::Item::as_str) != Some(program.as_str()) {
                entry.insert("command", toml_edit::value(program));
            }
            let own_args = entry.get("args").and_then(toml_edit::Item::as_array);
            let own_args: Vec<_> = own_args.into_iter().flatten().map(toml_edit::Value::as_str).collect();
            if !serves_already(&own_args, args) {
                entry.insert("args", toml_edit::value(toml_edit::Array::from_iter(args)));
            }
        }
        None => drop(servers.remove(SERVER)),
    }
    // The library writes every line ending as a line feed.
    Ok(match file.to_string() {
        after if after == before => text.to_owned(),
        after if text.contains("\r\n") => after.replace("\r\n", "\n").replace('\n', "\r\n"),
        after => after,
    })
}
