//! Rewrites that each turn on one rule, and the verdict that the solver alone must lead to.

use crate::{Side, Z3, parse};

#[test]
fn each_rewrite_gets_its_verdict() {
    let Some(mut z3) = Z3::find() else { return };
    let text = include_str!("rules.ll");
    let (module, mut wrong) = (parse(text), Vec::new());
    let expected: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("; => ")).collect();
    let pairs = module.sources_and_targets();
    assert_eq!(pairs.len(), expected.len());
    for ((source, target), expected) in pairs.into_iter().zip(expected) {
        let [before, after] = [source, target.unwrap()].map(|function| Side { module: &module, function });
        let verdict = z3.verdict(before, after);
        if !verdict.starts_with(expected) {
            wrong.push(format!("{}: {verdict}", module.name_text(source.into()).unwrap()));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_solver_that_fails_or_gives_up_proves_nothing() {
    struct Says(&'static str);
    impl irpad_prove::Solver for Says {
        fn answer(&mut self, _: &str) -> Result<String, String> {
            Ok(self.0.into())
        }
    }
    let module = parse(include_str!("rules.ll"));
    let [before, after] = ["src_halved", "tgt_halved"].map(|name| crate::side(&module, name));
    for (answer, reason) in [
        ("unknown", "the solver ran out of budget"),
        ("", "the solver answered nothing"),
        ("(error \"no such sort\")\nunsat", "the solver answered (error \"no such sort\")"),
    ] {
        let proof = irpad_prove::prove(before, after, Default::default(), 1, &mut Says(answer));
        assert_eq!(proof.unwrap_err(), reason);
    }
}
