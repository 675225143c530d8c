use irpad_ir::{GlobalId, Module};
use irpad_target::{Arch, Target};

/// Calls `read` with the target of one function.
pub fn with_target<T>(
    module: &Module,
    arch: Option<Arch>,
    function: GlobalId,
    read: impl FnOnce(Target) -> T,
) -> T {
    let attributes = module.function(function).attributes.function;
    let [cpu, features] = ["target-cpu", "target-features"]
        .map(|key| String::from_utf8_lossy(module.attributes.string(attributes, key).unwrap_or_default()));
    read(Target { arch, cpu: &cpu, features: &features })
}
