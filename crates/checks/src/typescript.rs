//! TypeScript to JavaScript. Types become spaces, so that each line stays where its author put it.

use oxc::allocator::Allocator;
use oxc::ast::ast::{self, ClassElement, Declaration, Expression, ImportDeclarationSpecifier, Statement};
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::{GetSpan, SourceType, Span};
use toolcrib_format::Problem;
use toolcrib_format::python::Lines;

use crate::outline::{Language, with_stack_for};

const MODIFIERS: [&str; 6] = ["public", "private", "protected", "readonly", "override", "abstract"];

struct Stripper<'s> {
    text: &'s str,
    scoping: &'s Scoping,
    /// Each span becomes its text, and spaces. They do not overlap.
    edits: Vec<(Span, String)>,
    unsupported: Option<(Span, &'static str)>,
}

pub(crate) fn source_type() -> SourceType {
    SourceType::ts().with_module(true)
}

/// The same module as JavaScript. One that cannot be read becomes code that throws.
pub fn strip_types(text: &str) -> String {
    let strip = || {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, text, source_type()).parse();
        if let Some(error) = parsed.diagnostics.iter().next() {
            return Err(Problem::new(error.message.to_string(), "Mend the code."));
        }
        let built = SemanticBuilder::new().build(&parsed.program);
        stripped(text, &parsed.program, built.semantic.scoping())
    };
    let too_large = Problem::new("the file is too large", "Make it smaller.");
    let stripped =
        if text.len() > Language::Javascript.max_bytes() { Err(too_large) } else { with_stack_for(text, strip) };
    stripped.unwrap_or_else(|problem| crate::script::throwing(&problem.what()))
}

pub(crate) fn stripped(text: &str, program: &ast::Program, scoping: &Scoping) -> Result<String, Problem> {
    let mut stripper = Stripper { text, scoping, edits: Vec::new(), unsupported: None };
    stripper.visit_program(program);
    if let Some((span, what)) = stripper.unsupported {
        let problem =
            Problem::new(format!("{what} cannot be run here"), "Write it with plain functions and ES modules.");
        return Err(problem.at_line(Lines::new(text).at(span.start as usize)));
    }
    stripper.edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut code, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in stripper.edits {
        let (start, end) = ((span.start as usize).max(done), (span.end as usize).max(done));
        code += &text[done..start];
        code += &replacement;
        let mut covered = replacement.chars().count();
        for old in text[start..end].chars() {
            match old {
                '\n' | '\r' => code.push(old),
                _ if covered > 0 => covered -= 1,
                _ => code.push(' '),
            }
        }
        done = end;
    }
    Ok(code + &text[done..])
}

fn declares_nothing(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSNamespaceDeclaration(space) if !space.declare => match &space.body {
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => block.body.iter().all(is_erased),
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(_) => false,
        },
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        other => other.declare(),
    }
}

/// Whether a statement is only about types.
pub(crate) fn is_erased(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_type(),
        Statement::ExportDeclaration(export) => declares_nothing(&export.declaration),
        Statement::ExportNamedDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportFromDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportAllDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ast::ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            other => matches!(other, ast::ExportDefaultDeclarationKind::TSInterfaceDeclaration(_)),
        },
        other => other.as_declaration().is_some_and(declares_nothing),
    }
}

impl Stripper<'_> {
    fn put(&mut self, start: u32, end: u32, text: impl Into<String>) {
        self.edits.push((Span::new(start, end), text.into()));
    }

    fn blank(&mut self, span: Span) {
        self.put(span.start, span.end, "");
    }

    /// Blanks `mark` if it is the next thing from `at` on, past a computed key's bracket.
    fn blank_next(&mut self, at: u32, marks: &[char]) {
        let rest = self.text[at as usize..].trim_start_matches(|c: char| c.is_whitespace() || c == ']');
        if rest.starts_with(marks) {
            let start = (self.text.len() - rest.len()) as u32;
            self.put(start, start + 1, "");
        }
    }

    /// Blanks an item of a list, with its comma.
    fn blank_item(&mut self, span: Span) {
        self.blank(span);
        self.blank_next(span.end, &[',']);
    }

    fn blank_modifiers(&mut self, start: u32, end: u32) {
        let mut at = start;
        for word in self.text[start as usize..end as usize].split_inclusive(|c: char| !c.is_ascii_alphabetic()) {
            let bare = word.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
            if MODIFIERS.contains(&bare) {
                // A `;` keeps a field that comes before from running on.
                let is_first = at == start && self.text[..start as usize].trim_end().ends_with(|c| !"(,".contains(c));
                self.put(at, at + bare.len() as u32, if is_first { ";" } else { "" });
            }
            at += word.len() as u32;
        }
    }

    fn is_value(&self, name: &ast::BindingIdentifier) -> bool {
        self.scoping.get_resolved_references(name.symbol_id()).any(|reference| reference.is_value())
    }

    /// A constructor's `private x` also assigns `this.x`, once `this` is there.
    fn assign_parameters(&mut self, constructor: &ast::Function) {
        let properties =
            constructor.params.items.iter().filter(|own| own.accessibility.is_some() || own.readonly || own.r#override);
        let names = properties.filter_map(|parameter| parameter.pattern.get_identifier_name());
        let assignments: String = names.map(|name| format!(";this.{name} = {name};")).collect();
        let is_super = |statement: &&Statement| match statement {
            Statement::ExpressionStatement(own) => {
                matches!(&own.expression, Expression::CallExpression(call) if call.callee.is_super())
            }
            _ => false,
        };
        if let Some(body) = constructor.body.as_ref().filter(|_| !assignments.is_empty()) {
            let at = body.statements.iter().find(is_super).map_or(body.span.start + 1, |call| call.span().end);
            self.put(at, at, assignments);
        }
    }

    fn visit_specifiers(&mut self, specifiers: &[ast::ExportSpecifier]) {
        for specifier in specifiers {
            let symbol = match &specifier.local {
                ast::ModuleExportName::IdentifierReference(name) => {
                    self.scoping.get_reference(name.reference_id()).symbol_id()
                }
                _ => None,
            };
            let is_type = symbol
                .map(|symbol| self.scoping.symbol_flags(symbol))
                .is_some_and(|flags| flags.is_type_import() || !flags.is_value() && !flags.is_import());
            if specifier.export_kind.is_type() || is_type {
                self.blank_item(specifier.span);
            }
        }
    }
}

