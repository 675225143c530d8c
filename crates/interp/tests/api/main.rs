//! What the library gives beyond the command line's output, which the file tests cover.

mod limits;
mod refinement;
mod tracing;

use irpad_interp::{Inputs, Outcome, RunOptions};
use irpad_ir::intrinsics::Catalog;
use irpad_ir::{GlobalId, Module};
use irpad_syntax::ParseOptions;

/// The module, and its function `@f`.
fn parse(text: &str) -> (Module, GlobalId) {
    let parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("test", &Catalog::default()));
    assert!(!parsed.has_errors(), "{:?}", parsed.diagnostics);
    let function = parsed.module.global_named("f").unwrap();
    (parsed.module, function)
}

fn run(text: &str, inputs: &str, options: RunOptions) -> (Module, Outcome) {
    let (module, function) = parse(text);
    let outcome =
        irpad_interp::run(&module, function, &Inputs::parse(&module, function, inputs).unwrap(), options);
    (module, outcome)
}
