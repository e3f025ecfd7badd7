//! The tools that understand a collection, and the prompts for common jobs.

use brukit_core::Result;
use brukit_core::bruno::Bruno;

use super::{DISCOVERY, ENVIRONMENTS};
use crate::catalogue::{Effect, Prompt, PromptArgument, Tool};

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "search_requests",
            Effect::Read,
            DISCOVERY,
            "Find requests by name, URL, headers, body, scripts or docs. Best first.",
            Bruno::search_requests,
        ),
        Tool::new(
            "check_collection",
            Effect::Read,
            DISCOVERY,
            "Find broken files, undefined or unused variables, plain-text credentials and more.",
            Bruno::check_collection,
        ),
        Tool::new(
            "get_coverage",
            Effect::Read,
            DISCOVERY,
            "Which OpenAPI operations lack a request or a check, and which requests match none.",
            Bruno::get_coverage,
        ),
        Tool::new(
            "rename_variable",
            Effect::Write,
            ENVIRONMENTS,
            "Rename a variable in every definition, use, script and secret. Lists uncertain uses.",
            Bruno::rename_variable,
        ),
    ]
}

const COLLECTION_ROOT: PromptArgument =
    PromptArgument { name: "collectionRoot", description: "The collection's folder", required: false };
const ENVIRONMENT: PromptArgument =
    PromptArgument { name: "environment", description: "The environment to run in", required: false };

pub(super) fn prompts() -> Vec<Prompt> {
    vec![
        Prompt {
            name: "write_tests",
            description: "Write tests for a request from what it really answers",
            arguments: &[
                PromptArgument { name: "request", description: "The request's path or name", required: true },
                COLLECTION_ROOT,
                ENVIRONMENT,
            ],
            render: write_tests,
        },
        Prompt {
            name: "diagnose_run",
            description: "Find out why a run fails, and propose the fix",
            arguments: &[
                PromptArgument {
                    name: "target",
                    description: "The failing request or folder",
                    required: false,
                },
                PromptArgument { name: "runId", description: "The run that failed", required: false },
                COLLECTION_ROOT,
                ENVIRONMENT,
            ],
            render: diagnose_run,
        },
    ]
}

fn write_tests(argument: &dyn Fn(&str) -> Option<String>) -> Result<String> {
    let steps = "\
1. Find the request with search_requests, and read it with get_request and resolve: true. Note the tests that it has or inherits.
2. Run it once with run_request to see a real response. Ask me first if it could change data or if the environment is not one for testing.
3. Add what is missing with update_request, keeping the existing tests. Use request.assertions for the status and single values, and request.tests (Chai's expect inside test(), with res.getStatus() and res.getBody()) for shapes and lists.
4. Test what the API promises, and not ids, times or other values that differ between runs. Put no credential in the file.
5. Run it again. If a test fails because the API is wrong, keep the test and tell me.";
    Ok(message(
        "Write tests for a Bruno request.",
        &["request", "collectionRoot", "environment"],
        argument,
        steps,
    ))
}

fn diagnose_run(argument: &dyn Fn(&str) -> Option<String>) -> Result<String> {
    let steps = "\
1. If you have a runId, read that run with get_run, which sends nothing. If not, start one, but ask me first if it could change data. Begin with its warnings and the first failure, since later ones often follow from it.
2. Read the failing request with get_request, resolve: true and the same environment. Compare the URL, headers and auth with what was meant, and look for undefined and shadowed variables.
3. Call check_collection with that environment. A secret without a value is for me to set: give me the command, and do not ask for the value.
4. If a value comes from an earlier request, such as a login, pass that one in runFirst.
5. Tell me whether the request, its variables, its test or the API is at fault, with the evidence. Show the smallest fix as a dryRun. Do not weaken a test to make it pass.";
    let subject = ["target", "runId", "collectionRoot", "environment"];
    Ok(message("Find out why a Bruno run fails.", &subject, argument, steps))
}

fn message(task: &str, subject: &[&str], argument: &dyn Fn(&str) -> Option<String>, steps: &str) -> String {
    let given = subject.iter().filter_map(|name| Some(format!("\n- {name}: {:?}", argument(name)?)));
    format!("{task}{}\n\n{steps}", given.collect::<String>())
}
