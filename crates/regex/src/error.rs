use std::fmt;

/// Why a pattern is refused. The texts are LLVM's, but for irpad's own two limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    BackReference,
    Braces,
    Brackets,
    Class,
    CollatingElement,
    Count,
    Empty,
    Parentheses,
    Range,
    Repetition,
    TrailingBackslash,
    TooDeep,
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::BackReference => "invalid backreference number",
            Self::Braces => "braces not balanced",
            Self::Brackets => "brackets ([ ]) not balanced",
            Self::Class => "invalid character class",
            Self::CollatingElement => "invalid collating element",
            Self::Count => "invalid repetition count(s)",
            Self::Empty => "empty (sub)expression",
            Self::Parentheses => "parentheses not balanced",
            Self::Range => "invalid character range",
            Self::Repetition => "repetition-operator operand invalid",
            Self::TrailingBackslash => "trailing backslash (\\)",
            Self::TooDeep => {
                return write!(f, "groups nest deeper than the limit of {}", crate::parse::MAX_DEPTH);
            }
            Self::TooLarge => {
                return write!(f, "it unrolls to more than the limit of {} steps", crate::compile::MAX_STEPS);
            }
        })
    }
}

impl std::error::Error for Error {}
