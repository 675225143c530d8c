//! The `irpad` command from outside. Other programs are shell scripts that the tests write.
#![cfg(unix)]

mod lit;
mod opt;
mod pasted;
mod process;
mod serve;
mod share;
mod update_checks;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

const IRPAD: &str = env!("CARGO_BIN_EXE_irpad");

/// A folder to work in, whose `bin` is all of `PATH`.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Done {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::Builder::new().prefix("it's a desk ").tempdir().unwrap());
        files.iter().for_each(|(name, text)| fs::write(desk.path(name), text).unwrap());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A child writes it: a file that this process had open could be busy when another thread's child runs it.
    fn program(&self, name: &str, script: &str) {
        let write = r#"printf '#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n' "$1" > "$0" && chmod +x "$0""#;
        assert!(
            Command::new("sh")
                .args(["-c", write])
                .arg(self.path(name))
                .arg(script)
                .status()
                .unwrap()
                .success()
        );
    }

    /// A named pipe. Opening it waits for a program to write to it, and reading it waits for that program's end.
    fn lifeline(&self, name: &str) -> PathBuf {
        assert!(Command::new("mkfifo").arg(self.path(name)).status().unwrap().success());
        self.path(name)
    }

    fn link_to_irpad(&self, name: &str) {
        std::os::unix::fs::symlink(IRPAD, self.path(name)).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!("irpad() {{ \"$IRPAD\" \"$@\"; }}; {line}")).current_dir(self.0.path());
        shell.env_clear().env("IRPAD", IRPAD).env("PATH", self.path("bin"));
        shell
    }

    fn run(&self, line: &str) -> Done {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Done {
    /// Each text is somewhere in what the command printed.
    #[track_caller]
    fn expect(self, status: i32, texts: &[&str]) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert_eq!(self.status, status, "{stdout}{stderr}");
        for text in texts {
            assert!(stdout.contains(text) || stderr.contains(text), "no {text:?} in:\n{stdout}{stderr}");
        }
        self
    }
}
