use toolcrib_format::Severity::{Error, Warning};
use toolcrib_format::schema;

use crate::outline::Body;

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "empty-body",
    phase: Phase::Syntax,
    finds: "Finds a function that does nothing, which is an error, or one that takes arguments and always returns \
        the same value.",
    reason: "A scaffold passes every check of its shape, and then gives wrong answers without failing.",
    fix: "Write the body. To propose only the idea, leave `code` out.",
    check,
};

fn check(subject: &Subject, notes: &mut Notes) {
    let Some(entry) = subject.entry() else { return };
    for function in subject.skill.functions() {
        let Some(definition) =
            entry.definitions.iter().find(|own| own.name.is_empty() || own.name == function.identifier())
        else {
            continue;
        };
        match definition.body {
            Body::Nothing => notes.add(
                Error,
                entry.path,
                definition.line,
                format!("the body of {} does nothing: it is a placeholder", function.name),
            ),
            Body::Constant if schema::properties(&function.parameters).next().is_some() => {
                notes.add(
                    Warning,
                    entry.path,
                    definition.line,
                    format!("{} gives the same answer whatever its arguments", function.name),
                );
            }
            _ => {}
        }
    }
}
