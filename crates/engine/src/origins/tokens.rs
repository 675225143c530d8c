//! The words of one line of printed IR, and which of them are metadata and attributes.

use std::ops::Range;

use irpad_ir::AttrKind;

/// A name with its sigil, a number, a keyword, a string, or one sign. Blanks are left out.
pub fn tokens(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"%@!#$._-".contains(byte);
    let (bytes, mut at) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        at += bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let start = at;
        at += bytes[at..].iter().take_while(|byte| is_word(byte)).count();
        if bytes.get(at) == Some(&b'"') {
            at = memchr::memchr(b'"', &bytes[at + 1..]).map_or(bytes.len(), |length| at + length + 2);
        }
        at = at.max(start + 1);
        Some(start..at)
    })
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The sigil and the digits of `%5`, `!5` or `#5`: a number that the printer chose.
pub fn numbered(word: &str) -> Option<(char, &str)> {
    let digits = word.strip_prefix(['%', '!', '#']).filter(|digits| is_number(digits))?;
    Some((word.chars().next()?, digits))
}

/// Whether all of a line is metadata or attributes.
pub fn is_annotation(line: &str) -> bool {
    ["!", "attributes #", "; Function Attrs:", "#dbg_"]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}

/// The metadata and attributes within a line, each with the blank or comma before it.
pub fn annotations(line: &str) -> Vec<Range<usize>> {
    let tokens: Vec<_> = tokens(line).take_while(|token| &line[token.clone()] != ";").collect();
    let word = |index: usize| tokens.get(index).map_or("", |token| &line[token.clone()]);
    let (mut found, mut index, mut is_call) = (Vec::<Range<usize>>::new(), 1, false);
    while index < tokens.len() {
        is_call |= matches!(word(index - 1), "call" | "invoke" | "callbr" | "define" | "declare");
        let follows_comma = word(index - 1) == ",";
        let last = match (word(index), word(index + 1)) {
            (kind, node) if kind.starts_with('!') && matches!(numbered(node), Some(('!', _))) => {
                Some(index + 1)
            }
            (group, _) if matches!(numbered(group), Some(('#', _))) => Some(index),
            (keyword, _) if !is_call || follows_comma || AttrKind::from_keyword(keyword).is_none() => None,
            ("align", bytes) if is_number(bytes) => Some(index + 1),
            (_, "(") => closing(index + 1..tokens.len(), word),
            _ => Some(index),
        };
        if let Some(last) = last {
            let before = &tokens[index - 1];
            let start = if follows_comma { before.start } else { before.end };
            let start =
                found.pop_if(|previous| previous.end == start).map_or(start, |previous| previous.start);
            found.push(start..tokens[last].end);
        }
        index = last.unwrap_or(index) + 1;
    }
    found
}

/// The token that closes the parenthesis at the start of `indices`, or else the last.
fn closing<'a>(indices: Range<usize>, word: impl Fn(usize) -> &'a str) -> Option<usize> {
    let mut depth = 0;
    let closes = |&index: &usize| {
        depth += i32::from(word(index) == "(") - i32::from(word(index) == ")");
        depth == 0
    };
    indices.clone().find(closes).or(indices.last())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_metadata_and_attributes_are_annotations() {
        for (line, terse) in [
            ("  %v = load i8, ptr %p, align 1, !tbaa !3, !dbg !12", "  %v = load i8, ptr %p, align 1"),
            (
                "define dso_local noundef range(i8 0, 2) i8 @f(ptr noalias align 4 captures(none) %p) #0 !dbg !5 {",
                "define dso_local i8 @f(ptr %p) {",
            ),
            (
                "  call void @g(ptr byval({ i8 }) %p, metadata !\"eq\") #12",
                "  call void @g(ptr %p, metadata !\"eq\")",
            ),
            ("  call void @g(metadata !1, metadata !2)", "  call void @g(metadata !1, metadata !2)"),
            ("@s = constant [9 x i8] c\"a #0 !b !1\", !dbg !0", "@s = constant [9 x i8] c\"a #0 !b !1\""),
            ("  %a = alloca inalloca i8, align 1 ; cold #1", "  %a = alloca inalloca i8, align 1 ; cold #1"),
            ("cold:", "cold:"),
            ("call range(é \"", "call"),
        ] {
            let mut left = line.to_owned();
            annotations(line).into_iter().rev().for_each(|range| left.replace_range(range, ""));
            assert_eq!(left, terse);
        }
    }
}
