//! `irpad explain`: what failed in a log, or what a dump holds.

use std::fmt::Write;
use std::path::PathBuf;

use irpad_protocol::pasted::{Failure, PARTIAL_INPUT};
use irpad_readers::Printout;
use irpad_readers::dump::Dump;
use irpad_readers::log::Log;
use irpad_tools::IrSettings;

use crate::{files, process};

#[derive(clap::Args)]
pub struct Explain {
    /// The log or the dump, or - for standard input
    #[arg(default_value = "-", value_name = "LOG")]
    file: PathBuf,
}

impl Explain {
    pub fn run(self) -> Result<u8, String> {
        let in_file = |cause: &str| format!("{}: {cause}", self.file.display());
        let bytes = files::input(&self.file).and_then(IrSettings::for_command_line().decode);
        let text = irpad_readers::clean(&irpad_source::lossy_text(
            &bytes.map_err(|error| in_file(&error.to_string()))?,
        ));
        let summary = match Printout::read(&text) {
            Some(Printout::Log(log)) => of_log(&log),
            Some(Printout::Dump(dump)) => of_dump(&dump),
            None => {
                return Err(in_file(
                    "it has no failure of lit, Ninja, Make, FileCheck or an LLVM tool, and no IR dump",
                ));
            }
        };
        Ok(process::print(summary.as_bytes()))
    }
}

fn of_log(log: &Log) -> String {
    let mut text = format!("Log: {}.\n", log.summary());
    for Failure { steps, test, command, cause, messages, input, run_line } in log.failures() {
        text.push('\n');
        let facts = [
            ("Step", Some(steps.join(", "))),
            ("Test", test.clone()),
            ("Cause", Some(cause.clone())),
            ("Command", command.clone()),
        ];
        for (name, fact) in
            facts.iter().filter_map(|(name, fact)| Some((name, fact.as_ref().filter(|it| !it.is_empty())?)))
        {
            _ = writeln!(text, "{:9}{fact}", format!("{name}:"));
        }
        let input_text = input.as_ref().map(|input| &input.text);
        for (name, block) in
            [("It printed", Some(messages)), ("FileCheck read", input_text), ("As a test", run_line.as_ref())]
        {
            if let Some(block) = block.filter(|block| !block.is_empty()) {
                _ = writeln!(text, "{name}:");
                block.lines().for_each(|line| _ = writeln!(text, "{}", format!("    {line}").trim_end()));
            }
        }
        if input.as_ref().is_some_and(|input| !input.is_whole) {
            _ = writeln!(text, "{PARTIAL_INPUT}");
        }
    }
    text
}

fn of_dump(dump: &Dump) -> String {
    let mut text = format!("Dump: {}.\n", dump.summary());
    for (number, step) in (1..).zip(&dump.steps).filter(|(_, step)| !step.is_unchanged) {
        let unit =
            Some(step.unit.to_string()).filter(|unit| !unit.is_empty()).map(|unit| format!(" on {unit}"));
        let remark =
            if step.before.is_some() && step.after.is_some() { "" } else { " (no dump to compare with)" };
        _ = writeln!(text, "{number:6}  {}{}{remark}", step.passes.join(", "), unit.unwrap_or_default());
    }
    text
}
