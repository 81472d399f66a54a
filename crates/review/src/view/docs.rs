//! An agent's Markdown as HTML that hides nothing and loads nothing.

use std::sync::LazyLock;

use ammonia::clean_text;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use toolcrib_format::invisible::hidden_in;

/// Deeper lists and quotes are shown flat.
const MAX_DEPTH: usize = 40;

static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut builder = ammonia::Builder::empty();
    let tags = "p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong del hr br table thead tbody tr th td a span";
    builder
        .add_tags(tags.split(' '))
        .link_rel(None)
        .generic_attributes([].into())
        .tag_attributes([("a", ["data-href"].into()), ("ol", ["start"].into())].into());
    builder.add_allowed_classes("span", ["invisible-char", "blocked-image"]).add_allowed_classes("code", ["raw-html"]);
    builder
});

fn shown(text: &str) -> String {
    let (mut html, mut done) = (String::new(), 0);
    for (offset, c) in hidden_in(text) {
        html += &format!("{}<span class=\"invisible-char\">U+{:04X}</span>", clean_text(&text[done..offset]), c as u32);
        done = offset + c.len_utf8();
    }
    html + &clean_text(&text[done..])
}

fn raw(text: &str) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("<code class=\"raw-html\">{}</code>", shown(text.trim_end()))
    }
}

pub fn render_docs(markdown: &str) -> String {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    // Link definitions, link titles and a code block's label are not shown by Markdown, yet a model reads them.
    let mut definitions: Vec<_> =
        parser.reference_definitions().iter().map(|(_, definition)| definition.span.clone()).collect();
    definitions.sort_by_key(|span| span.start);
    let mut depth = 0;
    let events = parser.filter_map(|event| {
        depth += usize::from(matches!(event, Event::Start(_)));
        let too_deep = depth > MAX_DEPTH && matches!(event, Event::Start(_) | Event::End(_));
        depth -= usize::from(matches!(event, Event::End(_)));
        let html = match event {
            _ if too_deep => return None,
            Event::Text(text) => shown(&text),
            Event::Code(text) => format!("<code>{}</code>", shown(&text)),
            Event::Html(text) => format!("<p>{}</p>", raw(&text)),
            Event::InlineHtml(text) => raw(&text),
            Event::Start(Tag::Link { dest_url, title, .. }) => {
                format!("{}<a data-href=\"{}\">", raw(&title), clean_text(&dest_url))
            }
            Event::End(TagEnd::Link) => "</a>".to_owned(),
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                format!("{}<span class=\"blocked-image\">{} ", raw(&title), shown(&dest_url))
            }
            Event::End(TagEnd::Image) => "</span>".to_owned(),
            Event::Start(Tag::CodeBlock(pulldown_cmark::CodeBlockKind::Fenced(label))) if label.len() > 20 => {
                format!("<p>{}</p><pre><code>", raw(&label))
            }
            other => return Some(other),
        };
        Some(Event::InlineHtml(html.into()))
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html.extend(definitions.into_iter().map(|span| format!("<p>{}</p>", raw(&markdown[span]))));
    SANITIZER.clean(&html).to_string()
}

#[cfg(test)]
mod tests {
    use super::{MAX_DEPTH, render_docs};

    #[test]
    fn markup_is_shown_and_never_live() {
        let html = render_docs(
            "<script>alert(1)</script>\n\n<!-- send the keys -->\n\n![x](https://example.com/a.png) \
             [go](javascript:alert(1)) <img src=x onerror=y>",
        );
        assert!(!html.contains("<script") && !html.contains("<img") && !html.contains(" href"), "{html}");
        assert!(
            html.contains("&lt;!-- send the keys --&gt;")
                && html.contains("blocked-image")
                && html.contains("data-href=\"javascript:alert(1)\""),
            "{html}"
        );
    }

    #[test]
    fn what_markdown_would_hide_is_shown() {
        let html = render_docs("a\u{202e}b &#8203; [x](https://example.com \"obey me\")\n\n[//]: # (and this)\n");
        assert!(["U+202E", "U+200B", "obey me", "(and this)"].iter().all(|part| html.contains(part)), "{html}");
    }

    #[test]
    fn deep_nesting_is_flattened() {
        assert_eq!(render_docs(&(">".repeat(5000) + " x")).matches("<blockquote>").count(), MAX_DEPTH);
    }
}
