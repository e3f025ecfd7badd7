//! The requests and folders that stand for a description, as models.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::lock::{Import, LoginPlace};
use super::login::Login;
use super::placeholders::Placeholders;
use super::print::Hash;
use super::urls::{self, Slot};
use super::{inert, names};
use crate::bruno::analysis::credentials::looks_like_credential;
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{Item, Row, Rows};
use crate::bruno::model::{Format, prune};
use crate::openapi::{Api, Field, MediaKind, Operation, Payload, Place, Sampler};
use crate::sync::threads;
use crate::text::lines::clip;
use crate::{Code, Error, Result};

/// The most bytes in all the requests for one description. Through references, a small one can stand for any size.
const MOST_BYTES: usize = 64 << 20;

/// Makes the models for one import. It depends on nothing but the description and the import's record,
/// so the same description always gives the same models.
pub(crate) struct Generator<'g, 'a> {
    pub(super) api: &'g Api<'a>,
    format: Format,
    /// What each URL starts with, such as `{{baseUrl}}`.
    pub(super) base: String,
    login_place: LoginPlace,
    /// That of the operations which name none of their own.
    shared_login: Login,
    sampler: Arc<Sampler>,
    pub(crate) placeholders: Placeholders<'g>,
    /// What will not work as it is generated, in sentences.
    pub(crate) notes: Vec<String>,
}

/// The request for one operation.
pub(crate) struct Generated {
    /// The index of its operation.
    pub(crate) operation: usize,
    pub(crate) name: String,
    /// The tag that names its folder; empty if it has none.
    pub(crate) folder: String,
    /// It has no name and no `seq`.
    pub(crate) model: Value,
    /// Stands for all of the model.
    pub(crate) digest: Hash,
    bytes: usize,
    /// The parameters of the query and the headers that the operation requires.
    pub(super) required: Vec<(Place, String)>,
    /// What will not work in it, in sentences.
    pub(crate) notes: Vec<String>,
}

impl<'g, 'a> Generator<'g, 'a> {
    pub(crate) fn new(
        api: &'g Api<'a>,
        import: &Import,
        format: Format,
        placeholders: Placeholders<'g>,
    ) -> Self {
        let mut generator = Self {
            api,
            format: import.generated_for.unwrap_or(format),
            base: import.base.clone(),
            login_place: import.login,
            shared_login: Login::default(),
            sampler: Arc::new(Sampler::new()),
            placeholders,
            notes: Vec::new(),
        };
        generator.shared_login = generator.login(&api.security);
        // The names of all logins must be known before a credential in a body is given one.
        for security in api.operations.iter().filter_map(|operation| operation.security.as_ref()) {
            generator.login(security);
        }
        generator
    }

    /// The URL of the first server, if it is a whole one.
    pub(crate) fn server(&mut self) -> Option<String> {
        let url = self.api.servers.first()?;
        let url = url.strip_prefix("//").map_or(url.clone(), |rest| format!("https://{rest}"));
        if !Url::split(&url).has_literal_scheme() || url.contains('{') {
            return None;
        }
        let mut model = json!({"request": {"url": urls::escaped(&url)}});
        self.placeholders.take_from(&mut model, self.api.documents);
        Some(Item::new(&model).request().url().to_owned())
    }

    /// The path of the first server's URL.
    pub(crate) fn server_path(&self) -> String {
        urls::escaped(clip(Url::split(self.api.servers.first().map_or("", String::as_str)).path, 200))
    }

    /// The settings of the import's own folder, or of the folder for a tag.
    pub(crate) fn folder(&mut self, tag: &str) -> Value {
        let mut model = match self.api.tag_docs().find(|(name, _)| names::tag(name) == tag) {
            _ if tag.is_empty() => {
                json!({"request": {"auth": self.shared_login.auth}, "docs": inert::prose(self.api.docs)})
            }
            found => json!({"docs": found.map(|(_, docs)| inert::prose(docs))}),
        };
        self.placeholders.take_from(&mut model, self.api.documents);
        prune(&mut model);
        model
    }

