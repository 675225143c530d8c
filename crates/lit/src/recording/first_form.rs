//! The fingerprint in the links of the first release: 16 hexadecimal digits. It left out all that looked like a comment.

use super::hash::Hash;

pub fn is_its_form(fingerprint: &str) -> bool {
    !fingerprint.contains(':')
}

pub fn fingerprint(text: &str, comment_marker: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines().map(|line| code(line, comment_marker).trim_end());
    let mut hash = Hash::default();
    lines.filter(|line| !line.is_empty()).for_each(|line| hash.add_line(line.as_bytes()));
    hash.to_string()
}

fn code<'a>(line: &'a str, marker: &str) -> &'a str {
    let start = line.trim_start();
    let is_comment = match marker {
        // `split-file` reads these.
        _ if line.trim_start_matches([';', '/', '#']).starts_with("--- ") => false,
        "" => start.starts_with("RUN:") || start.starts_with("CHECK"),
        // MIR has both kinds, and `#define` is neither.
        "#" => start == "#" || start.starts_with("# ") || start.starts_with("##") || start.starts_with(';'),
        // Updating the checks also indents the IR anew.
        _ if marker.starts_with(';') => return before_comment(start, ";"),
        _ if marker.starts_with("//") => return before_comment(line, "//"),
        _ => start.starts_with(marker),
    };
    if is_comment { "" } else { line }
}

fn before_comment<'a>(line: &'a str, marker: &str) -> &'a str {
    let mut starts = memchr::memchr_iter(marker.as_bytes()[0], line.as_bytes());
    match starts.find(|&at| line[at..].starts_with(marker)) {
        // After a quote the marker may be part of a string.
        Some(at) if line[..at].matches('"').count().is_multiple_of(2) && !line[..at].contains("\\\"") => {
            &line[..at]
        }
        _ => line,
    }
}
