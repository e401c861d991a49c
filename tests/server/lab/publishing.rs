//! The leaderboard's pages, live and as a static site.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs,
    path::Path,
};

use serde_json::json;

use super::{Desk, printed, row};
use crate::{
    harness::{Server, has, text},
    llm::first_legal,
    stand_in::StandIn,
};

const ONE_PLY: &str = "jev:code-only,depth=1";

fn links_of(page: &str) -> Vec<String> {
    let link = |rest: &str| rest.split('"').next().map(|link| link.replace("&amp;", "&"));
    page.split(" href=\"").skip(1).filter_map(link).collect()
}

/// Every file to which the index leads, however indirectly, with what it holds.
fn crawl(site: &Path) -> BTreeMap<std::path::PathBuf, String> {
    let mut files = BTreeMap::new();
    let mut waiting = vec![site.join("index.html")];
    while let Some(path) = waiting.pop() {
        let path = path.canonicalize().unwrap_or_else(|_| panic!("a link leads to {}", path.display()));
        if let Entry::Vacant(unread) = files.entry(path.clone()) {
            let page = fs::read_to_string(&path).expect("a file");
            let links = links_of(&page);
            let others =
                links.iter().filter_map(|link| link.split('#').next()).filter(|link| !link.is_empty());
            waiting.extend(others.map(|link| path.with_file_name(link)));
            unread.insert(page);
        }
    }
    files
}

fn game_pages(desk: &Desk) -> usize {
    fs::read_dir(desk.0.path().join("site/games")).map_or(0, Iterator::count)
}

#[test]
fn every_address_of_a_site_keeps_its_meaning_in_the_next() {
    let desk = Desk::new();
    let first = desk.json(&format!("match {ONE_PLY},name=nova sparring:7 --games 2"));
    desk.json(&format!("match {ONE_PLY},name=../<b>é sparring:8 --games 2"));
    desk.json("leaderboard --html site");
    let before = crawl(&desk.0.path().join("site"));
    let for_the_operator = "computer-chess rate ";
    assert!(text(&row(&desk.json("leaderboard"), "nova")["command"]).starts_with(for_the_operator));
    assert!(!desk.read("site/index.html").contains(for_the_operator));

    desk.json("match jev:code-only,depth=2,name=nova sparring:9 --games 2");
    desk.json(&format!("runs resume {} --games 4", text(&first["id"])));
    desk.json("players rename nova star");
    desk.json("leaderboard --html site");
    crawl(&desk.0.path().join("site"));

    let moves = |page: &str| Vec::from_iter(page.split("data-uci=").skip(1).map(|rest| rest[..6].to_owned()));
    for (path, then) in &before {
        assert_eq!(moves(&fs::read_to_string(path).expect("the same file")), moves(then), "{path:?}");
        assert!(!then.contains("<b>") || path.extension().is_some_and(|ending| ending != "html"));
    }
    assert!(desk.read("site/players/nova/index.html").contains("url=../../players/star/index.html"));
    assert!(desk.read("site/players/star/index.html").contains("--games 4"));
    assert_eq!(game_pages(&desk), 8);
}

#[test]
fn a_site_says_how_it_was_made_and_offers_its_table_and_games() {
    let desk = Desk::new();
    desk.json(&format!("match {ONE_PLY},name=nova sparring:7 --games 4 --seed 5"));
    desk.json("players rename nova star");
    let board = desk.json("leaderboard --html site");
    let index = desk.read("site/index.html");
    for words in
        [text(&board["date"]), env!("CARGO_PKG_VERSION"), "named openings", "scores half", "--seed 5"]
    {
        assert!(index.contains(words), "{words}");
    }
    assert_eq!(desk.read("site/downloads/table.csv"), printed(&mut desk.command("leaderboard --csv")));
    assert_eq!(desk.read("site/downloads/table.json").parse::<serde_json::Value>().expect("JSON"), board);
    let row = super::row(&board, "star");
    has(
        &desk.json("report site/downloads/games.pgn --player star"),
        json!({"games": 4, "wins": row["wins"], "losses": row["losses"]}),
    );
}

