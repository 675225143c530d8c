//! `opt`: reads a module, verifies it, runs passes and prints it.

mod record;
mod request;
mod target;

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_ir::{DataLayout, Module};
use irpad_passes::{Context, PRE_ISEL_LOWERING, Pass};
use irpad_source::Diagnostic;
use irpad_syntax::{ParseOptions, Parsed};
pub use record::Optimized;
use request::{Destination, Request};

use crate::ir_file::IrFile;
use crate::{Host, IrSettings, Output, Record};

pub fn opt(args: &[String], host: &mut dyn Host) -> Output<Record> {
    let request = match Request::parse(args, host) {
        Ok(request) => request,
        Err(output) => return *output,
    };
    let file = match IrFile::read(host, &request.input) {
        Ok(file) => file,
        Err(message) => return Output::failure(1, format_args!("opt: {message}")),
    };
    let record = Optimized { not_in_llvm: request.not_in_llvm.clone(), ..Optimized::default() };
    let mut run = Run { request: &request, settings: host.ir_settings(), record };
    let outcome = run.read(&file).and_then(|module| run.transform(module)).and_then(|module| {
        let stdout = write(&module, &request.destination, host);
        run.record.module = Some(module);
        stdout
    });
    let mut output = match outcome {
        Ok(stdout) => Output { stdout, ..Output::default() },
        Err(Stop::Diagnosed) => Output { status: 1, ..Output::default() },
        Err(Stop::Failed(message)) => Output::failure(1, format_args!("opt: {message}")),
        Err(Stop::Lacks(what)) => Output::lacking("opt", what),
    };
    output.stderr.splice(..0, file.render(&run.record.diagnostics).into_bytes());
    Output { record: Record::Opt(Box::new(run.record)), ..output }
}

enum Stop {
    /// The record has the errors.
    Diagnosed,
    Failed(String),
    Lacks(String),
}

struct Run<'a> {
    request: &'a Request,
    settings: IrSettings,
    record: Optimized,
}

impl Run<'_> {
    fn read(&mut self, file: &IrFile) -> Result<Module, Stop> {
        let (target, catalog) = (&self.request.target, &self.settings.catalog);
        if file.is_bitcode() {
            return Err(Stop::Lacks("reading bitcode (convert it with llvm-dis)".into()));
        }
        DataLayout::parse(&target.layout).map_err(|cause| Stop::Failed(format!("-data-layout: {cause}")))?;
        let data_layout = &|triple: &str, layout: &str| target.data_layout(triple, layout);
        let options = ParseOptions { data_layout, ..ParseOptions::new(&file.name, catalog) };
        let Parsed { mut module, diagnostics } = irpad_syntax::parse(&file.text, &options);
        self.record.missing_tables = missing_tables(&module, catalog);
        if let Some(table) = self.record.missing_tables.first() {
            return Err(Stop::Lacks(format!("the table of llvm.{table}.* intrinsics")));
        }
        self.report(diagnostics)?;
        let triple = target.apply(&mut module).map_err(Stop::Failed)?;
        if self.request.needs_target_in_llvm && triple.back_end().is_none() {
            self.record.not_in_llvm.push(format!("flag '-{PRE_ISEL_LOWERING}' without a target"));
        }
        if self.request.verifies {
            self.verify(&mut module)?;
        }
        Ok(module)
    }

    fn transform(&mut self, mut module: Module) -> Result<Module, Stop> {
        let passes = &self.request.pipeline.passes;
        if self.settings.prints_input && !passes.is_empty() {
            self.record.before = Some(irpad_syntax::print(&module).into_bytes());
        }
        for pass in passes {
            self.run_pass(pass, &mut module)?;
            if self.request.verifies_each {
                self.verify(&mut module)?;
            }
        }
        Ok(module)
    }

    fn verify(&mut self, module: &mut Module) -> Result<(), Stop> {
        // The verifier runs as soon as `irpad_passes::PASSES` has a row for it.
        Pass::named("verify").map_or(Ok(()), |pass| self.run_pass(pass, module))
    }

    fn run_pass(&mut self, pass: &Pass, module: &mut Module) -> Result<(), Stop> {
        let mut context = Context { options: self.request.options.clone(), ..Context::default() };
        (pass.run)(module, &mut context);
        self.record.remarks.extend(context.remarks);
        self.report(context.diagnostics)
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
    tables.sort_unstable();
    tables.dedup();
    tables
}

/// Gives what goes to standard output.
fn write(module: &Module, destination: &Destination, host: &mut dyn Host) -> Result<Vec<u8>, Stop> {
    match destination {
        Destination::Nowhere => Ok(Vec::new()),
        Destination::Stdout => Ok(irpad_syntax::print(module).into_bytes()),
        Destination::File(path) => match host.write(path, irpad_syntax::print(module).as_bytes()) {
            Ok(()) => Ok(Vec::new()),
            Err(error) => Err(Stop::Failed(format!("cannot write '{path}': {error}"))),
        },
        Destination::Bitcode => Err(Stop::Lacks("writing bitcode (pass -S for text)".into())),
    }
}
