//! A tool in Agent Zero's shape, as a skill: its file unchanged, beside an entry that hands it to `toolcrib.agent_zero`.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::json;

use crate::document::clip;
use crate::front_matter::{FrontMatter, MAX_DESCRIPTION};
use crate::{Bundle, Function, MANIFEST, Manifest, Origin, Permissions, Problem, SKILL_FILE, SkillName, Spec, schema};

pub const SOURCE_FILE: &str = "agent_zero_tool.py";

/// The first group of each match.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = Regex::new(pattern).expect("the patterns are valid");
    pattern.captures_iter(text).filter_map(|groups| Some(groups.get(1)?.as_str().to_owned())).collect()
}

pub fn is_tool(source: &str) -> bool {
    source.contains("helpers.tool") && !found(r"(?m)^class\s+(\w+)\s*\([^)]*\bTool\b", source).is_empty()
}

pub fn prompt_file(stem: &str) -> String {
    format!("agent.system.tool.{stem}.md")
}

fn argument_names(source: &str, prompt: &str) -> BTreeSet<String> {
    let mut names = found(r#"(?:self\.args|kwargs)(?:\.get\(|\[)\s*["'](\w+)["']"#, source);
    let brackets = Regex::new(r"\[[^\]]*\]").expect("it is valid");
    for list in found(r"def execute\(\s*self\s*,([^)]*)\)", source) {
        names.extend(found(
            r"(?:^|,)\s*([A-Za-z]\w*)\s*(?:[:=,]|$)",
            &brackets.replace_all(&list, "").replace(',', ",,"),
        ));
    }
    for (start, _) in prompt.match_indices("\n{") {
        let call = crate::forgiving::tool_call(&prompt[start..]).ok().flatten();
        names.extend(call.iter().filter_map(|call| call.args.as_object()).flat_map(|args| args.keys().cloned()));
    }
    names
}

/// `prompts` are the files that lie beside it, by name.
pub fn spec(stem: &str, source: &[u8], prompts: &[(String, Vec<u8>)]) -> Result<Spec, Problem> {
    let name = SkillName::lenient(stem).map_or_else(|| SkillName::parse(stem), SkillName::unreserved)?;
    let own = prompts.iter().find(|(file, _)| *file == prompt_file(stem));
    let prompt = crate::document::with_line_feeds(
        &own.map(|(_, bytes)| crate::document::decode(bytes)).transpose()?.unwrap_or_default(),
    );
    let (text, tool) = (String::from_utf8_lossy(source), name.as_str().replace('-', "_"));
    let prose = prompt
        .lines()
        .map(str::trim)
        .take_while(|line| !line.starts_with(['~', '`', '{']))
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let about = Some(prose.collect::<Vec<_>>().join(" ")).filter(|about| !about.is_empty());
    let about = clip(&about.unwrap_or_else(|| format!("The Agent Zero tool {tool}.")), MAX_DESCRIPTION - 1);

    let mut methods = found(r#"self\.method\s*==\s*["']([A-Za-z]\w*)["']"#, &text);
    methods.extend(found(&format!(r#"["']{}:([A-Za-z]\w*)["']"#, regex::escape(stem)), &prompt));
    methods.remove(&tool);
    let properties: serde_json::Value =
        argument_names(&text, &prompt).into_iter().map(|name| (name, json!({}))).collect();
    let parameters =
        schema::parameters(json!({"type": "object", "properties": properties, "additionalProperties": true}))?;
    let (mut functions, mut code) = (Vec::new(), "from toolcrib.agent_zero import run\n".to_owned());
    for method in methods.iter().map(Some).chain(methods.is_empty().then_some(None)) {
        let own = method.unwrap_or(&tool);
        crate::name::check_function_name(own)?;
        let chosen = method.map_or("None".to_owned(), |method| format!("{method:?}"));
        code += &format!("\n\ndef {own}(**args):\n    return run({SOURCE_FILE:?}, {tool:?}, {chosen}, args)\n");
        let description =
            method.map_or(about.clone(), |method| clip(&format!("{method}: {about}"), MAX_DESCRIPTION - 1));
        functions.push(Function {
            name: own.clone(),
            description,
            parameters: parameters.clone(),
            returns: None,
            examples: Vec::new(),
        });
    }
    let permissions =
        Permissions { history: text.contains(".history") || text.contains("loop_data"), ..Permissions::default() };
    let manifest = Manifest { entry: "implementation.py".to_owned(), functions, permissions, ..Manifest::default() };
    let mut bundle = Bundle::default();
    bundle.insert(SKILL_FILE, format!("{}\n{prompt}", FrontMatter::write(&name, &about)).into_bytes())?;
    bundle.insert(MANIFEST, manifest.to_yaml().into_bytes())?;
    bundle.insert(&manifest.entry, code.into_bytes())?;
    bundle.insert(SOURCE_FILE, source)?;
    for (file, bytes) in prompts.iter().filter(|(file, _)| *file == prompt_file(stem) || text.contains(file.as_str())) {
        bundle.insert(file, bytes.as_slice())?;
    }
    Ok(Spec::of_bundle(name, bundle, Origin::default()))
}
