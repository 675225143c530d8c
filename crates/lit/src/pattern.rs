//! The regular expressions that users give lit and its scripts, which are Python's, on irpad's own matcher.

use std::ops::Range;

use irpad_regex::{Case, Matcher, Regex};
use irpad_source::Fuel;

/// What Python and POSIX share, plus `\d`, `\s`, `\w`, their negations and `(?:`.
pub struct Pattern {
    pub source: String,
    regex: Regex,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        let regex = posix(source)
            .and_then(|posix| Regex::new(posix.as_bytes(), Case::Exact).map_err(|e| e.to_string()));
        let regex = regex.map_err(|cause| format!("cannot read the pattern '{source}': {cause}"))?;
        Ok(Self { source: source.into(), regex })
    }

    /// A feature's name, in which `{{…}}` holds a pattern.
    pub fn of_feature(feature: &str) -> Result<Self, String> {
        let parts = feature.split("{{").flat_map(|part| part.split("}}"));
        let literal = |text: &str| text.replace('.', r"\.").replace('+', r"\+");
        let parts =
            parts.enumerate().map(|(at, part)| if at % 2 == 0 { literal(part) } else { format!("({part})") });
        Self::new(&format!("^{}$", parts.collect::<String>()))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        // With no back-references, matching is linear and needs no limit.
        let found =
            Matcher::default().find(&self.regex, text.as_bytes(), &mut Fuel::new(u64::MAX)).ok()??;
        Some(text.floor_char_boundary(found.start)..text.ceil_char_boundary(found.end))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

fn posix(python: &str) -> Result<String, String> {
    let (mut result, mut in_brackets) = (String::new(), false);
    let python = python.replace("(?:", "(");
    let mut chars = python.chars();
    while let Some(c) = chars.next() {
        let Some(escaped) = (c == '\\').then(|| chars.next()).flatten() else {
            in_brackets = if in_brackets { c != ']' } else { c == '[' };
            result.push(c);
            continue;
        };
        let class = match escaped.to_ascii_lowercase() {
            'd' => "[:digit:]",
            's' => "[:space:]",
            'w' => "[:alnum:]_",
            _ => "",
        };
        result += &match (class.is_empty(), in_brackets, escaped.is_ascii_uppercase()) {
            (false, false, negated) => format!("[{}{class}]", if negated { "^" } else { "" }),
            (false, true, false) => class.into(),
            _ if escaped.is_ascii_alphanumeric() => {
                return Err(format!("'\\{escaped}' is not available in irpad"));
            }
            (_, true, _) => format!("[.{escaped}.]"),
            _ => format!("\\{escaped}"),
        };
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pythons_classes_are_understood() {
        assert_eq!(Pattern::new(r"(?:a|b)\d+[\w\-]\S\.").unwrap().find("xb12-z."), Some(1..7));
        assert!(Pattern::new(r"\bx").is_err_and(|error| error.contains("'\\b' is not available")));
    }

    #[test]
    fn a_feature_matches_whole() {
        let pattern = Pattern::of_feature("target={{x86|arm}}-a.b").unwrap();
        assert!(
            pattern.is_in("target=arm-a.b")
                && !pattern.is_in("target=arm-a.bc")
                && !pattern.is_in("target=arm-axb")
        );
    }
}
