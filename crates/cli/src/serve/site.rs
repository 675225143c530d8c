//! The playground's files. They are all in memory, so no address can name another file on the disk.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;
use std::{fs, io};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::get;
use walkdir::WalkDir;

use crate::files::plain;

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));
const INDEX: &str = "index.html";

/// Each file by its path from the top.
pub struct Site(HashMap<String, Bytes>);

impl Site {
    pub fn built_in() -> Result<Self, String> {
        if BUILT_IN.is_empty() {
            return Err(
                "this irpad was built without the playground; install it again with `--features site`, \
                        or name a built one with --site"
                    .into(),
            );
        }
        Ok(Self(BUILT_IN.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect()))
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        if !folder.join(INDEX).is_file() {
            return Err(format!(
                "--site {}: it has no {INDEX}; `cargo xtask dist` builds one",
                folder.display()
            ));
        }
        files_in(folder).map(Self).map_err(|error| format!("--site {}: {}", folder.display(), plain(error)))
    }

    pub fn routes(self) -> Router {
        Router::new().fallback(get(answer)).with_state(Arc::new(self))
    }
}

fn files_in(folder: &Path) -> io::Result<HashMap<String, Bytes>> {
    let mut files = HashMap::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry?;
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            files.insert(path.to_string_lossy().replace(MAIN_SEPARATOR, "/"), fs::read(entry.path())?.into());
        }
    }
    Ok(files)
}

async fn answer(State(site): State<Arc<Site>>, uri: Uri) -> impl IntoResponse {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or(INDEX);
    let (status, kind, body) = match site.0.get(path) {
        Some(bytes) => (StatusCode::OK, media_type(path), bytes.clone()),
        None => (StatusCode::NOT_FOUND, media_type(".txt"), "The playground has no such file.\n".into()),
    };
    (status, [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache"), (X_CONTENT_TYPE_OPTIONS, "nosniff")], body)
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "ll" | "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "webmanifest" => "application/manifest+json",
        "wasm" => "application/wasm",
        // The page unpacks it, so it has no content encoding.
        "xz" => "application/x-xz",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        _ => "application/octet-stream",
    }
}
