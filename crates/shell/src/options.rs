//! What can be told from a command's options.

/// Whether a short option is among the arguments, alone or with others.
pub(crate) fn has_letter(args: &[String], letter: char) -> bool {
    args.iter()
        .take_while(|word| *word != "--")
        .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letter))
}

/// The options of `cp` that the interpreter's version follows, or that change nothing here.
const CP_LETTERS: &str = "adfHLnpPrRvxZ";
const CP_NAMES: &str = "archive copy-contents dereference force help no-clobber no-dereference no-preserve \
    one-file-system preserve recursive reflink remove-destination sparse strip-trailing-slashes verbose version";
/// The tests and actions of GNU's `find` that the interpreter's lacks.
const NOT_IN_FIND: [&str; 9] =
    ["-context", "-files0-from", "-fstype", "-inum", "-links", "-ok", "-okdir", "-samefile", "-used"];

/// An option of `cp` or `find` that the interpreter lacks. Its own complaint, if it makes one, may go to `/dev/null`.
pub(crate) fn unsupported_option<'a>(name: &str, args: &'a [String]) -> Option<&'a str> {
    let mut words = args.iter().map(String::as_str);
    match name {
        "cp" => words.take_while(|word| *word != "--").find(|word| match word.strip_prefix("--") {
            Some(long) => {
                long != "update=none" && !CP_NAMES.split_whitespace().any(|name| long.split('=').next() == Some(name))
            }
            None => word.strip_prefix('-').is_some_and(|letters| letters.contains(|one| !CP_LETTERS.contains(one))),
        }),
        "find" => loop {
            match words.next()? {
                "-exec" | "-execdir" => _ = words.find(|word| [";", "+"].contains(word)),
                word if NOT_IN_FIND.contains(&word) => return Some(word),
                _ => {}
            }
        },
        _ => None,
    }
}

/// The position of jq's filter among its arguments.
pub(crate) fn jq_filter(args: &[String]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match args.get(at)?.as_str() {
            "--arg" | "--argjson" | "--slurpfile" | "--rawfile" => 3,
            "--indent" => 2,
            "-f" | "--from-file" => return None,
            word if word.starts_with('-') && word[1..].starts_with(|c: char| c == '-' || c.is_ascii_alphabetic()) => 1,
            _ => return Some(at),
        };
    }
}

/// The position of the text that `bash -c` is to run. Options after a script's name are the script's.
pub(crate) fn inline_script(args: &[String]) -> Option<usize> {
    let (mut at, mut is_inline) = (0, false);
    while let Some(letters) = args.get(at)?.strip_prefix(['-', '+']) {
        is_inline |= !letters.starts_with('-') && letters.contains('c');
        at += if !letters.starts_with('-') && letters.ends_with(['o', 'O']) { 2 } else { 1 };
    }
    is_inline.then_some(at)
}

/// Whether a command with these arguments reads its standard input.
pub(crate) fn reads_stdin(name: &str, args: &[String]) -> bool {
    // The letters of the options that take a value, and how many operands come before the files.
    let (with_value, mut leading) = match name {
        "tr" | "xargs" | "tee" | "mapfile" | "readarray" => return true,
        "jq" => return !has_letter(args, 'n') && jq_filter(args).is_some_and(|at| at + 1 == args.len()),
        "cat" | "wc" | "tac" | "rev" | "nl" | "md5sum" | "sha256sum" => ("", 0),
        "head" | "tail" => ("nc", 0),
        "sort" => ("ktoST", 0),
        "uniq" | "base64" => ("fsw", 0),
        "cut" => ("dfcb", 0),
        "paste" => ("d", 0),
        "column" => ("sco", 0),
        "grep" => ("efmABC", 1),
        "sed" => ("ef", 1),
        "awk" => ("Fvf", 1),
        _ => return false,
    };
    let (mut words, mut operands) = (args.iter(), 0);
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            Some("") => return true,
            Some(letters) if !letters.starts_with('-') => {
                let Some(at) = letters.find(|letter| with_value.contains(letter)) else { continue };
                if letters[at..].starts_with(['e', 'f']) {
                    leading = 0;
                }
                if at + 1 == letters.len() {
                    words.next();
                }
            }
            Some(_) => {}
            None => operands += 1,
        }
    }
    let only_begins = name == "awk" && args.iter().any(|word| word.contains("BEGIN") && word.matches('{').count() == 1);
    operands <= leading && !only_begins
}

#[test]
fn only_an_option_before_the_script_is_the_shells() {
    let position = |line: &str| inline_script(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
    assert_eq!(position("-c text"), Some(1));
    assert_eq!(position("-ce text"), Some(1));
    assert_eq!(position("-eo pipefail -c text name"), Some(3));
    assert_eq!(position("script.sh -abc text"), None);
}
