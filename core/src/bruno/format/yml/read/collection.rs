//! `folder.yml` and `opencollection.yml`.

use std::collections::HashSet;

use super::Reader;
use super::part::Part;
use super::request::trimmed_names;
use crate::bruno::format::yml::vocabulary::{self, CERTIFICATE_TYPES, HTTP_SCRIPTS};
use crate::text::yaml::Node;

impl Reader {
    pub(super) fn folder<'a>(&mut self, root: Node<'a>) -> Part<'a> {
        let info = root.get("info");
        let (seq, tags) = (info.get("seq"), info.get("tags"));
        self.remarks.since_4_3(tags);
        let mut seen = HashSet::new();
        let meta = [
            ("name", self.text_or(info.get("name"), "Untitled Folder")),
            ("seq", Part::raw(seq).only_if(seq.as_number().is_some())),
            ("tags", trimmed_names(tags, |tag| seen.insert(tag))),
        ];
        let members = [
            ("meta", Part::object(info, meta)),
            ("request", self.shared(root.get("request"))),
            ("docs", self.filled_description(root.get("docs"), Node::is_nothing)),
        ];
        Part::object(root, members)
    }

    pub(super) fn collection<'a>(&mut self, root: Node<'a>) -> Part<'a> {
        let request = root.get("request");
        let members = [
            ("config", self.config(root)),
            ("request", self.shared(request).only_if(request.is_truthy())),
            ("docs", self.description(root.get("docs"))),
        ];
        Part::object(root, members)
    }

    /// What a folder or collection hands down to its requests.
    fn shared<'a>(&mut self, request: Node<'a>) -> Part<'a> {
        self.remarks.check_merge(request);
        let headers = ("headers", self.headers(request.get("headers")));
        let auth = ("auth", self.auth(request.get("auth")));
        let [script, tests] = self.scripts(request.get("scripts"), HTTP_SCRIPTS);
        Part::object(request, [headers, auth, script, ("vars", self.vars(request, true)), tests])
    }

    fn config<'a>(&mut self, root: Node<'a>) -> Part<'a> {
        let (info, config, bruno) =
            (root.get("info"), root.get("config"), root.get("extensions").get("bruno"));
        let (ignore, certificates) = (bruno.get("ignore"), config.get("clientCertificates"));
        self.remarks.since_4_0(info.get("version"));
        let members = [
            ("opencollection", Part::truthy(root.get("opencollection")).or(|node| Part::word(node, "1.0.0"))),
            ("name", self.text_or(info.get("name"), "Untitled Collection")),
            ("type", Part::word(root, "collection")),
            ("version", self.text(info.get("version"))),
            ("ignore", Part::raw(ignore).only_if(ignore.is_list())),
            ("presets", self.presets(bruno.get("presets"))),
            ("scripts", self.script_options(bruno.get("scripts"))),
            (
                "openapi",
                Part::list(bruno.get("openapi"), bruno.get("openapi").elements().filter_map(openapi_source)),
            ),
            ("protobuf", self.protobuf(config.get("protobuf"))),
            ("proxy", self.proxy(config.get("proxy"))),
            (
                "clientCertificates",
                Part::object(certificates, [("certs", self.rows(certificates, Self::certificate))]),
            ),
        ];
        Part::object(root, members)
    }

    fn presets<'a>(&mut self, presets: Node<'a>) -> Part<'a> {
        let members = [
            ("requestType", self.given(presets.get("request").get("type"))),
            ("requestUrl", self.given(presets.get("request").get("url"))),
            ("defaultEnvironment", self.given(presets.get("defaultEnvironment"))),
        ];
        Part::object(presets, members)
    }

    fn script_options<'a>(&mut self, scripts: Node<'a>) -> Part<'a> {
        let (roots, flow) = (scripts.get("additionalContextRoots"), scripts.get("flow"));
        self.remarks.since_4_3(flow);
        let texts = roots.elements().filter(|root| root.as_str().is_some()).map(Part::text);
        let members = [
            ("additionalContextRoots", Part::list(roots, texts)),
            ("flow", Part::text(flow).only_if(matches!(flow.as_str(), Some("sandwich" | "sequential")))),
        ];
        Part::object(scripts, members)
    }

    fn protobuf<'a>(&mut self, protobuf: Node<'a>) -> Part<'a> {
        let path = |row: Node<'a>| ("path", Part::raw(row.get("path")));
        let files =
            self.strict_rows(protobuf.get("protoFiles"), |_, row| Some(Part::object(row, [path(row)])));
        let imports = self.strict_rows(protobuf.get("importPaths"), |reader, row| {
            Some(Part::object(row, [path(row), ("enabled", reader.enabled(row))]))
        });
        Part::object(protobuf, [("protoFiles", files), ("importPaths", imports)])
    }

    fn proxy<'a>(&mut self, proxy: Node<'a>) -> Part<'a> {
        let (inherit, config) = (proxy.get("inherit"), proxy.get("config"));
        if inherit.as_bool().is_none() || !config.is_object() {
            if proxy.is_map() && inherit.as_bool() != Some(true) {
                self.remarks
                    .misread(proxy, "Bruno ignores `proxy` unless it has both `inherit` and `config`.");
            }
            let config = Part::object(proxy, [("protocol", Part::word(proxy, "http"))]);
            return Part::object(proxy, [("inherit", Part::flag(proxy, true)), ("config", config)]);
        }
        let auth = config.get("auth");
        let credentials = [
            ("username", self.given(auth.get("username"))),
            ("password", self.given(auth.get("password"))),
            ("disabled", Part::if_true(auth.get("disabled"))),
        ];
        let server = [
            ("protocol", self.given_or(config.get("protocol"), "http")),
            ("hostname", self.given(config.get("hostname"))),
            ("port", Part::truthy(config.get("port"))),
            ("auth", Part::object(auth, credentials)),
            ("bypassProxy", self.given(config.get("bypassProxy"))),
        ];
        let disabled = ("disabled", Part::if_true(proxy.get("disabled")));
        Part::object(
            proxy,
            [("inherit", Part::raw(inherit)), ("config", Part::object(config, server)), disabled],
        )
    }

    fn certificate<'a>(&mut self, row: Node<'a>) -> Option<Part<'a>> {
        let declared = row.get("type");
        let Some(name) = vocabulary::in_model(CERTIFICATE_TYPES, declared.as_str()) else {
            self.remarks
                .misread(declared, "Bruno ignores a certificate unless its `type` is `pem` or `pkcs12`.");
            return None;
        };
        let mut members =
            vec![("domain", Part::raw(row.get("domain"))), ("type", Part::word(declared, name))];
        let files = vocabulary::certificate_files(name);
        members.extend(files.iter().map(|&(member, key)| (member, Part::raw(row.get(key)))));
        members.push(("passphrase", self.given(row.get("passphrase"))));
        members.push(("disabled", Part::if_true(row.get("disabled"))));
        Some(Part::object(row, members))
    }
}

fn openapi_source(row: Node<'_>) -> Option<Part<'_>> {
    let (url, grouping, checks) = (row.get("sourceUrl"), row.get("groupBy"), row.get("autoCheck"));
    url.as_str().filter(|url| !url.is_empty())?;
    let members = [
        ("sourceUrl", Part::text(url)),
        ("groupBy", Part::text(grouping).only_if(matches!(grouping.as_str(), Some("tags" | "path")))),
        ("lastSyncDate", Part::truthy(row.get("lastSyncDate"))),
        ("specHash", Part::truthy(row.get("specHash"))),
        ("autoCheck", Part::flag(checks, checks.as_bool() != Some(false))),
        ("autoCheckInterval", Part::truthy(row.get("autoCheckInterval")).or(|node| Part::number(node, 5.0))),
    ];
    Some(Part::object(row, members))
}
