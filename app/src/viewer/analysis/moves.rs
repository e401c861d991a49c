//! The tree of moves, and the ways to walk and to change it.

use game::{
    Refusal,
    pgn::{NodeId, Part, Tree},
};
use leptos::{ev, html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, SubmitEvent};

use super::{Study, keeping::Saved};
use crate::viewer::{
    board::Hand,
    browser::{on_mount, single_click},
    panels::{
        icons::{self, IconButton},
        is_meant_elsewhere, looks_like_fen,
    },
    scope::Scoped,
    words,
};

/// How many characters of a comment the list shows. The whole comment of the move on the board is shown below it.
const LONGEST_GIST: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Item {
    node: NodeId,
    preface: String,
    text: String,
    gist: String,
    depth: usize,
    begins_a_row: bool,
}

fn items(tree: &Tree) -> Vec<Item> {
    let mut items = Vec::<Item>::new();
    let mut depth = 0;
    let mut begins_a_row = false;
    let mut opening = "";
    for part in tree.parts() {
        match part {
            // The main line's own variations have rows of their own, and deeper ones brackets.
            Part::VariationBegins => {
                depth += 1;
                begins_a_row = depth == 1;
                opening = if begins_a_row { "" } else { "(" };
            }
            Part::VariationEnds => {
                depth -= 1;
                begins_a_row = depth == 0;
                if depth > 0
                    && let Some(last) = items.last_mut()
                {
                    last.text.push(')');
                }
            }
            Part::Move { node, needs_number } => {
                let text = format!("{opening}{}{}", tree.move_text(node, needs_number), tree[node].marks());
                let preface = prose(&tree[node].preface);
                items.push(Item {
                    node,
                    preface,
                    text,
                    gist: gist(&tree[node].comment),
                    depth,
                    begins_a_row,
                });
                begins_a_row = false;
                opening = "";
            }
        }
    }
    items
}

/// A comment without its commands, such as `[%clk 0:01:00]`.
fn prose(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let first = parts.next().unwrap_or_default();
    let rest: String = parts.filter_map(|part| Some(part.split_once(']')?.1)).collect();
    format!("{first}{rest}").trim().into()
}

fn gist(comment: &str) -> String {
    let prose = prose(comment);
    let mut symbols = prose.chars();
    symbols.by_ref().take(LONGEST_GIST).collect::<String>()
        + if symbols.next().is_some() { "…" } else { "" }
}

#[component]
pub fn MoveTree(study: Study) -> impl IntoView {
    let list = NodeRef::<Div>::new();
    let item = move |Item { node, preface, text, gist, depth, begins_a_row }| {
        view! {
            <span class="row-break" hidden=!begins_a_row></span>
            <bdi class="gist preface">{preface}</bdi>
            <button class="node" class:aside={depth > 0} tabindex="-1" data-node=node.to_string() on:click=move |_| study.go(|_, _| Some(node))>{text}</button>
            <bdi class="gist">{gist}</bdi>
        }
    };
    Effect::new(move || {
        study.tree.track();
        let current = study.at.get();
        request_animation_frame(move || _ = show_current(list, current));
    });
    view! {
        <div class="tree" node_ref=list tabindex="0" role="region" aria-label="Moves">
            <For each=move || items(&study.tree.read()) key=Clone::clone children=item />
        </div>
        <textarea
            class="comment"
            aria-label="Comment on this move"
            placeholder="Comment on this move"
            dir="auto"
            prop:value=move || study.tree.read()[study.at.get()].comment.clone()
            on:input=move |event| study.tree.write().node_mut(study.at.get()).comment = event_target_value(&event)
        ></textarea>
    }
}

/// Marks the move, and scrolls the list but never the page. It is done by hand, so that a step costs the same in a
/// tree of any size.
fn show_current(list: NodeRef<Div>, node: NodeId) -> Option<()> {
    let list = list.get_untracked()?;
    if let Some(last) = list.query_selector("[aria-current]").ok()? {
        last.remove_attribute("aria-current").ok()?;
    }
    let Some(current) = list.query_selector(&format!("[data-node='{node}']")).ok()? else {
        list.set_scroll_top(0);
        return None;
    };
    current.set_attribute("aria-current", "step").ok()?;
    list.set_scroll_top(current.dyn_into::<HtmlElement>().ok()?.offset_top() - list.client_height() / 2);
    Some(())
}

type TreeStep = fn(&Tree, NodeId) -> Option<NodeId>;

