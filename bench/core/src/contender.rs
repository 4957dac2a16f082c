//! One of the two crates under measurement: building it, sizing it and starting it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Contender(PathBuf);

impl Contender {
    pub fn at(folder: &str) -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
    }

    fn cargo(&self, arguments: &str) -> String {
        let mut cargo = Command::new("cargo");
        cargo.args(arguments.split(' ')).current_dir(&self.0).env_remove("CARGO_TARGET_DIR");
        let output = cargo.stderr(Stdio::inherit()).output().expect("cargo runs");
        assert!(output.status.success(), "cargo {arguments} failed");
        String::from_utf8(output.stdout).expect("cargo writes UTF-8")
    }

    /// Built apart, so that the stdio binary has none of the HTTP one's features.
    pub fn build(&self) {
        self.cargo("build --quiet --release --bin hello");
        self.cargo("build --quiet --release --bin hello-http --features http");
    }

    pub fn clean_build(&self) -> [f64; 2] {
        self.cargo("fetch --quiet");
        _ = std::fs::remove_dir_all(self.0.join("target/clean"));
        crate::timed(|| {
            _ = self.cargo("build --quiet --release --bin hello --target-dir target/clean")
        })
    }

    /// Every crate that is compiled, macros and build scripts included, as `name vVERSION`.
    fn dependencies(&self) -> BTreeSet<String> {
        let tree = self.cargo("tree --quiet --edges no-dev --prefix none");
        tree.lines()
            .skip(1)
            .map(|line| line.split(" (").next().unwrap_or(line).to_owned())
            .collect()
    }

    pub fn dependency(&self, name: &str) -> String {
        self.dependencies()
            .into_iter()
            .find(|line| line.starts_with(&format!("{name} ")))
            .expect("it is a dependency")
    }

    /// The number of crates, and the binary's kilobytes.
    pub fn size(&self) -> [f64; 2] {
        let bytes = self.binary("hello").metadata().expect("it is built").len();
        [self.dependencies().len() as f64, (bytes / 1000) as f64]
    }

    pub fn start(&self, binary: &str, arguments: &[&str]) -> Child {
        Command::new(self.binary(binary))
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts")
    }

    fn binary(&self, name: &str) -> PathBuf {
        self.0.join("target/release").join(name)
    }
}
