//! What the page's dialogs share.

use leptos::{html::Dialog, prelude::*};
use web_sys::MouseEvent;

use super::icons::{self, IconButton};

#[derive(Clone, Copy)]
pub struct Modal {
    element: NodeRef<Dialog>,
    /// Whether the dialog has ever been opened. Its contents are built on first use, so that no page loads art
    /// which it does not show.
    pub was_opened: RwSignal<bool>,
}

impl Modal {
    pub fn new() -> Self {
        Self { element: NodeRef::new(), was_opened: RwSignal::new(false) }
    }

    pub fn open(self) {
        self.was_opened.set(true);
        if let Some(dialog) = self.element.get_untracked() {
            dialog.show_modal().ok();
        }
    }

    pub fn view(
        self,
        title: &'static str,
        close_label: &'static str,
        contents: impl IntoView,
    ) -> impl IntoView {
        let close = move || _ = self.element.get().inspect(|dialog| dialog.close());
        let on_backdrop = move |event: MouseEvent| {
            if event.target() == self.element.get().map(Into::into) {
                close();
            }
        };
        view! {
            <dialog node_ref=self.element aria-label=title on:click=on_backdrop>
                <div class="dialog-body">
                    <div class="dialog-title">
                        <h2>{title}</h2>
                        <IconButton icon=icons::CLOSE label=close_label on:click=move |_| close() />
                    </div>
                    {contents}
                </div>
            </dialog>
        }
    }
}
