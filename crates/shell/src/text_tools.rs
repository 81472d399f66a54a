//! Runs the interpreter's text tools in an interpreter of their own, to see what each reads and says. Their complaints
//! are then heard even if the script sends them to `/dev/null`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bashkit::{
    Bash, BashBuilder, Builtin, BuiltinContext, Command, CommandContext, CommandStatus, ExecOptions, ExecResult,
    FileSystem,
};
use parking_lot::Mutex;

use crate::alternation;
use crate::exact::unsupported;
use crate::lent_files::{LentFiles, Loan, disguise_substitutions, undisguised, widened};
use crate::options::has_letter;
use crate::refusals::Refusals;

/// None of these runs another command.
const NAMES: &str = "awk base64 column comm cut egrep expand fgrep fold grep head iconv join jq ls nl numfmt od paste \
    readlink realpath rev sed sort split stat tac tail tr uniq wc yq";
pub(crate) const REPLACEMENT_CHARACTER: &str = "\u{fffd}";

struct Inner {
    bash: Bash,
    env: HashMap<String, String>,
    files: Arc<LentFiles>,
}

/// One use of a text tool.
struct Call<'a> {
    args: &'a [String],
    env: &'a HashMap<String, String>,
    cwd: &'a Path,
    files: Arc<dyn FileSystem>,
    stdin: Option<&'a [u8]>,
}

/// What the text tools of one script share.
pub(crate) struct TextTools {
    refusals: Refusals,
    new_builder: Box<dyn Fn() -> BashBuilder + Send + Sync>,
    idle: Mutex<Option<Inner>>,
}

pub(crate) struct TextTool {
    name: &'static str,
    shared: Arc<TextTools>,
}

impl TextTools {
    pub fn all(refusals: Refusals, new_builder: impl Fn() -> BashBuilder + Send + Sync + 'static) -> Vec<TextTool> {
        let shared = Arc::new(Self { refusals, new_builder: Box::new(new_builder), idle: Mutex::default() });
        NAMES.split_whitespace().map(|name| TextTool { name, shared: shared.clone() }).collect()
    }

    fn interpreter(&self, env: &HashMap<String, String>) -> Inner {
        if let Some(inner) = self.idle.lock().take().filter(|inner| inner.env == *env) {
            return inner;
        }
        let files = Arc::new(LentFiles::default());
        let mut builder = (self.new_builder)().fs(files.clone()).follow_symlinks(false);
        for (name, value) in env {
            builder = builder.env(name, value);
        }
        Inner { bash: builder.build(), env: env.clone(), files }
    }
}

fn narrowed(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn with_dot_entries(listing: &str) -> String {
    let mut names: Vec<&str> = listing.lines().chain([".", ".."]).collect();
    names.sort_unstable();
    names.join("\n") + "\n"
}

fn has_replacement_character(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|chunk| chunk.valid().contains(REPLACEMENT_CHARACTER))
}

impl TextTool {
    /// Adds it to an interpreter. That hands `grep` and `tr` a pipe to read for themselves, which only a `Command` can.
    pub fn register(self, builder: BashBuilder) -> BashBuilder {
        match self.name {
            "grep" | "tr" => builder.command(self.name, self),
            name => builder.builtin(name, Box::new(self)),
        }
    }

    fn counts_bytes(&self, args: &[String]) -> bool {
        let selects =
            |word: &String| ["-c", "-b", "--characters", "--bytes"].iter().any(|option| word.starts_with(option));
        self.name == "tr" || self.name == "cut" && args.iter().any(selects)
    }

    /// The command that gives GNU's answer.
    fn command(&self, args: &[String]) -> Vec<String> {
        let mut command = vec![self.name.to_owned()];

        match self.name {
            "tr" => command.extend(args.iter().map(|word| widened(word.as_bytes()))),

            // The interpreter's `realpath` leaves links as they are.
            "realpath" if !args.iter().any(|word| word.starts_with('-')) => {
                command = ["readlink", "-f"].into_iter().map(str::to_owned).chain(args.iter().cloned()).collect();
            }
            _ => command.extend_from_slice(args),
        }
        command
    }

