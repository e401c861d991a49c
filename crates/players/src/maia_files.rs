//! Maia's weights, which are not ours to ship: their folder, their checksums and their download.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use game::MaiaRating;
use maia::Network;
use sha2::{Digest, Sha256};

use crate::Fault;

/// The makers' files, at the commit that the checksums are of.
pub const MAIA_URL: &str = "https://raw.githubusercontent.com/CSSLab/maia-chess/e464f161c295f4246c2082f7b36d646d9bd14e7c/maia_weights";

/// The SHA-256 of each network's file, in the order of [`MaiaRating::ALL`].
const CHECKSUMS: [&str; 9] = [
    "e1cf1cd0c96b8a4fa6a275f4b9fd54ed1ffebf9fe44641b9fceded310e9619c4",
    "ead4ba953f233ae732999ebc1e2b675378148527ebcfad2f0acbc5e4c224d98e",
    "36195f87bf4761834baa0bf87472b18509a7261a9d7d6f1a8443261369a733f2",
    "d5353ea6766356dad2d28920c6692f37a5f30963767f1a3105d33b4d0af011e8",
    "35ab6f20421d59e1df3b17c5a5016947af4c6761368ef84044a9a9c7619a9a00",
    "d2c9e5948581acf4b9fc0b1e720c5dc0fe64ce80cfc4a239d3f8a42e1176c876",
    "d277eacd792d340a30abb464dc65127254e65cac57abca17facc469889b96478",
    "0031ad7c4256b1fd09fbebd28418d644d68b26cd2a45df4967ccf5c7ec9c4965",
    "e2f565f42d7cd9f122557e6dc4eb84e5bbaedceda1d404dc485d3611c7c97a12",
];

#[derive(Debug, Clone, Default)]
pub struct MaiaConfig {
    pub folder: PathBuf,
    /// The URL of the folder that the files are downloaded from.
    pub url: String,
}

pub struct MaiaFiles {
    config: MaiaConfig,
    /// The networks that have been read. A file is read once, so a change to it never changes a player in the middle of
    /// a run.
    loaded: Mutex<HashMap<PathBuf, Arc<MaiaWeights>>>,
}

pub struct MaiaWeights {
    pub network: Network,
    pub sha256: String,
}

fn file_name(rating: MaiaRating) -> String {
    format!("maia-{rating}.pb.gz")
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl MaiaFiles {
    pub fn new(config: MaiaConfig) -> Self {
        Self { config, loaded: Mutex::default() }
    }

    pub fn path(&self, rating: MaiaRating) -> PathBuf {
        self.config.folder.join(file_name(rating))
    }

    /// The ratings that have a file, which may yet prove to be damaged.
    pub fn present(&self) -> Vec<MaiaRating> {
        MaiaRating::ALL.into_iter().filter(|&rating| self.path(rating).is_file()).collect()
    }

    /// Loads the makers' network for `rating`, and refuses any other.
    pub fn load(&self, rating: MaiaRating) -> Result<Arc<MaiaWeights>, Fault> {
        let path = self.path(rating);
        self.read_once(&path, Some(CHECKSUMS[rating.index()])).map_err(|cause| {
            let remedy = format!("`computer-chess maia download {rating}` fetches it from its makers");
            Fault::Infrastructure(if path.exists() {
                format!("{} cannot be used: {cause}; {remedy} again", file_name(rating))
            } else {
                format!(
                    "Maia {rating} is not on the server: {remedy}, or --maia-dir names a folder that has {}",
                    file_name(rating)
                )
            })
        })
    }

    /// Loads any network of Maia's kind, with no checksum to match.
    pub(crate) fn load_own(&self, path: &Path) -> Result<Arc<MaiaWeights>, Fault> {
        let name = path.file_name().unwrap_or_default().display();
        self.read_once(path, None)
            .map_err(|cause| Fault::Infrastructure(format!("{name} cannot be used: {cause}")))
    }

    fn read_once(&self, path: &Path, checksum: Option<&str>) -> Result<Arc<MaiaWeights>, String> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |sha256: &str| checksum.is_none_or(|checksum| checksum == sha256);
        if let Some(weights) = loaded.get(path).filter(|weights| is_wanted(&weights.sha256)) {
            return Ok(weights.clone());
        }

        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let sha256 = sha256(&bytes);
        if !is_wanted(&sha256) {
            return Err("it is damaged, or another network, for its SHA-256 is not the makers'".into());
        }
        let network = Network::read(&bytes).map_err(|error| error.to_string())?;
        let weights = Arc::new(MaiaWeights { network, sha256 });
        loaded.insert(path.into(), weights.clone());
        Ok(weights)
    }

    /// Downloads a network, and returns false if a sound file was there already. Nothing is kept of a download that is
    /// not the makers' file.
    pub async fn download(&self, rating: MaiaRating) -> Result<bool, Fault> {
        let checksum = CHECKSUMS[rating.index()];
        if fs::read(self.path(rating)).is_ok_and(|bytes| sha256(&bytes) == checksum) {
            return Ok(false);
        }

        let name = file_name(rating);
        let fault = |cause: String| Fault::Infrastructure(format!("{name} could not be downloaded: {cause}"));
        let url = format!("{}/{name}", self.config.url.trim_end_matches('/'));
        let bytes = models::download(&url).await.map_err(|failure| fault(failure.to_string()))?;
        if sha256(&bytes) != checksum {
            return Err(fault("what came does not have the makers' SHA-256".into()));
        }
        self.save(rating, &bytes).map_err(|error| fault(format!("it cannot be saved: {error}")))?;
        Ok(true)
    }

    /// Saves a network by way of a temporary file, so that no reader ever finds half of one.
    fn save(&self, rating: MaiaRating, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.config.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.config.folder)?;
        draft.write_all(bytes)?;
        draft.persist(self.path(rating))?;
        Ok(())
    }
}
