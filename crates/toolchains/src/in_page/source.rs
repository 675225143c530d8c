//! The text of a module, taken apart into its header and a body without comments.

use irpad_ir::text::write_quoted;
use irpad_syntax::lexer::{Kind, Lexer, Token, unescape};

#[derive(Clone, Default)]
pub struct Header {
    pub source_filename: Vec<u8>,
    pub layout: String,
    pub triple: String,
}

impl Header {
    /// As LLVM prints it.
    pub fn lines(&self) -> String {
        let mut lines = Vec::new();
        for (key, value) in [
            ("source_filename = ", &self.source_filename[..]),
            ("target datalayout = ", self.layout.as_bytes()),
            ("target triple = ", self.triple.as_bytes()),
        ] {
            if !value.is_empty() {
                lines.extend(key.bytes());
                write_quoted(&mut lines, value);
                lines.push(b'\n');
            }
        }
        String::from_utf8_lossy(&lines).into_owned()
    }
}

pub struct Source {
    pub header: Header,
    /// The same for texts that differ only in comments and blank lines, so that such an edit runs no job.
    pub body: Vec<u8>,
}

impl Source {
    pub fn new(text: &[u8], name: &str) -> Self {
        let mut lexer = Lexer::new(text);
        let header = read_header(&mut lexer, text, name);
        let (mut body, mut end) = (Vec::with_capacity(text.len()), None);
        for Token { span, .. } in tokens(lexer) {
            let gap = end.map_or(&[][..], |end| &text[end..span.range().start]);
            body.extend((!gap.is_empty()).then(|| if gap.contains(&b'\n') { b'\n' } else { b' ' }));
            body.extend(&text[span.range()]);
            end = Some(span.range().end);
        }
        Self { header, body }
    }

    /// The offset in `text` of a place in the body. `None` unless the body was made from that text.
    pub fn offset_in(&self, text: &[u8], offset: usize) -> Option<usize> {
        let mut lexer = Lexer::new(text);
        read_header(&mut lexer, text, "");
        for (kept, written) in tokens(Lexer::new(&self.body)).zip(tokens(lexer)) {
            let (kept, written) = (kept.span.range(), written.span.range());
            if self.body[kept.clone()] != text[written.clone()] {
                return None;
            } else if offset < kept.end {
                return Some(written.start + offset.saturating_sub(kept.start));
            }
        }
        Some(text.len())
    }

    /// The text of each token of a kind.
    pub fn tokens(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let of_kind = tokens(Lexer::new(&self.body)).filter(move |token| token.kind == kind);
        of_kind.filter_map(|token| str::from_utf8(&self.body[token.span.range()]).ok())
    }

    /// Each mention of a function or variable, without `@` and quotes.
    pub fn globals(&self) -> impl Iterator<Item = &str> {
        self.tokens(Kind::Global).map(|name| name.trim_matches(['@', '"']))
    }
}

fn tokens(mut lexer: Lexer) -> impl Iterator<Item = Token> {
    std::iter::repeat_with(move || lexer.next()).take_while(|token| token.kind != Kind::End)
}

/// As `LLParser::parseTargetDefinitions`. What is malformed stays in the body, for LLVM to refuse.
fn read_header(lexer: &mut Lexer, text: &[u8], name: &str) -> Header {
    let mut header = Header { source_filename: name.into(), ..Header::default() };
    loop {
        let next: Vec<_> = tokens(*lexer).take(4).collect();
        let words: Vec<_> = next.iter().map(|token| &text[token.span.range()]).collect();
        let string = |quoted| String::from_utf8_lossy(&unescape(quoted)).into_owned();
        match words[..] {
            [b"source_filename", b"=", [b'"', name @ .., b'"'], ..] => {
                header.source_filename = unescape(name).into_owned();
                lexer.seek(next[2].span.end);
                continue;
            }
            [b"target", b"datalayout", b"=", [b'"', layout @ .., b'"']] => header.layout = string(layout),
            [b"target", b"triple", b"=", [b'"', triple @ .., b'"']] => header.triple = string(triple),
            _ => return header,
        }
        lexer.seek(next[3].span.end);
    }
}
