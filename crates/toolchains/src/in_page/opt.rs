//! `opt` in two jobs: clang assembles the module, and the linker's ThinLTO back end runs the passes and prints it.

use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_syntax::lexer::Kind;
use irpad_target::Triple;
use irpad_tools::{IrSettings, stand_in};

use super::command_line::{CommandLine, name_of};
use super::source::Source;
use super::target::Target;
use super::{
    Attempt, Results, Stop, ask, bitcode, builtin, bytes, cannot, doubts, file, passes, refusal, resolve,
    text,
};

/// Tells the worker to answer with the costs that `opt` has for a module without a triple.
const GENERIC_COSTS: &str = "IRPAD_GENERIC_COSTS";
/// The names of the jobs' own files start with this.
const SCRATCH: &str = "/tmp/opt";

const ASSEMBLE: &str = "clang -cc1 -x ir -emit-llvm-bc -emit-llvm-uselists -disable-llvm-passes";
/// `--save-temps` keeps the names of values. The last flag leaves linkage and dead globals alone.
const LINK: &str = "ld.lld -r --lto-emit-llvm --no-dependent-libraries --disable-verify --save-temps=resolution \
    -mllvm -thinlto-assume-merged";

const LINKER_SAYS: &str = "ld.lld: ";
const OUTPUT_IS_IGNORED: &str =
    "WARNING: The -o (output filename) option is ignored when\nthe --disable-output option is used.\n";

pub fn run(command: &Job, settings: &IrSettings, finished: Results) -> Attempt<Finished> {
    let line = CommandLine::parse(command)?;
    let passes = passes::of_pipeline(&line.pipeline)?;
    let input = read(command, &line, settings)?;
    let (source, is_stand_in) = source(&input, &line, settings)?;
    let target = Target::new(&source.header, &line)?;

    let assembled = ask(finished, assembling(&source, &target))?;
    if assembled.status != Some(0) {
        let stderr = refusal::in_words_of_opt(&text(&assembled.stderr), &input, &source, &target, &line)?;
        let refused = Finished { status: Some(1), stderr: Content::Text(stderr), ..Finished::default() };
        return Ok((refused, doubts::of_flags(&line, &target)));
    }
    // For such a module clang writes no symbol table, and the linker finds no machine without one.
    if source.tokens(Kind::Word).any(|word| word == "module") {
        return cannot("cannot run passes on a module that has 'module asm'");
    }
    let Some(bitcode) = disguised_bitcode(&assembled, &target) else {
        return cannot("could not assemble this module");
    };
    let (linked, ignored) = link(command, &line, &target, &bitcode, finished)?;
    let (messages, module) = if source.body.is_empty() {
        // The linker runs no pass on an empty module, and so prints none.
        (String::new(), (!line.disables_output).then(|| opening(&line) + &target.header.lines()))
    } else {
        split_stderr(&linked, &line, &target)?
    };

    let mut doubt = doubts::first(&line, &passes, &source, &target);
    let mut suspect = |holds: bool, reason: &str| doubt = doubt.take().or(holds.then(|| reason.into()));
    suspect(
        !ignored.is_empty(),
        &format!("LLVM in the page lacks -{}, and ran without.", ignored.join(", -")),
    );
    suspect(is_stand_in, "The module came as irpad's stand-in for bitcode, which loses the order of uses.");
    suspect(source.body.is_empty(), "LLVM in the page runs no pass on an empty module.");
    let diagnostics = diagnostics(&assembled, &linked);
    suspect(
        !diagnostics.is_empty() || messages.contains(LINKER_SAYS),
        "LLVM in the page gives warnings and remarks in another form and order than opt.",
    );
    let warning = if line.disables_output && line.output.is_some() { OUTPUT_IS_IGNORED } else { "" };
    let mut result = Finished {
        status: Some(0),
        stderr: Content::Text([warning, &diagnostics, &messages.replace(LINKER_SAYS, "")].concat()),
        files: linked.files.into_iter().filter_map(|made| own_file(command, &line, made)).collect(),
        ..Finished::default()
    };
    suspect(
        !result.files.is_empty(),
        "A pass wrote a file, which LLVM in the page may name or fill differently.",
    );
    if let Some(module) = module {
        write(command, &line, module, &mut result);
    }
    Ok((result, doubt))
}

