//! Ends a script that needs what the interpreter lacks or gets wrong. An error of one command would not do: in a pipe
//! or a substitution, the script would go on to a wrong answer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use bashkit::hooks::ToolEvent;
use parking_lot::Mutex;
use regex::Regex;

use crate::protocol::Failure;
use crate::source;

/// jq's own `del` reorders keys, and deletes the wrong elements when it is given several.
const JQ_DEFINITIONS: &str = include_str!("definitions.jq");
/// The interpreter's `timeout` waits no longer.
const LONGEST_TIMEOUT_S: f64 = 300.0;

/// Past this, the interpreter leaves a variable as it is in `${NAME/a/b}`, and says nothing.
pub(crate) const MAX_VARIABLE_BYTES: u64 = 10 << 20;
/// In the host's refusal of a file.
const TOO_LARGE: &str = "reads files of up to";

static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{\w+/").expect("the pattern is valid"));

/// What the interpreter's commands say when they give up, or lack an option.
static GAVE_UP: LazyLock<Regex> = LazyLock::new(|| {
    let said = r"limit \(.*\) (exceeded|reached)|limit exceeded|exceeds (byte )?limit|not yet implemented|invalid option|unrecognized option|is not defined$|Bad file descriptor|fork: retry|/dev/(zero|u?random)";
    Regex::new(&format!(
        r"(?m)^(?:\S+: (line \d+: )?)??([a-z0-9]+): .*(?:{said}).*$|^.*: command not found(?:\. Did you mean.*)?$"
    ))
    .expect("the pattern is valid")
});

#[derive(Clone, Default)]
pub(crate) struct Refusals {
    first: Arc<Mutex<Option<Failure>>>,
    /// Stops the interpreter.
    cancel: Arc<OnceLock<Arc<AtomicBool>>>,
    /// The interpreter's commands, whose complaints start with their names.
    commands: Arc<OnceLock<Vec<String>>>,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    /// The next file that is read is to be run.
    expects_script: bool,
    substitutes: bool,
    has_read_long_text: bool,
}

fn has_letter(args: &[String], letter: char) -> bool {
    args.iter()
        .take_while(|word| *word != "--")
        .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letter))
}

/// The position of jq's filter among its arguments.
fn jq_filter(args: &[String]) -> Option<usize> {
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

/// Why the interpreter's version of a command would give another answer than GNU's, if it would.
fn objection(name: &str, args: &[String]) -> Option<&'static str> {
    let after = |option: &str| args.iter().position(|word| word == option).and_then(|at| args.get(at + 1));
    let is_long_range = |word: &String| {
        let ends =
            word.strip_prefix('{').and_then(|word| word.strip_suffix('}')).and_then(|range| range.split_once(".."));
        ends.and_then(|(first, last)| Some(first.parse::<i64>().ok()?.abs_diff(last.parse().ok()?)))
            .is_some_and(|size| size >= 10_000)
    };
    let has_unknown_field =
        |format: &String| format.split('%').skip(1).any(|field| field.starts_with(['x', 'y', 'z', 'w', 'h', 'i', 'b']));
    let is_too_long = |word: &String| {
        let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
        units
            .iter()
            .find_map(|(unit, size)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * size))
            .is_some_and(|seconds| seconds > LONGEST_TIMEOUT_S)
    };
    Some(match name {
        _ if args.iter().any(is_long_range) => "a range in braces of more than 10,000; use seq",
        "ls" if has_letter(args, 'l') => "ls -l has other columns here; use stat -c, or find -printf",
        "stat" if args.iter().any(|word| word.starts_with("--printf")) || args.iter().any(has_unknown_field) => {
            "stat has no --printf here, and not that field; %n, %s, %F, %Y and %a are there"
        }
        "expr"
            if args.len() > 3 + usize::from(args.first().is_some_and(|first| first == "substr"))
                || args.iter().any(|word| word == ":" || word == "match") =>
        {
            "expr takes one operator here, and no pattern; use $(( )) or [[ =~ ]]"
        }
        "touch" if after("-d").is_some_and(|date| date.contains("month") || date.contains("year")) => {
            "touch -d cannot count months and years; give it @$(date -d ... +%s)"
        }
        "jq" if args.iter().any(|word| word.contains("localtime")) => "jq has no local time here; use date",
        "timeout" if args.iter().find(|word| !word.starts_with('-')).is_some_and(is_too_long) => {
            "timeout waits for up to 300 s"
        }
        _ => return None,
    })
}

