//! What the page is told of the passes' work: changes, links and steps.

#[path = "../llvm/mod.rs"]
mod llvm;
mod structure;
mod toolchains;

use std::rc::Rc;

use irpad_engine::{Engine, Missing};
use irpad_ir::intrinsics::Catalog;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::place::byte_offset;
use irpad_protocol::reading::{Links, Reading, Steps, Style};
use irpad_protocol::report::Report;
use irpad_syntax::ParseOptions;

const DIVIDE: &str = "\
define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %1 = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  %2 = add <4 x i32> %1, %a
  br label %3
3:
  ret <4 x i32> %2
}
";

const SLOT: &str = "\
@g = global i8 0
define i8 @f(i8 %0) {
  %2 = alloca i8
  store i8 %0, ptr %2
  %3 = load i8, ptr %2
  %4 = mul i8 %3, 3
  %5 = add i8 %3, 1
  switch i8 %5, label %6 [
    i8 0, label %6
  ]
6:
  ret i8 %5
}
";

const LLVM: &str = "-passes=pre-isel-intrinsic-lowering -expandvp-override-evl-transform=Convert \
                    -expandvp-override-mask-transform=Convert";

fn test(flags: &str, ir: &str) -> Work {
    Work::new(format!("; RUN: opt -S {flags} < %s\n{ir}"))
}

fn answer(work: &Work, query: Query) -> Answer {
    let (mut engine, request) = (Engine::full(), Request::new(work.clone(), query));
    loop {
        match engine.answer(&request) {
            Ok(answer) => return answer,
            Err(Missing::FullEngine) => unreachable!(),
            Err(Missing::Table(target)) => {
                let table = std::fs::read_to_string(format!("../ir/src/intrinsics/tables/{target}.txt"));
                engine.add_table(target, table.unwrap()).unwrap();
            }
        }
    }
}

fn report(work: &Work) -> Rc<Report> {
    let Answer::Report(report) = answer(work, Query::Report) else { panic!("no report") };
    report
}

fn steps(work: &Work, index: usize) -> Result<Rc<Steps>, String> {
    let Answer::Steps(steps) = answer(work, Query::Steps { index, terse: false }) else { panic!("no steps") };
    steps
}

fn step(work: &Work, index: usize) -> Rc<Steps> {
    steps(work, index).unwrap()
}

struct After {
    lines: Vec<String>,
    reading: Reading,
    links: Option<Links>,
}

impl After {
    fn of(work: &Work, terse: bool) -> Self {
        let Answer::After(Some(after)) = answer(work, Query::After(Style { diff: true, terse })) else {
            panic!("no output")
        };
        let text = report(work).view.output.clone().unwrap().text;
        let lines = text.split('\n').map(String::from).collect();
        Self { lines, reading: after.reading.clone(), links: after.links.clone() }
    }

    fn changed(&self) -> Vec<&str> {
        self.reading.changed.iter().map(|line| self.lines[line - 1].trim()).collect()
    }

    fn links(&self) -> &Links {
        self.links.as_ref().unwrap()
    }

    /// The source line and the reason of the first line that holds a text.
    fn link(&self, text: &str) -> (u32, &str) {
        self.link_at(self.lines.iter().position(|line| line.contains(text)).unwrap())
    }

    fn link_at(&self, index: usize) -> (u32, &str) {
        let links = self.links();
        (links.from[index], &links.reasons[links.why[index]])
    }

    fn removed(&self) -> Vec<(u32, &str)> {
        let links = self.links();
        links.removed.iter().map(|&(line, why)| (line, links.reasons[why].as_str())).collect()
    }

    fn slices(&self, ranges: &[u32]) -> Vec<String> {
        let text = self.lines.join("\n");
        ranges
            .chunks(2)
            .map(|range| text[byte_offset(&text, range[0])..byte_offset(&text, range[1])].into())
            .collect()
    }
}

#[test]
fn generated_lines_have_their_source_and_reason() {
    let after = After::of(&test("-passes=expand-vp", DIVIDE), false);
    assert_eq!(after.link("icmp ult"), (3, "EVL turned into a mask"));
    assert_eq!(after.link("splat (i32 1)"), (3, "safe divisor"));
    assert_eq!(after.link("= sdiv"), (3, "operation on all lanes"));
    let unchanged = ["define", "= add", "; preds", "ret", "declare", "}"].map(|text| after.link(text));
    assert_eq!(unchanged, [2, 4, 6, 7, 0, 0].map(|line| (line, "")));
    assert_eq!(after.removed(), []);
}

#[test]
fn new_numbers_alone_are_no_change() {
    let after = After::of(&test("-passes=expand-vp", DIVIDE), false);
    assert_eq!(after.changed().len(), 6);
    assert!(after.changed().last().unwrap().starts_with("%4 = sdiv"));
}

