//! `irpad lit`: runs tests side by side and reports as lit does.

mod discover;
mod log;
mod outcome;
mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use irpad_lit::Pattern;

use self::outcome::{Outcome, Status, Suite};
use crate::process;
use crate::programs::Programs;

#[derive(clap::Args)]
pub struct Lit {
    /// Tests, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run the programs in this folder in place of the built-in tools
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// Stop a test after this long; 0 for no limit
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Run only the tests whose path matches
    #[arg(long, value_name = "REGEX")]
    filter: Option<String>,
    /// List the slowest tests
    #[arg(long)]
    time_tests: bool,
    /// How many tests run at once [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Show the log of every test, not only of those that fail
    #[arg(short = 'a', long)]
    show_all: bool,
    /// Name only the tests that fail
    #[arg(short, long)]
    succinct: bool,
    /// What lit needs to show the logs of failures, which irpad always does
    #[arg(short, long, hide = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

impl Lit {
    pub fn run(self) -> Result<u8, String> {
        let started = Instant::now();
        let programs = Programs::with_tools(self.tools.clone())?;
        let suite = Arc::new(Suite {
            programs,
            features: Default::default(),
            timeout: self.timeout.filter(|t| !t.is_zero()),
        });
        let (tests, discovered) = self.select()?;
        let workers =
            self.workers.or(thread::available_parallelism().ok()).map_or(1, usize::from).min(tests.len());
        let of_all = if tests.len() < discovered { format!(" of {discovered}") } else { String::new() };
        let mut unwritten = process::print(
            format!("-- Testing: {}{of_all} tests, {workers} workers --\n", tests.len()).as_bytes(),
        );

        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}").expect("the template is valid");
        let bar = ProgressBar::new(tests.len() as u64).with_style(style);
        let mut outcomes = Vec::new();
        in_parallel(&tests, workers, &suite, |mut outcome| {
            if unwritten == 0 {
                unwritten = bar.suspend(|| {
                    process::print(self.entry(&outcome, outcomes.len() + 1, tests.len()).as_bytes())
                });
            }
            bar.inc(1);
            outcome.log = String::new();
            outcomes.push(outcome);
        });
        bar.finish_and_clear();
        if unwritten == 0 {
            unwritten = process::print(
                summary::summary(&mut outcomes, discovered, started.elapsed(), self.time_tests).as_bytes(),
            );
        }
        Ok(unwritten.max(outcomes.iter().any(|outcome| outcome.status.is_failure()).into()))
    }

    /// The tests to run, and how many there were before the filter.
    fn select(&self) -> Result<(Vec<PathBuf>, usize), String> {
        let mut tests = discover::tests(&self.paths)?;
        let discovered = tests.len();
        if let Some(filter) = &self.filter {
            let pattern = Pattern::new(filter)?;
            tests.retain(|test| pattern.is_in(&test.to_string_lossy()));
            if tests.is_empty() {
                return Err(format!("--filter '{filter}' matches none of the {discovered} tests"));
            }
        }
        Ok((tests, discovered))
    }

    fn entry(&self, outcome: &Outcome, number: usize, total: usize) -> String {
        let Outcome { name, status, log, .. } = outcome;
        let headline = format!("{}: {name} ({number} of {total})\n", status.code());
        let stars = "*".repeat(20);
        match status {
            _ if status.is_failure() => {
                format!("{headline}{stars} TEST '{name}' FAILED {stars}\n{log}{stars}\n")
            }
            _ if self.succinct => String::new(),
            Status::Unsupported => format!("{headline}  {log}"),
            _ if self.show_all => format!("{headline}{log}{stars}\n"),
            _ => headline,
        }
    }
}

fn in_parallel(tests: &[PathBuf], workers: usize, suite: &Arc<Suite>, report: impl FnMut(Outcome)) {
    let (next, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            scope.spawn(move || {
                while let Some(test) = tests.get(next.fetch_add(1, Ordering::Relaxed)) {
                    _ = sender.send(Outcome::of(test, suite));
                }
            });
        }
        receiver.into_iter().for_each(report);
    });
}
