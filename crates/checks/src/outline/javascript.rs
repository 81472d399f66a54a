//! Reads an ES module into an outline, following imports and aliases.

use std::collections::HashMap;
use std::ops::Range;

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    self, BindingPattern, Declaration, Expression, FunctionBody, IdentifierReference, ImportDeclarationSpecifier,
    Statement,
};
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use oxc::semantic::{Scoping, SemanticBuilder, SymbolId};
use oxc::span::{GetSpan, SourceType};
use toolcrib_format::Problem;

use super::{Argument, Body, Definition, Literal, Source, Use};

const MAX_DEPTH: usize = 500;

struct Reader<'s, 'a> {
    source: &'s mut Source<'a>,
    scoping: &'s Scoping,
    /// Variables that stand for something outside the file, by its full name.
    aliases: HashMap<SymbolId, String>,
    texts: HashMap<SymbolId, String>,
    target: Option<String>,
    depth: usize,
    too_deep: Option<u32>,
}

pub(super) fn read(source: &mut Source) -> Result<(), Problem> {
    let allocator = Allocator::default();
    let is_typed = source.path.ends_with("ts");
    let kind = match source.path.ends_with(".cjs") {
        _ if is_typed => crate::typescript::source_type(),
        true => SourceType::cjs(),
        false => SourceType::mjs(),
    };
    let parsed = Parser::new(&allocator, source.text, kind).parse();
    let built = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program);
    if let Some(error) = parsed.diagnostics.iter().chain(built.diagnostics.iter()).next() {
        let offset = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
        let has_types = !is_typed && Parser::new(&allocator, source.text, crate::typescript::source_type()).parse().diagnostics.is_empty()
            && !parsed.diagnostics.is_empty();
        let fix = if has_types { "This is TypeScript: write `implementation: typescript`." } else { "Mend the code on that line." };
        return Err(Problem::new(format!("syntax error: {}", error.message), fix).at_line(source.line(offset)));
    }
    if is_typed {
        crate::typescript::stripped(source.text, &parsed.program, built.semantic.scoping())?;
    }
    for statement in &parsed.program.body {
        let declaration = match statement {
            Statement::ExportDeclaration(export) => Some(&export.declaration),
            _ => statement.as_declaration(),
        };
        declaration.into_iter().for_each(|declaration| define(source, declaration));
    }
    let scoping = built.semantic.scoping();
    let mut reader = Reader {
        source,
        scoping,
        aliases: HashMap::new(),
        texts: HashMap::new(),
        target: None,
        depth: 0,
        too_deep: None,
    };
    reader.visit_program(&parsed.program);
    let nested =
        |line| Problem::new("an expression is nested too deeply", "Split it into several statements.").at_line(line);
    reader.too_deep.map(nested).map_or(Ok(()), Err)
}

fn span(node: &impl GetSpan) -> Range<usize> {
    node.span().start as usize..node.span().end as usize
}

fn define(source: &mut Source, declaration: &Declaration) {
    let mut add = |name: String, body: Option<&FunctionBody>| {
        let (line, body) =
            (source.line(span(declaration).start), body.map_or(Body::Work, |body| judge(body, source.text)));
        source.definitions.push(Definition { name, line, body });
    };
    match declaration {
        Declaration::FunctionDeclaration(function) => {
            function.id.iter().for_each(|id| add(id.name.to_string(), function.body.as_deref()))
        }
        Declaration::VariableDeclaration(variables) => {
            for variable in &variables.declarations {
                let body = match &variable.init {
                    Some(Expression::FunctionExpression(function)) => function.body.as_deref(),
                    Some(Expression::ArrowFunctionExpression(arrow)) => arrow.get_function_body(),
                    _ => None,
                };
                variable.id.get_identifier_name().into_iter().for_each(|name| add(name.to_string(), body));
            }
        }
        _ => {}
    }
}

fn judge(body: &FunctionBody, text: &str) -> Body {
    let code = &text[span(body)];
    match &body.statements[..] {
        [] => Body::Nothing,
        [Statement::ThrowStatement(_)] if Body::fixed(false, code) == Body::Nothing => Body::Nothing,
        [Statement::ReturnStatement(own)] => match &own.argument {
            None => Body::Nothing,
            Some(value) if ["null", "undefined", "{}", "[]", "''", "\"\""].contains(&&text[span(value)]) => {
                Body::Nothing
            }
            Some(value) if value.is_literal() => Body::fixed(false, code),
            Some(_) => Body::Work,
        },
        _ => Body::Work,
    }
}