#[test]
fn a_pipeline_says_which_pass_did_what() {
    let after = After::of(&test("-passes=mem2reg,dce", SLOT), false);
    assert_eq!(after.changed(), ["%2 = add i8 %0, 1"]);
    assert_eq!(after.link("= add"), (8, "operand replaced (mem2reg)"));
    assert_eq!([after.link("@g"), after.link("i8 0, label")], [(2, ""), (9, "")]);
    assert_eq!(after.links().spans, [(9, 11)]);
    assert_eq!(
        after.removed(),
        [
            (4, "removed by mem2reg: the slot is now an SSA value"),
            (5, "removed by mem2reg: the value goes straight to its users"),
            (6, "removed by mem2reg: its users take the stored value"),
            (7, "removed by dce: unused, and without effect"),
        ]
    );
    assert_eq!(after.slices(&after.reading.differences), ["%0"]);
    assert_eq!(after.reading.removed[4].1, ["  %5 = add i8 ", "%3", ", 1"]);
}

#[test]
fn a_block_without_a_label_belongs_to_its_header() {
    let after = After::of(&test("-passes=dce,instnamer", SLOT), false);
    assert_eq!([after.link("define"), after.link("bb:")], [(3, "renamed (instnamer)"); 2]);
}

#[test]
fn a_line_whose_heirs_are_all_removed_is_removed() {
    let ir = DIVIDE.replace("%1, %a", "%a, %a");
    let after = After::of(&test("-passes=expand-vp,dce", &ir), false);
    assert_eq!(after.removed(), [(3, "removed by dce: unused, and without effect")]);
}

#[test]
fn a_call_that_stays_names_the_rule_that_changed_it() {
    let flags = LLVM.replace("mask-transform=Convert", "mask-transform=Legal");
    let after = After::of(&test(&flags, DIVIDE), false);
    assert_eq!(after.link("call <4 x i32> @llvm.vp.sdiv"), (3, "EVL set to all lanes"));
}

#[test]
fn lines_count_in_the_test_and_not_in_its_part() {
    let text =
        format!("; RUN: split-file %s %t && opt -S -passes=expand-vp %t/a.ll\n; é\n;--- a.ll\n{DIVIDE}");
    assert_eq!(After::of(&Work::new(text), false).link("= sdiv").0, 5);
}

#[test]
fn text_from_elsewhere_has_a_diff() {
    let piped = Work::new(format!("; RUN: opt -S -passes=mem2reg < %s | opt -S -passes=dce\n{SLOT}"));
    let after = After::of(&piped, false);
    assert_eq!((after.link("= add"), after.changed()), ((8, "changed"), vec!["%2 = add i8 %0, 1"]));

    let ir = "define i8 @f() {\n  %x = add i8 1, 1\n  ret i8 %x\n}\n";
    let mut work = Work::new(format!("; RUN: opt -S -passes=sccp < %s | FileCheck %s\n; CHECK: ret\n{ir}"));
    let (command, input) = report(&work).view.foreign.clone().unwrap().key.unwrap();
    let output = "; 𝄞\ndefine i8 @f() {\n  ret i8 2\n}\n".into();
    work.recordings.push(Recording { command, input, output, ..Recording::default() });
    let after = After::of(&work, false);
    assert_eq!(after.slices(&after.reading.differences), ["2"]);
    assert!(steps(&work, 0).unwrap_err().contains("no steps"));
}

#[test]
fn renumbered_metadata_is_no_change_and_can_be_hidden() {
    let ir = "define i8 @f(ptr noundef %p) #0 {\n  %a = load i8, ptr %p, !x !0\n  %b = load i8, ptr %p, !x !1\n  \
              ret i8 %b\n}\nattributes #0 = { cold }\n!0 = !{i8 0}\n!1 = !{i8 1}\n";
    let after = After::of(&test("-passes=dce", ir), true);
    assert!(after.changed().is_empty());
    assert_eq!(after.slices(&after.reading.hidden), [" noundef", " #0", ", !x !0"]);
    let folded: Vec<_> = after.reading.folded.iter().map(|line| &after.lines[line - 1]).collect();
    let comment = "; Function Attrs: cold";
    assert_eq!(folded, [comment, comment, "attributes #0 = { cold }", "!0 = !{i8 1}"]);
    assert_eq!(after.reading.removed, [(6, vec!["  %a = load i8, ptr %p, align 1".into()])]);
}

