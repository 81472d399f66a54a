//! A JavaScript script as a module that exports one function. Each line stays where its author put it.

use oxc::allocator::Allocator;
use oxc::ast::ast::Statement;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::SourceType;

use crate::outline::with_stack_for;

/// The function answers with the script's last expression, or else with its variable `result`.
/// A script that cannot be read becomes a function that throws.
pub fn script_as_function(text: &str, name: &str) -> String {
    let split = || {
        let allocator = Allocator::default();
        let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, text, SourceType::mjs()).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.iter().next() {
            let at = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
            let lines_before = "\n".repeat(text.bytes().take(at).filter(|byte| *byte == b'\n').count());
            return Ok((String::new(), lines_before + &throwing(&error.message)));
        }
        let (mut imports, mut body) = (String::new(), text.to_owned());
        let last = match parsed.program.body.last() {
            Some(Statement::ExpressionStatement(last)) => Some(last.span),
            Some(_) => None,
            None => parsed.program.directives.last().map(|only_text| only_text.span),
        };
        if let Some(last) = last {
            body.insert_str(last.start as usize, ";const lastValue$ = ");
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
    let (imports, body) =
        with_stack_for(text, split).unwrap_or_else(|problem| (String::new(), throwing(&problem.what())));
    // A module's imports hold wherever they stand.
    format!(
        "export async function {name}() {{ {body}\n;if (typeof lastValue$ !== 'undefined') return lastValue$;\n\
         return typeof result === 'undefined' ? null : result; }}\n\
         import * as ownModule from 'toolcrib';\nglobalThis.toolcrib = ownModule;\n{imports}"
    )
}

pub(crate) fn throwing(why: &str) -> String {
    format!("throw new SyntaxError({});", serde_json::Value::from(why))
}
