//! Parses Python for whoever needs its syntax tree, refusing nesting that could exhaust the stack.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Expr, ModModule, PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions, lexer};

use crate::Problem;

const MAX_NESTING: usize = 600;

pub fn parse(source: &str) -> Result<ModModule, Problem> {
    check_nesting(source)?;
    let parsed = ruff_python_parser::parse_unchecked(
        source,
        ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY314),
    );
    if let Some(error) = parsed.errors().first() {
        let line = Lines::new(source).at(error.location.start().to_usize());
        return Err(
            Problem::new(format!("syntax error: {}", error.error), "Mend the Python on that line.").at_line(line)
        );
    }
    parsed.into_syntax().module().ok_or_else(|| Problem::new("is not a module", "Write Python statements."))
}

/// `import MODULE`, or with `names`, `from MODULE import NAMES`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Import {
    pub module: String,
    pub names: Vec<String>,
}

/// Bounds the tree's depth from the tokens: each bracket, indent and chained operator can add a level.
fn check_nesting(source: &str) -> Result<(), Problem> {
    let mut tokens = lexer::lex(source, Mode::Module);
    let (mut outer, mut floor, mut depth, mut lambdas) = (Vec::new(), 0, 0, 0);
    loop {
        match tokens.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                outer.push((floor, depth + 1));
                depth += 3;
                floor = depth;
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                (floor, depth) = outer.pop().unwrap_or((0, depth))
            }
            // A comma between a lambda's parameters does not end the expression.
            TokenKind::Lambda => (lambdas, depth) = (lambdas + 1, depth + 1),
            TokenKind::Colon if lambdas > 0 => lambdas -= 1,
            TokenKind::Comma if lambdas == 0 => depth = floor,
            TokenKind::Newline | TokenKind::Semi => (lambdas, depth) = (0, floor),
            kind if kind.is_operator() || kind.is_keyword() => depth += 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(Problem::new(
                "an expression or block is nested too deeply",
                "Split it into several statements.",
            )
            .at_line(1));
        }
    }
}

pub fn docstring(body: &[Stmt]) -> Option<&str> {
    match body.first()?.as_expr_stmt()?.value.as_ref() {
        Expr::StringLiteral(text) => Some(text.value.to_str()),
        _ => None,
    }
}

/// Turns offsets in a text into line numbers.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    pub fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}
