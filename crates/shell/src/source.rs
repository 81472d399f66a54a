//! Rewrites the forms that the interpreter's parser reads wrongly into others that mean the same in bash, and refuses
//! those that have no such form. Every line stays where it is.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The interpreter leaves a longer range as it is written, and cuts a product of ranges at ten times this.
const LONGEST_RANGE: u64 = 10_000;

struct Patterns {
    /// `NAME="${...}"`, which means the same with no quotes.
    assignment: Regex,
    /// A backslash or a quote that is escaped within `"${NAME/...}"`, which loses a level.
    quoted_escape: Regex,
    /// `${NAME//%` and `${NAME//#`, where the character would be taken for an anchor.
    false_anchor: Regex,
    range: Regex,
    product: Regex,
    one_range: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    Patterns {
        assignment: pattern(r#"(?m)(^|[\s;])(\w+\+?)="(\$\{\w+[/%#][^{}\n]*[\\'][^{}\n]*\})"($|[\s;])"#),
        quoted_escape: pattern(r#""(?:[^"\s][^"\n]*)?\$\{\w+[/%#][^{}\n]*(?:\\\\|\\"|'"')[^{}\n]*\}"#),
        false_anchor: pattern(r"(\$\{\w+(?:\[[^\]]*\])?//)([%#])"),
        range: pattern(r"(?m)(\s)\{(-?[1-9]\d*|0)\.\.(-?[1-9]\d*|0)\}($|[\s;)])"),
        product: pattern(r"(?:\{\w+\.\.\w+\}[^\s{]*){2,}"),
        one_range: pattern(r"\{(\w+)\.\.(\w+)\}"),
    }
});

fn size(first: &str, last: &str) -> u64 {
    let value = |end: &str| end.parse::<i64>().unwrap_or_else(|_| end.bytes().next().unwrap_or_default().into());
    value(first).abs_diff(value(last)).saturating_add(1)
}

/// Whether a double quote is open at the end of this line's start.
fn is_quoted(start: &str) -> bool {
    start.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1
}

/// The script to run, or why it cannot be run.
pub(crate) fn mended(source: &str) -> Result<String, String> {
    if !source.contains("${") && !source.contains("..") {
        return Ok(source.to_owned());
    }
    let patterns = &*PATTERNS;
    // Twice, since one match takes the separator that the next begins with.
    let unquoted = |source: &str| patterns.assignment.replace_all(source, "$1$2=$3$4").into_owned();
    let source = unquoted(&unquoted(source));
    for line in source.lines().filter(|line| !line.trim_start().starts_with('#')) {
        if patterns.quoted_escape.find_iter(line).any(|found| !is_quoted(&line[..found.start()])) {
            return Err(format!("a backslash in a quoted ${{...}}; assign that to a variable first: {}", line.trim()));
        }
        for product in patterns.product.find_iter(line) {
            let sizes = patterns.one_range.captures_iter(product.as_str()).map(|range| size(&range[1], &range[2]));
            if sizes.fold(1, u64::saturating_mul) > 10 * LONGEST_RANGE {
                return Err(format!("{} has more than 100,000 words", product.as_str()));
            }
        }
    }
    let source = patterns.false_anchor.replace_all(&source, "$1[$2]");
    let as_seq = |range: &Captures| match (size(&range[2], &range[3]) > LONGEST_RANGE, range[2].parse::<i64>().ok() < range[3].parse().ok()) {
        (false, _) => range[0].to_owned(),
        (true, rises) => format!("{}$(seq {} {} {}){}", &range[1], &range[2], if rises { 1 } else { -1 }, &range[3], &range[4]),
    };
    Ok(patterns.range.replace_all(&source, as_seq).into_owned())
}