fn module_name(specifier: &str) -> String {
    specifier.trim_start_matches("node:").trim_end_matches("/promises").to_owned()
}

impl Reader<'_, '_> {
    fn symbol(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id()).symbol_id()
    }

    fn full_name(&self, expression: &Expression) -> Option<String> {
        let name = match expression.get_inner_expression() {
            Expression::Identifier(name) => {
                self.symbol(name).map_or(Some(name.name.to_string()), |symbol| self.aliases.get(&symbol).cloned())?
            }
            Expression::StaticMemberExpression(member) => {
                format!("{}.{}", self.full_name(&member.object)?, member.property.name)
            }
            Expression::ComputedMemberExpression(member) => {
                format!("{}.{}", self.full_name(&member.object)?, self.constant(&member.expression)?)
            }
            Expression::SequenceExpression(sequence) => self.full_name(sequence.expressions.last()?)?,
            Expression::AwaitExpression(awaited) => self.full_name(&awaited.argument)?,
            Expression::ImportExpression(import) => module_name(&self.constant(&import.source)?),
            Expression::CallExpression(call) if call.callee.is_specific_id("require") => {
                module_name(&self.constant(call.arguments.first()?.as_expression()?)?)
            }
            _ => return None,
        };
        (name.len() < 200).then(|| name.trim_start_matches("globalThis.").replace("fs.promises.", "fs."))
    }

    fn constant(&self, expression: &Expression) -> Option<String> {
        self.text(expression, 0).filter(|(_, whole)| *whole).map(|(text, _)| text)
    }

    /// How a text starts, and whether that is all of it.
    fn text(&self, expression: &Expression, depth: usize) -> Option<(String, bool)> {
        match expression.get_inner_expression() {
            Expression::StringLiteral(text) => Some((text.value.to_string(), true)),
            Expression::TemplateLiteral(text) => {
                Some((text.quasis.first()?.value.raw.to_string(), text.expressions.is_empty()))
            }
            Expression::Identifier(name) => Some((self.texts.get(&self.symbol(name)?)?.clone(), true)),
            Expression::BinaryExpression(sum) if sum.operator.as_str() == "+" && depth < 50 => {
                match self.text(&sum.left, depth + 1)? {
                    (left, true) if left.len() < 4096 => Some(
                        self.text(&sum.right, depth + 1)
                            .map_or((left.clone(), false), |(right, whole)| (left + &right, whole)),
                    ),
                    (left, _) => Some((left, false)),
                }
            }
            _ => None,
        }
    }

    fn argument(&self, value: Option<&Expression>) -> Argument {
        value
            .and_then(|value| self.text(value, 0))
            .map(|(text, whole)| Argument::literal(text, whole))
            .unwrap_or_default()
    }

    fn note_use(&mut self, expression: &Expression, arguments: Option<&[ast::Argument]>) -> bool {
        let method = || expression.as_member_expression()?.static_property_name().map(|name| format!(".{name}"));
        let full = self.full_name(expression);
        if let Some(name) = full.clone().or_else(method) {
            let known =
                arguments.into_iter().flatten().map(|argument| self.argument(argument.as_expression())).collect();
            let line = self.source.line(span(expression).start);
            self.source.uses.push(Use { name, line, called: arguments.is_some(), arguments: known });
        }
        full.is_some()
    }

    fn call(&mut self, callee: &Expression, arguments: &[ast::Argument]) {
        match (self.note_use(callee, Some(arguments)), callee.is_member_expression()) {
            (true, _) => {}
            (false, true) => walk::walk_expression(self, callee),
            (false, false) => self.visit_expression(callee),
        }
        arguments.iter().for_each(|argument| self.visit_argument(argument));
    }
}

