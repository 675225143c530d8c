//! The substitutions that change a command's shape: `%if`, `DEFINE:` and `%(line)`.
//! Paths come later, word by word, so that a space or a quote in a folder's name does no harm.

use std::rc::Rc;

use crate::condition::{self, MAX_NESTING};

/// Definitions can double a command's length with each one.
const MAX_COMMAND_BYTES: usize = 1 << 20;
const MAX_DEFINITIONS: usize = 1000;

/// What LLVM's own lit configuration defines, as far as that does not depend on the build.
const STANDARD: [(&str, &str); 6] = [
    ("%ProtectFileCheckOutput", "env -u FILECHECK_OPTS"),
    ("%errc_ENOENT", "'No such file or directory'"),
    ("%errc_EISDIR", "'Is a directory'"),
    ("%llc_dwarf", "llc"),
    ("%lli", "lli"),
    ("%python", "python3"),
];

/// The `DEFINE:`s in force, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Definitions(Rc<Vec<(Rc<str>, Rc<str>)>>);

impl Definitions {
    pub fn define(&mut self, directive: &str) -> Result<(), String> {
        let (name, value) = name_and_value(directive)?;
        if self.0.iter().any(|(known, _)| **known == *name) {
            return Err(format!("'{name}' is already defined; use 'REDEFINE:' to change it"));
        } else if self.0.len() == MAX_DEFINITIONS {
            return Err(format!("a test may have at most {MAX_DEFINITIONS} definitions"));
        }
        Rc::make_mut(&mut self.0).push((name.into(), value.into()));
        Ok(())
    }

    pub fn redefine(&mut self, directive: &str) -> Result<(), String> {
        let (name, value) = name_and_value(directive)?;
        let old = Rc::make_mut(&mut self.0).iter_mut().find(|(known, _)| **known == *name);
        old.ok_or_else(|| format!("'{name}' is not defined; use 'DEFINE:' first"))?.1 = value.into();
        Ok(())
    }

    /// As in lit, each definition is applied once, the newest first, so a value can use only older ones.
    pub fn expand(&self, command: &str, has_feature: &dyn Fn(&str) -> bool) -> Result<String, String> {
        let mut command = choose_branches(&mut &*command, has_feature, 0)?;
        for (name, value) in self.0.iter().rev().map(|(name, value)| (&**name, &**value)).chain(STANDARD) {
            if !command.contains(name) {
                continue;
            } else if command.matches(name).count().saturating_mul(value.len()) > MAX_COMMAND_BYTES
                || command.len() > MAX_COMMAND_BYTES
            {
                return Err(format!("the command grows past the limit of {MAX_COMMAND_BYTES} bytes"));
            }
            command =
                command.split("%%").map(|part| part.replace(name, value)).collect::<Vec<_>>().join("%%");
        }
        Ok(command)
    }
}

fn name_and_value(directive: &str) -> Result<(&str, &str), String> {
    let (name, value) = directive.split_once('=').ok_or("expected a definition such as '%{name} = value'")?;
    let name = name.trim();
    let inner = name.strip_prefix("%{").and_then(|name| name.strip_suffix('}')).unwrap_or_default();
    let is_valid = inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && inner.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
    if is_valid {
        Ok((name, value.trim()))
    } else {
        Err(format!("expected a name such as '%{{name}}', not '{name}'"))
    }
}

/// Replaces `%(line)`, `%(line+N)` and `%(line-N)`.
pub fn line_numbers(text: &str, line: u32) -> String {
    let mut parts = text.split("%(line");
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let offset = part.split_once(')').and_then(|(offset, rest)| match offset.replace(' ', "") {
            offset if offset.is_empty() => Some((0, rest)),
            offset => Some((offset.parse::<i32>().ok().filter(|_| offset.starts_with(['+', '-']))?, rest)),
        });
        result += &match offset {
            Some((offset, rest)) => format!("{}{rest}", i64::from(line) + i64::from(offset)),
            None => format!("%(line{part}"),
        };
    }
    result
}

/// Resolves each `%if CONDITION %{ … %} %else %{ … %}`, up to the `%}` that closes the enclosing branch.
fn choose_branches(
    rest: &mut &str,
    has_feature: &dyn Fn(&str) -> bool,
    depth: usize,
) -> Result<String, String> {
    if depth > MAX_NESTING {
        return Err(format!("'%if' is nested more than {MAX_NESTING} deep"));
    }
    let mut result = String::new();
    while let Some(at) = rest.find('%') {
        result += &rest[..at];
        *rest = &rest[at..];
        if let Some(after) = rest.strip_prefix("%}").filter(|_| depth > 0) {
            *rest = after;
            return Ok(result);
        } else if let Some(after) = rest.strip_prefix("%if ") {
            let (condition, after) = after.split_once("%{").ok_or("expected '%{' after '%if'")?;
            *rest = after;
            let (then, mut otherwise) = (choose_branches(rest, has_feature, depth + 1)?, String::new());
            if let Some(after) = rest.trim_start().strip_prefix("%else") {
                *rest = after.trim_start().strip_prefix("%{").ok_or("expected '%{' after '%else'")?;
                otherwise = choose_branches(rest, has_feature, depth + 1)?;
            }
            result += &if condition::holds(condition, has_feature)? { then } else { otherwise };
        } else {
            let (percent, after) = rest.split_at(if rest.starts_with("%%") { 2 } else { 1 });
            result += percent;
            *rest = after;
        }
    }
    if depth > 0 { Err("expected '%}' to end the branch of '%if'".into()) } else { Ok(result + *rest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_sees_the_latest_value_of_an_older_definition() {
        let mut definitions = Definitions::default();
        definitions.define("%{flag} =").unwrap();
        definitions.define("%{run} = opt %{flag} %%{flag}").unwrap();
        definitions.redefine("%{flag} = -S").unwrap();
        assert_eq!(definitions.expand("%{run} %s", &|_| false).unwrap(), "opt -S %%{flag} %s");
    }

    #[test]
    fn branches_nest() {
        let expand = |command| Definitions::default().expand(command, &|name| name == "a");
        assert_eq!(expand("x%if a %{1%if b %{2%} %else %{3%}%} %else %{4%} y").unwrap(), "x13 y");
        assert!(expand("%if a %{ b").is_err());
    }

    #[test]
    fn growth_is_bounded() {
        let mut definitions = Definitions::default();
        (1..60).for_each(|n| definitions.define(&format!("%{{d{n}}} = %{{d{0}}}%{{d{0}}}", n - 1)).unwrap());
        assert!(definitions.expand("%{d59}", &|_| false).unwrap_err().contains("limit"));
    }
}
