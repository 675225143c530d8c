//! From the text of a module to what the passes make of it.

use std::rc::Rc;

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_ir::{DataLayout, Module};
use irpad_passes::analysis::{Analyses, Fidelity};
use irpad_passes::{Context, Options, PRE_ISEL_LOWERING, Stage};
use irpad_source::{ColdSort, Diagnostic};
use irpad_syntax::{ParseOptions, Parsed};
use irpad_target::Triple;

use super::printout::Printout;
use super::request::{Program, Request};
use super::{Optimized, Replay};
use crate::IrSettings;
use crate::ir_file::IrFile;

/// All of a run that does not depend on where its output goes, or on who reads its messages.
#[derive(Clone)]
pub(super) struct Transformed {
    pub outcome: Result<Rc<Module>, Stop>,
    /// The module as it prints, if it has been printed.
    pub text: Option<Rc<String>>,
    pub record: Optimized,
    /// The last that began.
    pub phase: Phase,
    /// The least of any pass.
    pub fidelity: Fidelity,
}

#[derive(Clone)]
pub(super) enum Stop {
    /// The record has the errors.
    Diagnosed,
    Failed(String),
    Lacks(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Parsing,
    Verifying,
    Transforming,
}

impl Transformed {
    pub fn new(file: &IrFile, request: &Request, settings: &IrSettings) -> Self {
        let mut run = Run {
            request,
            settings,
            record: Optimized { not_in_llvm: request.not_in_llvm.clone(), ..Optimized::default() },
            phase: Phase::Parsing,
            fidelity: Fidelity::Exact,
            printout: Printout::default(),
            analyses: Analyses::default(),
        };
        let outcome = run.read(file).and_then(|module| run.transform(module)).map(Rc::new);
        let record = Optimized { printed: run.printout.into_text(), ..run.record };
        Self { outcome, text: None, record, phase: run.phase, fidelity: run.fidelity }
    }
}

struct Run<'a> {
    request: &'a Request,
    settings: &'a IrSettings,
    record: Optimized,
    phase: Phase,
    fidelity: Fidelity,
    printout: Printout,
    analyses: Analyses,
}

impl Run<'_> {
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
        if self.settings.has_full_records {
            self.record.before = (!stages.is_empty()).then(|| Rc::new(irpad_syntax::print(&module)));
            self.record.replay = Some(Replay {
                input: Rc::new(module.clone()),
                is_verified: self.request.verifies,
                stages: stages.clone(),
                options: self.options(),
            });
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
        let analyses = std::mem::take(&mut self.analyses);
        let mut context = Context { options: self.options(), lanes, analyses, ..Context::default() };
        (pass.run)(module, &mut context);
        self.analyses = context.analyses.for_next_pass();
        self.require(context.missing_tables)?;
        context.remarks.retain(|remark| !self.record.remarks.contains(remark));
        self.record.remarks.extend(context.remarks);
        self.printout.add(adaptor, context.printed);
        self.fidelity = self.fidelity.max(context.fidelity);
        self.report(context.diagnostics)?;
        context.lacks.map_or(Ok(()), |what| Err(Stop::Lacks(what)))
    }

    fn options(&self) -> Options {
        Options { catalog: self.settings.catalog.clone(), ..self.request.options.clone() }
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
