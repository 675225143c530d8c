//! What LLVM knows of C and C++ library functions from their names alone.

use irpad_ir::{AttrKind, FloatKind, InstId, Module, TypeId};

use super::calls;

/// The callee's name, unless the call or its function forbids treating it as the library's.
fn name(module: &Module, call: InstId) -> Option<&str> {
    let name = str::from_utf8(module.name_bytes(module.called_function(call)?.into())).ok()?;
    let caller = module.function(module.function_of(call.into())?).attributes.function;
    let is_forbidden = calls::has(module, call, AttrKind::NoBuiltin)
        && !calls::has(module, call, AttrKind::Builtin)
        || ["no-builtins", &format!("no-builtin-{name}")]
            .iter()
            .any(|key| module.attributes.string(caller, key).is_some());
    let has_library = !["amdgcn", "r600", "nvptx"].iter().any(|gpu| module.triple.starts_with(gpu));
    (has_library && !is_forbidden).then_some(name)
}

/// Whether `name` is one of `operators`, as mangled up to their first parameter, with or without further options.
fn is_operator(name: &str, operators: &[&str]) -> bool {
    const OPTIONS: [&str; 5] = ["j", "m", "St11align_val_t", "RKSt9nothrow_t", "12__hot_cold_t"];
    let rest = operators.iter().find_map(|operator| name.strip_prefix(operator));
    let skip = |rest: &'_ str| {
        OPTIONS.iter().fold(rest, |rest, option| rest.strip_prefix(option).unwrap_or(rest)).len()
    };
    rest.is_some_and(|rest| skip(rest) == 0)
}

pub(super) fn allocates(module: &Module, call: InstId) -> bool {
    let first_type = module.call_args(call).first().map(|&first| module.type_of(first));
    let is_known = name(module, call).is_some_and(|name| match first_type {
        Some(TypeId::I32) => is_operator(name, &["_Znwj", "_Znaj", "??2@YAPAXI@Z", "??_U@YAPAXI@Z"]),
        Some(TypeId::I64) => {
            is_operator(name, &["_Znwm", "_Znam", "??2@YAPEAX_K@Z", "??_U@YAPEAX_K@Z", "__kmpc_alloc_shared"])
        }
        Some(TypeId::PTR) => matches!(name, "strdup" | "strndup" | "__strdup" | "__strndup"),
        _ => false,
    });
    is_known && module.types.is_pointer(module[call].ty)
}

pub(super) fn frees(module: &Module, call: InstId) -> bool {
    const DELETE: [&str; 6] =
        ["_ZdlPv", "_ZdaPv", "??3@YAXPAX@Z", "??3@YAXPEAX@Z", "??_V@YAXPAX@Z", "??_V@YAXPEAX@Z"];
    module[call].ty == TypeId::VOID && name(module, call).is_some_and(|name| is_operator(name, &DELETE))
}

/// Whether it is a function of `math.h` on constants for which it sets no `errno`.
pub(super) fn is_errorless_math(module: &Module, call: InstId) -> bool {
    let kind =
        module.types.float_kind(module[call].ty).filter(|_| !calls::has(module, call, AttrKind::StrictFp));
    let Some((name, kind)) = name(module, call).zip(kind) else { return false };
    let is_single = kind == FloatKind::Float;
    let name = if kind == FloatKind::Double {
        Some(name)
    } else {
        name.strip_suffix(if is_single { 'f' } else { 'l' })
    };
    let args = module.call_args(call).iter().map(|&arg| Some(module.as_float(arg)?.to_f64()));
    let Some((name, args)) = name.zip(args.collect::<Option<Vec<_>>>()) else { return false };
    let within = |x: f64, single: [f64; 2], double: [f64; 2]| {
        let [low, high] = if is_single { single } else { double };
        matches!(kind, FloatKind::Float | FloatKind::Double) && (x.is_nan() || (low..=high).contains(&x))
    };
    match (name, &args[..]) {
        ("log" | "log2" | "log10", &[x]) => x.is_nan() || x > 0.0,
        ("sqrt", &[x]) => x.is_nan() || x >= 0.0,
        ("sin" | "cos", &[x]) => !x.is_infinite(),
        ("tan", &[x]) => within(x, [f64::MIN, f64::MAX], [f64::MIN, f64::MAX]),
        ("asin" | "acos", &[x]) => x.is_nan() || x.abs() <= 1.0,
        ("atan", &[_]) => true,
        ("exp", &[x]) => within(x, [-103.0, 88.0], [-745.0, 709.0]),
        ("exp2", &[x]) => within(x, [-149.0, 127.0], [-1074.0, 1023.0]),
        ("sinh" | "cosh", &[x]) => within(x, [-89.0, 89.0], [-710.0, 710.0]),
        ("pow", &[x, y]) => x == 0.0 && y >= 0.0 || x.powf(y).is_normal() || !x.is_finite() || !y.is_finite(),
        ("fmod" | "remainder", &[x, y]) => x.is_nan() || y.is_nan() || x.is_finite() && y != 0.0,
        ("atan2", &[y, x]) => x != 0.0 || y != 0.0,
        _ => false,
    }
}
