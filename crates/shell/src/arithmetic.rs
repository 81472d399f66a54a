//! Has arithmetic read a variable's text as bash does. The interpreter takes a variable that holds `010` for ten, but
//! reads `$NAME` rightly, as an octal number.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::quoting::{Quoting, quoting};

/// A number, an expansion or an array's element, which stay as they are; or else a name, with what changes it.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let kept = r"\d[\w#@]*(?:\$\w+)?|\$\{[^}]*\}\w*|\$\w+|\w+\[[^\]]*\]";
    let name = r"(?<before>\+\+|--)?(?<name>[A-Za-z_]\w*)(?<after>\s*(?:\+\+|--|==|=|(?:[-+*/%&|^]|<<|>>)=))?";
    Regex::new(&format!("{kept}|{name}")).expect("the pattern is valid")
});

/// The length of the expression that `rest` starts with, if `))` ends it.
fn expression_length(rest: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (at, byte) in rest.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' => return rest[at..].starts_with("))").then_some(at),
            _ => {}
        }
    }
    None
}

fn rewritten(expression: &str) -> String {
    let is_plain = !expression.contains(['`', '"', '\'', ';', '\n']) && !expression.contains("$(");
    if !is_plain || expression.matches('[').count() > TOKEN.find_iter(expression).filter(is_element).count() {
        return expression.to_owned();
    }
    let operator =
        |token: &Captures| token.name("before").or(token.name("after")).map(|it| it.as_str().trim().to_owned());
    let (mut changed, mut updated) = (Vec::new(), Vec::new());
    for token in TOKEN.captures_iter(expression) {
        let (Some(name), Some(operator)) = (token.name("name"), operator(&token)) else { continue };
        changed.extend((operator != "==").then_some(name.as_str()));
        updated.extend((operator != "==" && operator != "=").then_some(name.as_str()));
    }
    let read = TOKEN.replace_all(expression, |token: &Captures| match token.name("name").map(|name| name.as_str()) {
        Some(name) if !changed.contains(&name) => format!("(${name}+0){}", &token[0][name.len()..]),
        _ => token[0].to_owned(),
    });
    // A counter is made a number first, unless the expression may leave it alone.
    let is_conditional = expression.contains("&&") || expression.contains("||") || expression.contains('?');
    let first: String =
        updated.iter().filter(|_| !is_conditional).map(|name| format!("{name}=(${name}+0), ")).collect();
    first + &read
}

fn is_element(token: &regex::Match) -> bool {
    token.as_str().contains('[')
}

pub(crate) fn with_expanded_variables(source: &str) -> String {
    let quoting = quoting(source);
    let (mut text, mut copied) = (String::new(), 0);
    for (at, _) in source.match_indices("((") {
        let is_expansion = source[..at].ends_with('$') && quoting[at - 1] != Quoting::Literal;
        let starts_command = source[..at].chars().next_back().is_none_or(|before| " \t\n;&|!".contains(before));
        let is_arithmetic = is_expansion || starts_command && quoting[at] == Quoting::None;
        let start = at + 2;
        if let Some(length) = expression_length(&source[start..]).filter(|_| is_arithmetic && at >= copied) {
            text += &source[copied..start];
            text += &rewritten(&source[start..start + length]);
            copied = start + length;
        }
    }
    text + &source[copied..]
}

#[test]
fn only_variables_that_are_read_are_expanded() {
    let cases = [
        ("echo $((m + 1)) '$((m))'", "echo $((($m+0) + 1)) '$((m))'"),
        ("(( total += n ))", "((total=($total+0),  total += ($n+0) ))"),
        ("x=$((10#$m + a[i] + ${#s} + 0x1f))", "x=$((10#$m + a[i] + ${#s} + 0x1f))"),
        ("for ((i = 0; i < n; i++)); do :; done", "for ((i = 0; i < n; i++)); do :; done"),
        ("((cd a); ls)", "((cd a); ls)"),
    ];
    for (source, wanted) in cases {
        assert_eq!(with_expanded_variables(source), wanted);
    }
}
