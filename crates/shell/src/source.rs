//! Rewrites the forms that the interpreter's parser reads wrongly into others that mean the same in bash, and refuses
//! those that have no such form. Every line stays where it is.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::quoting::{Quoting, quoting};
use crate::{arithmetic, shared_pipes};

/// The interpreter leaves a longer range as it is written, and cuts a product of ranges at ten times this.
const LONGEST_RANGE: u64 = 10_000;
const EXPANDED: [Quoting; 3] = [Quoting::None, Quoting::Double, Quoting::Document];
/// The interpreter's `xargs` ends with its command's status.
const XARGS: &str = r#"declare -F xargs > /dev/null || xargs() { command xargs "$@" || return 123; }; "#;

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
    /// A range of numbers in any form.
    any_range: Regex,
    clock: Regex,
    clock_name: Regex,
    /// The start of `${NAME#...}`, `${NAME%...}` or `${NAME/...}`.
    with_pattern: Regex,
    /// A replacement with a bare `&`. The group is the pattern.
    ampersand: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    Patterns {
        assignment: pattern(r#"(?m)(^|[\s;])(\w+\+?)="(\$\{\w+[/%#][^{}\n]*[\\'][^{}\n]*\})"($|[\s;])"#),
        quoted_escape: pattern(r#"\$\{\w+[/%#][^{}\n]*(?:\\\\|\\"|'"')[^{}\n]*\}"#),
        false_anchor: pattern(r"(\$\{\w+(?:\[[^\]]*\])?//)([%#])"),
        range: pattern(r"(?m)(\s)\{(-?[1-9]\d*|0)\.\.(-?[1-9]\d*|0)\}($|[\s;)])"),
        product: pattern(r"(?:\{\w+\.\.\w+\}[^\s{]*){2,}"),
        any_range: pattern(r"\{(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?\}"),
        clock: pattern(r"\$EPOCH(?:SECONDS|REALTIME)\b|\$\{EPOCH(?:SECONDS|REALTIME)\}"),
        clock_name: pattern(r"\bEPOCH(?:SECONDS|REALTIME)\b"),
        with_pattern: pattern(r"\$\{(\w+)([#%/])"),
        ampersand: pattern(r#"^\$\{\w+//?((?:\\.|[^/\\])+)/(?:\\.|'[^']*'|"[^"]*"|[^&\\'"$])*&"#),
        one_range: pattern(r"\{(\w+)\.\.(\w+)\}"),
    }
});

fn size(first: &str, last: &str) -> u64 {
    let value = |end: &str| end.parse::<i64>().unwrap_or_else(|_| end.bytes().next().unwrap_or_default().into());
    value(first).abs_diff(value(last)).saturating_add(1)
}

/// Replaces each match whose group number `group` starts where the quoting is `wanted`.
fn replace(
    source: &str,
    pattern: &Regex,
    (group, wanted): (usize, &[Quoting]),
    new: impl Fn(&Captures) -> String,
) -> String {
    let quoting = quoting(source);
    let replaced =
        |found: &Captures| match found.get(group).is_some_and(|group| wanted.contains(&quoting[group.start()])) {
            true => new(found),
            false => found[0].to_owned(),
        };
    pattern.replace_all(source, replaced).into_owned()
}

/// The script to run, or why it cannot be run.
pub(crate) fn mended(source: &str) -> Result<String, String> {
    let mut source = source.to_owned();
    if source.contains("${") || source.contains("..") {
        source = with_guarded_patterns(&with_mended_expansions(&source)?)?;
    }
    if source.contains("((") {
        source = arithmetic::with_expanded_variables(&source);
    }
    if source.contains("EPOCH") {
        source = with_clock(&source)?;
    }
    Ok(source)
}

/// The script with those commands replaced that the interpreter runs wrongly.
pub(crate) fn with_stand_ins(source: String) -> String {
    with_xargs(shared_pipes::buffered(source))
}

/// With a function in place of `xargs`, on its first line. A script that `eval` or `source` runs may have its own already.
fn with_xargs(source: String) -> String {
    if source.contains("xargs") { XARGS.to_owned() + &source } else { source }
}

/// The interpreter lacks the variables that tell the time.
fn with_clock(source: &str) -> Result<String, String> {
    let source = replace(source, &PATTERNS.clock, (0, &EXPANDED), |found| match found[0].contains("SECONDS") {
        true => "$(date +%s)".to_owned(),
        false => "$(date +%s.%6N)".to_owned(),
    });
    let quoting = quoting(&source);
    match PATTERNS.clock_name.find_iter(&source).find(|found| quoting[found.start()] != Quoting::Literal) {
        Some(_) => Err("$EPOCHSECONDS or $EPOCHREALTIME with an operator; use date +%s".to_owned()),
        None => Ok(source),
    }
}

/// The length of the `${...}` that `rest` starts with.
fn expansion_length(rest: &str, quoting: &[Quoting]) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in rest.bytes().enumerate().filter(|(at, _)| quoting[*at] != Quoting::Literal) {
        match byte {
            b'{' if rest[..at].ends_with('$') => depth += 1,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Refuses `&` in a replacement, and has the script fail where a pattern is tried on only a part of a long value.
fn with_guarded_patterns(source: &str) -> Result<String, String> {
    let quoting = quoting(source);
    let (mut text, mut copied) = (String::new(), 0);
    for start in PATTERNS.with_pattern.captures_iter(source) {
        let at = start.get_match().start();
        if at < copied || quoting[at] == Quoting::Literal {
            continue;
        }
        let Some(length) = expansion_length(&source[at..], &quoting[at..]) else { continue };
        let expansion = &source[at..at + length];
        if PATTERNS.ampersand.captures(expansion).is_some_and(|found| &found[1] != "&") {
            return Err(format!(
                r"& in a replacement, which is the match only since bash 5.2; write \& for the character: {expansion}"
            ));
        }
        let stars = expansion.matches('*').count();
        if &start[2] != "/" && (stars > 1 || stars == 1 && expansion.contains(['?', '['])) {
            text += &source[copied..at + length];
            text += &format!(
                "${{__short[${{#{}}}/10000]?limit exceeded for such a pattern, which is 10,000 characters}}",
                &start[1]
            );
            copied = at + length;
        }
    }
    Ok(if text.is_empty() { source.to_owned() } else { format!("__short=; {text}{}", &source[copied..]) })
}

fn with_mended_expansions(source: &str) -> Result<String, String> {
    let patterns = &*PATTERNS;
    // Twice, since one match takes the separator that the next begins with.
    let unquoted = |source: &str| {
        replace(source, &patterns.assignment, (2, &[Quoting::None]), |found| {
            format!("{}{}={}{}", &found[1], &found[2], &found[3], &found[4])
        })
    };
    let source = unquoted(&unquoted(source));
    let quoting = quoting(&source);
    if let Some(found) =
        patterns.quoted_escape.find_iter(&source).find(|found| quoting[found.start()] == Quoting::Double)
    {
        return Err(format!("a backslash in a quoted ${{...}}; assign that to a variable first: {}", found.as_str()));
    }
    for product in patterns.product.find_iter(&source).filter(|found| quoting[found.start()] == Quoting::None) {
        let sizes = patterns.one_range.captures_iter(product.as_str()).map(|range| size(&range[1], &range[2]));
        if sizes.fold(1, u64::saturating_mul) > 10 * LONGEST_RANGE {
            return Err(format!("{} has more than 100,000 words", product.as_str()));
        }
    }

    let source =
        replace(&source, &patterns.false_anchor, (1, &EXPANDED), |found| format!("{}[{}]", &found[1], &found[2]));
    let as_seq = |range: &Captures| {
        let step = if range[2].parse::<i64>().ok() < range[3].parse().ok() { 1 } else { -1 };
        match size(&range[2], &range[3]) > LONGEST_RANGE {
            true => format!("{}$(seq {} {step} {}){}", &range[1], &range[2], &range[3], &range[4]),
            false => range[0].to_owned(),
        }
    };
    let source = replace(&source, &patterns.range, (2, &[Quoting::None]), as_seq);
    let quoting = crate::quoting::quoting(&source);
    let is_too_long = |range: &Captures| {
        let step = range.get(3).and_then(|step| step.as_str().parse().ok()).unwrap_or(1u64).max(1);
        quoting[range.get_match().start()] == Quoting::None && size(&range[1], &range[2]) / step > LONGEST_RANGE
    };
    match patterns.any_range.captures_iter(&source).find(is_too_long) {
        Some(range) => Err(format!("{} has more than 10,000 words; use seq", &range[0])),
        None => Ok(source.clone()),
    }
}

#[test]
fn quoted_text_is_left_as_it_is() {
    let scripts = [
        r#"echo "use {1..20000} here" '${s//%/x}' # {a..z}{a..z}{a..z}{a..z}"#,
        r#"s='a"b\c'; s=${s//\\/\\\\}; s=${s//\"/\\\"}"#,
        "cat <<'END'\nit's ${s//%/x} {1..20000} \nEND\n",
    ];
    for script in scripts {
        assert_eq!(mended(script).unwrap(), script);
    }
    assert_eq!(
        mended("cat <<E\nit's\nE\necho \"$(echo {1..20000})\"").unwrap(),
        "cat <<E\nit's\nE\necho \"$(echo $(seq 1 1 20000))\""
    );
    assert!(mended(r#"echo "a ${s//\"/x}""#).is_err());
}