const FIRST: TreeStep = |_, _| Some(NodeId::default());
const BACK: TreeStep = |tree, at| tree.parent(at);
const FORWARD: TreeStep = |tree, at| tree.onwards(at).nth(1);
const LAST: TreeStep = |tree, at| tree.onwards(at).last();
const NEXT_MISTAKE: TreeStep = |tree, at| {
    tree.onwards(at)
        .skip(1)
        .chain(tree.onwards(NodeId::default()))
        .find(|&node| tree[node].glyphs.iter().any(|glyph| glyph.is_mistake()))
};

/// Another move in the same position as `at`, `offset` places from it among the variations.
fn sibling(tree: &Tree, at: NodeId, offset: isize) -> Option<NodeId> {
    let siblings = &tree[tree.parent(at)?].children;
    siblings.get(siblings.iter().position(|&node| node == at)?.checked_add_signed(offset)?).copied()
}

#[component]
pub fn Steps(study: Study, hand: Hand) -> impl IntoView {
    let go =
        move |step: TreeStep| study.go(|tree, at| step(tree, at).filter(|_| study.exercise.get().is_none()));
    let flip = move || study.is_flipped.update(|is_flipped| *is_flipped = !*is_flipped);
    on_mount(move || {
        window_event_listener(ev::keydown, move |event| {
            match event.key().as_str() {
                "Escape" => return hand.let_go(),
                _ if is_meant_elsewhere(&event) => return,
                "ArrowLeft" => go(BACK),
                "ArrowRight" => go(FORWARD),
                "ArrowUp" => go(|tree, at| sibling(tree, at, -1)),
                "ArrowDown" => go(|tree, at| sibling(tree, at, 1)),
                "Home" => go(FIRST),
                "End" => go(LAST),
                "m" => go(NEXT_MISTAKE),
                "f" => flip(),
                _ => return,
            }
            event.prevent_default();
        });
    });

    let button = move |(icon, label, step): (&'static str, &'static str, TreeStep)| {
        let is_spent = move || {
            (study.exercise.get().is_some()
                || step(&study.tree.read(), study.at.get()).is_none_or(|node| node == study.at.get()))
            .to_string()
        };
        view! { <IconButton icon label attr:aria-disabled=is_spent on:click=move |_| go(step) /> }
    };
    let is_spent =
        |trees: RwSignal<Vec<Saved>>| move || study.exercise.get().is_some() || trees.read().is_empty();
    let steps = [
        (icons::FIRST, "First position", FIRST),
        (icons::BACK, "Previous move", BACK),
        (icons::FORWARD, "Next move", FORWARD),
        (icons::LAST, "End of the line", LAST),
    ];
    view! {
        <div class="navigation" role="group" aria-label="View">
            {Vec::from(steps.map(button))}
            <IconButton icon=icons::FLIP label="Flip board" on:click=move |_| flip() />
            <IconButton icon=icons::UNDO label="Undo" attr:disabled=is_spent(study.earlier) on:click=move |_| study.undo() />
            <IconButton icon=icons::REDO label="Redo" attr:disabled=is_spent(study.undone) on:click=move |_| study.redo() />
        </div>
    }
}

#[component]
pub fn Edits(study: Study, hand: Hand) -> impl IntoView {
    let typed = Scoped::<String>::new(study.place);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let text = typed.get();
        let outcome = match looks_like_fen(&text) {
            true => study.load_text(&text),
            false => hand.enter(&text).map_err(|error| words::refusal(&Refusal::Move(error).into())),
        };
        if let Err(fault) = outcome {
            study.complain(&fault);
        }
    };
    let delete = move || {
        study.keep_for_undo();
        let deleted = study.tree.read().move_text(study.at.get(), true);
        let before = study.tree.write().delete(study.at.get());
        study.at.set(before);
        study.mention(&format!("Deleted from {deleted} on. Undo brings it back."));
    };
    let promote = move |_| {
        study.keep_for_undo();
        study.tree.write().promote(study.at.get());
    };
    let is_fixed = move || study.exercise.get().is_some();
    view! {
        <form class="edits" on:submit=submit>
            <input aria-label="Type a move" placeholder="Type a move" autocomplete="off" autocapitalize="off" spellcheck="false"
                prop:value=move || typed.get() on:input=move |event| typed.set(event_target_value(&event)) />
            <button type="button" title="Put this variation in the place of the line that it leaves"
                disabled=move || is_fixed() || study.tree.read().variation_of(study.at.get()).is_none()
                on:click=promote>"Promote"</button>
            <button type="button" class="danger" title="Delete this move, and all that follows it"
                disabled=move || is_fixed() || study.at.get() == NodeId::default() on:click=single_click(delete)>"Delete"</button>
        </form>
    }
}
