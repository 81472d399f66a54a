//! What can be told from an English request's words alone: its steps, its needs, and a name.

use toolcrib_format::{Digest, SkillName};
use toolcrib_search::words;

const POLITENESS: [&str; 16] = [
    "please",
    "hi",
    "hello",
    "can you",
    "could you",
    "would you",
    "i need to",
    "i need",
    "i want to",
    "i want",
    "i would like to",
    "i'd like to",
    "help me",
    "a tool to",
    "a tool that",
    "how do i",
];
/// What separates one step from the next. Those before `and` say so outright.
const JOINS: [&str; 9] =
    [" and then ", " and finally ", " after that ", " then ", " finally ", "; ", "\n", " and ", ", "];
const PLAIN_JOINS: usize = 7;
const VERBS: &str = "add analyse analyze calculate check clean compare compute convert count create delete describe \
    download email explain export extract fetch filter find format generate list look make merge monitor \
    parse plot post profile query read remove render resize save search send sort split summarise summarize \
    test translate turn upload validate watch write";
const FORMATS: &str =
    "csv tsv json jsonl xml yaml toml html markdown pdf excel xlsx docx parquet png jpeg svg ical sql sqlite";
const NEEDS: [(&str, &str); 4] = [
    ("url http https api website online download fetch webpage email weather", "the network, so `permissions.net`"),
    ("file files folder folders directory disk", "files, so `permissions.read` or `permissions.write`"),
    ("token password login account credentials authenticate", "a secret, so `permissions.secrets`"),
    (
        "image images photo video audio pandas numpy",
        "probably packages with native code, so the `native-python` runtime",
    ),
];

pub(crate) struct Reading {
    pub intent: String,
    /// Its parts that each start with a verb. A simple request has one.
    pub steps: Vec<String>,
    /// It says outright that one step follows another.
    pub sequenced: bool,
    pub formats: Vec<String>,
    pub needs: Vec<&'static str>,
    pub name: String,
}

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

pub(crate) fn url_in(text: &str) -> Option<&str> {
    let words = text.split(|c: char| c.is_whitespace() || "<>\"'()".contains(c));
    words
        .map(|word| word.trim_end_matches(['.', ',', '?', '!', ';']))
        .find(|word| word.starts_with("https://") || word.starts_with("http://"))
}

fn without_politeness(mut text: &str) -> &str {
    let strip = |text: &str, start: &str| {
        text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
            && text[start.len()..].starts_with([' ', ','])
    };
    while let Some(start) = POLITENESS.iter().find(|start| strip(text, start)) {
        text = text[start.len()..].trim_start_matches([' ', ',']);
    }
    text.trim_end_matches(['?', '.', '!', ' '])
}

impl Reading {
    pub fn of(request: &str) -> Self {
        let intent = Some(without_politeness(request.trim())).filter(|intent| !intent.is_empty()).unwrap_or(request);
        let (mut steps, mut sequenced, mut from, lower) = (Vec::new(), false, 0, intent.to_ascii_lowercase());
        for (at, _) in lower.char_indices() {
            let starts_step = |join: &&str| {
                lower[at..].strip_prefix(*join).is_some_and(|rest| {
                    // After a comma, `then` starts a step whatever the verb, unless it ends a condition.
                    *join == " then "
                        && lower[..at].ends_with(',')
                        && !lower[from..at].split(' ').any(|word| word == "if")
                        || among(VERBS, rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default())
                })
            };
            if let Some(join) = JOINS.iter().position(starts_step).filter(|_| at > from) {
                steps.push(intent[from..at].trim_end_matches(',').to_owned());
                (sequenced, from) = (sequenced || join < PLAIN_JOINS, at + JOINS[join].len());
            }
        }
        steps.push(intent[from..].to_owned());
        steps.truncate(8);
        let all = words(intent);
        let mut formats: Vec<String> = all.iter().filter(|word| among(FORMATS, word)).cloned().collect();
        formats.dedup();
        let needs = NEEDS
            .iter()
            .filter(|(signs, _)| all.iter().any(|word| among(signs, word)))
            .map(|(_, need)| *need)
            .collect();
        let prose = words(&intent.replace(url_in(intent).unwrap_or("://"), " "));
        let plain =
            prose.iter().filter(|word| (2..=20).contains(&word.len()) && word.chars().all(|c| c.is_ascii_lowercase()));
        let plain = plain.filter(|word| !among("then finally after", word));
        let first_verb = plain.clone().position(|word| among(VERBS, word)).unwrap_or(0);
        let name = plain.skip(first_verb).take(3).cloned().collect::<Vec<_>>().join("_");
        let is_legal = name.contains('_')
            && SkillName::parse(&name)
                .is_ok_and(|name| toolcrib_format::FIXED_TOOLS.iter().all(|fixed| !name.is(fixed)));
        let name = match name {
            name if is_legal => name,
            // A digest keeps requests in other scripts apart.
            name if name.is_empty() => format!("tool_{}", &Digest::of(intent.as_bytes()).as_str()[..6]),
            name => format!("{name}_tool"),
        };
        Self { intent: intent.to_owned(), steps, sequenced, formats, needs, name }
    }

    pub fn complexity(&self) -> u32 {
        (2 * self.steps.len() - 1 + self.needs.len() + self.formats.len().min(2) + words(&self.intent).len() / 8)
            .min(10) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::Reading;

    #[test]
    fn a_request_is_split_only_where_a_new_action_starts() {
        let cases: [(&str, &[&str], bool, &str); 5] = [
            (
                "Hi, can you please convert miles and feet to metres?",
                &["convert miles and feet to metres"],
                false,
                "convert_miles_feet",
            ),
            (
                "Read the CSV, and then plot it; email the chart",
                &["Read the CSV", "plot it", "email the chart"],
                true,
                "read_csv_plot",
            ),
            (
                "fetch https://example.com/a and count its words",
                &["fetch https://example.com/a", "count its words"],
                false,
                "fetch_count_words",
            ),
            ("search tools", &["search tools"], false, "search_tools_tool"),
            ("天気を教えて", &["天気を教えて"], false, "tool_d00efc"),
        ];
        for (request, steps, sequenced, name) in cases {
            let reading = Reading::of(request);
            assert_eq!(
                (reading.steps, reading.sequenced, reading.name),
                (steps.iter().map(ToString::to_string).collect(), sequenced, name.to_owned())
            );
        }
    }
}
