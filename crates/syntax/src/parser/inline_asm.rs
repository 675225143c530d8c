//! `asm "text", "constraints"`.

use irpad_ir::asm::{Role, constraints};
use irpad_ir::{Constant, InlineAsm, TypeId, Types, Value};
use irpad_source::Span;

use super::{Parser, Result};

/// Inline assembly whose signature is not known yet.
pub struct AsmText(InlineAsm, Span);

impl Parser<'_> {
    pub(super) fn asm_text(&mut self) -> Result<AsmText> {
        let span = self.bump();
        let [side_effects, align_stack, intel_dialect, unwinds] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|word| self.eat_word(word));
        let text = self.string()?.into();
        self.expect(b',', "expected comma in inline asm expression")?;
        let constraints = self.string()?.into();
        let signature = TypeId::VOID;
        Ok(AsmText(
            InlineAsm { signature, text, constraints, side_effects, align_stack, intel_dialect, unwinds },
            span,
        ))
    }

    pub(super) fn inline_asm(&mut self, AsmText(asm, span): AsmText, signature: TypeId) -> Result<Value> {
        if let Err(problem) = check(&self.module.types, signature, &asm.constraints) {
            return self.fail_at(span, problem);
        }
        Ok(self
            .module
            .intern_constant(TypeId::PTR, Constant::InlineAsm(Box::new(InlineAsm { signature, ..asm }))))
    }
}

/// Whether the constraints are in order and fit the signature.
fn check(types: &Types, signature: TypeId, text: &[u8]) -> std::result::Result<(), &'static str> {
    let signature = types.signature(signature);
    if signature.variadic {
        return Err("inline asm cannot be variadic");
    }
    let (mut results, mut arguments, mut past_outputs, mut clobbered) = (0, 0, false, false);
    for constraint in constraints(text).ok_or("failed to parse constraints")? {
        match constraint.role {
            Role::Output if past_outputs => {
                return Err("output constraint occurs after input, clobber or label constraint");
            }
            Role::Input if clobbered => return Err("input constraint occurs after clobber constraint"),
            Role::Label if clobbered => return Err("label constraint occurs after clobber constraint"),
            Role::Output if !constraint.indirect => results += 1,
            Role::Output | Role::Input => arguments += 1,
            Role::Clobber => clobbered = true,
            Role::Label => {}
        }
        past_outputs |= constraint.role != Role::Output;
    }
    match (results, types.structure(signature.ret)) {
        (0, _) if signature.ret != TypeId::VOID => Err("inline asm without outputs must return void"),
        (1, Some(_)) => Err("inline asm with one output cannot return struct"),
        (2.., body) if body.is_none_or(|body| body.fields.len() != results) => {
            Err("number of output constraints does not match number of return struct elements")
        }
        _ if arguments != signature.params.len() => {
            Err("number of input constraints does not match number of parameters")
        }
        _ => Ok(()),
    }
}
