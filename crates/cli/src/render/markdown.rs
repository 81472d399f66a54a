//! The check of a tree of skills as a comment on a pull request.
//!
//! A skill's own text appears only inside code, where it makes no link, image, mention, heading or HTML.

use toolcrib_format::document::clip;
use toolcrib_format::invisible::revealed;
use toolcrib_library::count;
use toolcrib_workbench::{CheckedSkill, Concern, TreeReport};

use super::tree::{change, failing_on, flags, skill_sections, summary, verdict};
use super::{Section, one_line};

/// GitHub takes a comment of up to 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_SECTION: usize = 6000;
const MAX_ROWS: usize = 100;

/// Code within a line. Every mark is an entity, since a bar would end a table's cell even between backticks.
fn inline(text: &str) -> String {
    let escape =
        |c: char| if c.is_ascii_punctuation() && c != '-' { format!("&#{};", c as u32) } else { c.to_string() };
    format!("<code>{}</code>", one_line(&revealed(&clip(text, 64))).chars().map(escape).collect::<String>())
}

/// A block of code, whose fence is longer than any that the text holds.
fn fenced(text: &str) -> String {
    let text = revealed(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

fn section(Section { title, lines }: &Section) -> String {
    // The later lines of an entry are indented, so that none can pass for an entry of its own.
    let entries: Vec<String> = lines.iter().map(|line| line.trim_end().replace('\n', "\n    ")).collect();
    let body = entries.join("\n");
    let rest =
        if body.chars().count() > MAX_SECTION { "\nThe rest is in the output of `toolcrib check`.\n" } else { "" };
    format!("\n**{title}**\n\n{}{rest}", fenced(&clip(&body, MAX_SECTION)))
}

fn details(skill: &CheckedSkill) -> String {
    let body: String = skill_sections(skill).iter().filter(|part| !part.lines.is_empty()).map(section).collect();
    if body.is_empty() {
        return body;
    }
    let open = if skill.failed || !skill.concerns.is_empty() { " open" } else { "" };
    format!("\n<details{open}><summary>{}</summary>\n{body}\n</details>\n", inline(&skill.name))
}

/// `failing` are the kinds that `--fail-on` named, and that were found.
pub fn tree(tree: &TreeReport, failing: &[Concern]) -> String {
    let mut page = format!("## Toolcrib\n\n{}\n", format!("{} {}", summary(tree), failing_on(failing)).trim_end());
    // Those that most need a look come first, so that they are not the ones left out.
    let mut skills: Vec<&CheckedSkill> = tree.skills.iter().collect();
    skills.sort_by_key(|skill| (!skill.failed, skill.concerns.is_empty()));
    if !skills.is_empty() {
        page += "\n| Skill | Change | Checks | Look at |\n|---|---|---|---|\n";
    }
    let mut left_out = skills.len().saturating_sub(MAX_ROWS);
    skills.truncate(MAX_ROWS);
    for skill in &skills {
        page += &format!("| {} | {} | {} | {} |\n", inline(&skill.name), change(skill), verdict(skill), flags(skill));
    }
    for part in skills.into_iter().map(details) {
        if page.len() + part.len() > MAX_BYTES {
            left_out += 1;
        } else {
            page += &part;
        }
    }
    if left_out > 0 {
        let skills = count(left_out, "skill");
        page += &format!("\nThe evidence of {skills} does not fit here. It is in the output of `toolcrib check`.\n");
    }
    page
}
