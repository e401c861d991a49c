//! Compiles `frontend/` to WASM and leaves each program's files in `OUT_DIR`, for the binary to embed.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use anyhow::{Context, ensure};
use brotli::enc::BrotliEncoderParams;

const TARGET: &str = "wasm32-unknown-unknown";
/// Each one's package, and the name that it is served under.
const PROGRAMS: [(&str, &str); 2] = [("frontend", "viewer"), ("frontend-analysis", "analysis")];

/// How hard the WASM is worked on.
struct Effort {
    profile: &'static str,
    brotli_quality: i32,
}

const QUICK: Effort = Effort { profile: "wasm-quick", brotli_quality: 4 };
const SMALL: Effort = Effort { profile: "wasm-dist", brotli_quality: 11 };

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-env-changed=LEPTOS_OUTPUT_NAME");
    widen_main_stack()?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    // cargo-leptos builds the viewer itself.
    if env::var_os("LEPTOS_OUTPUT_NAME").is_some() {
        for (_, name) in PROGRAMS {
            for ending in [".js", "_bg.wasm", "_bg.wasm.br"] {
                fs::write(out_dir.join(format!("{name}{ending}")), [])?;
            }
        }
    } else {
        compile(&out_dir)?;
    }
    Ok(())
}

/// Windows gives the main thread 1 MiB, where Linux and macOS give it 8.
fn widen_main_stack() -> anyhow::Result<()> {
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let flag = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
    Ok(())
}

fn compile(out_dir: &Path) -> anyhow::Result<()> {
    for input in [
        "app/src",
        "app/Cargo.toml",
        "crates/game/src",
        "crates/jev/src",
        "crates/wire/src",
        "frontend",
        "Cargo.toml",
        "Cargo.lock",
    ] {
        println!("cargo::rerun-if-changed={input}");
    }
    // OUT_DIR is TARGET_DIR/[TRIPLE/]PROFILE/build/PACKAGE/out. The outer cargo holds the lock on its own folder, so the
    // inner one gets another, which check, test and release builds share.
    let levels = if env::var("TARGET")? == env::var("HOST")? { 4 } else { 5 };
    let target_dir =
        out_dir.ancestors().nth(levels).context("OUT_DIR is not inside a target folder")?.join("frontend");
    let is_dist = out_dir.ancestors().nth(3).is_some_and(|profile| profile.ends_with("dist"));
    let effort = if is_dist { &SMALL } else { &QUICK };

    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--target", TARGET, "--profile", effort.profile, "--target-dir"])
        .arg(&target_dir)
        .args(PROGRAMS.into_iter().flat_map(|(package, _)| ["--package", package]))
        // These are meant for the host's build, or for clippy.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "the viewer did not compile; if the target is missing, run: rustup target add {TARGET}"
    );

    let built = target_dir.join(TARGET).join(effort.profile);
    thread::scope(|scope| {
        let bindings = PROGRAMS.map(|(package, name)| {
            let wasm = built.join(package.replace('-', "_") + ".wasm");
            scope.spawn(move || bind(&wasm, name, out_dir, effort))
        });
        bindings.into_iter().try_for_each(|binding| binding.join().ok().context("wasm-bindgen panicked")?)
    })
}

fn bind(wasm: &Path, name: &str, out_dir: &Path, effort: &Effort) -> anyhow::Result<()> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out_dir)?;

    // Brotli takes too long to be left to the first request.
    let bound = out_dir.join(format!("{name}_bg.wasm"));
    let mut packed = fs::File::create(bound.with_extension("wasm.br"))?;
    let settings = BrotliEncoderParams { quality: effort.brotli_quality, ..Default::default() };
    brotli::BrotliCompress(&mut fs::File::open(bound)?, &mut packed, &settings)?;
    Ok(())
}
