//! Random functions. They keep their variables in stack slots, and `mem2reg` makes the phis.

use std::fmt::Write;

use fastrand::Rng;
use irpad_passes::{Context, Pass};

const VARIABLES: [&str; 3] = ["%u", "%v", "%w"];

struct Writer {
    random: Rng,
    text: String,
    count: usize,
    /// The variable that counts a loop's iterations, with its type.
    counter: Option<&'static str>,
}

impl Writer {
    fn new(seed: u64) -> Self {
        let text = "define i8 @f(ptr noalias %a, ptr noalias %b, i8 %x, i8 %y, i8 %n) {\nentry:\n".into();
        let mut writer = Self { random: Rng::with_seed(seed), text, count: 0, counter: None };
        for (variable, first) in VARIABLES.into_iter().chain(["%total"]).zip(["%x", "%y", "3", "%x"]) {
            writer.line(format!("{variable} = alloca i8\nstore i8 {first}, ptr {variable}"));
        }
        writer
    }

    fn finish(self) -> String {
        let mut module = crate::read(&(self.text + "}\n"));
        (Pass::named("mem2reg").unwrap().run)(&mut module, &mut Context::default());
        String::from_utf8(irpad_syntax::print(&module).into_bytes()).unwrap()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn define(&mut self, inst: String) -> String {
        self.count += 1;
        self.line(format!("%t{} = {inst}", self.count));
        format!("%t{}", self.count)
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn value(&mut self) -> String {
        match self.random.u8(..8) {
            0 => self.random.i8(-2..4).to_string(),
            1 | 2 => {
                let address = self.address();
                self.define(format!("load i8, ptr {address}"))
            }
            _ => {
                let variable = self.pick(&VARIABLES);
                self.define(format!("load i8, ptr {variable}"))
            }
        }
    }

    fn address(&mut self) -> String {
        let (base, offset) = (self.pick(&["%a", "%b"]), self.pick(&["0", "0", "0", "0", "1", "2", "-1"]));
        let index = match self.counter {
            Some(ty) => {
                let (flags, cast) =
                    [("nsw", "sext"), ("nsw", "sext"), ("nuw", "zext"), ("", "sext")][self.random.usize(..4)];
                let mut index = self.define(format!("load {ty}, ptr %i"));
                if offset != "0" {
                    let op = self.pick(&["add", "add", "mul"]);
                    index = self.define(format!("{op} {flags} {ty} {index}, {offset}"));
                }
                if ty == "i64" { index } else { self.define(format!("{cast} {ty} {index} to i64")) }
            }
            None => offset.into(),
        };
        self.define(format!("getelementptr inbounds i8, ptr {base}, i64 {index}"))
    }

    fn statement(&mut self, gather: &str) {
        let (left, right) = (self.value(), self.value());
        let op = self.pick(&["add", "add nsw", "sub", "mul", "xor", "and", "lshr", "udiv", "srem"]);
        let mut value = self.define(format!("{op} i8 {left}, {right}"));
        let place = match self.random.u8(..4) {
            0 => self.address(),
            1 => {
                let old = self.define("load i8, ptr %total".into());
                value = self.gather(gather, old, value);
                "%total".into()
            }
            _ => self.pick(&VARIABLES).into(),
        };
        self.line(format!("store i8 {value}, ptr {place}"));
    }

    /// `how` is an operation, or the predicate of a comparison that chooses one of the two.
    fn gather(&mut self, how: &str, old: String, new: String) -> String {
        if !how.starts_with("icmp") {
            return self.define(format!("{how} i8 {old}, {new}"));
        }
        let (mut compared, mut chosen) = ([&old, &new], [&old, &new]);
        self.random.shuffle(&mut compared);
        self.random.shuffle(&mut chosen);
        let holds = self.define(format!("{how} i8 {}, {}", compared[0], compared[1]));
        if self.random.bool() {
            return self.define(format!("select i1 {holds}, i8 {}, i8 {}", chosen[0], chosen[1]));
        }
        let [yes, no, join] = ["yes", "no", "join"].map(|name| format!("{name}{}", self.count));
        self.line(format!("br i1 {holds}, label %{yes}, label %{no}"));
        self.line(format!("{yes}: br label %{join}\n{no}: br label %{join}\n{join}:"));
        self.define(format!("phi i8 [ {}, %{yes} ], [ {}, %{no} ]", chosen[0], chosen[1]))
    }

    /// Blocks `%b0` to `%b{count}`, the last still open. With `wild`, edges go back too, and calls stand in the way.
    fn blocks(&mut self, count: usize, wild: bool) {
        let gather = self.pick(&["add", "sub", "xor", "or", "mul", "icmp sgt", "icmp sle", "icmp ult"]);
        self.line("br label %b0".into());
        for block in 0..count {
            self.line(format!("b{block}:"));
            (0..self.random.u8(..3)).for_each(|_| self.statement(gather));
            if wild && self.random.u8(..8) == 0 {
                self.line("call void @llvm.sideeffect()".into());
            }
            let [one, two, three] = [(); 3].map(|()| {
                let back = wild && self.random.u8(..8) == 0;
                format!(
                    "label %b{}",
                    self.random.usize(if back { 0..=block } else { block + 1..=count.min(block + 3) })
                )
            });
            let (left, right, predicate) =
                (self.value(), self.value(), self.pick(&["eq", "ne", "slt", "ugt"]));
            let end = match self.random.u8(..16) {
                0 if self.counter.is_none() => format!("ret i8 {left}"),
                1 if self.counter.is_none() && block > 1 => "unreachable".into(),
                0..=3 => format!("br {one}"),
                4..=6 => format!("switch i8 {left}, {one} [ i8 0, {two} i8 1, {three} i8 -1, {two} ]"),
                _ => format!(
                    "br i1 {}, {one}, {two}",
                    self.define(format!("icmp {predicate} i8 {left}, {right}"))
                ),
            };
            self.line(end);
        }
        self.line(format!("b{count}:"));
    }

    fn give(&mut self, variable: &str) {
        let [one, other] =
            [variable, "%total"].map(|variable| self.define(format!("load i8, ptr {variable}")));
        let both = self.define(format!("add i8 {one}, {other}"));
        self.line(format!("ret i8 {both}"));
    }

    /// Ends a block with a loop's test, which leads to `%done` or to `stay`.
    fn test(&mut self, ty: &str, tested: &str, is_rising: bool, stay: &str) {
        let bound = if is_rising { "%limit" } else { self.pick(&["0", "1", "-1"]) };
        let rising = [("slt", "sge"), ("ult", "uge"), ("sle", "sgt"), ("ule", "ugt"), ("ne", "eq")];
        let falling = [("sgt", "sle"), ("ugt", "ule"), ("sge", "slt"), ("uge", "ult"), ("ne", "eq")];
        let (goes_on, ends) = (if is_rising { rising } else { falling })[self.random.usize(..5)];
        let (predicate, targets) =
            if self.random.bool() { (goes_on, [stay, "%done"]) } else { (ends, ["%done", stay]) };
        let holds = self.define(format!("icmp {predicate} {ty} {tested}, {bound}"));
        self.line(format!("br i1 {holds}, label {}, label {}", targets[0], targets[1]));
    }
}

pub fn branches(seed: u64, wild: bool) -> String {
    let mut writer = Writer::new(seed);
    let count = writer.random.usize(1..9);
    writer.blocks(count, wild);
    writer.give("%u");
    writer.finish()
}

/// Up or down, tested at the top or the bottom. Its accesses may well depend on each other.
pub fn counted_loop(seed: u64) -> String {
    let mut w = Writer::new(seed);
    let (ty, step) = (w.pick(&["i8", "i32", "i64"]), w.pick(&["1", "1", "1", "2", "3", "-1", "-2"]));
    let (flags, is_rising, is_top_tested) =
        (w.pick(&["", "nsw", "nsw", "nuw nsw"]), !step.starts_with('-'), w.random.bool());
    let start = if is_rising { w.pick(&["0", "0", "1"]) } else { "%limit" };
    let resize = if ty == "i8" { "bitcast" } else { "sext" };
    w.line(format!("%small = srem i8 %n, 14\n%limit = {resize} i8 %small to {ty}"));
    w.line(format!("%i = alloca {ty}\nstore {ty} {start}, ptr %i\nbr label %head\nhead:"));
    w.counter = Some(ty);
    let narrow = if ty == "i8" { "bitcast" } else { "trunc" };
    w.line(format!(
        "%now = load {ty}, ptr %i\n%next = add {flags} {ty} %now, {step}\n%low = {narrow} {ty} %now to i8"
    ));
    w.line("store i8 %low, ptr %u\nstore i8 %x, ptr %v\nstore i8 %y, ptr %w".into());
    let tested = w.pick(&["%now", "%next"]);
    if is_top_tested {
        w.test(ty, tested, is_rising, "%body");
        w.line("body:".into());
    }
    let count = w.random.usize(1..5);
    w.blocks(count, false);
    w.line(format!("store {ty} %next, ptr %i"));
    if is_top_tested {
        w.line("br label %head".into())
    } else {
        w.test(ty, tested, is_rising, "%head")
    }
    w.line("done:".into());
    w.give("%u");
    w.finish()
}
