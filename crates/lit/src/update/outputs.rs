//! What each prefix can check: the functions and globals on which all its `RUN:` lines agree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{Definitions, Group};
use super::options::{Filter, Options};
use super::runs::Run;
use super::style::Style;
use super::tbaa::{TypeNames, type_names};
use super::values::{Scope, Space, is_name_char, is_number, leading, values};
use super::variables::{escape_braces, without_comment};
use super::{analysis, assembly, x86};
use crate::Pattern;

/// The parts of a printed function that the options ask to check. Only IR has more than a body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    /// From its `; Function Attrs:` comment.
    pub attributes: String,
    /// Between `define` and the name.
    pub result: String,
    /// Whether its name is printed in quotes.
    pub is_quoted: bool,
    /// From the `(` to the `{`, or just the `(`.
    pub signature: String,
    pub body: Vec<String>,
}

/// In a body, this stands for lines that are left out. Like any comment, it lets the next check skip lines.
const GAP: &str = ";";

#[derive(Default)]
pub struct Prefix<'a> {
    /// A function is `None` where lines with this prefix differ on it.
    pub functions: FxHashMap<String, Option<Function>>,
    pub order: Vec<String>,
    pub globals: FxHashMap<Group, Option<Definitions<'a>>>,
    pub tbaa_types: TypeNames<'a>,
}

pub struct Outputs<'a> {
    pub runs: &'a [Run],
    /// For each run, the functions that it prints.
    pub printed: Vec<Vec<String>>,
    pub prefixes: FxHashMap<&'a str, Prefix<'a>>,
}

impl<'a> Outputs<'a> {
    pub fn collect(runs: &'a [Run], options: &Options) -> Result<Self, String> {
        let mut prefixes: FxHashMap<&str, Prefix> = FxHashMap::default();
        let mut printed = Vec::new();
        for run in runs {
            let functions = match (run.target, options.style) {
                (Some(target), _) => assembly::functions(&run.output, target, options),
                (_, Style::Analysis) => analysis::functions(&run.output, options),
                _ => with_values_replaced(functions(&run.output, options), &options.replace_values)?,
            };
            let names: FxHashSet<&String> = functions.iter().map(|(name, _)| name).collect();
            for name in &run.prefixes {
                let is_first_use = !prefixes.contains_key(name.as_str());
                let prefix = prefixes.entry(name).or_default();
                for (name, function) in &functions {
                    prefix.add(name, function, is_first_use, options.style);
                }
                for (_, missing) in prefix.functions.iter_mut().filter(|(name, _)| !names.contains(name)) {
                    *missing = None;
                }
                if is_first_use && options.version >= 6 {
                    prefix.tbaa_types = type_names(&run.output);
                }
                for group in Group::ALL {
                    let new = group.definitions(&run.output);
                    // A line's last prefix has no other to fall back on, so there the last output wins.
                    let differs = prefix.globals.get(&group).is_some_and(|old| old.as_ref() != Some(&new));
                    prefix
                        .globals
                        .insert(group, (!differs || run.prefixes.last() == Some(name)).then_some(new));
                }
            }
            printed.push(functions.into_iter().map(|(name, _)| name).collect());
        }
        Ok(Self { runs, printed, prefixes })
    }
}

impl Prefix<'_> {
    fn add(&mut self, name: &str, new: &Function, is_first_use: bool, style: Style) {
        match self.functions.get_mut(name) {
            Some(Some(old)) if old == new => {}
            Some(old) => *old = old.as_ref().and_then(|old| old.in_common_with(new, style)),
            None => {
                self.order.extend(is_first_use.then(|| name.to_owned()));
                self.functions.insert(name.into(), is_first_use.then(|| new.clone()));
            }
        }
    }
}

impl Function {
    pub fn of_body(body: Vec<String>) -> Self {
        Self { body, ..Self::default() }
    }

    /// The form whose checks hold for two functions that differ, if there is one.
    fn in_common_with(&self, new: &Self, style: Style) -> Option<Self> {
        match style {
            Style::Ir => (self.anonymous() == new.anonymous()).then(|| new.clone()),
            Style::Analysis => None,
            Style::Assembly => {
                let [old, new] = [self, new].map(|function| {
                    Vec::from_iter(function.body.iter().map(|line| x86::with_either_return(line)))
                });
                (old == new).then(|| Self::of_body(new))
            }
        }
    }

    /// Without comments and the arguments' names, neither of which a check can see.
    fn anonymous(&self) -> Self {
        let locals = |line| {
            values(line, Scope::Function { has_blocks: false })
                .into_iter()
                .filter(|v| v.kind.space == Space::Local)
        };
        let arguments: FxHashMap<&str, usize> =
            locals(&self.signature).map(|value| value.name).zip(0..).collect();
        let blank = |line| {
            let mut result = without_comment(line).to_owned();
            for value in locals(without_comment(line)).rev() {
                if let Some(position) = arguments.get(value.name) {
                    result.replace_range(value.range, &format!("%<{position}>"));
                }
            }
            result
        };
        Self {
            signature: blank(&self.signature),
            body: self.body.iter().map(|line| blank(line)).collect(),
            ..self.clone()
        }
    }
}

