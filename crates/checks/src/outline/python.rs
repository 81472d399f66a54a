//! Reads Python into an outline, following imports and aliases through each scope.

use std::collections::HashMap;
use std::ops::Range;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Expr, ExprContext, InterpolatedStringElement, Number, Operator, Parameters, Stmt, StmtFunctionDef, UnaryOp,
};
use ruff_text_size::Ranged;
use toolcrib_format::{Problem, python};

use super::{Argument, Body, Definition, Literal, Source, Use};

#[derive(Clone)]
enum Meaning {
    /// A full name, such as `os.system`.
    Outside(String),
    Text(String),
    Own,
}

struct Reader<'s, 'a> {
    source: &'s mut Source<'a>,
    /// The module's names, then those of each function that is being read.
    scopes: Vec<HashMap<String, Meaning>>,
    starred: Vec<String>,
    /// The name that the literal about to be read is given to.
    target: Option<String>,
    /// Within a `raise`, an `assert` or an annotation, where a seeded fault shows nothing.
    quiet: bool,
 /// Within a `try` that has handlers, or an `if` about its surroundings, where an import may be one that it can do without.
 optional: bool,
}

pub(super) fn read(source: &mut Source) -> Result<(), Problem> {
    let module = python::parse(source.text)?;
    for function in module.body.iter().filter_map(Stmt::as_function_def_stmt) {
        let (line, body) = (source.line(function.name.start().to_usize()), body(function, source.text));
        source.definitions.retain(|earlier| earlier.name != function.name.as_str());
        source.definitions.push(Definition { name: function.name.to_string(), line, body });
    }
    let mut reader = Reader { source, scopes: vec![HashMap::new()], starred: Vec::new(), target: None, quiet: false, optional: false };
    // A function sees the module's names as they are at the end, so functions are read last.
    let (functions, others): (Vec<&Stmt>, Vec<&Stmt>) =
        module.body.iter().partition(|statement| statement.is_function_def_stmt());
    functions
        .iter()
        .filter_map(|statement| statement.as_function_def_stmt())
        .for_each(|function| reader.bind(&function.name, Meaning::Own));
    others.into_iter().chain(functions).for_each(|statement| reader.visit_stmt(statement));
    Ok(())
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.range().into()
}

fn is_fixed(value: &Expr) -> bool {
    match value {
        Expr::Dict(dict) => dict.iter_values().all(is_fixed),
        Expr::List(list) => list.iter().all(is_fixed),
        Expr::Tuple(tuple) => tuple.iter().all(is_fixed),
        _ => value.is_literal_expr(),
    }
}

fn body(function: &StmtFunctionDef, text: &str) -> Body {
    let idle = |statement: &&Stmt| {
        statement.is_pass_stmt() || statement.as_expr_stmt().is_some_and(|own| own.value.is_literal_expr())
    };
    let working: Vec<&Stmt> = function.body.iter().filter(|statement| !idle(statement)).collect();
    let start = function
        .body
        .first()
        .filter(|_| python::docstring(&function.body).is_some())
        .map_or(function.parameters.end(), Ranged::end);
    match working[..] {
        [] => Body::Nothing,
        [Stmt::Raise(raise)] if text[span(raise)].contains("NotImplemented") => Body::Nothing,
        [Stmt::Return(own)] => match own.value.as_deref() {
            None => Body::Nothing,
            Some(value) if is_fixed(value) => {
                let empty = ["None", "{}", "[]", "()", "''", "\"\""].contains(&&text[span(value)]);
                Body::fixed(empty, &text[start.to_usize()..function.end().to_usize()])
            }
            Some(_) => Body::Work,
        },
        _ => Body::Work,
    }
}

