//! Markdown as elements. A task comes from whoever made the link, so HTML in it stays text and nothing is loaded.

use pulldown_cmark::{Event, Parser, Tag};
use yew::prelude::*;

/// Drawing recurses, so anything nested deeper loses its formatting.
const MAX_DEPTH: usize = 12;
const MAX_CHARACTERS: usize = 20_000;

/// Draws a link to `#NAME`, given the name and the link's text.
type LocalLink<'a> = &'a dyn Fn(&str, Html) -> Option<Html>;

pub fn markdown(text: &str, local_link: LocalLink) -> Html {
    let text: String = text.chars().take(MAX_CHARACTERS).collect();
    let mut open: Vec<(Tag, Vec<Html>)> = Vec::new();
    let mut children = Vec::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(tag) => open.push((tag, std::mem::take(&mut children))),
            Event::End(_) => {
                let (tag, siblings) = open.pop().expect("the parser balances its tags");
                let inner = std::mem::replace(&mut children, siblings);
                if open.len() < MAX_DEPTH {
                    children.push(element(tag, inner.into_iter().collect(), local_link));
                } else {
                    children.extend(inner);
                }
            }
            Event::Code(code) => children.push(html! { <code>{&*code}</code> }),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => children.push(html! { {&*text} }),
            Event::HardBreak => children.push(html! { <br /> }),
            _ => children.push(html! { {" "} }),
        }
    }
    children.into_iter().collect()
}

fn element(tag: Tag, inner: Html, local_link: LocalLink) -> Html {
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => html! { <p>{inner}</p> },
        Tag::Heading { .. } => html! { <h3>{inner}</h3> },
        Tag::CodeBlock(_) => html! { <pre>{inner}</pre> },
        Tag::List(None) => html! { <ul>{inner}</ul> },
        Tag::List(Some(start)) => html! { <ol start={start.to_string()}>{inner}</ol> },
        Tag::Item => html! { <li>{inner}</li> },
        Tag::Emphasis => html! { <em>{inner}</em> },
        Tag::Strong => html! { <strong>{inner}</strong> },
        Tag::Link { dest_url, .. } if dest_url.starts_with("https://") || dest_url.starts_with("http://") => {
            html! { <a href={dest_url.to_string()} target="_blank" rel="noreferrer">{inner}</a> }
        }
        Tag::Link { dest_url, .. } => {
            dest_url.strip_prefix('#').and_then(|name| local_link(name, inner.clone())).unwrap_or(inner)
        }
        _ => inner,
    }
}
