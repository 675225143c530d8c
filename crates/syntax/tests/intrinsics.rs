//! The intrinsic tables, checked against LLVM 22 itself.

use std::process::Command;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{Intrinsic, Lanes, Module, TypeId};

/// `opt` corrects a declaration's name and attributes, so if it changes nothing then both are right.
#[test]
fn llvm_leaves_a_declaration_of_every_intrinsic_as_it_is() {
    let mut module = Module::default();
    (module.id, module.source_filename) = ("<stdin>".into(), "<stdin>".into());
    let lanes = Lanes { min: 840, scalable: true };
    let vectors = [TypeId::I64, TypeId::DOUBLE, TypeId::PTR].map(|ty| module.types.vector(ty, lanes));
    let choices = [vectors[0], vectors[1], TypeId::PTR, vectors[2]];
    for intrinsic in Catalog::complete().intrinsics().filter(|intrinsic| stays_declared(intrinsic.name())) {
        assert!(declare(&mut module, intrinsic, &choices), "no types fit {intrinsic:?}");
    }
    let ours = irpad_syntax::print(&module);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &ours).unwrap();
    let Ok(output) =
        Command::new("opt-22").args(["-S", "-disable-verify"]).stdin(file.reopen().unwrap()).output()
    else {
        return eprintln!("skipped: opt-22 is not installed");
    };
    let llvms = String::from_utf8(output.stdout).unwrap();
    ours.lines().zip(llvms.lines()).for_each(|(ours, llvms)| assert_eq!(ours, llvms));
    assert_eq!(ours.len(), llvms.len());
}

/// LLVM 22 defines some intrinsics that it also upgrades, and some with a type that it lacks.
fn stays_declared(name: &str) -> bool {
    [".dbg.", ".avx512.broadcastm", ".mve.vrintn", ".exn"].iter().all(|part| !name.contains(part))
}

/// Counts through all combinations of the choices until one fits.
fn declare(module: &mut Module, intrinsic: Intrinsic, choices: &[TypeId; 4]) -> bool {
    (0..1 << 24).any(|combination: usize| {
        let overloads: [_; 12] = std::array::from_fn(|slot| choices[combination >> (2 * slot) & 3]);
        let signature = intrinsic.signature(&mut module.types, &overloads);
        signature.is_some_and(|signature| module.declare_intrinsic_as(intrinsic, signature).is_ok())
    })
}
