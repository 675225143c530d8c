//! Each test starts a server of its own on loopback, and asks it as the page would.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};

use irpad_protocol::jobs::{Content, Finished, Job, JobResult};
use irpad_protocol::served::{OpenFile, Replacement, Session, Written};
use irpad_protocol::{decode, encode};

use crate::Desk;

const TEST: &str = "suite/dir/a.ll";

/// The program `script` runs its first argument.
fn desk() -> Desk {
    let desk = Desk::with(&[
        ("site/index.html", "<p>"),
        ("site/build/a.wasm", "\0asm"),
        ("site/build/a.xz", "packed"),
        (TEST, "on disk\n"),
    ]);
    desk.program("tools/opt", "echo 'LLVM version 22.1.6'");
    desk.program("tools/script", r#"eval "$1""#);
    desk
}

struct Server {
    process: Child,
    host: String,
    secret: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Server {
    fn start(desk: &Desk, flags: &str) -> Self {
        let mut command = desk.command(&format!(r#"exec "$IRPAD" serve --port 0 --site site {flags}"#));
        fs::create_dir_all(desk.path("tmp")).unwrap();
        let mut process = command.env("TMPDIR", desk.path("tmp")).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split(' ').find_map(|word| word.strip_prefix("http://")).unwrap();
        let (host, query) = address.split_once('/').unwrap();
        Self { process, host: host.into(), secret: query.trim_start_matches("?tools=").into() }
    }

    fn send(&self, request: &str, headers: &[String], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        let more =
            format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}{more}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    /// `Host`, `Origin` and the secret.
    fn headers(&self) -> [String; 3] {
        let Self { host, secret, .. } = self;
        [format!("Host: {host}"), format!("Origin: http://{host}"), format!("Authorization: Bearer {secret}")]
    }

    fn post(&self, path: &str, body: &str) -> TcpStream {
        self.send(&format!("POST /tools/{path}"), &self.headers(), body)
    }

    fn session(&self, known: Option<u32>) -> Session {
        decode::<Result<_, String>>(&body(self.post("session", &encode(&known)))).unwrap().unwrap()
    }

    fn session_where(&self, is_wanted: impl Fn(&Session) -> bool) -> Session {
        let mut session = self.session(None);
        while !is_wanted(&session) {
            let known = session.revision;
            session = self.session(Some(known));
            assert_ne!(session.revision, known, "no change came after {session:?}");
        }
        session
    }

    fn file_where(&self, is_wanted: impl Fn(&OpenFile) -> bool) -> OpenFile {
        self.session_where(|session| is_wanted(session.file.as_ref().unwrap())).file.unwrap()
    }

    fn run(&self, job: &Job) -> JobResult {
        decode(&body(self.post("job", &encode(job)))).unwrap()
    }

    fn read(&self, path: &str) -> Result<Option<Content>, String> {
        decode(&body(self.post("read", &encode(&path)))).unwrap()
    }

    fn write(&self, text: &str, version: &str) -> Result<Written, String> {
        decode(&body(
            self.post("write", &encode(&Replacement { text: text.into(), version: version.into() })),
        ))
        .unwrap()
    }
}

fn body(stream: TcpStream) -> String {
    io::read_to_string(stream).unwrap().split_once("\r\n\r\n").unwrap().1.into()
}

fn text(text: &str) -> Content {
    Content::Text(text.into())
}

fn job(argv: &[&str]) -> Job {
    let files = vec![("/tests/test.ll".into(), text("in the page\n"))];
    Job {
        argv: argv.iter().map(|&word| word.into()).collect(),
        folder: "/tests/Output".into(),
        files,
        ..Job::default()
    }
}

#[test]
fn only_the_sites_files_are_served() {
    let desk = desk();
    let server = Server::start(&desk, "");
    assert!(server.host.starts_with("127.0.0.1:") && server.secret.is_empty());
    let _silent = TcpStream::connect(&server.host).unwrap();
    let absent = "The playground has no such file.\n";
    for (request, status, kind, body) in [
        ("GET /", "200", "text/html", "<p>"),
        ("GET /?a=b", "200", "text/html", "<p>"),
        ("GET /build/a.wasm", "200", "application/wasm", "\0asm"),
        ("HEAD /build/a.wasm", "200", "application/wasm", ""),
        ("GET /build/a.xz", "200", "application/x-xz", "packed"),
        ("GET /build/", "404", "text/plain", absent),
        ("GET /../suite/dir/a.ll", "404", "text/plain", absent),
        ("PUT /index.html", "405", "", ""),
        ("POST /tools/job", "405", "", ""),
    ] {
        let answer = io::read_to_string(server.send(request, &server.headers(), "")).unwrap();
        assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")), "{request}: {answer}");
        assert!(answer.contains(kind) && !answer.contains("content-encoding"), "{request}: {answer}");
        assert_eq!(answer.split_once("\r\n\r\n").unwrap().1, body, "{request}");
    }
}

#[test]
fn a_bad_start_names_its_cause() {
    let desk = desk();
    fs::write(desk.path("latin.ll"), b"a\n; caf\xe9\n").unwrap();
    let serve = |flags: &str| desk.run(&format!("irpad serve --port 0 {flags}"));
    serve("--site tools").expect(1, &["--site tools: it has no index.html"]);
    serve("--site site --tools absent").expect(1, &["--tools absent: No such file"]);
    serve("--site site --tools tools absent.ll").expect(1, &["absent.ll: No such file"]);
    serve("--site site --tools tools suite").expect(1, &["suite: it is not a file"]);
    serve("--site site --tools tools latin.ll").expect(1, &["latin.ll: line 2 has the byte 0xE9"]);
    serve("--site site latin.ll").expect(2, &["--tools"]);
}

#[test]
fn only_the_page_with_the_secret_is_answered() {
    let desk = desk();
    let flags = format!("--tools tools {TEST}");
    let (server, other) = (Server::start(&desk, &flags), Server::start(&desk, &flags));
    assert!(server.host.starts_with("127.0.0.1:") && server.secret.len() == 32);
    let ([host, origin, secret], [_, other_origin, other_secret]) = (server.headers(), other.headers());
    let header = String::from;
    let marker = desk.path("ran");
    let version = server.file_where(|_| true).version;
    let requests = [
        ("session", "null".into()),
        ("job", encode(&job(&["script", r#"touch "$2""#, marker.to_str().unwrap()]))),
        ("read", encode(&"/tests/a.ll")),
        ("write", encode(&Replacement { text: "new".into(), version })),
    ];
    let expect = |status: &str, headers: &[&String]| {
        let headers: Vec<_> = headers.iter().map(|&header| header.clone()).collect();
        for (path, body) in &requests {
            let answer = BufReader::new(server.send(&format!("POST /tools/{path}"), &headers, body));
            let answer = answer.lines().next().unwrap().unwrap();
            assert!(answer.contains(status), "{path} with {headers:?}: {answer}");
        }
    };
    expect("401", &[&host, &origin]);
    expect("401", &[&host, &origin, &other_secret]);
    expect("401", &[&host, &origin, &header("Authorization: Bearer ")]);
    expect("403", &[&host, &secret]);
    expect("403", &[&host, &other_origin, &secret]);
    expect("403", &[&host, &header("Origin: null"), &secret]);
    expect(
        "403",
        &[&header("Host: localhost.example"), &header("Origin: http://localhost.example"), &secret],
    );
    assert!(!marker.exists() && desk.read(TEST) == "on disk\n");
    expect("200", &[&host, &origin, &secret]);
    expect("200", &[&header("Host: localhost:9"), &header("Origin: http://localhost:9"), &secret]);
    assert!(marker.exists() && desk.read(TEST) == "new");

    let page = |host: String| io::read_to_string(server.send("GET /", &[host], "")).unwrap();
    assert!(page(header("Host: a.example")).starts_with("HTTP/1.1 403"));
    let page = page(host);
    assert!(page.contains("x-frame-options: DENY") && !page.contains(&server.secret));
}

#[test]
fn only_programs_of_the_folder_run_and_without_a_shell() {
    let desk = desk();
    desk.program("bin/outside", "echo ran");
    desk.program("elsewhere/real", r#"printf '%s|' "$@""#);
    desk.link_to_irpad("tools/FileCheck");
    symlink("../elsewhere/real", desk.path("tools/linked")).unwrap();
    fs::write(desk.path("tools/notes.txt"), "").unwrap();
    let server = Server::start(&desk, "--tools tools");
    let Session { tools, file, .. } = server.session(None);
    assert_eq!((tools.folder.as_str(), file), ("tools", None));
    assert_eq!(tools.programs, ["linked", "opt", "script"]);
    assert_eq!(tools.versions, [("opt".into(), "22.1.6".into())]);
    for name in
        ["outside", "../bin/outside", desk.path("bin/outside").to_str().unwrap(), "notes.txt", "..", ""]
    {
        assert_eq!(
            server.run(&job(&[name])),
            Err(format!("the folder of tools has no program named '{name}'"))
        );
    }
    assert_eq!(server.run(&job(&["linked", "$HOME; *", "a b"])).unwrap().stdout, text("$HOME; *|a b|"));
}

#[test]
fn a_job_has_a_temporary_folder_under_the_pages_names() {
    let desk = desk();
    let server = Server::start(&desk, "--tools tools");
    let script =
        r#"cat "$2" -; echo "$2 $A"; pwd >&2; printf '\377' > "${3#-o=}"; echo "$2" > empty/b; exit 3"#;
    let mut wanted = job(&["script", script, "/tests/test.ll", "-o=/tests/Output/a"]);
    wanted.env.push(("A".into(), "b".into()));
    wanted.folders.push("/tests/Output/empty".into());
    wanted.stdin = text("typed\n");
    let made =
        [("/tests/Output/a", Content::new(&[255])), ("/tests/Output/empty/b", text("/tests/test.ll\n"))];
    let finished = Finished {
        status: Some(3),
        stdout: text("in the page\ntyped\n/tests/test.ll b\n"),
        stderr: text("/tests/Output\n"),
        files: made.map(|(path, content)| (path.into(), content)).into(),
    };
    assert_eq!(server.run(&wanted), Ok(finished));

    assert_eq!(server.run(&job(&["script", "kill -ABRT $$"])).unwrap().status, None);
    let joined = Job { joins_streams: true, ..job(&["script", "echo 1; echo 2 >&2; echo 3"]) };
    assert_eq!(server.run(&joined).unwrap().stdout, text("1\n2\n3\n"));
    assert!(server.run(&job(&["script", "yes"])).unwrap_err().contains("more than the limit"));
    for path in ["/tests/../../escaped".into(), desk.path("escaped").display().to_string()] {
        let with_file = Job { files: vec![(path.clone(), text(""))], ..job(&["opt"]) };
        for outside in [with_file, Job { folder: path, ..job(&["opt"]) }] {
            assert!(server.run(&outside).unwrap_err().contains("outside the test's folder"));
        }
    }
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
fn the_files_beside_the_test_are_reached() {
    let desk = desk();
    for (name, content) in
        [("dir/Inputs/x", "x\n"), ("Inputs/y", "y\n"), ("dir/a.ll.expected", "z\n"), ("other", "")]
    {
        fs::write(desk.path(&format!("suite/{name}")), content).unwrap();
    }
    let server = Server::start(&desk, &format!("--tools tools {TEST}"));
    let script = r#"cat "$2" "$3" "$4" "$5" "${6#-I}/a.ll"; echo "$3" "$7""#;
    let paths =
        ["/tests/test.ll", "/tests/Inputs/x", "/tests/../Inputs/y", "/tests/test.ll.expected", "-I/tests"];
    let ran = server.run(&job(&[&["script", script], &paths[..], &["a/tests,/testsuite"]].concat())).unwrap();
    assert_eq!(ran.stdout, text("in the page\nx\ny\nz\non disk\n/tests/Inputs/x a/tests,/testsuite\n"));
    assert!(server.run(&Job { folder: "/tests".into(), ..job(&["opt"]) }).unwrap_err().contains("temporary"));

    assert_eq!(server.read("/tests/Inputs/x"), Ok(Some(text("x\n"))));
    assert_eq!(server.read("/Inputs/y"), Ok(Some(text("y\n"))));
    assert_eq!(server.read("/tests/absent"), Ok(None));
    for path in ["/other", "/tests/../other", "/Inputs/../other", desk.path("suite/other").to_str().unwrap()]
    {
        assert!(server.read(path).unwrap_err().contains("is in neither"), "{path}");
    }
}

#[test]
fn a_programs_children_end_at_the_limit_or_when_the_page_or_the_server_goes() {
    let desk = desk();
    let start = |flags: &str, name: &str| {
        let server = Server::start(&desk, &format!("--tools tools {flags}"));
        let lifeline = desk.lifeline(name);
        let script = r#"sleep 600 > "$2" & wait"#;
        let asking = server.post("job", &encode(&job(&["script", script, lifeline.to_str().unwrap()])));
        (server, asking, fs::File::open(lifeline).unwrap())
    };
    let (_server, asking, lifeline) = start("--timeout 2", "limit");
    assert!(body(asking).contains("script was ended after 2 s"));
    io::read_to_string(lifeline).unwrap();

    let (_server, asking, lifeline) = start("--timeout 600", "page");
    drop(asking);
    io::read_to_string(lifeline).unwrap();

    let (mut server, _asking, lifeline) = start("--timeout 600", "server");
    Command::new("sh").args(["-c", &format!("kill -INT {}", server.process.id())]).status().unwrap();
    io::read_to_string(lifeline).unwrap();
    assert_eq!(server.process.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_rebuilt_tool_changes_the_stamp() {
    let desk = desk();
    desk.program("elsewhere/llc", "echo 'LLVM version 1'");
    symlink("../elsewhere/llc", desk.path("tools/llc")).unwrap();
    let server = Server::start(&desk, "--tools tools");
    let mut stamps = vec![server.session(None).tools.stamp];
    let mut rebuild = |path: &str, version: &str| {
        desk.program(path, &format!("echo 'LLVM version {version}'"));
        let tools = server.session_where(|it| it.tools.versions.iter().any(|known| known.1 == version)).tools;
        assert!(!stamps.contains(&tools.stamp));
        stamps.push(tools.stamp);
    };
    rebuild("tools/opt", "23.0.0git");
    rebuild("elsewhere/llc", "2.0");
    fs::remove_dir_all(desk.path("tools")).unwrap();
    server.session_where(|session| session.tools.programs.is_empty());
    rebuild("tools/opt", "24.0");
    rebuild("tools/opt", "25.0.0");
}

#[test]
fn the_file_is_written_only_over_the_version_that_the_page_knows() {
    let desk = desk();
    fs::write(desk.path(TEST), "\u{feff}a\r\nb\r\n").unwrap();
    fs::set_permissions(desk.path(TEST), fs::Permissions::from_mode(0o640)).unwrap();
    let server = Server::start(&desk, &format!("--tools tools {TEST}"));
    let first = server.file_where(|_| true);
    assert_eq!((first.name.as_str(), first.text.as_deref()), (TEST, Ok("a\nb\n")));

    let Ok(Written::Done(second)) = server.write("a\nc\n", &first.version) else { panic!("not written") };
    assert_eq!(desk.read(TEST), "\u{feff}a\r\nc\r\n");
    assert_eq!(desk.path(TEST).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    server.file_where(|file| file.version == second);

    // As an editor saves.
    fs::write(desk.path("new"), "theirs\n").unwrap();
    fs::rename(desk.path("new"), desk.path(TEST)).unwrap();
    let Ok(Written::Conflict(theirs)) = server.write("mine\n", &second) else { panic!("no conflict") };
    assert_eq!((theirs.text.as_deref(), desk.read(TEST).as_str()), (Ok("theirs\n"), "theirs\n"));
    server.file_where(|file| *file == theirs);

    fs::remove_file(desk.path(TEST)).unwrap();
    let gone = server.file_where(|file| file.text.is_err());
    assert!(matches!(server.write("mine\n", &gone.version), Ok(Written::Done(_))));
    assert_eq!(desk.read(TEST), "mine\n");
}
