//! `irpad validate`: checks that each function of a result refines that of the original.

mod describe;
mod sides;

use std::fmt::Write;
use std::io::ErrorKind;

use irpad_interp::refine::{self, Budget, Side};
use irpad_ir::GlobalId;
use irpad_passes::{EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG};
use irpad_prove::{Solver, Verdict, limits};

use self::describe::describe;
use self::sides::{Loaded, Sides};
use super::{Fallible, count, failure};
use crate::flags::{Args, Command, Flag, Kind};
use crate::{Host, Output, Record};

const PASSES: Flag = Flag::new("passes", Kind::Text, "Make After by running these passes on the one file");
const OPT: Flag = Flag::new("opt", Kind::Text, "Run the passes with this program");
const FUNCTION: Flag = Flag::new("function", Kind::Text, "Check only this function");
const INPUTS: Flag = Flag::new("inputs", Kind::Text, "How many inputs to draw for each function");
const STEPS: Flag = Flag::new("steps", Kind::Text, "How many steps to spend on each function");
const SOLVER: Flag = Flag::new("solver", Kind::Text, "Z3's program, or 'none'; the default is z3 on PATH");
const EFFORT: Flag = Flag::new("effort", Kind::Text, "Z3's resource limit for each question");
/// These go to `opt`.
const TRIPLE: Flag = Flag::new("mtriple", Kind::Text, "As for opt");
const FEATURES: Flag = Flag::new("mattr", Kind::Text, "As for opt");
const EVL_OVERRIDE: Flag = Flag::new(EVL_OVERRIDE_FLAG, Kind::Text, "As for opt");
const MASK_OVERRIDE: Flag = Flag::new(MASK_OVERRIDE_FLAG, Kind::Text, "As for opt");

const COMMAND: Command = Command {
    name: "irpad validate",
    usage: "<before .ll file> [after .ll file]",
    flags: &[
        PASSES,
        OPT,
        FUNCTION,
        INPUTS,
        STEPS,
        SOLVER,
        EFFORT,
        TRIPLE,
        FEATURES,
        EVL_OVERRIDE,
        MASK_OVERRIDE,
    ],
    max_positionals: 2,
    keeps_unknown: false,
};

const FOUND: u8 = 1;
const COULD_NOT_TELL: u8 = 2;

const HOW_TO_PROVE: &str =
    "For a proof, put Z3's program z3 on PATH (pip install z3-solver), or name it with --solver.";

pub fn validate(words: &[String], host: &mut dyn Host) -> Output<Record> {
    // Status 1 must mean a counterexample and nothing else.
    try_validate(words, host)
        .unwrap_or_else(|output| Output { status: COULD_NOT_TELL * output.status.min(1), ..*output })
}

fn fail(message: String) -> Box<Output<Record>> {
    failure("validate", message)
}

fn try_validate(words: &[String], host: &mut dyn Host) -> Fallible<Output<Record>> {
    let args = COMMAND.parse(words, host).map_err(Output::from)?;
    let mut checker = Checker::new(&args, host).map_err(fail)?;
    let mut output = Output::default();
    let sides = Sides::read(&args, checker.host, &mut output.stderr)?;
    let (mut report, mut found, mut unknown, mut unproved) = (String::new(), false, false, false);
    for (function, counterpart) in sides.pairs(args.value(FUNCTION)).map_err(fail)? {
        let before = Side { module: &sides.before.module, function };
        let verdict = checker.check(before, &sides.after, counterpart);
        let name = before.module.name_text(function.into()).unwrap_or_else(|| "an unnamed function".into());
        _ = writeln!(report, "{name}: {verdict}");
        match verdict {
            Verdict::Searched { verdict: refine::Verdict::Refuted(counterexample), .. } => {
                found = true;
                report += &describe(&counterexample, before, &sides.before, &sides.after);
                if let Some(pass) = checker.first_wrong_pass(before, &sides, &args) {
                    _ = writeln!(report, "  The first pass that changes the meaning is {pass}.");
                }
            }
            Verdict::Searched { verdict: refine::Verdict::Unknown(_), .. } => {
                (unknown, unproved) = (true, true)
            }
            Verdict::Searched { verdict: refine::Verdict::NoCounterexample(_), .. } => unproved = true,
            _ => {}
        }
    }
    if unproved && checker.could_have_solver {
        _ = writeln!(report, "{HOW_TO_PROVE}");
    }
    output.stdout = report.into_bytes();
    Ok(match (found, unknown) {
        (true, _) => Output { status: FOUND, ..output },
        (_, true) => Output { status: COULD_NOT_TELL, record: Record::GaveUp, ..output },
        _ => output,
    })
}

