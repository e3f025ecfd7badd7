//! Collections written by the tests' own hand, in either format.

use std::path::PathBuf;

use brukit_tests::{Api, Outcome, Received, Sandbox, Server, bru};
use serde_json::{Value, json};

/// Names and values. A name that starts with `~` is a disabled row.
pub(super) type Rows = Vec<(String, String)>;

pub(super) fn rows(pairs: &[(&str, &str)]) -> Rows {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

/// What a request, folder or collection holds. Only a request has a `url`.
#[derive(Clone, Default)]
pub(super) struct Content {
    pub(super) url: String,
    pub(super) tags: Vec<&'static str>,
    pub(super) query: Rows,
    pub(super) path: Rows,
    pub(super) headers: Rows,
    /// The mode and its settings.
    pub(super) auth: Option<(&'static str, Rows)>,
    /// A JSON body, which makes the request a POST.
    pub(super) json: String,
    pub(super) upload: String,
    pub(super) variables: Rows,
    pub(super) after_response: Rows,
    pub(super) script: String,
    pub(super) tests: String,
    pub(super) docs: String,
    pub(super) encodes_url: bool,
}

pub(super) fn get(url: impl Into<String>) -> Content {
    Content { url: url.into(), ..Content::default() }
}

/// The collection `shop` in a sandbox of its own.
pub(super) struct Shop {
    pub(super) sandbox: Sandbox,
    pub(super) format: &'static str,
    pub(super) root: PathBuf,
}

impl Shop {
    pub(super) fn new(format: &'static str) -> Self {
        let sandbox = Sandbox::new();
        Self { root: sandbox.collection("shop", format), sandbox, format }
    }

    /// The relative path of a file, given without its extension.
    pub(super) fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.format)
    }

    pub(super) fn write(&self, stem: &str, text: impl AsRef<[u8]>) {
        self.sandbox.write(self.root.join(self.file(stem)), text);
    }

    pub(super) fn read(&self, stem: &str) -> String {
        self.sandbox.read(self.root.join(self.file(stem)))
    }

    /// The number of the first line of a file that holds `text`.
    pub(super) fn line(&self, stem: &str, text: &str) -> usize {
        self.read(stem).lines().position(|line| line.contains(text)).unwrap() + 1
    }

    pub(super) fn pick<'a>(&self, bru: &'a str, yml: &'a str) -> &'a str {
        if self.format == "bru" { bru } else { yml }
    }

    pub(super) fn request(&self, stem: &str, content: &Content) {
        let name = stem.rsplit('/').next().unwrap();
        self.write(stem, if self.format == "bru" { content.bru(name) } else { content.yml(name) });
    }

    pub(super) fn folder(&self, path: &str, content: &Content) {
        self.request(&format!("{path}/folder"), content);
    }

    pub(super) fn shared(&self, content: &Content) {
        match self.format {
            "bru" => self.write("collection", content.bru("")),
            _ => self.write("opencollection", content.yml("")),
        }
    }

    pub(super) fn environment(&self, name: &str, extends: Option<&str>, variables: &Rows, secrets: &[&str]) {
        self.write(
            &format!("environments/{name}"),
            environment(self.format, name, extends, variables, secrets),
        );
    }

    /// Makes the folder above the collection a workspace with the global environment `team`.
    pub(super) fn global_environment(&self, variables: &Rows) {
        self.sandbox
            .write("workspace.yml", "opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\n");
        self.sandbox.write("environments/team.yml", environment("yml", "team", None, variables, &[]));
    }

    /// A tool's arguments with this collection as the root.
    pub(super) fn with(&self, mut arguments: Value) -> Value {
        arguments["collectionRoot"] = json!(self.root);
        arguments
    }

    pub(super) fn revision(&self, server: &mut Server) -> Value {
        server.ok("list_items", self.with(json!({"limit": 1})))["collectionRevision"].take()
    }

    /// What the real CLI sends.
    pub(super) fn run(&self, api: &Api, arguments: &[&str]) -> Vec<Received> {
        let mut node = self.sandbox.program("node");
        node.arg(bru("4.3.0")).arg("run").args(arguments).current_dir(&self.root);
        Outcome::of(&mut node).success();
        api.take()
    }
}

fn environment(
    format: &str,
    name: &str,
    extends: Option<&str>,
    variables: &Rows,
    secrets: &[&str],
) -> String {
    let extends = extends.map(|parent| format!("extends: {parent}\n")).unwrap_or_default();
    if format == "bru" {
        let list = (!secrets.is_empty()).then(|| format!("vars:secret [\n  {}\n]\n", secrets.join(",\n  ")));
        return format!(
            "{extends}{}\n{}",
            dictionary("vars", variables).trim_end(),
            list.unwrap_or_default()
        );
    }
    let secrets: String =
        secrets.iter().map(|name| format!("  - secret: true\n    name: {name}\n")).collect();
    format!("name: {name}\n{extends}variables:\n{}{secrets}", list(variables, ""))
}

impl Content {
    fn method(&self) -> &str {
        if self.json.is_empty() && self.upload.is_empty() { "get" } else { "post" }
    }

