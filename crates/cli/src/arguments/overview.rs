//! `toolcrib --help`: the commands under headings, with the loop first.

use clap::Command;

const GROUPS: [(&str, &str); 10] = [
    ("The loop", "demo connect propose proposals review approve reject call"),
    ("Review", "try request-changes waive accept generate reopen undo"),
    ("Library", "list show history diff rollback enable disable remove erase export docs"),
    ("Stay in control", "ask held allow deny revert"),
    ("Permissions and records", "grant revoke unconfined secret profile token recording runs keep stats audit"),
    ("Find tools", "search similar index rate gap gaps knowledge"),
    ("Write tools", "new create check test dev bench"),
    ("Share and import", "import script pack upstream mirror definitions sync team"),
    ("Agents", "serve disconnect agent conversations tasks dispatch"),
    ("This installation", "ui config doctor backup restore completions man"),
];

/// The same command, with that help. Clap itself lists subcommands under one heading only.
pub fn with_grouped_help(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let width = command.get_subcommands().map(|inner| inner.get_name().len()).max().unwrap_or(0);
    let mut listing = String::new();
    for (title, names) in GROUPS {
        listing += &format!("{heading}{title}:{heading:#}\n");
        for inner in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            listing += &format!("  {:width$}  {}\n", inner.get_name(), inner.get_about().cloned().unwrap_or_default());
        }
        listing.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Options:{heading:#}\n{{options}}"
    ))
}

#[test]
fn each_command_is_under_one_heading() {
    let command = <super::Arguments as clap::CommandFactory>::command();
    let mut known: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    let mut listed: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
    known.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, known);
}