struct Checker<'a> {
    host: &'a mut dyn Host,
    budget: Budget,
    effort: u64,
    solver: Option<String>,
    /// Whether the host runs programs, and has no solver among them.
    could_have_solver: bool,
}

impl<'a> Checker<'a> {
    fn new(args: &Args, host: &'a mut dyn Host) -> Result<Self, String> {
        let usual = Budget::default();
        let budget = Budget {
            inputs: count(args, INPUTS)?.unwrap_or(usual.inputs),
            steps: count(args, STEPS)?.unwrap_or(usual.steps),
        };
        // Z3 takes 0 for no limit, and nothing above 32 bits.
        let effort = count(args, EFFORT)?.unwrap_or(limits::EFFORT).clamp(1, u32::MAX.into());
        let program = args.value(SOLVER).unwrap_or("z3");
        let probe = (program != "none").then(|| host.run_program(&[program.into(), "-version".into()], b""));
        let (solver, could_have_solver) = match probe {
            Some(Ok(_)) => (Some(program.into()), false),
            Some(Err(error)) if args.value(SOLVER).is_some() => {
                return Err(format!("--solver {program}: {error}"));
            }
            Some(Err(error)) => (None, error.kind() != ErrorKind::Unsupported),
            None => (None, false),
        };
        Ok(Self { host, budget, effort, solver, could_have_solver })
    }

    fn check(&mut self, before: Side, after: &Loaded, function: Option<GlobalId>) -> Verdict {
        let searched = |verdict| Verdict::Searched { verdict, note: None };
        match function.map(|function| Side { module: &after.module, function }) {
            None => searched(refine::Verdict::Unknown("After does not define it".into())),
            Some(after) if self.solver.is_none() => searched(refine::check(before, after, self.budget)),
            Some(after) => irpad_prove::check(before, after, self.budget, self.effort, self),
        }
    }

    /// Absent unless several passes made After.
    fn first_wrong_pass(&mut self, before: Side, sides: &Sides, args: &Args) -> Option<String> {
        let mut beginnings = sides::beginnings(args.value(PASSES)?);
        let (_, last) = beginnings.pop().filter(|_| !beginnings.is_empty())?;
        for (pipeline, pass) in beginnings {
            let after = sides.before.transformed(&pipeline, args, self.host, &mut Vec::new()).ok()?;
            let namesake = after.module.global_named(before.module.name_bytes(before.function.into()));
            if let Verdict::Searched { verdict: refine::Verdict::Refuted(_), .. } =
                self.check(before, &after, namesake)
            {
                return Some(pass);
            }
        }
        Some(last)
    }
}

impl Solver for Checker<'_> {
    fn answer(&mut self, script: &str) -> Result<String, String> {
        let program = self.solver.clone().unwrap_or_default();
        let argv = [
            program.clone(),
            "-in".into(),
            format!("-memory:{}", limits::SOLVER_MEGABYTES),
            format!("-T:{}", (self.effort / limits::EFFORT_PER_SECOND).max(10)),
        ];
        let output =
            self.host.run_program(&argv, script.as_bytes()).map_err(|error| format!("{program}: {error}"))?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }
}
