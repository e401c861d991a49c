//! Finding one's way about the OpenAPI document.

use serde_json::Value;

use crate::api::routes::ANY_GAME;

pub struct Operation<'a> {
    method: &'a str,
    path: &'a str,
    pub entry: &'a Value,
    document: &'a Value,
}

pub struct DocumentedField<'a> {
    pub name: &'a str,
    pub schema: &'a Value,
    /// The field's description, as "Required. One of: white, black. The side that acts."
    pub text: String,
}

impl<'a> Operation<'a> {
    /// Every operation of the document, except the twins of the main table's routes under `/api/games/{id}`.
    pub fn all(document: &'a Value) -> impl Iterator<Item = Self> {
        let paths = entries(&document["paths"]).filter(|(path, _)| !path.starts_with(ANY_GAME));
        paths.flat_map(move |(path, methods)| {
            entries(methods).map(move |(method, entry)| Self { method, path, entry, document })
        })
    }

    pub fn route(&self) -> String {
        format!("{} {}", self.method.to_uppercase(), self.path)
    }

    pub fn text(&self) -> String {
        sentences([&self.entry["description"]])
    }

    pub fn query(&self) -> Vec<DocumentedField<'a>> {
        let field = |parameter: &'a Value| {
            let name = parameter["name"].as_str().unwrap_or_default();
            let schema = &parameter["schema"];
            DocumentedField {
                name,
                schema,
                text: describe(parameter["required"] == true, parameter, schema, self.document),
            }
        };
        items(&self.entry["parameters"]).filter(|parameter| parameter["in"] == "query").map(field).collect()
    }

    /// The schema and the example of the operation's body.
    pub fn request(&self) -> &'a Value {
        &self.entry["requestBody"]["content"]["application/json"]
    }

    pub fn body(&self) -> Vec<DocumentedField<'a>> {
        fields(resolve(&self.request()["schema"], self.document), self.document)
    }
}

/// An object's own properties.
pub fn fields<'a>(object: &'a Value, document: &Value) -> Vec<DocumentedField<'a>> {
    let field = |(name, schema): (&'a String, &'a Value)| {
        let required = items(&object["required"]).any(|required| required == name);
        DocumentedField { name, schema, text: describe(required, schema, schema, document) }
    };
    entries(&object["properties"]).map(field).collect()
}

fn describe(required: bool, field: &Value, schema: &Value, document: &Value) -> String {
    // An optional field of a named type is "one of null and that type".
    let inner = items(&schema["oneOf"]).find(|choice| choice["type"] != "null").unwrap_or(schema);
    let words: Vec<_> = items(&resolve(inner, document)["enum"]).filter_map(Value::as_str).collect();
    let choices = (!words.is_empty()).then(|| format!("One of: {}.", words.join(", ")));
    let own_text = if field["description"].is_null() { &inner["description"] } else { &field["description"] };
    sentences([&required.then_some("Required.").into(), &choices.into(), own_text])
}

pub fn sentences<const N: usize>(parts: [&Value; N]) -> String {
    parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ").replace('\n', " ")
}

fn resolve<'a>(schema: &'a Value, document: &'a Value) -> &'a Value {
    schema["$ref"]
        .as_str()
        .and_then(|target| document.pointer(target.trim_start_matches('#')))
        .unwrap_or(schema)
}

pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
