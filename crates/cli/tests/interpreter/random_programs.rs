//! Seeded straight-line programs without poison or undefined behaviour, which print every value they compute.

use std::fmt::{self, Write};

use fastrand::Rng;

use crate::{IRPAD, are_installed, assert_same_lines, stdout_of};

const PROGRAMS: u64 = 12;
const OPERATIONS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
struct Type {
    bits: u32,
    float: bool,
    /// 1 for a scalar.
    lanes: u32,
}

impl Type {
    fn lane(self) -> Self {
        Self { lanes: 1, ..self }
    }

    fn int(self, bits: u32) -> Self {
        Self { bits, float: false, ..self }
    }

    fn splat(self, value: impl fmt::Display) -> String {
        if self.lanes == 1 { value.to_string() } else { format!("splat ({} {value})", self.lane()) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.lanes, self.float, self.bits) {
            (2.., ..) => write!(f, "<{} x {}>", self.lanes, self.lane()),
            (_, false, bits) => write!(f, "i{bits}"),
            (_, _, 16) => write!(f, "half"),
            (_, _, 32) => write!(f, "float"),
            (_, _, 64) => write!(f, "double"),
            (_, _, 80) => write!(f, "x86_fp80"),
            _ => write!(f, "fp128"),
        }
    }
}

struct Writer {
    random: Rng,
    body: String,
    count: usize,
    values: Vec<(Type, String)>,
    /// For each line of output, the instruction whose value it shows.
    shown: Vec<String>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }

    fn any_type(&mut self, lanes: u32) -> Type {
        let float = self.random.u8(..5) < 2;
        let widths: &[u32] =
            if float { &[16, 32, 32, 64, 64, 80, 128] } else { &[1, 7, 8, 16, 32, 33, 64, 128, 200] };
        // LLVM's back end is at its most reliable on vectors that hardware has.
        let widths: Vec<_> =
            widths.iter().copied().filter(|bits| lanes == 1 || [8, 16, 32, 64].contains(bits)).collect();
        Type { bits: self.pick(&widths), float, lanes }
    }

    fn emit(&mut self, instruction: String) -> String {
        self.count += 1;
        _ = writeln!(self.body, "  %v{} = {instruction}", self.count);
        format!("%v{}", self.count)
    }

    /// An earlier value, or a new one that goes through memory so that LLVM cannot fold it.
    fn value(&mut self, ty: Type) -> String {
        let known: Vec<_> =
            self.values.iter().filter(|value| value.0 == ty).map(|value| value.1.clone()).collect();
        if let Some(name) = self.random.choice(known).filter(|_| self.random.bool()) {
            return name;
        }
        let source = if ty.float { Type { bits: 64, ..ty } } else { ty };
        let lanes: Vec<_> = (0..ty.lanes).map(|_| self.literal(source.lane())).collect();
        let constant =
            if ty.lanes == 1 { lanes[0].clone() } else { format!("{source} <{}>", lanes.join(", ")) };
        _ = writeln!(self.body, "  store volatile {constant}, ptr %slot");
        let loaded = self.emit(format!("load volatile {source}, ptr %slot"));
        if source == ty { loaded } else { self.convert(source, &loaded, ty) }
    }

    fn literal(&mut self, ty: Type) -> String {
        if ty.float {
            let near = f64::from(self.random.i16(..)) / 64.0;
            let wild = (self.random.f64() - 0.5) * 2f64.powi(self.random.i32(-150..150));
            let value =
                self.pick(&[0.0, -0.0, 2.5, -0.5, f64::INFINITY, f64::NAN, near, near, near, wild, wild]);
            return format!("double 0x{:016X}", value.to_bits());
        }
        let (spare, wild, small) = (128 - ty.bits.min(128), self.random.i128(..), self.random.i128(-9..70));
        format!(
            "{ty} {}",
            self.pick(&[0, -1, i128::MIN >> spare, i128::MAX >> spare, wild, wild, small]) << spare >> spare
        )
    }

    fn call(&mut self, result: impl fmt::Display, name: &str, ty: Type, count: usize, extra: &str) -> String {
        let args: Vec<_> = (0..count).map(|_| format!("{ty} {}", self.value(ty))).collect();
        self.emit(format!("call {result} @llvm.{name}({}{extra})", args.join(", ")))
    }

    fn convert(&mut self, from: Type, value: &str, to: Type) -> String {
        let op = match (from.float, to.float) {
            (true, false) => {
                let name = self.word("fptosi.sat fptoui.sat");
                return self.emit(format!("call {to} @llvm.{name}({from} {value})"));
            }
            (false, true) => self.word("sitofp uitofp"),
            _ if from.bits == to.bits => "bitcast",
            (true, true) => ["fpext", "fptrunc"][usize::from(from.bits > to.bits)],
            _ if from.bits > to.bits => "trunc",
            _ => self.word("sext zext"),
        };
        self.emit(format!("{op} {from} {value} to {to}"))
    }

    fn integer_operation(&mut self, ty: Type) -> String {
        let (a, b) = (self.value(ty), self.value(ty));
        let (op, b) = match self.random.u8(..9) {
            0 | 1 if ty.bits > 1 => {
                let halved = self.emit(format!("lshr {ty} {b}, {}", ty.splat(1)));
                (self.word("udiv sdiv urem srem"), self.emit(format!("or {ty} {halved}, {}", ty.splat(1))))
            }
            2 if ty.bits > 1 => {
                (self.word("shl lshr ashr"), self.emit(format!("urem {ty} {b}, {}", ty.splat(ty.bits))))
            }
            3..7 => return self.integer_intrinsic(ty),
            _ => (self.word("add sub mul and or xor"), b),
        };
        self.emit(format!("{op} {ty} {a}, {b}"))
    }

    fn integer_intrinsic(&mut self, ty: Type) -> String {
        match self.word("abs ctlz cttz ctpop bitreverse bswap fshl fshr smax umin sadd.sat ssub.sat uadd.sat usub.sat overflow") {
            name @ ("abs" | "ctlz" | "cttz") => self.call(ty, name, ty, 1, ", i1 false"),
            "bswap" if !ty.bits.is_multiple_of(16) => self.value(ty),
            name @ ("ctpop" | "bitreverse" | "bswap") => self.call(ty, name, ty, 1, ""),
            // The back end crashes on these.
            "fshl" | "fshr" if ty.bits > 128 => self.value(ty),
            name @ ("fshl" | "fshr") => self.call(ty, name, ty, 3, ""),
            "overflow" => {
                let (name, pair) = (self.word("sadd uadd ssub usub smul umul"), format!("{{{ty}, {}}}", ty.int(1)));
                let both = self.call(&pair, &format!("{name}.with.overflow"), ty, 2, "");
                let flag = self.emit(format!("extractvalue {pair} {both}, 1"));
                self.convert(ty.int(1), &flag, ty)
            }
            name => self.call(ty, name, ty, 2, ""),
        }
    }

    fn float_operation(&mut self, ty: Type) -> String {
        match self
            .word("fadd fsub fmul fdiv frem fma sqrt fabs floor ceil trunc round roundeven minimum maximum")
        {
            // The back end has no exact way to do these.
            "fma" | "minimum" | "maximum" | "frem" if ![32, 64].contains(&ty.bits) => self.value(ty),
            op @ ("fadd" | "fsub" | "fmul" | "fdiv" | "frem") => {
                let (a, b) = (self.value(ty), self.value(ty));
                self.emit(format!("{op} {ty} {a}, {b}"))
            }
            "fma" => self.call(ty, "fma", ty, 3, ""),
            name @ ("minimum" | "maximum") => self.call(ty, name, ty, 2, ""),
            name => self.call(ty, name, ty, 1, ""),
        }
    }

    fn selection(&mut self, ty: Type) -> String {
        let (a, b) = (self.value(ty), self.value(ty));
        let (op, predicates) = match ty.float {
            true => ("fcmp", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"),
            false => ("icmp", "eq ne ugt uge ult ule sgt sge slt sle"),
        };
        let predicate = self.word(predicates);
        let condition = self.emit(format!("{op} {predicate} {ty} {a}, {b}"));
        self.emit(format!("select {} {condition}, {ty} {a}, {ty} {b}", ty.int(1)))
    }

    fn lane_movement(&mut self, ty: Type) -> String {
        let (a, b) = (self.value(ty), self.value(ty));
        match self.random.u8(..3) {
            0 if !ty.float => {
                let name = format!("vector.reduce.{}", self.word("add mul and or xor smax smin umax umin"));
                let (sum, at) = (self.call(ty.lane(), &name, ty, 1, ""), self.random.u32(..ty.lanes));
                self.emit(format!("insertelement {ty} {a}, {} {sum}, i32 {at}", ty.lane()))
            }
            1 if !ty.float => {
                let bytes = Type { bits: 8, float: false, lanes: ty.lanes * ty.bits / 8 };
                let reversed = self.call(bytes, "vector.reverse", bytes, 1, "");
                self.emit(format!("bitcast {bytes} {reversed} to {ty}"))
            }
            _ => {
                let mask: Vec<_> =
                    (0..ty.lanes).map(|_| format!("i32 {}", self.random.u32(..2 * ty.lanes))).collect();
                self.emit(format!("shufflevector {ty} {a}, {ty} {b}, {} <{}>", ty.int(32), mask.join(", ")))
            }
        }
    }

    fn operation(&mut self) {
        let lanes = self.pick(&[1, 1, 1, 2, 3, 4]);
        let ty = self.any_type(lanes);
        let result = match self.random.u8(..8) {
            0 => self.selection(ty),
            1 => {
                let from = self.any_type(lanes);
                let from =
                    if from.float != ty.float && from.bits.max(ty.bits) > 64 { ty.int(64) } else { from };
                let from =
                    if from.bits.max(ty.bits) > 64 && from.bits.min(ty.bits) == 16 { ty } else { from };
                let value = self.value(from);
                self.convert(from, &value, ty)
            }
            2 if lanes > 1 => self.lane_movement(ty),
            _ if ty.float => self.float_operation(ty),
            _ => self.integer_operation(ty),
        };
        let instruction = self.body.lines().last().unwrap_or_default().to_owned();
        for lane in 0..lanes {
            let lane = if lanes == 1 {
                result.clone()
            } else {
                self.emit(format!("extractelement {ty} {result}, i32 {lane}"))
            };
            self.show(ty.lane(), lane);
            self.shown.push(instruction.clone());
        }
        self.values.push((ty, result));
    }

    /// Prints its bits. A NaN's are not determined, so it prints as all ones.
    fn show(&mut self, ty: Type, mut value: String) {
        let bits = ty.int(ty.bits);
        if ty.float {
            let (nan, cast) = (
                self.emit(format!("fcmp uno {ty} {value}, {value}")),
                self.emit(format!("bitcast {ty} {value} to {bits}")),
            );
            value = self.emit(format!("select i1 {nan}, {bits} -1, {bits} {cast}"));
        }
        let wide = self.emit(format!("zext {bits} {value} to i256"));
        self.emit(format!("call i32 @show(i256 {wide})"));
    }
}

