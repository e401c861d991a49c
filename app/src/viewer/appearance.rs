//! The board and pieces that this browser has chosen.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Piece, Role};
use web_sys::{Event, HtmlImageElement};
use wire::{Catalogue, PieceSet, Sides, Texture, piece_code};

use super::{
    browser::listen,
    network::parse,
    storage::{Keep, Storage},
};

const STORAGE_KEY: &str = "appearance";

/// This browser's settings. Squares and pieces are ids from the catalogue, and an unknown id stands for the first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub dark: String,
    pub light: String,
    pub pieces: Sides<String>,
    pub split_board: bool,
    pub split_pieces: bool,
    pub threats: bool,
    pub muted: bool,
}

#[derive(Clone, Copy)]
pub struct Appearance {
    pub catalogue: StoredValue<Catalogue>,
    pub choices: Memo<Choices>,
    /// The chosen set of each side.
    pub armies: Memo<Sides<Option<PieceSet>>>,
    /// The chosen dark and light squares.
    pub squares: Memo<[Option<Texture>; 2]>,
    broken_images: RwSignal<Vec<String>>,
    storage: Storage,
}

fn chosen<T: Clone>(options: &[T], is_it: impl Fn(&T) -> bool) -> Option<T> {
    options.iter().find(|option| is_it(option)).or(options.first()).cloned()
}

impl Appearance {
    pub fn new(catalogue: Catalogue) -> Self {
        let catalogue = StoredValue::new(catalogue);
        let storage = expect_context::<Storage>();

        let choices = Memo::new(move |_| {
            storage
                .get(Keep::ForBrowser, STORAGE_KEY)
                .and_then(|json| parse::<Choices>(&json).ok())
                .unwrap_or_default()
        });
        let armies = Memo::new(move |_| {
            Sides::new_with(|color| {
                chosen(&catalogue.read_value().pieces.sets, |set| set.id == choices.read().pieces[color])
            })
        });
        let squares = Memo::new(move |_| {
            let boards = &catalogue.read_value().boards;
            let choices = choices.read();
            [(&boards.darks, &choices.dark), (&boards.lights, &choices.light)]
                .map(|(all, id)| chosen(all, |one| one.id == *id))
        });

        let appearance =
            Self { catalogue, choices, armies, squares, broken_images: RwSignal::default(), storage };
        Effect::new(move || {
            for (_, url) in appearance.piece_images() {
                appearance.probe(url);
            }
        });
        appearance
    }

    pub fn choose(self, change: impl FnOnce(&mut Choices)) {
        let mut choices = self.choices.get();
        change(&mut choices);
        self.storage.set(Keep::ForBrowser, STORAGE_KEY, serde_json::to_string(&choices).ok().as_deref());
    }

    /// CSS variables that give each piece and square its image.
    pub fn style(self) -> String {
        let pieces = self.piece_images().into_iter().map(|(piece, url)| (piece_code(piece), url));
        let squares = ["dark", "light"].into_iter().zip(self.squares.get());
        let squares = squares.filter_map(|(name, texture)| Some((name.to_owned(), texture?.url)));
        pieces.chain(squares).map(|(name, url)| format!("--{name}:url('{url}');")).collect()
    }

    /// Whether the pieces must be drawn as glyphs. One missing image turns both armies to glyphs, so that they stay
    /// alike in style and unlike in colour.
    pub fn needs_glyphs(self) -> bool {
        let images = self.piece_images();
        let broken = self.broken_images.read();
        images.is_empty() || images.iter().any(|(_, url)| broken.contains(url))
    }

    fn piece_images(self) -> Vec<(Piece, String)> {
        let armies = self.armies.read();
        let pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)));
        let url = |piece: Piece| {
            Some(armies[piece.color].as_ref()?.pieces[piece.color].urls().get(piece.role).to_string())
        };
        pieces.filter_map(|piece| Some((piece, url(piece)?))).collect()
    }

    /// Notes `url` as broken if it does not load. A CSS background fails in silence, so this loads it as an image too.
    fn probe(self, url: String) {
        let Ok(image) = HtmlImageElement::new() else { return };
        image.set_src(&url);
        listen(&image, "error", move |_: Event| self.broken_images.write().push(url.clone()));
    }
}
