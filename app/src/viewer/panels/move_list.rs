//! The moves, each with what was said and, after the end, what was thought.

use game::color_name;
use leptos::{html::Div, prelude::*};
use shakmaty::{Color, Position};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use wire::{Comparison, Recorded, Scene};

use super::remark;
use crate::viewer::{browser::on_resize, session::Session, words};

#[component]
pub fn MoveSheet(session: Session) -> impl IntoView {
    let sheet = NodeRef::<Div>::new();
    // The first move's number, and whether White's place in the first row is empty.
    let opening = Memo::new(move |_| {
        let start = session.feed.scene.read().as_ref().map(Scene::start).unwrap_or_default();
        (u64::from(start.fullmoves().get()), usize::from(start.turn().is_black()))
    });
    let rows = move || {
        0..if session.plies.get() == 0 { 0 } else { (session.plies.get() + opening.get().1).div_ceil(2) }
    };
    let row = move |row: usize| {
        let [white, black] = [0, 1].map(|column| {
            Memo::new(move |_| {
                let index = (2 * row + column).checked_sub(opening.get().1)?;
                session.feed.scene.read().as_ref()?.move_log.get(index).cloned()
            })
        });
        let button =
            |cell: Memo<Option<Recorded>>| move || cell.get().map(|recorded| move_button(session, recorded));
        view! {
            <li>
                <span class="number">{Signal::derive(move || (opening.get().0 + row as u64).to_string())}</span>
                {button(white)}
                {button(black)}
                {move || [white, black].iter().filter_map(Memo::get).flat_map(|recorded| remarks(session, recorded)).collect_view()}
            </li>
        }
    };
    let name = Signal::derive(move || {
        let variant = session
            .read(|head| head.fixed.variant)
            .filter(|variant| !variant.is_standard())
            .map(|_| "Chess960".into());
        session
            .read(|head| head.opening.as_ref().map(ToString::to_string))
            .flatten()
            .or(variant)
            .unwrap_or_default()
    });

    let reveal = move || request_animation_frame(move || _ = reveal_current(sheet));
    let current = Memo::new(move |_| session.looking_at());
    Effect::watch(move || current.get(), move |_, _, _| reveal(), true);
    // A prompt takes room from the list, and remarks lengthen it.
    sheet.on_load(move |sheet| {
        on_resize(&sheet, reveal);
        if let Ok(Some(list)) = sheet.query_selector("ol") {
            on_resize(&list, reveal);
        }
    });

    view! {
        <div class="moves" node_ref=sheet tabindex="0" role="region" aria-label="Moves">
            <p class="opening" title=name>{name}</p>
            <ol><For each=rows key=|row| *row children=row /></ol>
            <Show when=move || session.plies.get() == 0 && session.in_progress()>
                <p class="empty">"Moves and chat will appear here."</p>
            </Show>
        </div>
    }
}

fn move_button(session: Session, Recorded { entry, hindsight }: Recorded) -> impl IntoView {
    let ply = entry.ply;
    view! {
        <button
            class=format!("move {}", entry.color)
            aria-current=move || (session.looking_at() == ply).then_some("step")
            // The arrow keys walk the list; a tab stop for each move would bury what follows it.
            tabindex="-1"
            on:click=move |_| session.look_at(ply)
        >
            {entry.san + session.reviewed(ply).and_then(|reviewed| reviewed.verdict.glyph()).unwrap_or_default()}
            {hindsight.score.as_deref().and_then(words::reading).map(|score| view! { <small>{score}</small> })}
        </button>
    }
}

fn remarks(session: Session, Recorded { entry, hindsight }: Recorded) -> Vec<impl IntoView> {
    let color: Color = entry.color.color();
    let speaker = entry.name.unwrap_or(color_name(color).into());
    let overridden = hindsight.overridden.map(|passed| {
        let comparison =
            session.reviewed(entry.ply).and_then(|reviewed| reviewed.overridden).map(|compared| {
                match Comparison::of(compared.cost_cp) {
                    Comparison::Same => format!("as good as {}", entry.san),
                    Comparison::Better => {
                        format!("{} worse than {}", words::pawns(-compared.cost_cp), entry.san)
                    }
                    Comparison::Worse => {
                        format!("{} better than {}", words::pawns(compared.cost_cp), entry.san)
                    }
                }
            });
        let notes = [comparison, passed.chat, passed.tactical_reasoning, passed.strategic_reasoning];
        [passed.san].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    });

    let blamed = session.reviewed(entry.ply).filter(|reviewed| reviewed.verdict.glyph().is_some());
    let verdict = blamed.as_ref().map(|blamed| words::sentence(blamed.verdict.as_str())).unwrap_or_default();
    let remarks = [
        ("verdict", verdict, blamed.map(|blamed| format!("{} was best.", blamed.best))),
        ("chat", format!("{speaker}'s agent"), entry.agent_chat),
        ("chat", speaker, entry.chat),
        ("thought", format!("{} tactics", entry.san), hindsight.tactical_reasoning),
        ("thought", format!("{} strategy", entry.san), hindsight.strategic_reasoning),
        ("thought", "Overridden suggestion".into(), overridden),
    ];
    let show = |(kind, label, text): (&str, String, Option<String>)| {
        Some(remark(&format!("{kind} {color}"), &label, text?))
    };
    remarks.into_iter().filter_map(show).collect()
}

/// Brings the current move to the middle of the list. It scrolls the list, and never the page.
fn reveal_current(sheet: NodeRef<Div>) -> Option<()> {
    let sheet = sheet.get_untracked()?;
    let row = sheet
        .query_selector("li:has([aria-current])")
        .ok()?
        .and_then(|row| row.dyn_into::<HtmlElement>().ok());
    let room = |row: &HtmlElement| (sheet.client_height() - row.offset_height()).max(0);
    sheet.set_scroll_top(row.map_or(0, |row| row.offset_top() - room(&row) / 2));
    Some(())
}
