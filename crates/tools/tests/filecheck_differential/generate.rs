//! Cases from seeds. The alphabets are tiny, so that patterns match often and in more than one way.

use fastrand::Rng;

#[derive(Debug)]
pub struct Case {
    pub checks: String,
    pub input: String,
    pub flags: Vec<String>,
}

struct Dice {
    rng: Rng,
    has_anchors: bool,
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), has_anchors: false }
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].into()
    }

    /// From one to `most` results of `make`, joined.
    fn some(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| make(self)).collect()
    }

    /// Each of `rare` now and then, and a way of showing the matches.
    fn flags(&mut self, rare: &[&str]) -> Vec<String> {
        let mut flags: Vec<String> =
            rare.iter().filter(|_| self.one_in(6)).map(|&flag| flag.into()).collect();
        flags.push(self.pick(&["-v", "-vv", "-vv", "-v=0"]));
        flags.push(self.pick(&["--dump-input=never", "--dump-input=always", "--dump-input=fail"]));
        flags
    }

    fn regex(&mut self, depth: u32) -> String {
        let branch = |dice: &mut Self| dice.some(2, |dice| dice.element(depth));
        if self.one_in(4) { format!("{}|{}", branch(self), branch(self)) } else { branch(self) }
    }

    fn element(&mut self, depth: u32) -> String {
        if self.has_anchors && self.one_in(8) {
            return self.pick(&["^.", ".$", " [[:<:]].", ".[[:>:]] "]);
        }
        let atom = match depth > 0 && self.one_in(3) {
            true => format!("({})", self.regex(depth - 1)),
            false => self.pick(&["a", "a", "b", "b", "ab", "c", ".", "[ab]", "[^a]", "[[:space:]]", "B"]),
        };
        atom + &self.pick(&["", "", "", "*", "*", "+", "?", "{2}()", "{1,2}()", "{0,2}()", "{2,}()"])
    }

    fn expression(&mut self, depth: u32) -> String {
        let operand = |dice: &mut Self| match depth > 0 && dice.one_in(3) {
            true if dice.one_in(3) => format!("({})", dice.expression(depth - 1)),
            true => {
                let function = dice.pick(&["add", "sub", "mul", "div", "min", "max"]);
                format!("{function}({}, {})", dice.expression(depth - 1), dice.expression(depth - 1))
            }
            false => dice.pick(&[
                "N",
                "N",
                "H",
                "M",
                "@LINE",
                "0",
                "1",
                "-2",
                "010",
                "0xa",
                "0b11",
                "18446744073709551616",
            ]),
        };
        let first = operand(self);
        if self.one_in(2) { first } else { first + &self.pick(&["+", "-", " + "]) + &operand(self) }
    }
}

/// Captures and back-references around random regexes.
pub fn regexes(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let mut defined = 0;
    dice.has_anchors = dice.one_in(2);
    let pattern = dice.some(4, |dice| match dice.rng.u32(..8) {
        0 => dice.pick(&["a", "b", "c", " a"]),
        1 | 2 if defined > 0 => format!("[[V{}]]", dice.rng.u32(1..=defined)),
        1..=3 => format!("{{{{{}}}}}", dice.regex(2)),
        _ => {
            defined += 1;
            format!("[[V{defined}:{}]]", dice.regex(2))
        }
    });
    let input = dice.some(60, |dice| dice.pick(&["a", "a", "a", "b", "b", "ab", "c", "A", " ", "\n"]));
    Case {
        checks: format!("CHECK: {pattern}\nCHECK: {pattern}\n"),
        input,
        flags: dice.flags(&["--ignore-case"]),
    }
}

/// Anchors that meet, are copied or are referred back to, in patterns on both sides of the size at which
/// LLVM's automaton changes its habits.
pub fn anchors(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let atoms = ["^", "^", "$", "$", "[[:<:]]", "[[:>:]]", "a", "a?", ".", ".*", " *", "[[:space:]]"];
    let element = |dice: &mut Dice| match dice.one_in(3) {
        true => {
            let inside = dice.some(2, |dice| dice.pick(&atoms)) + &dice.pick(&["", "", "|a", "|$"]);
            format!("({inside}){}", dice.pick(&["", "?", "*", "+", "{2}()", "{3}()", "{0,}()", "{1,2}()"]))
        }
        false => dice.pick(&atoms),
    };
    let pattern = match dice.rng.u32(..4) {
        0 => format!("[[V:{}]]{{{{{}}}}}[[V]]", dice.some(3, element), element(&mut dice)),
        1 => format!("{{{{({}){{2}}{}\\1}}}}", dice.some(2, element), element(&mut dice)),
        _ => format!("{{{{{}}}}}", dice.some(4, element)),
    };
    let padding =
        if dice.one_in(2) { format!("{{{{(x{{{}}})?}}}}", dice.rng.u32(35..56)) } else { String::new() };
    let input = dice.some(20, |dice| dice.pick(&["a", "a", "b", " ", " ", "\n", "\n"]));
    Case { checks: format!("CHECK: {pattern}{padding}\n"), input, flags: dice.flags(&["--match-full-lines"]) }
}

