//! The reference for people: one page that needs no script and no network.

use leptos::prelude::*;
use serde_json::Value;

use super::document::{DocumentedField, Operation, entries, fields, items, sentences};

pub fn render(document: &Value) -> String {
    let contents = Operation::all(document).map(|operation| {
        view! { <li><a href=format!("#{}", anchor(&operation))>{operation.route()}</a></li> }
    });
    let refusals = entries(&document["components"]["responses"]).map(|(status, response)| {
        view! { <tr><th>{status.clone()}</th><td>{sentences([&response["description"]])}</td></tr> }
    });
    let shapes =
        entries(&document["components"]["schemas"]).map(|(name, schema)| shape(name, schema, document));

    let page = view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>"computer-chess API"</title>
                <link rel="icon" href="data:," />
                <style inner_html=include_str!("page.css")></style>
            </head>
            <body>
                <nav aria-label="Routes"><ul>{contents.collect_view()}</ul></nav>
                <main>
                    <h1>"computer-chess API"</h1>
                    <p>{sentences([&document["info"]["description"]])} " For tools: " <a href="/api/openapi.json">"OpenAPI 3.1"</a> "."</p>
                    <h2>"Routes"</h2>
                    {Operation::all(document).map(|operation| route(&operation)).collect_view()}
                    <h2>"Refusals"</h2>
                    <table>{refusals.collect_view()}</table>
                    <h2>"Shapes"</h2>
                    {shapes.collect_view()}
                </main>
            </body>
        </html>
    };
    page.to_html()
}

fn anchor<'a>(operation: &Operation<'a>) -> &'a str {
    operation.entry["operationId"].as_str().unwrap_or_default()
}

fn route(operation: &Operation) -> impl IntoView + use<> {
    let body = Some(&operation.request()["schema"]).filter(|schema| !schema.is_null());
    let answers = entries(&operation.entry["responses"]).flat_map(|(status, response)| {
        entries(&response["content"]).map(
            move |(_, content)| view! { <p>"Answers " {status.clone()} ": " {kind(&content["schema"])}</p> },
        )
    });
    view! {
        <section id=anchor(operation).to_owned()>
            <h3>{operation.route()}</h3>
            <p>{operation.text()}</p>
            {table(operation.query())}
            {body.map(|schema| view! { <p>"Body: " {kind(schema)}</p> })}
            {answers.collect_view()}
        </section>
    }
}

fn shape(name: &str, schema: &Value, document: &Value) -> impl IntoView + use<> {
    let words: Vec<_> = items(&schema["enum"]).filter_map(Value::as_str).collect();
    let example = items(&schema["examples"]).map(|example| view! { <pre>{format!("{example:#}")}</pre> });
    let mut parts = Vec::new();
    flatten(schema, "", &mut parts);
    let part = |(label, part): (&str, &Value)| {
        let caption = (!label.is_empty()).then(|| view! { <p>{label.to_owned()} " " {kind(part)}</p> });
        (caption, table(fields(part, document)))
    };
    view! {
        <section id=name.to_owned()>
            <h3>{name.to_owned()}</h3>
            <p>{sentences([&schema["description"]])} " " <code>{words.join(" | ")}</code></p>
            {parts.into_iter().map(part).collect_view()}
            {example.collect_view()}
        </section>
    }
}

/// Adds to `parts` the objects that a shape is put together from, each with the words that introduce it.
fn flatten<'a>(schema: &'a Value, label: &'static str, parts: &mut Vec<(&'static str, &'a Value)>) {
    let joined = items(&schema["allOf"])
        .map(|part| (part, if part["properties"].is_null() { "The fields of" } else { label }));
    let choices = items(&schema["oneOf"]).filter(|choice| choice["type"] != "null");
    let alternatives = choices.map(|choice| (choice, "It may be, or hold,"));
    let inner: Vec<_> = joined.chain(alternatives).collect();
    if inner.is_empty() {
        parts.push((label, schema));
    }
    for (part, label) in inner {
        flatten(part, label, parts);
    }
}

fn table(fields: Vec<DocumentedField>) -> Option<impl IntoView + use<>> {
    let row = |field: DocumentedField| view! { <tr><th>{field.name.to_owned()}</th><td>{kind(field.schema)}</td><td>{field.text}</td></tr> };
    (!fields.is_empty()).then(|| view! { <table>{fields.into_iter().map(row).collect_view()}</table> })
}

/// A type in a few words, with a link to each named shape.
fn kind(schema: &Value) -> impl IntoView + use<> {
    let word = |word: String| {
        let href = word.starts_with(char::is_uppercase).then(|| format!("#{word}"));
        view! { <a href=href>{word}</a> " " }
    };
    kind_words(schema).into_iter().map(word).collect_view()
}

fn kind_words(schema: &Value) -> Vec<String> {
    if let Some(name) = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next()) {
        return vec![name.into()];
    }
    let types =
        items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str).map(|name| match name {
            "array" => [vec!["list of".into()], kind_words(&schema["items"])].concat(),
            name => vec![name.into()],
        });
    types.chain(items(&schema["oneOf"]).map(kind_words)).collect::<Vec<_>>().join(&"or".to_owned())
}
