//! Old intrinsics of RISC-V and WebAssembly.

use irpad_ir::TypeId;

use super::rule::{Rule, adapted, convert, renamed};

/// Scalar cryptography took registers of either width, and now takes `i32`.
pub const RISCV_RULES: &[Rule] = &[adapted(
    "{aes32dsi,aes32dsmi,aes32esi,aes32esmi} {sm4ks,sm4ed,sm3p0,sm3p1}* {sha256sig0,sha256sig1,sha256sum0,sha256sum1}*",
    "riscv.$1",
    &[],
    convert,
).when(|old| old.ret == TypeId::I64 || old.params.get(2) == Some(&TypeId::I8))];

pub const WASM_RULES: &[Rule] = &[
    renamed("fma.*", "wasm.relaxed.madd", &[0]),
    renamed("fms.*", "wasm.relaxed.nmadd", &[0]),
    renamed("laneselect.*", "wasm.relaxed.laneselect", &[0]),
    renamed("dot.i8x16.i7x16.{,add.}signed", "wasm.relaxed.dot.i8x16.i7x16.$1signed", &[]),
];
