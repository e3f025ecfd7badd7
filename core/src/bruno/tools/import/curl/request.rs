//! From a command's options to the request that sends the same.

use serde_json::{Value, json};

use super::body::{self, Part};
use super::flags::Options;
use crate::bruno::model::url::{Url, decode};
use crate::bruno::tools::import::http::{FORM, header_separator};
use crate::{Error, Result};

pub(super) const FILE_NOTE: &str =
    "The request uploads a file, which was not read. Bruno looks for it from the collection's folder.";

pub(super) fn item(mut options: Options, notes: &mut Vec<String>) -> Result<Value> {
    let (url, user_in_url) = url(&mut options, notes)?;
    let mut headers = Headers::of(&options, notes)?;
    let has_data = options.data.text.is_some() || !options.data.files.is_empty() || !options.parts.is_empty();
    let method = match &options.method {
        Some(method) => method.to_ascii_uppercase(),
        None if options.is_head => "HEAD".into(),
        None if options.upload.is_some() => "PUT".into(),
        None => if has_data { "POST" } else { "GET" }.into(),
    };
    let auth = auth(&options, user_in_url, &mut headers);
    let body = body(&options, &mut headers, notes)?;
    let rows: Vec<_> =
        headers.sent.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    Ok(json!({
        "request": {"method": method, "url": url, "headers": rows, "auth": auth, "body": body},
        "settings": {
            // The URL is already spelled as it is to be sent.
            "encodeUrl": false,
            "followRedirects": options.follows_redirects,
            "maxRedirects": options.most_redirects,
            "timeout": options.timeout_ms,
            "omitHeaders": (!headers.omitted.is_empty()).then_some(headers.omitted),
        },
    }))
}

/// The URL as it is sent, and the `user:password` that stood before its host. `-G` moves the data into it.
fn url(options: &mut Options, notes: &mut Vec<String>) -> Result<(String, Option<String>)> {
    let mut url = match options.urls.as_slice() {
        [url] if !url.trim().is_empty() => url.trim().to_owned(),
        [] | [_] => return Err(Error::invalid("it has no URL.", "Give the whole command.")),
        several => {
            return Err(Error::invalid(
                format!("it has {} words that are neither flags nor their values.", several.len()),
                "Give one URL in each command, put values with spaces in quotes, and check the flags' spelling.",
            ));
        }
    };
    if !options.is_glob_off {
        let bare = url.replace("{{", "").replace("\\[", "").replace("\\{", "").replace("://[", "");
        if bare.contains(['[', '{']) {
            notes.push(
                "The URL's [ ] or { } were kept as text; curl would expand them to several URLs.".into(),
            );
        }
        url = ["[", "]", "{", "}"].iter().fold(url, |url, mark| url.replace(&format!("\\{mark}"), mark));
    }
    let url = Url::split(&url);
    let scheme = match url.scheme {
        "" if url.authority.starts_with("{{") => "",
        "" => "http://",
        scheme if ["http://", "https://"].contains(&&*scheme.to_lowercase()) || scheme.starts_with("{{") => {
            scheme
        }
        _ => return Err(Error::invalid("its URL is not http or https.", "Only HTTP requests are imported.")),
    };
    let user = url.login();
    let mut address = [scheme, &url.authority[user.map_or(0, |user| user.len() + 1)..], url.path].concat();
    if let Some(query) = url.query {
        address.extend(["?", query]);
    }

    if let Some(file) = options.upload.as_ref().filter(|_| address.ends_with('/')) {
        address.extend(file.rsplit(['/', '\\']).next());
    }
    let data = options.data.text.take_if(|_| options.is_get);
    for query in [data, options.query.text.take()].into_iter().flatten().filter(|query| !query.is_empty()) {
        address.extend([if address.contains('?') { "&" } else { "?" }, &query]);
    }
    let user = user.map(|user| {
        let ending = if user.contains(':') { "" } else { ":" };
        format!("{}{ending}", decode(user))
    });
    Ok((address, user))
}

/// A command without a login sends none, so the request does not inherit one.
fn auth(options: &Options, user_in_url: Option<String>, headers: &mut Headers) -> Value {
    let bearer = |token: &str| json!({"mode": "bearer", "bearer": {"token": token}});
    if let Some(header) = headers.get("Authorization") {
        let Some(auth) = header.strip_prefix("Bearer ").map(bearer) else { return json!({"mode": "none"}) };
        headers.remove("Authorization");
        return auth;
    }
    let Some(user) = options.user.clone().or(user_in_url) else {
        return options.bearer.as_deref().map_or(json!({"mode": "none"}), bearer);
    };
    // Without a colon, curl asks for the password.
    let (name, password) = user.split_once(':').unwrap_or((&user, "{{password}}"));
    if let Some(scope) = &options.aws_scope {
        let mut scope = scope.split(':').skip(2);
        let keys = json!({"accessKeyId": name, "secretAccessKey": password, "region": scope.next(), "service": scope.next()});
        return json!({"mode": "awsv4", "awsv4": keys});
    }
    let mode = options.login.unwrap_or("basic");
    json!({"mode": mode, mode: {"username": name, "password": password}})
}

