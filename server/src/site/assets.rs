//! The files that pages load. Those of the build are served under a hash of their contents, so they can be cached
//! for good and are never stale after an upgrade.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use axum::{
    body::{Bytes, to_bytes},
    extract::State,
    http::{Uri, header},
    response::{IntoResponse, Response},
};
use players::quick_hash;
use rust_embed::Embed;
use tokio::sync::OnceCell;
use wire::{Catalogue, ErrorCode};

use super::{Site, art};
use crate::{StartError, http::Failure};

/// The viewer, compiled for the browser.
#[derive(Debug, Clone, Copy)]
pub struct Bundle {
    pub script: &'static [u8],
    pub wasm: &'static [u8],
}

#[derive(Embed)]
#[folder = "../public"]
struct Public;

#[derive(Embed)]
#[folder = "../style"]
struct Style;

pub struct Assets {
    /// Where the build's files are served.
    pub prefix: String,
    pub catalogue: Catalogue,
    /// By address. Nothing outside these two maps is ever served.
    built_in: BTreeMap<String, BuiltIn>,
    on_disk: BTreeMap<String, PathBuf>,
}

struct BuiltIn {
    plain: Bytes,
    gzipped: OnceCell<Bytes>,
}

impl Assets {
    pub fn load(bundle: Bundle, art_dir: Option<&Path>) -> Result<Self, StartError> {
        let compiled = [("style.css", style_sheet()), ("viewer.js", bundle.script.into())];
        let mut files: BTreeMap<String, Bytes> =
            public_files().chain(compiled.map(|(name, bytes)| (name.into(), bytes))).collect();
        let prefix = format!("/pkg/{:016x}", quick_hash((&files, bundle.wasm)));
        files.insert("viewer_bg.wasm".into(), bundle.wasm.into());

        let added = art_dir.map(|folder| {
            art::scan(folder).map_err(|reason| StartError::Art { folder: folder.into(), reason })
        });
        let added = added.transpose()?.unwrap_or_default();
        let addresses = files.keys().map(|name| (name.clone(), format!("{prefix}/{name}")));
        Ok(Self {
            catalogue: art::catalogue(
                addresses.chain(added.keys().map(|name| (name.clone(), art::address(name)))),
            ),
            built_in: files
                .into_iter()
                .map(|(name, plain)| {
                    (format!("{prefix}/{name}"), BuiltIn { plain, gzipped: OnceCell::new() })
                })
                .collect(),
            on_disk: added.into_iter().map(|(name, path)| (art::address(&name), path)).collect(),
            prefix,
        })
    }
}

pub fn public_files() -> impl Iterator<Item = (String, Bytes)> {
    Public::iter().filter_map(|name| Some((name.to_string(), Bytes::from_owner(Public::get(&name)?.data))))
}

pub fn style_sheet() -> Bytes {
    Style::iter().filter_map(|name| Style::get(&name)).flat_map(|sheet| sheet.data.into_owned()).collect()
}

pub async fn serve(State(Site { assets, .. }): State<Site>, uri: Uri) -> Result<Response, Failure> {
    let missing = || ErrorCode::NotFound.saying("there is no such file; reload the page");
    let (bytes, caching) = match assets.built_in.get(uri.path()) {
        Some(file) => (file.plain.clone(), "public, max-age=31536000, immutable"),
        None => {
            let path = assets.on_disk.get(uri.path()).ok_or_else(missing)?;
            (tokio::fs::read(path).await.map_err(|_| missing())?.into(), "max-age=60")
        }
    };
    let kind = mime_guess::from_path(uri.path()).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CACHE_CONTROL, caching),
        // An SVG that is opened by itself could otherwise run a script in our origin.
        (header::CONTENT_SECURITY_POLICY, "sandbox"),
    ];
    Ok((headers, bytes).into_response())
}

/// Gzipping the WASM keeps a core busy for over 100 ms. A body is compressed only as it is read, so after the first
/// time it is dropped unread.
pub async fn compress_once(
    State(Site { assets, .. }): State<Site>,
    uri: Uri,
    response: Response,
) -> Result<Response, Failure> {
    let is_gzipped = response.headers().get(header::CONTENT_ENCODING).is_some_and(|coding| coding == "gzip");
    let Some(file) = assets.built_in.get(uri.path()).filter(|_| is_gzipped) else { return Ok(response) };
    let (head, body) = response.into_parts();
    let gzipped = file.gzipped.get_or_try_init(|| to_bytes(body, usize::MAX)).await;
    Ok(Response::from_parts(head, gzipped.map_err(|error| ErrorCode::Internal.saying(error))?.clone().into()))
}
