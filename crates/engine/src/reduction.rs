//! A reduction, a few attempts at a time, so that the page can show its progress and stop it.

use std::rc::Rc;

use irpad_lit::{Script, run_with_toolchain};
use irpad_protocol::message::Answer;
use irpad_protocol::permalink::Work;
use irpad_protocol::reduction::Reduction;
use irpad_reduce::{Reducer, Run, Stop};
use irpad_tools::IrSettings;

use crate::jobs::Jobs;
use crate::test::Test;
use crate::{Missing, opt};

/// An answer comes after this many runs of the test, or after runs on this much IR.
const MAX_ATTEMPTS: u32 = 8;
const MAX_BYTES: usize = 2 << 20;

pub fn start(test: &Test, work: &Work, jobs: &Rc<Jobs>) -> Result<Answer, Missing> {
    if work.after.is_some() {
        return Ok(Answer::Reduce(Err("a hand-written After would not shrink with the test".into())));
    }
    let text = test.implied_passes.as_deref().map(Script::new_run_line).unwrap_or_default() + test.text;
    answer(jobs, test.settings, &|run| {
        Ok(Reducer::start(&text, Some(test.selected), &test.settings.catalog, run)?.reduction)
    })
}

pub fn go_on(so_far: &Reduction, jobs: &Rc<Jobs>, settings: &IrSettings) -> Result<Answer, Missing> {
    answer(jobs, settings, &|run| {
        let (mut reducer, mut bytes) = (Reducer::resume(so_far.clone(), &settings.catalog)?, 0);
        while !reducer.reduction.is_done
            && reducer.reduction.attempts < so_far.attempts + MAX_ATTEMPTS
            && bytes < MAX_BYTES
        {
            bytes += reducer.reduction.ir.len();
            match reducer.attempt(run) {
                Err(Stop::Waiting) if reducer.reduction != *so_far => break,
                outcome => outcome?,
            }
        }
        Ok(reducer.reduction)
    })
}

fn answer(
    jobs: &Rc<Jobs>,
    settings: &IrSettings,
    reduce: &dyn Fn(Run) -> Result<Reduction, Stop>,
) -> Result<Answer, Missing> {
    let settings = IrSettings { has_full_records: false, kept_runs: None, ..settings.clone() };
    let mut required = Ok(());
    let outcome = reduce(&mut |text, script| {
        let results = run_with_toolchain(text, script, &[], &settings, jobs.clone());
        let mut commands = results.iter().flat_map(|result| &result.commands);
        required = commands.try_for_each(|command| opt::require_all(command, &settings));
        if required.is_err() || jobs.is_waiting() { Err(Stop::Waiting) } else { Ok(results) }
    });
    required.map(|()| match outcome {
        Ok(reduction) => Answer::Reduce(Ok(Rc::new(reduction))),
        Err(Stop::Refused(cause)) => Answer::Reduce(Err(cause)),
        Err(Stop::Waiting) => Answer::Wants(jobs.ledger().wanted),
    })
}
