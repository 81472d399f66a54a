//! Finds where `sed` would match differently. POSIX takes the longest match, and the interpreter the first that fits.

use std::sync::LazyLock;

use regex::Regex;
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::{Anchored, Input, MatchKind};

use crate::options::has_letter;

static SUBSTITUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:^|[;{\s/$!\d])s([^\w\s\\])").expect("the pattern is valid"));

/// The pattern that `rest` starts with, up to `delimiter`, in the syntax of the `regex` crate.
fn pattern(rest: &str, delimiter: char, is_extended: bool) -> String {
    let (mut pattern, mut characters) = (String::new(), rest.chars());
    while let Some(character) = characters.next().filter(|character| *character != delimiter) {
        let escaped = if character == '\\' { characters.next() } else { None };
        let meant = escaped.unwrap_or(character);
        let is_escaped = match meant {
            _ if meant == delimiter => "|+?.*".contains(meant),
            '(' | ')' | '|' | '+' | '?' | '{' | '}' => escaped.is_some() == is_extended,
            _ => escaped.is_some(),
        };
        pattern.extend(is_escaped.then_some('\\'));
        pattern.push(meant);
    }
    pattern
}

/// Whether a match in some line could have been longer. A pattern that cannot be compiled here is not judged.
fn stops_short(pattern: &str, inputs: &[&[u8]]) -> bool {
    let longest = PikeVM::builder().configure(PikeVM::config().match_kind(MatchKind::All)).build(pattern);
    let (Ok(first), Ok(longest)) = (regex::bytes::Regex::new(pattern), longest) else { return false };
    let mut cache = longest.create_cache();
    inputs.iter().flat_map(|input| input.split(|byte| *byte == b'\n')).any(|line| {
        first.find_iter(line).any(|found| {
            let from_there = Input::new(line).range(found.start()..).anchored(Anchored::Yes);
            longest.find(&mut cache, from_there).is_some_and(|whole| whole.end() > found.end())
        })
    })
}

/// Why these arguments of `sed` would give another answer for these inputs, if they would.
pub(crate) fn objection(args: &[String], inputs: &[&[u8]]) -> Option<String> {
    let is_extended =
        has_letter(args, 'E') || has_letter(args, 'r') || args.iter().any(|word| word == "--regexp-extended");
    for script in args.iter().filter(|word| word.contains(['|', '?'])) {
        for command in SUBSTITUTE.captures_iter(script) {
            let delimiter = command[1].chars().next()?;
            let pattern = pattern(&script[command.get_match().end()..], delimiter, is_extended);
            if pattern.contains(['|', '?']) && stops_short(&pattern, inputs) {
                return Some(format!(
                    "sed would not take the longest match of {pattern}; put the longer alternative first, \
                     and write [^x]* for a lazy .*?"
                ));
            }
        }
    }
    None
}
