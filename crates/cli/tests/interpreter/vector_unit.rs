//! Each VP intrinsic on an emulated RISC-V vector unit. `lli` will not do: on other targets it expands the
//! calls with the very pass that is in question.

use std::fmt::Write;
use std::path::PathBuf;

use fastrand::Rng;
use irpad_ir::{BinaryOp, CastOp, Reduction, VP_INTRINSICS, VpIntrinsic, VpOp};

use crate::{IRPAD, are_installed, assert_same_lines, stdout_of};

const EMULATOR: &str = "qemu-riscv64-static";
/// With 128-bit registers `vscale` is 2, and each vector here has this many lanes.
const LANES: usize = 8;
const SAMPLES: usize = 4;

/// Prints the bytes of `@out`, and clears them.
const SHOW: &str = r#"
@out = global [64 x i8] zeroinitializer, align 64
@digits = constant [16 x i8] c"0123456789abcdef"
define void @show() noinline {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = lshr i64 %at, 1
  %place = getelementptr i8, ptr @out, i64 %index
  %byte = load volatile i8, ptr %place
  %rest = shl i8 %byte, 4
  store volatile i8 %rest, ptr %place
  %nibble = lshr i8 %byte, 4
  %entry.of = getelementptr i8, ptr @digits, i8 %nibble
  %digit = load i8, ptr %entry.of
  %wide = zext i8 %digit to i32
  call i32 @putchar(i32 %wide)
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, 128
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
"#;

/// All that the program needs of Linux.
const RUNTIME: &str = r#"
define i32 @putchar(i32 %code) {
  %byte = alloca i32
  store i32 %code, ptr %byte
  call i64 asm sideeffect "ecall", "={x10},{x17},0,{x11},{x12},~{memory}"(i64 64, i64 1, ptr %byte, i64 1)
  ret i32 %code
}
define void @_start() {
  call i32 @main()
  call void asm sideeffect "ecall", "{x17},{x10}"(i64 93, i64 0)
  unreachable
}
"#;

fn vector(element: &str) -> String {
    format!("<vscale x 4 x {element}>")
}

/// One call, in a function of its own, on operands that come from memory.
struct Sample<'a> {
    random: &'a mut Rng,
    id: usize,
    globals: String,
    body: String,
    count: usize,
}

