//! Sounds, which the page makes from a few tones.

use std::cell::OnceCell;

use leptos::prelude::*;
use shakmaty::{Move, Position};
use wasm_bindgen::prelude::*;
use web_sys::{AudioContext, OscillatorType};

use super::{appearance::Appearance, board::Shown, session::Session};

const VOLUME: f32 = 0.3;
const SILENCE: f32 = 0.001;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sound {
    Move,
    Capture,
    Check,
    LowTime,
    End,
}

thread_local! {
    static CONTEXT: OnceCell<Option<AudioContext>> = const { OnceCell::new() };
}

impl Sound {
    /// The sound of a move. `reached` is the board after it.
    pub fn of(played: Move, reached: &Shown) -> Self {
        match (reached.position.is_check(), played.is_capture()) {
            (true, _) => Self::Check,
            (_, true) => Self::Capture,
            _ => Self::Move,
        }
    }

    /// The sound's tones, each with its delay and its length in seconds, and its pitch at the start and at the end.
    fn tones(self) -> &'static [(f64, f64, f32, f32)] {
        match self {
            Self::Move => &[(0.0, 0.07, 320.0, 140.0)],
            Self::Capture => &[(0.0, 0.05, 620.0, 220.0), (0.045, 0.09, 260.0, 110.0)],
            Self::Check => &[(0.0, 0.07, 320.0, 140.0), (0.05, 0.22, 784.0, 784.0)],
            Self::LowTime => &[(0.0, 0.1, 988.0, 988.0), (0.15, 0.1, 988.0, 988.0), (0.3, 0.1, 988.0, 988.0)],
            Self::End => &[(0.15, 0.3, 392.0, 392.0), (0.3, 0.3, 494.0, 494.0), (0.45, 0.6, 587.0, 587.0)],
        }
    }

    pub fn play(self, appearance: Appearance) {
        if !appearance.choices.read_untracked().muted && has_been_used() {
            CONTEXT.with(|context| {
                if let Some(context) = context.get_or_init(|| AudioContext::new().ok()) {
                    self.schedule(context).ok();
                }
            });
        }
    }

    fn schedule(self, context: &AudioContext) -> Result<(), JsValue> {
        for &(delay, length, first_pitch, last_pitch) in self.tones() {
            let tone = context.create_oscillator()?;
            let gain = context.create_gain()?;
            let start = context.current_time() + delay;
            let end = context.current_time() + delay + length;

            tone.set_type(OscillatorType::Triangle);
            for (parameter, first, last) in
                [(tone.frequency(), first_pitch, last_pitch), (gain.gain(), VOLUME, SILENCE)]
            {
                parameter.set_value_at_time(first, start)?.exponential_ramp_to_value_at_time(last, end)?;
            }
            tone.connect_with_audio_node(&gain)?.connect_with_audio_node(&context.destination())?;
            tone.start_with_when(start)?;
            tone.stop_with_when(end)?;
        }
        Ok(())
    }
}

/// Whether the person has interacted with the page. Until then a browser lets the page make no sound, and
/// complains if it tries.
fn has_been_used() -> bool {
    let field = |object: JsValue, name: &str| js_sys::Reflect::get(&object, &name.into()).ok();
    ["navigator", "userActivation", "hasBeenActive"]
        .into_iter()
        .try_fold(window().into(), field)
        .is_some_and(|used| used.is_truthy())
}

/// Sounds the moves and the end of a game that is followed live.
pub fn accompany(session: Session) {
    let appearance = expect_context::<Appearance>();
    let standing = Memo::new(move |_| {
        (
            session.id.get(),
            session.plies.get() + usize::from(session.sent.get().is_some()),
            session.in_progress(),
        )
    });
    Effect::watch(
        move || standing.get(),
        move |(id, plies, is_on), before, _| {
            let Some((_, earlier, was_on)) = before.filter(|before| before.0 == *id) else { return };
            let shown = session.shown.get_untracked();
            if plies > earlier
                && let Some(played) = shown.played
            {
                // While the person looks back, the board does not show the move that was made.
                let sound = if untrack(|| session.is_looking_back()) {
                    Sound::Move
                } else {
                    Sound::of(played, &shown)
                };
                sound.play(appearance);
            }
            if *was_on && !is_on {
                Sound::End.play(appearance);
            }
        },
        false,
    );
}
