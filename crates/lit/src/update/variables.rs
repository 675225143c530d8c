//! Replaces the values in lines of IR with FileCheck variables.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, Shape};
use super::options::Options;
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

pub type Table = FxHashMap<(Space, String), Variable>;

/// The variables that one run of checks has defined.
pub struct Variables {
    locals: Table,
    /// These outlast a function. There is a table for each prefix in force, and new ones go in the last.
    pub globals: Vec<Table>,
}

impl Variables {
    pub fn with_globals(globals: Vec<Table>) -> Self {
        Self { locals: Table::default(), globals }
    }

    /// `old` holds the checks that these lines replace, whose variables' names are kept where they still fit.
    pub fn generalise(
        &mut self,
        lines: &[String],
        scope: Scope,
        old: &[&str],
        options: &Options,
    ) -> Vec<String> {
        let lines: Vec<String> =
            lines.iter().map(|line| without_comment(line).replace("%.", "%dot")).collect();
        if options.preserve_names {
            return lines.iter().map(|line| escape(line)).collect();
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
        let renamed = names::choose(&old, &shapes, fixed);
        lines.iter().zip(&found).map(|(line, values)| self.write(line, values, &renamed)).collect()
    }

    /// Names that two of the function's values share, so that its checks may not hold.
    pub fn clashes(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.locals.values().map(|variable| variable.name.as_str()).collect();
        names.sort_unstable();
        names.chunk_by(|one, other| one == other).filter(|same| same.len() > 1).map(|same| same[0]).collect()
    }

    fn entry(&mut self, value: &Value) -> Entry<'_, (Space, String), Variable> {
        let key = (value.kind.space, value.name.into());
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
        let variable = self.entry(value).or_insert_with(|| Variable {
            name: variable_name(value.name, value.kind.stem, &options.name_prefix),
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

    fn write(&mut self, line: &str, values: &[Value], renamed: &FxHashMap<String, String>) -> String {
        let (mut result, mut done) = (String::new(), 0);
        for value in values {
            let Entry::Occupied(entry) = self.entry(value) else { continue };
            let Variable { name, kind, lead, trail, is_defined } = entry.into_mut();
            let name = renamed.get(name).unwrap_or(name);
            result += &escape(&line[done..value.range.start + value.lead.len() - lead.len()]);
            result += &match std::mem::replace(is_defined, true) {
                true => format!("[[{name}]]"),
                false => format!("[[{name}:{lead}{}{trail}]]", kind.pattern),
            };
            done = value.range.end - value.trail.len() + trail.len();
        }
        result + &escape(&line[done..])
    }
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
    format!("{start}{value}").replace(['.', '-'], "_").to_uppercase()
}

/// Like the script, this takes any semicolon for a comment's, even in a string. The check is then just shorter.
pub fn without_comment(line: &str) -> &str {
    line.split_once(';').map_or(line, |(code, _)| code.trim_end())
}

/// A nested array constant opens with what FileCheck would take for a variable.
fn escape(text: &str) -> String {
    let mut parts = text.split("[[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + if part.starts_with("#0x") { "[[" } else { r"{{\[\[}}" } + part)
}