impl Sample<'_> {
    fn emit(&mut self, ty: &str, instruction: String) -> String {
        self.count += 1;
        _ = writeln!(self.body, "  %v{} = {instruction}", self.count);
        format!("{ty} %v{}", self.count)
    }

    /// A global with random elements, which are above 0 and below 16 if they are `positive`. The floats have so
    /// few digits that it makes no difference whether `vp.fmuladd` is fused.
    fn data(&mut self, element: &str, positive: bool) -> String {
        let value = |_| match (element, positive) {
            ("float" | "double", _) => format!(
                "{element} {:?}",
                f64::from(self.random.i32(if positive { 1..64 } else { -999..999 })) / 4.0
            ),
            ("ptr", _) => format!("ptr inttoptr (i64 {} to ptr)", self.random.i64(..)),
            (_, true) => format!("{element} {}", self.random.i32(1..16)),
            ("i16", _) => format!("i16 {}", self.random.i16(..)),
            _ => format!("{element} {}", self.random.i32(..) >> self.random.u32(..32)),
        };
        let values: Vec<_> = (0..3 * LANES).map(value).collect();
        let name = format!("@data{}.{}", self.id, self.globals.len());
        _ = writeln!(
            self.globals,
            "{name} = global [{} x {element}] [{}], align 64",
            values.len(),
            values.join(", ")
        );
        format!("ptr {name}")
    }

    fn operand(&mut self, element: &str, positive: bool) -> String {
        let (ty, data) = (vector(element), self.data(element, positive));
        self.emit(&ty, format!("load volatile {ty}, {data}"))
    }

    fn mask(&mut self) -> String {
        let numbers = self.operand("i32", true);
        self.emit(&vector("i1"), format!("icmp ugt {numbers}, splat (i32 5)"))
    }

    fn addresses(&mut self, base: &str) -> String {
        let indices = self.operand("i64", true);
        self.emit(&vector("ptr"), format!("getelementptr i32, {base}, {indices}"))
    }

    /// The element of the result, if it has one, and the arguments before the mask.
    fn arguments(&mut self, vp: &VpIntrinsic) -> (&'static str, Vec<String>) {
        let data = self.data("i32", false);
        match vp.op {
            VpOp::FNeg => ("float", vec![self.operand("float", false)]),
            VpOp::Binary(op) => {
                let element = if op.is_float() { "float" } else { "i32" };
                (
                    element,
                    vec![
                        self.operand(element, false),
                        self.operand(element, op >= BinaryOp::UDiv && op <= BinaryOp::AShr),
                    ],
                )
            }
            VpOp::Cast(op) => {
                let (from, to) = cast_types(op);
                (to, vec![self.operand(from, op == CastOp::FpToUi)])
            }
            VpOp::ICmp => (
                "i1",
                vec![self.operand("i32", false), self.operand("i32", false), "metadata !\"slt\"".into()],
            ),
            VpOp::FCmp => (
                "i1",
                vec![self.operand("float", true), self.operand("float", true), "metadata !\"uge\"".into()],
            ),
            VpOp::Call(name) => self.call_arguments(&name["llvm.".len()..], vp.mask_or_condition()),
            VpOp::Reduce(reduction) => {
                let (element, start) = if reduction >= Reduction::FAdd {
                    ("float", "float 1.5")
                } else {
                    ("i32", "i32 1073741821")
                };
                (element, vec![start.into(), self.operand(element, false)])
            }
            VpOp::Select | VpOp::Merge => {
                ("i32", vec![self.mask(), self.operand("i32", false), self.operand("i32", false)])
            }
            VpOp::Load | VpOp::LoadFirstFault => ("i32", vec![data]),
            VpOp::StridedLoad => ("i32", vec![data, "i64 12".into()]),
            VpOp::Gather => ("i32", vec![self.addresses(&data)]),
            VpOp::Store => ("", vec![self.operand("i32", false), "ptr @out".into()]),
            VpOp::StridedStore => ("", vec![self.operand("i32", false), "ptr @out".into(), "i64 8".into()]),
            VpOp::Scatter => ("", vec![self.operand("i32", false), self.addresses("ptr @out")]),
            VpOp::CountTrailingZeros => {
                let numbers = self.operand("i32", true);
                (
                    "i32",
                    vec![
                        self.emit(&vector("i1"), format!("icmp ugt {numbers}, splat (i32 11)")),
                        "i1 false".into(),
                    ],
                )
            }
            VpOp::Reverse => ("i32", vec![self.operand("i32", false)]),
            VpOp::Splice => (
                "i32",
                vec![
                    self.operand("i32", false),
                    self.operand("i32", false),
                    format!("i32 {}", self.random.i32(-3..3)),
                ],
            ),
        }
    }

    fn call_arguments(&mut self, name: &str, count: usize) -> (&'static str, Vec<String>) {
        let on_integers = name.ends_with(".sat")
            || ["abs", "b", "ct", "fsh", "sm", "um"].iter().any(|start| name.starts_with(start));
        let element = if on_integers { "i32" } else { "float" };
        let mut arguments: Vec<_> = (0..count).map(|_| self.operand(element, name == "sqrt")).collect();
        match name {
            "abs" | "ctlz" | "cttz" => arguments[1] = "i1 false".into(),
            "is.fpclass" => return ("i1", vec![arguments.remove(0), "i32 8".into()]),
            "lrint" | "llrint" => return ("i64", arguments),
            _ => {}
        }
        (element, arguments)
    }

    /// Leaves in `@out` all of the result that is not poison.
    fn write(&mut self, vp: &VpIntrinsic) {
        let (element, mut arguments) = self.arguments(vp);
        let all = format!("{} splat (i1 true)", vector("i1"));
        let (mask, evl) = (
            if vp.mask.is_some() { self.mask() } else { all.clone() },
            format!("i32 {}", self.random.usize(..=LANES)),
        );
        arguments.extend(vp.mask.map(|_| mask.clone()));
        arguments.extend((vp.op == VpOp::Splice).then(|| format!("i32 {}", self.random.usize(3..=LANES))));
        let call = |ty: &str| format!("call {ty} @{}({}, {evl})", vp.name, arguments.join(", "));
        let (ty, pair) = (vector(element), format!("{{{}, i32}}", vector(element)));
        let whole = match vp.op {
            _ if element.is_empty() => return writeln!(self.body, "  {}", call("void")).unwrap(),
            VpOp::Reduce(_) | VpOp::CountTrailingZeros => self.emit(element, call(element)),
            VpOp::Merge => self.emit(&ty, call(&ty)),
            VpOp::LoadFirstFault => {
                let both = self.emit(&pair, call(&pair));
                let (lanes, count) = (
                    self.emit(&ty, format!("extractvalue {both}, 0")),
                    self.emit("i32", format!("extractvalue {both}, 1")),
                );
                self.emit(
                    &ty,
                    format!("call {ty} @llvm.vp.merge({mask}, {lanes}, {ty} zeroinitializer, {count})"),
                )
            }
            _ => {
                let lanes = self.emit(&ty, call(&ty));
                self.emit(
                    &ty,
                    format!("call {ty} @llvm.vp.merge({mask}, {lanes}, {ty} zeroinitializer, {evl})"),
                )
            }
        };
        _ = writeln!(self.body, "  store {whole}, ptr @out");
    }
}

