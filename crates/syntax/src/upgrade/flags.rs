//! Old entries of `!llvm.module.flags`. Each is a way to merge, a key and a value.

use irpad_ir::{Attribute, GlobalId, MetadataId, Module, TypeId};
use irpad_source::Span;
use irpad_target::{Arch, Triple};

use super::fields::{field_int, field_text, int_field, text_field};

const FLAGS: &str = "llvm.module.flags";

/// The ways in which a linker merges two flags.
const ERROR: i64 = 1;
const OVERRIDE: i64 = 4;
const MAX: i64 = 7;
const MIN: i64 = 8;

pub fn upgrade(module: &mut Module) {
    let mut swift_version = None;
    for (position, flag) in module.named_metadata(FLAGS).to_vec().into_iter().enumerate() {
        let Some(&[merge, key, value]) = module.metadata.tuple(flag) else { continue };
        let Some(name) = field_text(module, key) else { continue };
        let is_protection = name == "branch-target-enforcement" || name.starts_with("sign-return-address");
        let fields = match (&*name, field_int(module, merge).map(|merge| merge as i64)) {
            ("PIC Level", Some(ERROR | MAX)) => [int_field(module, TypeId::I32, MIN), key, value],
            ("PIE Level", Some(ERROR)) => [int_field(module, TypeId::I32, MAX), key, value],
            (_, Some(ERROR)) if is_protection => [int_field(module, TypeId::I32, MIN), key, value],
            ("amdgpu_code_object_version", _) => {
                [merge, text_field(module, "amdhsa_code_object_version"), value]
            }
            ("Objective-C Image Info Section", _) => {
                let Some(section) = field_text(module, value).filter(|text| text.contains(' ')) else {
                    continue;
                };
                [merge, key, text_field(module, &section.replace(' ', ""))]
            }
            ("Objective-C Garbage Collection", _) => {
                let packed =
                    value.as_ref().and_then(|id| module.metadata_int(id)).filter(|int| int.bits() != 8);
                let Some(packed) = packed.and_then(|int| int.to_u64()) else { continue };
                let [collection, swift @ ..] = (packed as u32).to_le_bytes();
                swift_version = Some(swift).filter(|&swift| swift != [0; 3]).or(swift_version);
                [int_field(module, TypeId::I32, ERROR), key, int_field(module, TypeId::I8, collection.into())]
            }
            _ => continue,
        };
        flags_mut(module)[position] = module.metadata.add_tuple(fields, module.metadata.span(flag));
    }

    let has = |key| module.module_flag(key).is_some();
    if has("Objective-C Image Info Version") && !has("Objective-C Class Properties") {
        add(module, OVERRIDE, "Objective-C Class Properties", TypeId::I32, 0);
    }
    if let Some([abi, minor, major]) = swift_version {
        add(module, ERROR, "Swift ABI Version", TypeId::I32, abi.into());
        add(module, ERROR, "Swift Major Version", TypeId::I8, major.into());
        add(module, ERROR, "Swift Minor Version", TypeId::I8, minor.into());
    }
}

/// Protections that are a flag, and an attribute of the same name.
const SWITCHES: [&str; 3] =
    ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
const SIGN: &str = "sign-return-address";
const SIGN_ALL: &str = "sign-return-address-all";
const SIGN_WITH_B: &str = "sign-return-address-with-bkey";
const SIGN_KEY: &str = "sign-return-address-key";

/// On Arm, a flag of 1 turned a protection on in every function. A flag of 2 leaves that to attributes.
pub fn copy_branch_protection(module: &mut Module) {
    let level = |key| field_int(module, module.module_flag(key).into());
    let keys = || SWITCHES.into_iter().chain([SIGN, SIGN_ALL, SIGN_WITH_B]);
    let is_arm =
        matches!(Triple::new(&*module.triple).arch(), Some(Arch::Arm | Arch::AArch64 | Arch::AArch64Ilp32));
    if !is_arm || keys().any(|key| level(key) == Some(2)) {
        return;
    }
    let is_on =
        |key: &&'static str| level(key) == Some(1) && (!key.starts_with(SIGN) || level(SIGN) == Some(1));
    let on: Vec<_> = keys().filter(is_on).collect();
    for function in module.functions().filter(|&id| !module[id].is_declaration()).collect::<Vec<_>>() {
        protect(module, function, &on);
    }
    for (position, flag) in module.named_metadata(FLAGS).to_vec().into_iter().enumerate() {
        if let Some(&[_, key, _]) = module.metadata.tuple(flag)
            && field_text(module, key).is_some_and(|key| on.contains(&&*key))
        {
            let fields = [int_field(module, TypeId::I32, MIN), key, int_field(module, TypeId::I32, 2)];
            flags_mut(module)[position] = module.metadata.add_tuple(fields, module.metadata.span(flag));
        }
    }
}

fn protect(module: &mut Module, function: GlobalId, on: &[&str]) {
    let old = module.function(function).attributes.function;
    let value = |key| module.attributes.string(old, key);
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    if on.contains(&SIGN) {
        let scope = if on.contains(&SIGN_ALL) { "all" } else { "non-leaf" };
        let key = if on.contains(&SIGN_WITH_B) { "b_key" } else { "a_key" };
        added.extend([(SIGN, scope), (SIGN_KEY, key)].into_iter().filter(|&(name, _)| value(name).is_none()));
    } else if value(SIGN) == Some(b"none") {
        removed.extend([SIGN, SIGN_KEY]);
    }
    for switch in SWITCHES {
        match value(switch) {
            Some(b"false") => removed.push(switch),
            Some(b"true") => added.push((switch, "")),
            None if on.contains(&switch) => added.push((switch, "")),
            _ => {}
        }
    }
    let is_removed = |attribute: &_| matches!(attribute, Attribute::String(key, _) if removed.iter().any(|name| name.as_bytes() == &**key));
    let kept = module.attributes.retain(old, |attribute| !is_removed(attribute));
    let added = module.attributes.intern(added.into_iter().map(|(key, value)| Attribute::string(key, value)));
    module.function_mut(function).attributes.function = module.attributes.union(kept, added);
}

fn add(module: &mut Module, merge: i64, key: &str, ty: TypeId, value: i64) {
    let fields =
        [int_field(module, TypeId::I32, merge), text_field(module, key), int_field(module, ty, value)];
    let flag = module.metadata.add_tuple(fields, Span::default());
    flags_mut(module).push(flag);
}

fn flags_mut(module: &mut Module) -> &mut Vec<MetadataId> {
    let name = module.names.intern(FLAGS);
    &mut module.metadata.named.entry(name).or_default().nodes
}
