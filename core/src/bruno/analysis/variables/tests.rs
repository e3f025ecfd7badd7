use serde_json::{Value, json};

use super::*;

fn rows(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(name, value)| json!({"name": name, "value": value, "enabled": true})).collect()
}

fn with_variables(pairs: &[(&str, &str)]) -> Value {
    json!({"request": {"vars": {"req": rows(pairs)}}})
}

fn add_environment(variables: &mut Variables, scope: Scope, model: &Value) {
    variables.add_environment(scope, &Environment::flatten("dev", model, |_| None), str::to_owned);
}

fn alone(request: &Value) -> Chain<'_> {
    Chain::new(None, [], ("r", request))
}

#[test]
fn narrower_scopes_win_and_an_override_is_only_an_environment_value() {
    let collection = with_variables(&[("b", "C"), ("c", "C")]);
    let folder = with_variables(&[("e", "F"), ("f", "F")]);
    let request = with_variables(&[("f", "R")]);
    let mut variables = Variables::default();
    variables.define(Scope::Override, "", "d", Some("O".into()));
    variables.define(Scope::Override, "", "e", Some("O".into()));
    add_environment(
        &mut variables,
        Scope::Environment,
        &json!({"variables": rows(&[("c", "E"), ("d", "E")])}),
    );
    add_environment(&mut variables, Scope::Global, &json!({"variables": rows(&[("a", "G"), ("b", "G")])}));
    let chain = Chain::new(Some(("c", &collection)), [("f", &folder)], ("r", &request));
    let in_force = variables.in_force(&chain);
    assert_eq!(in_force.fill("{{a}}{{b}}{{c}}{{d}}{{e}}{{f}}", "*"), "GCEOFR");
    let shadowed: Vec<_> = in_force.shadowed_overrides().iter().map(|(name, by)| (*name, by.scope)).collect();
    assert_eq!(shadowed, [("e", Scope::Folder)]);
}

#[test]
fn paths_nesting_and_odd_braces_are_filled_as_bru_fills_them() {
    let request = with_variables(&[("a", "x{{b}}"), ("b", "y"), ("o.k", "flat"), ("loop", "<{{loop}}>")]);
    let mut variables = Variables::default();
    variables.define(Scope::Environment, "dev", "o", Some(json!({"k": 1, "list": [true, "{{b}}"]})));
    variables.define(Scope::Environment, "dev", "secret", None);
    let chain = alone(&request);
    let fill = |text| variables.in_force(&chain).fill(text, "*");
    assert_eq!(fill("{{a}} {{o.k}} {{o.list[1]}} {{o.list.0}} {{secret}}"), "xy flat y true *");
    assert_eq!(fill(r#"{"n":{{b}}}"#), r#"{"n":y}"#);
    assert_eq!(fill("{{loop}}"), "<{{loop}}>");
    let untouched = "{{ b }} {{{b}}} {{b.c}} {{$guid}} {{?Name}} {{}} {{b";
    assert_eq!(fill(untouched), untouched);
}

#[test]
fn values_that_multiply_each_other_stay_bounded() {
    let mut variables = Variables::default();
    for level in 0..40 {
        let value = format!("{{{{v{}}}}}", level + 1).repeat(10);
        variables.define(Scope::Environment, "dev", &format!("v{level}"), Some(value.into()));
    }
    let request = json!({});
    assert!(variables.in_force(&alone(&request)).fill("{{v0}}", "*").len() < 300_000);
}

#[test]
fn usage_follows_values_and_scripts_and_leaves_out_what_is_not_sent() {
    let collection = json!({"request": {
        "headers": rows(&[("X-A", "{{replaced}}")]),
        "auth": {"mode": "bearer", "bearer": {"token": "{{notInherited}}"}},
        "script": {"req": "bru.setVar('made', bru.getEnvVar(\"key\")); // bru.getVar('commented')"},
    }});
    let request = json!({"request": {
        "url": "{{base}}/{{made.id}}/{{$randomInt}}/{{?Which}}/{{hots}}",
        "headers": [{"name": "x-a", "value": "1", "enabled": true}, {"name": "B", "value": "{{off}}", "enabled": false}],
        "auth": {"mode": "none"},
        "body": {"mode": "json", "json": "{\"u\": \"http://{{host}}\" // {{note}}\n}", "text": "{{otherMode}}"},
        "vars": {"req": rows(&[("base", "{{host}}:{{port}}"), ("idle", "{{neverNeeded}}")])},
        "tests": "if (bru.hasVar('maybe')) bru.getVar('absent')",
    }});
    let mut variables = Variables::default();
    add_environment(
        &mut variables,
        Scope::Environment,
        &json!({"variables": rows(&[("host", "h"), ("key", "k")])}),
    );
    let chain = Chain::new(Some(("c", &collection)), [], ("r", &request));
    let in_force = variables.in_force(&chain);
    let usage = in_force.usage();
    assert_eq!(Vec::from_iter(&usage.used), ["base", "host", "key", "made"]);
    assert_eq!(Vec::from_iter(usage.undefined.iter().map(|u| u.name.as_str())), ["hots", "absent", "port"]);
    assert_eq!(Vec::from_iter(&usage.prompts), ["Which"]);
    assert_eq!(in_force.nearest("hots"), Some("host"));
    assert!(!usage.may_use_others);
}

#[test]
fn computed_names_and_local_modules_may_use_anything() {
    let may_use_others = |code: &str| {
        let request = json!({"request": {"tests": code}});
        Variables::default().in_force(&alone(&request)).usage().may_use_others
    };
    for code in [
        "bru.getVar(n)",
        "bru.getVar('a' + n)",
        "bru.getAllEnvVars()",
        "require('./x')",
        "require(bru.cwd() + '/login.js')",
        "require('@shop/login')",
        "const {getVar} = bru;",
        "const load = require; load('./x')",
    ] {
        assert!(may_use_others(code), "{code}");
    }
    for code in [
        "bru.getVar(`a`)",
        "// bru.getVar(n)",
        "require('crypto')",
        "test('orders require a login', f)",
        "require('node:fs')",
        "log('we require (it)')",
        "bru.setVar(n, 1)",
        "bru.getEnvName()",
    ] {
        assert!(!may_use_others(code), "{code}");
    }
}

#[test]
fn a_secret_wins_over_a_plain_row_of_its_name() {
    let environment = json!({"variables": [{"name": "t", "secret": true}, {"name": "t", "value": "plain"}]});
    let mut variables = Variables::default();
    add_environment(&mut variables, Scope::Environment, &environment);
    assert_eq!(variables.in_force(&alone(&json!({}))).fill("{{t}}", "*"), "*");
}
