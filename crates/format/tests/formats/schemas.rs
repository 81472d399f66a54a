use serde_json::{Value, json};
use toolcrib_format::schema::{self, Validator};
use toolcrib_format::{Function, same_json};

fn parameters() -> Value {
    schema::parameters(json!({
        "text": {"type": "string", "required": true},
        "limit": {"type": "integer", "minimum": 1, "maximum": 50, "default": 10},
        "mode": {"type": "string", "enum": ["fast", "exact"]},
    }))
    .unwrap()
}

#[test]
fn each_wrong_argument_gets_its_code() {
    let validator = Validator::new(&parameters()).unwrap();
    let cases = [
        (json!({}), "MISSING_PARAMETER", "text"),
        (json!({"text": 5}), "INVALID_TYPE", "text"),
        (json!({"text": "a", "limit": 51}), "OUT_OF_RANGE", "limit"),
        (json!({"text": "a", "limit": true}), "INVALID_TYPE", "limit"),
        (json!({"text": "a", "limt": 1}), "INVALID_INPUT", "limt"),
    ];
    for (args, code, parameter) in cases {
        let error = validator.arguments(args).unwrap_err();
        assert_eq!((error.code.as_str(), error.parameter.as_deref()), (code, Some(parameter)));
    }
    assert_eq!(validator.arguments(json!({"text": "a", "limit": 0})).unwrap_err().allowed_range.unwrap(), "1 to 50");
    assert_eq!(
        json!(validator.arguments(json!({"text": "a", "mode": null})).unwrap()),
        json!({"text": "a", "limit": 10})
    );
}

#[test]
fn generated_inputs_are_valid_varied_and_the_same_each_time() {
    let (schema, seeds) = (parameters(), [json!({"text": "1 May"})]);
    let validator = Validator::new(&schema).unwrap();
    let inputs = schema::varied_inputs(&schema, &validator, &seeds, 40);
    assert_eq!(inputs, schema::varied_inputs(&schema, &validator, &seeds, 40));
    assert!(inputs.iter().all(|args| validator.arguments(args.clone()).is_ok()));
    for (key, value) in [("text", json!("")), ("limit", json!(50)), ("mode", json!("exact"))] {
        assert!(inputs.iter().any(|args| args[key] == value), "{key} is never {value}");
    }
}

#[test]
fn the_portable_form_has_nothing_that_a_client_drops() {
    let original = json!({
        "type": "object",
        "properties": {"a": true, "b": {"type": "array"}},
        "oneOf": [{"required": ["a"]}, {"required": ["b"]}],
    });
    let expected = json!({
        "type": "object",
        "properties": {"a": {}, "b": {"type": "array", "items": {}}},
        "description": "Give a, or b.",
    });
    assert_eq!(schema::portable(&original), expected);
}

#[test]
fn a_change_breaks_callers_only_if_it_takes_something_away() {
    let function = |parameters| {
        [Function { name: "f".into(), description: String::new(), parameters, returns: None, examples: Vec::new() }]
    };
    type Edit = fn(&mut Value);
    let edits: [(Edit, bool); 6] = [
        (|schema| schema["required"] = json!(["text", "mode"]), true),
        (|schema| schema["properties"]["limit"]["maximum"] = json!(20), true),
        (|schema| schema["properties"]["mode"]["enum"] = json!(["fast"]), true),
        (|schema| schema["properties"]["text"]["type"] = json!("number"), true),
        (|schema| schema["properties"]["extra"] = json!({"type": "string"}), false),
        (|schema| schema["properties"]["text"]["description"] = json!("New words."), false),
    ];
    for (edit, breaks) in edits {
        let mut edited = parameters();
        edit(&mut edited);
        assert_eq!(
            !schema::differences(&function(parameters()), &function(edited.clone())).breaking.is_empty(),
            breaks,
            "{edited}"
        );
    }
}

#[test]
fn floats_are_equal_within_a_billionth() {
    assert!(same_json(&json!({"a": [0.1 + 0.2, 100]}), &json!({"a": [0.3, 100.0]})));
    assert!(!same_json(&json!(1.0), &json!(1.000_000_01)));
    assert!(!same_json(&json!(9_007_199_254_740_993_i64), &json!(9_007_199_254_740_992_i64)));
    assert!(!same_json(&json!(1), &json!(true)));
}
