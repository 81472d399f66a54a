//! Which parts of a script are quoted.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    None,
    Double,
    /// In a here-document whose variables are expanded.
    Document,
    /// In single quotes, a comment, or a here-document that is taken as it is.
    Literal,
}

/// The length of the quoted text that `rest` starts with, with both its quotes.
fn quoted_length(rest: &[u8], has_escapes: bool) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != rest[0] {
        at += if has_escapes && rest[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn line_length(rest: &[u8]) -> usize {
    rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len())
}

/// The word that ends the here-document whose `<<` comes before `rest`. A number would be that of a shift.
fn delimiter(rest: &[u8]) -> Option<(Vec<u8>, Quoting)> {
    let word = rest.strip_prefix(b"-").unwrap_or(rest).trim_ascii_start();
    let word: Vec<u8> = word.iter().copied().take_while(|byte| !b" \t\n;|&<>()".contains(byte)).collect();
    let bare: Vec<u8> = word.iter().copied().filter(|byte| !b"'\"\\".contains(byte)).collect();
    let quoting = if bare == word { Quoting::Document } else { Quoting::Literal };
    bare.first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_').then_some((bare, quoting))
}

/// The quoting of each byte. An opening quote has that of what is around it.
pub(crate) fn quoting(source: &str) -> Vec<Quoting> {
    let text = source.as_bytes();
    let mut found = Vec::with_capacity(text.len());
    // The byte that closes each thing that is open, and the quoting within it.
    let mut open: Vec<(u8, Quoting)> = Vec::new();
    let mut documents = std::collections::VecDeque::new();
    while found.len() < text.len() {
        let (at, rest) = (found.len(), &text[found.len()..]);
        let (closer, now) = open.last().copied().unwrap_or((0, Quoting::None));
        let before = at.checked_sub(1).map_or(b'\n', |before| text[before]);
        let is_code = now == Quoting::None;
        found.push(now);
        match rest {
            [b'\\', ..] => found.push(Quoting::Literal),
            [first, ..] if *first == closer => drop(open.pop()),
            [b'\'', ..] if is_code || closer == b'}' => {
                found.resize(at + quoted_length(rest, before == b'$'), Quoting::Literal)
            }
            [b'"', ..] => open.push((b'"', Quoting::Double)),
            [b'(', ..] if is_code || before == b'$' => open.push((b')', Quoting::None)),
            [b'{', ..] if before == b'$' => open.push((b'}', now)),
            [b'#', ..] if is_code && closer != b'}' && b" \t\n;".contains(&before) => {
                found.resize(at + line_length(rest), Quoting::Literal)
            }
            [b'<', b'<', after @ ..] if is_code && before != b'<' => documents.extend(delimiter(after)),
            [b'\n', ..] if is_code => {
                while let Some((end, within)) = documents.front().filter(|_| found.len() < text.len()) {
                    let line = &text[found.len()..][..line_length(&text[found.len()..])];
                    found.resize(found.len() + line.len() + 1, *within);
                    if line.trim_ascii() == end {
                        documents.pop_front();
                    }
                }
            }
            _ => {}
        }
    }
    found
}
