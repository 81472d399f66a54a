//! File commands whose versions in the interpreter can lose data: they pass over options, or take bytes for text.

use std::path::Path;

use bashkit::{Builtin, BuiltinContext, ExecResult};

#[derive(Default)]
struct Words<'a> {
    letters: String,
    target: Option<&'a str>,
    files: Vec<&'a str>,
}

impl<'a> Words<'a> {
    /// `options` has each letter with its long name. `t` takes a value.
    fn read(args: &'a [String], options: &[(char, &str)]) -> Result<Self, String> {
        let (mut read, mut words) = (Self::default(), args.iter().map(String::as_str));
        while let Some(word) = words.next() {
            let unknown = || format!("this shell's version has no option {word}");
            let (letters, value) = match (word.strip_prefix("--"), word.strip_prefix('-')) {
                (Some(""), _) => {
                    read.files.extend(words.by_ref());
                    break;
                }
                (Some(long), _) => {
                    let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                    let fits = |(letter, known): &&(char, &str)| *known == name && (*letter == 't' || value.is_none());
                    (options.iter().find(fits).ok_or_else(unknown)?.0.to_string(), value)
                }
                (_, Some(short)) if !short.is_empty() => {
                    let (letters, value) = short.split_at(short.find('t').map_or(short.len(), |at| at + 1));
                    (letters.to_owned(), Some(value).filter(|value| !value.is_empty()))
                }
                _ => {
                    read.files.push(word);
                    continue;
                }
            };
            if !letters.chars().all(|letter| options.iter().any(|(known, _)| *known == letter)) {
                return Err(unknown());
            }
            if letters.ends_with('t') {
                read.target = Some(value.or_else(|| words.next()).ok_or("-t needs a folder")?);
            }
            read.letters += &letters;
        }
        Ok(read)
    }
}

fn ended(command: &str, printed: Vec<u8>, complaints: &[String]) -> ExecResult {
    let said: String = complaints.iter().map(|complaint| format!("{command}: {complaint}\n")).collect();
    ExecResult { stderr: said.into(), exit_code: i32::from(!complaints.is_empty()), ..ExecResult::ok_bytes(printed) }
}

pub(super) struct Move;

impl Move {
    const OPTIONS: [(char, &str); 6] = [
        ('f', "force"),
        ('n', "no-clobber"),
        ('t', "target-directory"),
        ('T', "no-target-directory"),
        ('u', "update"),
        ('v', "verbose"),
    ];

    async fn perform(context: &BuiltinContext<'_>) -> Result<ExecResult, String> {
        let Words { letters, target, mut files } = Words::read(context.args, &Self::OPTIONS)?;
        let (disk, place) = (&context.fs, |name: &Path| context.cwd.join(name));
        let to = target.or_else(|| files.pop()).filter(|_| !files.is_empty()).ok_or("missing file operand")?;
        let is_folder = disk.stat(&place(to.as_ref())).await.is_ok_and(|found| found.file_type.is_dir());
        let into = is_folder && !letters.contains('T');
        if !into && (target.is_some() || files.len() > 1) {
            return Err(format!("target '{to}' is not a directory"));
        }
        let keeps = letters.chars().rfind(|letter| "fn".contains(*letter)) == Some('n');
        let (mut printed, mut complaints) = (String::new(), Vec::new());
        for from in files.into_iter().map(Path::new) {
            let named = if into { Path::new(to).join(from.file_name().unwrap_or_default()) } else { to.into() };
            let (source, existing) = (disk.lstat(&place(from)).await.ok(), disk.lstat(&place(&named)).await.ok());
            if !is_folder && to.ends_with('/') && source.as_ref().is_some_and(|source| !source.file_type.is_dir()) {
                return Err(format!("target '{to}' is not a directory"));
            }
            if source
                .zip(existing)
                .is_some_and(|(new, old)| keeps || letters.contains('u') && new.modified <= old.modified)
            {
                continue;
            }
            match disk.rename(&place(from), &place(&named)).await {
                Ok(()) if letters.contains('v') => {
                    printed += &format!("renamed '{}' -> '{}'\n", from.display(), named.display())
                }
                Ok(()) => {}
                Err(error) => {
                    complaints.push(format!("cannot move '{}' to '{}': {error}", from.display(), named.display()))
                }
            }
        }
        Ok(ended("mv", printed.into(), &complaints))
    }
}

#[async_trait::async_trait]
impl Builtin for Move {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        Ok(Self::perform(&context).await.unwrap_or_else(|why| ended("mv", Vec::new(), &[why])))
    }
}

pub(super) struct Tee;

#[async_trait::async_trait]
impl Builtin for Tee {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let words = match Words::read(context.args, &[('a', "append"), ('i', "ignore-interrupts")]) {
            Ok(words) => words,
            Err(why) => return Ok(ended("tee", Vec::new(), &[why])),
        };
        let input = context.stdin.map_or(&[][..], |input| input.as_bytes());
        let (mut printed, mut logged, mut complaints) = (input.to_vec(), Vec::new(), Vec::new());
        for name in words.files {
            let written = match (name, context.cwd.join(name)) {
                ("/dev/stdout" | "/dev/stderr", _) => {
                    if name == "/dev/stdout" { &mut printed } else { &mut logged }.extend(input);
                    continue;
                }
                (_, path) if words.letters.contains('a') => context.fs.append_file(&path, input).await,
                (_, path) => context.fs.write_file(&path, input).await,
            };
            complaints.extend(written.err().map(|error| format!("{name}: {error}")));
        }
        let result = ended("tee", printed, &complaints);
        Ok(ExecResult { stderr: [&logged, result.stderr.as_bytes()].concat().into(), ..result })
    }
}
