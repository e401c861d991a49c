//! Files as they are published: packed or not, and in a stated encoding.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

use anyhow::{Context, bail};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use zip::ZipArchive;

use crate::output::say;

const NAMED_SKIPS: usize = 20;
const UNREAD_FORMATS: [(&[&str], &str); 4] = [
    (&["bin"], "a Polyglot book"),
    (&["cbh", "cbv", "ctg", "2cbh"], "a ChessBase file"),
    (&["si4", "sg4", "si5", "sg5"], "a Scid database"),
    (&["7z", "rar", "bz2", "xz"], "packed as 7z, RAR, bzip2 or xz"),
];

#[derive(Clone, Copy, clap::Args)]
#[group(id = "input")]
pub struct Flags {
    /// The encoding of a file that is not UTF-8, such as latin1
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(name: &str) -> anyhow::Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("it is a name such as latin1, windows-1251 or utf-16le")
}

impl Flags {
    /// Like [`Self::read`], but `work` also gets a way to tell of each entry that it leaves out.
    pub fn read_entries<T>(
        self,
        path: &Path,
        work: impl FnOnce(&mut dyn Read, &mut dyn FnMut(String)) -> io::Result<T>,
    ) -> anyhow::Result<T> {
        let mut skipped = 0;
        let mut note = |fault| {
            skipped += 1;
            if skipped <= NAMED_SKIPS {
                say(format!("Left out of {}, {fault}", path.display()));
            }
        };
        let entries = self.read(path, |text| Ok(work(text, &mut note)?));
        if skipped > NAMED_SKIPS {
            say(format!("In all, {skipped} entries were left out."));
        }
        entries
    }

    /// Unpacks and decodes the file, and hands its text to `work` as UTF-8.
    pub fn read<T>(
        self,
        path: &Path,
        work: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let decoding = |bytes: &mut dyn Read| {
            work(
                &mut DecodeReaderBytesBuilder::new()
                    .encoding(self.encoding)
                    .bom_override(true)
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(bytes),
            )
        };
        unpack(path, decoding).map_err(|error| match error.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::InvalidData) => {
                let unread = UNREAD_FORMATS.iter().find(|(endings, _)| has_ending(path, endings));
                let cause = unread.map_or("if its text is not UTF-8, name its encoding, as --encoding latin1".into(), |(_, format)| {
                    format!("by its name it is {format}, and only PGN, EPD and CSV are read, plain or in gzip, zstd or zip")
                });
                error.context(format!("cannot read {}: {cause}", path.display()))
            }
            Some(io::ErrorKind::BrokenPipe) | None => error,
            Some(_) => error.context(format!("cannot read {}", path.display())),
        })
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .and_then(OsStr::to_str)
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn unpack<T>(path: &Path, work: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let file = File::open(path)?;
    if has_ending(path, &["zip"]) {
        return unzip(file, work).with_context(|| format!("in {}", path.display()));
    }
    // What pzstd packs begins with a skippable frame, by which niffler does not know it.
    if has_ending(path, &["zst"]) {
        return work(&mut zstd::Decoder::new(file)?);
    }
    match niffler::get_reader(Box::new(file)) {
        Ok((mut bytes, _)) => work(&mut bytes),
        Err(niffler::Error::FileTooShort) => work(&mut File::open(path)?),
        Err(error) => Err(io::Error::new(io::ErrorKind::InvalidData, error).into()),
    }
}

fn unzip<T>(
    file: impl Read + Seek,
    work: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut archive = ZipArchive::new(file)?;
    let is_chess =
        |name: &&str| has_ending(Path::new(name), &["pgn", "epd", "csv"]) && !name.starts_with("__MACOSX");
    let names: Vec<_> = archive.file_names().filter(is_chess).map(String::from).collect();
    match names.as_slice() {
        [name] => work(&mut archive.by_name(name)?),
        [] if archive.len() == 1 => work(&mut archive.by_index(0)?),
        _ => {
            bail!("there are {} PGN, EPD or CSV files; unpack it, and name those that you mean", names.len())
        }
    }
}
