//! What decides the result of a tool that reads IR. Results are kept under this key.

use irpad_source::Span;

/// A command, and all that it can see of its input. Equal keys give equal results, but for their places in the text,
/// which [`Code::follow`] carries over. That does not hold for a text that fails to parse.
#[derive(PartialEq, Eq)]
pub struct JobKey {
    /// The program, then its arguments with those of response files.
    pub argv: Vec<String>,
    /// What the tool calls its input, as in `; ModuleID`.
    pub input_name: String,
    pub is_bitcode: bool,
    pub input: Code,
}

/// A text of IR as the parser sees it: its lines without indentation and `;` comments, and none that is then empty.
/// Two are equal if those lines are, wherever they stand.
pub struct Code {
    /// Each line ends in a line break. A string or a `/*` comment may hold more of them.
    bytes: Vec<u8>,
    /// Where each line is in the text.
    lines: Vec<Span>,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Code {}

impl Code {
    pub fn new(text: &[u8]) -> Self {
        let mut code = Self { bytes: Vec::new(), lines: Vec::new() };
        let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
        let mut start = 0;
        while start < text.len() {
            start += text[start..].iter().take_while(is_blank).count();
            let (code_end, line_end) = ends(text, start);
            let end = code_end - text[start..code_end].iter().rev().take_while(is_blank).count();
            if start < end {
                code.bytes.extend_from_slice(&text[start..end]);
                code.bytes.push(b'\n');
                code.lines.push(Span::new(start, end));
            }
            start = line_end + 1;
        }
        code
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Whether equal code stands at the same places too.
    pub fn is_placed_like(&self, other: &Self) -> bool {
        self.lines == other.lines
    }

    /// Where a span of this text lies in one with equal code. The default span stands for no place, and stays.
    pub fn follow(&self, span: Span, to: &Self) -> Span {
        let offset = |offset: u32| {
            let line = self.lines.partition_point(|line| line.start <= offset).checked_sub(1)?;
            Some((to.lines[line].start + offset - self.lines[line].start).min(to.lines[line].end))
        };
        let moved = || Some(Span { start: offset(span.start)?, end: offset(span.end)? });
        moved().filter(|_| span != Span::default()).unwrap_or_default()
    }
}

/// Of the line's code, and of its comment. This must agree with the lexer on what is a comment.
fn ends(text: &[u8], mut at: usize) -> (usize, usize) {
    let line_end = |at: usize| memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |end| at + end);
    let after = |at: usize, closer: &[u8]| {
        memchr::memmem::find(&text[at..], closer).map_or(text.len(), |end| at + end + closer.len())
    };
    let mut end = line_end(at);
    while let Some(skipped) = memchr::memchr3(b';', b'"', b'/', &text[at..end]) {
        at += skipped;
        at = match text[at..] {
            [b';', ..] => return (at, end),
            [b'"', ..] => after(at + 1, b"\""),
            [b'/', b'*', ..] => after(at + 2, b"*/"),
            _ => at + 1,
        };
        if at > end {
            end = line_end(at);
        }
    }
    (end, end)
}

#[cfg(test)]
mod tests {
    use irpad_syntax::lexer::{Kind, Lexer};

    use super::*;

    fn tokens(text: &[u8]) -> Vec<Span> {
        let mut lexer = Lexer::new(text);
        std::iter::repeat_with(|| lexer.next())
            .take_while(|token| token.kind != Kind::End)
            .map(|token| token.span)
            .collect()
    }

    #[test]
    fn comments_indentation_and_line_endings_do_not_count() {
        assert!(Code::new(b"; \"\r\n\r\n\ta \"b\" ; c /*\r\nd") == Code::new(b"a \"b\"\nd\n;"));
    }

    #[test]
    fn the_code_has_the_tokens_of_its_text() {
        let pieces = [";", "\"", "/*", "*/", "/", "\n", "\r", " ", "a", "%", "c\""];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            // The end closes whatever is open.
            let text = String::from_iter((0..10).map(|_| pieces[random.usize(..pieces.len())])) + "\n;\";*/";
            let (text, code) = (text.as_bytes(), Code::new(text.as_bytes()));
            let (old, new, again) = (tokens(text), tokens(&code.bytes), Code::new(&code.bytes));
            assert!(code == again);
            assert_eq!(
                Vec::from_iter(old.iter().map(|&span| code.follow(span, &again))),
                new,
                "{}",
                text.escape_ascii()
            );
            assert!(old.iter().zip(new).all(|(old, new)| text[old.range()] == code.bytes[new.range()]));
        }
    }
}