impl<'a> Visit<'a> for Stripper<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            _ if is_erased(statement) => self.put(statement.span().start, statement.span().end, ";"),
            Statement::ExportNamedDeclaration(export) => self.visit_specifiers(&export.specifiers),
            Statement::ExportFromDeclaration(export) => self.visit_specifiers(&export.specifiers),
            Statement::TSExportAssignment(_) | Statement::TSImportEqualsDeclaration(_) => {
                self.unsupported = Some((statement.span(), "an import or export with `=`"));
            }
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_ts_namespace_declaration(&mut self, space: &ast::TSNamespaceDeclaration<'a>) {
        self.unsupported = Some((space.span, "a namespace that holds code"));
    }

    fn visit_decorator(&mut self, decorator: &ast::Decorator<'a>) {
        self.unsupported = Some((decorator.span, "a decorator"));
    }

    /// As the compiler does, this leaves out each name that is used only as a type.
    fn visit_import_declaration(&mut self, import: &ast::ImportDeclaration<'a>) {
        let specifiers: Vec<&ImportDeclarationSpecifier> = import.specifiers.iter().flatten().collect();
        let unused: Vec<_> = specifiers.iter().filter(|specifier| !self.is_value(specifier.local())).collect();
        if !unused.is_empty() && unused.len() == specifiers.len() {
            return self.put(import.span.start, import.span.end, ";");
        }
        for specifier in
            unused.into_iter().filter(|own| !matches!(own, ImportDeclarationSpecifier::ImportNamespaceSpecifier(_)))
        {
            self.blank_item(specifier.span());
        }
    }

    fn visit_ts_enum_declaration(&mut self, declared: &ast::TSEnumDeclaration<'a>) {
        let (name, body) = (&declared.id.name, declared.body.span);
        self.put(
            declared.span.start,
            body.start + 1,
            format!("var {name} = (($enum, $value = -1) => {{ const {name} = $enum; {{"),
        );
        let initializers = declared.body.members.iter().filter_map(|member| member.initializer.as_ref());
        let words: Vec<&str> = initializers
            .filter(|value| !value.is_literal())
            .flat_map(|value| {
                value.span().source_text(self.text).split(|c: char| !c.is_alphanumeric() && !"_$".contains(c))
            })
            .collect();
        for member in &declared.body.members {
            let own = member.id.static_name();
            let key = serde_json::Value::from(own.as_str());
            let alias = if words.contains(&own.as_str()) { format!(" const {own} = $value;") } else { String::new() };
            let store =
                format!(r#"; $enum[{key}] = $value; if (typeof $value !== "string") $enum[$value] = {key};{alias}"#);
            match &member.initializer {
                Some(value) => {
                    self.put(member.span.start, value.span().start, "$value =");
                    self.visit_expression(value);
                    self.put(member.span.end, member.span.end, store);
                }
                None => self.put(member.span.start, member.span.end, format!("$value++{store}")),
            }
            let after = &self.text[member.span.end as usize..body.end as usize];
            let next =
                declared.body.members.iter().map(|other| other.span.start).find(|start| *start >= member.span.end);
            let gap = &after[..(next.unwrap_or(body.end - 1) - member.span.end) as usize];
            self.put(member.span.end, member.span.end + gap.len() as u32, "");
        }
        self.put(body.end - 1, body.end, format!("}} return $enum; }})({name} ?? {{}});"));
    }

    fn visit_ts_type_annotation(&mut self, annotation: &ast::TSTypeAnnotation<'a>) {
        self.blank(annotation.span);
    }

    fn visit_ts_type_parameter_declaration(&mut self, parameters: &ast::TSTypeParameterDeclaration<'a>) {
        self.blank(parameters.span);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, arguments: &ast::TSTypeParameterInstantiation<'a>) {
        self.blank(arguments.span);
    }

    fn visit_ts_this_parameter(&mut self, parameter: &ast::TSThisParameter<'a>) {
        self.blank_item(parameter.span);
    }

    fn visit_ts_class_implements(&mut self, _: &ast::TSClassImplements<'a>) {}

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let inner = match expression {
            Expression::TSAsExpression(own) => &own.expression,
            Expression::TSSatisfiesExpression(own) => &own.expression,
            _ => return walk::walk_expression(self, expression),
        };
        self.visit_expression(inner);
        // A type ends a statement where the value before it would run on into the next line.
        let rest = &self.text[expression.span().end as usize..];
        let runs_on = rest.trim_start().starts_with(['(', '[', '`']);
        self.put(inner.span().end, expression.span().end, if runs_on { ";" } else { "" });
    }

    /// Only as the target of an assignment.
    fn visit_ts_as_expression(&mut self, own: &ast::TSAsExpression<'a>) {
        self.visit_expression(&own.expression);
        self.put(own.expression.span().end, own.span.end, "");
    }

    fn visit_ts_non_null_expression(&mut self, own: &ast::TSNonNullExpression<'a>) {
        self.visit_expression(&own.expression);
        self.put(own.span.end - 1, own.span.end, "");
    }

    fn visit_ts_type_assertion(&mut self, own: &ast::TSTypeAssertion<'a>) {
        self.put(own.span.start, own.expression.span().start, "(");
        self.visit_expression(&own.expression);
        self.put(own.span.end, own.span.end, ")");
    }

    /// No line may end between `async` or `return` and an arrow's parameters, or between those and `=>`.
    fn visit_arrow_function_expression(&mut self, arrow: &ast::ArrowFunctionExpression<'a>) {
        let parameters = arrow.params.span;
        if let Some(types) = &arrow.type_parameters {
            self.put(types.span.start, parameters.start + 1, "(");
        }
        self.visit_formal_parameters(&arrow.params);
        if let Some(returned) = &arrow.return_type {
            self.put(parameters.end - 1, returned.span.end, "");
            self.put(returned.span.end, returned.span.end, ")");
        }
        self.visit_arrow_function_body(&arrow.body);
    }

    fn visit_variable_declarator(&mut self, variable: &ast::VariableDeclarator<'a>) {
        if variable.definite {
            self.blank_next(variable.id.span().end, &['!']);
        }
        walk::walk_variable_declarator(self, variable);
    }

    fn visit_formal_parameter(&mut self, parameter: &ast::FormalParameter<'a>) {
        self.blank_modifiers(parameter.span.start, parameter.pattern.span().start);
        if parameter.optional {
            self.blank_next(parameter.pattern.span().end, &['?']);
        }
        walk::walk_formal_parameter(self, parameter);
    }

    fn visit_class(&mut self, class: &ast::Class<'a>) {
        if class.r#abstract {
            self.put(class.span.start, class.span.start + "abstract".len() as u32, "");
        }
        if let (Some(first), Some(last)) = (class.implements.first(), class.implements.last()) {
            let keyword = self.text[..first.span.start as usize].rfind("implements").unwrap_or_default();
            self.put(keyword as u32, last.span.end, "");
        }
        walk::walk_class(self, class);
    }

    fn visit_class_element(&mut self, element: &ClassElement<'a>) {
        let span = element.span();
        let (is_only_a_type, key) = match element {
            ClassElement::MethodDefinition(method) => (method.value.body.is_none(), Some(&method.key)),
            ClassElement::PropertyDefinition(field) => (field.declare || field.r#type.is_abstract(), Some(&field.key)),
            ClassElement::AccessorProperty(field) => (field.r#type.is_abstract(), Some(&field.key)),
            ClassElement::TSIndexSignature(_) => (true, None),
            ClassElement::StaticBlock(_) => (false, None),
        };
        if is_only_a_type {
            return self.put(span.start, span.end, ";");
        }
        if let Some(key) = key {
            self.blank_modifiers(span.start, key.span().start);
            self.blank_next(key.span().end, &['?', '!']);
        }
        if let ClassElement::MethodDefinition(method) = element
            && method.kind.is_constructor()
        {
            self.assign_parameters(&method.value);
        }
        walk::walk_class_element(self, element);
    }
}

#[test]
fn types_go_and_each_line_stays() {
    let typed = "type A = {\n  n: number };\nconst f = <T,>(a?: T): {\n n: T } => ({ n: a! as T });";
    let words = |text: &str| text.lines().map(|line| line.split_whitespace().collect::<String>()).collect::<Vec<_>>();
    assert_eq!(words(&strip_types(typed)), [";", "", "constf=(a", ")=>({n:a});"]);
    assert!(strip_types("namespace A { export const b = 1 }").contains("a namespace that holds code"));
}
