//! Writes the check lines for a function or for the globals, under the first prefix that can carry them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::check_line::{OldChecks, old_checks};
use super::globals::{self, Group};
use super::options::{Globals, Options};
use super::outputs::{Function, Outputs};
use super::places::SEPARATOR;
use super::runs::{Run, Skipped};
use super::style::Style;
use super::values::{Scope, is_number};
use super::variables::{Table, Variables, escape_braces};
use super::verbatim::Verbatim;
use crate::Pattern;

pub struct Writer<'a> {
    pub options: Options,
    pub outputs: &'a Outputs<'a>,
    skipped: &'a [Skipped],
    old: OldChecks<'a>,
    /// The new test so far.
    pub lines: Vec<String>,
    /// For each of those lines that comes from the old test, its number there.
    pub kept: FxHashMap<usize, usize>,
    /// The functions that checks were asked for.
    pub wanted: FxHashSet<String>,
    /// Each prefix with each function that it checks.
    pub written: FxHashSet<(&'a str, String)>,
    /// The global variables that each prefix's checks have defined.
    defined: FxHashMap<&'a str, Table>,
    /// Their names, whatever the prefix.
    global_names: FxHashSet<String>,
    verbatim: Verbatim,
}

impl<'a> Writer<'a> {
    pub fn new(
        options: Options,
        outputs: &'a Outputs<'a>,
        old_lines: &[&'a str],
        skipped: &'a [Skipped],
    ) -> Self {
        let (lines, old) = (vec![options.note()], old_checks(old_lines));
        let (kept, wanted, written, defined, global_names) = Default::default();
        let verbatim = Verbatim::new(options.style);
        Self { options, outputs, skipped, old, lines, kept, wanted, written, defined, global_names, verbatim }
    }

    pub fn keep(&mut self, line: String, number: usize) {
        self.kept.insert(self.lines.len(), number);
        self.lines.push(line);
    }

    /// Those that `run` prints and none of its prefixes could check.
    pub fn unchecked_functions(&self, index: usize, run: &'a Run) -> impl Iterator<Item = &'a str> {
        let is_checked = move |name: &String| {
            run.prefixes.iter().any(|prefix| self.written.contains(&(prefix, name.clone())))
        };
        let is_wanted = |name| self.options.include_generated_functions || self.wanted.contains(name);
        let printed = self.outputs.printed[index].iter();
        printed.filter(move |name| is_wanted(*name) && !is_checked(name)).map(String::as_str)
    }

    pub fn function_for_every_run(&mut self, name: &str) {
        self.wanted.insert(name.into());
        self.function(name, &self.outputs.runs.iter().map(|run| &run.prefixes[..]).collect::<Vec<_>>());
    }

    /// `runs` holds each line's prefixes. Gives whether anything was written.
    pub fn function(&mut self, name: &str, runs: &[&'a [String]]) -> bool {
        let outputs = self.outputs;
        let entry = |prefix: &str| outputs.prefixes[prefix].functions.get(name);
        // A line that lacks the function rules out all its prefixes, shared ones too.
        let lacking = runs.iter().filter(|prefixes| prefixes.iter().any(|prefix| entry(prefix).is_none()));
        let ruled_out: Vec<&String> = lacking.copied().flatten().collect();
        let mut has_written = false;
        for &prefixes in runs {
            let usable = |(at, prefix): (usize, &'a String)| {
                Some((at, entry(prefix)?.as_ref()?)).filter(|_| !ruled_out.contains(&prefix))
            };
            let Some((at, function)) = prefixes.iter().enumerate().find_map(usable) else { continue };
            let prefix = &prefixes[at];
            if !self.written.insert((prefix, name.into())) {
                continue;
            }
            if self.options.style == Style::Ir {
                self.with_variables(&prefixes[..=at], |this, variables| {
                    this.checks(name, function, prefix, variables)
                });
            } else {
                // Other checks end in a blank comment. Those of assembly have one between them.
                self.lines.extend((has_written && self.options.style == Style::Assembly).then(|| ";".into()));
                self.lines.extend(self.verbatim.checks(name, &function.body, prefix, &self.options));
            }
            has_written = true;
        }
        has_written
    }

    /// Writes for the last of `prefixes`, which also sees the global variables of those before it.
    fn with_variables<T>(
        &mut self,
        prefixes: &'a [String],
        write: impl FnOnce(&mut Self, &mut Variables) -> T,
    ) -> T {
        let tables = prefixes.iter().map(|prefix| self.defined.remove(prefix.as_str()).unwrap_or_default());
        let tables = tables.collect();
        let prefix = &prefixes[prefixes.len() - 1];
        let tbaa_types = &self.outputs.prefixes[prefix.as_str()].tbaa_types;
        let lists = self
            .outputs
            .runs
            .iter()
            .map(|run| &run.prefixes)
            .chain(self.skipped.iter().map(|line| &line.prefixes));
        let other_prefixes =
            lists.filter(|list| !list.contains(prefix)).flatten().map(String::as_str).collect();
        let global_names = std::mem::take(&mut self.global_names);
        let mut variables = Variables::new(tables, global_names, other_prefixes, tbaa_types);
        let result = write(self, &mut variables);
        self.global_names = variables.global_names;
        self.defined.extend(prefixes.iter().map(String::as_str).zip(variables.globals));
        result
    }

    fn checks(&mut self, name: &str, function: &Function, prefix: &str, variables: &mut Variables) {
        let scope = Scope::Function { has_blocks: self.options.version >= 5 };
        variables.foresee(std::iter::once(&function.signature).chain(&function.body), scope);
        self.header(name, function, prefix, scope, variables);
        if function.body.is_empty() {
            return;
        }
        let old = self.old.get(&(name, prefix)).map_or(&[][..], Vec::as_slice);
        let mut follows_gap = false;
        let patterns = variables.generalise(&function.body, scope, old, &self.options);
        for (line, printed) in patterns.iter().zip(&function.body) {
            let checks_blank = self.options.version >= 7 && printed.is_empty() && !follows_gap;
            match (line.is_empty(), std::mem::replace(&mut follows_gap, line.is_empty() && !checks_blank)) {
                (true, _) => self.lines.extend(checks_blank.then(|| format!("; {prefix}-EMPTY:"))),
                (_, true) => self.lines.push(format!("; {prefix}:       {line}")),
                _ if self.options.leaves_gaps() => self.lines.push(format!("; {prefix}:  {line}")),
                _ => self.lines.push(format!("; {prefix}-NEXT:  {line}")),
            }
        }
        self.lines.push(";".into());
    }

    fn header(
        &mut self,
        name: &str,
        function: &Function,
        prefix: &str,
        scope: Scope,
        variables: &mut Variables,
    ) {
        let options = &self.options;
        if !function.attributes.is_empty() {
            self.lines.push(format!("; {prefix}: Function Attrs: {}", function.attributes));
        }
        let start = match options.version {
            2.. => format!("define {}", function.result),
            _ if options.checks_signature() => "define {{[^@]+}}".into(),
            _ => String::new(),
        };
        let signature = match options.globals() {
            Globals::None => without_attachments(&function.signature),
            _ => function.signature.clone(),
        };
        let signature = variables.generalise(&[signature], scope, &[], options).concat();
        // A label can hold no variables.
        let in_label =
            if signature.contains("[[") { usize::from(options.version >= 3) } else { signature.len() };
        let (in_label, rest) = signature.split_at(in_label);
        let quote = if function.is_quoted { "\"" } else { "" };
        self.lines.push(format!("; {prefix}-LABEL: {start}@{quote}{name}{quote}{in_label}"));
        self.lines.extend((!rest.is_empty()).then(|| format!("; {prefix}-SAME: {rest}")));
    }

    pub fn globals(&mut self, groups: [Group; 2]) -> Result<(), String> {
        let outputs = self.outputs;
        let (only, hex) =
            (name_patterns(&self.options.only_globals)?, name_patterns(&self.options.hex_globals)?);
        let (mut blocks, mut written) = (FxHashMap::<&str, Vec<(usize, String)>>::default(), Vec::new());
        for (group, run) in
            groups.into_iter().flat_map(|group| outputs.runs.iter().map(move |run| (group, run)))
        {
            for (at, prefix) in run.prefixes.iter().enumerate() {
                if written.contains(&(group, prefix)) {
                    break;
                }
                let checks = self.with_variables(&run.prefixes[..=at], |this, variables| {
                    this.global_checks(group, prefix, [&only, &hex], variables)
                });
                if !checks.is_empty() {
                    // Named and numbered variables are printed mixed, so they share a block.
                    if group != Group::NamedVariables {
                        self.block(blocks.remove(prefix.as_str()));
                    }
                    blocks.entry(prefix).or_default().extend(checks);
                    written.push((group, prefix));
                    break;
                }
            }
        }
        for prefix in outputs.runs.iter().flat_map(|run| &run.prefixes) {
            self.block(blocks.remove(prefix.as_str()));
        }
        self.lines.extend((!written.is_empty()).then(|| SEPARATOR.into()));
        Ok(())
    }

    /// Each check comes with its line's offset in the output.
    fn global_checks(
        &self,
        group: Group,
        prefix: &str,
        [only, hex]: [&[Pattern]; 2],
        variables: &mut Variables,
    ) -> Vec<(usize, String)> {
        let mut definitions = match (&self.outputs.prefixes[prefix].globals[&group], self.options.globals()) {
            (Some(all), Globals::All) => all.clone(),
            (Some(all), Globals::Smart) => group.referenced(all, &variables.globals),
            _ => Vec::new(),
        };
        let is_among = |patterns: &[Pattern], line: &str| patterns.iter().any(|pattern| pattern.is_in(line));
        definitions.retain(|(_, line)| only.is_empty() || is_among(only, line));
        let check = |(offset, line): (usize, &str)| {
            let line = if is_among(hex, line) { globals::with_hex_numbers(line) } else { line.into() };
            let pattern =
                variables.generalise(&[escape_braces(&line)], Scope::Module, &[], &self.options).concat();
            (offset, format!("; {prefix}: {}", globals::without_unstable_text(&pattern)))
        };
        definitions.into_iter().map(check).collect()
    }

    fn block(&mut self, checks: Option<Vec<(usize, String)>>) {
        if let Some(mut checks) = checks {
            checks.sort();
            self.lines.push(SEPARATOR.into());
            self.lines.extend(checks.into_iter().map(|(_, check)| check));
        }
    }
}

fn name_patterns(names: &[String]) -> Result<Vec<Pattern>, String> {
    names.iter().map(|name| Pattern::new(&format!("^[@!]({name}) = "))).collect()
}

/// Where metadata is not checked, a function's attachments other than `!dbg` are left open.
fn without_attachments(signature: &str) -> String {
    let (mut result, mut words) = (String::new(), signature.split_inclusive(' ').peekable());
    while let Some(word) = words.next() {
        let is_attachment = word.starts_with('!') && word != "!dbg ";
        let is_node = |next: &&str| next.trim_end().strip_prefix('!').is_some_and(is_number);
        if !is_attachment || words.next_if(is_node).is_none() {
            result += word;
        } else if !result.ends_with("{{.*}}") {
            result += "{{.*}}";
        }
    }
    result
}