/// Every kind of directive, on a few words.
pub fn sequences(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let checks = dice.some(7, |dice| {
        let suffix = dice.pick(&[
            "",
            "",
            "",
            "-NEXT",
            "-SAME",
            "-NOT",
            "-DAG",
            "-DAG",
            "-DAG",
            "-LABEL",
            "-EMPTY",
            "-COUNT-2",
            "{LITERAL}",
        ]);
        let pattern = match &*suffix {
            "-EMPTY" => String::new(),
            "-LABEL" => dice.pick(&["a", "b", "c", "{{c|d}}"]),
            "-NOT" => dice.pick(&["d", "c", "b b", "[[X]][[X]]", "[[Y:d]]"]),
            _ => dice.pick(&[
                "a",
                "b",
                "c",
                "a b",
                "a  b",
                "{{.*}}",
                "{{^}}a",
                "b{{$}}",
                "[[X:[abc]]]",
                "[[X]]",
                "[[$G:.]]",
                "[[$G]]",
                "{{x*}}",
            ]),
        };
        let (prefix, gap) =
            (dice.pick(&["CHECK", "CHECK", "; CHECK", "B", "COM: CHECK"]), dice.pick(&[" ", " ", "", "\t"]));
        format!("{prefix}{suffix}:{gap}{pattern}{}", dice.pick(&["\n", "\n", " \n", "\r\n"]))
    });
    let words = [
        "a", "a", "b", "b", "c", "a b", " ", " ", "\n", "\n", "\n", "\n\n", "\t", "\r\n", "A", "d", "\r", "é",
    ];
    let input = dice.some(50, |dice| dice.pick(&words));
    let mut flags = dice.flags(&[
        "--match-full-lines",
        "--strict-whitespace",
        "--ignore-case",
        "--enable-var-scope",
        "--allow-deprecated-dag-overlap",
        "--implicit-check-not=d",
        "--implicit-check-not={{A$}}",
        "--color",
        "--dump-input-context=0",
        "--dump-input-context=1",
        "--dump-input-filter=error",
        "--dump-input-filter=annotation",
        "--dump-input-filter=annotation-full",
    ]);
    flags
        .extend(["-DX=b", "-D$G=a", "--check-prefixes=CHECK,B", "--allow-unused-prefixes"].map(String::from));
    Case { checks: format!("{}{checks}", dice.pick(&["CHECK: {{.*}}\n", "CHECK: a\n", ""])), input, flags }
}

/// Numeric definitions, expressions and formats.
pub fn numbers(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let checks = dice.some(4, |dice| {
        let format =
            dice.pick(&["", "", "%u,", "%d,", "%d, ", "%x,", "%X,", "%#x,", "%.2,", "%.3d,", "%#.2X,"]);
        let block = match dice.rng.u32(..8) {
            0 => return dice.pick(&["CHECK-LABEL: 1\n", "CHECK: [[@LINE+1]]\n", "CHECK: [[#N:]] [[#M:]]\n"]),
            1 => format!("{format}D{}:", dice.rng.u32(..9)),
            2 => format!("{format}M:{}", dice.expression(1)),
            3 => format,
            _ => format + &dice.expression(2),
        };
        format!("CHECK{}: [[#{block}]]\n", dice.pick(&["", "", "-NOT", "-DAG"]))
    });
    let input =
        dice.some(60, |dice| dice.pick(&["0", "1", "2", "3", "4", "8", "-", "a", "B", "0x", " ", " ", "\n"]));
    let mut flags = dice.flags(&["--enable-var-scope", "-D#M=N+1", "--implicit-check-not=[[#@LINE+80]]"]);
    flags.splice(..0, ["-D#N=3", "-D#%x,H=10"].map(String::from));
    Case { checks, input, flags }
}

/// Fragments of syntax in any order.
pub fn malformed(seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let head = [
        "CHECK", "CHECK", "-", "_", "NOT", "NEXT", "DAG", "LABEL", "-NOT", "-EMPTY", "-COUNT-", "0", "2",
        "{LITERAL", "}", ",", " ", ":", "RUN", "\n",
    ];
    let regex = [
        "a", "(", ")", "[", "]", "^", "-", "|", "*", "{", "} ", "1", ",", "\\", "[:", ":]", "alpha", "[.",
        ".]", "[=", "=]", "\\1", "$",
    ];
    let block = [
        "X", "N", "@LINE", "@", "$", ":", " ", "%", "#", ".", "x", ",", "(", ")", "+", "-", "1", "0x", "==",
        "add", "[", "]", "\\",
    ];
    let soup = |dice: &mut Dice, fragments: &[&str]| dice.some(6, |dice| dice.pick(fragments));
    let mut flags = dice.flags(&["--color", "-DX=1", "-D#N=1"]);
    let line = match dice.rng.u32(..8) {
        0 | 1 => format!("CHECK{}{}", soup(&mut dice, &head), dice.pick(&[": a\n", ":", "\n"])),
        2 | 3 => format!("CHECK: {{{{{}}}}}\n", soup(&mut dice, &regex)),
        4 => format!("CHECK{}: [[{}]]\n", dice.pick(&["", "-LABEL"]), soup(&mut dice, &block)),
        5 => {
            flags.push(format!(
                "-D{}{}={}",
                dice.pick(&["", "#"]),
                dice.pick(&["X", "N", "%x,Y", "@Y", "Y Z"]),
                soup(&mut dice, &block)
            ));
            String::new()
        }
        _ => format!("CHECK: [[#{}]]\n", soup(&mut dice, &block)),
    };
    Case { checks: dice.pick(&["", "CHECK: a\n"]) + &line, input: "a a\n1 a-]\n".into(), flags }
}
