use serde_json::json;
use toolcrib_format::{Bundle, CallName, HostRule, Skill, SkillName};

fn read(files: &[(&str, &str)]) -> Skill {
    let mut bundle = Bundle::default();
    files.iter().for_each(|(path, text)| bundle.insert(path, text.as_bytes()).unwrap());
    Skill::read(Skill::name_of(&bundle, "folder").unwrap(), bundle).unwrap()
}

#[test]
fn front_matter_from_the_wild_loads() {
    let cases = [
        ("---\nname: notes\ndescription: Use when: asked about notes\n---\n", "Use when: asked about notes", 1),
        ("\u{feff}---\r\nname: notes\r\ndescription: Résumé help\r\n---\r\nBody", "Résumé help", 0),
        ("---\nname: notes\ndescription: >\n  Two\n  lines\nargument-hint: [a] [b]\n---\n", "Two lines", 2),
        ("---\nname: My Notes\ndescription: 'Quoted'\n---\n", "Quoted", 1),
    ];
    for (text, description, warnings) in cases {
        let skill = read(&[("SKILL.md", text)]);
        assert_eq!((skill.description.as_str(), skill.warnings.len()), (description, warnings), "{:?}", skill.warnings);
    }
}

#[test]
fn functions_come_from_hints_and_docstrings() {
    let code = "def scale(values: list[float], by: int = -2, unit: Literal['m', 'ft'] | None = None) -> dict:\n    \
        \"\"\"Scales.\n\n    Args:\n        by: The factor.\n    \"\"\"\n\ndef _private(): pass\n";
    let skill = read(&[("SKILL.md", "---\nname: maths\ndescription: Sums.\n---\n"), ("implementation.py", code)]);
    let [function] = skill.functions() else { panic!("{:?}", skill.functions()) };
    assert_eq!((function.description.as_str(), &function.parameters["required"]), ("Scales.", &json!(["values"])));
    assert_eq!(function.parameters["properties"]["values"], json!({"type": "array", "items": {"type": "number"}}));
    assert_eq!(
        function.parameters["properties"]["by"],
        json!({"type": "integer", "description": "The factor.", "default": -2})
    );
}

#[test]
fn every_way_to_write_a_name_means_the_same() {
    let name = CallName::parse("pdf_processor__read_pdf").unwrap();
    ["pdf-processor::read_pdf", "pdf_processor:read-pdf"]
        .iter()
        .for_each(|other| assert_eq!(CallName::parse(other).unwrap(), name));
    let long = SkillName::parse(&"a".repeat(60)).unwrap();
    assert_eq!(long.served("first").len(), 64);
    assert_ne!(long.served("first"), long.served("first2"));
}

#[test]
fn a_host_rule_covers_only_what_it_names() {
    let cases = [
        ("example.com", "example.com", 8443, true),
        ("example.com", "example.com.example.org", 443, false),
        ("example.com:443", "example.com", 80, false),
        ("*.example.com", "a.b.example.com", 443, true),
        ("*.example.com", "notexample.com", 443, false),
        ("*.example.com", "example.com", 443, false),
    ];
    for (rule, host, port, covered) in cases {
        assert_eq!(HostRule::try_from(rule.to_owned()).unwrap().covers(host, port), covered, "{rule} {host}:{port}");
    }
}
