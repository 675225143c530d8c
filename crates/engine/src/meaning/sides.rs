//! Before and After as modules. They are `opt`'s own wherever it has them, and are read from their texts otherwise.

use std::cell::OnceCell;
use std::rc::Rc;

use irpad_interp::refine;
use irpad_ir::intrinsics::Lookup;
use irpad_ir::{Attribute, GlobalId, InstId, Module, Value};
use irpad_protocol::meaning::defines_pair;
use irpad_protocol::permalink::Work;
use irpad_source::LineIndex;
use irpad_syntax::ParseOptions;
use irpad_tools::flags::undashed;
use irpad_tools::stand_in;
use rustc_hash::FxHashMap;

use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt, reading};

/// A verified module, and each instruction as it stands in the text that the page shows for it.
#[derive(Clone)]
pub struct Side {
    pub text: Rc<[u8]>,
    pub module: Rc<Module>,
    pub(super) written: Rc<FxHashMap<InstId, Written>>,
    /// Whether the passes made it. Its spans are then those of their input, and not of `text`.
    is_made: bool,
}

pub(super) struct Written {
    pub line: u32,
    /// Of a result without a name.
    pub number: Option<u32>,
}

impl Written {
    fn new(line: u32, text: &[u8]) -> Self {
        let digits = text.strip_prefix(b"%").and_then(|rest| rest.split(|byte| b" =".contains(byte)).next());
        Self { line, number: digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) }
    }
}

pub struct Sides {
    pub before: Side,
    /// An error says why there is none.
    pub after: Result<Side, String>,
    /// If not, the line reads a file that is out of reach, and the test's own IR stands in.
    pub is_before_read: bool,
    /// What the refinement check's search found for each function.
    pub(super) searched: OnceCell<Vec<refine::Verdict>>,
    reread_after: OnceCell<Result<Side, String>>,
    /// What the line made, which has the target that its flags name.
    targeted: Option<Rc<Module>>,
}

impl Sides {
    /// After is the user's own text or, without one, what the selected line makes.
    pub fn of(test: &Test, work: &Work) -> Result<Self, String> {
        let commands = &test.selected_line().result.commands;
        let first_opt = commands.iter().find(|command| command.program() == "opt");
        let read = match first_opt {
            // Its response files come before its input.
            Some(command) => &command.inputs[command.inputs.len().saturating_sub(1)..],
            // `irpad run` reads one file, and `irpad validate` may read both sides.
            None => commands
                .iter()
                .find(|command| command.program() == "irpad")
                .map_or(&[][..], |command| &command.inputs),
        };
        // What an earlier command could not make is empty.
        let known = read.first().map(|input| &*input.bytes).filter(|bytes| !bytes.is_empty());
        let known = known.or_else(|| named_input(test));
        let input = known.unwrap_or(test.text.as_bytes());
        let made =
            commands.iter().filter_map(opt::record).next_back().and_then(|record| record.module.as_ref());
        // Flags such as -mtriple set the layout, and so Before's default alignments too.
        let layout = made.map_or("", |module| &module.data_layout);
        let output = test.output().filter(|output| opt::is_ir(output));
        let after = match (&work.after, output) {
            (Some(own), _) => Side::read(test, own.as_bytes(), layout, "After", Some(0)),
            (None, Some(output)) => match made.and_then(|module| Side::printed_as(module, output)) {
                Some(side) => Ok(side),
                None => Side::read(test, output, layout, "After", Some(0)),
            },
            (None, None) => match read {
                [_, rewritten] => Side::read(test, &rewritten.bytes, layout, "After", None),
                _ if let Some(made) = validated(test, input) => {
                    Side::read(test, &made, layout, "After", None)
                }
                _ if defines_pair(test.text) => {
                    Side::read(test, input, layout, "After", None).map(|mut side| {
                        irpad_passes::replace_sources(Rc::make_mut(&mut side.module));
                        side
                    })
                }
                _ => Err("This line's output is not IR.".into()),
            },
        };
        let layout = after
            .as_ref()
            .map_or(layout, |after| if work.after.is_some() { layout } else { &after.module.data_layout });
        let start = Excerpt::find(input, test.text).map(|excerpt| excerpt.span(Default::default()).start);
        let lines_before = start.map(|start| test.places.line(start) - 1);
        // The spans in a module from bitcode are those of no text that the command read.
        let is_text = stand_in::to_text(input).is_none();
        let replay = first_opt.and_then(opt::record).and_then(|record| record.replay.as_ref());
        let before = match replay
            .filter(|replay| replay.is_verified && replay.input.data_layout == layout && is_text)
        {
            Some(replay) => Side::new(input, replay.input.clone(), lines_before),
            None if !opt::is_ir(input)
                && commands.iter().any(|command| command.program().starts_with("clang")) =>
            {
                return Err("Before is not IR, and no opt has read what clang makes of it.".into());
            }
            None => Side::read(test, input, layout, "Before", lines_before)?,
        };
        let read_back = after.as_ref().ok().filter(|_| work.after.is_none()).map(|after| &after.module);
        let targeted = read_back.or(made).cloned();
        Ok(Self {
            before,
            after,
            is_before_read: known.is_some(),
            searched: OnceCell::new(),
            reread_after: OnceCell::new(),
            targeted,
        })
    }

