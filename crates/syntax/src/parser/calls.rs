//! `call`, `invoke` and `callbr`.

use irpad_ir::attributes::Places;
use irpad_ir::{AttrList, AttrSet, Bundle, Call, Flags, FunctionType, Op, TailKind, Type, TypeId, Value};
use irpad_source::Span;
use smallvec::SmallVec;

use super::constants::Operand;
use super::inline_asm::AsmText;
use super::instructions::{Operands, Read};
use super::{Failed, Parser, Result};
use crate::lexer::Kind;

type Arguments = SmallVec<[(Operand, AttrSet); 6]>;

enum Callee {
    Value(Value),
    /// It takes its signature from the call, which comes after it.
    Asm(AsmText),
}

impl Parser<'_> {
    pub(super) fn call(&mut self, tail: Option<TailKind>) -> Result<Read> {
        if tail.is_some() {
            self.expect_word("call", "expected 'tail call', 'musttail call', or 'notail call'")?;
        }
        let (span, flags) = (self.previous, self.flags(Flags::FAST));
        let read = self.call_like(Op::Call, tail, |_, _| Ok(()))?;
        self.with_fast_math(read, flags, span)
    }

    pub(super) fn invoke(&mut self) -> Result<Read> {
        self.call_like(Op::Invoke, None, |parser, operands| {
            parser.expect_word("to", "expected 'to' in invoke")?;
            operands.push(parser.destination()?);
            parser.expect_word("unwind", "expected 'unwind' in invoke")?;
            parser.destination().map(|block| operands.push(block))
        })
    }

    pub(super) fn call_branch(&mut self) -> Result<Read> {
        self.call_like(Op::CallBr, None, |parser, operands| {
            parser.expect_word("to", "expected 'to' in callbr")?;
            operands.push(parser.destination()?);
            parser.destinations(operands)
        })
    }

    fn call_like(
        &mut self,
        op: fn(Box<Call>) -> Op,
        tail: Option<TailKind>,
        destinations: fn(&mut Self, &mut Operands) -> Result,
    ) -> Result<Read> {
        let start = self.token.span;
        let (convention, ret_attributes) =
            (self.calling_convention()?, self.value_attributes(Places::RETURN)?);
        let address_space = self.address_space(self.layout.program_address_space)?;
        let (type_span, written_type) = (self.token.span, self.type_or_void()?);
        let callee = self.callee(address_space)?;
        let arguments = self.arguments(tail == Some(TailKind::MustTail))?;
        let attributes = self.function_attributes(false)?;
        let mut operands = Operands::new();
        let mut list = AttrList { function: attributes.set, ret: ret_attributes, ..AttrList::default() };
        for (index, &(argument, set)) in arguments.iter().enumerate() {
            operands.push(argument.value);
            list.set_param(index, set);
        }
        let bundles = self.bundles(&mut operands)?.into();
        destinations(self, &mut operands)?;

        let signature = self.call_signature(written_type, &arguments, type_span)?;
        operands.push(match callee {
            Callee::Value(value) => value,
            Callee::Asm(text) => self.inline_asm(text, signature)?,
        });
        self.check_arguments(signature, &arguments, start)?;
        let call =
            Call { convention, tail, attributes: list, bundles, ..Call::new(signature, arguments.len()) };
        let ty = self.module.types.signature(signature).ret;
        Ok(Read { op: op(Box::new(call)), ty, operands, flags: Flags::empty(), groups: attributes.groups })
    }

    fn callee(&mut self, address_space: u32) -> Result<Callee> {
        if self.at_word("asm") {
            return self.asm_text().map(Callee::Asm);
        }
        if self.token_text().starts_with("@llvm.dbg.") {
            self.note_debug_intrinsic()?;
        }
        let ty = self.module.types.pointer(address_space);
        self.value(ty).map(Callee::Value)
    }

    fn arguments(&mut self, is_must_tail: bool) -> Result<Arguments> {
        self.expect(b'(', "expected '(' in call")?;
        let caller = self.module[self.body.function.ok_or(Failed)?].value_type;
        let in_variadic = self.module.types.signature(caller).variadic;
        let (mut arguments, mut forwards) = (Arguments::new(), false);
        self.list(b')', "expected ',' in argument list", |parser| {
            let start = parser.token.span;
            if parser.eat_kind(Kind::Ellipsis) {
                forwards = true;
                parser.require(
                    is_must_tail,
                    start,
                    "unexpected ellipsis in argument list for non-musttail call",
                )?;
                parser.require(
                    in_variadic,
                    start,
                    "unexpected ellipsis in argument list for musttail call in non-varargs function",
                )?;
                return parser.require(
                    parser.at(b')'),
                    parser.token.span,
                    "expected ')' at end of argument list",
                );
            }
            let ty = parser.ty()?;
            parser.require(
                parser.module.types.is_first_class(ty) && ty != TypeId::LABEL,
                start,
                "invalid type for function argument",
            )?;
            let attributes = if ty == TypeId::METADATA {
                AttrSet::EMPTY
            } else {
                parser.value_attributes(Places::PARAM)?
            };
            let value = parser.value_or_metadata(ty)?;
            arguments.push((Operand { value, ty, span: parser.since(start) }, attributes));
            Ok(())
        })?;
        let message = "expected '...' at end of argument list for musttail call in varargs function";
        self.require(forwards || !(is_must_tail && in_variadic), self.previous, message)?;
        Ok(arguments)
    }

    fn value_or_metadata(&mut self, ty: TypeId) -> Result<Value> {
        if ty == TypeId::METADATA { self.metadata_argument().map(Value::from) } else { self.value(ty) }
    }

    /// `TYPE VALUE`, where that may be metadata too.
    pub(super) fn call_operand(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value_or_metadata(ty)
    }

    fn bundles(&mut self, operands: &mut Operands) -> Result<Vec<Bundle>> {
        let (start, mut bundles) = (self.token.span, Vec::new());
        if self.eat(b'[') {
            self.list(b']', "expected ',' in input list", |parser| {
                let (tag, before) = (parser.string()?, operands.len());
                parser.expect(b'(', "expected '(' in operand bundle")?;
                parser.list(b')', "expected ',' in input list", |parser| {
                    parser.call_operand().map(|value| operands.push(value))
                })?;
                bundles.push(Bundle {
                    tag: parser.module.names.intern(tag),
                    len: (operands.len() - before) as u32,
                });
                Ok(())
            })?;
            self.require(!bundles.is_empty(), start, "operand bundle set must not be empty")?;
        }
        Ok(bundles)
    }

    /// The text gives either the whole signature or only its result.
    fn call_signature(&mut self, written: TypeId, arguments: &Arguments, span: Span) -> Result<TypeId> {
        if self.module.types.as_function(written).is_some() {
            return Ok(written);
        }
        self.require(self.is_result_type(written), span, "Invalid result type for LLVM function")?;
        let params = arguments.iter().map(|(argument, _)| argument.ty).collect();
        Ok(self.module.types.intern(Type::Function(FunctionType { ret: written, params, variadic: false })))
    }

    fn check_arguments(&mut self, signature: TypeId, arguments: &Arguments, call: Span) -> Result {
        let signature = self.module.types.signature(signature);
        let mismatch =
            arguments.iter().zip(&signature.params).find(|((argument, _), ty)| argument.ty != **ty);
        if let Some(((argument, _), &ty)) = mismatch {
            return self.fail_at(
                argument.span,
                format!("argument is not of expected type '{}'", self.module.type_text(ty)),
            );
        }
        match arguments.get(signature.params.len()) {
            Some((extra, _)) if !signature.variadic => {
                self.fail_at(extra.span, "too many arguments specified")
            }
            _ => self.require(
                arguments.len() >= signature.params.len(),
                call,
                "not enough parameters specified for call",
            ),
        }
    }
}
