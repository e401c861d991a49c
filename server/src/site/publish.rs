//! Writing one pool of the leaderboard as a static site.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use app::lab::{replay, site};
use game::GameId;
use lab::{CountedGame, Pool, Pools, Record};
use lab_wire::{Leaderboard, slug};
use store::Reader;

use super::assets::{public_files, style_sheet};

/// The file whose presence says that the folder holds a site of ours, which may be replaced. It holds the id of the
/// site's pool.
const MARK: &str = ".computer-chess-site";
const DRAFT: &str = ".computer-chess-draft";
/// The folders from which every file that is not in the new site is removed.
const SWEPT_FOLDERS: [&str; 3] = ["games", "players", "pieces"];
const DOWNLOADS: &str = "downloads";
const INDEX: &str = "index.html";
const COMMON_FILES: [&str; 3] = ["style.css", "icon.svg", "replay.js"];

/// The new site, while it is being written.
struct SiteDraft<'a> {
    folder: PathBuf,
    reader: &'a Reader,
    pool: &'a Pool,
}

/// Writes the site of `board` into `folder`. An earlier site stays as it is until every file of the new one has been
/// written.
pub fn publish(folder: &Path, reader: &Reader, pools: &Pools, board: &Leaderboard) -> io::Result<()> {
    let pool = pools.pool(Some(&board.pool)).map_err(io::Error::other)?;
    check_is_of_these_games(folder, reader, pool)?;
    claim(folder, board)?;
    let draft = SiteDraft { folder: folder.join(DRAFT), reader, pool };
    let written = draft.write_site(pools, board).and_then(|()| draft.put_in_place(folder));
    fs::remove_dir_all(draft.folder).ok();
    written
}

/// Refuses to replace a site with games that this data folder lacks, as when `--data-dir` is forgotten or names a
/// colleague's folder.
fn check_is_of_these_games(folder: &Path, reader: &Reader, pool: &Pool) -> io::Result<()> {
    let mut known = 0;
    let mut unknown = 0;
    for page in fs::read_dir(folder.join("games")).into_iter().flatten() {
        let name = page?.file_name();
        let Some(id) = name.to_str().and_then(|name| name.strip_suffix(".html")) else { continue };
        let id = GameId::from(id.to_owned());
        let is_imported = reader.imported_pgn(&id).map_err(io::Error::other)?.is_some();
        if is_imported || reader.record(id).map_err(io::Error::other)?.is_some() {
            known += 1;
        } else {
            unknown += 1;
        }
    }

    // A run's games are never deleted, but `import --undo` takes out those from a PGN file.
    let may_be_undone = pool.is_imported() && known > 0;
    if unknown > 0 && !may_be_undone {
        let cause = format!("it holds a site of which {} lacks games ({unknown})", reader.folder().display());
        return Err(io::Error::other(format!("{cause}; check --data-dir, or choose another folder")));
    }
    Ok(())
}

/// Marks the folder as ours, unless the site would replace something else in it.
fn claim(folder: &Path, board: &Leaderboard) -> io::Result<()> {
    let mut names = SWEPT_FOLDERS.into_iter().chain(COMMON_FILES).chain([DOWNLOADS, INDEX]);
    let taken = names.find(|name| folder.join(name).exists());
    let fault = match (fs::read_to_string(folder.join(MARK)), taken) {
        (Err(_), Some(name)) => Some(format!("it has a {name} that is not ours")),
        (Ok(pool), _) if !pool.is_empty() && pool != board.pool => {
            Some(format!("it holds the site of the pool {pool}, whose links would break"))
        }
        _ => None,
    };
    if let Some(fault) = fault {
        return Err(io::Error::other(format!("{fault}; choose another folder")));
    }

    fs::create_dir_all(folder)?;
    // A site with no players has no links to keep, so the folder stays free for any pool.
    fs::write(folder.join(MARK), if board.players.is_empty() { "" } else { &board.pool })
}

