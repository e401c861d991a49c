//! The files that pages load. Those of the build are served under a hash of their contents, so they can be cached
//! for good and are never stale after an upgrade.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::{Path, PathBuf},
};

use app::wire::{Catalogue, ErrorCode};
use axum::{
    body::Bytes,
    extract::State,
    http::{Uri, header},
    response::{IntoResponse, Response},
};
use rust_embed::Embed;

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
    built_in: BTreeMap<String, Bytes>,
    on_disk: BTreeMap<String, PathBuf>,
}

impl Assets {
    pub fn load(bundle: Bundle, art_dir: Option<&Path>) -> Result<Self, StartError> {
        let public = Public::iter()
            .filter_map(|name| Some((name.to_string(), Bytes::from_owner(Public::get(&name)?.data))));
        let style =
            Style::iter().filter_map(|name| Style::get(&name)).flat_map(|sheet| sheet.data.into_owned());
        let compiled = [
            ("style.css", style.collect()),
            ("viewer.js", bundle.script.into()),
            ("viewer_bg.wasm", bundle.wasm.into()),
        ];
        let files: BTreeMap<String, Bytes> =
            public.chain(compiled.map(|(name, bytes)| (name.into(), bytes))).collect();
        let prefix = format!("/pkg/{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&files));

        let added = art_dir.map(|folder| {
            art::scan(folder).map_err(|reason| StartError::Art { folder: folder.into(), reason })
        });
        let added = added.transpose()?.unwrap_or_default();
        let addresses = files.keys().map(|name| (name.clone(), format!("{prefix}/{name}")));
        Ok(Self {
            catalogue: art::catalogue(
                addresses.chain(added.keys().map(|name| (name.clone(), art::address(name)))),
            ),
            built_in: files.into_iter().map(|(name, bytes)| (format!("{prefix}/{name}"), bytes)).collect(),
            on_disk: added.into_iter().map(|(name, path)| (art::address(&name), path)).collect(),
            prefix,
        })
    }
}

pub async fn serve(State(Site { assets, .. }): State<Site>, uri: Uri) -> Result<Response, Failure> {
    let missing = || ErrorCode::NotFound.saying("there is no such file; reload the page");
    let (bytes, caching) = match assets.built_in.get(uri.path()) {
        Some(bytes) => (bytes.clone(), "public, max-age=31536000, immutable"),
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
