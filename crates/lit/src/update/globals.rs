//! The lines outside functions that can be checked: variables, attribute groups and metadata.

use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{Scope, Space, is_name_char, is_number, leading, values};
use super::variables::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    Attributes,
    NumberedVariables,
    NamedVariables,
    Metadata,
}

/// Lines of output with their offsets. Two outputs share checks only if those agree too, as in the script.
pub type Definitions<'a> = Vec<(usize, &'a str)>;

impl Group {
    pub const ALL: [Self; 4] =
        [Self::Attributes, Self::NumberedVariables, Self::NamedVariables, Self::Metadata];
    pub const BEFORE_FUNCTIONS: [Self; 2] = [Self::NumberedVariables, Self::NamedVariables];
    pub const AFTER_FUNCTIONS: [Self; 2] = [Self::Attributes, Self::Metadata];

    pub fn definitions(self, output: &str) -> Definitions<'_> {
        let lines =
            output.split('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len() + 1), line)));
        lines.filter(|(_, line)| self.defines(line).is_some()).collect()
    }

    /// The name that a line of this group defines.
    fn defines(self, line: &str) -> Option<&str> {
        let (left, right) = line.split_once(" = ")?;
        let name = left.strip_prefix(match self {
            Self::Attributes => "attributes #",
            Self::Metadata => "!",
            _ => "@",
        })?;
        match self {
            Self::Attributes => {
                (is_number(name) && right.find('}') == right.len().checked_sub(1)).then_some(name)
            }
            Self::Metadata => is_number(name).then_some(left),
            Self::NumberedVariables => is_number(name).then_some(name),
            Self::NamedVariables => (!is_number(name)
                && name.chars().all(|c| is_name_char(c) || c == '"' || c == '\\'))
            .then_some(name),
        }
    }

    /// The definitions that checks so far refer to, directly or through one another.
    pub fn referenced<'a>(self, definitions: &Definitions<'a>, seen: &[Table]) -> Definitions<'a> {
        let space = match self {
            Self::Attributes => return Vec::new(),
            Self::Metadata => Space::Metadata,
            _ => Space::Global,
        };
        let lines: FxHashMap<&str, &str> =
            definitions.iter().filter_map(|&(_, line)| Some((self.defines(line)?, line))).collect();
        let mut pending: Vec<&str> = seen
            .iter()
            .flat_map(Table::keys)
            .filter(|key| key.0 == space)
            .map(|key| key.1.as_str())
            .collect();
        let mut reached = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if let Some(line) = lines.get(name)
                && reached.insert(name)
            {
                pending.extend(
                    values(line, Scope::Module).iter().filter(|v| v.kind.space == space).map(|v| v.name),
                );
            }
        }
        definitions
            .iter()
            .filter(|(_, line)| self.defines(line).is_some_and(|name| reached.contains(name)))
            .copied()
            .collect()
    }
}

/// Writes integer constants as FileCheck's hexadecimal numbers.
pub fn with_hex_numbers(line: &str) -> String {
    let mut previous = "";
    let words = line.split(' ').map(|word| {
        let before = std::mem::replace(&mut previous, word).trim_start_matches(['[', '<', '{', '(']);
        let digits = leading(word, |c| c.is_ascii_digit());
        match digits.parse::<u128>() {
            Ok(number) if before.strip_prefix('i').is_some_and(is_number) => {
                format!("[[#{number:#x}]]{}", &word[digits.len()..])
            }
            _ => word.into(),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Lets a check pass whatever the compiler's version and wherever the source file lay.
pub fn without_unstable_text(check: &str) -> String {
    let check = without_version(check).unwrap_or_else(|| check.into());
    without_folders(&check).unwrap_or(check)
}

/// `"Debian clang version 21.1 (…)"` becomes `"{{.*}}clang version {{.*}}"`.
fn without_version(check: &str) -> Option<String> {
    let (start, text) = check.split_once('"')?;
    let is_version = |&(at, word): &(usize, &str)| {
        text[at + word.len()..].starts_with(|c: char| c.is_ascii_digit() || c == '.')
    };
    let (at, word) = text.rmatch_indices(" version ").find(is_version)?;
    let program = text[..at]
        .rsplit(' ')
        .next()
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let rest = text[at + word.len()..].trim_start_matches(|c| c != '"' && c != ' ');
    let rest = rest.strip_prefix(" (").and_then(|note| Some(note.split_once(')')?.1)).unwrap_or(rest);
    Some(format!("{start}\"{{{{.*}}}}{program} version {{{{.*}}}}{rest}"))
}

fn without_folders(check: &str) -> Option<String> {
    let (start, rest) = check.split_once("!DIFile(filename: \"")?;
    let (file, rest) = rest.split_once("\", directory: \"")?;
    let (file, end) =
        (file.rsplit('/').next()?, rest.rsplit_once('"').filter(|(folder, _)| !folder.is_empty())?.1);
    Some(format!("{start}!DIFile(filename: \"{{{{.*}}}}{file}\", directory: {{{{.*}}}}{end}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_and_folders_are_left_open() {
        let unit = without_unstable_text(r#"producer: "Debian clang version 21.1.0git (abc def)", x: 1"#);
        assert_eq!(unit, r#"producer: "{{.*}}clang version {{.*}}", x: 1"#);
        let file = without_unstable_text(r#"!DIFile(filename: "a/b.c", directory: "/d")"#);
        assert_eq!(file, r#"!DIFile(filename: "{{.*}}b.c", directory: {{.*}})"#);
        assert_eq!(
            with_hex_numbers("@g = global [2 x i8] [i8 16, i8 -1]"),
            "@g = global [2 x i8] [i8 [[#0x10]], i8 -1]"
        );
    }
}
