//! Reading and writing files so that nothing is lost.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use irpad_tools::IrSettings;

/// Writes a text as it makes it.
pub type Producer<'a> = &'a dyn Fn(&mut dyn io::Write) -> io::Result<()>;

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path).map_err(plain)?;
    read_all(&file, file.metadata().map_err(plain)?.len())
}

/// A file, or standard input for `-`.
pub fn input(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new("-") { stdin() } else { read(path) }
}

pub fn stdin() -> io::Result<Vec<u8>> {
    read_all(io::stdin().lock(), fs::metadata("/dev/stdin").map_or(0, |file| file.len()))
}

/// Refuses a source that is too large, or endless, before memory runs out.
fn read_all(source: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let limit = IrSettings::for_command_line().size_limit as u64;
    let mut bytes = Vec::new();
    if known_size <= limit {
        bytes.try_reserve(known_size as usize)?;
        if source.take(limit + 1).read_to_end(&mut bytes).map_err(plain)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)))
}

/// A test that is to be written back or passed on, for which a changed byte would be a loss.
pub fn exact_text(bytes: &[u8]) -> Result<String, String> {
    let decoded = (IrSettings::for_command_line().decode)(bytes.into()).map_err(|error| error.to_string())?;
    String::from_utf8(decoded).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        format!("line {line} is not valid UTF-8; save the file as UTF-8")
    })
}

/// Replaces a file whole or not at all. It keeps its permissions, and a symbolic link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, &|file| file.write_all(bytes))
}

pub fn replace_with(path: &Path, producer: Producer) -> io::Result<()> {
    try_replace(path, producer).map_err(plain)
}

fn try_replace(path: &Path, producer: Producer) -> io::Result<()> {
    // Opening it first refuses a read-only file, which a rename would replace regardless.
    let old = match OpenOptions::new().append(true).open(path) {
        Ok(mut file) => match file.metadata()? {
            metadata if metadata.is_file() && !is_stream(path) => Some(metadata.permissions()),
            _ => return producer(&mut file),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made as any new file is, so that the umask decides its permissions.
    let mut new = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = old {
        new.as_file().set_permissions(permissions)?;
    }
    producer(new.as_file_mut())?;
    new.persist(&target)?;
    Ok(())
}

/// `/dev/stdout` and its like may lead to a plain file, which is the caller's to keep open.
fn is_stream(path: &Path) -> bool {
    path.parent().is_some_and(|folder| ["/dev", "/dev/fd", "/proc/self/fd"].map(Path::new).contains(&folder))
}

/// Where a chain of links ends, whether or not a file is there yet. Opening it has ruled out a cycle.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(next) = fs::read_link(&path) {
        path.set_file_name(next);
    }
    path
}

/// The error in the system's own words, as LLVM prints it and tests expect it: without "(os error 2)".
pub fn plain(error: io::Error) -> io::Error {
    match error.to_string().split_once(" (os error ") {
        Some((words, _)) => io::Error::new(error.kind(), words),
        None => error,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_stays_a_link_and_its_file_keeps_its_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        symlink("file", &link).unwrap();
        replace(&link, b"first").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn errors_are_in_the_systems_words() {
        let folder = tempfile::tempdir().unwrap();
        let error = replace(&folder.path().join("absent/file"), b"").unwrap_err();
        assert_eq!(error.to_string(), "No such file or directory");
    }
}