    /// The requests for the operations that are `wanted`, in the order of their folders.
    pub(crate) fn requests(&mut self, wanted: impl Fn(usize) -> bool) -> Result<Vec<Generated>> {
        let mut named = names::in_order(&self.api.operations);
        named.retain(|(index, _)| wanted(*index));
        let Self { api, format, base, login_place, shared_login, sampler, .. } = &*self;
        let (given, bytes) = (&self.placeholders.given, AtomicUsize::new(0));
        let drafts = threads::map(threads::for_items(named.len()), named, |(index, name)| {
            if bytes.load(Ordering::Relaxed) > MOST_BYTES {
                return None;
            }
            let mut alone = Generator {
                api,
                format: *format,
                base: base.clone(),
                login_place: *login_place,
                shared_login: shared_login.clone(),
                sampler: Arc::clone(sampler),
                placeholders: Placeholders::new(given.clone(), &|_| false),
                notes: Vec::new(),
            };
            let draft = alone.request(index, name);
            bytes.fetch_add(draft.bytes, Ordering::Relaxed);
            Some((draft, alone.placeholders.new.is_empty()))
        });
        if bytes.into_inner() > MOST_BYTES {
            let message =
                format!("The requests for this description would be past {} MiB.", MOST_BYTES >> 20);
            return Err(Error::new(
                Code::LimitExceeded,
                message,
                "Nothing was changed. Import a part of it with tags.",
            ));
        }
        // New variables get their names in order, so the few requests that need one are made again.
        let settled = drafts.into_iter().flatten().map(|(draft, is_settled)| match is_settled {
            true => draft,
            false => self.request(draft.operation, draft.name),
        });
        Ok(settled.collect())
    }

