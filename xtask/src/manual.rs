//! The docs as pages of the site, so that Help can link to them wherever it is hosted.

use crate::tools::files_under;
use anyhow::{Context, Result};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use std::path::Path;
use xshell::Shell;

pub fn write(sh: &Shell, output: &Path) -> Result<()> {
    for file in files_under(&sh.current_dir().join("docs")) {
        if file.extension().is_some_and(|extension| extension == "md") {
            let name = file.file_name().context("a file has a name")?;
            sh.write_file(output.join(name).with_extension("html"), page(&sh.read_file(&file)?))?;
        } else {
            sh.copy_file(file, output)?;
        }
    }
    let readme = sh.read_file("README.md")?;
    let (_, contents) = readme.split_once("\n## Documentation\n").context("the README lists the docs")?;
    let contents = contents.trim_start().split("\n\n").next().unwrap_or_default();
    Ok(sh.write_file(output.join("contents.html"), page(&format!("# Documentation\n{contents}")))?)
}

fn page(markdown: &str) -> String {
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for at in 0..events.len() {
        let (event, rest) = events[at..].split_first_mut().expect("it is in range");
        match event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(rest).into()),
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains(':') => {
                *dest_url = dest_url.trim_start_matches("docs/").replace(".md", ".html").into();
            }
            _ => {}
        }
    }
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title} · Unspool</title>\n\
         <link rel=\"icon\" href=\"../icon.svg\">\n<link rel=\"stylesheet\" href=\"manual.css\">\n\
         <nav><a href=\"../\">Unspool</a> › <a href=\"contents.html\">Documentation</a></nav>\n<main>\n"
    );
    html::push_html(&mut page, events.into_iter());
    page + "</main>\n"
}

/// Of the heading that these events begin with, as the docs' own links spell it.
fn anchor(events: &[Event]) -> String {
    let heading = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let text = heading
        .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None });
    let mut anchor = text.collect::<String>().to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    anchor
}
