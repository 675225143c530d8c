//! Seeded functions that each return one VP call, on a mix of parameters and constants.

use fastrand::Rng;
use irpad_ir::{CastOp, FloatPredicate, IntPredicate, Reduction, VP_INTRINSICS, VpIntrinsic, VpOp};

const INTS: &[&str] = &["i1", "i8", "i32", "i64", "i128"];
const FLOATS: &[&str] = &["half", "bfloat", "float", "double"];
const STORED: &[&str] = &["i8", "i16", "i64", "float"];

/// One function for each of the 94 intrinsics. With seed 0, every operand is a parameter.
pub fn module(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let function = |intrinsic| {
        let (lanes, scalable) = if rng.bool() { (rng.usize(1..=4), false) } else { (rng.usize(1..=2), true) };
        let constant_odds = if seed == 0 { 0.0 } else { [0.2, 0.6, 1.0][rng.usize(..3)] };
        Function { rng: rng.fork(), lanes, scalable, constant_odds, params: Vec::new() }.calling(intrinsic)
    };
    VP_INTRINSICS.iter().map(function).collect()
}

struct Function {
    rng: Rng,
    lanes: usize,
    scalable: bool,
    constant_odds: f64,
    params: Vec<String>,
}

impl Function {
    fn calling(mut self, intrinsic: &VpIntrinsic) -> String {
        let (ty, mut args) = self.result_and_operands(intrinsic.op);
        if intrinsic.mask.is_some() {
            args.push(self.mask());
        }
        args.extend((args.len()..=intrinsic.evl).map(|_| self.evl()).collect::<Vec<_>>());
        let is_float = |ty: &str| !ty.starts_with('{') && FLOATS.iter().any(|float| ty.contains(float));
        let flags =
            if is_float(&ty) { self.pick(&["", "", "nnan", "ninf", "nnan ninf", "nsz", "fast"]) } else { "" };
        let strict = self.pick(&["", "", "", "strictfp"]);
        let (name, params, args) = (intrinsic.name, self.params.join(", "), args.join(", "));
        let (define, result) = if ty == "void" { ("", "") } else { ("%r = ", "%r") };
        format!(
            "define {ty} @{}({params}) {strict} {{\n  {define}call {flags} {ty} @{name}({args}) {strict}\n  \
             ret {ty} {result}\n}}\n",
            &name["llvm.".len()..]
        )
    }

    fn result_and_operands(&mut self, op: VpOp) -> (String, Vec<String>) {
        let (int, float, stored) = (self.pick(INTS), self.pick(FLOATS), self.pick(STORED));
        let (any, flag) = (self.pick(&[int, float]), self.pick(&["i1 false", "i1 true"]).to_owned());
        let (lane, operands) = match op {
            VpOp::FNeg => (float, self.vectors(float, 1)),
            VpOp::Binary(op) if op.is_float() => (float, self.vectors(float, 2)),
            VpOp::Binary(_) => (int, self.vectors(int, 2)),
            VpOp::Cast(op) => self.cast(op, int, float),
            VpOp::ICmp => ("i1", self.comparison(int, IntPredicate::ALL.iter().map(|it| it.keyword()))),
            VpOp::FCmp => {
                ("i1", self.comparison(float, FloatPredicate::ALL[1..15].iter().map(|it| it.keyword())))
            }
            VpOp::Call(name) => self.plain_call(&name["llvm.".len()..], int, float, flag),
            VpOp::Reduce(reduction) => {
                let lane = if reduction >= Reduction::FAdd { float } else { int };
                return (lane.into(), vec![self.scalar(lane), self.vector(lane)]);
            }
            VpOp::CountTrailingZeros => {
                return (self.pick(&["i8", "i32", "i64"]).into(), vec![self.vector(int), flag]);
            }
            VpOp::Select | VpOp::Merge => (any, vec![self.mask(), self.vector(any), self.vector(any)]),
            VpOp::Reverse => (any, self.vectors(any, 1)),
            VpOp::Splice => {
                let offset = self.rng.isize(-(self.lanes as isize)..self.lanes as isize);
                (any, vec![self.vector(any), self.vector(any), format!("i32 {offset}")])
            }
            _ => return self.access(op, stored),
        };
        (self.vector_type(lane), operands)
    }

    fn cast(&mut self, op: CastOp, int: &'static str, float: &'static str) -> (&'static str, Vec<String>) {
        let (from, to) = match op {
            CastOp::Trunc => ("i32", "i8"),
            CastOp::ZExt | CastOp::SExt => (self.pick(&["i1", "i8"]), "i32"),
            CastOp::FpTrunc => ("double", self.pick(&["half", "float"])),
            CastOp::FpExt => (self.pick(&["half", "float"]), "double"),
            CastOp::FpToSi | CastOp::FpToUi => (float, int),
            CastOp::SiToFp | CastOp::UiToFp => (int, float),
            CastOp::PtrToInt => ("ptr", "i64"),
            _ => ("i64", "ptr"),
        };
        (to, self.vectors(from, 1))
    }

