//! The imports that a Python tool makes before any of its own code runs. Only these can be made ahead of a call
//! without changing what the call sees.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};
use toolcrib_format::Skill;
use toolcrib_format::python::{self, Import};

use crate::outline::with_stack_for;

fn is_constant(value: &Expr) -> bool {
    match value {
        Expr::List(list) => list.elts.iter().all(is_constant),
        Expr::Tuple(tuple) => tuple.elts.iter().all(is_constant),
        Expr::Set(set) => set.elts.iter().all(is_constant),
        Expr::Dict(dict) => {
            dict.items.iter().all(|item| item.key.as_ref().is_some_and(is_constant) && is_constant(&item.value))
        }
        other => other.is_literal_expr(),
    }
}

fn only_defines(function: &StmtFunctionDef) -> bool {
    let mut defaults =
        function.parameters.iter_non_variadic_params().filter_map(|parameter| parameter.default.as_deref());
    function.decorator_list.is_empty() && defaults.all(is_constant)
}

/// Adds the imports that `body` starts with. True if nothing else in it has an effect.
fn add_imports(body: &[Stmt], imports: &mut Vec<Import>) -> bool {
    for statement in body {
        match statement {
            Stmt::Import(import) => {
                imports.extend(
                    import.names.iter().map(|alias| Import { module: alias.name.to_string(), names: Vec::new() }),
                );
            }
            Stmt::ImportFrom(import) => {
                let Some(module) = import.module.as_ref().filter(|_| import.level == 0) else { return false };
                let names = import.names.iter().map(|alias| alias.name.to_string()).collect();
                imports.push(Import { module: module.to_string(), names });
            }
            Stmt::Expr(text) if text.value.is_literal_expr() => {}
            Stmt::Assign(assign) if assign.targets.iter().all(Expr::is_name_expr) && is_constant(&assign.value) => {}
            Stmt::FunctionDef(function) if only_defines(function) => {}
            _ => return false,
        }
    }
    true
}

/// In their order. For a skill with one function, those at the start of that function count too.
pub fn leading_imports(skill: &Skill) -> Vec<Import> {
    let entry = skill.manifest.as_ref().map(|manifest| manifest.entry.as_str()).filter(|entry| entry.ends_with(".py"));
    let Some(source) = entry.and_then(|entry| skill.bundle.text(entry)) else { return Vec::new() };
    let read = || {
        let (module, mut imports) = (python::parse(source)?, Vec::new());
        if let (true, [only]) = (add_imports(&module.body, &mut imports), skill.functions()) {
            let mut functions = module.body.iter().filter_map(Stmt::as_function_def_stmt);
            if let Some(function) = functions.rfind(|function| function.name.as_str() == only.identifier()) {
                add_imports(&function.body, &mut imports);
            }
        }
        Ok(imports)
    };
    // The call itself says what is wrong with code that cannot be read.
    with_stack_for(source, read).unwrap_or_default()
}
