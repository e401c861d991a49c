//! A program that a spec names, with its arguments and its working folder.

use std::path::Path;

use game::{PlayerSpec, SpecError};
use uci::Program;
use wire::OptionInfo;

use crate::options;

pub const ARG: OptionInfo =
    OptionInfo::new("arg", "An argument for the program; repeat it for more").for_the_operator();
pub const DIR: OptionInfo =
    OptionInfo::new("dir", "Its working folder, where PATH is looked for first").for_the_operator();

/// Why a program cannot be started, in words that follow the player's name.
#[derive(Debug, thiserror::Error)]
pub enum NotFound {
    #[error("cannot be started: its dir is no folder")]
    Folder,
    #[error("cannot be started: no such program can be run")]
    Program,
    #[error("cannot be started: the file is not executable; try chmod +x")]
    Permission,
}

pub fn of(spec: &PlayerSpec) -> Result<Program, SpecError> {
    if spec.argument().is_empty() {
        return Err(spec.error("it names no program"));
    }
    let args = spec.settings().filter(|(key, _)| key.eq_ignore_ascii_case(ARG.id));
    Ok(Program {
        path: spec.argument().into(),
        args: args.map(|(_, arg)| arg.clone()).collect(),
        dir: options::text(spec, DIR.id).map(Into::into),
        is_background: false,
    })
}

/// `program` with its full path. It is looked for in its own folder, then as a shell would, and then in `here`.
pub fn locate(program: &Program, here: &Path) -> Result<Program, NotFound> {
    if program.dir.as_ref().is_some_and(|dir| !dir.is_dir()) {
        return Err(NotFound::Folder);
    }
    let in_its_folder = program.dir.as_ref().map(|dir| dir.join(&program.path));
    let is_bare_name = program.path.components().count() == 1;
    let on_the_path = is_bare_name.then(|| program.path.clone());
    let places: Vec<_> =
        [in_its_folder, on_the_path, Some(here.join(&program.path))].into_iter().flatten().collect();

    match places.iter().find_map(|place| which::which(place).ok()) {
        Some(path) => Ok(Program { path, ..program.clone() }),
        None if places.iter().any(|place| place.is_file()) => Err(NotFound::Permission),
        None => Err(NotFound::Program),
    }
}