impl<'t> Visit<'t> for Reader<'_, '_> {
    fn visit_statements(&mut self, statements: &oxc::allocator::Vec<'t, Statement<'t>>) {
        for statement in statements.iter().filter(|statement| !crate::typescript::is_erased(statement)) { if !statement.is_module_declaration()
                && !matches!(statement, Statement::FunctionDeclaration(_) | Statement::EmptyStatement(_))
            {
                let start = span(statement).start;
                self.source.statements.insert(start, self.source.line(start));
            }
            self.visit_statement(statement);
        }
    }

    fn visit_import_declaration(&mut self, import: &ast::ImportDeclaration<'t>) {
        let module = module_name(&import.source.value);
        for specifier in import.specifiers.iter().flatten() {
            let full = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(own) => format!("{module}.{}", own.imported.name()),
                _ => module.clone(),
            };
            self.aliases.insert(specifier.local().symbol_id(), full);
        }
        self.source.imports.push((module, self.source.line(span(import).start)));
    }

    fn visit_variable_declarator(&mut self, variable: &ast::VariableDeclarator<'t>) {
        let full = variable.init.as_ref().and_then(|value| self.full_name(value));
        match (&variable.id, full) {
            (BindingPattern::BindingIdentifier(name), Some(full)) => drop(self.aliases.insert(name.symbol_id(), full)),
            (BindingPattern::BindingIdentifier(name), None) => {
                self.texts.extend(
                    variable.init.as_ref().and_then(|value| self.constant(value)).map(|text| (name.symbol_id(), text)),
                );
            }
            (BindingPattern::ObjectPattern(pattern), Some(full)) => {
                let named = pattern
                    .properties
                    .iter()
                    .filter_map(|own| Some((own.value.get_binding_identifier()?, own.key.static_name()?)));
                self.aliases.extend(named.map(|(name, key)| (name.symbol_id(), format!("{full}.{key}"))));
            }
            _ => {}
        }
        self.visit_binding_pattern(&variable.id);
        self.target =
            variable.id.get_identifier_name().map(|name| name.to_string()).filter(|_| variable.init.is_some());
        variable.init.iter().for_each(|value| self.visit_expression(value));
    }

    fn visit_object_property(&mut self, property: &ast::ObjectProperty<'t>) {
        self.visit_property_key(&property.key);
        self.target = property.key.static_name().map(|name| name.to_string());
        self.visit_expression(&property.value);
    }

    fn visit_expression(&mut self, expression: &Expression<'t>) {
        self.depth += 1;
        match self.depth > MAX_DEPTH {
            true => self.too_deep = Some(self.source.line(span(expression).start)),
            false => self.read_expression(expression),
        }
        self.depth -= 1;
    }
}

impl Reader<'_, '_> {
    fn read_expression(&mut self, expression: &Expression) {
        let (name, whole) = (self.target.take(), span(expression));
        let line = self.source.line(whole.start);
        match expression {
            Expression::CallExpression(call) => return self.call(&call.callee, &call.arguments),
            Expression::NewExpression(call) => return self.call(&call.callee, &call.arguments),
            Expression::Identifier(_)
            | Expression::StaticMemberExpression(_)
            | Expression::ComputedMemberExpression(_)
                if self.note_use(expression, None) =>
            {
                return;
            }
            Expression::ImportExpression(import) => {
                let arguments = vec![self.argument(Some(&import.source))];
                self.source.uses.push(Use { name: "import".to_owned(), line, called: true, arguments });
            }
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => {
                let text = self.text(expression, 0).unwrap_or_default().0;
                self.source.literals.push(Literal { text, line, name });
            }
            Expression::BinaryExpression(own) => {
                self.source.swap_operator(whole, span(&own.left).end..span(&own.right).start)
            }
            Expression::LogicalExpression(own) => {
                self.source.swap_operator(whole, span(&own.left).end..span(&own.right).start)
            }
            Expression::UnaryExpression(own) if own.operator.is_not() && whole.len() < 400 => {
                self.source.edit(whole.clone(), format!("!{}", &self.source.text[whole]))
            }
            Expression::BooleanLiteral(own) => self.source.edit(whole, (!own.value).to_string()),
            Expression::NumericLiteral(own) if own.value < 1e9 => {
                self.source.edit(whole, (own.value + 1.0).to_string())
            }
            _ => {}
        }
        walk::walk_expression(self, expression);
    }
}
