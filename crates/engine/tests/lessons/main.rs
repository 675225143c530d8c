//! Lessons through the engine: the markup, and the course in `www/lessons`.

mod course;
mod markup;
mod real_tools;

use irpad_engine::Engine;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use serde_json::Value;

fn ask(text: &str, query: Query) -> Answer {
    let (mut engine, request) = (Engine::full(), Request { work: Work::new(text), query });
    if text.contains("@llvm.amdgcn.") {
        engine
            .add_table("amdgcn", include_str!("../../../ir/src/intrinsics/tables/amdgcn.txt").into())
            .unwrap();
    }
    engine.answer(&request).unwrap()
}

/// `query` is "read" or "review".
fn reading(text: &str, query: &str) -> Value {
    let Answer::Json(json) = ask(text, Query::Lesson(format!("\"{query}\""))) else { panic!("no reading") };
    serde_json::from_str(&json).unwrap()
}

/// Each as "LINE: MESSAGE".
fn remarks(list: &Value) -> Vec<String> {
    let remark = |remark: &Value| format!("{}: {}", remark["line"], remark["message"].as_str().unwrap());
    list.as_array().unwrap().iter().map(remark).collect()
}

struct Lesson {
    /// From `; END.` on.
    markup: String,
    start: String,
    solved: String,
}

impl Lesson {
    fn new(text: &str) -> Self {
        let reading = reading(text, "read");
        let test = |version: &str| {
            let test = reading["lesson"]["task"][version].as_str();
            test.unwrap_or_else(|| panic!("no task: {}", reading["mistakes"])).into()
        };
        Self {
            markup: text[text.find("; END.").unwrap()..].into(),
            start: test("start"),
            solved: test("solved"),
        }
    }

    /// The text that the page holds once a student has made `test` of the start.
    fn attempt(&self, test: &str) -> String {
        let copy: String = self.start.lines().flat_map(|line| ["; COM: ", line, "\n"]).collect();
        format!("{test}\n{}; COM: ## Start\n{copy}", self.markup)
    }

    fn objections(&self, test: &str) -> Vec<String> {
        let reading = reading(&self.attempt(test), "read");
        assert_eq!(remarks(&reading["mistakes"]), [""; 0]);
        remarks(&reading["objections"])
    }

    fn verdict(&self, test: &str) -> Verdict {
        let Answer::Report(report) = ask(&self.attempt(test), Query::Report) else { panic!("no report") };
        report.verdict()
    }

    fn is_solved_by(&self, test: &str) -> bool {
        self.objections(test).is_empty() && self.verdict(test) == Verdict::Pass
    }
}
