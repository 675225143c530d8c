//! The code for one masked access. The call is the last in its block, and moves on to each new block.

use irpad_ir::{
    BinaryOp, BlockId, Builder, CastOp, Constant, Flags, Int, IntPredicate, Module, Op, TypeId, Value,
};
use irpad_target::Addressing::{Contiguous, Indexed, Packed};

use super::access::{Access, Action};

pub(super) const TEST: &str = "test of a lane's mask bit";
const LANE: &str = "access of one lane";
const WHOLE: &str = "access of all lanes at once";
const JOIN: &str = "result with or without the lane";

pub(super) struct Expansion<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub access: &'a Access,
    /// The function's blocks so far.
    pub blocks: &'a mut Vec<BlockId>,
}

impl Expansion<'_, '_> {
    /// Leaves the call without uses.
    pub fn run(mut self, mask_as_integer: bool) {
        let [_, mask, _] = self.access.operands(self.b);
        let known_bits = (0..self.access.lanes.min).map(|lane| {
            let bit = self.b.constant_member(mask, lane.into())?;
            Some(self.b.as_u64(bit)? == 1)
        });
        let is_contiguous = self.access.addressing == Contiguous;
        let result = match known_bits.collect::<Option<Vec<_>>>() {
            Some(bits) if is_contiguous && !bits.contains(&false) => {
                let whole = self.whole_vector();
                self.b.take_name(whole, self.access.call.into());
                whole
            }
            Some(bits) => self.known_lanes(&bits),
            None if is_contiguous && is_splat(self.b, mask, 0) => self.all_or_nothing(),
            None => self.lane_by_lane(mask_as_integer),
        };
        if self.access.action == Action::Load {
            self.b.replace_all_uses(self.access.call.into(), result);
        }
    }

    fn whole_vector(&mut self) -> Value {
        let (b, call) = (&mut *self.b, self.access.call);
        let ([address, _, data], align) = (self.access.operands(b), Some(self.access.align(b)));
        b.rule = WHOLE;
        let whole = match self.access.action {
            Action::Load => b.load(b[call].ty, address, align),
            _ => b.store(data, address, align),
        };
        b[whole.as_inst().expect("a load or a store")].attachments = b[call].attachments.clone();
        whole
    }

    fn all_or_nothing(&mut self) -> Value {
        let ([_, mask, data], call) = (self.access.operands(self.b), self.access.call.into());
        self.b.rule = TEST;
        let first = self.lane_of(mask, 0, "");
        let name = [self.b.name_bytes(mask), b".first"].concat();
        self.b.named(first, name);
        let (whole, ways) = self.only_if(first, "", |this| {
            let whole = this.whole_vector();
            if this.access.action == Action::Load {
                let name = [this.b.name_bytes(call), b".cond.load"].concat();
                this.b.named(whole, name);
            }
            whole
        });
        if self.access.action != Action::Load {
            return whole;
        }
        let result = self.join(ways, [whole, data], "");
        self.b.take_name(result, call);
        result
    }

    fn known_lanes(&mut self, bits: &[bool]) -> Value {
        let [base, _, data] = self.access.operands(self.b);
        let is_expanding = (self.access.action, self.access.addressing) == (Action::Load, Packed);
        let (ty, element) = (self.b.type_of(data), self.access.element_type(self.b));
        let (mut result, mut enabled) = (if is_expanding { self.b.poison(ty) } else { data }, 0);
        self.b.rule = LANE;
        for (lane, &is_enabled) in (0..).zip(bits) {
            if is_enabled {
                let offset = if self.access.addressing == Packed { enabled } else { lane };
                result =
                    self.one_lane(lane, result, self.access.addressing != Contiguous, base, Some(offset));
                enabled += 1;
            } else if is_expanding {
                let poison = self.b.poison(element);
                result = self.with_lane(result, lane, poison, "Res");
            }
        }
        if !is_expanding {
            return result;
        }
        let sources = (0..).zip(bits).map(|(lane, &bit)| if bit { lane } else { lane + bits.len() as i64 });
        let sources = Vec::from_iter(sources.map(|source| self.b.int(TypeId::I32, source)));
        let mask_type = self.b.types.with_shape_of(ty, TypeId::I32);
        let mask = self.b.aggregate(mask_type, &sources);
        self.b.rule = JOIN;
        self.b.shuffle(result, data, mask)
    }

    fn lane_by_lane(&mut self, mask_as_integer: bool) -> Value {
        let [mut base, mask, mut result] = self.access.operands(self.b);
        let Access { action, addressing, lanes, .. } = *self.access;
        self.b.rule = TEST;
        let bits = (mask_as_integer && lanes.min > 1 && !matches!(action, Action::Update(_))).then(|| {
            let ty = self.b.types.int(lanes.min);
            let bits = self.b.cast(CastOp::BitCast, mask, ty);
            self.b.named(bits, "scalar_mask")
        });
        for lane in 0..lanes.min {
            self.b.rule = TEST;
            let is_enabled = match bits {
                Some(bits) => self.test_bit(bits, lane),
                None => self.lane_of(mask, lane, if addressing == Contiguous { "" } else { "Mask" }),
            };
            let ((updated, next), ways) = self.only_if(is_enabled, "else", |this| {
                this.b.rule = LANE;
                let offset = (addressing != Packed).then_some(lane);
                let updated = this.one_lane(lane, result, addressing == Indexed, base, offset);
                (updated, (addressing == Packed && lane + 1 < lanes.min).then(|| this.advance(base, 1)))
            });
            if action == Action::Load {
                result = self.join(ways, [updated, result], "res.phi.else");
            }
            if let Some(next) = next {
                base = self.join(ways, [next, base], "ptr.phi.else");
            }
        }
        result
    }

