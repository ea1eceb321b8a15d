//! A static server as plain as those that the site must work on: no compression and no special headers.

use anyhow::{Result, anyhow};
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use tiny_http::{Header, Request, Response};

pub struct Server {
    listener: tiny_http::Server,
    root: PathBuf,
    prefix: &'static str,
}

impl Server {
    /// Port 0 takes any free one. `prefix` begins and ends with a slash.
    pub fn bind(root: PathBuf, port: u16, prefix: &'static str) -> Result<Self> {
        let listener = tiny_http::Server::http(("127.0.0.1", port))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error}; try `cargo xtask serve PORT`"))?;
        Ok(Self { listener, root, prefix })
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.listener.server_addr(), self.prefix)
    }

    pub fn run(&self) {
        std::thread::scope(|scope| {
            for request in self.listener.incoming_requests() {
                // A browser that hangs up is not our failure.
                scope.spawn(|| self.respond(request).ok());
            }
        });
    }

    fn respond(&self, request: Request) -> std::io::Result<()> {
        let Some(path) = file_for(request.url(), self.prefix).map(|path| self.root.join(path)).filter(|p| p.is_file())
        else {
            return request.respond(Response::from_string("Not found").with_status_code(404));
        };
        let header = Header::from_bytes("Content-Type", content_type(&path)).expect("the types are ASCII");
        request.respond(Response::from_file(File::open(path)?).with_header(header).with_chunked_threshold(usize::MAX))
    }
}

fn file_for(url: &str, prefix: &str) -> Option<PathBuf> {
    let name = url.split('?').next()?.strip_prefix(prefix)?;
    let path = Path::new(if name.is_empty() { "index.html" } else { name });
    path.components().all(|part| matches!(part, Component::Normal(_))).then(|| path.to_owned())
}

fn content_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("txt" | "md" | "c" | "ll") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}

#[test]
fn only_files_under_the_prefix_are_served() {
    assert_eq!(file_for("/a/?embed", "/a/"), Some("index.html".into()));
    assert_eq!(file_for("/a/assets/page.js", "/a/"), Some("assets/page.js".into()));
    for outside in ["/page.js", "/a/../Cargo.toml", "/a//Cargo.toml"] {
        assert_eq!(file_for(outside, "/a/"), None);
    }
}
