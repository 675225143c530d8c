//! Adds a check for one line of output.

use std::ops::Range;

use irpad_source::{Fix, Span};
use rustc_hash::FxHashMap;

use super::names::variables_in;
use super::outputs::split_header;
use super::values::{Scope, Space, is_number, values};
use super::variables::{escape_braces, variable_name};

/// A directive that FileCheck matched.
#[derive(Clone, Copy, Debug)]
pub struct Matched {
    /// In the test; any part of the directive's line will do.
    pub directive: Span,
    /// In the output.
    pub found: Span,
}

/// The edit that makes `test` check the line of `output` that holds `offset`. None if the line is blank or a
/// directive matches in it already.
///
/// `output` is the text that the matches refer to. The check goes where the order of matches needs it, which is
/// inside the same function of the test where possible. It uses the variables that earlier checks have bound.
pub fn add_check(test: &str, prefix: &str, matched: &[Matched], output: &str, offset: usize) -> Option<Fix> {
    let line = line_at(output, offset);
    let code = without_block_comment(&output[line.clone()]);
    let (before, after): (Vec<&Matched>, Vec<_>) =
        matched.iter().partition(|m| m.found.end as usize <= line.start);
    if code.trim().is_empty() || after.iter().any(|m| (m.found.start as usize) < line.end) {
        return None;
    }
    let earliest = before.iter().map(|m| line_at(test, m.directive.start as usize).end).max();
    let latest =
        after.iter().map(|m| line_at(test, m.directive.start as usize).start).min().unwrap_or(test.len());
    let function = function_at(output, line.start);
    let in_function: Vec<&Matched> = matched
        .iter()
        .filter(|m| function.as_ref().is_some_and(|(_, range)| range.contains(&(m.found.start as usize))))
        .collect();
    let is_first = !in_function.iter().any(|m| m.found.end as usize <= line.start);

    let mut checks = Vec::new();
    let label = function.as_ref().filter(|_| is_first).map(|(name, _)| format!("{prefix}-LABEL: @{name}("));
    checks.extend(label);
    if split_header(code).is_none() {
        let previous_end = before.iter().map(|m| m.found.end as usize).max().filter(|_| checks.is_empty());
        let is_next = previous_end.is_some_and(|end| output[end..line.start].matches('\n').count() == 1);
        let pattern = pattern(code.trim(), &bindings(test, output, &in_function, line.start));
        checks.push(format!("{prefix}{}: {pattern}", if is_next { "-NEXT" } else { "" }));
    }

    let header = function.filter(|_| is_first).and_then(|(name, _)| header_end(test, name));
    let header = header.filter(|&at| earliest <= Some(at) && at <= latest);
    Some(insert(test, header.or(earliest), latest, &checks))
}

/// Puts the checks on new lines: after the line that ends at `after`, or else before offset `before`.
fn insert(test: &str, after: Option<usize>, before: usize, checks: &[String]) -> Fix {
    let marker = crate::Script::parse(test).comment_marker;
    let marker = if marker.is_empty() { ";" } else { &marker };
    let newline = if test.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = checks.iter().map(|check| format!("{marker} {check}")).collect::<Vec<_>>().join(newline);
    match after.or((before == test.len() && !test.ends_with('\n')).then_some(before)) {
        Some(at) => Fix { span: Span::at(at), replacement: format!("{newline}{lines}") },
        None => Fix { span: Span::at(before), replacement: format!("{lines}{newline}") },
    }
}

/// Without its ending.
fn line_at(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    start..start + text[start..].lines().next().unwrap_or_default().len()
}

/// The order of a block's predecessors is not worth a check.
fn without_block_comment(line: &str) -> &str {
    line.split_once("; preds = ").map_or(line, |(label, _)| label)
}

/// The name and extent of the function in which a line starts.
fn function_at(output: &str, line_start: usize) -> Option<(&str, Range<usize>)> {
    let mut earlier = output[..line_at(output, line_start).end].rsplit('\n').enumerate();
    let (_, header) =
        earlier.find(|&(back, line)| split_header(line).is_some() || (back > 0 && line.trim_end() == "}"))?;
    let start = header.as_ptr().addr() - output.as_ptr().addr();
    Some((
        split_header(header)?.1,
        start..output[start..].find("\n}").map_or(output.len(), |end| start + end + 2),
    ))
}

