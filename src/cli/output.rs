//! Where and how a command writes its games.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

use crate::Lang;
use crate::formats::{Encoding, Format, Notation, WriteOptions, Writer};
use crate::game::Game;

/// The flags of every command that writes games.
#[derive(Clone, clap::Args)]
pub(crate) struct OutputArgs {
    /// Format to write [default: by the extension of --output, else pgn]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// File to write, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How moves are written
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub notation: Notation,
    /// Write Chinese moves in traditional characters
    #[arg(long)]
    traditional: bool,
    /// Encoding of PGN and DhtmlXQ
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    encoding: Encoding,
    /// Leave comments, variations, times and annotations out of PGN, XQF and DhtmlXQ
    #[arg(long)]
    bare: bool,
}

impl OutputArgs {
    /// The file named by `-o`, if any.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Gets ready to write. Call it before long work, so that a wrong folder is reported at once.
    pub fn open(&self, lang: Lang) -> Result<Output> {
        let by_extension = self.path().and_then(Path::extension).and_then(|e| Format::from_extension(e.to_str()?));
        let options = WriteOptions {
            format: self.to.or(by_extension).unwrap_or_default(),
            notation: self.notation,
            traditional: self.traditional,
            encoding: self.encoding,
            lang,
            bare: self.bare,
        };
        Ok(Output { sink: Sink::open(self.path(), options)? })
    }
}

/// Takes games. A file appears, whole, only at [`Output::finish`].
pub(crate) struct Output {
    sink: Sink,
}

impl Output {
    pub fn write(&mut self, game: &Game) -> Result<()> {
        self.sink.writer.write(game).with_context(|| format!("cannot write {}", self.sink.name))
    }

    pub fn finish(self) -> Result<()> {
        self.sink.finish()
    }
}

/// One file, or standard output.
struct Sink {
    name: String,
    writer: Writer<BufWriter<Box<dyn Write + Send>>>,
    /// The file being written, and the one that it will replace.
    swap: Option<(File, TempPath, PathBuf)>,
}

impl Sink {
    fn open(path: Option<&Path>, options: WriteOptions) -> Result<Sink> {
        let name = path.map_or_else(|| "to standard output".to_owned(), |path| path.display().to_string());
        let context = || format!("cannot write {name}");
        let (out, swap): (Box<dyn Write + Send>, _) = match path {
            None => (Box::new(io::stdout()), None),
            Some(path) if path.is_dir() => bail!("{name} is a folder; give -o the name of a file"),
            // A pipe or a device cannot be replaced.
            Some(path) if path.exists() && !path.is_file() => {
                (Box::new(File::create(path).with_context(context)?), None)
            }
            Some(path) => {
                let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let (file, temporary) = beside(&path).with_context(context)?;
                (Box::new(file.try_clone()?), Some((file, temporary, path)))
            }
        };
        Ok(Sink { name, writer: Writer::new(BufWriter::with_capacity(1 << 16, out), options), swap })
    }

    fn finish(self) -> Result<()> {
        let context = || format!("cannot write {}", self.name);
        self.writer.finish().with_context(context)?;
        if let Some((file, temporary, path)) = self.swap {
            file.sync_all().with_context(context)?;
            temporary.persist(path).with_context(context)?;
        }
        Ok(())
    }
}

/// A temporary file in the same folder, with the permissions that `path` has or would get.
fn beside(path: &Path) -> Result<(File, TempPath)> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        bail!("the folder {} does not exist", folder.display());
    }
    let (file, temporary) =
        tempfile::Builder::new().prefix(".jipu-").make_in(folder, |path| File::create_new(path))?.into_parts();
    if let Ok(existing) = fs::metadata(path) {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, temporary))
}
