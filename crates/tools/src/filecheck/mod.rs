//! `FileCheck`: flags and files around the library.

mod flags;

use std::rc::Rc;

use irpad_filecheck::{Checks, MAX_TEXT_BYTES, Report, Status, dump_help, lint, run_lines};
use irpad_source::Diagnostic;

use crate::flags::{Args, Stop, split_words};
use crate::{Difference, Host, Output, Record};

/// What a FileCheck command read. The command itself does only FileCheck's own work.
#[derive(Debug)]
pub struct Checked {
    /// The check file, as the command named it.
    pub path: String,
    pub checks: Checks,
    /// Empty if the checks are malformed: FileCheck then never reads it.
    pub input: Vec<u8>,
    pub gave_up: bool,
    /// If the host asked for full records.
    pub report: Option<Rc<Report>>,
}

impl Checked {
    /// A verdict for each directive, with explanations. Unless the host asked for full records, that takes another run.
    pub fn report(&self) -> Rc<Report> {
        self.report.clone().unwrap_or_else(|| Rc::new(self.checks.report(&self.input)))
    }
}

/// The record is [`Record::None`] if the flags are wrong, a file cannot be read or the input is empty.
pub fn filecheck(words: &[String], host: &mut dyn Host) -> Output<Record> {
    let mut all_words = split_words(&host.env("FILECHECK_OPTS").unwrap_or_default());
    all_words.extend_from_slice(words);
    let args = match flags::COMMAND.parse(&all_words, host) {
        Ok(args) => args,
        Err(help @ Stop::Answer(_)) => return Output::from(help).in_own_words("FileCheck", host),
        Err(error) => return error.into(),
    };
    if let Some(flag) = flags::printing_flag(&args).filter(|_| !host.allows(Difference::Output)) {
        return Output::lacking("FileCheck", format!("flag '--{flag}'"));
    }
    let mut output = Output::default();
    if flags::asks_for_dump_help(&args) {
        output.stdout = dump_help(args.is_on(flags::COLOUR));
    } else if let Err(message) = run(&args, words, host, &mut output) {
        output.stderr.extend(format!("{message}\n").bytes());
        output.status = 2;
    }
    // LLVM's FileCheck has no limits to give up at, and it crashes on a few malformed checks.
    match output.status {
        2 if !args.is_on(flags::EXPLAIN) => {
            output.if_allowed(Difference::Possible, "FileCheck", "LLVM's FileCheck", host)
        }
        _ => output,
    }
}

fn run(
    args: &Args,
    words: &[String],
    host: &mut dyn Host,
    output: &mut Output<Record>,
) -> Result<(), String> {
    let path =
        args.positionals.first().filter(|path| !path.is_empty()).ok_or("<check-file> not specified")?;
    let options = flags::options(args);
    options.complaint().map_or(Ok(()), Err)?;
    let checks = Checks::parse(shown(path), read(host, "check", path)?, options);
    let has_colour = args.setting(flags::COLOUR).unwrap_or_else(|| host.stderr_has_colour());
    let (complaints, refusal) = checks.complaints(has_colour);
    output.stderr = complaints;
    let (mut input, mut gave_up, mut report) = (Vec::new(), false, None);
    if let Some(status) = refusal {
        output.status = status;
    } else {
        let input_path = args.value(flags::INPUT).unwrap_or("-");
        input = read(host, "input", input_path)?;
        if input.is_empty() && !args.is_on(flags::ALLOW_EMPTY) {
            let (name, words) = (shown(input_path), words.join(" "));
            return Err(format!(
                "FileCheck error: '{name}' is empty.\nFileCheck command line:  FileCheck {words}"
            ));
        }
        let presentation = flags::presentation(args, path, shown(input_path), has_colour);
        let (status, messages) = if host.ir_settings().has_full_records {
            let (made, messages) = checks.check_and_report(&input, presentation);
            (report.insert(Rc::new(made)).status, messages)
        } else {
            checks.check(&input, presentation)
        };
        output.status = status.exit_code();
        gave_up = status == Status::GaveUp;
        output.stderr.extend(messages);
    }
    if args.is_on(flags::EXPLAIN) {
        output.stderr.extend(checks.explain(&input, &lints(&checks, words)).bytes());
    }
    output.record =
        Record::FileCheck(Box::new(Checked { path: path.clone(), checks, input, gave_up, report }));
    Ok(())
}

fn shown(path: &str) -> &str {
    if path == "-" { "<stdin>" } else { path }
}

fn read(host: &mut dyn Host, role: &str, path: &str) -> Result<Vec<u8>, String> {
    let problem = match host.input(path) {
        Ok(bytes) if bytes.len() <= MAX_TEXT_BYTES => return Ok(bytes),
        Ok(_) => format!("it is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20),
        Err(error) => error.to_string(),
    };
    Err(format!("Could not open {role} file '{}': {problem}", shown(path)))
}

/// Without lit, all that is known of the test is what the check file says of itself.
fn lints(checks: &Checks, words: &[String]) -> Vec<Diagnostic> {
    let mut commands = run_lines(checks.original());
    let transforms_itself = |command: &String| {
        let mut prefixes = checks.options().check_prefixes.iter();
        let is_this_check = prefixes.all(|prefix| command.contains(prefix));
        is_this_check && command.starts_with("opt ") && command.contains("-passes") && command.contains("%s")
    };
    let untransformed = commands.iter().any(transforms_itself).then(|| without_comments(checks.original()));
    commands.push(format!("FileCheck {}", words.join(" ")));
    let mut lints = lint(checks.original(), &commands);
    lints.extend(untransformed.and_then(|text| checks.lint_untransformed(&text)));
    lints
}

/// IR much as `opt` would print it unchanged.
fn without_comments(test: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for line in test.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii_start().starts_with(b";")) {
        let mut is_quoted = false;
        text.extend(line.iter().take_while(|&&byte| {
            is_quoted ^= byte == b'"';
            is_quoted || byte != b';'
        }));
        text.push(b'\n');
    }
    text
}
