//! `opt`: reads a module, verifies it, runs passes and prints it.

mod differences;
mod printout;
mod record;
mod replay;
mod request;
mod round_trip;
mod target;

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_ir::{DataLayout, Module};
use irpad_passes::analysis::Fidelity;
use irpad_passes::{Context, PRE_ISEL_LOWERING, Stage};
use irpad_source::{ColdSort, Diagnostic};
use irpad_syntax::{ParseOptions, Parsed};
use irpad_target::Triple;
use printout::Printout;
pub use record::Optimized;
pub use replay::Replay;
pub use request::pass_of_flag;
use request::{Destination, Program, Request};
pub use round_trip::{llvm_as, llvm_dis};

use crate::ir_file::IrFile;
use crate::{Difference, Host, IrSettings, Output, Record, stand_in};

pub fn opt(args: &[String], host: &mut dyn Host) -> Output<Record> {
    match Request::parse(args, host) {
        Ok(request) => run(&request, host),
        Err(output) => output.in_own_words("opt", host),
    }
}

fn run(request: &Request, host: &mut dyn Host) -> Output<Record> {
    let name = request.program.name();
    let is_own_command = request.is_own || host.allows(Difference::Output);
    match IrFile::read_for(host, &request.input, is_own_command) {
        Ok(file) => run_on(&file, request, host),
        Err(message) => Output::failure(1, format_args!("{name}: {message}")).in_own_words(name, host),
    }
}

/// For a tool that wants the module in the record, and has read the file itself.
pub(crate) fn opt_on(file: &IrFile, flags: &[String], host: &mut dyn Host) -> Output<Record> {
    let args = [flags, &["-disable-output".into()]].concat();
    Request::parse(&args, host).map_or_else(|output| *output, |request| run_on(file, &request, host))
}

fn run_on(file: &IrFile, request: &Request, host: &mut dyn Host) -> Output<Record> {
    let name = request.program.name();
    let mut run = Run::new(request, host);
    let outcome = run.read(file).and_then(|module| run.transform(module));
    run.record.printed = std::mem::take(&mut run.printout).into_text();
    let differences = match &outcome {
        _ if request.is_own => Vec::new(),
        Ok(module) => run.differences_of_success(file, module, host),
        Err(stop) => run.differences_of_failure(file, stop),
    };
    let lacks = differences.into_iter().find(|(difference, _)| !host.allows(*difference));
    let outcome = lacks.map_or(outcome, |(_, what)| Err(Stop::Lacks(what))).and_then(|module| {
        let has_messages = !run.record.printed.is_empty() || !run.record.diagnostics.is_empty();
        let stdout = write(&module, request, has_messages, host);
        run.record.module = Some(module);
        stdout
    });
    let mut output = match outcome {
        Ok(stdout) => Output { stdout, ..Output::default() },
        Err(Stop::Diagnosed) => Output { status: 1, ..Output::default() },
        Err(Stop::Failed(message)) => Output::failure(1, format_args!("{name}: {message}")),
        Err(Stop::Lacks(what)) => Output::lacking(name, what),
    };
    output.stderr.splice(..0, run.record.printed.iter().copied());
    output.stderr.splice(..0, file.render(&run.record.diagnostics).into_bytes());
    Output { record: Record::Opt(Box::new(run.record)), ..output }
}

enum Stop {
    /// The record has the errors.
    Diagnosed,
    Failed(String),
    Lacks(String),
}

enum Phase {
    Parsing,
    Verifying,
    Transforming,
}

struct Run<'a> {
    request: &'a Request,
    settings: IrSettings,
    record: Optimized,
    phase: Phase,
    /// The least of any pass so far.
    fidelity: Fidelity,
    printout: Printout,
}

impl<'a> Run<'a> {
    fn new(request: &'a Request, host: &dyn Host) -> Self {
        Self {
            request,
            settings: host.ir_settings(),
            record: Optimized { not_in_llvm: request.not_in_llvm.clone(), ..Optimized::default() },
            phase: Phase::Parsing,
            fidelity: Fidelity::Exact,
            printout: Printout::default(),
        }
    }

    fn read(&mut self, file: &IrFile) -> Result<Module, Stop> {
        let (target, catalog) = (&self.request.target, &self.settings.catalog);
        let is_opt = self.request.program == Program::Opt;
        check_format(self.request.program, file)?;
        DataLayout::parse(&target.layout).map_err(|cause| Stop::Failed(format!("-data-layout: {cause}")))?;
        let data_layout = &|triple: &str, layout: &str| {
            let upgraded = file.was_assembled.then(|| Triple::new(triple).upgraded_layout(layout));
            let of_target = target.data_layout(triple, upgraded.as_deref().unwrap_or(layout));
            of_target.filter(|_| is_opt).or(upgraded)
        };
        let options =
            ParseOptions { data_layout, merges_types: is_opt, ..ParseOptions::new(&file.name, catalog) };
        let Parsed { mut module, diagnostics } = irpad_syntax::parse(&file.text, &options);
        self.require(missing_tables(&module, catalog))?;
        self.report(diagnostics)?;
        if !self.record.diagnostics.is_empty() {
            // The parser warns of nothing else.
            self.record.not_in_llvm.push("syntax of later versions".into());
        }
        if is_opt {
            let triple = target.apply(&mut module).map_err(Stop::Failed)?;
            if self.request.needs_target_in_llvm && triple.back_end().is_none() {
                self.record.not_in_llvm.push(format!("flag '-{PRE_ISEL_LOWERING}' without a target"));
            }
        }
        self.phase = Phase::Verifying;
        if self.request.verifies || is_opt {
            // Even `opt -disable-verify` drops bad debug info.
            let mut diagnostics = irpad_ir::verify(&mut module);
            let needs_valid_ir = self.request.verifies || self.request.pipeline.needs_valid_ir();
            diagnostics.retain(|diagnostic| needs_valid_ir || !diagnostic.is_error());
            self.report(diagnostics)?;
        }
        Ok(module)
    }

