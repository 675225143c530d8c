//! What the engine keeps between requests: its last run, and what it has worked out from that.

use std::cell::OnceCell;
use std::rc::Rc;

use irpad_protocol::permalink::Work;
use irpad_protocol::report::Report;
use irpad_protocol::toolchain::Tooling;
use irpad_tools::{IrSettings, KeptRuns};

use crate::meaning::Sides;
use crate::origins::History;
use crate::test::{Results, Test};
use crate::{Missing, report};

pub type RunLines = fn(&Work, &IrSettings, &Tooling) -> Result<Results, Missing>;

pub struct Memory {
    pub run_lines: RunLines,
    /// Of the current request.
    tooling: Tooling,
    /// With `kept_runs` in them.
    settings: IrSettings,
    kept_runs: Rc<KeptRuns>,
    last: Option<LastRun>,
}

struct LastRun {
    /// Only the parts that decide the results.
    work: Work,
    results: Rc<Results>,
    /// One for each line.
    derived: Vec<Derived>,
}

/// What has been worked out with one line selected.
#[derive(Default)]
pub struct Derived {
    report: Option<Rc<Report>>,
    /// With the hand-written After that they are for.
    sides: Option<(Option<String>, Result<Sides, String>)>,
    pub history: OnceCell<History>,
}

impl Memory {
    pub fn new(settings: &IrSettings, run_lines: RunLines) -> Self {
        let kept_runs = Rc::<KeptRuns>::default();
        Self {
            settings: IrSettings { kept_runs: Some(kept_runs.clone()), ..settings.clone() },
            kept_runs,
            last: None,
            run_lines,
            tooling: Tooling::default(),
        }
    }

    /// Forgets the last run if it would now go otherwise.
    pub fn set_tooling(&mut self, tooling: &Tooling) {
        let is_same = tooling.toolchain == self.tooling.toolchain;
        self.last.take_if(|last| !is_same || !last.results.ledger.agrees_with(&tooling.results));
        self.tooling = tooling.clone();
    }

    /// Runs the work's lines, unless the last run was of the same text, recordings and pipeline.
    pub fn open<'a>(&'a mut self, work: &'a Work) -> Result<(Test<'a>, &'a mut Derived), Missing> {
        let Work { text, recordings, passes, .. } = work;
        // A stale run is dropped here, so that `opt` has its modules to itself again and need not copy them.
        let last = self.last.take().filter(|last| {
            (&last.work.text, &last.work.recordings, &last.work.passes) == (text, recordings, passes)
        });
        let last = match last {
            Some(last) => last,
            None => {
                self.kept_runs.start_next_text();
                let results = Rc::new((self.run_lines)(work, &self.settings, &self.tooling)?);
                LastRun {
                    work: Work { recordings: recordings.clone(), passes: passes.clone(), ..Work::new(text) },
                    derived: results.lines.iter().map(|_| Derived::default()).collect(),
                    results,
                }
            }
        };
        let last = self.last.insert(last);
        let test = Test::new(work, &self.settings, last.results.clone());
        let derived = &mut last.derived[test.selected];
        Ok((test, derived))
    }

    pub fn test<'a>(&'a mut self, work: &'a Work) -> Result<Test<'a>, Missing> {
        Ok(self.open(work)?.0)
    }

    pub fn report(&mut self, work: &Work) -> Result<Rc<Report>, Missing> {
        let (test, derived) = self.open(work)?;
        let report = match derived.report.take() {
            Some(report) => report,
            None => Rc::new(report::report(&test)?),
        };
        Ok(derived.report.insert(report).clone())
    }

    /// The inner error says why Before cannot be read.
    pub fn sides<'a>(&'a mut self, work: &'a Work) -> Result<(Test<'a>, Result<&'a Sides, String>), Missing> {
        let (test, derived) = self.open(work)?;
        derived.sides.take_if(|(after, _)| *after != work.after);
        let (_, sides) = derived.sides.get_or_insert_with(|| (work.after.clone(), Sides::of(&test, work)));
        Ok((test, sides.as_ref().map_err(String::clone)))
    }

    pub fn opt_runs(&self) -> usize {
        self.kept_runs.count()
    }
}
