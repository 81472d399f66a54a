use toolcrib_format::Runtime;
use toolcrib_format::Severity::{Error, Info, Warning};

use crate::outline::Language::{Bash, Javascript, Python};

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "process-use",
    phase: Phase::Security,
    finds: "Finds shells, processes and foreign functions. In `hybrid` and `native-python`, where they are expected, \
        a fixed command is only noted.",
    reason: "Only `hybrid` has a shell and only `native-python` has processes. A command that is put together from \
        text lets an argument become code.",
    fix: "Pass a list of arguments and no `shell=True`; give `toolcrib.sh` its data as `$1`, `$2`.",
    check,
};

const SHELLS: [&str; 6] = [
    "os.system",
    "os.popen",
    "subprocess.getoutput",
    "subprocess.getstatusoutput",
    "asyncio.create_subprocess_shell",
    "toolcrib.sh",
];
const PROCESSES: [&str; 12] = [
    "subprocess.run",
    "subprocess.call",
    "subprocess.check_*",
    "subprocess.Popen",
    "os.exec*",
    "os.spawn*",
    "os.posix_spawn*",
    "os.fork*",
    "pty.*",
    "asyncio.create_subprocess_exec",
    "multiprocessing.Process",
    "multiprocessing.Pool",
];

fn check(subject: &Subject, notes: &mut Notes) {
    let expected = matches!(subject.runtime(), Some(Runtime::Hybrid | Runtime::NativePython));
    for (source, used) in subject.uses(Python, &[&SHELLS[..], &PROCESSES].concat()) {
        let shell = used.is(&SHELLS) || used.argument(usize::MAX, "shell").is_some_and(|shell| shell.known != "False");
        let (severity, what) = match shell && used.argument(0, "args").is_none_or(|command| !command.constant) {
            true => (Error, "runs a shell command that is put together at run time"),
            false if expected => (Info, "runs a command"),
            false if subject.runtime().is_none() => (Warning, "starts a process"),
            false => (Error, "starts a shell or a process, which this runtime does not have"),
        };
        notes.add(severity, source.path, used.line, format!("`{}` {what}", used.name));
    }
    for (source, used) in subject.uses(Python, &["ctypes.*", "cffi.*"]).into_iter().filter(|(_, used)| used.called) {
        notes.add(Warning, source.path, used.line, format!("`{}` calls native code", used.name));
    }
    for (source, used) in subject.uses(Javascript, &["child_process*", "Deno.Command", "Bun.spawn*", "process.binding"])
    {
        notes.add(
            Error,
            source.path,
            used.line,
            format!("`{}` starts a process, which this runtime does not have", used.name),
        );
    }
    for (source, used) in subject.uses(
        Bash,
        &["sudo", "su", "ssh", "nc", "ncat", "python*", "node", "perl", "ruby", "docker", "git", "pip*", "npm", "apt*"],
    ) {
        notes.add(
            Warning,
            source.path,
            used.line,
            format!("`{}` is a program on the host, which the sandboxed shell cannot start", used.name),
        );
    }
}
