//! Single inputs. Each begins with its remembered value, and shows its own fault.

use game::Name;
use leptos::{html::P, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};

use super::{
    FormValues,
    request::{BEGINNING, StartFormError},
};
use crate::viewer::browser::{bring_into_view, file_text};

const FAULT_ID: &str = "start-fault";

#[derive(Clone, Copy)]
pub struct Inputs {
    pub initial: StoredValue<FormValues>,
    pub fault: RwSignal<Option<StartFormError>>,
}

impl Inputs {
    pub fn initial(self, name: &str) -> Option<String> {
        self.initial.read_value().get(name).map(String::from)
    }

    /// The options of the select `name`, with the remembered one selected, or else `usual`. Each of `all` is a value
    /// and its label.
    pub fn options(
        self,
        name: &str,
        all: Vec<(String, String)>,
        usual: &dyn ToString,
    ) -> impl IntoView + use<> {
        let chosen = self.initial(name).unwrap_or(usual.to_string());
        all.into_iter()
            .map(|(value, label)| view! { <option selected={value == chosen} value=value>{label}</option> })
            .collect_view()
    }

    pub fn select(
        self,
        name: String,
        label: String,
        all: Vec<(String, String)>,
        usual: &dyn ToString,
    ) -> impl IntoView + use<> {
        let options = self.options(&name, all, usual);
        view! { <select name=name aria-label=label>{options}</select> }
    }

    pub fn check(self, label: &'static str, name: String) -> impl IntoView {
        let checked = self.initial(&name).is_some();
        view! { <label class="check"><input type="checkbox" name=name checked=checked /> {label}</label> }
    }

    /// An input for a number. `blank` tells what an empty field stands for.
    pub fn number(self, label: &str, name: &str, blank: &dyn ToString) -> impl IntoView + use<> {
        self.line(label.into(), name.into(), "number", blank.to_string())
    }

    pub fn name(self, label: String, name: String) -> impl IntoView {
        self.line(label, name, "text", String::new())
    }

    pub fn text(self, label: String, name: String, example: &str) -> impl IntoView + use<> {
        self.line(label, name, "text", example.into())
    }

    fn line(self, label: String, name: String, kind: &'static str, placeholder: String) -> impl IntoView {
        let value = self.initial(&name);
        let fault = self.fault_of(Some(name.clone()));
        let longest = name.ends_with("_name").then(|| Name::LIMIT.to_string());
        view! {
            <div class="field">
                <label>
                    {label}
                    <input
                        type=kind
                        name=name
                        value=value
                        placeholder=placeholder
                        step="any"
                        maxlength=longest
                        dir="auto"
                        autocomplete="off"
                        aria-invalid=move || fault.get().map(|_| "true")
                        aria-describedby=move || fault.get().map(|_| FAULT_ID)
                    />
                </label>
                {message(fault)}
            </div>
        }
    }

    pub fn beginning(self) -> impl IntoView {
        let text = RwSignal::new(String::new());
        let fault = self.fault_of(Some(BEGINNING.into()));
        let load = move |event: Event| {
            let Some(file) = event_target::<HtmlInputElement>(&event).files().and_then(|files| files.get(0))
            else {
                return;
            };
            spawn_local(async move { _ = text.try_set(file_text(&file).await) });
        };
        view! {
            <div class="field">
                <label>
                    "Start from a FEN or a PGN"
                    <textarea
                        name=BEGINNING
                        rows="3"
                        spellcheck="false"
                        aria-invalid=move || fault.get().map(|_| "true")
                        aria-describedby=move || fault.get().map(|_| FAULT_ID)
                        prop:value=move || text.get()
                        on:input=move |event| text.set(event_target_value(&event))
                    ></textarea>
                </label>
                {message(fault)}
            </div>
            <label>"Or from a file" <input type="file" accept=".pgn,.fen,.txt" on:change=load /></label>
        }
    }

    /// The message for a fault that belongs to no one input.
    pub fn general_fault(self) -> impl IntoView {
        message(self.fault_of(None))
    }

    fn fault_of(self, input: Option<String>) -> Memo<Option<String>> {
        Memo::new(move |_| self.fault.get().filter(|fault| fault.input == input).map(|fault| fault.text))
    }
}

fn message(fault: Memo<Option<String>>) -> impl IntoView {
    move || {
        let element = NodeRef::<P>::new();
        element.on_load(|message| _ = reveal(&message));
        fault
            .get()
            .map(|text| view! { <p class="form-error" id=FAULT_ID role="alert" node_ref=element>{text}</p> })
    }
}

/// Unfolds the form down to a message, and puts the cursor in its input.
fn reveal(message: &Element) -> Option<()> {
    while let Some(folded) = message.closest("details:not([open])").ok()? {
        folded.set_attribute("open", "").ok()?;
    }
    let field = message.closest(".field").ok()?;
    bring_into_view(field.as_ref().unwrap_or(message));
    field?.query_selector("input, textarea").ok()??.dyn_into::<HtmlElement>().ok()?.focus().ok()
}
