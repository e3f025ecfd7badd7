use std::path::Path;

use serde_json::{Value, json};

use super::*;

/// A description of one operation, `POST /a`.
fn documents(version: &str, operation: Value, schemas: Value) -> Documents {
    let key = if version == "2.0" { "swagger" } else { "openapi" };
    let root =
        json!({key: version, "paths": {"/a": {"post": operation}}, "components": {"schemas": schemas}});
    let root = parse("spec.json", &root.to_string()).unwrap();
    Documents::load(Path::new("/spec.json"), root, &|path| panic!("{} was asked for", path.display()))
        .unwrap()
}

fn holding(schema: &Value) -> Value {
    json!({"content": {"application/json": {"schema": schema}}})
}

fn to(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn animals() -> Value {
    let animal = |kind: &str, member: &str| json!({"required": ["kind", member], "properties": {"kind": {"enum": [kind]}, member: {"type": "integer"}}});
    json!({"Cat": animal("cat", "lives"), "Dog": animal("dog", "tricks")})
}

/// Each violation as its pointer and message, and then the gap.
fn verdict(version: &str, responses: Value, status: u64, headers: Value, body: &str) -> Vec<String> {
    let documents = documents(version, json!({"responses": responses}), animals());
    let received =
        Received { status, headers: headers.as_object().unwrap(), body: Some(body), was_redirected: false };
    let findings = Checker::new().check(&Api::read(&documents).unwrap().operations[0], &received);
    let violations = findings.violations.iter().map(|it| format!("{} {}", it.pointer, it.message));
    violations.chain(findings.gap.map(|gap| format!("gap: {gap}"))).collect()
}

#[track_caller]
fn assert_starts(found: &[String], expected: &[&str]) {
    let is_alike = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b));
    assert!(is_alike, "{found:#?}");
}

#[test]
fn a_body_is_made_that_its_schema_accepts() {
    let text = |example: &str| json!({"type": "string", "example": example});
    for (schema, expected) in [
        (
            json!({"allOf": [to("Cat"), {"properties": {"plan": text("gold")}}]}),
            json!({"kind": "cat", "lives": 1, "plan": "gold"}),
        ),
        (json!({"oneOf": [to("Dog"), to("Cat")]}), json!({"kind": "dog", "tricks": 1})),
        (
            json!({"oneOf": [{"properties": {"a": text("x")}}, {"properties": {"b": text("y")}}]}),
            json!({"a": "x", "b": null}),
        ),
        (
            json!({"properties": {"id": {"readOnly": true}, "a": text("x")}, "required": ["id"]}),
            json!({"a": "x"}),
        ),
        (
            json!({"type": "integer", "example": "many", "minimum": 7, "exclusiveMinimum": true, "multipleOf": 5}),
            json!(10),
        ),
        (
            json!({"type": "array", "minItems": 2, "uniqueItems": true, "items": {"type": "integer"}}),
            json!([1, 2]),
        ),
        (json!({"type": "string", "format": "date"}), json!("2030-01-01")),
        (json!({"type": "string", "pattern": "^ab{3}$"}), json!("abbb")),
    ] {
        let documents = documents("3.0.3", json!({"requestBody": holding(&schema)}), animals());
        let sample = Sampler::new().request(&Api::read(&documents).unwrap().operations[0]);
        let Some((_, Payload::Json(value))) = sample.body else { panic!("no body for {schema}") };
        assert_eq!((value, sample.invalid), (expected, Vec::new()), "{schema}");
    }
}

#[test]
fn schemas_share_a_validator_only_if_they_mean_the_same() {
    let holder = |target: &str| json!({"type": "object", "properties": {"id": to(target)}});
    let schemas = json!({
        "Text": {"type": "string"}, "Word": {"type": "string", "description": "A word."}, "Count": {"type": "integer"},
        "A": holder("Text"), "B": holder("Word"), "C": holder("Count"),
    });
    let documents = documents("3.0.3", json!({}), schemas);
    let validators = schema::Validators::new(schema::Direction::Request);
    let schemas = documents.root().child("components").child("schemas");
    let [a, b, c] = ["A", "B", "C"].map(|name| [schemas.child(name)]);
    assert!(std::sync::Arc::ptr_eq(&validators.of(&a), &validators.of(&b)));
    let value = json!({"id": 7});
    assert!(!validators.accept(&b, &value) && validators.accept(&c, &value));
}

