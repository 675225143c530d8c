//! Finds the names and numbers in a line of IR that become FileCheck variables.
//!
//! This is a scan of text and not of tokens, because the script's is: a name counts only before certain
//! characters, and what follows a value counts as the start of a line. Tests in LLVM's tree show both.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Values, blocks and types.
    Local,
    Global,
    Attributes,
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub space: Space,
    /// What a numbered value's variable starts with.
    pub stem: &'static str,
    /// The variable's pattern.
    pub pattern: &'static str,
}

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub kind: Kind,
    /// `lead`, `name` and `trail` together.
    pub range: Range<usize>,
    pub lead: &'a str,
    pub name: &'a str,
    pub trail: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Blocks are told from values since version 5.
    Function { has_blocks: bool },
    /// A line outside functions, where named values stay as they are.
    Module,
}

const BLOCK: Kind = Kind { space: Space::Local, stem: "BB", pattern: ".*" };
const LOCAL: Kind = Kind { space: Space::Local, stem: "TMP", pattern: ".*" };
const ATTRIBUTES: Kind = Kind { space: Space::Attributes, stem: "ATTR", pattern: "[0-9]+" };
const GLOBAL: Kind = Kind { space: Space::Global, stem: "GLOB", pattern: "[0-9]+" };
const NAMED_GLOBAL: Kind = Kind {
    space: Space::Global,
    stem: "GLOBNAMED",
    pattern: r#"[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*"#,
};
const METADATA: Kind = Kind { space: Space::Metadata, stem: "META", pattern: "![0-9]+" };

/// The attachments whose variables have stems of their own.
const ATTACHMENTS: [(&str, &str); 8] = [
    ("!dbg ", "DBG"),
    ("!DIAssignID ", "DIASSIGNID"),
    ("!prof ", "PROF"),
    ("!tbaa ", "TBAA"),
    ("!tbaa.struct ", "TBAA_STRUCT"),
    ("!range ", "RNG"),
    ("!llvm.loop ", "LOOP"),
    ("!llvm.access.group ", "ACC_GRP"),
];

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_$.-".contains(c)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The start of `text` in which every character passes the test.
pub fn leading(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

pub fn values(line: &str, scope: Scope) -> Vec<Value<'_>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, c) in line.char_indices() {
        let may_start = at == start || (at > start && "l%#@!, (".contains(c));
        if let Some(value) = may_start.then(|| value_at(line, at, at == start, scope)).flatten() {
            start = value.range.end + 1;
            found.push(value);
        }
    }
    found
}

fn value_at(line: &str, at: usize, is_start: bool, scope: Scope) -> Option<Value<'_>> {
    let text = &line[at..];
    let form = |kind: Kind, lead: &str, trail: &str| {
        let rest = text.strip_prefix(lead)?;
        let name = match kind.space {
            Space::Local => leading(rest, is_name_char),
            Space::Metadata => &rest[..1 + digits(rest.strip_prefix('!')?)?.len()],
            _ if kind == NAMED_GLOBAL => leading(rest, |c| is_name_char(c) || c == '"' || c == '\\'),
            _ => digits(rest)?,
        };
        let after = rest[name.len()..].strip_prefix(trail)?;
        let is_whole =
            !name.is_empty() && after.chars().next().is_none_or(|c| c.is_whitespace() || ",()}".contains(c));
        let end = line.len() - after.len();
        let (lead, trail) = (&text[..lead.len()], &line[end - trail.len()..end]);
        is_whole.then_some(Value { kind, range: at..end, lead, name, trail })
    };
    let when = |applies: bool, kind, lead, trail| if applies { form(kind, lead, trail) } else { None };
    let (in_function, has_blocks) = (scope != Scope::Module, scope == Scope::Function { has_blocks: true });
    let attachment = || {
        let rest = text.strip_prefix('!').filter(|_| in_function)?;
        let known = ATTACHMENTS.iter().find_map(|&(lead, stem)| form(Kind { stem, ..METADATA }, lead, ""));
        let name = leading(rest, |c| c.is_ascii_lowercase() || c == '.');
        known.or_else(|| form(METADATA, text.get(..name.len() + 2).filter(|lead| lead.ends_with(' '))?, ""))
    };
    when(has_blocks, BLOCK, "label %", "")
        .or_else(|| when(has_blocks && is_start, BLOCK, "", ":"))
        .or_else(|| when(in_function, LOCAL, "%", ""))
        .or_else(|| when(in_function, ATTRIBUTES, "#", ""))
        .or_else(|| when(is_start, ATTRIBUTES, "attributes #", ""))
        .or_else(|| form(GLOBAL, "@", ""))
        .or_else(|| when(in_function && is_start, NAMED_GLOBAL, "@", ""))
        .or_else(attachment)
        .or_else(|| when(is_start || !in_function, METADATA, "", ""))
        .or_else(|| [",", " ", "("].into_iter().find_map(|lead| when(in_function, METADATA, lead, "")))
}

fn digits(text: &str) -> Option<&str> {
    Some(leading(text, |c| c.is_ascii_digit())).filter(|digits| !digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &str, scope: Scope) -> String {
        values(line, scope).iter().map(|value| format!("{}:{} ", value.kind.stem, value.name)).collect()
    }

    #[test]
    fn each_kind_is_found() {
        let line = "%a.b = invoke @f(@1, [%x]) #2 to label %3, !dbg !4, !a.b !5, !x_y !6";
        let scope = Scope::Function { has_blocks: true };
        assert_eq!(found(line, scope), "TMP:a.b GLOB:1 ATTR:2 BB:3 DBG:!4 META:!5 META:!6 ");
        assert_eq!(found("!0 = !{!1, ptr @g, %t @2}", Scope::Module), "META:!0 META:!1 GLOB:2 ");
    }
}