    fn comparison(
        &mut self,
        lane: &str,
        predicates: impl ExactSizeIterator<Item = &'static str>,
    ) -> Vec<String> {
        let predicate = self.rng.choice(predicates).unwrap();
        vec![self.vector(lane), self.vector(lane), format!("metadata !\"{predicate}\"")]
    }

    fn plain_call(
        &mut self,
        name: &str,
        int: &'static str,
        float: &'static str,
        flag: String,
    ) -> (&'static str, Vec<String>) {
        let (lane, count) = match name {
            "abs" | "ctlz" | "cttz" => return (int, vec![self.vector(int), flag]),
            "is.fpclass" => return ("i1", vec![self.vector(float), format!("i32 {}", self.rng.u32(..1024))]),
            "lrint" | "llrint" => return ("i64", self.vectors(float, 1)),
            "bswap" => ("i32", 1),
            "bitreverse" | "ctpop" => (int, 1),
            "fshl" | "fshr" => (int, 3),
            "smin" | "smax" | "umin" | "umax" => (int, 2),
            _ if name.ends_with(".sat") => (int, 2),
            "fma" | "fmuladd" => (float, 3),
            "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" => (float, 2),
            _ => (float, 1),
        };
        (lane, self.vectors(lane, count))
    }

    fn access(&mut self, op: VpOp, lane: &str) -> (String, Vec<String>) {
        let is_indexed = matches!(op, VpOp::Gather | VpOp::Scatter);
        let address_type = if is_indexed { self.vector_type("ptr") } else { "ptr".into() };
        let align = self.pick(&["", "align 1", "align 2"]);
        let mut operands = vec![format!("{address_type} {align} {}", self.param(&address_type))];
        if matches!(op, VpOp::StridedLoad | VpOp::StridedStore) {
            let stride_type = self.pick(&["i8", "i32", "i64"]);
            operands.push(self.scalar(stride_type));
        }
        let ty = match op {
            VpOp::LoadFirstFault => format!("{{ {}, i32 }}", self.vector_type(lane)),
            _ if op.pointer() == Some(0) => self.vector_type(lane),
            _ => {
                operands.insert(0, self.vector(lane));
                "void".into()
            }
        };
        (ty, operands)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn is_constant(&mut self) -> bool {
        self.rng.f64() < self.constant_odds
    }

    fn param(&mut self, ty: &str) -> String {
        let name = format!("%a{}", self.params.len());
        self.params.push(format!("{ty} {name}"));
        name
    }

    fn vector_type(&self, lane: &str) -> String {
        format!("<{}{} x {lane}>", if self.scalable { "vscale x " } else { "" }, self.lanes)
    }

    fn number(&mut self, ty: &str) -> &'static str {
        self.pick(match ty {
            "ptr" => &["null"],
            "i1" => &["true", "false"],
            _ if ty.starts_with('i') => &["0", "1", "-1", "2", "7", "-128", "100"],
            _ => &["0.0", "-0.0", "1.0", "-2.5", "3.0", "384.0", "0x7FF0000000000000", "0x7FF8000000000000"],
        })
    }

    fn scalar(&mut self, ty: &str) -> String {
        format!("{ty} {}", if self.is_constant() { self.number(ty).into() } else { self.param(ty) })
    }

    fn vectors(&mut self, lane: &str, count: usize) -> Vec<String> {
        (0..count).map(|_| self.vector(lane)).collect()
    }

    fn vector(&mut self, lane: &str) -> String {
        let (ty, lanes) = (self.vector_type(lane), self.lanes);
        let value = match self.rng.usize(..8) {
            _ if !self.is_constant() => self.param(&ty),
            0 => self.pick(&["undef", "poison", "zeroinitializer"]).into(),
            choice if choice < 3 || self.scalable => format!("splat ({lane} {})", self.number(lane)),
            _ => {
                let mut member = || {
                    let is_blank = self.rng.usize(..6) == 0;
                    format!(
                        "{lane} {}",
                        if is_blank { self.pick(&["undef", "poison"]) } else { self.number(lane) }
                    )
                };
                let members: Vec<_> = (0..lanes).map(|_| member()).collect();
                format!("<{}>", members.join(", "))
            }
        };
        format!("{ty} {value}")
    }

    fn mask(&mut self) -> String {
        if self.is_constant() && self.rng.bool() {
            return format!("{} splat (i1 true)", self.vector_type("i1"));
        }
        self.vector("i1")
    }

    fn evl(&mut self) -> String {
        let count = self.rng.usize(..self.lanes * 2).min(self.lanes);
        format!("i32 {}", if self.is_constant() { count.to_string() } else { self.param("i32") })
    }
}
