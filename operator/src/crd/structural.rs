//! Rewrites a derived JSON schema into the subset that Kubernetes calls structural.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

type Node = Map<String, Value>;

pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    walk(&mut schema, &rewrite);
    schema
}

/// The API server would store the defaults, as though the operator had written them.
pub fn without_defaults(mut schema: Value) -> Value {
    walk(&mut schema, &|node| drop(node.shift_remove("default")));
    schema
}

/// Visits a node, then the nodes below it.
fn walk(schema: &mut Value, visit: &impl Fn(&mut Node)) {
    let Some(node) = schema.as_object_mut() else { return };
    visit(node);
    for (keyword, below) in node {
        match (keyword.as_str(), below) {
            ("properties", Value::Object(fields)) => {
                fields.values_mut().for_each(|field| walk(field, visit));
            }
            ("items" | "additionalProperties", below) => walk(below, visit),
            _ => {}
        }
    }
}

fn rewrite(node: &mut Node) {
    for keyword in ["$schema", "title", "format"] {
        node.shift_remove(keyword);
    }
    // The API server drops a null, which leaves the field out: the same as `None`.
    node.retain(|_, value| !value.is_null());
    for keyword in ["type", "enum"] {
        if let Some(Value::Array(choices)) = node.get_mut(keyword) {
            choices.retain(|choice| !choice.is_null() && choice != "null");
        }
    }
    if let Some(Value::Array(types)) = node.get("type") {
        node.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(variants)) = node.shift_remove("oneOf") {
        // An enum whose variants have doc comments.
        let names = variants.iter().flat_map(|variant| match &variant["enum"] {
            Value::Array(names) => names.clone(),
            _ => vec![variant["const"].clone()],
        });
        node.insert("type".into(), "string".into());
        node.insert("enum".into(), names.collect());
    }
    if let Some(choices) = node.shift_remove("anyOf") {
        let types: Vec<_> = choices.as_array().into_iter().flatten().map(|c| &c["type"]).collect();
        assert_eq!(types, ["integer", "string"], "Kubernetes has no other union");
        node.insert("x-kubernetes-int-or-string".into(), true.into());
    }
    // Unknown fields are refused unless the schema asks to keep them.
    if let Some(&Value::Bool(open)) = node.get("additionalProperties") {
        node.shift_remove("additionalProperties");
        if open {
            node.insert("x-kubernetes-preserve-unknown-fields".into(), json!(true));
        }
    }
}
