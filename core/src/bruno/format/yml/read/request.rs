//! Request files.

use super::part::{Member, Part};
use super::{Reader, is_falsy};
use crate::bruno::format::yml::vocabulary::{self, GRPC_SCRIPTS, HTTP_SCRIPTS, ITEM_TYPES};
use crate::text::javascript;
use crate::text::yaml::Node;

const TOP_KEYS: &[&str] =
    &["info", "http", "graphql", "grpc", "websocket", "runtime", "settings", "examples", "docs", "app"];
/// The keys of the section that is named after the request's type, whichever that is.
pub(crate) const MAIN_KEYS: &[&str] = &[
    "method",
    "url",
    "headers",
    "params",
    "body",
    "auth",
    "metadata",
    "message",
    "methodType",
    "protoFilePath",
];
pub(crate) const INFO_KEYS: &[&str] = &["name", "type", "seq", "tags", "description"];
pub(crate) const RUNTIME_KEYS: &[&str] = &["variables", "scripts", "assertions", "actions", "auth"];

impl Reader {
    pub(super) fn item<'a>(&mut self, root: Node<'a>) -> Part<'a> {
        let info = root.get("info");
        if info.is_truthy() {
            self.require_object(info);
        }
        // A script file has its type at the top, where Bruno accepts that of any item.
        let declared =
            if info.get("type").exists() || !root.get("type").exists() { info } else { root }.get("type");
        let Some(item_type) = vocabulary::in_model(ITEM_TYPES, declared.as_str()) else {
            self.fail(declared, "`info.type` must be `http`, `graphql`, `grpc` or `websocket`".to_owned());
            return Part::absent(root);
        };
        let mut members = Vec::with_capacity(9);
        members.push(("type", Part::word(declared, item_type)));
        let (name, seq, tags) = (info.get("name"), info.get("seq"), info.get("tags"));
        match item_type {
            "js" => members.extend([
                ("name", Part::word(root, "Script")),
                ("seq", Part::number(root, 1.0)),
                ("fileContent", self.given(root.get("script"))),
            ]),
            "app" => {
                self.remarks
                    .too_new(declared, "An app needs Bruno 4.0 or newer; 3.4.2 cannot read this file.");
                members.extend([
                    ("name", self.given_or(name, "App")),
                    ("seq", Part::number(seq, seq.as_number().unwrap_or(1.0))),
                    ("tags", Part::raw(tags).only_if(tags.is_list())),
                    ("app", Part::object(root.get("code"), [("code", self.given(root.get("code")))])),
                ]);
            }
            _ => {
                self.remarks.since_4_0(info.get("description"));
                if tags.is_truthy() && (!tags.is_list() || tags.elements().any(|tag| tag.as_str().is_none()))
                {
                    self.remarks.misread(
                        tags,
                        "Bruno overlooks `tags` unless they are a list of text. Quote numbers.",
                    );
                }
                members.extend([
                    ("name", self.text_or(name, "Untitled Request")),
                    ("seq", Part::truthy(seq).or(|seq| Part::number(seq, 1.0))),
                    ("tags", Part::truthy(tags)),
                    ("description", self.filled_description(info.get("description"), is_falsy)),
                    ("request", self.request(root, item_type)),
                    ("settings", self.settings(root.get("settings"), item_type)),
                ]);
            }
        }
        if item_type == "http-request" {
            let app = root.get("app");
            self.remarks.since_4_0(app);
            let enabled = Part::flag(app.get("enabled"), app.get("enabled").as_bool() == Some(true));
            let code = self.given(app.get("code"));
            members.extend([
                (
                    "examples",
                    self.rows(root.get("examples"), |reader, example| Some(reader.example(example))),
                ),
                ("app", Part::object(app, [("enabled", enabled), ("code", code)]).only_if(app.is_truthy())),
            ]);
        }
        Part::object(root, members)
    }

    fn request<'a>(&mut self, root: Node<'a>, item_type: &str) -> Part<'a> {
        let main = root.get(vocabulary::in_yaml(ITEM_TYPES, item_type).unwrap_or_default());
        let runtime = root.get("runtime");
        self.remarks.check_merge(main);
        self.remarks.check_keys(root, TOP_KEYS, &[MAIN_KEYS, RUNTIME_KEYS]);
        self.remarks.check_keys(main, MAIN_KEYS, &[TOP_KEYS, RUNTIME_KEYS]);
        self.remarks.check_keys(runtime, RUNTIME_KEYS, &[TOP_KEYS, MAIN_KEYS]);
        let mut members = Vec::with_capacity(12);
        match item_type {
            "http-request" => members.extend(self.http(main)),
            "graphql-request" => members.extend(self.graphql(main)),
            "grpc-request" => members.extend(self.grpc(main)),
            _ => members.extend(self.websocket(main)),
        }
        // The first preview of the format had `auth` under `runtime`.
        let mut auth = main.get("auth");
        if !auth.is_truthy() && runtime.get("auth").is_truthy() && root.get("info").get("type").exists() {
            self.require_object(main);
            auth = runtime.get("auth");
        }
        members.push(("auth", self.auth(auth)));
        let scripts = if item_type == "grpc-request" { GRPC_SCRIPTS } else { HTTP_SCRIPTS };
        let [script, tests] = self.scripts(runtime.get("scripts"), scripts);
        let assertions = match item_type {
            "ws-request" => self.ignored(runtime.get("assertions")),
            _ => self.assertions(runtime.get("assertions")),
        };
        members.extend([
            script,
            ("vars", self.vars(runtime, matches!(item_type, "http-request" | "graphql-request"))),
            ("assertions", assertions),
            tests,
            ("docs", self.given(root.get("docs"))),
        ]);
        Part::object(if main.exists() { main } else { root }, members)
    }

    fn http<'a>(&mut self, main: Node<'a>) -> [Member<'a>; 5] {
        let [method, url, headers, params] = self.target(main, "GET");
        [method, url, headers, params, ("body", self.body(main.get("body")))]
    }

    fn graphql<'a>(&mut self, main: Node<'a>) -> [Member<'a>; 5] {
        let [method, url, headers, params] = self.target(main, "POST");
        let body = main.get("body");
        let content = ["query", "variables"].map(|key| (key, self.given(body.get(key))));
        [method, url, headers, params, in_mode(body, "graphql", Part::object(body, content))]
    }

    fn target<'a>(&mut self, main: Node<'a>, method: &'static str) -> [Member<'a>; 4] {
        [
            ("method", self.text_or(main.get("method"), method)),
            ("url", self.text(main.get("url"))),
            ("headers", self.headers(main.get("headers"))),
            ("params", self.params(main.get("params"))),
        ]
    }

    fn grpc<'a>(&mut self, main: Node<'a>) -> [Member<'a>; 6] {
        let message = main.get("message");
        let messages = if message.is_list() {
            self.messages(message, |reader, row| vec![("content", reader.text(row.get("message")))])
        } else {
            self.remarks.check_unconverted(message);
            let is_filled = message.as_str().is_some_and(|text| !javascript::trim(text).is_empty());
            Part::list(message, is_filled.then(|| Part::object(message, [("content", Part::text(message))])))
        };
        [
            ("url", self.text(main.get("url"))),
            ("method", self.text(main.get("method"))),
            ("methodType", self.given(main.get("methodType"))),
            ("protoPath", self.given(main.get("protoFilePath"))),
            ("headers", self.metadata(main.get("metadata"))),
            in_mode(message, "grpc", messages),
        ]
    }

    fn websocket<'a>(&mut self, main: Node<'a>) -> [Member<'a>; 3] {
        let content = |reader: &mut Self, message: Node<'a>| {
            vec![
                ("type", reader.given_or(message.get("type"), "text")),
                ("content", reader.text(message.get("data"))),
            ]
        };
        let message = main.get("message");
        let messages = if message.is_list() {
            self.messages(message, |reader, row| {
                let mut members = content(reader, row.get("message"));
                members
                    .push(("selected", Part::truthy(row.get("selected")).or(|node| Part::flag(node, false))));
                members
            })
        } else {
            let only = Part::object(message, content(self, message));
            Part::list(
                message,
                Some(only).filter(|_| !javascript::trim(&message.get("data").to_text()).is_empty()),
            )
        };
        [
            ("url", self.text(main.get("url"))),
            ("headers", self.headers(main.get("headers"))),
            in_mode(message, "ws", messages),
        ]
    }

    /// A list of titled messages.
    fn messages<'a>(
        &mut self,
        list: Node<'a>,
        rest: impl Fn(&mut Self, Node<'a>) -> Vec<Member<'a>>,
    ) -> Part<'a> {
        self.remarks.too_new(list, "A list of messages needs Bruno 4.0 or newer; 3.4.2 sees no message.");
        let mut number = 0;
        self.strict_rows(list, |reader, row| {
            number += 1;
            let title = row.get("title");
            let name = if title.is_truthy() {
                reader.given(title)
            } else {
                Part::computed(title, format!("message {number}"))
            };
            Some(Part::object(row, [("name", name)].into_iter().chain(rest(reader, row))))
        })
    }

    fn settings<'a>(&mut self, settings: Node<'a>, item_type: &str) -> Part<'a> {
        let number =
            |key| (key, Part::number(settings.get(key), settings.get(key).as_number().unwrap_or(0.0)));
        if item_type == "ws-request" {
            return Part::object(settings, ["timeout", "keepAliveInterval"].map(number));
        }
        if item_type == "grpc-request" || !settings.is_truthy() {
            return Part::absent(settings);
        }
        let switch = |key| {
            let node = settings.get(key);
            (key, Part::flag(node, node.as_bool().unwrap_or(node.as_str() != Some("false"))))
        };
        let (timeout, redirects) = (settings.get("timeout"), settings.get("maxRedirects"));
        let most_redirects = redirects.as_number().filter(|most| most.is_finite() && *most >= 0.0);
        let (forwards, omitted) = (settings.get("forwardAuthorizationHeader"), settings.get("omitHeaders"));
        // Older versions always forward the header, so only switching that off is lost on them.
        if forwards.as_bool() == Some(false) {
            self.remarks.since_4_3(forwards);
        }
        self.remarks.since_4_3(omitted);
        let members = [
            switch("encodeUrl"),
            if timeout.as_str() == Some("inherit") {
                ("timeout", Part::text(timeout))
            } else {
                number("timeout")
            },
            switch("followRedirects"),
            ("maxRedirects", Part::number(redirects, most_redirects.map_or(5.0, f64::trunc))),
            switch("forwardAuthorizationHeader"),
            ("omitHeaders", trimmed_names(omitted, |_| item_type == "http-request")),
        ];
        Part::object(settings, members)
    }

    fn example<'a>(&mut self, example: Node<'a>) -> Part<'a> {
        let (request, response) = (example.get("request"), example.get("response"));
        let members = [
            ("name", self.text_or(example.get("name"), "Untitled Example")),
            ("type", Part::word(example, "http-request")),
            ("description", self.row_description(example)),
            ("request", Part::object(request, self.http(request)).only_if(request.is_truthy())),
            ("response", self.response(response)),
        ];
        Part::object(example, members)
    }

    fn response<'a>(&mut self, response: Node<'a>) -> Part<'a> {
        let (status, body) = (response.get("status"), response.get("body"));
        let code = status.as_bool().map_or_else(|| javascript::parse_number(&status.to_text()), f64::from);
        let content =
            [("type", self.given_or(body.get("type"), "text")), ("content", self.given(body.get("data")))];
        let members = [
            ("status", Part::number(status, code).only_if(status.exists())),
            ("statusText", self.given(response.get("statusText"))),
            ("headers", self.headers(response.get("headers"))),
            ("body", Part::object(body, content).only_if(body.is_truthy())),
        ];
        Part::object(response, members)
    }
}

/// The body of a type of request that has only one mode.
fn in_mode<'a>(source: Node<'a>, mode: &'static str, content: Part<'a>) -> Member<'a> {
    ("body", Part::object(source, [("mode", Part::word(source, mode)), (mode, content)]))
}

/// The trimmed texts of a list that are not blank and that `keeps` accepts.
pub(super) fn trimmed_names<'a>(list: Node<'a>, mut keeps: impl FnMut(&'a str) -> bool) -> Part<'a> {
    let names = list.elements().filter_map(|element| {
        let name = javascript::trim(element.as_str()?);
        (!name.is_empty() && keeps(name)).then(|| Part::computed(element, name))
    });
    Part::list(list, names)
}