fn body(options: &Options, headers: &mut Headers, notes: &mut Vec<String>) -> Result<Value> {
    let given_type = headers.get("Content-Type").map(str::to_owned);
    let content_type = given_type.as_deref().unwrap_or(FORM);
    match (&options.data.text, options.data.files.as_slice(), &options.upload, options.parts.as_slice()) {
        (None, [], None, []) => Ok(json!({"mode": "none"})),
        (None, [], None, parts) => Ok(multipart(parts, headers, notes)),
        (Some(text), [], None, []) => Ok(match Part::all_in(text, content_type) {
            Some(parts) => multipart(&parts, headers, notes),
            None => {
                headers.imply("Content-Type", FORM);
                let body = body::of_text(text, content_type);
                if body["mode"] == "text" && content_type.to_ascii_lowercase().contains("application/json") {
                    notes.push("The body is not valid JSON, so under this Content-Type bru sends it as one quoted string.".into());
                }
                body
            }
        }),
        (None, [path], None, []) if !options.is_get => Ok(file(path, content_type, headers, notes)),
        (None, [], Some(path), []) => {
            Ok(file(path, given_type.as_deref().unwrap_or("application/octet-stream"), headers, notes))
        }
        _ => Err(Error::invalid(
            "it joins a file or -F with other data, and a request has one body.",
            "Write the file's text in the command, or keep one kind of data.",
        )),
    }
}

fn multipart(parts: &[Part], headers: &mut Headers, notes: &mut Vec<String>) -> Value {
    // Bruno writes this header itself, with its own boundary.
    if headers.get("Content-Type").is_some_and(|given| given.starts_with("multipart/form-data")) {
        headers.remove("Content-Type");
    }
    if parts.iter().any(|part| part.is_file) {
        notes.push(FILE_NOTE.into());
    }
    if parts.iter().any(|part| part.has_lost_options) {
        notes.push(
            "Of a form's part only the name, the type and the text or path are kept; the rest was left out."
                .into(),
        );
    }
    json!({"mode": "multipartForm", "multipartForm": parts.iter().map(Part::row).collect::<Vec<_>>()})
}

fn file(path: &str, content_type: &str, headers: &mut Headers, notes: &mut Vec<String>) -> Value {
    headers.remove("Content-Type");
    notes.push(FILE_NOTE.into());
    json!({"mode": "file", "file": [{"filePath": path, "contentType": content_type}]})
}

#[derive(Default)]
struct Headers {
    sent: Vec<(String, String)>,
    /// Those that `-H 'Name:'` switches off.
    omitted: Vec<String>,
}

impl Headers {
    fn of(options: &Options, notes: &mut Vec<String>) -> Result<Self> {
        let mut headers = Self::default();
        for (index, line) in options.headers.iter().enumerate() {
            let is_a_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
            match (line.trim().split_once(':'), line.trim().strip_suffix(';')) {
                (Some((name, "")), _) if is_a_name(name) => headers.omitted.push(name.to_owned()),
                (Some((name, value)), _) if is_a_name(name) => headers.add(name, value.trim()),
                (None, Some(name)) if is_a_name(name) => headers.add(name, ""),
                _ => notes
                    .push(format!("Header {} is not written as Name: value, and was left out.", index + 1)),
            }
        }
        for (name, value) in &options.implied_headers {
            match value.as_str() {
                "" => headers.omitted.push((*name).to_owned()),
                value => headers.imply(name, value),
            }
        }
        if !options.cookies.is_empty() {
            headers.imply("Cookie", &options.cookies.join("; "));
        }
        // Bruno's own default asks for JSON first, which can change the answer.
        headers.imply("Accept", "*/*");
        if headers.get("Content-Length").is_some() {
            headers.remove("Content-Length");
            notes.push("The Content-Length header was left out; Bruno counts the body itself.".into());
        }
        if headers.sent.iter().any(|(_, value)| value.contains(['\r', '\n'])) {
            return Err(Error::invalid("a header holds a line break.", "Write each header on one line."));
        }
        Ok(headers)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.sent.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Bruno sends only the last of two rows of one name, so their values are joined as HTTP allows.
    fn add(&mut self, name: &str, value: &str) {
        match self.sent.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, earlier)) => earlier.extend([header_separator(name), value]),
            None => self.sent.push((name.to_owned(), value.to_owned())),
        }
    }

    fn imply(&mut self, name: &str, value: &str) {
        if self.get(name).is_none() && !self.omitted.iter().any(|own| own.eq_ignore_ascii_case(name)) {
            self.add(name, value);
        }
    }

    fn remove(&mut self, name: &str) {
        self.sent.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
    }
}
