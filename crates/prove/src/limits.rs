//! How far a proof goes. docs/limits.md lists these.

/// Z3's resource limit for one question, unless the user sets another.
pub const EFFORT: u64 = 10_000_000;
/// Parts of Z3 do not count their work, so it is also stopped after a second for every so many units of the limit.
pub const EFFORT_PER_SECOND: u64 = 100_000;
pub const SOLVER_MEGABYTES: u32 = 2048;
/// Of a loop whose length depends on the inputs, and of nested calls.
pub const ITERATIONS: usize = 8;
/// The greatest `vscale`, unless the function demands more.
pub const VSCALE: u32 = 16;
/// The instructions, lanes and bytes that are encoded for one function.
pub const STEPS: usize = 200_000;
/// The terms of both functions together.
pub const TERMS: usize = 300_000;
/// The calls of unknown functions in one function, with its loops unrolled.
pub const CALLS: usize = 200;
pub const INITIALIZER_BYTES: usize = 1 << 20;
