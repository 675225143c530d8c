//! `irpad reduce`: shrinks a failing test, and prints the result.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use irpad_lit::{Paths, Runner, Script};
use irpad_protocol::reduction::Reduction;
use irpad_reduce::{Reducer, Stop};
use irpad_tools::IrSettings;

use crate::files::{self, plain};
use crate::machine::{self, Machine};
use crate::programs::Programs;
use crate::{process, runtime};

#[derive(clap::Args)]
pub struct Reduce {
    /// The test that fails
    #[arg(value_name = "TEST")]
    file: PathBuf,
    /// Run the programs in this folder in place of the built-in tools
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// Stop the programs of one attempt after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,
}

/// The smallest test so far.
type Best = Arc<Mutex<Option<Reduction>>>;

impl Reduce {
    /// The work is on a thread of its own, so that after Ctrl+C this one can print what there is.
    pub fn run(self) -> Result<u8, String> {
        let folder =
            tempfile::Builder::new().prefix("irpad-").tempdir().map_err(|error| plain(error).to_string())?;
        let (best, bar, name) =
            (Best::default(), ProgressBar::new_spinner(), self.file.display().to_string());
        let (sender, outcome) = tokio::sync::oneshot::channel();
        let (shared, shown, path) = (best.clone(), bar.clone(), folder.path().to_owned());
        process::spawn(move || sender.send(self.reduce(&path, &shared, &shown)))
            .map_err(|error| error.to_string())?;
        let mut folder = Some(folder);
        let mut finish = |ending: &str| {
            bar.finish_and_clear();
            folder.take();
            best.lock().ok().and_then(|best| best.clone()).map_or(1, |best| {
                process::note(format_args!("{}: {ending} {}", best.symptom.summary, best.tally()));
                process::print(best.text().as_bytes())
            })
        };
        let outcome =
            runtime::block_on(runtime::with_last_words(outcome, || _ = finish("stopped; so far from")));
        match outcome.unwrap_or(Err("irpad stopped on a fault of its own".into())) {
            Ok(()) => Ok(finish("reduced from")),
            Err(cause) => Err(format!("{name}: {cause}")),
        }
    }

    fn reduce(self, folder: &Path, best: &Best, bar: &ProgressBar) -> Result<(), String> {
        let text = files::exact_text(&files::read(&self.file).map_err(|error| error.to_string())?)?
            .replace("\r\n", "\n");
        let programs = Programs { built_in: &["FileCheck"], ..Programs::with_tools(self.tools)? };
        let copy = folder.join(self.file.file_name().unwrap_or_default());
        let mut run = |text: &str, script: &Script| {
            let written = std::fs::write(&copy, text).and_then(|()| machine::prepare(&copy));
            let (paths, _scratch): (Paths, _) =
                written.map_err(|error| Stop::Refused(plain(error).to_string()))?;
            let deadline = Some(Instant::now() + Duration::from_secs(self.timeout.into()));
            let mut machine = Machine { programs: &programs, features: &Default::default(), deadline };
            let mut runner = Runner::new(text, script, paths, &mut machine, &[]);
            Ok(script.runs.iter().map(|line| runner.run(line)).collect())
        };
        let cause =
            |stop| if let Stop::Refused(cause) = stop { cause } else { "a tool gave no answer".into() };
        let catalog = IrSettings::for_command_line().catalog;
        let mut reducer = Reducer::start(&text, None, &catalog, &mut run).map_err(cause)?;
        loop {
            let reduction = &reducer.reduction;
            bar.set_message(format!("{}: {}", reduction.symptom.summary, reduction.tally()));
            bar.tick();
            _ = best.lock().map(|mut best| *best = Some(reduction.clone()));
            if reduction.is_done {
                return Ok(());
            }
            reducer.attempt(&mut run).map_err(cause)?;
        }
    }
}
