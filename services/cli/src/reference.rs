//! Tests that the generated pages of the manual are current. With `UPDATE_EXPECT=1`, they rewrite them.

use aftermath_spec::Schema;
use clap::{Arg, Command, CommandFactory};
use expect_test::expect_file;
use serde_json::Value;

const NOTICE: &str =
    "<!-- Generated: `UPDATE_EXPECT=1 cargo test --workspace current` rewrites it. -->";

#[test]
fn the_flags_page_is_current() {
    let mut page = format!(
        "# All flags\n\n{NOTICE}\n\n[Commands](commands.md) explains the output and the exit status.\n"
    );
    describe_command(&crate::Cli::command(), "aftermath", &mut page);
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/flags.md")]
        .assert_eq(&page);
}

#[test]
fn the_fields_page_is_current() {
    let mut page = format!(
        "# All fields of a Sweep\n\n{NOTICE}\n\n[The Sweep](sweep.md) explains them. These stand under `spec`.\n\n\
        | field | type | meaning |\n|---|---|---|\n"
    );
    let schema = Schema::Sweep.json();
    describe_fields(&schema, &schema["$defs"]["SweepSpec"], "", &mut page);
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/fields.md")]
        .assert_eq(&page);
}

fn describe_command(command: &Command, name: &str, page: &mut String) {
    let rows: String =
        command.get_arguments().filter(|arg| !arg.is_hide_set()).map(describe_flag).collect();
    if !rows.is_empty() {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        *page += &format!("\n## `{name}`\n\n{about}.\n\n| argument | meaning |\n|---|---|\n{rows}");
    }
    for below in command.get_subcommands().filter(|below| !below.is_hide_set()) {
        describe_command(below, &format!("{name} {}", below.get_name()), page);
    }
}

fn describe_flag(arg: &Arg) -> String {
    let takes_value = arg.get_action().takes_values();
    let value = arg
        .get_value_names()
        .map_or_else(|| arg.get_id().as_str().to_uppercase(), |names| names.join(" "));
    let words = arg
        .get_long()
        .map(|long| format!("--{long}"))
        .into_iter()
        .chain(takes_value.then_some(value));
    let choices = arg.get_possible_values().into_iter().filter(|_| takes_value);
    let defaults = arg.get_default_values().iter();
    let facts = [
        ("One of", Vec::from_iter(choices.map(|choice| choice.get_name().to_owned()))),
        ("Default", Vec::from_iter(defaults.map(|value| value.display().to_string()))),
        ("Variable", Vec::from_iter(arg.get_env().map(|name| name.display().to_string()))),
    ];
    let mut meaning = Vec::from_iter(arg.get_help().map(|help| format!("{help}.")));
    let given = facts.iter().filter(|(_, values)| !values.is_empty());
    meaning.extend(given.map(|(what, values)| format!("{what}: `{}`.", values.join("`, `"))));
    format!("| `{}` | {} |\n", Vec::from_iter(words).join(" "), cell(&meaning.join(" ")))
}

fn describe_fields(root: &Value, object: &Value, prefix: &str, page: &mut String) {
    for (name, field) in object["properties"].as_object().into_iter().flatten() {
        let (mut path, mut shape, mut kind) =
            (format!("{prefix}{name}"), resolve(root, field), String::new());
        let about =
            [field, shape].iter().find_map(|node| node["description"].as_str()).unwrap_or_default();
        let own_path = path.clone();
        for (below, step, words) in
            [("items", "[]", "list of "), ("additionalProperties", ".*", "map of ")]
        {
            if shape[below].is_object() {
                (path, shape, kind) = (path + step, resolve(root, &shape[below]), kind + words);
            }
        }
        *page += &format!("| `{own_path}` | {kind}{} | {} |\n", type_name(shape), cell(about));
        describe_fields(root, shape, &format!("{path}."), page);
    }
}

/// Looks through references, and through the choice between a value and null.
fn resolve<'a>(root: &'a Value, node: &'a Value) -> &'a Value {
    let referred = node["$ref"].as_str().and_then(|pointer| root.pointer(&pointer[1..]));
    referred.or(node["anyOf"].get(0)).map_or(node, |inner| resolve(root, inner))
}

fn type_name(shape: &Value) -> String {
    let variants = shape["oneOf"].as_array().map_or(std::slice::from_ref(shape), Vec::as_slice);
    let listed = |variant: &Value| {
        variant["enum"].as_array().cloned().unwrap_or_else(|| vec![variant["const"].clone()])
    };
    let names = Vec::from_iter(
        variants.iter().flat_map(listed).filter_map(|name| Some(format!("`{}`", name.as_str()?))),
    );
    if names.is_empty() {
        return shape["type"].as_str().or(shape["type"][0].as_str()).unwrap_or("any").into();
    }
    names.join(", ")
}

fn cell(text: &str) -> String {
    text.replace('\n', " ").replace('|', r"\|")
}
