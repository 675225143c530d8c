//! The parser, and behind it the verifier, the printer and every pass.

use std::sync::LazyLock;

use irpad_ir::Module;
use irpad_ir::intrinsics::Catalog;
use irpad_passes::{Context, Options, PASSES, PRE_ISEL_LOWERING, Pipeline, Strategy, Transform};
use irpad_source::{Diagnostic, LineIndex};
use irpad_syntax::{ParseOptions, parse, print};
use irpad_target::Triple;

/// Passes that mostly see what another has made.
const SEQUELS: [(&str, &str); 3] = [
    ("structurizecfg", "amdgpu-annotate-uniform,si-annotate-control-flow"),
    ("predicate<vf=4>", "expand-vp"),
    ("expand-vp", "scalarize-masked-mem-intrin,expand-reductions"),
];

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::complete);

pub fn fuzz(text: &[u8]) {
    let Ok(module) = read(text) else { return };
    let printed = print(&module);
    require_valid(&printed, "the printer");
    let run = |passes: &str, module: &Module, vp_override| transform(module, &printed, passes, vp_override);
    for pass in PASSES.iter().filter(|pass| !pass.description.is_empty()) {
        if let Some(changed) = run(pass.name, &module, None)
            && let Some((_, sequel)) = SEQUELS.iter().find(|(first, _)| *first == pass.name)
        {
            run(sequel, &changed, None);
        }
    }
    for evl in [Transform::Discard, Transform::Convert] {
        run(PRE_ISEL_LOWERING, &module, Some(Strategy { evl, operation: Transform::Legal }));
    }
}

/// The verified module, or the messages that refuse it.
fn read(text: &[u8]) -> Result<Module, String> {
    let data_layout =
        &|triple: &str, layout: &str| Triple::new(triple).data_layout("").filter(|_| layout.is_empty());
    let mut parsed = parse(text, &ParseOptions { data_layout, ..ParseOptions::new("", &CATALOG) });
    if !parsed.has_errors() {
        parsed.diagnostics.extend(irpad_ir::verify(&mut parsed.module));
    }
    let index = LineIndex::new(text);
    let messages = parsed.diagnostics.iter().map(|diagnostic| diagnostic.render("", &index)).collect();
    if parsed.has_errors() { Err(messages) } else { Ok(parsed.module) }
}

/// Reading the text again also checks the types, which the verifier leaves to the parser.
fn require_valid(printed: &str, maker: &str) {
    if let Err(messages) = read(printed.as_bytes()) {
        panic!("{maker} wrote invalid IR{messages}");
    }
}

/// The result of the passes, unless one refuses the module or they change nothing.
fn transform(module: &Module, before: &str, passes: &str, vp_override: Option<Strategy>) -> Option<Module> {
    let mut module = module.clone();
    for stage in Pipeline::parse(passes).expect("these passes exist").stages {
        let options = Options { vp_override, catalog: CATALOG.clone(), ..Options::default() };
        let mut context = Context { options, lanes: stage.lanes, ..Context::default() };
        (stage.pass.run)(&mut module, &mut context);
        if context.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
    }
    let after = print(&module);
    (after != before).then(|| {
        require_valid(&after, passes);
        module
    })
}
