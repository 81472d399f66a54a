//! Refuses the uses of files and standard input that the interpreter gets wrong, which show in a script's syntax tree.

use bashkit::parser::{
    AssignmentValue, Command, CompoundCommand, Parser, Redirect, RedirectKind, SimpleCommand, Word, WordPart,
};

use crate::options::{has_letter, reads_stdin};

const READ_TWICE: &str = "two commands that read one standard input, which would both start at its beginning; \
    take the first lines with `read -r`, or give each command the file";

/// How far a standard input that several commands share has been read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stdin {
    /// The script's own, which holds the call's arguments for every command.
    Arguments,
    /// Only `read` has taken from it, and that keeps its place.
    Unread,
    Read,
}

type Checked = Result<(), String>;

fn redirects_stdin(redirects: &[Redirect]) -> bool {
    use RedirectKind::{DupInput, HereDoc, HereDocStrip, HereString, Input};
    redirects.iter().any(|redirect| {
        redirect.fd.unwrap_or(0) == 0 && matches!(redirect.kind, Input | HereDoc | HereDocStrip | HereString | DupInput)
    })
}

fn check_not_overwritten(redirects: &[Redirect]) -> Checked {
    let targets = |kind| redirects.iter().filter(move |own| own.kind == kind).map(|own| own.target.to_string());
    match targets(RedirectKind::Output).find(|output| targets(RedirectKind::Input).any(|input| input == *output)) {
        Some(file) if !file.starts_with("/dev/") => Err(overwritten(&file)),
        _ => Ok(()),
    }
}

pub(crate) fn overwritten(file: &str) -> String {
    format!("{file} as both the input and the output, which bash empties first; write to another file, and move that")
}

#[derive(Default)]
struct Walk {
    /// The variables that are given a pattern with `\d`, and those that `=~` is given.
    with_digit_class: Vec<String>,
    used_as_pattern: Vec<String>,
    /// The descriptors that `read` is given with `-u`, and with `<&`.
    by_option: Vec<String>,
    by_redirection: Vec<String>,
}

fn has_digit_class(word: &Word) -> bool {
    let text = word.raw.clone().unwrap_or_else(|| word.to_string());
    text.contains(r"\d") || text.contains(r"\D")
}

impl Walk {
    fn all(&mut self, commands: &[Command], stdin: &mut Stdin) -> Checked {
        commands.iter().try_for_each(|command| self.command(command, stdin))
    }

    fn command(&mut self, command: &Command, stdin: &mut Stdin) -> Checked {
        match command {
            Command::Simple(simple) => self.simple(simple, stdin),
            Command::Pipeline(pipeline) => {
                let Some((first, others)) = pipeline.commands.split_first() else { return Ok(()) };
                self.command(first, stdin)?;
                others.iter().try_for_each(|command| self.command(command, &mut Stdin::Unread))
            }
            Command::List(list) => {
                self.command(&list.first, stdin)?;
                list.rest.iter().try_for_each(|(_, command)| self.command(command, stdin))
            }
            Command::Compound(compound, redirects) => {
                check_not_overwritten(redirects)?;
                self.note_descriptors(redirects);
                let mut own = Stdin::Unread;
                self.compound(compound, if redirects_stdin(redirects) { &mut own } else { stdin })
            }
            Command::Function(function) => self.command(&function.body, &mut Stdin::Unread),
        }
    }

