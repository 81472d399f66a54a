//! What a source file does, in terms that every language shares, so that a rule is written once.

mod bash;
mod javascript;
mod python;

use std::collections::BTreeMap;
use std::ops::Range;

use toolcrib_format::python::Lines;
use toolcrib_format::{Bundle, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    Javascript,
    Bash,
}

impl Language {
    pub fn max_bytes(self) -> usize {
        if self == Self::Javascript { 256 << 10 } else { 1 << 20 }
    }

    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "ts" | "mts" => Some(Self::Javascript),
            "sh" | "bash" => Some(Self::Bash),
            _ => None,
        }
    }
}

pub(crate) struct Source<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub language: Language,
    lines: Lines,
    pub error: Option<Problem>,
    /// The parser lost its way at this line, in code that may yet be valid.
    pub unread: Option<u32>,
    pub imports: Vec<(String, u32)>,
 /// The Python modules that it cannot do without.
 pub required_imports: Vec<String>,
    pub uses: Vec<Use>,
    pub literals: Vec<Literal>,
    /// Top-level functions. A bash script is one, with no name.
    pub definitions: Vec<Definition>,
    /// The line of each statement, by its offset.
    pub statements: BTreeMap<usize, u32>,
    pub edits: Vec<Edit>,
}

/// A mention of something from outside the file, under its full name whatever the alias: `os.system`, `eval`.
/// A method of an unknown object is `.name`. In bash it is a command, or `<` or `>` for a redirection.
pub(crate) struct Use {
    pub name: String,
    pub line: u32,
    pub called: bool,
    pub arguments: Vec<Argument>,
}

#[derive(Default)]
pub(crate) struct Argument {
    pub keyword: Option<String>,
    /// Its text as far as that is known, or the name that it refers to.
    pub known: String,
    /// It is a literal, and `known` is all of it.
    pub constant: bool,
    /// `known` is the start of its value, and not a name.
    pub text: bool,
}

pub(crate) struct Literal {
    pub text: String,
    pub line: u32,
    /// The variable or key that it is given to.
    pub name: Option<String>,
}

pub(crate) struct Definition {
    pub name: String,
    pub line: u32,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Nothing,
    /// It only returns a fixed value.
    Constant,
    Work,
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub replacement: String,
    pub line: u32,
}

impl Use {
    pub fn is(&self, names: &[&str]) -> bool {
        names
            .iter()
            .any(|name| name.strip_suffix('*').map_or(self.name == *name, |prefix| self.name.starts_with(prefix)))
    }

    /// The argument at `position`, or the one given as `keyword`.
    pub fn argument(&self, position: usize, keyword: &str) -> Option<&Argument> {
        let named = self.arguments.iter().find(|argument| argument.keyword.as_deref() == Some(keyword));
        named.or(self.arguments.get(position).filter(|argument| argument.keyword.is_none()))
    }
}

impl Argument {
    pub fn literal(text: impl Into<String>, constant: bool) -> Self {
        Self { keyword: None, known: text.into(), constant, text: true }
    }
}

impl Body {
    /// For a body that only returns a fixed value, whose source is `code`.
    fn fixed(empty: bool, code: &str) -> Self {
        let code = code.to_lowercase();
        let unwritten = ["todo", "fixme", "not implemented", "not_implemented", "placeholder"]
            .iter()
            .any(|word| code.contains(word));
        if empty || unwritten { Self::Nothing } else { Self::Constant }
    }
}

/// The JavaScript parser recurses without a limit, at worst once for each byte. Only the stack that it touches takes memory.
const STACK_PER_BYTE: usize = if cfg!(debug_assertions) { 12 << 10 } else { 3 << 10 };

/// Runs `read` with room for parsing this JavaScript or TypeScript.
pub(crate) fn with_stack_for<T: Send>(text: &str, read: impl FnOnce() -> Result<T, Problem> + Send) -> Result<T, Problem> {
    with_stack((2 << 20) + text.len() * STACK_PER_BYTE, read)
}

fn with_stack<T: Send>(bytes: usize, read: impl FnOnce() -> Result<T, Problem> + Send) -> Result<T, Problem> {
    let unread = || Problem::new("is too large or too deeply nested to parse", "Make it smaller or simpler.");
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(bytes)
            .spawn_scoped(scope, read)
            .map_err(|_| unread())?
            .join()
            .map_err(|_| unread())?
    })
}

impl<'a> Source<'a> {
    pub fn read(path: &'a str, bundle: &'a Bundle, language: Language) -> Self {
        let text = bundle.text(path).filter(|text| text.len() <= language.max_bytes());
        let mut source = Self {
            path,
            text: text.unwrap_or_default(),
            language,
            lines: Lines::new(text.unwrap_or_default()),
            error: None,
            unread: None,
            imports: Vec::new(),
 required_imports: Vec::new(),
            uses: Vec::new(),
            literals: Vec::new(),
            definitions: Vec::new(),
            statements: BTreeMap::new(),
            edits: Vec::new(),
        };
        let read = match (text, language) {
            (None, _) if bundle.text(path).is_some() => Err(Problem::new(
                format!("is over the limit of {} KB for such a source file", language.max_bytes() >> 10),
                "Move its data to a file of its own.",
            )),
            (None, _) => Err(Problem::new("is not UTF-8 text", "Save it as UTF-8.")),
            (_, Language::Python) => with_stack(32 << 20, || python::read(&mut source)),
            (Some(text), Language::Javascript) => {
                with_stack_for(text, || javascript::read(&mut source))
            }
            (_, Language::Bash) => bash::read(&mut source),
        };
        source.error = read.err().map(|problem| problem.in_file(path, ""));
        source
    }

    fn line(&self, offset: usize) -> u32 {
        self.lines.at(offset)
    }

    fn edit(&mut self, range: Range<usize>, replacement: impl Into<String>) {
        self.edits.push(Edit { line: self.line(range.start), range, replacement: replacement.into() });
    }

    /// Swaps the operator that lies between two operands, within `whole`.
    fn swap_operator(&mut self, whole: Range<usize>, between: Range<usize>) {
        const SWAPS: [(&str, &str); 22] = [
            ("==", "!="),
            ("!=", "=="),
            ("===", "!=="),
            ("!==", "==="),
            ("<", "<="),
            ("<=", "<"),
            (">", ">="),
            (">=", ">"),
            ("+", "-"),
            ("-", "+"),
            ("*", "/"),
            ("/", "*"),
            ("//", "*"),
            ("%", "*"),
            ("and", "or"),
            ("or", "and"),
            ("&&", "||"),
            ("||", "&&"),
            ("in", "not in"),
            ("not in", "in"),
            ("is", "is not"),
            ("is not", "is"),
        ];
        let gap = &self.text[between.clone()];
        let operator = gap.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')');
        if let Some((from, to)) =
            SWAPS.iter().find(|(from, _)| *from == operator && (*from != "in" || self.language == Language::Python))
            && whole.len() < 400
        {
            let (before, after) = (&self.text[whole.start..between.start], &self.text[between.end..whole.end]);
            self.edit(whole, format!("{before}{}{after}", gap.replacen(from, to, 1)));
        }
    }
}
