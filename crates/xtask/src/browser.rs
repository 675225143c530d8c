//! The browsers for the scripts that drive the built site.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::process::{Run, command};
use crate::site;

struct Browser {
    /// The variable that names it, to this task and to the scripts.
    setting: &'static str,
    /// The first is also Debian's package.
    programs: &'static [&'static str],
    download: fn() -> Result<PathBuf>,
}

const BROWSERS: [Browser; 2] = [
    Browser {
        setting: "IRPAD_CHROMIUM",
        programs: &["chromium", "chromium-browser", "google-chrome"],
        download: download_chromium,
    },
    Browser { setting: "IRPAD_FIREFOX", programs: &["firefox-esr", "firefox"], download: download_firefox },
];

/// Builds the site, then runs a script of `package.json` on it.
pub fn run_script(name: &str) -> Result<()> {
    site::build()?;
    let mut npm = command("npm");
    for browser in BROWSERS {
        let Browser { setting, programs, .. } = browser;
        let found = env::var_os(setting).map(PathBuf::from).or_else(|| browser.on_path());
        let advice = || {
            format!(
                "a browser is needed: run `sudo apt-get install {}`, or set {setting} to one",
                programs[0]
            )
        };
        npm.env(setting, found.map_or_else(|| browser.install(), Ok).with_context(advice)?);
    }
    npm.args(["run", name]).run()
}

impl Browser {
    fn on_path(&self) -> Option<PathBuf> {
        self.programs.iter().find_map(|name| which::which(name).ok())
    }

    fn install(&self) -> Result<PathBuf> {
        // Debian's package brings the libraries that a bare system lacks, but only root may install it.
        let is_debian =
            std::fs::read_to_string("/etc/os-release").is_ok_and(|text| text.contains("\nID=debian\n"));
        if !is_debian || command("id").arg("-u").read()?.trim() != "0" {
            return (self.download)();
        }
        command("apt-get").arg("update").run()?;
        command("apt-get").args(["install", "--yes", "--no-install-recommends", self.programs[0]]).run()?;
        self.on_path().context("the package has no such program")
    }
}

fn download_chromium() -> Result<PathBuf> {
    command("npx").args(["playwright", "install", "--no-shell", "chromium"]).run()?;
    let location = "require('@playwright/test').chromium.executablePath()";
    Ok(command("node").args(["--print", location]).read()?.trim().into())
}

fn download_firefox() -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("there is no cache folder: set XDG_CACHE_HOME")?.join("irpad");
    let mut install = command("npx");
    install
        .args(["@puppeteer/browsers", "install", "firefox@stable", "--format={{path}}", "--path"])
        .arg(cache);
    Ok(install.read()?.trim().into())
}
