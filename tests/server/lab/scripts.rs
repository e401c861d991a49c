//! Shell scripts as players.

use std::{fs, os::unix::fs::PermissionsExt};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Desk, printed, row};
use crate::harness::{eventually, has, text};

const FIRST_LEGAL: &str = r#"sed -n 's/^Your legal moves: \([^,]*\).*/Final answer: \1/p'"#;
/// Starts two processes that would outlive it, one of them in a session of its own, and notes their ids and its own.
const FORKS: &str = r#"sleep 600 & echo $! >> "$DESK/ids"
setsid sleep 600 & echo $! >> "$DESK/ids"
echo $$ >> "$DESK/ids""#;
const SHORT_MATCH: &str = "match cmd:./bot,prompt=legal sparring:0 --games 2 --max-plies 12";

fn desk_with(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("bot", format!("#!/bin/sh\nDESK='{}'\n{script}\n", desk.0.path().display()));
    fs::set_permissions(desk.0.path().join("bot"), fs::Permissions::from_mode(0o755)).expect("a script");
    desk
}

fn stopped(desk: &Desk, line: &str) -> Value {
    let output =
        desk.command(line).arg("--json").env("SOME_API_KEY", "sk-0123456789").output().expect("the binary");
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    serde_json::from_slice(&output.stdout).expect("a report")
}

#[track_caller]
fn await_end_of_all(desk: &Desk) {
    let ids = desk.read("ids");
    assert!(ids.lines().count() >= 3, "{ids}");
    // A process that has ended has no command line, even before it is reaped.
    let has_ended = |id| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
    eventually("the end of every process", || ids.lines().all(has_ended).then_some(()));
}

#[test]
fn a_script_is_rated_and_its_cost_is_unknown() {
    let desk = desk_with(FIRST_LEGAL);
    let report = desk.json("rate cmd:bot,prompt=legal,name=First --games 2 --start 0");
    has(&report, json!({"games": 2, "conduct": {"a": {"unreadable": 0, "usage": {"cost_usd": null}}}}));
    has(
        row(&desk.json("leaderboard"), "First"),
        json!({"games": 2, "cost_per_game": null, "legal_share": 1.0}),
    );
    assert!(!text(&row(&desk.json("leaderboard"), "First")["command"]).contains("--budget"));
    assert!(desk.refused("rate cmd:bot --budget 5").contains("is unknown"));
}

#[test]
fn each_try_has_an_empty_folder_no_shell_and_the_refusals_so_far() {
    let script = format!(
        r#"question=$(cat)
echo "[$(ls -A)] $1 [$CHESS_ACCESS_TOKEN]" >> "$DESK/seen"
touch litter
case "$question" in *"You answered:"*"Ke5"*"not legal"*) echo "$question" | {FIRST_LEGAL};; *) echo Ke5;; esac"#
    );
    let desk = desk_with(&script);
    let line = SHORT_MATCH.replace("legal", "legal,arg=$HOME;*");
    let report = desk.json_with(&line, &[("CHESS_ACCESS_TOKEN", "open-sesame")]);
    has(&report["conduct"]["a"], json!({"moves": 4, "illegal": 4}));
    assert_eq!(desk.read("seen"), "[] $HOME;* []\n".repeat(8));

    let moves = printed(&mut desk.command(&format!("export {}", text(&report["id"]))));
    assert!(moves.contains("Your legal moves") && moves.contains("Ke5 is not legal"), "{moves}");
}

#[test]
fn a_failure_is_no_loss_shows_its_stderr_and_can_be_resumed_from_another_folder() {
    let desk = desk_with(&format!(
        r#"[ -e "$DESK/mended" ] || {{ echo "no credit for $SOME_API_KEY" >&2; echo e4; exit 3; }}
{FIRST_LEGAL}"#
    ));
    let report = stopped(&desk, SHORT_MATCH);
    has(&report, json!({"games": 0, "complete": false}));
    assert!(
        text(&report["stopped"]).ends_with("exit status: 3; its stderr: no credit for [key]"),
        "{report}"
    );

    desk.write("mended", "");
    let mut resume = desk.command(&format!("runs resume {} --json", text(&report["id"])));
    resume.current_dir("/");
    has(&serde_json::from_str(&printed(&mut resume)).unwrap(), json!({"games": 2, "complete": true}));
}

#[test]
fn a_program_that_cannot_start_is_refused_with_the_cause() {
    let desk = Desk::new();
    desk.write("bot", "#!/bin/sh\necho e4\n");
    assert!(desk.refused("rate cmd:./bot").contains("chmod +x"));
    assert!(desk.refused("rate cmd:./absent").contains("no such program"));
}

#[test]
fn a_script_that_forks_or_floods_leaves_nothing_running() {
    let forker = desk_with(&format!("{FORKS}\n{FIRST_LEGAL}"));
    has(&forker.json(SHORT_MATCH)["conduct"]["a"], json!({"moves": 4}));
    await_end_of_all(&forker);

    let flooder = desk_with(&format!("{FORKS}\nyes"));
    has(&flooder.json(SHORT_MATCH)["conduct"]["a"], json!({"cut_off": 6, "forfeits": {"out_of_tries": 2}}));
    await_end_of_all(&flooder);
}

#[test]
fn a_script_that_hangs_loses_only_by_a_deadline_and_leaves_nothing_running() {
    let desk = desk_with(&format!("{FORKS}\nsleep 600"));
    let late = desk.json(&format!("{SHORT_MATCH} --deadline 2"));
    has(&late["conduct"]["a"], json!({"forfeits": {"missed_deadline": 2}, "usage": {"cost_usd": null}}));
    await_end_of_all(&desk);

    let report = stopped(&desk, &SHORT_MATCH.replace("legal", "legal,timeout=1"));
    assert!(report["games"] == 0 && text(&report["stopped"]).contains("timeout of 1 s"), "{report}");
    await_end_of_all(&desk);
}

#[test]
fn ctrl_c_ends_a_script_that_hangs() {
    let desk = desk_with(&format!("{FORKS}\nsleep 600"));
    let run = desk.begin(&format!("{SHORT_MATCH} --concurrency 1"), "Run ");
    eventually("the script", || (desk.read("ids").lines().count() == 3).then_some(()));
    run.signal(Signal::INT);
    run.hear("Waiting for the answers");
    run.signal(Signal::INT);
    assert_eq!(run.end().0, Some(130));
    await_end_of_all(&desk);
}

#[test]
fn an_interpreters_script_is_part_of_the_player_and_its_colours_are_not_of_the_reply() {
    let desk = Desk::new();
    let line = "match cmd:sh,arg=bot.sh,dir=.,prompt=legal sparring:0 --max-plies 10 --resume --games";
    desk.write("bot.sh", format!(r#"printf '\033[1m%s\033[0m' "$({FIRST_LEGAL} | cut -d' ' -f3)""#));
    has(&desk.json(&format!("{line} 2"))["conduct"]["a"], json!({"moves": 2, "unreadable": 0}));
    desk.write("bot.sh", "echo e4");
    assert!(desk.refused(&format!("{line} 4")).contains("has changed"));
}

#[test]
fn an_unfinished_run_is_named_however_its_scripts_path_is_typed() {
    let desk = desk_with("sleep 600");
    let line = "rate cmd:./bot,timeout=0.1 --resume --pgn games.pgn";
    let output = desk.command(line).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).trim_end().ends_with("--pgn games.pgn"), "{output:?}");
    assert!(desk.refused(&line.replace("./bot", "bot")).contains("is unfinished"));
}
