//! Text that is not quite IR because of how it was copied or saved. The parser's first error on such a text
//! names a symptom; these name the cause.

use irpad_source::{Diagnostic, Span};

use crate::lexer::{Kind, Lexer};

/// For files whose every line would be an error.
pub fn of_file(text: &[u8]) -> Option<Diagnostic> {
    let cause = match text {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            "this is LLVM bitcode, and irpad reads text: convert it with llvm-dis, or give clang -S -emit-llvm"
        }
        [0x7f, b'E', b'L', b'F', ..] | [0xcf, 0xfa, 0xed, 0xfe, ..] => {
            "this is an object file, not LLVM IR: give clang -S -emit-llvm"
        }
        [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            "this looks like UTF-16 without a byte-order mark: save it as UTF-8"
        }
        _ => return None,
    };
    Some(Diagnostic::error(Span::at(0), cause))
}

/// What a character that only looks like IR's is called, and what it stands for.
fn look_alike(token: &[u8]) -> Option<(char, &'static str, &'static str)> {
    let character = str::from_utf8(token).ok()?.chars().next()?;
    let (name, plain) = match character {
        '\u{a0}' | '\u{202f}' => ("a non-breaking space", " "),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", " "),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => ("an invisible character", ""),
        '\u{feff}' => ("a byte-order mark in the middle of the text", ""),
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "\""),
        '–' | '—' | '−' => ("a typographic dash", "-"),
        '×' => ("a multiplication sign", "x"),
        '…' => ("an ellipsis character", "..."),
        _ => return None,
    };
    Some((character, name, plain))
}

/// For an error on a line with a look-alike character. They come in numbers, so the fix mends all that follow.
pub fn of_characters(text: &[u8], error: Span) -> Option<Diagnostic> {
    let line = line_around(text, error);
    if text[line.range()].is_ascii() {
        return None;
    }
    let mut lexer = Lexer::new(text);
    lexer.seek(error.start);
    let tokens = std::iter::repeat_with(|| lexer.next()).take_while(|token| token.kind != Kind::End);
    let mut found = tokens.filter_map(|token| Some((token.span, look_alike(&text[token.span.range()])?)));
    let (first, (character, name, plain)) = found.next().filter(|(span, _)| span.start < line.end)?;
    let (mut mended, mut last, mut count) = (plain.as_bytes().to_vec(), first, 0);
    for (span, (.., plain)) in found {
        mended.extend_from_slice(&text[last.end as usize..span.start as usize]);
        mended.extend_from_slice(plain.as_bytes());
        (last, count) = (span, count + 1);
    }
    let advice =
        if plain.is_empty() { "remove it".to_owned() } else { format!("write '{plain}' in its place") };
    let mut error =
        Diagnostic::error(first, format!("{name} (U+{:04X}) is not valid in IR: {advice}", character as u32));
    if count > 0 {
        error = error.with_note(format!("the text has {count} more of such characters"));
    }
    Some(with_mended(error, first.to(last), mended))
}

/// For an error at an escape character. The fix takes out all the sequences that follow.
pub fn of_colours(text: &[u8], error: Span) -> Option<Diagnostic> {
    let coloured = Some(&text[error.start as usize..]).filter(|rest| rest.starts_with(b"\x1b"))?;
    let mended = irpad_source::without_escapes(coloured);
    let message =
        "a terminal colour code (ESC) is not valid in IR: remove the codes, or copy the text without colours";
    Some(with_mended(Diagnostic::error(error, message), error.to(Span::at(text.len())), mended))
}

fn with_mended(error: Diagnostic, span: Span, mended: Vec<u8>) -> Diagnostic {
    String::from_utf8(mended).into_iter().fold(error, |error, mended| error.with_fix(span, mended))
}

fn line_around(text: &[u8], span: Span) -> Span {
    let at = span.start as usize;
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    Span::new(start, memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length))
}

/// For an error at the start of a line that belongs to some other kind of text.
pub fn of_line(text: &[u8], error: &Diagnostic, in_function: bool) -> Option<Diagnostic> {
    let whole = line_around(text, error.span);
    let before = &text[whole.start as usize..error.span.start as usize];
    if !before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before).trim_ascii().is_empty() {
        return None;
    }
    let rest = &text[error.span.start as usize..];
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix.as_bytes()));
    let explained = |cause: &str| Diagnostic::error(error.span, format!("{}; {cause}", error.message));
    Some(explained(if starts(&["```", "~~~"]) {
        return Some(explained("this is a Markdown code fence, not IR: remove the line").with_fix(whole, ""));
    } else if starts(&["*** IR Dump"]) {
        return Some(explained("this is the heading of an IR dump: remove the line").with_fix(whole, ""));
    } else if starts(&["+", "-"]) && before.is_empty() || starts(&["diff --", "@@ "]) {
        "this line has a diff marker: paste the file itself, without the '+' and '-' column"
    } else if starts(&["<<<<<<<", "=======", ">>>>>>>"]) {
        "this is a merge conflict marker: resolve the conflict first"
    } else if starts(&["func.func", "llvm.func"]) {
        "this looks like MLIR, not LLVM IR: convert it with mlir-translate --mlir-to-llvmir"
    } else if starts(&["//"]) {
        "'//' starts a comment in C, not in LLVM IR, where ';' does; for C source, run clang -S -emit-llvm first"
    } else if starts(C_OPENINGS) && !in_function {
        "this looks like C or C++ source, not LLVM IR: compile it with clang -S -emit-llvm, and use the result"
    } else {
        return None;
    }))
}

#[rustfmt::skip]
const C_OPENINGS: &[&str] = &[
    "#include", "#define", "#pragma", "#if", "int ", "void ", "char ", "float ", "double ", "long ", "bool ",
    "unsigned ", "static ", "extern ", "const ", "struct ", "typedef ", "class ", "template", "namespace ", "using ",
];
