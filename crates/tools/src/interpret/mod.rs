//! The tools that run IR.

mod run;
mod validate;

use std::rc::Rc;

use irpad_ir::{GlobalId, Module};
pub use run::run;
pub use validate::validate;

use crate::flags::{Args, Flag};
use crate::ir_file::IrFile;
use crate::{Host, Output, Record};

/// An error is all that the tool has to say.
type Fallible<T> = Result<T, Box<Output<Record>>>;

fn failure(tool: &str, message: impl std::fmt::Display) -> Box<Output<Record>> {
    Box::new(Output::failure(1, format_args!("irpad {tool}: {message}")))
}

/// What `opt` with these flags makes of a file. Its warnings go to `stderr`.
fn load(file: &IrFile, flags: &[String], host: &mut dyn Host, stderr: &mut Vec<u8>) -> Fallible<Rc<Module>> {
    let mut output = crate::opt::opt_on(file, flags, host);
    let module = if let Record::Opt(record) = &mut output.record { record.module.take() } else { None };
    stderr.extend(output.stderr.iter().filter(|_| module.is_some()));
    module.ok_or_else(|| Box::new(output))
}

fn find_function(module: &Module, name: &str) -> Result<GlobalId, String> {
    let name = name.strip_prefix('@').unwrap_or(name);
    let defined = || module.functions().filter(|&function| !module[function].is_declaration());
    defined().find(|&function| module.name_bytes(function.into()) == name.as_bytes()).ok_or_else(|| {
        let names: Vec<_> =
            defined().filter_map(|function| module.name_text(function.into())).take(8).collect();
        let known = if names.is_empty() {
            String::new()
        } else {
            format!("; --function takes one such as {}", names.join(", "))
        };
        format!("the file defines no function @{name}{known}")
    })
}

/// The value of a flag that may not fit 32 bits.
fn count(args: &Args, flag: Flag) -> Result<Option<u64>, String> {
    let parse = |text: &str| text.parse().map_err(|_| format!("--{} takes a count, not '{text}'", flag.name));
    args.value(flag).map(parse).transpose()
}