impl SiteDraft<'_> {
    fn write_site(&self, pools: &Pools, board: &Leaderboard) -> io::Result<()> {
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        self.write_common_files()?;

        let mut listed = HashSet::new();
        for row in &board.players {
            let career = pools.career(self.pool, board, &row.player).map_err(io::Error::other)?;
            let page = |name: &str| format!("players/{}/{INDEX}", slug(name));
            for former in &career.other_names {
                self.write(&page(former), site::former_name(former, &row.player))?;
            }
            let record = Record::of_row(self.pool, board, row);
            let profile = if record.games.is_empty() {
                None
            } else {
                Some(record.profile(self.reader).map_err(io::Error::other)?)
            };
            self.write(&page(&row.player), site::player(board, &career, profile.as_ref()))?;
            listed.extend(career.listed_games().map(|game| game.id.clone()));
        }

        for game in self.pool.games.iter().filter(|game| listed.contains(&game.id)) {
            self.write_game(game)?;
        }
        self.write_downloads(board)?;
        self.write(INDEX, site::index(board))
    }

    fn write_common_files(&self) -> io::Result<()> {
        for (name, bytes) in public_files() {
            let piece = name.strip_prefix("pieces/club/").map(|file| format!("pieces/{file}"));
            if let Some(name) = piece.or(COMMON_FILES.contains(&name.as_str()).then_some(name)) {
                self.write(&name, bytes)?;
            }
        }
        self.write("style.css", style_sheet())
    }

    fn write_game(&self, game: &CountedGame) -> io::Result<()> {
        let names = self.pool.names_in(game);
        let replay = if self.pool.is_imported() {
            let sheet = self.pool.sheet(self.reader, game).map_err(io::Error::other)?;
            replay::of_imported_game(&sheet, &game.ending, names)
        } else {
            let played = self.reader.game(&game.id).map_err(io::Error::other)?;
            let finished =
                played.finished().ok_or_else(|| io::Error::other(format!("game {} has no end", game.id)))?;
            replay::of_own_game(&game.id, finished, names)
        };

        for (number, text) in replay.texts.into_iter().enumerate() {
            self.write(&format!("games/{}/{number}.html", game.id), text)?;
        }
        self.write(&format!("games/{}.html", game.id), replay.page)
    }

    fn write_downloads(&self, board: &Leaderboard) -> io::Result<()> {
        self.write(&format!("{DOWNLOADS}/table.json"), serde_json::to_vec_pretty(board)?)?;
        let folder = self.folder.join(DOWNLOADS);
        lab::csv(&board.players, File::create(folder.join("table.csv"))?)?;
        let mut games = BufWriter::new(File::create(folder.join("games.pgn"))?);
        for game in self.pool.games.chunks(1) {
            games.write_all(self.pool.pgn(self.reader, game).map_err(io::Error::other)?.as_bytes())?;
        }
        games.flush()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, contents)
    }

    /// Moves the draft into `site`. Each file replaces its old self in one step, the index last. Only then do the pages
    /// of removed runs go.
    fn put_in_place(&self, site: &Path) -> io::Result<()> {
        // A game that was published keeps its page, even once it is too old to be listed.
        let ids = self.pool.games.iter().map(|game| &game.id).chain(&self.pool.set_aside);
        let kept: HashSet<&GameId> = ids.collect();
        let mut stale = Vec::new();
        for inner in SWEPT_FOLDERS {
            stale.extend(files_in(site, Path::new(inner))?);
        }
        stale.retain(|file| {
            !self.folder.join(file).exists() && !game_of(file).is_some_and(|id| kept.contains(&id))
        });

        let mut files = files_in(&self.folder, Path::new(""))?;
        files.sort_by_key(|file| file == Path::new(INDEX));
        for file in files {
            site.join(&file).parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(self.folder.join(&file), site.join(&file))?;
        }

        for file in stale.into_iter().map(|file| site.join(file)) {
            fs::remove_file(&file)?;
            // This fails, as it should, while the folder holds anything.
            file.parent().map(fs::remove_dir);
        }
        Ok(())
    }
}

/// The game to which a file of the site belongs.
fn game_of(file: &Path) -> Option<GameId> {
    let first = file.strip_prefix("games").ok()?.iter().next()?;
    Some(Path::new(first).file_stem()?.to_str()?.to_owned().into())
}

/// All files below `inner`, as paths from `root`. A link to a folder is not followed.
fn files_in(root: &Path, inner: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !root.join(inner).is_dir() {
        return Ok(files);
    }
    for entry in fs::read_dir(root.join(inner))? {
        let entry = entry?;
        let path = inner.join(entry.file_name());
        match entry.file_type()?.is_dir() {
            true => files.extend(files_in(root, &path)?),
            false => files.push(path),
        }
    }
    Ok(files)
}
