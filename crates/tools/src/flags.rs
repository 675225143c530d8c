//! LLVM's command-line syntax. A tool declares each [`Flag`] as a constant, lists them in a [`Command`],
//! and asks the parsed [`Args`] about them.

use std::fmt::Write;

use crate::{Host, Output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `-v`, `-v=true`, `-v=0`; never takes the next word.
    Switch,
    /// `-o=FILE` or `-o FILE`.
    Text,
    /// Text that is split at commas.
    List,
    /// An unsigned 32-bit number, with C's radix prefixes.
    Number,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The value follows the name directly, as in `-DX=1`.
    Prefix,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// Without dashes.
    pub name: &'static str,
    pub kind: Kind,
    /// An empty text leaves the flag out of `--help`.
    pub help: &'static str,
}

impl Flag {
    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, kind, help }
    }

    fn spelling(&self) -> String {
        format!("{}{}", if self.name.len() == 1 { "-" } else { "--" }, self.name)
    }

    fn synopsis(&self) -> String {
        self.spelling()
            + &match self.kind {
                Kind::Switch => String::new(),
                Kind::Text => "=<string>".into(),
                Kind::List => "=<a,b,...>".into(),
                Kind::Number => "=<N>".into(),
                Kind::Choice(words) => format!("={}", words.join("|")),
                Kind::Prefix => "<string>".into(),
            }
    }

    fn complaint(&self, value: &str) -> Option<String> {
        match self.kind {
            Kind::Switch if truth(value).is_none() => {
                Some(format!("'{value}' is invalid value for boolean argument! Try 0 or 1"))
            }
            Kind::Number if number(value).is_none() => {
                Some(format!("'{value}' value invalid for uint argument!"))
            }
            Kind::Choice(words) if !words.contains(&value) => {
                Some(format!("Cannot find option named '{value}'!"))
            }
            _ => None,
        }
    }
}

const HELP: Flag = Flag::new("help", Kind::Switch, "Show this list");
const VERSION: Flag = Flag::new("version", Kind::Switch, "Show the version");
/// What every command understands. All but the last ask for help.
const BUILT_IN: &[Flag] = &[
    Flag::new("h", Kind::Switch, ""),
    HELP,
    Flag::new("help-hidden", Kind::Switch, ""),
    Flag::new("help-list", Kind::Switch, ""),
    Flag::new("help-list-hidden", Kind::Switch, ""),
    VERSION,
];

pub struct Command {
    /// The tool's name in messages.
    pub name: &'static str,
    /// What follows `[options]` in the usage line.
    pub usage: &'static str,
    pub flags: &'static [Flag],
    pub max_positionals: usize,
    /// Whether a flag that is not in the table goes to [`Args::unknown`] instead of being an error. Nothing
    /// says whether such a flag takes the next word, so positionals are then not counted either.
    pub keeps_unknown: bool,
}

/// The command line alone decided the outcome: it was wrong, or it asked for help or the version.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    Answer(String),
    Error(String),
}

impl<Record: Default> From<Stop> for Output<Record> {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Answer(text) => Output { stdout: text.into_bytes(), ..Output::default() },
            Stop::Error(text) => Output { status: 1, stderr: text.into_bytes(), ..Output::default() },
        }
    }
}

#[derive(Debug, Default)]
pub struct Args {
    /// As they were given, but with each response file's words in its place.
    pub words: Vec<String>,
    /// Names and values in the order given, one entry for each item of a list.
    pub given: Vec<(&'static str, String)>,
    pub positionals: Vec<String>,
    /// Whole words, with their dashes and values.
    pub unknown: Vec<String>,
}

impl Args {
    pub fn values(&self, flag: Flag) -> impl DoubleEndedIterator<Item = &str> {
        self.given.iter().filter(move |(name, _)| *name == flag.name).map(|(_, value)| value.as_str())
    }

    /// The last value given.
    pub fn value(&self, flag: Flag) -> Option<&str> {
        self.values(flag).next_back()
    }

    /// A switch's last setting, if it has any.
    pub fn setting(&self, flag: Flag) -> Option<bool> {
        self.value(flag).and_then(truth)
    }

    pub fn is_on(&self, flag: Flag) -> bool {
        self.setting(flag) == Some(true)
    }

