//! Plain text, which is most of any pattern.

use crate::Case;

/// Most searches end within a line or two, sooner than a proper searcher could be set up. This many false
/// starts are put up with first.
const FALSE_STARTS: usize = 12;

#[inline]
pub fn starts_with(text: &[u8], prefix: &[u8], case: Case) -> bool {
    match case {
        Case::Exact => text.starts_with(prefix),
        Case::Ignore => text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)),
    }
}

/// Which byte of `needle` to look for. A space is the likeliest first byte and the least telling.
#[inline]
pub fn key_byte(needle: &[u8]) -> Option<usize> {
    needle.iter().position(|&byte| byte != b' ')
}

/// Where `needle` first occurs in `text`. Takes linear time.
pub fn find_literal(text: &[u8], needle: &[u8], case: Case) -> Option<usize> {
    let Some(key) = key_byte(needle) else {
        return memchr::memmem::find(text, needle);
    };
    let mut from = 0;
    for _ in 0..FALSE_STARTS {
        let (rest, byte) = (text.get(from + key..)?, needle[key]);
        from += match case {
            Case::Exact => memchr::memchr(byte, rest)?,
            Case::Ignore => memchr::memchr2(byte.to_ascii_lowercase(), byte.to_ascii_uppercase(), rest)?,
        };
        if starts_with(&text[from..], needle, case) {
            return Some(from);
        }
        from += 1;
    }
    let found = match case {
        Case::Exact => memchr::memmem::find(&text[from..], needle),
        Case::Ignore => find_folded(&text[from..], &needle.to_ascii_lowercase()),
    };
    found.map(|at| from + at)
}

/// Folds the text's case a window at a time, so that a near match costs little.
fn find_folded(text: &[u8], needle: &[u8]) -> Option<usize> {
    let (finder, stride) = (memchr::memmem::Finder::new(needle), needle.len().max(1024));
    (0..text.len()).step_by(stride).find_map(|start| {
        let window = &text[start..text.len().min(start + stride + needle.len())];
        finder.find(&window.to_ascii_lowercase()).map(|at| start + at)
    })
}