/// The examples of all passes, and one pipeline through several.
fn examples() -> Vec<(&'static str, Work)> {
    let example = |pass: &irpad_passes::Pass| Some((pass.name, Work::new(pass.example()?)));
    let mut examples: Vec<_> = irpad_passes::PASSES.iter().filter_map(example).collect();
    let widened = irpad_passes::Pass::named("predicate<vf=4>").and_then(|pass| pass.example()).unwrap();
    let flags = "-passes='mem2reg,predicate<vf=2>,expand-vp,scalarize-masked-mem-intrin,adce,instnamer'";
    examples.push(("pipeline", test(flags, &widened.replace("RUN:", "").replace("CHECK", ""))));
    examples.push(("LLVM", test(LLVM, DIVIDE)));
    examples.retain(|(name, _)| !name.starts_with("print") && *name != "verify");
    examples
}

#[test]
fn every_pass_accounts_for_every_instruction() {
    for (name, work) in examples() {
        let after = After::of(&work, false);
        assert!(after.links.is_some(), "{name}");
        let changed = &after.reading.changed;
        assert!(!changed.is_empty() || !after.removed().is_empty(), "{name}");
        for (index, line) in after.lines.iter().enumerate() {
            let (source, reason) = after.link_at(index);
            assert!(source > 0 || !line.starts_with("  "), "{name}: {line}");
            assert_eq!(changed.contains(&(index + 1)), !reason.is_empty(), "{name}: {line}");
        }
        let mut known = after.links().from.clone();
        known.extend(after.removed().iter().map(|&(line, _)| line));
        for (number, line) in (1..).zip(work.text.lines()) {
            let is_instruction =
                line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ';', ']']));
            assert!(!is_instruction || known.contains(&number), "{name}: {line}");
        }
    }
}

#[test]
fn steps_go_rule_by_rule() {
    let shared = ["Input", "EVL turned into a mask", "EVL folded into the mask"];
    let own = ["safe divisor", "operation on all lanes", "expand-vp", "dce"];
    let llvm =
        ["EVL set to all lanes", "safe divisor", "operation on all lanes", "pre-isel-intrinsic-lowering"];
    for (flags, rest) in [("-passes=expand-vp,dce", own), (LLVM, llvm)] {
        let work = test(flags, DIVIDE);
        let rows = &step(&work, 0).rows;
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.title.as_str())), [&shared[..], &rest].concat());
        assert_eq!(rows[1].detail, "vp.sdiv, line 3");

        let divisor = step(&work, rows.iter().position(|row| row.title == "safe divisor").unwrap());
        let (text, changed) = (&divisor.text, &divisor.reading.changed);
        assert_eq!(changed.len(), 1);
        assert!(text.lines().nth(changed[0] - 1).unwrap().ends_with("splat (i32 1)"));
        assert!(text.contains("= call <4 x i32> @llvm.vp.sdiv") && !text.contains("= sdiv"));
    }
}

#[test]
fn each_step_is_valid_ir_and_the_last_is_the_output() {
    for (name, work) in examples() {
        let last = step(&work, usize::MAX);
        assert_eq!(last.text, report(&work).view.output.as_ref().unwrap().text, "{name}");
        for (index, row) in last.rows.iter().enumerate() {
            assert_ne!(row.why, "", "{name}: {row:?}");
            let (step, catalog) = (step(&work, index), Catalog::complete());
            let text = &step.text;
            let mut parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("", &catalog));
            assert!(
                !parsed.has_errors() && irpad_ir::verify(&mut parsed.module).is_empty(),
                "{name}: {text}"
            );
        }
    }
}

#[test]
fn a_long_list_of_steps_comes_a_page_at_a_time() {
    let functions: String = (0..100).map(|index| DIVIDE.replace("@f", &format!("@f{index}"))).collect();
    let page = step(&test("-passes=expand-vp", &functions), 399);
    assert_eq!((&page.results, page.first), (&vec![0, 401], 200));
    assert_eq!(page.rows.len(), 200);
    assert_eq!(page.rows[199].detail, "vp.sdiv, line 696");
}

#[test]
fn an_intrinsic_is_declared_in_the_step_that_first_calls_it() {
    let ir = "define <vscale x 1 x i8> @f(ptr %p, <vscale x 1 x i1> %m, i32 %n) {\n  \
              %v = call <vscale x 1 x i8> @llvm.vp.load(ptr %p, <vscale x 1 x i1> %m, i32 %n)\n  \
              ret <vscale x 1 x i8> %v\n}\n";
    let work = test("-passes=expand-vp", ir);
    let declares = |index| step(&work, index).text.matches("\ndeclare").count();
    assert_eq!([0, 1, 2, 3].map(declares), [1, 2, 2, 3]);
}

#[test]
fn a_target_is_compared_with_its_source() {
    let side = |name, op| {
        format!("define i8 @{name}(i8 %a) {{\n  %b = add i8 %a, 1\n  %r = {op} i8 %b, 7\n  ret i8 %r\n}}\n")
    };
    let after = After::of(&Work::new(side("src", "ashr") + &side("tgt", "lshr")), false);
    assert_eq!(after.changed(), ["%r = lshr i8 %b, 7"]);
}
