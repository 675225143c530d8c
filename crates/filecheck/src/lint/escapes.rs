//! Slips within a pattern: Perl's escapes, which in a POSIX regex match a plain letter, and C++'s attributes.

use irpad_source::{Diagnostic, Span};

use crate::parse::Cursor;

/// The letter, what Perl means by it, and how to say that outside and inside a bracket expression.
const ESCAPES: &[(u8, &str, Option<&str>, Option<&str>)] = &[
    (b'd', "a digit", Some("[0-9]"), Some("0-9")),
    (b'D', "a non-digit", Some("[^0-9]"), None),
    (b'w', "a word character", Some("[A-Za-z0-9_]"), Some("A-Za-z0-9_")),
    (b'W', "a non-word character", Some("[^A-Za-z0-9_]"), None),
    (b's', "white space", Some("[[:space:]]"), Some("[:space:]")),
    (b'S', "a non-space", Some("[^[:space:]]"), None),
    (b't', "a tab", Some("[[:blank:]]"), Some("[:blank:]")),
    (b'n', "a newline", Some("[[.newline.]]"), Some("[.newline.]")),
    (b'b', "a word boundary", None, None),
];

/// Looks into each `{{…}}` and `[[NAME:…]]` of a pattern.
pub fn lint(mut pattern: Cursor, lints: &mut Vec<Diagnostic>) {
    if memchr::memchr2(b'\\', b':', pattern.rest).is_none() {
        return;
    }
    while !pattern.is_empty() {
        if pattern.eat("{{") {
            regex(&mut pattern, "}}", lints);
        } else if pattern.eat("[[") {
            lints.extend(attribute(pattern));
            regex(&mut pattern, "]]", lints);
        } else {
            pattern.take(1);
        }
    }
}

/// For the text after a `[[`, if that is such as `gnu::cold]]`.
fn attribute(mut text: Cursor) -> Option<Diagnostic> {
    let brackets = Span::new(text.at - 2, text.at);
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let namespace = str::from_utf8(text.take_while(is_in_name).rest).ok()?;
    // A variable's name is in capitals as a rule, and its value may well start with a colon.
    let is_meant_as_text = namespace.bytes().any(|byte| byte.is_ascii_lowercase())
        && text.eat("::")
        && !text.take_while(is_in_name).is_empty()
        && (text.starts_with("]]") || text.starts_with("(") || text.starts_with(","));
    is_meant_as_text.then(|| {
        Diagnostic::warning(
            brackets,
            format!("this defines the variable `{namespace}`, and does not match the brackets as text"),
        )
        .with_note("to match a C++ attribute, write its opening brackets as `{{\\[\\[}}`")
        .with_fix(brackets, "{{\\[\\[}}")
    })
}

fn regex(text: &mut Cursor, closer: &str, lints: &mut Vec<Diagnostic>) {
    let mut depth = 0usize;
    while !text.is_empty() && !((depth == 0 || closer == "}}") && text.eat(closer)) {
        let start = text.at;
        match text.take(1).rest {
            b"[" => depth += 1,
            b"]" => depth = depth.saturating_sub(1),
            b"\\" if !text.is_empty() && (depth == 0 || !text.starts_with("]")) => {
                lints.extend(escape(Span::new(start, start + 2), text.take(1).rest[0], depth > 0));
            }
            _ => {}
        }
    }
}

fn escape(span: Span, letter: u8, is_in_brackets: bool) -> Option<Diagnostic> {
    let &(_, meaning, outside, inside) = ESCAPES.iter().find(|escape| escape.0 == letter)?;
    let (letter, also) = (char::from(letter), if is_in_brackets { " or a backslash" } else { "" });
    let lint = Diagnostic::warning(
        span,
        format!("`\\{letter}` matches the letter {letter}{also} here, not {meaning}"),
    );
    Some(match if is_in_brackets { inside } else { outside } {
        Some(replacement) => lint.with_fix(span, replacement),
        None => lint.with_note("FileCheck's regular expressions are POSIX's, not Perl's"),
    })
}
