//! Where several commands share a pipe, the interpreter may hand all of it to one that reads nothing, such as `cat FILE`.
//! A `while read` loop around that would end after one line. A pipe that has been read to its end first is shared rightly.

use bashkit::{Builtin, BuiltinContext, ExecResult};
use tree_sitter::{Node, Parser};

pub(crate) const BUFFER_COMMAND: &str = "__buffer";
const COMPOUND: [&str; 7] = [
    "while_statement",
    "for_statement",
    "c_style_for_statement",
    "if_statement",
    "case_statement",
    "compound_statement",
    "subshell",
];

/// Does nothing. The interpreter reads the whole pipe before it runs a command that it does not know, and keeps it for the next.
pub(crate) struct Buffer;

#[async_trait::async_trait]
impl Builtin for Buffer {
    async fn execute(&self, _: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        Ok(ExecResult::ok(""))
    }
}

fn descendants(root: Node) -> impl Iterator<Item = Node> {
    let mut left = vec![root];
    std::iter::from_fn(move || left.pop().inspect(|node| left.extend(node.named_children(&mut node.walk()))))
}

/// The statement that a stage starts with, without the redirections or the later commands that the grammar puts with it.
fn first_statement(mut node: Node) -> Node {
    while ["redirected_statement", "pipeline", "list"].contains(&node.kind())
        && let Some(first) = node.named_child(0)
    {
        node = first;
    }
    node
}

fn holds_several_commands(stage: Node) -> bool {
    let is_substitution = |node: Node| node.kind().ends_with("_substitution");
    COMPOUND.contains(&stage.kind()) || stage.kind() == "command" && descendants(stage).any(is_substitution)
}

/// With each stage that reads a pipe and holds several commands written as `{ __buffer; STAGE; }`.
pub(crate) fn buffered(source: String) -> String {
    if !source.contains('|') {
        return source;
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar is of this tree-sitter's version");
    let Some(tree) = parser.parse(&source, None) else { return source };
    let opening = format!("{{ {BUFFER_COMMAND}; ");
    let mut insertions = Vec::new();
    for pipeline in descendants(tree.root_node()).filter(|node| node.kind() == "pipeline") {
        let mut cursor = pipeline.walk();
        let after_a_bar = pipeline.children(&mut cursor).skip_while(Node::is_named).filter(Node::is_named);
        for stage in
            after_a_bar.map(first_statement).filter(|stage| !stage.has_error() && holds_several_commands(*stage))
        {
            insertions.extend([(stage.start_byte(), opening.as_str()), (stage.end_byte(), "; }")]);
        }
    }
    insertions.sort_unstable();
    let (mut text, mut copied) = (String::new(), 0);
    for (at, inserted) in insertions {
        text += &source[copied..at];
        text += inserted;
        copied = at;
    }
    text + &source[copied..]
}

#[test]
fn only_a_stage_of_several_commands_is_changed() {
    assert_eq!(
        buffered("a | while b; do c | d $(e); done > f | g".to_owned()),
        "a | { __buffer; while b; do c | { __buffer; d $(e); }; done; } > f | g"
    );
    let plain = "{ a; } | b; case $1 in a|b) echo '| (c)';; esac";
    assert_eq!(buffered(plain.to_owned()), plain);
}
