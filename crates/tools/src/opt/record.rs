use std::fmt;
use std::rc::Rc;

use irpad_ir::Module;
use irpad_passes::Remark;
use irpad_source::Diagnostic;

use super::Replay;

/// What one run of `opt` found and made.
#[derive(Clone, Default)]
pub struct Optimized {
    /// Of the reader, the verifier and the passes, with spans in the input.
    pub diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<Remark>,
    /// The text of the `print<…>` passes, which also goes to standard error.
    pub printed: Vec<u8>,
    /// What the command uses that `opt` 22 would refuse: "pass 'expand-vp'", "flag '--expandvp'".
    pub not_in_llvm: Vec<String>,
    /// Tables of target intrinsics that the input needs and the host's catalog lacks. Add them and run again.
    pub missing_tables: Vec<&'static str>,
    /// In a [full record](crate::IrSettings::has_full_records), if the command got as far as its passes.
    pub replay: Option<Replay>,
    /// With that, if there is a pass: the module as it prints before any.
    pub before: Option<Rc<String>>,
    /// The result, unless there was an error. Print it again for the map from output to instructions.
    pub module: Option<Rc<Module>>,
}

impl fmt::Debug for Optimized {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Optimized").field("diagnostics", &self.diagnostics).finish_non_exhaustive()
    }
}
