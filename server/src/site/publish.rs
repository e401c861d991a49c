//! Writing the leaderboard as a static site.

use std::{collections::HashMap, fs, io, path::Path};

use app::lab::site::{self, OwnGame};
use lab::Pool;
use lab_wire::{Both, Entrant, Leaderboard};
use store::Reader;

use super::assets::{public_files, style_sheet};

/// Each player's page lists this many of its latest games.
const LISTED_GAMES: usize = 500;
/// Its presence says that the folder holds a site of ours, which may be replaced.
const MARK: &str = ".computer-chess-site";
const DRAFT: &str = ".computer-chess-draft";
const FOLDERS: [&str; 3] = ["games", "players", "pieces"];
const FILES: [&str; 4] = ["style.css", "icon.svg", "replay.js", "index.html"];

/// An earlier site stays as it is until every file of the new one has been written.
pub fn publish(folder: &Path, reader: &Reader, runs: &Pool, board: &Leaderboard) -> io::Result<()> {
    claim(folder)?;
    let draft = folder.join(DRAFT);
    let written = write_site(&draft, reader, runs, board).and_then(|()| put_in_place(&draft, folder));
    fs::remove_dir_all(draft).ok();
    written
}

fn write_site(folder: &Path, reader: &Reader, runs: &Pool, board: &Leaderboard) -> io::Result<()> {
    write_common_files(folder)?;
    let mut lists = HashMap::<_, Vec<_>>::new();
    // Numbered from the oldest, so that a game keeps its address as runs are added.
    for (number, game) in runs.games.iter().enumerate().rev() {
        let (players, mut is_listed) = (Both::new_with(|side| runs.name_of(game, side)), false);
        let sides = [
            (Entrant::A, players.b, game.points.score()),
            (Entrant::B, players.a, game.points.score().reversed()),
        ];
        for (entrant, opponent, score) in sides {
            let list = lists.entry(players[entrant]).or_default();
            if list.len() < LISTED_GAMES {
                list.push(OwnGame {
                    number,
                    opponent: opponent.into(),
                    color: if entrant == Entrant::A { game.color_of_a } else { !game.color_of_a },
                    score,
                    ending: game.ending.clone(),
                });
                is_listed = true;
            }
        }
        if is_listed {
            let played = reader.game(&game.id).map_err(io::Error::other)?;
            let page = played.finished().map(|finished| site::game(&game.id, finished));
            fs::write(folder.join(format!("games/{number}.html")), page.unwrap_or_default())?;
        }
    }
    for (row, ranked) in board.players.iter().enumerate() {
        let games = lists.remove(ranked.player.as_str()).unwrap_or_default();
        fs::write(folder.join(format!("players/{row}.html")), site::player(board, ranked, games))?;
    }
    fs::write(folder.join("index.html"), site::index(board))
}

/// Marks the folder as ours, unless a site would replace something else in it.
fn claim(folder: &Path) -> io::Result<()> {
    let taken = FOLDERS.into_iter().chain(FILES).find(|name| folder.join(name).exists());
    if let Some(name) = taken.filter(|_| !folder.join(MARK).exists()) {
        return Err(io::Error::other(format!("it has a {name} that is not ours; choose another folder")));
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join(MARK), [])
}

/// Each file replaces its old self in one step, the index last. Only then do the pages of removed runs go.
fn put_in_place(draft: &Path, folder: &Path) -> io::Result<()> {
    let mut stale = Vec::new();
    for inner in FOLDERS {
        let (new, old) = (draft.join(inner), folder.join(inner));
        fs::create_dir_all(&old)?;
        for entry in fs::read_dir(&old)? {
            let name = entry?.file_name();
            if !new.join(&name).exists() {
                stale.push(old.join(name));
            }
        }
        for entry in fs::read_dir(&new)?.collect::<io::Result<Vec<_>>>()? {
            fs::rename(entry.path(), old.join(entry.file_name()))?;
        }
    }
    for name in FILES {
        fs::rename(draft.join(name), folder.join(name))?;
    }
    stale.into_iter().filter(|path| path.is_file()).try_for_each(fs::remove_file)
}

/// Begins a site afresh, with the files that every site has.
fn write_common_files(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    for inner in FOLDERS {
        fs::create_dir_all(folder.join(inner))?;
    }
    for (name, bytes) in public_files() {
        let piece = name.strip_prefix("pieces/club/").map(|file| format!("pieces/{file}"));
        if let Some(name) = piece.or(FILES.contains(&name.as_str()).then_some(name)) {
            fs::write(folder.join(name), bytes)?;
        }
    }
    fs::write(folder.join("style.css"), style_sheet())
}
