//! Where the program keeps its data and settings.

use std::path::PathBuf;

use anyhow::Context;
use directories::ProjectDirs;

pub fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "computer-chess")
}

pub fn price_file() -> Option<PathBuf> {
    Some(platform_folders()?.config_dir().join("prices.json"))
}

pub fn data_dir(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    given
        .or_else(|| Some(platform_folders()?.data_dir().into()))
        .context("there is no home folder; give --data-dir")
}
