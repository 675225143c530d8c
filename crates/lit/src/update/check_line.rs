//! Recognises the checks that a test already has.

use rustc_hash::FxHashMap;

use super::values::{is_name_char, leading};

pub struct CheckLine<'a> {
    pub prefix: &'a str,
    /// Such as `-NEXT`, or empty.
    pub suffix: &'a str,
    pub pattern: &'a str,
}

impl<'a> CheckLine<'a> {
    /// Any comment with a colon qualifies; its prefix says whether it is a check.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let comment = line.strip_prefix("//").or(line.strip_prefix([';', '#']))?;
        let (word, pattern) = comment.trim_start().split_once(':')?;
        let suffixes = ["-NEXT", "-NOT", "-DAG", "-LABEL", "-SAME", "-EMPTY"];
        let suffix = suffixes.into_iter().find(|suffix| word.ends_with(suffix)).unwrap_or_default();
        Some(Self { prefix: &word[..word.len() - suffix.len()], suffix, pattern: pattern.trim() })
    }

    /// Also without `-COUNT-2` and `{LITERAL}`, which the script takes for a part of some other prefix.
    pub fn bare_prefix(&self) -> &'a str {
        let prefix = self.prefix.trim_end_matches("{LITERAL}");
        prefix.split_once("-COUNT-").map_or(prefix, |(prefix, _)| prefix)
    }

    /// Whether it has the form of an update's check of a variable, an attribute group or a metadata node.
    pub fn is_of_definition(&self) -> bool {
        let starts = ["@", "attributes #", "[[", "!"];
        self.suffix.is_empty()
            && self.pattern.contains(" = ")
            && starts.iter().any(|start| self.pattern.starts_with(start))
    }

    /// The function that a label such as `define {{[^@]+}}@f(`, `f:` or `'f'` names.
    pub fn function(&self) -> Option<&'a str> {
        let mut names =
            self.pattern.split('@').skip(1).map(|rest| leading(rest.trim_start_matches('"'), is_name_char));
        let bare = self.pattern.strip_suffix([':', '\'']).map(|name| name.trim_start_matches('\''));
        names.find(|name| !name.is_empty()).or(bare)
    }
}

/// The patterns that check each function's body, by function and prefix.
pub type OldChecks<'a> = FxHashMap<(&'a str, &'a str), Vec<&'a str>>;

pub fn old_checks<'a>(lines: &[&'a str]) -> OldChecks<'a> {
    let (mut checks, mut current) = (OldChecks::default(), None::<(&str, &str)>);
    for line in lines {
        let check = CheckLine::parse(line);
        current = current.filter(|(_, prefix)| check.as_ref().is_some_and(|check| check.prefix == *prefix));
        match (check, current) {
            (Some(check), _) if check.suffix == "-LABEL" => {
                current = check.function().map(|name| (name, check.prefix))
            }
            (Some(check), Some(key)) if check.suffix != "-SAME" => {
                checks.entry(key).or_default().push(check.pattern)
            }
            _ => {}
        }
    }
    checks
}
