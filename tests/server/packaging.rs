//! What the binary carries, and what a package adds.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{binary, items};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn printed(command: &mut Command) -> String {
    let output = command.output().expect("a program");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

/// It changes with the search, and the ladder must then be measured again.
const SEARCH_SIGNATURE: u64 = 706_736;

#[test]
fn the_binary_writes_out_its_skill_and_spares_a_copy_that_is_there() {
    let folder = TempDir::new().unwrap();
    printed(binary(folder.path()).args(["skill", "skills"]));
    let written = folder.path().join("skills/computer-chess");
    printed(
        Command::new("diff")
            .args(["-r", "-x", "__pycache__"])
            .arg(format!("{ROOT}/skill/computer-chess"))
            .arg(&written),
    );
    fs::write(written.join("SKILL.md"), "mine").unwrap();
    assert!(!binary(folder.path()).args(["skill", "skills"]).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(written.join("SKILL.md")).unwrap(), "mine");
}

#[test]
fn completions_know_the_subcommands() {
    let folder = TempDir::new().unwrap();
    let script = printed(binary(folder.path()).args(["completions", "bash"]));
    let ask = "COMP_WORDS=(computer-chess ra); COMP_CWORD=1; $(complete -p computer-chess | grep -o '_computer[a-z_-]*') computer-chess ra; echo $COMPREPLY";
    fs::write(folder.path().join("try"), format!("{script}\n{ask}")).unwrap();
    assert_eq!(printed(Command::new("bash").arg(folder.path().join("try"))), "rate\n");
}

#[test]
fn the_benchmark_runs_every_part_and_the_search_signs_alike_each_time() {
    let folder = TempDir::new().unwrap();
    let report: Value =
        serde_json::from_str(&printed(binary(folder.path()).args(["bench", "--shrink", "50", "--json"])))
            .unwrap();
    let results = items(&report["results"]);
    let signatures: Vec<_> =
        results.iter().filter_map(|result| result["figures"]["signature"].as_u64()).collect();
    assert!(results.len() == 12 && signatures == [SEARCH_SIGNATURE; 2], "{report}");
}
