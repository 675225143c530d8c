//! On random functions and inputs, the encoding gives what the interpreter gives: no more, and no less.

use std::fmt::Write;

use fastrand::Rng;
use irpad_interp::{Datum, Inputs, RunOptions, Stop};
use irpad_prove::limits::EFFORT;

use crate::{Z3, parse, side};

/// Each has one result. `[T]` is a value of type `T` after that type, `{T}` one without it, and `(a|b)` either word.
const OPERATIONS: &str = "
i8: (add|sub|mul|shl) (|nuw|nsw) [i8], {i8}
i8: (shl|lshr|ashr) [i8], {small}
i8: shl (nuw|nsw) [i8], {small}
i8: (lshr|ashr) exact [i8], {small}
i8: (udiv|sdiv) (|exact) [i8], {i8}
i8: (urem|srem) [i8], {i8}
i8: (and|or|xor|or disjoint) [i8], {i8}
i32: (add|sub|mul) (|nuw|nsw) [i32], {i32}
i1: icmp (|samesign) (eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle) [i8], {i8}
i8: trunc (|nuw|nsw) [i32] to i8
i32: (zext|zext nneg|sext) [i8] to i32
i8: select [i1], [i8], [i8]
i8: call i8 @llvm.(smax|smin|umax|umin|scmp|ucmp)<[i8], [i8]>
i8: call i8 @llvm.(sadd|ssub|uadd|usub).sat<[i8], [i8]>
i8: call i8 @llvm.(sshl|ushl).sat<[i8], i8 {small}>
i8: call i8 @llvm.(abs|ctlz|cttz)<[i8], i1 (true|false)>
i8: call (|range<i8 3, -100>|range<i8 -9, 9>) i8 @llvm.(ctpop|bitreverse)<[i8]>
i32: call i32 @llvm.bswap<[i32]>
i8: call i8 @llvm.(fshl|fshr)<[i8], [i8], [i8]>
PAIR: call PAIR @llvm.(sadd|ssub|smul|uadd|usub|umul).with.overflow<[i8], [i8]>
half: (fadd|fsub|fmul|fdiv) (|nnan|ninf) [half], {half}
i1: fcmp (oeq|ogt|oge|olt|ole|one|ord|uno|ueq|ugt|uge|ult|ule|une) [half], {half}
half: call half @llvm.(sqrt|fabs|ceil|floor|trunc|round|roundeven)<[half]>
half: call half @llvm.(minimum|maximum|minimumnum|maximumnum)<[half], [half]>
half: call half @llvm.copysign<[half], half (%h0|%h1)>
half: call half @llvm.fma<[half], [half], [half]>
half: (sitofp|uitofp|uitofp nneg) ([i8]|[i32]) to half
i8: (fptosi|fptoui) [half] to i8
i8: call i8 @llvm.(fptosi|fptoui).sat<[half]>
float: fpext [half] to float
i1: call i1 @llvm.is.fpclass<[half], i32 (3|60|96|144|264|516|960)>
V: (add nsw|mul|xor) [V], {V}
M: icmp (ult|sgt) [V], {V}
i32: bitcast [V] to i32
i8: extractelement [V], i8 {small}
V: insertelement [V], [i8], i8 {small}
V: shufflevector [V], [V], <4 x i32> (zeroinitializer|splat <i32 6>)
V: select [M], [V], [V]
i8: call i8 @llvm.vector.reduce.(add|mul|and|or|xor|smax|umin)<[V]>
V: call V @llvm.vector.reverse<[V]>
V: call V @llvm.experimental.vector.compress<[V], [M], [V]>
M: call M @llvm.get.active.lane.mask<[i8], [i8]>
V: call V @llvm.vp.(add|shl|smax|udiv|srem)<[V], [V], [M], i32 {evl}>
V: call V @llvm.vp.(select|merge)<[M], [V], [V], i32 {evl}>
i8: call i8 @llvm.vp.reduce.(add|mul|and|or|xor|smax|smin|umax|umin)<[i8], [V], [M], i32 {evl}>
i8: call i8 @llvm.vp.cttz.elts<V %v0, i1 (true|false), M %m0, i32 {evl}>
V: call V @llvm.experimental.vp.reverse<[V], [M], i32 {evl}>
V: call V @llvm.experimental.vp.splice<[V], [V], i32 (0|-1), [M], i32 (2|4), i32 {evl}>
ptr: getelementptr (|inbounds|inbounds nuw) i8, [ptr], i8 ({small}|-1)
i8: load i8, [ptr]
i32: load i32, [ptr], align 1
void: store ([i8]|[i32]|[V]), [ptr], align 1
void: call void @llvm.memset<[ptr], [i8], i8 {small}, i1 false>
void: call void @llvm.(memmove|memcpy)<[ptr], [ptr], i8 {small}, i1 false>
V: call V @llvm.vp.load<ptr align 1 {ptr}, [M], i32 {evl}>
void: call void @llvm.vp.store<[V], ptr align 1 {ptr}, [M], i32 {evl}>
V: call V @llvm.experimental.vp.strided.load<[ptr], i32 (0|2|-1), [M], i32 {evl}>
V: call V @llvm.masked.expandload<[ptr], [M], [V]>
i8: call i8 @loop<[i8], i8 {small}>
W: call W @llvm.x86.(sse2.pavg.w|sse2.pmulh.w|sse2.pmulhu.w|ssse3.psign.w.128)<[W], [W]>
W: call W @llvm.x86.ssse3.(phadd.w|phsub.sw).128<[W], [W]>
W: call W @llvm.x86.sse2.(psll|psrl|psra)i.w<[W], i32 ({evl}|16)>
B: call B @llvm.x86.sse2.(packsswb|packuswb).128<[W], [W]>
";