fn read(command: &Job, line: &CommandLine, settings: &IrSettings) -> Result<Vec<u8>, Stop> {
    let content = line.input.as_ref().map_or(Some(&command.stdin), |path| file(command, path));
    match content.map(bytes) {
        None => cannot(format!("finds no file '{}'", line.input_name())),
        Some(input) if input.len() > settings.size_limit => {
            cannot(format!("reads at most {} MiB", settings.size_limit >> 20))
        }
        Some(input) => Ok(input),
    }
}

/// The module, and whether it came as a stand-in for bitcode.
fn source(input: &[u8], line: &CommandLine, settings: &IrSettings) -> Result<(Source, bool), Stop> {
    let assembled = stand_in::to_text(input);
    if assembled.is_none() && input.starts_with(b"BC\xc0\xde") {
        return cannot("reads IR as text only");
    }
    let mut source = Source::new(assembled.as_deref().unwrap_or(input), line.input_name());
    if assembled.is_some() {
        source.header.layout = Triple::new(&source.header.triple).upgraded_layout(&source.header.layout);
    }
    if !line.processor_flags.is_empty() && Target::new(&source.header, line)?.triple.arch().is_some() {
        let with_attributes = builtin::opt(&line.reading_words(), input, settings);
        if with_attributes.status == 0 {
            source = Source::new(&with_attributes.stdout, line.input_name());
        }
    }
    Ok((source, assembled.is_some()))
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

fn assembling(source: &Source, target: &Target) -> Job {
    let mut argv = words(&format!("{ASSEMBLE} {SCRATCH}.ll -o {SCRATCH}.bc -triple"));
    argv.push(target.for_clang.triple.clone());
    let module = [target.for_clang.lines().as_bytes(), &source.body].concat();
    Job { argv, files: vec![(format!("{SCRATCH}.ll"), Content::new(&module))], ..Job::default() }
}

fn disguised_bitcode(assembled: &Finished, target: &Target) -> Option<Content> {
    let mut bitcode = bitcode::unwrapped(&bytes(&assembled.files.first()?.1))?.to_vec();
    bitcode::replace_triple(&mut bitcode, &target.for_clang.triple, &target.for_linker.triple)?;
    bitcode::add_empty_summary(&mut bitcode)?;
    Some(Content::new(&bitcode))
}

/// Gives the names of the flags that the linker lacks too. Those are `opt`'s own, or a target's.
fn link<'a>(
    command: &Job,
    line: &'a CommandLine,
    target: &Target,
    bitcode: &Content,
    finished: Results,
) -> Result<(Finished, Vec<&'a str>), Stop> {
    let mut flags: Vec<_> = line.flags.iter().map(String::as_str).collect();
    let mut linked = ask(finished, linking(command, line, &flags, target, bitcode)?)?;
    let messages = text(&linked.stderr);
    let is_unknown = |flag: &mut &str| messages.contains(&format!("Unknown command line argument '-{flag}'"));
    let ignored: Vec<_> = flags.extract_if(.., is_unknown).map(name_of).collect();
    if let Some(flag) = ignored.first() {
        // With no pipeline, the flag is likely to name a pass.
        if line.pipeline.is_empty() {
            return cannot(format!("has no -{flag}"));
        }
        linked = ask(finished, linking(command, line, &flags, target, bitcode)?)?;
    }
    if linked.status != Some(0) {
        return cannot(format!("stopped: {}", refusal::first_error(&text(&linked.stderr))));
    }
    Ok((linked, ignored))
}

