//! Cuts what an analysis prints into functions, as `update_analyze_test_checks.py` does.

use super::options::Options;
use super::outputs::{Function, filtered};
use super::values::{is_name_char, leading};
use super::variables::escape_brackets;

const OF_ANALYSIS: &str = "Printing analysis ";
/// What starts a function's part of the output. In the debug output of a loop pass, each loop has a part.
const HEADINGS: [&str; 4] = [
    OF_ANALYSIS,
    "LV: Checking a loop in ",
    "LDist: Checking a loop in ",
    "HashRecognize: Checking a loop in ",
];

pub fn heading(output: &str) -> Option<&'static str> {
    HEADINGS.into_iter().find(|heading| output.contains(heading))
}

pub fn functions(output: &str, options: &Options) -> Vec<(String, Function)> {
    let Some(heading) = heading(output) else { return Vec::new() };
    let function = |part: &str| {
        let mut lines = part.lines();
        let name = function_name(lines.next()?, heading)?;
        let body = filtered(lines.map(String::from).collect(), options, None);
        let body = body.iter().enumerate().map(|(index, line)| escape(&tidy(line, index == 0)));
        Some((name.to_owned(), Function::of_body(body.collect())))
    };
    output.split(heading).skip(1).filter_map(function).collect()
}

/// The title is `'Cost Model Analysis' for function 'f':`, or for a loop `'f' from a.c:1:2`.
fn function_name<'a>(title: &'a str, heading: &str) -> Option<&'a str> {
    let quoted = if heading == OF_ANALYSIS { title.split_once("' for function ")?.1 } else { title };
    let (name, _) = quoted.strip_prefix('\'')?.split_once('\'')?;
    name.chars().all(is_name_char).then_some(name)
}

/// Makes each run of spaces one, but for the indentation. `scrub_body` in the script.
fn tidy(line: &str, is_first: bool) -> String {
    let mut indentation = leading(line, |c| c == ' ' || c == '\t');
    let rest = &line[indentation.len()..];
    // The script's pattern also takes the indentation of a word of one character.
    if matches!(rest.chars().nth(1), Some(' ' | '\t')) {
        indentation = &indentation[..indentation.len().min(usize::from(is_first))];
    }
    let width = indentation.chars().fold(0, |width, c| if c == '\t' { width / 2 * 2 + 2 } else { width + 1 });
    let words = Vec::from_iter(rest.split([' ', '\t']).filter(|word| !word.is_empty()));
    if words.is_empty() { String::new() } else { " ".repeat(width) + &words.join(" ") }
}

/// Nested recurrences open with a run of braces, which FileCheck would take for the start of a regular expression.
/// The script escapes closing ones too, in a form that FileCheck cannot read.
fn escape(line: &str) -> String {
    let (mut result, mut rest) = (String::new(), line);
    while let Some(at) = rest.find("{{") {
        let count = leading(&rest[at..], |c| c == '{').len();
        result.extend([&rest[..at], "{{", &r"\{".repeat(count), "}}"]);
        rest = &rest[at + count..];
    }
    escape_brackets(&(result + rest))
}
