use irpad_filecheck::Verdict::{Failed, GaveUp, Matched, NotReached};
use irpad_filecheck::{Checks, Options, Report, Status, Verdict};
use irpad_source::Span;

fn report_with(checks: &str, input: &str, options: Options) -> Report {
    Checks::parse("checks", checks.into(), options).report(input.as_bytes())
}

fn report(checks: &str, input: &str) -> Report {
    report_with(checks, input, Options::default())
}

fn verdicts(report: &Report) -> Vec<(Verdict, Option<Verdict>)> {
    report.directives.iter().map(|directive| (directive.verdict, directive.provisional)).collect()
}

fn first_cause(report: &Report) -> &str {
    &report.directives.iter().find_map(|directive| directive.explanation.as_ref()).unwrap().cause
}

fn part(text: &str, span: Option<Span>) -> &str {
    &text[span.unwrap().range()]
}

#[test]
fn spans_point_into_the_original_texts() {
    let checks = ";  CHECK:\t[[X:%.*]]  =  add\r\n;  CHECK-NEXT:   ret  [[X]]  \r\n";
    let input = "\t\tskipped\r\n   %sum \t= add\r\n   ret    %sum\r\n";
    let report = report(checks, input);
    assert_eq!(part(checks, report.directives[1].span), "CHECK-NEXT:   ret  [[X]]");
    assert_eq!(part(input, report.directives[1].matches.first().copied()), "ret    %sum");
    assert_eq!(part(input, report.uncovered.first().copied()), "\t\tskipped");

    let [binding] = &report.bindings[..] else { panic!("{:?}", report.bindings) };
    assert_eq!([part(checks, binding.definition), part(input, binding.captured)], ["[[X:%.*]]", "%sum"]);
    assert_eq!(
        [part(checks, Some(binding.uses[0].span)), part(input, binding.uses[0].matched)],
        ["[[X]]", "%sum"]
    );
}

#[test]
fn a_use_goes_back_to_the_definition_in_force() {
    let report = report("CHECK: [[#N:]]\nCHECK: [[#N:N+1]] [[S:x]][[S]]\nCHECK: [[#N+1]]\n", "7 8 xx 9");
    let bindings =
        report.bindings.iter().map(|binding| (&*binding.name, &*binding.value, binding.uses.len()));
    assert_eq!(bindings.collect::<Vec<_>>(), [("N", "7", 1), ("N", "8", 1), ("S", "x", 1)]);
}

#[test]
fn a_changed_line_fails_alone() {
    let checks = "CHECK: entry\nCHECK-NEXT: [[Q:%.*]] = udiv i32\nCHECK-NEXT: ret [[Q]]\nCHECK-LABEL: end\n";
    let input = "entry\n%q = sdiv i32\nret %q\nend\n";
    let report = report(checks, input);
    assert_eq!(
        verdicts(&report),
        [(Matched, None), (Failed, None), (NotReached, Some(Matched)), (Matched, None)]
    );
    let nearest = report.directives[1].explanation.as_ref().unwrap().nearest.as_ref().unwrap();
    let [(found, expected)] = nearest.differences[..] else { panic!("{nearest:?}") };
    assert_eq!([part(input, Some(found)), part(checks, expected)], ["s", "u"]);
}

#[test]
fn provisional_values_do_not_reach_later_blocks() {
    let report = report("CHECK: missing\nCHECK: [[X:x]]\nCHECK-LABEL: f\nCHECK: [[X]]\n", "x f x\n");
    assert_eq!(
        verdicts(&report),
        [(Failed, None), (NotReached, Some(Matched)), (Matched, None), (Failed, None)]
    );
}

#[test]
fn a_missing_label_makes_all_the_rest_provisional() {
    let report = report("CHECK: a\nCHECK-LABEL: @second(\nCHECK-NEXT: b\n", "a\n@secund(\nb\n");
    assert_eq!(verdicts(&report), [(NotReached, Some(Matched)), (Failed, None), (NotReached, Some(Matched))]);
}

