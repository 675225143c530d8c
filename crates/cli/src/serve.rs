//! `irpad serve`: the playground, from files that are a part of the program. No request reaches the disk.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use crate::files::plain;
use crate::process;

/// Each file's path from the top of the site, and its bytes.
type Site = &'static [(&'static str, &'static [u8])];

const SITE: Site = include!(concat!(env!("OUT_DIR"), "/site.rs"));
pub const DEFAULT_PORT: u16 = 8080;
/// Browsers send the cookies of every other server on loopback too.
const MAX_REQUEST_BYTES: u64 = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
}

impl Serve {
    pub fn run(self) -> Result<u8, String> {
        if SITE.is_empty() {
            return Err(
                "this irpad was built without the playground; install it again with `--features site`, \
                        or run `cargo xtask serve` in a checkout"
                    .into(),
            );
        }
        let (listener, port) = listen(self.port).map_err(|error| {
            format!("cannot listen on port {}: {}; choose another with --port", self.port, plain(error))
        })?;
        process::print(format!("The playground is at {} (Ctrl+C stops it)\n", address(port)).as_bytes());
        serve(&listener, SITE);
        Ok(0)
    }
}

pub fn address(port: u16) -> String {
    format!("http://{}:{port}/", Ipv4Addr::LOCALHOST)
}

fn listen(port: u16) -> io::Result<(TcpListener, u16)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = listener.local_addr()?.port();
    Ok((listener, port))
}

/// A browser opens connections ahead of need and leaves them silent, so each has a thread.
fn serve(listener: &TcpListener, site: Site) {
    for stream in listener.incoming().flatten() {
        // Whatever goes wrong with one request, its client sees the connection close.
        _ = thread::Builder::new().spawn(move || answer(&stream, site));
    }
}

fn answer(mut stream: &TcpStream, site: Site) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).split(b'\n').map_while(Result::ok);
    let Some(request) = lines.next() else { return Ok(()) };
    // Closing with headers unread would reset the connection, and cut the answer short.
    lines.find(|header| header.trim_ascii().is_empty());

    let request = String::from_utf8_lossy(&request);
    let (method, target) = request.split_once(" /").unwrap_or_default();
    let path = target.split([' ', '?']).next().filter(|path| !path.is_empty()).unwrap_or("index.html");
    let (status, kind, body): (_, _, &[u8]) = match site.iter().find(|file| file.0 == path) {
        _ if !matches!(method, "GET" | "HEAD") => ("405 Method Not Allowed", media_type(".txt"), b""),
        Some(&(name, bytes)) => ("200 OK", media_type(name), bytes),
        None => ("404 Not Found", media_type(".txt"), b"The playground has no such file.\n"),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\n\
         Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(if method == "HEAD" { b"" } else { body })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "ll" | "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "webmanifest" => "application/manifest+json",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sites_files_are_served_and_only_on_loopback() {
        let (listener, port) = listen(0).unwrap();
        assert!(listener.local_addr().unwrap().ip().is_loopback());
        thread::spawn(move || serve(&listener, &[("index.html", b"<p>"), ("build/a.wasm", b"\0asm")]));
        let connect = || TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        let _silent = connect();
        for (request, status, kind, body) in [
            ("GET /", "200", "text/html", "<p>"),
            ("GET /?a=b", "200", "text/html", "<p>"),
            ("GET /build/a.wasm", "200", "application/wasm", "\0asm"),
            ("HEAD /build/a.wasm", "200", "application/wasm", ""),
            ("GET /build/", "404", "text/plain", "The playground has no such file.\n"),
            ("GET /Cargo.toml", "404", "text/plain", "The playground has no such file.\n"),
            ("GET /../index.html", "404", "text/plain", "The playground has no such file.\n"),
            ("PUT /index.html", "405", "text/plain", ""),
            ("nonsense", "405", "text/plain", ""),
        ] {
            let mut stream = connect();
            write!(stream, "{request} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            let answer = io::read_to_string(stream).unwrap();
            assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")), "{request}: {answer}");
            assert!(answer.contains(&format!("Content-Type: {kind}")), "{request}: {answer}");
            assert_eq!(answer.split_once("\r\n\r\n").unwrap().1, body, "{request}");
        }
    }
}
