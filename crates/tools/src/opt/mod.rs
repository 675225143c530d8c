//! `opt`: reads a module, verifies it, runs passes and prints it.

mod differences;
mod kept;
mod printout;
mod record;
mod replay;
mod request;
mod round_trip;
mod target;
mod transform;

use std::rc::Rc;

use irpad_ir::Module;
pub use kept::KeptRuns;
pub use record::Optimized;
pub use replay::Replay;
pub use request::pass_of_flag;
use request::{Destination, Request};
pub use round_trip::{llvm_as, llvm_dis};
use transform::{Stop, Transformed};

use crate::ir_file::IrFile;
use crate::{Code, Difference, Host, IrSettings, JobKey, Output, Record, stand_in};

pub fn opt(args: &[String], host: &mut dyn Host) -> Output<Record> {
    match Request::parse(args, host) {
        Ok(request) => run(&request, host),
        Err(output) => output.in_own_words("opt", host),
    }
}

/// Whether the command runs a pass that only irpad has.
pub fn asks_for_own_pass(args: &[String], host: &mut dyn Host) -> bool {
    Request::parse(args, host).is_ok_and(|request| request.is_own)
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
    let transformed = transform_or_recall(file, request, &host.ir_settings());
    let differences = if request.is_own { Vec::new() } else { transformed.differences(file, request, host) };
    let Transformed { outcome, text, mut record, .. } = transformed;
    let lacks = differences.into_iter().find(|(difference, _)| !host.allows(*difference));
    let outcome = lacks.map_or(outcome, |(_, what)| Err(Stop::Lacks(what))).and_then(|module| {
        let has_messages = !record.printed.is_empty() || !record.diagnostics.is_empty();
        let stdout = write(&module, text, request, has_messages, host);
        record.module = Some(module);
        stdout
    });
    let mut output = match outcome {
        Ok(stdout) => Output { stdout, ..Output::default() },
        Err(Stop::Diagnosed) => Output { status: 1, ..Output::default() },
        Err(Stop::Failed(message)) => Output::failure(1, format_args!("{name}: {message}")),
        Err(Stop::Lacks(what)) => Output::lacking(name, what),
    };
    output.stderr.splice(..0, record.printed.iter().copied());
    output.stderr.splice(..0, file.render(&record.diagnostics).into_bytes());
    Output { record: Record::Opt(Box::new(record)), ..output }
}

fn transform_or_recall(file: &IrFile, request: &Request, settings: &IrSettings) -> Transformed {
    let Some(kept) = &settings.kept_runs else { return Transformed::new(file, request, settings) };
    let key = JobKey {
        argv: [&[request.program.name().into()], &request.words[..]].concat(),
        input_name: file.name.clone(),
        is_bitcode: file.was_assembled,
        input: Code::new(&file.text),
    };
    kept.result_of(key, &|| {
        let transformed = Transformed::new(file, request, settings);
        let module =
            transformed.outcome.as_ref().ok().filter(|_| request.destination != Destination::Nowhere);
        Transformed { text: module.map(|module| Rc::new(irpad_syntax::print(module))), ..transformed }
    })
}

/// Gives what has yet to go to standard output: all of it, if messages must come first.
fn write(
    module: &Module,
    printed: Option<Rc<String>>,
    request: &Request,
    has_messages: bool,
    host: &mut dyn Host,
) -> Result<Vec<u8>, Stop> {
    let text = || printed.as_deref().cloned().unwrap_or_else(|| irpad_syntax::print(module)).into_bytes();
    let bytes = || if request.writes_bitcode { stand_in::of_text(&text()) } else { text() };
    let stream = |host: &mut dyn Host, path| {
        let may_stream = !request.writes_bitcode && !has_messages;
        may_stream.then(|| host.stream(path, module))?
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