#[test]
fn the_live_table_leads_to_each_player_and_game() {
    let server = Server::start();
    let desk = Desk::new();
    let data = server.data_dir_flag();
    desk.json(&format!("match {ONE_PLY},name=a/b sparring:7 --games 2 --max-plies 20 {data}"));
    let page = |path: &str| {
        let reply = server.viewer.get(path);
        assert_eq!(reply.status, 200, "{path}");
        reply.text
    };
    let links = |path: &str, start: &str| {
        Vec::from_iter(links_of(&page(path)).into_iter().filter(|link| link.starts_with(start)))
    };
    let pool = links("/leaderboard", "/leaderboard?pool=max").remove(0);
    let player = links(&pool, "/players/a-b").remove(0);
    let games = links(&player, "/games/");
    assert_eq!(games, links("/players/a%2Fb", "/games/"));
    assert_eq!(games.iter().filter(|game| page(game).contains("a/b")).count(), 2);
    let downloads: Vec<_> = links(&player, "/leaderboard/").iter().map(|link| page(link)).collect();
    assert!(downloads[0].contains("\na/b,") && downloads[1].contains("\"games\":2"));
    assert_eq!(downloads[2].matches(" \"a/b\"]").count(), 2);
    assert_eq!(server.viewer.get("/players/nobody").status, 404);
}

#[test]
fn a_long_thought_has_a_file_of_its_own() {
    let thought = "<i>Hmm.</i> ".repeat(2000);
    let service = StandIn::start(move |asked| {
        let mut answer = first_legal(asked);
        answer["choices"][0]["message"]["reasoning"] = thought.clone().into();
        answer
    });
    let desk = Desk::new();
    let model = format!("llm:openai/stand-in,base_url={},prompt=legal", service.url);
    desk.json(&format!("match {model} sparring:0 --games 2 --max-plies 20"));
    desk.json("leaderboard --pool max-plies-20 --html site");
    let pages = crawl(&desk.0.path().join("site"));
    let (path, page) = pages.iter().find(|(_, page)| page.contains("data-text=")).expect("a game");
    assert!(!page.contains("Hmm."));
    let address =
        page.split("data-text=\"").nth(1).and_then(|rest| rest.split('"').next()).expect("an address");
    let apart = fs::read_to_string(path.with_file_name(address)).expect("the thought");
    assert_eq!(apart.matches("&lt;i&gt;Hmm.").count(), 2000);
}

#[test]
fn a_site_replaces_only_a_site_of_its_own_pool() {
    let desk = Desk::new();
    let run = desk.json("match sparring:0 sparring:1 --games 2");
    desk.json("match sparring:0 sparring:1 --games 2 --max-plies 10");
    desk.write("index.html", "mine");
    assert!(desk.refused("leaderboard --html .").contains("not ours"));
    assert_eq!(desk.read("index.html"), "mine");
    desk.json("leaderboard --html site");
    assert!(desk.refused("leaderboard --html site --pool max-plies-10").contains("the pool standard"));
    assert_eq!(game_pages(&desk), 2);
    desk.json(&format!("runs remove {}", text(&run["id"])));
    desk.json("leaderboard --html site");
    assert_eq!(game_pages(&desk), 0);
}

#[test]
fn a_site_that_cannot_be_written_whole_leaves_the_old_one() {
    let desk = Desk::new();
    desk.json("match sparring:0 sparring:1 --games 2 --data-dir data");
    desk.json("leaderboard --html site --data-dir data");
    let before = crawl(&desk.0.path().join("site"));
    desk.json("match sparring:0 sparring:2 --games 2 --data-dir data");

    // No file may grow past 32 KiB, which is less than the site's style sheet.
    let script = format!(
        "trap '' XFSZ; ulimit -f 64; exec {} leaderboard --html site --data-dir data",
        env!("CARGO_BIN_EXE_computer-chess")
    );
    let output =
        std::process::Command::new("sh").args(["-c", &script]).current_dir(desk.0.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    assert!(crawl(&desk.0.path().join("site")) == before);
}

#[test]
fn a_site_is_not_replaced_from_another_data_folder() {
    let desk = Desk::new();
    desk.json("match jev:code-only sparring:0 --games 2");
    desk.json("match sparring:2 sparring:0 --games 2 --data-dir colleague");
    desk.json("import colleague");
    desk.json("leaderboard --html site");
    let published = desk.read("site/index.html");
    desk.json("match jev:code-only sparring:1 --games 2 --data-dir other");
    for folder in ["other", "absent", "colleague"] {
        assert!(desk.refused(&format!("leaderboard --html site --data-dir {folder}")).contains("--data-dir"));
        assert_eq!(desk.read("site/index.html"), published);
    }
}
