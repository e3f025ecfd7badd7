//! A value as XML, laid out as its schema's `xml` objects say.

use serde_json::Value;

use super::node::Node;
use super::shape::Shape;
use crate::text::json::spelled;

/// A whole document. Its root is named after the schema, as the standard says.
pub(super) fn document(schema: Node<'_>, value: &Value) -> String {
    let name = schema.reference().and_then(|reference| reference.rsplit('/').next()).unwrap_or("root");
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    write(&mut text, &[schema], name, value, 0);
    text.trim_end().to_owned()
}

fn write(text: &mut String, schemas: &[Node<'_>], default_name: &str, value: &Value, depth: usize) {
    let shape = Shape::first(schemas);
    let (xml, indent) = (shape.get("xml"), "  ".repeat(depth));
    let name = name_of(xml, default_name);
    let mut attributes = match (xml["namespace"].as_str(), xml["prefix"].as_str()) {
        (Some(namespace), Some(prefix)) => format!(" xmlns:{}=\"{}\"", as_name(prefix), escape(namespace)),
        (Some(namespace), None) => format!(" xmlns=\"{}\"", escape(namespace)),
        _ => String::new(),
    };
    let mut inside = String::new();
    match value {
        Value::Array(elements) => {
            let items: Vec<Node<'_>> = shape.all("items").collect();
            if depth > 0 && xml["wrapped"] != true && xml["nodeType"] != "element" {
                return elements.iter().for_each(|element| write(text, &items, default_name, element, depth));
            }
            let item_name = xml["name"].as_str().unwrap_or(default_name);
            elements.iter().for_each(|element| write(&mut inside, &items, item_name, element, depth + 1));
        }
        Value::Object(members) => {
            for (key, member) in members {
                let schemas = shape.member(key);
                let own = Shape::first(&schemas).get("xml");
                if own["attribute"] == true || own["nodeType"] == "attribute" {
                    attributes += &format!(" {}=\"{}\"", name_of(own, key), escape(&spelled(member)));
                } else {
                    write(&mut inside, &schemas, key, member, depth + 1);
                }
            }
        }
        Value::Null => {}
        scalar => {
            return *text += &format!("{indent}<{name}{attributes}>{}</{name}>\n", escape(&spelled(scalar)));
        }
    }
    *text += &match inside.as_str() {
        "" => format!("{indent}<{name}{attributes}/>\n"),
        inside => format!("{indent}<{name}{attributes}>\n{inside}{indent}</{name}>\n"),
    };
}

fn name_of(xml: &Value, default: &str) -> String {
    let name = as_name(xml["name"].as_str().unwrap_or(default));
    xml["prefix"].as_str().map_or(name.clone(), |prefix| format!("{}:{name}", as_name(prefix)))
}

fn as_name(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.' | ':'), "_");
    if name.starts_with(|c: char| c.is_alphabetic() || c == '_') { name } else { format!("_{name}") }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
