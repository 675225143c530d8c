//! The result of a run, as data. Spans are byte offsets in the check file or the input as they were given,
//! with their tabs and CRLFs.

use irpad_source::{Diagnostic, Span};

use crate::{Kind, Status};

#[derive(Clone, Debug)]
pub struct Report {
    /// FileCheck's own. Nothing provisional counts towards it.
    pub status: Status,
    /// What is wrong with the checks or the flags. One about a flag has the empty span at 0.
    pub problems: Vec<Diagnostic>,
    /// What only this run shows to be suspicious.
    pub lints: Vec<Diagnostic>,
    /// Any `--implicit-check-not` patterns, then the file's directives in order.
    pub directives: Vec<DirectiveReport>,
    /// Each value that a variable took, in the order of the run.
    pub bindings: Vec<Binding>,
    /// Runs of input lines, blank ones aside, that no match touches, provisional matches included.
    pub uncovered: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// For a `NOT`: the pattern is absent.
    Matched,
    Failed,
    NotReached,
    GaveUp,
}

#[derive(Clone, Debug)]
pub struct DirectiveReport {
    pub kind: Kind,
    /// As messages call it: `CHECK-NEXT`, `IMPLICIT-CHECK-NOT`.
    pub name: String,
    pub pattern: String,
    /// In the check file, from the prefix to the end of the pattern. An implicit directive has none.
    pub span: Option<Span>,
    pub verdict: Verdict,
    /// For a directive that is not reached: how it would fare if the failures before it were mended. The
    /// fields below then describe that attempt.
    pub provisional: Option<Verdict>,
    /// In the input. A `COUNT` has several. A failed `NOT`, or a `NEXT` on the wrong line, has the offending
    /// one.
    pub matches: Vec<Span>,
    /// The range of the input that it could match in or, for a `NOT`, had to be absent from.
    pub searched: Option<Span>,
    /// Present whenever it failed or gave up.
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One sentence. Quoted text stands in backticks.
    pub cause: String,
    pub nearest: Option<Nearest>,
    /// Where in the input the pattern does match, though it may not.
    pub elsewhere: Option<Span>,
    /// The other directive that the cause speaks of, as an index into [`Report::directives`].
    pub related: Option<usize>,
    /// The values that the pattern used, as indices into [`Report::bindings`].
    pub bindings: Vec<usize>,
}

/// The input line that comes closest to a pattern.
#[derive(Clone, Debug)]
pub struct Nearest {
    pub line: Span,
    /// Each is a stretch of the input and the stretch of the check file that it should have matched. Either
    /// is empty where only the other side has text; an implicit directive has no place in the file.
    pub differences: Vec<(Span, Option<Span>)>,
}

/// One value of a variable, from its definition to its last use.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    pub value: String,
    /// The `[[…]]` in the check file. A `-D` has none.
    pub definition: Option<Span>,
    /// Where the value stands in the input. A `-D` has none.
    pub captured: Option<Span>,
    pub uses: Vec<Use>,
    pub is_provisional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The `[[…]]` in the check file.
    pub span: Span,
    /// What it matched in the input, if its directive matched.
    pub matched: Option<Span>,
}
