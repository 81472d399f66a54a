//! Splits a text into overlapping chunks, at the largest break that fits.

/// Bytes.
const SIZE: usize = 1000;
const OVERLAP: usize = 200;

/// The overlap is held under half of the size, so that each chunk gains ground.
pub fn split(text: &str, size: Option<usize>, overlap: Option<usize>) -> Vec<&str> {
    let size = size.unwrap_or(SIZE).clamp(100, 20_000);
    let overlap = overlap.unwrap_or(OVERLAP).min(size * 2 / 5);
    let (mut chunks, mut rest) = (Vec::new(), text.trim());
    while rest.len() > size {
        let room = &rest[..rest.floor_char_boundary(size)];
        let late_break = |mark: &str| room.rfind(mark).filter(|at| *at > size / 2).map(|at| at + mark.len());
        let end = ["\n\n", "\n", ". ", "。", " "].into_iter().find_map(late_break).unwrap_or(room.len());
        chunks.push(room[..end].trim_end());
        let from = rest.ceil_char_boundary(end - overlap);
        rest = rest[from + rest[from..end].trim_end().find(char::is_whitespace).unwrap_or(0)..].trim_start();
    }
    chunks.extend(Some(rest).filter(|rest| !rest.is_empty()));
    chunks
}

/// Puts a text together again from its chunks, without what each repeats of the one before.
pub fn join<'a>(chunks: impl Iterator<Item = &'a str>) -> String {
    /// Fewer bytes in common are chance.
    const SHORTEST: usize = 16;
    let mut text = String::new();
    for chunk in chunks {
        let repeats = |length: &usize| chunk.get(..*length).is_some_and(|start| text.ends_with(start));
        let repeated = (SHORTEST..=OVERLAP).rev().chain(OVERLAP..=chunk.len()).find(repeats);
        if repeated.is_none() && !text.is_empty() {
            text.push('\n');
        }
        text.push_str(&chunk[repeated.unwrap_or(0)..]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_lost_or_cut_and_neighbours_overlap() {
        let words: Vec<String> = (0..2000).map(|number| format!("wörd{number}")).collect();
        let text = words.join(" ");
        let chunks = split(&text, None, None);
        let mut seen: Vec<&str> = Vec::new();
        for chunk in &chunks {
            assert!(chunk.len() <= SIZE && (seen.is_empty() || seen.contains(&chunk.split(' ').next().unwrap())));
            seen.extend(chunk.split(' ').filter(|word| !seen.contains(word)).collect::<Vec<_>>());
        }
        assert_eq!(seen, words);
        assert_eq!(join(chunks.into_iter()), text);
    }

    #[test]
    fn text_with_no_breaks_is_still_split() {
        assert_eq!(
            split(&"語".repeat(1000), None, None).iter().map(|chunk| chunk.chars().count()).collect::<Vec<_>>(),
            [333, 333, 333, 199]
        );
        assert!(split(" \n ", None, None).is_empty());
    }
}