/// The values that the operations start from, with what they are called there.
const START: [(&str, &[&str]); 10] = [
    ("i1", &["%bit", "true"]),
    ("i8", &["%b0", "%b1", "%b2", "%b0", "%b1", "-128", "-1", "poison"]),
    ("i32", &["%x", "%y"]),
    ("half", &["%h0", "%h1", "%h0", "%h1", "-0.0", "0.0", "2.5", "0xH7C00"]),
    ("V", &["%v0", "%v1"]),
    ("M", &["%m0"]),
    ("W", &["%w", "<i16 0, i16 -1, i16 127, i16 128, i16 -129, i16 256, i16 -32768, i16 5>"]),
    ("ptr", &["%p", "%q"]),
    ("small", &["%small", "0", "7", "8"]),
    ("evl", &["%evl", "%evl", "4"]),
];

const PROLOGUE: &str = "
  %bit = trunc i32 %y to i1
  %v0 = bitcast i32 %x to <4 x i8>
  %v1 = bitcast i32 %y to <4 x i8>
  %b0 = extractelement <4 x i8> %v0, i32 0
  %b1 = extractelement <4 x i8> %v1, i32 0
  %b2 = extractelement <4 x i8> %v0, i32 2
  %halves = bitcast i32 %y to <2 x half>
  %h0 = extractelement <2 x half> %halves, i32 0
  %h1 = extractelement <2 x half> %halves, i32 1
  %m0 = icmp ult <4 x i8> %v0, %v1
  %both = shufflevector <4 x i8> %v0, <4 x i8> %v1, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %w = sext <8 x i8> %both to <8 x i16>
  %small = and i8 %b2, 3
  %evl = urem i32 %x, 5
  %p = alloca [16 x i8]
  %q = getelementptr i8, ptr %p, i32 8
  store <8 x i16> %w, ptr %p, align 1
";

const LOOP: &str = "
define internal i8 @loop(i8 %a, i8 %n) {
entry:
  %most = and i8 %n, 3
  br label %again
again:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %sum = phi i8 [ %a, %entry ], [ %new, %next ]
  %j = add i8 %i, 1
  switch i8 %i, label %next [ i8 1, label %double ]
double:
  %twice = shl nuw i8 %sum, 1
  br label %next
next:
  %new = phi i8 [ %twice, %double ], [ %sum, %again ]
  %more = icmp ult i8 %i, %most
  br i1 %more, label %again, label %exit
exit:
  ret i8 %new
}";

fn type_text(name: &str) -> &str {
    match name {
        "V" => "<4 x i8>",
        "M" => "<4 x i1>",
        "W" => "<8 x i16>",
        "B" => "<16 x i8>",
        "PAIR" => "{ i8, i1 }",
        _ => name,
    }
}

/// Replaces each part of `text` between the two marks.
fn replace(text: &str, [open, close]: [char; 2], mut with: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split([open, close]);
    let first = parts.next().unwrap().to_owned();
    parts.enumerate().fold(first, |all, (at, part)| all + &if at % 2 == 0 { with(part) } else { part.into() })
}

/// The operation with each of its `(a|b)` decided, in every way.
fn variants(operation: &str) -> Vec<String> {
    let Some((before, rest)) = operation.split_once('(') else { return vec![operation.into()] };
    let (words, after) = rest.split_once(')').unwrap();
    words.split('|').flat_map(|word| variants(&format!("{before}{word}{after}"))).collect()
}

