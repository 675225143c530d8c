//! Compares irpad with LLVM 22 on a folder of `.ll` tests.

mod filecheck;
mod opt;
mod trial;
mod update;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use self::trial::Trial;
use crate::contest::Contest;

/// What was compared, and how many cases agreed of how many.
type Scores = BTreeMap<String, (usize, usize)>;
type Suite = fn(&mut Trial) -> Result<()>;

const SUITES: [(&str, Suite); 5] = [
    ("print", opt::printing),
    ("vp", opt::expansion),
    ("passes", opt::passes),
    ("filecheck", filecheck::verdicts),
    ("update", update::generated_checks),
];

#[derive(clap::Args)]
pub struct Conformance {
    folder: PathBuf,
    /// Run only these suites
    #[arg(long, value_delimiter = ',', value_parser = SUITES.map(|suite| suite.0))]
    only: Vec<String>,
    /// Compare this irpad, and build none
    #[arg(long, value_name = "PROGRAM")]
    irpad: Option<PathBuf>,
}

impl Conformance {
    pub fn run(self) -> Result<()> {
        let files = Mutex::new(tests_in(&self.folder)?.into_iter());
        let contest = self.irpad.as_deref().map_or_else(Contest::prepare, Contest::of)?;
        let work = || -> Result<Vec<_>> {
            let mut outcomes = Vec::new();
            while let Some(file) = { files.lock().expect("nothing panics under this lock").next() } {
                outcomes.extend(self.compare(&contest, &file).with_context(|| file.display().to_string())?);
            }
            Ok(outcomes)
        };
        let mut scores = Scores::new();
        thread::scope(|scope| -> Result<()> {
            let workers: Vec<_> =
                (0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
            for worker in workers {
                for (comparison, agreed) in worker.join().expect("a worker only runs programs")? {
                    let (same, all) = scores.entry(comparison).or_default();
                    (*same, *all) = (*same + usize::from(agreed), *all + 1);
                }
            }
            Ok(())
        })?;
        report(&scores)
    }

    fn compare(&self, contest: &Contest, file: &Path) -> Result<Vec<(String, bool)>> {
        let mut trial = Trial::new(contest, file)?;
        for (name, suite) in SUITES {
            if self.only.is_empty() || self.only.iter().any(|wanted| wanted == name) {
                suite(&mut trial)?;
            }
        }
        Ok(trial.outcomes)
    }
}

fn report(scores: &Scores) -> Result<()> {
    ensure!(!scores.is_empty(), "LLVM gave no answer to compare with on any file");
    println!("\n| Compared | The same | Of | Share |\n|---|---|---|---|");
    for (comparison, (same, all)) in scores {
        // Rounded down, so that 100% means all.
        println!("| {comparison} | {same} | {all} | {:.1}% |", (same * 1000 / all) as f64 / 10.0);
    }
    ensure!(scores.values().all(|(same, all)| same == all), "irpad differs from LLVM");
    Ok(())
}

fn tests_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(std::path::absolute(folder)?).sort_by_file_name() {
        let entry = entry?;
        if entry.path().extension() == Some(OsStr::new("ll")) && entry.path().is_file() {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "there is no .ll file in {}", folder.display());
    Ok(files)
}
