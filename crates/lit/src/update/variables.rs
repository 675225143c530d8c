//! Replaces the values in lines of IR with FileCheck variables.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, Shape};
use super::options::Options;
use super::tbaa::TypeNames;
use super::values::{Kind, Scope, Space, Value, is_number, values};

#[derive(Clone)]
pub struct Variable {
    name: String,
    kind: Kind,
    /// What stands before and after a local value wherever it appears, and so can go inside its variable.
    lead: String,
    trail: String,
    is_defined: bool,
}

type Key = (Space, String);
pub type Table = FxHashMap<Key, Variable>;

/// The variables that one run of checks has defined.
pub struct Variables<'a> {
    locals: Table,
    /// These outlast a function. There is a table for each prefix in force, and new ones go in the last.
    pub globals: Vec<Table>,
    /// No local value may take one of these.
    pub global_names: FxHashSet<String>,
    /// The local value that each name was last given to.
    holders: FxHashMap<String, Key>,
    /// How often each local value has yet to appear.
    to_come: FxHashMap<Key, usize>,
    /// Those of the lines that do not use these checks.
    other_prefixes: Vec<&'a str>,
    tbaa_types: &'a TypeNames<'a>,
}

impl<'a> Variables<'a> {
    pub fn new(
        globals: Vec<Table>,
        global_names: FxHashSet<String>,
        other_prefixes: Vec<&'a str>,
        tbaa_types: &'a TypeNames<'a>,
    ) -> Self {
        let (locals, holders, to_come) = Default::default();
        Self { locals, globals, global_names, holders, to_come, other_prefixes, tbaa_types }
    }

