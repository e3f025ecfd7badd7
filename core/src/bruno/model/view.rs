//! Typed, borrowed views over a model, so that the names of its members are spelled in one place.
//!
//! A model leaves out what is empty, so a missing member reads as empty text or as no rows.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::schema::AUTH_MODES;
use crate::text::json;

/// The one auth mode whose member has another name.
const AKAMAI: (&str, &str) = ("akamai-edgegrid", "akamaiEdgegrid");

/// The JSON pointers of a file's scripts, in the order in which they run.
pub(crate) const SCRIPTS: [&str; 3] = ["/request/script/req", "/request/script/res", "/request/tests"];

/// The members of `script` that a gRPC request has in place of `req` and `res`.
pub(crate) const GRPC_SCRIPTS: &[&str] =
    &["beforeCallStart", "beforeMessageSend", "afterMessageReceive", "afterCallEnd"];

/// The text of a member; empty if it is no text.
pub(crate) fn text(member: &Value) -> &str {
    member.as_str().unwrap_or_default()
}

/// Whether a row, a proxy or a certificate is in force. Rows say `enabled`, the other two say
/// `disabled`, and one that says neither is in force.
pub(crate) fn is_enabled(row: &Value) -> bool {
    row["enabled"] != false && row["disabled"] != true
}

/// Whether HTTP allows this character in a method or in the name of a header.
pub(crate) fn is_in_token(character: char) -> bool {
    character.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(character)
}

/// Whether an item of this `type` is an HTTP or a GraphQL request.
pub(crate) fn is_http_type(item_type: &str) -> bool {
    matches!(item_type, "http-request" | "graphql-request")
}

/// The mode that a member of a body or an auth belongs to.
pub(crate) fn mode_of(member: &str) -> &str {
    if member == AKAMAI.1 { AKAMAI.0 } else { member }
}

/// The elements of a member; none if it is no list.
pub(crate) fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    elements(list).iter().filter_map(Value::as_str)
}

/// The model of a request, a folder or a collection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a>(&'a Value);

impl<'a> Item<'a> {
    pub(crate) fn new(model: &'a Value) -> Self {
        Self(model)
    }

    /// A folder keeps its name, `seq` and tags in `meta`, and a request at the top.
    fn header(self) -> &'a Value {
        self.0.get("meta").unwrap_or(self.0)
    }

    pub(crate) fn name(self) -> &'a str {
        text(&self.header()["name"])
    }

    pub(crate) fn seq(self) -> Option<f64> {
        self.header()["seq"].as_f64()
    }

    pub(crate) fn tags(self) -> impl Iterator<Item = &'a str> {
        texts(&self.header()["tags"])
    }

    /// Such as `http-request`.
    pub(crate) fn item_type(self) -> &'a str {
        text(&self.0["type"])
    }

    /// Whether it is an HTTP or a GraphQL request, the two types that `bru` sends.
    pub(crate) fn is_http(self) -> bool {
        is_http_type(self.item_type())
    }

    pub(crate) fn is_grpc(self) -> bool {
        self.item_type() == "grpc-request"
    }

    /// Whether it is a WebSocket or a gRPC request.
    pub(crate) fn is_stream(self) -> bool {
        self.is_grpc() || self.item_type() == "ws-request"
    }

    pub(crate) fn encodes_url(self) -> bool {
        self.0["settings"]["encodeUrl"] == true
    }

    pub(crate) fn omits_headers(self) -> bool {
        self.omitted_headers().next().is_some()
    }

    /// The names of the headers that the HTTP client is not to add by itself.
    pub(crate) fn omitted_headers(self) -> impl Iterator<Item = &'a str> {
        texts(&self.0["settings"]["omitHeaders"])
    }

    /// How many redirects it follows.
    pub(crate) fn most_redirects(self) -> u64 {
        let settings = &self.0["settings"];
        if settings["followRedirects"] == false { 0 } else { settings["maxRedirects"].as_u64().unwrap_or(5) }
    }

    /// The milliseconds after which it gives up, if it ever does.
    pub(crate) fn timeout(self) -> Option<f64> {
        self.0["settings"]["timeout"].as_f64().filter(|milliseconds| *milliseconds > 0.0)
    }

    pub(crate) fn examples(self) -> Rows<'a> {
        Rows::new(&self.0["examples"])
    }

    /// Whether it follows redirects, but without its `Authorization` if they lead to another origin.
    pub(crate) fn keeps_authorization_from_redirects(self) -> bool {
        let settings = &self.0["settings"];
        settings["forwardAuthorizationHeader"] == false && settings["followRedirects"] != false
    }

    pub(crate) fn request(self) -> Request<'a> {
        Request(&self.0["request"])
    }

    /// A collection's configuration.
    pub(crate) fn config(self) -> ConfigView<'a> {
        ConfigView(&self.0["config"])
    }

    /// The code of the script at one of [`SCRIPTS`], unless it is blank.
    pub(crate) fn script(self, pointer: &str) -> Option<&'a str> {
        let code = self.0.pointer(pointer)?.as_str()?;
        if code.trim().is_empty() { None } else { Some(code) }
    }

    pub(crate) fn scripts(self) -> impl Iterator<Item = &'a str> {
        let of_http = SCRIPTS.into_iter().filter_map(move |pointer| self.script(pointer));
        of_http.chain(self.grpc_scripts().map(|(_, code)| code))
    }

    /// Those of [`GRPC_SCRIPTS`] that are not blank, each with its code.
    pub(crate) fn grpc_scripts(self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let scripts = &self.0["request"]["script"];
        let all = GRPC_SCRIPTS.iter().map(|name| (*name, text(&scripts[name])));
        all.filter(|(_, code)| !code.trim().is_empty())
    }
}