/// Where the line that opens a function's body ends.
fn header_end(test: &str, function: &str) -> Option<usize> {
    let mut lines =
        test.lines().skip_while(|line| split_header(line).is_none_or(|(_, name, _)| name != function));
    let line = lines.find(|line| line.contains('{'))?;
    Some(line.as_ptr().addr() - test.as_ptr().addr() + line.len())
}

#[derive(Default)]
struct Bindings<'a> {
    /// For a value's name, the variable that holds it with its `%`.
    of_value: FxHashMap<&'a str, &'a str>,
    taken: Vec<&'a str>,
}

/// Reads bindings off checks of the form `[[X:%.*]] = …` that matched before `end`.
fn bindings<'a>(test: &'a str, output: &'a str, matched: &[&Matched], end: usize) -> Bindings<'a> {
    let mut bindings = Bindings::default();
    for m in matched {
        let check = &test[line_at(test, m.directive.start as usize)];
        let value = output[line_at(output, m.found.start as usize)]
            .trim_start()
            .strip_prefix('%')
            .and_then(|line| line.split_once(" = "));
        for (range, name) in variables_in(check) {
            bindings.taken.push(name);
            let is_result = check[range.clone()].contains(":%") && check[range.end..].starts_with(" = ");
            bindings.of_value.extend(
                value.filter(|_| is_result && m.found.end as usize <= end).map(|(value, _)| (value, name)),
            );
        }
    }
    bindings
}

fn pattern(code: &str, bindings: &Bindings) -> String {
    let escape = |text: &str| escape_braces(text).replace("[[", r"{{\[\[}}");
    let (mut result, mut done) = (String::new(), 0);
    for value in
        values(code, Scope::Function { has_blocks: false }).iter().filter(|v| v.kind.space == Space::Local)
    {
        let replacement = match bindings.of_value.get(value.name) {
            _ if value.range.start == 0 && code[value.range.end..].starts_with(" = ") => {
                let mut name = variable_name(value.name, value.kind.stem, "");
                while bindings.taken.contains(&name.as_str()) {
                    name.push('_');
                }
                format!("[[{name}:%.*]]")
            }
            Some(variable) => format!("[[{variable}]]"),
            None if is_number(value.name) => "{{%[0-9]+}}".into(),
            None => continue,
        };
        result.extend([escape(&code[done..value.range.start]), replacement]);
        done = value.range.end;
    }
    result + &escape(&code[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str =
        "@g = global [[1 x i8]]\n\ndefine i8 @f(i8 %a) {\n  %1 = add i8 %a, %0\n  ret i8 %1\n}\n";

    fn click(test: &str, matches: &[(&str, &str)], line: &str) -> Option<String> {
        let span = |text: &str, part: &str| text.find(part).map(|at| Span::new(at, at + part.len())).unwrap();
        let matched: Vec<_> = matches
            .iter()
            .map(|(d, f)| Matched { directive: span(test, d), found: span(OUTPUT, f) })
            .collect();
        let fix = add_check(test, "CHECK", &matched, OUTPUT, OUTPUT.find(line).unwrap())?;
        Some([&test[..fix.span.start as usize], &fix.replacement, &test[fix.span.end as usize..]].concat())
    }

    #[test]
    fn clicks_build_up_a_functions_checks() {
        let first = click("define i8 @f(i8 %a) {\n}\n", &[], "add").unwrap();
        let checks =
            "define i8 @f(i8 %a) {\n; CHECK-LABEL: @f(\n; CHECK: [[TMP1:%.*]] = add i8 %a, {{%[0-9]+}}\n";
        assert_eq!(first, format!("{checks}}}\n"));
        let matches = [("CHECK-LABEL", "@f("), ("CHECK:", "%1 = add i8 %a, %0")];
        assert_eq!(
            click(&first, &matches, "ret").unwrap(),
            format!("{checks}; CHECK-NEXT: ret i8 [[TMP1]]\n}}\n")
        );
        let global = "define i8 @f(i8 %a) {\n; CHECK: @g = global {{\\[\\[}}1 x i8]]\n; CHECK-LABEL";
        assert!(click(&first, &matches, "@g").unwrap().starts_with(global));
        assert_eq!(click(&first, &matches, "add"), None);
    }

    #[test]
    fn other_languages_keep_their_comments() {
        assert_eq!(click("// RUN: x", &[], "define").unwrap(), "// RUN: x\n// CHECK-LABEL: @f(");
    }
}