    /// Why the result is not GNU's, given the command's standard input and the files that it read.
    fn objection(&self, args: &[String], inputs: &[&[u8]], result: &ExecResult) -> Option<String> {
        let is_damaged = inputs.iter().any(|input| str::from_utf8(input).is_err())
            && has_replacement_character(result.stdout.as_bytes())
            && !inputs.iter().any(|input| has_replacement_character(input));
        if is_damaged && self.name != "jq" {
            return Some(format!("{} on text that is not UTF-8; convert it with iconv first", self.name));
        }
        if result.stdout_truncated {
            return Some(format!("{} gave more output than fits in the memory limit", self.name));
        }
        if self.name == "sed" { alternation::objection(args, inputs) } else { None }
    }

    fn refusals(&self) -> &Refusals {
        &self.shared.refusals
    }

    async fn run(&self, call: Call<'_>) -> bashkit::Result<ExecResult> {
        let Call { args, stdin, .. } = call;
        let (mut command, widens) = (self.command(args), self.counts_bytes(args));
        let has_substitutions = disguise_substitutions(&mut command, &call.files).await;
        let words: Vec<String> = [call.cwd.to_string_lossy().into_owned()].into_iter().chain(command).collect();
        let mut options = ExecOptions::new().positional(words);
        if let Some(input) = stdin {
            options = options.stdin(if widens { widened(input).into_bytes() } else { input.to_vec() });
        }
        let mut inner = self.shared.interpreter(call.env);
        *inner.files.0.lock() = Some(Loan { files: call.files, widens, read: Vec::new() });
        let script = r#"[ "$PWD" = "$1" ] || cd "$1"; shift; "$@""#;
        let mut result = inner.bash.exec_with_options(script, options).await?;
        let files = inner.files.0.lock().take().map(|loan| loan.read).unwrap_or_default();
        *self.shared.idle.lock() = Some(inner);

        if has_substitutions {
            result.stdout = undisguised(result.stdout.as_bytes()).into();
            result.stderr = undisguised(result.stderr.as_bytes()).into();
        }
        if widens {
            result.stdout = narrowed(&result.stdout.text_lossy()).into();
        }
        if self.name == "ls" && has_letter(args, 'a') && result.exit_code == 0 {
            result.stdout = with_dot_entries(&result.stdout.text_lossy()).into();
        }
        let inputs: Vec<&[u8]> = match files.is_empty() {
            true => stdin.into_iter().collect(),
            false => files.iter().map(|(_, bytes)| &bytes[..]).collect(),
        };
        if let Some(why) = self.objection(args, &inputs, &result) {
            return unsupported(self.refusals(), why);
        }
        self.refusals().hear(result.stderr.as_bytes());
        self.refusals().note_output(result.stdout.as_bytes());
        self.refusals().note_inputs(files.into_iter().map(|(path, _)| path).collect());
        let ExecResult { stdout, stderr, exit_code, .. } = result;
        Ok(ExecResult { stdout, stderr, exit_code, ..ExecResult::default() })
    }
}

#[async_trait::async_trait]
impl Builtin for TextTool {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let stdin = context.stdin.map(|input| input.as_bytes());
        self.run(Call { args: context.args, env: context.env, cwd: context.cwd, files: context.fs.clone(), stdin })
            .await
    }
}

#[async_trait::async_trait]
impl Command for TextTool {
    async fn execute(&self, context: CommandContext<'_>) -> bashkit::Result<CommandStatus> {
        let mut input = Vec::new();
        while let Some(chunk) = context.stdin.read_chunk().await? {
            input.extend(chunk);
        }
        let CommandContext { args, env, cwd, .. } = context;
        let result = self.run(Call { args, env, cwd, files: context.fs.clone(), stdin: Some(&input) }).await?;
        for (output, bytes) in [(&context.stdout, result.stdout), (&context.stderr, result.stderr)] {
            if !bytes.is_empty() {
                output.write_all(bytes.as_bytes()).await?;
            }
        }
        Ok(CommandStatus::with_code(result.exit_code))
    }
}