    pub fn numbers(&self, flag: Flag) -> impl Iterator<Item = u32> {
        self.values(flag).filter_map(number)
    }
}

impl Command {
    /// `words` leaves out the program's name. A word `@FILE` stands for the words in that file, if it exists.
    pub fn parse(&self, words: &[String], host: &mut dyn Host) -> Result<Args, Stop> {
        let mut expanded = Vec::new();
        for word in words {
            match word.strip_prefix('@').and_then(|path| host.read(path).ok()) {
                Some(bytes) => expanded.extend(split_words(&String::from_utf8_lossy(&bytes))),
                None => expanded.push(word.clone()),
            }
        }
        self.parse_words(&expanded).map(|args| Args { words: expanded, ..args })
    }

    fn parse_words(&self, words: &[String]) -> Result<Args, Stop> {
        let (mut args, mut errors) = (Args::default(), String::new());
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                args.positionals.extend(words.by_ref().map(String::from));
            } else if word == "-" || !word.starts_with('-') {
                args.positionals.push(word.into());
            } else if let Some(flags) = self.recognise(undashed(word)) {
                for (flag, value) in flags {
                    if BUILT_IN.iter().any(|built_in| built_in.name == flag.name) && value.is_none() {
                        let is_version = flag.name == VERSION.name;
                        return Err(Stop::Answer(if is_version { self.version() } else { self.help() }));
                    }
                    if let Err(complaint) = record(&mut args, flag, value, &mut words) {
                        _ = writeln!(
                            errors,
                            "{}: for the {} option: {complaint}",
                            self.name,
                            flag.spelling()
                        );
                    }
                }
            } else if self.keeps_unknown {
                args.unknown.push(word.into());
            } else {
                errors += &self.unknown_flag_message(word);
            }
        }
        if args.positionals.len() > self.max_positionals && args.unknown.is_empty() {
            let Self { name, max_positionals, .. } = self;
            _ = writeln!(errors, "{name}: Too many positional arguments specified!");
            _ = writeln!(
                errors,
                "Can specify at most {max_positionals} positional arguments: See: {name} --help"
            );
        }
        if errors.is_empty() { Ok(args) } else { Err(Stop::Error(errors)) }
    }

    fn all_flags(&self) -> impl Iterator<Item = Flag> {
        BUILT_IN.iter().chain(self.flags).copied()
    }

    /// The flags in one word, with their attached values: one, or several one-letter switches run together.
    fn recognise<'a>(&self, body: &'a str) -> Option<Vec<(Flag, Option<&'a str>)>> {
        let named = |name: &str| self.all_flags().find(|flag| flag.name == name && flag.kind != Kind::Prefix);
        let (name, value) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
        if let Some(flag) = named(name) {
            return Some(vec![(flag, value)]);
        }
        if let Some(flag) = self.all_flags().find(|f| f.kind == Kind::Prefix && body.starts_with(f.name)) {
            return Some(vec![(flag, Some(&body[flag.name.len()..]).filter(|value| !value.is_empty()))]);
        }
        let letter = |at: usize| {
            let (flag, is_last) = (named(name.get(at..=at)?)?, at + 1 == name.len());
            (is_last || flag.kind == Kind::Switch).then_some((flag, value.filter(|_| is_last)))
        };
        (0..name.len().max(1)).map(letter).collect()
    }

    /// LLVM's two lines about a flag that it does not know.
    pub fn unknown_flag_message(&self, word: &str) -> String {
        let body = undashed(word);
        let (name, value) = body.split_at(body.find('=').unwrap_or(body.len()));
        let takes_value = |flag: &Flag| BUILT_IN.iter().all(|built_in| built_in.name != flag.name);
        let distance =
            |flag: &Flag| strsim::levenshtein(flag.name, if takes_value(flag) { name } else { body });
        let nearest =
            self.all_flags().filter(|flag| flag.kind != Kind::Prefix).min_by_key(distance).unwrap_or(HELP);
        let guess = format!("{}{}", nearest.name, if takes_value(&nearest) { value } else { "" });
        let (tool, dashes) = (self.name, if guess.len() == 1 { "-" } else { "--" });
        format!(
            "{tool}: Unknown command line argument '{word}'.  Try: '{tool} --help'\n\
             {tool}: Did you mean '{dashes}{guess}'?\n"
        )
    }

    fn help(&self) -> String {
        let mut text = format!("USAGE: {} [options] {}\n\nOPTIONS:\n", self.name, self.usage);
        for flag in self.flags.iter().chain(BUILT_IN).filter(|flag| !flag.help.is_empty()) {
            _ = writeln!(text, "  {}\n      {}", flag.synopsis(), flag.help);
        }
        text
    }

    fn version(&self) -> String {
        format!("irpad {}: {} as in LLVM version 22\n", env!("CARGO_PKG_VERSION"), self.name)
    }
}

