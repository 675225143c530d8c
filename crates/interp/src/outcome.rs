//! One run of one function.

use irpad_ir::{GlobalId, InstId, Module};
use irpad_source::Fuel;

use crate::choice::Choices;
use crate::libc::Library;
use crate::machine::Machine;
use crate::program::Program;
use crate::{Buffer, Datum, Inputs, Stop, Trace};

pub struct RunOptions<'a> {
    /// An instruction burns one step for each lane.
    pub fuel: Fuel,
    pub trace: bool,
    /// Gives standard input, and is called only if the program reads that. Without it there is none.
    pub stdin: Option<&'a mut dyn FnMut() -> Vec<u8>>,
}

impl RunOptions<'_> {
    pub fn new(steps: u64) -> Self {
        Self { fuel: Fuel::new(steps), trace: false, stdin: None }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// A `void` function returns the empty list.
    pub end: Result<Datum, Stop>,
    /// The instruction that ended the run, then the calls that led to it. Empty if it could not begin.
    pub call_stack: Vec<InstId>,
    /// The inputs' buffers as the run left them.
    pub buffers: Vec<Buffer>,
    /// The name and the arguments of each stand-in that was called, and of each volatile access.
    pub calls: Vec<(String, Datum)>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub steps: u64,
    /// Empty unless [`RunOptions::trace`] is set.
    pub trace: Trace,
}

pub fn run(module: &Module, function: GlobalId, inputs: &Inputs, options: RunOptions) -> Outcome {
    match Program::load(module, function, inputs.vscale, &inputs.globals()) {
        Ok(program) => run_program(&program, inputs, options),
        Err(stop) => {
            let (call_stack, calls, stdout, stderr, trace) = Default::default();
            Outcome {
                end: Err(stop),
                call_stack,
                buffers: inputs.buffers.clone(),
                calls,
                stdout,
                stderr,
                steps: 0,
                trace,
            }
        }
    }
}

pub(crate) fn run_program(program: &Program, inputs: &Inputs, options: RunOptions) -> Outcome {
    let (budget, mut stdin) = (options.fuel.left(), options.stdin);
    let mut read_stdin = || stdin.as_mut().map(|read| read()).unwrap_or_default();
    let mut machine =
        Machine::new(program, Choices::sample(inputs.seed), options.fuel, Library::reading(&mut read_stdin));
    machine.world.trace = options.trace.then(Trace::default);
    let end = machine.run(inputs);
    let call_stack = machine.call_stack();
    let Machine { mut world, buffers, .. } = machine;
    for call in &world.outside_calls {
        world.library.stderr.extend(format!("{}\n", call.show(program.module)).bytes());
    }
    let read_back = |(buffer, &start): (&Buffer, &crate::Pointer)| {
        let at = |index: usize| start.plus(index as u64 * buffer.element.size());
        let mut load = |index| world.memory.load_scalar(at(index), buffer.element, &mut Choices::sample(0));
        Buffer {
            values: (0..buffer.values.len()).map(|index| load(index).unwrap_or(Datum::Undef)).collect(),
            ..*buffer
        }
    };
    Outcome {
        end,
        call_stack,
        buffers: inputs.buffers.iter().zip(&buffers).map(read_back).collect(),
        calls: world.outside_calls.iter().map(|call| (call.name.into(), call.arguments.clone())).collect(),
        stdout: world.library.stdout,
        stderr: world.library.stderr,
        steps: budget - world.fuel.left(),
        trace: world.trace.unwrap_or_default(),
    }
}
