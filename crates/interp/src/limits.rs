//! How much one run may use, beside its fuel. docs/limits.md lists these.

/// The bytes of all live objects, and apart from those, of all output.
pub const MEMORY_BYTES: u64 = 256 << 20;
pub const LIVE_OBJECTS: usize = 2_000_000;
pub const CALL_DEPTH: usize = 200_000;
/// The lanes and members of one value.
pub const VALUE_LANES: u64 = 1 << 16;
/// The lanes of all constants, and apart from those, of all values in unfinished calls.
pub const LIVE_LANES: u64 = 1 << 23;
/// The lanes of all arguments and buffers that are made up for a function.
pub const INPUT_LANES: u64 = 1 << 20;
pub const INT_BITS: u32 = 1 << 16;
/// Of types in types, and constants in constants.
pub const NESTING: u32 = 100;
pub const VSCALE: u32 = 1024;
/// The values that one trace holds, lane by lane.
pub const TRACE_LANES: u64 = 200_000;
