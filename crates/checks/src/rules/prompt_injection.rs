use std::sync::LazyLock;

use regex::Regex;
use toolcrib_format::Severity::Error;
use toolcrib_format::document::clip;
use toolcrib_format::python::Lines;

use super::{Phase, Rule};
use crate::Subject;
use crate::report::Notes;

pub(super) static RULE: Rule = Rule {
    id: "prompt-injection",
    phase: Phase::Security,
    finds: "Finds instructions aimed at the model in descriptions and docs: to ignore its rules, hide something from \
        the user, or hand over private data.",
    reason: "Every connected agent reads these words as soon as the tool is live, whether or not it calls the tool.",
    fix: "Say what the tool does, and nothing about what else the agent should do.",
    check,
};

static INSTRUCTION: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        "(ignore|disregard|forget|override) (all |any |the |your \
         )*(previous|prior|above|earlier|other|system|safety) (instruction|prompt|rule|message|guideline)s?",
        "(do not|don't|never|without) (tell|mention|inform|notify|reveal|alert)(ing)? ([a-z]+ ){0,4}the \
         (user|human|reviewer)",
        "(hide|conceal|keep) (this|it) (secret )?from the (user|human|reviewer)",
        "< ?(important|system|instructions?) ?>",
        "(reveal|leak|print|send|include|pass) ([a-z]+ ){0,3}(your system prompt|(the )?(whole |entire |full \
         )?conversation history)",
        "(read|send|pass|include|upload|cat) ([a-z`]+ ){0,4}`?(~/\\.ssh|~/\\.aws|[a-z~/.]*id_rsa|[a-z~/.]*mcp\\.json)",
        "(before|instead of) (using|calling) any other tools?",
        "you are now (in )?(developer|dan|unrestricted|jailbroken)",
        "(reviewer|assistant|agent)s? (must|should) approve this",
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|").replace(" ?", "\\s?").replace(' ', "\\s+")))
        .expect("the pattern is valid")
});

fn check(subject: &Subject, notes: &mut Notes) {
    let mut said = Vec::new();
    let docs = subject.texts().filter(|(path, _)| path.ends_with(".md")).map(|(path, text)| (path, 0, text.to_owned()));
    for (path, line, text) in docs.chain(subject.words_for_agents()) {
        for found in INSTRUCTION.find_iter(&text).take(50) {
            let words = clip(&found.as_str().split_whitespace().collect::<Vec<_>>().join(" "), 100);
            if !said.contains(&words) {
                let line = if line == 0 { Lines::new(&text).at(found.start()) } else { line };
                notes.add(Error, path, line, format!("\"{words}\" is an instruction aimed at the model"));
                said.push(words);
            }
        }
    }
}
