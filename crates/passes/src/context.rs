use irpad_source::Diagnostic;

use crate::Strategy;

/// What flags tell the passes.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Stands in for the target's answer to what should become of each VP call.
    pub vp_override: Option<Strategy>,
}

/// Why a pass did less than one might expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub message: String,
    /// Flags of `opt` that would make it do more.
    pub flags: Vec<String>,
}

/// What a pass gets and leaves besides the module. After an error the module is not to be used.
#[derive(Debug, Default)]
pub struct Context {
    pub options: Options,
    pub diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<Remark>,
}
