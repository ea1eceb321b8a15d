//! Seals `dist/` as a release: a hash in the path of its assets, and a service worker that knows every file.

use crate::tools::files_under;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::Path;
use xshell::{Shell, cmd};

/// By path within `folder`, in the form that a request's `integrity` takes.
fn digests(sh: &Shell, folder: &Path) -> Result<BTreeMap<String, String>> {
    let digest = |file: std::path::PathBuf| {
        let path = file.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        Ok((path, format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(sh.read_binary_file(&file)?)))))
    };
    files_under(folder).into_iter().filter(|file| !file.starts_with(folder.join("clang"))).map(digest).collect()
}

fn name_of(digests: &BTreeMap<String, String>) -> Result<String> {
    Ok(Sha256::digest(serde_json::to_vec(digests)?)[..6].iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn seal(sh: &Shell, dist: &Path, staging: &Path) -> Result<()> {
    let assets = format!("assets-{}", name_of(&digests(sh, &dist.join("assets"))?)?);
    std::fs::rename(dist.join("assets"), dist.join(&assets))?;
    let index = dist.join("index.html");
    sh.write_file(&index, sh.read_file(&index)?.replace("\"assets/", &format!("\"{assets}/")))?;

    let mut files = digests(sh, dist)?;
    // Some servers redirect `index.html` to its folder.
    let page = files.remove("index.html");
    files.extend(page.map(|digest| (String::new(), digest)));
    let manifest = staging.join("release.json");
    sh.write_file(&manifest, serde_json::json!({ "name": name_of(&files)?, "files": files }).to_string())?;
    cmd!(sh, "node_modules/.bin/esbuild web/glue/service-worker.ts --bundle --minify --log-level=warning")
        .arg(format!("--alias:release-manifest={}", manifest.display()))
        .arg(format!("--outfile={}", dist.join("service-worker.js").display()))
        .quiet()
        .run()?;
    Ok(())
}