/// The body of a function that returns every result, and the types of those.
fn random_body<'o>(random: &mut Rng, operations: &[&'o str]) -> (String, Vec<&'o str>) {
    let mut values: Vec<_> =
        START.iter().flat_map(|(ty, names)| names.iter().map(|&name| (*ty, name.to_owned()))).collect();
    let (mut body, mut results) = (PROLOGUE.to_owned(), Vec::new());
    for (number, operation) in operations.iter().chain(&["i32: load i32, ptr %p, align 1"]).enumerate() {
        let (ty, text) = operation.split_once(": ").unwrap();
        // Angle brackets stand for parentheses, except in the one type that is written out.
        let text = text.replace('<', "(").replace('>', ")").replace("(4 x i32)", "<4 x i32>");
        let mut value = |ty: &str| {
            random.choice(values.iter().filter(|it| it.0 == ty).collect::<Vec<_>>()).unwrap().1.clone()
        };
        let text =
            replace(&replace(&text, ['{', '}'], &mut value), ['[', ']'], |ty| format!("{ty} {}", value(ty)));
        let words = text
            .split_inclusive([' ', '('])
            .map(|word| word.strip_suffix(' ').map_or(word.into(), |it| format!("{} ", type_text(it))));
        let name = if ty == "void" { String::new() } else { format!("%r{number} = ") };
        _ = writeln!(body, "  {name}{}", words.collect::<String>());
        values.push((ty, format!("%r{number}")));
        results.extend((!matches!(ty, "void" | "ptr")).then_some((type_text(ty), number)));
    }
    let types: Vec<_> = results.iter().map(|result| result.0).collect();
    let (all, mut last) = (format!("{{ {} }}", types.join(", ")), "poison".to_owned());
    for (at, (ty, number)) in results.iter().enumerate() {
        _ = writeln!(body, "  %all{at} = insertvalue {all} {last}, {ty} %r{number}, {at}");
        last = format!("%all{at}");
    }
    (format!("{body}  ret {all} {last}\n"), types)
}

/// A NaN's bits are open, so it stands as poison.
fn constant(ty: &str, datum: &Datum) -> String {
    let lane = |lane: &Datum| constant(ty.trim_end_matches('>').rsplit(' ').next().unwrap(), lane);
    let value = match datum {
        Datum::Int(int) => int.signed().to_string(),
        Datum::Float(float) if !float.is_nan() => format!("{:#018x}", float.to_f64().to_bits()),
        Datum::List(pair) if ty.starts_with('{') => {
            format!("{{ {}, {} }}", constant("i8", &pair[0]), constant("i1", &pair[1]))
        }
        Datum::List(lanes) => format!("<{}>", lanes.iter().map(lane).collect::<Vec<_>>().join(", ")),
        _ => "poison".into(),
    };
    format!("{ty} {value}")
}

#[test]
fn the_encoding_gives_what_the_interpreter_gives() {
    let Some(mut z3) = Z3::find() else { return };
    let rounds = std::env::var("IRPAD_RANDOM_PROGRAMS").map_or(200, |count| count.parse().unwrap());
    let mut operations: Vec<_> = OPERATIONS.trim().lines().flat_map(variants).collect();
    Rng::with_seed(0).shuffle(&mut operations);
    let mut in_turn = operations.iter().map(String::as_str).cycle();
    let mut defined = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let chosen: Vec<_> = in_turn.by_ref().take(12).collect();
        let (body, types) = random_body(&mut random, &chosen);
        let mut byte = || match seed % 4 {
            0 => 0,
            1 => random.choice([0, 1, 127, 128, 255]).unwrap(),
            _ => random.u8(..),
        };
        let [x, y] = [(); 2].map(|()| i32::from_le_bytes([(); 4].map(|()| byte())));
        let (result, layout) = (format!("{{ {} }}", types.join(", ")), ["e", "E"][seed as usize / 4 % 2]);
        let header = |name| format!("define {result} @{name}(i32 noundef %x, i32 noundef %y) {{");
        let text = format!("target datalayout = \"{layout}\"\n{}{body}}}\n{LOOP}", header("f"));
        let module = parse(&text);
        let (f, context) = (side(&module, "f"), format!("seed {seed}, x = {x}; y = {y}\n{text}"));
        let inputs = Inputs::parse(&module, f.function, &format!("{x}; {y}")).unwrap();
        let end = irpad_interp::run(&module, f.function, &inputs, RunOptions::new(10_000)).end;
        assert_eq!(
            irpad_prove::allows(f, &inputs, &end, &mut z3, EFFORT),
            Ok(Some(true)),
            "{end:?}: {context}"
        );
        let Ok(datum) = end else {
            assert!(matches!(end, Err(Stop::Undefined(_))), "{end:?}: {context}");
            continue;
        };
        // It gives nothing else if it refines a function that returns just that.
        let members: Vec<_> =
            types.iter().zip(datum.lanes()).map(|(ty, member)| constant(ty, member)).collect();
        let fixed = |name, value| {
            format!("%is{name} = icmp eq i32 %{name}, {value}\ncall void @llvm.assume(i1 %is{name})\n")
        };
        let known = format!(
            "{}{}{}ret {result} {{ {} }}\n}}",
            header("known"),
            fixed("x", x),
            fixed("y", y),
            members.join(", ")
        );
        let both = parse(&format!("{text}\n{known}"));
        assert_eq!(
            z3.verdict(side(&both, "known"), side(&both, "f")),
            "proved, for all inputs",
            "{context}\n{known}"
        );
        defined += 1;
    }
    assert!(defined >= rounds / 3, "only {defined} functions were defined on their inputs");
}
