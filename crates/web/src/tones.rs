//! The CSS class that gives each kind of result its colour and sign.

use irpad_protocol::report::{Severity, Status, Verdict};

pub fn status_class(status: Status) -> &'static str {
    match status {
        Status::NotReached => "is-not-reached",
        Status::Matched => "is-pass",
        Status::WouldMatch => "is-would-match",
        Status::WouldFail => "is-would-fail",
        Status::GaveUp => "is-gave-up",
        Status::Failed => "is-fail",
    }
}

pub fn verdict_class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "is-pass",
        Verdict::NoChecks => "is-not-reached",
        Verdict::Estimate => "is-estimate",
        Verdict::Unavailable => "is-unavailable",
        Verdict::GaveUp => "is-gave-up",
        Verdict::Fail => "is-fail",
        Verdict::Error => "is-error",
    }
}

pub fn severity_class(severity: Severity) -> &'static str {
    match severity {
        Severity::Remark => "is-remark",
        Severity::Warning => "is-warning",
        Severity::Error => "is-error",
    }
}