    fn request(&mut self, index: usize, name: String) -> Generated {
        let operation = &self.api.operations[index];
        let mut sample = self.sampler.request(operation);
        let mut notes = Vec::new();
        if !sample.invalid.is_empty() {
            let (label, parts) = (operation.label(), sample.invalid.join(", "));
            notes.push(format!("{label}: no value was found that the schema accepts for {parts}."));
        }
        if sample.needs_file() {
            notes.push("Some requests upload a file, and send none until you choose it.".to_owned());
        }
        let login = self.login_of(operation);
        sample.fields.retain(|field| !is_sent_otherwise(field, &login));
        let is_needed = |field: &&Field<'_>| field.is_required && !looks_like_credential(&field.name);
        let required = sample.fields.iter().filter(is_needed).map(|it| (it.place, it.name.clone())).collect();
        for field in &mut sample.fields {
            self.make_inert(field);
        }
        sample.fields.extend(login.fields);

        let (path, slots) = urls::path_of(&operation.path);
        let url = format!("{}{path}", self.base_of(operation, &mut notes));
        let mut request = json!({"method": operation.method, "url": url, "auth": login.auth});
        self.add_parameters(&mut request, &sample.fields, &slots);
        self.add_body(&mut request, sample.body);
        request["docs"] = inert::prose(operation.docs).into();
        let mut tags: Vec<String> = Vec::new();
        for tag in operation.tags.iter().map(|tag| names::tag(tag)) {
            if !tag.is_empty() && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        // The values are encoded already, and Bruno would encode them again.
        let settings = json!({"encodeUrl": false, "forwardAuthorizationHeader": false});
        let examples = self.examples(operation, &request);
        let mut model = json!({"type": "http-request", "tags": tags, "settings": settings, "request": request, "examples": examples});
        self.placeholders.take_from(&mut model, self.api.documents);
        self.add_cookies(&mut model["request"], &sample.fields);
        prune(&mut model);
        add_query(&mut model["request"], Url::split(&operation.path).query);
        let (folder, json) = (names::folder(operation), serde_json::to_vec(&model).unwrap_or_default());
        Generated {
            operation: index,
            name,
            folder,
            model,
            digest: Hash::of_json(&json),
            bytes: json.len(),
            required,
            notes,
        }
    }

    fn login_of(&mut self, operation: &Operation<'_>) -> Login {
        let own = operation.security.as_ref().map(|security| self.login(security));
        let login = own.unwrap_or_else(|| self.shared_login.clone());
        let is_public = operation.security.is_some() && !login.has_auth();
        let inherit = json!({"mode": "inherit"});
        match self.login_place {
            _ if is_public => login,
            LoginPlace::User => Login { auth: inherit, fields: Vec::new(), ..login },
            LoginPlace::Folder if login.auth == self.shared_login.auth => Login { auth: inherit, ..login },
            LoginPlace::Requests if !login.has_auth() => Login { auth: inherit, ..login },
            _ => login,
        }
    }

    /// `url`, which may be relative to the first server, in terms of the base, if it lies below that server.
    pub(super) fn on_first_server(&self, url: &str) -> Option<String> {
        let first = self.api.servers.first().map_or("", String::as_str);
        let rest = url.strip_prefix(if url.contains("://") { first } else { Url::split(first).path })?;
        if rest.is_empty() || rest.starts_with('/') {
            Some(format!("{}{}", self.base, urls::escaped(rest)))
        } else {
            None
        }
    }

    /// A server of its own gets a variable without a value. With one, a run in any environment would go there.
    fn base_of(&self, operation: &Operation<'_>, notes: &mut Vec<String>) -> String {
        let Some(server) = operation.server.as_ref().filter(|own| !self.api.servers.contains(own)) else {
            return self.base.clone();
        };
        self.on_first_server(server).unwrap_or_else(|| {
            let url = Url::split(server);
            let host = url.host();
            let variable = format!("baseUrl_{}", host.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
            let (origin, path) = (urls::escaped(&format!("{}{host}", url.scheme)), urls::escaped(url.path));
            notes.push(format!(
                "Some operations have a server of their own, {origin:?}. Set {variable} to it, or to what stands \
                 for it, in each environment."
            ));
            format!("{{{{{variable}}}}}{path}")
        })
    }

    fn make_inert(&mut self, field: &mut Field<'_>) {
        field.name = inert::line(&field.name);
        field.value = field.value.as_deref().map(inert::line);
        let is_word = |value: &String| {
            value.parse::<f64>().is_ok()
                || value.parse::<bool>().is_ok()
                || self.api.documents.lists_value(value)
        };
        // No request works with a made-up key, so the check should ask for the real one.
        let is_made_up = field.place != Place::Path && field.is_required && !field.is_given;
        if (is_made_up || field.place == Place::Cookie)
            && looks_like_credential(&field.name)
            && !field.value.as_ref().is_some_and(is_word)
        {
            let part = if field.place == Place::Query { "/request/params" } else { "/request/headers" };
            field.value = Some(self.placeholders.for_credential(&field.name, part));
        }
    }

    fn row(&self, field: &Field<'_>, is_enabled: bool) -> Value {
        let mut row = json!({"name": field.name, "value": field.value, "enabled": is_enabled});
        // Bruno 3.4.2 cannot read a .bru file in which a row has a description.
        if self.format == Format::Yml {
            row["description"] = inert::prose(field.docs).into();
        }
        row
    }

    /// An optional parameter is sent if the description gives its value, and is otherwise listed as disabled.
    fn add_parameters(&self, request: &mut Value, fields: &[Field<'_>], slots: &[(&str, Slot)]) {
        let (mut params, mut headers, mut variables) = (vec![], vec![], vec![]);
        for field in fields {
            let is_sent = field.is_required || field.is_given;
            let mut row = self.row(field, is_sent);
            match field.place {
                Place::Query => {
                    row["type"] = "query".into();
                    params.push(row);
                }
                Place::Header => headers.push(row),
                Place::Path => match slots.iter().find(|(name, _)| inert::line(name) == field.name) {
                    Some((_, Slot::Row(name))) => {
                        (row["name"], row["type"]) = (name.as_str().into(), "path".into());
                        params.push(row);
                    }
                    Some((_, Slot::Variable(name))) => {
                        variables.push(json!({"name": name, "value": field.value}))
                    }
                    None => {}
                },
                Place::Cookie | Place::Form => {}
            }
        }
        (request["params"], request["headers"]) = (params.into(), headers.into());
        request["vars"] = json!({ "req": variables });
    }

    /// Each is looked at by itself, since a whole `Cookie` header is taken for one credential.
    fn add_cookies(&mut self, request: &mut Value, fields: &[Field<'_>]) {
        let sent = fields.iter().filter(|it| it.place == Place::Cookie && (it.is_required || it.is_given));
        let mut apart = json!({"request": {"headers": sent.map(|it| self.row(it, true)).collect::<Value>()}});
        self.placeholders.take_from(&mut apart, self.api.documents);
        let rows = Item::new(&apart).request().headers().iter();
        let pairs: Vec<String> = rows.map(|row| format!("{}={}", row.name(), row.text())).collect();
        if !pairs.is_empty()
            && let Some(headers) = request["headers"].as_array_mut()
        {
            headers.push(json!({"name": "Cookie", "value": pairs.join("; "), "enabled": true}));
        }
    }

    fn add_body(&self, request: &mut Value, body: Option<(&str, Payload<'_>)>) {
        let Some((media_type, payload)) = body else { return };
        let media_type = if media_type.contains('*') { String::new() } else { inert::line(media_type) };
        let (mode, content, usual_type) = match payload {
            Payload::Json(value) => ("json", inert::json(&format!("{value:#}")).into(), "application/json"),
            Payload::Xml(text) => ("xml", inert::xml(&text).into(), "application/xml"),
            Payload::Text(text) => ("text", inert::text(&text).into(), "text/plain"),
            // Bruno encodes a form only under its own header.
            Payload::Form(fields) => ("formUrlEncoded", self.form(&fields, false), media_type.as_str()),
            Payload::Multipart(fields) if media_type.starts_with("multipart/form-data") => {
                ("multipartForm", self.form(&fields, true), media_type.as_str())
            }
            Payload::Multipart(fields) => ("multipartForm", self.form(&fields, true), ""),
            Payload::File => {
                ("file", json!([{"contentType": media_type, "selected": false}]), media_type.as_str())
            }
        };
        request["body"] = json!({"mode": mode, mode: content});
        if !media_type.is_empty()
            && media_type != usual_type
            && let Some(headers) = request["headers"].as_array_mut()
        {
            headers.push(json!({"name": "Content-Type", "value": media_type, "enabled": true}));
        }
    }

    /// A file is the user's to choose, so its row waits disabled.
    fn form(&self, fields: &[Field<'_>], is_multipart: bool) -> Value {
        let row = |field: &Field<'_>| {
            let value = field.value.as_deref().map(inert::text);
            let field = Field { name: inert::line(&field.name), value, ..field.clone() };
            let mut row = self.row(&field, field.value.is_some() && (field.is_required || field.is_given));
            if is_multipart {
                row["type"] = if field.value.is_some() { "text" } else { "file" }.into();
                row["contentType"] = inert::line(field.media_type).into();
            }
            row
        };
        fields.iter().map(row).collect()
    }

    fn examples(&self, operation: &Operation<'_>, request: &Value) -> Vec<Value> {
        let path_rows = Rows::new(&request["params"]).iter().filter(|row| row.is_path());
        let path_rows: Vec<Value> =
            path_rows.map(|row| json!({"name": row.name(), "value": row.text(), "type": "path"})).collect();
        let shown_request = json!({"method": request["method"], "url": request["url"], "params": path_rows});
        let (responses, mut examples): (_, Vec<Value>) = (self.sampler.responses(operation), Vec::new());
        let has_success = responses.iter().any(|response| response.status.starts_with('2'));
        for response in responses {
            let mut name = inert::line(response.name);
            if name.is_empty() {
                name = format!("{} Response", inert::line(response.status));
            }
            if examples.iter().any(|example| Row::new(example).name() == name) {
                name = format!("{name} ({})", examples.len() + 1);
            }
            let status = response.status.replace(['X', 'x'], "0").parse().unwrap_or(if has_success {
                500
            } else {
                200
            });
            let status = http::StatusCode::from_u16(status).unwrap_or_default();
            let kind = example_body_type(response.media_type);
            let mut shown = json!({"status": status.as_u16(), "statusText": status.canonical_reason().unwrap_or("Unknown")});
            if !response.media_type.is_empty() && !response.media_type.contains('*') {
                shown["headers"] =
                    json!([{"name": "Content-Type", "value": inert::line(response.media_type)}]);
            }
            if !response.body.is_empty() {
                let content =
                    if kind == "json" { inert::json(&response.body) } else { inert::text(&response.body) };
                shown["body"] = json!({"type": kind, "content": content});
            }
            let docs = inert::line(response.docs);
            examples.push(json!({"name": name, "description": docs, "type": "http-request", "request": shown_request, "response": shown}));
        }
        examples
    }
}

/// Whether a parameter is one that the login or the body takes care of.
fn is_sent_otherwise(field: &Field<'_>, login: &Login) -> bool {
    let is_header = |name: &str| field.place == Place::Header && field.name.eq_ignore_ascii_case(name);
    let is_of_login = |own: &Field<'_>| own.place == field.place && own.name == field.name;
    is_header("Content-Type")
        || is_header("Content-Length")
        || login.fields.iter().any(is_of_login)
        || login.header.as_deref().is_some_and(is_header)
}

/// Only the URL is sent, so it repeats the enabled rows. `own` is a query that the path itself has.
fn add_query(request: &mut Value, own: Option<&str>) {
    let rows = Rows::new(&request["params"]).enabled().filter(|row| !row.is_path());
    let pairs = rows.map(|row| format!("{}={}", row.name(), row.text()));
    let pairs: Vec<String> =
        own.filter(|own| !own.contains('{')).map(urls::escaped).into_iter().chain(pairs).collect();
    if !pairs.is_empty() {
        request["url"] =
            format!("{}?{}", request["url"].as_str().unwrap_or_default(), pairs.join("&")).into();
    }
}

/// What Bruno calls the body of a saved example with this media type.
pub(crate) fn example_body_type(media_type: &str) -> &'static str {
    match MediaKind::of(media_type) {
        MediaKind::Json => "json",
        MediaKind::Xml => "xml",
        _ if media_type.starts_with("text/html") => "html",
        _ => "text",
    }
}
