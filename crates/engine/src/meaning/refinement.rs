//! The badge: whether After refines Before, over all functions. The search answers first, and Z3 then adds to that.

use irpad_interp::refine::{self, Budget};
use irpad_ir::GlobalId;
use irpad_protocol::jobs::{Content, Job};
use irpad_protocol::meaning::{Finding, Refinement};
use irpad_protocol::permalink::LaneInputs;
use irpad_protocol::toolchain::Task;
use irpad_prove::{Solver, Verdict, limits};
use rustc_hash::FxHashMap;

use super::Sides;
use crate::jobs::Jobs;

/// The functions share these, so that the answer comes in seconds however many there are.
const TOTAL: Budget = Budget { inputs: 10_000, steps: 20_000_000 };
const MAX_FUNCTIONS: usize = 200;

/// `solver` is absent unless Z3 may be asked. An error says why nothing can be compared.
pub fn refinement(sides: &Sides, solver: Option<&Jobs>) -> Result<Refinement, String> {
    let names: FxHashMap<_, _> = sides.before.functions().collect();
    let (before, after) = (&*sides.before.module, &*sides.after.as_ref()?.module);
    let mut pairs = refine::counterparts(before, after);
    let targets: Vec<_> = before.sources_and_targets().into_iter().filter_map(|pair| pair.1).collect();
    pairs.retain(|(function, namesake)| namesake.is_some() || !targets.contains(function));
    let budget = budget_for(pairs.len())?;
    let both = |&(function, namesake): &(GlobalId, Option<GlobalId>)| {
        Some((refine::Side { module: before, function }, refine::Side { module: after, function: namesake? }))
    };
    let search = |pair| match both(pair) {
        Some((before, after)) => refine::check(before, after, budget),
        None => refine::Verdict::Unknown("After has no such function".into()),
    };
    let searched = sides.searched.get_or_init(|| pairs.iter().map(search).collect());

    let (mut findings, mut tried, mut counterexample) = (Vec::new(), 0, None);
    for (pair @ &(function, _), searched) in pairs.iter().zip(searched) {
        let verdict = both(pair)
            .and_then(|sides| proof(searched, sides, budget, solver?))
            .unwrap_or_else(|| Verdict::Searched { verdict: searched.clone(), note: None });
        let finding = match &verdict {
            Verdict::Proved { .. } => Finding::Proved,
            Verdict::Searched { verdict, .. } => match verdict {
                refine::Verdict::Proved { .. } => Finding::Proved,
                refine::Verdict::Unknown(_) => Finding::Unknown,
                refine::Verdict::NoCounterexample(tally) => {
                    tried += tally.agreed + tally.open;
                    Finding::NoCounterexample
                }
                refine::Verdict::Refuted(found) => {
                    let inputs = found.inputs.show(before, function);
                    counterexample.get_or_insert(LaneInputs { function: names[&function].clone(), inputs });
                    Finding::Refuted
                }
            },
        };
        findings.push((finding, format!("@{}: {verdict}", names[&function])));
    }
    findings.sort_by_key(|&(finding, _)| std::cmp::Reverse(finding));
    let finding = findings[0].0;
    let summary = match finding {
        Finding::Proved => "proved".into(),
        Finding::NoCounterexample => format!("no counterexample in {tried} inputs"),
        Finding::Unknown => "could not tell".into(),
        Finding::Refuted => "counterexample".into(),
    };
    Ok(Refinement {
        finding,
        summary,
        details: findings.into_iter().map(|(_, line)| line).collect(),
        counterexample,
        wanted: solver.map(|jobs| jobs.ledger().wanted).unwrap_or_default(),
    })
}

fn budget_for(functions: usize) -> Result<Budget, String> {
    match functions {
        0 => Err("There is no function with a body to compare.".into()),
        1..=MAX_FUNCTIONS => Ok(Budget {
            inputs: Budget::default().inputs.min(TOTAL.inputs / functions as u64),
            steps: TOTAL.steps / functions as u64,
        }),
        _ => Err(format!(
            "The page compares at most {MAX_FUNCTIONS} functions; irpad validate has no such limit."
        )),
    }
}

/// Absent until Z3 has answered all that it is asked.
fn proof(
    searched: &refine::Verdict,
    (before, after): (refine::Side, refine::Side),
    budget: Budget,
    jobs: &Jobs,
) -> Option<Verdict> {
    let mut solver = JobSolver { jobs, is_waiting: false };
    let verdict = irpad_prove::complete(searched.clone(), before, after, budget, limits::EFFORT, &mut solver);
    (!solver.is_waiting).then_some(verdict)
}

struct JobSolver<'a> {
    jobs: &'a Jobs,
    is_waiting: bool,
}

impl Solver for JobSolver<'_> {
    fn answer(&mut self, script: &str) -> Result<String, String> {
        let job = Job { argv: vec!["z3".into()], stdin: Content::Text(script.into()), ..Job::default() };
        let result = self.jobs.result(Task::Solve(job));
        self.is_waiting |= result.is_none();
        let finished =
            result.ok_or("Z3 has yet to answer")?.map_err(|cause| format!("Z3 stopped: {cause}"))?;
        Ok(String::from_utf8_lossy(&finished.stdout.to_bytes().unwrap_or_default()).into_owned())
    }
}
