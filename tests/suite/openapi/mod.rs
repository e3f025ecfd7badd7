//! API descriptions: imports, syncs, coverage, validation, and the commands for CI.

mod command;
mod coverage;
mod gitea;
mod import;
mod properties;
mod reading;
mod samples;
mod sync;
mod validation;

use brukit_tests::tree;
use serde_json::{Value, json};

use crate::fixture::Fixture;

/// A description with a path parameter, a query, a body and two tags. Nothing listens at its server.
fn pets() -> Value {
    let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}});
    let pet = json!({"$ref": "#/components/schemas/Pet"});
    let holding =
        |schema: &Value| json!({"description": "ok", "content": {"application/json": {"schema": schema}}});
    json!({
        "openapi": "3.0.3",
        "info": {"title": "Pets", "version": "1"},
        "servers": [{"url": "http://127.0.0.1:9/v1"}],
        "paths": {
            "/pets": {
                "get": {
                    "operationId": "list", "summary": "List", "tags": ["pets"],
                    "parameters": [{"name": "limit", "in": "query", "example": 10}],
                    "responses": {"200": holding(&json!({"type": "array", "items": pet}))},
                },
                "post": {
                    "operationId": "add", "summary": "Add", "tags": ["pets"],
                    "requestBody": holding(&pet), "responses": {"201": holding(&pet)},
                },
            },
            "/pets/{id}": {"get": {
                "operationId": "show", "summary": "Show", "tags": ["pets"], "parameters": [id],
                "responses": {"200": holding(&pet), "404": {"description": "none"}},
            }},
            "/health": {"get": {"summary": "Health", "tags": ["admin"], "responses": {"204": {"description": "ok"}}}},
        },
        "components": {"schemas": {"Pet": {
            "type": "object",
            "required": ["name"],
            "properties": {"name": {"type": "string", "example": "Rex"}, "age": {"type": "integer", "example": 3}},
        }}},
    })
}

/// An OpenAPI 3.1 description `A` of these paths.
fn api_of(paths: Value) -> Value {
    json!({"openapi": "3.1.0", "info": {"title": "A"}, "servers": [{"url": "http://127.0.0.1:9"}], "paths": paths})
}

fn says(reply: &Value, part: &str) -> bool {
    reply["warnings"].as_array().unwrap().iter().any(|warning| warning.as_str().unwrap().contains(part))
}

/// The value of the row `name` in a list of rows.
fn row<'a>(rows: &'a Value, name: &str) -> &'a Value {
    rows.as_array()
        .into_iter()
        .flatten()
        .find(|row| row["name"] == name)
        .map_or(&Value::Null, |row| &row["value"])
}

fn body_of(item: &Value) -> Value {
    serde_json::from_str(item["request"]["body"]["json"].as_str().unwrap_or("null")).unwrap()
}

impl Fixture {
    /// Saves the description as `spec.json` in the collection.
    fn describe(&self, description: &Value) {
        self.write("spec.json", format!("{description:#}"));
    }

    #[track_caller]
    fn import(&mut self, description: &Value) -> Value {
        self.describe(description);
        self.ok("import_requests", json!({"path": "spec.json"}))
    }

    /// Previews a sync and applies it, which must do what the preview said.
    #[track_caller]
    fn sync(&mut self, mut arguments: Value) -> Value {
        let before = tree(&self.root);
        arguments["dryRun"] = true.into();
        let preview = self.ok("sync_openapi", arguments.clone());
        assert!(before == tree(&self.root), "the preview changed files");
        (arguments["dryRun"], arguments["expectedRevision"]) = (false.into(), preview["revision"].clone());
        let reply = self.ok("sync_openapi", arguments);
        assert_eq!((&reply["counts"], &reply["items"]), (&preview["counts"], &preview["items"]));
        reply
    }

    #[track_caller]
    fn sync_with(&mut self, description: &Value) -> Value {
        self.describe(description);
        self.sync(json!({}))
    }

    /// Fails if a sync finds anything to do, or changes a byte.
    #[track_caller]
    fn assert_in_step(&mut self) {
        let before = tree(&self.root);
        let revision = self.collection_revision();
        let reply = self.ok("sync_openapi", json!({"expectedRevision": revision}));
        assert!(reply["total"] == 0 && before == tree(&self.root), "{reply:#}");
    }
}
