//! The conditions of `REQUIRES:`, `UNSUPPORTED:`, `XFAIL:` and `%if`: features with `!`, `&&`, `||` and brackets.

pub const MAX_NESTING: usize = 100;

/// A feature reaches `has_feature` as written, with any `{{regex}}` in it.
pub fn holds(condition: &str, has_feature: &dyn Fn(&str) -> bool) -> Result<bool, String> {
    let mut parser = Parser { rest: condition, has_feature };
    let value =
        parser.any(0).and_then(|value| parser.rest.trim().is_empty().then_some(value).ok_or("'&&' or '||'"));
    value.map_err(|expected| format!("expected {expected} in the condition '{}'", condition.trim()))
}

struct Parser<'a> {
    rest: &'a str,
    has_feature: &'a dyn Fn(&str) -> bool,
}

/// An error says what was expected.
type Parsed = Result<bool, &'static str>;

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self, depth: usize) -> Parsed {
        let mut value = self.all(depth)?;
        while self.eat("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Parsed {
        let mut value = self.term(depth)?;
        while self.eat("&&") {
            value &= self.term(depth)?;
        }
        Ok(value)
    }

    fn term(&mut self, depth: usize) -> Parsed {
        if depth > MAX_NESTING {
            Err("nesting within the limit of 100 levels")
        } else if self.eat("!") {
            Ok(!self.term(depth + 1)?)
        } else if self.eat("(") {
            let value = self.any(depth + 1)?;
            self.eat(")").then_some(value).ok_or("')'")
        } else {
            self.feature()
        }
    }

    fn feature(&mut self) -> Parsed {
        let start = self.rest.trim_start();
        self.rest = start;
        loop {
            self.rest =
                self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            let Some(regex) = self.rest.strip_prefix("{{") else { break };
            self.rest = regex.split_once("}}").ok_or("'}}'")?.1;
        }
        match &start[..start.len() - self.rest.len()] {
            "" => Err("a feature"),
            name => Ok(name == "true" || (self.has_feature)(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn and_binds_tighter_than_or() {
        let has = |name: &str| name == "yes" || name == "target={{a|(b)}}-x";
        assert_eq!(holds("yes || no && no", &has), Ok(true));
        assert_eq!(holds("(yes || no) && !true", &has), Ok(false));
        assert_eq!(holds("target={{a|(b)}}-x", &has), Ok(true));
        assert_eq!(holds("a b", &has).unwrap_err(), "expected '&&' or '||' in the condition 'a b'");
        assert!(holds(&"(".repeat(100_000), &has).unwrap_err().contains(&format!("limit of {MAX_NESTING} ")));
    }
}
