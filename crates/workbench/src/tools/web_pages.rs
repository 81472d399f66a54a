//! The library as plain web pages, with no script in them.

use std::path::{Path, PathBuf};

use toolcrib_format::document::word;
use toolcrib_format::invisible::revealed;
use toolcrib_format::{FunctionCard, schema};
use toolcrib_library::{Error, ErrorCode, Result, effective_permissions, read_bounded, replace_file};
use toolcrib_review::render_docs;

use crate::Tools;

const HEAD: &str =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"Toolcrib\">\n";
const STYLE: &str = ":root{color-scheme:light dark}body{font:15px/1.55 system-ui,sans-serif;max-width:54rem;margin:2rem auto;padding:0 1rem}\
    table{border-collapse:collapse;width:100%}td,th{text-align:left;vertical-align:top;padding:.4rem 1rem .4rem 0;border-bottom:1px solid #8884}\
    td:first-child{white-space:nowrap}pre{overflow:auto;padding:.75rem;border-radius:6px;background:#8882}a[data-href]::after{content:' (' attr(data-href) ')'}";

fn text(text: &str) -> String {
    revealed(text).replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn page(title: &str, body: &str) -> Vec<u8> {
    let policy =
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">";
    let viewport = "<meta name=\"viewport\" content=\"width=device-width\">";
    format!("{HEAD}{policy}\n{viewport}\n<title>{}</title>\n<style>{STYLE}</style>\n{body}\n</html>\n", text(title))
        .into_bytes()
}

fn function(function: &FunctionCard) -> String {
    let row = |(name, rules): (&String, &serde_json::Value)| {
        let need = if schema::required(&function.parameters).contains(&name.as_str()) { ", required" } else { "" };
        format!(
            "<tr><td><code>{}</code><td>{}{need}<td>{}",
            text(name),
            text(&schema::type_words(rules)),
            text(rules["description"].as_str().unwrap_or_default())
        )
    };
    format!(
        "<h2><code>{}</code></h2><p>{}<table>{}</table>",
        text(&function.served_as),
        text(&function.description),
        schema::properties(&function.parameters).map(row).collect::<String>()
    )
}

impl Tools {
    /// Writes `index.html`, and `tools/` with a page for each enabled tool. Answers with the index's path.
    pub fn write_catalogue(&self, folder: &Path) -> Result<PathBuf> {
        let folder = &self.library().typed_path(folder);
        let (index, pages) = (std::path::absolute(folder.join("index.html"))?, folder.join("tools"));
        let is_ours =
            |path: &Path| read_bounded(path, HEAD.len()).is_ok_and(|bytes| bytes.starts_with(HEAD.as_bytes()));
        let earlier: Vec<PathBuf> = pages
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .chain(index.exists().then(|| index.clone()))
            .collect();
        if let Some(other) =
            earlier.iter().find(|path| path.extension().is_some_and(|kind| kind == "html") && !is_ours(path))
        {
            return Err(Error::new(ErrorCode::Refused, "is a page that Toolcrib did not write")
                .in_file(other)
                .hint("Choose an empty folder."));
        }
        earlier
            .iter()
            .filter(|path| is_ours(path))
            .try_for_each(|path| std::fs::remove_file(path).map_err(Error::at(path)))?;
        let mut categories = std::collections::BTreeMap::<String, String>::new();
        for (skill, entry) in self.library().catalog()?.iter().filter(|(_, entry)| entry.tool.enabled) {
            let (card, version) = (&entry.card, entry.tool.version);
            let permissions: Vec<String> = effective_permissions(&card.permissions, &entry.tool.overrides)
                .entries()
                .iter()
                .map(ToString::to_string)
                .collect();
            let touches = if permissions.is_empty() { "nothing".to_owned() } else { permissions.join(", ") };
            let facts = format!(
                "Version {version}; {}. It may touch: {touches}.",
                card.runtime.map_or("instructions only".to_owned(), |runtime| word(&runtime))
            );
            let (functions, docs): (String, _) = (
                card.functions.iter().map(function).collect(),
                render_docs(&self.runner.load(skill, &entry.tool.digest)?.program.skill.body),
            );
            let body = format!(
                "<p><a href=\"../index.html\">All tools</a><h1>{}</h1><p>{}{functions}<hr>{docs}",
                text(&card.name),
                text(&facts)
            );
            replace_file(&pages.join(format!("{skill}.html")), &page(&card.name, &body), false)?;
            let row = format!(
                "<tr><td><a href=\"tools/{skill}.html\">{}</a><td>{version}<td>{}",
                text(&card.name),
                text(&card.description)
            );
            *categories.entry(card.category.clone().unwrap_or_else(|| "other".to_owned())).or_default() += &row;
        }
        let sections: String = categories
            .iter()
            .map(|(category, rows)| format!("<h2>{}</h2><table>{rows}</table>", text(category)))
            .collect();
        replace_file(
            &index,
            &page(
                "Tools",
                &format!("<h1>Tools</h1>{}", if sections.is_empty() { "<p>The library is empty." } else { &sections }),
            ),
            false,
        )
        .map(|()| index)
    }
}