#[test]
fn each_cause_has_its_sentence() {
    // Directives and input lines are separated by bars.
    let cases = [
        (
            ": a|-NEXT: b",
            "a|x|y|z|b",
            "It matches 3 lines further down, on input line 5, but this is CHECK-NEXT.",
        ),
        (": a|-NEXT: b", "a b", "It matches on the same line as the previous match, but this is CHECK-NEXT."),
        (": a|-SAME: b", "a|b", "It matches one line further down, on input line 2, but this is CHECK-SAME."),
        ("-DAG: a|-DAG: a", "a", "Its match on input line 1 is already taken by the CHECK-DAG on line 1."),
        (
            ": b|: a",
            "a|b",
            "It matches earlier, on input line 1, but the search starts after the match of the CHECK on line 1.",
        ),
        (
            ": a|-LABEL: f",
            "f|a",
            "It matches on input line 2, but the CHECK-LABEL on line 2 ends the search before that.",
        ),
        (
            ": a|-NEXT: b|-NEXT: c",
            "a|c",
            "Its line is missing: input line 2 is already what the CHECK-NEXT on line 3 expects.",
        ),
        ("-NOT: {{b+}}", "a|bb", "Input line 2 has `bb`, which CHECK-NOT rules out here."),
        ("-COUNT-3: a", "a|a", "It matches only 2 of 3 times."),
        (": exp mrt0, v1", "exp mrt0 v1", "Input line 1 lacks the pattern's `,`."),
        (": x = add i32 a", "x = add nsw i32 a", "Input line 1 has an extra `nsw`."),
        (": mv a0, a3", "mv a0, t1", "Input line 1 has `t1` where the pattern has `a3`."),
        (": ret i32 {{[0-9]+}}", "ret i32 %x", "Input line 1 has `%x`, which `{{[0-9]+}}` does not match."),
        (
            ": [[X:%.]]|: ret i32 [[X]]",
            "%a|ret i32 %b",
            "Input line 2 has `%b` where `[[X]]` stands for `%a`.",
        ),
        (
            ": add [[X:%.]], [[X]]",
            "add %a, %b",
            "Input line 1 has `%b` where `[[X]]` must repeat its definition.",
        ),
        (": [[SUM:a]]|: [[SUN]]", "a a", "No directive defines `SUN`; did you mean `SUM`?"),
        (": [[X]]|: [[X:a]]", "a a", "`X` is defined only later, by the CHECK on line 2."),
        (
            ": [[#1-2]]",
            "a",
            "`[[#1-2]]` has no value: it divides by zero, or is negative in an unsigned format.",
        ),
        (": something", "a|b|c", "Nothing in input lines 1 to 3 matches it."),
    ];
    for (checks, input, cause) in cases {
        let checks = format!("CHECK{}\n", checks.replace('|', "\nCHECK"));
        assert_eq!(first_cause(&report(&checks, &(input.replace('|', "\n") + "\n"))), cause);
    }
}

#[test]
fn flags_show_in_causes() {
    let scoped = Options { scope_variables: true, ..Options::default() };
    let report = report_with("CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]\n", "a f a", scoped);
    assert!(first_cause(&report).contains("cleared at a label"));
    let whole = Options { match_full_lines: true, ..Options::default() };
    let report = report_with("CHECK: call void @f()\n", " call void @f() #0\n", whole);
    assert_eq!(first_cause(&report), "Input line 1 has an extra `#0`.");
}

#[test]
fn every_malformed_directive_is_reported() {
    let checks = "CHECK:  {{(}}\nCHECK: fine\nCHECK:  [[1]]\n";
    let report = report(checks, "fine");
    assert_eq!(report.status, Status::Malformed);
    assert_eq!(verdicts(&report), [(Failed, None), (NotReached, None), (Failed, None)]);
    let places = report.problems.iter().map(|problem| part(checks, Some(problem.span)));
    assert_eq!(places.collect::<Vec<_>>(), ["(", "1"]);
}

#[test]
fn a_runaway_pattern_neither_passes_nor_fails() {
    let checks = "CHECK-NOT: [[A:a*]][[B:a*]][[C:a*]][[A]][[B]][[C]]{{[bc]}}\nCHECK: end\n";
    let report = report(checks, &("a".repeat(20_001) + "b\nend"));
    assert_eq!((report.status, report.status.exit_code()), (Status::GaveUp, 2));
    assert_eq!(report.directives[0].verdict, GaveUp);
}

#[test]
fn numbers_outgrow_64_bits_and_nesting_is_limited() {
    let checks = "CHECK: [[#N:]]\nCHECK: [[#%x,mul(N,N)]] [[#%d,div(-9223372036854775807-1,-1)]]\n";
    assert_eq!(report(checks, "4294967296 10000000000000000 9223372036854775808").status, Status::Passed);
    assert_eq!(report(&format!("CHECK: [[#0{}]]\n", "+1".repeat(50_000)), "50000").status, Status::Passed);
    let deep = report(&format!("CHECK: [[#{}]]\n", "(".repeat(50_000)), "1");
    assert!(deep.problems[0].message.contains("limit"));
}

#[test]
fn a_provisional_directive_leaves_no_line_for_an_implicit_one() {
    let options = Options { implicit_nots: vec!["[[#@LINE+80]]".into()], ..Options::default() };
    let report = report_with("CHECK: missing\nCHECK-DAG: [[#1+1]]\nCHECK-LABEL: end", "2 end x", options);
    assert_eq!(report.directives[0].verdict, Failed);
}
