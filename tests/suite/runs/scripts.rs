//! Scripts that start from a snapshot of the engine behave as those that the CLI starts alone.

use std::collections::BTreeSet;

use brukit_tests::{Outcome, bru};
use serde_json::{Value, json};

use super::{PAIRS, Shop, rows};

const FAST: &str = "BRUNO_MCP_FAST_SCRIPTS";

/// Each library gives a value that goes into the request.
const LIBRARIES: &str = r#"
const CryptoJS = require('crypto-js');
const jwt = require('jsonwebtoken');
const ajv = new (require('ajv'))();
require('ajv-formats')(ajv);
const locked = CryptoJS.AES.encrypt('plain text', 'phrase').toString();
req.setBody(JSON.stringify({
  chai: [typeof require('chai').expect, typeof assert.equal],
  moment: require('moment')('2020-02-28').add(2, 'days').format('dddd, D MMMM'),
  buffer: require('buffer').Buffer.from('é').toString('hex'),
  base64: require('atob')(require('btoa')('round trip')),
  hash: CryptoJS.SHA256('abc').toString(),
  cipher: CryptoJS.AES.decrypt(locked, 'phrase').toString(CryptoJS.enc.Utf8),
  random: [crypto.randomBytes(5).length, crypto.getRandomValues(new Uint8Array(3)).length],
  tv4: require('tv4').validate(1, { type: 'string' }),
  ajv: ['a@example.test', 'a'].map((text) => ajv.validate({ type: 'string', format: 'email' }, text)),
  uuid: require('uuid').version(require('uuid').v4()),
  nanoid: require('nanoid').nanoid().length,
  path: require('path').resolve('/a', '../b').slice(-1),
  jwt: jwt.verify(jwt.sign({ user: 'ada' }, 'phrase'), 'phrase').user,
  axios: (await require('axios').get(bru.getEnvVar('base') + '/axios')).status,
  local: require('./lib.js'),
  globals: Object.getOwnPropertyNames(globalThis),
}));"#;

const CHECKS: &str = "
test('schema', () => expect(res.body).to.have.jsonSchema({ type: 'object', required: ['url'] }));
test('wrong schema', () => expect(1).to.have.jsonSchema({ type: 'string' }));
test('wrong value', () => expect(res.status).to.equal(201));
test('thrown', () => { throw new TypeError('inside a test'); });
test('host error', () => crypto.randomBytes(-1));";

const TIMERS: &str = "
const order = [];
setTimeout(() => order.push('timer'), 5);
await bru.sleep(300);
req.setBody(order.concat('slept').join());
setTimeout(() => bru.setVar('late', 'set'), 50);";

/// What it holds before the call must still be there after it.
const CALLER: &str = "
globalThis.mine = 'kept' + bru.runner.iterationIndex;
const answers = await Promise.all([bru.runRequest('called/middle'), bru.runRequest('called/leaf')]);
req.setBody([globalThis.mine, ...answers.map((answer) => answer.status)].join());";

const ALLOCATES: &str = "
const blocks = Array.from({ length: 120 }, (_, index) => new Uint8Array(1e6).fill(index));
test('much memory', () => expect(blocks.reduce((sum, block) => sum + block[999999], 0)).to.equal(7140));";

fn posting(script: &str) -> Value {
    json!({"method": "POST", "body": {"text": "x"}, "script": {"req": script}})
}

fn add_suite(shop: &mut Shop) {
    shop.write("lib.js", "module.exports = 'local module'");
    let asserted = rows(&[("res.status", "eq 200"), ("res.body.url", "isString")]);
    shop.add("called/leaf", json!({"script": {"res": "globalThis.mine = 'leaf'"}, "assertions": asserted}));
    shop.add("called/middle", json!({"script": {"req": "await bru.runRequest('called/leaf')"}}));
    shop.add("together/caller", posting(CALLER));
    shop.add("suite/libraries", posting(LIBRARIES));
    shop.add("suite/checks", json!({"tests": CHECKS, "assertions": asserted}));
    shop.add("suite/timers", posting(TIMERS));
    shop.add("suite/late", json!({"url": "{{base}}/{{late}}"}));
    shop.add("suite/caller", posting(CALLER));
    shop.add("suite/before", posting("throw new RangeError('before sending')"));
    shop.add("suite/after", json!({"script": {"res": "await null;\nundefined.member"}}));
    shop.add("suite/syntax", json!({"tests": "test('open', () => {"}));
    // The engine's memory grows during the first of these.
    shop.add("suite/allocates", json!({"tests": ALLOCATES}));
    shop.add("suite/again", json!({"tests": ALLOCATES}));
    shop.add("suite/last", posting(LIBRARIES));
}

/// What arrived, in no order, since some scripts send at the same time.
fn arrived(shop: &Shop) -> Vec<String> {
    let mut all: Vec<String> = shop.api.take().iter().map(|it| format!("{} {}", it.url, it.body)).collect();
    all.sort();
    all
}

/// For each request of one of our runs: its file, the messages of its failed checks, and its error.
fn verdicts(shop: &mut Shop, reply: &Value) -> BTreeSet<String> {
    let verdict = |result: &Value| {
        let failures = result["failures"].as_array().into_iter().flatten();
        let messages: Value = failures.map(|failure| failure["message"].clone()).collect();
        json!([result["relativePath"], messages, result["reason"]]).to_string()
    };
    shop.all_results(reply)["results"].as_array().unwrap().iter().map(verdict).collect()
}

