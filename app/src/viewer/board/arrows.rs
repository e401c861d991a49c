//! Arrows and rings, on one layer above the pieces.

use game::{analysis::threats, notation::endpoints};
use leptos::{either::Either, prelude::*};
use shakmaty::{Color, Position, Square};
use web_sys::PointerEvent;

use super::{BoardSource, Ends, geometry::Point};
use crate::viewer::{
    appearance::Appearance,
    scope::{Scope, Scoped},
};

/// The width of an arrow's shaft, in squares.
const SHAFT: f64 = 10.0 / 64.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Brush {
    Green,
    Red,
    Blue,
    Yellow,
}

impl Brush {
    pub fn chosen_by(event: &PointerEvent) -> Self {
        // With the left button, Shift only says that this is a drawing.
        let wants_red = event.ctrl_key() || (event.shift_key() && event.button() != 0);
        let wants_blue = event.alt_key() || event.meta_key();
        match (wants_red, wants_blue) {
            (false, false) => Self::Green,
            (true, false) => Self::Red,
            (false, true) => Self::Blue,
            (true, true) => Self::Yellow,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Green => "drawn green",
            Self::Red => "drawn red",
            Self::Blue => "drawn blue",
            Self::Yellow => "drawn yellow",
        }
    }
}

/// What the person has drawn. It lasts as long as the position.
#[derive(Clone, Copy)]
pub struct Sketch {
    shapes: Scoped<Vec<(Ends, Brush)>>,
    stroke: RwSignal<Option<(Ends, Brush)>>,
}

impl Sketch {
    pub fn new(source: BoardSource) -> Self {
        let position =
            Scope::new(move || (source.subject.current(), source.shown.read().position.board().clone()));
        Self { shapes: Scoped::new(position), stroke: RwSignal::default() }
    }

    pub fn begin(self, square: Square, brush: Brush) {
        self.stroke.set(Some(((square, square), brush)));
    }

    pub fn extend(self, reach: impl FnOnce(Square) -> Square) {
        if let Some(((from, _), brush)) = self.stroke.get() {
            self.stroke.set(Some(((from, reach(from)), brush)));
        }
    }

    /// Adds the stroke to the shapes. Drawing a shape again erases it, or in another colour recolours it.
    pub fn finish(self) {
        let Some(shape) = self.stroke.try_update(Option::take).flatten() else { return };
        let mut shapes = self.shapes.get();
        let repeated = shapes.contains(&shape);
        shapes.retain(|(ends, _)| *ends != shape.0);
        if !repeated {
            shapes.push(shape);
        }
        self.shapes.set(shapes);
    }

    pub fn abandon(self) {
        self.stroke.set(None);
    }

    pub fn clear(self) {
        self.shapes.clear();
    }
}

#[component]
pub fn Arrows(source: BoardSource, sketch: Sketch) -> impl IntoView {
    let appearance = expect_context::<Appearance>();
    let draw = move |ends, class| shape(ends, class, source.bottom.get());
    let threatened = move || {
        let position = &source.shown.read().position;
        let attackers = Color::ALL.into_iter().filter(|_| appearance.choices.read().threats);
        let arrows = attackers.flat_map(|attacker| {
            let class = if attacker == source.bottom.get() { "threat ours" } else { "threat" };
            threats(position, attacker).into_iter().map(move |capture| draw(endpoints(capture), class))
        });
        arrows.collect_view()
    };
    let given = move || {
        let state = source.state.read();
        let arrows =
            state.suggested.map(|ends| (ends, "suggestion")).into_iter().chain(state.arrows.iter().copied());
        arrows.map(|(ends, class)| draw(ends, class)).collect_view()
    };
    let drawn = move || {
        sketch
            .shapes
            .get()
            .into_iter()
            .chain(sketch.stroke.get())
            .map(|(ends, brush)| draw(ends, brush.class()))
            .collect_view()
    };

    view! {
        <svg class="arrows" viewBox="0 0 8 8" aria-hidden="true">
            <g class="fading" class:faded=move || source.state.read().hides_last_arrow>
                {move || source.shown.read().last_move.map(|ends| draw(ends, "last-move"))}
            </g>
            <g class="marks">{threatened} {given} {drawn}</g>
        </svg>
    }
}

pub fn shape((from, to): Ends, class: &'static str, bottom: Color) -> impl IntoView {
    let start = Point::centre_of(from, bottom);
    let end = Point::centre_of(to, bottom);
    if from == to {
        return Either::Left(
            view! { <circle class=format!("ring {class}") cx=start.x cy=start.y r="0.46" /> },
        );
    }

    // The arrow is drawn along the x axis, then turned into place.
    let tip = start.distance(end) - SHAFT;
    let neck = tip - 3.0 * SHAFT;
    let wing = 2.0 * SHAFT;
    let angle = (end.y - start.y).atan2(end.x - start.x).to_degrees();
    Either::Right(view! {
        <g
            class=format!("arrow {class}")
            data-arrow=format!("{from}{to}")
            transform=format!("translate({} {}) rotate({angle:.2})", start.x, start.y)
        >
            <path class="shaft" d=format!("M0 0H{neck:.3}") />
            <path class="head" d=format!("M{tip:.3} 0L{neck:.3} {wing}V-{wing}Z") />
        </g>
    })
}
