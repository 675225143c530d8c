//! Where a run of `opt`, `llvm-as` or `llvm-dis` may differ from LLVM's.

use irpad_ir::Module;
use irpad_passes::analysis::Fidelity;
use irpad_passes::with_target;
use irpad_target::{Target, Triple};

use super::request::{Destination, Program, Request};
use super::transform::{Phase, Stop, Transformed};
use crate::difference::own_messages;
use crate::ir_file::IrFile;
use crate::{Difference, Host};

/// The reader keeps less of these than LLVM's, or checks less.
const ROUGHLY_READ: [&str; 3] = ["uselistorder", "\n^", "!nvvm.annotations"];

/// LLVM's bitcode reader rewrites these string attributes, and a stand-in keeps them.
const OLD_ATTRIBUTES: [&str; 3] =
    ["\"no-frame-pointer-elim", "\"null-pointer-is-valid\"", "\"implicit-section-name\""];

impl Transformed {
    /// Each comes with what irpad lacks to avoid it.
    pub(super) fn differences(
        &self,
        file: &IrFile,
        request: &Request,
        host: &dyn Host,
    ) -> Vec<(Difference, String)> {
        match &self.outcome {
            Ok(module) => self.differences_of_success(file, request, module, host),
            Err(stop) => self.differences_of_failure(file, request, stop),
        }
    }

    /// For a run that has only its output left to write.
    fn differences_of_success(
        &self,
        file: &IrFile,
        request: &Request,
        module: &Module,
        host: &dyn Host,
    ) -> Vec<(Difference, String)> {
        let record = &self.record;
        let name = request.program.name();
        let mentions = |words: &[&str]| words.iter().any(|word| file.contains(word));
        let writes_stand_in = request.writes_bitcode && request.destination != Destination::Nowhere;
        let stages = &request.pipeline.stages;
        // A printer shows an analysis as the passes before it have left it, which may be in another order.
        let prints_updated =
            !record.printed.is_empty() && stages.iter().any(|stage| !stage.pass.name.starts_with("print<"));
        let target = Triple::new(&module.triple).back_end();
        let may_warn = !record.diagnostics.is_empty()
            || request.ignores_output_file
            || (request.pipeline.walks_call_graph && !record.printed.is_empty())
            || (request.program == Program::Opt && target.is_none() && !module.triple.is_empty())
            || !request.target.for_arch(target).has_only_familiar_names();
        let is_doubtful = self.fidelity == Fidelity::Likely
            || may_warn
            || request.options.is_legacy
            || request.pipeline.walks_call_graph
            || (request.program != Program::Disassembler && !request.verifies)
            || writes_stand_in
            || prints_updated
            || (!host.allows(Difference::Possible) && mentions(&ROUGHLY_READ))
            || (!host.allows(Difference::Messages) && has_target(module, |it| !it.has_only_familiar_names()));
        let asks_target = stages.iter().any(|stage| stage.pass.name != "verify");
        let has_unfit_cpu = asks_target && has_target(module, |it| it.has_unfit_cpu());
        let real_tool = || format!("LLVM's {name}");
        let differences = [
            (self.fidelity == Fidelity::Unknown, Difference::Output, "LLVM's model of this target".into()),
            (writes_stand_in && mentions(&OLD_ATTRIBUTES), Difference::Output, "real bitcode".into()),
            (has_unfit_cpu, Difference::Output, "LLVM's answer for this processor".into()),
            (may_warn, Difference::Messages, own_messages(name)),
            (!record.not_in_llvm.is_empty(), Difference::Status, real_tool()),
            (is_doubtful, Difference::Possible, real_tool()),
            (true, Difference::Success, real_tool()),
        ];
        differences.into_iter().filter(|row| row.0).map(|(_, difference, what)| (difference, what)).collect()
    }

    /// How a run that ended early differs, unless it lacks something anyway.
    fn differences_of_failure(
        &self,
        file: &IrFile,
        request: &Request,
        stop: &Stop,
    ) -> Vec<(Difference, String)> {
        let name = request.program.name();
        // LLVM aborts on a broken module that has debug info, and its passes refuse less than irpad's.
        let may_end_otherwise = match self.phase {
            Phase::Parsing => false,
            Phase::Verifying => file.contains("\"Debug Info Version\"") || !request.verifies,
            Phase::Transforming => true,
        };
        match stop {
            Stop::Lacks(_) => Vec::new(),
            _ if may_end_otherwise => vec![(Difference::Status, format!("LLVM's {name}"))],
            _ => vec![(Difference::Error, own_messages(name))],
        }
    }
}

/// Whether the target of any function is of a kind. LLVM looks at it once a pass asks about that target.
fn has_target(module: &Module, is_of_kind: impl Fn(&Target) -> bool) -> bool {
    let arch = Triple::new(&module.triple).back_end();
    module.definitions().any(|function| with_target(module, arch, function, |target| is_of_kind(&target)))
}
