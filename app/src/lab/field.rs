//! One input of a lab's form, with the refusal that is about it.

use lab_wire::{Input, Term};
use leptos::{
    attr::{aria_describedby, aria_invalid, autofocus},
    prelude::*,
};

use super::each;
use crate::viewer::words::sentence;

const FAULT_ID: &str = "form-fault";

/// Why a form was refused.
#[derive(Debug, Clone)]
pub struct FormError {
    /// The name of the input at fault, if one is.
    input: Option<&'static str>,
    text: String,
}

impl FormError {
    /// Finds the input that the server's `message` is about, among the form's `inputs`. The message begins with the
    /// field that it refuses, as `limit.depth: `.
    pub fn read(message: &str, inputs: &[&'static str], terms: &[Term]) -> Self {
        let placed = message.split_once(": ").and_then(|(path, text)| {
            let input =
                path.rsplit(['.', '[']).find_map(|part| inputs.iter().find(|&&input| input == part))?;
            Some((Some(*input), text))
        });
        let (input, text) = placed.unwrap_or((None, message));
        Self { input, text: sentence(&in_labels(text, terms)) }
    }

    pub fn at(input: &'static str, message: &str) -> Self {
        Self { input: Some(input), text: sentence(message) }
    }

    pub fn is_at(&self, name: &str) -> bool {
        self.input == Some(name)
    }
}

/// Replaces the field names of terms in `text` with the labels that the form gives them.
fn in_labels(text: &str, terms: &[Term]) -> String {
    let spelled_for_programs = terms.iter().flat_map(Term::leaves).filter(|term| term.name.contains('_'));
    let mut text = text.replace('`', "");
    for term in spelled_for_programs {
        text = text.replace(&format!(" {} ", term.name), &format!(" “{}” ", term.label));
    }
    text
}

/// Shows an error that belongs to no single input. The message has the focus, so the page opens at it.
pub fn general_fault(fault: Option<&FormError>) -> AnyView {
    let text = fault.filter(|fault| fault.input.is_none()).map(|fault| fault.text.clone());
    text.map(|text| view! { <p class="form-error" role="alert" tabindex="-1" autofocus>{text}</p> })
        .into_any()
}

/// Shows `control` with its label. A control that is at fault is marked and has the focus, so the page opens at it.
pub fn labelled(label: &str, name: &str, control: AnyView, fault: Option<&FormError>) -> AnyView {
    let label = label.to_owned();
    let Some(FormError { text, .. }) = fault.filter(|fault| fault.is_at(name)).cloned() else {
        return view! { <div class="field"><label>{label} {control}</label></div> }.into_any();
    };

    let marks = (aria_invalid("true"), aria_describedby(FAULT_ID), autofocus(true));
    view! {
        <div class="field">
            <label>{label} {control.add_any_attr(marks)}</label>
            <p class="form-error" id=FAULT_ID role="alert">{text}</p>
        </div>
    }
    .into_any()
}

/// The input of a term that has no parts.
pub fn of_term(term: &Term, value: String, fault: Option<&FormError>) -> AnyView {
    let Term { name, label, .. } = *term;
    let control = match &term.input {
        Input::Switch(_) => {
            return view! { <label class="check" title=term.help()><input type="checkbox" name=name checked=!value.is_empty() /> " " {label}</label> }.into_any();
        }
        Input::Choice(choices) => {
            // The default is sent as no value, since it may depend on another term.
            let option = |&(word, label): &(&'static str, &'static str)| {
                view! { <option value={if word == term.usual { "" } else { word }} selected={word == value}>{label}</option> }
            };
            view! { <select name=name title=term.help()>{each(choices, option)}</select> }.into_any()
        }
        other => {
            let (mode, placeholder) = match other {
                Input::Shorthand { pattern, .. } => ("text", sentence(&pattern.to_lowercase())),
                _ => ("decimal", sentence(&term.usual)),
            };
            view! { <input name=name value=value placeholder=placeholder title=term.help() inputmode=mode autocomplete="off" /> }.into_any()
        }
    };
    labelled(label, name, control, fault)
}
