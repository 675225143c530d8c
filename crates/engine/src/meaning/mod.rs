//! The queries that run IR: the Lanes view and the refinement check.

mod controls;
mod entries;
mod execution;
mod lanes;
mod refinement;

use std::borrow::Cow;

use irpad_ir::{GlobalId, InstId, Module, Value};
use irpad_protocol::permalink::Work;
use irpad_source::LineIndex;
use irpad_syntax::ParseOptions;
pub use lanes::{lanes, set_cell};
pub use refinement::refinement;
use rustc_hash::FxHashMap;

use crate::places::Excerpt;
use crate::test::Test;
use crate::{opt, view};

/// How many lanes of a value, or elements of a buffer, the Lanes view shows.
const MAX_CELLS: usize = 64;

/// A verified module, and each instruction as it stands in the text that the page shows for it.
pub struct Side<'a> {
    pub text: &'a [u8],
    pub module: Cow<'a, Module>,
    written: FxHashMap<InstId, Written>,
}

struct Written {
    line: u32,
    /// Of a result without a name.
    number: Option<u32>,
}

impl Written {
    fn new(line: u32, text: &[u8]) -> Self {
        let digits = text.strip_prefix(b"%").and_then(|rest| rest.split(|byte| b" =".contains(byte)).next());
        Self { line, number: digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) }
    }
}

pub struct Sides<'a> {
    pub before: Side<'a>,
    /// An error says why there is none.
    pub after: Result<Side<'a>, String>,
}

impl<'a> Sides<'a> {
    /// After is the user's own text or, without one, what the selected line makes.
    pub fn of(test: &'a Test, work: &'a Work) -> Result<Self, String> {
        let commands = &test.selected_line().result.commands;
        let first_opt = commands.iter().find(|command| opt::record(command).is_some());
        // `irpad run` reads one file, and `irpad validate` may read both sides.
        let reader = first_opt.or_else(|| commands.iter().find(|command| command.program() == "irpad"));
        let read = reader.map_or(&[][..], |command| &command.inputs);
        let input = read.first().map_or(test.text.as_bytes(), |input| &input.bytes);
        let made =
            commands.iter().filter_map(opt::record).next_back().and_then(|record| record.module.as_ref());
        // Flags such as -mtriple set the layout, and so Before's default alignments too.
        let layout = made.map_or("", |module| &module.data_layout);
        let output = view::output(test).filter(|output| opt::is_ir(output));
        let after = match (&work.after, output) {
            (Some(own), _) => Side::read(test, own.as_bytes(), layout, "After", Some(0)),
            (None, Some(output)) => match made.and_then(|module| Side::printed_as(module, output)) {
                Some(side) => Ok(side),
                None => Side::read(test, output, layout, "After", Some(0)),
            },
            (None, None) => match read {
                [_, rewritten] => Side::read(test, &rewritten.bytes, layout, "After", None),
                _ => Err("This line's output is not IR.".into()),
            },
        };
        let layout = after
            .as_ref()
            .map_or(layout, |after| if work.after.is_some() { layout } else { &after.module.data_layout });
        let start = Excerpt::find(input, test.text).map(|excerpt| excerpt.span(Default::default()).start);
        let before =
            Side::read(test, input, layout, "Before", start.map(|start| test.places.line(start) - 1))?;
        Ok(Self { before, after })
    }
}

impl<'a> Side<'a> {
    /// `lines_before` says where the text starts in its pane, if it is there at all.
    pub fn read(
        test: &Test,
        text: &'a [u8],
        layout: &str,
        name: &str,
        lines_before: Option<u32>,
    ) -> Result<Self, String> {
        let data_layout = &|_: &str, own: &str| own.is_empty().then(|| layout.to_owned());
        let mut parsed = irpad_syntax::parse(
            text,
            &ParseOptions { data_layout, ..ParseOptions::new("", &test.settings.catalog) },
        );
        if !parsed.has_errors() {
            parsed.diagnostics.extend(irpad_ir::verify(&mut parsed.module));
        }
        let index = LineIndex::new(text);
        let line = |offset| index.position(offset).line + lines_before.unwrap_or(0);
        if let Some(error) = parsed.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(format!("{name} has an error on line {}: {}", line(error.span.start), error.message));
        }
        let module = parsed.module;
        let insts = module
            .functions()
            .flat_map(|function| module.function_insts(function))
            .filter(|_| lines_before.is_some());
        let spans = insts.map(|inst| (inst, module.source_span(inst)));
        let written =
            spans.map(|(inst, span)| (inst, Written::new(line(span.start), &text[span.range()]))).collect();
        Ok(Self { text, module: Cow::Owned(module), written })
    }

    /// A pass's own module, which knows why each instruction is there, if `output` is its text.
    fn printed_as(module: &'a Module, output: &'a [u8]) -> Option<Self> {
        let printed =
            Some(irpad_syntax::print_with_map(module)).filter(|printed| printed.text.as_bytes() == output)?;
        let index = LineIndex::new(output);
        let written = printed.map.iter().filter_map(|(span, value)| {
            Some((value.as_inst()?, Written::new(index.position(span.start).line, &output[span.range()])))
        });
        Some(Self { text: output, module: Cow::Borrowed(module), written: written.collect() })
    }

    /// The functions with a body, each with its name or, if it has none, its position.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, String)> {
        let defined = self.module.functions().filter(|&function| !self.module[function].is_declaration());
        defined.enumerate().map(|(position, function)| {
            let name = self.module.name_text(Value::Global(function));
            (function, name.map_or_else(|| position.to_string(), |name| name[1..].to_owned()))
        })
    }
}
