//! Operands: names, numbers and constants.

use irpad_ir::text::write_name;
use irpad_ir::{ConstExpr, ConstId, Constant, Flags, InlineAsm, Int, Op, Type, TypeId, Value};

use super::Printer;
use crate::float;

impl Printer<'_> {
    /// `TYPE VALUE`.
    pub(super) fn operand(&mut self, value: Value) {
        self.ty(self.module.type_of(value));
        self.out.push(b' ');
        self.value(value);
    }

    pub(super) fn operands(&mut self, values: &[Value]) {
        self.separated(", ", values.iter().copied(), Self::operand);
    }

    pub(super) fn value(&mut self, value: Value) {
        match value {
            Value::Const(id) => {
                if !self.repeat(self.constant_texts[id].clone()) {
                    self.new_constant(id);
                }
            }
            Value::Metadata(id) => self.metadata(id),
            _ => {
                self.out.push(if value.is_local() { b'%' } else { b'@' });
                self.name_or_number(value);
            }
        }
    }

    pub(super) fn name_or_number(&mut self, value: Value) {
        match self.module.name(value) {
            Some(name) => write_name(&mut self.out, &self.module.names[name]),
            None if let Some(number) = self.slots.of_value(value) => self.number(number),
            None => self.text("<badref>"),
        }
    }

    pub(super) fn signed(&mut self, int: &Int) {
        match int.to_i64() {
            Some(small) => self.number(small),
            None => self.text(&int.signed().to_string()),
        }
    }

    /// Each with a space before it.
    pub(super) fn flags(&mut self, mut flags: Flags) {
        for (keyword, flag) in Flags::KEYWORDS {
            if flags.is_empty() {
                return;
            }
            if flags.contains(flag) {
                flags -= flag;
                self.out.push(b' ');
                self.text(keyword);
            }
        }
    }

    #[cold]
    fn new_constant(&mut self, id: ConstId) {
        let start = self.position();
        self.constant(self.module.type_of(id.into()), &self.module[id]);
        self.constant_texts[id] = start..self.position();
    }

    fn constant(&mut self, ty: TypeId, constant: &Constant) {
        let module = self.module;
        match constant {
            Constant::Int(int) if ty == TypeId::I1 => self.text(if int.is_zero() { "false" } else { "true" }),
            Constant::Int(int) => self.signed(int),
            &Constant::Float(bits) => module
                .types
                .float_kind(ty)
                .into_iter()
                .for_each(|kind| float::write(&mut self.out, bits, kind)),
            Constant::Zero => self.text(match module.types[ty] {
                Type::Pointer { .. } => "null",
                Type::Token => "none",
                _ => "zeroinitializer",
            }),
            Constant::Undef => self.text("undef"),
            Constant::Poison => self.text("poison"),
            Constant::Bytes(bytes) => self.quoted("c", bytes),
            Constant::Aggregate(members) => match (module.types.structure(ty), module.types.is_vector(ty)) {
                (Some(body), _) => {
                    self.braced(body.packed, members, |printer, &member| printer.operand(member))
                }
                (None, true) => self.enclosed("<", members, ">"),
                (None, false) => self.enclosed("[", members, "]"),
            },
            &Constant::Splat(lane) => self.splat(ty, lane),
            Constant::Expr(expr) => self.expression(ty, expr),
            &Constant::BlockAddress(block) => {
                self.text("blockaddress(");
                self.separated(", ", [module[block].function.into(), block.into()], Self::value);
                self.text(")");
            }
            &Constant::DsoLocalEquivalent(global) | &Constant::NoCfi(global) => {
                self.word(if matches!(constant, Constant::NoCfi(_)) {
                    "no_cfi"
                } else {
                    "dso_local_equivalent"
                });
                self.value(global.into());
            }
            Constant::PtrAuth(operands) => {
                let last = operands.iter().rposition(|&operand| !module.is_zero(operand)).unwrap_or(0);
                self.enclosed("ptrauth (", &operands[..=last.max(1)], ")");
            }
            Constant::InlineAsm(asm) => self.inline_asm(asm),
        }
    }

    #[inline]
    pub(super) fn enclosed(&mut self, open: &str, operands: &[Value], close: &str) {
        self.text(open);
        self.operands(operands);
        self.text(close);
    }

    /// Only a number has the short form.
    fn splat(&mut self, ty: TypeId, lane: Value) {
        if matches!(self.module.constant(lane), Some(Constant::Int(_) | Constant::Float(_))) {
            return self.enclosed("splat (", &[lane], ")");
        }
        let Some(lanes) = self.module.types.lanes(ty).filter(|lanes| lanes.scalable) else {
            return self.each_lane(ty, lane);
        };
        for before in ["shufflevector (", " insertelement ("] {
            self.text(before);
            self.ty(ty);
        }
        self.enclosed(" poison, ", &[lane], ", i64 0), ");
        self.ty(ty);
        self.numbered(" poison, <vscale x ", lanes.min);
        self.text(" x i32> zeroinitializer)");
    }

    fn each_lane(&mut self, ty: TypeId, lane: Value) {
        self.text("<");
        self.separated(", ", 0..self.module.types.member_count(ty).unwrap_or(0), |printer, _| {
            printer.operand(lane)
        });
        self.text(">");
    }

    /// The operands of a `shufflevector`, whose mask is never written as a splat.
    pub(super) fn shuffle_operands(&mut self, operands: &[Value]) {
        let Some(&Constant::Splat(lane)) = self.module.constant(operands[2]) else {
            return self.operands(operands);
        };
        let mask_type = self.module.type_of(operands[2]);
        self.enclosed("", &operands[..2], ", ");
        self.ty(mask_type);
        self.text(" ");
        self.each_lane(mask_type, lane);
    }

    fn expression(&mut self, ty: TypeId, expr: &ConstExpr) {
        self.text(expr.op.keyword());
        self.flags(expr.flags);
        if let Some((start, end)) = &expr.in_range {
            self.text(" inrange(");
            self.separated(", ", [start, end], Self::signed);
            self.text(")");
        }
        self.text(" (");
        match expr.op {
            Op::GetElementPtr { source } => {
                self.ty(source);
                self.enclosed(", ", &expr.operands, "");
            }
            Op::Cast(_) => {
                self.enclosed("", &expr.operands, " to ");
                self.ty(ty);
            }
            Op::ShuffleVector => self.shuffle_operands(&expr.operands),
            _ => self.operands(&expr.operands),
        }
        self.text(")");
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        self.word("asm");
        let options = [asm.side_effects, asm.align_stack, asm.intel_dialect, asm.unwinds];
        for (word, _) in
            ["sideeffect", "alignstack", "inteldialect", "unwind"].iter().zip(options).filter(|row| row.1)
        {
            self.word(word);
        }
        self.quoted("", &asm.text);
        self.quoted(", ", &asm.constraints);
    }
}
