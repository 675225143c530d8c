//! The test that the page has open, and the files beside it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use irpad_lit::Memory;
use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::jobs::Content;
use irpad_protocol::served::{OpenFile, Replacement, Written};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::watching::fingerprint;
use super::workspace::{SHARED_INPUTS, TESTS, below};
use crate::files::{self, plain};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// After this long, the lines that are still unmatched count as new.
const TIME_FOR_DIFF: Duration = Duration::from_secs(2);

pub struct TestFile {
    name: String,
    /// In its real folder, though it may be a link itself.
    path: PathBuf,
    /// Two tabs must not both find their version on disk.
    writing: Mutex<()>,
}

impl TestFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.display().to_string();
        let refuse = |cause: String| format!("{name}: {cause}");
        read(path).map_err(|error| error.to_string()).and_then(decode).map_err(refuse)?;
        let path = crate::machine::in_real_folder(path).map_err(|error| refuse(plain(error).to_string()))?;
        Ok(Self { name, path, writing: Mutex::default() })
    }

    /// An editor may save by renaming, which only the folder tells.
    pub fn places(&self) -> Vec<PathBuf> {
        let paths = [self.path.clone()].into_iter().chain(self.path.canonicalize());
        paths.map(|path| path.with_file_name("")).collect()
    }

    pub fn look(&self) -> OpenFile {
        self.describe(&read(&self.path))
    }

    fn describe(&self, bytes: &io::Result<Vec<u8>>) -> OpenFile {
        let text = bytes.as_ref().map_err(io::Error::to_string).cloned().and_then(decode);
        let version = fingerprint(bytes.as_ref().ok());
        OpenFile { name: self.name.clone(), version, text: text.map(|text| for_the_page(&text)) }
    }

    pub fn write(&self, Replacement { text, version }: &Replacement) -> Result<Written, String> {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let on_disk = read(&self.path);
        if fingerprint(on_disk.as_ref().ok()) != *version {
            return Ok(Written::Conflict(self.describe(&on_disk)));
        }
        let failure = |error: io::Error| format!("{} cannot be written: {error}", self.name);
        let old = match on_disk {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.map_err(failure)?,
        };
        let bytes = in_style_of(&String::from_utf8_lossy(&old), text).into_bytes();
        files::replace(&self.path, &bytes).map_err(failure)?;
        Ok(Written::Done(fingerprint(Some(&bytes))))
    }

    /// Where a path of the page's lies on disk. `%s.expected` goes by the test's real name.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        let folder = self.path.parent()?.display();
        let located = if let Some(suffix) = path.strip_prefix(Memory::TEST) {
            format!("{}{suffix}", self.path.display())
        } else if let Some(rest) = below(TESTS, path) {
            format!("{folder}{rest}")
        } else {
            format!("{folder}/..{SHARED_INPUTS}{}", below(SHARED_INPUTS, path)?)
        };
        Some(located.into())
    }

    pub fn read_beside(&self, path: &str) -> Result<Option<Content>, String> {
        let Some(located) = self.locate(path).filter(|_| !path.split(['/', '\\']).any(|part| part == ".."))
        else {
            return Err(format!("{path} is in neither the folder of {} nor ..{SHARED_INPUTS}", self.name));
        };
        match read(&located) {
            Ok(bytes) => Ok(Some(Content::new(&bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("{} cannot be read: {error}", located.display())),
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata().map_err(plain)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MAX_TEXT_BYTES as u64 => Err(io::Error::other(format!(
            "it is larger than the page's limit of {} MiB",
            MAX_TEXT_BYTES >> 20
        ))),
        _ => files::read(path),
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = valid.split(|&byte| byte == b'\n').count();
        format!("line {line} has the byte 0x{:02X}, which is not UTF-8; save the file as UTF-8", rest[0])
    })
}

/// Each line and its end, which is empty for the last. As in the page's editor, a lone `\r` is one too.
fn lines(text: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut lines, mut ends) = (Vec::new(), Vec::new());
    let mut rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    while let Some(at) = rest.find(['\r', '\n']) {
        let next = at + if rest[at..].starts_with("\r\n") { 2 } else { 1 };
        lines.push(&rest[..at]);
        ends.push(&rest[at..next]);
        rest = &rest[next..];
    }
    lines.push(rest);
    ends.push("");
    (lines, ends)
}

fn for_the_page(text: &str) -> String {
    lines(text).0.join("\n")
}

/// `new`, with the byte order mark of `old`. A line that stays keeps its end, and others get the usual one.
fn in_style_of(old: &str, new: &str) -> String {
    let ((old_lines, old_ends), (new_lines, _)) = (lines(old), lines(new));
    let count = |end: &&str| old_ends.iter().filter(|other| *other == end).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or("\n");
    let (old_count, new_count) = (old_lines.len() - 1, new_lines.len() - 1);
    let mut ends = vec![usual; new_count];
    if count(&usual) < old_count {
        let (old, new) = (&old_lines[..old_count], &new_lines[..new_count]);
        for change in
            capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + TIME_FOR_DIFF))
        {
            if let (DiffTag::Equal, from, to) = change.as_tag_tuple() {
                ends[to].copy_from_slice(&old_ends[from]);
            }
        }
    }
    let mut text = String::from(if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" });
    for (line, end) in new_lines.into_iter().zip(ends.into_iter().chain([""])) {
        // After a lone `\r`, the `\n` of an empty line would make one end of the two.
        let would_merge = text.ends_with('\r') && line.is_empty() && end == "\n";
        text.extend([line, if would_merge { "\r" } else { end }]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_goes_back_in_the_files_style() {
        assert_eq!(in_style_of("\u{feff}a\r\nb", "a\nc\nb\n"), "\u{feff}a\r\nc\r\nb\r\n");
        assert_eq!(in_style_of("a\nb\r\nc\rd\n", "new\na\nb\nc\nd"), "new\na\nb\r\nc\rd");
        assert_eq!(in_style_of("", "a\n"), "a\n");
    }

    #[test]
    fn the_page_gets_back_what_it_wrote_and_an_unchanged_text_changes_no_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || {
            String::from_iter((0..random.usize(..8)).filter_map(|_| random.choice(["a", "é", "\r", "\n"])))
        };
        for _ in 0..2000 {
            let (old, new) = (text(), for_the_page(&text()));
            assert_eq!(in_style_of(&old, &for_the_page(&old)), old);
            assert_eq!(for_the_page(&in_style_of(&old, &new)), new, "over {old:?}");
        }
    }
}