    /// Takes note of all the lines of a function, before any is generalised.
    pub fn foresee<'l>(&mut self, lines: impl Iterator<Item = &'l String>, scope: Scope) {
        for value in lines.flat_map(|line| values(without_comment(line), scope)) {
            *self.to_come.entry(key(&value)).or_default() += 1;
        }
    }

    /// `old` holds the checks that these lines replace, whose variables' names are kept where they still fit.
    pub fn generalise(
        &mut self,
        lines: &[String],
        scope: Scope,
        old: &[&str],
        options: &Options,
    ) -> Vec<String> {
        let lines: Vec<&str> = lines.iter().map(|line| without_comment(line)).collect();
        if options.preserve_names {
            return lines.iter().map(|line| escape_brackets(line)).collect();
        }
        let mut fixed: FxHashSet<String> =
            self.locals.values().map(|variable| variable.name.clone()).collect();
        let found: Vec<Vec<Value>> = lines.iter().map(|line| values(line, scope)).collect();
        let mut shapes = Vec::new();
        for (line, values) in lines.iter().zip(&found) {
            let names: Vec<String> =
                values.iter().map(|value| self.see(value, options).name.clone()).collect();
            let global =
                |(value, name): (&Value, &String)| (value.kind.space != Space::Local).then(|| name.clone());
            fixed.extend(values.iter().zip(&names).filter_map(global));
            shapes.push(Shape::new(line, values.iter().map(|value| value.range.clone()), names));
        }
        let old: Vec<Shape> = old.iter().map(|check| Shape::of_check(check)).collect();
        fixed.extend(
            old.iter()
                .flat_map(Shape::names)
                .filter(|name| self.global_names.contains(*name) || self.is_directive(name))
                .cloned(),
        );
        let renamed = names::choose(&old, &shapes, fixed);
        lines.iter().zip(&found).map(|(line, values)| self.write(line, values, &renamed)).collect()
    }

    fn entry(&mut self, value: &Value) -> Entry<'_, Key, Variable> {
        let key = key(value);
        if value.kind.space == Space::Local {
            return self.locals.entry(key);
        }
        let known = self.globals.iter().rposition(|table| table.contains_key(&key));
        let table = known.unwrap_or(self.globals.len() - 1);
        self.globals[table].entry(key)
    }

    fn see(&mut self, value: &Value, options: &Options) -> &Variable {
        let (lead, trail) =
            if value.kind.space == Space::Local { (value.lead, value.trail) } else { ("", "") };
        let is_new = matches!(self.entry(value), Entry::Vacant(_));
        let name = if is_new { self.new_name(value, options) } else { String::new() };
        self.to_come.entry(key(value)).and_modify(|count| *count -= 1);
        let variable = self.entry(value).or_insert_with(|| Variable {
            name,
            kind: value.kind,
            lead: lead.into(),
            trail: trail.into(),
            is_defined: false,
        });
        if variable.lead != lead {
            variable.lead.clear();
        }
        if variable.trail != trail {
            variable.trail.clear();
        }
        variable
    }

    /// `%1` and `%tmp1` both ask for `TMP1`. They share it, as in the script, only if the first is done with it.
    fn new_name(&mut self, value: &Value, options: &Options) -> String {
        let (is_local, stem) = (value.kind.space == Space::Local, value.kind.stem);
        let plain = match (
            value.name.strip_prefix('.').filter(|_| value.lead.ends_with('%')),
            self.tbaa_types.get(value.name),
        ) {
            (Some(rest), _) => variable_name(&format!("dot{rest}"), stem, &options.name_prefix),
            (_, Some(ty)) if stem == "TBAA" => {
                identifier(&format!("{ty}_{}", variable_name(value.name, stem, "")))
            }
            _ => variable_name(value.name, stem, &options.name_prefix),
        };
        let is_taken = |name: &String| {
            let is_held = self.holders.get(name).is_some_and(|holder| self.to_come.get(holder) > Some(&0));
            is_held || self.is_directive(name) || (is_local && self.global_names.contains(name))
        };
        let mut candidates =
            std::iter::once(plain.clone()).chain((1..).map(|number| format!("{plain}_{number}")));
        let name = candidates.find(|name| !is_taken(name)).expect("a free name");
        if is_local {
            self.holders.insert(name.clone(), key(value));
        } else {
            self.global_names.insert(name.clone());
        }
        name
    }

    /// Whether lit, or another line's FileCheck, would take the variable's `[[NAME:` for a directive.
    fn is_directive(&self, name: &str) -> bool {
        let mut of_lit = crate::keywords().filter_map(|keyword| keyword.strip_suffix(':'));
        self.other_prefixes.contains(&name) || of_lit.any(|keyword| name.ends_with(keyword))
    }

    fn write(&mut self, line: &str, values: &[Value], renamed: &FxHashMap<String, String>) -> String {
        let (mut result, mut done) = (String::new(), 0);
        for value in values {
            let Entry::Occupied(entry) = self.entry(value) else { continue };
            let Variable { name, kind, lead, trail, is_defined } = entry.into_mut();
            let name = renamed.get(name).unwrap_or(name);
            result += &escape_brackets(&line[done..value.range.start + value.lead.len() - lead.len()]);
            result += &match std::mem::replace(is_defined, true) {
                true => format!("[[{name}]]"),
                false => format!("[[{name}:{lead}{}{trail}]]", kind.pattern),
            };
            done = value.range.end - value.trail.len() + trail.len();
        }
        result + &escape_brackets(&line[done..])
    }
}

/// The script renames `%.x` before it looks for values, so that `label %.x` and `.x:` are two to it.
fn key(value: &Value) -> Key {
    let sigil = if value.name.starts_with('.') && value.lead.ends_with('%') { "%" } else { "" };
    (value.kind.space, format!("{sigil}{}", value.name))
}

pub fn variable_name(value: &str, stem: &str, prefix: &str) -> String {
    let value = value.trim_start_matches('!');
    let looks_numbered = value.to_uppercase().strip_prefix(stem).is_some_and(is_number);
    let start = if is_number(value) {
        stem
    } else if looks_numbered {
        prefix
    } else {
        ""
    };
    identifier(&format!("{start}{value}"))
}

/// In capitals, and with only what FileCheck allows in a variable's name.
fn identifier(text: &str) -> String {
    let start = if text.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{text}").replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase()
}

/// A string may hold what FileCheck would take for the start of a regular expression.
pub fn escape_braces(text: &str) -> String {
    text.replace("{{", "{{[{][{]}}")
}

/// Like the script, this takes any semicolon for a comment's, even in a string. The check is then just shorter.
pub fn without_comment(line: &str) -> &str {
    line.split_once(';').map_or(line, |(code, _)| code.trim_end())
}

/// A nested array constant opens with what FileCheck would take for a variable.
pub fn escape_brackets(text: &str) -> String {
    let mut parts = text.split("[[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + if part.starts_with("#0x") { "[[" } else { r"{{\[\[}}" } + part)
}
