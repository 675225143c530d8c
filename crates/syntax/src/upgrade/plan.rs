//! Bringing one declaration of an intrinsic, and its calls, up to date.

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{FunctionType, GlobalId, InstId, Intrinsic, Module, Op, TypeId, Value};
use irpad_source::Diagnostic;

use super::rule::{Declaration, Rewrite, Rule, convert};
use super::site::{Site, Subject};
use super::{amdgcn, arm, generic, nvvm, pattern, small_targets, x86};

/// When only the suffixes of one of these change, LLVM still makes its calls anew, without their attributes.
const REBUILT: &str = "llvm.{bitreverse,ctpop,objectsize,thread.pointer} llvm.arm.neon.vst{1,2,3,4}{,lane}
    llvm.{arm,aarch64}.neon.bfdot";

/// How the calls of an outdated declaration change.
pub struct Plan<'a> {
    subject: Subject<'a>,
    rewrite: Option<Rewrite>,
}

impl<'a> Plan<'a> {
    /// For a function that is called `name`, if it is outdated. Declares its successor, which may take the name.
    pub fn new(module: &mut Module, catalog: &'a Catalog, old: GlobalId, name: &str) -> Option<Self> {
        let intrinsic = catalog.lookup(name).found();
        let overloads =
            intrinsic.and_then(|found| found.match_signature(&module.types, module[old].value_type).ok());
        let signature = module.types.signature(module[old].value_type);
        let declaration = Declaration {
            types: &module.types,
            ret: signature.ret,
            params: &signature.params,
            is_valid: overloads.is_some(),
        };
        if let Some((rule, words)) = find_rule(name, &declaration) {
            return Self::by_rule(
                module,
                old,
                rule,
                Subject { catalog, words, successor: rule.successor, declared: None },
            );
        }
        let (declared, rewrite) = match overloads {
            Some(overloads)
                if module.intrinsic_name(intrinsic?, &overloads, module[old].value_type)
                    == name.as_bytes() =>
            {
                return None;
            }
            Some(overloads) => {
                let is_rebuilt = pattern::captures(REBUILT, intrinsic?.name()).is_some();
                (module.declare_overload(intrinsic?, &overloads)?, is_rebuilt.then_some(convert as Rewrite))
            }
            None => (with_literal_result(module, old, intrinsic?)?, Some(rebuild_result as Rewrite)),
        };
        module.function_mut(declared).convention = module.function(old).convention;
        Some(Self::leading_to(declared, catalog, name, rewrite))
    }

    /// For calls with this signature of a `name` that has no declaration, whether it is outdated or not.
    pub fn for_undeclared(
        module: &mut Module,
        catalog: &'a Catalog,
        signature: TypeId,
        name: &str,
    ) -> Option<Self> {
        let intrinsic = catalog.lookup(name).found();
        if let Some(callee) = intrinsic.and_then(|found| module.declare_intrinsic_as(found, signature).ok()) {
            return Some(Self::leading_to(callee, catalog, name, None));
        }
        let stand_in = module.declare_function("", signature);
        let plan = Self::new(module, catalog, stand_in, name);
        module.erase_global(stand_in);
        plan
    }

    fn leading_to(declared: GlobalId, catalog: &'a Catalog, name: &str, rewrite: Option<Rewrite>) -> Self {
        let words = vec![name.trim_start_matches("llvm.").to_owned()];
        Self { subject: Subject { catalog, words, successor: "", declared: Some(declared) }, rewrite }
    }

    fn by_rule(module: &mut Module, old: GlobalId, rule: &Rule, mut subject: Subject<'a>) -> Option<Self> {
        if let Some(positions) = rule.overloads {
            let types: Vec<_> = module.types.parts(module[old].value_type).collect();
            let overloads: Vec<_> =
                positions.iter().map(|&at| types.get(at).copied()).collect::<Option<_>>()?;
            let successor = subject.candidates(rule.successor).next()?;
            subject.declared = Some(module.declare_overload(successor, &overloads)?);
        }
        Some(Self { subject, rewrite: rule.rewrite })
    }

    pub fn successor(&self) -> Option<GlobalId> {
        self.subject.declared
    }

    pub fn apply(&self, module: &mut Module, call: InstId) -> Result<(), Diagnostic> {
        let outcome = match (self.rewrite, self.subject.declared) {
            (None, Some(successor)) => {
                module.set_operand(call, module.operands(call).len() - 1, successor.into());
                Ok(())
            }
            (Some(rewrite), _) if matches!(module[call].op, Op::Call(_)) => {
                Site::replace(module, call, &self.subject, rewrite)
            }
            _ => Err(Some("an intrinsic in an old form can only be upgraded in a 'call'")),
        };
        outcome.map_err(|reason| {
            let unfit =
                || format!("this call does not fit the old intrinsic 'llvm.{}'", self.subject.words[0]);
            Diagnostic::error(module.source_span(call), reason.map_or_else(unfit, str::to_owned))
        })
    }
}

/// The rule, with the words that its templates and its rewrite refer to.
fn find_rule(name: &str, declaration: &Declaration) -> Option<(&'static Rule, Vec<String>)> {
    let name = name.strip_prefix("llvm.")?;
    let (tables, rest): (&[&[Rule]], _) = match name.split_once('.') {
        Some(("aarch64", rest)) => (&[arm::SHARED_RULES, arm::AARCH64_RULES], rest),
        Some(("amdgcn", rest)) => (&[amdgcn::RULES], rest),
        Some(("arm", rest)) => (&[arm::SHARED_RULES, arm::ARM_RULES], rest),
        Some(("nvvm", rest)) => (&[nvvm::RULES], rest),
        Some(("riscv", rest)) => (&[small_targets::RISCV_RULES], rest),
        Some(("wasm", rest)) => (&[small_targets::WASM_RULES], rest),
        Some(("x86", rest)) => (x86::TABLES, rest),
        _ => (&[generic::RULES], name),
    };
    tables.iter().copied().flatten().filter(|rule| (rule.is_old)(declaration)).find_map(|rule| {
        let captures = pattern::captures(rule.names, rest)?;
        Some((rule, [name].into_iter().chain(captures).map(str::to_owned).collect()))
    })
}

/// Several results used to come in any struct, named or packed.
fn with_literal_result(module: &mut Module, old: GlobalId, intrinsic: Intrinsic) -> Option<GlobalId> {
    let FunctionType { ret: old_ret, params, variadic } =
        module.types.signature(module[old].value_type).clone();
    let fields = module.types.structure(old_ret).filter(|_| intrinsic.has_several_results())?.fields.clone();
    let ret = Some(module.types.literal_struct(&fields, false)).filter(|&ret| ret != old_ret)?;
    let signature = module.types.function(ret, &params, variadic);
    // A declaration that fits nothing is still replaced, and is valid as long as nothing calls it.
    Some(module.declare_intrinsic_as(intrinsic, signature).unwrap_or_else(|_| {
        let new = module.declare_function("", signature);
        module.take_name(new.into(), old.into());
        new
    }))
}

fn rebuild_result(site: &mut Site) -> Option<Value> {
    let call = site.call_declared(&site.args(..)?)?;
    let attributes = site.module()[site.old].op.as_call()?.attributes.clone();
    site.module_mut()[call.as_inst()?].op.as_call_mut()?.attributes = attributes;
    let (count, empty) = (site.module().types.structure(site.ty)?.fields.len() as u32, site.poison(site.ty));
    (0..count).try_fold(empty, |result, index| {
        let member = site.extract_value(call, index)?;
        site.insert_value(result, member, index)
    })
}
