//! Seeded rounds of edits by the user and changes to the description. No edit is ever lost, and what the user
//! never touched is as a new import would make it. `BRUKIT_CASES` sets how many seeds are tried.

use std::collections::BTreeMap;

use brukit_tests::FORMATS;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{api_of, body_of, row};
use crate::fixture::Fixture;

/// Names with their example values.
type Members = BTreeMap<String, String>;

#[derive(Clone, Default)]
struct Operation {
    segment: String,
    parameter: String,
    docs: String,
    query: Members,
    headers: Members,
    body: Members,
}

/// A part of a request that the user can edit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Query(String),
    Header(String),
    Member(String),
    PathValue,
    Host,
    Docs,
    Tests,
}

#[derive(Clone)]
struct Request {
    path: String,
    operation: String,
    /// What the user made of each part; null if they removed it.
    edits: BTreeMap<Part, Value>,
}

struct Game {
    shop: Fixture,
    rng: Rng,
    words: usize,
    /// By their ids.
    operations: BTreeMap<String, Operation>,
    requests: Vec<Request>,
}

impl Part {
    fn read(&self, item: &Value) -> Value {
        let request = &item["request"];
        match self {
            Self::Query(name) => {
                let (value, url) = (row(&request["params"], name), request["url"].as_str().unwrap());
                assert_eq!(value.is_null(), !url.contains(&format!("{name}=")), "{request:#}");
                value.clone()
            }
            Self::Header(name) => row(&request["headers"], name).clone(),
            Self::Member(name) => body_of(item)[name].clone(),
            Self::PathValue => path_row(item)["value"].clone(),
            Self::Host => request["url"].as_str().unwrap().split('/').next().into(),
            Self::Docs => request["docs"].clone(),
            Self::Tests => request["tests"].clone(),
        }
    }

    fn patch(&self, item: &Value, value: &Value) -> Value {
        match self {
            Self::Query(name) => json!({"params": {name: value}}),
            Self::Header(name) => json!({"headers": {name: value}}),
            Self::Member(name) => {
                let mut body = body_of(item);
                body[name] = value.clone();
                body.as_object_mut().unwrap().retain(|_, member| !member.is_null());
                json!({"body": {"json": format!("{body:#}")}})
            }
            Self::PathValue => {
                json!({"params": {path_row(item)["name"].as_str().unwrap(): {"value": value, "type": "path"}}})
            }
            Self::Host => {
                let (_, rest) = item["request"]["url"].as_str().unwrap().split_once('/').unwrap();
                json!({"url": format!("{}/{rest}", value.as_str().unwrap())})
            }
            Self::Docs => json!({"docs": value}),
            Self::Tests => json!({"tests": value}),
        }
    }
}