/// What a request sends, or what a folder or collection hands down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a>(&'a Value);

impl<'a> Request<'a> {
    pub(crate) fn method(self) -> &'a str {
        text(&self.0["method"])
    }

    pub(crate) fn url(self) -> &'a str {
        text(&self.0["url"])
    }

    pub(crate) fn headers(self) -> Rows<'a> {
        Rows::new(&self.0["headers"])
    }

    pub(crate) fn params(self) -> Rows<'a> {
        Rows::new(&self.0["params"])
    }

    /// The variables that have a value before the request is sent.
    pub(crate) fn variables(self) -> Rows<'a> {
        Rows::new(&self.0["vars"]["req"])
    }

    pub(crate) fn assertions(self) -> Rows<'a> {
        Rows::new(&self.0["assertions"])
    }

    pub(crate) fn auth(self) -> Auth<'a> {
        Auth(&self.0["auth"])
    }

    pub(crate) fn body(self) -> Body<'a> {
        Body(&self.0["body"])
    }
}

/// A table of headers, params, form fields, variables or assertions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows<'a>(&'a [Value]);

impl<'a> Rows<'a> {
    pub(crate) fn new(list: &'a Value) -> Self {
        Self(elements(list))
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Row<'a>> + ExactSizeIterator + Clone {
        self.0.iter().map(Row)
    }

    pub(crate) fn enabled(self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.iter().filter(|row| row.is_enabled())
    }

    /// A copy to change.
    pub(crate) fn to_vec(self) -> Vec<Value> {
        self.0.to_vec()
    }
}

/// One row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row<'a>(&'a Value);

impl<'a> Row<'a> {
    pub(crate) fn new(row: &'a Value) -> Self {
        Self(row)
    }

    pub(crate) fn model(self) -> &'a Value {
        self.0
    }

    pub(crate) fn name(self) -> &'a str {
        text(&self.0["name"])
    }

    /// The value, if it is text.
    pub(crate) fn text(self) -> &'a str {
        text(&self.0["value"])
    }

    /// The value, which for a typed variable may be any JSON.
    pub(crate) fn value(self) -> Value {
        match self.0.get("value") {
            Some(value) => value.clone(),
            // An empty object is left out of a model like everything empty.
            None if self.0["dataType"] == "object" && !self.is_secret() => Value::Object(Map::new()),
            None => "".into(),
        }
    }

    /// The value as text, or as JSON if it is none. `None` if the row has no value.
    pub(crate) fn spelled_value(self) -> Option<String> {
        match self.0.get("value")? {
            Value::Null => None,
            value => Some(json::spelled(value)),
        }
    }

    pub(crate) fn is_enabled(self) -> bool {
        is_enabled(self.0)
    }

    pub(crate) fn is_secret(self) -> bool {
        self.0["secret"] == true
    }

    /// Whether it is a param of the path, and not of the query.
    pub(crate) fn is_path(self) -> bool {
        self.0["type"] == "path"
    }

    /// Whether it is a part of a form that uploads files.
    pub(crate) fn is_file(self) -> bool {
        self.0["type"] == "file"
    }

    /// The paths of the files that such a part uploads.
    pub(crate) fn file_paths(self) -> impl Iterator<Item = &'a str> {
        texts(&self.0["value"])
    }

    /// The `Content-Type` of a part of a form.
    pub(crate) fn content_type(self) -> &'a str {
        text(&self.0["contentType"])
    }
}

