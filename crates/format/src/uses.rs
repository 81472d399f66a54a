//! The uses that a skill's page documents, which search finds it by.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::document::clip;

const HEADINGS: [&str; 6] = ["when to use", "use cases", "use case", "use when", "use this skill when", "example"];
const MOST: usize = 20;
const LONGEST: usize = 500;

/// The items of the lists under a heading such as "When to use".
pub(crate) fn documented_uses(page: &str) -> Vec<String> {
    let (mut uses, mut text) = (Vec::new(), String::new());
    let (mut is_listing, mut in_code) = (false, false);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Item) => text.clear(),
            Event::End(TagEnd::Heading(_)) => {
                let heading = text.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
                is_listing = HEADINGS.iter().any(|start| heading.starts_with(start));
            }
            Event::End(TagEnd::Item) if is_listing && uses.len() < MOST && !text.trim().is_empty() => {
                uses.push(clip(std::mem::take(&mut text).trim(), LONGEST));
            }
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(piece) | Event::Code(piece) if !in_code => text += &piece,
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
    uses
}

#[test]
fn only_lists_of_uses_count() {
    let page = "- none\n\n## When to Use\n\n- Merge *two*\n  files\n1. Split `a.pdf`\n\n```\n- code\n```\n\n## When not to use\n\n- Scans\n";
    assert_eq!(documented_uses(page), ["Merge two files", "Split a.pdf"]);
}
