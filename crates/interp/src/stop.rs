use std::fmt;

use irpad_ir::arith::Fault;
use irpad_source::OutOfFuel;

/// Why a function did not return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It called `exit` with this status.
    Exit(u8),
    /// It called `abort` or `llvm.trap`, or an assertion failed.
    Abort,
    /// Undefined behaviour, and its cause.
    Undefined(String),
    /// What it needs and the interpreter lacks.
    Unsupported(String),
    /// The limit that it passed.
    Limit(String),
    OutOfFuel,
    /// The inputs do not suit the function.
    BadInput(String),
}

impl Stop {
    pub(crate) fn in_lane(self, lane: usize) -> Self {
        if let Self::Undefined(cause) = self {
            Self::Undefined(format!("{cause}, in lane {lane}"))
        } else {
            self
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

#[cold]
pub(crate) fn undefined<T>(cause: impl Into<String>) -> Result<T> {
    Err(Stop::Undefined(cause.into()))
}

#[cold]
pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported(what.into()))
}

#[cold]
pub(crate) fn past_limit<T>(limit: impl fmt::Display, unit: &str) -> Result<T> {
    Err(Stop::Limit(format!("{limit} {unit}")))
}

/// Poison is a value, and the other faults stop the program.
#[inline]
pub(crate) fn or_poison(result: std::result::Result<crate::Datum, Fault>) -> Result<crate::Datum> {
    result.or_else(|fault| match fault {
        Fault::Poison => Ok(crate::Datum::Poison),
        Fault::DivisionByZero => undefined("division by zero"),
        Fault::DivisionOverflow => undefined("signed division overflows"),
    })
}

impl From<OutOfFuel> for Stop {
    fn from(_: OutOfFuel) -> Self {
        Self::OutOfFuel
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exit with status {status}"),
            Self::Abort => write!(f, "the program aborted"),
            Self::Undefined(cause) => write!(f, "undefined behaviour: {cause}"),
            Self::Unsupported(what) => write!(f, "not supported: {what}"),
            Self::Limit(limit) => write!(f, "past the limit of {limit}"),
            Self::OutOfFuel => write!(f, "past the limit on steps"),
            Self::BadInput(problem) => write!(f, "{problem}"),
        }
    }
}