#[test]
fn a_schema_that_nothing_satisfies_is_named() {
    let schema = json!({"type": "integer", "minimum": 2, "maximum": 1});
    let documents = documents("3.1.0", json!({"requestBody": holding(&schema)}), json!({}));
    assert_eq!(Sampler::new().request(&Api::read(&documents).unwrap().operations[0]).invalid, ["the body"]);
}

#[test]
fn a_body_is_judged_as_its_version_means_its_schema() {
    let beside = json!({"$ref": "#/components/schemas/Cat", "required": ["name"]});
    let cat = r#"{"kind": "cat", "lives": 9}"#;
    let cases: [(&str, Value, &str, &[&str]); 14] = [
        ("3.0.3", json!({"type": "string", "nullable": true}), "null", &[]),
        ("3.0.3", json!({"type": "string"}), "null", &[" the value is not of type"]),
        ("3.0.3", json!({"allOf": [to("Cat")], "nullable": true}), "null", &[]),
        ("3.0.3", beside.clone(), cat, &[]),
        ("3.1.0", beside, cat, &[" \"name\" is a required"]),
        (
            "3.0.3",
            json!({"minimum": 1, "exclusiveMinimum": true}),
            "1",
            &[" the value is less than or equal"],
        ),
        ("3.1.0", json!({"required": ["pin"], "properties": {"pin": {"writeOnly": true}}}), "{}", &[]),
        (
            "3.1.0",
            json!({"oneOf": [to("Cat"), to("Dog")]}),
            r#"{"kind": "dog", "tricks": "no"}"#,
            &["/tricks the value"],
        ),
        (
            "3.1.0",
            json!({"anyOf": [{"type": "null"}, to("Cat")]}),
            r#"{"kind": "cat"}"#,
            &[" \"lives\" is a required"],
        ),
        ("3.1.0", json!({"anyOf": [{"type": "null"}, {"type": "string"}]}), "1", &[" the value fits none"]),
        ("3.1.0", json!({"properties": {"a/b": {"type": "string"}}}), r#"{"a/b": 1}"#, &["/a~1b the value"]),
        ("3.1.0", json!({"type": "object"}), "{", &[" The body is no JSON."]),
        (
            "3.1.0",
            json!({"type": "array"}),
            &("[".repeat(200) + &"]".repeat(200)),
            &["gap: its body is nested"],
        ),
        (
            "3.1.0",
            json!({"allOf": [{"$ref": "#/paths/~1a/post/responses/200/content/application~1json/schema"}]}),
            "1",
            &["gap: the schema"],
        ),
    ];
    for (version, schema, body, expected) in cases {
        let headers = json!({"content-type": "Application/JSON; charset=utf-8"});
        assert_starts(&verdict(version, json!({"200": holding(&schema)}), 200, headers, body), expected);
    }
}

#[test]
fn alternatives_and_parts_are_judged_as_their_author_means_them() {
    let pin = json!({"properties": {"pin": {"writeOnly": true}}});
    let pet = json!({"oneOf": [to("Cat"), to("Dog")], "discriminator": {"propertyName": "is"}});
    let cases: [(Value, &str, &[&str]); 4] = [
        (json!({"allOf": [pin, {"required": ["pin"]}]}), "{}", &[]),
        (pet.clone(), r#"{"is": "Cat", "kind": "cat", "lives": 9}"#, &[]),
        (pet, r#"{"is": "Dog", "kind": "cat", "lives": 9, "tricks": 1}"#, &["/kind the value"]),
        (json!({"oneOf": [{"type": "integer"}, {"minimum": 0}]}), "1", &[" the value fits more than one"]),
    ];
    for (schema, body, expected) in cases {
        let headers = json!({"content-type": "application/json"});
        assert_starts(&verdict("3.0.3", json!({"200": holding(&schema)}), 200, headers, body), expected);
    }
}

/// With the errors of every alternative at every level, this would take hours.
#[test]
fn a_fault_deep_in_nested_alternatives_is_found_quickly() {
    let itself = json!({"$ref": "#/paths/~1a/post/responses/200/content/application~1json/schema"});
    let node =
        |kind: &str| json!({"type": "object", "properties": {"kind": {"const": kind}, "next": itself}});
    let responses = json!({"200": holding(&json!({"oneOf": [node("a"), node("b"), node("c")]}))});
    let body = (0..24).fold(json!(1), |next, _| json!({"kind": "c", "next": next})).to_string();
    let found = verdict("3.1.0", responses, 200, json!({"content-type": "application/json"}), &body);
    assert_starts(&found, &[&format!("{} the value fits none", "/next".repeat(24))]);
}

#[test]
fn the_status_the_headers_and_the_type_are_checked() {
    let responses = json!({
        "200": holding(&json!({"type": "object"})),
        "201": {"headers": {"Location": {"required": true}, "X-Maybe": {}}},
        "202": {"content": {"image/*": {}, "application/x-ndjson": {"itemSchema": {"type": "integer"}}}},
        "203": {"$ref": "#/nowhere"},
        "4XX": {"content": {"text/plain": {"schema": {"type": "string", "maxLength": 2}}}},
    });
    let of_type = |media_type: &str| json!({"content-type": media_type});
    let cases: [(u64, Value, &str, &[&str]); 9] = [
        (500, json!({}), "", &[" The status is 500, and POST /a has only 200, 201, 202, 203, 4XX."]),
        (
            200,
            of_type("text/html"),
            "{}",
            &[" The content type is text/html, and it should be application/json."],
        ),
        (200, json!({}), "", &[" There is no body"]),
        (201, json!({}), "", &[" The required header Location is missing."]),
        (201, json!({"location": "/a/1"}), "anything", &[]),
        (202, of_type("image/png"), "bytes", &[]),
        (202, of_type("application/x-ndjson"), "1\n\"a\"\n", &["/1 the value"]),
        (203, json!({}), "", &["gap: its response 203"]),
        (418, of_type("text/plain"), "tea", &[" the value is longer"]),
    ];
    for (status, headers, body, expected) in cases {
        assert_starts(&verdict("3.2.0", responses.clone(), status, headers, body), expected);
    }
    let swagger = json!({"default": {"schema": {"type": "array"}}});
    assert_starts(
        &verdict("2.0", swagger, 200, of_type("application/json"), "{}"),
        &[" the value is not of type"],
    );
}

#[test]
fn the_most_specific_template_takes_a_path() {
    let templates =
        ["/users/{id}", "/users/me", "/users/{id}.json", "/files/{path}/raw", "/{anything}/{else}"];
    let mut routes = Routes::default();
    templates.iter().enumerate().for_each(|(number, template)| routes.add(number, "get", template));
    routes.add_server("https://example.com/api/v1");
    let find = |path| routes.find("GET", path).map(|(number, _)| number);
    let paths = ["/users/7", "/api/v1/users/me/", "/v1/users/7.json", "/users/{me}", "/other/users/7"];
    assert_eq!(paths.map(find), [Some(0), Some(1), Some(2), Some(0), None]);
    assert_eq!(routes.find("PUT", "/users/7"), None);

    let instead = |own: usize, path| routes.find_instead(own, "GET", templates[own], path);
    assert_eq!([instead(0, "/proxy/x/users/7"), instead(0, "/proxy/x/users/me")], [Some(0), Some(1)]);
    assert_eq!([instead(3, "/proxy/files/a/b/c/raw"), instead(3, "/proxy/files/a/b/c")], [Some(3), None]);
}
