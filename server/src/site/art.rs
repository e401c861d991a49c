//! Finding piece sets and boards among files laid out as `pieces/SET/wN.svg` and `boards/SET/dark.png`.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use shakmaty::{ByRole, Color, Role};
use wire::{BoardSet, Catalogue, PieceSet, Sides, Texture, piece_code};

const PIECES: &str = "pieces";
const BOARDS: &str = "boards";
/// These sets are listed first, which makes them the defaults.
const DEFAULT_SETS: [&str; 2] = ["club", "walnut"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The files of an `--art-dir`, by their names within it.
pub fn scan(folder: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    let children =
        |folder: &Path| fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = BTreeMap::new();
    for kind in children(folder)?.iter().filter(|kind| kind.ends_with(PIECES) || kind.ends_with(BOARDS)) {
        for set in children(kind)?.iter().filter(|set| set.is_dir()) {
            let named = |path: PathBuf| Some((path.strip_prefix(folder).ok()?.to_str()?.to_owned(), path));
            files.extend(
                children(set)?.into_iter().filter_map(named).filter(|(name, _)| parts(name).is_some()),
            );
        }
    }
    Ok(files)
}

pub fn address(name: &str) -> String {
    format!("/art/{}", utf8_percent_encode(name, ESCAPED))
}

/// The kind, the set and the image, in lower case, of a file that can be art.
fn parts(name: &str) -> Option<(&str, &str, String)> {
    let (kind, rest) = name.split_once('/')?;
    let (set, file) = rest.split_once('/')?;
    let file = file.to_ascii_lowercase();
    Some((kind, set, file.strip_suffix(".svg").or(file.strip_suffix(".png"))?.to_owned()))
}

/// Builds the catalogue from file names and their addresses. A later file takes the place of an earlier one.
pub fn catalogue(files: impl Iterator<Item = (String, String)>) -> Catalogue {
    let mut sets: BTreeMap<_, BTreeMap<String, String>> = BTreeMap::new();
    for (name, url) in files {
        if let Some((kind, set, image)) = parts(&name) {
            sets.entry((!DEFAULT_SETS.contains(&set), set.to_owned(), kind.to_owned()))
                .or_default()
                .insert(image, url);
        }
    }

    let mut catalogue = Catalogue::default();
    for ((_, id, kind), images) in sets {
        let needed = if kind == PIECES { piece_codes() } else { vec!["dark".into(), "light".into()] };
        let url = |image: &str| images.get(&image.to_ascii_lowercase()).cloned();
        let missing: Vec<_> = needed.into_iter().filter(|image| url(image).is_none()).collect();
        let label = label(&id);
        let url = |image: &str| url(image).unwrap_or_default();

        if !missing.is_empty() {
            tracing::warn!("{kind}/{id} is left out: it has no SVG or PNG for {}", missing.join(", "));
        } else if kind == PIECES {
            let pieces =
                Sides::new_with(|color| ByRole::new_with(|role| url(&piece_code(role.of(color)))).into());
            catalogue.pieces.sets.push(PieceSet { id, label, pieces });
        } else {
            let [dark, light] = ["dark", "light"].map(|shade| Texture {
                id: id.clone(),
                label: label.clone(),
                url: url(shade),
            });
            catalogue.boards.darks.push(dark.clone());
            catalogue.boards.lights.push(light.clone());
            catalogue.boards.sets.push(BoardSet { id, label, dark, light });
        }
    }
    catalogue
}

fn piece_codes() -> Vec<String> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| piece_code(role.of(color)))).collect()
}

/// A set's label, made from its id: "old_oak" reads "Old oak".
fn label(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if "_-".contains(letter) { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