/// How a request logs in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Auth<'a>(&'a Value);

impl<'a> Auth<'a> {
    pub(crate) fn new(auth: &'a Value) -> Self {
        Self(auth)
    }

    pub(crate) fn mode(self) -> &'a str {
        text(&self.0["mode"])
    }

    /// The name of the member that holds the settings of its mode.
    pub(crate) fn member(self) -> &'a str {
        if self.mode() == AKAMAI.0 { AKAMAI.1 } else { self.mode() }
    }

    pub(crate) fn settings(self) -> &'a Value {
        &self.0[self.member()]
    }

    /// One text among the settings of its mode.
    pub(crate) fn setting(self, name: &str) -> &'a str {
        text(&self.settings()[name])
    }

    pub(crate) fn has_known_mode(self) -> bool {
        AUTH_MODES.contains(&self.mode())
    }

    /// Whether it is the OAuth 2 grant for which the user logs in with a browser.
    pub(crate) fn is_code_grant(self) -> bool {
        self.mode() == "oauth2" && self.setting("grantType") == "authorization_code"
    }

    /// The names and values that an OAuth 2 login adds to its `authorization`, `token` or `refresh` request,
    /// in the `place` `headers`, `queryparams` or `body`.
    pub(crate) fn extras(
        self,
        step: &str,
        place: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let rows = Rows::new(&self.settings()["additionalParameters"][step]).enabled();
        rows.filter(move |row| row.0["sendIn"] == place && !row.name().is_empty())
            .map(|row| (row.name(), row.text()))
    }

    /// Whether an OAuth 2 login fetches its token without being asked to.
    pub(crate) fn fetches_token(self) -> bool {
        self.settings()["autoFetchToken"] != false
    }

    /// What the modes add that need no computing while the request is sent.
    pub(crate) fn login(self) -> Option<Login<'a>> {
        let setting = |name: &str| self.setting(name);
        let (name, value) = (setting("key"), setting("value"));
        match (self.mode(), setting("placement")) {
            ("bearer", _) => Some(Login::Bearer { token: setting("token") }),
            ("basic", _) => {
                Some(Login::Basic { username: setting("username"), password: setting("password") })
            }
            ("apikey", "header") => Some(Login::KeyInHeader { name, value }),
            ("apikey", "queryparams") => Some(Login::KeyInQuery { name, value }),
            _ => None,
        }
    }
}

/// A login that is sent as it is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Login<'a> {
    Bearer { token: &'a str },
    Basic { username: &'a str, password: &'a str },
    KeyInHeader { name: &'a str, value: &'a str },
    KeyInQuery { name: &'a str, value: &'a str },
}

/// A request's body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body<'a>(&'a Value);

impl<'a> Body<'a> {
    pub(crate) fn mode(self) -> &'a str {
        text(&self.0["mode"])
    }

    /// The member of its mode, which is what is sent.
    pub(crate) fn content(self) -> &'a Value {
        &self.0[self.mode()]
    }

    /// The `Content-Type` that Bruno sends unless a header gives one.
    pub(crate) fn content_type(self) -> Option<&'a str> {
        Some(match self.mode() {
            "json" if self.content().is_string() => "application/json",
            "graphql" => "application/json",
            "text" => "text/plain",
            "xml" => "application/xml",
            "sparql" => "application/sparql-query",
            "formUrlEncoded" => "application/x-www-form-urlencoded",
            "multipartForm" => "multipart/form-data",
            "file" => self.selected_files().next()?["contentType"].as_str()?,
            _ => return None,
        })
    }

    /// The paths of the files that are sent as the whole body.
    pub(crate) fn file_paths(self) -> impl Iterator<Item = &'a str> {
        self.selected_files().filter_map(|row| row["filePath"].as_str())
    }

    /// The paths of the files that a multipart form uploads.
    pub(crate) fn form_file_paths(self) -> impl Iterator<Item = &'a str> {
        let parts = self.rows_in_mode("multipartForm").enabled().filter(|row| row.is_file());
        parts.flat_map(Row::file_paths)
    }

    fn selected_files(self) -> impl Iterator<Item = &'a Value> {
        self.rows_in_mode("file").iter().map(Row::model).filter(|row| row["selected"] == true)
    }

    fn rows_in_mode(self, mode: &str) -> Rows<'a> {
        if self.mode() == mode { Rows::new(self.content()) } else { Rows(&[]) }
    }
}

