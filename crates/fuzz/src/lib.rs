//! What must hold for any bytes, in each reader of untrusted text. A target panics if it does not.

use serde_json::{Value, json};
use toolcrib_checks::{Phase, Setting, Subject};
use toolcrib_format::workflow::{self, Workflow};
use toolcrib_format::{Bundle, Skill, SkillName, Spec, agent_zero, context, document, foreign, forgiving, schema};

pub type Target = fn(&[u8]);

/// Each has a folder of the same name in `seeds`.
pub const TARGETS: [(&str, Target); 4] =
    [("forgiving", model_text), ("documents", documents), ("code", code), ("schemas", schemas)];

fn model_text(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let read = forgiving::value(&text);
    if let Some(strict) = serde_json::from_str::<Value>(&text).ok().filter(|value| document::check_depth(value).is_ok())
    {
        assert_eq!(read.ok(), Some(strict));
    }
    if let Ok(Some(call)) = forgiving::tool_call(&text) {
        assert!(call.args.is_object() && !call.name.is_empty());
    }
}

fn check(spec: Spec) {
    let Ok(skill) = Skill::read(spec.name, spec.bundle) else { return };
    let subject = Subject::new(&skill);
    for phase in Phase::ALL {
        subject.check(phase, &Setting::default());
    }
    for mutant in subject.mutants().iter().take(5) {
        mutant.apply(&skill.bundle);
    }
    toolcrib_checks::with_call_log(&skill);
}

/// As a spec, a provider's definitions, a `context.yaml`, a workflow, and the files of a skill.
fn documents(bytes: &[u8]) {
    Spec::parse(bytes, "spec.yaml").into_iter().for_each(check);
    if let Ok(read) = Workflow::parse(bytes, "implementation.yaml") {
        let _ = (read.parameters(), read.tools().count());
    }
    let mut bundle = Bundle::default();
    for file in ["SKILL.md", "tool.yaml"] {
        let _ = bundle.insert(file, bytes.to_vec());
        let _ = SkillName::parse("a").and_then(|name| Skill::read(name, bundle.clone()));
    }
    let Ok(value) = document::parse(bytes) else { return };
    let _ = workflow::fill(&value, &json!({"args": {"a": [1, "é"]}, "steps": {}}));
    let around = context::Surroundings {
        folder: "$PROJECT".to_owned(),
        variable: &|_| Some("é".to_owned()),
        has_secret: &|_| false,
    };
    let _ = context::read(&value, &around);
    let items = foreign::items(value);
    let names = foreign::Names::of(&items);
    items.iter().for_each(|item| drop(names.adapt(item)));
}

/// As the source of a tool in each language.
fn code(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for language in ["python", "javascript", "bash"] {
        let spec = json!({
            "name": "tool",
            "description": "A tool.",
            "parameters": {},
            "implementation": language,
            "code": text,
        });
        Spec::from_value(spec).into_iter().for_each(check);
    }
    agent_zero::spec("tool", bytes, &[]).into_iter().for_each(check);
}

/// As a function's parameters, from which inputs are then made.
fn schemas(bytes: &[u8]) {
    let Ok(read) = document::parse(bytes).and_then(schema::parameters) else { return };
    let _ = (schema::portable(&read), schema::client_objections(&read));
    let Ok(validator) = schema::Validator::new(&read) else { return };
    let sample = schema::sample(&read);
    for (_, input) in schema::invalid_inputs(&read, &sample) {
        let _ = validator.arguments(input);
    }
    let (seeds, constants) = ([sample], [json!("a"), json!(7)]);
    let holding = schema::inputs_holding(&read, &validator, &seeds, &constants, 4);
    for input in schema::varied_inputs(&read, &validator, &seeds, 8).into_iter().chain(holding) {
        assert_eq!(validator.objection(&input), None);
    }
}

#[cfg(test)]
mod tests {
    /// The seeds hold each input that the fuzzer once found a fault with.
    #[test]
    fn each_seed_holds_whole_and_cut_short() {
        for (name, target) in super::TARGETS {
            for seed in std::fs::read_dir(format!("{}/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let bytes = std::fs::read(seed.unwrap().path()).unwrap();
                (0..=bytes.len()).rev().step_by(7).for_each(|end| target(&bytes[..end]));
            }
        }
    }
}