fn cast_types(op: CastOp) -> (&'static str, &'static str) {
    match op {
        CastOp::Trunc => ("i32", "i16"),
        CastOp::ZExt | CastOp::SExt => ("i16", "i64"),
        CastOp::FpToUi | CastOp::FpToSi => ("float", "i32"),
        CastOp::UiToFp | CastOp::SiToFp => ("i32", "float"),
        CastOp::FpTrunc => ("double", "float"),
        CastOp::FpExt => ("float", "double"),
        CastOp::PtrToInt => ("ptr", "i32"),
        _ => ("i32", "ptr"),
    }
}

/// The linker that comes with Rust.
fn linker() -> PathBuf {
    let libraries = String::from_utf8(stdout_of("rustc", "--print target-libdir", b"")).unwrap();
    PathBuf::from(libraries.trim()).with_file_name("bin").join("rust-lld")
}

#[test]
fn vp_intrinsics_do_what_the_hardware_does() {
    let linker = linker().display().to_string();
    if !are_installed(&["llc-22", EMULATOR, &linker]) {
        return;
    }
    // The unit has no instruction for these, and LLVM no other way to compile them on scalable vectors.
    let lacking = [VpOp::Binary(BinaryOp::FRem), VpOp::Reduce(Reduction::Mul), VpOp::Reduce(Reduction::FMul)];
    // QEMU 7 stops at an assertion of its own on the instruction that converts towards zero.
    let crashing = [VpOp::Cast(CastOp::FpToSi), VpOp::Cast(CastOp::FpToUi)];
    let calls: Vec<_> = VP_INTRINSICS
        .iter()
        .filter(|vp| !lacking.contains(&vp.op) && !crashing.contains(&vp.op))
        .flat_map(|vp| [vp; SAMPLES])
        .collect();
    let (mut random, mut ir, mut main) = (Rng::with_seed(0), SHOW.to_owned(), String::new());
    for (id, vp) in calls.iter().enumerate() {
        let mut sample =
            Sample { random: &mut random, id, globals: String::new(), body: String::new(), count: 0 };
        sample.write(vp);
        _ = write!(ir, "{}define void @sample{id}() {{\n{}  ret void\n}}\n", sample.globals, sample.body);
        _ = write!(main, "  call void @sample{id}()\n  call void @show()\n");
    }
    _ = write!(ir, "define i32 @main() {{\n{main}  ret i32 0\n}}\n");

    let folder = tempfile::tempdir().unwrap();
    let [object, program] =
        ["program.o", "program"].map(|name| folder.path().join(name).display().to_string());
    let flags = format!("-mtriple=riscv64 -mattr=+m,+d,+v -filetype=obj -o {object}");
    stdout_of("llc-22", &flags, (ir.clone() + RUNTIME).as_bytes());
    stdout_of(&linker, &format!("-flavor gnu -o {program} {object}"), b"");
    let expected = stdout_of(EMULATOR, &format!("-cpu rv64,v=true,vlen=128,vext_spec=v1.0 {program}"), b"");
    let actual = stdout_of(IRPAD, "run --vscale 2", (ir + "declare i32 @putchar(i32)").as_bytes());
    let count = assert_same_lines(&expected, &actual, |id| format!("sample {id}, of {}", calls[id].name));
    eprintln!("{count} calls of {} intrinsics agree", count / SAMPLES);
}