/// The same from the CLI alone, with its number of checks that passed.
fn plain_run(shop: &Shop, arguments: &[&str]) -> (BTreeSet<String>, usize) {
    let report = shop.sandbox.home().join("report.json");
    let mut command = shop.sandbox.program("node");
    command.current_dir(&shop.root).arg(bru(shop.version)).args(["run", "--env", "dev"]).args(arguments);
    Outcome::of(command.arg("--reporter-json").arg(&report));
    let iterations: Vec<Value> = serde_json::from_slice(&std::fs::read(report).unwrap()).unwrap();
    let (mut verdicts, mut passed) = (BTreeSet::new(), 0);
    for result in iterations.iter().flat_map(|iteration| iteration["results"].as_array().unwrap()) {
        let lists = ["preRequestTestResults", "postResponseTestResults", "assertionResults", "testResults"];
        let checks = lists.iter().filter_map(|list| result[list].as_array()).flatten();
        let (good, bad): (Vec<&Value>, _) = checks.partition(|check| check["status"] == "pass");
        let messages: Value = bad.iter().map(|check| check["error"].clone()).collect();
        let path = result["test"]["filename"].as_str().unwrap().replace('\\', "/");
        verdicts.insert(json!([path, messages, result["error"]]).to_string());
        passed += good.len();
    }
    (verdicts, passed)
}

#[test]
fn results_are_equal_with_fast_scripts_without_them_and_from_the_cli_alone() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        add_suite(&mut shop);
        for (folder, options, flags, count) in [
            ("suite", json!({}), &[][..], 15),
            (
                "together",
                json!({"iterations": 3, "parallel": true}),
                &["--iteration-count=3", "--parallel"],
                12,
            ),
        ] {
            let (expected, passed) = plain_run(&shop, &[&[folder], flags].concat());
            let sent = arrived(&shop);
            assert_eq!(sent.len(), count, "{sent:#?}");
            for is_fast in ["true", "false"] {
                shop.restart(|command| {
                    command.env(FAST, is_fast);
                });
                let reply = shop.run(&format!("{folder}/"), options.clone());
                assert_eq!(arrived(&shop), sent, "{pair:?}, fast: {is_fast}");
                assert_eq!(verdicts(&mut shop, &reply), expected, "{pair:?}, fast: {is_fast}");
                assert_eq!(reply["summary"]["checksPassed"], passed);
                assert!(
                    !shop.get_run(&reply, json!({"output": true})).to_string().contains("QuickJS engine")
                );
            }
        }
    }
}

#[test]
fn doctor_says_how_scripts_start() {
    for (version, is_fast, expected) in [
        ("4.0.0", "true", "the fast way"),
        ("4.3.0", "true", "the fast way"),
        ("4.3.0", "false", "the plain, slower way, because bruno.fast_scripts is off"),
    ] {
        let sandbox = brukit_tests::Sandbox::new();
        let mut command = sandbox.bruno_command();
        let doctor =
            Outcome::of(command.env("BRUNO_CLI_PATH", bru(version)).env(FAST, is_fast).arg("doctor"));
        assert!(
            doctor.stdout.contains(&format!("ok      scripts: they start {expected}")),
            "{}",
            doctor.stdout
        );
    }
}

/// Fails if an earlier script has left a mark, sends its random values, and leaves marks itself.
const MARKS: &str = "
const owners = [globalThis, Object.prototype, Array.prototype, Function.prototype, Math, JSON, crypto, moment,
  require('crypto-js').lib, requireObject, Object.getPrototypeOf(expect(1)), Buffer, tv4, bru];
if (owners.some((owner) => 'mark' in owner) || moment.locale() !== 'en' || tv4.getSchema('/marked')) {
  throw new Error('An earlier script left a mark.');
}
const values = [Math.random(), Math.random(), require('uuid').v4(), require('nanoid').nanoid(),
  crypto.randomBytes(12).toString('hex'), require('crypto-js').lib.WordArray.random(12)];
await bru.sendRequest({ url: bru.getEnvVar('base') + '/values', method: 'POST', data: values.join(' ') });
moment.defineLocale('marked', {});
tv4.addSchema('/marked', {});
for (const owner of owners) Object.defineProperty(owner, 'mark', { value: true });
Math.random = () => 0.5;
Object.freeze(Math);";

#[test]
fn no_state_and_no_random_value_reaches_another_script_or_run() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("marks", json!({"script": {"req": MARKS, "res": MARKS}, "tests": MARKS}));
        shop.warm_if_yaml(|_| {});
        shop.passes("marks", json!({"iterations": 20}));
        shop.passes("marks", json!({"iterations": 36, "parallel": true}));
        shop.passes("marks", json!({}));

        let received = shop.api.take();
        let sent = received.iter().filter(|request| request.url == "/values");
        let values: Vec<&str> = sent.flat_map(|request| request.body.split(' ')).collect();
        assert_eq!(values.len(), (20 + 36 + 1) * 3 * 6);
        assert_eq!(BTreeSet::from_iter(&values).len(), values.len(), "{pair:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_of_bru_stays_flat_over_two_thousand_scripts() {
    let (early, late) = brukit_tests::memory_over_scripts("4.3.0", 2_000);
    assert!(late < early * 1.2, "{early} MB after a quarter of them, and {late} MB at the end");
}