    fn test_bit(&mut self, bits: Value, lane: u32) -> Value {
        let (ty, count) = (self.b.type_of(bits), self.access.lanes.min);
        let position = if self.b.layout().big_endian { count - 1 - lane } else { lane };
        let bit = Int::new(count, 1).wrapping(BinaryOp::Shl, &Int::new(count, position.into()));
        let (bit, zero) = (self.b.int_constant(bit), self.b.zero(ty));
        let isolated = self.b.binary(BinaryOp::And, bits, bit);
        self.b.icmp(IntPredicate::Ne, isolated, zero)
    }

    /// Accesses one lane, `offset` elements from `base` unless it has its own address. Gives a load's new result.
    fn one_lane(
        &mut self,
        lane: u32,
        result: Value,
        is_named: bool,
        base: Value,
        offset: Option<u32>,
    ) -> Value {
        let name = |prefix| if is_named { prefix } else { "" };
        let ([_, _, data], ty) = (self.access.operands(self.b), self.access.element_type(self.b));
        let stored = (self.access.action == Action::Store).then(|| self.lane_of(data, lane, name("Elt")));
        let address = match offset {
            _ if self.access.addressing == Indexed => self.lane_of(base, lane, "Ptr"),
            Some(offset) => self.advance(base, offset),
            None => base,
        };
        let align =
            (!matches!(self.access.action, Action::Update(_))).then(|| self.access.lane_align(self.b));
        if let Some(stored) = stored {
            return self.b.store(stored, address, align);
        }
        let loaded = self.b.load(ty, address, align);
        self.numbered(loaded, name("Load"), lane);
        let updated = match self.access.action {
            Action::Update(Some(intrinsic)) => self.b.intrinsic(intrinsic, &[ty], &[loaded, data]),
            Action::Update(None) => self.b.binary(BinaryOp::Add, loaded, data),
            _ => return self.with_lane(result, lane, loaded, name("Res")),
        };
        self.b.store(updated, address, align)
    }

    fn advance(&mut self, base: Value, elements: u32) -> Value {
        let (source, index) = (self.access.element_type(self.b), self.b.int(TypeId::I32, elements.into()));
        self.b.make(Op::GetElementPtr { source }, Flags::INBOUNDS, self.b.type_of(base), &[base, index])
    }

    fn lane_of(&mut self, vector: Value, lane: u32, prefix: &str) -> Value {
        let index = self.b.int(TypeId::I64, lane.into());
        let value = self.b.extract_element(vector, index);
        self.numbered(value, prefix, lane)
    }

    fn with_lane(&mut self, vector: Value, lane: u32, value: Value, prefix: &str) -> Value {
        let index = self.b.int(TypeId::I64, lane.into());
        let vector = self.b.insert_element(vector, value, index);
        self.numbered(vector, prefix, lane)
    }

    /// Without a prefix the value stays unnamed.
    fn numbered(&mut self, value: Value, prefix: &str, lane: u32) -> Value {
        if prefix.is_empty() { value } else { self.b.named(value, format!("{prefix}{lane}")) }
    }

    /// Puts what `body` makes in a block of its own, and goes on in a block named `after`. Also gives the two ways
    /// into that one: through the body, and around it.
    fn only_if<T>(
        &mut self,
        condition: Value,
        after: &str,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (T, [BlockId; 2]) {
        let head = self.blocks[self.blocks.len() - 1];
        let (function, span) = (self.b[head].function, self.b.source_span(self.access.call));
        let [tail, then] = [(); 2].map(|()| self.b.new_block(function, span));
        let name = match self.access.action {
            Action::Load => "cond.load",
            Action::Store => "cond.store",
            Action::Update(_) => "cond.histogram.update",
        };
        self.go_on_in(then, name, &[condition, then.into(), tail.into()]);
        let made = body(self);
        self.go_on_in(tail, after, &[tail.into()]);
        // LLVM makes the first branch last, which shows in the order of `; preds =`.
        let test = self.b.terminator(head).expect("the branch just made");
        self.b.set_operand(test, 2, tail.into());
        (made, [then, head])
    }

    fn go_on_in(&mut self, block: BlockId, name: &str, branch: &[Value]) {
        self.b.rule = TEST;
        self.b.insert(Op::Br, Flags::empty(), TypeId::VOID, branch);
        self.b.detach_inst(self.access.call);
        self.b.append_inst(block, self.access.call);
        self.b.set_name(block.into(), name);
        self.blocks.push(block);
    }

    fn join(&mut self, ways: [BlockId; 2], values: [Value; 2], name: &str) -> Value {
        self.b.rule = JOIN;
        let operands = [values[0], ways[0].into(), values[1], ways[1].into()];
        let phi = self.b.insert(Op::Phi, Flags::empty(), self.b.type_of(values[0]), &operands);
        self.b.named(phi.into(), name)
    }
}

/// Whether all lanes are sure to equal the first.
fn is_splat(module: &Module, vector: Value, depth: u32) -> bool {
    const MAX_DEPTH: u32 = 6;
    let Some(inst) = vector.as_inst() else {
        let is_uniform =
            |constant: &Constant| !matches!(constant, Constant::Aggregate(_) | Constant::Expr(_));
        return module.types.is_vector(module.type_of(vector))
            && module.constant(vector).is_some_and(is_uniform);
    };
    let operands = module.operands(inst);
    match module[inst].op {
        Op::ShuffleVector => module.is_zero(operands[2]),
        Op::Binary(_) | Op::Select => {
            depth < MAX_DEPTH && operands.iter().all(|&operand| is_splat(module, operand, depth + 1))
        }
        _ => false,
    }
}