const PRELUDE: &str = r#"
@format = constant [21 x i8] c"%llx %llx %llx %llx\0A\00"
declare i32 @printf(ptr, ...)
define i32 @show(i256 %value) {
  %words = bitcast i256 %value to <4 x i64>
  %a = extractelement <4 x i64> %words, i32 3
  %b = extractelement <4 x i64> %words, i32 2
  %c = extractelement <4 x i64> %words, i32 1
  %d = extractelement <4 x i64> %words, i32 0
  %count = call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b, i64 %c, i64 %d)
  ret i32 %count
}
define i32 @main() {
  %slot = alloca [64 x i8], align 64
"#;

/// `IRPAD_RANDOM_PROGRAMS` asks for more of them.
#[test]
fn random_programs_print_what_lli_prints() {
    if !are_installed(&["lli-22"]) {
        return;
    }
    let programs = std::env::var("IRPAD_RANDOM_PROGRAMS").map_or(PROGRAMS, |count| count.parse().unwrap());
    let mut lanes = 0;
    for seed in 0..programs {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            body: String::new(),
            count: 0,
            values: Vec::new(),
            shown: Vec::new(),
        };
        (0..OPERATIONS).for_each(|_| writer.operation());
        let ir = format!("{PRELUDE}{}  ret i32 0\n}}\n", writer.body);
        let [expected, actual] =
            [("lli-22", ""), (IRPAD, "run")].map(|(program, args)| stdout_of(program, args, ir.as_bytes()));
        lanes += assert_same_lines(&expected, &actual, |line| {
            format!("{ir}\nseed {seed}: {}", writer.shown[line])
        });
    }
    eprintln!("{programs} programs of {OPERATIONS} operations agree in all {lanes} lanes");
}