    fn bru(&self, name: &str) -> String {
        let (mode, settings) = self.auth.clone().unwrap_or(("none", Rows::new()));
        let tags = section("  tags: [\n", &indented(&self.tags.join("\n"), 4), "  ]\n");
        let mut text = String::new();
        if self.url.is_empty() {
            if !name.is_empty() {
                text += &format!("meta {{\n  name: {name}\n{tags}}}\n\n");
            }
            if self.auth.is_some() {
                text += &dictionary("auth", &rows(&[("mode", mode)]));
            }
        } else {
            let body =
                [(&self.json, "json"), (&self.upload, "file")].into_iter().find(|(body, _)| !body.is_empty());
            let body = body.map_or("none", |(_, mode)| mode);
            text += &format!("meta {{\n  name: {name}\n  type: http\n  seq: 1\n{tags}}}\n\n");
            text += &dictionary(self.method(), &rows(&[("url", &self.url), ("body", body), ("auth", mode)]));
        }
        let block =
            |name: &str, content: &str| section(&format!("{name} {{\n"), &indented(content, 2), "}\n\n");
        let parts = [
            dictionary("params:query", &self.query),
            dictionary("params:path", &self.path),
            dictionary("headers", &self.headers),
            dictionary(&format!("auth:{mode}"), &settings),
            block("body:json", &self.json),
            block("body:file", &section("file: @file(", &self.upload, ") @contentType(text/plain)")),
            dictionary("vars:pre-request", &self.variables),
            dictionary("vars:post-response", &self.after_response),
            block("script:pre-request", &self.script),
            block("tests", &self.tests),
            block("settings", if self.encodes_url { "encodeUrl: true" } else { "" }),
            block("docs", &self.docs),
        ];
        text + &parts.concat()
    }

    fn yml(&self, name: &str) -> String {
        let auth = match &self.auth {
            Some(("inherit", _)) => "auth: inherit\n".to_owned(),
            None | Some(("none", _)) => String::new(),
            Some((mode, settings)) => {
                let member = |(key, value): &(String, String)| {
                    format!("  {key}: {}\n", json!(value.replace("queryparams", "query")))
                };
                format!("auth:\n  type: {mode}\n{}", settings.iter().map(member).collect::<String>())
            }
        };
        let script = |kind: &str, code: &str| {
            section(&format!("  - type: {kind}\n    code: |-\n"), &indented(code, 6), "")
        };
        let action = |(name, expression): &(String, String)| {
            format!(
                "  - type: set-variable\n    phase: after-response\n    selector:\n      expression: {expression}\n      \
                 method: jsonq\n    variable:\n      name: {name}\n      scope: runtime\n"
            )
        };
        let sent = section("headers:\n", &list(&self.headers, ""), "") + &auth;
        let runtime = [
            section("variables:\n", &list(&self.variables, ""), ""),
            section(
                "scripts:\n",
                &(script("before-request", &self.script) + &script("tests", &self.tests)),
                "",
            ),
            section("actions:\n", &self.after_response.iter().map(action).collect::<String>(), ""),
        ]
        .concat();
        let tags = section("  tags: [", &self.tags.join(", "), "]\n");
        let docs = section("\ndocs: |-\n", &indented(&self.docs, 2), "");
        if self.url.is_empty() {
            let head = match name {
                "" => "opencollection: 1.0.0\n\ninfo:\n  name: shop\n".to_owned(),
                _ => format!("info:\n  name: {name}\n  type: folder\n{tags}"),
            };
            return head + &section("\nrequest:\n", &indented(&(sent + &runtime), 2), "") + &docs;
        }
        let http = [
            format!("method: {}\nurl: {}\n", self.method().to_uppercase(), json!(self.url)),
            section(
                "params:\n",
                &(list(&self.query, "    type: query\n") + &list(&self.path, "    type: path\n")),
                "",
            ),
            section("body:\n  type: json\n  data: |-\n", &indented(&self.json, 4), ""),
            section(
                "body:\n  type: file\n  data:\n    - filePath: ",
                &self.upload,
                "\n      selected: true\n",
            ),
            sent,
        ];
        format!(
            "info:\n  name: {name}\n  type: http\n  seq: 1\n{tags}\nhttp:\n{}{}{}{docs}",
            indented(&http.concat(), 2),
            section("\nruntime:\n", &indented(&runtime, 2), ""),
            if self.encodes_url { "\nsettings:\n  encodeUrl: true\n" } else { "" },
        )
    }
}

fn dictionary(name: &str, rows: &Rows) -> String {
    let lines: String = rows.iter().map(|(name, value)| format!("  {name}: {value}\n")).collect();
    section(&format!("{name} {{\n"), &lines, "}\n\n")
}

fn list(rows: &Rows, extra: &str) -> String {
    let row = |(name, value): &(String, String)| {
        let disabled = if name.starts_with('~') { "    disabled: true\n" } else { "" };
        format!("  - name: {}\n    value: {}\n{extra}{disabled}", name.trim_start_matches('~'), json!(value))
    };
    rows.iter().map(row).collect()
}

/// Nothing at all if there is no content.
fn section(head: &str, content: &str, tail: &str) -> String {
    if content.is_empty() { String::new() } else { [head, content, tail].concat() }
}

fn indented(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}\n", "")).collect()
}
