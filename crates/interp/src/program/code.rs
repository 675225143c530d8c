//! Functions in the form that the machine runs: flat, with types, operands and callees worked out.

use std::rc::Rc;

use irpad_ir::{Flags, GlobalId, InstId, Int, RmwOp, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::promise::Promise;
use crate::machine::shortcut::Shortcut;
use crate::ops::Pure;
use crate::ops::lane::Lanewise;
use crate::shape::Shape;
use crate::{Scalar, Stop, libc};

pub struct Routine {
    pub function: GlobalId,
    pub code: Vec<Instruction>,
    /// Where each block starts in `code`.
    pub block_starts: Vec<u32>,
    /// The arguments come first.
    pub registers: u32,
    /// The lanes that its registers can hold.
    pub weight: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Register(u32),
    Constant(u32),
}

pub struct Instruction {
    pub action: Action,
    pub shortcut: Shortcut,
    pub operands: SmallVec<[Operand; 4]>,
    /// The register for its result.
    pub result: Option<u32>,
    /// In fuel: one for each lane.
    pub cost: u32,
    pub inst: InstId,
}

pub enum Action {
    Pure(Pure),
    /// Passes its operand on, if that keeps the promises of attributes or metadata.
    Check(Box<Promise>),
    Jump(Edge),
    /// The edge for true, then that for false.
    Branch(Box<[Edge; 2]>),
    Switch(Box<Switch>),
    Return,
    Load {
        shape: Rc<Shape>,
        align: u64,
    },
    Store {
        shape: Rc<Shape>,
        align: u64,
    },
    /// The operands are the arguments, then the callee if it is not known here.
    Call(Box<CallSite>),
    Predicated(Box<Predicated>),
    Effect(Effect),
    /// What cannot run stops a program only if it is reached.
    Stop(Stop),
}

#[derive(Clone)]
pub struct Edge {
    pub block: u32,
    /// One for each `phi`.
    pub moves: Rc<[Move]>,
    /// Whether a move reads what an earlier one writes, so that they cannot be made one by one.
    pub entangled: bool,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub from: Operand,
    pub to: u32,
    pub phi: InstId,
}

pub struct Switch {
    pub cases: FxHashMap<Int, Edge>,
    /// Absent for `indirectbr`.
    pub default: Option<Edge>,
}

pub enum Callee {
    Routine(u32),
    Library(libc::Function),
    Missing(String),
}

pub struct CallSite {
    /// An index into [`super::Program::callees`].
    pub callee: Option<u32>,
    pub types: Vec<TypeId>,
    /// For each argument, its shape, or with `true` that of what it points to if it is `byval`.
    pub arguments: Vec<(Rc<Shape>, bool)>,
    pub result_type: TypeId,
    pub result: Rc<Shape>,
}

/// What changes memory or the machine, beside loads, stores and calls.
pub enum Effect {
    Nothing,
    Alloca {
        size: u64,
        align: u64,
        dormant: bool,
    },
    /// The callee's own copy of a `byval` argument.
    CopyArgument {
        size: u64,
        align: u64,
    },
    CompareExchange {
        scalar: Scalar,
        align: u64,
        weak: bool,
    },
    Update {
        op: RmwOp,
        combine: Option<Lanewise>,
        shape: Rc<Shape>,
        align: u64,
    },
    Copy {
        may_overlap: bool,
        aligns: [u64; 2],
    },
    Fill {
        align: u64,
    },
    FillPattern {
        shape: Rc<Shape>,
        align: u64,
    },
    Lifetime {
        alive: bool,
    },
    StackSave,
    StackRestore,
    VaStart,
    VaCopy,
    VaArg(Rc<Shape>),
    Assume,
    LoadRelative,
    /// Gives its operand, though a compiler may give another value.
    Guess,
    /// Notes that a volatile access follows, by this name, at its operand.
    Volatile(&'static str),
}

/// A VP or masked intrinsic. Its operands are the call's arguments.
pub struct Predicated {
    pub op: PredicatedOp,
    pub lanes: usize,
    /// Positions among the operands.
    pub mask: usize,
    pub evl: Option<usize>,
}

pub enum PredicatedOp {
    Lanewise(Lanewise),
    Reduce(Lanewise),
    /// The mask is the condition.
    Select {
        merges: bool,
        flags: Flags,
    },
    /// With the position of the operand that fills disabled lanes.
    Load(Access, Option<usize>),
    LoadFirstFault(Access),
    Store(Access),
    /// Combines a scalar into memory, lane after lane.
    Histogram(Access, Lanewise),
    CountTrailingZeros(u32),
    Reverse,
    Splice,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub pattern: Pattern,
    /// The position of the address or addresses among the operands.
    pub pointer: usize,
    pub element: Scalar,
    pub align: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Consecutive,
    /// Only enabled lanes take up room.
    Compressed,
    /// The stride follows the address.
    Strided,
    /// Each lane has an address.
    Scattered,
}

impl Instruction {
    /// Whether it stands for an attribute or metadata, not for its IR instruction.
    pub fn is_implied(&self) -> bool {
        matches!(
            self.action,
            Action::Check(_) | Action::Effect(Effect::CopyArgument { .. } | Effect::Volatile(_))
        )
    }
}
