use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use toolcrib_format::{Bundle, Places, Skill, SkillName, Spec, document};

fn text() -> impl Strategy<Value = String> {
    prop_oneof![any::<String>(), "[-:#&*!|>'\"%@`{}\\[\\], \n\t\r0-9a-fnoyx.~]{0,12}"]
}

pub fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e30..1e30).prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_spec_says_is_what_its_folder_says(description in text(), result in value(), argument in value()) {
        let description = format!("A{description}z");
        let written = json!({
            "name": "a",
            "description": description,
            "parameters": {},
            "examples": [{"args": {"x": argument}, "result": result}],
        });
        let spec = Spec::from_value(written).unwrap();
        let skill = Skill::read(spec.name, spec.bundle).unwrap();
        let example = &skill.functions()[0].examples[0];
        prop_assert_eq!((&skill.description, &example.args["x"], example.result.as_ref()), (&description, &argument, Some(&result)));
    }

    #[test]
    fn any_text_gives_a_skill_or_a_problem_with_a_fix(head in text(), manifest in text()) {
        let mut bundle = Bundle::default();
        bundle.insert("SKILL.md", format!("---\ndescription: a\n{head}\n---\n").into_bytes()).unwrap();
        bundle.insert("tool.yaml", manifest.clone().into_bytes()).unwrap();
        let problems = [Skill::read(SkillName::parse("a").unwrap(), bundle).err(), document::parse(manifest.as_bytes()).err()];
        prop_assert!(problems.iter().flatten().all(|problem| !problem.fix.is_empty()));
    }

    #[test]
    fn a_path_has_no_way_up_once_expanded(path in "[./a~]{0,12}") {
        let full = Places::imaginary().expand(&path);
        prop_assert!(full.starts_with('/') && full.split('/').all(|part| part != ".."));
    }
}
