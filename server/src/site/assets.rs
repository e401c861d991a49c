//! The files that pages load. Those of the build are served under a hash of their contents, so they can be cached
//! for good and are never stale after an upgrade.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use axum::{
    body::{Bytes, to_bytes},
    extract::State,
    http::{HeaderMap, Uri, header},
    response::{IntoResponse, Response},
};
use players::quick_hash;
use rust_embed::Embed;
use tokio::sync::OnceCell;
use wire::{Catalogue, ErrorCode};

use super::{Site, art};
use crate::{StartError, http::HttpError};

/// The pages, compiled for the browser.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bundle {
    pub viewer: Program,
    pub analysis: Program,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Program {
    pub script: &'static [u8],
    pub wasm: &'static [u8],
    pub brotli_wasm: Option<&'static [u8]>,
}

#[derive(Embed)]
#[folder = "../public"]
struct Public;

#[derive(Embed)]
#[folder = "../style"]
struct StyleSheets;

pub struct Assets {
    /// Where the build's files are served.
    pub prefix: String,
    pub catalogue: Catalogue,
    /// The build's files, by address. Nothing outside this map and `on_disk` is ever served.
    built_in: BTreeMap<String, BuiltIn>,
    /// The files of the `--art-dir`, by address.
    on_disk: BTreeMap<String, PathBuf>,
}

struct BuiltIn {
    plain: Bytes,
    gzipped: OnceCell<Bytes>,
}

impl Assets {
    pub fn load(bundle: Bundle, art_dir: Option<&Path>) -> Result<Self, StartError> {
        let mut files: BTreeMap<String, Bytes> =
            public_files().chain([("style.css".into(), style_sheet())]).collect();
        let programs = [("viewer", bundle.viewer), ("analysis", bundle.analysis)];
        // The packed WASM tells builds apart too, and is a quarter as much to read at start-up.
        let contents =
            programs.map(|(_, program)| (program.script, program.brotli_wasm.unwrap_or(program.wasm)));
        let prefix = format!("/pkg/{:016x}", quick_hash((&files, contents)));
        for (name, Program { script, wasm, brotli_wasm }) in programs {
            files.extend([(format!("{name}.js"), script.into()), (format!("{name}_bg.wasm"), wasm.into())]);
            if let Some(packed) = brotli_wasm {
                files.insert(format!("{name}_bg.wasm.br"), packed.into());
            }
        }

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
    StyleSheets::iter()
        .filter_map(|name| StyleSheets::get(&name))
        .flat_map(|sheet| sheet.data.into_owned())
        .collect()
}

pub async fn serve(
    State(Site { assets, .. }): State<Site>,
    uri: Uri,
    request: HeaderMap,
) -> Result<Response, HttpError> {
    let missing = || ErrorCode::NotFound.saying("there is no such file; reload the page");
    let brotli = assets.built_in.get(&format!("{}.br", uri.path())).filter(|_| accepts_brotli(&request));
    let (bytes, caching) = match brotli.or(assets.built_in.get(uri.path())) {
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
    let coding = brotli.map(|_| [(header::CONTENT_ENCODING, "br"), (header::VARY, "accept-encoding")]);
    Ok((headers, coding, bytes).into_response())
}

fn accepts_brotli(request: &HeaderMap) -> bool {
    let codings = request.get(header::ACCEPT_ENCODING).and_then(|codings| codings.to_str().ok());
    codings.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "br"))
}

/// Keeps the gzipped form of each of the build's files, since gzipping the WASM keeps a core busy for over 100 ms. A
/// body is compressed only as it is read, so after the first time it is dropped unread.
pub async fn compress_once(
    State(Site { assets, .. }): State<Site>,
    uri: Uri,
    response: Response,
) -> Result<Response, HttpError> {
    let is_gzipped = response.headers().get(header::CONTENT_ENCODING).is_some_and(|coding| coding == "gzip");
    let Some(file) = assets.built_in.get(uri.path()).filter(|_| is_gzipped) else { return Ok(response) };
    let (head, body) = response.into_parts();
    let gzipped = file.gzipped.get_or_try_init(|| to_bytes(body, usize::MAX)).await;
    Ok(Response::from_parts(head, gzipped.map_err(|error| ErrorCode::Internal.saying(error))?.clone().into()))
}