    /// Before as the passes find it, for `-mtriple`, `-mcpu` and `-mattr` hold for the input too.
    pub fn before_on_target(&self, test: &Test) -> Result<Side, Missing> {
        let mut before = self.before.clone();
        require_tables(test, &before.module)?;
        if let Some(made) = &self.targeted {
            take_target(Rc::make_mut(&mut before.module), made);
        }
        Ok(before)
    }

    /// After, with the spans of its own text.
    pub fn after_as_written(&self, test: &Test) -> &Result<Side, String> {
        match &self.after {
            Ok(Side { text, module, is_made: true, .. }) => self
                .reread_after
                .get_or_init(|| Side::read(test, text, &module.data_layout, "After", Some(0))),
            after => after,
        }
    }
}

/// What the passes of the line's `irpad validate` make of its input.
fn validated(test: &Test, input: &[u8]) -> Option<Rc<[u8]>> {
    let command = test.selected_line().result.commands.iter().find(|command| command.program() == "irpad")?;
    let is_for_opt = |word: &&String| {
        ["passes=", "mtriple=", "mattr=", "expandvp-"].iter().any(|it| undashed(word).starts_with(it))
    };
    let flags = Vec::from_iter(command.argv.iter().filter(is_for_opt).cloned());
    flags.iter().find(|flag| flag.contains("passes="))?;
    Some(reading::opt(str::from_utf8(input).ok()?, "-S < %s", &flags, test.settings)?.stdout)
        .filter(|made| !made.is_empty())
}

/// A command that has not run has read nothing. This is the first file that the line names: the test, or a part of it.
fn named_input<'a>(test: &'a Test) -> Option<&'a [u8]> {
    let earlier = test.lines[..=test.selected].iter().flat_map(|line| &line.result.commands);
    let written = earlier.flat_map(|command| &command.written);
    let commands = test.selected_line().result.commands.iter();
    let readers = commands.filter(|command| !matches!(command.program(), "FileCheck" | "split-file"));
    readers.flat_map(|command| command.text.split([' ', '\t', '<', '"', '\''])).find_map(|word| match word {
        "%s" => Some(test.text.as_bytes()),
        _ => {
            let end = word.strip_prefix("%t").filter(|end| !end.is_empty())?;
            written.clone().rfind(|(path, _)| path.ends_with(end)).map(|(_, bytes)| &**bytes)
        }
    })
}

/// A line that irpad cannot run has asked for no table, and an unknown intrinsic would count as divergent.
fn require_tables(test: &Test, module: &Module) -> Result<(), Missing> {
    module.functions().try_for_each(|function| {
        match test.settings.catalog.lookup(module.name_bytes(function.into())) {
            Lookup::NotLoaded(table) => Err(Missing::Table(table)),
            _ => Ok(()),
        }
    })
}

fn take_target(module: &mut Module, made: &Module) {
    module.triple = made.triple.clone();
    let twins: FxHashMap<_, _> = named_functions(made).map(|(twin, name)| (name, twin)).collect();
    for (function, name) in Vec::from_iter(named_functions(module)) {
        let Some(&twin) = twins.get(&name) else { continue };
        for key in ["target-cpu", "target-features"] {
            if let Some(value) = made.attributes.string(made.function(twin).attributes.function, key) {
                let set = module.function(function).attributes.function;
                let set = module.attributes.with(set, Attribute::string(key, value));
                module.function_mut(function).attributes.function = set;
            }
        }
    }
}

fn named_functions(module: &Module) -> impl Iterator<Item = (GlobalId, String)> {
    module.definitions().enumerate().map(|(position, function)| {
        let name = module.name_text(Value::Global(function));
        (function, name.map_or_else(|| position.to_string(), |name| name[1..].to_owned()))
    })
}

impl Side {
    /// `lines_before` says where the text starts in its pane, if it is there at all.
    fn new(text: &[u8], module: Rc<Module>, lines_before: Option<u32>) -> Self {
        let index = LineIndex::new(text);
        let written = |inst| {
            let span = module.source_span(inst);
            Some((inst, Written::new(lines_before? + index.position(span.start).line, &text[span.range()])))
        };
        let written =
            module.functions().flat_map(|function| module.function_insts(function)).map_while(written);
        Self { text: text.into(), written: Rc::new(written.collect()), module, is_made: false }
    }

    fn read(
        test: &Test,
        text: &[u8],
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
        if let Some(error) = parsed.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            let line = lines_before.unwrap_or(0) + LineIndex::new(text).position(error.span.start).line;
            return Err(format!("{name} has an error on line {line}: {}", error.message));
        }
        Ok(Self::new(text, Rc::new(parsed.module), lines_before))
    }

    /// A pass's own module, which knows why each instruction is there, if `output` is its text.
    fn printed_as(module: &Rc<Module>, output: &[u8]) -> Option<Self> {
        let printed =
            Some(irpad_syntax::print_with_map(module)).filter(|printed| printed.text.as_bytes() == output)?;
        let index = LineIndex::new(output);
        let written = printed.map.iter().filter_map(|(span, value)| {
            Some((value.as_inst()?, Written::new(index.position(span.start).line, &output[span.range()])))
        });
        Some(Self {
            text: output.into(),
            module: module.clone(),
            written: Rc::new(written.collect()),
            is_made: true,
        })
    }

    /// The functions with a body, each with its name or, if it has none, its position.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, String)> {
        named_functions(&self.module)
    }
}
