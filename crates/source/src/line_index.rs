use crate::Span;

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Turns byte offsets into lines and columns for terminals, and into UTF-16 offsets for editors.
pub struct LineIndex<'a> {
    text: &'a [u8],
    starts: Vec<u32>,
    /// For each non-ASCII character: where it ends, and how many more bytes than UTF-16 units lie before that.
    surplus: Vec<(u32, u32)>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1);
        let starts = std::iter::once(0).chain(after_newlines).collect();
        let surplus = if text.is_ascii() { Vec::new() } else { utf16_surplus(text) };
        Self { text, starts, surplus }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The column counts bytes, as LLVM's do.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        Position { line: line as u32, column: offset - self.starts[line - 1] + 1 }
    }

    /// A line, without its ending.
    pub fn line_span(&self, line: u32) -> Span {
        let start = self.starts[line as usize - 1] as usize;
        let end = self.starts.get(line as usize).map_or(self.text.len(), |&next| next as usize - 1);
        Span::new(start, end - usize::from(self.text[start..end].ends_with(b"\r")))
    }

    pub fn line_text(&self, line: u32) -> &'a [u8] {
        &self.text[self.line_span(line).range()]
    }

    pub fn utf16_offset(&self, offset: u32) -> u32 {
        let before = self.surplus.partition_point(|&(end, _)| end <= offset);
        offset - before.checked_sub(1).map_or(0, |last| self.surplus[last].1)
    }
}

/// Invalid bytes count as the one replacement character that lossy decoding puts in their place.
fn utf16_surplus(text: &[u8]) -> Vec<(u32, u32)> {
    let (mut end, mut total, mut surplus) = (0, 0, Vec::new());
    for chunk in text.utf8_chunks() {
        let valid = chunk.valid().chars().map(|c| (c.len_utf8(), c.len_utf16()));
        let invalid = Some((chunk.invalid().len(), 1)).filter(|&(bytes, _)| bytes > 0);
        for (bytes, units) in valid.chain(invalid) {
            end += bytes as u32;
            if bytes > units {
                total += (bytes - units) as u32;
                surplus.push((end, total));
            }
        }
    }
    surplus
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_exclude_either_ending() {
        let index = LineIndex::new(b"ab\r\ncd\ne");
        assert_eq!([1, 2, 3].map(|line| index.line_text(line)), [&b"ab"[..], b"cd", b"e"]);
        assert_eq!(index.position(5), Position { line: 2, column: 2 });
        assert_eq!(index.position(8), Position { line: 3, column: 2 });
    }

    #[test]
    fn utf16_offsets_count_surrogate_pairs() {
        let index = LineIndex::new("aé😀b".as_bytes());
        assert_eq!([0, 1, 3, 7, 8].map(|offset| index.utf16_offset(offset)), [0, 1, 2, 4, 5]);
    }
}
