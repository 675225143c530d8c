//! The badge: whether After refines Before, over all functions.

use irpad_interp::refine::{self, Budget, Verdict};
use irpad_protocol::meaning::{Finding, Refinement};
use irpad_protocol::permalink::LaneInputs;
use rustc_hash::FxHashMap;

use super::Sides;

/// The functions share these, so that the answer comes in seconds however many there are.
const TOTAL: Budget = Budget { inputs: 10_000, steps: 20_000_000 };
const MAX_FUNCTIONS: usize = 200;

/// An error says why nothing can be compared.
pub fn refinement(Sides { before, after, .. }: &Sides) -> Result<Refinement, String> {
    let (names, after): (FxHashMap<_, _>, _) = (before.functions().collect(), after.as_ref()?);
    let (before, after) = (&*before.module, &*after.module);
    let pairs = refine::counterparts(before, after);
    let share = match pairs.len() {
        0 => return Err("There is no function with a body to compare.".into()),
        count @ ..=MAX_FUNCTIONS => count as u64,
        _ => {
            return Err(format!(
                "The page compares at most {MAX_FUNCTIONS} functions; irpad validate has no such limit."
            ));
        }
    };
    let budget =
        Budget { inputs: Budget::default().inputs.min(TOTAL.inputs / share), steps: TOTAL.steps / share };
    let (mut findings, mut tried, mut counterexample) = (Vec::new(), 0, None);
    for (function, namesake) in pairs {
        let verdict = namesake.map_or(Verdict::Unknown("After has no such function".into()), |namesake| {
            refine::check(
                refine::Side { module: before, function },
                refine::Side { module: after, function: namesake },
                budget,
            )
        });
        let (finding, inputs) = match &verdict {
            Verdict::Proved { inputs, .. } => (Finding::Proved, *inputs),
            Verdict::NoCounterexample(tally) => (Finding::NoCounterexample, tally.agreed + tally.open),
            Verdict::Unknown(_) => (Finding::Unknown, 0),
            Verdict::Refuted(found) => {
                let inputs = found.inputs.show(before, function);
                counterexample.get_or_insert(LaneInputs { function: names[&function].clone(), inputs });
                (Finding::Refuted, 0)
            }
        };
        tried += inputs;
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
    })
}