fn linking(
    command: &Job,
    line: &CommandLine,
    flags: &[&str],
    target: &Target,
    bitcode: &Content,
) -> Result<Job, Stop> {
    let asked =
        (!line.pipeline.is_empty()).then(|| passes::as_module_pipeline(&line.pipeline)).transpose()?;
    let verify = if line.disables_verify { "no-op-module" } else { "verify" };
    let print = (!line.disables_output).then_some("print");
    let pipeline: Vec<_> = asked.as_deref().into_iter().chain([verify]).chain(print).collect();

    let mut argv = words(&format!("{LINK} -o {SCRATCH}.out"));
    argv.push(format!("--lto-newpm-passes={}", pipeline.join(",")));
    argv.extend(flags.iter().flat_map(|flag| for_linker(flag)));
    // The file's name becomes the module's.
    argv.push(line.input_name().into());

    let is_named = |path: &str| line.pipeline.contains(path) || flags.iter().any(|flag| flag.contains(path));
    let mut files: Vec<_> = command.files.iter().filter(|(path, _)| is_named(path)).cloned().collect();
    files.push((line.input_name().into(), bitcode.clone()));
    let env = if target.is_wasm() { Vec::new() } else { vec![(GENERIC_COSTS.into(), "1".into())] };
    Ok(Job { argv, env, files, folders: command.folders.clone(), ..Job::default() })
}

fn for_linker(flag: &str) -> Vec<String> {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    match name {
        // To the linker an empty list means the default, so that one goes the way of the unknown flags.
        "aa-pipeline" if !value.is_empty() => vec![format!("--lto-aa-pipeline={value}")],
        "debug-pass-manager" => vec!["--lto-debug-pass-manager".into()],
        "pass-remarks-output" => vec!["--opt-remarks-filename".into(), format!("{SCRATCH}.remarks")],
        "pass-remarks-filter" => vec!["--opt-remarks-passes".into(), value.into()],
        "pass-remarks-with-hotness" => vec!["--opt-remarks-with-hotness".into()],
        _ => vec!["-mllvm".into(), format!("-{flag}")],
    }
}

fn opening(line: &CommandLine) -> String {
    format!("; ModuleID = '{}'\n", line.input_name())
}

/// What the passes printed, and the module, which the last of them prints in the same stream.
fn split_stderr(
    linked: &Finished,
    line: &CommandLine,
    target: &Target,
) -> Result<(String, Option<String>), Stop> {
    let mut messages = target.restore(&text(&linked.stderr));
    if line.disables_output {
        return Ok((messages, None));
    }
    let Some(start) = messages.rfind(&opening(line)) else { return cannot("printed no module") };
    // Reports on the passes follow it.
    let ends = ["\n*** ", "\n===-", "\nBISECT: "].map(|mark| messages[start..].find(mark));
    let end = ends.into_iter().flatten().min().map_or(messages.len(), |length| start + length + 1);
    let module = messages.drain(start..end).collect();
    Ok((messages, Some(module)))
}

/// Clang's warnings about the input, and the remarks, which the linker prints bare on standard output.
fn diagnostics(assembled: &Finished, linked: &Finished) -> String {
    let is_placed =
        |line: &str| line.split_once(": ").is_some_and(|(place, _)| place.matches(':').count() >= 2);
    let as_remark = |line: &str| format!("{}{line}\n", if is_placed(line) { "remark: " } else { "" });
    text(&assembled.stderr) + &text(&linked.stdout).lines().map(as_remark).collect::<String>()
}

/// A file that the linker made, under the name that `opt` gives it, unless `opt` makes no such file.
fn own_file(
    command: &Job,
    line: &CommandLine,
    (path, content): (String, Content),
) -> Option<(String, Content)> {
    let path = match path.strip_prefix(SCRATCH) {
        Some(rest) if rest.starts_with(".remarks.") => {
            line.flags.iter().find_map(|flag| flag.strip_prefix("pass-remarks-output="))?
        }
        Some(_) => return None,
        // The linker works in the root.
        None => path.strip_prefix('/').filter(|name| !name.contains('/')).unwrap_or(&path),
    };
    Some((resolve(command, path), content))
}

fn write(command: &Job, line: &CommandLine, module: String, result: &mut Finished) {
    let content = if line.writes_text {
        Content::Text(module)
    } else {
        Content::new(&stand_in::of_text(module.as_bytes()))
    };
    match line.output.as_deref() {
        None => result.stdout = content,
        Some("/dev/null") => {}
        Some(path) => result.files.push((resolve(command, path), content)),
    }
}