impl Reader<'_, '_> {
    fn bind(&mut self, name: &str, meaning: Meaning) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.to_owned(), meaning);
        }
    }

    fn lookup(&self, name: &str) -> Option<&Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    fn full_name(&self, expression: &Expr) -> Option<String> {
        let name = match expression {
            Expr::Name(name) => match self.lookup(&name.id) {
                Some(Meaning::Outside(full)) => full.clone(),
                Some(_) => return None,
                None => name.id.to_string(),
            },
            Expr::Attribute(attribute) => format!("{}.{}", self.full_name(&attribute.value)?, attribute.attr),
            Expr::Subscript(item) => match (self.full_name(&item.value)?.as_str(), self.constant(&item.slice)?) {
                ("sys.modules" | "__builtins__" | "builtins.__dict__", key) => key,
                (owner, key) => format!("{}.{key}", owner.strip_suffix(".__dict__")?),
            },
            Expr::Call(call) => match (self.full_name(&call.func)?.as_str(), &call.arguments.args[..]) {
                ("getattr", [owner, name, ..]) => format!("{}.{}", self.full_name(owner)?, self.constant(name)?),
                ("__import__" | "importlib.import_module", [module, ..]) => self.constant(module)?,
                _ => return None,
            },
            _ => return None,
        };
        Some(
            ["builtins.", "__builtins__."]
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix))
                .map_or(name.clone(), str::to_owned),
        )
    }

    fn constant(&self, expression: &Expr) -> Option<String> {
        self.text(expression).filter(|(_, whole)| *whole).map(|(text, _)| text)
    }

    /// How a text starts, and whether that is all of it.
    fn text(&self, expression: &Expr) -> Option<(String, bool)> {
        match expression {
            Expr::StringLiteral(text) => Some((text.value.to_str().to_owned(), true)),
            Expr::BytesLiteral(bytes) => Some((bytes.value.bytes().map(char::from).collect(), true)),
            Expr::Name(name) => match self.lookup(&name.id)? {
                Meaning::Text(text) => Some((text.clone(), true)),
                _ => None,
            },
            Expr::BinOp(sum) if sum.op == Operator::Add => match self.text(&sum.left)? {
                (left, true) if left.len() < 4096 => {
                    Some(self.text(&sum.right).map_or((left.clone(), false), |(right, whole)| (left + &right, whole)))
                }
                (left, _) => Some((left, false)),
            },
            Expr::FString(text) => match text.value.elements().next()? {
                InterpolatedStringElement::Literal(start) => Some((start.value.to_string(), false)),
                InterpolatedStringElement::Interpolation(first) => Some((self.text(&first.expression)?.0, false)),
            },
            _ => None,
        }
    }

    fn argument(&self, value: &Expr) -> Argument {
        let first_item = value.as_list_expr().and_then(|list| list.elts.first()).and_then(|first| self.text(first));
        match (self.text(value), first_item) {
            (Some((text, whole)), _) => Argument::literal(text, whole),
            (_, Some((text, _))) => Argument::literal(text, is_fixed(value)),
            _ if value.is_literal_expr() => {
                Argument { known: self.source.text[span(value)].to_owned(), constant: true, ..Argument::default() }
            }
            _ => Argument { known: self.full_name(value).unwrap_or_default(), ..Argument::default() },
        }
    }

    fn note_use(&mut self, expression: &Expr, arguments: Option<&ruff_python_ast::Arguments>) -> bool {
        let method = || expression.as_attribute_expr().map(|attribute| format!(".{}", attribute.attr));
        let full = self.full_name(expression);
        let bare = expression.as_name_expr().filter(|name| self.lookup(&name.id).is_none());
        let starred: Vec<String> =
            bare.iter().flat_map(|name| self.starred.iter().map(|module| format!("{module}.{}", name.id))).collect();
        for name in full.clone().or_else(method).into_iter().chain(starred) {
            let positional = arguments.iter().flat_map(|own| own.args.iter()).map(|value| self.argument(value));
            let keywords = arguments.iter().flat_map(|own| own.keywords.iter());
            let named = keywords.map(|own| Argument {
                keyword: Some(own.arg.as_ref().map(ToString::to_string).unwrap_or_default()),
                ..self.argument(&own.value)
            });
            let line = self.source.line(expression.start().to_usize());
            let used = Use { name, line, called: arguments.is_some(), arguments: positional.chain(named).collect() };
            self.source.uses.push(used);
        }
        full.is_some()
    }

    /// Reads what lies within an expression whose own use is noted.
    fn within(&mut self, expression: &Expr, named: bool) {
        match expression {
            Expr::Name(_) => {}
            Expr::Attribute(attribute) if named => self.within(&attribute.value, true),
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn seed_faults(&mut self, expression: &Expr) {
        let mut between = |left: &Expr, right: &Expr| {
            self.source.swap_operator(span(expression), left.end().to_usize()..right.start().to_usize())
        };
        match expression {
            Expr::BinOp(own) => between(&own.left, &own.right),
            Expr::Compare(own) => own.comparators.iter().take(1).for_each(|right| between(&own.left, right)),
            Expr::BoolOp(own) => own.values.windows(2).for_each(|pair| between(&pair[0], &pair[1])),
            Expr::UnaryOp(own) if own.op == UnaryOp::Not => {
                self.source.edit(span(own), format!("({})", &self.source.text[span(&*own.operand)]))
            }
            Expr::BooleanLiteral(own) => self.source.edit(span(own), if own.value { "False" } else { "True" }),
            Expr::NumberLiteral(own) => {
                if let Number::Int(whole) = &own.value
                    && let Some(small) = whole.as_u16()
                {
                    self.source.edit(span(own), (u64::from(small) + 1).to_string());
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, parameters: Option<&Parameters>) {
        let names = parameters
            .into_iter()
            .flat_map(Parameters::iter)
            .map(|parameter| (parameter.name().to_string(), Meaning::Own));
        self.scopes.push(names.collect());
    }

    fn read_function(&mut self, function: &StmtFunctionDef) {
        function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        // The schema's defaults are filled in first, so a fault in these shows nothing.
        let was_quiet = std::mem::replace(&mut self.quiet, true);
        self.visit_parameters(&function.parameters);
        self.quiet = was_quiet;
        function.returns.iter().for_each(|hint| self.visit_annotation(hint));
        self.enter(Some(&function.parameters));
        self.visit_body(&function.body);
        self.scopes.pop();
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        self.target = match target {
            Expr::Name(name) => Some(name.id.to_string()),
            Expr::Attribute(attribute) => Some(attribute.attr.to_string()),
            Expr::Subscript(item) => self.constant(&item.slice),
            _ => None,
        };
        self.visit_expr(value);
        let meaning = self.full_name(value).map(Meaning::Outside).or_else(|| self.constant(value).map(Meaning::Text));
        match target {
            Expr::Name(name) => self.bind(&name.id, meaning.unwrap_or(Meaning::Own)),
            _ => self.visit_expr(target),
        }
    }
}

impl<'t> Visitor<'t> for Reader<'_, '_> {
    fn visit_stmt(&mut self, statement: &'t Stmt) {
        let line = self.source.line(statement.start().to_usize());
        let (was_quiet, was_optional) = (self.quiet, self.optional);
        let is_probe = |test: &Expr| {
            let condition = &self.source.text[test.range().start().to_usize()..test.range().end().to_usize()];
            ["TYPE_CHECKING", "sys.", "platform", "os.name", "__name__", "find_spec"].iter().any(|word| condition.contains(word))
        };
        self.optional |= match statement {
            Stmt::If(own) => self.scopes.len() == 1 || is_probe(&own.test),
            Stmt::Try(own) => !own.handlers.is_empty(),
            _ => false,
        };
        self.quiet |= matches!(statement, Stmt::Raise(_) | Stmt::Assert(_));
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    let top = alias.name.split('.').next().unwrap_or_default();
                    let (name, full) =
                        alias.asname.as_ref().map_or((top, top), |name| (name.as_str(), alias.name.as_str()));
                    self.bind(name, Meaning::Outside(full.to_owned()));
                    self.source.imports.push((alias.name.to_string(), line));
 self.source.required_imports.extend((!self.optional).then(|| alias.name.to_string()));
                }
            }
            Stmt::ImportFrom(import) => {
                let module = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
                for alias in &import.names {
                    match alias.name.as_str() {
                        "*" if self.starred.len() < 20 => self.starred.push(module.clone()),
                        name => self.bind(
                            alias.asname.as_deref().unwrap_or(name),
                            Meaning::Outside(format!("{module}.{name}")),
                        ),
                    }
                }
                self.source.required_imports.extend((!self.optional).then(|| module.clone()));
 self.source.imports.push((module, line));
            }
            Stmt::FunctionDef(function) => {
                self.bind(&function.name, Meaning::Own);
                self.read_function(function);
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.arguments.iter().for_each(|bases| self.visit_arguments(bases));
                // A member's name hides nothing from the methods, its own included.
                for member in &class.body {
                    self.scopes.push(HashMap::new());
                    match member {
                        Stmt::FunctionDef(method) => self.read_function(method),
                        _ => self.visit_stmt(member),
                    }
                    self.scopes.pop();
                }
                self.bind(&class.name, Meaning::Own);
            }
            Stmt::Assign(assignment) if assignment.targets.len() == 1 => {
                self.assign(&assignment.targets[0], &assignment.value)
            }
            Stmt::AnnAssign(assignment) => {
                self.visit_annotation(&assignment.annotation);
                assignment.value.iter().for_each(|value| self.assign(&assignment.target, value));
            }
            Stmt::Return(own) if !self.quiet && own.value.as_ref().is_some_and(|value| !value.is_literal_expr()) => {
                self.source.edit(span(own), "return None");
                visitor::walk_stmt(self, statement);
            }
            _ => visitor::walk_stmt(self, statement),
        }
        (self.quiet, self.optional) = (was_quiet, was_optional);
    }

    fn visit_annotation(&mut self, hint: &'t Expr) {
        let was_quiet = std::mem::replace(&mut self.quiet, true);
        self.visit_expr(hint);
        self.quiet = was_quiet;
    }

    fn visit_keyword(&mut self, keyword: &'t ruff_python_ast::Keyword) {
        self.target = keyword.arg.as_ref().map(ToString::to_string);
        self.visit_expr(&keyword.value);
    }

    fn visit_expr(&mut self, expression: &'t Expr) {
        let name = self.target.take();
        if !self.quiet {
            self.seed_faults(expression);
        }
        match expression {
            Expr::Call(call) => {
                let named = self.note_use(&call.func, Some(&call.arguments));
                self.within(&call.func, named);
                self.visit_arguments(&call.arguments);
                self.note_use(expression, None);
            }
            Expr::Name(name) if name.ctx != ExprContext::Load => self.bind(&name.id, Meaning::Own),
            Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) => {
                let named = self.note_use(expression, None);
                self.within(expression, named);
            }
            Expr::StringLiteral(_) | Expr::BytesLiteral(_) => {
                let (text, line) =
                    (self.constant(expression).unwrap_or_default(), self.source.line(expression.start().to_usize()));
                self.source.literals.push(Literal { text, line, name });
            }
            Expr::Dict(dict) => {
                for item in dict {
                    item.key.iter().for_each(|key| self.visit_expr(key));
                    self.target = item.key.as_ref().and_then(|key| self.constant(key));
                    self.visit_expr(&item.value);
                }
            }
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
                self.enter(lambda.parameters.as_deref());
                self.visit_expr(&lambda.body);
                self.scopes.pop();
            }
            _ => visitor::walk_expr(self, expression),
        }
    }
}
