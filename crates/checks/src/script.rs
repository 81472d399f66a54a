//! A JavaScript script as a module that exports one function. Each line stays where its author put it.

use oxc::allocator::Allocator;
use oxc::ast::ast::Statement;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::SourceType;
use toolcrib_format::Problem;

use crate::outline::with_stack_for;

/// The function answers with the script's last expression, or else with its variable `result`.
/// A script that cannot be read becomes a function that throws.
pub fn script_as_function(text: &str, name: &str) -> String {
    let split = || {
        let allocator = Allocator::default();
        let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, text, SourceType::mjs()).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.iter().next() {
            return Err(Problem::new(error.message.to_string(), "Mend the code."));
        }
        let (mut imports, mut body) = (String::new(), text.to_owned());
        if let Some(Statement::ExpressionStatement(last)) = parsed.program.body.last() {
            body.insert_str(last.span.start as usize, ";return ");
        } else if let Some(only_text) = parsed.program.directives.last().filter(|_| parsed.program.body.is_empty()) {
            body.insert_str(only_text.span.start as usize, ";return ");
        }
        for statement in parsed.program.body.iter().rev() {
            let Statement::ImportDeclaration(import) = statement else { continue };
            let written = import.span.source_text(text);
            imports = format!("{written}\n{imports}");
            body.replace_range(
                import.span.start as usize..import.span.end as usize,
                &"\n".repeat(written.matches('\n').count()),
            );
        }
        Ok((imports, body))
    };
    let (imports, body) = with_stack_for(text, split).unwrap_or_else(|problem| {
        (String::new(), format!("throw new SyntaxError({});", serde_json::Value::from(problem.what())))
    });
    // A module's imports hold wherever they stand.
    format!(
        "export async function {name}() {{ {body}\n;return typeof result === 'undefined' ? null : result; }}\n\
         import * as ownModule from 'toolcrib';\nglobalThis.toolcrib = ownModule;\n{imports}"
    )
}