/// The row of the one parameter that the URL has in its path.
fn path_row(item: &Value) -> &Value {
    let url = item["request"]["url"].as_str().unwrap();
    let name = url.split_once("/:").unwrap().1.split('?').next().unwrap();
    item["request"]["params"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

impl Game {
    /// No word comes twice, and none is a part of another.
    fn word(&mut self) -> String {
        self.words += 1;
        format!("w{}w", self.words)
    }

    fn members(&mut self) -> Members {
        (0..self.rng.usize(0..3)).map(|_| (self.word(), self.word())).collect()
    }

    fn description(&self) -> Value {
        let mut paths = json!({});
        for (id, it) in &self.operations {
            let given = |place: &'static str| move |(name, value): (&String, &String)| json!({"name": name, "in": place, "example": value});
            let mut parameters = vec![json!({"name": it.parameter, "in": "path", "example": "1"})];
            parameters
                .extend(it.query.iter().map(given("query")).chain(it.headers.iter().map(given("header"))));
            paths[format!("/{}/{{{}}}", it.segment, it.parameter)] = json!({"post": {
                "operationId": id, "summary": id, "description": it.docs, "parameters": parameters,
                "requestBody": {"content": {"application/json": {"example": it.body}}},
            }});
        }
        api_of(paths)
    }

    fn add_operation(&mut self) {
        let operation = Operation {
            segment: self.word(),
            parameter: self.word(),
            docs: self.word(),
            query: self.members(),
            headers: self.members(),
            body: self.members(),
        };
        let id = self.word();
        self.operations.insert(id, operation);
    }

    fn change_description(&mut self) {
        let (word, value) = (self.word(), self.word());
        let id = self.rng.choice(self.operations.keys()).unwrap().clone();
        let (count, operation) = (self.operations.len(), self.operations.get_mut(&id).unwrap());
        let members = match self.rng.u8(0..11) {
            0 => return self.add_operation(),
            1 if count > 2 => return drop(self.operations.remove(&id)),
            2 => return operation.segment = word,
            3 => return operation.parameter = word,
            1 | 4 => return operation.docs = word,
            5 | 6 => &mut operation.query,
            7 | 8 => &mut operation.headers,
            _ => &mut operation.body,
        };
        match (self.rng.choice(members.keys()).cloned(), self.rng.u8(0..3)) {
            (Some(name), 0) => members.remove(&name),
            (Some(name), 1) => members.insert(name, value),
            _ => members.insert(word, value),
        };
    }

    fn edit(&mut self) {
        let (word, index) = (self.word(), self.rng.usize(..self.requests.len()));
        let Request { path, operation, .. } = self.requests[index].clone();
        let known = self.operations.get(&operation).cloned().unwrap_or_default();
        let mut name =
            |members: &Members| self.rng.choice(members.keys()).cloned().unwrap_or(format!("own{word}"));
        let names = [&known.query, &known.headers, &known.body].map(&mut name);
        let [query, header, member] =
            if self.rng.u8(0..4) == 0 { [0; 3].map(|_| format!("own{word}")) } else { names };
        let removable = if self.rng.u8(0..4) == 0 { Value::Null } else { json!(word) };
        let (part, value) = match self.rng.u8(0..12) {
            0 | 1 => (Part::Query(query), removable),
            2 | 3 => (Part::Header(header), removable),
            4 | 5 => (Part::Member(member), removable),
            6 => (Part::PathValue, json!(word)),
            7 => (Part::Host, json!(format!("{{{{{word}}}}}"))),
            8 => (Part::Docs, json!(word)),
            9 => (Part::Tests, json!(format!("// {word}"))),
            choice => return self.move_or_copy(index, &word, choice == 10),
        };
        let item = self.shop.item(&path);
        if part.read(&item) != value {
            self.shop.patch(&path, json!({"request": part.patch(&item, &value)}));
            self.requests[index].edits.insert(part, value);
        }
    }

    /// As a file manager does it, so that nothing tells the server.
    fn move_or_copy(&mut self, index: usize, name: &str, is_copy: bool) {
        let old = self.requests[index].clone();
        let path = self.shop.file(&format!("{}/{name}", self.rng.choice(["A", "A/Inner"]).unwrap()));
        self.shop.write(&path, self.shop.read(&old.path));
        self.requests.push(Request { path, ..old.clone() });
        if !is_copy {
            std::fs::remove_file(self.shop.root.join(old.path)).unwrap();
            self.requests.remove(index);
        }
    }

    fn note_new_requests(&mut self) {
        for id in self.operations.keys() {
            if self.requests.iter().all(|request| request.operation != *id) {
                let path = self.shop.file(&format!("A/{id}"));
                self.requests.push(Request { path, operation: id.clone(), edits: BTreeMap::new() });
            }
        }
    }

    fn verify(&mut self, seed: u64) {
        for Request { path, operation, edits } in &self.requests {
            let item = self.shop.item(path);
            let mut expected = BTreeMap::new();
            if let Some(it) = self.operations.get(operation) {
                expected
                    .extend(it.query.iter().map(|(name, value)| (Part::Query(name.clone()), json!(value))));
                expected.extend(
                    it.headers.iter().map(|(name, value)| (Part::Header(name.clone()), json!(value))),
                );
                expected
                    .extend(it.body.iter().map(|(name, value)| (Part::Member(name.clone()), json!(value))));
                expected.insert(Part::Docs, json!(it.docs));
                let url = item["request"]["url"].as_str().unwrap();
                assert!(url.contains(&format!("/{}/:{}", it.segment, it.parameter)), "seed {seed}: {item:#}");
            }
            assert_eq!(
                item["tags"] == json!(["removed-from-spec"]),
                expected.is_empty(),
                "seed {seed}: {path}"
            );
            let is_described = !expected.is_empty();
            expected.extend(edits.clone());
            for (part, value) in &expected {
                assert_eq!(part.read(&item), *value, "seed {seed}: {part:?} of {path}: {item:#}");
            }
            // What the description dropped is gone, unless the user had made it their own.
            for name in body_of(&item).as_object().unwrap().keys().filter(|_| is_described) {
                assert!(expected.contains_key(&Part::Member(name.clone())), "seed {seed}: {name} in {path}");
            }
        }
    }
}

#[test]
fn no_edit_is_lost_and_the_untouched_follows() {
    let seeds = std::env::var("BRUKIT_CASES").map_or(40, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let shop = Fixture::new(FORMATS[seed as usize % 2]);
        let mut game =
            Game { shop, rng: Rng::with_seed(seed), words: 0, operations: BTreeMap::new(), requests: vec![] };
        (0..3).for_each(|_| game.add_operation());
        game.shop.import(&game.description());
        for _ in 0..4 {
            game.note_new_requests();
            (0..6).for_each(|_| game.edit());
            (0..5).for_each(|_| game.change_description());
            game.shop.sync_with(&game.description());
            game.note_new_requests();
            game.verify(seed);
            game.shop.assert_in_step();
        }
    }
}