    fn transform(&mut self, mut module: Module) -> Result<Module, Stop> {
        self.phase = Phase::Transforming;
        let stages = &self.request.pipeline.stages;
        if self.settings.prints_input && !stages.is_empty() {
            self.record.before = Some(irpad_syntax::print(&module));
        }
        for (index, &stage) in stages.iter().enumerate() {
            let adaptor = self.request.pipeline.adaptor_starts.partition_point(|&start| start <= index);
            self.run_pass(stage, adaptor, &mut module)?;
            if self.request.verifies_each {
                self.report(irpad_ir::reverify(&module))?;
            }
        }
        Ok(module)
    }

    fn run_pass(
        &mut self,
        Stage { pass, lanes }: Stage,
        adaptor: usize,
        module: &mut Module,
    ) -> Result<(), Stop> {
        let mut context = Context { options: self.request.options.clone(), lanes, ..Context::default() };
        context.options.catalog = self.settings.catalog.clone();
        (pass.run)(module, &mut context);
        self.require(context.missing_tables)?;
        context.remarks.retain(|remark| !self.record.remarks.contains(remark));
        self.record.remarks.extend(context.remarks);
        self.printout.add(adaptor, context.printed);
        self.fidelity = self.fidelity.max(context.fidelity);
        self.report(context.diagnostics)?;
        context.lacks.map_or(Ok(()), |what| Err(Stop::Lacks(what)))
    }

    fn require(&mut self, missing_tables: Vec<&'static str>) -> Result<(), Stop> {
        self.record.missing_tables = missing_tables;
        let first = self.record.missing_tables.first();
        first.map_or(Ok(()), |table| Err(Stop::Lacks(format!("the table of llvm.{table}.* intrinsics"))))
    }

    fn report(&mut self, diagnostics: Vec<Diagnostic>) -> Result<(), Stop> {
        let has_error = diagnostics.iter().any(Diagnostic::is_error);
        self.record.diagnostics.extend(diagnostics);
        if has_error { Err(Stop::Diagnosed) } else { Ok(()) }
    }
}

fn missing_tables(module: &Module, catalog: &Catalog) -> Vec<&'static str> {
    let unresolved = module.functions().filter(|&function| module.function(function).intrinsic.is_none());
    let lookups = unresolved.map(|function| catalog.lookup(module.name_bytes(function.into())));
    let mut tables: Vec<_> = lookups
        .filter_map(|lookup| if let Lookup::NotLoaded(table) = lookup { Some(table) } else { None })
        .collect();
    tables.cold_sort();
    tables.dedup();
    tables
}

/// Gives what has yet to go to standard output: all of it, if messages must come first.
fn write(
    module: &Module,
    request: &Request,
    has_messages: bool,
    host: &mut dyn Host,
) -> Result<Vec<u8>, Stop> {
    let text = || irpad_syntax::print(module).into_bytes();
    let bytes = || if request.writes_bitcode { stand_in::of_text(&text()) } else { text() };
    let stream = |host: &mut dyn Host, path| {
        let may_stream = !request.writes_bitcode && !has_messages;
        may_stream.then(|| host.stream(path, &|sink| irpad_syntax::print_to(module, sink)))?
    };
    let (written, place) = match &request.destination {
        Destination::Nowhere => return Ok(Vec::new()),
        _ if request.writes_bitcode && !host.takes_stand_ins() => {
            return Err(Stop::Lacks("writing bitcode (pass -S for text)".into()));
        }
        Destination::Stdout => match stream(host, "-") {
            Some(written) => (written, "to standard output".into()),
            None => return Ok(bytes()),
        },
        Destination::File(path) => {
            (stream(host, path).unwrap_or_else(|| host.write(path, &bytes())), format!("'{path}'"))
        }
    };
    written.map(|()| Vec::new()).map_err(|error| Stop::Failed(format!("cannot write {place}: {error}")))
}

fn check_format(program: Program, file: &IrFile) -> Result<(), Stop> {
    let is_summary = |line: &[u8]| matches!(line.trim_ascii_start(), [b'^', b'0'..=b'9', ..]);
    match program {
        Program::Opt if file.is_bitcode() => {
            Err(Stop::Lacks("reading bitcode (convert it with llvm-dis)".into()))
        }
        _ if file.is_bitcode() => Err(Stop::Lacks("reading bitcode".into())),
        Program::Assembler if file.was_assembled => {
            Err(Stop::Failed("error: the input is bitcode already".into()))
        }
        // `opt` skips a summary, but a round trip has to keep it.
        Program::Assembler if file.text.split(|&byte| byte == b'\n').any(is_summary) => {
            Err(Stop::Lacks("assembling a ThinLTO summary".into()))
        }
        Program::Disassembler if !file.was_assembled => {
            Err(Stop::Failed("error: file doesn't start with bitcode header".into()))
        }
        _ => Ok(()),
    }
}
