//! Functions for a folder with no manifest, from public signatures, type hints and docstrings.

use ruff_python_ast::{Expr, Number, Operator, StmtFunctionDef, UnaryOp};
use serde_json::{Map, Value, json};

use crate::{Function, python};

/// Source that does not parse has no functions. The syntax check says why.
pub(crate) fn functions(source: &str) -> Vec<Function> {
    let Ok(module) = python::parse(source) else { return Vec::new() };
    let mut found: Vec<Function> = Vec::new();
    for definition in module.body.iter().filter_map(|statement| statement.as_function_def_stmt()) {
        let name = definition.name.as_str();
        if name != "main" && crate::name::check_function_name(name).is_ok() {
            found.retain(|earlier| earlier.name != name);
            found.push(function(definition));
        }
    }
    found
}

fn function(definition: &StmtFunctionDef) -> Function {
    let doc = python::docstring(&definition.body).unwrap_or_default().trim();
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for parameter in definition.parameters.iter_non_variadic_params() {
        let name = parameter.name().as_str();
        let mut schema = parameter.annotation().map_or_else(|| json!({}), schema_of);
        if let Some(description) = parameter_doc(doc, name) {
            schema["description"] = description.into();
        }
        match parameter.default().map(literal) {
            None => required.push(name),
            Some(Some(default)) if !default.is_null() => schema["default"] = default,
            Some(_) => {}
        }
        properties.insert(name.to_owned(), schema);
    }
    let summary =
        doc.lines().map(str::trim).take_while(|line| !line.is_empty() && !line.starts_with(':') && *line != "Args:");
    Function {
        name: definition.name.to_string(),
        description: summary.collect::<Vec<_>>().join(" "),
        parameters: json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": definition.parameters.kwarg.is_some(),
        }),
        returns: definition.returns.as_deref().map(schema_of).filter(|schema| *schema != json!({})),
        examples: Vec::new(),
    }
}

/// Finds a parameter's text in Google, Sphinx or NumPy style.
fn parameter_doc(doc: &str, name: &str) -> Option<String> {
    let lines: Vec<&str> = doc.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    lines.iter().enumerate().find_map(|(index, line)| {
        let rest = line.trim().trim_start_matches(":param ").strip_prefix(name)?;
        let first = match rest.strip_prefix(" (") {
            Some(typed) => typed.split_once("):")?.1,
            None if rest.starts_with(" :") => "",
            None => rest.strip_prefix(':')?,
        };
        let more = lines[index + 1..]
            .iter()
            .copied()
            .take_while(|next| indent(next) > indent(line) && !next.trim().is_empty());
        Some(std::iter::once(first).chain(more).map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned())
    })
}

fn last_name(hint: &Expr) -> &str {
    match hint {
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(attribute) => attribute.attr.as_str(),
        Expr::NoneLiteral(_) => "None",
        Expr::StringLiteral(text) => text.value.to_str(),
        _ => "",
    }
}

fn schema_of(hint: &Expr) -> Value {
    match hint {
        Expr::BinOp(union) if union.op == Operator::BitOr => {
            any_of(vec![schema_of(&union.left), schema_of(&union.right)])
        }
        Expr::Subscript(generic) => {
            let inner: Vec<&Expr> =
                generic.slice.as_tuple_expr().map_or(vec![&*generic.slice], |tuple| tuple.elts.iter().collect());
            match (last_name(&generic.value), inner.as_slice()) {
                ("Optional", [only]) => any_of(vec![schema_of(only), json!({"type": "null"})]),
                ("Union", _) => any_of(inner.iter().map(|hint| schema_of(hint)).collect()),
                ("Annotated", [first, ..]) => schema_of(first),
                ("Literal", _) => inner
                    .iter()
                    .map(|item| literal(item))
                    .collect::<Option<Vec<_>>>()
                    .map_or(json!({}), |all| json!({"enum": all})),
                ("list" | "List" | "Sequence" | "Iterable" | "set" | "Set", [item]) => {
                    json!({"type": "array", "items": schema_of(item)})
                }
                ("dict" | "Dict" | "Mapping", [_, item]) => {
                    json!({"type": "object", "additionalProperties": schema_of(item)})
                }
                _ => schema_of(&generic.value),
            }
        }
        _ => match last_name(hint) {
            "str" => json!({"type": "string"}),
            "int" => json!({"type": "integer"}),
            "float" => json!({"type": "number"}),
            "bool" => json!({"type": "boolean"}),
            "None" => json!({"type": "null"}),
            "list" | "List" | "tuple" | "Tuple" | "set" | "Sequence" => json!({"type": "array"}),
            "dict" | "Dict" | "Mapping" => json!({"type": "object"}),
            _ => json!({}),
        },
    }
}

fn any_of(options: Vec<Value>) -> Value {
    if options.contains(&json!({})) { json!({}) } else { json!({"anyOf": options}) }
}

fn literal(expression: &Expr) -> Option<Value> {
    Some(match expression {
        Expr::StringLiteral(text) => text.value.to_str().into(),
        Expr::BooleanLiteral(flag) => flag.value.into(),
        Expr::NoneLiteral(_) => Value::Null,
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(whole) => whole.as_i64()?.into(),
            Number::Float(float) => (*float).into(),
            Number::Complex { .. } => return None,
        },
        Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => {
            let value = literal(&unary.operand)?;
            value.as_i64().map(|whole| json!(-whole)).or_else(|| value.as_f64().map(|float| json!(-float)))?
        }
        Expr::List(list) => list.elts.iter().map(literal).collect::<Option<_>>()?,
        _ => return None,
    })
}