/// The text between `define` and the name, the name, and the rest from the `(` on.
pub fn split_header(line: &str) -> Option<(&str, &str, &str)> {
    let rest =
        line.trim_start().strip_prefix("define").filter(|rest| rest.starts_with(char::is_whitespace))?;
    let (result, rest) = rest.trim_start().split_once('@')?;
    let rest = rest.strip_prefix('"').unwrap_or(rest);
    let name = leading(rest, is_name_char);
    let signature = rest[name.len()..].trim_start_matches('"').trim_start();
    (!name.is_empty() && signature.starts_with('(')).then_some((result, name, signature))
}

fn functions(output: &str, options: &Options) -> Vec<(String, Function)> {
    let (mut lines, mut previous, mut found) = (output.lines(), "", Vec::new());
    while let Some(line) = lines.next() {
        if let Some((result, name, signature)) = split_header(line).filter(|_| line.ends_with('{')) {
            let body = lines
                .by_ref()
                .take_while(|line| *line != "}")
                .map(|line| tidy(line, options.scrub_attributes));
            let mut body = filtered(body.collect(), options, Some(GAP));
            if name.starts_with("stress") && body.len() > 1 {
                // The script checks only how a stress test ends.
                body.splice(..body.len() - 1, [GAP.into()]);
            }
            let is_plain = |list: &&str| list.chars().all(|c| c.is_alphanumeric() || "_ ():,".contains(c));
            let attributes = previous.strip_prefix("; Function Attrs: ").filter(is_plain);
            let function = Function {
                attributes: attributes.filter(|_| options.check_attributes).unwrap_or_default().into(),
                result: if options.checks_signature() { result.into() } else { String::new() },
                is_quoted: line.split_once('@').is_some_and(|(_, name)| name.starts_with('"')),
                signature: if options.checks_signature() { tidy(signature, false) } else { "(".into() },
                body,
            };
            found.push((name.to_owned(), function));
        }
        previous = line;
    }
    found
}

/// Keeps the indentation, and makes every other run of spaces one.
fn tidy(line: &str, drops_attributes: bool) -> String {
    let mut words: Vec<&str> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
    while drops_attributes && words.last().is_some_and(|word| word.strip_prefix('#').is_some_and(is_number)) {
        words.pop();
    }
    format!("{}{}", leading(line, |c| c == ' '), escape_braces(&words.join(" ")))
}

/// `gap` takes the place of a blank line that cannot be checked. Without it, that line goes too.
pub fn filtered(mut body: Vec<String>, options: &Options, gap: Option<&str>) -> Vec<String> {
    let (ends, choices): (Vec<_>, Vec<_>) =
        options.filters.iter().partition(|(kind, _)| *kind == Filter::DropAfter);
    if let Some(last) = body.iter().position(|line| ends.iter().any(|(_, pattern)| pattern.is_in(line))) {
        body.truncate(last + 1);
    }
    let by_default = choices.iter().all(|(kind, _)| *kind == Filter::Drop);
    let mut follows_kept = true;
    body.retain_mut(|line| {
        let choice = choices.iter().find(|(_, pattern)| pattern.is_in(line));
        let is_kept = choice.map_or(by_default, |(kind, _)| *kind == Filter::Keep);
        // `-EMPTY` can only follow a check of the line before.
        if !std::mem::replace(&mut follows_kept, is_kept) && line.is_empty() {
            *line = gap.unwrap_or_default().into();
            follows_kept &= gap.is_some();
            return follows_kept;
        }
        is_kept
    });
    body
}

/// Puts each pattern in the place of the text that it matches.
fn with_values_replaced(
    mut functions: Vec<(String, Function)>,
    patterns: &[String],
) -> Result<Vec<(String, Function)>, String> {
    for source in patterns {
        if source.contains('(') {
            return Err(format!("groups in --replace-value-regex are not available in irpad: '{source}'"));
        }
        let pattern = Pattern::new(source)?;
        for text in functions.iter_mut().flat_map(|(name, function)| function.body.iter_mut().chain([name])) {
            *text = replace_all(&pattern, text, |_| ["{{", source, "}}"].concat());
        }
    }
    Ok(functions)
}

pub fn replace_all(pattern: &Pattern, text: &str, mut replacement: impl FnMut(&str) -> String) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some(found) = pattern.find(rest).filter(|found| !found.is_empty()) {
        result.extend([&rest[..found.start], &replacement(&rest[found.clone()])]);
        rest = &rest[found.end..];
    }
    result + rest
}
