use irpad_ir::intrinsics::Catalog;
use irpad_ir::{AttrKind, GlobalId, Module};
use irpad_source::Diagnostic;

use crate::Strategy;

/// What flags tell the passes.
#[derive(Clone, Default)]
pub struct Options {
    /// Stands in for the target's answer to what should become of each VP call.
    pub vp_override: Option<Strategy>,
    /// Whether the passes were named by flags of their own. Those that a back end needs then ignore `optnone`.
    pub has_old_spelling: bool,
    /// The intrinsics that a pass can declare.
    pub catalog: Catalog,
}

/// Why a pass did less than one might expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub message: String,
    /// Flags of `opt` that would make it do more.
    pub flags: Vec<String>,
}

/// What a pass gets and leaves besides the module. After an error the module is not to be used.
#[derive(Default)]
pub struct Context {
    pub options: Options,
    pub diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<Remark>,
    /// What the `print<…>` passes have to say.
    pub printed: Vec<u8>,
    /// Tables of intrinsics that the catalog lacks, without which the pass did nothing.
    pub missing_tables: Vec<&'static str>,
}

impl Context {
    /// The functions with a body, less those marked `optnone`.
    pub(crate) fn functions_to_optimize(&mut self, module: &Module) -> Vec<GlobalId> {
        let is_exempt =
            |id| module.attributes.has(module.function(id).attributes.function, AttrKind::OptimizeNone);
        module.definitions().filter(|&id| !is_exempt(id)).collect()
    }

    /// The same for a pass that a back end needs.
    pub(crate) fn functions_to_lower(&mut self, module: &Module) -> Vec<GlobalId> {
        if self.options.has_old_spelling {
            module.definitions().collect()
        } else {
            self.functions_to_optimize(module)
        }
    }
}
