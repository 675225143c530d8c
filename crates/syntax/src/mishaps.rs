//! Text that is not quite IR because of how it was copied or saved. The parser's first error on such a text
//! names a symptom; these name the cause.

use irpad_source::{Diagnostic, Span};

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

/// For an error at a character that only looks like IR's.
pub fn of_character(text: &[u8], span: Span) -> Option<Diagnostic> {
    let character = std::str::from_utf8(&text[span.range()]).ok()?.chars().next()?;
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
    let advice =
        if plain.is_empty() { "remove it".to_owned() } else { format!("write '{plain}' in its place") };
    let message = format!("{name} (U+{:04X}) is not valid in IR: {advice}", character as u32);
    Some(Diagnostic::error(span, message).with_fix(span, plain))
}

/// For an error on a line that belongs to some other kind of text.
pub fn of_line(text: &[u8], error: Span) -> Option<Diagnostic> {
    let at = error.start as usize;
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    let line = String::from_utf8_lossy(&text[start..end]);
    let line = line.trim_start_matches('\u{feff}');
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.trim_start().starts_with(prefix));
    let whole = Span::new(start, end);
    let cause = if starts(&["```", "~~~"]) {
        let message = "this is a Markdown code fence, not IR: remove the line";
        return Some(Diagnostic::error(whole, message).with_fix(whole, ""));
    } else if line.starts_with(['+', '-']) && at == start || starts(&["diff --", "@@ "]) {
        "this line has a diff marker: paste the file itself, without the '+' and '-' column"
    } else if starts(&["<<<<<<<", "=======", ">>>>>>>"]) {
        "this is a merge conflict marker: resolve the conflict first"
    } else if starts(&["func.func", "llvm.func", "module {", "module attributes"]) {
        "this looks like MLIR, not LLVM IR: convert it with mlir-translate --mlir-to-llvmir"
    } else if starts(&["//"]) {
        "'//' starts a comment in C, not in LLVM IR, where ';' does; for C source, run clang -S -emit-llvm first"
    } else if starts(C_OPENINGS) && text[start..at].trim_ascii().len() <= 3 {
        "this looks like C or C++ source, not LLVM IR: compile it with clang -S -emit-llvm, and use the result"
    } else if starts(&["*** IR Dump"]) {
        "this is the heading of an IR dump: remove it, or start it with ';'"
    } else {
        return None;
    };
    Some(Diagnostic::error(whole, cause))
}

#[rustfmt::skip]
const C_OPENINGS: &[&str] = &[
    "#include", "#define", "#pragma", "#if", "int ", "void ", "char ", "float ", "double ", "long ", "bool ",
    "unsigned ", "static ", "extern ", "const ", "struct ", "typedef ", "class ", "template", "namespace ", "using ",
];