/// The model of an environment's file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EnvironmentView<'a>(&'a Value);

impl<'a> EnvironmentView<'a> {
    pub(crate) fn new(model: &'a Value) -> Self {
        Self(model)
    }

    pub(crate) fn variables(self) -> Rows<'a> {
        Rows::new(&self.0["variables"])
    }

    /// The names that have a secret row, enabled or not, each once.
    pub(crate) fn secret_names(self) -> Vec<&'a str> {
        let mut seen = HashSet::new();
        let secrets = self.variables().iter().filter(|row| row.is_secret());
        secrets.map(Row::name).filter(|name| seen.insert(*name)).collect()
    }

    /// The name of its parent, or a list of names.
    pub(crate) fn extends(self) -> Option<&'a Value> {
        self.0.get("extends")
    }

    /// The vault, and the variables that `bru` fetches from it.
    pub(crate) fn external_secrets(self) -> Option<&'a Value> {
        self.0.get("externalSecrets")
    }

    pub(crate) fn external_variables(self) -> Rows<'a> {
        Rows::new(&self.0["externalSecrets"]["variables"])
    }

    /// This model with other variables.
    pub(crate) fn with_variables(self, rows: Vec<Value>) -> Value {
        let mut model = self.0.clone();
        model["variables"] = rows.into();
        model
    }
}

/// A collection's configuration, in the shape of `bruno.json`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ConfigView<'a>(&'a Value);

impl<'a> ConfigView<'a> {
    pub(crate) fn new(model: &'a Value) -> Self {
        Self(model)
    }

    pub(crate) fn name(self) -> Option<&'a str> {
        self.0["name"].as_str()
    }

    /// The paths that Desktop leaves out of the collection.
    pub(crate) fn ignore(self) -> impl Iterator<Item = &'a str> {
        texts(&self.0["ignore"])
    }

    /// The URL or the path of the description that Desktop syncs with.
    pub(crate) fn open_api_source(self) -> Option<&'a str> {
        self.0["openapi"][0]["sourceUrl"].as_str()
    }

    pub(crate) fn default_environment(self) -> Option<&'a str> {
        match text(&self.0["presets"]["defaultEnvironment"]) {
            "" => None,
            name => Some(name),
        }
    }

    /// Whether the scripts after a response run from the collection inwards, like those before it.
    pub(crate) fn is_sequential(self) -> bool {
        self.0["scripts"]["flow"] == "sequential"
    }

    /// The other folders from which scripts in the developer sandbox may load modules.
    pub(crate) fn additional_context_roots(self) -> impl Iterator<Item = &'a str> {
        texts(&self.0["scripts"]["additionalContextRoots"])
    }

    pub(crate) fn certificates(self) -> Rows<'a> {
        Rows::new(&self.0["clientCertificates"]["certs"])
    }

    pub(crate) fn disables_certificates(self) -> bool {
        self.0["clientCertificates"]["enabled"] == false
    }

    /// Whether requests go through a proxy of the collection's own, in either shape of that setting.
    pub(crate) fn has_own_proxy(self) -> bool {
        let proxy = &self.0["proxy"];
        proxy["enabled"] == true || proxy["inherit"] == false && is_enabled(proxy)
    }

    /// The proxy and the client certificates, which may hold variables and credentials.
    pub(crate) fn connection(self) -> [&'a Value; 2] {
        [&self.0["proxy"], &self.0["clientCertificates"]]
    }
}