impl Refusals {
    pub fn watch(&self, bash: &bashkit::Bash) {
        self.cancel.get_or_init(|| bash.cancellation_token());
        self.commands.get_or_init(|| bash.builtin_names());
    }

    /// The text to run in a script's place.
    pub fn script(&self, text: &str) -> String {
        self.seen.lock().substitutes |= text.contains("${") && SUBSTITUTION.is_match(text);
        source::mended(text).unwrap_or_else(|why| {
            self.refuse(Failure::Unsupported(why));
            String::new()
        })
    }

    /// What the interpreter gets of a file that it reads.
    pub fn file(&self, read: bashkit::Result<Vec<u8>>) -> bashkit::Result<Vec<u8>> {
        let is_script = std::mem::take(&mut self.seen.lock().expects_script);
        let bytes = read.inspect_err(|error| {
            if error.to_string().contains(TOO_LARGE) {
                self.refuse(Failure::Unsupported(error.to_string()));
            }
        })?;
        self.seen.lock().has_read_long_text |= bytes.len() as u64 > MAX_VARIABLE_BYTES;
        Ok(match str::from_utf8(&bytes) {
            Ok(text) if is_script => self.script(text).into_bytes(),
            _ => bytes,
        })
    }

    pub fn refuse(&self, failure: Failure) {
        self.first.lock().get_or_insert(failure);
        self.cancel.get().into_iter().for_each(|cancel| cancel.store(true, Ordering::Relaxed));
    }

    /// Looks at a command before it runs, and mends it if it can be mended.
    pub fn check(&self, mut command: ToolEvent) -> ToolEvent {
        if let Some(why) = objection(&command.name, &command.args) {
            self.refuse(Failure::Unsupported(why.to_owned()));
        }
        match (command.name.as_str(), command.args.iter().position(|word| word.starts_with('-') && word.ends_with('c')))
        {
            ("eval", _) => command.args = vec![self.script(&command.args.join(" "))],
            ("bash" | "sh", Some(option)) => {
                command.args.get_mut(option + 1).into_iter().for_each(|text| *text = self.script(text))
            }
            ("bash" | "sh" | "source" | ".", _) => {
                self.seen.lock().expects_script = command.args.iter().any(|word| !word.starts_with('-'))
            }
            _ => {}
        }
        let filter = jq_filter(&command.args).filter(|_| command.name == "jq").map(|at| &mut command.args[at]);
        if let Some(filter) = filter.filter(|filter| filter.contains("del") || filter.contains("INDEX")) {
            *filter = format!("{} {filter}", JQ_DEFINITIONS.replace('\n', " "));
        }
        command
    }

    /// Why the script's answer does not count, given what it wrote to standard error.
    pub fn take(&self, stderr: &[u8]) -> Option<Failure> {
        let Seen { substitutes, has_read_long_text, .. } = *self.seen.lock();
        if substitutes && has_read_long_text {
            self.refuse(Failure::Unsupported(format!(
                "${{NAME/a/b}} beside a file of over {} MB; use sed",
                MAX_VARIABLE_BYTES >> 20
            )));
        }
        // A script's own message may have the same words.
        let is_interpreters = |said: &regex::Captures| {
            let is_command =
                |name: &str| name == "bash" || self.commands.get().is_some_and(|all| all.iter().any(|own| own == name));
            said.get(1).is_some()
                || said[0].starts_with("bash: ")
                || said.get(2).is_none_or(|name| is_command(name.as_str()))
        };
        let gave_up = || {
            Some(Failure::Unsupported(
                GAVE_UP.captures_iter(&String::from_utf8_lossy(stderr)).find(is_interpreters)?[0].to_owned(),
            ))
        };
        self.first.lock().take().or_else(|| (!stderr.is_empty()).then(gave_up)?)
    }
}
