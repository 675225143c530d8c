//! `irpad serve`: the playground on loopback, and with `--tools`, the user's own programs behind it.

mod api;
mod guard;
mod job;
mod open_file;
mod site;
mod tool_folder;
mod watching;
mod workspace;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use self::api::Server;
use self::guard::Secret;
use self::open_file::TestFile;
use self::site::Site;
use self::tool_folder::ToolFolder;
use crate::files::plain;
use crate::{process, runtime};

pub const DEFAULT_PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Serve {
    /// A test for the page to open, and to write back on Ctrl+S
    #[arg(requires = "tools")]
    file: Option<PathBuf>,
    /// Let the page run the programs in this folder, such as an LLVM build's bin
    #[arg(long, value_name = "DIR")]
    tools: Option<PathBuf>,
    /// End a program that takes longer, and its children
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "tools")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Serve the playground that was built into this folder, and not the one inside irpad
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
}

impl Serve {
    pub fn run(self) -> Result<u8, String> {
        let site = self.site.as_deref().map_or_else(Site::built_in, Site::read)?;
        let tools = self.tools.as_deref().map(ToolFolder::open).transpose()?;
        let file = self.file.as_deref().map(TestFile::open).transpose()?;
        let listener = runtime::block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)));
        let (port, listener) =
            listener.and_then(|it| Ok((it.local_addr()?.port(), it))).map_err(|error| {
                format!("cannot listen on port {}: {}; choose another with --port", self.port, plain(error))
            })?;

        let (mut routes, mut address) = (site.routes(), address(port));
        if let Some(tools) = tools {
            let secret = Secret::new()?;
            address += &format!("?tools={secret}");
            let server = Arc::new(Server::new(tools, file, Duration::from_secs(self.timeout.into())));
            watching::start(&server)?;
            routes = guard::protect(routes, api::routes(server), secret);
        }
        process::print(format!("The playground is at {address} (Ctrl+C stops it)\n").as_bytes());
        // Otherwise the end of an answer may wait for the browser to acknowledge its start.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        runtime::block_on(async { axum::serve(listener, routes).await })
            .map_err(|error| error.to_string())?;
        Ok(0)
    }
}

pub fn address(port: u16) -> String {
    format!("http://{}:{port}/", Ipv4Addr::LOCALHOST)
}
