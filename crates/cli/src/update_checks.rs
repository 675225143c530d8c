//! `irpad update-checks`: rewrites the checks of tests in place.

use std::path::{Path, PathBuf};

use crate::files::{self, plain};
use crate::machine::{self, Machine};
use crate::process;
use crate::programs::Programs;

#[derive(clap::Args)]
pub struct UpdateChecks {
    /// The tests to rewrite
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run the programs in this folder in place of the built-in tools
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// Run this program in place of the built-in opt
    #[arg(long, value_name = "OPT")]
    opt_binary: Option<String>,
    /// Run this program as llc
    #[arg(long, value_name = "LLC")]
    llc_binary: Option<String>,
}

/// Never taken from the path, where they may be of any age, and their output would go into the test unseen.
const LLVM_TOOLS: &[&str] =
    &["opt", "llc", "clang", "clang++", "llvm-as", "llvm-dis", "llvm-extract", "llvm-link"];

impl UpdateChecks {
    fn programs(&self) -> Result<Programs, String> {
        let mut programs = Programs::with_tools(self.tools.clone())?;
        for (tool, binary) in [("opt", &self.opt_binary), ("llc", &self.llc_binary)] {
            let Some(name) = binary else { continue };
            let found = Programs::default().find(name, &std::env::current_dir().unwrap_or_default());
            programs
                .named
                .push((tool, found.ok_or_else(|| format!("--{tool}-binary {name}: no such program"))?));
        }
        let chosen = LLVM_TOOLS.iter().filter_map(|&tool| Some((tool, programs.replacement(tool)?)));
        Ok(Programs { named: chosen.collect(), built_in: LLVM_TOOLS, ..programs })
    }

    pub fn run(self) -> Result<u8, String> {
        let programs = self.programs()?;
        let status = |file: &PathBuf| match update(file, &programs) {
            Ok(()) => 0,
            Err(cause) => process::fail(format_args!("{}: {cause}", file.display())),
        };
        Ok(self.files.iter().map(status).max().unwrap_or(0))
    }
}

fn update(file: &Path, programs: &Programs) -> Result<(), String> {
    let bytes = files::read(file).map_err(|error| error.to_string())?;
    let (paths, _scratch) = machine::prepare(file).map_err(|error| plain(error).to_string())?;
    let text = files::exact_text(&bytes)?;
    let mut machine = Machine { programs, features: &Default::default(), deadline: None };
    let updated = irpad_lit::update_checks(&text, paths, &mut machine, &[]).map_err(|cause| {
        let lacks_tool = cause.starts_with("the RUN line") && cause.ends_with("not available in irpad");
        match lacks_tool {
            true if cause.contains("tool 'llc'") => cause + "; --llc-binary or --tools names one",
            true if cause.contains("tool '") => cause + "; --tools names a folder that has it",
            true if programs.replacement("opt").is_none() => {
                cause + "; --opt-binary or --tools names another opt"
            }
            _ => cause,
        }
    })?;
    updated.warnings.iter().for_each(|warning| process::warn(format_args!("{}: {warning}", file.display())));
    if updated.text.as_bytes() == bytes {
        return Ok(());
    }
    files::replace(file, updated.text.as_bytes())
        .map_err(|error| format!("left unchanged, as writing failed: {error}"))
}
