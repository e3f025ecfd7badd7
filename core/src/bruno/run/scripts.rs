//! What can be told about a script without running it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::bruno::insight::variables::enabled_rows;

/// The modules that the safe sandbox has built in, and Node's most used.
const LIBRARIES: [&str; 16] = [
    "ajv",
    "ajv-formats",
    "atob",
    "axios",
    "btoa",
    "buffer",
    "chai",
    "crypto",
    "crypto-js",
    "jsonwebtoken",
    "moment",
    "nanoid",
    "path",
    "tv4",
    "url",
    "uuid",
];

/// What some scripts may need besides the files of their own request.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Needs {
    /// The paths that they spell out for `bru.runRequest`.
    pub(super) requests: Vec<String>,
    /// Whether they may compute such a path.
    pub(super) any_request: bool,
    /// Whether they may load a file of the collection.
    pub(super) modules: bool,
    /// The relative paths that they spell out for `require`.
    pub(super) files: Vec<String>,
}

impl Needs {
    pub(super) fn add_model(&mut self, model: &Value) {
        scripts(model).for_each(|code| self.add(code));
    }

    /// Comments count too: to copy too much only costs time.
    pub(super) fn add(&mut self, code: &str) {
        static USE: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r#"(?-u:\b)(runRequest|require)(?-u:\b)(?:\s*\(\s*["'`]([^"'`$\\\n]+)["'`]\s*\))?"#)
                .ok()
        });
        for found in USE.iter().flat_map(|pattern| pattern.captures_iter(code)) {
            match (&found[1], found.get(2).map(|literal| literal.as_str())) {
                ("runRequest", Some(path)) => self.requests.push(path.to_owned()),
                ("runRequest", None) => self.any_request = true,
                (_, module) => {
                    self.modules |= !module.is_some_and(|name| LIBRARIES.contains(&name));
                    self.files.extend(module.filter(|name| name.starts_with('.')).map(str::to_owned));
                }
            }
        }
    }
}

/// Whether a request has an assertion or a test of its own, which is what `testsOnly` keeps.
pub(super) fn has_checks(model: &Value) -> bool {
    // Comments and strings match too, so that a call inside one is passed over.
    static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(concat!(
            r#"//.*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`"#,
            r"|\.test|(?-u:\b)test\s*\("
        ))
        .ok()
    });
    let calls_test = |code| {
        TOKEN
            .iter()
            .flat_map(|pattern| pattern.find_iter(code))
            .any(|token| token.as_str().starts_with("test"))
    };
    enabled_rows(&model["request"]["assertions"]).next().is_some() || scripts(model).any(calls_test)
}

fn scripts(model: &Value) -> impl Iterator<Item = &str> {
    let request = &model["request"];
    [&request["script"]["req"], &request["script"]["res"], &request["tests"]]
        .into_iter()
        .filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn needs(code: &str) -> Needs {
        let mut needs = Needs::default();
        needs.add(code);
        needs
    }

    #[test]
    fn only_what_is_spelled_out_narrows_the_copy() {
        assert_eq!(needs("require('uuid'); required = 1"), Needs::default());
        assert_eq!(needs("await bru.runRequest( 'auth/log in' )").requests, ["auth/log in"]);
        assert!(
            needs("bru.runRequest('a/' + name)").any_request && needs("bru.runRequest(`${a}`)").any_request
        );
        assert!(needs("require('./lib')").modules && needs("require(name)").modules);
    }

    #[test]
    fn a_test_counts_only_as_a_call() {
        let checks = |code: &str| has_checks(&json!({"request": {"tests": code}}));
        assert!(checks("const u = 'http://x'; test ('a', f)"));
        assert!(!checks("// test('a')\n/x/.test('b'); log('test(c)'); /* test(d) */ latest(e)"));
        assert!(!has_checks(&json!({"request": {"assertions": [{"name": "res.status", "enabled": false}]}})));
    }
}