fn record<'a>(
    args: &mut Args,
    flag: Flag,
    attached: Option<&'a str>,
    following: &mut impl Iterator<Item = &'a str>,
) -> Result<(), String> {
    let value = match (attached, flag.kind) {
        (Some(value), _) if BUILT_IN.iter().any(|built_in| built_in.name == flag.name) => {
            return Err(format!("does not allow a value! '{value}' specified."));
        }
        (Some(value), _) => Some(value),
        (None, Kind::Switch) => Some(""),
        (None, Kind::Prefix) => None,
        (None, _) => following.next(),
    };
    let value = value.ok_or("requires a value!")?;
    if let Some(complaint) = flag.complaint(value) {
        return Err(complaint);
    }
    let items = value.split(|c| c == ',' && flag.kind == Kind::List);
    args.given.extend(items.map(|item| (flag.name, item.to_owned())));
    Ok(())
}

/// A flag's word without its one or two dashes.
pub fn undashed(word: &str) -> &str {
    word.strip_prefix("--").or(word.strip_prefix('-')).unwrap_or(word)
}

fn truth(value: &str) -> Option<bool> {
    match value {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn number(value: &str) -> Option<u32> {
    let (radix, digits) = match value.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &value[2..]),
        [b'0', b'b' | b'B', ..] => (2, &value[2..]),
        [b'0', b'o', ..] => (8, &value[2..]),
        [b'0', _, ..] => (8, value),
        _ => (10, value),
    };
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

/// Splits a response file or an options variable at white space, minding quotes and backslashes.
pub fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', _) => word.get_or_insert_default().push(chars.next().unwrap_or(c)),
            ('"' | '\'', None) => (quote, word) = (Some(c), word.or(Some(String::new()))),
            _ if quote == Some(c) => quote = None,
            (' ' | '\t' | '\r' | '\n', None) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERBOSE: Flag = Flag::new("v", Kind::Switch, "Say more");
    const OUT: Flag = Flag::new("o", Kind::Text, "Where to write");
    const ATTRS: Flag = Flag::new("mattr", Kind::List, "");
    const DEFINE: Flag = Flag::new("D", Kind::Prefix, "");
    const LINES: Flag = Flag::new("lines", Kind::Number, "");
    const MODE: Flag = Flag::new("mode", Kind::Choice(&["a", "b"]), "");
    const TOOL: Command = Command {
        name: "tool",
        usage: "<file>",
        flags: &[VERBOSE, OUT, ATTRS, DEFINE, LINES, MODE],
        max_positionals: 1,
        keeps_unknown: false,
    };

    fn error(line: &str) -> String {
        match TOOL.parse_words(&split_words(line)) {
            Err(Stop::Error(text)) => text,
            other => panic!("{line}: {other:?}"),
        }
    }

    #[test]
    fn every_spelling_is_read() {
        let line = r#"--v -vo 'a b' -mattr=+x,+y --mattr z -DX=\"1 -lines=0x10 -v=0 -- -f"#;
        let args = TOOL.parse_words(&split_words(line)).unwrap();
        assert_eq!(args.setting(VERBOSE), Some(false));
        assert_eq!(args.value(OUT), Some("a b"));
        assert_eq!(args.values(ATTRS).collect::<Vec<_>>(), ["+x", "+y", "z"]);
        assert_eq!(args.value(DEFINE), Some("X=\"1"));
        assert_eq!(args.numbers(LINES).collect::<Vec<_>>(), [16]);
        assert_eq!(args.positionals, ["-f"]);
    }

    #[test]
    fn mistakes_get_llvms_words() {
        assert_eq!(error("-o"), "tool: for the -o option: requires a value!\n");
        assert_eq!(error("-mode c"), "tool: for the --mode option: Cannot find option named 'c'!\n");
        assert!(error("-v=2").contains("'2' is invalid value for boolean argument"));
        assert!(error("-line=2").ends_with("tool: Did you mean '--lines=2'?\n"));
        assert!(error("a b").starts_with("tool: Too many positional arguments"));
    }

    #[test]
    fn unknown_flags_can_be_kept() {
        let args =
            Command { keeps_unknown: true, ..TOOL }.parse_words(&split_words("--expandvp a b")).unwrap();
        assert_eq!(args.unknown, ["--expandvp"]);
    }

    #[test]
    fn help_lists_the_described_flags() {
        let Err(Stop::Answer(help)) = TOOL.parse_words(&split_words("-h")) else { panic!("no help") };
        assert!(help.contains("  -o=<string>\n      Where to write\n") && !help.contains("mattr"));
    }
}
