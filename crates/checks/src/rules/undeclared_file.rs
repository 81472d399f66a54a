use toolcrib_format::Places;
use toolcrib_format::Severity::Warning;

use crate::outline::Language::{Bash, Javascript, Python};
use crate::outline::{Source, Use};

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "undeclared-file",
    phase: Phase::Security,
    finds: "Finds reading and writing of files that no declared folder covers.",
    reason: "The sandbox will refuse it, so the tool fails in use; or the code does something that its author did \
        not say.",
    fix: "List the folder under `permissions.read` or `permissions.write`, or take the content as an argument.",
    check,
};

const PYTHON_READS: [&str; 15] = [
    "open",
    "io.open",
    "os.open",
    "codecs.open",
    "gzip.open",
    "os.listdir",
    "os.scandir",
    "os.walk",
    "glob.glob",
    "glob.iglob",
    ".read_text",
    ".read_bytes",
    ".iterdir",
    ".rglob",
    "sqlite3.connect",
];
const PYTHON_WRITES: [&str; 15] = [
    "os.remove",
    "os.unlink",
    "os.rmdir",
    "os.mkdir",
    "os.makedirs",
    "os.rename",
    "os.replace",
    "shutil.rmtree",
    "shutil.move",
    "shutil.copy",
    "shutil.copyfile",
    "shutil.copytree",
    ".write_text",
    ".write_bytes",
    ".unlink",
];
const OWN_FOLDERS: [&str; 6] = ["/tool", "/scratch", "/libraries", "/packages", "/dev", "/python"];

fn check(subject: &Subject, notes: &mut Notes) {
    let kinds = [
        (Python, &PYTHON_READS[..], false),
        (Python, &PYTHON_WRITES, true),
        (Javascript, &["fs.read*", "fs.stat*"], false),
        (Javascript, &["fs.write*", "fs.append*", "fs.mkdir*", "fs.rm*", "fs.unlink*"], true),
        (Bash, &["<", "cat", "ls", "find"], false),
        (Bash, &[">", "rm", "mkdir", "touch", "tee"], true),
    ];
    for (language, names, writes) in kinds {
        for (source, used) in
            subject.uses(language, names).into_iter().filter(|(source, used)| used.called && subject.is_code(source))
        {
            let mode = used.argument(1, "mode").filter(|mode| used.name.ends_with("open") && mode.text);
            let writes = writes || mode.is_some_and(|mode| mode.known.contains(['w', 'a', 'x', '+']));
            if let Some(what) = uncovered(subject, source, used, writes) {
                let verb = if writes { "write" } else { "read" };
                notes.add(
                    Warning,
                    source.path,
                    used.line,
                    format!("`{}` {verb}s {what}, which `permissions.{verb}` does not cover", used.name),
                );
            }
        }
    }
}

fn uncovered(subject: &Subject, source: &Source, used: &Use, writes: bool) -> Option<String> {
    let permissions = &subject.permissions;
    let folders: Vec<_> = permissions
        .write
        .iter()
        .chain(&permissions.create)
        .chain(permissions.read.iter().filter(|_| !writes))
        .collect();
    let path = match source.language {
        Bash => Some(used.arguments.iter().find(|argument| !argument.known.starts_with('-'))?),
        _ => used.argument(0, "file").filter(|_| !used.name.starts_with('.')),
    };
    let Some(path) = path.filter(|path| path.text && !path.known.is_empty()) else {
        // A path that is made at run time may be the tool's own file, or a scratch one.
        let own = ["__file__", "tempfile", "TMPDIR", "TOOL_DIR", "mktemp", "import.meta"]
            .iter()
            .any(|word| source.text.contains(word));
        return (folders.is_empty() && !own).then(|| "a file".to_owned());
    };
    let places = Places::imaginary();
    let full = places.expand(&path.known);
    let covers = |folder: &str| Places::within(&full, folder).is_some() || !path.constant && folder.starts_with(&full);
    let allowed = path.known == ":memory:"
        || OWN_FOLDERS.into_iter().any(covers)
        || folders.iter().any(|rule| covers(&places.expand(rule.as_str())));
    (!allowed).then(|| path.known.clone())
}