    /// Only one of the branches runs.
    fn branches<'a>(&mut self, branches: impl Iterator<Item = &'a Vec<Command>>, stdin: &mut Stdin) -> Checked {
        let before = *stdin;
        for branch in branches {
            let mut after = before;
            self.all(branch, &mut after)?;
            *stdin = after.max(*stdin);
        }
        Ok(())
    }

    fn repeated(&mut self, condition: &[Command], body: &[Command], stdin: &mut Stdin) -> Checked {
        self.all(condition, stdin)?;
        let before = *stdin;
        self.all(body, stdin)?;
        if *stdin == before { Ok(()) } else { Err(READ_TWICE.to_owned()) }
    }

    fn compound(&mut self, compound: &CompoundCommand, stdin: &mut Stdin) -> Checked {
        match compound {
            CompoundCommand::Subshell(body) | CompoundCommand::BraceGroup(body) => self.all(body, stdin),
            CompoundCommand::If(choice) => {
                self.all(&choice.condition, stdin)?;
                choice.elif_branches.iter().try_for_each(|(condition, _)| self.all(condition, stdin))?;
                let others = choice.elif_branches.iter().map(|(_, body)| body).chain(&choice.else_branch);
                self.branches([&choice.then_branch].into_iter().chain(others), stdin)
            }
            CompoundCommand::Case(choice) => self.branches(choice.cases.iter().map(|case| &case.commands), stdin),
            CompoundCommand::While(repeat) => self.repeated(&repeat.condition, &repeat.body, stdin),
            CompoundCommand::Until(repeat) => self.repeated(&repeat.condition, &repeat.body, stdin),
            CompoundCommand::For(repeat) => self.repeated(&[], &repeat.body, stdin),
            CompoundCommand::ArithmeticFor(repeat) => self.repeated(&[], &repeat.body, stdin),
            CompoundCommand::Conditional(words) => {
                for pattern in words.windows(2).filter(|pair| pair[0].to_string() == "=~").map(|pair| &pair[1]) {
                    if has_digit_class(pattern) {
                        return Err(DIGIT_CLASS.to_owned());
                    }
                    self.used_as_pattern.push(pattern.to_string().replace(['$', '{', '}'], ""));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn note_descriptors(&mut self, redirects: &[Redirect]) {
        let copied = redirects.iter().filter(|redirect| redirect.kind == RedirectKind::DupInput);
        self.by_redirection.extend(copied.map(|redirect| redirect.target.to_string()));
    }

    fn simple(&mut self, simple: &SimpleCommand, stdin: &mut Stdin) -> Checked {
        check_not_overwritten(&simple.redirects)?;
        self.note_descriptors(&simple.redirects);
        let mut words: Vec<&Word> = simple.args.iter().collect();
        for assignment in &simple.assignments {
            if let AssignmentValue::Scalar(value) = &assignment.value {
                words.push(value);
                self.with_digit_class.extend(has_digit_class(value).then(|| assignment.name.clone()));
            }
        }
        for part in words.iter().flat_map(|word| &word.parts) {
            if let WordPart::CommandSubstitution(commands) = part {
                self.all(commands, stdin)?;
            }
        }
        let name = simple.name.to_string();
        let args: Vec<String> = simple.args.iter().map(Word::to_string).collect();
        if ["local", "declare", "readonly", "export"].contains(&name.as_str()) {
            let declared = simple.args.iter().zip(&args).filter(|(word, _)| has_digit_class(word));
            self.with_digit_class.extend(declared.filter_map(|(_, text)| Some(text.split_once('=')?.0.to_owned())));
        }
        if name == "read" && has_letter(&args, 'u') {
            let option = args.iter().position(|word| word.starts_with('-') && word.ends_with('u'));
            self.by_option.extend(option.and_then(|at| args.get(at + 1)).cloned());
            return Ok(());
        }
        let reads_all = reads_stdin(&name, &args);
        match *stdin {
            _ if redirects_stdin(&simple.redirects) => {}
            Stdin::Read if reads_all || name == "read" => return Err(READ_TWICE.to_owned()),
            Stdin::Unread if reads_all => *stdin = Stdin::Read,
            _ => {}
        }
        Ok(())
    }
}

const DIGIT_CLASS: &str = r"\d after =~, which bash does not take for a digit; write [0-9]";

/// A script that cannot be parsed passes, since running it gives the error.
pub(crate) fn check(source: &str) -> Checked {
    let Ok(script) = Parser::new(source).parse() else { return Ok(()) };
    let mut walk = Walk::default();
    walk.all(&script.commands, &mut Stdin::Arguments)?;
    if walk.used_as_pattern.iter().any(|name| walk.with_digit_class.contains(name)) {
        return Err(DIGIT_CLASS.to_owned());
    }
    match walk.by_option.iter().find(|descriptor| walk.by_redirection.contains(descriptor)) {
        Some(descriptor) => Err(format!("both `read -u {descriptor}` and `<&{descriptor}`; keep to one of them")),
        None => Ok(()),
    }
}
