//! Puts the target's PDFium library, and its licences, where the crate embeds them from.

use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WHEELS: &str = "pdfium-wheels.txt";

fn main() -> ExitCode {
    for input in [WHEELS, "src"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=PDFIUM_LIB_PATH");
    match prepare() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!(
                "Could not get PDFium: {error}\nEither install Python's pip, with which the build \
                 downloads it, or set PDFIUM_LIB_PATH to a PDFium library of build 8179 or later."
            );
            ExitCode::FAILURE
        }
    }
}

fn prepare() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (library, licences) = match env::var_os("PDFIUM_LIB_PATH") {
        Some(path) => (fs::read(path)?, String::new()),
        None => unpack(&wheel(&out)?)?,
    };
    // Pages depend on both, so this names the format of the cache and of the workers' messages.
    let mut build = Xxh3::new();
    build.update(&library);
    hash_tree(Path::new("src"), &mut build)?;
    println!("cargo::rustc-env=MCP_PDF_BUILD={:016x}", build.digest());
    println!("cargo::rustc-env=PDFIUM_HASH={:016x}", xxh3_64(&library));
    fs::write(out.join("pdfium"), library)?;
    Ok(fs::write(out.join("pdfium-licences.txt"), licences)?)
}

fn hash_tree(path: &Path, hash: &mut Xxh3) -> io::Result<()> {
    if path.is_file() {
        hash.update(&fs::read(path)?);
        return Ok(());
    }
    entries(path)?.iter().try_for_each(|entry| hash_tree(entry, hash))
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn platform() -> Result<&'static str> {
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}"));
    Ok(match (&*target("OS")?, &*target("ARCH")?, target("ENV")? == "musl") {
        ("linux", "x86_64", false) => "manylinux_2_17_x86_64",
        ("linux", "aarch64", false) => "manylinux_2_17_aarch64",
        ("linux", "x86_64", true) => "musllinux_1_2_x86_64",
        ("linux", "aarch64", true) => "musllinux_1_2_aarch64",
        ("macos", "x86_64", _) => "macosx_13_0_x86_64",
        ("macos", "aarch64", _) => "macosx_13_0_arm64",
        ("windows", "x86_64", _) => "win_amd64",
        ("windows", "aarch64", _) => "win_arm64",
        (os, arch, _) => return Err(format!("no wheel is pinned for {os} on {arch}").into()),
    })
}

/// The target's wheel, downloaded unless an earlier build left it.
fn wheel(out: &Path) -> Result<PathBuf> {
    let folder = out.join(format!("wheel-{:x}", xxh3_64(&fs::read(WHEELS)?)));
    if !folder.exists() {
        let partial = out.join("download");
        download(&partial)?;
        fs::rename(partial, &folder)?;
    }
    Ok(entries(&folder)?.pop().ok_or("pip downloaded nothing")?)
}

fn download(folder: &Path) -> Result<()> {
    let pips: [&[&str]; 4] =
        [&["python3", "-m", "pip"], &["python", "-m", "pip"], &["pip3"], &["pip"]];
    let command = |pip: &[&str]| {
        let mut command = Command::new(pip[0]);
        command.args(&pip[1..]);
        command
    };
    let works = |pip: &&[&str]| command(pip).arg("-V").output().is_ok_and(|o| o.status.success());
    let output = command(pips.into_iter().find(works).ok_or("pip was not found")?)
        .args(["download", "--no-deps", "--only-binary", ":all:", "--require-hashes"])
        .args(["--platform", platform()?, "-r", WHEELS, "-d"])
        .arg(folder)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(())
}

/// The library in a wheel, and the text of its licences.
fn unpack(wheel: &Path) -> Result<(Vec<u8>, String)> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    let (mut library, mut licences) = (Vec::new(), String::new());
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let (name, mut bytes) = (entry.name().to_owned(), Vec::new());
        entry.read_to_end(&mut bytes)?;
        if ["pdfium.so", "pdfium.dylib", "pdfium.dll"].iter().any(|end| name.ends_with(end)) {
            library = bytes;
        } else if let Some((_, part)) = name.split_once("/BUILD_LICENSES/") {
            licences +=
                &format!("==== PDFium: {part} ====\n\n{}\n", String::from_utf8_lossy(&bytes));
        }
    }
    if library.is_empty() {
        return Err("the wheel holds no PDFium library".into());
    }
    Ok((library, licences))
}
