//! Ends a script that needs what the interpreter lacks or gets wrong. An error of one command would not do: in a pipe
//! or a substitution, the script would go on to a wrong answer.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use bashkit::hooks::ToolEvent;
use parking_lot::Mutex;
use regex::Regex;

use crate::options::{has_letter, inline_script, jq_filter, unsupported_option};
use crate::protocol::Failure;
use crate::text_tools::REPLACEMENT_CHARACTER;
use crate::{printf, source, syntax};

/// jq's own `del` reorders keys, and deletes the wrong elements when it is given several.
const JQ_DEFINITIONS: &str = include_str!("definitions.jq");
/// The interpreter's `timeout` waits no longer.
const LONGEST_TIMEOUT_S: f64 = 300.0;

/// Past this, the interpreter leaves a variable as it is in `${NAME/a/b}`, and says nothing.
pub(crate) const MAX_VARIABLE_BYTES: u64 = 10 << 20;

static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{\w+/").expect("the pattern is valid"));
static REPEAT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\\?.\*\d*\]").expect("the pattern is valid"));

/// What the interpreter's commands say when they give up, or lack an option.
static GAVE_UP: LazyLock<Regex> = LazyLock::new(|| {
    let said = r"limit \(.*\) (exceeded|reached)|limit exceeded|exceeds (byte )?limit|not yet implemented|invalid option|unrecognized option|is not defined$|Bad file descriptor|fork: retry|/dev/(zero|u?random)";
    Regex::new(&format!(r"(?m)^(?:\S+: (line \d+: )?)??([a-z0-9]+): .*(?:{said}).*$")).expect("the pattern is valid")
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
    /// A variable cannot hold such bytes, and has U+FFFD in their place.
    has_met_other_encoding: bool,
    /// The files that the last command read, if it was a text tool.
    inputs: Vec<PathBuf>,
}

/// Why the interpreter's version of a command would give another answer than GNU's, if it would.
fn objection(name: &str, args: &[String]) -> Option<&'static str> {
    let after = |option: &str| args.iter().position(|word| word == option).and_then(|at| args.get(at + 1));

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
        "du" if !has_letter(args, 'b') => "du cannot count blocks here; use du -b for bytes",
        "ls" if has_letter(args, 'a')
            && (args.iter().filter(|word| !word.starts_with('-')).count() > 1
                || "RtFd".chars().any(|letter| has_letter(args, letter))) =>
        {
            "ls -a with several folders, or with -R, -t, -F or -d; use ls -A"
        }
        "tr" if args.iter().any(|word| REPEAT.is_match(word)) => {
            "tr has no [x*] here; its last character is repeated anyway"
        }
        "ln" => "tools cannot make links",
        "mv" if has_letter(args, 'b') || has_letter(args, 'i') => "mv has no -b or -i here",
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
        syntax::check(text).and_then(|()| source::mended(text)).map(source::with_stand_ins).unwrap_or_else(|why| {
            self.refuse(Failure::Unsupported(why));
            String::new()
        })
    }

    /// What the interpreter gets of a file that it reads.
    pub fn file(&self, read: bashkit::Result<Vec<u8>>) -> bashkit::Result<Vec<u8>> {
        let is_script = std::mem::take(&mut self.seen.lock().expects_script);
        let bytes = read.inspect_err(|error| {
            if matches!(error, bashkit::Error::Io(error) if error.kind() == std::io::ErrorKind::FileTooLarge) {
                self.refuse(Failure::Unsupported(error.to_string()));
            }
        })?;
        self.seen.lock().has_read_long_text |= bytes.len() as u64 > MAX_VARIABLE_BYTES;
        self.note_output(&bytes);
        Ok(match str::from_utf8(&bytes) {
            Ok(text) if is_script => self.script(text).into_bytes(),
            _ => bytes,
        })
    }

    /// Notes bytes that the script may take into a variable.
    pub fn note_output(&self, bytes: &[u8]) {
        self.seen.lock().has_met_other_encoding |= str::from_utf8(bytes).is_err();
    }

    pub fn note_inputs(&self, files: Vec<PathBuf>) {
        self.seen.lock().inputs = files;
    }

    /// Refuses a redirection into a file that its command has just read.
    pub fn check_write(&self, path: &Path, content: &[u8]) {
        if !content.is_empty() && self.seen.lock().inputs.iter().any(|input| input == path) {
            self.refuse(Failure::Unsupported(syntax::overwritten(
                &path.file_name().unwrap_or_default().to_string_lossy(),
            )));
        }
    }

    /// Refuses the script if one of the interpreter's commands says here that it gave up.
    pub fn hear(&self, stderr: &[u8]) {
        if stderr.is_empty() {
            return;
        }
        // A script's own message may have the same words.
        let is_interpreters = |said: &regex::Captures| {
            let is_command =
                |name: &str| name == "bash" || self.commands.get().is_some_and(|all| all.iter().any(|own| own == name));
            said.get(1).is_some()
                || said[0].starts_with("bash: ")
                || said.get(2).is_none_or(|name| is_command(name.as_str()))
        };
        if let Some(said) = GAVE_UP.captures_iter(&String::from_utf8_lossy(stderr)).find(is_interpreters) {
            self.refuse(Failure::Unsupported(said[0].to_owned()));
        }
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
        if let Some(option) = unsupported_option(&command.name, &command.args) {
            self.refuse(Failure::Unsupported(format!("{} has no {option} here", command.name)));
            // It would otherwise run, as if the option had not been given.
            command.args.clear();
        }
        let has_met_other_encoding = {
            let mut seen = self.seen.lock();
            seen.inputs.clear();
            seen.has_met_other_encoding
        };
        if has_met_other_encoding && command.args.iter().any(|word| word.contains(REPLACEMENT_CHARACTER)) {
            self.refuse(Failure::Unsupported(
                "a variable with text that is not UTF-8; convert it with iconv first".to_owned(),
            ));
        }
        match (command.name.as_str(), inline_script(&command.args)) {
            ("eval", _) => command.args = vec![self.script(&command.args.join(" "))],
            ("printf", _) => printf::mend(&mut command.args),
            ("bash" | "sh", Some(at)) => command.args[at] = self.script(&command.args[at]),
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
        self.hear(stderr);
        self.first.lock().take()
    }
}

/// Stands for a command that does not exist.
struct NotFound(Refusals, String);

#[async_trait::async_trait]
impl bashkit::Builtin for NotFound {
    async fn execute(&self, context: bashkit::BuiltinContext<'_>) -> bashkit::Result<bashkit::ExecResult> {
        let complaint = format!("{}: command not found", self.1);
        // The agent's session sets this. It shows every complaint, and a slip there must not end it.
        if !context.variables.contains_key("__interactive") {
            self.0.refuse(Failure::Unsupported(complaint.clone()));
        }
        Ok(bashkit::ExecResult::err(format!("bash: {complaint}\n"), 127))
    }
}

impl bashkit::CommandResolver for Refusals {
    fn resolve(&self, name: &str) -> Option<Arc<dyn bashkit::Builtin>> {
        if name.is_empty() { None } else { Some(Arc::new(NotFound(self.clone(), name.to_owned()))) }
    }
}
