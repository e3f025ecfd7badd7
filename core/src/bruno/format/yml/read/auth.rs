//! Authentication.

use super::Reader;
use super::part::{Member, Part};
use crate::bruno::format::yml::vocabulary::{
    self, API_KEY_PLACEMENTS, AUTH_MODES, EXTRA_PLACEMENTS, GRANTS, Grant,
};
use crate::text::yaml::Node;

impl Reader {
    pub(super) fn auth<'a>(&mut self, auth: Node<'a>) -> Part<'a> {
        if auth.as_str() == Some("inherit") {
            return Part::object(auth, [("mode", Part::text(auth))]);
        }
        self.remarks.check_merge(auth);
        let declared = auth.get("type");
        let Some(&(mode, member, texts)) =
            AUTH_MODES.iter().find(|(mode, ..)| declared.as_str() == Some(mode))
        else {
            if auth.is_truthy() && auth.as_str().or(declared.as_str()) != Some("none") {
                self.remarks.misread(
                    auth,
                    "Bruno uses no auth: it takes `auth: inherit`, or a `type` that it knows.",
                );
            }
            return Part::object(auth, [("mode", Part::word(auth, "none"))]);
        };
        let mut fields = self.given_fields(auth, texts);
        match mode {
            "apikey" => {
                let placement = auth.get("placement");
                let name = vocabulary::in_model(API_KEY_PLACEMENTS, placement.as_str());
                if name.is_none() && placement.is_truthy() {
                    self.remarks
                        .misread(placement, "Bruno ignores `placement` unless it is `header` or `query`.");
                }
                fields.push(("placement", Part::word(placement, name.unwrap_or_default())));
            }
            "akamai-edgegrid" => {
                self.remarks
                    .too_new(declared, "Akamai EdgeGrid needs Bruno 4.0 or newer; 3.4.2 uses no auth.");
                let size = auth.get("maxBodySize");
                fields.push(("maxBodySize", Part::raw(size).only_if(size.as_number().is_some())));
            }
            "oauth1" => fields.extend(self.oauth1(auth)),
            "oauth2" => match GRANTS.iter().find(|grant| auth.get("flow").as_str() == Some(grant.flow)) {
                Some(grant) => fields = self.oauth2(auth, grant),
                None => self
                    .remarks
                    .misread(auth.get("flow"), "Bruno ignores OAuth 2 without a `flow` that it knows."),
            },
            _ => {}
        }
        Part::object(auth, [("mode", Part::word(declared, mode)), (member, Part::object(auth, fields))])
    }

    fn given_fields<'a>(&mut self, map: Node<'a>, keys: &[&'static str]) -> Vec<Member<'a>> {
        keys.iter().map(|&key| (key, self.given(map.get(key)))).collect()
    }

    fn oauth1<'a>(&mut self, auth: Node<'a>) -> [Member<'a>; 9] {
        let key = auth.get("privateKey");
        let (key_text, key_type) = match key.is_object() {
            true => (key.get("value"), Part::raw(key.get("type"))),
            false => (key, Part::word(key, "text")),
        };
        [
            ("signatureMethod", self.given_or(auth.get("signatureMethod"), "HMAC-SHA1")),
            ("privateKey", self.given(key_text)),
            ("privateKeyType", key_type),
            ("timestamp", self.given(auth.get("timestamp"))),
            ("nonce", self.given(auth.get("nonce"))),
            ("version", self.given_or(auth.get("version"), "1.0")),
            ("realm", self.given(auth.get("realm"))),
            ("placement", self.given_or(auth.get("placement"), "header")),
            ("includeBodyHash", Part::truthy(auth.get("includeBodyHash")).or(|node| Part::flag(node, false))),
        ]
    }

    fn oauth2<'a>(&mut self, auth: Node<'a>, grant: &Grant) -> Vec<Member<'a>> {
        let (credentials, token, pkce) = (auth.get("credentials"), auth.get("tokenConfig"), auth.get("pkce"));
        let mut fields = vec![("grantType", Part::word(auth.get("flow"), grant.name))];
        fields.extend(self.given_fields(auth, grant.urls));
        fields.extend(grant.credentials.iter().map(|&(name, key)| (name, self.given(credentials.get(key)))));
        fields.extend(self.given_fields(auth.get("resourceOwner"), grant.owner));
        fields.extend(self.given_fields(auth, grant.texts));

        let has_pkce = grant.has_pkce && pkce.exists();
        if has_pkce && pkce.is_nothing() {
            self.fail(pkce, "`pkce` must be `{}` or have `disabled: true`".to_owned());
        }
        if has_pkce && pkce.as_bool() == Some(false) {
            self.remarks
                .misread(pkce, "Bruno uses PKCE in spite of `pkce: false`. Put `disabled: true` under it.");
        }
        fields.extend([
            ("pkce", Part::flag(pkce, has_pkce && !pkce.get("disabled").is_truthy())),
            ("credentialsId", self.given(token.get("id"))),
            ("tokenSource", self.given_or(token.get("source"), "access_token")),
        ]);

        let placement = token.get("placement");
        if placement.is_truthy() {
            self.require_object(placement);
        }
        let places = [("header", "header", "tokenHeaderPrefix"), ("query", "url", "tokenQueryKey")];
        if let Some((key, place, member)) = places.into_iter().find(|(key, ..)| placement.get(key).exists()) {
            fields.extend([
                ("tokenPlacement", Part::word(placement, place)),
                (member, self.given(placement.get(key))),
            ]);
        }
        for (key, default) in [("autoFetchToken", true), ("autoRefreshToken", false)] {
            let setting = auth.get("settings").get(key);
            fields.push((
                key,
                if setting.exists() { Part::raw(setting) } else { Part::flag(setting, default) },
            ));
        }

        let extras = auth.get("additionalParameters");
        let lists = grant.extras.iter().filter(|(_, key)| extras.get(key).is_list());
        let lists = lists.map(|&(name, key)| (name, self.strict_rows(extras.get(key), Self::oauth2_extra)));
        fields.push(("additionalParameters", Part::object(extras, lists)));
        fields
    }

    fn oauth2_extra<'a>(&mut self, row: Node<'a>) -> Option<Part<'a>> {
        if row.get("disabled").is_truthy() {
            self.remarks
                .misread(row.get("disabled"), "Bruno sends an OAuth 2 parameter in spite of `disabled`.");
        }
        let placement = row.get("placement");
        let place = vocabulary::in_model(EXTRA_PLACEMENTS, placement.as_str()).unwrap_or("headers");
        let mut members = self.given_fields(row, &["name", "value"]);
        members.extend([("sendIn", Part::word(placement, place)), ("enabled", Part::flag(row, true))]);
        Some(Part::object(row, members))
    }
}
