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
    /// Run this program in place of the built-in opt
    #[arg(long, value_name = "OPT")]
    opt_binary: Option<String>,
}

impl UpdateChecks {
    pub fn run(self) -> Result<u8, String> {
        // Whichever `opt` is on the path may be of any age, and its output would go into the test unseen.
        let mut programs = Programs { built_in: &["opt"], ..Programs::default() };
        if let Some(name) = self.opt_binary {
            let found = Programs::default().find(&name, &std::env::current_dir().unwrap_or_default());
            programs
                .named
                .push(("opt", found.ok_or_else(|| format!("--opt-binary {name}: no such program"))?));
        }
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
        let needs_opt = programs.named.is_empty()
            && cause.starts_with("the RUN line")
            && cause.ends_with("not available in irpad");
        if needs_opt { cause + "; --opt-binary runs another opt" } else { cause }
    })?;
    updated.warnings.iter().for_each(|warning| process::warn(format_args!("{}: {warning}", file.display())));
    if updated.text.as_bytes() == bytes {
        return Ok(());
    }
    files::replace(file, updated.text.as_bytes())
        .map_err(|error| format!("left unchanged, as writing failed: {error}"))
}
